"""A marking process: it marks the jobs on its standard input, until that closes.

Requests are pickles. Each reply is one line of JSON, because a container is not trusted.
"""

import contextlib
import json
import os
import pickle
import queue
import signal
import sys
import threading
from pathlib import Path
from typing import Any

from iriskit.course.fingerprint import fingerprint
from iriskit.course.manifest import load_course
from iriskit.errors import GraderError, UserError
from iriskit.grading.job import REFERENCES, Job, Setup, grader_error
from iriskit.result import UNREADABLE, Marks
from iriskit.supervisor.launch import launcher
from iriskit.supervisor.libraries import location
from iriskit.supervisor.process import Launcher, Unconfined, prepare_process


class CallerLine:
    """This process's end of the line to its caller."""

    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        # On Windows, loading NumPy hangs while another thread reads the standard input itself.
        with Path(os.devnull).open("rb") as null:
            os.dup2(null.fileno(), 0)
        os.dup2(2, 1)
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.launcher: Launcher | None = None
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        """When the caller goes, however it goes, so does this process, and its workers follow."""
        try:
            with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
                while True:
                    self._inbox.put(pickle.load(self._requests))
            if self.launcher:
                self.launcher.abandon()
        finally:
            os._exit(0)

    def receive(self) -> Any:
        return self._inbox.get()

    def reply(self, **message: object) -> None:
        with contextlib.suppress(OSError):
            self._replies.write(json.dumps(message, default=vars).encode() + b"\n")
            self._replies.flush()


def serve() -> None:
    prepare_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Waking a worker then doesn't interrupt this process just before it would wait anyway.
    with contextlib.suppress(AttributeError, OSError):
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    line = CallerLine()
    try:
        _mark_jobs(line.receive(), line)
    except Unconfined as obstacle:
        line.reply(unconfined=str(obstacle))
    except UserError as error:
        line.reply(user_error=str(error))
    except GraderError as error:
        line.reply(grader_error=str(error))
    threading.Event().wait()


def _environment(digest: str, started: Launcher) -> str:
    """Changes with anything in the course or on this machine that could fail a reference."""
    # Installing anything, such as another BLAS under the same NumPy, changes one of these folders.
    folders = [(location("numpy") or Path()).parent, Path(sys.prefix, "conda-meta")]
    changed = [folder.stat().st_mtime_ns for folder in folders if folder.exists()]
    system = os.uname() if hasattr(os, "uname") else (os.environ.get("COMPUTERNAME"),)
    workers = type(started).__name__, started.confinement
    return ascii((digest, sys.version, sys.executable, changed, tuple(system), workers))


def _mark_jobs(setup: Setup, line: CallerLine) -> None:
    course = load_course(setup.root)
    started = line.launcher = launcher(setup.policy, course.libraries)
    digest = fingerprint(course) if setup.fingerprint or setup.needs_proof else ""
    if setup.fingerprint and setup.fingerprint != digest:
        raise UserError(
            "A worker has another version of iriskit, the course or NumPy than this one."
        )

    from iriskit.grading.marker import Marker, with_marker
    from iriskit.submission import program as programs

    def mark(marker: Marker, job: Job) -> Marks:
        program = programs.build(job.files, course.chapter_of, course.notebook_name)
        if reason := program.why_empty(course.chapters):
            return Marks(UNREADABLE, round(sum(job.points.values()), 2), reason=reason)
        return marker.mark(program, job.points, job.seed, job.unmarked)

    def loop(marker: Marker) -> None:
        # A fault in a course's mistakes should stop the run now, and not at some later failure.
        for name in setup.names:
            marker.suites.mistakes(name)
        line.reply(environment=_environment(digest, started))
        while True:
            job = line.receive()
            if job == REFERENCES:
                job = Job(course.solution_files(), dict.fromkeys(setup.names, 1.0))
            try:
                line.reply(marks=mark(marker, job))
            except (UserError, GraderError):
                raise
            except Exception as error:
                line.reply(marks=grader_error(job, f"The grader raised {error!r}."))

    with_marker(course, setup.names, started, loop)
