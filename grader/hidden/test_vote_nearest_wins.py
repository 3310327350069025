import numpy as np
import pytest

from hidden import draw
from public.test_vote_nearest_wins import elects


@pytest.fixture
def agrees(answer, reference):
    return lambda labels: elects(answer, labels, reference(labels))


def test_values(agrees, rng):
    agrees(draw.votes(rng, 60, 7, 4, tied=False))


def test_ties(agrees, rng):
    agrees(draw.votes(rng, 80, 7, 4, tied=True))
    agrees(draw.votes(rng, 20, 2, 3, tied=True))


def test_ties_won_by_one_member(agrees, rng):
    # The winner has the nearest member of the two, and otherwise the farthest ones.
    for n_strays, votes in [(0, 6), (1, 3), (3, 2), (5, 9)]:
        row = [*range(2, 2 + n_strays), 0, *[1] * votes, *[0] * (votes - 1)]
        labels = rng.permutation(2 + n_strays)[row]
        agrees(np.array([labels, labels.max() - labels]))


def test_shapes(agrees, rng):
    for rows, k in [(1, 5), (6, 1), (3, 3)]:
        agrees(draw.votes(rng, rows, k, 3, tied=False))
    for (labels,) in draw.orders(draw.votes(rng, 8, 5, 3, tied=False) * 150 + 2):
        agrees(labels)
