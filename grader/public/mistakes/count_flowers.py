"""Mistakes in `count_flowers`."""

from iriskit.suite import mistake


@mistake
def counted_columns(call, X):
    """This is the number of columns. The flowers are the rows, and rows come first in a shape."""
    return call.gave(X.shape[1])


@mistake
def counted_cells(call, X):
    """This counts every number in the table. One flower is a whole row."""
    return call.gave(X.size)


@mistake
def whole_shape(call, X):
    """This is the whole shape: rows and columns. Return only the number of rows."""
    return call.gave(X.shape)


@mistake
def last_index(call, X):
    """This is the index of the last row. The number of rows is one more, so subtract nothing."""
    return call.gave(len(X) - 1)
