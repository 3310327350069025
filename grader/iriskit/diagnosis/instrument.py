"""Makes a copy of a learner's code that records the value of each expression as it runs.

Each piece of the copy has a number of its own, which also serves as its line number. So the line
number in a traceback or a warning tells exactly which piece it came from, on any version of Python.
"""

import ast
from dataclasses import replace
from typing import Any

from iriskit.diagnosis.code import Code
from iriskit.diagnosis.nodes import effects
from iriskit.submission.compiled import compiled
from iriskit.submission.program import Program
from iriskit.worker.recorder import RECORD

# Python allows no call in these fields, or does not run them.
LEFT_ALONE = ("annotation", "returns", "pattern", "format_spec", "type_params", "decorator_list")
# These are no values of their own, or they can be read from the code.
NOT_RECORDED = (ast.Constant, ast.Starred, ast.Slice, ast.FormattedValue)


def _on_line(node: Any, number: int) -> Any:
    node.lineno = node.end_lineno = number
    node.col_offset = node.end_col_offset = 0
    return node


class Instrumented:
    """A program whose code records itself. `nodes` gives the original piece for each number."""

    def __init__(self, code: Code) -> None:
        self.nodes: dict[int, ast.AST] = {}
        modules = dict(code.program.modules)
        # Code that is not copied keeps its true line numbers, so start above those.
        self._first_number = max(len(module.source.lines) for module in modules.values()) + 1
        for file in set(code.definitions.values()):
            statements = [
                replace(each, code=compiled(self._copy(each.node, 0), file).code)
                if each.node in code.definitions
                else each
                for each in modules[file].statements
            ]
            modules[file] = replace(modules[file], statements=statements)
        self.program: Program = replace(code.program, modules=modules)

    def _number(self, node: ast.AST) -> int:
        number = self._first_number + len(self.nodes)
        self.nodes[number] = node
        return number

    def _recording(self, number: int, value: ast.expr, line: int, at_once: bool) -> ast.Call:
        function = _on_line(ast.Name(RECORD, ast.Load()), line)
        arguments = [_on_line(ast.Constant(number), line), value]
        if at_once:
            arguments.append(_on_line(ast.Constant(True), line))
        return _on_line(ast.Call(function, arguments, []), line)

    def _note(self, key: ast.AST, variable: ast.expr | None) -> ast.stmt:
        """A new statement that records a variable, or only that it was reached."""
        number = self._number(key)
        value: ast.expr = ast.Constant(None)
        match variable:
            case ast.Name(id=name):
                value = ast.Name(name, ast.Load())
            case ast.Attribute(value=ast.Name(id=owner), attr=name):
                value = ast.Attribute(
                    _on_line(ast.Name(owner, ast.Load()), number), name, ast.Load()
                )
        call = self._recording(number, _on_line(value, number), number, at_once=True)
        return _on_line(ast.Expr(call), number)

    def _notes(self, statement: ast.AST) -> list[ast.stmt]:
        return [self._note(key, variable) for key, variable in effects(statement).items()]

    def _block(self, statements: list[ast.stmt], line: int) -> list[ast.stmt]:
        block = []
        for statement in statements:
            match statement:
                case ast.For() | ast.While():
                    block.append(self._note(statement, None))
                case ast.AugAssign(target=ast.Name() | ast.Attribute(value=ast.Name())):
                    # The old value is one side of the operation.
                    block.append(self._note(statement, statement.target))
            block.append(self._copy(statement, line))
            if not isinstance(statement, ast.For | ast.FunctionDef):
                block += self._notes(statement)
        return block

    def _copy(self, node: Any, outer: int, is_recorded: bool = True) -> Any:
        """`outer` is the number of the piece that holds this one."""
        if isinstance(node, list):
            if node and isinstance(node[0], ast.stmt):
                return self._block(node, outer)
            return [self._copy(item, outer, is_recorded) for item in node]
        if not isinstance(node, ast.AST) or not (node._fields or node._attributes):
            return node
        number = self._number(node) if node._attributes else outer
        fields = {
            name: self._copy(value, number, is_recorded and name not in LEFT_ALONE)
            for name, value in ast.iter_fields(node)
        }
        copy: Any = type(node)(**fields)
        if node._attributes:
            _on_line(copy, number)
        if isinstance(copy, ast.For | ast.FunctionDef):
            has_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node, False)
            start = 1 if has_docstring else 0
            copy.body[start:start] = self._notes(node)
        if not (is_recorded and self._is_value(node, self.nodes.get(outer))):
            return copy
        # If testing or looping over the value fails, the piece around it is to blame.
        at_once = isinstance(self.nodes.get(outer), ast.Return)
        return self._recording(number, copy, outer, at_once)

    @staticmethod
    def _is_value(node: ast.AST, outer: ast.AST | None) -> bool:
        if isinstance(outer, ast.While) and node is outer.test:
            return True  # Even `while True` must count its turns.
        if not isinstance(node, ast.expr) or isinstance(node, NOT_RECORDED):
            return False
        if type(node).__name__ == "Interpolation":
            return False
        if isinstance(node, ast.Tuple) and any(isinstance(each, ast.Slice) for each in node.elts):
            return False
        return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
