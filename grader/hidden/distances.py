"""The tests and mistakes that the three distance exercises share."""

import numpy as np

from hidden import draw
from iriskit.suite import mistake
from public.distances import measures


def points(rng, n_train, n_test, d):
    return draw.table(rng, n_train, d), draw.table(rng, n_test, d)


def agrees(answer, X_train, X_test):
    measures(answer, X_train, X_test, draw.distances(X_train, X_test))


@mistake
def manhattan(call, X_train, X_test):
    """The absolute differences are added up. Square them, add, and take one root at the end."""
    return call.gave(abs(X_test[:, None] - X_train).sum(axis=2))


@mistake
def square_of_sum(call, X_train, X_test):
    """The differences are added up before they are squared, or never squared. Square each first."""
    total = (X_test[:, None] - X_train).sum(axis=2)
    return any(call.gave(g) for g in (abs(total), np.sqrt(total), np.sqrt(-total)))


@mistake
def features_left_out(call, X_train, X_test):
    """Not every feature is counted. Check the range of the loop or slice over the features, and
    that the total is added to, not replaced."""
    kept = [np.s_[:-1], np.s_[1:], np.s_[-1:], np.s_[:1], np.s_[:2], np.s_[:4]]
    return any(call.gave(draw.distances(X_train[:, f], X_test[:, f])) for f in kept)


@mistake
def one_set_twice(call, X_train, X_test):
    """One set of rows is compared with itself. Each distance needs one row of each set."""
    return any(call.gave(draw.distances(X, X)) for X in (X_train, X_test))


def test_values(answer, rng):
    agrees(answer, *points(rng, 3, 2, 4))
    agrees(answer, *points(rng, 3, 3, 3))
    agrees(answer, *points(rng, 7, 12, 9))


def test_values_on_iris(answer, rng, iris):
    X = rng.permutation(iris[0])
    agrees(answer, X[:20], X[20:28] + 0.05)


def test_shapes(answer, rng):
    for sizes in [(4, 1, 3), (1, 4, 3), (3, 4, 1), (1, 1, 1)]:
        X_train, X_test = points(rng, *sizes)
        agrees(answer, X_train, X_test + 0.125)
    for X_train, X_test in draw.orders(*points(rng, 4, 3, 2)):
        agrees(answer, X_train, X_test + 0.125)


def test_identical(answer, rng):
    X = rng.uniform(0, 4, (12, 5))
    agrees(answer, X, X.copy())
    agrees(answer, X[:4], X[3::-1] + 1e-3)
    near = rng.uniform(0, 1, (3, 2)).round(2)
    agrees(answer, near, near + np.array([3e-5, 0]))
