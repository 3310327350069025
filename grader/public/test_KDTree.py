import numpy as np

from iriskit.suite import mistake
from public.neighbours import *  # noqa: F403
from public.neighbours import picks_nearest

X = np.array([[0.0, 0], [3, 4], [1, 0], [8, 1], [5, 7], [2, 9]])
POINTS = np.array([[0.0, 1], [7, 5]])


@mistake(on="dists")
def no_root(call):
    """These are the squared distances. Take the root before you return them."""
    return call.gave(call.expected**2)


@mistake(on="dists")
def unsorted(call):
    """The right neighbours are found, but they don't come nearest first."""
    return np.allclose(np.sort(call.actual, axis=1), call.expected)


@mistake(on="dists")
def parts_swapped(call):
    """The indices come first. Return (dists, indices)."""
    return call.gave(call.facts["all"].argsort(axis=1)[:, : call.expected.shape[1]])


@mistake(on="dists")
def pruned_too_much(call):
    """Real neighbours are found, but nearer ones are missed. Search the far half too whenever you
    have fewer than k, or its plane is nearer than your k-th best; and compare distances with
    distances, or squares with squares. Check too that no point is lost at a split."""
    gaps = abs(call.actual[:, :, None] - call.facts["all"][:, None, :]).min(axis=2)
    is_real = (gaps < 1e-6) | np.isinf(call.actual)
    return (is_real.all() and (call.actual >= call.expected - 1e-6).all()) or None


@mistake(on="indices")
def positions_in_tree(call):
    """The distances are right, but the indices are not rows of X. Carry the original row numbers
    along when you sort or split."""
    return call.has_failed or None


@mistake(on="query dists")
def too_few_found(call):
    """Fewer than k neighbours are found. Never skip a half while you have fewer than k."""
    if call.reply.error:
        return call.raised("inhomogeneous|could not broadcast")
    return min(map(len, call.reply.value)) < call.args[1] or None


@mistake
def endless_split(call):
    """Splitting by value never ends when many points are equal. Split by position."""
    return call.raised("^RecursionError") if len(np.unique(call.args[0], axis=0)) < 5 else None


def judge(call, X, points, k):
    dists = np.array([np.linalg.norm(X - point, axis=1) for point in points])
    found_dists, found_indices = call.parts("dists", "indices")
    call.facts["all"] = dists
    found_dists.equals(np.sort(dists, axis=1)[:, :k], floor=2e-6)
    picks_nearest(found_indices, dists, k, slack=1e-6)


def finds(answer, X, points, *ks):
    tree = answer.build(X)
    for k in ks:
        judge(tree.call("query", points, k), X, points, k)


def test_values(answer):
    finds(answer, X, POINTS, 2)


def test_values_larger(answer):
    rng = np.random.default_rng(0)
    finds(answer, rng.random((300, 2)), rng.random((30, 2)), 3)


def test_shapes(answer):
    finds(answer, X, POINTS[:1], 1, 6)
    finds(answer, X[:1, :1], POINTS[:, :1], 1)


def test_duplicates(answer):
    finds(answer, np.tile(X[:2], (100, 1)), POINTS, 3)


def test_unchanged(answer):
    answer.build(X).call("query", POINTS, 2)
    answer.require_unchanged_inputs()
