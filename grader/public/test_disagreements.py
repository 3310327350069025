import numpy as np

from iriskit.suite import mistake

TRUE = np.array([0, 1, 2, 2, 1, 0, 1])
A = np.array([0, 0, 0, 2, 1, 1, 0])
B = np.array([1, 1, 1, 2, 2, 0, 0])


def _mine_and_other(call):
    y_true, *predictions = call.args
    mine, other = predictions if call.part == "only_a_right" else predictions[::-1]
    return y_true, mine, other


def _picks(call, rule):
    return call.gave(
        [
            row
            for row, labels in enumerate(zip(*_mine_and_other(call), strict=True))
            if rule(*labels)
        ]
    )


@mistake(on="only_a_right only_b_right")
def mask(call):
    """This is a True/False mask. Turn it into indices."""
    return call.actual.dtype == bool


@mistake(on="only_a_right")
def swapped(call):
    """These are the rows that only b gets right. Those of a come first."""
    return _picks(call, lambda true, mine, other: other == true != mine)


@mistake(on="only_a_right only_b_right")
def both_right_included(call):
    """Rows that both models get right are included."""
    return _picks(call, lambda true, mine, other: mine == true)


@mistake(on="only_a_right only_b_right")
def both_wrong_included(call):
    """Rows that both models get wrong are included. They can differ and both be wrong."""
    return _picks(call, lambda true, mine, other: mine != other != true) or _picks(
        call, lambda true, mine, other: other != true
    )


@mistake(on="only_a_right only_b_right")
def not_ascending(call):
    """The right rows, but not in ascending order. A set has no order."""
    return sorted(call.actual.tolist()) == call.expected.tolist()


def finds(answer, y_true, pred_a, pred_b, *expected):
    parts = answer(y_true, pred_a, pred_b).parts("only_a_right", "only_b_right")
    for part, rows in zip(parts, expected, strict=True):
        part.equals(np.array(rows, int)).indices((None,), len(y_true))


def test_values(answer):
    finds(answer, TRUE, A, B, [0, 4], [1, 5])


def test_shapes(answer):
    finds(answer, TRUE[:1], A[:1], B[:1], [0], [])


def test_unchanged(answer):
    answer(TRUE, A, B)
    answer.require_unchanged_inputs()
