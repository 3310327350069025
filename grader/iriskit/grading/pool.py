"""Marking in other processes: one of them, or one for each core."""

import contextlib
import dataclasses
import json
import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from iriskit import limits
from iriskit.errors import GraderError, UserError
from iriskit.grading import proof
from iriskit.grading.job import REFERENCES, Job, Setup, chosen_engine, grader_error
from iriskit.result import Marks
from iriskit.supervisor.process import Unconfined, is_kill

__all__ = [
    "Job",
    "Key",
    "MarkingProcess",
    "Pool",
    "Setup",
    "cores",
    "grader_error",
    "mark_all",
    "serving",
]

Key = TypeVar("Key")
T = TypeVar("T")

# With -c the current folder comes first on the path, and it may hold a student's files.
BOOT = "import sys; sys.path[:] = sys.argv[1:]; from {module} import serve; serve()"
REPLY_BYTES = 64 * limits.MB
# How a container engine reports that SIGKILL or SIGTERM has ended its container.
CONTAINER_KILLED = (128 + 9, 128 + 15)


class _Killed(GraderError):
    """The marking process was killed from outside."""


class _Reply(msgspec.Struct):
    """One line from a marking process. Just one of the fields is set."""

    environment: str = ""
    marks: Marks | None = None
    unconfined: str = ""
    user_error: str = ""
    grader_error: str = ""


def serving(module: str) -> list[str]:
    """The command that runs this module's `serve` in another process, with this one's packages."""
    path = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd()]
    return [sys.executable, "-c", BOOT.format(module=module), *path, str(Path(__file__).parents[2])]


