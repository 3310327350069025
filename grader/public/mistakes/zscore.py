"""Mistakes in `zscore`."""

import numpy as np

from iriskit.suite import mistake


def _spreads(call, X):
    """What the right result divides each column by, or 0 for a constant column."""
    return np.nan_to_num(np.ptp(X, axis=0) / np.ptp(call.expected, axis=0))


def _standard(Z, axis):
    spreads = (Z.std(axis=axis), Z.std(axis=axis, ddof=1))
    is_centred = np.allclose(Z.mean(axis=axis), 0, atol=1e-3)
    return is_centred and any(np.allclose(spread, 1, atol=1e-3) for spread in spreads)


@mistake
def ddof(call, X):
    """You divided by n - 1; this exercise uses n."""
    return call.gave(call.expected * np.sqrt(1 - 1 / len(X)))


@mistake
def variance(call, X):
    """You divided by the variance. The standard deviation is its square root."""
    return call.gave(call.expected / _spreads(call, X))


@mistake
def not_divided(call, X):
    """The means are subtracted, but the columns are not divided by their standard deviations."""
    return call.gave(call.expected * _spreads(call, X))


@mistake
def not_centred(call, X):
    """The mean is not subtracted before you divide. Check the brackets too: `(X - mean) / std`."""
    spreads = _spreads(call, X)
    return call.gave(X / spreads) or call.gave(X - X.mean(axis=0) / spreads)


@mistake
def root_of_sum(call, X):
    """The standard deviation is wrong by a factor that depends on n. Divide the sum of squares by n
    first, and then take the square root."""
    factors = [n**power for n in (len(X), max(len(X) - 1, 1)) for power in (-0.5, 0.5)]
    return any(call.gave(call.expected * factor) for factor in factors)


@mistake
def wrong_axis(call, X):
    """You standardised each row, not each column. To go down each column, give `axis=0`."""
    if X.shape[1] < 2:
        return None
    return call.actual.shape == X.shape and _standard(call.actual, axis=1)


@mistake
def wrong_axis_error(call, X):
    """Your mean or standard deviation has one number for each row. You need one for each column, so
    give `axis=0`."""
    return call.raised(rf"shapes \({len(X)},{X.shape[1]}\) \({len(X)},\)")


@mistake
def whole_table(call, X):
    """A mean or a standard deviation is taken over the whole table. Each column needs its own, so
    give `axis=0`."""
    spreads = _spreads(call, X)
    centred = (X - X.mean(), call.expected * spreads)
    overall = (X.std(), X.std(ddof=1))
    guesses = [centred[0] / spreads, *(table / spread for table in centred for spread in overall)]
    return any(map(call.gave, guesses))


@mistake
def median(call, X):
    """You subtracted each column's median. Subtract its mean."""
    return call.gave(call.expected - np.median(call.expected, axis=0))


@mistake
def stored_as_integers(call, X):
    """Here X holds integers. Your code writes the results into X, or into an array of the same
    type, which cuts off their fractions. Make a new array of floats, for example with
    `X.astype(float)`."""
    is_whole = (call.actual == call.actual.round()).all()
    is_cut = is_whole and (abs(call.actual - call.expected) < 1.01).all()
    return (X.dtype.kind == "i" and call.has_failed and is_cut) or None


@mistake
def unit_length(call, X):
    """Each row or column is divided by its length. That is another kind of scaling. Subtract each
    column's mean, and divide by its standard deviation."""
    return any(call.gave(X / np.linalg.norm(X, axis=axis, keepdims=True)) for axis in (0, 1))


@mistake
def statistics_of_changed_column(call, X):
    """The mean or the standard deviation is worked out again after some values of the column have
    been replaced. Work out both once, before you change anything."""
    Z = X.astype(float)
    for row in Z[:8]:
        row[:] = (row - Z.mean(axis=0)) / Z.std(axis=0)
    return call.gave(Z) if len(X) <= 8 else None


@mistake
def constant_nan(call, X):
    """A constant column has a standard deviation of 0, and 0 / 0 is NaN. Such a column should give
    zeros."""
    is_constant = np.ptp(X, axis=0) == 0
    if call.reply.error:
        return is_constant.any() and call.raised("ZeroDivision")
    return (
        np.isnan(call.actual[call.wrong]).all() and is_constant[call.wrong.any(0)].all()
    ) or None


@mistake
def constant_not_zero(call, X):
    """A constant column should become zeros, and stay in the table."""
    is_constant = np.ptp(X, axis=0) == 0
    is_dropped = call.gave(call.expected[:, ~is_constant])
    return (is_constant.any() and (is_dropped or is_constant[call.wrong.any(0)].all())) or None


@mistake
def constant_spoils_others(call, X):
    """One constant column changes the results for the other columns. Decide for each column by
    itself."""
    is_constant = np.ptp(X, axis=0) == 0
    is_unscaled = call.gave(0 * X) or call.gave(X) or call.gave(call.expected * _spreads(call, X))
    return (is_constant.any() and is_unscaled) or None


def _only_narrow_columns_wrong(call, X):
    is_rounded = any(call.gave(call.expected.round(decimals)) for decimals in range(2, 6))
    is_narrow = X.std(axis=0) < 1e-2
    return call.wrong.any() and is_narrow[call.wrong.any(axis=0)].all() and not is_rounded


@mistake
def narrow_as_constant(call, X):
    """Your code treats a narrow column as constant. A test such as `isclose` or `< 1e-5` is too
    coarse here. Compare with 0 exactly."""
    return (
        _only_narrow_columns_wrong(call, X) and abs(call.actual[call.wrong]).max() < 1e-5
    ) or None


@mistake
def epsilon(call, X):
    """A small number (an epsilon) is added to the standard deviation, or is used as its lowest
    value. That makes the results for narrow columns too small. Treat only a standard deviation of
    exactly 0 as special."""
    if not call.wrong.any():
        return None
    ratios = call.actual[call.wrong] / call.expected[call.wrong]
    is_near_zero = (abs(X.mean(axis=0)) < 1e-2)[call.wrong.any(axis=0)].any()
    return (_only_narrow_columns_wrong(call, X) and is_near_zero and (ratios < 1).all()) or None


@mistake
def digits_lost(call, X):
    """Digits are lost in a narrow column that is far from 0. That happens in `mean(x ** 2) -
    mean(x) ** 2`, and in float32. Subtract the mean before you square, and stay in float64."""
    return _only_narrow_columns_wrong(call, X) or None
