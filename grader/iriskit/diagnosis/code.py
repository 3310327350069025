"""The functions and classes that one exercise may run, and how their pieces relate."""

import ast
from collections.abc import Iterator
from functools import cached_property

from iriskit.diagnosis.nodes import (
    Node,
    assignments_of,
    attribute_assignments,
    called_name,
    line_of,
    methods,
    nodes_in,
    parents_in,
)
from iriskit.submission.program import Program
from iriskit.supervisor.reply import Line

MOST_ASSIGNMENTS_FOLLOWED = 3


class Code:
    """A learner's definition of one exercise, with the helpers that it uses."""

    def __init__(self, program: Program, exercise: str) -> None:
        self.program, self.exercise = program, exercise
        chosen = program.definitions[exercise]
        self.file = chosen.file
        node = getattr(chosen.definition, "node", None)
        # The definition of the exercise itself.
        self.main = node if isinstance(node, ast.FunctionDef | ast.ClassDef) else None

    @cached_property
    def definitions(self) -> dict[ast.FunctionDef | ast.ClassDef, str]:
        """Each definition with the name of its file."""
        names = self.program.uses(self.exercise) | {self.exercise}
        return {
            statement.node: file
            for file, module in self.program.modules.items()
            for statement in module.statements
            if isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
            if statement.node.name in names or statement.node is self.main
        }

    def definition(self, name: str) -> ast.FunctionDef | ast.ClassDef | None:
        if name == self.exercise:
            return self.main
        return next((node for node in reversed(self.definitions) if node.name == name), None)

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {
            child: node for root in self.definitions for child, node in parents_in(root).items()
        }

    def around(self, node: ast.AST | None) -> Iterator[ast.AST]:
        """The node itself and all that holds it, from the inside out."""
        while node:
            yield node
            node = self.parents.get(node)

    def enclosing(self, node: ast.AST | None, kind: type[Node]) -> Node | None:
        return next((each for each in self.around(node) if isinstance(each, kind)), None)

    @cached_property
    def functions(self) -> list[ast.FunctionDef]:
        """The functions at the top of a file, and the methods of its classes."""
        bodies = (
            root.body if isinstance(root, ast.ClassDef) else [root] for root in self.definitions
        )
        return [node for body in bodies for node in body if isinstance(node, ast.FunctionDef)]

    def reachable_from(self, function: ast.FunctionDef | None) -> list[ast.FunctionDef]:
        """A function and the helpers that it calls. Another exercise has feedback of its own."""
        found = [function] if function else []
        for caller in found:
            called = set(map(called_name, nodes_in(caller, ast.Call)))
            called -= self.program.definitions.keys()
            found += [each for each in self.functions if each.name in called and each not in found]
        return found

    def place(self, node: ast.AST) -> Line:
        """The file and the line in which a piece of code begins."""
        root = list(self.around(node))[-1]
        files = (file for definition, file in self.definitions.items() if definition is root)
        return next(files, self.file), line_of(node)

    def line_number(self, node: ast.AST) -> int:
        """As the learner's editor shows it. A notebook counts the lines of each cell from 1."""
        return cell_and_line(self.program, *self.place(node))[1]

    def on_line(self, file: str, line: int) -> list[ast.AST]:
        """The statements and expressions that begin on a line, with the inner ones first."""
        roots = (root for root, its_file in self.definitions.items() if its_file == file)
        nodes = [node for root in roots for node in nodes_in(root, ast.AST)]
        return [node for node in reversed(nodes) if line_of(node) == line]

    def method_on_line(self, file: str, line: int) -> str:
        """The name of the method that a line belongs to, if it belongs to one."""
        for root, its_file in self.definitions.items():
            if its_file == file and isinstance(root, ast.ClassDef):
                for name, method in methods(root).items():
                    if method.lineno <= line <= (method.end_lineno or 0):
                        return f"{root.name}.{name}"
        return ""

    def origin(self, node: ast.AST) -> ast.AST:
        """For a name, the expression that the nearest assignment above gave it. Else the node."""
        for _ in range(MOST_ASSIGNMENTS_FOLLOWED):
            binding = self.binding(node)
            statement = self.parents.get(binding) if binding else None
            if not isinstance(statement, ast.Assign):
                break
            node = statement.value
        return node

    def binding(self, node: ast.AST) -> ast.Name | ast.Attribute | None:
        """The nearest place above at which a name, or an attribute of `self`, gets its value."""
        if isinstance(node, ast.Attribute):
            places = attribute_assignments(self.enclosing(node, ast.ClassDef))
            same = [each for each in places if ast.unparse(each) == ast.unparse(node)]
            return same[-1] if same else None
        if not isinstance(node, ast.Name):
            return None
        for outer in self.around(node):
            for loop in getattr(outer, "generators", ()):
                if targets := assignments_of(node.id, loop.target):
                    return targets[0]
        assignments = assignments_of(node.id, self.enclosing(node, ast.FunctionDef))
        above = [each for each in assignments if each.lineno < node.lineno]
        return above[-1] if above else None

    def loop_over(self, node: ast.AST) -> ast.expr | None:
        """If a name is the variable of a loop, what that loop goes through."""
        binding = self.binding(node)
        loop = self.parents.get(binding) if binding else None
        return loop.iter if isinstance(loop, ast.For | ast.comprehension) else None


def cell_and_line(program: Program, file: str, line: int) -> tuple[int, int]:
    """The number of a notebook's cell and the line within it. A .py file has the cell 0."""
    text = program.modules[file].source
    line = text.origins.get(line, line)
    earlier = [cell for cell in text.cells if cell[1] < line]
    cell, start = earlier[-1] if earlier else (0, 0)
    return cell, line - start
