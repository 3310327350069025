"""Mistakes in choosing neighbours, for exercises that take (X_train, y_train, X_test, k).

A suite puts in `facts["combine"]` what turns the neighbours' targets into the result."""

import numpy as np

from hidden import draw
from iriskit.suite import mistake

# What an answer may use in place of k.
OTHER_SIZES = {
    "k + 1": lambda k: k + 1,
    "k - 1": lambda k: max(k - 1, 1),
    "k, made odd": lambda k: k if k % 2 else k + 1,
    "always 3": lambda k: 3,
    "always 5": lambda k: 5,
}


def _from(call, dists, columns):
    return call.gave(call.facts["combine"](call.args[1][np.argsort(dists, axis=1)[:, columns]]))


@mistake
def equal_distances(call):
    """Some training rows are equally far away. Your code keeps only one of them, or lets all of
    them in. Exactly k rows should count, once each."""
    return (call.wrong.any() and call.facts["equal_distances"]) or None


@mistake
def farthest(call, X_train, y_train, X_test, k):
    """Your code uses the k farthest rows. Use the k nearest."""
    return _from(call, -draw.distances(X_train, X_test), np.s_[:k])


@mistake
def nearest_skipped(call, X_train, y_train, X_test, k):
    """The very nearest row is left out. A distance of 0 counts too, and a slice starts at 0."""
    dists = draw.distances(X_train, X_test)
    if len(X_train) == 1 or (k == 1 and call.has_failed and call.warned("empty slice")):
        return None
    return (
        _from(call, dists, np.s_[1 : k + 1])
        or (k > 1 and _from(call, dists, np.s_[1:k]))
        or _from(call, np.where(dists, dists, np.inf), np.s_[:k])
    )


@mistake
def wrong_k(call):
    """The number of neighbours that your code uses is {}. It should be k."""
    calls = [other for other in call.history if "combine" in other.facts]

    def fits(each, size_for):
        X_train, _, X_test, k = each.args
        return _from(each, draw.distances(X_train, X_test), np.s_[: size_for(k)])

    for words, size_for in OTHER_SIZES.items():
        if fits(call, size_for) and all(fits(other, size_for) is not False for other in calls):
            return words
    return False


@mistake
def scaled_inside(call, X_train, y_train, X_test, k):
    """Your code scales the features before it measures the distances. Use them as they are."""
    both = np.vstack([X_train, X_test])
    pairs = [(X_train / s, X_test / s) for X in (X_train, both) for s in (X.std(0), np.ptp(X, 0))]
    pairs.append([(X - X.mean(0)) / X.std(0) for X in (X_train, X_test)])
    return any(_from(call, draw.distances(*pair), np.s_[:k]) for pair in pairs)


@mistake
def other_distance(call, X_train, y_train, X_test, k):
    """Your code does not choose the neighbours by the Euclidean distance. It uses another measure,
    such as the sum of the absolute differences."""
    gaps = X_test[:, None] - X_train
    measures = (abs(gaps).sum(2), abs(gaps).max(2), abs(gaps.sum(2)), -X_test @ X_train.T)
    return any(_from_but_for_ties(call, dists, k) for dists in measures)


def _from_but_for_ties(call, dists, k):
    """On rounded data, other measures tie in a few rows, which any sort may settle its own way."""
    is_tied = (dists <= np.sort(dists, axis=1)[:, k - 1 : k] + 1e-9).sum(axis=1) > k
    if is_tied.mean() > 0.2 or np.shape(call.actual) != is_tied.shape:
        return _from(call, dists, np.s_[:k])
    predicted = call.facts["combine"](call.args[1][np.argsort(dists, axis=1)[:, :k]])
    return call.gave(np.where(is_tied, call.actual, predicted))


@mistake
def features_left_out(call, X_train, y_train, X_test, k):
    """The distance leaves out some features, such as the last one. Every column of these tables is
    a feature: the labels are in `y_train`."""
    kept = [np.s_[:-1], np.s_[1:], np.s_[:1], np.s_[:2], np.s_[-1:]]
    all_dists = (draw.distances(X_train[:, part], X_test[:, part]) for part in kept)
    return any(_from_but_for_ties(call, dists, k) for dists in all_dists)


@mistake
def first_rows_for_nearest(call, X_train, y_train, X_test, k):
    """Your code uses the first k training rows, whatever their distances. Check that you get one
    distance for each training row, and that you pick the rows with `np.argsort` of the unsorted
    distances."""
    return _from(call, np.tile(np.arange(len(X_train)), (len(X_test), 1)), np.s_[:k])


@mistake
def sets_swapped(call, X_train, y_train, X_test, k):
    """There is one result for each training row. You need one for each test row. The two tables are
    swapped, or the distances are transposed."""
    return call.actual.shape == (len(X_train),) if len(X_train) != len(X_test) else None


@mistake
def own_row_missed(call, X_train, y_train, X_test, k):
    """A test row that equals a training row does not find that row. Rounding made their squared
    distance slightly negative, and its square root is NaN. Change negative values to 0 first."""
    return (call.warned("in sqrt") and call.has_failed) or None


MISTAKES = [
    equal_distances,
    farthest,
    nearest_skipped,
    wrong_k,
    scaled_inside,
    other_distance,
    features_left_out,
    first_rows_for_nearest,
    sets_swapped,
    own_row_missed,
]
