"""The `answer` fixture: a proxy for a student's function or class, which runs in a worker."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import numpy as np

from iriskit import stubs
from iriskit.result import Cause
from iriskit.sandbox.reply import Reply
from iriskit.sandbox.runner import Runner
from iriskit.sandbox.watchdog import Stopped
from iriskit.source.program import Program
from iriskit.suite.bench import Bench
from iriskit.suite.call import TOLERANCE, Call, CheckFailed
from iriskit.suite.errors import stop_cause
from iriskit.worker.wire import Handle

EXAMPLE_FILE = "example.csv"

INPUT_CHANGED = Cause(
    "input_changed",
    "An in-place operation, such as `-=`, `a[...] =`, `.sort()` or `shuffle`, works on the "
    "caller's array or on a view of it. Make a new array first.",
)


class Answer:
    def __init__(self, name: str, runner: Runner, bench: Bench) -> None:
        self.name, self.runner, self.bench = name, runner, bench
        self.history: list[Call] = []

    def run(
        self,
        args: Sequence[Any] | None,
        kwargs: dict[str, Any] | None = None,
        model: "Model | None" = None,
        member: str = "",
        runner: Runner | None = None,
        **options: Any,
    ) -> Call:
        """The general form of a call. `options` are those of `Runner.call`."""
        call = Call(None if args is None else tuple(args), kwargs or {}, Reply(), self.history)
        call.member, call.files = member, options.get("files", {})
        call.earlier = tuple(model.made_by) if model else ()
        target: list[str | Handle] = [model.handle, member] if model else [self.name]
        try:
            call.reply = (runner or self.runner).call(target, call.args, kwargs, **options)
        except Stopped as stop:
            problem = f"Your code {stop.problem}."
            failure = CheckFailed(call, problem, stop_cause(stop.limit), stop.where)
            failure.limit = stop.limit
            raise failure from None
        self.history.append(call)
        return call

    def __call__(self, *args: Any, **kwargs: Any) -> Call:
        return self.run(args, kwargs)

    def agrees(self, *args: Any, floor: float = TOLERANCE, parts: Sequence[str] = ()) -> Call:
        """Call the answer and compare it with the reference. For hidden suites."""
        call, expected = self.run(args), self.bench.reference(self.name)(*args)
        if not parts:
            return call.equals(expected, floor)
        for part, value in zip(call.parts(*parts), expected, strict=True):
            part.equals(value, floor)
        return call

    def on_file(self, text: str) -> Call:
        """Call the answer with the path of a file that holds this text."""
        return self.run([EXAMPLE_FILE], files={EXAMPLE_FILE: text.encode()})

    def metered(
        self, *args: Any, steps: bool = True, memory: bool = False, spoil: str = ""
    ) -> Call:
        """A call whose `reply.reading` says how the answer works."""
        call = self.run(args, meter={"steps": steps, "memory": memory, "spoil": spoil})
        if call.reply.reading.tampered:
            cause = Cause("meter_off", "Leave `sys.settrace` and `tracemalloc` alone.")
            call.fail("Your code switched off the meter that checks its method.", cause)
        return call

    def in_another_process(self, *args: Any) -> Call:
        other = self.runner.twin(self.bench.other_launcher)
        with closing(other):
            return self.run(args, runner=other)

    @contextmanager
    def running(self, program: Program) -> Iterator[None]:
        original = self.runner.program
        self.runner.load(program)
        try:
            yield
        finally:
            self.runner.load(original)

    @contextmanager
    def given_time(self, times: float) -> Iterator[None]:
        """Stretch the time limit for calls on a large input."""
        self.runner.patience *= times
        try:
            yield
        finally:
            self.runner.patience /= times

    def build(self, *args: Any, **kwargs: Any) -> "Model":
        """Make an instance of the student's class."""
        call = self.run(args, kwargs)
        call.require(isinstance(call.value, Handle), f"`{self.name}` should be a class.")
        return Model(self, call)

    def parameters(self, member: str) -> list[str]:
        course = self.bench.course
        text = course.stub_file(course.chapter_of[self.name])
        return stubs.parameters(text, self.name, member or "__init__")

    def require_unchanged_inputs(self) -> None:
        """Fail if any call so far changed an argument. The smallest such call is shown."""

        def size(call: Call) -> int:
            return sum(arg.size for arg in call.args or () if isinstance(arg, np.ndarray))

        if guilty := [call for call in self.history if call.reply.changed]:
            call = min(guilty, key=size)
            names: dict[int | str, str] = dict(enumerate(self.parameters(call.member)))
            changed = " and ".join(f"`{names.get(key, key)}`" for key in call.reply.changed)
            shown = Call(call.args, call.kwargs, call.reply, [], call.member, earlier=call.earlier)
            shown.fail(f"Your code changed its argument {changed}.", INPUT_CHANGED)


class Model:
    """An instance of a student's class."""

    def __init__(self, answer: Answer, construction: Call) -> None:
        self._answer = answer
        self.handle: Handle = construction.value
        self.made_by = [construction]

    def call(self, method: str, *args: Any, **options: Any) -> Call:
        return self._answer.run(args, model=self, member=method, **options)

    def fit(self, *args: Any) -> "Model":
        """Call `fit`, which must succeed. Later failures show this call too."""
        call = self.call("fit", *args)
        _ = call.value
        self.made_by.append(call)
        return self

    def read(self, attribute: str) -> Call:
        return self._answer.run(None, model=self, member=attribute)

    def read_all(self, *attributes: str) -> Iterator[Call]:
        """As `read` for each in turn, with one trip to the worker if all is well."""
        together = self.read(" ".join(attributes))
        self._answer.history.remove(together)
        values = together.reply.value
        if not (isinstance(values, list) and len(values) == len(attributes)):
            yield from map(self.read, attributes)
            return
        for attribute, value in zip(attributes, values, strict=True):
            call = Call(None, {}, Reply(value), together.history, attribute, "", together.earlier)
            together.history.append(call)
            yield call
