"""Mistakes in `average_flower`."""

from iriskit.suite import mistake


@mistake
def wrong_axis(call, X):
    """This is the mean of each row. The mean of a column runs down the rows, along axis 0."""
    return call.gave(X.mean(axis=1))


@mistake
def whole_table(call, X):
    """This is the mean of the whole table. Give `mean` an axis, to get one for each column."""
    return call.gave(X.mean())


@mistake
def not_divided(call, X):
    """These are the sums of the columns. A mean is the sum divided by the number of rows."""
    return call.gave(X.sum(axis=0))
