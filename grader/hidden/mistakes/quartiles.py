"""Mistakes in `quartiles`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def other_definition(call, X):
    """Your code uses another definition of quartiles, such as the medians of the two halves, or the
    position q * n. Here the position is q * (n - 1), counted from 0."""
    methods = ("midpoint", "hazen", "weibull", "averaged_inverted_cdf", "interpolated_inverted_cdf")
    guesses = [np.quantile(X, [0.25, 0.5, 0.75], axis=0, method=method) for method in methods]
    ordered, half = np.sort(X, axis=0), len(X) // 2
    for size in (half, len(X) - half):
        guesses.append([np.median(part, axis=0) for part in (ordered[:size], X, ordered[-size:])])
    positions = np.array([0.25, 0.5, 0.75]) * len(X)
    guesses.append(np.array([np.interp(positions, range(len(X)), c) for c in ordered.T]).T)
    return any(map(call.gave, guesses))


@mistake
def not_sorted(call, X):
    """The columns are not sorted first. `np.sort` needs `axis=0`, and it returns a new array."""
    shares, n = np.array([0.25, 0.5, 0.75]), len(X)
    return any(
        call.gave(np.column_stack([np.interp(positions, range(n), column) for column in table.T]))
        for positions in (shares * (n - 1), shares * (n + 1) - 1, shares * n)
        for table in (X, np.sort(X, axis=1))
    )


@mistake
def repeats_dropped(call, X):
    """Repeated values count only once, as they do after `np.unique` or `set`. Sort the column, and
    keep all its values."""
    return call.gave(np.array([np.quantile(np.unique(c), [0.25, 0.5, 0.75]) for c in X.T]).T)
