"""Indices and keys that don't fit what they are used on."""

import ast

from iriskit.diagnosis.crashes.calls import float_with_cure
from iriskit.diagnosis.crashes.crash import Crash
from iriskit.diagnosis.nodes import (
    REDUCTIONS,
    called_name,
    names_in,
    nodes_in,
    operand,
    quote,
    source,
)
from iriskit.diagnosis.wording import counted, type_words, written


def _subscript(crash: Crash) -> ast.Subscript | None:
    node = crash.node.target if isinstance(crash.node, ast.AugAssign) else crash.node
    return node if isinstance(node, ast.Subscript) else None


def _indices(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def _index_parts(node: ast.Subscript) -> list[ast.expr]:
    """The indices, with the ends of a slice in place of the slice."""
    parts: list[ast.expr | None] = []
    for index in _indices(node):
        parts += [index.lower, index.upper, index.step] if isinstance(index, ast.Slice) else [index]
    return [part for part in parts if part]


def where_tuple(crash: Crash) -> str | None:
    if isinstance(crash.node, ast.Subscript) and not crash.says("tuple"):
        return None
    if not crash.is_a("TypeError", "AttributeError"):
        return None
    for node in crash.operands:
        origin = crash.code.origin(node)
        if crash[node].type_name == "tuple" and called_name(origin) in ("where", "nonzero"):
            return (
                f"`{called_name(origin)}` returns a tuple, with one array for each axis. Take the "
                f"array out of it: `{source(origin)}[0]`."
            )
    return None


def index_type(crash: Crash) -> str | None:
    node = _subscript(crash)
    if not (node and crash.says(r"indices must be|used as indices|only integer")):
        return None
    whole = crash[node.value]
    for part in _index_parts(node):
        value, items = crash[part], crash.code.loop_over(part)
        if called_name(items) in ("enumerate", "zip") and value.type_name == "tuple":
            return f"`{called_name(items)}` gives pairs. Name both parts: `for a, b in ...`."
        is_wrong = value.kind == "f" or value.is_text or (value.shape and not whole.is_array)
        if is_wrong and items and ast.dump(items) == ast.dump(node.value):
            return (
                f"`for {source(part)} in {source(items)}` gives the items themselves, not their "
                f"positions. Use {quote(part)} itself, or loop over `range(len({source(items)}))`."
            )
        if value.kind == "f":
            return f"An index must be an integer, but {float_with_cure(crash, part)}"
        if value.is_text:
            return (
                f"{quote(part)} is text, but {type_words(whole)} is indexed by position. Find the "
                "position of that text first, or use a dictionary."
            )
        if value.type_name in ("set", "dict_keys", "generator", "map"):
            return (
                f"{type_words(value).capitalize()} can't be an index. Use `list({source(part)})`."
            )
        if value.shape and node.slice is not part and isinstance(node.slice, ast.Slice):
            return f"The end of a slice must be one integer, but {crash.fact(part)}."
    if whole.is_sequence and (isinstance(node.slice, ast.Tuple) or crash[node.slice].shape):
        return (
            f"{quote(node.value)} is a plain {whole.type_name}, which takes one integer as its "
            f"index. For this kind of index, make it an array: `np.array({source(node.value)})`."
        )
    return None


def index_count(crash: Crash) -> str | None:
    node = _subscript(crash)
    if not (node and crash.says("too many indices|invalid index to scalar") and crash.is_exact):
        return None
    whole, made = crash[node.value], crash.code.origin(getattr(node.value, "value", node.value))
    if isinstance(made, ast.Call) and called_name(made) == "array" and made.args:
        lengths = crash[made.args[0]]
        if lengths.axes == (2,) and lengths.item_type == "int":
            return f"{quote(made)} holds just those two numbers. A shape is given to `np.zeros`."
    if whole.is_number:
        return f"{crash.fact(node.value)} already, so it takes no further index."
    return (
        f"{crash.fact(node.value)}, so it takes {counted(len(whole.axes), 'index', 'indices')}. "
        f"{quote(node)} asks for more axes than that."
    )


def _is_fixed(node: ast.AST) -> bool:
    """Whether an expression is made of numbers alone, such as `range(4)` or `[0] * 3`."""
    numbers = [each for each in nodes_in(node, ast.Constant) if isinstance(each.value, int)]
    return bool(numbers) and names_in(node) <= {"np", "range", "int", "float"}


def _why_too_large(crash: Crash, node: ast.Subscript, index: ast.expr, is_just_past: bool) -> str:
    origin, items = crash.code.origin(node.value), crash.code.loop_over(index)
    fields = crash[node.value]
    if fields.is_sequence and fields.is_text:
        if written(fields) in ("['']", "['\\n']"):
            return (
                "It comes from an empty line, such as the one after the last line end. Skip those."
            )
        return "If it is a line that was split, check the separator, and skip lines that are short."
    if isinstance(origin, ast.List | ast.BinOp | ast.Call) and _is_fixed(origin):
        return f"Its size is fixed by {quote(origin)}. Take the size from the input instead."
    if _is_fixed(items or index) and source(items or index) not in ("0", "1", "-1"):
        return "Your code assumes a size. Sizes vary, so take them from `len` or `.shape`."
    if items:
        if called_name(items) == "range":
            return f"It comes from the loop over {quote(items)}, which goes too far for this axis."
        return f"It is one of the items of {quote(items)}."
    if is_just_past:
        return "Positions count from 0, so the last one is the length minus 1."
    return "Check that this index belongs to this axis."


def index_range(crash: Crash) -> str | None:
    node = _subscript(crash)
    if not (node and crash.is_a("IndexError") and crash.is_exact):
        return None
    whole = crash[node.value]
    if found := crash.says(r"index (-?\d+) is out of bounds for axis (\d+) with size (\d+)"):
        position, axis, length = map(int, found.groups())
        index = (_indices(node)[axis:] or [node.slice])[0]
    elif crash.says("index out of range") and crash[node.slice].number is not None:
        position, axis, index = int(crash[node.slice].number or 0), 0, node.slice
        length = whole.shape[0] if whole.shape else len(whole.text)
    else:
        return None
    origin = crash.code.origin(node.value)
    if isinstance(origin, ast.Attribute) and origin.attr == "shape":
        return f"{crash.fact(origin.value)}, so it has no axis {position}. Axes count from 0."
    if not length and isinstance(node.ctx, ast.Store):
        return (
            f"{quote(node.value)} is empty, and an index can't make it longer. Use `.append` on a "
            "list, or make it at its full size first."
        )
    if not length:
        return f"{quote(node.value)} is empty here, so it has no item {position}."
    along = f" along axis {axis}" if len(whole.shape or ()) > 1 else ""
    verb = "is" if crash[index].is_number else "holds"
    asked = "you ask for" if isinstance(index, ast.Constant) else f"{quote(index)} {verb}"
    content = f": {written(whole)}" if whole.is_sequence and written(whole) else ""
    return (
        f"{crash.fact(node.value)}{content}. Its last position{along} is {length - 1}, but {asked} "
        f"{position}. {_why_too_large(crash, node, index, position == length)}"
    )


def mask_length(crash: Crash) -> str | None:
    node = _subscript(crash)
    if not (node and crash.says("boolean index did not match")):
        return None
    for index in _indices(node):
        if crash[index].kind == "b":
            return (
                f"The mask {quote(index)} has shape {crash[index].axes}, but "
                f"{crash.fact(node.value)}. A mask needs one True or False for each position of "
                "the axis that it selects from."
            )
    return None


def pivot_range(crash: Crash) -> str | None:
    found = crash.says(r"kth\(=(-?\d+)\) out of bounds \((\d+)\)")
    if not found:
        return None
    position, length = map(int, found.groups())
    advice = "To split off the k smallest, give it `k - 1`." if position == length else ""
    return (
        f"The partition is at position {position}, but the axis has only the positions 0 to "
        f"{length - 1}. {advice or 'Check the position, and which axis it works along.'}"
    )


def missing_key(crash: Crash) -> str | None:
    node = _subscript(crash)
    if not (node and crash.is_a("KeyError")):
        return None
    name, key = operand(node.value), source(node.slice)
    if isinstance(node.ctx, ast.Store) and isinstance(crash.parent or crash.node, ast.stmt):
        return (
            f"The first time, `{name}` has no entry to add to. Start it at 0: "
            f"`{name}[{key}] = {name}.get({key}, 0) + ...`."
        )
    whole = crash[node.value]
    if whole.shape == (0,):
        return f"`{name}` is still empty. Make the entry before you use it, as `.setdefault` does."
    if written(whole) and written(crash[node.slice]):
        return f"`{name}` is {written(whole)}. It has no key {written(crash[node.slice])}."
    return None


def bad_key(crash: Crash) -> str | None:
    if not crash.says(r"unhashable type"):
        return None
    node = _subscript(crash)
    if node and crash[node.slice].shape:
        return f"The key of a dictionary must be one value, but {crash.fact(node.slice)}."
    given = next((each for each in crash.operands[::-1] if crash[each].shape), None)
    if given and crash.called in ("set", "Counter"):
        return (
            f"`{crash.called}` needs single values, but {crash.fact(given)}, whose items are whole "
            "rows. Give it one row or one column."
        )
    if isinstance(crash.node, ast.Compare):
        given = crash.node.left
    return f"A key must be one value, but {crash.fact(given)}." if given else None


def cannot_change(crash: Crash) -> str | None:
    node = _subscript(crash)
    if crash.says("'(append|sort|extend)' is read-only") and isinstance(crash.node, ast.Attribute):
        return f"{quote(crash.node)} is a method. Call it with round brackets, and no `=`."
    if crash.says("does not support item assignment") and crash.is_exact:
        target = node.value if node else next(reversed(crash.operands), None)
        if target and crash[target].is_number:
            if isinstance(target, ast.Subscript):
                return f"{crash.fact(target)} already, so it takes no further index."
            if called_name(crash.code.origin(target)) in REDUCTIONS:
                return f"{crash.fact(target)}. Without an axis, its function gives just one."
            return f"{crash.fact(target)}. To fill it cell by cell, make it with `np.zeros` first."
        if target:
            return (
                f"{quote(target)} is {type_words(crash[target])}, which can't be changed. Make a "
                f"list of it first: `list({source(target)})`."
            )
    return None
