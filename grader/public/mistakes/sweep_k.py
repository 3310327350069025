"""Mistakes in `sweep_k`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def ks_sorted(call, dists, y_train, y_val, ks):
    """The scores are in the order of the sorted ks. Keep the order in which `ks` is given."""
    return call.gave(call.expected[np.argsort(ks)])


@mistake
def counts(call, dists, y_train, y_val, ks):
    """These are counts or percentages, or they are divided by the wrong number. Accuracy is the
    share of the validation rows that are right."""
    factors = (100, len(y_val), len(y_val) / len(y_train))
    return any(call.gave(call.expected * factor) for factor in factors)


@mistake
def count_not_reset(call):
    """Each score includes the right answers of all earlier ks. Set the count back to 0 for each
    k."""
    return call.gave(call.expected.cumsum())
