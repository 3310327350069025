"""Arithmetic, comparisons and conditions that fail."""

import ast

from iriskit.diagnosis.crashes.crash import Crash
from iriskit.diagnosis.nodes import (
    REDUCTIONS,
    called_name,
    has_operator,
    nodes_in,
    operand,
    quote,
    source,
)
from iriskit.diagnosis.wording import type_words, written

AMBIGUOUS = r"truth value of an? (empty )?(array|Series|DataFrame)"


def not_called(crash: Crash) -> str | None:
    if not crash.is_a("TypeError", "AttributeError", "IndexError"):
        return None
    node = crash.node
    if isinstance(node, ast.Subscript) and crash.says("not subscriptable"):
        if crash[node.value].type_name in ("function", "class"):
            name = source(node.value)
            return f"`{name}` is a function, so it takes round brackets: `{name}(...)`."
        return None
    # A function is a proper argument of a call such as `sorted(key=...)` or `map`.
    takes_values = crash.called in REDUCTIONS and crash.operands
    is_first = takes_values and crash[crash.operands[0]].type_name == "function"
    if isinstance(node, ast.Call) and not (is_first or crash.says("method|function")):
        return None
    for each in crash.inputs:
        if crash[each].type_name == "function":
            origin = crash.code.origin(each)
            if isinstance(origin, ast.Name):
                return (
                    f"`{origin.id}` is a function here, not a value. Call it, or give a variable "
                    "of your own a value first."
                )
            return f"{quote(origin)} is the function itself. Call it: `{source(origin)}()`."
    return None


def caret_power(crash: Crash) -> str | None:
    if has_operator(crash.node, ast.BitXor) and crash.says(r"bitwise_xor|for \^"):
        return "In Python `^` is not a power. Write `**`, as in `x ** 2`."
    return None


def _conditions(crash: Crash) -> list[ast.AST]:
    """The expressions that the failing piece takes as true or false."""
    match crash.node:
        case ast.BoolOp(values=values):
            return list(values)
        case ast.UnaryOp(op=ast.Not(), operand=test):
            return [test]
        case (
            ast.If(test=test) | ast.While(test=test) | ast.IfExp(test=test) | ast.Assert(test=test)
        ):
            return [test]
        case ast.ListComp(generators=loops) | ast.GeneratorExp(generators=loops):
            return [test for loop in loops for test in loop.ifs]
    return []


def compared_with_none(crash: Crash) -> str | None:
    if not crash.says(AMBIGUOUS):
        return None
    for test in _conditions(crash):
        match test:
            case ast.Compare(ops=[ast.Eq() | ast.NotEq() as op], comparators=[ast.Constant(None)]):
                right = "is None" if isinstance(op, ast.Eq) else "is not None"
                return (
                    f"{quote(test)} compares each cell of an array with None. Write "
                    f"`{source(test.left)} {right}`."
                )
            case ast.Name() | ast.Attribute() if _may_be_none(crash, test):
                return (
                    f"An array is neither true nor false. To see whether {quote(test)} was given, "
                    f"write `{source(test)} is not None` or `{source(test)} is None`."
                )
    return None


def _may_be_none(crash: Crash, node: ast.AST) -> bool:
    """Whether it comes from a parameter whose default is None."""
    name = getattr(crash.code.origin(node), "id", None)
    for arguments in nodes_in(crash.owner or crash.function, ast.arguments):
        pairs = zip(reversed(arguments.args), reversed(arguments.defaults), strict=False)
        if any(each.arg == name and source(default) == "None" for each, default in pairs):
            return True
    return False


def missing_brackets(crash: Crash) -> str | None:
    """`a == b & c == d` works out `b & c` first."""
    comparison = crash.code.enclosing(crash.node, ast.Compare)
    if not (comparison and crash.says(f"{AMBIGUOUS}|bitwise_|for [&|]")):
        return None
    if len(comparison.ops) > 1 and has_operator(comparison.comparators[0], ast.BitAnd, ast.BitOr):
        return (
            "`&` and `|` are worked out before `==` and `<`. Put each comparison in brackets: "
            "`(a == b) & (c == d)`."
        )
    return None


