"""Searching at scale. The rules for all exercises are in README.md, beside this file."""

import numpy as np


def nearest_in_chunks(
    X_train: np.ndarray, X_test: np.ndarray, k: int, max_bytes: int
) -> np.ndarray:
    """Return (n_test, k): each test row's k nearest training rows, in little memory.

    The indices are as for k_nearest, by Euclidean distance, and 1 <= k <= n_train.
    The inputs may be uint8 pixels, whose arithmetic wraps around at 256.

    Method: beyond float64 copies of the two inputs and the result, peak memory stays
    under 8 * max_bytes, however many test rows there are. max_bytes holds at least
    one row of distances, which takes 8 * n_train bytes. Memory is measured with
    max_bytes of 90,000 or more, and you may find the k nearest in any way.

    Example: X_train = [[0], [200], [90]], X_test = [[10], [250]], k = 2 and
    max_bytes = 24 give [[0, 2], [1, 2]], worked out one test row at a time.
    """
    raise NotImplementedError


class KDTree:
    """An index of the rows of X that finds nearest neighbours without measuring all.

    X is (n, d), and may hold the same point many times. The tree splits the points
    at the median of any feature, and each half again, until few are left.
    A search goes down to the query's side first, and skips a half that is too far
    away to matter.

    Method: on random points in two dimensions, a query among 64 times the points
    costs under 8 times the CPU time. Building the tree is not part of that.

    Example: KDTree([[0, 0], [3, 4], [1, 0]]).query([[0, 0]], 2) gives
    dists = [[0, 1]] and indices = [[0, 2]].
    """

    def __init__(self, X: np.ndarray) -> None:
        raise NotImplementedError

    def query(self, points: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Return (dists, indices), both (n_points, k): the exact k nearest rows of X.

        points is (n_points, d), and 1 <= k <= n. Distances are Euclidean, nearest
        first. Among equal distances any choice will do, but no index twice.
        """
        raise NotImplementedError


def distance_contrast(X: np.ndarray, queries: np.ndarray) -> float:
    """Return the mean, over the queries, of nearest distance / farthest distance.

    X is (n, d) and queries is (m, d). Distances are Euclidean, from a query to the
    rows of X; the formula of euclidean_distance_matrix is exact enough. The nearest
    may be 0. The farthest never is, though all values may be as small as 1e-6.
    A result near 1 says that all points are about equally far away, so that
    "nearest" means little.

    Example: X = [[0], [10]] and queries = [[2], [5]] give (2/8 + 5/5) / 2 = 0.625.
    """
    raise NotImplementedError
