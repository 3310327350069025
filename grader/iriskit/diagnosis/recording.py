"""Runs a failing example again, to see the values that the learner's code makes on the way."""

import ast
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from iriskit.checks.call import Call, CheckFailed
from iriskit.checks.compare import as_array
from iriskit.diagnosis.code import Code
from iriskit.diagnosis.instrument import Instrumented
from iriskit.supervisor.reply import Reply
from iriskit.supervisor.runner import Runner
from iriskit.supervisor.values import Value
from iriskit.supervisor.watchdog import Stopped
from iriskit.worker.recorder import OutOfSteps
from iriskit.worker.wire import Handle, Opaque

# A step is one recorded value. Code that raised is known to end, so it may take more of them.
MOST_STEPS, MOST_STEPS_TO_AN_ERROR = 20_000, 300_000
# Longer code is not copied and run again.
MOST_LINES = 600
# The share of one call's time limit that the second run gets.
TIME_FACTOR = 0.5


@dataclass
class Recording:
    """What a learner's code did on one example. It is empty if the example was not run again."""

    # The last value of each expression, and how often it was worked out.
    values: dict[ast.AST, Value] = field(default_factory=dict)
    counts: dict[ast.AST, int] = field(default_factory=dict)
    # The pieces that were running when an error ended the run, with the innermost last.
    stack: list[ast.AST] = field(default_factory=list)
    # Each of NumPy's warnings, with the piece that it is about.
    warned: dict[str, ast.AST] = field(default_factory=dict)
    ran_out_of_steps: bool = False
    # The second run gave the expected result, so the first one depended on something else.
    is_right_this_time: bool = False

    def __getitem__(self, node: ast.AST | None) -> Value:
        if node in self.values:
            return self.values[node]
        if not isinstance(node, ast.Constant):
            return Value()
        constant = node.value
        if isinstance(constant, float) or (isinstance(constant, int) and abs(constant) < 2**63):
            cells = np.array(constant)
            return Value(type(constant).__name__, (), cells.dtype.kind, cells)
        return Value(type(constant).__name__, text=constant if isinstance(constant, str) else "")

    def times(self, node: ast.AST | None) -> int:
        return self.counts.get(node, 0) if node else 0

    def turns(self, loop: ast.For | ast.While) -> float:
        """How often a loop went round, on average, each time that it was started."""
        header = loop.test if isinstance(loop, ast.While) else loop.target
        return max(map(self.times, ast.walk(header))) / max(self.times(loop), 1)


def _results(reply: Reply, call: Call) -> list[Any]:
    """What may stand for the call's result. A part is one of the items that were returned."""
    value = reply.value
    has_items = isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim)
    return list(value[:20]) if call.part and has_items else [value]


def _is_repeat(reply: Reply, call: Call) -> bool:
    """Whether the second run ended as the first did. If not, it explains nothing."""
    first = call.reply
    if reply.error or first.error:
        return bool(reply.error and first.error and reply.error.kinds == first.error.kinds)
    actual = call.actual
    if actual is None:
        return True
    arrays = (array for array in map(as_array, _results(reply, call)) if array is not None)
    return any(a.shape == actual.shape and a.tobytes() == actual.tobytes() for a in arrays)


def _is_expected(reply: Reply, call: Call) -> bool:
    if reply.error or call.expected is None or call.part:
        return False
    again = Call(call.args, call.kwargs, [], reply, floor=call.floor)
    return bool(again.gave(call.expected))


def _replay(runner: Runner, name: str, call: Call, steps: int) -> list[Reply]:
    """For a class, the calls that built the object are made first."""
    replies: list[Reply] = []
    for each in (*call.earlier, call):
        target: list[str | Handle] = [replies[0].value, each.member] if replies else [name]
        # If the first run gave a generator's items, its test asked for them to be collected.
        collect = not isinstance(each.reply.value, Opaque)
        request = runner.request(
            target, each.args, each.kwargs, files=each.files, collect=collect, record=steps
        )
        replies += runner.send([request], TIME_FACTOR)
        if replies[-1].error or not isinstance(replies[0].value, Handle):
            break
    return replies


def record(runner: Runner, code: Code, failed: CheckFailed) -> Recording:
    """This loads other code into `runner`, so give it one that marks nothing: see `aside`."""
    call, recording = failed.call, Recording()
    lines = sum((node.end_lineno or 0) - node.lineno for node in code.definitions)
    if not code.definitions or lines > MOST_LINES:
        return recording
    steps = MOST_STEPS_TO_AN_ERROR if call.reply.error else MOST_STEPS
    try:
        copy = Instrumented(code)
        runner.load(copy.program)
        replies = _replay(runner, code.exercise, call, steps)
    except (Stopped, RecursionError, SyntaxError):
        # The copy is slower and more deeply nested than the learner's own code.
        return recording
    last = replies[-1]
    is_cut_short = bool(last.error and OutOfSteps.__name__ in last.error.kinds)
    if not (is_cut_short if failed.limit else _is_repeat(last, call)):
        recording.is_right_this_time = not failed.limit and _is_expected(last, call)
        return recording
    recording.ran_out_of_steps = is_cut_short
    for reply in replies:
        for number, count, value in reply.recorded:
            if node := copy.nodes.get(number):
                recording.values[node], recording.counts[node] = value, count
        for message, where in reply.warned.items():
            if where and where[1] in copy.nodes:
                recording.warned.setdefault(message, copy.nodes[where[1]])
    frames = last.error.frames if last.error else ()
    if frames and frames[-1][1] in copy.nodes:
        recording.stack = [copy.nodes[number] for _, number in frames if number in copy.nodes]
    return recording
