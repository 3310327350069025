"""A statement's syntax tree, walked once for all the questions that are asked about it."""

import ast
import hashlib
import marshal
from collections import defaultdict
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)

# The fields of each kind of node. `ctx` and `kind` say nothing that the rest of a tree does not.
FIELDS = {
    kind: [name for name in kind._fields if name not in ("ctx", "kind", "type_comment")]
    for kind in vars(ast).values()
    if isinstance(kind, type) and issubclass(kind, ast.AST)
}
# Later versions of `marshal` write equal values differently if they are the same object.
MARSHAL_VERSION = 2


class Tree:
    """The nodes of a statement by their kind, and a digest that ignores comments and layout."""

    def __init__(self, root: ast.stmt) -> None:
        by_kind: dict[type, list[Any]] = defaultdict(list)
        # The whole tree in one flat list: each node's kind, each list's length, and each value.
        outline: list[object] = []
        parts: list[Any] = [root]
        for part in parts:
            kind = type(part)
            if kind not in FIELDS:
                outline.append((part,))
                continue
            by_kind[kind].append(part)
            outline.append(kind.__name__)
            for name in FIELDS[kind]:
                value = getattr(part, name, None)
                if type(value) is str:
                    outline.append((name, value))
                elif type(value) is list:
                    outline.append(len(value))
                    parts += value
                else:
                    parts.append(value)
        self._by_kind = by_kind
        self.digest = hashlib.sha256(marshal.dumps(outline, MARSHAL_VERSION)).digest()

    def all(self, kind: type[Node]) -> list[Node]:
        return self._by_kind.get(kind, [])

    def imports(self) -> list[ast.Import | ast.ImportFrom]:
        found: list[ast.Import | ast.ImportFrom] = [
            *self.all(ast.Import),
            *self.all(ast.ImportFrom),
        ]
        return sorted(found, key=lambda node: node.lineno)

    def texts(self) -> list[str]:
        return [node.value for node in self.all(ast.Constant) if isinstance(node.value, str)]
