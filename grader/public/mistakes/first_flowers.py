"""Mistakes in `first_flowers`."""

from iriskit.suite import mistake


@mistake
def single_row(call, X, count):
    """This is a single row. To get several rows, use a slice, which has a colon in it."""
    return call.gave(X[count - 1]) or call.gave(X[count])


@mistake
def one_row_too_many(call, X, count):
    """There is one row too many. Indices start at 0, so you need not add 1 to `count`."""
    return call.gave(X[: count + 1])


@mistake
def one_row_too_few(call, X, count):
    """The last row is missing. A slice already stops before its second number, so you need not
    subtract 1."""
    return call.gave(X[: count - 1])


@mistake
def starts_at_one(call, X, count):
    """The first row is missing. The first index is 0, not 1."""
    return call.gave(X[1:count]) or call.gave(X[1 : count + 1])


@mistake
def starts_at_count(call, X, count):
    """These are the rows from `count` to the end. Put `count` after the colon, where it says where
    to stop."""
    return call.gave(X[count:])


@mistake
def sliced_columns(call, X, count):
    """You take the first columns, not the first rows. The rows come before the comma."""
    return call.gave(X[:, :count])


@mistake
def count_ignored(call, X, count):
    """You always return two rows, as in the example. Use `count`, which may be another number in
    each call."""
    return call.gave(X[:2])
