"""Operators that do something other than what was meant."""

import ast

import numpy as np

from iriskit.diagnosis.matching import is_comparable
from iriskit.diagnosis.nodes import called_name, has_operator, nodes_in, quote, source
from iriskit.diagnosis.slips.run import Blame, Run


def power_precedence(run: Run) -> Blame:
    for node in run.ran(ast.BinOp):
        match node:
            case ast.BinOp(
                left=ast.BinOp(op=ast.Pow(), right=ast.Constant(1)),
                op=ast.Div(),
                right=ast.Constant(divisor),
            ):
                return node, (
                    f"`**` is worked out before `/`, so `x ** 1 / {divisor!r}` is just "
                    f"`x / {divisor!r}`. Write `x ** (1 / {divisor!r})`."
                )
    return None


def caret_on_integers(run: Run) -> Blame:
    for node in run.ran(ast.BinOp):
        is_caret = isinstance(node.op, ast.BitXor) and isinstance(node.right, ast.Constant)
        if is_caret and run.recording[node.right].number in (2, 3):
            return node, "In Python `^` is not a power: it mixes the bits of integers. Write `**`."
    return None


def _is_square(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(2)):
            return True
        case ast.BinOp(op=ast.Mult(), left=left, right=right):
            return source(left) == source(right)
    return False


def doubled_not_squared(run: Run) -> Blame:
    """Something is doubled and summed under a root, in code that squares nothing."""
    operations, calls = run.ran(ast.BinOp), set(map(called_name, run.ran(ast.Call)))
    if not ("sqrt" in calls or any(source(each.right) == "0.5" for each in operations)):
        return None
    if calls & {"square", "power", "pow", "dot", "einsum", "norm", "var"}:
        return None
    if any(_is_square(each) or isinstance(each.op, ast.MatMult) for each in operations):
        return None
    for node in operations:
        is_difference = has_operator(run.code.origin(node.left), ast.Sub)
        if isinstance(node.op, ast.Mult) and source(node.right) == "2" and is_difference:
            return node, f"{quote(node)} doubles the value. A square is written `** 2`."
    return None


def brackets_forgotten(run: Run) -> Blame:
    for node in run.ran(ast.BinOp):
        match node:
            case ast.BinOp(ast.BinOp(top, ast.Div(), one), ast.Mult(), other):
                names = [called_name(run.code.origin(each)) for each in (one, other)]
                is_pair = names[0] == names[1] and names[0] in ("sqrt", "std", "norm")
                is_doubled = source(one) == "2" and any(map(_is_square, ast.walk(top)))
                if is_pair or (is_doubled and run.recording[other].kind == "f"):
                    return node, (
                        "`a / b * c` divides by `b`, and then multiplies by `c`. To divide by "
                        "both, write `a / (b * c)`."
                    )
            case ast.BinOp(ast.Subscript() | ast.Name() as left, ast.Sub(), ast.BinOp() as right):
                is_plain = not nodes_in(run.code.origin(left), ast.BinOp)
                is_read = not called_name(run.code.origin(left))
                if _is_square(right) and isinstance(right.op, ast.Pow) and is_plain and is_read:
                    return node, (
                        f"In {quote(node)} only the second value is squared. To square the "
                        "difference, write `(a - b) ** 2`."
                    )
    return None


def floor_division(run: Run) -> Blame:
    actual, expected = run.call.actual, run.call.expected
    if actual is None or expected is None or expected.dtype.kind != "f":
        return None
    if actual.dtype.kind not in "iuf" or np.any(actual != actual.round()):
        return None
    for node in run.ran(ast.BinOp) if np.any(expected != expected.round()) else []:
        is_last = isinstance(run.code.parents[node], ast.Return | ast.Assign)
        is_result = is_last and run.call.gave(run.recording[node].cells)
        if isinstance(node.op, ast.FloorDiv) and is_result:
            return node, "`//` rounds down to a whole number. To keep the fraction, write `/`."
    return None


def _is_nan(node: ast.AST) -> bool:
    return source(node) in ("np.nan", "math.nan", "float('nan')")


def nan_not_found(run: Run) -> Blame:
    """The code looks for NaN with `==`, and NaN is still in the result."""
    actual = run.call.actual
    if actual is None or actual.dtype.kind != "f" or not np.isnan(actual).any():
        return None
    if not is_comparable(run.call) or not np.isnan(actual[run.call.wrong]).all():
        return None
    for node in run.ran(ast.Compare):
        if isinstance(node.ops[0], ast.Eq) and _is_nan(node.comparators[0]):
            return node, (
                f"{quote(node)} is never true, because nothing is equal to NaN, not even NaN. So "
                "the NaN stays. Find it with `np.isnan`."
            )
    return None


def comparison_misused(run: Run) -> Blame:
    for node in run.ran(ast.Compare):
        other = node.comparators[0]
        is_identity = isinstance(node.ops[0], ast.Is | ast.IsNot)
        if is_identity and run.recording[other].is_number and run.recording[other].kind != "b":
            return node, (
                "`is` asks whether two things are one object. To compare numbers, use `==`."
            )
        if not is_identity and _is_nan(other):
            return node, "Nothing is equal to NaN, not even NaN. Use `np.isnan(x)`."
    for test in run.ran(ast.BoolOp):
        first, last = test.values[0], test.values[-1]
        if isinstance(first, ast.Compare) and isinstance(last, ast.Constant):
            return test, (
                f"{quote(last)} on its own is not a comparison. Write the whole comparison on each "
                "side of `and` or `or`."
            )
    return None
