import numpy as np

from public.test_disagreements import finds


def test_values(answer, reference, rng):
    labels = rng.integers(0, 3, (3, 150))
    finds(answer, *labels, *reference(*labels))
    # A few rows far apart, which a set would not keep in order.
    y_true = rng.integers(0, 3, 300)
    pred_a, pred_b = y_true.copy(), y_true.copy()
    pred_a[[7, 64, 203]] += 1
    pred_b[[15, 130, 257]] += 1
    finds(answer, y_true, pred_a, pred_b, [15, 130, 257], [7, 64, 203])


def test_shapes(answer, rng):
    y = rng.integers(0, 3, 4)
    finds(answer, y, y + 1, y + 2, [], [])
    finds(answer, y, y + np.array([0, 0, 1, 0]), y.copy(), [], [2])
