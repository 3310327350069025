"""One top-level statement: its compiled code, and what can be known of it without running it."""

import __future__

import ast
import dis
import marshal
import re
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType

from iriskit.submission.hooks import RUN_FILE
from iriskit.submission.tree import Tree

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)

# With these, code can read a name that it does not spell out.
LOOKUPS = frozenset({"globals", "locals", "vars", "eval", "exec", "__dict__", "import_module"})
# With these, code can change how other code behaves.
SETTINGS = LOOKUPS | {
    *("setattr", "delattr", "__setattr__", "builtins", "__builtins__", "modules", "environ"),
    *("seterr", "seterrcall", "setrecursionlimit", "getcontext", "setcontext", "setlocale"),
    *("register_dialect", "field_size_limit", "exec_module", RUN_FILE),
}
FILTER_SETTERS = frozenset({"filterwarnings", "simplefilter", "resetwarnings"})
FILE_WRITERS = frozenset(
    {"write", "writelines", "write_text", "write_bytes", "writer", "dump", "tofile"}
    | {"save", "savez", "savetxt"}
)
GENERATORS = frozenset({"default_rng", "RandomState", "Generator", "Random", "PCG64"})
RANDOM_MODULES = ("random", "numpy.random")
DECORATORS_WITHOUT_STATE = ("staticmethod", "classmethod", "property", "dataclass")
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


@dataclass(frozen=True)
class Statement:
    """A top-level statement. `code` is marshalled, and `names` are those that it sets."""

    node: ast.stmt
    code: bytes
    names: tuple[str, ...]

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.node)

    @cached_property
    def mentions(self) -> set[str]:
        return {
            *(node.id for node in self.tree.all(ast.Name)),
            *(node.attr for node in self.tree.all(ast.Attribute)),
            *(node.name for node in self.tree.all(ast.alias)),
        }

    @cached_property
    def _code_objects(self) -> list[CodeType]:
        found = [marshal.loads(self.code)]
        for code in found:
            found += [each for each in code.co_consts if isinstance(each, CodeType)]
        return found

    @cached_property
    def outer_names(self) -> set[str]:
        """Global names and attributes. These are quicker to find than `access`."""
        return {name for code in self._code_objects for name in code.co_names}

    @cached_property
    def access(self) -> Access:
        attributes = {node.attr for node in self.tree.all(ast.Attribute)}
        attributes.update(alias.name for alias in self.tree.all(ast.alias))
        local = {name for code in self._code_objects for name in _local_names(code)}
        # `self.X` in one method and a parameter `X` in another look like a global `X`.
        doubtful = local & attributes & {node.id for node in self.tree.all(ast.Name)}
        global_names: set[str] = set()
        for code in self._code_objects:
            names = set(code.co_names) - (attributes & _local_names(code))
            if not names.isdisjoint(doubtful):
                # The instructions tell them apart, but are slow to read.
                steps = dis.get_instructions(code)
                names = {s.argval for s in steps if s.opname.endswith(("_GLOBAL", "_NAME"))}
            global_names |= names
        access = _access(self.tree, global_names)
        if self.sets_warning_filter:
            access.globals_set.add(WARNING_FILTERS)
        return access

    @cached_property
    def imports(self) -> list[tuple[str, int]]:
        """Each module that is imported, at any depth, with the line of its import."""
        nodes = sorted(_imports_in(self.tree), key=lambda node: node.lineno)
        return [(module, node.lineno) for node in nodes for module in imported_modules(node)]

    @property
    def is_stub(self) -> bool:
        return isinstance(self.node, DEFINITIONS) and _is_empty(self.node.body)

    @property
    def can_hang(self) -> bool:
        node = self.node
        if isinstance(node, ast.Import):
            return node.names[0].name != "numpy"
        if not isinstance(node, ast.FunctionDef):
            return True
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        return bool(node.decorator_list) or not all(isinstance(d, ast.Constant) for d in defaults)

    @cached_property
    def holds_state(self) -> bool:
        """Whether a name that it sets may hold something that can be changed in place."""
        return _holds_state(self.node)

    @property
    def changes_settings(self) -> bool:
        return bool(SETTINGS & self.outer_names)

    @property
    def sets_warning_filter(self) -> bool:
        """A filter that is set inside `with catch_warnings():` ends with that block."""
        return bool(FILTER_SETTERS & self.outer_names) and "catch_warnings" not in self.outer_names

    @cached_property
    def leaves_state(self) -> bool:
        """Whether a call that uses this statement could change the result of a later call."""
        return bool(
            self.holds_state
            or self.changes_settings
            or self.sets_warning_filter
            or self.outer_names & FILE_WRITERS
            or self.tree.all(ast.Global)
            or _changed_objects(self.tree)
            or _uses_random_state(self.tree)
        )


