"""Tells someone who is waiting what is being done, and how long it has taken so far."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Takes a few words on what is being done now.
Tell = Callable[[str], None]

# The seconds before the first report, and between two reports. In a log, each is a new line.
TERMINAL_PACE, NOTEBOOK_PACE, LOG_PACE = (0.8, 0.25), (1.0, 1.0), (2.0, 10.0)


@contextmanager
def reporting(doing: str, show: Tell, pace: tuple[float, float]) -> Iterator[Tell]:
    """Call `show` now and then while the block lasts. Gives a function that changes the words."""
    started, finished = time.monotonic(), threading.Event()

    def tell(words: str) -> None:
        nonlocal doing
        doing = words

    def report() -> None:
        pause, later_pause = pace
        while not finished.wait(pause):
            show(f"{doing} ({time.monotonic() - started:.0f} s)")
            pause = later_pause

    # A thread, because one call of a slow answer can take many seconds.
    thread = threading.Thread(target=report, daemon=True)
    thread.start()
    try:
        yield tell
    finally:
        finished.set()
        thread.join()


@contextmanager
def saying_if_slow(doing: str) -> Iterator[Tell]:
    """Report on standard error. Quick work says nothing, and a terminal is left as it was."""
    # While pytest runs, sys.stderr is redirected.
    stream, shown = sys.__stderr__ or sys.stderr, ""

    def rewrite(text: str) -> None:
        nonlocal shown
        text = text[: shutil.get_terminal_size().columns - 1]
        print(f"\r{text:<{len(shown)}}\r", end="", file=stream, flush=True)
        shown = text

    def log(text: str) -> None:
        print(text, file=stream, flush=True)

    show, pace = (rewrite, TERMINAL_PACE) if stream.isatty() else (log, LOG_PACE)
    try:
        with reporting(doing, show, pace) as tell:
            yield tell
    finally:
        if shown:
            rewrite("")
