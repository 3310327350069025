"""A student's mark. It is one pure function of the result, the decisions and the late rule."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

import msgspec

from iriskit.classroom import attention, times
from iriskit.classroom.attention import Reason
from iriskit.classroom.decisions import WHOLE, Decision, Kind, RubricItem, item_points
from iriskit.classroom.late import days_after_extension, late_rule
from iriskit.classroom.people import Envelope, Seat, Student
from iriskit.course.assignment import Assignment
from iriskit.course.model import METHOD, VALUES
from iriskit.reports.feedback import number
from iriskit.result import GRADED, METHOD_CAP, ExerciseResult, Failure, Marks

T = TypeVar("T")

NO_SUBMISSION, INCOMPLETE = "no submission", "incomplete"
EXERCISE, QUESTION, BY_HAND = "exercise", "question", "by hand"
# These judge one hand-in, so a later hand-in puts them in doubt.
ABOUT_THE_WORK = (Kind.SCORE, Kind.BONUS, Kind.TICK, Kind.HAND_IN_TIME, Kind.DAYS_LATE)


class Item(msgspec.Struct, kw_only=True):
    """One part of a mark: an exercise, a question, or something else that is marked by hand."""

    name: str
    kind: str
    max_score: float
    # None until it is marked.
    score: float | None = None
    # What the checks gave, and their verdict. Only an exercise that was checked has them.
    automatic: float | None = None
    status: str = ""
    # The key of each mistake in it, with what the student was told.
    mistakes: dict[str, str] = {}
    # The keys of the rubric items that apply.
    ticks: list[str] = []
    # How the score came about, where a decision had a part in it.
    account: list[str] = []
    comment: str = ""


class Standing(msgspec.Struct, kw_only=True):
    """The part of a mark that is small enough to load for a whole term."""

    student: Student
    status: str
    # None if there is no mark yet. Then nothing is uploaded.
    score: float | None
    comment: str


class Summary(Standing, kw_only=True):
    """The part of a mark that is small enough to load for a whole class."""

    # Of the hand-in that counts.
    envelope: Envelope | None
    hand_in: int | None
    work: str
    max_score: float
    # The sum of the items that are marked, before any penalty.
    earned: float
    penalty: float
    bonus: float
    submitted: datetime | None
    extension: str
    days_late: int
    is_set_by_hand: bool
    has_decisions: bool
    items: dict[str, Item]
    reasons: list[Reason]

    @property
    def late(self) -> str:
        if self.days_late:
            return "1 day" if self.days_late == 1 else f"{self.days_late} days"
        return "flagged by the LMS" if self.envelope and self.envelope.is_flagged_late else ""

    @property
    def attention(self) -> list[str]:
        """Why the instructor should still look at this student."""
        return [reason.text for reason in self.reasons if not reason.is_dealt_with]

    @property
    def is_absent(self) -> bool:
        """The student is on the roster, and that is all that is known."""
        return self.hand_in is None and not self.has_decisions


class Mark(Summary, kw_only=True):
    """One student's mark, with all that a page says about it."""

    # The automatic result.
    marks: Marks | None
    # Its exercises, with the final scores, and with the accounts and comments as notes.
    exercises: list[ExerciseResult]
    # For the student: how the total came about.
    account: list[str]
    # For the student: about the files.
    notes: list[str]
    # This student's own that are in force, and those of them that judged an earlier hand-in.
    decisions: list[Decision]
    outdated: list[Decision]

    def summary(self) -> Summary:
        return Summary(**{name: getattr(self, name) for name in Summary.__struct_fields__})


def mistake_key(failure: Failure) -> str:
    """Failures of one exercise that have the same key are the same mistake."""
    return failure.group or (failure.cause.name if failure.cause else "unknown")


def counts_down(rubric: Iterable[RubricItem]) -> bool:
    """A rubric of deductions starts from full points. Any other starts from 0."""
    points = [item.points for item in rubric]
    return any(each < 0 for each in points) and not any(each > 0 for each in points)


