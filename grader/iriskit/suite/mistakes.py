"""Names the cause of a failure, but only when all the evidence fits it."""

import inspect
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from iriskit.result import Cause
from iriskit.suite.call import Call, comparable


@dataclass(frozen=True)
class Mistake:
    function: Callable[..., Any]
    steps: tuple[str, ...]

    def verdict(self, call: Call) -> Any:
        if self.steps and call.step not in self.steps:
            return None
        arguments = (
            (call.args or ()) if len(inspect.signature(self.function).parameters) > 1 else ()
        )
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                verdict = self.function(call, *arguments)
                return verdict if verdict is None or isinstance(verdict, str) else bool(verdict)
        except Exception:
            # The result is not even of the form that this mistake would give.
            return None

    def cause(self, detail: object) -> Cause:
        text = " ".join(inspect.cleandoc(self.function.__doc__ or "").split())
        return Cause(self.function.__name__, text.replace("{}", str(detail)))


def mistake(function: Callable[..., Any] | None = None, *, on: str = "") -> Any:
    """Declare a mistake. The function's name is its id, and its docstring is what students read.

    It takes a call, and that call's arguments if it wants them. It returns True if the call looks
    like this mistake (or text to put for `{}`), False if the call rules it out, and None if the
    call says nothing. `on` limits it to some parts, methods or attributes, separated by spaces.
    """
    if function is None:
        return lambda function: Mistake(function, tuple(on.split()))
    return Mistake(function, ())


def mistakes_in(module: object) -> list[Mistake]:
    return [value for value in vars(module).values() if isinstance(value, Mistake)]


def is_comparable(call: Call) -> bool:
    actual, expected = call.actual, call.expected
    return actual is not None and expected is not None and comparable(actual, expected)


def is_telling(call: Call) -> bool:
    """Whether this call alone can prove a cause. A few labels can match one by chance."""
    if not is_comparable(call):
        return False
    values = np.asarray(call.actual)[call.wrong]
    return values.dtype.kind == "f" and len(np.unique(values[values != np.round(values)])) >= 3


def diagnose(call: Call, suspects: Iterable[Mistake], must_fit_all: bool = False) -> Cause | None:
    """With `must_fit_all`, a failure that a suspect says nothing about rules it out too."""
    # Another failure may come from a second mistake, so it only counts when this one is not enough.
    alone = is_telling(call)
    others = [
        other
        for other in ([] if call.reply.error or call.expected_error else call.history)
        if other is not call
        and other.step == call.step
        and (other.expected is None) == (call.expected is None)
        and not (alone and other.has_failed)
    ]
    for suspect in suspects:
        verdict = suspect.verdict(call)
        rulings = ((suspect.verdict(other), other) for other in others)
        if verdict and not any(
            ruling is False
            or (must_fit_all and not ruling and is_comparable(other) and other.has_failed)
            for ruling, other in rulings
        ):
            return suspect.cause(verdict)
    return None
