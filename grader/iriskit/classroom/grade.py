"""`iriskit grade`: read what was given, mark what is new, save it in one step, and export."""

from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from iriskit import limits
from iriskit.classroom import (
    adjust,
    carry,
    database,
    ending,
    folder,
    formgrader,
    mismatch,
    outputs,
    sheet,
)
from iriskit.classroom.downloads import OLD_FOLDER, Downloads
from iriskit.classroom.drafts import Drafts, drafting
from iriskit.classroom.marking import ClassMarking, marking_key
from iriskit.classroom.migrate import open_record
from iriskit.classroom.outside import intake, nbgrader_course
from iriskit.classroom.outside.export import Export
from iriskit.classroom.outside.export import read as read_export
from iriskit.classroom.outside.hand_in import HandIn, Intake
from iriskit.classroom.outside.nbgrader_course import NbgraderCourse
from iriskit.classroom.people import Envelope, Seat
from iriskit.classroom.record import Record, Work
from iriskit.classroom.settings import GivenExport, Options, Settings, course_root, next_settings
from iriskit.course.fingerprint import fingerprint
from iriskit.course.manifest import load_course
from iriskit.course.model import Course
from iriskit.errors import GraderError, UserError
from iriskit.grading.pool import Setup
from iriskit.reports.terminal import counted, progress, say
from iriskit.reports.waiting import saying_if_slow
from iriskit.result import GRADER_ERROR
from iriskit.submission.gather import Refused
from iriskit.submission.read import without_bulk

# Works are saved in batches of about this size, since each save waits for the disk.
BYTES_PER_SAVE = 8 * limits.MB


@dataclass
class Request:
    """All that one run was given or remembers, read and checked. Nothing is saved yet."""

    course: Course
    settings: Settings
    setup: Setup
    intake: Intake | None
    given_export: GivenExport | None
    export: Export | None
    sheets: list[sheet.Sheet]
    book: NbgraderCourse | None


def _nbgrader_course(
    options: Options, remembered: Settings | None, course: Course
) -> tuple[NbgraderCourse, Path] | None:
    if "assignment" in options.clear:
        remembered = None
    name = options.assignment or (remembered.nbgrader_assignment if remembered else None)
    if options.path and nbgrader_course.is_course_folder(options.path):
        return NbgraderCourse(options.path, course, name), options.path
    if not (remembered and remembered.nbgrader_root):
        return None
    root = Path(remembered.nbgrader_root)
    if not nbgrader_course.is_course_folder(root):
        raise UserError(
            f"These marks go to the nbgrader course in {root}, which is not there now. Give its "
            "folder as PATH, or leave nbgrader out with --clear assignment."
        )
    return NbgraderCourse(root, course, name), root


def _read_export(
    options: Options, record: Record | None, settings: Settings, course: Course
) -> tuple[GivenExport | None, Export | None]:
    given = None
    if options.gradebook:
        with options.gradebook.open("rb") as stream:
            content = stream.read(limits.TABLE_BYTES + 1)
        given = database.as_stored(GivenExport(options.gradebook.name, content, settings.encoding))
    elif record and "gradebook" not in options.clear:
        given = record.fact("export", GivenExport)
    if not given:
        return None, None
    titles = (settings.assignment.title, course.name)
    return given, read_export(given.content, given.name, settings.column, given.encoding, titles)


def _read_sheet(
    path: Path, options: Options, settings: Settings, course: Course
) -> sheet.Sheet | None:
    is_view = path.is_file() and path.resolve() == (options.out / folder.ADJUSTMENTS).resolve()
    if is_view and not options.fresh:
        # Every run takes in the edits of that file.
        return None
    others = {name.lower() for name in (*course.exercises, *course.questions)}
    found = sheet.read(path, settings.assignment, settings.encoding, others)
    found = adjust.with_signs_as_bonuses(found)
    adjust.check(found, settings.assignment)
    return found


