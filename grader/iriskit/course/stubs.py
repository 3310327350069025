"""Stubs, built from an allow-list: signatures and docstrings, and nothing else of a reference."""

import ast
import tokenize
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TypeGuard

from iriskit.errors import UserError

Definition = ast.FunctionDef | ast.ClassDef
# These change how a method is called, so its stub needs them. Others could give the answer away.
KEPT_DECORATORS = ("property", "staticmethod", "classmethod")


def is_public_function(node: ast.stmt) -> TypeGuard[ast.FunctionDef]:
    if not isinstance(node, ast.FunctionDef):
        return False
    return node.name == "__init__" or not node.name.startswith("_")


def _signature(node: Definition, lines: list[str]) -> list[str]:
    """The lines from `def` or `class` to its colon, without comments."""
    kept, depth = lines[node.lineno - 1 : node.body[0].lineno], 0
    for token in tokenize.generate_tokens(iter(f"{line}\n" for line in kept).__next__):
        row, column = token.start[0] - 1, token.start[1]
        if token.type == tokenize.COMMENT:
            kept[row] = kept[row][:column].rstrip()
        elif token.string in ("(", "[", "{"):
            depth += 1
        elif token.string in (")", "]", "}"):
            depth -= 1
        elif token.string == ":" and depth == 0:
            break
    return [*filter(None, kept[:row]), kept[row][: column + 1]]


def _source(node: ast.stmt, lines: list[str]) -> str:
    """Like `ast.get_source_segment`, which is slow because it splits the whole file each time."""
    *before, last = (line.encode() for line in lines[node.lineno - 1 : node.end_lineno])
    return b"\n".join([*before, last[: node.end_col_offset]])[node.col_offset :].decode()


def _stub(node: Definition, lines: list[str]) -> str:
    first = node.body[0]
    outer, before_body = (lines[each.lineno - 1][: each.col_offset] for each in (node, first))
    indent = before_body if before_body.isspace() else f"{outer}    "
    decorators = [name for name in map(ast.unparse, node.decorator_list) if name in KEPT_DECORATORS]
    kept = [*(f"{outer}@{name}" for name in decorators), *_signature(node, lines)]
    if ast.get_docstring(node) is not None:
        kept.append(indent + _source(first, lines))
    if isinstance(node, ast.FunctionDef):
        return "\n".join([*kept, f"{indent}raise NotImplementedError"])
    methods = [_stub(method, lines) for method in node.body if is_public_function(method)]
    return "\n\n".join(["\n".join(kept), *methods])


@cache
def _definitions(text: str) -> dict[str, Definition]:
    return {node.name: node for node in ast.parse(text).body if isinstance(node, Definition)}


def read_chapter(path: Path, names: Iterable[str]) -> str:
    """The text of a chapter's file, which must define these exercises."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        defined = _definitions(text)
    except FileNotFoundError:
        raise UserError(f"{path} is missing. It holds its chapter's references.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except SyntaxError as error:
        raise UserError(f"{path}, line {error.lineno}, is not valid Python: {error.msg}.") from None
    for name in names:
        if name not in defined:
            raise UserError(f"{path} does not define {name}. Add it, or correct course.toml.")
        if not ast.get_docstring(defined[name]):
            raise UserError(f"{path}: {name} needs a docstring, which is its statement.")
    return text


@cache
def stub_file(text: str, names: frozenset[str], libraries: tuple[str, ...]) -> str:
    tree = ast.parse(text)
    summary = ast.get_docstring(tree)
    # Only whole libraries: an import of one function could give the answer away.
    imports = ["import numpy as np"] + [
        f"import {ast.unparse(alias)}"
        for node in tree.body
        if isinstance(node, ast.Import)
        for alias in node.names
        if alias.name in libraries
    ]
    top = (f'"""{summary}"""\n\n' if summary else "") + "\n".join(imports)
    lines = text.split("\n")
    stubs = [_stub(node, lines) for name, node in _definitions(text).items() if name in names]
    return "\n\n\n".join([top, *stubs]) + "\n"


def definition(text: str, name: str) -> str:
    """The source of one function or class in a file."""
    node = _definitions(text)[name]
    return "\n".join(text.split("\n")[node.lineno - 1 : node.end_lineno])


def parameters(text: str, name: str, method: str = "__init__") -> list[str]:
    node = _definitions(text)[name]
    if isinstance(node, ast.FunctionDef):
        return [argument.arg for argument in node.args.args]
    methods = (each for each in node.body if isinstance(each, ast.FunctionDef))
    return [a.arg for each in methods if each.name == method for a in each.args.args[1:]]


def with_helpers(text: str, name: str) -> str:
    """A definition, after the imports and the private helpers that it uses."""
    needed, pending = {name}, [name]
    while pending:
        for node in ast.walk(_definitions(text)[pending.pop()]):
            if isinstance(node, ast.Name) and node.id not in needed:
                needed.add(node.id)
                if node.id.startswith("_") and node.id in _definitions(text):
                    pending.append(node.id)
    imports = [
        ast.unparse(node)
        for node in ast.parse(text).body
        if isinstance(node, ast.Import | ast.ImportFrom)
        and any((alias.asname or alias.name) in needed for alias in node.names)
    ]
    helpers = [each for each in _definitions(text) if each in needed and each.startswith("_")]
    parts = ["\n".join(imports), *(definition(text, each) for each in [*helpers, name])]
    return "\n\n\n".join(parts).strip()
