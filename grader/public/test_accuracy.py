import numpy as np

from iriskit.suite import mistake

TRUE, PREDICTED = np.array([0, 1, 2, 2, 2]), np.array([0, 1, 2, 0, 2])


@mistake
def percentage(call):
    """This is a percentage. Return a share from 0 to 1."""
    return call.gave(100 * call.expected)


@mistake
def count(call, y_true, y_pred):
    """This is the number of right predictions. Divide it by the number of rows."""
    return call.gave(len(y_true) * call.expected)


@mistake
def error_rate(call):
    """This is the share of wrong predictions."""
    return call.gave(1 - call.expected)


@mistake
def per_class(call, y_true, y_pred):
    """Each class gets the same weight. Each row should."""
    return call.gave(np.mean([np.mean(y_pred[y_true == c] == c) for c in set(y_true)]))


@mistake
def shapes_not_checked(call, y_true, y_pred):
    """Shapes that differ must raise `ValueError`. Compare the whole `.shape` of the arrays as
    they are given: `len` and `size` miss an (n, 1) array, and `assert` raises something else."""
    return bool(call.expected_error) or None


def test_values(answer):
    answer(TRUE, PREDICTED).equals(0.8)


def test_values_thirds(answer):
    answer(np.array([1, 1, 0]), np.array([1, 0, 1])).equals(1 / 3)


def test_errors(answer):
    for y_pred in (PREDICTED[:3], PREDICTED[:1], PREDICTED[:, None]):
        answer(TRUE, y_pred).raises("ValueError")


def test_unchanged(answer):
    answer(TRUE, PREDICTED)
    answer.require_unchanged_inputs()
