import numpy as np

from iriskit.suite import mistake
from public.votes import *  # noqa: F403

X = np.array([[0.0], [1], [3], [7], [12], [20]])
Y = np.array([1, 0, 0, 2, 2, 1])
QUERIES = np.array([[0.25], [8.5], [19]])
# Each query's training rows, nearest first.
RANKING = np.array([[0, 1, 2, 3, 4, 5], [3, 4, 2, 1, 0, 5], [5, 4, 3, 2, 1, 0]])


@mistake
def k_not_checked(call, X_train, y_train, X_test, k):
    """Nothing refuses {}. Check both ends of 1 <= k <= n_train before anything else, and raise
    `ValueError`."""
    return call.expected_error and ("a k below 1" if k < 1 else "a k above n_train")


@mistake
def valid_k_refused(call, X_train, y_train, X_test, k):
    """A valid k is refused. Both 1 and n_train are allowed, whatever the number of test rows; the
    position given to `argpartition` counts from 0."""
    is_end = k in (1, len(X_train)) or k > len(X_test)
    return (is_end and call.raised(r"^ValueError.*\b(k|kth)\b")) or None


@mistake
def class_index(call, X_train, y_train, X_test, k):
    """This is the winner's position among the sorted classes. Turn it back into the label."""
    return call.gave(np.searchsorted(np.unique(y_train), call.expected))


@mistake
def index_for_label(call, X_train, y_train, X_test, k):
    """These are numbers of training rows. Look their labels up in `y_train` before the vote."""
    pairs = zip(call.actual, call.facts["ranking"][:, :k], strict=True)
    return all(index in nearest for index, nearest in pairs)


def predicts(answer, X_train, y_train, X_test, k, labels, ranking):
    call = answer(X_train, y_train, X_test, k)
    call.facts.update(ranking=ranking, votes=y_train[ranking[:, :k]])
    call.equals(labels)


def test_values(answer):
    predicts(answer, X, Y, QUERIES, 3, [0, 2, 2], RANKING)


def test_values_one_neighbour(answer):
    predicts(answer, X, Y, QUERIES, 1, [1, 2, 1], RANKING)


def test_ties(answer):
    predicts(answer, X, Y, QUERIES, 2, [0, 2, 1], RANKING)
    predicts(answer, X, Y, QUERIES, 4, [0, 0, 2], RANKING)


def test_gaps(answer):
    predicts(answer, X, np.array([5, 3, 3, 40, 40, 5]), QUERIES, 3, [3, 40, 40], RANKING)


def test_shapes(answer):
    predicts(answer, X, Y, QUERIES[:1], 3, [0], RANKING[:1])
    predicts(answer, X[:3], Y[:3], QUERIES[:1], 3, [0], RANKING[:1, :3])


def test_errors(answer):
    answer(X, Y, QUERIES, 0).raises("ValueError")
    answer(X, Y, QUERIES, 7).raises("ValueError")


def test_unchanged(answer):
    answer(X, Y, QUERIES, 3)
    answer.require_unchanged_inputs()
