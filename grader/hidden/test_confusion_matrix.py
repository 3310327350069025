import numpy as np

from hidden import draw


def test_values(answer, rng):
    answer.agrees(draw.labels(rng, [3, 4]), draw.labels(rng, [5, 2]), 2)
    for y_true, y_pred in draw.orders(
        draw.labels(rng, [20, 9, 15, 16]), draw.labels(rng, [15] * 4)
    ):
        answer.agrees(y_true, y_pred, 4)


def test_absent(answer, rng):
    answer.agrees(draw.labels(rng, [3, 3], [1, 3]), draw.labels(rng, [4, 2], [0, 4]), 6)
    answer.agrees(np.array([1]), np.array([0]), 3)
    answer.agrees(np.zeros(3, int), np.zeros(3, int), 1)
    answer.agrees(rng.integers(10, 20, 30), rng.integers(0, 20, 30), 20)


def test_large(answer, rng):
    # An odd count above 2048 is beyond float16 too.
    y_true = draw.labels(rng, [3001, 500])
    answer.agrees(y_true, np.where(y_true, rng.integers(0, 2, len(y_true)), 0), 2)
