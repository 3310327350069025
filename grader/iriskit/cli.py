"""The command line. Each command imports what it needs when it runs, to start quickly."""

import contextlib
import gc
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import Choice, IntRange, argument, option

from iriskit import __version__
from iriskit.errors import GraderError, UserError
from iriskit.sandbox.launch import ONE_THREAD, Launcher, launcher

if TYPE_CHECKING:
    from iriskit.course import Course

NAMES = argument("names", nargs=-1, metavar="[NAME]...")
WORK = option(
    "--dir",
    "folder",
    type=Path,
    default="exercises",
    help="The folder, or notebook, with your answers.",
)
CORE_TRACK, FULL_TRACK = (
    option(
        "--track",
        type=Choice(["core", "full"]),
        default=default,
        help="The 12 core exercises, or all.",
    )
    for default in ("core", "full")
)
ONLY = option(
    "--only", multiple=True, metavar="NAME", help="Just this exercise or chapter; repeatable."
)
POINTS = option(
    "--points", multiple=True, metavar="NAME=N", help="Other points for an exercise; repeatable."
)
JOBS = option("--jobs", type=IntRange(1), metavar="N", help="Processes; one a core by default.")
ROOT = option(
    "--course",
    "root",
    type=Path,
    envvar="IRISKIT_COURSE",
    show_envvar=True,
    help="A course folder other than the kit's own.",
)
Texts = tuple[str, ...]


def _course(root: Path | None) -> "Course":
    from iriskit import course

    return course.load(root)


def _points(settings: Texts) -> dict[str, float]:
    points = {}
    for setting in settings:
        name, _, number = setting.partition("=")
        with contextlib.suppress(ValueError):
            points[name] = round(float(number), 2)
        if not 0 < points.get(name, 0) < math.inf:
            raise UserError(f"--points {setting}: write it as NAME=N, with N above 0.")
    return points


@contextlib.contextmanager
def _started() -> Iterator[Launcher]:
    """Workers' parent loads NumPy on one core while this process loads pytest on another."""
    with contextlib.closing(launcher("preferred")) as started:
        yield started


def _percent(text: str) -> float:
    if not 0 <= float(text) <= 100:
        raise ValueError(f"{text} is not from 0 to 100.")
    return float(text)


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrder, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(__version__, message="iriskit %(version)s", help="Show the version.")
def app() -> None:
    """Autograded NumPy exercises on the Iris data."""


@app.command()
@NAMES
@WORK
@FULL_TRACK
@ROOT
def check(names: Texts, folder: Path, track: str, root: Path | None) -> None:
    """Check your answers, and explain the first failure.

    NAME is an exercise or a chapter. Without one, all are checked.
    """
    with _started() as started:
        course = _course(root)
        assignment = course.assignment(track, names)
        from iriskit.learner.check import marks_of, report

        has_passed = report(course, folder, marks_of(course, folder, assignment, started))
    sys.exit(0 if has_passed else 1)


@app.command()
@NAMES
@WORK
@FULL_TRACK
@ROOT
def watch(names: Texts, folder: Path, track: str, root: Path | None) -> None:
    """Check again whenever you save, and show what to do next.

    NAME is an exercise or a chapter. Without one, all are checked.
    """
    with _started() as started:
        course = _course(root)
        from iriskit.learner.watch import watch

        watch(course, folder, course.assignment(track, names), started)


@app.command()
@argument("name", required=False)
@WORK
@ROOT
def hint(name: str | None, folder: Path, root: Path | None) -> None:
    """Show the next hint for an exercise.

    Without NAME, it is for the one that `check` points to.
    """
    from iriskit.learner.aids import show_next_hint

    course = _course(root)
    if name is None:
        with _started() as started:
            from iriskit.learner.check import in_hand, marks_of

            result = in_hand(marks_of(course, folder, course.assignment("full"), started))
        if result is None:
            print("Every exercise passes. Name one to read its hints.")
            return
        name = result.name
    show_next_hint(course, folder, course.find(name).name)


@app.command()
@argument("name")
@WORK
@ROOT
def reset(name: str, folder: Path, root: Path | None) -> None:
    """Put an exercise's stub back, keeping a backup."""
    from iriskit.learner import aids

    course = _course(root)
    aids.reset(course, folder, course.find(name).name)


