"""Mistakes in `pearson_corr`."""

import numpy as np

from iriskit.suite import mistake
from public.mistakes.signs import fails, has_a_slip


def _is_defined(call):
    return not np.isnan(call.expected)


@mistake
def sample_covariance(call, x, y):
    """The top of the fraction is divided by n - 1, and the bottom by n. So r is too large. Divide
    both by the same number, or neither."""
    return call.gave(call.expected * len(x) / (len(x) - 1))


@mistake
def sample_deviations(call, x, y):
    """The top of the fraction is divided by n, but the standard deviations use n - 1. So r is too
    small. Divide both by the same number, or neither."""
    return call.gave(call.expected * (len(x) - 1) / len(x))


@mistake
def sum_and_mean(call, x, y):
    """One side of the fraction is a sum, and the other is a mean. So r is wrong by a factor that
    depends on n. Use sums on both sides."""
    factors = (len(x), 1 / len(x), len(x) - 1, len(x) ** 0.5, len(x) ** -0.5)
    return any(call.gave(call.expected * factor) for factor in factors)


@mistake
def covariance(call, x, y):
    """This is the covariance, which is only the top of the fraction. Divide it by the bottom
    too."""
    factors = (1, len(x), len(x) / (len(x) - 1))
    return any(call.gave(call.expected * x.std() * y.std() * factor) for factor in factors)


@mistake
def no_root(call, x, y):
    """The square root is missing from the bottom of the fraction."""
    return any(call.gave(call.expected / (x.std() * y.std() * factor)) for factor in (1, len(x)))


@mistake
def root_closed_early(call, x, y):
    """The square root covers only one of the two sums. Its brackets must hold their whole product:
    `np.sqrt(a * b)`."""
    sums = [len(values) * values.var() for values in (x, y)]
    return any(call.gave(call.expected * total**power) for total in sums for power in (1.5, -0.5))


@mistake
def slope(call, x, y):
    """The bottom of the fraction uses the same array twice. It needs both: the squares of dx, and
    the squares of dy."""
    return any(call.gave(call.expected * (x.std() / y.std()) ** power) for power in (1, -1))


@mistake
def r_squared(call):
    """This is r squared. The statement asks for r itself, which can be negative."""
    return call.gave(call.expected**2)


@mistake
def whole_matrix(call):
    """This is the 2 x 2 table of all correlations. Return a single number."""
    return call.actual.shape == (2, 2)


@mistake
def summed_before_squaring(call, x, y):
    """The bottom of the fraction is 0, or nearly, because the values of dx add up to 0. Square each
    one before you add them: `sum(dx ** 2)`, and not `sum(dx) ** 2` or `sum(dx * 2)`."""
    is_ordinary = _is_defined(call) and x.std() > 0.1 and abs(x).max() < 1e3
    if call.reply.error:
        return call.raised("ZeroDivision") if is_ordinary else None
    return (is_ordinary and abs(call.actual) > 1e12) or None


@mistake
def constant_not_nan(call):
    """If x or y is constant, there is no correlation. The result must then be `np.nan`: not 0, not
    None, and not an error. Test both x and y, and do not add a small number to the divisor."""
    return (not _is_defined(call) and not has_a_slip(call)) or None


@mistake
def too_few_values(call, x, y):
    """Your code fails only when there are very few values. Two are enough for a correlation."""
    others_pass = any(not other.has_failed for other in call.history if len(other.args[0]) > 3)
    is_refused = (
        call.raised("^(Value|Assertion)Error")
        or call.reply.value is None
        or np.isnan(call.actual)
        or call.gave(0.0)
    )
    return (fails(call) and 1 < len(x) <= 3 and others_pass and is_refused) or None


@mistake
def constant_too_soon(call, x, y):
    """Your code treats this data as constant, but it does vary a little. A test such as `isclose`
    or `< 1e-8` is too coarse here. Compare exactly, with `==`."""
    is_extreme = min(x.std(), y.std()) < 1e-4 or max(abs(x[0]), abs(y[0])) > 1e7
    is_quiet = not call.reply.warned and not one_pass.verdict(call)
    return (_is_defined(call) and np.isnan(call.actual) and is_extreme and is_quiet) or None


@mistake
def guard_too_eager(call, x, y):
    """Your result is NaN, although both arrays vary. Your test for constant data is true for this
    data too."""
    return (_is_defined(call) and np.isnan(call.actual) and not call.reply.warned) or None


@mistake
def one_pass(call, x, y):
    """Digits are lost when you subtract two huge numbers that are nearly equal, as in `mean(x * y)
    - mean(x) * mean(y)`. float32 loses them too. Subtract the means from x and y first, and stay in
    float64."""
    is_judged_constant = np.isnan(call.actual) and not call.reply.warned
    return (max(abs(x[0]), abs(y[0])) > 1e7 and not is_judged_constant) or None


@mistake
def epsilon(call, x, y):
    """A small number (an epsilon) is added to the divisor, or is used as its lowest value. For data
    this small, that number is not small at all. Divide by the exact value."""
    is_tiny = min(x.std(), y.std()) < 1e-4
    shrinks = call.has_failed and 0 <= call.actual / call.expected < 1
    is_rounded = call.actual != 0 and call.actual == call.actual.round(5)
    return (is_tiny and shrinks and not is_rounded) or None
