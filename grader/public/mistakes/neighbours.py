"""Mistakes in the indices of nearest neighbours."""

import numpy as np

from iriskit.suite import mistake


def _chosen_distances(call):
    dists = call.facts["dists"]
    rows = np.arange(len(dists))[:, None]
    chosen = call.actual.astype(int).clip(0, dists.shape[1] - 1)
    return dists[rows, chosen], dists[rows, call.expected]


@mistake
def distances_for_indices(call):
    """These are the distances themselves. Return their column indices. `argpartition` and `argsort`
    give indices, but `partition` and `sort` give values."""
    nearest = np.sort(call.facts["dists"], axis=1)[:, : call.facts["k"]]
    return call.actual.shape == nearest.shape and np.allclose(np.sort(call.actual, axis=1), nearest)


@mistake
def farthest(call):
    """These are the k farthest. Take the smallest distances, which are at the front."""
    last = call.facts["ranking"][:, -call.facts["k"] :]
    return np.array_equal(np.sort(call.actual, axis=1), np.sort(last, axis=1))


@mistake
def nearest_skipped(call):
    """The very nearest is left out. A distance of 0 counts too, and a slice starts at 0."""
    return call.gave(call.facts["ranking"][:, 1 : call.facts["k"] + 1]) or None


@mistake
def index_order(call):
    """You chose the right k, but they are sorted by their index. Sort them by their distance."""
    mine, right = _chosen_distances(call)
    return np.array_equal(np.sort(mine, axis=1), right) and (np.diff(call.actual) > 0).all()


@mistake
def unordered(call):
    """You chose the right k, but the nearest does not come first. `argpartition` does not sort
    them, so sort them by distance, from small to large. (Your own computer may happen to sort a
    short row. The checks never do.)"""
    mine, right = _chosen_distances(call)
    return (
        np.array_equal(np.sort(mine, axis=1), right) and not np.array_equal(mine, right)
    ) or None


@mistake
def repeated_index(call):
    """If you look an index up by its distance, equal distances give the same index. Keep each index
    together with its distance instead."""
    mine, right = _chosen_distances(call)
    has_repeats = (np.diff(np.sort(call.actual, axis=1)) == 0).any()
    return (has_repeats and np.array_equal(mine, right)) or None


@mistake
def local_positions(call):
    """These are positions among the k that you chose, from 0 to k - 1. Use them to put the chosen
    indices in order."""
    return (np.sort(call.actual, axis=1) == np.arange(call.facts["k"])).all()


@mistake
def ranks_for_indices(call):
    """These are the ranks of the first k columns, not the columns with the lowest ranks. Use
    `argsort` once, not twice."""
    return call.gave(call.facts["ranking"].argsort(axis=1)[:, : call.facts["k"]])


@mistake
def wrong_count(call):
    """The nearest come first, but there should be exactly k of them. Check your slice."""
    width = call.actual.shape[1]
    return width != call.facts["k"] and call.gave(call.facts["ranking"][:, :width])


MISTAKES = [
    distances_for_indices,
    farthest,
    nearest_skipped,
    index_order,
    unordered,
    repeated_index,
    local_positions,
    ranks_for_indices,
    wrong_count,
]
