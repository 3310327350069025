"""Mistakes that any exercise can have, seen in how the result relates to the expected one.

Each is a `Mistake`, as a course's are: True (or the text for `{}`) means that the call looks like
it, False that the call rules it out, and None that the call says nothing.
"""

from collections.abc import Callable

import numpy as np

from iriskit.checks.call import Call
from iriskit.checks.compare import as_array, comparable
from iriskit.checks.mistakes import Mistake
from iriskit.diagnosis.matching import calls_like, is_comparable, is_telling
from iriskit.worker.chance import UNSET
from iriskit.worker.wire import Opaque

Array = np.ndarray
Verdict = bool | np.bool_ | str | None

LAZY_TYPES = ("generator", "map", "filter", "zip", "set", "dict", "dict_values", "dict_keys")
REDUCTIONS: dict[str, Callable[..., Array]] = {"sum": np.sum, "mean": np.mean}
# Factors that follow from the number of rows: each with its words, and where to look.
ROW_COUNT_FACTORS: list[tuple[Callable[[int], float], str, str]] = [
    (lambda n: n, "{n} times too large", "A sum may stand where a mean belongs"),
    (lambda n: 1 / n, "{n} times too small", "You divide by that number once too often"),
    (lambda n: n / (n - 1), "{n}/{less} of the right ones", "You mix up n and n - 1"),
    (lambda n: (n - 1) / n, "{less}/{n} of the right ones", "You mix up n and n - 1"),
]
# NumPy's warnings, each with what it means. The first that fits counts.
WARNINGS = {
    "invalid value encountered in sqrt": "the square root of a negative number",
    "invalid value encountered in log": "the logarithm of a negative number",
    "divide by zero encountered in log": "the logarithm of 0",
    "Mean of empty slice": "the mean of no values",
    "divide by zero": "a division by 0",
    "divide": "dividing 0 by 0",
    "overflow": "a number too large for a float",
}


def _of_any_call(function: Callable[[Call], Verdict]) -> Mistake:
    return Mistake(function, ())


def _where(
    applies: Callable[[Array, Array], bool],
) -> Callable[[Callable[[Call, Array, Array], Verdict]], Mistake]:
    """Declares a mistake that gets the actual and the expected array, if `applies` to them."""

    def declare(function: Callable[[Call, Array, Array], Verdict]) -> Mistake:
        def verdict(call: Call) -> Verdict:
            actual, expected = call.actual, call.expected
            if actual is None or expected is None or not expected.size:
                return None
            return function(call, actual, expected) if applies(actual, expected) else None

        verdict.__name__, verdict.__doc__ = function.__name__, function.__doc__
        return Mistake(verdict, ())

    return declare


def _are_numbers(actual: Array, expected: Array) -> bool:
    return actual.dtype.kind in "biuf" and expected.dtype.kind in "iuf" and actual.size > 0


_of_arrays = _where(lambda actual, expected: True)
_of_rows = _where(lambda actual, expected: expected.ndim > 0 and _are_numbers(actual, expected))
_of_tables = _where(lambda actual, expected: expected.ndim == 2)
# The two have the same shape, and hold numbers.
_of_values = _where(lambda a, e: a.shape == e.shape and _are_numbers(a, e))


def _peers(call: Call) -> list[tuple[Array, Array]]:
    """The actual and expected numbers of each call of the same kind as this one."""
    pairs = [(other.actual, other.expected) for other in calls_like(call)]
    return [
        (actual.astype(float), expected.astype(float))
        for actual, expected in pairs
        if actual is not None and expected is not None
        if actual.shape == expected.shape and _are_numbers(actual, expected)
    ]


def _pooled(call: Call) -> tuple[Array, Array] | None:
    """Actual and expected values: this call's, or all calls' if those are too few to go by."""
    own = (np.asarray(call.actual, float), np.asarray(call.expected, float))
    pairs = [own] if is_telling(call) else [own, *_peers(call)]
    actual, expected = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
    known = np.isfinite(expected)
    return (actual[known], expected[known]) if len(np.unique(expected[known])) >= 3 else None


