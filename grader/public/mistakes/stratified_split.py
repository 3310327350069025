"""Mistakes in `stratified_split`."""

import numpy as np

from iriskit.suite import mistake
from public.mistakes.signs import class_sizes


def _halves(call):
    halves = [np.asarray(half) for half in call.facts["whole"].reply.value]
    assert len(halves) == 2 and all(half.ndim == 1 for half in halves)
    return halves


def _given(call, half):
    """How many rows of each class one half holds, and how many training should hold."""
    y, fraction, _ = call.args
    classes, sizes = np.unique(y, return_counts=True)
    chosen = y[_halves(call)[half].astype(int)]
    return np.array([np.sum(chosen == label) for label in classes]), sizes * fraction


@mistake
def nested_indices(call):
    """The indices are packed in further arrays, but each result should be one flat array. {}."""
    halves = call.facts["whole"].reply.value
    if len(halves) != 2 or not any(np.ndim(item) for half in halves for item in half):
        return None
    if all(len(half) == 1 for half in halves):
        return "If they come from `np.where`, which returns a tuple, take its `[0]`"
    return "Join the pieces of the classes, with `np.concatenate`"


@mistake
def masks(call, y, fraction, seed):
    """These are masks of True and False. Turn each into indices, with `np.flatnonzero`."""
    return _halves(call)[0].dtype == bool


@mistake
def labels_for_indices(call, y, fraction, seed):
    """These are the labels of the rows. Return the row numbers."""
    return sorted(np.concatenate(_halves(call))) == sorted(y)


@mistake
def local_indices(call, y, fraction, seed):
    """These are positions within each class. Turn them into row numbers of `y`."""
    local = np.concatenate([np.arange(size) for size in class_sizes(y)])
    return sorted(np.concatenate(_halves(call))) == sorted(local)


@mistake
def classes_left_out(call, y, fraction, seed):
    """Whole classes are in neither result. Take the classes from `y` itself, with `np.unique`, and
    keep the rows of every class."""
    return (_given(call, 0)[0] + _given(call, 1)[0] == 0).any() or None


@mistake
def with_replacement(call):
    """A row is chosen more than once. `choice` and `integers` can choose the same row again.
    Shuffle instead, or give `choice` the argument `replace=False`."""
    return any(len(set(half.tolist())) < len(half) for half in _halves(call)) or None


@mistake
def overlap(call):
    """Some rows are in both results. Shuffle each class once, and cut it at one place."""
    return bool(set.intersection(*(set(half.tolist()) for half in _halves(call)))) or None


@mistake
def rows_lost(call, y, fraction, seed):
    """Some rows are in neither result. The test part of a class should be all rows that training
    does not take."""
    return sum(map(len, _halves(call))) < len(y) or None


@mistake
def shares_swapped(call):
    """Training gets the test share. `train_fraction` is the share of the first result."""
    counts, shares = _given(call, 1)
    return (abs(counts - shares) < 1).all()


def _surpluses(call):
    """For each class in each call so far, the rows that it gave beyond its share."""
    calls = [other for other in call.history if other.facts.get("whole") is other]
    return np.concatenate([np.subtract(*_given(other, 0)) for other in calls])


@mistake
def complement_rounded(call, y, fraction, seed):
    """Your code works out the test share as 1 - train_fraction, which is not exact: 1 - 0.8 gives
    0.19999999999999996. Rounding that down or up is then one row off. Use `round`, or count the
    training rows instead."""
    counts, shares = _given(call, 0)
    sizes = np.round(shares / fraction)
    guesses = [sizes - rounded((1 - fraction) * sizes) for rounded in (np.floor, np.ceil)]
    return any(np.array_equal(counts, guess) for guess in guesses)


@mistake
def share_of_all_rows(call, y, fraction, seed):
    """Each class gives `train_fraction` of the number of all rows, or as many as it has. Use the
    size of the class in place of `len(y)`."""
    counts, shares = _given(call, 0)
    sizes, wanted = np.round(shares / fraction), fraction * len(y)
    if len(sizes) == 1:
        return None
    return (abs(counts - np.minimum(sizes, wanted)) < 1).all()


@mistake
def same_count_for_all(call):
    """Every class gives the same number of rows. Each should give its own share."""
    counts, shares = _given(call, 0)
    return np.ptp(counts) == 0 if np.ptp(shares) > 2 else None


@mistake
def too_few_drawn(call):
    """The classes give fewer rows to training than they should. `choice` and `integers` can choose
    the same row twice, and then it counts only once."""
    counts, shares = _given(call, 0)
    is_short = _surpluses(call).max() < 1 and _surpluses(call).min() < -2
    return (is_short and (counts > 0.3 * shares).all() and not fixed_fraction.verdict(call)) or None


@mistake
def minus_zero(call, y, fraction, seed):
    """A class that should go entirely to training goes entirely to testing. `rows[-0:]` is every
    row, and `rows[:-0]` is none."""
    counts, shares = _given(call, 0)
    is_off = abs(counts - shares) >= 1
    return (is_off.any() and not counts[is_off].any() and fraction > 0.8) or None


@mistake
def one_row_off(call):
    """A class gives one row too many or too few. You may round its share, but if the share is a
    whole number, it must be exactly that."""
    return abs(_surpluses(call)).max() < 2


@mistake
def not_stratified(call):
    """The total is right, but the classes do not each give their share. Your code splits all rows
    together, or it assumes that the classes are sorted or equally large. Split each class by
    itself."""
    counts, shares = _given(call, 0)
    return abs(counts.sum() - shares.sum()) <= len(counts)


@mistake
def fixed_fraction(call):
    """The share is always the same. Use the `train_fraction` that is given."""
    calls = [other for other in call.history if "whole" in other.facts and len(other.args[0]) > 50]
    shares = [len(_halves(other)[0]) / len(other.args[0]) for other in calls]
    return np.ptp([other.args[1] for other in calls]) > 0.3 and np.ptp(shares) < 0.04
