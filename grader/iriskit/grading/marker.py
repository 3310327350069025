"""Marks one submission: runs the checks, confirms failures, gives follow-through credit."""

import gc
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from iriskit import result as results
from iriskit.checks.answer import Answer
from iriskit.checks.batch import Batch
from iriskit.checks.call import CheckFailed
from iriskit.checks.context import MarkingContext
from iriskit.checks.session import Suites, with_suites
from iriskit.course.model import METHOD, VALUES, Course, Exercise
from iriskit.diagnosis.skips import skip_notes
from iriskit.errors import UserError
from iriskit.grading.retry import despite_kills
from iriskit.result import (
    FAILED,
    HIDDEN,
    NOT_RUN,
    PASSED,
    Cause,
    CheckResult,
    ExerciseResult,
    Failure,
    Marks,
)
from iriskit.submission.program import Program
from iriskit.submission.statements import Broken
from iriskit.supervisor.launch import Launcher
from iriskit.supervisor.runner import Runner

T = TypeVar("T")

TIME_LIMITS = ("time", "sleep", "total_time")


def _score(exercise: Exercise, points: float, statuses: Mapping[str, str]) -> float:
    passed = [name for name, status in statuses.items() if status in (PASSED, HIDDEN)]
    return results.score(exercise, points, passed)


def _result(
    exercise: Exercise, points: float, statuses: Mapping[str, str], failures: Mapping[str, Failure]
) -> ExerciseResult:
    checks = [
        CheckResult(
            check.name,
            check.title,
            round(points * check.share, 2),
            statuses.get(check.name, NOT_RUN),
            failures.get(check.name),
        )
        for check in exercise.checks
    ]
    score = _score(exercise, points, statuses)
    return ExerciseResult(exercise.name, FAILED if failures else PASSED, score, points, checks)


def has_code(program: Program, name: str) -> bool:
    """Whether there is an answer to run: one that is Python, and more than the stub."""
    chosen = program.definitions.get(name)
    return bool(chosen and not isinstance(chosen.definition, Broken) and not chosen.is_stub)


def unrunnable(exercise: Exercise, points: float, program: Program) -> ExerciseResult | None:
    """The result of an exercise that has no code to run."""
    if has_code(program, exercise.name):
        return None
    # Imported late, so that a check that passes does not wait for it.
    from iriskit.diagnosis.syntax import syntax_failure, unindented_body

    chosen = program.definitions.get(exercise.name)
    if chosen and isinstance(chosen.definition, Broken):
        failure = syntax_failure(program, chosen.file, chosen.definition)
    elif chosen and (stray := unindented_body(program, exercise.name)):
        failure = stray
    elif file := program.unreadable_file_of(exercise.name, exercise.chapter):
        cause = Cause("unreadable_file", "The file was not saved as plain, whole UTF-8 text.")
        failure = Failure(program.unreadable[file], cause)
    else:
        status = results.NOT_STARTED if chosen else results.MISSING
        note = (
            "Not started: the stub is as it came."
            if chosen
            else f"No file defines `{exercise.name}`; check its spelling."
        )
        return ExerciseResult(exercise.name, status, 0.0, points, notes=[note])
    return _result(exercise, points, {VALUES: FAILED}, {VALUES: failure})


def _limit(failure: AssertionError) -> str:
    return failure.limit if isinstance(failure, CheckFailed) else ""


def _is_public(test: Any) -> bool:
    return test.path.parent.name == "public"


@dataclass
class _Attempt:
    """One run of an exercise's checks."""

    answer: Answer
    statuses: dict[str, str] = field(default_factory=dict)
    failures: dict[str, list[AssertionError]] = field(default_factory=dict)
    fails_in_public: bool = False

    @property
    def limits(self) -> list[str]:
        return [limit for each in self.failures.values() if (limit := _limit(each[-1]))]

    @property
    def ran_out_of_time(self) -> bool:
        return any(limit in TIME_LIMITS for limit in self.limits)


