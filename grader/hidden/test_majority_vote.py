from hidden import draw
from public.test_majority_vote import elects


def agrees(answer, labels, n_classes):
    elects(answer, labels, n_classes, draw.tallies(labels).argmax(axis=1))


def test_values(answer, rng):
    agrees(answer, draw.votes(rng, 5, 5, 3, tied=False), 3)


def test_values_many_rows(answer, rng):
    agrees(answer, draw.votes(rng, 60, 7, 4, tied=False), 4)


def test_ties(answer, rng):
    agrees(answer, draw.votes(rng, 40, 4, 3, tied=True), 3)
    # Small integers sit in a set in order; larger ones don't.
    agrees(answer, draw.votes(rng, 60, 3, 40, tied=True), 40)


def test_shapes(answer, rng):
    for rows, k, n_classes in [(1, 5, 3), (6, 1, 4), (3, 3, 1), (8, 3, 12)]:
        agrees(answer, draw.votes(rng, rows, k, n_classes, tied=False), n_classes)
    agrees(answer, draw.votes(rng, 6, 3, 2, tied=False) * 299, 400)
    agrees(answer, (rng.random((8, 520)) < 0.6).astype(int), 2)
    for (labels,) in draw.orders(draw.votes(rng, 8, 5, 3, tied=False)):
        agrees(answer, labels, 3)
