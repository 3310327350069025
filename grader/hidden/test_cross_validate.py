import numpy as np
import pytest

from hidden import draw
from iriskit.suite import mistake
from public.scores import scores


def _as_if(call, **changes):
    arguments = dict(zip(("X", "y", "folds", "k", "smoothing"), call.args, strict=True))
    return call.gave(call.facts["reference"](**arguments | changes)[call.part == "nb_scores"])


@mistake
def scored_on_training(call, X, y, folds, k, smoothing):
    """The model is scored on the rows that it was trained on."""
    return any(_as_if(call, folds=[(fold[half],) * 2 for fold in folds]) for half in (0, 1))


@mistake
def leak(call, X, y, folds, k, smoothing):
    """The model is trained on all rows, so it has seen the test rows."""
    return _as_if(call, folds=[(np.arange(len(y)), test) for _, test in folds])


@mistake
def pair_swapped(call, X, y, folds, k, smoothing):
    """You train on the test rows and score on the training rows."""
    return _as_if(call, folds=[fold[::-1] for fold in folds])


@mistake
def training_rows_assumed(call, X, y, folds, k, smoothing):
    """You train on all rows that are not tested. Use `train_idx` as it is given."""
    return _as_if(call, folds=[(np.setdiff1d(range(len(y)), test), test) for _, test in folds])


@mistake
def repeats_dropped(call, X, y, folds, k, smoothing):
    """A row that a fold names twice is used once, as a mask or a set would have it."""
    ways = [(np.unique, np.array), (np.array, np.unique), (np.unique, np.unique)]
    return any(_as_if(call, folds=[(f(a), g(b)) for a, b in folds]) for f, g in ways)


@mistake(on="knn_scores")
def k_ignored(call):
    """`k` is not handed on: a fixed number of neighbours votes."""
    return any(_as_if(call, k=k) for k in (1, 3, 5))


@mistake(on="nb_scores")
def smoothing_ignored(call):
    """`smoothing` is not handed on to GaussianNB."""
    return _as_if(call, smoothing=1e-9)


@pytest.fixture
def agrees(answer, reference):
    return lambda *args: scores(answer(*args), *reference(*args), reference=reference)


def folds(rng, n, count, n_train):
    return [tuple(np.split(rng.permutation(n), [n_train])) for _ in range(count)]


def test_values(agrees, rng):
    agrees(*draw.classes(rng, [30, 25, 35], 3), folds(rng, 90, 6, 40), 7, 1e-9)
    agrees(*draw.classes(rng, [30, 30], 2), folds(rng, 60, 4, 24), 2, 1e-9)


def test_smoothing(agrees, rng):
    agrees(*draw.classes(rng, [30, 25, 35], 3), folds(rng, 90, 6, 40), 1, 6.0)


def test_folds(agrees, rng):
    X, y = draw.classes(rng, [40, 40, 40], 2, [3, 8, 300])
    agrees(X, y, [(train[:25], test) for train, test in folds(rng, 120, 5, 80)], 3, 1e-9)
    agrees(X, y, folds(rng, 120, 1, 119), 3, 1e-9)


def test_folds_with_repeats(agrees, rng):
    X, y = draw.classes(rng, [40, 40, 40], 2)
    repeated = [(rng.choice(train[:25], 70), test) for train, test in folds(rng, 120, 5, 80)]
    agrees(X, y, repeated, 5, 1e-9)
    repeated = [(train, rng.choice(test, 70)) for train, test in folds(rng, 120, 5, 80)]
    agrees(X, y, repeated, 5, 1e-9)
