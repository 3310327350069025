import numpy as np

from iriskit.result import Cause
from iriskit.suite import method, mistake
from public.neighbours import *  # noqa: F403
from public.neighbours import picks_nearest

DISTS = np.array([[0.9, 0.4, 0.8, 0.1, 0.7, 0.2], [0.5, 0.6, 0.3, 1.2, 0.0, 1.1]])
FULL_SORT = Cause(
    "full_sort",
    "Sorting all n_train distances does work that is thrown away. Pick the k smallest with "
    "`argpartition`, and sort only those.",
)


@mistake
def pivot_k(call, dists, k):
    """The position given to `argpartition` counts from 0, so position k does not exist when
    k = n_train."""
    return k == dists.shape[1] and call.raised(rf"kth\(={k}\) out of bounds")


@mistake
def wrong_axis(call, dists, k):
    """You work along the wrong axis. Each row is one test point, so its neighbours are along
    axis 1."""
    if call.reply.error:
        return call.raised(rf"out of bounds \({len(dists)}\)") if k <= dists.shape[1] else None
    return call.actual.shape in [(min(k, len(dists)), dists.shape[1]), (k, dists.shape[1])] or None


@mistake
def wrong_pivot(call, dists, k):
    """The chosen columns are in order, but some are not among the k nearest. `argpartition` only
    promises the positions up to the one that you give it, though your own machine may happen to
    sort a short row in full."""
    mine = dists[np.arange(len(dists))[:, None], call.actual]
    is_ordered = call.actual.shape == call.expected.shape and (np.diff(mine) >= 0).all()
    return (is_ordered and not call.wrong[:, 0].any() and call.actual.dtype.itemsize > 1) or None


@mistake
def index_overflow(call):
    """The indices are kept in an 8-bit type, where they wrap around."""
    return call.actual.dtype.itemsize == 1 and call.gave(call.expected.astype(call.actual.dtype))


def finds(answer, dists, k):
    answer(dists, k).then(picks_nearest, dists, k)


def check_method(answer, dists, k):
    call, seen = method.reading(answer, dists, k, steps=False)
    n_train = dists.shape[1]
    for spied in seen.calls:
        shape = spied.shapes[0] if spied.shapes else ()
        if spied.name == "argpartition":
            is_whole = any(np.prod(other) >= n_train for other in spied.shapes[1:])
        elif spied.name == "sorted":
            is_whole = shape[:1] >= (n_train,)
        else:
            is_whole = max(shape, default=0) >= n_train
        if is_whole:
            call.fail("Your code sorts whole rows.", FULL_SORT, spied.where)
    method.require_function(answer, call, "argpartition")


def test_values(answer):
    finds(answer, DISTS, 2)


def test_values_more(answer):
    finds(answer, DISTS, 4)


def test_ends(answer):
    finds(answer, DISTS, 1)
    finds(answer, DISTS[:1], 3)
    finds(answer, DISTS, 6)


def test_ties(answer):
    finds(answer, np.array([[2.0, 1, 1, 3, 1, 2]]), 4)


def test_method(answer):
    check_method(answer, DISTS, 2)


def test_unchanged(answer):
    answer(DISTS, 2)
    answer.require_unchanged_inputs()