@saying_if_slow("Opening the download and the course")
def _read_request(options: Options, record: Record | None, stack: ExitStack) -> Request:
    """`record` is None where nothing is remembered. `stack` keeps a zip or a gradebook open."""
    remembered = record.settings if record else None
    if not (options.path or remembered):
        raise UserError(
            "Say what to mark: iriskit grade DOWNLOAD --out DIR. "
            "The download can be left out only where DIR holds marks already."
        )
    root = course_root(options, remembered)
    course = load_course(root)
    if course.is_handout:
        raise UserError(
            "This is a student's handout, with no hidden suites. Mark with the full kit."
        )
    book, book_root = _nbgrader_course(options, remembered, course) or (None, None)
    if book:
        stack.enter_context(closing(book))
    settings = next_settings(options, course, remembered, book.terms if book else None)
    if book and book_root:
        settings.nbgrader_root = folder.source_name(book_root)
        settings.nbgrader_assignment = book.assignment
    given_export, export = _read_export(options, record, settings, course)
    if export:
        settings.column = export.heading
    found = None
    if book and options.path == book_root:
        found = book.take_in()
    elif options.path:
        name, encoding = settings.nbgrader_assignment, settings.encoding
        found = intake.take_in(options.path, course, options.out, name, stack, encoding)
    digest = fingerprint(course)
    settings.marking_key = marking_key(settings, digest, options.sandbox)
    names = tuple(settings.assignment.exercises)
    setup = Setup(root and course.root, names, "required" if options.sandbox else "off", digest)
    read = (_read_sheet(path, options, settings, course) for path in options.adjust)
    sheets = [each for each in read if each]
    return Request(course, settings, setup, found, given_export, export, sheets, book)


def _gather(hand_in: HandIn) -> tuple[Envelope, Work]:
    envelope = hand_in.envelope
    try:
        gathered = hand_in.gather()
    except Refused as reason:
        return envelope, Work(reason=str(reason))
    if gathered.files:
        envelope = replace(
            envelope,
            notes=envelope.notes + gathered.notes,
            warnings=envelope.warnings + gathered.notes,
            terms=mismatch.terms_in(gathered.settings),
        )
    files = {name: without_bulk(name, content) for name, content in gathered.files.items()}
    return envelope, Work(files, gathered.prose, gathered.why_empty)


def _store_works(
    record: Record, hand_ins: list[HandIn], marking: ClassMarking
) -> list[tuple[Envelope, str]]:
    """Gives each envelope with the digest of its work."""
    stored: list[tuple[Envelope, str]] = []
    unsaved: dict[str, Work] = {}
    size = 0
    with progress("Reading", len(hand_ins)) as advance:
        for hand_in in hand_ins:
            envelope, work = _gather(hand_in)
            digest = work.digest()
            stored.append((database.as_stored(envelope), digest))
            if not record.has_work(digest):
                if work.files:
                    marking.warm_up(len(hand_ins) - len(stored) + 1)
                unsaved[digest] = work
                size += work.size
            if size > BYTES_PER_SAVE:
                record.save_works(unsaved)
                unsaved, size = {}, 0
            advance()
    record.save_works(unsaved)
    return stored


def _change_downloads(
    record: Record, downloads: Downloads, request: Request, options: Options, marking: ClassMarking
) -> None:
    removed = {folder.source_name(path): path for path in options.remove}
    for source, path in removed.items():
        if source not in downloads.sources:
            given = ", ".join(downloads.sources)
            raise UserError(f"--remove {path}: this class was not given it. It has {given}.")
    if options.path and request.intake:
        source = folder.source_name(options.path)
        if removed.pop(source, None):
            downloads.remove(source)
        hand_ins = _store_works(record, request.intake.hand_ins, marking)
        downloads.add(source, hand_ins, request.intake.unmatched)
    if removed:
        # A time in the worksheet may be that of a hand-in which is about to go.
        downloads.seats(request.export)
    for source in removed:
        downloads.remove(source)


