"""Mistakes in `decision_map`."""

import numpy as np

from hidden import draw
from iriskit.suite import mistake
from public.mistakes.signs import fails


def _at(call, steps, bounds=None, k=None, is_transposed=False):
    X, y, given_k, given_bounds, *_ = call.args
    x_min, x_max, y_min, y_max = bounds or given_bounds
    xs, ys = np.meshgrid(x_min + steps * (x_max - x_min), y_min + steps * (y_max - y_min))
    dists = draw.distances(X, np.column_stack([xs.ravel(), ys.ravel()]))
    votes = y[np.argsort(dists, axis=1)[:, : k or given_k]]
    labels = draw.tallies(votes).argmax(axis=1).reshape(xs.shape)
    return call.gave(labels.T if is_transposed else labels)


def _centres(call):
    return (np.arange(len(call.expected)) + 0.5) / len(call.expected)


@mistake
def edges_for_centres(call):
    """You predict at the edges or corners of the cells. Predict at their centres: the first is half
    a cell from the edge."""
    n = len(call.expected)
    return any(_at(call, steps) for steps in (np.linspace(0, 1, n), np.arange(n) / n))


@mistake
def transposed_edges(call):
    """There are two mistakes. (1) Your rows should be your columns. (2) You predict at the edges of
    the cells. Predict at their centres: the first is half a cell from the edge."""
    return _at(call, np.linspace(0, 1, len(call.expected)), is_transposed=True)


@mistake
def bounds_misread(call, X, y, k, bounds, *_):
    """The bounds are read in another order. They are (x_min, x_max, y_min, y_max)."""
    orders = ([0, 2, 1, 3], [2, 3, 0, 1], [0, 1, 0, 1])
    return any(_at(call, _centres(call), [bounds[i] for i in order]) for order in orders)


@mistake
def square_cells(call, X, y, k, bounds, *_):
    """One cell size is used for both directions. Work out the width and the height of a cell
    separately."""
    left, right, low, high = bounds
    guesses = ([left, right, low, low + right - left], [left, left + high - low, low, high])
    shift = (right - left - high + low) / (2 * len(call.expected))
    guesses += ([left, right, low + shift, high + shift], [left - shift, right - shift, low, high])
    return any(_at(call, _centres(call), guess) for guess in guesses)


@mistake
def float_step(call, X, y, k, bounds, resolution=55):
    """There is one cell too many. With a step that is a float, rounding can make `np.arange` give
    one more value. Count the cells with whole numbers."""
    sizes = "|".join(
        str(resolution * resolution + extra) for extra in (resolution, 2 * resolution + 1)
    )
    return call.raised(rf"size ({sizes}) into|index {resolution} is out")


@mistake
def whole_number_bounds(call, X, y, k, bounds, *_):
    """Only bounds that are whole numbers go wrong. Your code keeps the centres in an array of
    integers, which cuts off their fractions."""
    return isinstance(bounds[0], int) if fails(call) else None


@mistake
def k_ignored(call):
    """`k` is not passed to `knn_predict`, so a fixed number of neighbours votes."""
    return any(_at(call, _centres(call), k=k) for k in (1, 3, 5))
