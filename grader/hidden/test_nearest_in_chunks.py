import numpy as np

from hidden import draw
from public.test_nearest_in_chunks import finds, judge, stays_within


def test_values(answer, rng):
    finds(answer, rng.normal(size=(20, 3)), rng.normal(size=(24, 3)), 4, 8 * 20 * 6)


def test_values_long_rows(answer, rng):
    finds(answer, rng.normal(size=(2000, 2)), rng.normal(size=(4, 2)), 600, 8 * 2000 * 2)


def test_chunks(answer, rng):
    X_train, X_test = draw.table(rng, 6, 3), draw.table(rng, 7, 3)
    for k, max_bytes in [(2, 48), (1, 50), (6, 48 * 3), (3, 10**7)]:
        finds(answer, X_train, X_test, k, max_bytes)
    finds(answer, X_train[:1, :1], X_test[:1, :1], 1, 8)
    X = rng.uniform(1, 9, (60, 7))
    for (train,) in draw.orders(X):
        finds(answer, train, X, 2, 8 * 60 * 30)


def test_pixels(answer, rng):
    X_train, X_test = (rng.integers(0, 256, (n, 64), dtype=np.uint8) for n in (300, 6))
    finds(answer, X_train, X_test, 5, 8 * 300 * 3)


def test_method(answer, rng):
    X_train, X_test = rng.random((12_000, 2)), rng.random((40, 2))
    judge(stays_within(answer, X_train, X_test, 2, 8 * 12_000), X_train, X_test, 2)
