import numpy as np

from iriskit.suite import mistake

LABELS = np.array([[1, 0, 0], [0, 2, 2], [2, 1, 0], [1, 2, 1]])
DISTS = np.array([[1.0, 4, 4], [2, 3, 3], [5, 1, 2], [8, 2, 5]])


@mistake
def tie_rule(call, labels, dists, n_classes):
    """A tie should go to the smallest of the tied labels."""
    return (call.facts["tied"] and (call.actual >= call.expected).all()) or None


@mistake
def zero_distance(call, labels, dists, n_classes):
    """Only rows with a distance of 0 go wrong. There, just those neighbours vote, one vote each:
    neither infinity nor an epsilon does that."""
    has_zero = (dists == 0).any(axis=1)
    if call.reply.error:
        return has_zero.any() and call.raised("ZeroDivision")
    return (call.wrong.any() and has_zero[call.wrong].all()) or None


@mistake
def zero_spoils_others(call, labels, dists, n_classes):
    """A distance of 0 in one row changes the vote in other rows. Decide row by row."""
    return (call.has_failed and (dists == 0).any() and not call.facts) or None


@mistake
def tiny_as_zero(call, labels, dists, n_classes):
    """A tiny distance is treated like 0, by `isclose`, a threshold or an epsilon."""
    return (call.has_failed and call.facts["tiny"]) or None


def test_values(answer):
    answer(LABELS, DISTS, 3).equals([1, 2, 1, 2])


def test_zeros(answer):
    labels = np.array([[0, 1, 1, 2], [0, 1, 1, 1], [2, 1, 1, 0], [2, 1, 1, 0]])
    dists = np.array([[0.0, 0, 0, 1], [0, 1, 1, 1], [0, 0.5, 0.5, 3], [1, 4, 4, 8]])
    answer(labels, dists, 3).equals([1, 0, 2, 2])


def test_zeros_are_exact(answer):
    call = answer(
        np.array([[1, 0, 0], [1, 0, 0]]), np.array([[0, 1e-13, 1e-13], [1e-13, 1e-12, 1e-12]]), 2
    )
    call.facts["tiny"] = True
    call.equals([1, 1])


def test_ties(answer):
    call = answer(np.array([[2, 1, 1], [0, 2, 2]]), np.array([[2.0, 4, 4], [1, 2, 2]]), 3)
    call.facts["tied"] = True
    call.equals([1, 0])


def test_shapes(answer):
    answer(np.array([[7]]), np.array([[2.0]]), 9).equals([7])


def test_unchanged(answer):
    answer(LABELS, DISTS, 3)
    answer.require_unchanged_inputs()
