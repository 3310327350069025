"""Mistakes in `knn_regress`."""

from iriskit.suite import mistake


@mistake
def sum_for_mean(call, X_train, y_train, X_test, k):
    """The targets are added up, but the sum is not divided by k."""
    return any(call.gave(call.expected * k / n) for n in (1, len(X_train), len(X_test)))


@mistake
def wrong_axis(call, X_train, y_train, X_test, k):
    """The mean is taken over the test rows, or over everything. Take the mean of each test row's k
    targets, with `axis=1`."""
    return call.actual.shape in [(), (k,)] if k != len(X_test) else None
