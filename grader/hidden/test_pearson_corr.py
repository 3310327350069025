import numpy as np

from hidden import draw
from iriskit.suite import method, mistake


def pair(rng, n, slope=1.0):
    x, noise = rng.normal(3, 1, (2, n))
    x[:2] = 1, 5
    return x.round(2), (2 * slope * x + noise).round(2)


@mistake
def no_centring(call, x, y):
    """The means are not subtracted everywhere. Both x and y must be centred, in the top and in the
    bottom of the fraction."""
    dx, dy, size = x - x.mean(), y - y.mean(), np.linalg.norm
    bottoms = [size(a) * size(b) for a in (x, dx) for b in (y, dy)]
    return any(call.gave(top / bottom) for top in (x @ y, dx @ dy) for bottom in bottoms[:3]) or (
        call.gave(x @ y / bottoms[3])
    )


@mistake
def misplaced_sum(call, x, y):
    """The bottom is put together wrongly. Sum the squares of dx, sum those of dy, multiply the two
    sums, and take the root."""
    dx, dy = x - x.mean(), y - y.mean()
    a, b = dx @ dx, dy @ dy
    squares = (dx**2 @ dy**2, a + b, (a**0.5 + b**0.5) ** 2, a * b * b, a * a * b)
    return any(call.gave(dx @ dy / square**0.5) for square in squares)


@mistake
def ranks(call, x, y):
    """This is the correlation of the ranks, or of sorted values. Keep each x with its own y."""
    pairs = ([x.argsort().argsort(), y.argsort().argsort()], [np.sort(x), np.sort(y)])
    return any(call.gave(np.corrcoef(*pair)[0, 1]) for pair in pairs)


def test_values(answer, rng):
    answer.agrees(*pair(rng, 6))
    answer.agrees(*pair(rng, 2, slope=-1))
    for x, y in draw.orders(*pair(rng, 200, slope=-0.3)):
        answer.agrees(x, y)


def test_values_on_iris(answer, rng, iris):
    X = iris[0][rng.permutation(150)[:120]]
    answer.agrees(X[:, 2], X[:, 3])


def test_values_uncorrelated(answer, rng):
    x = np.array([-1.0, 0, 1]) * rng.integers(1, 9)
    answer.agrees(x, x**2)


def test_values_with_touching_ranges(answer, rng):
    x = rng.permutation(5) * 1.0
    answer.agrees(x, x**2 + 4)
    answer.agrees(x**2 + 4, x)


def test_constant(answer, rng):
    x, _ = pair(rng, 8)
    constant = np.full(8, rng.integers(1, 9) / 2)
    for first, second in [(constant, x), (x, -constant), (constant, constant), (x, 0 * constant)]:
        answer.agrees(first, second)
    answer.agrees(x[:1], x[1:2])


def test_offset(answer, rng):
    x, y = pair(rng, 12)
    answer.agrees(x + 1e8, y)
    answer.agrees(x, y - 1e8)
    answer.agrees(x + 1e8, y + 1e8)


def test_scale(answer, rng):
    x, y = pair(rng, 12)
    answer.agrees(x * 1e-6, y)
    answer.agrees(x * 1e-6, y * 1e-6)


def test_method(answer, rng):
    method.forbid_functions(answer, pair(rng, 40), "corrcoef", "cov", "correlation")
