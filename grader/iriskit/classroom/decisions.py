"""What an instructor can decide, and which values each kind of decision takes."""

import math
import re
from datetime import datetime
from enum import Enum

import msgspec

from iriskit.classroom import table, times
from iriskit.course.assignment import Assignment
from iriskit.reports.feedback import number

# In a slot, these stand for the whole class and for the whole mark.
EVERYONE = WHOLE = ""
MOST_COMMENT_CHARACTERS = 20_000
MOST_DAYS_LATE = 9999


class Kind(Enum):
    """What a decision does."""

    SCORE = "score"
    # Below 0 it is a deduction.
    BONUS = "bonus"
    COMMENT = "comment"
    LINE_COMMENT = "line comment"
    EXTENSION = "extension"
    HAND_IN_TIME = "hand-in time"
    DAYS_LATE = "days late"
    DEALT_WITH = "dealt with"
    TICK = "tick"
    # These three are for everyone.
    MISTAKE_CREDIT = "credit for a mistake"
    MISTAKE_COMMENT = "comment on a mistake"
    RUBRIC_ITEM = "rubric item"


class RubricItem(msgspec.Struct, frozen=True, tag=True):
    """One line of a rubric. Its points may be below 0."""

    points: float
    text: str


class LineComment(msgspec.Struct, frozen=True, tag=True):
    """A comment on one line of a hand-in. `cell` is 0 outside notebooks."""

    file: str
    line: int
    text: str
    cell: int = 0


Value = bool | float | str | RubricItem | LineComment


class Slot(msgspec.Struct, frozen=True):
    """What a decision is about. A later decision in the same slot takes the earlier one's place.

    `detail` tells apart the slots of one kind. It is the key of a rubric item, a mistake or a
    reason to look. For bonuses and comments it is any label, and those with other labels add up.
    """

    student: str
    item: str
    kind: Kind
    detail: str = ""


class Decision(msgspec.Struct, frozen=True, kw_only=True):
    """One entry of the history. Entries are never changed or deleted."""

    number: int
    # Decisions that were made together share this number, and are undone together.
    action: int
    slot: Slot
    # None withdraws the decision before it.
    value: Value | None
    who: str
    when: datetime
    # "review", "nbgrader", "course", or the path of a sheet.
    via: str
    # The number and the digest of the hand-in that counted then. The digest is empty if the
    # student had handed in nothing, and None if the student was not in the class.
    hand_in: int | None = None
    work: str | None = None
    # What the checks gave for the item then.
    automatic: float | None = None

    def __str__(self) -> str:
        slot, value = self.slot, self.value
        what = slot.kind.value + (f" for {slot.item}" if slot.item else "")
        if value is None:
            return f"{what} withdrawn"
        if slot.kind is Kind.BONUS and isinstance(value, float) and value < 0:
            return f"{what.replace('bonus', 'deduction', 1)}: {number(-value)}"
        if isinstance(value, RubricItem):
            return f"{what}: {value.text} ({number(value.points)})"
        if isinstance(value, LineComment):
            return f"comment on {value.file}, line {value.line}: {value.text}"
        if isinstance(value, bool):
            return what
        return f"{what}: {number(value) if isinstance(value, float) else value}"


def hand_marked_points(assignment: Assignment) -> dict[str, float]:
    """The questions, and the other items that are marked by hand."""
    return assignment.questions | assignment.by_hand


def item_points(assignment: Assignment) -> dict[str, float]:
    """Every part of the mark."""
    return assignment.exercises | hand_marked_points(assignment)


def _number(value: object, what: str, least: float, most: float) -> float:
    try:
        amount = table.number(str(value).replace("−", "-"))
    except ValueError:
        raise ValueError(f"The {what} {value!r} is not a number.") from None
    if not (math.isfinite(amount) and least <= round(amount, 2) <= most):
        raise ValueError(f"The {what} {value} is not from {least:g} to {most:g}.")
    return round(amount, 2)


def _text(value: object) -> str:
    text = re.sub(r"\r\n?", "\n", str(value)).replace("\0", "").strip()
    if len(text) > MOST_COMMENT_CHARACTERS:
        raise ValueError(f"The text has more than {MOST_COMMENT_CHARACTERS:,} characters.")
    return text


def checked(slot: Slot, value: Value | None, assignment: Assignment) -> Value | None:
    """The value as it is stored. Numbers may come as text, and empty text withdraws.

    Raises ValueError with a sentence for the instructor.
    """
    if value is None or value is False or (isinstance(value, str) and not value.strip()):
        return None
    points = item_points(assignment) | {WHOLE: assignment.max_score}
    if slot.item not in points:
        raise ValueError(f"{slot.item} is not part of this assignment.")
    most = points[slot.item]
    match slot.kind:
        case Kind.SCORE | Kind.MISTAKE_CREDIT:
            return _number(value, "score", 0, most)
        case Kind.BONUS:
            return _number(value, "bonus", -assignment.max_score, assignment.max_score)
        case Kind.DAYS_LATE:
            days = _number(value, "number of days", 0, MOST_DAYS_LATE)
            if not days.is_integer():
                raise ValueError(f"The number of days {value} is not a whole number.")
            return days
        case Kind.EXTENSION:
            try:
                times.parse_extension(str(value))
            except ValueError as reason:
                raise ValueError(
                    f"The due date {value!r} is refused: {reason}, or as 2 days."
                ) from None
        case Kind.HAND_IN_TIME:
            try:
                times.parse(str(value))
            except ValueError as reason:
                raise ValueError(f"The time {value!r} is refused: {reason}.") from None
        case Kind.TICK | Kind.DEALT_WITH:
            return True
        case Kind.RUBRIC_ITEM:
            assert isinstance(value, RubricItem)
            if not value.text.strip():
                raise ValueError("A rubric item needs a text.")
            return RubricItem(_number(value.points, "score", -most, most), _text(value.text))
        case Kind.LINE_COMMENT:
            assert isinstance(value, LineComment)
            text = _text(value.text)
            return msgspec.structs.replace(value, text=text) if text else None
    return _text(value)
