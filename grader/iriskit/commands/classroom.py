"""The commands of an instructor with a class to mark."""

import gc
from pathlib import Path
from typing import Any

import click
from click import Choice, IntRange, argument, option

from iriskit.commands.options import (
    BY_HAND,
    JOBS,
    ONLY,
    POINTS,
    ROOT,
    RefusingRepeats,
    Texts,
    parse_points,
    percent,
    track_option,
)

LARGEST_SEED = 2**63 - 1
CLEARABLE = (
    "due",
    "late-penalty",
    "points",
    "by-hand",
    "gradebook",
    "column",
    "encoding",
    "assignment",
    "seed",
    "course",
)


@click.command(cls=RefusingRepeats)
@argument("path", type=Path, required=False)
@option(
    "--out", type=Path, required=True, metavar="DIR", help="The marks folder of one assignment."
)
@option("--handout", type=Path, metavar="DIR", help="Mark what this handout asked for.")
@track_option("core")
@ONLY
@POINTS
@BY_HAND
@option(
    "--adjust",
    type=Path,
    multiple=True,
    metavar="CSV",
    help="Scores, bonuses, comments and extensions; repeatable.",
)
@option("--due", metavar="TIME", help="With a zone: '2027-03-01 23:59 Europe/Berlin'.")
@option(
    "--late-penalty",
    type=percent,
    metavar="PERCENT",
    help="Taken off for each day begun.  [default: 10]",
)
@option("--gradebook", type=Path, metavar="CSV", help="A Canvas or Moodle export to fill in.")
@option("--column", metavar="HEADING", help="The column of that export to fill.")
@option("--encoding", metavar="NAME", help="For zip names and CSV files that are not UTF-8.")
@option("--assignment", metavar="NAME", help="Which assignment of an nbgrader course.")
@option(
    "--seed",
    type=IntRange(0, LARGEST_SEED),
    metavar="N",
    help="Draw the same hidden inputs for everyone.",
)
@ROOT
@option(
    "--clear",
    type=Choice(CLEARABLE),
    multiple=True,
    metavar="OPTION",
    help=f"Forget one of: {', '.join(CLEARABLE)}; repeatable.",
)
@option(
    "--remove",
    type=Path,
    multiple=True,
    metavar="PATH",
    help="Take an earlier download out of the class; repeatable.",
)
@option("--fresh", is_flag=True, help="Start the marks folder again, and keep a backup.")
@JOBS
@option("--cluster", metavar="ADDRESS", help="Mark on the workers of this Dask scheduler.")
@option("--sandbox/--no-sandbox", default=True, help="Confine students' code.")
def grade(points: Texts, by_hand: Texts, **options: Any) -> None:
    """Mark a class, and write its gradebook, feedback and report.

    PATH is an LMS zip, or a folder with one entry a student. It adds to the class.

    The marks folder remembers every download and every option, apart from --jobs, --cluster and
    --no-sandbox. So a later run needs only --out and what is new.
    """
    from iriskit.classroom.grade import grade
    from iriskit.classroom.settings import Options

    by_hand_points = parse_points(by_hand, "--by-hand")
    grade(Options(points=parse_points(points), by_hand=by_hand_points, **options))
    # All is saved and closed, so Python need not search for garbage as it ends.
    gc.freeze()


@click.command(cls=RefusingRepeats)
@argument("folders", type=Path, nargs=-1, required=True, metavar="DIR...")
@option("--out", type=Path, required=True, metavar="CSV", help="Where the totals go.")
@option(
    "--weight",
    multiple=True,
    metavar="DIR=N",
    help="The weight of each folder; repeatable.  [default: its points]",
)
@option(
    "--drop-lowest",
    type=IntRange(0),
    default=0,
    metavar="N",
    help="Leave out each student's N lowest percentages.",
)
def total(folders: tuple[Path, ...], out: Path, weight: Texts, drop_lowest: int) -> None:
    """Join the marks folders of a term, and give each student a total."""
    from iriskit.classroom.total import total

    total(folders, out, parse_points(weight, "--weight"), drop_lowest)


COMMANDS = [grade, total]
