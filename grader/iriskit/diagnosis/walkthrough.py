"""A learner's own function with, beside each line, what that line made on the failing example."""

import ast

from iriskit.diagnosis.code import Code, cell_and_line
from iriskit.diagnosis.nodes import effects, line_of, nodes_in, operands, source
from iriskit.diagnosis.recording import Recording
from iriskit.diagnosis.wording import at_a_glance
from iriskit.result import TracedLine
from iriskit.supervisor.reply import Line

MOST_FUNCTIONS, MOST_LINES, MOST_VALUES, MOST_COLUMNS = 3, 60, 6, 120


def _outcome(statement: ast.stmt, recording: Recording) -> tuple[list[str], int]:
    """What a statement made the last time that it ran, and how often it ran."""
    match statement:
        case ast.Return(value=ast.expr() as value) if recording.times(value):
            return [f"returns {at_a_glance(recording[value])}"], recording.times(value)
        case ast.If(test=test) | ast.While(test=test) if recording.times(test):
            return [f"the test is {at_a_glance(recording[test])}"], recording.times(test)
    changed = {key: each for key, each in effects(statement).items() if recording.times(key)}
    values = [f"{source(each)}: {at_a_glance(recording[key])}" for key, each in changed.items()]
    return values, max(map(recording.times, changed), default=0)


def _values_at_error(node: ast.AST, code: Code, recording: Recording) -> list[str]:
    taken = operands(node)
    parent = code.parents.get(node)
    if isinstance(parent, ast.Assign) and node is not parent.value:
        taken.append(parent.value)
    return [
        f"{source(each)}: {at_a_glance(recording[each])}"
        for each in taken
        if recording.times(each)
        and recording[each].type_name not in ("module", "function", "class")
        if source(each) != "self" and not isinstance(getattr(each, "ctx", None), ast.Store)
    ]


def _docstring_lines(function: ast.FunctionDef) -> range:
    first = function.body[0]
    if ast.get_docstring(function, clean=False) is None or first.lineno == function.lineno:
        return range(0)
    return range(first.lineno, (first.end_lineno or 0) + 1)


def _traced(
    function: ast.FunctionDef, code: Code, recording: Recording, marked: Line | None
) -> list[TracedLine]:
    file, _ = code.place(function)
    values: dict[int, list[str]] = {}
    times: dict[int, int] = {}
    for statement in nodes_in(function, ast.stmt):
        made, count = _outcome(statement, recording)
        values.setdefault(statement.lineno, []).extend(made)
        times[statement.lineno] = max(count, times.get(statement.lineno, 0))
    failing = recording.stack[-1] if recording.stack and not recording.ran_out_of_steps else None
    if failing and function in code.around(failing):
        values[line_of(failing)] = _values_at_error(failing, code, recording)
        times[line_of(failing)] = 0
    lines, docstring = code.program.modules[file].source.lines, _docstring_lines(function)
    indent = len(lines[function.lineno - 1]) - len(lines[function.lineno - 1].lstrip())
    traced = []
    for number in range(function.lineno, (function.end_lineno or 0) + 1):
        text = lines[number - 1].rstrip()
        if number in docstring or not text or text.lstrip().startswith("#"):
            continue
        text = (text[indent:] if text[:indent].isspace() else text).expandtabs(4)
        traced.append(
            TracedLine(
                cell_and_line(code.program, file, number)[1],
                text if len(text) <= MOST_COLUMNS else f"{text[: MOST_COLUMNS - 3]}...",
                list(dict.fromkeys(values.get(number, [])))[:MOST_VALUES],
                times.get(number, 0),
                is_marked=(file, number) == marked,
            )
        )
    return traced


def _functions(entry: ast.FunctionDef, code: Code, recording: Recording) -> list[ast.FunctionDef]:
    """The function that was called, then the one that raised, then other helpers that ran."""
    innermost = recording.stack[-1] if recording.stack else None
    running = [each for each in code.functions if each in code.around(innermost)]
    helpers = [
        each for each in code.reachable_from(entry) if any(map(recording.times, effects(each)))
    ]
    return list(dict.fromkeys([entry, *running, *helpers]))[:MOST_FUNCTIONS]


def walkthrough(
    entry: ast.FunctionDef | None, code: Code, recording: Recording, marked: Line | None
) -> list[TracedLine]:
    if not (entry and recording.values):
        return []
    lines = [
        line
        for function in _functions(entry, code, recording)
        for line in _traced(function, code, recording, marked)
    ]
    if len(lines) <= MOST_LINES:
        return lines
    # Keep the part that ends a little below the marked line.
    end = max([MOST_LINES, *(index + 5 for index, line in enumerate(lines) if line.is_marked)])
    return lines[:end][-MOST_LINES:]
