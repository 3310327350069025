"""Questions about one piece of a learner's code, answered from its syntax tree."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import TypeVar

Node = TypeVar("Node", bound=ast.AST)

MOST_QUOTED = 44
# Functions that turn an axis, or a whole array, into single numbers.
REDUCTIONS = {"sum", "mean", "std", "var", "min", "max", "argmin", "argmax", "median", "norm"}
REDUCTIONS |= {"average", "amin", "amax", "prod", "ptp"}
# Methods that change their object.
IN_PLACE_METHODS = {"append", "extend", "insert", "add", "update", "sort", "reverse", "fill"}
IN_PLACE_METHODS |= {"remove", "pop", "shuffle", "partition"}


def line_of(node: ast.AST) -> int:
    return getattr(node, "lineno", 0)


def source(node: ast.AST) -> str:
    """The code of an expression, with its middle left out if it is long."""
    text = ast.unparse(node)
    if len(text) <= MOST_QUOTED:
        return text
    if isinstance(node, ast.Call) and len(name := ast.unparse(node.func)) < MOST_QUOTED - 5:
        return f"{name}(...)"
    return f"{text[: MOST_QUOTED - 20].rstrip()} ... {text[-15:].lstrip()}"


def quote(node: ast.AST) -> str:
    return f"`{source(node)}`"


def operand(node: ast.AST) -> str:
    """The code of an expression, in brackets if it needs them before a dot or an index."""
    is_atom = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.List)
    return source(node) if is_atom else f"({source(node)})"


def called_name(node: ast.AST | None) -> str:
    """The name in `sum(x)`, `np.sum(x)` or `x.sum()`. It is empty if the node is no call."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def is_numpy_call(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Call) and source(node.func).startswith(("np.", "numpy."))


def has_operator(node: ast.AST | None, *kinds: type[ast.AST]) -> bool:
    """Whether the node is an operation of such a kind. `a += b` counts as an addition."""
    return isinstance(getattr(node, "op", None), kinds)


def elements(node: ast.AST) -> list[ast.AST]:
    """The items of a tuple or a list that is written out. Anything else is its own only item."""
    return list(getattr(node, "elts", [node]))


def operands(node: ast.AST) -> list[ast.AST]:
    """The expressions whose values an operation takes."""
    match node:
        case ast.Call(func=function, args=args, keywords=keywords):
            owner = [function.value] if isinstance(function, ast.Attribute) else []
            return [*owner, *args, *(keyword.value for keyword in keywords)]
        case ast.Subscript(value=owner_node, slice=ast.Tuple(elts=indices)):
            return [owner_node, *indices]
        case ast.For(iter=first) | ast.If(test=first) | ast.While(test=first):
            return [first]
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


@lru_cache(maxsize=256)
def parents_in(root: ast.AST) -> dict[ast.AST, ast.AST]:
    """Each node below the root, with the one that holds it. Signs such as `+` are left out."""
    parents, pending = {}, [root]
    for node in pending:
        for child in ast.iter_child_nodes(node):
            if child._fields or child._attributes:
                parents[child] = node
                pending.append(child)
    return parents


def nodes_in(root: ast.AST | None, kind: type[Node]) -> list[Node]:
    """The nodes of one kind, in the order of their lines."""
    nodes = [root, *parents_in(root)] if root else []
    return sorted((node for node in nodes if isinstance(node, kind)), key=line_of)


def names_in(root: ast.AST) -> set[str]:
    return {node.id for node in nodes_in(root, ast.Name)}


def uses_of(name: str, root: ast.AST | None) -> list[ast.Name]:
    """Each place where a name is read or set."""
    return [node for node in nodes_in(root, ast.Name) if node.id == name]


def assignments_of(name: str, root: ast.AST | None) -> list[ast.Name]:
    return [node for node in assigned_names(root) if node.id == name]


def assigned_names(root: ast.AST | None) -> list[ast.Name]:
    return [node for node in nodes_in(root, ast.Name) if isinstance(node.ctx, ast.Store)]


def parameters(function: ast.FunctionDef | None) -> list[ast.arg]:
    if not function:
        return []
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def parameter_names(function: ast.FunctionDef | None) -> list[str]:
    return [parameter.arg for parameter in parameters(function)]


def methods(owner: ast.ClassDef | None) -> dict[str, ast.FunctionDef]:
    body = owner.body if owner else []
    return {node.name: node for node in body if isinstance(node, ast.FunctionDef)}


def attribute_assignments(owner: ast.AST | None) -> list[ast.Attribute]:
    """Each place where something like `self.name` is given a value."""
    return [
        node
        for node in nodes_in(owner, ast.Attribute)
        if isinstance(node.ctx, ast.Store) and isinstance(node.value, ast.Name)
    ]


def _variable(node: ast.expr) -> ast.expr | None:
    """`D` for `D[i][j]`, and `self.means_` for `self.means_[0]`."""
    while isinstance(node, ast.Subscript | ast.Starred):
        node = node.value
    root = node.value if isinstance(node, ast.Attribute) else node
    return node if isinstance(root, ast.Name) else None


def _targets(target: ast.expr) -> Iterator[ast.expr]:
    if isinstance(target, ast.Tuple | ast.List):
        for item in target.elts:
            yield from _targets(item)
    else:
        yield target


def effects(statement: ast.AST) -> dict[ast.AST, ast.expr]:
    """The variables that a statement sets or changes, each under the node that records it."""
    changed: dict[ast.AST, ast.expr] = {}
    match statement:
        case ast.FunctionDef():
            names = (each for each in parameters(statement) if each.arg != "self")
            return {each: ast.Name(each.arg, ast.Load()) for each in names}
        case ast.Assign(targets=targets):
            changed = {each: each for target in targets for each in _targets(target)}
        case ast.AugAssign(target=target) | ast.For(target=target):
            changed = {each: each for each in _targets(target)}
        case ast.AnnAssign(target=target, value=ast.expr()):
            changed = {target: target}
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="shuffle"), args=[shuffled])):
            changed = {statement: shuffled}
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=method))):
            changed = {statement: owner} if method in IN_PLACE_METHODS else {}
    return {key: variable for key, each in changed.items() if (variable := _variable(each))}
