"""The lab as one page of HTML, made in this process."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from iriskit.course.model import Course
from iriskit.grading.marker import Marker, has_code, with_marker
from iriskit.lab.cards import Contents, draw_cards, exercises_used
from iriskit.lab.definition import Definition, load_definition
from iriskit.lab.request import LabRequest
from iriskit.reports import feedback, pages
from iriskit.reports.waiting import Tell
from iriskit.submission import program as programs
from iriskit.supervisor.launch import Launcher

# Near the start of every lab page, which tells it from a file that is not ours to replace.
SIGNATURE = b'content="iriskit"'


@dataclass(frozen=True)
class Page:
    """A finished lab page, and how many of its panels are drawn."""

    html: str
    n_drawn: int
    n_panels: int
    # What the page says of the data, such as the rows that were left out.
    notes: list[str]


def _visible(value: Any) -> Any:
    return feedback.visible(value) if type(value) is str else value


def _render(course: Course, definition: Definition, contents: Contents, request: LabRequest) -> str:
    folders = [Path(__file__).parent / "templates", definition.folder / "templates"]
    loader = jinja2.FileSystemLoader(folders)
    environment = pages.environment().overlay(loader=loader, finalize=_visible)
    template = environment.get_template("page.html")
    return template.render(course=course, contents=contents, lab=contents.lab, request=request)


def make_page(course: Course, request: LabRequest, started: Launcher, tell: Tell) -> Page:
    """This runs pytest. A process that has other work, such as a kernel, uses `lab.process`."""
    definition = load_definition(course)
    program = programs.build(request.files, course.chapter_of, course.notebook_name)

    def draw(marker: Marker) -> Contents:
        return draw_cards(marker, definition, program, request, tell)

    names = exercises_used(course, definition.panels, program)
    attempted = [name for name in names if has_code(program, name)]
    contents = with_marker(course, attempted, started, draw)
    html = _render(course, definition, contents, request)
    return Page(html, contents.n_drawn, len(contents.cards), list(contents.lab.notes))
