"""Proves a course: its references, stubs, examples, lessons, mistakes and known answers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

from iriskit.checks.mistakes import Mistake
from iriskit.course import lessons, statements
from iriskit.course.known import (
    REFERENCE,
    RIGHT,
    STUB,
    WRONG,
    Known,
    causes_with_examples,
    files_with,
    known_answers,
)
from iriskit.course.model import Course
from iriskit.diagnosis import examples
from iriskit.diagnosis.wording import counted, listed
from iriskit.errors import UserError
from iriskit.grading import pool
from iriskit.grading.marker import Marker, with_marker
from iriskit.result import GRADED, NOT_STARTED, PASSED, ExerciseResult, Marks
from iriskit.submission.program import build
from iriskit.supervisor.launch import launcher

# An honest answer that passes an exercise's public checks keeps at least this share of it.
KEPT_AFTER_PUBLIC = 0.75


@dataclass(frozen=True)
class Fault:
    """Something that is not as the author says. `result` shows it, if marking found it."""

    text: str
    result: ExerciseResult | None = None


@dataclass
class Verification:
    """What `verify` tried, and what it found."""

    answers: list[Known]
    faults: list[Fault] = field(default_factory=list)

    @property
    def summary(self) -> str:
        kinds = Counter(answer.kind for answer in self.answers)
        nouns = {
            REFERENCE: "reference",
            STUB: "stub",
            RIGHT: "right alternative",
            WRONG: "wrong answer",
        }
        tried = listed(counted(kinds[kind], noun) for kind, noun in nouns.items())
        return f"{tried}: {len(self.faults)} not as expected."


def answers_to_verify(course: Course, names: Iterable[str]) -> list[Known]:
    if course.is_handout:
        raise UserError("This is a handout: it has no references or hidden suites to verify.")
    return [answer for name in names for answer in known_answers(course, name)]


def misjudgement(answer: Known, marks: Marks) -> Fault | None:
    """How the marks of a known answer differ from what its author expects."""
    if marks.status != GRADED:
        return Fault(f"can't be marked: {marks.reason}")
    own, *others = marks.exercises
    if answer.kind == STUB:
        is_blank = (own.status, own.score) == (NOT_STARTED, 0)
        return None if is_blank else Fault("is not seen as not started")
    if answer.kind != WRONG:
        return None if own.status == PASSED else Fault("fails", own)
    if hurt := [other.name for other in others if other.status != PASSED]:
        return Fault(f"also costs {', '.join(hurt)}, which may lack it under `needs`")
    if own.score == own.max_score:
        return Fault("loses no points")
    if answer.score not in (None, own.score):
        return Fault(f"gets {own.score:g} points, not {answer.score:g}", own)
    given = own.cause.name if own.cause else "no cause"
    return None if given == answer.cause else Fault(f"is told {given}, not {answer.cause}", own)


def _jobs(
    course: Course, answers: list[Known], n_seeds: int
) -> Iterator[tuple[tuple[Known, int], pool.Job]]:
    references = build(course.solution_files(), course.chapter_of)
    uses = {answer.exercise: references.uses(answer.exercise) for answer in answers}
    for answer in answers:
        files = files_with(course, [answer])
        for seed in range(n_seeds):
            names = [answer.exercise]
            # One seed shows whether a mistake spills over into the exercises that build on it.
            if answer.kind == WRONG and seed == 0:
                names += [name for name in uses if answer.exercise in uses[name]]
            points = {name: course.exercises[name].points for name in names}
            yield (answer, seed), pool.Job(files, points, seed)


def _mistakes_with_no_example(marker: Marker, names: list[str]) -> Iterator[Fault]:
    """One example is enough for a mistake that several exercises share."""
    course, mistakes = marker.context.course, marker.suites.mistakes
    shown: set[Mistake] = set()
    for name in course.exercises:
        causes = causes_with_examples(course, name)
        shown.update(mistake for mistake in mistakes(name) if mistake.name in causes)
    for name in names:
        for mistake in mistakes(name):
            if mistake not in shown:
                shown.add(mistake)
                yield Fault(
                    f"{mistake.place}: the mistake {mistake.name} has no example. Add a [[wrong]] "
                    f'answer with cause = "{mistake.name}" to grader/answers/{name}.toml.'
                )


def _cliffs(marker: Marker, results: dict[Known, ExerciseResult]) -> Iterator[Fault]:
    """Honest answers that pass the public checks, and then lose too much to the hidden ones."""
    course, public_marker = marker.context.course, replace(marker, is_public_only=True)
    for answer, result in results.items():
        has_public_suite = course.suite_files(answer.exercise)[0].parent.name == "public"
        keeps_enough = result.score >= round(KEPT_AFTER_PUBLIC * result.max_score, 2)
        if keeps_enough or result.fails_in_public or answer.is_dishonest or not has_public_suite:
            continue
        # Marking stopped at a hidden failure, so some public tests may not have run.
        program = build(files_with(course, [answer]), course.chapter_of)
        (in_public,) = public_marker.mark(program, {answer.exercise: 1}, seed=0).exercises
        if in_public.status == PASSED:
            yield Fault(
                f"{answer.label} passes the public checks, but keeps only {result.score:g} of "
                f"{result.max_score:g} points. Add a public test that catches it, or give its "
                "rule a check of its own",
                result,
            )


def verify(
    course: Course,
    answers: list[Known],
    n_seeds: int = 1,
    n_processes: int | None = None,
    advance: Callable[[], None] = lambda: None,
) -> Verification:
    """`advance` is called after each answer, on each seed."""
    names = list(dict.fromkeys(answer.exercise for answer in answers))
    found = Verification(answers)
    texts = statements.faults(course, names)
    texts += lessons.faults(course, (course.chapter_of[name] for name in names))
    misjudged: dict[Known, Fault] = {}
    scores: dict[Known, set[float]] = defaultdict(set)
    wrong_results: dict[Known, ExerciseResult] = {}

    def mark_answers(marker: Marker) -> None:
        setup = pool.Setup(course.root, tuple(names), "preferred")
        jobs = _jobs(course, answers, n_seeds)
        for (answer, seed), marks in pool.mark_all(setup, jobs, n_processes):
            texts.extend(marks.course_faults)
            scores[answer].update(result.score for result in marks.exercises[:1])
            if fault := misjudgement(answer, marks):
                text = f"{answer.label} (seed {seed}) {fault.text}"
                misjudged.setdefault(answer, replace(fault, text=text))
            elif answer.kind == WRONG and seed == 0:
                wrong_results[answer] = marks.exercises[0]
            advance()
        for answer in answers:
            if answer in misjudged:
                found.faults.append(misjudged[answer])
            elif len(scores[answer]) > 1:
                text = f"{answer.label} gets {sorted(scores[answer])} on different seeds"
                found.faults.append(Fault(text))
        found.faults += _mistakes_with_no_example(marker, names)
        found.faults += _cliffs(
            marker, {a: wrong_results[a] for a in answers if a in wrong_results}
        )

    # All suites are loaded, because the example of a shared mistake may be another exercise's.
    with closing(launcher("preferred", course.libraries)) as started:
        with_marker(course, course.exercises, started, mark_answers)
        if set(names) == set(course.exercises):
            texts += examples.faults(started)
    found.faults[:0] = map(Fault, sorted(set(texts)))
    return found
