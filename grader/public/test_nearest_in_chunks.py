import numpy as np

from iriskit.result import Cause
from iriskit.suite import method, mistake
from public.neighbours import *  # noqa: F403
from public.neighbours import picks_nearest

TRAIN = np.array([[0.0], [200], [90], [31], [140]])
TEST = np.array([[10.0], [250], [100]])
TOO_MUCH = Cause(
    "memory_limit",
    "A chunk is larger than `max_bytes` allows, or has an axis for the features, or all chunks "
    "stay alive: a slice such as `[:, :k]` keeps the whole array that it was cut from.",
)


@mistake
def wraps_around(call, X_train, X_test, k, max_bytes):
    """Only uint8 input goes wrong: its differences and squares wrap around at 256. Convert both
    inputs to floats before any arithmetic."""
    return (call.has_failed and X_train.dtype == np.uint8) or None


@mistake
def last_chunk_lost(call, X_train, X_test, k, max_bytes):
    """The rows after the last full chunk are left out."""
    done = len(X_test) - len(X_test) % (max_bytes // (8 * len(X_train)))
    is_start_right = np.array_equal(call.actual[:done], call.expected[:done])
    return (done < len(X_test) and is_start_right and not call.actual[done:].any()) or None


@mistake
def empty_chunk(call):
    """The chunk size comes out as 0. `max_bytes` may hold just one row of distances."""
    return call.raised("arg 3 must not be zero|ZeroDivision|sections must be larger")


def judge(call, X_train, X_test, k):
    dists = np.array([np.linalg.norm(X_train - row, axis=1) for row in X_test.astype(float)])
    picks_nearest(call, dists, k, slack=1e-6)


def finds(answer, X_train, X_test, k, max_bytes):
    judge(answer(X_train, X_test, k, max_bytes), X_train, X_test, k)


def stays_within(answer, X_train, X_test, k, max_bytes):
    call, _ = method.reading(answer, X_train, X_test, k, max_bytes, steps=False, memory=True)
    # A result that is joined from pieces exists twice for a moment.
    given = 8 * (X_train.size + X_test.size + 2 * len(X_test) * k)
    method.limit_memory(call, given + 8 * max_bytes, "8 * max_bytes", TOO_MUCH)
    return call


def test_values(answer):
    finds(answer, TRAIN, TEST, 3, 120)


def test_chunks(answer):
    finds(answer, TRAIN, TEST, 2, 40)
    finds(answer, TRAIN, TEST, 2, 80)
    finds(answer, TRAIN, TEST, 5, 10**6)


def test_pixels(answer):
    finds(answer, TRAIN.astype(np.uint8), TEST.astype(np.uint8), 3, 120)


def test_method(answer):
    rng = np.random.default_rng(0)
    stays_within(answer, rng.random((500, 16)), rng.random((1500, 16)), 3, 200_000)


def test_unchanged(answer):
    answer(TRAIN, TEST, 2, 80)
    answer.require_unchanged_inputs()
