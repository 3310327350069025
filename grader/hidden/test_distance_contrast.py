import numpy as np

from hidden import draw
from iriskit.suite import mistake


def _ends(X, queries):
    dists = draw.distances(X, queries)
    return dists.min(axis=1), dists.max(axis=1)


@mistake
def ratio_of_means(call, X, queries):
    """You average, or pool all queries, before dividing. Divide first, query by query."""
    near, far = _ends(X, queries)
    guesses = (near.mean() / far.mean(), near.min() / far.max(), near.mean() / far.max())
    return any(map(call.gave, guesses))


@mistake
def upside_down(call, X, queries):
    """The ratio is farthest over nearest, or their gap. It should be nearest over farthest."""
    near, far = _ends(X, queries)
    return any(call.gave(np.mean(r)) for r in (far / near, far / near - 1, 1 - near / far))


@mistake
def no_root(call, X, queries):
    """The ratio is one of squared distances. Take their roots before you divide and average."""
    near, far = _ends(X, queries)
    return any(call.gave(np.mean((near / far) ** 2) ** power) for power in (1, 0.5))


@mistake
def wrong_axis(call, X, queries):
    """The nearest and farthest are taken for each row of X. Take them for each query."""
    near, far = _ends(queries, X)
    return call.gave(np.mean(near / far))


@mistake
def zero_skipped(call, X, queries):
    """A distance of 0 is skipped, or becomes NaN. For a query on a point, the nearest is 0."""
    return (call.has_failed and _ends(X, queries)[0].min() == 0) or None


@mistake
def epsilon(call, X, queries):
    """Only tiny values go wrong. An epsilon, a threshold or rounding swamps their distances."""
    return (call.wrong.any() and abs(X).max() < 1e-4) or None


def test_values(answer, rng):
    answer.agrees(draw.table(rng, 7, 3), draw.table(rng, 4, 3))
    answer.agrees(rng.random((20, 30)), rng.random((20, 30)))


def test_shapes(answer, rng):
    for n, m, d in [(5, 1, 2), (4, 3, 1), (1, 2, 3)]:
        answer.agrees(rng.random((n, d)), rng.random((m, d)) + 1)
    for (X,) in draw.orders(rng.uniform(1, 9, (60, 7))):
        answer.agrees(X, np.array(X))
    answer.agrees(rng.uniform(1, 2, (4, 3)) * 1e-6, rng.uniform(3, 4, (3, 3)) * 1e-6)
