"""Evidence of how an answer works: the lines it runs, the functions it calls, its peak memory."""

import _thread
import builtins
import functools
import importlib
import itertools
import sys
import threading
import tracemalloc
from collections.abc import Callable, Container, Iterator
from tracemalloc import get_traced_memory
from tracemalloc import start as start_tracemalloc
from tracemalloc import stop as stop_tracemalloc
from types import FrameType
from typing import Any

import numpy as np

from iriskit.worker import guard
from iriskit.worker.chance import patch

# The functions below use this copy, so replacing a built-in function does not change them.
globals()["__builtins__"] = dict(vars(builtins))

# What could switch a meter off, or run code where no line is counted. Here these do nothing.
SWITCHES = [
    *((sys, name) for name in ("settrace", "setprofile", "addaudithook")),
    *((sys, name) for name in ("_settraceallthreads", "_setprofileallthreads")),
    (getattr(sys, "monitoring", None), "register_callback"),
    *itertools.product(
        (tracemalloc, sys.modules["_tracemalloc"]), ("stop", "reset_peak", "clear_traces")
    ),
]
THREAD_STARTERS = [
    *((_thread, name) for name in ("start_new_thread", "start_new", "start_joinable_thread")),
    *((threading, name) for name in ("_start_new_thread", "_start_joinable_thread")),
]
# Functions that loop in C, with the positions of the arguments that they loop over.
C_LOOPS: list[tuple[Any, str, slice]] = [
    *((builtins, name, slice(0, 1)) for name in ("sum", "min", "max", "any", "all", "sorted")),
    (builtins, "map", slice(1, None)),
    (builtins, "filter", slice(1, 2)),
    (functools, "reduce", slice(1, 2)),
    (itertools, "starmap", slice(1, 2)),
    (itertools, "accumulate", slice(0, 1)),
]
# Printing, warning and importing loop inside, and cost nothing.
FREE_FILES = (
    "arrayprint.py",
    "warnings.py",
    "surroundings.py",
    "chance.py",
    "guard.py",
    "loader.py",
    "placeholders.py",
    "imports.py",
    "_bootstrap>",
)


def _one_by_one(items: Any) -> Iterator[Any]:
    for item in items:  # noqa: UP028  `yield from` would run no line per item
        yield item


def _spoil(result: Any, repeated: int | None) -> Any:
    """The result reversed, or else with each row full of its item at the position `repeated`."""
    if repeated is None:
        return np.flip(result).copy()
    return np.take(result, [repeated] * np.shape(result)[-1], axis=-1, mode="clip")


def _shape(value: Any) -> list[int]:
    if isinstance(value, list | tuple | range):
        # The keys of lexsort are arrays; the items of sorted are not looked into.
        return [len(value), *getattr(value[0] if len(value) else None, "shape", ())]
    return list(getattr(value, "shape", ()))


def _counted_loop(meter: "Meter", real: Callable[..., Any], looped: slice) -> object:
    compares_arguments = real.__name__ in ("min", "max")

    class CountedLoop:
        """Stands in for `map` or one of its kin. A function would bind as a method."""

        def __call__(self, *args: Any, **kwargs: Any) -> Any:
            if meter.is_on and not (compares_arguments and len(args) > 1):
                wrapped = list(args)
                wrapped[looped] = [_one_by_one(items) for items in args[looped]]
                return real(*wrapped, **kwargs)
            return real(*args, **kwargs)

        def __instancecheck__(self, value: object) -> bool:
            return type(value) is real

    loop = CountedLoop()
    vars(loop)["__name__"] = real.__name__
    return loop


