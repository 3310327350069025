"""The reference answers, loaded in this process."""

import builtins
import sys
from types import ModuleType
from typing import Any

from iriskit.course.manifest import MANIFEST
from iriskit.course.model import Course
from iriskit.errors import UserError


class References:
    """Loads the chapters in solutions/ on demand, and lets them import each other.

    Their folder stays off `sys.path`, so a chapter may have any name, even `random`.
    """

    def __init__(self, course: Course) -> None:
        self._course = course
        self._modules: dict[str, ModuleType] = {}

    def __getitem__(self, name: str) -> Any:
        if self._course.is_handout:
            raise UserError(
                f"The public suite of {name} uses the reference, which a handout does not have. "
                "Give it the expected values instead, or move that test to grader/hidden."
            )
        return getattr(self._module(self._course.chapter_of[name]), name)

    def variables_of(self, chapter: str) -> dict[str, Any]:
        return vars(self._module(chapter))

    def _module(self, chapter: str) -> ModuleType:
        if chapter not in self._modules:
            path, text = self._course.solution_file(chapter), self._course.chapter_text(chapter)
            module = self._modules[chapter] = ModuleType(f"reference_{chapter}")
            # dataclasses looks a class's module up by its name.
            sys.modules[module.__name__] = module
            importer = {**vars(builtins), "__import__": self._import}
            vars(module).update(__builtins__=importer, __file__=str(path))
            try:
                exec(compile(text, str(path), "exec"), vars(module))
            except UserError:
                raise
            except Exception as error:
                raise UserError(f"{path} can't be loaded: {error!r}") from None
        return self._modules[chapter]

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        course = self._course
        library = name.partition(".")[0]
        is_allowed = library in ("numpy", *course.libraries) or library in sys.stdlib_module_names
        wants_exercise = any(course.chapter_of.get(each) == name for each in fromlist or ())
        if name in course.chapters and (wants_exercise or not is_allowed):
            return self._module(name)
        if not is_allowed and not level:
            raise UserError(
                f"{globals['__file__']} imports {library}, which answers can't import. Add it to "
                f"`libraries` in {course.root / MANIFEST}."
            )
        return builtins.__import__(name, globals, locals, fromlist, level)
