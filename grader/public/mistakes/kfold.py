"""Mistakes in `kfold`."""

import numpy as np

from iriskit.suite import mistake


def _folds(call):
    """This raises unless the result is a list of pairs, so that no mistake judges another form."""
    pairs = call.facts["whole"].reply.value
    return [(np.asarray(train), np.asarray(test)) for train, test in pairs]


def _tested(call, half=1):
    return np.concatenate([fold[half] for fold in _folds(call)]).tolist()


@mistake
def no_training_sets(call, n, n_folds, seed):
    """These are only the test sets. For each of them, return a pair: the other rows first, and then
    the test set."""
    pieces = [np.asarray(piece) for piece in call.facts["whole"].reply.value]
    is_flat = all(piece.ndim == 1 for piece in pieces)
    return is_flat and sorted(np.concatenate(pieces).tolist()) == list(range(n))


@mistake
def pair_swapped(call, n, n_folds, seed):
    """Each pair is the wrong way round. The training indices come first."""
    if n_folds == 2:
        return None
    rows = list(range(n))
    is_split = all(sorted(np.concatenate(fold).tolist()) == rows for fold in _folds(call))
    return is_split and sorted(_tested(call, half=0)) == rows


@mistake
def leftover_untested(call, n, n_folds, seed):
    """When n does not divide by n_folds, some rows are left over, and your code never tests them.
    `np.array_split` shares them out."""
    return len(_tested(call)) == n - n % n_folds if n % n_folds else None


@mistake
def leftover_in_one_fold(call, n, n_folds, seed):
    """One fold takes all the rows that are left over, or one fold is too small. Give at most one
    extra row to each fold, as `np.array_split` does."""
    sizes = [len(fold[1]) for fold in _folds(call)]
    return (sorted(_tested(call)) == list(range(n)) and np.ptp(sizes) > 1) or None


@mistake
def shuffled_each_time(call, n, n_folds, seed):
    """Some rows are tested twice. Shuffle once, before the loop, and cut that one order into
    pieces."""
    return len(set(_tested(call))) < len(_tested(call)) or None


@mistake
def overlap(call):
    """Some test rows are in the training set too. Remove them by their value, as `np.setdiff1d`
    does. Their positions in the shuffled order are other numbers."""
    return any(np.isin(test, train).any() for train, test in _folds(call)) or None


@mistake
def training_incomplete(call, n, n_folds, seed):
    """Some rows are missing from a training set. It should hold all other folds, both before and
    after this one."""
    return any(len(train) + len(test) < n for train, test in _folds(call)) or None
