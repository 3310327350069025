"""Explains a name or a module that is missing because a statement or an import did not run."""

import ast
import re
from collections.abc import Sequence

from iriskit.diagnosis.nodes import nodes_in
from iriskit.diagnosis.skips import skipped_statements
from iriskit.diagnosis.wording import closest, listed
from iriskit.result import Cause
from iriskit.supervisor.reply import Line, Raised
from iriskit.supervisor.runner import Runner

LIBRARY_NOT_ALLOWED, SKIPPED = "library_not_allowed", "skipped"
USUAL_MODULES = ("math", "random", "csv", "collections", "statistics", "heapq", "itertools")
# The names under which tutorials import libraries.
USUAL_NAMES = {"pd": "pandas", "pandas": "pandas", "scipy": "scipy", "sklearn": "sklearn"}


def _missing_name(error: Raised | None) -> str:
    is_missing = error and {"NameError", "ImportError"} & set(error.kinds)
    found = re.search(r"name '(\w+)'", error.message) if error and is_missing else None
    return found[1] if found else ""


def skipped_definition(error: Raised, runner: Runner) -> Cause | None:
    name = _missing_name(error)
    for names, what in skipped_statements(runner) if name else []:
        if name in names:
            return Cause(SKIPPED, f"`{name}` should come from {what}, which was skipped.")
    return None


def _is_imported(name: str, runner: Runner) -> bool:
    statements = runner.program.statements.values()
    aliases = (alias for each in statements for alias in nodes_in(each.node, ast.alias))
    return any(name == (alias.asname or alias.name.partition(".")[0]) for alias in aliases)


def _import_with_suffix(runner: Runner, error: Raised) -> tuple[Cause, Line] | None:
    """The import behind an error, if it is like `from helpers.py import name`."""
    for (file, _), statement in runner.program.statements.items():
        # Most statements are ruled out here, which is far quicker than reading their trees.
        if not any(name.endswith(".py") for name in statement.outer_names):
            continue
        for node in nodes_in(statement.node, ast.ImportFrom):
            given = node.module or ""
            names = [alias.asname or alias.name for alias in node.names]
            stem = given.removesuffix(".py")
            is_blamed = _missing_name(error) in names or f"named '{stem}" in error.message
            if stem != given and is_blamed:
                text = f"Leave `.py` out of an import. Write `from {stem} import ...`."
                return Cause("bad_import", text), (file, node.lineno)
    return None


def missing_library(
    exercise: str, error: Raised, runner: Runner, allowed: Sequence[str]
) -> tuple[Cause, Line | None] | None:
    """The cause and the line of the import, if an answer needs a module that it can't have."""
    # An answer that only prints with the library can still go wrong in another way.
    if not ({"ImportError", "NameError"} & set(error.kinds) or "NoneType" in error.message):
        return None
    if with_suffix := _import_with_suffix(runner, error):
        return with_suffix
    missing: dict[str, Line | None] = dict(runner.missing_libraries(exercise))
    # A name that no import sets is not missing because of a library.
    if missing and "NameError" in error.kinds and not _is_imported(_missing_name(error), runner):
        missing.clear()
    if found := re.search(r"No module named '(\w+)'", error.message):
        missing.setdefault(found[1], error.where)
    usual = USUAL_NAMES.get(_missing_name(error))
    if usual and usual not in allowed:
        missing.setdefault(usual, error.where)
    if not missing:
        return None
    name, where = next(iter(missing.items()))
    own = ["numpy", *allowed, *runner.program.importable]
    meant = "numpy" if name == "np" else closest(name, own) or closest(name, USUAL_MODULES)
    if meant:
        return Cause("bad_import", f"There is no module `{name}`. Did you mean `{meant}`?"), where
    libraries = listed(["NumPy", *allowed, "Python's standard library"])
    text = (
        f"Your answer needs `{name}`, a library that this course does not allow. Use only "
        f"{libraries}. If `{name}` is a file of your own, hand it in with the others."
    )
    return Cause(LIBRARY_NOT_ALLOWED, text), where
