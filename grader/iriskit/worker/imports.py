"""What `import` means in a student's code: their own files first, then libraries."""

import builtins
import importlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, Protocol

from iriskit.submission.hooks import ABSENT, ANY_FILE, IGNORED
from iriskit.worker import event_loop
from iriskit.worker.guard import sealed
from iriskit.worker.placeholders import DISPLAY_LIBRARIES, Placeholder, missing, pylab


class Files(Protocol):
    """The loaded files of a submission, as far as imports need them."""

    borrowed: dict[str, Any]
    exercises: dict[str, str]
    failed_imports: dict[str, ImportError]

    def names_of(self, file: str) -> dict[str, Any]: ...

    def unset_names(self, file: str) -> list[str]: ...


class ModuleView(ModuleType):
    """What importing a student's file or folder gives. It looks each name up when asked.

    A name that the file lacks may be a submodule, an exercise that another file defines, or part
    of the standard module of the same name.
    """

    def __init__(self, name: str, imports: "Imports", file: str | None, importer: str) -> None:
        super().__init__(name)
        vars(self)["_origin"] = sealed((imports, file, importer))

    def __getattr__(self, name: str) -> Any:
        imports, file, importer = self._origin()
        files = imports.files
        if name in files.borrowed:
            return files.borrowed[name]
        # Python itself asks every module for such names, and that must not load the file.
        if name.startswith("__") and name != "__all__":
            raise AttributeError(name)
        names = files.names_of(file) if file else {}
        if name == "__all__":
            public = names.get("__all__", [each for each in names if not each.startswith("_")])
            return [*files.borrowed, *public]
        if name in names:
            return names[name]
        if submodule := imports.own_module(f"{self.__name__}.{name}", importer):
            return submodule
        if name in files.exercises and name in (marked := files.names_of(files.exercises[name])):
            return marked[name]
        if self.__name__ in sys.stdlib_module_names:
            return getattr(importlib.import_module(self.__name__), name)
        if sibling := imports.own_module(name, importer):
            return sibling
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        imports, file, _ = self._origin()
        names = imports.files.names_of(file) if file else vars(self)
        names[name] = value


class Imports:
    """Finds a student's files by name, wherever they lie, so `sys.path` counts for nothing."""

    def __init__(
        self,
        files: Files,
        importable: dict[str, list[tuple[str, str]]],
        missing_library_is: str,
        report_missing: Callable[[str], None],
    ) -> None:
        self.files, self._importable, self._report_missing = files, importable, report_missing
        self._missing_library_is = missing_library_is
        self._missing: set[str] = set()
        self._event_loop: Any = None
        # `importlib.import_module` looks here. A library that is in use must stay what it is.
        for name in importable:
            is_free = isinstance(sys.modules.get(name), ModuleView | None)
            if is_free and name.partition(".")[0] not in sys.stdlib_module_names:
                sys.modules[name] = ModuleView(name, self, self.file_named(name, ""), "")

    def file_named(self, name: str, importer: str) -> str | None:
        """Of several files, the one beside the importer or in the nearest folder above it."""

        def distance(found: tuple[str, str]) -> tuple[bool, int]:
            folder, file = found
            is_above = not folder or f"{importer}/".startswith(f"{folder}/")
            return file == importer, -len(folder) if is_above else 1

        found = self._importable.get(name)
        return min(found, key=distance)[1] if found else None

    def own_module(self, name: str, importer: str) -> ModuleView | None:
        if name not in self._importable:
            return None
        file = self.file_named(name, importer)
        if file:
            self.files.names_of(file)
            if self._missing_library_is == ABSENT and file in self.files.failed_imports:
                raise self.files.failed_imports[file]
        return ModuleView(name, self, file, importer)

    def _own_name(self, name: str, is_relative: bool) -> str | None:
        first, last = name.partition(".")[0], name.rpartition(".")[2]
        if name in self._importable:
            return name
        # Files are often handed in without their folder, so `exercises.knn` may mean `knn`.
        is_folder = first in self._importable and first not in sys.stdlib_module_names
        return last if last in self._importable and (is_relative or is_folder) else None

    def run(
        self,
        importer: str,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        """`__import__`, for the code of the file `importer`."""
        if name == ANY_FILE or (level and not name):
            package = importer.rpartition("/")[0].rpartition("/")[2]
            file = self.file_named(package, importer) if level else None
            return ModuleView(ANY_FILE, self, file, importer)
        if own_name := self._own_name(name, is_relative=level > 0):
            top = self.own_module(name.partition(".")[0], importer)
            module = self.own_module(own_name, importer)
            return module if fromlist else top
        library = name.partition(".")[0]
        # Code that calls `__import__` itself, with no globals, wants to know what is installed.
        if self._is_installed(library) or globals is None:
            if library == "asyncio":
                self.event_loop()
            return builtins.__import__(name, None, None, fromlist, 0)
        # The student's own package may have been handed in without its folder.
        last = name.rpartition(".")[2]
        sources = {self.files.exercises.get(each, "") for each in fromlist or ()}
        if sources == {self.file_named(last, importer)} and importer not in sources:
            return self.own_module(last, importer)
        names = self.files.unset_names(importer) if "*" in (fromlist or ()) else []
        if name in ("pylab", "matplotlib.pylab"):
            return pylab(names)
        if self._missing_library_is == ABSENT:
            self.require(name)
        return Placeholder(library, names, is_ignored=self._missing_library_is == IGNORED)

    def event_loop(self) -> Any:
        self._event_loop = self._event_loop or event_loop.install()
        return self._event_loop

    def require(self, name: str) -> None:
        """Raise as Python would for a missing library, unless that only shows things."""
        library = name.partition(".")[0]
        if not library or library in DISPLAY_LIBRARIES or self._own_name(name, is_relative=False):
            return
        if not self._is_installed(library):
            raise missing(library)

    def _is_installed(self, library: str) -> bool:
        if library not in self._missing:
            try:
                builtins.__import__(library)
            except ImportError:
                self._missing.add(library)
                if library not in DISPLAY_LIBRARIES:
                    self._report_missing(library)
        return library not in self._missing
