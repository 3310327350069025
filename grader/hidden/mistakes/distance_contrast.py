"""Mistakes in `distance_contrast`."""

import numpy as np

from hidden import draw
from iriskit.suite import mistake
from public.mistakes.signs import fails


def _ends(X, queries):
    dists = draw.distances(X, queries)
    return dists.min(axis=1), dists.max(axis=1)


@mistake
def ratio_of_means(call, X, queries):
    """Your code combines the queries before it divides. Divide first, one query at a time, and take
    the mean last."""
    near, far = _ends(X, queries)
    guesses = [near.mean() / far.mean(), near.min() / far.max(), near.mean() / far.max()]
    guesses.append(np.mean(near**2) / np.mean(far**2))
    return any(map(call.gave, guesses))


@mistake
def upside_down(call, X, queries):
    """Your ratio is farthest / nearest, or it uses their difference. It should be nearest /
    farthest."""
    near, far = _ends(X, queries)
    return any(call.gave(np.mean(r)) for r in (far / near, far / near - 1, 1 - near / far))


@mistake
def no_root(call, X, queries):
    """Your ratio uses the squared distances. Take their square roots before you divide."""
    near, far = _ends(X, queries)
    return any(call.gave(np.mean((near / far) ** 2) ** power) for power in (1, 0.5))


@mistake
def wrong_axis(call, X, queries):
    """Your code finds the nearest and the farthest for each row of X. Find them for each query."""
    near, far = _ends(queries, X)
    return call.gave(np.mean(near / far))


@mistake
def zero_skipped(call, X, queries):
    """A distance of 0 is skipped, or it becomes NaN. If a query equals a row of X, its nearest
    distance is 0."""
    return (fails(call) and _ends(X, queries)[0].min() < 1e-8 * abs(X).max()) or None


@mistake
def epsilon(call, X, queries):
    """Only very small values go wrong. An epsilon, a lowest value or rounding spoils their
    distances."""
    return (call.wrong.any() and abs(X).max() < 1e-4) or None