def imported_modules(node: ast.Import | ast.ImportFrom) -> list[str]:
    """A relative import keeps its leading dot."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return [f".{node.module or ''}" if node.level else node.module or ""]


def _last_name(node: ast.expr) -> str:
    if type(node) is ast.Attribute:
        return node.attr
    return node.id if type(node) is ast.Name else ""


def _first_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute):
        node = node.value
    return _last_name(node)


def _local_names(code: CodeType) -> set[str]:
    return {*code.co_varnames, *code.co_cellvars, *code.co_freevars}


def _imports_in(tree: Tree) -> list[ast.Import | ast.ImportFrom]:
    return [*tree.all(ast.Import), *tree.all(ast.ImportFrom)]


def _uses_random_state(tree: Tree) -> bool:
    """A generator that is made with a seed shares nothing with other calls."""
    for attribute in tree.all(ast.Attribute):
        if _last_name(attribute.value) == "random" and attribute.attr not in GENERATORS:
            return True
    for call in tree.all(ast.Call):
        if _last_name(call.func) in GENERATORS:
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


def _changed_objects(tree: Tree) -> set[str]:
    """The names through which attributes are set, apart from `self.name`."""
    owners = (node.value for node in tree.all(ast.Attribute) if type(node.ctx) is not ast.Load)
    return {_first_name(owner) for owner in owners if getattr(owner, "id", "") != "self"}


def _access(tree: Tree, global_names: set[str]) -> Access:
    access = Access(
        reads={node.id for node in tree.all(ast.Name)} & global_names,
        globals_set={name for node in tree.all(ast.Global) for name in node.names},
        changed_objects={name if name in global_names else "" for name in _changed_objects(tree)},
        reads_any_name=bool(LOOKUPS & global_names),
    )
    # An attribute of these may be a top-level name of another file.
    modules = global_names.union(*map(names_set_by, _imports_in(tree))) - {"np", "numpy"}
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
    if _uses_random_state(tree):
        access.reads.add(RANDOM_STATE)
    if _may_catch_a_warning(tree):
        access.reads.add(WARNING_FILTERS)
    return access


def _is_fixed(value: ast.expr) -> bool:
    """Whether an expression makes nothing new that could be changed in place."""
    parts = (ast.Constant, ast.Name, ast.Attribute, ast.Tuple, ast.BinOp, ast.UnaryOp)
    if isinstance(value, ast.Lambda):
        return all(map(_is_fixed, value.args.defaults))
    return all(isinstance(node, parts) for node in ast.walk(value) if isinstance(node, ast.expr))


def _holds_state(statement: ast.stmt) -> bool:
    parts: list[ast.AST] = [statement]
    for node in parts:
        decorators = getattr(node, "decorator_list", ())
        if any(_last_name(each) not in DECORATORS_WITHOUT_STATE for each in decorators):
            return True
        values: list[ast.expr | None] = []
        match node:
            case ast.FunctionDef(args=arguments):
                values = [*arguments.defaults, *arguments.kw_defaults]
            case ast.Assign(value=value) | ast.AnnAssign(value=value):
                values = [value]
            case ast.ClassDef() | ast.If() | ast.Try() | ast.ExceptHandler():
                parts += [c for c in ast.iter_child_nodes(node) if not isinstance(c, ast.expr)]
            case _ if not isinstance(node, (*IMPORTS, ast.Expr, ast.Pass)):
                return True
        if not all(map(_is_fixed, filter(None, values))):
            return True
    return False


def _is_empty(body: list[ast.stmt]) -> bool:
    def does_nothing(node: ast.stmt) -> bool:
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                return True
            case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
                return name == "NotImplementedError"
        return isinstance(node, DEFINITIONS) and _is_empty(node.body)

    return all(map(does_nothing, body))


def names_set_by(statement: ast.stmt) -> tuple[str, ...]:
    names: list[str] = []
    parts: list[ast.AST] = [statement]
    for node in parts:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.append(node.name)
            case ast.alias():
                names.append(node.asname or node.name.partition(".")[0])
            case ast.Name(id=name, ctx=ast.Store()) | ast.MatchAs(name=str(name)):
                names.append(name)
            case ast.Constant() | ast.Name() | ast.Lambda() | ast.comprehension():
                pass
            case _:
                parts += ast.iter_child_nodes(node)
    return tuple(names)


def compiled(node: ast.stmt, file: str) -> Statement:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # Annotations stay unevaluated: one that names a missing package must not cost a function.
        flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True, optimize=0)
    return Statement(node, marshal.dumps(code), names_set_by(node))
