"""Arrays whose shapes don't fit together."""

import ast
from itertools import zip_longest

from iriskit.diagnosis.crashes.calls import JOIN_ARRAYS
from iriskit.diagnosis.crashes.crash import Crash
from iriskit.diagnosis.nodes import (
    REDUCTIONS,
    called_name,
    elements,
    has_operator,
    operand,
    quote,
    source,
)
from iriskit.diagnosis.wording import counted, listed
from iriskit.result import ShapeClash

Shape = tuple[int, ...]

SHAPE = r"\(((?:\d{1,18},?){0,8})\)"
UNNAMED = ["one array", "the other"]


def _shape(digits: str) -> Shape:
    return tuple(int(each) for each in digits.split(",") if each)


def _is_assignment(crash: Crash) -> bool:
    return bool(crash.says("could not broadcast input|broadcast to indexing|non-broadcastable"))


def clash_of(crash: Crash) -> ShapeClash | None:
    """The two shapes of a broadcasting error, each with the code that it belongs to."""
    node = crash.node
    if found := crash.says(rf"broadcast together with shapes {SHAPE} {SHAPE}"):
        shapes = [_shape(found[1]), _shape(found[2])]
        nodes = [side for side, _ in crash.sides] or crash.operands
        nodes = [each for each in nodes if crash[each].axes in shapes]
        if isinstance(node, ast.Subscript):
            nodes = [each for each in nodes if each is not node.value]
        if [crash[each].axes for each in nodes] != shapes:
            nodes = []
    elif found := crash.says(rf"(?:array from shape|array of shape) {SHAPE} [a-z ]+ {SHAPE}"):
        shapes = [_shape(found[2]), _shape(found[1])]
        nodes = [node, crash.stored] if node and crash.stored else []
    else:
        return None
    is_named = crash.is_exact and len(nodes) == 2
    names = [source(each) for each in nodes] if is_named else UNNAMED.copy()
    pairs = zip_longest(*(shape[::-1] for shape in shapes), fillvalue=1)
    for from_right, (one, other) in enumerate(pairs, start=1):
        if one != other and other != 1 and (one != 1 or _is_assignment(crash)):
            return ShapeClash(names, [list(shape) for shape in shapes], -from_right)
    return None


def _way_to_fit(crash: Crash, one: Shape, other: Shape) -> str:
    nodes = [side for side, _ in crash.sides]
    if isinstance(crash.node, ast.Subscript):
        return "Index arrays are broadcast too. Make the row numbers a column: `[:, None]`."
    if len(one) == len(other) == 1:
        are_slices = [isinstance(getattr(each, "slice", None), ast.Slice) for each in nodes]
        has_integers = any(value.kind == "i" for _, value in crash.sides)
        if has_operator(crash.node, ast.Add) and (all(are_slices) or has_integers):
            return "`+` adds arrays cell by cell. To join them, use `np.concatenate([a, b])`."
        return (
            "To combine each value of one with each of the other, make one a column: `[:, None]`."
        )
    if len(one) == len(other) == 2:
        if one == other[::-1] and not has_operator(crash.node, ast.Mult):
            return "One has the shape of the other's transpose: its rows should be its columns."
        if has_operator(crash.node, ast.Mult) and one[1] in other:
            return "`*` multiplies cell by cell. A matrix product is written `A @ B`, or `A @ B.T`."
        if one[1] == other[1]:
            return (
                "They have different numbers of rows. To combine each row of one with each row of "
                "the other, take one row at a time, or give one a new axis: `[:, None]`."
            )
    for index, (short, long) in enumerate([(one, other), (other, one)]):
        if len(short) == 1 and len(long) == 2 and short[0] == long[0] and nodes:
            origin = crash.code.origin(nodes[index])
            other_axis = ""
            if called_name(origin) in REDUCTIONS:
                other_axis = f" If you meant one for each column, {quote(origin)} needs `axis=0`."
            return (
                f"{quote(nodes[index])} has one value for each row. To use it row by row, make it "
                f"a column: `{operand(nodes[index])}[:, None]`.{other_axis}"
            )
    return "NumPy lines shapes up from the right. Each pair of lengths must be equal, or hold a 1."


