"""Mistakes in `which_is_longest`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def length_not_index(call, lengths):
    """This is the largest length itself. Return its index: its place in the array."""
    return call.gave(lengths.max())


@mistake
def shortest(call, lengths):
    """This is the index of the smallest length, not of the largest."""
    return call.gave(lengths.argmin())


@mistake
def counted_from_one(call, lengths):
    """You count from 1. The first index is 0."""
    return call.gave(lengths.argmax() + 1)


@mistake
def last_of_equals(call, lengths):
    """The largest length is there several times, and you return its last index. Return the
    first."""
    return call.gave(np.flatnonzero(lengths == lengths.max())[-1])