class MarkingProcess:
    """Another process, which loads the suites once and then marks one job after another.

    It starts with its first job, starts again after a fault, and ends when this process does.
    Where the setup requires confinement and this system has none, it runs in a container.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._process: subprocess.Popen[bytes] | None = None
        self._is_hung_up = False
        # Why a container is needed, if one is.
        self._obstacle = ""
        if setup.policy == "required" and chosen_engine():
            self._obstacle = "IRISKIT_CONTAINER is set"

    def _command(self) -> list[str]:
        if self._obstacle:
            from iriskit.grading import container  # Most runs never need it.

            return container.command(self.setup.root, self.setup.fingerprint, self._obstacle)
        return serving("iriskit.grading.service")

    def _launch(self) -> str:
        """Start the process, and give its description of its environment."""
        # A container has the course in its image, and can't make sense of this system's paths.
        root = None if self._obstacle else self.setup.root
        setup = dataclasses.replace(self.setup, root=root, proof_cache=None)
        self._process = subprocess.Popen(
            self._command(), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        reply = self._ask(setup)
        if not reply.unconfined:
            return reply.environment
        self._end_process()
        if self._obstacle:
            raise Unconfined(
                f"Students' code can't be confined in the container: {reply.unconfined}."
            )
        self._obstacle = reply.unconfined
        return self._launch()

    def _start(self) -> None:
        try:
            environment = self._launch()
            if self.setup.needs_proof:
                proof.prove(self.setup, environment, lambda: self._marks_of(REFERENCES))
        except (_Killed, proof.ProofFailed):
            raise
        except GraderError as error:
            if self.setup.needs_proof:
                raise proof.not_proven(str(error)) from None
            raise

    def _ask(self, request: object) -> _Reply:
        process = self._process
        assert process and process.stdin and process.stdout
        if self._is_hung_up:
            raise GraderError("Marking was stopped.")
        # If the process has ended, the read says so.
        with contextlib.suppress(OSError, ValueError):
            pickle.dump(request, process.stdin, protocol=4)
            process.stdin.flush()
        line = process.stdout.readline(REPLY_BYTES)
        if not line.endswith(b"\n"):
            code = self._end_process()
            if is_kill(code) or code in CONTAINER_KILLED:
                raise _Killed("The marking process was killed again and again.")
            place = " in the container" if self._obstacle else ""
            raise GraderError(f"The marking process{place} ended with exit code {code}.")
        try:
            # msgspec's own decoder refuses the lone surrogates that a student's text may hold.
            reply = msgspec.convert(json.loads(line), _Reply)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise GraderError(f"The marking process sent a garbled reply: {error}.") from None
        if reply.user_error:
            raise UserError(reply.user_error)
        if reply.grader_error:
            raise GraderError(reply.grader_error)
        return reply

    def _marks_of(self, request: object) -> Marks:
        marks = self._ask(request).marks
        if marks is None:
            raise GraderError("The marking process sent no marks.")
        return marks

    def warm_up(self) -> None:
        """Start before the first job. If that fails, the job starts it again and gets the error."""
        try:
            self._start()
        except (UserError, GraderError, OSError):
            self._end_process()

    def _mark_once(self, job: Job) -> Marks:
        try:
            if not self._process:
                self._start()
            return self._marks_of(job)
        except BaseException:
            # After an interrupt, the reply to this job would be taken for that of the next.
            self._end_process()
            raise

    def mark(self, job: Job) -> Marks:
        """The grading function, the same on every route.

        Raises UserError for a bad setup, and ProofFailed if a proof is required and fails.
        """
        try:
            for _ in range(limits.ATTEMPTS - 1):
                with contextlib.suppress(_Killed):
                    return self._mark_once(job)
            return self._mark_once(job)
        except proof.ProofFailed:
            raise
        except GraderError as error:
            return grader_error(job, str(error))

    def _close_input(self) -> None:
        process = self._process
        if process and process.stdin:
            with contextlib.suppress(OSError):
                process.stdin.close()

    def _end_process(self) -> int:
        self._close_input()
        process, self._process = self._process, None
        if not (process and process.stdout):
            return 0
        process.stdout.close()
        return process.wait()

    def hang_up(self) -> None:
        """The process ends at once, even in the middle of a job. Any thread may call this."""
        self._is_hung_up = True
        self._close_input()

    def close(self) -> None:
        self._end_process()
        self._is_hung_up = False

    def __enter__(self) -> "MarkingProcess":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def cores() -> int:
    affinity: Callable[[int], Any] | None = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Pool:
    """Several marking processes, with a thread to talk to each. They start as they are needed."""

    def __init__(self, setup: Setup, n_processes: int | None = None) -> None:
        self._processes = [MarkingProcess(setup) for _ in range(n_processes or cores())]
        self._threads = ThreadPoolExecutor(len(self._processes))
        self._idle: queue.LifoQueue[MarkingProcess] = queue.LifoQueue()
        for process in self._processes:
            self._idle.put(process)

    def _use(self, process: MarkingProcess, work: Callable[[], T]) -> T:
        try:
            return work()
        finally:
            self._idle.put(process)

    def warm_up(self) -> None:
        """Start all the processes in the background. Call it before the first job."""
        for process in [self._idle.get() for _ in self._processes]:
            self._threads.submit(self._use, process, process.warm_up)

    def _mark(self, job: Job) -> Marks:
        process = self._idle.get()
        return self._use(process, lambda: process.mark(job))

    def mark_all(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Marks]]:
        """Results as they finish. Jobs are taken only as they are needed, so few are in memory."""
        running: dict[Future[Marks], Key] = {}

        def finished(leaving: int) -> Iterator[tuple[Key, Marks]]:
            while len(running) > leaving:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()

        for key, job in jobs:
            running[self._threads.submit(self._mark, job)] = key
            yield from finished(leaving=2 * len(self._processes))
        yield from finished(leaving=0)

    def close(self) -> None:
        """End the processes, even in the middle of their jobs."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.hang_up()
        self._threads.shutdown()
        for process in self._processes:
            process.close()


def mark_all(
    setup: Setup, jobs: Iterable[tuple[Key, Job]], n_processes: int | None = None
) -> Generator[tuple[Key, Marks], None, None]:
    """Mark these jobs in a pool of their own."""
    with contextlib.closing(Pool(setup, n_processes)) as processes:
        yield from processes.mark_all(jobs)
