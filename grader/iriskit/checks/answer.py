"""The `answer` fixture: a proxy for a student's function or class, which runs in a worker."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from iriskit.checks.batch import Batch
from iriskit.checks.call import Call, CheckFailed
from iriskit.checks.compare import TOLERANCE
from iriskit.checks.context import MarkingContext
from iriskit.course import stubs
from iriskit.course.manifest import MANIFEST
from iriskit.errors import UserError
from iriskit.result import Cause
from iriskit.submission.program import Program
from iriskit.supervisor.reply import Reply
from iriskit.supervisor.runner import Runner
from iriskit.supervisor.watchdog import Stopped
from iriskit.worker.tables import is_table
from iriskit.worker.wire import Handle

EXAMPLE_FILE = "example.csv"

INPUT_CHANGED = Cause(
    "input_changed",
    "Your code wrote into what it was given. `X *= 2`, `X[0] = 1`, `X.sort()` and `shuffle(X)` "
    "all change X itself, and so does changing a part such as `X[0]`. Make a new array, as in "
    "`X = X * 2`, or begin with `X = X.copy()`.",
)


def _is_file(value: object) -> bool:
    return isinstance(value, str | Path) and os.path.isabs(value) and os.path.isfile(value)  # noqa: PTH113, PTH117


def _require_meter_on(call: Call) -> None:
    if call.reply.reading.tampered:
        cause = Cause(
            "meter_off",
            "Leave `sys.settrace`, `sys.gettrace`, `tracemalloc` and `gc.get_objects` alone, "
            "and the frames and modules of the program that runs your code.",
        )
        call.fail("Your code interfered with the meter that checks its method.", cause)


class Answer:
    """Stands for a student's function or class in a test. Calling it calls that, in a worker.

    With a `batch`, calls wait in that; without, each goes to the worker at once.
    """

    def __init__(
        self, name: str, runner: Runner, context: MarkingContext, batch: Batch | None = None
    ) -> None:
        self.name, self.runner, self.context, self._batch = name, runner, context, batch
        self.history: list[Call] = []

    @property
    def bench(self) -> MarkingContext:
        """The name under which a course of format 1 stored its use of `context`."""
        return self.context

    def run(
        self,
        args: Sequence[Any] | None,
        kwargs: dict[str, Any] | None = None,
        model: "Model | None" = None,
        member: str = "",
        **options: Any,
    ) -> Call:
        """The general form of a call. `options` are those of `Runner.request`."""
        if args is not None:
            args = tuple([self._as_sent(arg, options) for arg in args])
        call = Call(args, kwargs or {}, self.history, self._batch or Reply(), member)
        call.files, call.earlier = options.get("files", {}), tuple(model.made_by) if model else ()
        target: list[str | Handle] = [model.handle, member] if model else [self.name]
        request = self.runner.request(target, args, kwargs, is_shown=not self._batch, **options)
        if self._batch:
            self._batch.add(request, call.receive)
        else:
            try:
                call.receive(self.runner.send_alone(request))
            except Stopped as stop:
                problem = f"Your code {stop.problem}."
                failure = CheckFailed(call, problem, where=stop.where)
                failure.limit = stop.limit
                raise failure from None
        self.history.append(call)
        return call

    def _as_sent(self, arg: Any, options: dict[str, Any]) -> Any:
        """A worker can't read the test's own files, so it gets a copy of each that is passed."""
        if isinstance(arg, np.ndarray):
            return arg
        if _is_file(arg):
            options.setdefault("files", {})[Path(arg).name] = Path(arg).read_bytes()
            return Path(arg).name
        if is_table(arg) and "pandas" not in self.context.course.libraries:
            raise UserError(
                f"A test of {self.name} passes a pandas table. Add pandas to `libraries` in "
                f"{self.context.course.root / MANIFEST}."
            )
        return arg

    def failure_from(self, error: BaseException, n_calls_before: int) -> AssertionError:
        """What a failed `assert` or `pytest.fail` tells the student. If its test made just one
        call, that call is the example."""
        if isinstance(error, CheckFailed):
            return error
        # An address would make the same failure read differently on each run.
        problem = re.sub(r" at 0x[0-9a-fA-F]+", "", str(error)) or "A test of this check fails."
        calls = [call for call in self.history[n_calls_before:] if not call.part]
        if len(calls) != 1:
            return AssertionError(problem)
        calls[0].has_failed = True
        return CheckFailed(calls[0], problem)

    def _settle(self) -> None:
        if self._batch:
            self._batch.settle()

    def __repr__(self) -> str:
        return self.name

    def __call__(self, *args: Any, **kwargs: Any) -> Call:
        return self.run(args, kwargs)

    def agrees(self, *args: Any, floor: float = TOLERANCE, parts: Sequence[str] = ()) -> Call:
        """Call the answer and compare it with the reference. For hidden suites."""
        call, expected = self.run(args), self.context.reference(self.name)(*args)
        if not parts:
            return call.equals(expected, floor)
        for part, value in zip(call.parts(*parts), expected, strict=True):
            part.equals(value, floor)
        return call

    def on_file(self, text: str) -> Call:
        """Call the answer with the path of a file that holds this text."""
        return self.run([EXAMPLE_FILE], files={EXAMPLE_FILE: text.encode()})

    def metered(
        self,
        *args: Any,
        steps: bool = True,
        memory: bool = False,
        spoil: str = "",
        repeat: int | None = None,
    ) -> Call:
        """A call whose `reply.reading` says how the answer works."""
        call = self.run(
            args, meter={"steps": steps, "memory": memory, "spoil": spoil, "repeat": repeat}
        )
        return call.queue_judgement(_require_meter_on)

    def in_another_process(self, *args: Any, **options: Any) -> Call:
        self._settle()
        with closing(self.runner.twin(self.context.other_launcher)) as runner:
            twin = Answer(self.name, runner, self.context)
            twin.history = self.history
            return twin.run(args, **options)

    @contextmanager
    def running(self, program: Program) -> Iterator[None]:
        self._settle()
        original = self.runner.program
        self.runner.load(program)
        try:
            yield
            self._settle()
        finally:
            self.runner.load(original)

    @contextmanager
    def given_time(self, times: float) -> Iterator[None]:
        """Stretch the time limit for calls on a large input."""
        self.runner.time_factor *= times
        try:
            yield
            self._settle()
        finally:
            self.runner.time_factor /= times

    def build(self, *args: Any, **kwargs: Any) -> "Model":
        """Make an instance of the student's class."""
        call = self.run(args, kwargs)
        problem = f"`{self.name}` should be a class."
        call.queue_judgement(lambda call: call.require(isinstance(call.value, Handle), problem))
        return Model(self, call, self.runner.last_built)

    def parameters(self, member: str) -> list[str]:
        course = self.context.course
        text = course.chapter_text(course.chapter_of[self.name])
        return stubs.parameters(text, self.name, member or "__init__")

    def require_unchanged_inputs(self) -> None:
        """Fail if any call so far changed an argument. The smallest such call is shown."""

        def size(call: Call) -> int:
            return sum(arg.size for arg in call.args or () if isinstance(arg, np.ndarray))

        if guilty := [call for call in self.history if call.reply.changed]:
            call = min(guilty, key=size)
            names: dict[int | str, str] = dict(enumerate(self.parameters(call.member)))
            changed = " and ".join(f"`{names.get(key, key)}`" for key in call.reply.changed)
            shown = Call(call.args, call.kwargs, [], call.reply, call.member, earlier=call.earlier)
            shown.fail(f"Your code changed its argument {changed}.", INPUT_CHANGED)


class Model:
    """An instance of a student's class."""

    def __init__(self, answer: Answer, construction: Call, handle: Handle) -> None:
        self._answer, self.handle = answer, handle
        self.made_by = [construction]

    def call(self, method: str, *args: Any, **options: Any) -> Call:
        return self._answer.run(args, model=self, member=method, **options)

    def fit(self, *args: Any) -> "Model":
        """Call `fit`, which must succeed. Later failures show this call too."""
        self.made_by.append(self.call("fit", *args).succeeds())
        return self

    def read(self, attribute: str) -> Call:
        return self._answer.run(None, model=self, member=attribute)
