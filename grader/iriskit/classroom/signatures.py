"""An answer's code as a short text that stays the same when only its look is changed.

Comments, docstrings, layout, annotations, prints, error messages, and the names that the writer
was free to choose are all set aside. The helpers that an answer calls count as a part of it.
"""

import ast
import contextlib
import hashlib
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from iriskit.classroom.sources import source_of
from iriskit.course.model import Course
from iriskit.submission import magics
from iriskit.submission import program as programs
from iriskit.submission.compiled import Statement, names_set_by
from iriskit.submission.gather import CODE_SUFFIXES
from iriskit.submission.read import Unreadable

IGNORED_FIELDS = {"ctx", "annotation", "returns", "type_comment", "type_params", "kind"}


def _does_no_work(node: ast.AST) -> bool:
    match node:
        case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            return True
    return False


class _Spelling:
    """Spells one answer out as a list of words."""

    def __init__(self, definitions: Mapping[str, ast.stmt], imported: Mapping[str, str]) -> None:
        self.words: list[str] = []
        self._definitions, self._imported = definitions, imported
        self._helpers: list[str] = []
        self._attributes: dict[str, int] = {}
        # For the function that is being spelled: where names stand in `words`, and which it binds.
        self._places: list[int] = []
        self._bound: set[str] = set()

    def add_answer(self, answer: ast.stmt) -> None:
        self._add_definition(answer)
        # The list grows while it is read, as helpers call other helpers.
        for helper in self._helpers:
            self._add_definition(self._definitions[helper])

    def _add_definition(self, node: ast.AST) -> None:
        if isinstance(node, ast.ClassDef):
            for member in node.body:
                if not _does_no_work(member):
                    self._add_attribute(getattr(member, "name", ""))
                    self._add_definition(member)
            return
        self._places, self._bound = [], set()
        if isinstance(node, ast.FunctionDef):
            self._add([node.decorator_list, node.args, node.body])
        else:
            self._add(getattr(node, "value", None))
        local_numbers: dict[str, int] = {}
        for place in self._places:
            name = self.words[place]
            if name in self._bound:
                self.words[place] = f"local {local_numbers.setdefault(name, len(local_numbers))}"
            elif name in self._definitions:
                if name not in self._helpers:
                    self._helpers.append(name)
                self.words[place] = f"helper {self._helpers.index(name)}"
            else:
                self.words[place] = self._imported.get(name, name)

    def _add_name(self, name: str, is_bound: bool) -> None:
        self._places.append(len(self.words))
        self.words.append(name)
        if is_bound:
            self._bound.add(name)

    def _add_attribute(self, name: str) -> None:
        self.words.append(f"own {self._attributes.setdefault(name, len(self._attributes))}")

    def _add(self, node: Any) -> None:
        # This runs for every node of every answer, and `match` would take twice as long.
        kind = type(node)
        if kind is ast.Name:
            self._add_name(node.id, type(node.ctx) is ast.Store)
        elif kind is list:
            for item in node:
                if not (isinstance(item, ast.stmt) and _does_no_work(item)):
                    self._add(item)
            if node:
                self.words.append("end")
        elif kind is ast.Constant:
            self.words.append(ascii(node.value))
        elif kind is ast.Attribute and getattr(node.value, "id", "") == "self":
            self._add_attribute(node.attr)
        elif kind is ast.Call and getattr(node.func, "id", "") in self._definitions:
            # The names of a helper's parameters are the writer's own too.
            self._add([node.func, *node.args, *(each.value for each in node.keywords)])
        elif kind is ast.arg:
            self._add_name(node.arg, is_bound=True)
        elif kind is ast.FunctionDef:
            self._add_name(node.name, is_bound=True)
            self._add([node.args, node.body])
        elif kind is ast.ExceptHandler:
            self._bound.add(node.name or "")
            self._add([node.type, node.body])
        elif kind is ast.AnnAssign:
            self._add(ast.Assign([node.target], node.value) if node.value else None)
        elif kind is ast.Raise:
            self.words.append("Raise")
            self._add(node.exc.func if isinstance(node.exc, ast.Call) else node.exc)
        elif kind is str:
            self.words.append(node)
        elif isinstance(node, ast.AST):
            self.words.append(kind.__name__)
            for field in node._fields:
                if (
                    field not in IGNORED_FIELDS
                    and (child := getattr(node, field, None)) is not None
                ):
                    self._add(child)
        elif node is not None:
            self.words.append(str(node))


def _plain_statements(files: Mapping[str, bytes]) -> dict[str, list[ast.stmt]] | None:
    """The top-level statements of each file, if all are plain Python."""
    try:
        sources = [
            source_of(name, files[name]) for name in files if name.lower().endswith(CODE_SUFFIXES)
        ]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return {
                source.name: [
                    node
                    for _, lines in source.blocks()
                    for node in ast.parse("\n".join(magics.to_python(lines))).body
                ]
                for source in sources
            }
    except (Unreadable, SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _answers(
    files: Mapping[str, bytes], course: Course
) -> tuple[dict[str, list[ast.stmt]], dict[str, tuple[str, ast.stmt]]]:
    """The statements of each file, and the file and the definition of each exercise's answer."""
    if statements := _plain_statements(files):
        found = [
            (node.name, (file, node))
            for file, nodes in statements.items()
            for node in nodes
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in course.exercises
            if not Statement(node, b"", ()).is_stub
        ]
        # With one answer to each exercise there is nothing to choose. That halves the cost.
        if len(dict(found)) == len(found):
            return statements, dict(found)
    program = programs.build(files, course.chapter_of, course.notebook_name)
    statements = {file: [s.node for s in each.statements] for file, each in program.modules.items()}
    return statements, {
        name: (chosen.file, chosen.definition.node)
        for name, chosen in program.definitions.items()
        if isinstance(chosen.definition, Statement) and not chosen.is_stub
    }


def _top_level(nodes: list[ast.stmt], course: Course) -> tuple[dict[str, ast.stmt], dict[str, str]]:
    """The helpers, and what each name that was given to an import stands for."""
    helpers: dict[str, ast.stmt] = {}
    imported: dict[str, str] = {}
    for node in nodes:
        match node:
            case ast.Import() | ast.ImportFrom():
                imported.update({each.asname: each.name for each in node.names if each.asname})
            case ast.FunctionDef() | ast.ClassDef() | ast.Assign() | ast.AnnAssign():
                # Another exercise is compared by itself, so it is no helper.
                own = (name for name in names_set_by(node) if name not in course.exercises)
                helpers.update(dict.fromkeys(own, node))
    return helpers, imported


def signatures_of(
    files: Mapping[str, bytes], course: Course, names: Iterable[str]
) -> dict[str, str]:
    """For each of these exercises that has an answer: its length in words, and a digest."""
    statements, answers = _answers(files, course)
    scopes = {file: _top_level(nodes, course) for file, nodes in statements.items()}
    all_helpers = {name: node for helpers, _ in scopes.values() for name, node in helpers.items()}
    found = {}
    for name in filter(answers.__contains__, names):
        file, definition = answers[name]
        helpers, imported = scopes[file]
        spelling = _Spelling(all_helpers | helpers, {"np": "numpy"} | imported)
        # Code that is nested too deeply to spell out is left out of the comparison.
        with contextlib.suppress(RecursionError, ValueError):
            spelling.add_answer(definition)
            digest = hashlib.sha256(ascii(spelling.words).encode()).hexdigest()[:16]
            found[name] = f"{len(spelling.words)}:{digest}"
    return found


def length_of(signature: str) -> int:
    return int(signature.partition(":")[0])