class _Decided:
    """The decisions that are in force for one student, in the order in which they were made."""

    def __init__(self, decisions: Iterable[Decision], work: str) -> None:
        self.work = work
        self._by_subject: dict[tuple[str, Kind], list[Decision]] = {}
        for decision in decisions:
            subject = (decision.slot.item, decision.slot.kind)
            self._by_subject.setdefault(subject, []).append(decision)

    def all(self, item: str, kind: Kind) -> list[Decision]:
        return self._by_subject.get((item, kind), [])

    def values(self, item: str, kind: Kind, of_type: type[T]) -> dict[str, T]:
        """By the detail of their slots."""
        found = self.all(item, kind)
        return {each.slot.detail: each.value for each in found if isinstance(each.value, of_type)}

    def value(self, item: str, kind: Kind, of_type: type[T]) -> T | None:
        return self.values(item, kind, of_type).get("")

    def is_outdated(self, decision: Decision) -> bool:
        return decision.work not in (None, self.work)

    def score(self, item: str, automatic: float | None, otherwise: float | None) -> float | None:
        """The score that was set by hand. It gives way to a later hand-in that does better."""
        for decision in self.all(item, Kind.SCORE):
            assert isinstance(decision.value, float)
            has_improved = automatic is not None and automatic > (decision.automatic or 0)
            is_lower = otherwise is not None and decision.value < otherwise
            if not (self.is_outdated(decision) and has_improved and is_lower):
                return decision.value
        return None

    def comment(self, item: str, first: Iterable[str] = ()) -> str:
        comments = [*first, *self.values(item, Kind.COMMENT, str).values()]
        return "\n".join(dict.fromkeys(comments))


def _with_credit(result: ExerciseResult, credits: dict[str, float]) -> float:
    """A credit is the score of an answer that has this mistake alone. Others still cost."""
    most, costs = result.max_score, dict[str, float]()
    for check in result.checks:
        if check.failure:
            key = mistake_key(check.failure)
            cost = {VALUES: most, METHOD: most * (1 - METHOD_CAP)}.get(check.name, check.points)
            costs[key] = costs.get(key, 0) + cost
    if costs.keys().isdisjoint(credits):
        return result.score
    lost = sum(min(cost, max(most - credits.get(key, 0), 0)) for key, cost in costs.items())
    return max(result.score, round(most - lost, 2))


def _bonus_sentence(amount: float) -> str:
    if amount < 0:
        return f"Your instructor took off {number(-amount)}."
    return f"Your instructor gave a bonus of {number(amount)}."


def _apply_result(item: Item, result: ExerciseResult, decided: _Decided) -> None:
    item.automatic, item.status = result.score, result.status
    for failure in result.failures:
        told = failure.cause.text if failure.cause else failure.problem
        item.mistakes.setdefault(mistake_key(failure), told)
    item.score = _with_credit(result, decided.values(item.name, Kind.MISTAKE_CREDIT, float))
    if item.score != result.score:
        item.account.append(
            f"Your instructor gave credit for this mistake; the checks gave {number(result.score)}."
        )


def _apply_rubric(item: Item, decided: _Decided) -> None:
    rubric = decided.values(item.name, Kind.RUBRIC_ITEM, RubricItem)
    item.ticks = [key for key in decided.values(item.name, Kind.TICK, bool) if key in rubric]
    if item.ticks:
        start = item.max_score if counts_down(rubric.values()) else 0.0
        total = start + sum(rubric[key].points for key in item.ticks)
        item.score = round(min(max(total, 0.0), item.max_score), 2)
        item.account += [f"{rubric[key].text} ({rubric[key].points:+g})" for key in item.ticks]


def _item(
    name: str, kind: str, most: float, result: ExerciseResult | None, decided: _Decided
) -> Item:
    item = Item(name=name, kind=kind, max_score=most)
    if result:
        _apply_result(item, result, decided)
    elif kind != EXERCISE:
        _apply_rubric(item, decided)
    if (by_hand := decided.score(name, item.automatic, item.score)) is not None:
        item.score = min(by_hand, most)
        if result:
            was = number(result.score)
            item.account = [f"Your instructor set this mark by hand; the checks gave {was}."]
        elif item.ticks:
            item.account.append("Your instructor set this mark by hand.")
    bonuses = decided.values(name, Kind.BONUS, float).values()
    if item.score is not None and bonuses:
        item.score = max(round(item.score + sum(bonuses), 2), 0.0)
        item.account += map(_bonus_sentence, bonuses)
    on_mistakes = decided.values(name, Kind.MISTAKE_COMMENT, str)
    item.comment = decided.comment(
        name, (on_mistakes[k] for k in item.mistakes if k in on_mistakes)
    )
    return item


def _final_result(result: ExerciseResult, item: Item) -> ExerciseResult:
    notes = [*result.notes, *item.account]
    if item.comment:
        notes.append(f"Your instructor writes: {item.comment}")
    return replace(result, score=item.score or 0.0, notes=notes)


