"""Marks the hand-ins that have no current result, and chooses the attempt that counts."""

import hashlib
import importlib
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace

import msgspec

from iriskit.classroom import cluster, copies, database, report
from iriskit.classroom.decisions import EVERYONE
from iriskit.classroom.downloads import OLD_FOLDER
from iriskit.classroom.drafts import Drafts
from iriskit.classroom.mark import compute_mark
from iriskit.classroom.people import Attempt, Seat
from iriskit.classroom.record import Outline, Record, Result, Work
from iriskit.classroom.settings import Options, Settings
from iriskit.classroom.signatures import signatures_of
from iriskit.course.model import Course
from iriskit.grading import pool
from iriskit.grading.pool import Job, Setup
from iriskit.grading.proof import require_proof
from iriskit.reports.terminal import progress
from iriskit.result import GRADED, GRADER_ERROR, MISSING, NOT_STARTED, UNREADABLE, Marks

# Results are saved in batches, since each save waits for the disk.
SAVE_EVERY_SECONDS = 0.5


def marking_key(settings: Settings, fingerprint: str, is_confined: bool) -> str:
    assignment = settings.assignment
    parts = (fingerprint, sorted(assignment.exercises.items()), assignment.unmarked, settings.seed)
    return hashlib.sha256(ascii((*parts, is_confined)).encode()).hexdigest()


def _has_exercises(marks: Marks) -> bool:
    if marks.status != GRADED:
        # After a fault of the grader no one knows, and an earlier attempt must not stand in.
        return marks.status == GRADER_ERROR
    return not marks.exercises or any(
        result.status not in (MISSING, NOT_STARTED)
        and not (result.cause and result.cause.name == "unreadable_file")
        for result in marks.exercises
    )


def _with_points(marks: Marks, points: dict[str, float]) -> Marks:
    """For a result whose files are gone, so that it can't be marked again."""
    exercises = []
    for result in marks.exercises:
        most = points[result.name]
        factor = most / result.max_score
        checks = [replace(check, points=round(check.points * factor, 2)) for check in result.checks]
        score = round(result.score * factor, 2)
        exercises.append(replace(result, score=score, max_score=most, checks=checks))
    return replace(marks, exercises=exercises, max_score=round(sum(points.values()), 2))


def _load_for_the_export() -> None:
    """Called while the last jobs run. After them, all but one core would wait for this."""
    importlib.import_module("numpy")
    for template in ("report.html", "class.html"):
        report.environment().get_template(template)


