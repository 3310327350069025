"""Notices that a download and the assignment's exercises do not belong together."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath

import msgspec

from iriskit.classroom.people import Attempt, Seat
from iriskit.classroom.record import Record
from iriskit.classroom.settings import Settings
from iriskit.classroom.signatures import signatures_of
from iriskit.course.assignment import ASSIGNMENT_FILE, Assignment
from iriskit.course.model import Course
from iriskit.errors import UserError
from iriskit.result import GRADED, MISSING

# Fewer students than this may all have left out the same exercises by chance.
SMALLEST_CLASS = 3
# Enough to tell what a download is about.
MOST_HAND_INS_READ = 20


def _other_answers(record: Record, course: Course, attempts: Sequence[Attempt]) -> list[list[str]]:
    """For each hand-in that answers any exercises of the course, their names."""
    found = (
        list(signatures_of(record.work(attempt.work).files, course, course.exercises))
        for attempt in attempts[:MOST_HAND_INS_READ]
    )
    return [names for names in found if names]


def doubt_download(
    record: Record,
    course: Course,
    settings: Settings,
    path: Path,
    new: list[Attempt],
    seats: list[Seat],
) -> str:
    """For a download with none of the exercises. Gives a remark, or refuses it.

    `new` are those of its hand-ins that the class did not have.
    """
    doubt = f"No hand-in in {path} has any of this assignment's exercises. Is it another week's?"
    summaries = record.summaries()
    # An LMS gives each week's download the same name, so one may have taken another's place.
    staying = {attempt.number for seat in seats for attempt in seat.attempts}
    if not staying.issuperset(each.hand_in for each in summaries if each.earned and each.hand_in):
        raise UserError(f"{doubt} It would take away marks, so nothing was changed.")
    if record.is_empty and not settings.handout:
        return doubt
    others = [
        names
        for names in _other_answers(record, course, new)
        if settings.assignment.exercises.keys().isdisjoint(names)
    ]
    marked = {each.student.id for each in summaries if each.score is not None}
    numbers = {attempt.number for attempt in new}
    gives_a_zero = any(
        seat.counted and seat.counted.number in numbers and seat.student.id not in marked
        for seat in seats
    )
    if len(others) > 1 or (others and gives_a_zero):
        raise UserError(
            f"{doubt} It has answers to {', '.join(others[0][:3])}, so nothing was changed. "
            "If a student really handed in the wrong work, give their score with --adjust."
        )
    return doubt


def refuse_later_week(
    record: Record,
    course: Course,
    settings: Settings,
    path: Path,
    new: list[Attempt],
    seats: list[Seat],
) -> None:
    """A later week's files may hold this week's answers too, and would then displace them.

    Such a download is about as large as the class, and answers something that the class did not.
    """
    numbers = {attempt.number for attempt in new}
    earlier = [a for seat in seats for a in seat.attempts[:1] if a.number not in numbers]
    is_whole_class = SMALLEST_CLASS <= len(earlier) < 2 * len(new)
    if not (settings.handout and is_whole_class):
        return
    expected = {*settings.assignment.exercises, *settings.assignment.unmarked}
    expected.update(*_other_answers(record, course, earlier))
    answers = _other_answers(record, course, new)
    others = Counter(name for names in answers for name in names if name not in expected)
    for name, count in others.most_common(1):
        if count >= SMALLEST_CLASS and count > len(answers) / 2:
            raise UserError(
                f"Most hand-ins in {path} answer {name}, which is not in this assignment. Is it "
                "another week's? Nothing was changed. If it is meant to take the place of the "
                "earlier download, --remove that one in the same command."
            )


def _digest_of_terms(assignment: Assignment) -> str:
    """Of all that can change a mark."""
    terms = msgspec.json.encode(msgspec.structs.replace(assignment, title=""), order="sorted")
    return hashlib.sha256(terms).hexdigest()[:16]


@lru_cache(maxsize=16)
def _terms_of_file(content: bytes) -> str:
    try:
        return _digest_of_terms(msgspec.toml.decode(content, type=Assignment))
    except (msgspec.DecodeError, ValueError, RecursionError):
        return ""


def terms_in(files: Mapping[str, bytes]) -> str:
    """What `Envelope.terms` holds. A student may have edited the file, so it is only a sign."""
    paths = (path for path in files if PurePosixPath(path).name == ASSIGNMENT_FILE)
    return next((_terms_of_file(files[path]) for path in paths), "")


def doubt_default_exercises(record: Record, settings: Settings, seats: list[Seat]) -> str:
    """For a class whose exercises no one chose. Gives a remark or "", or refuses.

    A stub counts as defined, so work that was only left undone raises no doubt.
    """
    names, expected = settings.assignment.exercises, ("", _digest_of_terms(settings.assignment))
    hand_ins = {seat.counted.number: seat.counted for seat in seats if seat.counted}.values()
    has_other_terms = sum(a.envelope.terms not in expected for a in hand_ins) > len(hand_ins) / 2
    undefined, readable = set(names), 0
    for attempt in hand_ins:
        result = record.result(attempt.work, settings.marking_key)
        if result and result.marks.status == GRADED:
            readable += 1
            undefined &= {each.name for each in result.marks.exercises if each.status == MISSING}
        if not undefined:
            break
    signs = [f"the hand-ins have an {ASSIGNMENT_FILE} with other terms"] if has_other_terms else []
    if undefined and readable:
        first = next(name for name in names if name in undefined)
        signs.append(f"no hand-in defines {len(undefined)} of them, such as {first}")
    if not signs:
        return ""
    doubt = (
        f"No exercises were chosen, so the {len(names)} of the core track apply. "
        f"But {', and '.join(signs)}."
    )
    if has_other_terms or readable >= SMALLEST_CLASS:
        raise UserError(
            f"{doubt} No marks were written. Name the folder that you handed out with --handout, "
            "or choose with --only or --track. If all of them are meant, give --track core."
        )
    return f"{doubt} Before you upload these marks, run again with --handout or --track core."
