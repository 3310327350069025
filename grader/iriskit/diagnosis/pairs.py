"""Finds two mistakes at once: undo a general one, and see whether another explains the rest."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Any

import numpy as np

from iriskit.checks.call import Call
from iriskit.checks.mistakes import Mistake
from iriskit.diagnosis import patterns
from iriskit.diagnosis.matching import calls_like, diagnose, is_comparable, is_telling
from iriskit.result import Cause
from iriskit.supervisor.reply import Reply

Undo = Callable[[np.ndarray, np.ndarray], np.ndarray]

# A larger result takes long to try, and a small example usually fails first.
MOST_CELLS = 2000
NAME_SEPARATOR = "+"


def _reshaped(actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
    is_flat = actual.ndim == 1 and actual.size == expected.size
    fits = is_flat or actual.squeeze().shape == expected.squeeze().shape
    return actual.reshape(expected.shape) if fits else actual


# Each general mistake that can be undone: its name, its words, and the way to undo it.
UNDOING: list[tuple[str, str, Undo]] = [
    ("transposed", "Your rows should be your columns.", lambda actual, _: actual.T),
    ("wrong_shape", "Your result has an axis too many or too few.", _reshaped),
    ("wrong_sign", "Every sign is the wrong way round.", lambda actual, _: -1.0 * actual),
    ("squared", "A square root is missing at the end.", lambda actual, _: np.sqrt(1.0 * actual)),
    ("square_root", "There is one square root too many.", lambda actual, _: 1.0 * actual**2),
    ("inverted", "A fraction is upside down.", lambda actual, _: 1 / actual),
    ("percent", "Your values are 100 times too large.", lambda actual, _: actual / 100),
]


class _Undone(Call):
    """A call with one mistake taken out of its result. It notes when a prediction hits it."""

    was_predicted = False

    def gave(self, prediction: Any) -> bool | None:
        verdict = super().gave(prediction)
        self.was_predicted |= bool(verdict)
        return verdict


def _undone(call: Call, undo: Undo, history: list[Call]) -> _Undone | None:
    actual, expected = call.actual, call.expected
    if actual is None or expected is None or actual.size > MOST_CELLS:
        return None
    if actual.dtype.kind not in "iuf" or not actual.size:
        return None
    with np.errstate(all="ignore"):
        outcome = Reply(np.asarray(undo(actual, expected)))
    same = {each.name: getattr(call, each.name) for each in fields(call)}
    # An error in a mistake that looks at this made-up result is no fault of the course.
    changes: dict[str, Any] = {"outcome": outcome, "history": history, "mistakes_that_raised": []}
    return _Undone(**same | changes)


def _exact_mistakes(undone: _Undone, suspects: list[Mistake]) -> Iterator[Mistake]:
    """A course's mistake counts only if it foretold the values, and did not just see a sign."""
    for suspect in suspects:
        undone.was_predicted = False
        if suspect.verdict(undone) and undone.was_predicted:
            yield suspect
    yield from patterns.EXACT


def pair(call: Call, suspects: list[Mistake]) -> Cause | None:
    for name, text, undo in UNDOING:
        history: list[Call] = []
        undone = _undone(call, undo, history)
        if not (undone and is_comparable(undone) and undone.wrong.any()):
            continue
        # A wrong shape proves the first mistake. Otherwise only many exact values can.
        is_shape_mended = not is_comparable(call)
        is_changed = not call.gave(undone.actual)
        if not (is_shape_mended or (is_changed and is_telling(undone))):
            continue
        others = [each for each in calls_like(call) if each is not call]
        history += filter(None, [undone, *(_undone(each, undo, history) for each in others)])
        if match := diagnose(undone, _exact_mistakes(undone, suspects)):
            second = match.cause
            return Cause(
                NAME_SEPARATOR.join([name, second.name]),
                f"There are two mistakes. (1) {text} (2) {second.text}",
            )
    return None
