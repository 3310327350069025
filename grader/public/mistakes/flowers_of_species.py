"""Mistakes in `flowers_of_species`."""

from iriskit.suite import mistake


@mistake
def mask_not_used(call, X, y, label):
    """This is the mask. Now use it as an index of `X`, to pick the rows."""
    return call.gave(y == label)


@mistake
def labels_not_rows(call, X, y, label):
    """These are the labels. Make the mask from `y`, but pick the rows from `X`."""
    return call.gave(y[y == label])


@mistake
def label_as_index(call, X, y, label):
    """You use the label as the index of a row. Compare `y` with the label, to find the rows that
    have it."""
    return call.gave(X[label])


@mistake
def other_species(call, X, y, label):
    """These are the rows of all the other species. Compare with `==`."""
    return call.gave(X[y != label])


@mistake
def mask_from_table(call, X, y, label):
    """You look for the label among the measurements. The labels are in `y`, so make the mask from
    `y`."""
    return call.gave(X[label == X])