class _SubmissionRun:
    """The marking of one submission, with what is known so far of each of its exercises."""

    def __init__(self, marker: "Marker", runner: Runner, unmarked: Collection[str]) -> None:
        self._marker, self._runner, self._unmarked = marker, runner, unmarked
        self._suites, self._context = marker.suites, marker.context
        self._course, self._program = marker.context.course, runner.program
        self._own_attempts: dict[str, _Attempt] = {}
        self.course_faults: list[str] = []

    def _tests(self, name: str) -> dict[str, list[Any]]:
        """By check, in order."""
        checks = self._course.exercises[name].checks
        tests = {check.name: self._suites.tests[name][check.name] for check in checks}
        if self._marker.is_public_only:
            return {check: list(filter(_is_public, tests[check])) for check in tests}
        for check in tests:
            if not tests[check] and not self._course.is_handout:
                folder = self._course.root / "grader"
                raise UserError(
                    f"No test belongs to the check {check} of {name}. Write test_{check} in "
                    f"{folder / 'public' / f'test_{name}.py'}, or in the hidden suite."
                )
        return tests

    def _attempt(self, name: str) -> _Attempt:
        """Most answers pass, so first see whether this one does, in batches. A failure counts only
        call by call in a fresh worker, so that no exercise pays for another's state."""
        tests = self._tests(name)
        if self._marker.uses_batches and (attempt := self._in_batches(name, tests)):
            return attempt
        self._runner.close()
        return self._call_by_call(name, tests)

    def _in_batches(self, name: str, tests: dict[str, list[Any]]) -> _Attempt | None:
        """None if anything at all went wrong."""
        batch = Batch(self._runner)
        answer = Answer(name, self._runner, self._context, batch)
        self._runner.begin_exercise()
        in_order = [test for each in tests.values() for test in each]
        if any(self._suites.outcome_of(test, answer) for test in in_order) or not batch.holds():
            return None
        # Calls refer to their history, so they would keep their arrays until a collection.
        answer.history.clear()
        return _Attempt(answer, {check: PASSED if tests[check] else HIDDEN for check in tests})

    def _call_by_call(self, name: str, by_check: dict[str, list[Any]]) -> _Attempt:
        attempt = _Attempt(Answer(name, self._runner, self._context))
        for check, tests in by_check.items():
            for test in tests:
                if failure := self._suites.run(test, attempt.answer):
                    attempt.failures.setdefault(check, []).append(failure)
                    attempt.fails_in_public |= _is_public(test)
                    # The check's other tests still give evidence for the diagnosis.
                    if check == METHOD or _limit(failure):
                        break
            has_failed = check in attempt.failures
            attempt.statuses[check] = FAILED if has_failed else PASSED if tests else HIDDEN
            if VALUES in attempt.failures or len(attempt.limits) > 1:
                break
        return attempt

    def _own_attempt(self, name: str) -> _Attempt:
        if name not in self._own_attempts:
            self._own_attempts[name] = self._attempt(name)
        return self._own_attempts[name]

    def _status_without_running(self, name: str) -> str | None:
        result = unrunnable(self._course.exercises[name], 0, self._program)
        return result.status if result else None

    def _used_prerequisites(self, name: str) -> list[str]:
        """Those that the student's code refers to, and for which a reference may stand in: the
        ones that were attempted, and the ones from earlier weeks."""
        mentioned = self._program.uses(name)
        return [
            need
            for need in self._course.prerequisites(name)
            if need in mentioned
            and (need in self._unmarked or self._status_without_running(need) in (None, FAILED))
        ]

    def _is_failing(self, name: str) -> bool:
        if not has_code(self._program, name) or self._would_hang(name):
            return True
        return bool(self._own_attempt(name).failures)

    def _would_hang(self, name: str) -> bool:
        """Whether a prerequisite is known to run out of time: no need to wait for it again."""
        known = self._own_attempts
        hung = {other for other, attempt in known.items() if attempt.ran_out_of_time}
        return bool(hung) and not hung.isdisjoint(self._used_prerequisites(name))

    @contextmanager
    def _borrowing(self, borrowed: list[str]) -> Iterator[None]:
        lender = self._context.reference_runner
        self._runner.borrow(borrowed, lender)
        try:
            yield
        finally:
            self._runner.borrow([], None)
            lender.close()

    def _explained(self, exercise: Exercise, points: float, attempt: _Attempt) -> ExerciseResult:
        failures: dict[str, Failure] = {}
        for check, failed in attempt.failures.items():
            # Imported late, so that a check that passes does not wait for it.
            from iriskit.diagnosis.explain import explain

            mistakes = self._suites.mistakes(exercise.name)
            failures[check] = explain(failed, attempt.answer, mistakes, is_first=not failures)
        result = _result(exercise, points, attempt.statuses, failures)
        result.is_provisional = self._course.is_handout
        result.fails_in_public = attempt.fails_in_public
        if set(attempt.statuses.values()) == {HIDDEN}:
            result.notes.append("This exercise has no public checks, so your code was not run.")
        for call in attempt.answer.history:
            self.course_faults += call.mistakes_that_raised
        # Without this, a failed exercise's arrays would wait for a full garbage collection.
        attempt.answer.history.clear()
        return result

    def mark(self, name: str, points: float) -> ExerciseResult:
        exercise = self._course.exercises[name]
        if result := unrunnable(exercise, points, self._program):
            return result
        can_borrow = not self._course.is_handout
        own = None if can_borrow and self._would_hang(name) else self._own_attempt(name)
        if own and not own.failures:
            return self._explained(exercise, points, own)
        failing = list(filter(self._is_failing, self._used_prerequisites(name)))
        if failing and can_borrow:
            own_score = _score(exercise, points, own.statuses) if own else 0
            with self._borrowing(failing):
                attempt = self._attempt(name)
                if _score(exercise, points, attempt.statuses) >= own_score:
                    return self._with_credit(self._explained(exercise, points, attempt), failing)
        assert own
        return self._with_advice(self._explained(exercise, points, own), failing)

    def _with_credit(self, result: ExerciseResult, borrowed: list[str]) -> ExerciseResult:
        """Say for which prerequisites a reference stood in."""
        result.borrowed = [need for need in borrowed if need not in self._unmarked]
        result.notes += [
            f"This builds on {need}, from an earlier week. Yours is missing or does not pass, "
            "so a correct one was used in its place. That costs you nothing."
            for need in borrowed
            if need in self._unmarked
        ]
        return result

    def _with_advice(self, result: ExerciseResult, failing: list[str]) -> ExerciseResult:
        """Say which other exercises should be done before this one."""
        stubs = {name for name, found in self._program.definitions.items() if found.is_stub}
        unstarted = sorted(stubs & self._program.uses(result.name))
        result.notes += [
            f"This uses your {need}, which fails too: fix that first."
            for need in failing
            if need not in unstarted
        ]
        result.notes += [
            f"This uses {need}, which is not started: write it first." for need in unstarted
        ]
        return result