class ClassMarking:
    """One run's marking. It stores results, which no one sees until the seats are saved."""

    def __init__(
        self,
        record: Record,
        course: Course,
        settings: Settings,
        options: Options,
        setup: Setup,
        drafts: Drafts,
    ) -> None:
        self._record, self._course, self._settings = record, course, settings
        self._options, self._drafts = options, drafts
        self._setup = require_proof(setup, options.out / database.PRIVATE_FOLDER / "proofs")
        self._pool: pool.Pool | None = None
        self._pool_size = 0
        self._points = settings.assignment.exercises
        self._outlines: dict[str, Outline] = {}
        self._unsaved: dict[str, Result] = {}
        self._saved_at = time.monotonic()
        # The works that got a new result.
        self.marked: set[str] = set()

    def _pool_for(self, n_jobs: int) -> pool.Pool:
        size = min(self._options.jobs or pool.cores(), n_jobs)
        if not self._pool or self._pool_size < size:
            self.close()
            self._pool, self._pool_size = pool.Pool(self._setup, size), size
        return self._pool

    def warm_up(self, n_jobs: int) -> None:
        """Starts the marking processes, so that they load while the class is being read."""
        if self._points and not (self._pool or self._options.cluster):
            self._pool_for(n_jobs).warm_up()

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def choose_attempts(self, seats: list[Seat]) -> None:
        """The latest attempt that has any of the exercises counts. If none has, the latest."""
        undecided, steps_back = [seat for seat in seats if seat.attempts], 1
        while undecided:
            self._outline(
                [
                    msgspec.structs.replace(seat, counted=seat.attempts[-steps_back])
                    for seat in undecided
                ]
            )
            for seat in undecided:
                attempt = seat.attempts[-steps_back]
                if self._outlines[attempt.work].has_exercises:
                    seat.counted = attempt
                elif len(seat.attempts) == steps_back:
                    seat.counted = seat.attempts[-1]
            undecided, steps_back = [seat for seat in undecided if not seat.counted], steps_back + 1

    def lacks_exercises(self, attempt: Attempt) -> bool:
        """False also where the attempt did not need marking, so that no one knows."""
        return attempt.work in self._outlines and not self._outlines[attempt.work].has_exercises

    def find_copies(self, seats: list[Seat]) -> None:
        counted = {seat.student.id: seat.counted for seat in seats if seat.counted}
        found = copies.find(
            {student: self._outlines[each.work].signatures for student, each in counted.items()},
            self._signatures(self._course.solution_files()),
            {student: attempt.number for student, attempt in counted.items()},
        )
        for seat in seats:
            seat.same_code = found.get(seat.student.id, "")

    def _signatures(self, files: dict[str, bytes]) -> dict[str, str]:
        return signatures_of(files, self._course, list(self._points))

    def _store(self, work: str, marks: Marks, signatures: dict[str, str]) -> None:
        outline = self._outlines[work] = Outline(
            is_grader_error=marks.status == GRADER_ERROR,
            has_exercises=_has_exercises(marks),
            signatures=signatures,
        )
        self._unsaved[work] = Result(marks, **msgspec.structs.asdict(outline))
        if time.monotonic() - self._saved_at > SAVE_EVERY_SECONDS:
            self._save()

    def _save(self) -> None:
        with self._record.transaction():
            for work, result in self._unsaved.items():
                self._record.save_result(work, self._settings.marking_key, result)
        self._unsaved, self._saved_at = {}, time.monotonic()

    def _without_running(self, seat: Seat, work: Work) -> Marks | None:
        most = round(sum(self._points.values()), 2)
        if seat.counted and seat.counted.source == OLD_FOLDER:
            old = self._record.result(seat.counted.work, OLD_FOLDER)
            reason = "Its stored result is damaged. Give its download again."
            return _with_points(
                old.marks if old else Marks(GRADER_ERROR, 0, reason=reason), self._points
            )
        if not self._points and (work.files or work.prose):
            return Marks(GRADED, most)
        return None if work.files else Marks(UNREADABLE, most, reason=work.reason)

    def _outline(self, seats: list[Seat]) -> None:
        """Finds or makes a current result for the attempt that is counted in each seat."""
        waiting: dict[str, list[Seat]] = defaultdict(list)
        for seat in seats:
            assert seat.counted
            digest = seat.counted.work
            if digest not in self._outlines:
                outline = self._record.outline(digest, self._settings.marking_key)
                if outline and not outline.is_grader_error:
                    self._outlines[digest] = outline
                else:
                    waiting[digest].append(seat)
        if waiting:
            self.marked.update(waiting)
            try:
                self._mark(waiting)
            finally:
                self._save()

    def _draft(self, seats: list[Seat], work: Work, marks: Marks) -> None:
        shared, marks = self._record.decisions(EVERYONE), database.as_stored(marks)
        for seat in seats:
            decisions = shared + self._record.decisions(seat.student.id)
            mark = compute_mark(seat, marks, decisions, self._settings.assignment)
            self._drafts.write(mark, work)

    def _mark(self, waiting: dict[str, list[Seat]]) -> None:
        """`waiting` has the seats of each work, by its digest."""
        options, settings = self._options, self._settings

        def jobs() -> Iterator[tuple[tuple[str, Work], Job]]:
            for digest, seats in waiting.items():
                work = self._record.work(digest)
                if marks := self._without_running(seats[0], work):
                    self._store(digest, marks, {})
                    advance()
                else:
                    job = Job(work.files, self._points, settings.seed, settings.assignment.unmarked)
                    yield (digest, work), job
            _load_for_the_export()

        with progress("Marking", len(waiting)) as advance, ExitStack() as stack:
            results: Iterator[tuple[tuple[str, Work], Marks]]
            if options.cluster:
                on_cluster = cluster.mark_all(self._setup, jobs(), options.cluster)
                results = stack.enter_context(closing(on_cluster))
            else:
                results = self._pool_for(len(waiting)).mark_all(jobs())
            for (digest, work), marks in results:
                self._store(digest, marks, self._signatures(work.files))
                self._draft(waiting[digest], work, marks)
                advance()
