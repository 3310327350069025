"""The worker's loop: load a submission, call what the grader names, send back what happened."""

import io
import itertools
import mmap
import os
import pickle
import random
import sys
import time
import traceback
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from iriskit import limits
from iriskit.worker import chance, tables
from iriskit.worker.guard import sealed
from iriskit.worker.loader import Loader
from iriskit.worker.meter import Meter
from iriskit.worker.recorder import Recorder
from iriskit.worker.surroundings import Surroundings
from iriskit.worker.wire import Channel, Handle, Opaque, TooLarge, plain

MOST_FRAMES = 20
# Waiting for a core is not the answer's time. On Windows the CPU clock is too coarse for a call.
_clock = time.perf_counter if sys.platform == "win32" else time.process_time


def _snapshot(value: Any) -> Any:
    """A copy that can be compared with `==`, to see later whether the value was changed."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    if tables.is_table(value):
        return _snapshot(vars(tables.taken_apart(value)))
    if isinstance(value, dict):
        return _snapshot(list(value.items()))
    return [_snapshot(item) for item in value] if isinstance(value, list | tuple) else value


def _put(name: str, content: bytes) -> None:
    """Written over the last one in place: emptying or removing a file costs far more."""
    flags = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
    with io.FileIO(os.open(name, flags, 0o600), "w") as file:
        file.truncate(file.write(content))


def _random_states() -> dict[str, object]:
    return {"np.random": pickle.dumps(np.random.get_state()), "random": random.getstate()}


class _Borrowed:
    """A prerequisite, or an object made by one, whose work is done on the grader's side."""

    def __init__(self, channel: Channel, target: list[Any]) -> None:
        self._channel, self._target = sealed(channel), target

    def _ask(self, target: list[Any], args: Any, kwargs: dict[str, Any]) -> Any:
        keywords = [[name, plain(value)] for name, value in kwargs.items()]
        self._channel().send(kind="borrow", target=target, args=plain(args), kwargs=keywords)
        reply = self._channel().receive()
        if "error" in reply:
            raise ValueError(reply["error"])
        value = reply["value"]
        return _Borrowed(self._channel(), [value]) if isinstance(value, Handle) else value

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._ask(self._target, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        target = [*self._target, name]
        value = self._ask(target, None, {})
        is_method = value is None or type(value) is Opaque
        return _Borrowed(self._channel(), target) if is_method else value


class Server:
    """Answers the grader's requests. It is made in the clean parent, and each worker runs it."""

    _loader: Loader

    def __init__(self) -> None:
        chance.remove_luck()
        self._meter = Meter(self._own_line)
        self._surroundings = Surroundings(self._own_line)
        self._recorder = Recorder()
        self._objects: dict[int, Any] = {}

    def _own_line(self) -> tuple[str, int] | None:
        return self._loader.own_line(sys._getframe())

    def _describe(self, error: BaseException) -> dict[str, Any]:
        frames = [
            (frame.f_code.co_filename, line or 0)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename in self._loader.files
        ]
        try:
            message = str(error)[:500]
        except Exception:
            message = ""
        kinds = [kind.__name__ for kind in type(error).__mro__]
        return {"kinds": kinds, "message": message, "frames": frames[-MOST_FRAMES:]}

    def run(self, read_fd: int, write_fd: int) -> None:
        self._channel = Channel(read_fd, write_fd)
        # Given back when memory runs out, so that there is room to say so.
        reserve = mmap.mmap(-1, 4 * limits.MB)
        self._channel.send(kind="ready")
        while True:
            try:
                request = self._channel.receive()
            except EOFError:
                return
            if request.pop("kind") == "load":
                self._load(**request)
                continue
            try:
                self._channel.send(kind="replies", replies=self._call_each(request["calls"]))
            except MemoryError as error:
                reserve.close()
                self._channel.send(kind="stop", limit="memory", error=self._describe(error))
            except TooLarge:
                self._channel.send(kind="stop", limit="result")

    def _load(
        self, program: dict[str, Any], borrowed: list[str], spies: list[str], seed: int
    ) -> None:
        self._surroundings.settle()
        chance.seed_everything(seed)
        for path in spies:
            self._meter.spy_on(path)
        proxies = {name: _Borrowed(self._channel, [name]) for name in borrowed}
        self._loader = Loader(self._channel, program, proxies, self._describe)

    def _find(self, name: str) -> Any:
        if not self._loader.has_loaded(name):
            # What top-level code prints or changes is no part of the call.
            self._surroundings.is_muted = True
            self._loader.find(name)
            self._surroundings.go_home()
            self._surroundings.begin_call()
        return self._loader.find(name)

    def _call_each(self, calls: list[bytes]) -> list[dict[str, Any]]:
        return [self._call(*call, **options) for *call, options in map(pickle.loads, calls)]

    def _call(
        self,
        number: int,
        target: list[Any],
        args: tuple[Any, ...] | None,
        kwargs: dict[str, Any],
        files: dict[str, bytes] | None = None,
        meter: dict[str, Any] | None = None,
        is_timed: bool = False,
        watch_random: bool = False,
        is_shown: bool = True,
        collect: bool = False,
        with_real_numpy: bool = False,
        record: int = 0,
    ) -> dict[str, Any]:
        """`target` is an exercise's name or a handle, then any attributes. No `args` only reads.

        `record` is the number of steps for which the code may record its values.
        """
        if with_real_numpy:
            chance.restore_numpy()
        reply: dict[str, Any] = {}
        given: dict[int | str, Any] = dict([*enumerate(args or ()), *kwargs.items()])
        pristine = {} if is_timed else {key: _snapshot(value) for key, value in given.items()}
        self._surroundings.begin_call()
        try:
            first, *attributes = target
            is_handle = isinstance(first, Handle)
            owner = self._objects[first.number] if is_handle else self._find(first)
            found: Any = getattr(owner, attributes[0]) if attributes else owner
            value = found
            if args is not None:
                self._surroundings.is_muted = is_timed or meter is not None
                # Formatting an array takes longer than most answers do.
                self._surroundings.omits_arrays = not is_shown
                for name, content in (files or {}).items():
                    self._surroundings.go_home()
                    _put(name, content)
                states = _random_states() if watch_random else {}
                call = partial(found, *args, **kwargs)
                if record:
                    self._recorder.start(record, given.values())
                started = _clock()
                if meter:
                    value, reply["reading"] = self._meter.run(call, self._loader.files, meter)
                else:
                    value = call()
                if collect and isinstance(value, Iterator):
                    value = list(itertools.islice(value, limits.RESULT_ITEMS + 1))
                reply["seconds"] = _clock() - started
                if states:
                    now = _random_states()
                    reply["disturbed"] = [name for name in now if now[name] != states[name]]
                if isinstance(found, type):
                    self._objects[number], value = value, Handle(number)
            reply["value"] = first if is_handle and value is owner else plain(value)
        except (MemoryError, TooLarge):
            raise
        except BaseException as error:
            reply["error"] = self._describe(error)
        if record:
            reply["recorded"] = self._recorder.finish()
        remarks = {
            "changed": [key for key in pristine if pristine[key] != _snapshot(given[key])],
            "printed": self._surroundings.printed(),
            "warned": dict(self._surroundings.warned),
        }
        return reply | remarks if any(remarks.values()) else reply
