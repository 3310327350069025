"""Mistakes in `scale_split`."""

import numpy as np

from iriskit.suite import mistake


@mistake(on="Z_train Z_test")
def ddof(call, X_train, X_test):
    """You divided by n - 1; this exercise uses n."""
    return call.gave(call.expected * np.sqrt(1 - 1 / len(X_train)))


@mistake(on="Z_test")
def own_statistics(call, X_train, X_test):
    """The test rows are scaled with their own mean or standard deviation. Use those of the training
    rows."""
    ratio = X_train.std(axis=0) / X_test.std(axis=0)
    return np.allclose(call.actual.mean(axis=0), 0, atol=1e-5) or call.gave(call.expected * ratio)


@mistake(on="Z_train")
def leak(call, X_train, X_test):
    """The mean and the standard deviation come from the training and test rows together. Use only
    the training rows: the test rows stand for data that you have not seen."""
    both = np.vstack([X_train, X_test])
    return np.allclose(call.actual * both.std(axis=0) + both.mean(axis=0), X_train, atol=1e-3)


@mistake(on="Z_test")
def statistics_after_scaling(call, X_train, X_test):
    """The test rows are not scaled. Perhaps you took the mean and the standard deviation after you
    scaled the training rows. By then they are 0 and 1."""
    return call.gave(X_test)


@mistake(on="Z_train")
def minmax_for_zscore(call, X_train, X_test):
    """The columns are scaled to run from 0 to 1. Here, subtract the mean and divide by the standard
    deviation."""
    return call.gave((X_train - X_train.min(axis=0)) / np.ptp(X_train, axis=0))


@mistake(on="Z_train")
def variance(call, X_train, X_test):
    """You divided by the variance. The standard deviation is its square root."""
    return call.gave(call.expected / X_train.std(axis=0))


@mistake(on="Z_train Z_test")
def constant_column(call, X_train, X_test):
    """A column is constant in training. For such a column, only subtract the mean, in both tables.
    Do not divide by 0 or by an epsilon, and do not set its test values to 0."""
    return (np.ptp(X_train, axis=0) == 0)[call.wrong.any(axis=0)].all() or None


@mistake(on="Z_train Z_test")
def epsilon(call, X_train, X_test):
    """Only narrow columns are wrong. An epsilon, or a test such as `isclose`, spoils them. So does
    squaring before you subtract the mean."""
    return (X_train.std(axis=0) < 1e-2)[call.wrong.any(axis=0)].all() or None


@mistake(on="Z_train")
def whole_table(call, X_train, X_test):
    """The mean and the standard deviation are those of the whole table. Each column needs its own,
    so give `axis=0`."""
    return np.allclose(call.actual * X_train.std() + X_train.mean(), X_train, atol=1e-3)
