"""A long wait shows what is being done."""

import io
import re
import sys
import time

import pytest

from iriskit.reports import terminal, waiting


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_wait_is_reported_and_a_short_one_is_not(monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "__stderr__", screen)
    pace = "TERMINAL_PACE" if is_terminal else "LOG_PACE"
    monkeypatch.setattr(waiting, pace, (60, 60))
    with waiting.saying_if_slow("Starting"):
        pass
    assert screen.getvalue() == ""

    monkeypatch.setattr(waiting, pace, (0.01, 0.01))
    with waiting.saying_if_slow("Starting") as tell:
        tell("Drawing")
        for _ in range(3000):
            if "Drawing" not in screen.getvalue():
                time.sleep(0.01)
    ending = r" *\r\r {13,}\r$" if is_terminal else r"\n$"
    assert re.search(r"Drawing \(\d+ s\)" + ending, screen.getvalue())


def test_a_log_gets_the_count_that_a_terminal_shows_as_a_bar(monkeypatch):
    log = io.StringIO()
    monkeypatch.setattr(sys, "stderr", log)
    monkeypatch.setattr(sys, "__stderr__", log)
    monkeypatch.setattr(waiting, "LOG_PACE", (0.01, 0.01))
    with terminal.progress("Marking", 3000) as advance:
        advance()
        advance()
        for _ in range(3000):
            if "2 of" not in log.getvalue():
                time.sleep(0.01)
    assert "Marking: 2 of 3,000 (" in log.getvalue()
