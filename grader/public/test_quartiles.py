import numpy as np

from iriskit.suite import mistake

X = np.array([[10.0, 8], [40, 0], [20, 4], [30, 20]])
QUARTILES = np.array([[17.5, 3], [25, 6], [32.5, 11]])


@mistake
def percent_for_fraction(call, X):
    """`np.percentile` takes 25, 50 and 75, and `np.quantile` takes 0.25, 0.5 and 0.75."""
    if call.reply.error:
        return call.raised("must be in the range")
    is_low = call.actual - X.min(axis=0) <= 0.0076 * (len(X) - 1) * np.ptp(X, axis=0) + 1e-9
    return is_low.all() and not no_interpolation.verdict(call)


@mistake
def wrong_axis(call, X):
    """The quartiles are taken along the rows, or of the whole table. A column runs down axis 0."""
    return call.actual.shape in [(3,), (3, len(X))] if len(X) != X.shape[1] else None


@mistake
def no_interpolation(call, X):
    """Values of the column are picked as they are. Between two positions, interpolate."""
    return all(np.isin(call.actual[row], X).all() for row in (0, 2))


def test_values(answer):
    answer(X).equals(QUARTILES)


def test_shapes(answer):
    answer(X[:1]).equals(np.repeat(X[:1], 3, axis=0))
    answer(X[:, :1]).equals(QUARTILES[:, :1])


def test_unchanged(answer):
    answer(X)
    answer.require_unchanged_inputs()
