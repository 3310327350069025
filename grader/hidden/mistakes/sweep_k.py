"""Mistakes in `sweep_k`."""

from collections import Counter

import numpy as np

from hidden import draw
from iriskit.suite import mistake


def _as_if(call, neighbours, vote=lambda votes: draw.tallies(votes).argmax(axis=1)):
    dists, y_train, y_val, ks = call.args
    labels = y_train[np.argsort(dists, axis=1)]
    return call.gave([np.mean(vote(neighbours(labels, k)) == y_val) for k in ks])


@mistake
def farthest(call):
    """The farthest rows vote. The nearest should."""
    return _as_if(call, lambda labels, k: labels[:, -k:])


@mistake
def slice_off_by_one(call):
    """The slice of the neighbours is one off. The k nearest are the columns 0 to k - 1, which is
    `[:, :k]`."""
    return any(_as_if(call, lambda labels, k, s=s: labels[:, s : k + 1]) for s in (0, 1))


@mistake
def one_k_for_all(call, dists, y_train, y_val, ks):
    """Every score is for the same k. Use each k of `ks` in turn."""
    return any(_as_if(call, lambda labels, k, n=n: labels[:, :n]) for n in (ks.max(), ks[0], 1))


@mistake
def last_k_as_largest(call, dists, y_train, y_val, ks):
    """Your code takes the last of `ks` to be the largest. They may be in any order."""
    return _as_if(call, lambda labels, k: labels[:, : min(k, ks[-1])])


@mistake
def tie_rule(call):
    """A tied vote should go to the smallest label."""
    rules = (
        lambda votes: [Counter(row).most_common(1)[0][0] for row in votes.tolist()],
        lambda votes: [max(set(row), key=row.count) for row in votes.tolist()],
        lambda votes: [max(set(row), key=list(row).count) for row in votes],
        lambda votes: votes.max() - draw.tallies(votes)[:, ::-1].argmax(axis=1),
    )
    return any(_as_if(call, lambda labels, k: labels[:, :k], rule) for rule in rules)


@mistake
def class_index(call, dists, y_train, y_val, ks):
    """Your code compares `y_val` with the winner's position among the classes. Compare it with the
    winner's label."""

    def positions(votes):
        return np.searchsorted(np.unique(y_train), draw.tallies(votes).argmax(axis=1))

    return _as_if(call, lambda labels, k: labels[:, :k], positions)


@mistake
def unordered(call, dists, y_train, y_val, ks):
    """Only the score for the largest k is right. The first k columns are the k nearest only if the
    neighbours are sorted, and `argpartition` does not sort them."""
    is_largest_right = not call.wrong[ks.argmax()]
    return is_largest_right and (call.wrong.sum() > 3 or None)
