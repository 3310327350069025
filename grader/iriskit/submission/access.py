"""What a statement can read and change, judged from the names in it."""

import ast
import dis
import re
from collections.abc import Set
from dataclasses import dataclass, field
from types import CodeType

from iriskit.submission.tree import Tree

# With these, code can read a name that it does not spell out.
LOOKUPS = frozenset({"globals", "locals", "vars", "eval", "exec", "__dict__", "import_module"})
GENERATORS = frozenset({"default_rng", "RandomState", "Generator", "Random", "PCG64"})
RANDOM_MODULES = ("random", "numpy.random")
FILTER_SETTERS = frozenset({"filterwarnings", "simplefilter", "resetwarnings"})
FILE_NAME = re.compile(r"\w\.[a-z]{2,4}$")

# State that has no name in the code gets one that no variable can have.
OUTSIDE = "<outside>"
RANDOM_STATE = f"{OUTSIDE} random"
WARNING_FILTERS = "<warning filters>"


@dataclass
class Access:
    """What a statement can read and change, when it runs or when its functions are called."""

    # Top-level names, of any file, and those of state that has no name in the code.
    reads: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    # What it sets from inside: the names of its `global` statements, and WARNING_FILTERS.
    globals_set: set[str] = field(default_factory=set)
    # The names through which it sets attributes, as `a` in `a.b.c = 1`. A local one is "".
    changed_objects: set[str] = field(default_factory=set)
    reads_any_name: bool = False


def last_name(node: ast.expr) -> str:
    if type(node) is ast.Attribute:
        return node.attr
    return node.id if type(node) is ast.Name else ""


def _first_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute):
        node = node.value
    return last_name(node)


def _local_names(code: CodeType) -> set[str]:
    return {*code.co_varnames, *code.co_cellvars, *code.co_freevars}


def _global_names(tree: Tree, codes: list[CodeType]) -> set[str]:
    """Compiled code keeps its global names in one list with attributes and imported names."""
    others = {node.attr for node in tree.all(ast.Attribute)}
    others.update(alias.name for alias in tree.all(ast.alias))
    # `self.X` in one method and a parameter `X` in another look like a global `X`.
    local = {name for code in codes for name in _local_names(code)}
    doubtful = local & others & {node.id for node in tree.all(ast.Name)}
    found: set[str] = set()
    for code in codes:
        names = set(code.co_names) - (others & _local_names(code))
        if not names.isdisjoint(doubtful):
            # The instructions tell them apart, but are slow to read.
            steps = dis.get_instructions(code)
            names = {step.argval for step in steps if step.opname.endswith(("_GLOBAL", "_NAME"))}
        found |= names
    return found


def sets_warning_filter(names: Set[str]) -> bool:
    """A filter that is set inside `with catch_warnings():` ends with that block."""
    return bool(FILTER_SETTERS & names) and "catch_warnings" not in names


def uses_random_state(tree: Tree) -> bool:
    """A generator that is made with a seed shares nothing with other calls."""
    for attribute in tree.all(ast.Attribute):
        if last_name(attribute.value) == "random" and attribute.attr not in GENERATORS:
            return True
    for call in tree.all(ast.Call):
        if last_name(call.func) in GENERATORS:
            match call:
                case ast.Call(args=[] | [ast.Constant(value=None)], keywords=[]):
                    return True
    for node in tree.all(ast.ImportFrom):
        if node.module in RANDOM_MODULES and any(a.name not in GENERATORS for a in node.names):
            return True
    return any(alias.name in RANDOM_MODULES and alias.asname for alias in tree.all(ast.alias))


def _may_catch_a_warning(tree: Tree) -> bool:
    names = {node.id for node in tree.all(ast.Name)}
    if names & {"Exception", "BaseException"} or any(name.endswith("Warning") for name in names):
        return True
    return any(handler.type is None for handler in tree.all(ast.ExceptHandler))


def changed_objects(tree: Tree) -> set[str]:
    """The names through which attributes are set, apart from `self.name`."""
    owners = (node.value for node in tree.all(ast.Attribute) if type(node.ctx) is not ast.Load)
    return {_first_name(owner) for owner in owners if getattr(owner, "id", "") != "self"}


def access_of(tree: Tree, codes: list[CodeType]) -> Access:
    global_names = _global_names(tree, codes)
    access = Access(
        reads={node.id for node in tree.all(ast.Name)} & global_names,
        globals_set={name for node in tree.all(ast.Global) for name in node.names},
        changed_objects={name if name in global_names else "" for name in changed_objects(tree)},
        reads_any_name=bool(LOOKUPS & global_names),
    )
    # An attribute of these may be a top-level name of another file.
    imported = {alias.asname or alias.name.partition(".")[0] for alias in tree.all(ast.alias)}
    modules = (global_names | imported) - {"np", "numpy"}
    for attribute in tree.all(ast.Attribute):
        if type(attribute.ctx) is ast.Load:
            access.attributes.add(attribute.attr)
            if _first_name(attribute.value) in modules:
                access.reads.add(attribute.attr)
    access.reads.update(alias.name for node in tree.all(ast.ImportFrom) for alias in node.names)
    for call in tree.all(ast.Call):
        match getattr(call.func, "id", ""), call.args:
            case "getattr", [_, ast.Constant(value=str(name)), *_]:
                access.reads.add(name)
            case "getattr" | "__import__", _:
                access.reads_any_name = True
    access.reads.update(f"{OUTSIDE} {text}" for text in tree.texts() if FILE_NAME.search(text[-6:]))
    if uses_random_state(tree):
        access.reads.add(RANDOM_STATE)
    if _may_catch_a_warning(tree):
        access.reads.add(WARNING_FILTERS)
    if sets_warning_filter(access.reads | access.attributes):
        access.globals_set.add(WARNING_FILTERS)
    return access
