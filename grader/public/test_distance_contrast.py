import numpy as np

from iriskit.suite import mistake

X = np.array([[0.0, 0], [6, 8], [15, 20]])
QUERIES = np.array([[3.0, 4], [12, 16]])


@mistake
def not_averaged(call, X, queries):
    """The ratios are left as they are, or added up. Return their mean."""
    is_list = call.actual.shape == (len(queries),) and np.isclose(call.actual.mean(), call.expected)
    return is_list or call.gave(call.expected * len(queries))


@mistake
def wrong_count(call, X, queries):
    """The sum of the ratios is divided by the number of rows of X, not of queries."""
    return call.gave(call.expected * len(queries) / len(X))


def test_values(answer):
    answer(X, QUERIES).equals(0.25)


def test_values_uneven(answer):
    answer(np.array([[0.0], [10], [11]]), np.array([[2.0], [6]])).equals((2 / 9 + 4 / 6) / 2)


def test_shapes(answer):
    answer(X, X[:1]).equals(0.0)


def test_unchanged(answer):
    answer(X, QUERIES)
    answer.require_unchanged_inputs()
