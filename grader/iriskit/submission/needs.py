"""Which top-level statements the exercises need. The others are experiments, and are not run.

Names are matched across all files, so a doubt always ends in running a statement.
"""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping

from iriskit.submission.access import OUTSIDE
from iriskit.submission.compiled import DEFINITIONS, IMPORTS, Statement

# A statement's file, and its number among that file's statements.
Position = tuple[str, int]


def _sets_a_constant(statement: Statement) -> bool:
    match statement.node:
        case ast.Assign(targets=[ast.Name()], value=ast.Constant()):
            return True
    return False


def _only_defines(statement: Statement) -> bool:
    if isinstance(statement.node, DEFINITIONS + IMPORTS):
        return not statement.holds_state
    return _sets_a_constant(statement)


class Needs:
    """Follows names from the exercises to the statements that set them or may change them."""

    def __init__(
        self,
        statements: Mapping[Position, Statement],
        exercises: Iterable[str],
        own_modules: Mapping[str, list[tuple[str, str]]],
    ) -> None:
        # All the statements to run.
        self.running: set[Position] = set()
        # Those that may change something which an exercise uses.
        self.changers: set[Position] = set()
        # Those that set a name which an exercise uses.
        self.setters: set[Position] = set()
        self._statements, self._own_modules = statements, own_modules
        if all(map(_only_defines, statements.values())):
            # Tidy code has no experiments, and should not pay for the search.
            self.running = set(statements)
            return
        self._set_by: dict[str, list[Position]] = defaultdict(list)
        self._read_by: dict[str, list[Position]] = defaultdict(list)
        self._changed_by: dict[str, list[Position]] = defaultdict(list)
        self._used: set[str] = set()
        self._able_to_change: set[str] = set()
        self._reads_any_name = False
        # A module that is imported whole can be passed around, so any attribute may be its name.
        self._names_in_whole_modules = self._names_imported_whole()
        self._names_to_follow = list(exercises)
        self._changers_to_follow: list[Position] = []
        for position, statement in statements.items():
            self._index(position, statement)
        data = {name for name, by in self._set_by.items() if all(map(self._makes_data, by))}
        # These may change a setting, or an attribute of a module, a class or a function.
        self._changers_to_follow += [
            position
            for position, statement in statements.items()
            if statement.changes_settings or not statement.access.changed_objects <= data
        ]
        self._follow()
        self.running |= {
            position
            for position, statement in statements.items()
            if self._reads_any_name or self._always_runs(statement)
        }

    def _names_imported_whole(self) -> set[str]:
        nodes = (statement.node for statement in self._statements.values())
        modules = {node.names[0].name for node in nodes if isinstance(node, IMPORTS)}
        files = {file for name in modules for _, file in self._own_modules.get(name, ())}
        found = (each for (file, _), each in self._statements.items() if file in files)
        return {name for statement in found for name in statement.names}

    def _always_runs(self, statement: Statement) -> bool:
        """What costs nothing, and imports that may set more names than they show."""
        if isinstance(statement.node, IMPORTS):
            module = statement.imports[0][0]
            return "*" in statement.names or module[0] == "." or module in self._own_modules
        return "*" in statement.names or not statement.can_hang or _sets_a_constant(statement)

    def _index(self, position: Position, statement: Statement) -> None:
        for table, names in (
            (self._set_by, statement.names),
            (self._read_by, statement.access.reads),
            (self._changed_by, statement.access.globals_set),
            (self._changed_by, statement.access.changed_objects),
        ):
            for name in names:
                table[name].append(position)

    def _makes_data(self, position: Position) -> bool:
        """As in `table = read(...)`. If an exercise uses such a name, its readers are all run."""
        statement = self._statements[position]
        if isinstance(statement.node, IMPORTS):
            library = statement.imports[0][0].partition(".")[0]
            is_shared = library in ("", "numpy") or library in sys.stdlib_module_names
            return not is_shared and library not in self._own_modules
        node = statement.node
        return isinstance(node, ast.Assign) and isinstance(node.value, ast.Call | ast.Subscript)

    def _follow(self) -> None:
        while self._names_to_follow or self._changers_to_follow:
            if self._names_to_follow:
                self._use(self._names_to_follow.pop())
            else:
                self._note_changer(self._changers_to_follow.pop())

    def _run(self, position: Position) -> None:
        if position not in self.running:
            self.running.add(position)
            access = self._statements[position].access
            self._names_to_follow += access.reads
            self._names_to_follow += access.attributes & self._names_in_whole_modules
            self._reads_any_name |= access.reads_any_name

    def _use(self, name: str) -> None:
        if name in self._used:
            return
        self._used.add(name)
        setters = self._set_by[name]
        self.setters.update(setters)
        for position in setters:
            self._run(position)
        self._changers_to_follow += self._changed_by[name]
        if name.startswith(OUTSIDE) or any(self._statements[p].holds_state for p in setters):
            self._suspect_readers(name)

    def _suspect_readers(self, name: str) -> None:
        """Whatever reads this name may change, through it, something that an exercise uses."""
        if name not in self._able_to_change:
            self._able_to_change.add(name)
            self._changers_to_follow += self._read_by[name]

    def _note_changer(self, position: Position) -> None:
        statement = self._statements[position]
        # A function changes nothing until some other statement calls it.
        if position not in self.changers and not _only_defines(statement):
            self.changers.add(position)
            self._run(position)
        for name in (*statement.names, *statement.access.globals_set):
            self._suspect_readers(name)
