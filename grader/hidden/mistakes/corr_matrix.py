"""Mistakes in `corr_matrix`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def no_centring(call, X):
    """Your code does not subtract each column's own mean first."""
    products = [T.T @ T for T in (X, X - X.mean(), X - X.mean(axis=1, keepdims=True))]
    guesses = [P / np.sqrt(np.outer(P.diagonal(), P.diagonal())) for P in products]
    guesses.append(products[0] / len(X) / np.outer(X.std(axis=0), X.std(axis=0)))
    return any(map(call.gave, guesses))
