"""Loops, and lines that stand in the wrong one."""

import ast
from collections.abc import Iterator

from iriskit.diagnosis.nodes import (
    called_name,
    effects,
    elements,
    names_in,
    nodes_in,
    operands,
    parameter_names,
    quote,
    source,
    uses_of,
)
from iriskit.diagnosis.slips.run import Blame, Run, has_lost_an_axis


def _inner_loops(loop: ast.For) -> list[ast.For]:
    return [each for each in nodes_in(loop, ast.For) if each is not loop]


def return_in_loop(run: Run) -> Blame:
    for loop in run.ran(ast.For):
        last = loop.body[-1]
        has_more = (run.recording[loop.iter].shape or (2,))[0] > 1
        is_search = bool(nodes_in(loop, ast.Continue))
        ends_at_once = isinstance(last, ast.Return) and run.recording.turns(loop) == 1
        if ends_at_once and has_more and not is_search:
            return last, (
                "This `return` is inside the loop, so the function ends in the first turn. Indent "
                "it less, so that it comes after the loop."
            )
    return None


def total_replaced(run: Run) -> Blame:
    """A variable starts at 0 before a loop, and the loop sets it in place of adding to it."""
    for loop in run.ran(ast.For):
        for statement in loop.body:
            if not (isinstance(statement, ast.Assign) and run.recording.turns(loop) > 1):
                continue
            target = statement.targets[0]
            uses = uses_of(source(target), loop)
            start = run.code.origin(target)
            if len(uses) == 1 and isinstance(start, ast.Constant) and start.value == 0:
                return statement, (
                    f"Each turn of the loop replaces {quote(target)}, so only the last one counts. "
                    "To add to it, write `+=`."
                )
    return None


def loop_variable_reused(run: Run) -> Blame:
    for outer in run.ran(ast.For):
        for inner in _inner_loops(outer):
            name = source(inner.target)
            if name == source(outer.target) and name != "_" and run.recording.times(inner):
                return inner, (
                    f"This loop and the one around it both use `{name}`, so the outer value is "
                    "lost. Give each loop its own variable."
                )
    return None


def _is_about_sizes(node: ast.AST) -> bool:
    """Whether the end of a range is made only of numbers, names, `len` and `.shape`."""
    return all(called_name(each) == "len" for each in nodes_in(node, ast.Call))


def _indexed_by(run: Run, loop: ast.For) -> Iterator[tuple[ast.expr, int]]:
    """The arrays of numbers that a loop's variable indexes, each with that axis's length."""
    for node in nodes_in(loop, ast.Subscript):
        whole = run.recording[node.value]
        indices = [source(each) for each in elements(node.slice)]
        if whole.is_array and not whole.is_text and isinstance(node.ctx, ast.Load):
            for index, length in zip(indices, whole.axes, strict=False):
                if index == source(loop.target):
                    yield node.value, length


def loop_misses_an_end(run: Run) -> Blame:
    """A loop over positions starts at 1, or stops one early, and nothing makes up for that."""
    for loop in run.ran(ast.For):
        name, positions = source(loop.target), loop.iter
        if not (isinstance(positions, ast.Call) and called_name(positions) == "range"):
            continue
        ends = [run.recording[each].number for each in positions.args]
        start, stop = [0, *ends] if len(ends) == 1 else ends[:2]
        is_shifted = any(name in map(source, operands(each)) for each in nodes_in(loop, ast.BinOp))
        is_nested = any(name in names_in(each.iter) for each in _inner_loops(loop))
        if is_shifted or is_nested or not all(map(_is_about_sizes, positions.args)):
            continue
        for array, length in _indexed_by(run, loop):
            has_first = any(
                source(each.value) == source(array) and source(each.slice) == "0"
                for each in nodes_in(run.function, ast.Subscript)
            )
            if (start, stop) == (1, length) and not has_first:
                return loop, (
                    f"This loop starts at 1, so it leaves out position 0 of {quote(array)}. "
                    "Positions count from 0."
                )
            if (start, stop) == (0, length - 1) and source(positions).endswith(" - 1)"):
                return loop, (
                    f"This loop leaves out the last position of {quote(array)}. `range(n)` already "
                    "stops at n - 1."
                )
    return None


def _reads_after(run: Run, loop: ast.For) -> list[ast.Name]:
    """Where a loop's variable is read below the loop, with the value that the loop left in it."""
    return [
        each
        for each in nodes_in(run.code.enclosing(loop, ast.FunctionDef), ast.Name)
        if each.lineno > (loop.end_lineno or 0) and run.recording.times(each)
        if isinstance(each.ctx, ast.Load) and run.code.binding(each) is loop.target
    ]


def argument_overwritten(run: Run) -> Blame:
    for loop in run.ran(ast.For):
        given = parameter_names(run.code.enclosing(loop, ast.FunctionDef))
        if source(loop.target) in given and _reads_after(run, loop):
            return loop, (
                f"This loop uses {quote(loop.target)} as its variable, so the argument of that "
                "name is lost. Give the loop another variable."
            )
    return None


