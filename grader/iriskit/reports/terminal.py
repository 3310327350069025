"""Printing. Nothing here is read as markup, so any text is safe to pass."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.text import Text

from iriskit.reports import feedback
from iriskit.reports.waiting import saying_if_slow
from iriskit.result import FAILED, PASSED

ROLE_STYLES = {"heading": "bold", "cause": "yellow", "note": "dim"}
STATUS_STYLES = {PASSED: "green", FAILED: "bold red"}

console = Console(soft_wrap=True, highlight=False, markup=False, emoji=False)


def say(text: str = "", style: str = "") -> None:
    console.print(Text(feedback.visible(text), style))


def paragraph(text: str, style: str = "") -> None:
    say(feedback.wrapped(feedback.Block("text", text)), style)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def styled(block: feedback.Block) -> Text:
    """One block in its colours, wrapped to fit 80 columns."""
    text = Text(feedback.wrapped(block), ROLE_STYLES.get(block.role, ""))
    lines = text.plain.split("\n")
    for mark in block.marks:
        above = lines[: mark.line + 1 if block.caption else mark.line]
        start = sum(len(line) + 1 for line in above) + len(block.indent)
        text.stylize("bold red", start + mark.start, start + mark.end)
    return text


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[], None]]:
    """A bar on standard error; in a log, a line now and then. Gives the function to advance it."""
    errors = Console(stderr=True)
    if not errors.is_terminal:
        done = itertools.count(1)
        with saying_if_slow(f"{label}: 0 of {total:,}") as tell:
            yield lambda: tell(f"{label}: {next(done):,} of {total:,}")
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=errors, transient=True, refresh_per_second=5) as bar:
        yield partial(bar.advance, bar.add_task("", total=total))
