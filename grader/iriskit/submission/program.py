"""A whole submission, compiled: its files, its exercises, and what each of those depends on."""

import ast
import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import Any

from iriskit.submission import filenames, states
from iriskit.submission.choose import Definition, choose
from iriskit.submission.compiled import IMPORTS, Statement, compiled
from iriskit.submission.hooks import ABSENT, ANY_FILE, IGNORED, PLACEHOLDER, RUN_FILE
from iriskit.submission.module import Module, compile_module, statement_at
from iriskit.submission.needs import Needs, Position
from iriskit.submission.read import SETTINGS_SUFFIXES, Source, Unreadable, read
from iriskit.submission.statements import Broken

CACHED_BYTES = 50_000
MOST_FILES_TO_OPEN = 60
# Code that uses one of these may open a .py file by its path.
READERS_OF_CODE = {"exec", "run_path", "spec_from_file_location", "SourceFileLoader"}
WITHOUT_LIBRARY = "Your code uses a library that this course does not allow. It was run without it."
BEFORE_LATER_CELL = (
    "A later cell changes a name or a setting that this answer needs, so it was marked as it "
    "stood before that cell."
)


def _digest(statements: Iterable[Statement]) -> bytes:
    return hashlib.sha256(b"".join(each.tree.digest for each in statements)).digest()