def line_outside_loop(run: Run) -> Blame:
    for loop in run.ran(ast.For):
        for name in _reads_after(run, loop) if not nodes_in(loop, ast.Break) else []:
            is_index = isinstance(run.code.parents[name], ast.Subscript | ast.Tuple)
            if is_index and run.recording.turns(loop) > 1:
                return name, (
                    f"This line comes after the loop over `{name.id}` has ended, so it runs only "
                    f"for the last `{name.id}`. It may need to be indented into that loop."
                )
    return None


def same_each_turn(run: Run) -> Blame:
    """The result repeats along an axis, and a loop's variable only says where to store it."""
    for loop in run.ran(ast.For) if has_lost_an_axis(run.call) else []:
        uses = uses_of(source(loop.target), loop)[1:]
        places = [run.code.enclosing(each, ast.Subscript) for each in uses]
        if places and all(place and isinstance(place.ctx, ast.Store) for place in places):
            return loop, (
                f"{quote(loop.target)} only says where to store the value. Nothing that you read "
                "depends on it, so each turn works out the same value. Check your indices."
            )
    return None


def _appends(run: Run) -> list[tuple[ast.Call, ast.expr, ast.expr]]:
    """Each `items.append(item)` that ran, with its list and its item."""
    return [
        (node, node.func.value, node.args[0])
        for node in run.ran(ast.Call)
        if isinstance(node.func, ast.Attribute) and node.func.attr == "append"
        if len(node.args) == 1
    ]


def row_list_misplaced(run: Run) -> Blame:
    """A list is filled and then added to another, but one of those lines is in the wrong loop."""
    for adding, _, row in _appends(run):
        loop = run.code.enclosing(adding, ast.For)
        made_at = run.code.binding(row)
        fillings = [node for node, items, _ in _appends(run) if source(items) == source(row)]
        if not (loop and made_at and fillings) or loop in run.code.around(made_at):
            continue
        if run.code.enclosing(fillings[0], ast.For) is loop:
            return adding, (
                f"{quote(row)} is added once for each of its items. Indent this line less, so that "
                f"it runs when {quote(row)} is complete."
            )
        return made_at, (
            f"{quote(row)} is made only once, so it keeps growing, and every row is that one list. "
            "Move this line into the loop."
        )
    return None


def zip_cuts_short(run: Run) -> Blame:
    for node in run.ran(ast.Call):
        given = [run.recording[each] for each in node.args]
        lengths = {value.shape[0] for value in given if value.shape}
        if called_name(node) == "zip" and len(lengths) > 1 and all(v.is_argument for v in given):
            return node, (
                f"{quote(node)} pairs first with first, and stops at the end of the shorter "
                "one. To combine each with each, put one loop inside another."
            )
    return None


def loop_too_short(run: Run) -> Blame:
    """A loop takes its length from one array, and reads only from another that is longer."""
    for loop in run.ran(ast.For):
        match loop.iter:
            case ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [counted]) as size]):
                indexed = list(_indexed_by(run, loop))
                if any(source(array) == source(counted) for array, _ in indexed):
                    continue
                stop = run.recording[size].number or 0
                arguments = [each for each in indexed if run.recording[each[0]].is_argument]
                if run.recording[counted].is_argument and arguments and arguments[0][1] > stop:
                    return loop, (
                        f"This loop counts the {stop} rows of {quote(counted)}, but goes through "
                        f"{quote(arguments[0][0])}, which has {arguments[0][1]}."
                    )
    return None


def not_started_afresh(run: Run) -> Blame:
    """An inner loop fills a variable that only the outer loop reads, and nothing empties it."""
    for outer in run.ran(ast.For):
        for inner in _inner_loops(outer) if run.recording.turns(outer) > 1 else []:
            for statement in [*nodes_in(inner, ast.Expr), *nodes_in(inner, ast.AugAssign)]:
                for variable in effects(statement).values():
                    if start := _start_before(run, variable, outer, inner):
                        return start, (
                            f"{quote(variable)} starts here only once, so each turn of the outer "
                            "loop still has what the earlier turns put in. Move this line into "
                            "that loop."
                        )
    return None


def _start_before(run: Run, variable: ast.expr, outer: ast.For, inner: ast.For) -> ast.AST | None:
    """The empty value that a variable gets above both loops, if only the outer one reads it."""
    uses = uses_of(source(variable), run.code.enclosing(outer, ast.FunctionDef))
    others = [each for each in uses[1:] if inner not in run.code.around(each)]
    is_only_read_between = all(
        outer in run.code.around(each) and isinstance(each.ctx, ast.Load) for each in others
    )
    if not (others and is_only_read_between) or outer in run.code.around(uses[0]):
        return None
    start = getattr(run.code.parents[uses[0]], "value", None)
    parents = [run.code.parents[each] for each in others]
    if not start or any(getattr(each, "attr", "") in ("clear", "fill") for each in parents):
        return None
    is_zeros = called_name(start) == "zeros" or source(start).startswith(("[0] *", "[0.0] *"))
    # With an index, each turn may have a part of its own, or may set it back to 0.
    if is_zeros and all(isinstance(each, ast.Call | ast.Attribute) for each in parents):
        return start
    return start if source(start) in ("[]", "{}", "0", "0.0") else None
