"""`iriskit submit`: writes one zip, and checks that zip as `grade` would read it."""

import zipfile
from datetime import datetime, timezone
from pathlib import Path

from iriskit import files, limits
from iriskit.classroom import times
from iriskit.course.assignment import STUDENT_KIT
from iriskit.errors import UserError
from iriskit.learner import check
from iriskit.learner.progress import Progress
from iriskit.learner.workspace import Workspace, from_here
from iriskit.reports.terminal import counted, paragraph, say
from iriskit.reports.waiting import saying_if_slow
from iriskit.result import FAILED, MISSING, NOT_STARTED
from iriskit.submission import gather, written
from iriskit.supervisor.launch import Launcher

ZIP_NAME = "submission.zip"
# Files that marking does not read, such as a figure, go in until they take this much room.
MOST_OTHER_BYTES = 20 * limits.MB


def _gathered(path: Path) -> gather.Gathered:
    """A folder, a notebook or a zip, read as marking reads it."""
    entries = (
        gather.folder_entries(path)
        if path.is_dir()
        else [gather.file_entry(path.resolve(), path.name)]
    )
    try:
        return gather.gather(entries)
    except gather.Refused as reason:
        raise UserError(f"Do not hand in {path}, because it can't be marked. {reason}") from None


def _contents(answers: Path) -> tuple[dict[str, bytes], list[str]]:
    """The files to hand in, and a sentence for each that is left out."""
    gathered = _gathered(answers)
    content, notes = gathered.files | gathered.prose, list(gathered.notes)
    room = MOST_OTHER_BYTES
    for name in gathered.others:
        path = answers / name
        if name in content or path.is_symlink() or not path.is_file():
            continue
        if path.stat().st_size > room:
            notes.append(f"{name} was left out, because it is large and marking does not read it.")
        else:
            content[name] = path.read_bytes()
            room -= len(content[name])
    return content, notes


def _write(path: Path, content: dict[str, bytes]) -> None:
    with files.replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, data in sorted(content.items()):
            archive.writestr(name, data, zipfile.ZIP_DEFLATED)


def _without_zip_name(content: dict[str, bytes]) -> dict[str, bytes]:
    return {name.removeprefix(f"{ZIP_NAME}/"): data for name, data in content.items()}


def _gaps(progress: Progress, answered: dict[str, str]) -> list[str]:
    """A line for each kind of thing that would cost points."""
    labels = {FAILED: "Failing", NOT_STARTED: "Not started", MISSING: "Missing"}
    gaps = {
        label: [result.name for result in progress.results_that_count if result.status == status]
        for status, label in labels.items()
    }
    questions = progress.work.assignment.questions if progress.work.assignment else {}
    gaps["Written questions with no answer"] = [name for name in questions if name not in answered]
    return [f"{label}: {', '.join(names)}" for label, names in gaps.items() if names]


def _is_past_deadline(work: Workspace) -> bool:
    due = work.assignment.due if work.assignment else ""
    try:
        return bool(due) and datetime.now(timezone.utc) > times.parse_deadline(due)
    except ValueError as reason:
        raise UserError(f"The deadline in assignment.toml can't be read: {reason}.") from None


def submit(work: Workspace, started: Launcher) -> None:
    if work.course.exercises or not work.answers.exists():
        # This refuses a folder that is missing or has no code, as `check` does.
        gather.own_work(work.answers)
    content, notes = _contents(work.answers)
    path = from_here(work.answers.resolve().parent / ZIP_NAME)
    if path.is_file():
        backup = files.back_up(path, work.state_folder / "backups")
        say(f"The earlier {path.name} is kept as {backup}", "dim")
    with saying_if_slow(f"Writing {ZIP_NAME}"):
        _write(path, content)
        gathered = _gathered(path)
        code, prose = _without_zip_name(gathered.files), _without_zip_name(gathered.prose)
        submitted = work.program(code)
    points = work.without_absent_warm_ups(work.choose(), submitted.definitions)
    marked = {name: worth for name, worth in points.items() if name not in work.unmarked}
    progress = check.check(work, submitted, marked, started)
    check.show_summary(progress)
    for note in notes:
        paragraph(note, "yellow")
    say()
    gaps = _gaps(progress, written.answers(code | prose, work.course.questions))
    for gap in gaps:
        paragraph(gap, "bold red")
    if gaps:
        say("You can hand it in as it is, or go on and run `iriskit submit` again.\n")
    if _is_past_deadline(work):
        say("The deadline has passed, unless you have an extension.", "yellow")
    say(f"Wrote and checked {path.resolve()} ({counted(len(content), 'file')}).", "bold")
    if (path.parent / STUDENT_KIT).is_file():
        say("Nothing has been sent. This course takes work with `nbgrader submit`: see README.md.")
    else:
        say("Nothing has been sent. Upload that file where your instructor asks for it.")
