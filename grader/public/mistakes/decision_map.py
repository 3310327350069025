"""Mistakes in `decision_map`."""

from iriskit.suite import mistake


@mistake
def upside_down(call):
    """The rows run from top to bottom, as in a picture. Row 0 should be at y_min."""
    return call.gave(call.expected[::-1])


@mistake
def wrong_resolution(call):
    """The map is square, but not `resolution` cells wide."""
    rows, columns = call.actual.shape
    return (rows == columns and rows != len(call.expected)) or None
