"""Turns a course's panels into cards: checks the answers, and draws each panel that they unlock."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath

from iriskit.checks.call import CheckFailed
from iriskit.course.model import Course
from iriskit.errors import GraderError, UserError
from iriskit.grading.marker import Marker
from iriskit.grading.retry import despite_kills
from iriskit.lab.definition import Definition, describe_fault
from iriskit.lab.functions import Lab, PlainRunner
from iriskit.lab.panel import Drawing, NotApplicable, Panel
from iriskit.lab.request import LabRequest
from iriskit.reports.waiting import Tell
from iriskit.result import PASSED
from iriskit.submission.program import Program
from iriskit.supervisor.launch import Launcher


@dataclass(frozen=True)
class Obstacle:
    """An exercise that keeps a panel locked, with where it is and how to check it."""

    name: str
    status: str
    place: str
    command: str


@dataclass
class Card:
    """A panel as the page shows it: drawn, locked by obstacles, or stopped by a problem."""

    panel: Panel
    drawing: Drawing | None = None
    obstacles: list[Obstacle] = field(default_factory=list)
    problem: str = ""


@dataclass
class Contents:
    """All that goes on the page."""

    lab: Lab
    sections: dict[str, list[Card]] = field(default_factory=dict)
    # The title of each panel that this data can't fill, with the reason.
    left_out: dict[str, str] = field(default_factory=dict)

    @property
    def cards(self) -> list[Card]:
        return [card for cards in self.sections.values() for card in cards]

    @property
    def n_drawn(self) -> int:
        return sum(card.drawing is not None for card in self.cards)


def exercises_used(course: Course, panels: Iterable[Panel], program: Program) -> list[str]:
    """Those that the panels may call, and those that the learner's code for them uses."""
    called = {name for panel in panels for name in (*panel.needs, *panel.also_uses)}
    used = {
        each for name in called & course.exercises.keys() for each in _uses(course, program, name)
    }
    return [name for name in course.exercises if name in used]


def _uses(course: Course, program: Program, name: str) -> set[str]:
    return {name} | program.uses(name).intersection(course.prerequisites(name))


def _obstacles(
    marker: Marker, program: Program, names: list[str], request: LabRequest
) -> dict[str, list[Obstacle]]:
    """For each exercise, whatever does not pass among it and the exercises that its code uses.

    Follow-through credit is no help here, because a panel runs the learner's own code.
    """
    course = marker.context.course
    unpassed = [
        Obstacle(
            result.name,
            result.status,
            _place(course, program, result.name, request.folder),
            request.check_command.replace("NAME", result.name),
        )
        for result in marker.mark(program, dict.fromkeys(names, 1.0)).exercises
        if result.status != PASSED
    ]
    uses = {name: _uses(course, program, name) for name in names}
    return {name: [each for each in unpassed if each.name in uses[name]] for name in names}


def _place(course: Course, program: Program, name: str, folder: PurePath | None) -> str:
    if folder is None:
        return "this notebook"
    if folder.suffix in (".py", ".ipynb"):
        return folder.as_posix()
    chosen = program.definitions.get(name)
    return (folder / (chosen.file if chosen else f"{course.chapter_of[name]}.py")).as_posix()


class _Drawer:
    """Draws the panels one after another, and reports its progress."""

    def __init__(self, definition: Definition, started: Launcher, tell: Tell) -> None:
        self._definition, self._started, self._tell = definition, started, tell
        self._doing = "Reading the data"

    def note_call(self, name: str) -> None:
        self._tell(f"{self._doing}: waiting for your {name}")

    def draw_all(self, lab: Lab, obstacles: Mapping[str, list[Obstacle]]) -> Contents:
        contents, panels = Contents(lab), self._definition.panels
        for title, section in self._definition.sections.items():
            for panel in section:
                self._doing = f"Drawing panel {panels.index(panel) + 1} of {len(panels)}"
                try:
                    card = self._card(lab, panel, obstacles)
                except NotApplicable as reason:
                    contents.left_out[panel.title] = str(reason)
                else:
                    contents.sections.setdefault(title, []).append(card)
        return contents

    def _card(self, lab: Lab, panel: Panel, obstacles: Mapping[str, list[Obstacle]]) -> Card:
        in_the_way = dict.fromkeys(each for need in panel.needs for each in obstacles[need])
        if in_the_way:
            return Card(panel, obstacles=list(in_the_way))
        self._tell(self._doing)
        lab.last_called = ""
        try:
            return Card(panel, despite_kills(self._started, partial(panel.draw, lab)))
        except (NotApplicable, UserError, GraderError):
            raise
        except CheckFailed as failure:
            return Card(panel, problem=f"Your `{lab.last_called}` failed here. {failure.problem}")
        except Exception as error:
            # The public checks alone let some wrong answers through, and a panel may trip on those.
            if lab.last_called and isinstance(error, ValueError | IndexError | TypeError):
                problem = f"The result of your `{lab.last_called}` can't be drawn: {error}"
                return Card(panel, problem=problem)
            raise UserError(describe_fault(error, self._definition.folder)) from error


def draw_cards(
    marker: Marker, definition: Definition, program: Program, request: LabRequest, tell: Tell
) -> Contents:
    context = marker.context
    drawer = _Drawer(definition, context.launcher, tell)
    with closing(PlainRunner(context.launcher, program, seed=0)) as runner:
        lab = definition.lab_class(runner, context, drawer.note_call)
        # The data comes first, so that a bad table is refused without a wait.
        tell("Reading the data")
        despite_kills(context.launcher, partial(lab.load_data, request))
        runner.close()
        tell("Checking your answers")
        names = exercises_used(context.course, definition.panels, program)
        obstacles = _obstacles(marker, program, names, request)
        lab.passing = {name for name in names if not obstacles[name]}
        return drawer.draw_all(lab, obstacles)
