"""Names that have no value, and imports that fail."""

import ast
import builtins
import math
import sys
from pathlib import PurePosixPath

import numpy as np

from iriskit.diagnosis.crashes.crash import Crash
from iriskit.diagnosis.nodes import (
    assigned_names,
    assignments_of,
    attribute_assignments,
    line_of,
    methods,
    nodes_in,
    parameter_names,
    source,
)
from iriskit.diagnosis.wording import closest, listed

IMPORT_LINES = {
    "np": "import numpy as np",
    "numpy": "import numpy",
    "Path": "from pathlib import Path",
    "reduce": "from functools import reduce",
    "itemgetter": "from operator import itemgetter",
    "default_rng": "from numpy.random import default_rng",
    **{name: f"from collections import {name}" for name in ("Counter", "defaultdict", "deque")},
    **{name: f"from heapq import {name}" for name in ("heappush", "heappop", "nsmallest")},
}
# Names from other languages and libraries, with what Python and NumPy call them.
FOREIGN_NAMES = {
    **dict.fromkeys(("true", "TRUE"), "True"),
    **dict.fromkeys(("false", "FALSE"), "False"),
    **dict.fromkeys(("null", "NULL", "nil", "none"), "None"),
    **dict.fromkeys(("NaN", "NAN", "Nan", "NA"), "np.nan"),
    **dict.fromkeys(("Inf", "INF", "Infinity", "infinity"), "np.inf"),
    **dict.fromkeys(("Math", "Numpy", "NumPy", "Np", "NP"), "np"),
    **dict.fromkeys(("Error", "IllegalArgumentException"), "ValueError"),
    "this": "self",
    "PI": "np.pi",
    "xrange": "range",
    "ln": "np.log",
    "double": "float",
    "norm": "np.linalg.norm",
}
# These count as foreign only where they are called, since each could be a variable.
FOREIGN_FUNCTIONS = {
    **dict.fromkeys(("length", "nrow", "numel"), "len(x)"),
    "ncol": "x.shape[1]",
    "size": "x.shape",
    "dim": "x.shape",
    "sd": "np.std(x)",
    "stdev": "np.std(x)",
    "avg": "np.mean(x)",
    "colMeans": "x.mean(axis=0)",
    "colSums": "x.sum(axis=0)",
    "rowMeans": "x.mean(axis=1)",
    "rowSums": "x.sum(axis=1)",
    "which": "np.flatnonzero(mask)",
    "find": "np.flatnonzero(mask)",
    "repmat": "np.tile",
    "t": "x.T",
    "order": "np.argsort(x)",
    "mode": "np.bincount(x).argmax()",
    "stop": "raise ValueError(...)",
    "error": "raise ValueError(...)",
    "shuffle": "rng.shuffle(x)",
}
NUMPY_CONSTANTS = ("pi", "nan", "inf", "newaxis", "linalg", "float64", "int64")


def _missing(crash: Crash) -> str:
    """The name that has no value, if the crash is at that name. Otherwise nothing."""
    found = crash.says(r"(?:name|variable) '(\w+)'") if crash.is_a("NameError") else None
    is_there = isinstance(crash.node, ast.Name | ast.AugAssign) or not crash.node
    if not found or not (is_there or crash.is_exact):
        return ""
    name = getattr(getattr(crash.node, "target", crash.node), "id", found[1])
    return found[1] if name == found[1] else ""


def _is_called(crash: Crash) -> bool:
    return isinstance(crash.parent, ast.Call) and crash.parent.func is crash.node


def _local_names(crash: Crash) -> list[str]:
    """Those of the functions around the failing line, as far as they are set above it."""
    names: list[str] = []
    for function in crash.code.around(crash.node):
        if isinstance(function, ast.FunctionDef) and crash.node:
            names += parameter_names(function)
            names += [n.id for n in assigned_names(function) if n.lineno <= line_of(crash.node)]
    return list(dict.fromkeys(names))


def _top_level_names(crash: Crash) -> set[str]:
    file = crash.code.place(crash.node)[0] if crash.node else crash.code.file
    return {name for each in crash.code.program.modules[file].statements for name in each.names}


def bad_import(crash: Crash) -> str | None:
    found = crash.says(r"cannot import name '(\w+)' from '([\w.]+)'")
    if not found:
        return None
    name, module = found.groups()
    program = crash.code.program
    if name in program.definitions:
        file = PurePosixPath(program.definitions[name].file)
        return f"`{name}` is in {file.name}. Write `from {file.stem} import {name}`."
    known = {"numpy": dir(np), "math": dir(math)}.get(module, list(program.definitions))
    if meant := closest(name, known):
        return f"`{module}` has nothing called `{name}`. Did you mean `{meant}`?"
    return f"`{name}` is part of NumPy. Write `np.{name}`." if name in dir(np) else None


def missing_self(crash: Crash) -> str | None:
    name, owner, function = _missing(crash), crash.owner, crash.function
    if not (name and owner and function):
        return None
    if name == "self":
        return f"`self` must be the first parameter of a method: `def {function.name}(self, ...)`."
    if assignments_of(name, function):
        return None
    if name in methods(owner) or name in {each.attr for each in attribute_assignments(owner)}:
        return f"`{name}` belongs to the object, so write `self.{name}`."
    for other in methods(owner).values():
        is_there = name in parameter_names(other) or assignments_of(name, other)
        if is_there and other is not function:
            return (
                f"`{name}` exists only inside `{other.name}`. To keep it, store it there with "
                f"`self.{name} = {name}`, and write `self.{name}` here."
            )
    return None


