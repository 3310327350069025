"""`iriskit try`: finds the example that an answer fails on, and runs it in this process."""

import _thread
import bdb
import contextlib
import copy
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
import psutil

from iriskit import limits
from iriskit.checks.answer import Answer
from iriskit.checks.call import Call, CheckFailed
from iriskit.course import data_sets
from iriskit.errors import UserError
from iriskit.grading.marker import Marker, with_marker
from iriskit.grading.retry import despite_kills
from iriskit.learner import check, prompt
from iriskit.learner.progress import Progress
from iriskit.learner.workspace import Workspace
from iriskit.reports.terminal import counted, paragraph, say
from iriskit.reports.waiting import saying_if_slow
from iriskit.result import FAILED, MISSING, ExerciseResult
from iriskit.submission.program import Program
from iriskit.submission.statements import Broken
from iriskit.supervisor.launch import Launcher
from iriskit.supervisor.runner import Runner

# NumPy prints only the corners of a larger array.
MOST_PRINTED_CELLS = 100


@dataclass(frozen=True)
class Example:
    """A call from the checks, with the code that it runs and what the checks said of that."""

    own: prompt.OwnCode
    call: Call
    # The names of the parameters of a method, or of the exercise itself for "".
    parameters: Callable[[str], list[str]]
    result: ExerciseResult


def _call_to_show(marker: Marker, answer: Answer, has_failed: bool) -> Call | None:
    """The first call that fails. If none does, the first call of all."""
    for each in marker.context.course.exercises[answer.name].checks:
        for test in marker.suites.tests[answer.name][each.name]:
            failure = marker.suites.run(test, answer)
            if isinstance(failure, CheckFailed):
                return failure.call
            # A class is built first, and its methods are more interesting.
            calls = [call for call in answer.history if call.member] or answer.history
            if calls and not has_failed:
                return calls[0]
            if failure and calls:
                return answer.history[-1]
    return answer.history[0] if answer.history else None


def _find_in_worker(
    marker: Marker, program: Program, result: ExerciseResult, stays: bool
) -> Example:
    context, name = marker.context, result.name
    with closing(Runner(context.launcher, program, program.seed, context.spies)) as runner:
        answer = Answer(name, runner, context)
        call = _call_to_show(marker, answer, has_failed=result.status == FAILED)
        if call is None:
            raise UserError(f"{name} has no public test, so there is no example to run.")
        own = prompt.OwnCode.tried_in(runner, program.definitions if stays else [name])
    return Example(own, call, answer.parameters, result)


def find_example(work: Workspace, name: str, started: Launcher, stays: bool) -> Example:
    """With `stays`, the other answers are made ready too, for a prompt."""
    program = work.program()

    def find(marker: Marker) -> Example:
        (result,) = check.mark(work, marker, program, {name: 1.0}).exercises
        chosen = program.definitions.get(name)
        if result.status == MISSING:
            raise UserError(Progress(work, program, [], []).next_step(result))
        if not chosen or isinstance(chosen.definition, Broken):
            failure = result.failures[0]
            place = f" It is at {failure.place}." if failure.place else ""
            raise UserError(f"Python can't read {name}, so it can't run. {failure.problem}{place}")
        return despite_kills(started, lambda: _find_in_worker(marker, program, result, stays))

    with saying_if_slow("Looking for the example"):
        return with_marker(work.course, [name], started, find)


def _show_files(files: dict[str, bytes]) -> None:
    for name, content in files.items():
        lines = content.decode(errors="replace").splitlines()
        say(f"The file {name} has {counted(len(lines), 'line')}:", "bold")
        say("\n".join([*lines[:12], "..."] if len(lines) > 12 else lines))