def array_as_condition(crash: Crash) -> str | None:
    node = crash.node
    if not crash.says(AMBIGUOUS):
        return None
    if isinstance(node, ast.BoolOp | ast.UnaryOp) and _conditions(crash):
        words: dict[type, tuple[str, str]] = {
            ast.And: ("and", "(a) & (b)"),
            ast.Or: ("or", "(a) | (b)"),
        }
        word, cure = words.get(type(node.op), ("not", "~(a)"))
        return (
            f"`{word}` takes one True or False, but it is given a whole array. To work cell by "
            f"cell, write `{cure}`. To get one answer, use `.any()` or `.all()`."
        )
    for test in _conditions(crash):
        if crash[test].is_array or not crash.is_exact:
            return (
                f"A condition needs one True or False, but {quote(test)} gives one for each cell. "
                "To choose cell by cell, use `np.where(condition, a, b)` or a mask. To get one "
                "answer, use `.any()` or `.all()`."
            )
    match node:
        case ast.Compare(ops=[ast.In() | ast.NotIn()]):
            return "`in` can't look for a whole array in a list. Look for its row number instead."
        case ast.Compare(ops=[_, _, *_]):
            return "A chain such as `a < x < b` fails on arrays. Write `(a < x) & (x < b)`."
    if crash.called in ("index", "remove", "count"):
        return f"`.{crash.called}` can't look for a whole array in a list. Use its position."
    if crash.called in ("max", "min") and len(crash.operands) > 1:
        return (
            f"Python's `{crash.called}` compares single numbers. To compare cell by cell, use "
            f"`np.{crash.called}imum(a, b)`."
        )
    if crash.called in ("max", "min", "sorted", "any", "all") and crash.operands:
        name = "sort" if crash.called == "sorted" else crash.called
        if crash[crash.operands[0]].is_array:
            return (
                f"Python's `{crash.called}` can't handle the rows of a table. Use "
                f"`np.{name}({source(crash.operands[0])}, axis=...)`."
            )
    if crash.called in ("sort", "sorted", "max", "min", "heappush", "nsmallest"):
        return (
            f"`{crash.called}` has to compare items that are, or that hold, whole arrays. Compare "
            "by one number, with `key=`, or use `np.argsort`."
        )
    return None


def text_and_number(crash: Crash) -> str | None:
    if not (has_operator(crash.node, ast.Add) and crash.is_a("TypeError")):
        return None
    sides = crash.sides
    has_literal = any(isinstance(each.value, str) for each in nodes_in(crash.node, ast.Constant))
    if has_literal and crash.says(r"concatenate str|and 'str'|ufunc 'add'"):
        number = next((node for node, value in sides[::-1] if not value.is_text), None)
        if number:
            return f"`+` can't join text and a number. Write `str({source(number)})`."
    return None


def list_arithmetic(crash: Crash) -> str | None:
    if not crash.is_a("TypeError") or crash.says("format"):
        return None
    sides = crash.sides_or_operands
    if not isinstance(crash.node, ast.BinOp | ast.AugAssign | ast.Compare | ast.UnaryOp):
        return None
    for node, value in sides:
        if value.is_text:
            continue
        if isinstance(crash.code.origin(node), ast.Attribute) and value.type_name == "tuple":
            return (
                f"{quote(node)} is the tuple {written(value)}, not one number. Pick a length from "
                f"it, such as `{operand(node)}[0]`."
            )
        is_added_to = has_operator(crash.node, ast.Add) and node is sides[0][0]
        if value.type_name == "list" and is_added_to:
            return (
                f"{quote(node)} is a plain list. To add an item to it, use `.append(item)`. To add "
                "a number to each of its items, make it an array first."
            )
        if value.is_sequence:
            return (
                f"{quote(node)} is a plain {value.type_name}, and arithmetic cell by cell needs an "
                f"array. Use `np.array({source(node)})`."
            )
        if value.type_name in ("dict", "dict_values", "set", "generator", "map", "zip", "Counter"):
            return (
                f"{quote(node)} is {type_words(value)}, which knows no arithmetic. Put its numbers "
                "into a list, and make an array of that."
            )
    return None


def text_as_numbers(crash: Crash) -> str | None:
    if not crash.is_a("TypeError") or isinstance(crash.node, ast.Subscript):
        return None
    if not crash.says(r"'str'|ufunc|dtype|flexible|non-int|real number|str_"):
        return None
    for node, value in crash.sides_or_operands:
        if value.is_text and not isinstance(node, ast.Constant):
            if value.type_name == "str":
                return f"{crash.fact(node)}, not a number. Convert it with `float(...)` first."
            return (
                f"{quote(node)} holds text, not numbers. One piece of text in an array turns all "
                "its cells into text. Keep numbers apart, and convert them with `float`."
            )
    return None


def integer_in_place(crash: Crash) -> str | None:
    node = crash.node
    if isinstance(node, ast.AugAssign) and crash.says(r"from dtype\('float\d+'\) to dtype\('u?int"):
        name = source(node.target)
        new = ast.BinOp(node.target, node.op, node.value)
        return (
            f"`{name}` holds integers, and this line tries to put fractions into it. Make a new "
            f"array instead: `{name} = {source(new)}`."
        )
    return None


def division_by_zero(crash: Crash) -> str | None:
    is_division = has_operator(crash.node, ast.Div, ast.FloorDiv, ast.Mod)
    if not (crash.is_a("ZeroDivisionError") and is_division and crash.is_exact):
        return None
    divisor = crash.sides[1][0]
    if isinstance(divisor, ast.Call) and called_name(divisor) == "len" and divisor.args:
        return f"{quote(divisor.args[0])} is empty here, and you divide by its length."
    return (
        f"You divide by {quote(divisor)}, which is 0 for this input{crash.values_in(divisor)}. "
        "If that is right, handle this case before you divide."
    )


def math_domain(crash: Crash) -> str | None:
    if not (crash.says("math domain|expected a (positive|nonnegative) input") and crash.operands):
        return None
    node = crash.operands[0]
    if crash.called.startswith(("log", "sqrt")) and crash[node].is_number:
        name = "square root" if crash.called == "sqrt" else "logarithm"
        return f"{crash.fact(node)}, which has no {name}."
    return None
