"""The lab's page for a caller such as a notebook's kernel, made in a process of its own.

The caller's own modules, signals and pytest session are left alone.
"""

import contextlib
import json
import pickle
import signal
import subprocess
import threading

from iriskit.course.manifest import load_course
from iriskit.course.model import Course
from iriskit.errors import GraderError, UserError
from iriskit.grading.pool import serving
from iriskit.grading.service import CallerLine
from iriskit.lab.request import LabRequest
from iriskit.reports.waiting import Tell
from iriskit.supervisor.launch import launcher
from iriskit.supervisor.process import prepare_process


def lab_html(course: Course, request: LabRequest, tell: Tell = lambda doing: None) -> str:
    """The whole page. `tell` hears what is being done. Raises UserError for bad data."""
    # Leaving this block, after an interrupt too, closes the process's input, which ends it.
    with subprocess.Popen(
        serving(__name__), stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        assert process.stdin and process.stdout
        # If the process has ended, the reading says so.
        with contextlib.suppress(OSError):
            pickle.dump((course.root, request), process.stdin)
            process.stdin.flush()
        for line in process.stdout:
            reply = json.loads(line)
            if "html" in reply:
                return reply["html"]
            if "user_error" in reply:
                raise UserError(reply["user_error"])
            if "grader_error" in reply:
                raise GraderError(reply["grader_error"])
            tell(reply["doing"])
    raise GraderError(f"The lab's process ended with exit code {process.returncode}.")


def serve() -> None:
    """The other end. It takes one request, and ends when its caller hangs up."""
    prepare_process()
    # A kernel's interrupt may reach this process too, but it is for the caller to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    line = CallerLine()
    root, request = line.receive()
    try:
        course = load_course(root)
        started = line.launcher = launcher("preferred", course.libraries)

        from iriskit.lab.page import make_page

        page = make_page(course, request, started, lambda doing: line.reply(doing=doing))
        line.reply(html=page.html)
    except UserError as error:
        line.reply(user_error=str(error))
    except GraderError as error:
        line.reply(grader_error=str(error))
    threading.Event().wait()
