"""The exported files that are made student by student, and so only where a mark has changed."""

import hashlib
import os
import shutil
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from iriskit import files
from iriskit.classroom import folder as names
from iriskit.classroom import formats, report, sources
from iriskit.classroom.database import PRIVATE_FOLDER, Damaged, Tables, pack, unpack
from iriskit.classroom.decisions import EVERYONE, Decision, Kind, hand_marked_points
from iriskit.classroom.drafts import Draft
from iriskit.classroom.mark import Summary, compute_mark
from iriskit.classroom.outside import returns
from iriskit.classroom.outside.nbgrader_course import NbgraderCourse
from iriskit.classroom.people import Seat, Student
from iriskit.classroom.record import Record
from iriskit.reports.terminal import progress

STUDENTS_PER_SAVE = 100


def _names_in(folder: Path) -> set[str]:
    return set(os.listdir(folder)) if folder.is_dir() else set()  # noqa: PTH208


def _meaning(decision: Decision) -> tuple[object, ...]:
    """Equal for two students who got the same decision, from whichever sheet."""
    slot = decision.slot
    return slot.item, slot.kind, slot.detail if slot.kind is Kind.TICK else "", decision.value


class StudentFiles(Tables):
    """Each student's pages, sources and entry in results.json, and which mark they show."""

    def __init__(self, record: Record, book: NbgraderCourse | None) -> None:
        super().__init__(record.connection)
        self._record, self._book, self._settings = record, book, record.settings
        self._feedback, self._code, self._sources = (
            record.folder / name for name in (names.FEEDBACK, names.CODE, names.SOURCES)
        )
        self._stamps: dict[str, str] = {}

    def update(
        self, summaries: list[Summary], stamps: dict[str, str], drafts: Mapping[str, Draft]
    ) -> None:
        """Writes the files of those whose stamp has changed, or whose files are gone."""
        self._stamps = stamps
        self._remove_all_but({each.student.id: each.student.file for each in summaries})
        written = dict(self._rows("SELECT id, stamp FROM exported"))
        pages, folders = _names_in(self._feedback) & _names_in(self._code), _names_in(self._sources)

        def is_current(student: Student, score: float | None) -> bool:
            has_files = f"{student.file}.html" in pages and student.file in folders
            is_in_nbgrader = not self._book or self._book.agrees(student.id, score)
            return written.get(student.id) == stamps[student.id] and has_files and is_in_nbgrader

        stale = [each.student for each in summaries if not is_current(each.student, each.score)]
        for folder in (self._feedback, self._code, self._sources):
            folder.mkdir(exist_ok=True)
        with progress("Writing pages", len(stale)) as advance:
            for start in range(0, len(stale), STUDENTS_PER_SAVE):
                batch, rows = stale[start : start + STUDENTS_PER_SAVE], []
                # Noted first, so that a run which is killed here leaves no page unaccounted for.
                self._save([(student.id, "", student.file, b"") for student in batch])
                for student in batch:
                    stamp = stamps[student.id]
                    if entry := self._write(student, drafts.get(stamp)):
                        rows.append((student.id, stamp, student.file, entry))
                    advance()
                self._save(rows)

    def _save(self, rows: list[tuple[str, str, str, bytes]]) -> None:
        with self._record.transaction():
            self.connection.executemany("REPLACE INTO exported VALUES (?, ?, ?, ?)", rows)

    def _remove_all_but(self, file_names: dict[str, str]) -> None:
        """The page of someone who has left the class must not be sent out by mistake."""
        gone = []
        for student, file in self._rows("SELECT id, file FROM exported"):
            if file_names.get(student) != file:
                feedback, code, folder = self._paths(file)
                feedback.unlink(missing_ok=True)
                code.unlink(missing_ok=True)
                shutil.rmtree(folder, ignore_errors=True)
                if self._book and student not in file_names:
                    self._book.forget(student)
                gone.append([student])
        with self._record.transaction():
            self.connection.executemany("DELETE FROM exported WHERE id = ?", gone)

    def _paths(self, file: str) -> tuple[Path, Path, Path]:
        return self._feedback / f"{file}.html", self._code / f"{file}.html", self._sources / file

    def _write(self, student: Student, draft: Draft | None) -> bytes | None:
        """Returns the student's packed entry for results.json."""
        feedback, code, folder = self._paths(student.file)
        if draft:
            draft.publish(feedback, code, folder)
            if not self._book:
                return draft.entry
        mark = self._record.mark(student.id)
        if not mark:
            # A run of `grade` has only just removed the student.
            return None
        work = self._record.work(mark.work)
        if not draft:
            files.write(feedback, report.feedback_page(self._settings, mark, work))
            files.write(code, report.code_page(self._settings, mark, work))
            sources.write(folder, work.files)
        if self._book:
            self._book.enter(mark, work.files)
        return pack(formats.results_entry(mark))

    def write_results(self, unmatched: list[str], absent: list[str]) -> None:
        query = "SELECT id, entry FROM seats JOIN exported USING (id) ORDER BY sort_key"
        with files.replacing(self._record.folder / names.RESULTS) as stream:
            stream.write(formats.results_opening(unmatched, absent).encode())
            separator = "\n"
            for student, packed in self._rows(query):
                try:
                    entry = unpack(packed, str)
                except Damaged:
                    if not (mark := self._record.mark(student)):
                        continue
                    entry = formats.results_entry(mark)
                stream.write((separator + entry).encode())
                separator = ",\n"
            stream.write(formats.RESULTS_ENDING.encode())

    def _team_page(self, members: list[Summary], path: Path) -> None:
        """It goes to every member, so it shows only the decisions that all of them have."""
        record = self._record
        seat, mark = record.seat(members[0].student.id), record.mark(members[0].student.id)
        if not (seat and seat.counted and mark):
            return
        shared = mark.decisions
        for member in members[1:]:
            own = set(map(_meaning, record.decisions(member.student.id)))
            shared = [decision for decision in shared if _meaning(decision) in own]
        envelope = seat.counted.envelope
        team = replace(seat.student, id=envelope.id, name=envelope.name)
        team_seat = Seat(student=team, attempts=seat.attempts, counted=seat.counted)
        decisions = record.decisions(EVERYONE) + shared
        assignment = self._settings.assignment
        team_mark = compute_mark(team_seat, mark.marks, decisions, assignment)
        apart = [
            name
            for name in hand_marked_points(assignment)
            if team_mark.items[name].score is None
            and all(
                each.score is not None or each.items[name].score is not None for each in members
            )
        ]
        if apart and team_mark.score is None and len(apart) < len(team_mark.items):
            assignment = replace(
                assignment,
                questions={k: v for k, v in assignment.questions.items() if k not in apart},
                by_hand={k: v for k, v in assignment.by_hand.items() if k not in apart},
            )
            team_mark = compute_mark(team_seat, mark.marks, decisions, assignment)
            team_mark.account.append(
                f"Marked for each member, and not counted here: {', '.join(apart)}."
            )
        if any(member.score != team_mark.score for member in members):
            team_mark.account.append(
                "This page shows what your whole team shares. Your own mark is in the gradebook."
            )
        files.write(path, report.feedback_page(self._settings, team_mark, record.work(mark.work)))

    def write_return_zip(self, summaries: list[Summary]) -> list[str]:
        """Returns remarks."""
        by_hand_in = defaultdict(list)
        for each in summaries:
            by_hand_in[each.hand_in].append(each)
        team_pages, pages, remarks = self._record.folder / PRIVATE_FOLDER / "teams", [], []
        unused = _names_in(team_pages)
        for members in by_hand_in.values():
            student, envelope = members[0].student, members[0].envelope
            if not envelope:
                continue
            page = self._feedback / f"{student.file}.html"
            if len(members) > 1 and envelope.return_name:
                stamps = "".join(self._stamps[member.student.id] for member in members)
                page = team_pages / f"{hashlib.sha256(stamps.encode()).hexdigest()}.html"
                if page.name not in unused:
                    self._team_page(members, page)
                unused.discard(page.name)
                if len({(member.score, member.comment) for member in members}) > 1:
                    remarks.append(
                        f"The members of {envelope.name} have different marks or comments. "
                        f"{names.RETURN} has one page for them all, with what they share."
                    )
            pages += [(member.student, envelope, page) for member in members]
        for name in unused:
            (team_pages / name).unlink()
        return remarks + returns.write_zip(self._record.folder / names.RETURN, pages)
