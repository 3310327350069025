"""A name after a dot that the value does not have, and values that are None."""

import ast
import csv
import io
import math
import random
from collections import Counter

import numpy as np

from iriskit.diagnosis.crashes.crash import Crash
from iriskit.diagnosis.nodes import (
    IN_PLACE_METHODS,
    REDUCTIONS,
    assignments_of,
    attribute_assignments,
    called_name,
    methods,
    nodes_in,
    operand,
    parameter_names,
    quote,
    source,
)
from iriskit.diagnosis.wording import closest, type_words
from iriskit.supervisor.values import Value

# What a misspelt attribute is compared with, by the name that Python's message gives its owner.
KNOWN_OWNERS: dict[str, object] = {
    "numpy": np,
    "numpy.linalg": np.linalg,
    "numpy.random": np.random,
    "numpy.random._generator.Generator": np.random.Generator,
    "math": math,
    "csv": csv,
    "random": random,
    "numpy.ndarray": np.ndarray,
    "_io.TextIOWrapper": io.TextIOWrapper,
    **{kind.__name__: kind for kind in (list, tuple, dict, set, str, Counter)},
}
COMMON_ATTRIBUTES = {*dir(np.ndarray), *dir(list), *dir(str)}
# Attributes that other languages and libraries have, with the way to write them here.
ON_ANY_VALUE = dict.fromkeys(("length", "len", "lenght", "size"), "len({x})")
ON_ARRAYS = {
    "extend": "np.concatenate([{x}, more])",
    "index": "np.flatnonzero({x} == value)[0]",
    "count": "np.sum({x} == value)",
    "remove": "{x}[{x} != value]",
    "reverse": "{x}[::-1]",
    "shuffle": "rng.shuffle({x})",
    "norm": "np.linalg.norm({x})",
    "t": "{x}.T",
    "rows": "{x}.shape[0]",
    **dict.fromkeys(("cols", "columns"), "{x}.shape[1]"),
    **dict.fromkeys(("values", "iloc", "loc", "to_numpy"), "{x}"),
    **dict.fromkeys(("stdev", "sd"), "{x}.std()"),
    "avg": "{x}.mean()",
    "pow": "{x} ** 2",
    "unsqueeze": "{x}[:, None]",
    "value_counts": "np.unique({x}, return_counts=True)",
    "mode": "np.bincount({x}).argmax()",
}
ON_OTHERS = {
    "list": {
        **dict.fromkeys(("push", "add", "push_back"), "{x}.append(item)"),
        **dict.fromkeys(("indexOf", "find"), "{x}.index(item)"),
        "contains": "item in {x}",
        "shuffle": "rng.shuffle({x})",
    },
    "set": {"append": "{x}.add(item)", "sort": "sorted({x})", "index": "sorted({x}).index(item)"},
    "dict": {"append": "{x}[key] = value", "iteritems": "{x}.items()", "has_key": "key in {x}"},
    "tuple": {"append": "list({x})", "sort": "sorted({x})"},
    "str": {"trim": "{x}.strip()", "toLowerCase": "{x}.lower()", "contains": "part in {x}"},
    "numpy": {
        "ln": "np.log",
        "norm": "np.linalg.norm",
        "len": "len",
        "length": "len",
        "range": "np.arange",
        "sorted": "np.sort",
        "count": "np.count_nonzero",
        "variance": "np.var",
        "avg": "np.mean",
        "mode": "np.bincount(x).argmax()",
        "squareroot": "np.sqrt",
        **dict.fromkeys(("stdev", "sd", "stddev"), "np.std"),
        **dict.fromkeys(("shuffle", "permutation", "seed", "default_rng"), "np.random.default_rng"),
    },
    "math": {"ln": "math.log", "abs": "abs", "PI": "math.pi", "square": "x ** 2"},
    "Generator": {"randint": "{x}.integers", "rand": "{x}.random", "sample": "{x}.choice"},
}
# NumPy 2 dropped these, and does not name a replacement for all of them.
REMOVED = {"product": "prod", "alltrue": "all", "sometrue": "any", "in1d": "isin"}
REMOVED |= {"row_stack": "vstack", "float_": "float64"}
REMOVED |= {"NaN": "nan", "NAN": "nan", "Inf": "inf", "Infinity": "inf"}


def _lacking(crash: Crash) -> tuple[str, str]:
    """The type or module, and the attribute that it lacks."""
    found = crash.says(r"'([\w.]+)'(?: object)? has no attribute '(\w+)'")
    if not (found and crash.is_a("AttributeError")):
        return "", ""
    is_there = not crash.node or getattr(crash.node, "attr", "") == found[2]
    return (found[1], found[2]) if is_there else ("", "")


