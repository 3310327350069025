"""Marking in other processes. Each thread that calls `mark` gets a pytest process of its own."""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from iriskit.errors import GraderError, UserError
from iriskit.result import GRADER_ERROR, Marks
from iriskit.sandbox.launch import ONE_THREAD, Policy

if TYPE_CHECKING:
    from iriskit.source.read import Source

Key = TypeVar("Key")

# With -c the current folder comes first on the path, and it may hold a student's files.
BOOT = "import sys; sys.path[:] = sys.argv[1:]; from iriskit.service import serve; serve()"


@dataclass(frozen=True)
class Setup:
    """`root` is None for the course that came with iriskit, wherever that is on each machine."""

    root: Path | None
    names: tuple[str, ...]
    policy: Policy
    fingerprint: str = ""


@dataclass(frozen=True)
class Job:
    files: "Mapping[str, bytes | Source]"
    assignment: dict[str, float]
    seed: int | None = None


class _Marker:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        package_folder = str(Path(__file__).parents[1])
        path = [entry for entry in sys.path if Path(entry).resolve() != Path.cwd()]
        self._process = subprocess.Popen(
            [sys.executable, "-c", BOOT, *path, package_folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **ONE_THREAD},
        )
        self._send(setup)

    def _send(self, message: object) -> None:
        assert self._process.stdin
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()

    def mark(self, job: Job) -> Marks:
        assert self._process.stdout
        with contextlib.suppress(OSError):
            self._send(job)
        try:
            reply = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise GraderError("The marking process ended unexpectedly.") from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def hang_up(self) -> None:
        """The process ends at once, even in the middle of a job."""
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def close(self) -> None:
        assert self._process.stdout
        self.hang_up()
        self._process.wait()
        self._process.stdout.close()


_markers: dict[int, _Marker] = {}


def mark(setup: Setup, job: Job) -> Marks:
    """The grading function, the same here and on a cluster. Raises UserError for a bad setup."""
    thread = threading.get_ident()
    if thread in _markers and _markers[thread].setup != setup:
        _markers.pop(thread).close()
    if thread not in _markers:
        _markers[thread] = _Marker(setup)
    try:
        return _markers[thread].mark(job)
    except (GraderError, UserError) as error:
        _markers.pop(thread).close()
        if isinstance(error, UserError):
            raise
        return grader_error(job, str(error))


def grader_error(job: Job, reason: str) -> Marks:
    return Marks(GRADER_ERROR, round(sum(job.assignment.values()), 2), reason=reason)


@atexit.register
def close_markers() -> None:
    for marker in list(_markers.values()):
        marker.hang_up()
    while _markers:
        _markers.popitem()[1].close()


def cores() -> int:
    affinity: Callable[[int], Any] | None = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def mark_all(
    setup: Setup, jobs: Iterable[tuple[Key, Job]], n_processes: int | None = None
) -> Generator[tuple[Key, Marks], None, None]:
    """Results as they finish. Jobs are taken only as they are needed, so few are in memory."""
    n_processes = n_processes or cores()
    running: dict[Future[Marks], Key] = {}

    def finished(leaving: int) -> Iterator[tuple[Key, Marks]]:
        while len(running) > leaving:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    threads = ThreadPoolExecutor(n_processes)
    try:
        for key, job in jobs:
            running[threads.submit(mark, setup, job)] = key
            yield from finished(leaving=2 * n_processes)
        yield from finished(leaving=0)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for marker in list(_markers.values()):
            marker.hang_up()
        threads.shutdown()
        close_markers()
