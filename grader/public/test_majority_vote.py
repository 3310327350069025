import numpy as np

from iriskit.suite import method, mistake
from public.votes import *  # noqa: F403

CLEAR = np.array([[2, 0, 2, 1, 2], [1, 0, 0, 2, 0], [0, 2, 1, 1, 1], [1, 0, 1, 2, 1]])
TIED = np.array([[2, 1, 2, 1, 0], [0, 2, 2, 0, 1], [0, 2, 1, 1, 2]])


@mistake
def wrong_axis(call, labels, n_classes):
    """You vote down the columns, or over the whole table. Each row is one vote."""
    shapes = {(), labels.shape[1:], (n_classes,)} - {labels.shape[:1]}
    return call.actual.shape in shapes or None


@mistake
def last_class_left_out(call, labels, n_classes):
    """The last class can never win. Check where your range or slice over the classes ends."""
    others = [[label for label in row if label < n_classes - 1] for row in labels.tolist()]
    return call.gave([max(sorted(row), key=row.count, default=0) for row in others])


def elects(answer, labels, n_classes, winners):
    call = answer(labels, n_classes)
    call.facts["votes"] = labels
    call.equals(winners)


def test_values(answer):
    elects(answer, CLEAR, 3, [2, 0, 1, 1])


def test_values_without_a_majority(answer):
    elects(answer, np.array([[1, 3, 0, 3, 2], [2, 0, 1, 3, 0], [3, 2, 1, 0, 2]]), 4, [3, 0, 2])


def test_ties(answer):
    elects(answer, TIED, 3, [1, 0, 1])


def test_shapes(answer):
    elects(answer, CLEAR[:1], 3, [2])
    elects(answer, np.array([[7], [0], [4]]), 9, [7, 0, 4])


def test_method(answer):
    call, _ = method.reading(answer, CLEAR, 3, steps=False)
    method.require_function(answer, call, "bincount")


def test_unchanged(answer):
    answer(CLEAR, 3)
    answer.require_unchanged_inputs()