def constructor_name(crash: Crash) -> str | None:
    owner = crash.owner
    if "__init__" in methods(owner) or not crash.is_a("AttributeError", "TypeError"):
        return None
    if not (crash.says("takes no arguments") or _lacking(crash)[0] == getattr(owner, "name", None)):
        return None
    for name in methods(owner):
        if name.strip("_") in ("init", "int", "innit", "constructor", getattr(owner, "name", "")):
            return (
                f"Python never calls `{name}`. The method that sets an object up must be called "
                "`__init__`, with two underscores on each side."
            )
    if crash.says("takes no arguments"):
        return "The class has no `__init__` method to take the arguments. Put the stub's back."
    return None


def _source_of_none(crash: Crash, node: ast.AST) -> ast.AST:
    """In a loop, the assignment that made a variable None may stand below its use."""
    for statement in nodes_in(crash.function, ast.Assign):
        is_same = source(statement.targets[0]) == source(node) and statement.value is not node
        if is_same and called_name(statement.value) and crash[statement.value].is_none:
            return statement.value
    return crash.code.origin(node)


def _why_none(crash: Crash, node: ast.AST) -> str:
    """The reason that an expression is None, or nothing if the code does not show one."""
    code, origin = crash.code, _source_of_none(crash, node)
    name = called_name(origin)
    if name in IN_PLACE_METHODS and not code.definition(name):
        return (
            f"`{name}` changes its array or list in place, and returns None. Call it on a "
            "line of its own, and go on with the array or list itself."
        )
    if name == "seed":
        return f"{quote(origin)} returns None. `np.random.default_rng(seed)` gives a generator."
    if name == "print":
        return "`print` only shows a value. It returns None."
    if name == "fit":
        return "`fit` returns None. It should end with `return self`."
    if name and (code.definition(name) or name in methods(crash.owner)):
        return f"`{name}` returned None. It may lack a `return`."
    if name == "get":
        return f"{quote(origin)} gives None when the key is not there."
    if isinstance(origin, ast.Constant) and origin is not node:
        return f"Line {code.line_number(origin)} sets it to None, and nothing has replaced that."
    given = parameter_names(crash.function) + parameter_names(methods(crash.owner).get("__init__"))
    if isinstance(origin, ast.Name) and origin.id in given:
        return f"The argument `{origin.id}` may be None. Handle that case first, with `is None`."
    return ""


def none_used(crash: Crash) -> str | None:
    if not crash.is_a("TypeError", "AttributeError", "ValueError", "IndexError"):
        return None
    suspects = crash.inputs
    if isinstance(crash.node, ast.ListComp | ast.GeneratorExp):
        suspects += [loop.iter for loop in crash.node.generators]
    is_named = crash.says("NoneType")
    for node in suspects:
        is_none = crash[node].is_none and not isinstance(node, ast.Constant)
        if is_none and (is_named or called_name(crash.code.origin(node))):
            reason = _why_none(crash, node)
            return f"{quote(node)} is None. {reason}" if reason else None
    return None


def removed_from_numpy(crash: Crash) -> str | None:
    node = crash.node
    if not (crash.is_a("AttributeError") and isinstance(node, ast.Attribute)):
        return None
    if not crash.says(rf"`np\.{node.attr}`|module 'numpy' has no attribute '{node.attr}'"):
        return None
    advice = crash.says(r"[Uu]se `([^`]+)`")
    meant = f"np.{REMOVED[node.attr]}" if node.attr in REMOVED else advice and advice[1]
    return f"NumPy no longer has {quote(node)}. Write `{meant}`." if meant else None


def attribute_not_set(crash: Crash) -> str | None:
    """An attribute or a method of the learner's own class."""
    kind, name = _lacking(crash)
    owner = crash.code.definition(kind) if kind else None
    if not isinstance(owner, ast.ClassDef):
        return None
    code, places = crash.code, attribute_assignments(owner)
    if crash.says("^type object"):
        return f"`{name}` belongs to an object, not to the class. Write `self.{name}`."
    for place in (each for each in places if each.attr == name):
        method = code.enclosing(place, ast.FunctionDef)
        if isinstance(code.parents[place], ast.AugAssign):
            return f"`self.{name}` needs a first value before you add to it."
        return (
            f"`self.{name}` is set on line {code.line_number(place)}, in "
            f"`{method.name if method else kind}`, but that line had not run yet."
        )
    file, _ = code.place(owner)
    module = code.program.modules[file]
    strays = [*(each.node for each in module.statements), *nodes_in(owner, ast.FunctionDef)]
    if any(isinstance(each, ast.FunctionDef) and each.name == name for each in strays):
        return f"`def {name}` is not directly inside the class. Indent it as the other methods are."
    for method in methods(owner).values():
        if assignments_of(name, method):
            return (
                f"`{method.name}` sets `{name}` without `self.`, so it is gone when that method "
                f"ends. Write `self.{name} = ...`."
            )
    if meant := closest(name, [*(each.attr for each in places), *methods(owner)]):
        if not crash.node:
            return f"Your class calls it `{meant}`. The statement asks for exactly `{name}`."
        return f"There is no `self.{name}`. Did you mean `self.{meant}`?"
    if name in parameter_names(methods(owner).get("__init__")):
        return f"`__init__` is given `{name}`, but does not keep it. Add `self.{name} = {name}`."
    if isinstance(crash.parent, ast.Attribute) and crash.parent.attr == "append":
        return f"`self.{name}` must exist before you add to it. Write `self.{name} = []` first."
    if not crash.node and crash.call.args is not None:
        return (
            f"The statement asks for a method `{name}`. Add `def {name}(self, ...)` to the class."
        )
    return f"No line of the class stores it. Add `self.{name} = ...` where its value is worked out."


