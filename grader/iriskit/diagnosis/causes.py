"""Chooses the cause of a failure. This file holds the order in which all the causes are tried."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iriskit.checks.answer import INPUT_CHANGED
from iriskit.checks.call import Call, CheckFailed
from iriskit.checks.mistakes import Mistake
from iriskit.diagnosis import crashes, missing, patterns, slips, stops
from iriskit.diagnosis.code import Code
from iriskit.diagnosis.crashes.crash import crashes_of
from iriskit.diagnosis.example import is_small
from iriskit.diagnosis.matching import Match, diagnose, is_comparable, is_telling
from iriskit.diagnosis.nodes import attribute_assignments, methods
from iriskit.diagnosis.pairs import pair
from iriskit.diagnosis.recording import Recording
from iriskit.diagnosis.slips.arrays import changes_argument
from iriskit.diagnosis.slips.results import line_without_effect
from iriskit.diagnosis.slips.run import Run
from iriskit.diagnosis.syntax import NOT_INDENTED, unindented_line
from iriskit.result import Cause
from iriskit.supervisor.reply import Line, Raised
from iriskit.supervisor.runner import Runner


class Finding(NamedTuple):
    """A cause, and the line that the evidence points to. Either may be unknown."""

    cause: Cause | None
    where: Line | None = None


@dataclass(frozen=True)
class Evidence:
    """All that is known of one failed check, apart from what a second run would show."""

    # In the order of the tests, so the first is the simplest.
    failures: list[CheckFailed]
    code: Code
    runner: Runner
    # The course's own mistakes for this exercise, and the libraries that it allows.
    mistakes: list[Mistake]
    libraries: tuple[str, ...] = ()

    @property
    def wrong_results(self) -> list[Call]:
        """The more values a cause explains, the less likely it is to fit by chance."""
        calls = [each.call for each in self.failures if not (each.limit or each.call.reply.error)]
        if is_telling(calls[0]):
            return calls
        return sorted(calls, key=lambda call: 0 if call.expected is None else -call.expected.size)

    def first_match(self, suspects: list[Mistake], must_fit_all: bool = False) -> Match | None:
        matches = (diagnose(call, suspects, must_fit_all) for call in self.wrong_results)
        return next(filter(None, matches), None)


def called_function(call: Call, code: Code) -> ast.FunctionDef | None:
    """The function or method that a call ran. For an attribute, the method that last set it."""
    main = code.main
    if not isinstance(main, ast.ClassDef):
        return main
    known = methods(main)
    if call.args is not None or call.member in known:
        return known.get(call.member or "__init__")
    return known.get(call.earlier[-1].member or "__init__") if call.earlier else None


def example_and_cause(evidence: Evidence) -> tuple[CheckFailed, Cause | None]:
    """The failure to show, and the cause that the results alone give it.

    The first failure is shown, unless the cause would not be true of it.
    """
    first = evidence.failures[0]
    if first.cause or first.limit or first.call.reply.error:
        return first, first.cause
    match = (
        evidence.first_match(patterns.OF_FORM)
        or evidence.first_match(evidence.mistakes)
        or evidence.first_match(patterns.OF_VALUES, must_fit_all=True)
    )
    if not match:
        return first, pair(first.call, evidence.mistakes)
    detail = match.mistake.verdict(first.call)
    if detail:
        return first, match.mistake.cause(detail)
    has_figures = isinstance(match.detail, str)
    if detail is None and not is_small(match.call):
        if not has_figures:
            return first, match.cause
        # An example that can be read is worth more than a general cause.
        if is_small(first.call) and match.mistake in patterns.OF_VALUES:
            return first, None
    return next(each for each in evidence.failures if each.call is match.call), match.cause


def _of_stop(failed: CheckFailed, code: Code, recording: Recording) -> Finding:
    loop = stops.busiest_loop(code, recording)
    if not loop:
        return Finding(stops.CAUSES.get(failed.limit), failed.where)
    endless = stops.endless_loop(loop, recording) if is_small(failed.call) else None
    is_about_time = endless or failed.limit in stops.TIME_LIMITS
    where = code.place(loop) if is_about_time else failed.where
    return Finding(endless or stops.CAUSES.get(failed.limit), where)


def _of_error(run: Run, error: Raised, evidence: Evidence) -> Finding:
    call = run.call

    def from_course() -> Cause | None:
        match = diagnose(call, evidence.mistakes)
        return match.cause if match else None

    if call.expected_error in error.kinds:
        return Finding(from_course(), error.where)
    candidates = crashes_of(call, run.code, run.recording)
    cause = missing.skipped_definition(error, evidence.runner)
    cause = cause or crashes.first_cause(crashes.CERTAIN, candidates)
    if not cause and (earlier := _first_slip(slips.BEFORE_AN_ERROR, run)):
        return earlier
    cause = cause or from_course() or crashes.first_cause(crashes.LIKELY, candidates)
    return Finding(cause, error.where)


def _first_slip(candidates: Iterable[slips.Slip], run: Run) -> Finding | None:
    for slip in candidates:
        if blame := slip(run):
            node, text = blame
            return Finding(Cause(slip.__name__, text), run.code.place(node) if node else None)
    return None


def _line_of_wrong_result(run: Run, cause: Cause | None) -> Line | None:
    call, code = run.call, run.code
    if cause == INPUT_CHANGED:
        statement = changes_argument(run)
        return code.place(statement) if statement else None
    actual, expected = call.actual, call.expected
    if actual is not None and actual.dtype.kind == "f" and not np.isfinite(actual).all():
        is_wanted = expected is not None and expected.dtype.kind == "f" and np.isnan(expected).any()
        if not is_wanted and call.reply.warned:
            return next(iter(call.reply.warned.values()))
    return _line_of_attribute(run) if call.args is None else None


def _line_of_attribute(run: Run) -> Line | None:
    """The only line that sets the attribute which was read, if it made the final value."""
    places = [each for each in attribute_assignments(run.code.main) if each.attr == run.call.member]
    if len(places) != 1:
        return None
    value = run.recording[places[0]]
    # An empty list is filled by later lines.
    if value.cells is None or value.shape == (0,) or not run.call.gave(value.cells):
        return None
    return run.code.place(places[0])


def _of_wrong_result(run: Run, evidence: Evidence, cause: Cause | None) -> Finding:
    code = run.code
    name = cause.name if cause else ""
    if name in slips.LOCATES:
        found = _first_slip([slips.LOCATES[name]], run)
        return Finding(cause, found.where if found else None)
    if name == patterns.no_return.name and isinstance(code.main, ast.FunctionDef):
        line = unindented_line(code.program.modules[code.file], code.main)
        if line:
            return Finding(NOT_INDENTED, (code.file, line))
    # A NaN is a sign of a slip more often than it is the slip itself.
    is_open = name in ("", patterns.not_finite.name)
    if found := _first_slip([*slips.CERTAIN, *(slips.LIKELY if is_open else [])], run):
        return found
    if not cause and (match := diagnose(run.call, patterns.VAGUE, is_comparable(run.call))):
        cause = match.cause
    return Finding(cause, _line_of_wrong_result(run, cause))


def finding(
    failed: CheckFailed, cause: Cause | None, evidence: Evidence, recording: Recording
) -> Finding:
    """The last word on the failure that is shown. `cause` is the one that its result gave."""
    call, code = failed.call, evidence.code
    error = call.reply.error
    if failed.limit:
        return _of_stop(failed, code, recording)
    run = Run(call, code, recording, called_function(call, code))
    if failed.cause:
        return Finding(failed.cause, failed.where or _line_of_wrong_result(run, failed.cause))
    if error:
        library = missing.missing_library(code.exercise, error, evidence.runner, evidence.libraries)
        return Finding(*library) if library else _of_error(run, error, evidence)
    if call.expected_error:
        return _first_slip([line_without_effect], run) or Finding(cause, failed.where)
    return _of_wrong_result(run, evidence, cause)
