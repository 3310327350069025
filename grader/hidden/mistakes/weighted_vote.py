"""Mistakes in `weighted_vote`."""

import numpy as np

from hidden import draw
from iriskit.suite import mistake


def _with_weights(call, weights):
    labels, dists, _ = call.args
    return call.gave(draw.tallies(labels, weights).argmax(axis=1)) if dists.min() > 1e-3 else None


@mistake
def unweighted(call):
    """Every neighbour has the same weight. Each should have the weight 1 / d."""
    return _with_weights(call, 1.0)


@mistake
def weight_is_distance(call, labels, dists, n_classes):
    """The weight is the distance itself, so the farthest neighbours count most. It should be 1 /
    d."""
    return _with_weights(call, dists)


@mistake
def other_weight(call, labels, dists, n_classes):
    """Your weights do fall as the distance grows, but they are not 1 / d."""
    weights = (dists**-2, 1 / (1 + dists), np.exp(-dists), dists**-0.5)
    verdicts = [_with_weights(call, each) for each in weights]
    return None if None in verdicts else any(verdicts)


@mistake
def repeated_indices(call, labels, dists, n_classes):
    """Each label keeps only one of its weights. `total[labels] += w` adds only once for a label
    that occurs many times. `np.add.at` and `np.bincount` add every time."""
    is_last = ~np.triu(labels[:, :, None] == labels[:, None, :], 1).any(axis=2)
    return _with_weights(call, is_last / dists)


@mistake
def nearest_only(call, labels, dists, n_classes):
    """The nearest neighbour alone decides. Add up the weights of each label."""
    return _with_weights(call, dists == dists.min(axis=1, keepdims=True))


@mistake
def close_as_tied(call):
    """Your code treats totals that are only close as a tie. That happens with `isclose`, with
    rounding, or with a small bonus for one label."""
    return (call.has_failed and call.facts["close"]) or None
