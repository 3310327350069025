"""Names the cause of a failure, but only when all the evidence fits it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from iriskit.checks.call import Call
from iriskit.checks.compare import comparable
from iriskit.checks.mistakes import Mistake
from iriskit.result import Cause


class Match(NamedTuple):
    """A mistake, and a call that shows it. `detail` is what the mistake said of that call."""

    mistake: Mistake
    call: Call
    detail: object

    @property
    def cause(self) -> Cause:
        return self.mistake.cause(self.detail)


def calls_like(call: Call) -> list[Call]:
    """This call and the others of its attempt that gave the same part, method or attribute."""
    return [other for other in call.history if other.step == call.step]


def is_comparable(call: Call) -> bool:
    """Whether the result and the expected one are arrays that can be compared cell by cell."""
    actual, expected = call.actual, call.expected
    return actual is not None and expected is not None and comparable(actual, expected)


def is_telling(call: Call) -> bool:
    """Whether this call alone can prove a cause. A few labels can match one by chance."""
    if not is_comparable(call):
        return False
    values = np.asarray(call.actual)[call.wrong]
    return values.dtype.kind == "f" and len(np.unique(values[values != np.round(values)])) >= 3


def diagnose(call: Call, suspects: Iterable[Mistake], must_fit_all: bool = False) -> Match | None:
    """The first mistake that fits this call, and that no other call rules out.

    With `must_fit_all`, a failure that a mistake says nothing about rules it out too.
    """
    # Another failure may come from a second mistake, so it only counts when this one is not enough.
    is_enough = is_telling(call)
    others = [
        other
        for other in ([] if call.reply.error or call.expected_error else calls_like(call))
        if other is not call
        and (other.expected is None) == (call.expected is None)
        and not (is_enough and other.has_failed)
    ]

    def rules_out(other: Call, suspect: Mistake) -> bool:
        verdict = suspect.verdict(other)
        is_unexplained = not verdict and other.has_failed and is_comparable(other)
        return verdict is False or (must_fit_all and is_unexplained)

    for suspect in suspects:
        detail = suspect.verdict(call)
        if detail and not any(rules_out(other, suspect) for other in others):
            return Match(suspect, call, detail)
    return None
