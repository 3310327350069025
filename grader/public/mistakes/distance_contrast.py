"""Mistakes in `distance_contrast`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def not_averaged(call, X, queries):
    """Your code returns all the ratios, or their sum. Return their mean."""
    is_list = call.actual.shape == (len(queries),) and np.isclose(call.actual.mean(), call.expected)
    return is_list or call.gave(call.expected * len(queries))


@mistake
def wrong_count(call, X, queries):
    """The sum of the ratios is divided by the number of rows of X. Divide by the number of
    queries."""
    return call.gave(call.expected * len(queries) / len(X))
