"""Runs a submission's files, one top-level statement at a time."""

import builtins
import marshal
import sys
from collections.abc import Callable
from functools import partial
from types import CodeType, FrameType, ModuleType
from typing import Any

from iriskit.submission.hooks import REQUIRE, RUN_FILE
from iriskit.worker.imports import Imports
from iriskit.worker.placeholders import Placeholder, jupyter_builtins
from iriskit.worker.wire import Channel


class Loader:
    """The modules of one submission. Each is loaded when it is first needed."""

    def __init__(
        self,
        channel: Channel,
        program: dict[str, Any],
        borrowed: dict[str, Any],
        describe: Callable[[BaseException], dict[str, Any]],
    ) -> None:
        self._channel = channel
        self.borrowed = borrowed
        self._describe = describe
        self._modules: dict[str, ModuleType] = {}
        self._being_run: set[str] = set()
        # For each statement: its number, its code, whether it could hang, and the names it sets.
        self.files: dict[str, list[tuple[int, bytes, bool, tuple[str, ...]]]] = program["files"]
        # The file whose definition is marked, for each exercise.
        self.exercises: dict[str, str] = program["exercises"]
        # For a file that plain Python could not import here, the error that it would give.
        self.failed_imports: dict[str, ImportError] = {}
        self._imports = Imports(
            self, program["importable"], program["missing_library_is"], self._report_missing
        )
        # A borrowed exercise that the student has not written can be used with no import.
        attempted = self.exercises.keys() - program["stubs"]
        unwritten = {name: borrowed[name] for name in borrowed.keys() - attempted}
        self._builtins = vars(builtins) | jupyter_builtins() | unwritten
        self._builtins[REQUIRE] = self._imports.require

    def _report_missing(self, library: str) -> None:
        self._channel.send(kind="missing", library=library)

    def names_of(self, file: str) -> dict[str, Any]:
        """The top-level names of a file, which is loaded if it has not been yet."""
        if file not in self._modules:
            # IPython runs a notebook as the main module.
            is_notebook = file.lower().endswith(".ipynb")
            name = "__main__" if is_notebook else f"submission_{len(self._modules)}"
            module = self._modules[file] = ModuleType(name)
            sys.modules[name] = module
            names = vars(module)
            names["__file__"] = file.rpartition("/")[2]
            names["__builtins__"] = self._builtins | {
                "__import__": partial(self._imports.run, file),
                RUN_FILE: partial(self._run_magic, file),
            }
            # A borrowed name must exist even if its own definition is not Python.
            names |= {n: self.borrowed[n] for n in self.borrowed if self.exercises.get(n) == file}
            self._run_statements(file, names)
        return vars(self._modules[file])

    def unset_names(self, file: str) -> list[str]:
        """The names that a file's code uses, and that mean nothing so far."""
        codes = [marshal.loads(code) for _, code, *_ in self.files[file]]
        for code in codes:
            codes += [each for each in code.co_consts if isinstance(each, CodeType)]
        used = {name for code in codes for name in code.co_names if not name.startswith("_")}
        return sorted(used - self._builtins.keys() - self.names_of(file).keys())

    def _run_magic(self, caller: str, path: str, shares_names: bool) -> None:
        """IPython's `%run`. A notebook, and a script run with `-i`, see the caller's names."""
        name = path.replace("\\", "/").rpartition("/")[2]
        stem = name.removesuffix(".py").removesuffix(".ipynb")
        file = self._imports.file_named(stem, caller)
        if not file:
            raise FileNotFoundError(f"{path} was not handed in")
        names = self.names_of(caller)
        if not (shares_names or name.endswith(".ipynb")):
            names |= {k: v for k, v in self.names_of(file).items() if not k.startswith("__")}
        elif file not in self._being_run:
            self._run_statements(file, names)

    def _run_statements(self, file: str, names: dict[str, Any]) -> None:
        self._being_run.add(file)
        for number, code, can_hang, new_names in self.files[file]:
            watched = names.keys() & {*self.exercises, *new_names}
            functions = {name: names[name] for name in watched if callable(names[name])}
            self._execute(file, number, code, names, can_hang)
            for name, function in functions.items():
                # Trying an answer out as `accuracy = accuracy(a, b)` must not cost it.
                is_overwritten = name in self.exercises and not callable(names.get(name))
                # Nor must importing a missing library's function of the same name.
                is_placeholder = isinstance(names.get(name), Placeholder)
                if is_overwritten or (is_placeholder and not isinstance(function, Placeholder)):
                    names[name] = function
            for name in self.borrowed.keys() & names.keys():
                names[name] = self.borrowed[name]
        self._being_run.discard(file)

    def _execute(
        self, file: str, number: int, code: bytes, names: dict[str, Any], can_hang: bool
    ) -> None:
        # If the statement never ends, this tells the grader which one to leave out next time.
        if can_hang:
            self._channel.send(kind="enter", file=file, number=number)
        try:
            # A statement with a top-level `await` gives a coroutine. Any other gives None.
            if coroutine := eval(marshal.loads(code), names):
                self._imports.event_loop().run_until_complete(coroutine)
        except MemoryError:
            raise
        except BaseException as error:
            if isinstance(error, ImportError):
                self.failed_imports.setdefault(file, error)
            self._channel.send(kind="skip", file=file, number=number, error=self._describe(error))
        if can_hang:
            self._channel.send(kind="leave")

    def has_loaded(self, name: str) -> bool:
        return self.exercises[name] in self._modules

    def find(self, name: str) -> Any:
        names = self.names_of(self.exercises[name])
        if name not in names:
            raise NameError(f"name {name!r} is not defined")
        return names[name]

    def own_line(self, frame: FrameType | None) -> tuple[str, int] | None:
        """The innermost line of the student's that led to `frame`."""
        while frame and frame.f_code.co_filename not in self.files:
            frame = frame.f_back
        return (frame.f_code.co_filename, frame.f_lineno or 0) if frame else None
