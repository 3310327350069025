"""Mistakes in `corr_matrix`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def mixed_divisors(call, X):
    """The diagonal is not 1. Your code mixes n and n - 1, or it divides by n once too often or too
    seldom."""
    n = len(X)
    return any(call.gave(call.expected * f) for f in (n / (n - 1), (n - 1) / n, n, n - 1, 1 / n))


@mistake
def covariance(call, X):
    """These are covariances. Each must still be divided by the standard deviations of both its
    columns."""
    spreads, n = X.std(axis=0), len(X)
    scales = (np.outer(spreads, spreads) * factor for factor in (1, n, n / (n - 1)))
    return any(call.gave(call.expected * scale) for scale in scales)


@mistake
def one_spread_twice(call, X):
    """Each cell is divided twice by the standard deviation of one column. It needs that of each of
    its two columns."""
    ratios = np.outer(X.std(axis=0), 1 / X.std(axis=0))
    return call.gave(call.expected * ratios) or call.gave(call.expected / ratios)


@mistake
def rows_for_columns(call, X):
    """Your result has a row and a column for each row of X, so it compares the rows. Compare the
    columns: the result should be (d, d)."""
    return call.actual.shape == (len(X), len(X)) if len(X) != X.shape[1] else None


@mistake
def epsilon(call, X):
    """Only a narrow column is wrong. An epsilon in the divisor spoils it. So does rounding, if you
    square before you subtract the mean."""
    is_wide = X.std(axis=0) > 1e-4
    return (call.wrong.any() and not call.wrong[is_wide][:, is_wide].any()) or None
