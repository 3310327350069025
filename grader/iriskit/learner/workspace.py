"""Finds the work that a command is run in: its course, its assignment and the learner's answers."""

import os
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from iriskit.course.assignment import ASSIGNMENT_FILE, STUDENT_KIT, Assignment, read_assignment
from iriskit.course.manifest import MANIFEST, load_course
from iriskit.course.model import Course
from iriskit.errors import UserError
from iriskit.shell import quote

if TYPE_CHECKING:
    from iriskit.submission.program import Program

EXERCISES_FOLDER = "exercises"
# Hints that were seen, and backups. Its name begins with a dot, so marking never reads it.
STATE_FOLDER = ".iriskit"


@dataclass(frozen=True)
class Workspace:
    """A handout, a clone or a folder from `init`, as seen from the current folder."""

    course: Course
    # The folder, or the notebook, with the learner's answers. It may not exist.
    answers: Path
    # None in self-study, and in a handout that has no assignment.toml.
    assignment: Assignment | None = None

    @property
    def folder(self) -> Path:
        """The folder of the answers, or the one that holds the notebook."""
        return self.answers.parent if self.answers.is_file() else self.answers

    @property
    def state_folder(self) -> Path:
        return (self.folder if self.answers.exists() else Path()) / STATE_FOLDER

    @property
    def unmarked(self) -> tuple[str, ...]:
        return self.assignment.unmarked if self.assignment else ()

    @property
    def is_handed_in(self) -> bool:
        """Whether this is an assignment, and not self-study."""
        return self.assignment is not None or self.course.is_handout

    def program(
        self, files: Mapping[str, bytes] | None = None, notes: Iterable[str] = ()
    ) -> "Program":
        """From these files, or else from the answers as they are saved now.

        `notes` tell of files that were left out.
        """
        from iriskit.submission import gather, program

        # An assignment may have written questions only.
        if files is None and self.course.exercises:
            saved = gather.own_work(self.answers)
            files, notes = saved.files, saved.notes
        built = program.build(files or {}, self.course.chapter_of, self.course.notebook_name)
        built.notes[:0] = notes
        return built

    def choose(self, track: str | None = None, names: Iterable[str] = ()) -> dict[str, float]:
        """The points of the exercises that were asked for, in study order."""
        points = self.course.choose(track or "all", names) if self.course.exercises else {}
        if self.assignment:
            handed_out = dict.fromkeys(self.unmarked, 1.0) | self.assignment.exercises
            if points and points.keys().isdisjoint(handed_out):
                raise UserError(f"{next(iter(points))} is not part of this assignment.")
            points = {name: handed_out[name] for name in points if name in handed_out}
        return {name: points[name] for name in self.course.in_study_order(points)}

    def without_absent_warm_ups(
        self, points: dict[str, float], defined: Container[str]
    ) -> dict[str, float]:
        """Warm-ups are optional in self-study. They count only if the work has one of them."""
        warm_ups = self.course.on_track("warmup")
        if self.is_handed_in or any(name in defined for name in warm_ups):
            return points
        return {name: worth for name, worth in points.items() if name not in warm_ups} or points


def _is_top(folder: Path) -> bool:
    # Unlike those of Path, these tests do not raise for a folder that we may not read.
    has_file = any(os.path.isfile(folder / name) for name in (ASSIGNMENT_FILE, MANIFEST))  # noqa: PTH113
    return has_file or os.path.isdir(folder / EXERCISES_FOLDER)  # noqa: PTH112


def _top_above(path: Path) -> Path | None:
    path = path.resolve()
    top = next(filter(_is_top, [path, *path.parents]), None)
    if not top or top == path or not path.exists():
        return top
    # In a shared folder such as /tmp, anyone could have left a course, and its code would run.
    owners = {each.stat().st_uid for each in (top / MANIFEST, top / STUDENT_KIT) if each.exists()}
    return top if owners <= {0, path.stat().st_uid} else None


def from_here(path: Path) -> Path:
    """The short way to write a path, for someone who is in the current folder."""
    try:
        return Path(os.path.relpath(path))
    except ValueError:
        # On Windows, it is on another drive.
        return path


def _course_in(top: Path) -> Course | None:
    if (top / MANIFEST).is_file():
        return load_course(top)
    if (top / STUDENT_KIT).is_file():
        from iriskit.learner.archive import unpacked_course

        return load_course(unpacked_course(top / STUDENT_KIT, top / STATE_FOLDER))
    return None


def _may_run(found: Course, installed: Course) -> bool:
    """A student's kit trusts the student's own folders. The full kit trusts only its own checks."""
    if installed.is_handout or found.root == installed.root:
        return True
    from iriskit.learner.trust import has_only_our_checks

    return has_only_our_checks(found, installed)


def _answers_in(top: Path, course: Course) -> Path:
    """exercises/, or else the notebook, even if it has been renamed."""
    if (top / EXERCISES_FOLDER).is_dir():
        return top / EXERCISES_FOLDER
    if (top / course.notebook_name).is_file():
        return top / course.notebook_name
    notebooks = sorted(top.glob("*.ipynb"))
    if len(notebooks) > 1:
        listed = ", ".join(path.name for path in notebooks[:5])
        raise UserError(f"Which notebook has your answers: {listed}? Name it with --dir.")
    return notebooks[0] if notebooks else top / EXERCISES_FOLDER


def find_workspace(answers: Path | None = None, root: Path | None = None) -> Workspace:
    """`answers` is the value of --dir, and `root` that of --course."""
    course, top = load_course(root), _top_above(Path())
    # A course's suites run with all the user's rights. An instructor may point --dir at a
    # student's copy of a handout, so only a student's own kit follows --dir to its course.
    if answers and not root and (other := _top_above(answers)) not in (top, None):
        top = other if course.is_handout else top
    found = _course_in(top) if top and not root and top != course.root else None
    assignment = None
    if found and _may_run(found, course):
        course = found
    elif found and not found.exercises.keys() <= course.exercises.keys():
        raise UserError(
            f"{top} holds a course that is not installed. Its checks would run with all your "
            f"rights. If you trust that folder, add: --course {quote(from_here(found.root))}"
        )
    elif found and found.is_handout:
        # The installed course has the same exercises, so its checks serve.
        assignment = Assignment(exercises=found.choose("all"))
    if top and (top / ASSIGNMENT_FILE).is_file():
        assignment = read_assignment(top, course)
    default = _answers_in(top, course) if top else Path(EXERCISES_FOLDER)
    return Workspace(course, answers or from_here(default), assignment)
