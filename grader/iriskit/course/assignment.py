"""An assignment: what was handed out, and on what terms. A handout has it as assignment.toml."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

import msgspec

from iriskit.course.manifest import Points, read_table, read_toml
from iriskit.course.model import Course
from iriskit.errors import UserError

ASSIGNMENT_FILE = "assignment.toml"
# A folder from nbgrader has its kit in this archive, beside that file.
STUDENT_KIT = "student-kit.tar.gz"
DEFAULT_LATE_PENALTY = 10.0


class Assignment(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a class is asked to do. Each dictionary gives the points of its items."""

    title: str = ""
    # As the instructor wrote it, with its zone. Empty if there is no deadline.
    due: str = ""
    # The percentage of the mark that each day begun after `due` costs.
    late_penalty: Annotated[float, msgspec.Meta(ge=0, le=100)] = DEFAULT_LATE_PENALTY
    # Earlier exercises that these build on. They earn nothing, and a reference may stand in.
    unmarked: tuple[str, ...] = ()
    exercises: dict[str, Points] = {}
    questions: dict[str, Points] = {}
    # Items that have no answer of their own, such as style.
    by_hand: dict[str, Points] = {}

    @property
    def max_score(self) -> float:
        items = (self.exercises, self.questions, self.by_hand)
        return round(sum(sum(points.values()) for points in items), 2)

    def to_toml(self) -> bytes:
        return msgspec.toml.encode(self)


def choose_assignment(
    course: Course,
    track: str | None = None,
    names: Iterable[str] = (),
    points: Mapping[str, float] | None = None,
    by_hand: Mapping[str, float] | None = None,
) -> Assignment:
    """What --track, --only, --points and --by-hand ask for. `names` may hold questions too."""
    names, points = list(names), dict(points or {})
    questions = {
        name: points.pop(name, question.points)
        for name, question in course.questions.items()
        if name in names
    }
    others = [name for name in names if name not in questions]
    # Questions belong to no track, so they join a track that is named, and replace the default.
    has_exercises = others or track or points or not questions
    exercises = course.choose(track, others, points) if has_exercises else {}
    for name in by_hand or {}:
        if name in course.exercises or name in course.questions or not name.isidentifier():
            raise UserError(
                f"--by-hand {name}: use one word that is not the name of an exercise or a question."
            )
    return Assignment(
        exercises=exercises,
        unmarked=built_on(course, exercises),
        questions=questions,
        by_hand=dict(by_hand or {}),
    )


def built_on(course: Course, names: Iterable[str]) -> tuple[str, ...]:
    """The exercises that these may build on, and that are not among them.

    A class on the core track has not met the full track, so none of that counts for it.
    """
    names = set(names)
    needed = {need for name in names for need in course.prerequisites(name)} - names
    if not any(course.exercises[name].track == "full" for name in names):
        needed = {need for need in needed if course.exercises[need].track != "full"}
    return tuple(name for name in course.exercises if name in needed)


def read_assignment(handout: Path, course: Course) -> Assignment:
    """From a handout's folder, or from its assignment.toml."""
    path = handout if handout.is_file() else handout / ASSIGNMENT_FILE
    if not path.is_file():
        raise UserError(f"{handout} is not a handout: it has no {ASSIGNMENT_FILE}.")
    assignment = read_table(read_toml(path), Assignment, str(path))
    exercises = [*assignment.exercises, *assignment.unmarked]
    unknown = [name for name in exercises if name not in course.exercises]
    unknown += [name for name in assignment.questions if name not in course.questions]
    if unknown:
        raise UserError(
            f"{path} lists {unknown[0]}, which the course in {course.root} does not have. "
            "Name the right course with --course."
        )
    return assignment
