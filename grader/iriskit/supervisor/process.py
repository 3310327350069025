"""What the two ways of starting workers, forking and spawning, have in common."""

import gc
import json
import os
import sys
from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from iriskit import limits
from iriskit.errors import UserError
from iriskit.supervisor.libraries import files_of, location

# Whether students' code must be confined, is confined where that is possible, or is not.
Policy = Literal["required", "preferred", "off"]

ONE_THREAD = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Anaconda's OpenMP aborts when it may not choose a core, and a confined worker may not.
    "MKL_THREADING_LAYER": "SEQUENTIAL",
    "KMP_AFFINITY": "disabled",
}
# What the interpreter and NumPy need to start. The worker drops these after that.
PASSED_ON = ("SYSTEMROOT", "PATH", "TMP", "TEMP", "LD_LIBRARY_PATH", "OPENBLAS_", "NPY_", "WINE")
# What the code of the worker itself imports.
WORKER_PACKAGES = ("numpy", "pyseccomp")


class Unconfined(UserError):
    """Raised when confinement is required and this system has none. The message says why."""


class Loss(NamedTuple):
    """A worker was killed, or got no time to run. The student's code may not be to blame."""

    # How many bytes the worker had been sent. Code that kills itself does so at the same place.
    place: int
    is_surely_from_outside: bool


class Process(ABC):
    """One worker, seen from outside."""

    pid: int

    def __init__(self, launcher: "Launcher") -> None:
        self.launcher = launcher

    @abstractmethod
    def read(self, timeout: float) -> bytes | None:
        """None if nothing came in time, and empty once the process has ended."""

    @abstractmethod
    def write(self, data: bytes) -> None: ...

    @abstractmethod
    def precise_cpu_seconds(self) -> float | None:
        """None where the system does not count it finely enough to time one call."""

    @abstractmethod
    def resident_bytes(self) -> int: ...

    @abstractmethod
    def is_ending(self) -> bool:
        """Asked when the line has closed. False if the process closed it and lives on."""

    @abstractmethod
    def end(self) -> int:
        """Kill the process and give its exit code."""

    def release(self) -> None:
        """Like `end`, for a worker that has answered every request."""
        self.end()


class Launcher(ABC):
    """Starts workers, which all have one scratch folder and the same string hashes."""

    def __init__(self, policy: Policy, libraries: tuple[str, ...], hash_seed: int) -> None:
        self.policy, self.libraries, self.hash_seed = policy, libraries, hash_seed
        self.losses: list[Loss] = []
        self._settings = {
            "policy": policy,
            "libraries": libraries,
            "readable": [str(path) for path in files_of(libraries)],
            "folders": [str(path.parent) for path in map(location, WORKER_PACKAGES) if path],
            "supervisor": os.getpid(),
        }

    @property
    @abstractmethod
    def scratch(self) -> Path:
        """Raises Unconfined if the policy can't be met."""

    @property
    @abstractmethod
    def confinement(self) -> str:
        """One of "landlock", "jail" and "none"."""

    @abstractmethod
    def start(self) -> Process: ...

    @cached_property
    def twin(self) -> "Launcher":
        """A launcher whose workers have other string hashes. It closes with this one."""
        twin = type(self)(self.policy, self.libraries, self.hash_seed + 1)
        twin.losses = self.losses
        return twin

    def close(self) -> None:
        if "twin" in vars(self):
            self.twin.close()

    def abandon(self) -> None:
        """Like `close`, from another thread, just before this process ends."""
        self.close()

    def command(self, mode: str, **settings: str) -> list[str]:
        # On Windows a virtual environment's python.exe only starts this one, under another pid.
        python = getattr(sys, "_base_executable", None) or sys.executable
        flags = ["-S", "-s", "-X", "utf8", *(["-B"] if sys.dont_write_bytecode else [])]
        script = Path(__file__).parents[1] / "worker" / "start.py"
        return [python, *flags, str(script), mode, json.dumps({**self._settings, **settings})]

    def environment(self) -> dict[str, str]:
        return {
            **{name: value for name, value in os.environ.items() if name.startswith(PASSED_ON)},
            **ONE_THREAD,
            "PYTHONHASHSEED": str(self.hash_seed),
            # Keep freed memory, or page faults would swamp the timings.
            "MALLOC_MMAP_THRESHOLD_": str(16 * limits.MB),
            "MALLOC_TRIM_THRESHOLD_": str(32 * limits.MB),
            "MALLOC_ARENA_MAX": "1",
        }


def prepare_process() -> None:
    """For each process of the grader's own, before it imports NumPy."""
    os.environ.update(ONE_THREAD)
    # Imports make many objects and no garbage. Those of a `check` stay below this number.
    gc.set_threshold(100_000)


def is_kill(exit_code: int) -> bool:
    """Whether this is how a process ends when another one, or the system, kills it."""
    if os.name == "nt":
        # taskkill and the Task Manager, psutil, Stop-Process, and Ctrl+C.
        return exit_code in (1, 15, 0xFFFFFFFF, 0xC000013A)
    # SIGHUP, SIGINT, SIGKILL and SIGTERM.
    return -exit_code in (1, 2, 9, 15)