def _follows(call: Call, relation: Callable[[Array], Array]) -> Verdict:
    """True if the actual values are this function of the expected ones."""
    # The first cell rules most relations out, and at far less cost than all the cells do.
    actual, expected = (
        np.asarray(each, float).ravel()[:1] for each in (call.actual, call.expected)
    )
    if abs(actual - relation(expected))[0] > 1e-3 * (1 + abs(actual[0])):
        return None
    pooled = _pooled(call)
    return (pooled and np.allclose(pooled[0], relation(pooled[1]), rtol=1e-6, atol=1e-9)) or None


def _is_varied(call: Call, expected: Array) -> bool:
    """Whether a pattern in this result is more than chance."""
    return is_telling(call) or len(np.unique(expected)) > 3 or expected.size > 8


def is_distinctive(call: Call, expected: Array) -> bool:
    """Whether hitting the expected value can't be chance."""
    # Simple fractions, such as 1/2, 1/3 or 1/5, turn up by chance.
    has_fractions = expected.dtype.kind == "f" and (expected * 60 % 1 > 1e-6).any()
    return bool(has_fractions) or _is_varied(call, expected)


def _type_name(call: Call) -> str:
    value = call.reply.value
    return value.type_name if isinstance(value, Opaque) else ""


def _ends(expected: Array) -> list[tuple[int, int, str]]:
    """The axis, the index and the name of the first and last row and column."""
    nouns = ("row", "column") if expected.ndim == 2 else ("entry",)
    return [
        (axis, index, f"{end} {noun}")
        for axis, noun in enumerate(nouns)
        for end, index in (("first", 0), ("last", -1))
    ]


@_of_any_call
def no_return(call: Call) -> Verdict:
    """The function ends without `return`, so its result is None. End it with `return` and the
    value that you worked out."""
    reply = call.reply
    is_judged = call.args is not None and not call.part and not call.expected_error
    return reply.value is None if is_judged and not reply.error else None


@_of_any_call
def sometimes_none(call: Call) -> Verdict:
    """For this input, though not for others, the result is None. Some path returns None or has no
    `return`, or a search that starts from None finds nothing."""
    return no_return.verdict(call) or None


@_of_any_call
def lazy_result(call: Call) -> Verdict:
    """NumPy can't make an array of a {}."""
    value = call.reply.value
    first = value[0] if isinstance(value, list) and value else None
    if isinstance(first, Opaque) and first.type_name in ("generator", "map"):
        return f"{first.type_name}, and your result holds one. Put `list(...)` around each of them"
    name = _type_name(call)
    if name == "dict":
        return "dict. Return its values in the stated order, as a list or an array"
    return f"{name}. Turn it into a list or an array" if name in LAZY_TYPES else None


@_of_any_call
def error_returned(call: Call) -> Verdict:
    """The exception is returned like a result. Write `raise` in place of `return`."""
    return _type_name(call).endswith(("Error", "Exception")) or None


@_of_any_call
def function_returned(call: Call) -> Verdict:
    """This is a function, not its result. The `()` of a call may be missing."""
    value = call.reply.value
    first = value[0] if isinstance(value, list) and value else value
    name = first.type_name.lower() if isinstance(first, Opaque) else ""
    return "method" in name or "function" in name or None


@_of_any_call
def extra_parts(call: Call) -> Verdict:
    """The right result is in there, but together with something else. Return it alone."""
    value, expected = call.reply.value, call.expected
    if expected is None or not (isinstance(value, list) and 1 < len(value) < 4):
        return None
    if expected.dtype.kind not in "iuf" or not (
        expected.size > 2 or is_distinctive(call, expected)
    ):
        return None
    items = [item for item in map(as_array, value) if item is not None]
    return any(comparable(item, expected) and np.allclose(item, expected) for item in items) or None


