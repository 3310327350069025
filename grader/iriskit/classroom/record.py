"""The record of a class: its settings, hand-ins, results and decisions."""

import getpass
import hashlib
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from iriskit.classroom import database
from iriskit.classroom.changes import Change, Step, changes_in, score_of
from iriskit.classroom.database import Damaged, encode, pack, unpack
from iriskit.classroom.decisions import EVERYONE, Decision, Kind, Slot, Value, checked
from iriskit.classroom.history import History
from iriskit.classroom.mark import Mark, Standing, Summary, automatic_score, compute_mark
from iriskit.classroom.people import Seat
from iriskit.classroom.settings import Settings
from iriskit.errors import UserError
from iriskit.result import GRADER_ERROR, Marks

T = TypeVar("T")

# Ways in which a decision comes, other than in a sheet.
REVIEW, NBGRADER, COURSE = "review", "nbgrader", "course"
WORDS_ONLY = (Kind.COMMENT, Kind.LINE_COMMENT, Kind.MISTAKE_COMMENT, Kind.DEALT_WITH)


class Work(msgspec.Struct):
    """The files of a hand-in. `reason` says why it has no code, if it has none."""

    files: dict[str, bytes] = {}
    prose: dict[str, bytes] = {}
    reason: str = ""

    @property
    def size(self) -> int:
        return sum(map(len, (self.files | self.prose).values()))

    def digest(self) -> str:
        digest = hashlib.sha256(ascii(self.reason).encode())
        for name, content in sorted((self.files | self.prose).items()):
            digest.update(ascii((name, len(content))).encode() + content)
        return digest.hexdigest()


class Outline(msgspec.Struct, kw_only=True):
    """The part of a result that every run needs for the whole class."""

    # After a fault of the grader, the work is marked again.
    is_grader_error: bool = False
    has_exercises: bool = False
    # For the search for copies.
    signatures: dict[str, str] = {}


class Result(Outline):
    """What marking made of a work."""

    marks: Marks


class Edit(NamedTuple):
    """A decision to make. `seen` is the version of the slot that its maker saw, if that matters."""

    slot: Slot
    value: Value | None
    seen: int | None = None


class Conflict(UserError):
    """Someone else decided first, or another hand-in came. Nothing was saved."""


class BadValue(UserError):
    """The value does not suit its slot. Nothing was saved."""

    def __init__(self, slot: Slot, message: str) -> None:
        super().__init__(message)
        self.slot = slot


def _user_name() -> str:
    with suppress(OSError, KeyError, ImportError):
        return getpass.getuser()
    return "instructor"


def _sort_key(student: str) -> str:
    """Puts s2 before s10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), student.casefold()) + "\t" + student


def _now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


def stamp_of(packed_settings: bytes, mark: Mark) -> str:
    """A text that changes whenever the student's pages would."""
    return hashlib.sha256(packed_settings + encode(mark)).hexdigest()


