import numpy as np

from iriskit.suite import mistake
from public import seeds


def _folds(call):
    return [[np.asarray(half) for half in fold] for fold in call.facts["whole"].reply.value]


def _tested(call, half=1):
    return np.concatenate([fold[half] for fold in _folds(call)]).tolist()


@mistake
def pair_swapped(call, n, n_folds, seed):
    """Each pair is the wrong way round. The training indices come first."""
    return sorted(_tested(call, half=0)) == list(range(n)) if n_folds > 2 else None


@mistake
def leftover_untested(call, n, n_folds, seed):
    """The rows that are left over from n // n_folds are never tested."""
    return len(_tested(call)) == n - n % n_folds if n % n_folds else None


@mistake
def leftover_in_one_fold(call, n, n_folds, seed):
    """One fold takes all the leftover rows, or comes up short. Give them out one to a fold."""
    sizes = [len(fold[1]) for fold in _folds(call)]
    return (sorted(_tested(call)) == list(range(n)) and np.ptp(sizes) > 1) or None


@mistake
def shuffled_each_time(call, n, n_folds, seed):
    """Some rows are tested twice. Shuffle once, before the loop, and cut that order into pieces."""
    return len(set(_tested(call))) < len(_tested(call)) or None


@mistake
def overlap(call):
    """Test rows are in the training set too. Remove them by value; their positions in the shuffled
    order are other numbers."""
    return any(np.isin(test, train).any() for train, test in _folds(call)) or None


@mistake
def float_indices(call):
    """The indices became floats. That happens when an empty list or `np.array([])`, which is
    float, is joined to them."""
    return any(half.dtype.kind == "f" for fold in _folds(call) for half in fold) or None


@mistake
def training_incomplete(call, n, n_folds, seed):
    """A training set lacks rows. It should hold all other folds, before and after this one."""
    return any(len(train) + len(test) < n for train, test in _folds(call)) or None


def fold_of_each_row(call):
    """Which fold tests each row, once the folds are found to be right ones."""
    n, n_folds, _ = call.args
    call.facts["whole"] = call
    uses, fold_of = np.zeros(n, int), np.zeros(n, int)
    for number, fold in enumerate(call.parts(*(f"fold {number}" for number in range(n_folds)))):
        train, test = (half.indices((None,), n) for half in fold.parts("train_idx", "test_idx"))
        problem = f"In fold {number}, the two parts should hold each of the {n} rows once."
        call.require(sorted([*train, *test]) == list(range(n)), problem)
        uses[test] += 1
        fold_of[test] = number
    row = np.argmax(uses != 1)
    call.require(uses[row] == 1, f"Row {row} is tested {uses[row]} times, not once.")
    sizes = [int(np.sum(fold_of == number)) for number in range(n_folds)]
    call.require(np.ptp(sizes) <= 1, f"The test sets have sizes {sizes}, which differ by over 1.")
    return fold_of


def outcome(call):
    return fold_of_each_row(call).tolist()


def with_first_row(call):
    """Which other rows share row 0's fold. Merely renumbering the folds does not change it."""
    fold_of = fold_of_each_row(call)
    return fold_of[1:] == fold_of[0]


def test_values(answer):
    fold_of_each_row(answer(6, 3, 1))


def test_uneven(answer):
    fold_of_each_row(answer(11, 3, 1))
    fold_of_each_row(answer(4, 4, 1))


def test_random(answer):
    call = answer(400, 2, 1)
    seeds.looks_shuffled(call, fold_of_each_row(call) == 0)
    seeds.varies(answer, [8, 2], range(1, 70), with_first_row)


def test_seed(answer):
    seeds.repeats(answer, [60, 3], 5, outcome)
    seeds.repeats(answer, [60, 3], 0, outcome)


def test_global_state(answer):
    seeds.leaves_global_state(answer, [6, 3], 1234)
