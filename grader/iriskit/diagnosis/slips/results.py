"""Values that are worked out, but don't reach the result."""

import ast

import numpy as np

from iriskit.checks.compare import comparable, wrong_cells
from iriskit.diagnosis import patterns
from iriskit.diagnosis.nodes import (
    IN_PLACE_METHODS,
    called_name,
    effects,
    has_operator,
    is_numpy_call,
    names_in,
    nodes_in,
    parameters,
    quote,
    source,
)
from iriskit.diagnosis.slips.run import Blame, Run

# These return a new value, and leave their argument as it is.
PURE_FUNCTIONS = {"sqrt", "abs", "sorted", "astype", "reshape", "strip", "lower", "round", "clip"}
PURE_FUNCTIONS |= {"transpose", "permutation", "replace", "maximum", "log", "flatten", "argsort"}
PURE_IN_NUMPY = {"append", "sort", "delete", "insert", "concatenate", "vstack", "array", "where"}
# These change their first argument, and return None.
IN_PLACE_FUNCTIONS = {"at", "shuffle", "put", "put_along_axis", "fill_diagonal", "copyto"}


def _returned(run: Run) -> list[ast.Return]:
    return [each for each in nodes_in(run.function, ast.Return) if run.recording.times(each.value)]


def printed_not_returned(run: Run) -> Blame:
    if not (run.function and patterns.no_return.verdict(run.call)):
        return None
    last = run.function.body[-1]
    if isinstance(last, ast.Expr | ast.Return) and called_name(last.value) == "print":
        return last, "`print` only shows the result. To hand it back, use `return`."
    return None


def in_place_returned(run: Run) -> Blame:
    for statement in _returned(run):
        origin = run.code.origin(statement.value or statement)
        is_in_place = called_name(origin) in {*IN_PLACE_METHODS, *IN_PLACE_FUNCTIONS}
        if run.recording[statement.value].is_none and is_in_place:
            return origin, (
                f"{quote(origin)} changes its array or list in place, and returns None. Call it on "
                "a line of its own, and then return the array or list."
            )
    return None


def none_passed_on(run: Run) -> Blame:
    """The function has its `return`, but a helper that it calls gives None."""
    for statement in _returned(run) if patterns.no_return.verdict(run.call) else []:
        origin = run.code.origin(statement.value or statement)
        helper = run.code.definition(called_name(origin))
        if helper and helper is not run.function and run.recording[origin].is_none:
            return origin, (
                f"You return the result of {quote(origin)}, which is None. Check that "
                f"`{helper.name}` ends with `return` and a value."
            )
    return None


def line_without_effect(run: Run) -> Blame:
    for statement in run.ran(ast.Expr):
        value = statement.value
        if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
            return statement, "`==` only compares. To store a value, write a single `=`."
        if called_name(value).endswith(("Error", "Exception")):
            return statement, "This line makes an exception, but does not raise it. Add `raise`."
        if isinstance(value, ast.Attribute) and value.attr in IN_PLACE_METHODS:
            return statement, f"Without `()`, this line does nothing. Write `{source(value)}()`."
        if has_operator(value, ast.Add) and run.code.enclosing(statement, ast.For):
            return statement, "This line works out a sum, but does not store it. Write `+=`."
    for assignment in run.ran(ast.Assign):
        file, line = run.code.place(assignment)
        has_plus = has_operator(assignment.value, ast.UAdd)
        if has_plus and "=+" in run.code.program.modules[file].source.text(line):
            return assignment, "`=+` stores the new value in place of the old. To add, write `+=`."
    return None


def _has_output(node: ast.expr) -> bool:
    """Whether a call is told where to store its result, by `out=` or by a last argument."""
    if not isinstance(node, ast.Call):
        return False
    n_inputs = {"sqrt": 1, "abs": 1, "log": 1, "maximum": 2, "clip": 3}.get(called_name(node))
    is_given_last = n_inputs is not None and len(node.args) > n_inputs
    return is_given_last or any(each.arg == "out" for each in node.keywords)


def result_dropped(run: Run) -> Blame:
    for statement in run.ran(ast.Expr):
        value, name = statement.value, called_name(statement.value)
        is_pure = name in PURE_FUNCTIONS or (name in PURE_IN_NUMPY and is_numpy_call(value))
        is_last = run.function and statement is run.function.body[-1]
        if (is_pure or isinstance(value, ast.BinOp)) and not (_has_output(value) or is_last):
            return statement, (
                f"{quote(value)} makes a new value, and this line does not keep it. Store it in a "
                "variable with `=`."
            )
    return None


def right_then_changed(run: Run) -> Blame:
    expected = run.call.expected
    if expected is None or run.call.part or not patterns.is_distinctive(run.call, expected):
        return None
    for statement in nodes_in(run.function, ast.Assign)[::-1]:
        for key, variable in effects(statement).items():
            cells = run.recording[key].cells
            if cells is None or not comparable(cells, expected) or run.recording[key].is_argument:
                continue
            if not wrong_cells(cells, expected, run.call.floor).any():
                return statement, (
                    f"After this line, {quote(variable)} holds the right result. Later lines "
                    "change that, or return something else."
                )
    return None


def nothing_collected(run: Run) -> Blame:
    """An empty list, or an array of zeros, is returned just as it was made."""
    actual, expected = run.call.actual, run.call.expected
    if actual is None or expected is None or np.count_nonzero(actual) or not expected.size:
        return None
    for statement in _returned(run) if not run.call.part else []:
        for name in nodes_in(statement, ast.Name):
            origin, made_at = run.code.origin(name), run.code.binding(name)
            if source(origin) != "[]" and called_name(origin) not in ("zeros", "zeros_like"):
                continue
            changes = [
                key
                for each in nodes_in(run.function, ast.stmt)
                for key, variable in effects(each).items()
                if source(variable) == name.id and key is not made_at
            ]
            if not any(map(run.recording.times, changes)):
                reason = "The line that fills it never ran" if changes else "No line fills it"
                return origin, f"`{name.id}` is returned as this line made it. {reason}."
    return None


def argument_unused(run: Run) -> Blame:
    """An array is passed in, and no line looks at it."""
    function = run.function
    if not (function and run.recording.values) or run.call.args is None:
        return None
    for parameter in parameters(function):
        if run.recording[parameter].is_array and parameter.arg not in names_in(function):
            return None, f"Your code never uses `{parameter.arg}`, but the result depends on it."
    return None


def state_kept(run: Run) -> Blame:
    mentioned = run.code.program.uses(run.code.exercise)
    if not run.recording.is_right_this_time or mentioned & {"random", "default_rng", "time"}:
        return None
    return None, (
        "This call is right when it is the first one, and wrong after other calls. Something lasts "
        "from call to call: a variable outside the function, or a list as a default argument."
    )
