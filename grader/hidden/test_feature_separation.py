import numpy as np

from hidden import draw
from iriskit.suite import mistake


@mistake
def equal_classes_assumed(call, X, y):
    """The classes are treated as equally large: the overall mean is taken from the class means, or
    every class gets the same weight."""
    sizes = np.bincount(y)[:, None]
    means = np.array([X[y == label].mean(axis=0) for label in range(len(sizes))])
    centres = (X.mean(axis=0), means.mean(axis=0))
    return any(
        call.gave((weight * (means - centre) ** 2).sum(0) / ((X - other) ** 2).sum(0))
        for weight in (sizes, sizes.mean(), sizes[0])
        for centre in centres
        for other in centres
    )


def test_values(answer, rng):
    answer.agrees(*draw.classes(rng, [6, 6, 6, 6], 3))


def test_values_on_iris(answer, rng, iris):
    order = rng.permutation(150)
    answer.agrees(iris[0][order], iris[1][order])


def test_unbalanced(answer, rng):
    answer.agrees(*draw.classes(rng, [2, 11, 5, 1], 4))


def test_shapes(answer, rng):
    answer.agrees(*draw.classes(rng, [5], 2))
    answer.agrees(*draw.classes(rng, [3, 3], 1))
    for X, y in draw.orders(*draw.classes(rng, [3, 3], 2)):
        answer.agrees(X / X.std(axis=0) * [1.05e-6, 1] + 7, y)
