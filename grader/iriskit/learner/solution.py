"""`iriskit solution`."""

from iriskit.course import stubs
from iriskit.course.model import Course
from iriskit.errors import UserError
from iriskit.learner.learn import highlighted
from iriskit.reports.terminal import console


def show_solution(course: Course, name: str) -> None:
    if course.is_handout:
        raise UserError(f"This handout has no solutions. `iriskit hint {name}` may help.")
    code = stubs.with_helpers(course.chapter_text(course.chapter_of[name]), name)
    console.print(highlighted(code))