def list_as_array(crash: Crash) -> str | None:
    kind, name = _lacking(crash)
    is_for_arrays = name in dir(np.ndarray) and name != "size"
    if kind in ("list", "tuple", "range") and is_for_arrays and crash.operands:
        node = crash.operands[0]
        return (
            f"{quote(node)} is a plain {kind}, and only arrays have `.{name}`. Turn it into one "
            f"first: `np.array({source(node)})`."
        )
    return None


def _text_method_misplaced(crash: Crash, node: ast.AST, value: Value, name: str) -> str | None:
    """A method of a file or of a string is used on something near it."""
    if value.type_name == "str" and name in ("read", "readlines", "readline", "close"):
        return f"{quote(node)} is only the file's name. Open it first: `open({source(node)})`."
    if value.type_name == "list" and name in dir(str):
        return f"{quote(node)} is a list, and `.{name}` works on one string. Apply it to each item."
    if value.type_name == "TextIOWrapper" and name in dir(str):
        return f"{quote(node)} is the open file, not its text. Use `.read()`, or loop over it."
    if value.is_array and value.is_text and name in dir(str):
        return f"`.{name}` works on one string, not on an array of them. Apply it to each item."
    return None


def no_such_attribute(crash: Crash) -> str | None:
    kind, name = _lacking(crash)
    if not (name and isinstance(crash.node, ast.Attribute)) or kind == "NoneType":
        return None
    node = crash.node.value
    is_module = crash.says("^module")
    owner = quote(node) if is_module else type_words(Value(kind.rpartition(".")[2])).capitalize()
    ways = ON_ARRAYS if kind == "numpy.ndarray" else ON_OTHERS.get(kind.rpartition(".")[2], {})
    is_counted = not is_module and not crash[node].is_number
    if name in ("append", "push", "add") and kind == "numpy.ndarray" and crash[node].shape != ():
        return (
            f"{quote(node)} is an array, and an array can't grow. Collect the items in a list "
            "with `.append`, and make the array at the end."
        )
    if way := ways.get(name) or (is_counted and ON_ANY_VALUE.get(name)):
        return f"{owner} has no `.{name}`. Use `{way.format(x=operand(node))}`."
    if kind != "numpy" and name in dir(np) and callable(getattr(np, name)):
        if is_module:
            return f"`{name}` is not in `{kind}`. NumPy has it: `np.{name}`."
        if name not in COMMON_ATTRIBUTES:
            return (
                f"`{name}` is a function of NumPy, not a method. Write `np.{name}({source(node)})`."
            )
    if text := _text_method_misplaced(crash, node, crash[node], name):
        return text
    known = [each for each in dir(KNOWN_OWNERS.get(kind)) if not each.startswith("_")]
    longer = [each for each in known if each.startswith(f"{name}_")]
    meant = longer[0] if len(longer) == 1 else closest(name, known)
    if meant and (is_module or name not in COMMON_ATTRIBUTES):
        return f"There is no `.{name}`. Did you mean `{operand(node)}.{meant}`?"
    return None


def wrong_type(crash: Crash) -> str | None:
    """The attribute exists, but on another type than this value has."""
    _, name = _lacking(crash)
    owners = {"an array": np.ndarray, "a list": list, "a string": str, "a dictionary": dict}
    for words, kind in owners.items() if name else []:
        if name in dir(kind) and crash.operands and crash[crash.operands[0]].type_name:
            fact = f"`.{name}` belongs to {words}, but {crash.fact(crash.operands[0])}."
            around = crash.code.parents.get(crash.parent) if crash.parent else None
            if isinstance(around, ast.BinOp | ast.Compare) and name in REDUCTIONS:
                return f"{fact} To apply it to the whole expression, put that in brackets first."
            return fact
    return None
