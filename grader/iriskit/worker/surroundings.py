"""What a student's code finds around it: a folder, and streams that keep only a little."""

import builtins
import io
import os
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from iriskit import limits


class _CappedOutput(io.RawIOBase):
    """A stream that keeps only the start of what is written to it."""

    def __init__(self) -> None:
        self.kept = bytearray()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stays open for the next call."""

    def write(self, data: Any) -> int:
        self.kept += data[: limits.OUTPUT_BYTES + 1 - len(self.kept)]
        return len(data)


def _has_error_filter() -> bool:
    """Code that turns NumPy's warnings into errors may count on catching them."""
    filters: Any = warnings.filters
    return any(
        action == "error" and issubclass(RuntimeWarning, kind) for action, _, kind, *_ in filters
    )


class Surroundings:
    """The current folder, the standard streams and the warnings of a worker."""

    def __init__(self, locate: Callable[[], Any]) -> None:
        self._locate = locate
        self._sink = _CappedOutput()
        self._stream: Any = None
        self._filter: Any = None
        self.is_muted = self.omits_arrays = False
        self.warned: dict[str, Any] = {}
        real_print = print

        def capped_print(*values: Any, **options: Any) -> None:
            # Past the cap, skip the formatting too: it would count against the time limit.
            is_ours = (options.get("file") or sys.stdout) is self._stream
            if is_ours and self.omits_arrays:
                values = tuple(value for value in values if type(value) is not np.ndarray)
            if not (is_ours and (self.is_muted or len(self._sink.kept) > limits.OUTPUT_BYTES)):
                real_print(*values, **options)

        vars(builtins).update(print=capped_print, exit=sys.exit, quit=sys.exit)
        vars(warnings).update(showwarning=self._note_warning)

    def _note_warning(self, message: object, *_: object) -> None:
        if len(self.warned) < 5:
            self.warned.setdefault(str(message)[:100], self._locate())

    def settle(self) -> None:
        """Remember the current folder, so that `go_home` can return to it."""
        self._home = tempfile.tempdir = str(Path.cwd())

    def go_home(self) -> None:
        os.chdir(self._home)

    def begin_call(self) -> None:
        """Undo whatever the last call did to the streams, and show warnings that it has hidden."""
        self._sink.kept.clear()
        if not (sys.stdout is sys.stderr is self._stream):
            self._stream = sys.stdout = sys.stderr = io.TextIOWrapper(
                self._sink, "utf-8", "backslashreplace", newline="\n", write_through=True
            )
            sys.stdin = io.StringIO()
        if self.warned or warnings.filters[:1] != self._filter:
            self.warned = {}
            if not _has_error_filter():
                warnings.simplefilter("default", RuntimeWarning)
            self._filter = warnings.filters[:1]

    def printed(self) -> str:
        if not self._sink.kept:
            return ""
        text = self._sink.kept[: limits.OUTPUT_BYTES].decode(errors="replace")
        return f"{text}\n..." if len(self._sink.kept) > limits.OUTPUT_BYTES else text
