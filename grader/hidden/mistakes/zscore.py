"""Mistakes in `zscore`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def other_spread(call, X):
    """You did not divide by the standard deviation, but by another measure of width: maximum -
    minimum, or the mean distance from the mean."""
    centred = X - X.mean(axis=0)
    guesses = [centred / np.ptp(X, axis=0), centred / abs(centred).mean(axis=0)]
    return any(map(call.gave, [*guesses, (X - X.min(axis=0)) / np.ptp(X, axis=0)]))
