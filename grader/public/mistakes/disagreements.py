"""Mistakes in `disagreements`."""

from iriskit.suite import mistake


def _mine_and_other(call):
    y_true, *predictions = call.args
    mine, other = predictions if call.part == "only_a_right" else predictions[::-1]
    return y_true, mine, other


def _picks(call, rule):
    rows = enumerate(zip(*_mine_and_other(call), strict=True))
    return call.gave([row for row, labels in rows if rule(*labels)])


@mistake(on="only_a_right only_b_right")
def mask(call):
    """This is a mask of True and False. Turn it into indices, with `np.flatnonzero`."""
    return call.actual.dtype == bool


@mistake(on="only_a_right")
def swapped(call):
    """These are the rows that only model b gets right. Those of model a should come first."""
    return _picks(call, lambda true, mine, other: other == true != mine)


@mistake(on="only_a_right only_b_right")
def both_right_included(call):
    """Rows that both models get right are included."""
    return _picks(call, lambda true, mine, other: mine == true)


@mistake(on="only_a_right only_b_right")
def both_wrong_included(call):
    """Rows that both models get wrong are included. Two predictions can differ and both be
    wrong."""
    return _picks(call, lambda true, mine, other: mine != other != true) or _picks(
        call, lambda true, mine, other: other != true
    )


@mistake(on="only_a_right only_b_right")
def not_ascending(call):
    """These are the right rows, but they are not sorted. A set has no fixed order."""
    return sorted(call.actual.tolist()) == call.expected.tolist()
