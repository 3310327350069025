"""Mistakes in `quartiles`."""

import numpy as np

from iriskit.suite import mistake
from public.mistakes.signs import all_calls_like


@mistake
def percent_for_fraction(call, X):
    """`np.percentile` takes 25, 50 and 75. `np.quantile` takes 0.25, 0.5 and 0.75. Your code gives
    one of them the numbers that the other takes."""
    if call.reply.error:
        return call.raised("must be in the range")
    above_minimum = call.actual - X.min(axis=0)
    most = 0.0076 * (len(X) - 1) * np.ptp(X, axis=0) + 1e-9
    return (above_minimum >= 0).all() and (above_minimum <= most).all() and above_minimum.any()


@mistake
def wrong_axis(call, X):
    """The quartiles are taken along the rows, or over the whole table. To go down each column, give
    `axis=0`."""
    return call.actual.shape in [(3,), (3, len(X))] if len(X) != X.shape[1] else None


@mistake
def no_interpolation(call, X):
    """Your code picks values of the column as they are. When a position lies between two values,
    the result must lie between them too."""
    return all(np.isin(each.actual[[0, 2]], each.args[0]).all() for each in all_calls_like(call))
