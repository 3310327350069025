"""The states that a notebook passes through as its cells run.

A student sees an answer work, and moves on. A later cell may then reuse the name of its helper or
of a constant, or turn warnings into errors. An answer that fails at the end is therefore also
tried as it stood before.
"""

import ast
import bisect
import builtins
from collections.abc import Iterator, Set

from iriskit.submission.access import WARNING_FILTERS
from iriskit.submission.compiled import DEFINITIONS, IMPORTS, Statement
from iriskit.submission.module import Module

MOST_STATES = 3


def _in_whole_cells(module: Module) -> list[Statement]:
    """IPython runs no part of a cell that has a syntax error."""
    starts = [start for _, start in module.source.cells]
    broken = {bisect.bisect_left(starts, each.line) for each in module.broken}
    return [s for s in module.statements if bisect.bisect_left(starts, s.node.lineno) not in broken]


def _changes_what_raises(statement: Statement, used: Set[str]) -> bool:
    if isinstance(statement.node, DEFINITIONS + IMPORTS):
        return False
    sets_used_filter = WARNING_FILTERS in used and WARNING_FILTERS in statement.access.globals_set
    return sets_used_filter or "seterr" in statement.outer_names


def _reuses(statements: list[Statement], answer: Statement, used: Set[str]) -> Iterator[int]:
    """The number of each statement after the answer that changes what it uses."""
    is_after = False
    meanings = dict.fromkeys(vars(builtins), b"")
    for number, statement in enumerate(statements):
        is_deletion = isinstance(statement.node, ast.Delete)
        names = statement.access.reads if is_deletion else statement.names
        before = {meanings[name] for name in names if name in used and name in meanings}
        is_reuse = before - {statement.tree.digest} or "*" in names
        if is_after and (is_reuse or _changes_what_raises(statement, used)):
            yield number
        is_after |= statement is answer
        meanings.update(dict.fromkeys(names, statement.tree.digest))


def _until(statements: list[Statement], end: int, exercises: Set[str]) -> list[Statement]:
    """The statements before `end`, and later ones that set an exercise or only new names."""
    kept = statements[:end]
    taken = {"*", *vars(builtins), *(name for each in kept for name in each.names)}
    for statement in statements[end:]:
        names = statement.names
        is_exercise = isinstance(statement.node, DEFINITIONS) and names[0] in exercises
        if is_exercise or (names and taken.isdisjoint(names)):
            kept.append(statement)
            taken.update(names)
    return kept


def earlier(
    module: Module, answer: Statement, used: Set[str], exercises: Set[str]
) -> Iterator[list[Statement]]:
    """The statements of each state, the likeliest first. `used` has the names that `answer` reads.

    An exercise keeps its last definition that ran, so an older try is never marked.
    """
    whole = _in_whole_cells(module)
    never_ran = not any(each is answer for each in whole)
    if never_ran and any(each.names == answer.names for each in whole):
        yield whole
    ends = list(_reuses(module.statements, answer, used - exercises))
    # First the state just after the answer's own cell, then the latest ones.
    for end in [*ends[:1], *reversed(ends[1:])][:MOST_STATES]:
        yield _until(module.statements, end, exercises)
