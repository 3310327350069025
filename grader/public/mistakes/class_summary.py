"""Mistakes in `class_summary`."""

import numpy as np

from iriskit.suite import mistake
from public.mistakes.signs import class_sizes, has_one_number_a_row


def _sizes(y):
    return class_sizes(y)[:, None]


@mistake(on="stds")
def ddof(call, X, y):
    """You divided by n - 1; this exercise uses n."""
    return call.gave(call.expected * np.sqrt(_sizes(y) / (_sizes(y) - 1)))


@mistake(on="stds")
def variance(call):
    """These are variances. The standard deviation is their square root."""
    return call.gave(call.expected**2)


@mistake(on="stds")
def overall_centre(call, X, y):
    """The standard deviations are not measured around each class's own mean. Use only the rows of
    one class at a time."""
    spread = [np.sqrt(np.mean((X[y == c] - X.mean(axis=0)) ** 2, axis=0)) for c in np.unique(y)]
    return call.gave(spread) or call.gave(np.tile(X.std(axis=0), (len(spread), 1)))


@mistake(on="stds")
def zero_replaced(call):
    """A standard deviation of 0 is replaced by another number. Nothing is divided by it here, so
    leave it as 0."""
    return (call.wrong.any() and not call.expected[call.wrong].any()) or None


@mistake(on="means")
def single_row_skipped(call, X, y):
    """A class of one row is skipped. Its mean is that row, and its standard deviation is 0."""
    return call.gave(call.expected * (_sizes(y) > 1))


@mistake(on="means")
def rows_assumed_grouped(call, X, y):
    """Your code assumes that the rows of each class stand together. They can come in any order."""
    return call.gave([part.mean(axis=0) for part in np.split(X, _sizes(y).cumsum()[:-1])])


@mistake(on="means")
def sums(call, X, y):
    """The sums are not divided by the number of rows in their own class."""
    return any(call.gave(call.expected * _sizes(y) / n) for n in (1, len(y)))


@mistake(on="counts means")
def repeated_indices(call, X, y):
    """`total[y] += ...` adds only once for a label that occurs many times. `np.add.at` adds every
    time."""
    if call.part == "counts":
        return call.gave(np.ones(len(call.expected)))
    last = [np.flatnonzero(y == label)[-1] for label in range(len(call.expected))]
    return call.gave(X[last] / _sizes(y))


@mistake(on="counts")
def first_appearance(call, X, y):
    """The classes are in the order in which they first appear. Row i of the result should be for
    label i."""
    return call.gave(call.expected[list(dict.fromkeys(y))])


@mistake(on="counts")
def wrong_counts(call, X, y):
    """These are not numbers of rows. They are shares, or numbers of cells, as `.size` gives. `len`
    gives the number of rows."""
    return call.gave(call.expected / len(y)) or call.gave(call.expected * X.shape[1])


@mistake(on="counts")
def class_count(call, X, y):
    """Your result has the wrong number of classes. That number is the largest label plus 1. It is
    not the largest label itself, and it is not always 3."""
    shared = min(len(call.actual), len(call.expected))
    counts = call.expected[:shared]
    is_start = call.actual[:shared].tolist() in (counts.tolist(), (counts * X.shape[1]).tolist())
    return (is_start and len(call.actual) != len(call.expected)) or None


@mistake(on="means stds")
def no_axis(call):
    """Each class gets one number for all its features together. Give `axis=0`, to get one number
    for each feature."""
    return has_one_number_a_row(call)
