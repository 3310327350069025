"""Mistakes in `last_feature`."""

from iriskit.suite import mistake


@mistake
def last_row(call, X):
    """This is the last row. The first index picks rows. To pick a column, you need a second index,
    after a comma, in the same square brackets."""
    return call.gave(X[-1])


@mistake
def first_column(call, X):
    """This is the first column. The last one has the index -1."""
    return call.gave(X[:, 0])


@mistake
def fixed_column(call, X):
    """You take the column with the index 1, which is the last only in a table of two columns. Count
    from the end, with a negative index."""
    return call.gave(X[:, 1])


@mistake
def all_but_the_last(call, X):
    """This is everything except the last row or column. `:-1` is a slice that stops before the end.
    You need `:` for the rows, a comma, and then one index for the column."""
    return call.gave(X[:-1]) or call.gave(X[:, :-1])


@mistake
def column_outside_table(call):
    """The table has no column with that index. Tables differ in width, and indices start at 0. A
    negative index counts from the end, so it fits every table."""
    return call.raised("out of bounds for axis 1")


@mistake
def single_cell(call, X):
    """This is only the last row's value. To get all the rows, write a colon as the first index."""
    return call.gave(X[-1, -1])