@_of_arrays
def parts_swapped(call: Call, actual: Array, expected: Array) -> Verdict:
    """The parts of the result are in another order: you return this one in the place of `{}`."""
    for other in call.history if call.part and expected.size > 1 else []:
        is_sibling = other.args is call.args and other.part not in ("", call.part)
        if is_sibling and other.gave(expected) and not call.gave(expected):
            return other.part
    return None


@_where(lambda actual, expected: actual.dtype.kind == "U" and expected.dtype.kind in "iuf")
def text_for_numbers(call: Call, actual: Array, expected: Array) -> Verdict:
    """The numbers are returned as text. One piece of text in an array turns all its cells into
    text, and so does formatting. Return the numbers themselves."""
    digits = [text.lstrip("-").replace(".", "", 1) for text in actual.ravel().tolist()[:100]]
    return (bool(digits) and all(text.isdigit() for text in digits)) or None


@_of_any_call
def unset_cells(call: Call) -> Verdict:
    """Some cells of an `np.empty` array were used before anything was put in them. (Here they
    start as 1234567890, so that it shows.)"""
    actual = call.actual
    if actual is None or actual.dtype.kind not in "iuf" or not actual.size:
        return None
    values = actual[call.wrong] if is_comparable(call) else actual.max(keepdims=True)
    return (values.size > 0 and np.all(np.abs(values / UNSET - 1) < 1e-3)) or None