@dataclass(frozen=True)
class Program:
    """All the code of one submission, by file."""

    modules: dict[str, Module]
    # For each file that can't be read, a sentence that says why.
    unreadable: dict[str, str]
    # The definition that is marked, for each exercise that has one.
    definitions: dict[str, Definition] = field(default_factory=dict)
    # See `filenames.module_names`.
    importable: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # Choices between finished versions that differ, which an instructor should hear of.
    conflicts: list[str] = field(default_factory=list)
    # The content of each file that the code may open, by its path from the code's folder.
    files_to_open: dict[str, bytes] = field(default_factory=dict)
    # What the import of a missing library does. `hooks` has the choices.
    missing_library_is: str = PLACEHOLDER

    @cached_property
    def seed(self) -> int:
        """Follows the code, but not its comments, layout or file names."""
        digests = (_digest(module.statements) for module in self.modules.values())
        return int.from_bytes(hashlib.sha256(b"".join(sorted(digests))).digest()[:6], "big")

    @cached_property
    def statements(self) -> dict[Position, Statement]:
        return {
            (file, number): statement
            for file, module in self.modules.items()
            for number, statement in enumerate(module.statements)
        }

    @cached_property
    def needs(self) -> Needs:
        return Needs(self.statements, self.definitions, self.importable)

    @cached_property
    def _setters(self) -> dict[str, list[Position]]:
        setters = defaultdict(list)
        for position, statement in self.statements.items():
            for name in statement.names:
                setters[name].append(position)
        return setters

    def _reach(self, name: str, names_in: Callable[[Statement], set[str]]) -> list[Position]:
        """The running statements that set a name, those that set the names in them, and so on."""
        seen, pending, reached = {name}, [name], {}
        while pending:
            for position in self._setters.get(pending.pop(), ()):
                if position in self.needs.running and position not in reached:
                    reached[position] = names = names_in(self.statements[position])
                    pending += names - seen
                    seen |= names
        return list(reached)

    def uses(self, name: str) -> set[str]:
        """Every name that the code of an exercise mentions, directly or through other names."""
        reached = self._reach(name, lambda statement: statement.mentions)
        mentioned = {each for position in reached for each in self.statements[position].mentions}
        return mentioned - {name}

    def imports_of(self, name: str) -> dict[str, tuple[str, int]]:
        """The modules that an exercise uses, each with the file and line of its import."""
        reached = self._reach(name, lambda statement: statement.access.reads)
        files = {file for file, _ in reached}
        reached += [position for position in self._setters.get("*", ()) if position[0] in files]
        return {
            module.partition(".")[0]: (file, line)
            for file, number in reached
            for module, line in self.statements[file, number].imports
        }

    def leaves_state(self, name: str) -> bool:
        """Whether running an exercise could change the results of another in the same process."""
        if self._loading_leaves_state:
            return True
        reached = self._reach(name, lambda statement: statement.outer_names)
        return any(self.statements[position].leaves_state for position in reached)

    @cached_property
    def _loading_leaves_state(self) -> bool:
        """A file is loaded when first needed, and its top level may change what others use."""
        marked = {definition.file for definition in self.definitions.values()}
        changing = {file for file, _ in self.needs.changers}
        if len(marked) < 2 or not changing:
            return False
        names = {name for each in self.statements.values() for name in each.outer_names}
        words = {word for name in names for word in name.split(".")}
        imported = {file for word in words for _, file in self.importable.get(word, ())}
        return RUN_FILE in names or not changing.isdisjoint(marked | imported)

    def second_tries(self, name: str, needs_library: bool) -> Iterator[tuple["Program", str]]:
        """Other ways to run an exercise that has failed, each with a note for the student."""
        if needs_library:
            # The code may have a fallback of its own, or use the library only to show things.
            for choice in (ABSENT, IGNORED):
                yield replace(self, missing_library_is=choice), WITHOUT_LIBRARY
        for state in self._earlier_states(name):
            yield state, BEFORE_LATER_CELL

    def _earlier_states(self, name: str) -> Iterator["Program"]:
        """Other states that a notebook passes through, in which this exercise may have worked."""
        found = self.definitions.get(name)
        if not found or isinstance(found.definition, Broken):
            return
        module = self.modules[found.file]
        if module.has_cells:
            reached = self._reach(name, lambda statement: statement.access.reads)
            used = {each for position in reached for each in self.statements[position].access.reads}
            exercises = self.definitions.keys()
            for statements in states.earlier(module, found.definition, used, exercises):
                changed = {found.file: replace(module, statements=statements)}
                yield replace(self, modules=self.modules | changed)

    def fingerprint(self, name: str) -> bytes:
        """Changes when any code that an exercise may run does, but not when lines only move."""
        names = self.uses(name) | {name}
        code = _digest(
            statement
            for statement in self.statements.values()
            if statement.can_hang or names.intersection(statement.names)
            if not isinstance(statement.node, ast.ClassDef) or statement.node.name in names
        )
        return hashlib.sha256(b"".join([code, *self.files_to_open.values()])).digest()

    def unreadable_file_of(self, name: str, chapter: str) -> str | None:
        """A file that can't be read, and that may hold this exercise."""
        for file in self.unreadable:
            may_be_in_notebook = name not in self.definitions and file.endswith(".ipynb")
            if may_be_in_notebook or filenames.plain_stem(file) == chapter:
                return file
        return None

    def why_empty(self, chapters: Container[str]) -> str:
        """Why there is nothing to mark, if that is so."""
        if self.definitions or any(filenames.plain_stem(file) in chapters for file in self.modules):
            return ""
        files = ", ".join(list(self.modules)[:5])
        return " ".join(self.unreadable.values()) or f"No exercise is defined in {files}."

    def for_worker(self, banned: Container[Position]) -> dict[str, Any]:
        """What `worker.loader.Loader` needs, without the statements that are `banned`."""
        files: dict[str, list[tuple[int, bytes, bool, tuple[str, ...]]]] = {
            file: [] for file in self.modules
        }
        for position, statement in self.statements.items():
            if position in self.needs.running and position not in banned:
                file, number = position
                files[file].append((number, statement.code, statement.can_hang, statement.names))
        return {
            "files": files,
            "exercises": {name: found.file for name, found in self.definitions.items()},
            "stubs": [name for name, found in self.definitions.items() if found.is_stub],
            "importable": self.importable,
            "missing_library_is": self.missing_library_is,
        }


def _with_stubs_replaced(module: Module, definitions: Mapping[str, Definition]) -> Module:
    """Where an exercise was attempted, each stub of it stands for that attempt."""
    file, kept = module.source.name, []
    for statement in module.statements:
        marked = definitions.get(statement.names[0]) if statement.is_stub else None
        if not marked or marked.is_stub or isinstance(marked.definition, Broken):
            kept.append(statement)
        elif marked.file != file:
            link = statement_at(f"from {ANY_FILE} import {statement.names[0]}", statement.node)
            kept.append(compiled(link, file))
    return replace(module, statements=kept)


