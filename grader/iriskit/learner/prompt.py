"""Runs a learner's code in this process, where prints show and `breakpoint()` stops."""

import code
import contextlib
import io
import linecache
import os
import sys
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np

from iriskit.course import data_sets
from iriskit.course.model import Course
from iriskit.errors import UserError
from iriskit.files import in_empty_folder
from iriskit.grading.retry import despite_kills
from iriskit.learner.workspace import Workspace
from iriskit.reports.terminal import paragraph, say
from iriskit.reports.waiting import saying_if_slow
from iriskit.submission.needs import Position
from iriskit.submission.program import Program
from iriskit.supervisor.launch import Launcher
from iriskit.supervisor.runner import Runner
from iriskit.supervisor.watchdog import Stopped
from iriskit.worker.loader import Loader
from iriskit.worker.wire import Channel


@dataclass(frozen=True)
class OwnCode:
    """A learner's program, without the top-level statements that a check would stop."""

    program: Program
    # Each statement that is left out. The one that was stopped has the reason.
    left_out: dict[Position, str | None]

    @classmethod
    def tried_in(cls, runner: Runner, names: Iterable[str]) -> "OwnCode":
        """Load these answers in a worker first. An endless statement can be stopped there."""
        for name in names:
            with contextlib.suppress(Stopped):
                runner.renew_time()
                runner.call([name], None)
        return cls(runner.program, {each: runner.skipped.get(each) for each in runner.banned})

    def _say_skipped(self, file: str, number: int, reason: str) -> None:
        module = self.program.modules[file]
        place = module.source.place(module.statements[number].node.lineno)
        paragraph(f"Skipped {place} ({reason}).", "dim")

    def send(self, kind: str, **about: Any) -> None:
        """The loader calls this in place of the channel on which a worker tells what it loads."""
        if kind == "skip":
            self._say_skipped(about["file"], about["number"], about["error"]["text"])

    def load(self) -> Loader:
        """As marking loads it, so a syntax error in one answer does not stop the others."""
        for file, module in self.program.modules.items():
            lines = [f"{line}\n" for line in module.source.lines]
            # Tracebacks look a file up by the name in its code, and the debugger by its full path.
            for name in (file, os.path.normcase(os.path.abspath(file))):  # noqa: PTH100
                linecache.cache[name] = (0, None, lines, name)
        for position, reason in sorted(self.left_out.items()):
            if reason:
                self._say_skipped(*position, reason)
        return Loader(cast(Channel, self), self.program.for_worker(self.left_out), {}, _describe)


def own_code(work: Workspace, started: Launcher) -> OwnCode:
    """All the answers, as they are saved now."""
    program = work.program()

    def try_in_worker() -> OwnCode:
        with contextlib.closing(Runner(started, program, program.seed)) as runner:
            return OwnCode.tried_in(runner, program.definitions)

    with saying_if_slow("Loading your code"):
        return despite_kills(started, try_in_worker)


def _describe(error: BaseException) -> dict[str, Any]:
    if isinstance(error, KeyboardInterrupt):
        raise error
    return {"text": f"{type(error).__name__}: {error}"}


@contextlib.contextmanager
def beside(files: dict[str, bytes]) -> Iterator[None]:
    """Files that the code may open go to a folder of their own, as they do in a check."""
    with in_empty_folder() if files else contextlib.nullcontext():
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        yield


@contextlib.contextmanager
def without_input() -> Iterator[None]:
    """In a check, an `input()` at the top of a file does not wait. Nor must it here."""
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        yield
    finally:
        sys.stdin = keyboard


def show_traceback(error: BaseException, program: Program) -> None:
    """Only the learner's own lines, and then the error."""
    say("Traceback (most recent call last):")
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.filename in program.modules:
            source, line = program.modules[frame.filename].source, frame.lineno or 0
            say(f"  {source.place(line)}, in {frame.name}\n    {source.text(line)}")
    say("".join(traceback.format_exception_only(error)).rstrip(), "bold red")


def answers_in(program: Program, loader: Loader) -> dict[str, Any]:
    """The learner's functions that can be loaded, by name."""
    found = {}
    for name in program.definitions:
        with contextlib.suppress(NameError), without_input():
            found[name] = loader.find(name)
    return found


def open_prompt(names: dict[str, Any]) -> None:
    """Python's own prompt, with these names. It ends at exit() or at the end of the input."""
    names = {"__name__": "__main__", "np": np} | names
    # Where there is readline, it gives the prompt its history and its Tab key.
    with contextlib.suppress(ImportError):
        import readline
        import rlcompleter

        if sys.platform != "win32":
            readline.set_completer(rlcompleter.Completer(names).complete)
            readline.parse_and_bind("tab: complete")
    say("This is a Python prompt. To leave it, type exit() and press Enter.", "dim")
    with contextlib.suppress(SystemExit):
        code.interact(banner="", local=names, exitmsg="")


def play(course: Course, own: OwnCode | None, data_name: str | None) -> None:
    """`iriskit play`: a prompt with the data, and with the answers if there are any here."""
    names: dict[str, Any] = {}
    try:
        path = data_sets.find_table(course, data_name)
        data = data_sets.read_table(path)
    except UserError:
        if data_name:
            raise
    else:
        names |= data._asdict() | {"data": data}
        say(f"From {path.name}:", "bold")
        say(f"  X              the measurements, of shape {data.X.shape}")
        say(f"  y              the label of each row, from 0 to {len(data.class_names) - 1}")
        say("  class_names    what each label stands for")
        say("  feature_names  what each column of X measures")
        say("  data           all four together, as data.X, data.y and so on")
    if own:
        with beside(own.program.files_to_open):
            names |= answers_in(own.program, own.load())
        say("NumPy is here as np. So are your own functions, as they are saved now.")
    open_prompt(names)