@_of_tables
def transposed(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your result is the transpose: its rows should be its columns."""
    return call.gave(expected.T)


@_of_tables
def transposed_when_square(call: Call, actual: Array, expected: Array) -> Verdict:
    """When the result is square, it is the transpose. The shape can't tell you which way round it
    is, so put the axes in order whatever their lengths."""
    return call.gave(expected.T) if len(expected) == expected.shape[1] else None


@_of_arrays
def extra_axis(call: Call, actual: Array, expected: Array) -> Verdict:
    """The values are right, but they have an extra axis of length 1. It can come from `keepdims`,
    from `[:, None]`, from a list around them, or from `np.where` without `[0]`."""
    is_padded = actual.ndim > expected.ndim and actual.squeeze().shape == expected.squeeze().shape
    return (is_padded and call.gave(expected.reshape(actual.shape))) or None


@_of_arrays
def lost_axis(call: Call, actual: Array, expected: Array) -> Verdict:
    """The values are right, but an axis is gone. `squeeze`, `ravel`, `np.append` and a single index
    all drop one, and so does one flat list. Keep the stated shape, even where a length is 1."""
    if actual.ndim >= expected.ndim:
        return None
    return actual.size == expected.size and call.gave(expected.reshape(actual.shape))


def _only(call: Call, expected: Array, index: int) -> Verdict:
    """Whether the result is one row of the expected one, alone or among zeros."""
    if expected[0].size < 2 and len(expected) < 4 and not is_distinctive(call, expected[index]):
        return None
    among_zeros = np.zeros_like(expected)
    among_zeros[index] = expected[index]
    return any(map(call.gave, (among_zeros, expected[[index]], expected[index])))


@_of_rows
def returns_early(call: Call, actual: Array, expected: Array) -> Verdict:
    """Only the first row is done. A `return` may be indented into the loop."""
    return _only(call, expected, 0)


@_of_rows
def last_only(call: Call, actual: Array, expected: Array) -> Verdict:
    """Only the last row is kept. Each turn of the loop may replace the result of the turn before,
    or the line that stores it may stand outside the loop."""
    return _only(call, expected, -1)


@_of_rows
def one_short(call: Call, actual: Array, expected: Array) -> Verdict:
    """The {} is left out. Check where your range or slice starts and ends."""
    for axis, index, name in _ends(expected):
        shorter = np.delete(expected, index, axis)
        if len(np.unique(shorter)) > 1 and call.gave(shorter):
            return name
    return None


@_of_values
def edge_unfilled(call: Call, actual: Array, expected: Array) -> Verdict:
    """The {} is never filled in. Check where your range or slice starts and ends."""
    is_enough = expected.dtype.kind == "f" or call.wrong.sum() > 2
    if not (expected.ndim and is_enough and _is_varied(call, expected)):
        return None
    for axis, index, name in _ends(expected):
        unfilled = expected.copy()
        np.moveaxis(unfilled, axis, 0)[index] = 0
        if expected.shape[axis] > 1 and call.gave(unfilled):
            return name
    return None


@_of_rows
def rows_shared(call: Call, actual: Array, expected: Array) -> Verdict:
    """Every row is the same. `[[0] * m] * n`, or appending one array again and again, makes rows
    that are all one object."""
    if expected.ndim != 2 or len(expected) < 2:
        return None
    rows = (expected[-1], expected.sum(axis=0))
    return any(call.gave(np.tile(row, (len(expected), 1))) for row in rows)


@_of_values
def wrapped_around(call: Call, actual: Array, expected: Array) -> Verdict:
    """The values are kept in {}, where large ones wrap around."""
    dtype = actual.dtype
    is_narrow = dtype.kind in "iu" and dtype.itemsize < 4 and expected.dtype.kind == "i"
    return str(dtype) if is_narrow and call.gave(expected.astype(dtype)) else None


@_where(lambda actual, expected: expected.ndim > 0)
def reversed_order(call: Call, actual: Array, expected: Array) -> Verdict:
    """The right values come in reverse order."""
    is_reversed = call.gave(expected[..., ::-1]) or call.gave(expected[::-1])
    return is_reversed if _is_varied(call, expected) or not is_reversed else None


@_of_values
def squared(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your values are the squares of the right ones. A square root is missing, or there is one
    square too many."""
    return _follows(call, np.square)


@_of_values
def square_root(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your values are the square roots of the right ones. There is one root too many."""
    return _follows(call, np.sqrt)


@_of_values
def wrong_sign(call: Call, actual: Array, expected: Array) -> Verdict:
    """Every sign is the wrong way round. Look at the order of a subtraction, or at a minus."""
    return _follows(call, np.negative)


@_of_values
def sign_lost(call: Call, actual: Array, expected: Array) -> Verdict:
    """The sizes are right, but negative values have lost their sign."""
    return _follows(call, np.abs)


@_of_values
def inverted(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your values are 1 divided by the right ones. A fraction is upside down."""
    return _follows(call, np.reciprocal)


@_of_values
def complement(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your values are 1 minus the right ones."""
    return _follows(call, lambda right: 1 - right)


@_of_values
def exponentiated(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your values are the exponentials of the right ones. The logarithm is missing."""
    return _follows(call, np.exp) if np.abs(actual.astype(float)).max() > 1e-6 else None


@_of_values
def log_base(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your logarithms are to base {}. The natural logarithm is `np.log`."""
    if _follows(call, lambda right: right / np.log(2)):
        return "2"
    return "10" if _follows(call, lambda right: right / np.log(10)) else None


@_of_values
def truncated(call: Call, actual: Array, expected: Array) -> Verdict:
    """The fractions are cut off. The values went into an array of integers, or through `//` or
    `int`."""
    if not (np.any(actual) and np.any(expected != np.round(expected))):
        return None
    # A value such as 2 may have been 1.9999999 before it was cut off.
    lower, upper = expected * (1 - 1e-9), expected * (1 + 1e-9)
    cuts = (np.trunc, np.floor)
    return any(np.all((actual == cut(lower)) | (actual == cut(upper))) for cut in cuts) or None


@_of_values
def rounded(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your values are rounded to {} decimals. Return them in full."""
    if not (np.any(actual) and call.wrong.any()):
        return None
    decimals = (d for d in range(6) if np.allclose(actual, expected.round(d), 0, 1e-12))
    return next(map(str, decimals), None)


@_of_values
def off_by_one(call: Call, actual: Array, expected: Array) -> Verdict:
    """Every value is off by one. Indices and labels count from 0."""
    return _follows(call, lambda right: right + 1) or _follows(call, lambda right: right - 1)


@_of_values
def running_total(call: Call, actual: Array, expected: Array) -> Verdict:
    """Each value has the ones before it added to it. A total is not set back to 0 inside the
    loop."""
    if expected.size < 3 or not expected.ndim or not is_distinctive(call, expected):
        return None
    totals = [expected.cumsum(axis) for axis in range(expected.ndim)]
    return any(map(call.gave, [*totals, expected.cumsum().reshape(expected.shape)])) or None


def _row_count(call: Call) -> int:
    arrays = (arg for arg in call.args or () if isinstance(arg, np.ndarray) and arg.ndim)
    return next(map(len, arrays), 0)


@_of_values
def row_count_factor(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your values are {}."""
    n = _row_count(call)
    peers = list(filter(is_comparable, calls_like(call)))
    # One small count could equal any other factor by chance.
    if n < 2 or not np.any(expected) or (n < 5 and len(set(map(_row_count, peers))) < 2):
        return None
    for factor, amount, advice in ROW_COUNT_FACTORS:
        if all(
            other.gave(np.asarray(other.expected) * factor(_row_count(other)))
            for other in [call, *peers]
            if _row_count(other) > 1
        ):
            return f"{amount.format(n=n, less=n - 1)}, and the input has {n} rows. {advice}"
    return None


@_of_values
def constant_factor(call: Call, actual: Array, expected: Array) -> Verdict:
    """Every value is {} times the right one. Look for a missing or extra factor."""
    if not (pooled := _pooled(call)):
        return None
    factor = pooled[0] @ pooled[1] / (pooled[1] @ pooled[1])
    is_scaled = abs(factor) > 1e-9 and _follows(call, lambda right: right * factor)
    return f"{factor:.6g}" if is_scaled and abs(factor - 1) > 1e-5 else None


@_of_values
def constant_offset(call: Call, actual: Array, expected: Array) -> Verdict:
    """Every value is off by the same amount, {}. Look for a missing or extra term."""
    if not (pooled := _pooled(call)):
        return None
    offset = np.mean(pooled[0] - pooled[1])
    is_shifted = np.isfinite(offset) and _follows(call, lambda right: right + offset)
    # Beside a huge offset, all the right values look alike.
    return f"{offset:+.6g}" if is_shifted and np.ptp(pooled[0]) > 0 else None


@_of_values
def low_precision(call: Call, actual: Array, expected: Array) -> Verdict:
    """The result is in {}, which keeps too few digits. Stay in float64."""
    is_close = np.allclose(actual, expected, rtol=1e-2, atol=1e-2)
    return str(actual.dtype) if actual.dtype in ("f2", "f4") and is_close else None


@_where(lambda actual, expected: _are_numbers(actual, expected) and actual.size == expected.size)
def reshuffled(call: Call, actual: Array, expected: Array) -> Verdict:
    """The right values are all there, but in other places. A `reshape` may stand where a transpose
    belongs, or a sort may have mixed them."""
    same = np.allclose(np.sort(actual, axis=None), np.sort(expected, axis=None))
    return (same and expected.dtype.kind == "f" and len(np.unique(expected)) > 3) or None


def _step_in_words(name: str, axis: int | None) -> str:
    return f"the {name}" if axis is None else f"the {name} along axis {axis}"


@_where(lambda actual, expected: _are_numbers(actual, expected) and actual.ndim > expected.ndim)
def step_missing(call: Call, actual: Array, expected: Array) -> Verdict:
    """The last step is missing: {} of your result is the right one."""
    is_labels = expected.dtype.kind == "i" and expected.size > 2 and np.ptp(expected) > 0
    steps: dict[str, Callable[..., Array]] = {"`argmax`": np.argmax} if is_labels else {}
    # Indices, labels and counts are never a mean, though a mean can equal them by chance.
    steps = ({"sum": np.sum} if expected.dtype.kind in "iu" else REDUCTIONS) | steps
    for axis in [None] if not expected.ndim else range(actual.ndim):
        for name, step in steps.items():
            reduced = step(actual, axis=axis)
            is_right = reduced.shape == expected.shape and np.allclose(reduced, expected)
            if is_right and np.any(expected) and np.ptp(actual.astype(float), axis=axis).any():
                return _step_in_words(name, axis)
    return None


@_where(lambda actual, expected: _are_numbers(actual, expected) and actual.ndim < expected.ndim)
def step_too_many(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your result is {} of the right one. Return the values before that step."""
    if not (np.any(actual) and np.ptp(expected) > 0 and is_distinctive(call, actual)):
        return None
    for axis in [None, *range(expected.ndim)]:
        for name, step in REDUCTIONS.items():
            if call.gave(step(expected, axis=axis)):
                return _step_in_words(name, axis)
    return None


@_of_arrays
def input_returned(call: Call, actual: Array, expected: Array) -> Verdict:
    """You return one of the arguments as it came. The result of your work may be in another
    variable, or may never be stored."""
    arrays = [arg for arg in call.args or () if isinstance(arg, np.ndarray) and arg.size > 3]
    is_input = any(arg.dtype.kind == "f" and call.gave(arg) for arg in arrays)
    return (is_input and call.has_failed) or None


@_of_values
def ignores_input(call: Call, actual: Array, expected: Array) -> Verdict:
    """The result is {} whatever the input is."""
    failed = [other for other in calls_like(call) if other.has_failed]
    if len(failed) < 2 or not (pooled := _pooled(call)):
        return None
    return f"{pooled[0][0]:g}" if np.all(pooled[0] == pooled[0][0]) else None


@_of_any_call
def memory_order(call: Call) -> Verdict:
    """This goes wrong only for an array that is stored column by column, or with gaps. Don't rely
    on how an array lies in memory, as `order="K"`, `.view` or writing to `ravel()` do."""
    arguments = [arg for made in (*call.earlier, call) for arg in made.args or ()]
    is_plain = all(arg.flags.c_contiguous for arg in arguments if isinstance(arg, np.ndarray))
    return not is_plain if call.has_failed else None


@_of_values
def not_finite(call: Call, actual: Array, expected: Array) -> Verdict:
    """The NaN or infinity comes from {}."""
    if np.isfinite(actual[call.wrong]).all():
        return None
    return next((origin for words, origin in WARNINGS.items() if call.warned(words)), None)


@_of_tables
def axes_swapped(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your rows and columns are the wrong way round, as the shape shows. The values differ too, so
    look at them again once the shape is right."""
    if len(expected) == expected.shape[1]:
        return None
    return actual.shape == expected.shape[::-1]


@_of_values
def truth_for_number(call: Call, actual: Array, expected: Array) -> Verdict:
    """Your result is the True or False of a comparison, but it should be a number. To count how
    often a comparison of arrays is True, use `np.sum`. `np.mean` gives the share."""
    return (actual.dtype.kind == "b" and not np.isin(expected, (0, 1)).all()) or None


# In each list the first mistake that fits counts.
# These are certain when they fit, so they come before an exercise's own mistakes.
OF_FORM = [no_return, lazy_result, error_returned, extra_axis, lost_axis]
# Each of these predicts every value, so it can be the second of two mistakes.
EXACT = [
    transposed,
    transposed_when_square,
    returns_early,
    last_only,
    one_short,
    edge_unfilled,
    rows_shared,
    wrapped_around,
    reversed_order,
    squared,
    square_root,
    wrong_sign,
    sign_lost,
    inverted,
    complement,
    exponentiated,
    log_base,
    truncated,
    rounded,
    off_by_one,
    running_total,
    row_count_factor,
]
OF_VALUES = [
    sometimes_none,
    function_returned,
    extra_parts,
    parts_swapped,
    text_for_numbers,
    unset_cells,
    *EXACT,
    constant_factor,
    constant_offset,
    low_precision,
    step_missing,
    step_too_many,
    input_returned,
    memory_order,
    not_finite,
]
# These say less, so a pair of mistakes or a slip in the code comes before them.
VAGUE = [truth_for_number, reshuffled, ignores_input, axes_swapped]
