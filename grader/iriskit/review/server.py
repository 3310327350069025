"""Serves the app on this machine, and brings the exported files up to date when it stops."""

import logging
import signal
import socket
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from werkzeug.serving import make_server

from iriskit.classroom.ending import show_backups
from iriskit.errors import UserError
from iriskit.reports.terminal import say
from iriskit.review.app import make_app
from iriskit.review.guard import HOST, Guard
from iriskit.review.marks_folder import MarksFolder

# Besides Ctrl+C: `kill`, closing the terminal, and Ctrl+Break on Windows.
STOP_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")


@contextmanager
def serving(folder: MarksFolder, port: int = 0) -> Iterator[tuple[str, str]]:
    """Gives the app's address, and another that works only once. Port 0 takes a free port."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        listener = socket.create_server((HOST, port))
    except OSError:
        raise UserError(
            f"Port {port} is in use, or not allowed. Choose another, or leave out --port."
        ) from None
    guard = Guard(make_app(folder))
    with listener:
        port = listener.getsockname()[1]
        server = make_server(HOST, port, guard, threaded=True, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            start = f"http://{HOST}:{port}"
            yield f"{start}/{guard.token}/", f"{start}/{guard.first_visit_token}/"
        finally:
            server.shutdown()


def _export(folder: MarksFolder) -> bool:
    """Returns whether every file is up to date."""
    done = folder.export()
    show_backups(done)
    for problem in done.problems:
        say(problem, "yellow")
    return not done.problems


def review(path: Path, port: int, opens_browser: bool) -> None:
    folder = MarksFolder(path)
    # This takes in any edits to adjustments.csv, so the pages start from them.
    _export(folder)
    for name in STOP_SIGNALS:
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving(folder, port) as (address, address_for_one_visit):
        say(f"Review {path} at {address}", "bold")
        say("Every decision is saved at once. Press Ctrl+C to stop.")
        if opens_browser:
            # Some browsers keep their caller waiting.
            arguments = [address_for_one_visit]
            threading.Thread(target=webbrowser.open, args=arguments, daemon=True).start()
        # On Windows, Ctrl+C does not end a wait that has no limit.
        while True:
            time.sleep(0.5)
    if not _export(folder):
        raise UserError("Your decisions are saved, but not every file shows them yet.")
    say(f"The files in {path} are up to date.")
