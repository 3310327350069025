"""Mistakes in `knn_predict`."""

import numpy as np

from iriskit.suite import mistake
from public.mistakes import votes
from public.mistakes.signs import has_a_slip, raises_another_kind


@mistake
def k_not_checked(call, X_train, y_train, X_test, k):
    """Your code {}. It should raise `ValueError`. Check that 1 <= k <= n_train before you do
    anything else."""
    is_checked = call.raised("^(AssertionError|Exception|RuntimeError|TypeError: exc)")
    is_missed = call.expected_error and not is_checked and not has_a_slip(call)
    verb = "went on with" if call.reply.error else "accepted"
    return is_missed and f"{verb} k = {k}, for {len(X_train)} training rows"


@mistake
def other_exception(call):
    """Your code notices the impossible k, but it raises another kind of exception. `assert` raises
    AssertionError, for example. Write `raise ValueError(...)`."""
    return raises_another_kind(call)


@mistake
def pivot_k(call, X_train, y_train, X_test, k):
    """The position that you give to `argpartition` counts from 0. So position k does not exist when
    k = n_train. The last of the k nearest is at position k - 1."""
    return k == len(X_train) and call.raised(rf"kth\(={k}\) out of bounds")


@mistake
def valid_k_refused(call, X_train, y_train, X_test, k):
    """Your code refuses {}, which is allowed. Raise `ValueError` only if k is less than 1, or more
    than the number of training rows. Check whether your condition says just that."""
    is_refused = call.raised(r"^ValueError:?\s*$|^ValueError.*(?i:\bk\b|neighbo)")
    return (
        is_refused and not call.expected_error and f"k = {k} with {len(X_train)} training rows"
    ) or None


@mistake
def scaled_inside(call):
    """Your code scales the features before it measures the distances. Use them as they are."""
    # Two labels can match by chance. So the first example, where scale is no matter, must pass.
    return call.gave(call.facts["if_scaled"]) and not call.history[0].has_failed


@mistake
def class_index(call, X_train, y_train, X_test, k):
    """This is the winner's position among the sorted classes. Use that position to look up the
    label itself."""
    return call.gave(np.searchsorted(np.unique(y_train), call.expected))


@mistake
def index_for_label(call, X_train, y_train, X_test, k):
    """These are the numbers of training rows. Look up their labels in `y_train` before they
    vote."""
    pairs = zip(call.actual, call.facts["ranking"][:, :k], strict=True)
    return all(index in nearest for index, nearest in pairs)


@mistake
def one_feature_lost(call, X_train, y_train, X_test, k):
    """Your code fails only when there is one feature. `squeeze` removes every axis of length 1, so
    it removes the axis of the features too. Keep the tables 2-D."""
    is_lost = call.raised("axis 1 is out of bounds for array of dimension 1|1-dimensional")
    return is_lost if X_train.shape[1] == 1 else None


MISTAKES = [
    *votes.MISTAKES,
    k_not_checked,
    other_exception,
    pivot_k,
    valid_k_refused,
    scaled_inside,
    class_index,
    index_for_label,
    one_feature_lost,
]
