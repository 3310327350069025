"""`iriskit release`."""

import io
import zipfile
from pathlib import Path

from iriskit import shell
from iriskit.classroom import times
from iriskit.course.assignment import Assignment
from iriskit.course.model import Course
from iriskit.errors import UserError
from iriskit.release import Files, gradescope, nbgrader, notebook, package, workfolder
from iriskit.release.rehearsal import rehearse
from iriskit.reports import feedback
from iriskit.reports.terminal import counted, say
from iriskit.reports.waiting import saying_if_slow

AUTOGRADER = "autograder.zip"


def _zipped(content: Files, executable: tuple[str, ...]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in content.items():
            info = zipfile.ZipInfo(name)
            # These two say that it is a Unix file, and whether it may be run.
            info.create_system = 3
            info.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _autograder(course: Course, assignment: Assignment) -> Files:
    scripts = {"setup.sh": gradescope.SETUP.encode(), "run_autograder": gradescope.RUN.encode()}
    kit = {f"kit/{name}": data for name, data in package.grader_kit(course, assignment).items()}
    return {AUTOGRADER: _zipped(scripts | kit, executable=tuple(scripts))}


def contents(course: Course, assignment: Assignment, form: str, kit: Files, folder: Path) -> Files:
    """The files of one format, by their paths in `folder`. `kit` is what students install."""
    if form == "gradescope":
        return _autograder(course, assignment)
    if form == "nbgrader":
        return nbgrader.contents(course, assignment, kit, folder)
    if form == "notebook":
        work = {course.notebook_name: notebook.build(course, assignment, is_source=False)}
        return kit | work | workfolder.notebook_readme(course, assignment)
    work = workfolder.exercises(course, assignment)
    return kit | work | workfolder.handout_readme(course, assignment)


def _next_steps(course: Course, assignment: Assignment, form: str, folder: Path) -> list[str]:
    if form == "gradescope":
        steps = [f"Upload {folder / AUTOGRADER} to Gradescope. It holds the solutions."]
        for name, points in (assignment.questions | assignment.by_hand).items():
            steps.append(
                f"Add a manually graded question to its outline: {name}, {points:g} points."
            )
        return steps
    if form == "nbgrader":
        return nbgrader.next_steps(course, assignment, folder)
    named = folder if folder.name not in ("", "..") else folder.resolve()
    marks = named.with_name(f"{named.name}-marks")
    command = f"iriskit grade DOWNLOAD --handout {shell.quote(folder)} --out {shell.quote(marks)}"
    command += workfolder.course_option(course)
    return [
        "Give students that folder. To mark their work, run this with its path as DOWNLOAD:",
        f"    {command}",
    ]


def _summary(assignment: Assignment) -> str:
    kinds = {
        "exercise": assignment.exercises,
        "written question": assignment.questions,
        "item": assignment.by_hand,
    }
    parts = [counted(len(items), noun) for noun, items in kinds.items() if items]
    by_hand = " to mark by hand" if assignment.by_hand else ""
    return f"{', '.join(parts)}{by_hand}, worth {feedback.number(assignment.max_score)} points"


def release(course: Course, folder: Path, form: str, assignment: Assignment) -> None:
    if course.is_handout:
        raise UserError("This is a student's handout. Release from the full kit.")
    try:
        if assignment.due:
            times.parse_deadline(assignment.due)
    except ValueError as reason:
        raise UserError(f"--due {assignment.due} is refused: {reason}.") from None
    with saying_if_slow("Gathering the files") as tell:
        kit = package.student_kit(course, assignment)
        content = contents(course, assignment, form, kit, folder)
        workfolder.refuse_to_overwrite(folder, content)
        tell("Checking the references and the stubs")
        rehearse(course, assignment, kit)
        tell("Writing the files")
        workfolder.write(folder, content)
    say(f"Wrote {_summary(assignment)}, to {folder}")
    if assignment.unmarked:
        say(f"These come as unmarked stubs, to build on: {', '.join(assignment.unmarked)}")
    for line in _next_steps(course, assignment, form, folder):
        say(line)
