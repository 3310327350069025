"""Distances. The rules for all exercises are in README.md, beside this file."""

import numpy as np


def euclidean_distance_naive(X_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Return (n_test, n_train): the distance from each test row to each training row.

    X_train is (n_train, d) and X_test is (n_test, d).

        result[i, j] = sqrt(sum over f of (X_test[i, f] - X_train[j, f]) ** 2)

    Method: three nested Python loops do the work: over the test rows, the training
    rows and the features, in any order. A comprehension counts as a loop.

    Example: X_train = [[0, 0], [3, 0]] and X_test = [[3, 4]] give [[5, 4]].
    """
    raise NotImplementedError


def euclidean_distance_rowwise(X_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Return the same (n_test, n_train) distances as euclidean_distance_naive.

    Method: one Python loop does the work, a row at a time, over the test rows or
    over the training rows. Broadcasting does the rest: no loop over the other set
    or over the features, in any disguise (Python's own sum over an array is one).
    An answer with no loop at all belongs to the next exercise.

    Example: X_train = [[0, 0], [3, 0]] and X_test = [[3, 4]] give [[5, 4]].
    """
    raise NotImplementedError


def euclidean_distance_matrix(X_train: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Return the same (n_test, n_train) distances again, with no loop at all.

    For two rows a and b:  |a - b| ** 2 = |a| ** 2 + |b| ** 2 - 2 * (a . b)

    Each value may be off by 1e-6 times the length of the longest row. None may be
    NaN, not even for identical points.

    Method:
    - No loop over rows, blocks of rows or features, in any disguise:
      comprehensions, recursion, map, np.vectorize, np.apply_along_axis, or Python's
      own sum, min and max over an array. A loop over the two inputs is fine.
    - At most 20 times the CPU time of the reference answer.
    - Peak memory at most 16 times the result's, on a few hundred rows of 64
      features. That leaves no room for an (n_test, n_train, d) array.

    Example: X_train = [[0, 0], [3, 0]] and X_test = [[3, 4]] give [[5, 4]].
    """
    raise NotImplementedError