@contextlib.contextmanager
def _guarding_memory() -> Iterator[None]:
    """An endless loop that fills a list would freeze the whole computer, so it is interrupted."""
    process, is_done = psutil.Process(), threading.Event()
    most = process.memory_info().rss + limits.MEMORY_BYTES

    def guard() -> None:
        while not is_done.wait(0.05):
            if process.memory_info().rss > most:
                say(f"Stopped: your code took more than {limits.MEMORY_BYTES // limits.MB} MB.")
                _thread.interrupt_main()
                return

    threading.Thread(target=guard, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()


def _show(name: str, value: Any) -> None:
    with np.printoptions(threshold=MOST_PRINTED_CELLS, linewidth=78):
        text = repr(value)
    text = text if len(text) <= 2000 else f"{text[:2000]} ..."
    shape = f"  # shape {value.shape}" if isinstance(value, np.ndarray) and value.ndim else ""
    say(f"{name} ={shape}\n{text}" if "\n" in text else f"{name} = {text}{shape}")


def _run(example: Example, function: Any, names: dict[str, Any]) -> None:
    """Make the calls. Their inputs, the model and the result are left in `names`."""
    for call in (*example.call.earlier, example.call):
        given = dict(zip(example.parameters(call.member), call.args or (), strict=False))
        names |= given | call.kwargs
        for parameter, value in (given | call.kwargs).items():
            _show(parameter, value)
        spelled = ", ".join([*given, *(f"{key}={key}" for key in call.kwargs)])
        target = f"model.{call.member}" if call.member else example.result.name
        say(f">>> {target}" if call.args is None else f">>> {target}({spelled})", "bold")
        value = getattr(names["model"], call.member) if call.member else function
        if call.args is not None:
            # The answer gets copies, so that the prompt has the inputs as they were.
            value = value(*copy.deepcopy(call.args), **copy.deepcopy(call.kwargs))
        is_model = not call.member and isinstance(function, type)
        names["model" if is_model else "result"] = value
    if "result" in names:
        _show("result", names["result"])


def _show_verdict(example: Example, names: dict[str, Any]) -> None:
    call, result = example.call, example.result
    if call.expected is not None:
        names["expected"] = call.expected
        _show(f"expected (for {call.part})" if call.part else "expected", call.expected)
    say()
    if result.borrowed:
        names_used = " and ".join(result.borrowed)
        paragraph(
            f"This ran with your {names_used}, which does not pass. Mend that first.", "yellow"
        )
    elif result.status == FAILED:
        failure = result.failures[0]
        paragraph(f"The check says: {failure.problem}")
        if failure.cause:
            paragraph(f"Likely cause: {failure.cause.text}", "yellow")


def rerun(work: Workspace, example: Example, stays: bool) -> None:
    """With `stays`, it ends at a prompt."""
    program, result = example.own.program, example.result
    names: dict[str, Any] = {}
    if result.status == FAILED:
        say(f"This is the example that {result.name} fails on. Ctrl+C stops it.", "dim")
    else:
        say(f"No check of {result.name} has failed, so this is their first example.", "dim")
    _show_files(example.call.files)
    with prompt.beside(program.files_to_open | example.call.files):
        loader = example.own.load()
        try:
            with _guarding_memory():
                with prompt.without_input():
                    function = loader.find(result.name)
                _run(example, function, names)
        except bdb.BdbQuit:
            return
        except BaseException as error:
            prompt.show_traceback(error, program)
        _show_verdict(example, names)
        if not stays:
            paragraph(
                "To see inside your code, add print(...) or breakpoint() to it. For a prompt "
                f"with these inputs: iriskit try -i {result.name}",
                "dim",
            )
            return
        paragraph(f"You can use {', '.join([*names, 'np'])} and your own functions.")
        with contextlib.suppress(UserError):
            data = data_sets.read_table(data_sets.find_table(work.course, None))
            names.setdefault("data", data)
            paragraph("The course's data set is `data.X` and `data.y`, as in `iriskit play`.")
        prompt.open_prompt(prompt.answers_in(program, loader) | names)
