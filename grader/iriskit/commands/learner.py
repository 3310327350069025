"""The commands of someone who is working on the exercises."""

import contextlib
import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click import argument, option

from iriskit.commands.options import NAMES, ROOT, Texts, open_course, track_option
from iriskit.supervisor.launch import Launcher, launcher

if TYPE_CHECKING:
    from iriskit.learner.workspace import Workspace
    from iriskit.submission.program import Program

ANSWERS = option(
    "--dir",
    "answers",
    type=Path,
    help="The folder, or notebook, with your answers.  [default: exercises, here or further up]",
)


def in_workspace(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --dir and --course, and gives the command the work that they lead to."""

    @functools.wraps(command)
    def run(answers: Path | None, root: Path | None, **others: object) -> None:
        from iriskit.learner.workspace import find_workspace

        command(find_workspace(answers, root), **others)

    return ANSWERS(ROOT(run))


def start_workers(work: "Workspace") -> contextlib.AbstractContextManager[Launcher]:
    """Call it before the slow imports: NumPy then loads on one core, and pytest on another."""
    return contextlib.closing(launcher("preferred", work.course.libraries))


def _chosen(
    work: "Workspace", track: str | None = None, names: Texts = ()
) -> tuple["Program", dict[str, float]]:
    points, program = work.choose(track, names), work.program()
    if not (track or names):
        points = work.without_absent_warm_ups(points, program.definitions)
    return program, points


def _current_exercise(work: "Workspace") -> str | None:
    """The one that `check` points to."""
    with start_workers(work) as started:
        from iriskit.learner.check import check

        current = check(work, *_chosen(work), started).current
    return current.name if current else None


@click.command()
@argument("folder", type=Path, metavar="DIR")
@ROOT
def init(folder: Path, root: Path | None) -> None:
    """Make a working folder for self-study."""
    from iriskit.learner.init import init

    init(open_course(root), folder)


@click.command()
@argument("chapter", required=False)
@in_workspace
def learn(work: "Workspace", chapter: str | None) -> None:
    """Show a chapter's lesson.

    Without CHAPTER, it is that of the exercise that `check` points to.
    """
    from iriskit.learner.learn import find_chapter, learn

    if not chapter and work.answers.exists():
        chapter = _current_exercise(work)
    learn(work.course, find_chapter(work.course, chapter or work.course.study_order[0]))


@click.command()
@NAMES
@track_option("all")
@in_workspace
def watch(work: "Workspace", names: Texts, track: str | None) -> None:
    """Check again whenever you save, and show what to do next.

    NAME is an exercise or a chapter. Without one, all are checked.
    """
    with start_workers(work) as started:
        from iriskit.learner.watch import watch

        watch(work, _chosen(work, track, names)[1], started)


@click.command()
@NAMES
@track_option("all")
@in_workspace
def check(work: "Workspace", names: Texts, track: str | None) -> None:
    """Check your answers, and explain the first failure.

    NAME is an exercise or a chapter. Without one, all are checked.
    """
    with start_workers(work) as started:
        from iriskit.learner.check import check, report

        progress = check(work, *_chosen(work, track, names), started)
        report(progress)
    sys.exit(1 if progress.unfinished else 0)


@click.command()
@argument("name", required=False)
@in_workspace
def hint(work: "Workspace", name: str | None) -> None:
    """Show the next hint for an exercise.

    Without NAME, it is for the one that `check` points to.
    """
    from iriskit.learner.hints import next_hint
    from iriskit.learner.pager import show_blocks

    if name := name or _current_exercise(work):
        show_blocks(next_hint(work, work.course.find(name).name))
    else:
        print("Every exercise passes. Name one to read its hints.")


@click.command("try")
@argument("name", required=False)
@option("-i", "--prompt", "stays", is_flag=True, help="Then open a Python prompt, with the inputs.")
@in_workspace
def try_example(work: "Workspace", name: str | None, stays: bool) -> None:
    """Run the failing example, with your prints and breakpoints.

    Without NAME, it is for the exercise that `check` points to.
    """
    if not (name := name or _current_exercise(work)):
        print("Every exercise passes. Name one to run its first example.")
        return
    name = work.course.find(name).name
    with start_workers(work) as started:
        from iriskit.learner.rerun import find_example, rerun

        example = find_example(work, name, started, stays)
    rerun(work, example, stays)


@click.command()
@argument("data", required=False)
@in_workspace
def play(work: "Workspace", data: str | None) -> None:
    """Open a Python prompt with a data set and your functions.

    DATA is one of the course's data sets. Without it, the first is loaded.
    """
    with start_workers(work) as started:
        from iriskit.learner.prompt import own_code, play

        own = own_code(work, started) if work.answers.exists() else None
    play(work.course, own, data)


@click.command()
@argument("name")
@in_workspace
def reset(work: "Workspace", name: str) -> None:
    """Empty an exercise to start it again, keeping a backup."""
    from iriskit.learner.reset import reset

    reset(work, work.course.find(name).name)


@click.command()
@argument("name")
@ROOT
def solution(name: str, root: Path | None) -> None:
    """Show the reference answer, if this copy has it."""
    from iriskit.learner.solution import show_solution
    from iriskit.learner.workspace import find_workspace

    course = find_workspace(Path(), root).course
    show_solution(course, course.find(name).name)


@click.command()
@in_workspace
def submit(work: "Workspace") -> None:
    """Write the zip that you hand in, and check it."""
    with start_workers(work) as started:
        from iriskit.learner.submit import submit

        submit(work, started)


COMMANDS = [init, learn, watch, check, hint, try_example, play, reset, solution, submit]