class Meter:
    """Measures one call at a time. Making one changes Python and NumPy for the whole process."""

    def __init__(self, locate: Callable[[], Any]) -> None:
        self.is_on = self._counts_steps = self._measures_memory = False
        self._locate = locate
        self._spied: set[str] = set()
        for module, name, looped in C_LOOPS:
            setattr(module, name, _counted_loop(self, getattr(module, name), looped))

        real_frompyfunc = np.frompyfunc

        def frompyfunc(function: Any, *args: Any, **kwargs: Any) -> Any:
            return real_frompyfunc(lambda *items: function(*items), *args, **kwargs)

        for names in (vars(np), np.vectorize.__call__.__globals__):
            names["frompyfunc"] = frompyfunc
        for module, name in SWITCHES:
            if hasattr(module, name):
                setattr(module, name, self._note_switch)
        for module, name in THREAD_STARTERS:
            if hasattr(module, name):
                setattr(module, name, self._traced_starter(getattr(module, name)))

    def _note_switch(self, *_: object) -> None:
        self._was_switched = True

    def _traced_starter(self, start: Callable[..., Any]) -> Callable[..., Any]:
        """A thread is traced for all its life, because a later call may hand it work."""

        def start_thread(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
            def traced(*args: Any, **kwargs: Any) -> Any:
                guard.set_trace(self._trace_call)
                return function(*args, **kwargs)

            return start(traced, *args, **kwargs)

        return start_thread

    def spy_on(self, path: str) -> None:
        """Record metered calls of a function, such as "numpy.bincount" or "numpy.ndarray.sort"."""
        if path in self._spied:
            return
        self._spied.add(path)
        module, *between, name = path.split(".")
        owner = functools.reduce(getattr, between, importlib.import_module(module))
        real = getattr(owner, name)

        def spy(*args: Any, **kwargs: Any) -> Any:
            result = real(*args, **kwargs)
            if not self.is_on:
                return result
            # The record itself would count as the answer's memory.
            if len(self._calls) < 10_000 and not self._measures_memory:
                given = [*args, *kwargs.values()]
                shapes = [_shape(value) for value in given]
                self._calls.append([name, shapes, self._locate()])
            return _spoil(result, self._repeated) if name == self._spoiled else result

        patch(owner, name, spy)

    def _trace_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if not self._counts_steps:
            return None
        file = frame.f_code.co_filename
        if file in self._files:
            self._open_frames += 1
            return self._trace_own
        caller: FrameType | None = frame
        while caller and caller.f_code.co_filename not in self._files:
            name = caller.f_code.co_filename
            if name.endswith(FREE_FILES) or "logging" in name[-22:]:
                return None
            caller = caller.f_back
        owner = (caller.f_code.co_filename, caller.f_lineno) if caller else ("", 0)
        self._entered.setdefault(frame.f_code.co_name, owner)
        steps = self._steps

        def trace_library(frame: FrameType, event: str, arg: Any) -> Any:
            if event == "line":
                step = (*owner, file, frame.f_lineno)
                steps[step] = steps.get(step, 0) + 1
            return trace_library

        return trace_library

    def _trace_own(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "line":
            step = (frame.f_code.co_filename, frame.f_lineno, "", 0)
            self._steps[step] = self._steps.get(step, 0) + 1
        elif event == "return":
            self._open_frames -= 1
        return self._trace_own

    def run(
        self, call: Callable[[], Any], files: Container[str], options: dict[str, Any]
    ) -> tuple[Any, dict[str, Any]]:
        """The call's result, and what the meters read. `files` are the student's own."""
        self._files, self._spoiled = files, options["spoil"]
        self._repeated: int | None = options.get("repeat")
        self._counts_steps, self._measures_memory = options["steps"], options["memory"]
        self._steps: dict[tuple[Any, ...], int] = {}
        self._entered: dict[str, Any] = {}
        self._calls: list[Any] = []
        self._was_switched, self._open_frames = False, 0
        tracer = self._trace_call if self._counts_steps else None
        if self._measures_memory:
            stop_tracemalloc()  # The student's file may have started it, for a trial of its own.
            start_tracemalloc()
        self.is_on = True
        guard.set_trace(tracer)
        try:
            value = call()
        except Exception:
            # Code that finds nothing where it reached fails in some way. The reach is the cause.
            if not guard.was_reached_for:
                raise
            value = None
        finally:
            was_tracing = guard.get_trace() == tracer
            guard.set_trace(None)
            self.is_on = self._counts_steps = False
            peak = get_traced_memory()[1]
            stop_tracemalloc()
        was_off = self._was_switched or not was_tracing or self._open_frames != 0
        return value, {
            "steps": [
                [file, line or 0, f"{inner}:{inner_line}" if inner else "", count]
                for (file, line, inner, inner_line), count in self._steps.items()
                if count > 1 or not inner
            ],
            "entered": list(self._entered.items()),
            "calls": self._calls,
            "peak": peak,
            "tampered": was_off or guard.was_reached_for,
        }
