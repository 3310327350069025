"""One submission's code in a worker, which is replaced whenever it has to be."""

import contextlib
import shutil
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from iriskit import limits
from iriskit.errors import GraderError
from iriskit.submission.program import Program
from iriskit.supervisor.launch import Launcher
from iriskit.supervisor.reply import MALFORMED, Raised, Reply
from iriskit.supervisor.watchdog import Stopped, Watchdog
from iriskit.worker import wire
from iriskit.worker.wire import Handle

# After this many top-level statements of one file were stopped, that file runs only the
# statements which set a name that an exercise uses.
STOPS_BEFORE_SETTERS_ONLY = 2
MOST_TOP_LEVEL_STOPS = 12
MOST_MISSING_LIBRARIES = 1000
# `%run` can run a file again. A worker that reports far more statements than that is lying.
MOST_RUNS_OF_A_FILE = 50


class Request(NamedTuple):
    """A call, with its arguments as they were when it was made."""

    packed: bytes
    is_metered: bool
    is_timed: bool


class Runner:
    """Calls a submission's code in a worker, and starts a new worker when one is needed."""

    def __init__(
        self, launcher: Launcher, program: Program, seed: int, spies: Sequence[str] = ()
    ) -> None:
        self.launcher, self.program, self.seed, self.spies = launcher, program, seed, spies
        # Top-level statements that did not run to their end, by file and number, with the reason.
        self.skipped: dict[tuple[str, int], str] = {}
        self.time_factor = 1.0
        # Those that were stopped. No later worker runs them.
        self.banned: set[tuple[str, int]] = set()
        self._worker: Watchdog | None = None
        self._lender: Runner | None = None
        self._borrowed: list[str] = []
        self._stops = self._requests = 0
        self._missing_libraries: set[str] = set()
        # The exercises that were called in this worker since `begin_exercise`.
        self._called: set[str] = set()

    def close(self) -> None:
        if self._worker:
            self._worker.end()
            self._worker = None

    def borrow(self, names: Collection[str], lender: "Runner | None") -> None:
        """From now on, in a fresh worker, `lender` does the work of these exercises.

        The submission need not define them, nor have their files.
        """
        self.close()
        self._borrowed, self._lender = list(names), lender

    def twin(self, launcher: Launcher) -> "Runner":
        """The same code for another process, with other "unseeded" randomness."""
        twin = Runner(launcher, self.program, self.seed + 10**6, self.spies)
        twin.banned, twin._stops = set(self.banned), self._stops
        twin.borrow(self._borrowed, self._lender)
        return twin

    @contextlib.contextmanager
    def aside(self) -> Iterator["Runner"]:
        """A runner for calls that mark nothing, which may load other code.

        It has this one's worker for a while, unless the code could leave state there.
        """
        self.begin_exercise()
        other = self.twin(self.launcher)
        other.seed, other._worker, self._worker = self.seed, self._worker, None
        with contextlib.closing(other):
            yield other
            self._worker, self._called, other._worker = other._worker, other._called, None
        self.begin_exercise()
        # A worker that has just been killed is replaced like any other.
        with contextlib.suppress(Stopped):
            self.load(self.program)

    def begin_exercise(self) -> None:
        """What was called before has no effect on what follows, and its objects may be gone."""
        if self._worker and any(map(self.program.leaves_state, self._called)):
            self.close()
        self._called.clear()
        self.renew_time()

    def renew_time(self) -> None:
        """Give the calls that follow the whole of an exercise's time, in the same worker."""
        if self._worker:
            self._worker.spent = 0.0

    def missing_libraries(self, exercise: str) -> dict[str, tuple[str, int]]:
        """The modules that an exercise uses and that could not be imported here.

        Each comes with the file and line of its import. Libraries for plotting are left out.
        """
        if not self._missing_libraries:
            return {}
        imports = self.program.imports_of(exercise)
        return {name: line for name, line in imports.items() if name in self._missing_libraries}

    def load(self, program: Program) -> None:
        """Run another version of the code from here on. Raises Stopped if the worker has died."""
        self.program = program
        if not self._worker:
            return
        try:
            self._worker.send(
                kind="load",
                program=program.for_worker(self.banned),
                borrowed=self._borrowed,
                spies=self.spies,
                seed=self.seed,
            )
        except Stopped:
            self.close()
            raise

    def _prepare_scratch(self) -> None:
        scratch = self.launcher.scratch
        for leftover in scratch.iterdir():
            if leftover.is_dir() and not leftover.is_symlink():
                shutil.rmtree(leftover)
            else:
                leftover.unlink()
        for name, content in self.program.files_to_open.items():
            path = scratch / name
            # A name that this system can't store is left out.
            with contextlib.suppress(OSError, ValueError):
                if path.resolve().is_relative_to(scratch.resolve()):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)

    def _start(self) -> Watchdog:
        self._prepare_scratch()
        worker = self._worker = Watchdog(self.launcher.start(), self.launcher.scratch)
        try:
            worker.start_clock(limits.WALL_SECONDS)
            worker.receive()
            self.load(self.program)
        except Stopped as stop:
            self.close()
            raise GraderError(f"A worker could not start: it {stop.problem}.") from None
        return worker

    def request(
        self,
        target: Sequence[str | Handle],
        args: Sequence[Any] | None,
        kwargs: dict[str, Any] | None = None,
        **options: Any,
    ) -> Request:
        """`options` are those of the worker's `Server._call`."""
        self._requests += 1
        if isinstance(target[0], str):
            self._called.add(target[0])
        packed = wire.pickled((self._requests, target, args, kwargs or {}, options))
        return Request(packed, "meter" in options, "is_timed" in options)

    @property
    def last_built(self) -> Handle:
        """The object that the last request builds, known before there is a reply."""
        return Handle(self._requests)

    def call(self, *parts: Any, **options: Any) -> Reply:
        """Make a `request`, and send it alone."""
        return self.send_alone(self.request(*parts, **options))

    def send_alone(self, request: Request) -> Reply:
        # Tracing slows a call down, and that is not the student's doing.
        return self.send([request], self.time_factor * (3 if request.is_metered else 1))[0]

    def send(self, requests: Sequence[Request], time_factor: float) -> list[Reply]:
        """Together they may take `time_factor` times the time of one call.

        Raises Stopped if the code passes a limit or takes the worker down.
        """
        while True:
            worker = self._worker or self._start()
            loading: list[tuple[str, int]] = []
            try:
                before = worker.process.precise_cpu_seconds() if requests[0].is_timed else None
                worker.start_clock(time_factor)
                worker.send(kind="calls", calls=[request.packed for request in requests])
                replies = self._await_replies(worker, loading, requests, time_factor)
                if before is not None:
                    replies[0].cpu_seconds = (worker.process.precise_cpu_seconds() or 0) - before
                worker.check_disk()
                return replies
            except Stopped as stop:
                self.close()
                if not loading or self._stops >= MOST_TOP_LEVEL_STOPS:
                    raise
                self._ban(loading[-1], stop)

    def _ban(self, statement: tuple[str, int], stop: Stopped) -> None:
        self._stops += 1
        self.banned.add(statement)
        self.skipped[statement] = f"it {stop.problem}"
        file, needs = statement[0], self.program.needs
        if sum(banned_file == file for banned_file, _ in self.banned) == STOPS_BEFORE_SETTERS_ONLY:
            experiments = {each for each in needs.changers - needs.setters if each[0] == file}
            if experiments - self.banned:
                self.banned |= experiments
                self.skipped[statement] += "; this file's other experiments were not run"

    def _await_replies(
        self,
        worker: Watchdog,
        loading: list[tuple[str, int]],
        requests: Sequence[Request],
        time_factor: float,
    ) -> list[Reply]:
        announced = 0
        while True:
            message = worker.receive()
            try:
                kind = message["kind"]
                if kind == "replies":
                    pairs = zip(message["replies"], requests, strict=True)
                    return [Reply.parse(fields, request.is_metered) for fields, request in pairs]
                if kind == "stop" and message["limit"] == "memory":
                    raise Stopped("memory", where=Raised.parse(message["error"]).where)
                if kind == "stop":
                    raise Stopped("result")
                if kind == "borrow":
                    worker.send(**self._lend(message, worker))
                elif kind == "missing":
                    if len(self._missing_libraries) < MOST_MISSING_LIBRARIES:
                        self._missing_libraries.add(message["library"][:100])
                elif kind == "leave":
                    worker.check_disk()
                    loading.pop()
                    worker.start_clock(1.0 if loading else time_factor)
                else:
                    statement = (message["file"], message["number"])
                    announced += 1
                    known = self.program.statements
                    if statement not in known or announced > MOST_RUNS_OF_A_FILE * len(known):
                        raise Stopped("garbled")
                    if kind == "enter":
                        loading.append(statement)
                        worker.start_clock(1.0)
                    else:
                        self.skipped[statement] = f"it raised {Raised.parse(message['error'])}"
            except MALFORMED:
                raise Stopped("garbled") from None

    def _lend(self, message: dict[str, Any], worker: Watchdog) -> dict[str, Any]:
        first, *attributes = message["target"]
        is_allowed = isinstance(first, Handle) or first in self._borrowed
        # Private attributes would lead from the reference's object to the rest of its module.
        is_public = all(name.isidentifier() and name[0] != "_" for name in attributes)
        if not (self._lender and is_allowed and is_public and len(attributes) <= 1):
            raise Stopped("garbled")
        reply = self._lender.call([first, *attributes], message["args"], dict(message["kwargs"]))
        worker.spent += reply.seconds
        return {"error": reply.error.message} if reply.error else {"value": reply.value}
