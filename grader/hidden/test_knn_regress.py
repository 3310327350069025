import numpy as np

from hidden import draw
from hidden.neighbours import *  # noqa: F403
from iriskit.suite import mistake


def _nearest(X_train, y_train, X_test, k):
    dists = draw.distances(X_train, X_test)
    columns = np.argsort(dists, axis=1)[:, :k]
    return y_train[columns], np.take_along_axis(dists, columns, axis=1), columns


@mistake
def other_average(call, *args):
    """This is the median or a weighted mean of the targets. The plain mean is wanted."""
    targets, dists, _ = _nearest(*args)
    weighted = np.average(targets, axis=1, weights=1 / (dists + 1e-12))
    return call.gave(np.median(targets, axis=1)) or call.gave(weighted)


@mistake
def wrong_thing_averaged(call, *args):
    """The neighbours' distances or row numbers are averaged. Look up their targets first."""
    return any(call.gave(values.mean(axis=1)) for values in _nearest(*args)[1:])


def agrees(answer, X_train, y_train, X_test, k):
    X_test = draw.clear_queries(X_train, X_test, k)
    call = answer(X_train, y_train, X_test, k)
    call.facts["combine"] = lambda targets: targets.mean(axis=1)
    call.equals(_nearest(X_train, y_train, X_test, k)[0].mean(axis=1))


def scene(rng, n_train, n_test, columns):
    scale = np.geomspace(1, 4, columns)
    X_train, X_test = (rng.normal(3, scale, (n, columns)) for n in (n_train, n_test))
    return X_train, rng.normal(0, 5, n_train).round(2), X_test


def test_values(answer, rng):
    agrees(answer, *scene(rng, 30, 40, 4), 4)
    agrees(answer, *scene(rng, 20, 12, 2), 1)


def test_shapes(answer, rng):
    for *sizes, k in [(5, 3, 2, 5), (1, 2, 1, 1), (6, 6, 1, 2)]:
        agrees(answer, *scene(rng, *sizes), k)
    X, y, _ = scene(rng, 60, 1, 7)
    for train, targets in draw.orders(X, y):
        agrees(answer, train, targets, X, 2)


def test_shapes_with_equal_distances(answer, rng):
    # Whichever equally distant rows are taken, exactly k of them give the same mean.
    near, far = rng.uniform(1, 4), rng.uniform(5, 9)
    X_train = np.array([[1.0], [-1], [3], [3], [-3], [3]])
    call = answer(X_train, np.array([near] * 2 + [far] * 4), np.zeros((1, 1)), 3)
    call.facts["equal_distances"] = True
    call.equals([(2 * near + far) / 3])
