"""Mistakes in `to_millimetres`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def divided(call, lengths):
    """You divide by 10. A millimetre is smaller than a centimetre, so the numbers must grow."""
    return call.gave(lengths / 10)


@mistake
def not_converted(call, lengths):
    """These are still centimetres. Multiplying makes a new array: return that new array."""
    return call.gave(lengths)


@mistake
def list_repeated(call, lengths):
    """The lengths are repeated 10 times. That is what `*` does to a list. Multiply the array
    itself, and do not turn it into a list."""
    return call.gave(np.tile(lengths, 10))
