"""Chooses which definition of each exercise is marked, when a submission holds several."""

import ast
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from iriskit.submission import filenames
from iriskit.submission.compiled import DEFINITIONS, IMPORTS, Statement
from iriskit.submission.module import Module
from iriskit.submission.statements import Broken


class Kind(IntEnum):
    """How a name is set, from the most likely to the least likely to be meant as the answer."""

    ATTEMPT = 0
    NOT_PYTHON = 1
    # Such as `accuracy = right / total`, in an experiment.
    VARIABLE = 2
    STUB = 3
    LIBRARY_IMPORT = 4


@dataclass(frozen=True)
class Definition:
    """Where an exercise is defined. `definition` is `Broken` if it could not be parsed."""

    file: str
    definition: Statement | Broken
    kind: Kind

    @property
    def line(self) -> int:
        found = self.definition
        return found.line if isinstance(found, Broken) else found.node.lineno

    @property
    def is_stub(self) -> bool:
        return self.kind == Kind.STUB


@dataclass
class Choice:
    """The definition to mark for each exercise, and what to say about how it was chosen."""

    definitions: dict[str, Definition] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)


def _kind(statement: Statement, name: str, is_chapter_file: bool) -> Kind:
    match statement.node:
        case node if isinstance(node, DEFINITIONS):
            return Kind.STUB if statement.is_stub else Kind.ATTEMPT
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
            is_alias = isinstance(value, ast.Name | ast.Attribute | ast.Lambda)
            is_made = is_chapter_file and isinstance(value, ast.Call)
            return Kind.ATTEMPT if is_alias or is_made else Kind.VARIABLE
    inside = (each for each in ast.walk(statement.node) if isinstance(each, DEFINITIONS))
    return Kind.ATTEMPT if any(each.name == name for each in inside) else Kind.VARIABLE


def _definitions(
    module: Module, chapters: Mapping[str, str], own_modules: Container[str]
) -> dict[str, Definition]:
    """The last definition of each exercise in a file; a stub never replaces an attempt."""
    file, stem = module.source.name, filenames.plain_stem(module.source.name)
    found = [
        (each.name, Definition(file, each, Kind.NOT_PYTHON))
        for each in module.broken
        if each.name and each.name in chapters
    ]
    for statement in module.statements:
        node = statement.node
        for name in filter(chapters.__contains__, statement.names):
            is_chapter_file = stem == chapters[name]
            if not isinstance(node, IMPORTS):
                kind = _kind(statement, name, is_chapter_file)
            elif node.names[0].asname:
                kind = Kind.ATTEMPT if is_chapter_file else Kind.VARIABLE
            elif is_chapter_file and statement.imports[0][0].lstrip(".") not in own_modules:
                kind = Kind.LIBRARY_IMPORT
            else:
                continue
            found.append((name, Definition(file, statement, kind)))
    last: dict[str, Definition] = {}
    for name, definition in found:
        if name not in last or definition.kind <= last[name].kind:
            last[name] = definition
    return last


def _imported_from(modules: Iterable[Module], name: str, expected: list[str]) -> set[str]:
    """The modules from which the expected files take this name."""
    return {
        (statement.node.module or "").rpartition(".")[2].lower()
        for module in modules
        if filenames.plain_name(module.source.name) in expected
        for statement in module.statements
        if isinstance(statement.node, ast.ImportFrom) and statement.names[0] in (name, "*")
    }


def _best_first(
    candidates: list[Definition], modules: Iterable[Module], name: str, expected: list[str]
) -> list[Definition]:
    if len(candidates) == 1:
        return candidates
    imported = _imported_from(modules, name, expected)
    return sorted(
        candidates,
        # A syntax error does not make an older try the one to mark.
        key=lambda each: (
            max(each.kind, Kind.NOT_PYTHON),
            filenames.preference(each.file, expected, imported),
        ),
    )


def _differ(one: Statement | Broken, other: Statement | Broken) -> bool:
    if isinstance(one, Broken) or isinstance(other, Broken):
        return True
    return one.tree.digest != other.tree.digest


def choose(
    modules: Mapping[str, Module],
    chapters: Mapping[str, str],
    notebook: str,
    own_modules: Container[str],
) -> Choice:
    candidates: dict[str, list[Definition]] = defaultdict(list)
    for module in modules.values():
        for name, definition in _definitions(module, chapters, own_modules).items():
            candidates[name].append(definition)
    choice = Choice()
    notes: dict[str, list[str]] = defaultdict(list)
    conflicts: dict[str, list[str]] = defaultdict(list)
    for name in filter(candidates.__contains__, chapters):
        expected = [f"{chapters[name]}.py", *filter(None, [notebook])]
        chosen, *others = _best_first(candidates[name], modules.values(), name, expected)
        choice.definitions[name] = chosen
        if chosen.is_stub:
            continue
        if chosen.file != expected[0]:
            notes[f"Used {chosen.file}"].append(name)
        for other in others:
            if other.is_stub:
                notes[f"Used {chosen.file}, not the stub in {other.file},"].append(name)
            elif other.kind <= Kind.NOT_PYTHON and _differ(chosen.definition, other.definition):
                conflicts[f"{chosen.file} and {other.file} differ; used {chosen.file}"].append(name)
    choice.notes = [f"{text} for {', '.join(names)}." for text, names in notes.items()]
    choice.conflicts = [f"{text} for {', '.join(names)}." for text, names in conflicts.items()]
    return choice
