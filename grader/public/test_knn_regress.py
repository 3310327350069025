import numpy as np

from iriskit.suite import mistake

X = np.array([[0.0], [1], [3], [7], [12], [20]])
Y = np.array([1.0, 2.5, 7, -3, 4.25, 9])
QUERIES = np.array([[0.25], [8.5], [19]])


@mistake
def sum_for_mean(call, X_train, y_train, X_test, k):
    """The targets are added up, but not divided by k."""
    return any(call.gave(call.expected * k / n) for n in (1, len(X_train), len(X_test)))


@mistake
def wrong_axis(call, X_train, y_train, X_test, k):
    """The mean is taken over the test rows, or over everything. Take it along each row's k."""
    return call.actual.shape in [(), (k,)] if k != len(X_test) else None


def test_values(answer):
    answer(X, Y, QUERIES, 2).equals([1.75, 0.625, 6.625])


def test_values_three(answer):
    answer(X, Y, QUERIES[:2], 3).equals([3.5, 2.75])


def test_shapes(answer):
    answer(X, Y, QUERIES[:1], 6).equals([20.75 / 6])
    answer(X, Y, X, 1).equals(Y)


def test_unchanged(answer):
    answer(X, Y, QUERIES, 2)
    answer.require_unchanged_inputs()
