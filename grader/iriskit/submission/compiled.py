"""One top-level statement: its compiled code, and what can be known of it without running it."""

import __future__

import ast
import marshal
import warnings
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from iriskit.submission.access import (
    LOOKUPS,
    Access,
    access_of,
    changed_objects,
    last_name,
    sets_warning_filter,
    uses_random_state,
)
from iriskit.submission.hooks import RUN_FILE
from iriskit.submission.tree import Tree

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)

# With these, code can change how other code behaves.
SETTINGS = LOOKUPS | {
    *("setattr", "delattr", "__setattr__", "builtins", "__builtins__", "modules", "environ"),
    *("seterr", "seterrcall", "setrecursionlimit", "getcontext", "setcontext", "setlocale"),
    *("register_dialect", "field_size_limit", "exec_module", RUN_FILE),
}
FILE_WRITERS = frozenset(
    {"write", "writelines", "write_text", "write_bytes", "writer", "dump", "tofile"}
    | {"save", "savez", "savetxt"}
)
DECORATORS_WITHOUT_STATE = ("staticmethod", "classmethod", "property", "dataclass")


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
        return access_of(self.tree, self._code_objects)

    @cached_property
    def imports(self) -> list[tuple[str, int]]:
        """Each module that is imported, at any depth, with the line of its import."""
        nodes = self.tree.imports()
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

    @cached_property
    def leaves_state(self) -> bool:
        """Whether a call that uses this statement could change the result of a later call."""
        return bool(
            self.holds_state
            or self.changes_settings
            or sets_warning_filter(self.outer_names)
            or self.outer_names & FILE_WRITERS
            or self.tree.all(ast.Global)
            or changed_objects(self.tree)
            or uses_random_state(self.tree)
        )


def imported_modules(node: ast.Import | ast.ImportFrom) -> list[str]:
    """A relative import keeps its leading dot."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return [f".{node.module or ''}" if node.level else node.module or ""]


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
        if any(last_name(each) not in DECORATORS_WITHOUT_STATE for each in decorators):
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
