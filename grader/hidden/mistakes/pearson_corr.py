"""Mistakes in `pearson_corr`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def no_centring(call, x, y):
    """The means are not subtracted everywhere. Use dx and dy, not x and y, in the top and in the
    bottom of the fraction."""
    dx, dy, size = x - x.mean(), y - y.mean(), np.linalg.norm
    bottoms = [size(a) * size(b) for a in (x, dx) for b in (y, dy)]
    return any(call.gave(top / bottom) for top in (x @ y, dx @ dy) for bottom in bottoms[:3]) or (
        call.gave(x @ y / bottoms[3])
    )


@mistake
def misplaced_sum(call, x, y):
    """The bottom of the fraction is put together wrongly. Add up the squares of dx. Add up the
    squares of dy. Multiply the two sums, and take the square root."""
    dx, dy = x - x.mean(), y - y.mean()
    a, b = dx @ dx, dy @ dy
    squares = (dx**2 @ dy**2, a + b, (a**0.5 + b**0.5) ** 2)
    return any(call.gave(dx @ dy / square**0.5) for square in squares)


@mistake
def ranks(call, x, y):
    """This is the correlation of the ranks (Spearman's), or of the sorted values. Use the values
    themselves, and keep each x with its own y."""
    pairs = ([x.argsort().argsort(), y.argsort().argsort()], [np.sort(x), np.sort(y)])
    return any(call.gave(np.corrcoef(*pair)[0, 1]) for pair in pairs)