def _note_missing_times(seats: list[Seat]) -> None:
    times = [(seat, seat.counted.envelope.submitted) for seat in seats if seat.counted]
    if any(time for _, time in times):
        for seat, time in times:
            seat.lacks_time = not time


def _run(
    record: Record, request: Request, options: Options, marking: ClassMarking, drafts: Drafts
) -> None:
    settings, remarks = request.settings, [*request.intake.remarks] if request.intake else []
    downloads = record.fact("downloads", Downloads) or Downloads()
    last_known = downloads.last_number
    if "gradebook" in options.clear:
        downloads.times.clear()
    _change_downloads(record, downloads, request, options, marking)
    seats, roster_remarks = downloads.seats(request.export)
    marking.choose_attempts(seats)
    with saying_if_slow("Looking for copies"):
        marking.find_copies(seats)
    _note_missing_times(seats)
    is_chosen = settings.handout or options.track or options.only
    is_default = settings.is_guess or (record.is_empty and not is_chosen)
    if is_default and (doubt := mismatch.doubt_default_exercises(record, settings, seats)):
        settings.is_guess = True
        remarks.append(doubt)
    if options.path:
        source = folder.source_name(options.path)
        remarks += downloads.passed_over(source, seats)
        given = downloads.given_by(source)
        new = [attempt for attempt in given if attempt.number > last_known]
        if all(map(marking.lacks_exercises, given)):
            remarks.append(
                mismatch.doubt_download(record, request.course, settings, options.path, new, seats)
            )
        else:
            mismatch.refuse_later_week(record, request.course, settings, options.path, new, seats)

    # Up to here no mark has changed. This one step changes all that the run changes, or nothing.
    with saying_if_slow("Saving the marks"), record.transaction():
        is_new = record.is_empty
        carry.change_settings(record, settings)
        if not is_new:
            # Those edits were made before the new hand-ins came.
            remarks += adjust.take_view(record)
            if request.book:
                remarks += formgrader.take_edits(record, request.book)
        record.save_fact("downloads", downloads)
        record.save_fact("export", request.given_export)
        record.save_fact("roster remarks", roster_remarks)
        carry.change_seats(record, seats)
        if is_new:
            remarks += adjust.take_view(record)
        for each in request.sheets:
            adjust.take_sheet(record, each)
            remarks += each.remarks
        record.drop_outdated_results(settings.marking_key, OLD_FOLDER)

    exported = outputs.export(record, request.book, drafts.by_stamp)
    unchanged = sum(bool(s.counted and s.counted.work not in marking.marked) for s in seats)
    ending.show(record, exported, remarks, 0 if is_new else unchanged)
    if exported.problems:
        raise UserError(" ".join(exported.problems))
    if failed := [each for each in exported.summaries if each.status == GRADER_ERROR]:
        reason = failed[0].reasons[0].text
        raise GraderError(f"{counted(len(failed), 'submission')} got no mark. {reason}")


def grade(options: Options) -> None:
    out = options.out
    with ExitStack() as stack:
        request = None
        if options.fresh or not folder.is_marks_folder(out):
            # Bad input is refused before anything is made or moved.
            request = _read_request(options, None, stack)
            folder.refuse_files_of_others(out)
        waiting = f"Another run of `grade` is using {out}. Waiting for it to end."
        stack.enter_context(database.lock(out, "grade", lambda: say(waiting, "yellow")))
        if options.fresh and folder.is_marks_folder(out):
            with database.lock(out, "export"):
                say(f"The earlier marks and decisions are kept in {folder.set_aside(out)}")
        record = stack.enter_context(open_record(out, may_be_new=True))
        if not (record.is_empty and request):
            request = _read_request(options, None if record.is_empty else record, stack)
        drafts = stack.enter_context(drafting(out, request.settings))
        marking = ClassMarking(
            record, request.course, request.settings, options, request.setup, drafts
        )
        _run(record, request, options, stack.enter_context(closing(marking)), drafts)
