"""Mistakes in `confusion_matrix`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def repeated_indices(call):
    """No cell counts higher than 1. With arrays as indices, `counts[t, p] += 1` adds only once for
    a pair that occurs many times. Use a loop, or `np.add.at`."""
    return call.gave(call.expected.clip(max=1))


@mistake
def sized_by_labels(call, y_true, y_pred, n_classes):
    """Your table's size comes from the labels that occur. It should come from `n_classes`."""
    is_absent = min(len(set(y_true)), len(set(y_pred))) < n_classes
    if call.reply.error:
        return is_absent and call.raised("out of bounds|out of range|cannot reshape|KeyError")
    return (is_absent and call.actual.ndim == 2 and call.actual.size < n_classes**2) or None


@mistake
def two_classes_assumed(call, y_true, y_pred, n_classes):
    """Your table counts only the labels 0 and 1, as true and false positives and negatives do. It
    needs a row and a column for each of the `n_classes` classes."""
    if n_classes <= 2 or call.actual.shape != (2, 2):
        return None
    return sorted(call.actual.flat) == sorted(call.expected[:2, :2].flat) or None


@mistake
def packed_together(call):
    """The classes that occur are numbered again from 0. Row t must be for class t, even if some
    classes never occur."""
    mine, right = (table[table > 0].tolist() for table in (call.actual, call.expected))
    return (mine == right and not call.expected.sum(axis=1).all()) or None


@mistake
def pairs_lost(call, y_true, y_pred, n_classes):
    """A class that is predicted, but is never the true label, is not counted. Go through all
    `n_classes`."""
    return call.gave(call.expected * np.isin(range(n_classes), y_true))


@mistake
def overflow(call):
    """The counts are kept in the type {}, which can't hold such large numbers. Use `int`."""
    is_narrow = call.actual.dtype.itemsize <= 2 and (call.expected[call.wrong] > 127).all()
    return str(call.actual.dtype) if is_narrow else None


@mistake
def normalised(call):
    """These are shares. Return the counts themselves."""
    totals = (call.expected.sum(axis=axis, keepdims=True) for axis in (0, 1, None))
    return any(call.gave(call.expected / total.clip(1)) for total in totals)


@mistake
def one_side_only(call):
    """Your code counts only the right predictions, or only the wrong ones, or it uses one array
    twice."""
    right = np.diag(np.diag(call.expected))
    totals = [np.diag(call.expected.sum(axis=axis)) for axis in (0, 1)]
    return any(map(call.gave, [right, call.expected - right, *totals]))


@mistake
def all_pairs(call):
    """Each true label is paired with every prediction, as two loops inside each other do. Pair it
    only with the prediction for the same row, as `zip(y_true, y_pred)` does."""
    return call.gave(np.outer(call.expected.sum(axis=1), call.expected.sum(axis=0)))


@mistake
def both_ways(call):
    """Each pair is counted twice: in [t, p] and in [p, t]."""
    both = call.expected + call.expected.T
    return call.gave(both) or call.gave(both - np.diag(np.diag(call.expected)))


@mistake
def shifted(call):
    """Every count is one row and one column away from its place. The labels already count from
    0."""
    return any(call.gave(np.roll(call.expected, step, axis=(0, 1))) for step in (1, -1))


@mistake
def one_pair_missed(call, y_true, y_pred, n_classes):
    """The first or the last pair is not counted. Check the range of your loop."""
    missing = call.expected - call.actual
    return abs(missing).sum() == 1 and 1 in missing[y_true[[0, -1]], y_pred[[0, -1]]]
