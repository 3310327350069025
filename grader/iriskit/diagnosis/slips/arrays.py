"""Axes, shapes and types of arrays."""

import ast

import numpy as np

from iriskit.diagnosis.nodes import (
    REDUCTIONS,
    called_name,
    effects,
    elements,
    operands,
    quote,
    source,
)
from iriskit.diagnosis.slips.run import Blame, Run, has_lost_an_axis
from iriskit.diagnosis.wording import type_words


def floats_into_integers(run: Run) -> Blame:
    statements: list[ast.Assign | ast.AugAssign] = [*run.ran(ast.Assign), *run.ran(ast.AugAssign)]
    for statement in statements:
        target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
        if not isinstance(target, ast.Subscript):
            continue
        whole, stored = run.recording[target], run.recording[statement.value]
        is_lossy = stored.kind == "f" and stored.cells is not None and np.any(stored.cells % 1)
        if whole.is_array and whole.kind in "iu" and is_lossy:
            return statement, (
                f"{quote(target.value)} holds integers, so the fractions that you store in it are "
                "cut off. Make it an array of floats."
            )
    return None


def _reduced(run: Run, node: ast.Call) -> ast.AST | None:
    """The array that a call such as `np.sum(a)` or `a.sum()` works on."""
    arrays = [each for each in operands(node) if run.recording[each].axes]
    return arrays[0] if called_name(node) in REDUCTIONS and arrays else None


def axis_missing(run: Run) -> Blame:
    for node in run.ran(ast.Call) if has_lost_an_axis(run.call) else []:
        array = _reduced(run, node)
        shape = run.recording[array].axes
        is_table = sum(length > 1 for length in shape) > 1
        if array and is_table and run.recording[node].is_number and run.feeds_result(node):
            return node, (
                f"{quote(node)} has no axis, so it makes one number of the whole array of shape "
                f"{shape}. `axis=0` gives one for each column, and `axis=1` one for each row."
            )
    return None


def fixed_shape(run: Run) -> Blame:
    """The result has the wrong shape, and that very shape is written out in the code."""
    actual, expected = run.call.actual, run.call.expected
    if actual is None or expected is None or actual.shape == expected.shape:
        return None
    for node in run.ran(ast.Call) if actual.ndim == expected.ndim else []:
        is_new = called_name(node) in ("zeros", "ones", "empty", "full") and node.args
        sizes = elements(node.args[0]) if is_new else []
        is_fixed = sizes and list(map(source, sizes)) == list(map(str, actual.shape))
        if is_fixed and run.feeds_result(node):
            return node, (
                f"{quote(node)} has the same shape for every input. Take the sizes from the "
                "arguments, for example with `len` or `.shape`."
            )
    return None


def whole_rows_picked(run: Run) -> Blame:
    """One table is the index of another, which gives the result an axis too many."""
    actual, expected = run.call.actual, run.call.expected
    if actual is None or expected is None or (actual.ndim, expected.ndim) != (3, 2):
        return None
    for node in run.ran(ast.Subscript):
        table, index = run.recording[node.value], run.recording[node.slice]
        are_tables = len(table.axes) == len(index.axes) == 2 and index.is_array
        if are_tables and actual.shape == (*index.axes, table.axes[1]) and run.feeds_result(node):
            return node, (
                f"In {quote(node)}, each index picks a whole row of {quote(node.value)}. To pick "
                "cells within each row, use `np.take_along_axis(table, indices, axis=1)`."
            )
    return None


def max_for_maximum(run: Run) -> Blame:
    expected = run.call.expected
    if expected is None or not has_lost_an_axis(run.call):
        return None
    for node in run.ran(ast.Call):
        is_with_zero = len(node.args) == 2 and source(node.args[1]) == "0"
        is_whole = is_with_zero and run.recording[node.args[0]].shape == expected.shape
        if called_name(node) == "max" and is_whole and run.feeds_result(node):
            return node, (
                f"In {quote(node)} the 0 is the axis, so you get the largest value of each column. "
                "To compare each cell with 0, use `np.maximum`."
            )
    return None


def wrong_axis_reduced(run: Run) -> Blame:
    """The result has the length that one axis leaves, and the other axis leaves the right one."""
    actual, expected = run.call.actual, run.call.expected
    if actual is None or expected is None or actual.ndim != expected.ndim:
        return None
    lengths = [
        pair for pair in zip(actual.shape, expected.shape, strict=True) if len(set(pair)) > 1
    ]
    for node in run.ran(ast.Call)[::-1] if len(lengths) == 1 else []:
        array = _reduced(run, node)
        before, after = run.recording[array].axes, run.recording[node].axes
        if sorted(before) == sorted(lengths[0]) and after == lengths[0][:1] and array:
            axis = before.index(after[0])
            return node, (
                f"{quote(node)} works along the wrong axis. {quote(array)} has shape {before}, and "
                f"you need {lengths[0][1]} values, so use `axis={axis}`."
            )
    return None


def accidental_broadcast(run: Run) -> Blame:
    """A column and a flat array of the same length make a square table."""
    for node in [*run.ran(ast.BinOp), *run.ran(ast.Compare)]:
        sides = operands(node)
        shapes = sorted(run.recording[side].shape or () for side in sides)
        n = shapes[0][0] if shapes[0] else 0
        is_square_wanted = run.call.expected is None or run.call.expected.shape.count(n) > 1
        actual = run.call.actual
        is_in_result = actual is not None and actual.shape[-2:] == (n, n)
        if n > 1 and shapes == [(n,), (n, 1)] and is_in_result and not is_square_wanted:
            return node, (
                f"One side of {quote(node)} has shape ({n}, 1) and the other ({n},), so NumPy "
                f"makes a table of shape ({n}, {n}). Give both the same shape, as with `.ravel()`."
            )
    return None


def length_misread(run: Run) -> Blame:
    """`len` is asked to count something that it does not count."""
    for node in run.ran(ast.Call):
        if called_name(node) != "len" or not node.args:
            continue
        value, origin = run.recording[node.args[0]], run.code.origin(node.args[0])
        if value.type_name == "tuple" and called_name(origin) in ("where", "nonzero"):
            return origin, (
                f"`{called_name(origin)}` returns a tuple that holds one array, so its length is "
                f"always 1. Take the array out of it: `{source(origin)}[0]`."
            )
        if value.is_array and isinstance(node.args[0], ast.Compare):
            return node, (
                f"{quote(node)} counts all the cells, both True and False. To count those that are "
                "True, use `np.sum`."
            )
    return None


def changes_argument(run: Run) -> ast.AST | None:
    """The first line that wrote into an array of the caller's."""
    for statement in run.ran(ast.stmt):
        for key in effects(statement):
            is_written_into = isinstance(key, ast.Subscript | ast.Expr)
            is_in_place = is_written_into or isinstance(statement, ast.AugAssign)
            if is_in_place and run.recording[key].is_argument:
                return statement
    return None


def dictionary_as_array(run: Run) -> Blame:
    for node in run.ran(ast.Call):
        given = run.recording[node.args[0] if node.args else None]
        is_opaque = given.type_name in ("dict", "Counter", "dict_values", "generator", "map")
        if is_opaque and source(node.func) in ("np.argmax", "np.argmin", "np.argsort"):
            return node, (
                f"NumPy does not look inside {type_words(given)}, so {quote(node)} is always 0. "
                "Give it a list or an array of the numbers."
            )
    return None
