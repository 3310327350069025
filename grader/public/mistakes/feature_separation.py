"""Mistakes in `feature_separation`."""

from iriskit.suite import mistake
from public.mistakes.signs import class_sizes


@mistake
def over_within(call):
    """You divide by the sum of squares within the classes. Divide by `total`, which is measured
    from the overall mean."""
    return call.gave(call.expected / (1 - call.expected))


@mistake
def within_share(call):
    """This is the share that lies within the classes. The statement asks for the share between
    them, which is 1 minus that."""
    return call.gave(1 - call.expected)


@mistake
def sum_over_variance(call, X, y):
    """One side of the fraction is a sum, and the other is a mean, such as a variance. Both should
    be sums of squares."""
    return any(call.gave(call.expected * factor) for factor in (len(y), 1 / len(y), len(y) - 1))


@mistake
def unweighted(call, X, y):
    """In `between`, each class's square is not multiplied by the number of rows in that class."""
    sizes = set(class_sizes(y).tolist())
    return call.gave(call.expected / sizes.pop()) if len(sizes) == 1 else None


@mistake
def no_axis(call):
    """All features are added together. Sum with `axis=0`, to keep one number for each feature."""
    return call.actual.shape == ()


@mistake
def one_total(call, X, y):
    """`total` is summed over all features together. Each feature needs its own total."""
    totals = X.var(axis=0)
    return call.gave(call.expected * totals / totals.sum())


@mistake
def epsilon(call, X, y):
    """Only a narrow column is wrong. An epsilon in the divisor spoils it. So does rounding, if you
    square before you subtract the mean."""
    return (call.wrong.any() and (X.std(axis=0)[call.wrong] < 1e-4).all()) or None