def missing_import(crash: Crash) -> str | None:
    name, program = _missing(crash), crash.code.program
    if not name or assignments_of(name, crash.function):
        return None
    if name == "numpy" and "np" in _top_level_names(crash):
        return "NumPy was imported under the name `np`. Write `np.` in place of `numpy.`."
    if name == "np" and "numpy" in _top_level_names(crash):
        return "NumPy was imported, but not as `np`. Change the import to `import numpy as np`."
    line = IMPORT_LINES.get(name)
    is_module = name in sys.stdlib_module_names or program.importable.get(name)
    if is_module and isinstance(crash.parent, ast.Attribute) and name != "this":
        line = f"import {name}"
    chosen = program.definitions.get(name)
    if chosen and chosen.file != crash.code.file and chosen.file.endswith(".py"):
        line = f"from {PurePosixPath(chosen.file).stem} import {name}"
    if line:
        return f"`{name}` is not imported in this file. Add `{line}` at the top."
    if name in NUMPY_CONSTANTS or (_is_called(crash) and name in dir(np)):
        is_other = name in FOREIGN_FUNCTIONS or name in _top_level_names(crash)
        return None if is_other else f"`{name}` is part of NumPy, so write `np.{name}`."
    return None


def foreign_name(crash: Crash) -> str | None:
    name = _missing(crash)
    known = FOREIGN_NAMES | FOREIGN_FUNCTIONS if _is_called(crash) else FOREIGN_NAMES
    is_variable = name in ("norm", "ln", "double") and not _is_called(crash)
    if name not in known or is_variable or assignments_of(name, crash.function):
        return None
    return f"Python has no `{name}`. Here it is written `{known[name]}`."


def name_not_set(crash: Crash) -> str | None:
    """The function does assign the name, but not before this point."""
    name = _missing(crash)
    places = assignments_of(name, crash.function)
    if not (places and crash.node):
        return None
    code, first = crash.code, places[0]
    statement, here = code.enclosing(first, ast.stmt), code.enclosing(crash.node, ast.stmt)
    if code.enclosing(first, ast.comprehension):
        if len(places) > 1:
            return None
        return f"`{name}` exists only inside the brackets on line {code.line_number(first)}."
    if name in dir(builtins) or name in _top_level_names(crash):
        use = "function" if _is_called(crash) else "name from outside the function"
        return (
            f"Line {code.line_number(first)} makes `{name}` a variable of this function, which "
            f"hides the {use} `{name}`. Give your variable another name."
        )
    if statement is here:
        return (
            f"This line needs the old value of `{name}`, and it has none yet. Give it a first "
            f"value further up, such as `{name} = 0`."
        )
    if first.lineno > line_of(crash.node):
        return f"`{name}` is used here, but gets its value only on line {code.line_number(first)}."
    attempt = code.enclosing(first, ast.Try)
    if attempt and attempt.handlers and statement in attempt.body:
        return (
            f"`{name}` gets its value on line {code.line_number(first)}, in a `try` block. If that "
            f"block fails for this input, `except` hides the error, and the code goes on without "
            f"`{name}`. Find out why it fails, and then skip that case or raise an error."
        )
    return (
        f"`{name}` gets its value on line {code.line_number(first)}, but that line did not run "
        "for this input. Give it a value in the other case too."
    )


def misspelt_name(crash: Crash) -> str | None:
    name = _missing(crash)
    if not name:
        return None
    statement = crash.code.enclosing(crash.node, ast.stmt)
    being_set = {each.id for each in assigned_names(getattr(statement, "targets", [None])[0])}
    own = [each for each in _local_names(crash) if each not in being_set]
    if _is_called(crash):
        groups = [_top_level_names(crash), dir(builtins), list(crash.code.program.definitions)]
    else:
        groups = [own, _top_level_names(crash), [n for n in dir(builtins) if n[0].isupper()]]
    for names in groups:
        if meant := closest(name, names):
            note = " Capital letters count." if meant.lower() == name.lower() else ""
            return f"There is no `{name}`. Did you mean `{meant}`?{note}"
    return None


def unknown_name(crash: Crash) -> str | None:
    name, function = _missing(crash), crash.function
    if not (name and function):
        return None
    if isinstance(crash.parent, ast.Compare) and source(crash.parent).startswith(f"{name} < -"):
        return "Python reads `<-` as `<` and a minus. To store a value, write `=`."
    if _is_called(crash):
        return f"Your files define no function `{name}`. Write it, or import it if it exists."
    if isinstance(crash.parent, ast.Subscript) and isinstance(crash.parent.ctx, ast.Store):
        if crash.parent.value is crash.node:
            return f"`{name}` must exist before you fill it. Make it first, as with `np.zeros`."
    elif isinstance(crash.parent, ast.Attribute) and crash.parent.attr in ("append", "extend"):
        return f"`{name}` must exist before you add to it. Write `{name} = []` further up."
    for other in crash.code.functions:
        if other is not function and name in {each.arg for each in nodes_in(other, ast.arg)}:
            return (
                f"`{name}` exists only inside `{other.name}`. Pass it to `{function.name}` as an "
                "argument."
            )
    given = [f"`{each}`" for each in parameter_names(function) if each != "self"]
    advice = "Work it out from those first"
    if name in ("n", "m", "d", "N") or name.startswith(("n_", "num_")):
        advice += ": a size comes from `len` or `.shape`"
    return (
        f"No line gives `{name}` a value. `{function.name}` is given only "
        f"{listed(given) or 'its object'}. {advice}."
    )