def broadcast(crash: Crash) -> str | None:
    clash = clash_of(crash)
    if not clash:
        if crash.says("non-broadcastable output") and isinstance(crash.node, ast.AugAssign):
            return (
                f"The result is larger than {quote(crash.node.target)}, and an operator such as "
                "`+=` can't make an array grow. Write `a = a + b`."
            )
        return None
    one, other = (tuple(shape) for shape in clash.shapes)
    names = clash.names if clash.names == UNNAMED else [f"`{name}`" for name in clash.names]
    if _is_assignment(crash):
        return (
            f"There is room for shape {one}, but the values that you store there have shape "
            f"{other}. Check the shape that you made the array with, and the axis of any sum."
        )
    facts = f"{names[0]} has shape {one} and {names[1]} has shape {other}."
    return f"{facts[0].upper()}{facts[1:]} {_way_to_fit(crash, one, other)}"


def inner_dimension(crash: Crash) -> str | None:
    is_product = has_operator(crash.node, ast.MatMult)
    if not (crash.says("matmul: Input operand|not aligned") and len(crash.operands) == 2):
        return None
    if not (is_product or crash.called in ("dot", "matmul", "inner")):
        return None
    rule = "In a matrix product, the left side needs as many columns as the right side has rows."
    left, right = crash.operands
    one, other = crash[left].axes, crash[right].axes
    if not crash.is_exact:
        return f"{rule} One of them may need `.T`."
    if not (one and other):
        return "`@` takes two arrays. To multiply by a single number, use `*`."
    advice = ""
    if len(other) == 2 and one[-1] == other[1]:
        advice = f" `{operand(right)}.T` would fit."
    elif len(one) == 2 and one[0] == other[0]:
        advice = f" `{operand(left)}.T` would fit."
    return f"{quote(left)} has shape {one} and {quote(right)} has shape {other}. {rule}{advice}"


def no_such_axis(crash: Crash) -> str | None:
    found = crash.says(r"axis (-?\d+) is out of bounds for array of dimension (\d+)")
    if not (found and crash.called):
        return None
    count = int(found[2])
    given = next(iter(crash.operands), None)
    if not given or crash[given].shape is None:
        return None
    axes = listed(map(str, range(count)))
    has = f"only axis {axes}" if count == 1 else f"only the axes {axes}" if count else "no axis"
    return f"{crash.fact(given)}, so it has {has}. You ask for axis {found[1]}."


def reshape(crash: Crash) -> str | None:
    found = crash.says(r"cannot reshape array of size (\d+) into shape (\S+)")
    if not (found and crash.operands and crash[crash.operands[0]].shape):
        return None
    return (
        f"{crash.fact(crash.operands[0])}, with {counted(int(found[1]), 'value')}. `reshape` only "
        "rearranges them, so the new lengths must multiply to that number."
    )


def cannot_join(crash: Crash) -> str | None:
    if not (crash.called in (*JOIN_ARRAYS, "append") and crash.is_a("ValueError")):
        return None
    if crash.says("need at least one array"):
        return "The list of arrays to join is empty: nothing was added to it for this input."
    if crash.says("zero-dimensional arrays"):
        return "These are single numbers, not arrays. `np.array([...])` makes an array of them."
    parts = [part for each in crash.operands[:2] for part in elements(each)]
    parts = [part for part in parts if crash[part].shape is not None and not crash[part].is_number]
    if not crash.says("must match exactly|same number of dimensions|same shape"):
        return None
    if len(parts) < 2:
        return "The arrays in that list have different shapes. Only one axis may differ in a join."
    facts = listed(f"{quote(part)} has shape {crash[part].axes}" for part in parts[:3])
    advice = "They need the same number of axes, and the same lengths on all the other axes."
    if any(crash[part].axes == (0,) for part in parts):
        advice = "An empty array has the wrong shape for that. Collect the rows in a list instead."
    return f"{facts}. {advice}"


def uneven_rows(crash: Crash) -> str | None:
    if not (crash.says("inhomogeneous shape") and crash.called and crash.operands):
        return None
    return (
        f"The items of {quote(crash.operands[0])} have different lengths, and the rows of an array "
        "must be equally long. If they are meant to differ, keep them in a list."
    )


def empty_array(crash: Crash) -> str | None:
    if not crash.says("zero-size array|empty sequence|argument is empty|at least (one|two) data"):
        return None
    for node in crash.operands:
        if 0 in (crash[node].shape or ()):
            origin = crash.code.origin(node)
            if isinstance(origin, ast.Subscript):
                return f"{quote(origin)} selects nothing{crash.values_in(origin)}, so it is empty."
            return f"{quote(node)} is still empty here, so `{crash.called}` has nothing to pick."
    return None