@dataclass(frozen=True)
class Marker:
    """Marks submissions in this process, with suites that are loaded once."""

    suites: Suites
    context: MarkingContext
    # Without batches the marks are the same, and only slower.
    uses_batches: bool = True
    # To learn what the checks of a handout would say.
    is_public_only: bool = False

    def _best_state(
        self, result: ExerciseResult, runner: Runner, unmarked: Collection[str]
    ) -> ExerciseResult:
        """An answer that fails may work without a missing library, or before a later cell."""
        if result.status != FAILED:
            return result
        causes = {failure.cause.name for failure in result.failures if failure.cause}
        needs_library = "library_not_allowed" in causes
        for state, note in runner.program.second_tries(result.name, needs_library):
            with closing(Runner(runner.launcher, state, runner.seed, runner.spies)) as other:
                earlier = _SubmissionRun(self, other, unmarked).mark(result.name, result.max_score)
            if earlier.score > result.score:
                result = earlier
                result.notes.append(note)
            if result.status == PASSED:
                break
        return result

    def mark(
        self,
        program: Program,
        points: Mapping[str, float],
        seed: int | None = None,
        unmarked: Collection[str] = (),
    ) -> Marks:
        """Raises GraderError if the grader fails; whatever the student's code does is a result."""
        return despite_kills(
            self.context.launcher, lambda: self._mark_once(program, points, seed, unmarked)
        )

    def _mark_once(
        self,
        program: Program,
        points: Mapping[str, float],
        seed: int | None,
        unmarked: Collection[str],
    ) -> Marks:
        seed = program.seed if seed is None else seed
        runner = Runner(self.context.launcher, program, seed, self.context.spies)
        with self.suites.backstop(), closing(runner):
            run = _SubmissionRun(self, runner, unmarked)
            exercises = [run.mark(name, worth) for name, worth in points.items()]
            runner.close()
            exercises = [self._best_state(each, runner, unmarked) for each in exercises]
        warnings = [*program.conflicts, *program.unreadable.values()]
        notes = [*program.notes, *warnings, *skip_notes(runner)]
        total = round(sum(points.values()), 2)
        return Marks(
            results.GRADED,
            total,
            exercises,
            notes=notes,
            warnings=warnings,
            seed=seed,
            course_faults=sorted(set(run.course_faults)),
        )


def with_marker(
    course: Course,
    names: Iterable[str],
    started: Launcher,
    job: Callable[[Marker], T],
) -> T:
    """Give `job` a marker for these exercises."""
    needed = {each for name in names for each in (name, *course.prerequisites(name))}

    def with_loaded(suites: Suites) -> T:
        # pytest, NumPy and the suites stay loaded. A search of them for garbage is wasted, and
        # the last one, as Python ends, would be a tenth of a check's time.
        gc.freeze()
        return job(Marker(suites, context))

    with closing(MarkingContext(course, started)) as context:
        return with_suites(course, sorted(needed), with_loaded)
