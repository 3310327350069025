"""Brings every file of a marks folder up to date with its record. No student's code is run."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from iriskit import files
from iriskit.classroom import adjust, database, formats, formgrader, report
from iriskit.classroom import folder as names
from iriskit.classroom.decisions import WHOLE, Kind
from iriskit.classroom.downloads import OLD_FOLDER, Downloads
from iriskit.classroom.drafts import Draft
from iriskit.classroom.mark import Summary
from iriskit.classroom.outside import upload
from iriskit.classroom.outside.export import read as read_export
from iriskit.classroom.outside.nbgrader_course import NbgraderCourse
from iriskit.classroom.record import Record
from iriskit.classroom.settings import GivenExport
from iriskit.classroom.student_files import StudentFiles
from iriskit.course.manifest import load_course
from iriskit.errors import UserError
from iriskit.reports.terminal import counted
from iriskit.reports.waiting import saying_if_slow

KEPT_DIGESTS = 5


@dataclass
class Exported:
    """What the instructor should hear after an export."""

    # Everyone but those who are only on the roster.
    summaries: list[Summary]
    remarks: list[str] = field(default_factory=list)
    # The instructor's own versions of files that were written over.
    backups: list[Path] = field(default_factory=list)
    # Each says which file could not be brought up to date, and why.
    problems: list[str] = field(default_factory=list)


def _digests_of_ours(record: Record, name: str) -> list[str]:
    return record.fact(f"digests of {name}", list[str]) or []


def note_as_ours(record: Record, name: str, content: bytes) -> None:
    """Comes before the write. Earlier versions stay ours too, in case the write never comes."""
    digests = [*_digests_of_ours(record, name), hashlib.sha256(content).hexdigest()]
    record.save_fact(f"digests of {name}", digests[-KEPT_DIGESTS:])


class _Export:
    """One export."""

    def __init__(self, record: Record, book: NbgraderCourse | None) -> None:
        self._record, self._folder, self._book = record, record.folder, book
        self._settings = record.settings
        self._pages = StudentFiles(record, book)
        self.done = Exported([])

    def run(self, drafts: Mapping[str, Draft]) -> None:
        self._remove_leftovers()
        self._attempt(lambda: self.done.remarks.extend(adjust.take_view(self._record)))
        if self._book:
            self.done.remarks += formgrader.take_edits(self._record, self._book)
        with self._record.snapshot():
            everyone, stamps = self._record.summaries(), self._record.stamps()
        self.done.summaries = [each for each in everyone if not each.is_absent]
        self._pages.update(self.done.summaries, stamps, drafts)
        with saying_if_slow("Writing the gradebook and the report"):
            self._write_class_files(everyone)

    def _write_class_files(self, everyone: list[Summary]) -> None:
        downloads = self._record.fact("downloads", Downloads) or Downloads()
        absent = [each.student.id for each in everyone if each.is_absent]
        labels = {each.student.id: each.student.name for each in everyone}
        self.done.remarks += self._standing_remarks(downloads)
        self._attempt(lambda: adjust.write_view(self._record, labels))
        self._attempt(lambda: self._pages.write_results(downloads.unmatched, absent))
        self._attempt(self._write_gradebook)
        self._attempt(self._write_changes)
        self._attempt(lambda: self._write_upload(everyone))
        self._attempt(self._write_return)
        page = report.class_page(self._settings, self.done.summaries, self.done.remarks)
        files.write(self._folder / names.REPORT, page)

    def _attempt(self, step: Callable[[], None]) -> None:
        """One file that can't be used, as when Excel has it open, must not hold up the others."""
        try:
            step()
        except PermissionError as error:
            path = error.filename2 or error.filename
            self.done.problems.append(f"Can't write {path}. If it is open, close it and try again.")
        except UserError as error:
            self.done.problems.append(str(error))

    def _remove_leftovers(self) -> None:
        for name in (*names.EXPORTS, names.ADJUSTMENTS):
            (self._folder / (name + files.PARTIAL)).unlink(missing_ok=True)
        for name in (names.FEEDBACK, names.CODE):
            for leftover in (self._folder / name).glob(f"*{files.PARTIAL}"):
                leftover.unlink()

    def _standing_remarks(self, downloads: Downloads) -> list[str]:
        """These hold until their cause is gone, so every run repeats them."""
        remarks = [f"Not matched to a student: {entry}" for entry in downloads.unmatched]
        remarks += self._record.fact("roster remarks", list[str]) or []
        remarks += [
            f"No submission has the id {student}, and no roster has it. Its adjustments are kept, "
            "and apply once that student is in the class."
            for student in self._record.ids_outside_the_class()
        ]
        handed_in = [each for each in self.done.summaries if each.envelope]
        untimed = sum(not (each.submitted or each.days_late) for each in handed_in)
        if self._settings.assignment.due and untimed:
            remarks.append(f"--due can't apply to {counted(untimed, 'submission')} with no time.")
        old = {each.number for each in downloads.attempts if each.source == OLD_FOLDER}
        if count := sum(each.hand_in in old for each in handed_in):
            remarks.append(
                f"{OLD_FOLDER} marked {counted(count, 'submission')}, and did not keep the files. "
                "To mark them again, give their download again."
            )
        return remarks

    def _write_sheet(self, name: str, content: bytes | None) -> None:
        """People edit spreadsheets in place, so any version that is not ours is kept.

        None removes the file.
        """
        path = self._folder / name
        found = path.read_bytes() if path.is_file() else None
        if found == content:
            return
        ours = _digests_of_ours(self._record, name)
        if found is not None and hashlib.sha256(found).hexdigest() not in ours:
            self.done.backups.append(files.back_up(path, self._folder / names.EDITED))
        if content is None:
            path.unlink()
        else:
            note_as_ours(self._record, name, content)
            files.write(path, content)

    def _write_gradebook(self) -> None:
        content = formats.gradebook(self.done.summaries, self._settings.assignment)
        self._write_sheet(names.GRADEBOOK, content)

    def _write_changes(self) -> None:
        changes = self._record.changes().values()
        self._write_sheet(names.CHANGES, formats.changes(changes))

    def _pasts(self, everyone: list[Summary]) -> dict[str, upload.Past]:
        pasts: dict[str, upload.Past] = defaultdict(upload.Past)
        # A team's number may since have become a participant's id, so the name must agree too.
        known_as = {each.student.id: each.student.name for each in everyone}
        for change in self._record.changes().values():
            if change.before is not None and change.name in ("", known_as.get(change.student)):
                pasts[change.student].scores.append(change.before)
        for decision in self._record.history():
            slot, value = decision.slot, decision.value
            if slot.kind is Kind.COMMENT and slot.item == WHOLE and isinstance(value, str):
                pasts[slot.student].comments.append(value)
        return pasts

    def _write_upload(self, everyone: list[Summary]) -> None:
        content = None
        if given := self._record.fact("export", GivenExport):
            export = read_export(given.content, given.name, self._settings.column, given.encoding)
            most = self._settings.assignment.max_score
            content, remarks = upload.fill(export, everyone, most, self._pasts(everyone))
            self.done.remarks += remarks
        self._write_sheet(names.UPLOAD, content)

    def _write_return(self) -> None:
        self.done.remarks += self._pages.write_return_zip(self.done.summaries)


def export(
    record: Record, book: NbgraderCourse | None = None, drafts: Mapping[str, Draft] | None = None
) -> Exported:
    """Takes in edits to adjustments.csv and to nbgrader's gradebook, and writes what has changed.

    `book` is the class's nbgrader course, if the caller has it open already. `drafts` are by stamp.
    """
    settings = record.settings
    with database.lock(record.folder, "export"), ExitStack() as stack:
        if settings.nbgrader_root and not book:
            course = load_course(Path(settings.course_root) if settings.course_root else None)
            book = NbgraderCourse(
                Path(settings.nbgrader_root), course, settings.nbgrader_assignment
            )
            stack.enter_context(closing(book))
        run = _Export(record, book)
        run.run(drafts or {})
        return run.done
