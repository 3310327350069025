"""Mistakes in `cross_validate`."""

import numpy as np

from iriskit.suite import mistake


def _as_if(call, **changes):
    arguments = dict(zip(("X", "y", "folds", "k", "smoothing"), call.args, strict=True))
    return call.gave(call.facts["reference"](**arguments | changes)[call.part == "nb_scores"])


@mistake
def scored_on_training(call, X, y, folds, k, smoothing):
    """The accuracy is measured on the rows that the model was trained on. Train on `train_idx`, and
    measure on `test_idx`."""
    return any(_as_if(call, folds=[(fold[half],) * 2 for fold in folds]) for half in (0, 1))


@mistake
def leak(call, X, y, folds, k, smoothing):
    """The model is trained on all rows, so it has already seen the test rows."""
    return _as_if(call, folds=[(np.arange(len(y)), test) for _, test in folds])


@mistake
def pair_swapped(call, X, y, folds, k, smoothing):
    """You train on the test rows, and measure the accuracy on the training rows."""
    return _as_if(call, folds=[fold[::-1] for fold in folds])


@mistake
def training_rows_assumed(call, X, y, folds, k, smoothing):
    """You train on all rows that are not tested. Use `train_idx` just as it is given."""
    return _as_if(call, folds=[(np.setdiff1d(range(len(y)), test), test) for _, test in folds])


@mistake
def repeats_dropped(call, X, y, folds, k, smoothing):
    """A row that occurs twice in a fold is used only once. That happens with a mask or a set. Index
    with the arrays as they are given."""
    ways = [(np.unique, np.array), (np.array, np.unique), (np.unique, np.unique)]
    return any(_as_if(call, folds=[(f(a), g(b)) for a, b in folds]) for f, g in ways)


@mistake(on="knn_scores")
def k_ignored(call):
    """`k` is not passed to `knn_predict`, so a fixed number of neighbours votes."""
    return any(_as_if(call, k=k) for k in (1, 3, 5))


@mistake(on="nb_scores")
def smoothing_ignored(call):
    """`smoothing` is not passed to `GaussianNB`."""
    return _as_if(call, smoothing=1e-9)
