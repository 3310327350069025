"""Signs that the mistakes of many exercises look for."""

import numpy as np


def has_a_slip(call):
    """Whether the call raised an error that any input would raise on that line, such as a misspelt
    name. The kind of input only led the code there, so it is not the cause."""
    return bool(
        call.raised("^(NameError|AttributeError|ImportError|ModuleNotFound|NotImplemented)")
    )


def fails(call):
    """Whether the call failed in a way that its input may explain."""
    return call.has_failed and not has_a_slip(call)


def all_calls_like(call):
    """This call, and the others so far that gave the same part, method or attribute."""
    return [other for other in call.history if other.step == call.step]


def raises_another_kind(call):
    """Whether the code refuses a bad input on purpose, but not with the stated exception."""
    return (call.expected_error and call.raised("^(AssertionError|Exception|RuntimeError)")) or None


def class_sizes(y):
    return np.unique(y, return_counts=True)[1]


def has_one_number_a_row(call):
    """Whether each row of the result is a single number, alone or repeated."""
    flat = call.actual.reshape(len(call.expected), -1)
    return np.allclose(flat, flat[:, :1]) if call.expected.shape[1] > 1 else None
