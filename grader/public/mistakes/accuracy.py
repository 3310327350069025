"""Mistakes in `accuracy`."""

import numpy as np

from iriskit.suite import mistake
from public.mistakes.signs import has_a_slip, raises_another_kind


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
    """This is the share of the predictions that are wrong. Return the share that is right."""
    return call.gave(1 - call.expected)


@mistake
def per_class(call, y_true, y_pred):
    """Your code takes the mean of the accuracies of the classes. Every row should count equally
    instead."""
    return call.gave(np.mean([np.mean(y_pred[y_true == c] == c) for c in set(y_true)]))


@mistake
def other_exception(call):
    """Your code notices that the shapes differ, but it raises another kind of exception. `assert`
    raises AssertionError, for example. Write `raise ValueError(...)`."""
    return raises_another_kind(call)


@mistake
def shapes_not_checked(call, y_true, y_pred):
    """Your code accepted arrays of different shapes. It should raise `ValueError`. Compare the
    whole `.shape` of the two arrays, as they are given. `len` and `size` do not notice an (n, 1)
    array."""
    return (call.expected_error and not has_a_slip(call)) or None
