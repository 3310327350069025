from hidden import draw
from public.test_k_nearest import check_method, finds


def distinct(rng, rows, columns):
    return rng.permutation(rows * columns).reshape(rows, columns) / 10


def test_values(answer, rng):
    finds(answer, distinct(rng, 3, 7), 3)
    finds(answer, distinct(rng, 5, 5), 3)
    finds(answer, distinct(rng, 9, 4), 2)


def test_values_long_rows(answer, rng):
    finds(answer, rng.random((3, 2000)), 600)


def test_ends(answer, rng):
    for rows, columns, k in [(4, 5, 1), (1, 5, 2), (3, 1, 1), (3, 5, 4), (3, 5, 5), (1, 300, 300)]:
        finds(answer, distinct(rng, rows, columns), k)
    for (dists,) in draw.orders(distinct(rng, 3, 6)):
        finds(answer, dists, 3)


def test_ties(answer, rng):
    finds(answer, rng.integers(0, 3, (4, 8)).astype(float), 5)
    finds(answer, rng.integers(0, 1, (2, 5)).astype(float), 3)
    # Nearly equal is not equal.
    finds(answer, 5 + distinct(rng, 3, 12) * 1e-3, 6)


def test_method(answer, rng):
    check_method(answer, rng.random((3, 400)), 20)
    check_method(answer, distinct(rng, 1, 9), 8)
