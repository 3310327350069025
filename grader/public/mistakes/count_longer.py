"""Mistakes in `count_longer`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def mask_not_counted(call, lengths, limit):
    """This is the mask, with True or False for each length. Now count the True values: take its
    sum."""
    return call.gave(lengths > limit)


@mistake
def lengths_added(call, lengths, limit):
    """You add up the long lengths themselves. To count them, add up the mask."""
    return call.gave(lengths[lengths > limit].sum())


@mistake
def counted_shorter(call, lengths, limit):
    """You count the lengths below the limit. Turn the comparison around."""
    return call.gave(np.sum(lengths < limit)) or call.gave(np.sum(lengths <= limit))


@mistake
def equal_counted(call, lengths, limit):
    """You also count a length that is equal to the limit. Use `>`, not `>=`."""
    return call.gave(np.sum(lengths >= limit))
