"""Mistakes that the three distance exercises share."""

import re

import numpy as np

from iriskit.suite import mistake
from public.mistakes.signs import all_calls_like


def _lengths(X):
    return np.linalg.norm(X, axis=1)


def _with_cross_term(call, factor):
    """What comes out if the -2 of the expansion is something else, with or without a guard."""
    X_train, X_test = call.args
    ends = np.add.outer(_lengths(X_test) ** 2, _lengths(X_train) ** 2)
    return _root_matches(call, ends + (ends - call.expected**2) * factor / 2)


def _root_matches(call, squares):
    roots = map(np.sqrt, (squares, abs(squares), squares.clip(0)))
    return any(map(call.gave, roots)) or call.gave(squares)


@mistake
def no_root(call):
    """These are the squared distances. The square root is missing."""
    return call.gave(call.expected**2)


@mistake
def half_for_root(call):
    """These are the squared distances, divided by 2. Take their square root instead, with `np.sqrt`
    or `** 0.5`."""
    return call.gave(call.expected**2 / 2)


@mistake
def negative_square(call):
    """For two rows that are equal, or nearly, rounding made the squared distance slightly negative.
    The square root of a negative number is NaN. Change negative values to 0 first."""
    is_near_zero = call.expected < 1e-6 * _lengths(call.args[0]).max()
    if call.reply.error:
        return call.raised("math domain|nonnegative") if is_near_zero.any() else None
    is_nan = call.wrong.any() and np.isnan(call.actual[call.wrong]).all()
    return (is_nan and is_near_zero[call.wrong].all()) or None


@mistake
def missing_two(call):
    """The factor 2 in front of sum(a * b) is missing."""
    return _with_cross_term(call, -1)


@mistake
def plus_sign(call):
    """The two rows are added, not subtracted. There is a plus where a minus should be."""
    return _with_cross_term(call, 2)


@mistake
def tables_combined_directly(call):
    """Your code combines the two whole tables cell by cell, with `-`, `+` or `*`. They have
    different numbers of rows, so NumPy can't. Each test row must meet each training row."""

    def has_this_clash(each):
        shapes = [re.escape(str(X.shape).replace(" ", "")) for X in each.args]
        return any(each.raised(f"shapes {a} {b}") for a, b in (shapes, shapes[::-1]))

    return all(map(has_this_clash, all_calls_like(call))) or None


@mistake
def column_on_wrong_term(call, X_train, X_test):
    """The two sums of squares do not line up with the result. Those of the test rows must be a
    column, with the shape (n_test, 1). Those of the training rows stay (n_train,)."""
    a, b = len(X_train), len(X_test)
    shapes = rf"shapes (\({a},\) \({b},\)|\({b},\) \({a},\)|\({a},{b}\) \({b},{a}\)|\({b},{a}\) "
    shapes += rf"(\({a},{b}\)|\({b},\)|\({a},1\))|(\({b},\)|\({a},1\)) \({b},{a}\))"
    return call.raised(shapes) if call.facts["is_matrix"] else None


@mistake
def max_for_maximum(call):
    """This is the largest distance of each column. `np.max(a, 0)` takes the maximum along axis 0.
    To change negative values to 0, use `np.maximum(a, 0)`."""
    return call.gave(call.expected.max(axis=0))


@mistake
def rows_paired(call, X_train, X_test):
    """Your code measures only from the first test row to the first training row, from the second to
    the second, and so on, as `zip` does. Measure from each test row to every training row."""
    return call.gave(call.expected.diagonal())


@mistake
def one_size_for_both(call, X_train, X_test):
    """Your code uses the number of rows of one table for both tables. The result needs
    `len(X_test)` rows and `len(X_train)` columns."""
    calls = [each for each in all_calls_like(call) if len(each.args[0]) != len(each.args[1])]

    def fits(each):
        n = min(map(len, each.args))
        return each.raised(rf"index {n} is out of bounds for axis \d with size {n}$") or (
            each.actual is not None and each.actual.shape in [(len(X),) * 2 for X in each.args]
        )

    is_one_set = not call.reply.error and not call.actual.diagonal().any()
    has_a_result = any(not each.reply.error for each in calls)
    return (call in calls and has_a_result and not is_one_set and all(map(fits, calls))) or None


