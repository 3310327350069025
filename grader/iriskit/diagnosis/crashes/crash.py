"""The evidence about one exception."""

import ast
import re
from dataclasses import dataclass

from iriskit.checks.call import Call
from iriskit.diagnosis.code import Code
from iriskit.diagnosis.nodes import called_name, operands, quote
from iriskit.diagnosis.recording import Recording
from iriskit.diagnosis.wording import described, written
from iriskit.supervisor.reply import Raised
from iriskit.supervisor.values import Value


@dataclass(frozen=True)
class Crash:
    """An exception, the piece of the learner's code that raised it, and the values there.

    `crash[node]` is the value of an expression. It is an empty `Value` if that is not known.
    """

    error: Raised
    call: Call
    code: Code
    recording: Recording
    # None if the error arose before any line of the learner's ran.
    node: ast.AST | None

    def __getitem__(self, node: ast.AST | None) -> Value:
        return self.recording[node]

    def is_a(self, *kinds: str) -> bool:
        return any(kind in self.error.kinds for kind in kinds)

    def says(self, pattern: str) -> re.Match[str] | None:
        """Look for a pattern in the message, which Python or a library wrote."""
        return re.search(pattern, self.error.message)

    @property
    def is_exact(self) -> bool:
        """Whether `node` is known to have raised. If not, it only stands on the line that did."""
        return bool(self.recording.stack)

    @property
    def parent(self) -> ast.AST | None:
        return self.code.parents.get(self.node) if self.node else None

    @property
    def function(self) -> ast.FunctionDef | None:
        return self.code.enclosing(self.node, ast.FunctionDef)

    @property
    def owner(self) -> ast.ClassDef | None:
        """The class in which the error arose."""
        return self.code.enclosing(self.node or self.code.main, ast.ClassDef)

    @property
    def called(self) -> str:
        return called_name(self.node)

    @property
    def operands(self) -> list[ast.AST]:
        """What the failing operation was given. A module, as in `np.sum`, is not among them."""
        given = operands(self.node) if self.node else []
        return [each for each in given if self[each].type_name != "module"]

    @property
    def inputs(self) -> list[ast.AST]:
        """The operands and, left of an `=`, the expression that is being stored."""
        return [*self.operands, self.stored] if self.stored else self.operands

    @property
    def arguments(self) -> list[ast.expr]:
        """Those without a name, if the node is a call."""
        return self.node.args if isinstance(self.node, ast.Call) else []

    @property
    def sides(self) -> list[tuple[ast.AST, Value]]:
        """The two sides of an operator, or none if the node is no operator."""
        match self.node:
            case ast.BinOp(left=left, right=right) | ast.Compare(left=left, comparators=[right]):
                return [(left, self[left]), (right, self[right])]
            case ast.AugAssign(target=target, value=right):
                return [(target, self._old_value(self.node)), (right, self[right])]
        return []

    @property
    def sides_or_operands(self) -> list[tuple[ast.AST, Value]]:
        return self.sides or [(each, self[each]) for each in self.operands]

    def _old_value(self, statement: ast.AugAssign) -> Value:
        target = statement.target
        if not isinstance(target, ast.Subscript):
            return self[statement]
        whole = self[target.value]
        if whole.is_array and whole.shape and self[target.slice].is_number:
            return Value("ndarray", whole.shape[1:], whole.kind)
        return Value()

    @property
    def stored(self) -> ast.expr | None:
        """If the node is left of an `=`, the expression on the right."""
        parent = self.parent
        if isinstance(parent, ast.Assign | ast.AugAssign) and self.node is not parent.value:
            return parent.value
        return None

    def fact(self, node: ast.AST) -> str:
        """Such as "`X` is an array of shape (4, 2)"."""
        return f"{quote(node)} is {described(self[node])}"

    def values_in(self, expression: ast.AST) -> str:
        """Such as " (`k` is 3)", for the small values that an expression is made from."""
        facts = [
            f"{quote(each)} is {written(self[each])}"
            for each in ast.walk(expression)
            if each is not expression and (isinstance(each, ast.Name) or called_name(each) == "len")
            if self[each].is_number and written(self[each])
        ]
        return f" ({', '.join(list(dict.fromkeys(facts))[:3])})" if facts else ""


def crashes_of(call: Call, code: Code, recording: Recording) -> list[Crash]:
    """One crash if the recording tells which piece raised, else one for each piece of the line."""
    error = call.reply.error
    if not error:
        return []
    nodes: list[ast.AST | None] = [*recording.stack[-1:]]
    if not nodes and error.where:
        nodes += code.on_line(*error.where)
    return [Crash(error, call, code, recording, node) for node in nodes or [None]]
