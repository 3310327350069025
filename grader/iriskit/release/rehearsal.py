"""Before anything is handed out: the references must pass, and the stubs must earn nothing."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from iriskit import files
from iriskit.course import statements
from iriskit.course.assignment import Assignment
from iriskit.course.model import Course
from iriskit.errors import UserError
from iriskit.grading import pool
from iriskit.release import Files, package
from iriskit.result import GRADED, NOT_STARTED, PASSED, Marks


def _failure_of_references(marks: Marks) -> str | None:
    if marks.status != GRADED:
        return marks.reason
    for result in marks.exercises:
        if result.status != PASSED:
            problem = result.failures[0].problem if result.failures else " ".join(result.notes)
            return f"the reference of {result.name} fails. {problem}"
    return None


def _mark(root: Path, points: dict[str, float], *submissions: Files) -> list[Marks]:
    with closing(pool.MarkingProcess(pool.Setup(root, tuple(points), "preferred"))) as process:
        return [process.mark(pool.Job(each, points, seed=0)) for each in submissions]


def _fault_of_course(course: Course, points: dict[str, float]) -> str | None:
    blanks = package.stubs(course, points, "exercises")
    of_references, of_stubs = _mark(course.root, points, course.solution_files(), blanks)
    if failure := _failure_of_references(of_references):
        return f"{failure} `iriskit verify` shows more."
    for result in of_stubs.exercises:
        if (result.status, result.score) != (NOT_STARTED, 0):
            return f"the stub of {result.name} is not seen as not started."
    return None


def _fault_of_handout(course: Course, points: dict[str, float], kit: Files) -> str | None:
    """The public suites must work with nothing but what students get."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for name, content in kit.items():
            if not name.startswith(package.ENGINE_FOLDER):
                files.write(root / name, content)
        try:
            failure = _failure_of_references(*_mark(root, points, course.solution_files()))
        except UserError as error:
            failure = str(error)
    if not failure:
        return None
    failure = failure.replace(str(root), str(course.root))
    return (
        f"the public checks would not work for students: {failure} "
        "A handout has no references, no grader/hidden, and only the files that the manifest "
        "lists under `data`."
    )


def rehearse(course: Course, assignment: Assignment, kit: Files) -> None:
    """Raises UserError at the first fault. `kit` is what students would install."""
    course.require_no_misnamed_file()
    points = package.points_in_handout(course, assignment)
    faults: list[str | None] = list(statements.faults(course, points))
    if points and not faults:
        with ThreadPoolExecutor(2) as threads:
            of_course = threads.submit(_fault_of_course, course, points)
            of_handout = threads.submit(_fault_of_handout, course, points, kit)
            faults = [of_course.result(), of_handout.result()]
    if fault := next(filter(None, faults), None):
        raise UserError(f"Nothing was released: {' '.join(fault.split())}")