@mistake
def fixed_number_of_features(call, X_train, X_test):
    """Your code asks for a feature that these rows do not have. Do not assume how many features
    there are: `X_train.shape[1]` tells you."""
    d = X_train.shape[1]
    wider = [each for each in all_calls_like(call) if each.args[0].shape[1] > 4]
    is_fine_when_wider = wider and not any(each.reply.error for each in wider)
    signs = rf"index {d} is out of bounds for axis \d with size {d}$|list index|values to unpack"
    return call.raised(signs) if is_fine_when_wider else None


@mistake
def lengths_not_squared(call, X_train, X_test):
    """The formula needs the sums of squares. `np.linalg.norm` gives their square roots, so square
    its result."""
    a, b = _lengths(X_test), _lengths(X_train)
    return _root_matches(call, call.expected**2 + np.add.outer(a - a**2, b - b**2))


@mistake
def mean_for_sum(call, X_train, X_test):
    """Your code takes the mean of the squared differences. Add them up instead."""
    return call.gave(call.expected / np.sqrt(X_train.shape[1]))


@mistake
def total_not_reset(call):
    """The total is not set back to 0 for each pair of rows, so it keeps growing."""
    squares = call.expected**2
    totals = (
        squares.cumsum(axis=1),
        squares.cumsum(axis=0),
        squares.cumsum().reshape(squares.shape),
    )
    return any(call.gave(np.sqrt(total)) for total in totals)


@mistake
def summed_over_rows(call, X_train, X_test):
    """The sum runs along the wrong axis, or has no axis. It must add up the features, which are the
    last axis."""
    n, d = X_train.shape
    if call.reply.error:
        return call.raised(rf"from shape \({d},\) into shape \(({n}|{len(X_test)}),\)")
    squares = call.expected**2
    totals = [squares.sum(axis=1), squares.sum(axis=0), squares.sum()]
    totals.append(squares.sum(axis=1, keepdims=True) * np.ones(n))
    totals.append(squares.sum(axis=0) * np.ones((len(X_test), 1)))
    if any(call.gave(np.sqrt(total)) for total in totals):
        return True
    shapes = {(len(X_test), d), (n, d), (d, n)} - {call.expected.shape, call.expected.T.shape}
    return call.actual.shape in shapes if d not in call.expected.shape else None


@mistake
def diagonal_zeroed(call):
    """Your code sets the diagonal to 0. That is right only when the two tables are the same."""
    is_zeroed = call.gave(np.where(np.eye(*call.expected.shape), 0, call.expected))
    return (is_zeroed and call.expected.diagonal().max() > 0.01) or None


@mistake
def mirrored(call):
    """Your code copies one half of a square result to the other half. That is right only when the
    two tables are the same."""
    if len(call.expected) != call.expected.shape[1]:
        return None
    halves = (np.triu(call.expected), np.tril(call.expected))
    guesses = [half + half.T - np.diag(half.diagonal()) * n for half in halves for n in (1, 2)]
    return any(map(call.gave, guesses)) or None


@mistake
def near_zero(call):
    """Only distances at or near 0 are wrong. An epsilon, a lowest value or float32 changes them.
    If a squared distance can be negative, change it to exactly 0, and change nothing else."""
    is_small = call.expected < 2e-3 * _lengths(call.args[0]).max()
    is_finite = np.isfinite(call.actual).all()
    return (call.wrong.any() and is_small[call.wrong].all() and is_finite) or None


MISTAKES = [
    no_root,
    half_for_root,
    negative_square,
    missing_two,
    plus_sign,
    tables_combined_directly,
    column_on_wrong_term,
    max_for_maximum,
    rows_paired,
    one_size_for_both,
    fixed_number_of_features,
    lengths_not_squared,
    mean_for_sum,
    total_not_reset,
    summed_over_rows,
    diagonal_zeroed,
    mirrored,
    near_zero,
]