class Record(History):
    """An open record, for one thread. Other threads and processes may have it open too."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        super().__init__(connection)
        self.folder = folder
        # The students whose marks the open transaction may change, with the decisions that do it.
        self._touched: dict[str, list[str]] = {}

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Everything that is read inside is from one moment. Keep it short: writers wait."""
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN")
        try:
            yield
        finally:
            self.connection.rollback()

    @contextmanager
    def transaction(self, is_seen: bool = False) -> Iterator[None]:
        """Saves all that happens inside, with the marks that follow from it, or saves nothing.

        The next `grade` lists the marks that changed, unless the instructor sees them change.
        """
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN IMMEDIATE")
        try:
            yield
            self._update_marks(is_seen)
            self.connection.commit()
        finally:
            self._touched.clear()
            self.connection.rollback()

    # Facts

    def fact(self, name: str, of_type: type[T]) -> T | None:
        found = self._column("SELECT value FROM facts WHERE name = ?", name)
        return unpack(found[0], of_type) if found else None

    def save_fact(self, name: str, value: object) -> None:
        """None removes it."""
        if value is None:
            self._rows("DELETE FROM facts WHERE name = ?", name)
        else:
            self._rows("REPLACE INTO facts VALUES (?, ?)", name, pack(value))

    @property
    def is_empty(self) -> bool:
        """No run of `grade` has finished yet."""
        return self.fact("settings", Settings) is None

    @property
    def settings(self) -> Settings:
        settings = self.fact("settings", Settings)
        assert settings
        return settings

    def save_settings(self, settings: Settings) -> None:
        with self.transaction():
            if database.as_stored(settings) != self.fact("settings", Settings):
                self.save_fact("settings", settings)
                self._touch(self.ids())

    # Works and results

    def work(self, digest: str) -> Work:
        found = self._column("SELECT content FROM works WHERE digest = ?", digest)
        return unpack(found[0], Work) if found else Work()

    def has_work(self, digest: str) -> bool:
        """A damaged one does not count, so giving its download again mends it."""
        with suppress(Damaged):
            return self.work(digest) != Work()
        return False

    def save_works(self, works: Mapping[str, Work]) -> None:
        with self.transaction():
            for digest, work in works.items():
                self._rows("REPLACE INTO works VALUES (?, ?)", digest, pack(work))

    def _result_as(self, of_type: type[T], work: str, marking_key: str | None) -> T | None:
        query = "SELECT result FROM results WHERE work = ? AND marking_key = ifnull(?, marking_key)"
        for content in self._column(query + " ORDER BY rowid DESC", work, marking_key):
            with suppress(Damaged):
                return unpack(content, of_type)
        return None

    def result(self, work: str, marking_key: str | None = None) -> Result | None:
        """None if there is none, or it is damaged. With no key, the last that was stored."""
        return self._result_as(Result, work, marking_key)

    def outline(self, work: str, marking_key: str) -> Outline | None:
        """Several times quicker to read than the whole result."""
        return self._result_as(Outline, work, marking_key)

    def save_result(self, work: str, marking_key: str, result: Result) -> None:
        """Marks follow it at the next `save_seats`, which may be that of a later run."""
        self._rows("REPLACE INTO results VALUES (?, ?, ?)", work, marking_key, pack(result))
        self._rows("REPLACE INTO new_results VALUES (?)", work)

    def drop_outdated_results(self, current_key: str, lasting_key: str) -> None:
        """An attempt that no longer counts is not marked again, so it keeps its old result."""
        self._rows(
            "DELETE FROM results WHERE marking_key NOT IN (?1, ?2) "
            "AND work IN (SELECT work FROM results WHERE marking_key = ?1)",
            current_key,
            lasting_key,
        )

    # Students

    def ids(self) -> list[str]:
        return self._column("SELECT id FROM seats ORDER BY sort_key")

    def neighbours(self, student: str) -> tuple[str | None, str | None]:
        """The ids before and after this one."""
        before, after = (
            self._column(f"SELECT id FROM seats WHERE {clause} LIMIT 1", _sort_key(student))
            for clause in ("sort_key < ? ORDER BY sort_key DESC", "sort_key > ? ORDER BY sort_key")
        )
        return next(iter(before), None), next(iter(after), None)

    def seat(self, student: str) -> Seat | None:
        found = self._column("SELECT seat FROM seats WHERE id = ?", student)
        return unpack(found[0], Seat) if found else None

    def seats(self) -> list[Seat]:
        """Without any that are damaged. `grade` makes those again."""
        seats = []
        for content in self._column("SELECT seat FROM seats ORDER BY sort_key"):
            with suppress(Damaged):
                seats.append(unpack(content, Seat))
        return seats

    def save_seats(self, seats: Iterable[Seat]) -> None:
        """These become the whole class."""
        with self.transaction():
            marked_again = set(self._column("SELECT work FROM new_results"))
            self._rows("DELETE FROM new_results")
            stored = dict(self._rows("SELECT id, seat FROM seats"))
            for seat in seats:
                student, content = seat.student.id, pack(seat)
                is_changed = stored.pop(student, None) != content
                if is_changed or (seat.counted and seat.counted.work in marked_again):
                    query = "REPLACE INTO seats VALUES (?, ?, ?)"
                    self._rows(query, student, _sort_key(student), content)
                    self._touch([student])
            for student in stored:
                self._rows("DELETE FROM seats WHERE id = ?", student)
            self._touch(stored)

    # Marks

    def mark(self, student: str) -> Mark | None:
        """None if there is no such student."""
        with self.snapshot():
            return self._mark(student, self.settings, self.decisions(EVERYONE))

    def _mark(self, student: str, settings: Settings, shared: list[Decision]) -> Mark | None:
        seat, marks = self.seat(student), None
        if not seat:
            return None
        if seat.counted:
            result = self.result(seat.counted.work, settings.marking_key)
            reason = "Its stored result is damaged. Run `iriskit grade` to mark it again."
            marks = result.marks if result else Marks(GRADER_ERROR, 0, reason=reason)
        return compute_mark(seat, marks, shared + self.decisions(student), settings.assignment)

    def summary(self, student: str) -> Summary | None:
        for content in self._column("SELECT summary FROM summaries WHERE id = ?", student):
            with suppress(Damaged):
                return unpack(content, Summary)
        return None

    def _summaries_as(self, of_type: type[T]) -> list[T]:
        query = "SELECT id, summary FROM seats JOIN summaries USING (id) ORDER BY sort_key"
        found = []
        for student, content in self._rows(query):
            try:
                found.append(unpack(content, of_type))
            except Damaged:
                if mark := self.mark(student):
                    found.append(unpack(pack(mark), of_type))
        return found

    def summaries(self) -> list[Summary]:
        """The whole class, in the order of its ids."""
        return self._summaries_as(Summary)

    def standings(self) -> list[Standing]:
        """The same, with less about each student."""
        return self._summaries_as(Standing)

    def stamps(self) -> dict[str, str]:
        """By student. See `stamp_of`."""
        return dict(self._rows("SELECT id, stamp FROM summaries"))

    def with_mistake(self, exercise: str, mistake: str) -> list[str]:
        return self._column(
            "SELECT student FROM mistakes JOIN seats ON id = student "
            "WHERE exercise = ? AND mistake = ? ORDER BY sort_key",
            exercise,
            mistake,
        )

    def _touch(self, students: Iterable[str], why: str = "") -> None:
        for student in students:
            reasons = self._touched.setdefault(student, [])
            if why:
                reasons.append(why)

    def _update_marks(self, is_seen: bool) -> None:
        if not self._touched:
            return
        settings, shared, now = self.settings, self.decisions(EVERYONE), _now()
        packed_settings = pack(settings)
        is_first_run = not self._rows("SELECT 1 FROM summaries LIMIT 1")
        steps = []
        for student, decided in self._touched.items():
            before, mark = self.summary(student), self._mark(student, settings, shared)
            self._rows("DELETE FROM summaries WHERE id = ?", student)
            self._rows("DELETE FROM mistakes WHERE student = ?", student)
            if mark:
                query = "INSERT INTO summaries VALUES (?, ?, ?)"
                self._rows(query, student, stamp_of(packed_settings, mark), pack(mark.summary()))
                self.connection.executemany(
                    "INSERT INTO mistakes VALUES (?, ?, ?)",
                    [(student, i.name, key) for i in mark.items.values() for key in i.mistakes],
                )
            if not is_first_run and score_of(before) != score_of(mark):
                steps.append(Step(before, mark.summary() if mark else None, decided))
        for change in changes_in(steps, now):
            self.save_change(change, is_seen)

    def save_change(self, change: Change, is_listed: bool = False) -> None:
        self._rows("INSERT INTO changes VALUES (NULL, ?, ?)", is_listed, pack(change))

    def changes(self, only_unlisted: bool = False) -> dict[int, Change]:
        """By their numbers, oldest first."""
        query = "SELECT number, change FROM changes WHERE NOT (? AND is_listed) ORDER BY number"
        return {number: unpack(each, Change) for number, each in self._rows(query, only_unlisted)}

    def note_as_listed(self, last_change: int) -> None:
        self._rows("UPDATE changes SET is_listed = 1 WHERE number <= ?", last_change)

    # Decisions

    def decide(
        self,
        edits: Sequence[Edit],
        via: str = REVIEW,
        hand_ins_seen: Mapping[str, int | None] | None = None,
    ) -> list[Decision]:
        """Saves the edits as one action, or raises BadValue or Conflict and saves none.

        `hand_ins_seen` gives the hand-in of each student that the instructor was looking at.
        Returns the decisions that changed something.
        """
        with self.transaction(is_seen=via == REVIEW):
            for student, seen in (hand_ins_seen or {}).items():
                summary = self.summary(student)
                if not summary or summary.hand_in != seen:
                    raise Conflict("Another hand-in has come since this page was opened.")
            assignment, action, made = self.settings.assignment, self.last_number + 1, []
            for slot, given, seen in edits:
                try:
                    value = checked(slot, given, assignment)
                except ValueError as reason:
                    raise BadValue(slot, str(reason)) from None
                latest = self.latest(slot)
                if seen is not None and seen != (latest.number if latest else 0):
                    raise self._conflict(latest)
                decision = self._new_decision(slot, value, via)
                if not _repeats(decision, latest):
                    made.append(self.append(decision, action))
            return made

    def undo(self, action: int) -> list[Decision]:
        """Puts back what an action replaced. That is an action too, so it can be undone."""
        with self.transaction(is_seen=True):
            undoing, made = self.last_number + 1, []
            for decision in reversed(self._decisions_where("action = ?", action)):
                history = self._slot_history(decision.slot)
                if history[-1].value != decision.value:
                    raise self._conflict(history[-1])
                earlier = [each for each in history if each.number < decision.number]
                restored = earlier[-1] if earlier else msgspec.structs.replace(decision, value=None)
                again = msgspec.structs.replace(restored, who=_user_name(), when=_now(), via=REVIEW)
                made.append(self.append(again, undoing))
            return made

    @staticmethod
    def _conflict(latest: Decision | None) -> Conflict:
        if not latest:
            return Conflict("The record has changed since this page was opened.")
        return Conflict(f"{latest.who} changed this at {latest.when:%H:%M} ({latest}).")

    def _new_decision(self, slot: Slot, value: Value | None, via: str) -> Decision:
        decision = Decision(
            number=0, action=0, slot=slot, value=value, who=_user_name(), when=_now(), via=via
        )
        return self.about_current_hand_in(decision)

    def about_current_hand_in(self, decision: Decision) -> Decision:
        slot = decision.slot
        if slot.student in self._touched:
            # The stored summary is from before this transaction.
            summary: Summary | None = self._mark(slot.student, self.settings, [])
        else:
            summary = self.summary(slot.student)
        if not summary:
            return decision
        automatic = automatic_score(summary, slot.item)
        return msgspec.structs.replace(
            decision, hand_in=summary.hand_in, work=summary.work, automatic=automatic
        )

    def append(self, decision: Decision, action: int | None = None) -> Decision:
        """Adds a decision to the history as it is, apart from its numbers."""
        with self.transaction():
            number = self.last_number + 1
            decision = msgspec.structs.replace(decision, number=number, action=action or number)
            decision = database.as_stored(decision)
            slot, text = decision.slot, msgspec.json.encode(decision).decode()
            place = (slot.student, slot.item, slot.kind.value, slot.detail)
            query = "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?)"
            self._rows(query, number, decision.action, *place, text)
            self._touch(self._reached_by(slot), "" if slot.kind in WORDS_ONLY else str(decision))
            return decision

    def _reached_by(self, slot: Slot) -> list[str]:
        if slot.student != EVERYONE:
            return [slot.student]
        if slot.kind is not Kind.RUBRIC_ITEM:
            return self.with_mistake(slot.item, slot.detail)
        # Any change to a rubric can change where it starts counting, so it reaches all its ticks.
        query = "SELECT DISTINCT student FROM decisions WHERE item = ? AND kind = ?"
        return self._column(query, slot.item, Kind.TICK.value)


def _repeats(decision: Decision, latest: Decision | None) -> bool:
    """The same value again is news only if it confirms a decision on an earlier hand-in."""
    if not latest or latest.value is None:
        return decision.value is None
    # A sheet that is given again says nothing about a hand-in that came after it was written.
    is_same_sheet = decision.via == latest.via != REVIEW
    return decision.value == latest.value and (decision.work == latest.work or is_same_sheet)
