"""Mistakes in `learning_curve`."""

import numpy as np

from iriskit.suite import mistake
from public.mistakes.signs import fails


def _trained_on(call, rows_for, is_scored_on_them=False):
    X_train, y_train, X_val, y_val, sizes, k = call.args
    X, y = np.vstack([X_train, X_val]), np.concatenate([y_train, y_val])
    val = np.arange(len(y_train), len(y))
    folds = [(rows, rows if is_scored_on_them else val) for rows in map(rows_for, sizes)]
    if any(len(rows) < k or rows.max() >= len(y_train) for rows, _ in folds):
        return False
    return call.gave(call.facts["cross_validate"](X, y, folds, k, 1e-9)[call.part == "nb_scores"])


def of_each_class(y, part):
    return np.concatenate([np.flatnonzero(y == label)[part] for label in np.unique(y)])


@mistake
def first_rows_of_table(call, X_train, y_train, *_):
    """You take the first rows of the whole table. Take them from each class."""
    per_size = (1, len(set(y_train)))
    return any(_trained_on(call, lambda size, n=n: np.arange(n * size)) for n in per_size)


@mistake
def other_rows(call, X_train, y_train, *_):
    """Your code does not take the first `size` rows of each class. It takes the last ones, or one
    more or one fewer."""
    parts = (lambda n: np.s_[-n:], lambda n: np.s_[: n + 1], lambda n: np.s_[: n - 1])
    return any(_trained_on(call, lambda n, p=p: of_each_class(y_train, p(n))) for p in parts)


@mistake
def classes_taken_as_grouped(call, X_train, y_train, *_):
    """Your code assumes that the rows of a class stand together. The classes may be mixed in any
    order."""
    _, firsts, counts = np.unique(y_train, return_index=True, return_counts=True)
    guesses = (firsts, counts.cumsum() - counts)
    return any(_trained_on(call, lambda n, g=g: np.add.outer(g, range(n)).ravel()) for g in guesses)


@mistake
def labels_assumed(call, X_train, y_train, *_):
    """Only labels with gaps go wrong. Your code assumes that they are 0, 1, 2 and so on. Read them
    from `y_train`."""
    has_gaps = y_train.max() >= len(set(y_train))
    return (has_gaps and fails(call)) or None


@mistake(on="nb_scores")
def other_smoothing(call, X_train, *_):
    """Only very small measurements go wrong. Your code gives `GaussianNB` another smoothing than
    its default."""
    is_right_elsewhere = all(
        other.args[0].std() < 0.01 for other in call.history if other.has_failed
    )
    return (call.has_failed and is_right_elsewhere) or None


@mistake
def classes_from_validation(call, X_train, y_train, X_val, y_val, *_):
    """A class that does not occur in `y_val` is left out of training. Read the classes from
    `y_train`."""
    rows = np.flatnonzero(np.isin(y_train, y_val))
    return _trained_on(call, lambda size: rows[of_each_class(y_train[rows], np.s_[:size])])


@mistake
def rows_carried_over(call, X_train, y_train, X_val, y_val, sizes, k):
    """The rows of earlier sizes are still in the training set. Start with no rows for each size."""
    chosen = [of_each_class(y_train, np.s_[:size]) for size in sizes]
    return _trained_on(call, lambda size: np.hstack(chosen[: sizes.tolist().index(size) + 1]))


@mistake
def unstable_grouping(call, X_train, y_train, *_):
    """Your code sorts the rows by class, and that sort changes their order within a class. A mask
    keeps the order, and so does `kind="stable"`."""
    order = np.argsort(y_train)
    return _trained_on(call, lambda size: order[of_each_class(y_train[order], np.s_[:size])])


@mistake
def size_ignored(call, X_train, y_train, *_):
    """The model is trained on all rows, whatever the size."""
    return _trained_on(call, lambda size: np.arange(len(y_train)))


@mistake
def scored_on_training(call, X_train, y_train, *_):
    """The accuracy is measured on the rows that the model was trained on. Measure it on `X_val`."""
    return _trained_on(call, lambda size: of_each_class(y_train, np.s_[:size]), True)


@mistake
def sizes_sorted(call, X_train, y_train, X_val, y_val, sizes, k):
    """The scores are in the order of the sorted sizes. Keep the order in which `sizes` is given."""
    return call.gave(call.expected[np.argsort(sizes)])