def _apply_late_rule(mark: Mark, assignment: Assignment, decided: _Decided) -> None:
    rule = late_rule(assignment.due, assignment.late_penalty)
    if time := decided.value(WHOLE, Kind.HAND_IN_TIME, str):
        mark.submitted = times.parse(time)
    if rule:
        mark.extension = mark.extension or rule.as_extension(mark.student.extension)
        mark.account.append(f"The deadline was {times.show(rule.due)}.")
        if mark.extension:
            extended = times.show(rule.due_with(mark.extension))
            mark.account.append(f"You had an extension until {extended}.")
        if mark.submitted:
            shown = mark.submitted
            if shown.tzinfo:
                shown = shown.astimezone(rule.due.tzinfo)
            mark.account.append(f"You handed in at {times.show(shown)}.")
            mark.days_late = rule.days_late(mark.submitted, mark.extension)
    if (days := decided.value(WHOLE, Kind.DAYS_LATE, float)) is not None:
        mark.days_late = int(days)
        mark.account.append(f"Your instructor set the number of days late to {mark.days_late}.")
        if mark.extension and mark.days_late:
            mark.days_late = days_after_extension(mark.days_late, mark.extension, rule)
            mark.account.append(f"With your extension, that number is {mark.days_late}.")
    share = min(mark.days_late * assignment.late_penalty / 100, 1)
    mark.penalty = round(mark.earned * share, 2)


def _add_up(mark: Mark, decided: _Decided) -> None:
    unmarked = [item.name for item in mark.items.values() if item.score is None]
    total = None if unmarked else round(mark.earned - mark.penalty, 2)
    by_hand = decided.score(WHOLE, automatic_score(mark, WHOLE), total)
    if by_hand is not None:
        total, mark.penalty, mark.is_set_by_hand = min(by_hand, mark.max_score), 0.0, True
        mark.account.append("Your instructor set this mark by hand.")
    if mark.penalty:
        lost, earned = number(mark.penalty), number(mark.earned)
        mark.account.append(f"Handed in {mark.late} late, which costs {lost} of {earned} points.")
    bonuses = decided.values(WHOLE, Kind.BONUS, float).values()
    mark.bonus = round(sum(bonuses, 0.0), 2)
    mark.account += map(_bonus_sentence, bonuses)
    if total is not None:
        mark.score = max(round(total + mark.bonus, 2), 0.0)
    elif mark.status == GRADED:
        mark.status = INCOMPLETE
        mark.account.append(f"Not marked yet: {', '.join(unmarked)}.")


def automatic_score(summary: Summary, item: str) -> float | None:
    """What the checks gave for an item, or for all of them."""
    found = [
        each.automatic
        for each in summary.items.values()
        if each.automatic is not None and item in (WHOLE, each.name)
    ]
    return round(sum(found), 2) if found else None


def compute_mark(
    seat: Seat, marks: Marks | None, decisions: Sequence[Decision], assignment: Assignment
) -> Mark:
    """`decisions` are those in force: the student's own, and those for everyone."""
    counted, student = seat.counted, seat.student
    envelope = counted.envelope if counted else None
    decided = _Decided(decisions, counted.work if counted else "")
    results = {result.name: result for result in marks.exercises} if marks else {}
    kinds = dict.fromkeys(assignment.questions, QUESTION)
    kinds |= dict.fromkeys(assignment.by_hand, BY_HAND)
    items = {
        name: _item(name, kinds.get(name, EXERCISE), most, results.get(name), decided)
        for name, most in item_points(assignment).items()
    }
    own = [decision for decision in decisions if decision.slot.student]
    mark = Mark(
        student=student,
        envelope=envelope,
        hand_in=counted.number if counted else None,
        work=decided.work,
        status=marks.status if marks else NO_SUBMISSION,
        score=None,
        max_score=assignment.max_score,
        earned=round(sum((item.score or 0.0 for item in items.values()), 0.0), 2),
        penalty=0.0,
        bonus=0.0,
        submitted=envelope.submitted if envelope else None,
        extension=decided.value(WHOLE, Kind.EXTENSION, str) or "",
        days_late=0,
        is_set_by_hand=False,
        has_decisions=bool(own),
        comment=decided.comment(WHOLE),
        items=items,
        reasons=[],
        marks=marks,
        exercises=[_final_result(result, items[name]) for name, result in results.items()],
        account=[],
        notes=[*(envelope.notes if envelope else ()), *(marks.notes if marks else ())],
        decisions=own,
        outdated=[],
    )
    if counted and len(attempts := [a for a in seat.attempts if not a.is_replaced]) > 1:
        which = "the latest" if counted == attempts[-1] else "the latest with these exercises"
        mark.notes.insert(0, f"Of your {len(attempts)} hand-ins, {which} was marked.")
    _apply_late_rule(mark, assignment, decided)
    _add_up(mark, decided)
    mark.outdated = [
        decision
        for decision in own
        if decision.slot.kind in ABOUT_THE_WORK and decided.is_outdated(decision)
    ]
    mark.reasons = attention.reasons(mark, seat, assignment)
    return mark
