"""Runs a submission's files one top-level statement at a time, and lets them import each other."""

import builtins
import marshal
import sys
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

from iriskit.worker.wire import Channel

# Under this name a file reaches any exercise, wherever it is defined.
ANY_FILE = "__submission__"


class _Face(ModuleType):
    """What importing a submission's file gives. An exercise comes from the file that is marked."""

    def __init__(self, name: str, loader: "Loader", file: str | None) -> None:
        super().__init__(name)
        vars(self).update(_source=(loader, file))

    def __getattr__(self, name: str) -> Any:
        loader, file = self._source
        if name in loader.borrowed:
            return loader.borrowed[name]
        # The import machinery asks for other dunder names, which must not load the file.
        is_wanted = file and (name == "__all__" or not name.startswith("__"))
        names = vars(loader.module(file)) if is_wanted else {}
        if name == "__all__":
            return [*loader.borrowed, *(each for each in names if not each.startswith("_"))]
        if name in loader.homes:
            names = vars(loader.module(loader.homes[name]))
        if name in names:
            return names[name]
        if name in loader.importable:
            return sys.modules[name]
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        loader, file = self._source
        setattr(loader.module(file), name, value)


class Loader:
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
        self._builtins = {**vars(builtins), "__import__": self._import}
        self.files: dict[str, list[tuple[int, bytes, bool]]] = program["files"]
        self.homes: dict[str, str] = program["homes"]
        self.importable: dict[str, str | None] = {**program["importable"], ANY_FILE: None}
        for name, file in self.importable.items():
            sys.modules[name] = _Face(name, self, file)

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        """Folders count for nothing: `.knn` and `exercises.knn` both mean `knn`."""
        first, last = name.partition(".")[0], name.rpartition(".")[2]
        if level and not name:
            return sys.modules[ANY_FILE]
        if last in self.importable and (level or first in self.importable):
            return sys.modules[last if fromlist else first]
        return builtins.__import__(name, None, None, fromlist, 0)

    def module(self, file: str) -> ModuleType:
        if file not in self._modules:
            module = self._modules[file] = ModuleType(f"submission_{len(self._modules)}")
            sys.modules[module.__name__] = module
            names = vars(module)
            names.update(__builtins__=self._builtins, __file__=file)
            # A borrowed name must exist even if its own definition is not Python.
            names.update(item for item in self.borrowed.items() if self.homes.get(item[0]) == file)
            for number, code, is_announced in self.files[file]:
                before = {name: names[name] for name in self.homes.keys() & names.keys()}
                self._execute(file, number, code, names, is_announced)
                # Trying an answer out as `accuracy = accuracy(a, b)` must not cost it.
                names.update(item for item in before.items() if not callable(names.get(item[0])))
                for name in self.borrowed.keys() & names.keys():
                    names[name] = self.borrowed[name]
        return self._modules[file]

    def _execute(
        self, file: str, number: int, code: bytes, names: dict[str, Any], is_announced: bool
    ) -> None:
        # If the statement never ends, this tells the grader which one to leave out next time.
        if is_announced:
            self._channel.send(kind="enter", file=file, number=number)
        try:
            exec(marshal.loads(code), names)
        except MemoryError:
            raise
        except BaseException as error:
            self._channel.send(kind="skip", file=file, number=number, error=self._describe(error))
        if is_announced:
            self._channel.send(kind="leave")

    def has_loaded(self, name: str) -> bool:
        return self.homes[name] in self._modules

    def find(self, name: str) -> Any:
        names = vars(self.module(self.homes[name]))
        if name not in names:
            raise NameError(f"name {name!r} is not defined")
        return names[name]

    def own_line(self, frame: FrameType | None) -> tuple[str, int] | None:
        """The innermost line of the student's that led to `frame`."""
        while frame and frame.f_code.co_filename not in self.files:
            frame = frame.f_back
        return (frame.f_code.co_filename, frame.f_lineno or 0) if frame else None
