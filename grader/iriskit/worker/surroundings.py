"""What a student's code finds around it: quiet streams, and nothing that varies between runs."""

import builtins
import contextlib
import io
import os
import random
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from iriskit import limits

# What a cell of np.empty holds until it is written.
UNSET = 1234567890


class _Capped(io.RawIOBase):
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


def _filled(make: Callable[..., Any]) -> Callable[..., Any]:
    """Stale memory would let an answer that reads np.empty pass on one run and fail on the next."""

    def empty(*args: Any, **kwargs: Any) -> Any:
        array = make(*args, **kwargs)
        if array.dtype.kind in "iuf" and array.nbytes <= limits.RESULT_BYTES:
            array.fill(UNSET if array.dtype.itemsize >= 4 else 123)
        return array

    return empty


class Surroundings:
    def __init__(self, locate: Callable[[], Any]) -> None:
        self._locate = locate
        self._sink = _Capped()
        self._stream: Any = None
        self._muted = False
        self.warned: dict[str, Any] = {}
        real_print = print

        def capped_print(*values: Any, **options: Any) -> None:
            # Past the cap, skip the formatting too: it would count against the time limit.
            is_ours = (options.get("file") or sys.stdout) is self._stream
            if not (is_ours and (self._muted or len(self._sink.kept) > limits.OUTPUT_BYTES)):
                real_print(*values, **options)

        vars(builtins).update(print=capped_print, exit=sys.exit, quit=sys.exit)
        vars(np).update(empty=_filled(np.empty), empty_like=_filled(np.empty_like))
        vars(warnings).update(showwarning=self._note_warning)

    def _note_warning(self, message: object, *_: object) -> None:
        if len(self.warned) < 5:
            self.warned.setdefault(str(message)[:100], self._locate())

    def settle(self, seed: int) -> None:
        """Take the current folder as home, and draw all "unseeded" randomness from `seed`."""
        self._home = Path.cwd()
        tempfile.tempdir = str(self._home)
        entropy = random.Random(seed)
        random.seed(entropy.getrandbits(32))
        np.random.seed(entropy.getrandbits(32))
        vars(os).update(urandom=entropy.randbytes)
        vars(random).update(_urandom=entropy.randbytes)

    def begin_call(self, muted: bool) -> None:
        os.chdir(self._home)
        self._muted = muted
        self._sink.kept.clear()
        self._stream = sys.stdout = sys.stderr = io.TextIOWrapper(
            self._sink,
            encoding="utf-8",
            errors="backslashreplace",
            newline="\n",
            write_through=True,
        )
        sys.stdin = io.StringIO()
        self.warned = {}
        warnings.simplefilter("default", RuntimeWarning)

    def printed(self) -> str:
        with contextlib.suppress(ValueError):
            self._stream.flush()
        text = self._sink.kept[: limits.OUTPUT_BYTES].decode(errors="replace")
        return text + "\n..." * (len(self._sink.kept) > limits.OUTPUT_BYTES)
