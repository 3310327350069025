import numpy as np

from hidden import draw


def test_values(answer, rng):
    y = draw.labels(rng, [40, 13, 18], [0, 3, 9])
    for y_pred in (rng.permutation(y), y.copy(), y + 1):
        answer.agrees(y, y_pred)
    answer.agrees(y[:1], y[:1])


def test_errors(answer, rng):
    y = draw.labels(rng, [2, 3])
    answer(y[:2], y).raises("ValueError")
    answer(y[:1], y).raises("ValueError")
    answer(y, y[None, :]).raises("ValueError")
    answer(y, np.array(1)).raises("ValueError")
