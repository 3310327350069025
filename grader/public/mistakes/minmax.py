"""Mistakes in `minmax`."""

import numpy as np

from iriskit.suite import mistake


def _scaled_between(call, X, ends):
    return any(
        np.allclose(call.actual * (high - low) + low, X, atol=1e-3 * np.ptp(X))
        for low, high in ends
    )


@mistake
def wrong_axis(call, X):
    """You scaled each row, not each column. To go down each column, give `axis=0`."""
    lowest, highest = call.actual.min(axis=1), call.actual.max(axis=1)
    is_stretched = np.allclose(lowest, 0) and np.allclose(highest, 1)
    return is_stretched if X.shape[1] > 1 else None


@mistake
def whole_table(call, X):
    """The minimum or the maximum is that of the whole table. Each column needs its own, so give
    `axis=0`."""
    ends = [(X.min(), X.max()), (X.min(), X.max(axis=0)), (X.min(axis=0), X.max())]
    return _scaled_between(call, X, ends)


@mistake
def extreme_starts_at_zero(call, X):
    """Your code uses 0 as a column's minimum or maximum, although the column has no 0. If you
    search for them in a loop, start from the column's first value."""
    ends = [(X.min(axis=0), X.max(axis=0).clip(0)), (X.min(axis=0).clip(max=0), X.max(axis=0))]
    return _scaled_between(call, X, ends)


@mistake
def divided_by_maximum(call, X):
    """You divide by the maximum. Divide by the maximum minus the minimum."""
    shifted = call.expected * np.ptp(X, axis=0)
    return call.gave(shifted / X.max(axis=0)) or call.gave(X / X.max(axis=0))


@mistake
def minimum_not_subtracted(call, X):
    """The columns have the right width, but they do not start at 0. Subtract the minimum first."""
    return np.allclose(np.ptp(call.actual - call.expected, axis=0), 0) and np.ptp(X, axis=0).all()


@mistake
def other_range(call):
    """The columns run from -1 to 1. They should run from 0 to 1."""
    return call.gave(2 * call.expected - 1)


@mistake
def constant_not_zero(call, X):
    """In a constant column, maximum - minimum is 0, and you can't divide by that. Such a column
    should give zeros."""
    return (np.ptp(X, axis=0) == 0)[call.wrong.any(axis=0)].all() or None


@mistake
def epsilon(call, X):
    """A narrow column does not reach 1. An epsilon in the divisor, or a test such as `isclose`, is
    too coarse for it. Treat only a width of exactly 0 as special."""
    is_short = call.wrong.any() and (call.actual.max(axis=0) < 1)[call.wrong.any(axis=0)].all()
    return (is_short and (np.ptp(X, axis=0) < 1e-2)[call.wrong.any(axis=0)].all()) or None
