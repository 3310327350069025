"""The command line. Each command imports what it needs when it runs, to start quickly."""

import contextlib
import math
import os
import sys
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from iriskit import __version__
from iriskit.errors import GraderError, UserError
from iriskit.sandbox.launch import ONE_THREAD, Launcher, launcher

if TYPE_CHECKING:
    from iriskit.course import Course

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Track(str, Enum):
    core = "core"
    full = "full"


class Format(str, Enum):
    py = "py"
    notebook = "notebook"
    nbgrader = "nbgrader"
    gradescope = "gradescope"


EXERCISES = Path("exercises")

Name = Annotated[str, Argument(help="An exercise.", metavar="NAME")]
Names = Annotated[
    list[str] | None, Argument(help="Exercises or chapters; all by default.", metavar="[NAME]...")
]
Work = Annotated[Path, Option("--dir", help="The folder, or notebook, with your answers.")]
TrackOption = Annotated[Track, Option(help="The 12 core exercises, or all.")]
Only = Annotated[
    list[str] | None, Option(metavar="NAME", help="Just this exercise or chapter; repeatable.")
]
Points = Annotated[
    list[str] | None, Option(metavar="NAME=N", help="Other points for an exercise; repeatable.")
]
Jobs = Annotated[int | None, Option(min=1, metavar="N", help="Processes; one a core by default.")]
Root = Annotated[
    Path | None,
    Option("--course", envvar="IRISKIT_COURSE", help="A course folder other than the kit's own."),
]


def _course(root: Path | None) -> "Course":
    from iriskit import course

    return course.load(root)


def _points(settings: list[str] | None) -> dict[str, float]:
    points = {}
    for setting in settings or []:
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


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"iriskit {__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Autograded NumPy exercises on the Iris data."""


@app.command()
def check(
    names: Names = None,
    folder: Work = EXERCISES,
    track: TrackOption = Track.full,
    root: Root = None,
) -> None:
    """Check your answers, and explain the first failure."""
    with _started() as started:
        course = _course(root)
        assignment = course.assignment(track.value, names or [])
        from iriskit.learner.check import marks_of, report

        has_passed = report(course, folder, marks_of(course, folder, assignment, started))
    raise typer.Exit(0 if has_passed else 1)


@app.command()
def watch(
    names: Names = None,
    folder: Work = EXERCISES,
    track: TrackOption = Track.full,
    root: Root = None,
) -> None:
    """Check again whenever you save, and show what to do next."""
    with _started() as started:
        course = _course(root)
        from iriskit.learner.watch import watch

        watch(course, folder, course.assignment(track.value, names or []), started)


@app.command()
def hint(
    name: Annotated[
        str | None, Argument(help="By default, the one that `check` points to.", metavar="[NAME]")
    ] = None,
    folder: Work = EXERCISES,
    root: Root = None,
) -> None:
    """Show the next hint for an exercise."""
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
def reset(name: Name, folder: Work = EXERCISES, root: Root = None) -> None:
    """Put an exercise's stub back, keeping a backup."""
    from iriskit.learner import aids

    course = _course(root)
    aids.reset(course, folder, course.find(name).name)


@app.command()
def solution(name: Name, root: Root = None) -> None:
    """Show the reference answer, if this copy has it."""
    from iriskit.learner.aids import show_solution

    course = _course(root)
    show_solution(course, course.find(name).name)


@app.command()
def lab(
    folder: Work = EXERCISES,
    out: Annotated[Path, Option(help="The page to write.")] = Path("lab.html"),
    data: Annotated[
        str, Option(metavar="CSV", help="iris, wine, digits, or a table of your own.")
    ] = "iris",
    root: Root = None,
) -> None:
    """Draw a page of results with your own functions."""
    with _started() as started:
        from iriskit.lab.build import build

        build(_course(root), folder, out, data, started)


@app.command()
def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to work.")], root: Root = None
) -> None:
    """Make a working folder for self-study."""
    from iriskit.release.publish import init

    init(_course(root), folder)


@app.command()
def release(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write it.")],
    form: Annotated[Format, Option("--format", help="What to build.")] = Format.py,
    track: TrackOption = Track.core,
    only: Only = None,
    points: Points = None,
    root: Root = None,
) -> None:
    """Build what is handed out to students, or uploaded."""
    from iriskit.release.publish import release

    course = _course(root)
    release(course, folder, form.value, course.assignment(track.value, only or [], _points(points)))


@app.command()
def grade(
    path: Annotated[
        Path, Argument(metavar="PATH", help="An LMS zip, or a folder with one entry a student.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where the marks and pages go.")],
    track: TrackOption = Track.core,
    only: Only = None,
    points: Points = None,
    adjust: Annotated[
        Path | None, Option(metavar="CSV", help="Marks and comments set by hand, and extensions.")
    ] = None,
    due: Annotated[
        str | None, Option(metavar="TIME", help="With a zone: '2027-03-01 23:59 Europe/Berlin'.")
    ] = None,
    late_penalty: Annotated[
        float, Option(min=0, max=100, metavar="PERCENT", help="Taken off for each day begun.")
    ] = 10,
    gradebook: Annotated[
        Path | None, Option(metavar="CSV", help="A Canvas or Moodle export to fill in.")
    ] = None,
    column: Annotated[
        str | None, Option(metavar="HEADING", help="The column of that export to fill.")
    ] = None,
    assignment: Annotated[
        str | None, Option(metavar="NAME", help="Which assignment of an nbgrader course.")
    ] = None,
    seed: Annotated[
        int | None, Option(min=0, metavar="N", help="Draw the same hidden inputs for everyone.")
    ] = None,
    jobs: Jobs = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Mark on the workers of this Dask scheduler.")
    ] = None,
    sandbox: Annotated[bool, Option(help="Confine students' code.")] = True,
    root: Root = None,
) -> None:
    """Mark a class, and write its gradebook, feedback and report."""
    from iriskit.classroom.grade import Options, grade

    course = _course(root)
    options = Options(
        path=path,
        out=out,
        points=course.assignment(track.value, only or [], _points(points)),
        adjust=adjust,
        due=due,
        late_penalty=late_penalty,
        gradebook=gradebook,
        column=column,
        assignment=assignment,
        seed=seed,
        jobs=jobs,
        cluster=cluster,
        sandbox=sandbox,
        root=root and course.root,
    )
    grade(course, options)


@app.command()
def verify(
    names: Names = None,
    track: TrackOption = Track.full,
    seeds: Annotated[int, Option(min=1, metavar="N", help="Mark each answer on N seeds.")] = 1,
    jobs: Jobs = None,
    root: Root = None,
) -> None:
    """Prove that the course marks every known answer rightly."""
    from iriskit.terminal import say
    from iriskit.verify import prove

    course = _course(root)
    proof = prove(course, course.assignment(track.value, names or []), seeds, jobs)
    for fault in proof.faults:
        say(fault + "\n")
    say(proof.summary, "bold red" if proof.faults else "green")
    raise typer.Exit(1 if proof.faults else 0)


def main() -> None:
    os.environ.update(ONE_THREAD)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="iriskit")
    except (UserError, GraderError, OSError) as error:
        from iriskit.feedback import visible

        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"Can't use {error.filename}: {error.strerror}."
        elif isinstance(error, GraderError):
            message = f"The grader failed. {error}"
        print(f"iriskit: {visible(message)}", file=sys.stderr)
        sys.exit(3 if isinstance(error, GraderError) else 2)
