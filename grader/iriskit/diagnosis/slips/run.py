"""The evidence about one wrong result."""

import ast
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np

from iriskit.checks.call import Call
from iriskit.diagnosis.code import Code
from iriskit.diagnosis.nodes import Node, effects, methods, names_in, nodes_in, source
from iriskit.diagnosis.recording import Recording

# The piece of code to blame, if there is one, and what the learner should read.
Blame = tuple[ast.AST | None, str] | None


@dataclass(frozen=True)
class Run:
    """A call with a wrong result, and what its code did on the way."""

    call: Call
    code: Code
    recording: Recording
    # The function or method that was called, if its code is known.
    function: ast.FunctionDef | None

    @cached_property
    def _pieces_that_ran(self) -> list[ast.AST]:
        reached: set[ast.AST] = set()
        for recorded in self.recording.counts:
            reached.update(takewhile(lambda node: node not in reached, self.code.around(recorded)))
        if not reached:
            return []
        siblings = methods(self.code.enclosing(self.function, ast.ClassDef)).values()
        functions = dict.fromkeys([*self.code.reachable_from(self.function), *siblings])
        return [node for each in functions for node in nodes_in(each, ast.AST) if node in reached]

    def ran(self, kind: type[Node]) -> list[Node]:
        """The pieces of this kind that ran: in the function, its helpers, and its class."""
        return [node for node in self._pieces_that_ran if isinstance(node, kind)]

    def feeds_result(self, node: ast.AST) -> bool:
        """Whether the value of an expression can reach a `return`, or an attribute of `self`."""
        function = self.code.enclosing(node, ast.FunctionDef)
        statement = self.code.enclosing(node, ast.stmt)
        dependent: set[str] = set()
        # Twice, because in a loop a value can reach a line further up.
        for each in nodes_in(function, ast.stmt) * 2:
            is_simple = isinstance(each, ast.Assign | ast.AugAssign | ast.Expr | ast.Return)
            if is_simple and (each is statement or dependent & names_in(each)):
                variables = {source(variable) for variable in effects(each).values()}
                if isinstance(each, ast.Return) or f"self.{self.call.member}" in variables:
                    return True
                dependent |= variables
        return False


def has_lost_an_axis(call: Call) -> bool:
    """Whether the result has too few axes, or repeats one value along an axis."""
    actual, expected = call.actual, call.expected
    if actual is None or expected is None or not (actual.size and expected.ndim):
        return False
    if actual.shape != expected.shape:
        return actual.ndim < expected.ndim
    return any(
        np.all(actual == actual.take([0], axis)) and np.any(expected != expected.take([0], axis))
        for axis in range(actual.ndim)
    )
