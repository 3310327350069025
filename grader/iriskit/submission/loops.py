"""Cuts a program's loops short, to see whether its result depends on them."""

import ast
import copy
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from iriskit.submission.compiled import Statement, compiled
from iriskit.submission.program import Program


def _loop_lines(statement: Statement) -> set[int]:
    tree = statement.tree
    lines = {loop.lineno for loop in tree.all(ast.While)}
    lines.update(loop.iter.lineno for loop in tree.all(ast.For))
    lines.update(loop.iter.lineno for loop in tree.all(ast.comprehension))
    return lines


def _cut(node: Any, lines: set[int]) -> Any:
    """Only the nodes on the way to these lines are copied."""
    if isinstance(node, list):
        return [_cut(item, lines) for item in node]
    if not isinstance(node, ast.AST):
        return node
    if isinstance(node, ast.stmt | ast.expr):
        last = node.end_lineno or node.lineno
        if not any(node.lineno <= line <= last for line in lines):
            return node
    node = copy.copy(node)
    for name, value in ast.iter_fields(node):
        setattr(node, name, _cut(value, lines))
    if isinstance(node, ast.While) and node.lineno in lines:
        node.body.append(ast.copy_location(ast.Break(), node))
    elif isinstance(node, ast.For | ast.comprehension) and node.iter.lineno in lines:
        first_item: Any = ast.parse("__import__('itertools').islice(None, 1)", mode="eval").body
        for part in ast.walk(first_item):
            ast.copy_location(part, node.iter)
        first_item.args[0], node.iter = node.iter, first_item
    return node


def with_loops_cut(program: Program, places: Collection[tuple[str, int]]) -> Program | None:
    """The same code, but the loops that start at these files and lines end after one turn."""
    modules, is_cut = dict(program.modules), False
    for file in modules.keys() & {file for file, _ in places}:
        statements = list(modules[file].statements)
        for number, statement in enumerate(statements):
            if lines := {line for line in _loop_lines(statement) if (file, line) in places}:
                statements[number], is_cut = compiled(_cut(statement.node, lines), file), True
        modules[file] = replace(modules[file], statements=statements)
    return replace(program, modules=modules) if is_cut else None