@app.command()
@argument("name")
@ROOT
def solution(name: str, root: Path | None) -> None:
    """Show the reference answer, if this copy has it."""
    from iriskit.learner.aids import show_solution

    course = _course(root)
    show_solution(course, course.find(name).name)


@app.command()
@WORK
@option("--out", type=Path, default="lab.html", help="The page to write.")
@option("--data", default="iris", metavar="CSV", help="iris, wine, digits, or a table of your own.")
@ROOT
def lab(folder: Path, out: Path, data: str, root: Path | None) -> None:
    """Draw a page of results with your own functions."""
    with _started() as started:
        from iriskit.lab.build import build

        build(_course(root), folder, out, data, started)


@app.command()
@argument("folder", type=Path, metavar="DIR")
@ROOT
def init(folder: Path, root: Path | None) -> None:
    """Make a working folder for self-study."""
    from iriskit.release.publish import init

    init(_course(root), folder)


@app.command()
@argument("folder", type=Path, metavar="DIR")
@option(
    "--format",
    "form",
    type=Choice(["py", "notebook", "nbgrader", "gradescope"]),
    default="py",
    help="What to build.",
)
@CORE_TRACK
@ONLY
@POINTS
@ROOT
def release(
    folder: Path, form: str, track: str, only: Texts, points: Texts, root: Path | None
) -> None:
    """Build what is handed out to students, or uploaded."""
    from iriskit.release.publish import release

    course = _course(root)
    release(course, folder, form, course.assignment(track, only, _points(points)))


@app.command()
@argument("path", type=Path)
@option("--out", type=Path, required=True, metavar="DIR", help="Where the marks and pages go.")
@CORE_TRACK
@ONLY
@POINTS
@option(
    "--adjust", type=Path, metavar="CSV", help="Marks and comments set by hand, and extensions."
)
@option("--due", metavar="TIME", help="With a zone: '2027-03-01 23:59 Europe/Berlin'.")
@option(
    "--late-penalty",
    type=_percent,
    default="10",
    metavar="PERCENT",
    help="Taken off for each day begun.",
)
@option("--gradebook", type=Path, metavar="CSV", help="A Canvas or Moodle export to fill in.")
@option("--column", metavar="HEADING", help="The column of that export to fill.")
@option("--assignment", metavar="NAME", help="Which assignment of an nbgrader course.")
@option("--seed", type=IntRange(0), metavar="N", help="Draw the same hidden inputs for everyone.")
@JOBS
@option("--cluster", metavar="ADDRESS", help="Mark on the workers of this Dask scheduler.")
@option("--sandbox/--no-sandbox", default=True, help="Confine students' code.")
@ROOT
def grade(track: str, only: Texts, points: Texts, root: Path | None, **options: Any) -> None:
    """Mark a class, and write its gradebook, feedback and report.

    PATH is an LMS zip, or a folder with one entry a student.
    """
    from iriskit.classroom.grade import Options, grade

    course = _course(root)
    assigned = course.assignment(track, only, _points(points))
    grade(course, Options(points=assigned, root=root and course.root, **options))


@app.command()
@NAMES
@FULL_TRACK
@option("--seeds", type=IntRange(1), default=1, metavar="N", help="Mark each answer on N seeds.")
@JOBS
@ROOT
def verify(names: Texts, track: str, seeds: int, jobs: int | None, root: Path | None) -> None:
    """Prove that the course marks every known answer rightly.

    NAME is an exercise or a chapter. Without one, all are proved.
    """
    from iriskit.terminal import say
    from iriskit.verify import prove

    course = _course(root)
    proof = prove(course, course.assignment(track, names), seeds, jobs)
    for fault in proof.faults:
        say(fault + "\n")
    say(proof.summary, "bold red" if proof.faults else "green")
    sys.exit(1 if proof.faults else 0)


def main() -> None:
    os.environ.update(ONE_THREAD)
    # Imports make many objects and no garbage.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="iriskit", standalone_mode=False)
    except click.ClickException as misuse:
        misuse.show()
        sys.exit(misuse.exit_code)
    except click.Abort:
        sys.exit(130)
    except (UserError, GraderError, OSError) as error:
        from iriskit.feedback import visible

        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"Can't use {error.filename}: {error.strerror}."
        elif isinstance(error, GraderError):
            message = f"The grader failed. {error}"
        print(f"iriskit: {visible(message)}", file=sys.stderr)
        sys.exit(3 if isinstance(error, GraderError) else 2)
