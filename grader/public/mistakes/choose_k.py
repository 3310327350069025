"""Mistakes in `choose_k`."""

import numpy as np

from iriskit.suite import mistake
from public.mistakes.signs import fails


def _good_ks(ks, scores, tolerance):
    return ks[max(scores) - scores <= tolerance]


@mistake
def position_for_k(call, ks, scores, tolerance):
    """This is the position in `ks`. Return the k that stands there."""
    return call.gave(ks.tolist().index(call.expected))


@mistake
def best_k(call, ks, scores, tolerance):
    """This is the k with the best score. With the tolerance, a smaller k is good enough."""
    return call.gave(ks[scores.argmax()])


@mistake
def stops_at_a_dip(call, ks, scores, tolerance):
    """Your search stops at the first k whose score is too low. A smaller k beyond that one may
    still be good enough."""
    poor = ks[(max(scores) - scores > tolerance) & (ks < ks[scores.argmax()])]
    return call.gave(ks[ks > poor.max(initial=0)].min())


@mistake
def largest_k(call, ks, scores, tolerance):
    """This is the largest k that is good enough. Return the smallest."""
    return call.gave(_good_ks(ks, scores, tolerance).max())


@mistake
def first_k(call, ks, scores, tolerance):
    """This is the first k that is good enough. But `ks` may be in any order, so the first need not
    be the smallest."""
    return call.gave(_good_ks(ks, scores, tolerance)[0])


@mistake
def sorted_apart(call, ks, scores, tolerance):
    """`ks` or `scores` is sorted without the other, so the scores no longer belong to their ks."""
    return call.gave(_good_ks(np.sort(ks), scores, tolerance).min())


@mistake
def nearly_enough(call, ks, scores, tolerance):
    """Your code accepts a score that is just under the limit. That happens with `isclose`, with
    rounding, or if a tolerance of 0 is replaced by another number."""
    shortfall = scores.max() - tolerance - scores[ks == call.actual]
    return ((shortfall > 0) & (shortfall < 1e-4)).any() or None


@mistake
def strict(call, ks, scores, tolerance):
    """A score that is exactly on the limit is good enough too, so use `>=`. With a tolerance of 0,
    the best score is on the limit."""
    is_on_limit = (scores == scores.max() - tolerance) & (ks == call.expected)
    return (fails(call) and is_on_limit.any()) or None


@mistake
def relative_tolerance(call, ks, scores, tolerance):
    """Your code uses the tolerance as a share of the best score. Subtract it just as it is."""
    limit = max(scores) * (1 - tolerance)
    return call.gave(ks[scores >= limit].min())