def _folders_made(program: Program) -> list[str]:
    """A worker can't make folders, so it is given those that the code sets out to make."""
    statements = program.statements.values()
    makers = [each for each in statements if each.outer_names & {"mkdir", "makedirs"}]
    read = {name for each in makers for name in each.access.reads}
    setters = [each for each in statements if read.intersection(each.names)]
    texts = {text for each in makers + setters for text in each.tree.texts()}
    return sorted(text for text in texts if re.fullmatch(r"(\./)?[\w-]+(/[\w-]+){0,2}/?", text))


def _files_to_open(files: Mapping[str, bytes | Source], program: Program) -> dict[str, bytes]:
    statements = program.statements.values()
    reads_code = any(READERS_OF_CODE & statement.outer_names for statement in statements)
    suffixes = (*SETTINGS_SUFFIXES, ".py") if reads_code else SETTINGS_SUFFIXES
    marked = {found.file for found in program.definitions.values()}
    found = [
        (str(path.relative_to(folder)), content)
        for name, content in sorted(files.items())
        if isinstance(content, bytes) and name.lower().endswith(suffixes)
        for folder in sorted({PurePosixPath(file).parent for file in marked})
        if (path := PurePosixPath(name)).is_relative_to(folder)
    ]
    found += [(f"{folder}/.keep", b"") for folder in _folders_made(program)]
    # Code comes last, so that it never takes the place of a file that is known to be named.
    found.sort(key=lambda file: file[0].lower().endswith(".py"))
    return dict(found[:MOST_FILES_TO_OPEN])


@lru_cache(maxsize=32)
def _compile_small_file(name: str, content: bytes) -> Module:
    """Most files are the same from one save, or one known answer, to the next."""
    return compile_module(read(name, content))


def _compile(name: str, content: bytes | Source) -> Module:
    if isinstance(content, Source):
        return compile_module(content)
    if len(content) < CACHED_BYTES:
        return _compile_small_file(name, content)
    return compile_module(read(name, content))


def _written_modules(module: Module) -> Iterator[tuple[str, Module]]:
    """A file that a notebook writes is named as if the notebook were its folder."""
    for path, lines in module.written.items():
        if path.endswith(".py"):
            parts = [part for part in path.replace("\\", "/").split("/") if part.strip(".")]
            name = "/".join([module.source.name, *parts[-3:]])
            yield name, compile_module(Source(name, lines))


def _importable_files(modules: Mapping[str, Module], chapters: Mapping[str, str]) -> Iterator[str]:
    """All but a notebook that is named after a library which it imports, such as seaborn.ipynb."""
    for file, module in modules.items():
        if module.source.cells and (stem := filenames.plain_stem(file)) not in chapters.values():
            imports = (each for each in module.statements if isinstance(each.node, IMPORTS))
            if any(each.imports[0][0].partition(".")[0] == stem for each in imports):
                continue
        yield file


def build(
    files: Mapping[str, bytes | Source], chapters: Mapping[str, str], notebook: str = ""
) -> Program:
    """`chapters` gives the file, without .py, in which each exercise is expected.

    `notebook` is the name of the notebook that was handed out, where any exercise may be.
    """
    modules: dict[str, Module] = {}
    unreadable = {}
    for name, content in sorted(files.items()):
        if not name.lower().endswith(SETTINGS_SUFFIXES):
            try:
                modules[name] = _compile(name, content)
                modules.update(_written_modules(modules[name]))
            except Unreadable as reason:
                unreadable[name] = f"{name} {reason}."
    # A chapter can be imported even if its file is absent, since its exercises may be elsewhere.
    importable: dict[str, list[tuple[str, str]]] = {
        name: [] for name in ["exercises", *chapters.values()]
    }
    importable |= filenames.module_names(_importable_files(modules, chapters))
    choice = choose(modules, chapters, notebook, importable)
    # Of several copies of a file, an import gives the one that is marked.
    marked = {found.file for found in choice.definitions.values() if not found.is_stub}
    for copies in importable.values():
        copies.sort(key=lambda copy: copy[1] not in marked)
    program = Program(
        {name: _with_stubs_replaced(each, choice.definitions) for name, each in modules.items()},
        unreadable,
        choice.definitions,
        importable,
        choice.notes,
        choice.conflicts,
    )
    program.files_to_open.update(_files_to_open(files, program))
    return program
