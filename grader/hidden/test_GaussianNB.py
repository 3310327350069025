import itertools

import numpy as np

from hidden import draw
from iriskit.suite import mistake


def _terms(call, X):
    """The log prior, and for each row, class and feature, the pieces of the log density."""
    X_train, y = call.earlier[-1].args
    groups = [X_train[y == label] for label in np.unique(y)]
    options = {"smoothing": 1e-9, "priors": None} | call.earlier[0].kwargs
    shares = [len(rows) / len(y) for rows in groups]
    variances = np.array([rows.var(axis=0) for rows in groups]) + options["smoothing"]
    offsets = X[:, None] - np.array([rows.mean(axis=0) for rows in groups])
    return np.log(shares if options["priors"] is None else options["priors"]), offsets, variances


@mistake(on="log_joint")
def wrong_density(call, X):
    """The log density has a slip in {}. Compare it with the statement, term by term."""
    prior, offsets, var = _terms(call, X)
    log, tau = np.log, 2 * np.pi
    scale, exponent = -0.5 * log(tau * var), -(offsets**2) / (2 * var)
    scales = [0 * var, 2 * scale, -scale, -0.5 * log(tau) + 0 * var, -0.5 * log(tau * var**0.5)]
    scales += [-0.5 * log(tau * var**2), -0.5 * log(tau) - log(var), scale / log(10)]
    exponents = [2 * exponent, -exponent, exponent * var**0.5, exponent / var, exponent * var**2]
    exponents += [exponent * var, exponent / 2, -abs(offsets) / (2 * var), -offsets / (2 * var)]
    guesses = {
        "its term log(2 * pi * var)": [(each, exponent) for each in scales],
        "its term (x - mean) ** 2 / (2 * var)": [(scale, each) for each in exponents],
        "its use of `vars_`, which are variances, not deviations": list(
            itertools.product(scales[4:7], exponents[2:4])
        ),
    }
    fitting = (
        words
        for words, pairs in guesses.items()
        if any(call.gave(prior + (a + b).sum(axis=2)) for a, b in pairs)
    )
    return next(fitting, False)


@mistake(on="log_joint")
def features_not_summed(call, X):
    """The log densities of the features should be added up: not averaged, multiplied or left."""
    prior, offsets, var = _terms(call, X)
    each = -0.5 * np.log(2 * np.pi * var) - offsets**2 / (2 * var)
    totals = (
        each.mean(axis=2),
        each.prod(axis=2),
        np.logaddexp.reduce(each, axis=2),
        each[..., -1],
    )
    return any(call.gave(prior + total) for total in totals)


@mistake(on="log_joint predict")
def other_priors(call, X):
    """The priors are left out here, or the class shares stand in for those that were given."""
    _, offsets, var = _terms(call, X)
    density = (-0.5 * np.log(2 * np.pi * var) - offsets**2 / (2 * var)).sum(axis=2)
    classes, sizes = np.unique(call.earlier[-1].args[1], return_counts=True)
    scores = [density, density + np.log(sizes / sizes.sum())]
    if call.member == "predict":
        scores = [classes[score.argmax(axis=1)] for score in scores]
    return any(map(call.gave, scores))


@mistake(on="predict")
def least_likely(call, X):
    """This is the least likely class. The largest `log_joint` wins."""
    prior, offsets, var = _terms(call, X)
    scores = prior - (0.5 * np.log(var) + offsets**2 / (2 * var)).sum(axis=2)
    return call.gave(np.unique(call.earlier[-1].args[1])[scores.argmin(axis=1)])


@mistake(on="predict")
def predict_underflow(call, X):
    """`predict` leaves the logarithms, so far from every class all scores round to 0 and the first
    class wins. Compare the values of `log_joint` directly."""
    _, offsets, var = _terms(call, X)
    is_far = (offsets**2 / (2 * var) + 0.5 * np.log(2 * np.pi * var)).sum(axis=2).min(axis=1) > 700
    first = np.unique(call.earlier[-1].args[1])[0]
    return call.gave(np.where(is_far, first, call.expected))


@mistake(on="predict")
def labels_cut(call):
    """The labels are cut short: they went into an array that was made for shorter strings."""
    pairs = zip(call.actual.tolist(), call.expected.tolist(), strict=True)
    return all(right.startswith(mine) for mine, right in pairs)


def matches(model, truth, queries, floor=1e-6, **facts):
    for name in ("classes_", "priors_", "means_", "vars_"):
        call = model.read(name)
        call.facts.update(facts)
        call.equals(getattr(truth, name), floor=1e-11 if name == "vars_" else 1e-9)
    for name in ("log_joint", "predict"):
        call = model.call(name, queries)
        call.facts.update(facts)
        call.equals(getattr(truth, name)(queries), floor)


def agrees(answer, reference, X, y, queries, floor=1e-6, **options):
    matches(answer.build(**options).fit(X, y), reference(**options).fit(X, y), queries, floor)


def scene(rng, sizes, columns, names=None, n_queries=30):
    X, y = draw.classes(rng, sizes, columns, names)
    return X, y, draw.normal(rng, X.mean(axis=0), 0.7, (n_queries, columns))


def test_values(answer, reference, rng):
    agrees(answer, reference, *scene(rng, [12, 30, 20], 4, n_queries=60))


def test_values_on_iris(answer, reference, rng, iris):
    X, y = iris
    train = rng.permutation(150)[:110]
    # To setosa, a large virginica is a far outlier, and those belong to another check.
    is_near = reference().fit(X[train], y[train]).log_joint(X).min(axis=1) > -500
    agrees(answer, reference, X[train], y[train], rng.permutation(X[is_near])[:12])


def test_options(answer, reference, rng):
    agrees(answer, reference, *scene(rng, [4, 6], 2), smoothing=0.25, priors=[0.8, 0.2])
    agrees(answer, reference, *scene(rng, [5, 6, 7], 3), priors=np.array([0.6, 0.1, 0.3]))
    X, y, queries = scene(rng, [8, 9], 2)
    agrees(answer, reference, X * 1e-4, y, queries * 1e-4, smoothing=0.0)


def test_labels(answer, reference, rng):
    for names in ([-4, 9, 1000], ["a", "rose", "wild iris"]):
        agrees(answer, reference, *scene(rng, [7, 6, 8], 2, names))


def test_extremes(answer, reference, rng):
    X, y, queries = scene(rng, [9, 8], 2, n_queries=4)
    # The second class is far the wider, so it wins every outlier.
    X[y == 1] *= 20
    agrees(answer, reference, X, y, queries + 5000)
    X, y, _ = scene(rng, [5, 6], 1000)
    agrees(answer, reference, X * 5, y, X[[0, y.argmin()]] * 5 + 0.1)
    X, y, queries = scene(rng, [6, 5], 3, n_queries=4)
    X[:, 1] = queries[:, 1] = 2.0
    # Dividing by a variance of 1e-9 magnifies rounding, in some right formulas more than in others.
    agrees(answer, reference, X, y, queries, floor=1e-4)


def test_shapes(answer, reference, rng):
    agrees(answer, reference, *scene(rng, [4, 5], 1, n_queries=1))
    agrees(answer, reference, *scene(rng, [5], 2, n_queries=2))
    agrees(answer, reference, *scene(rng, [1, 5, 4], 3, n_queries=3), smoothing=0.5)
    for X, y, queries in draw.orders(*scene(rng, [5, 4], 2, n_queries=3)):
        agrees(answer, reference, X, y, queries)


def test_state(answer, reference, rng):
    X, y, queries = scene(rng, [5, 8], 2, n_queries=3)
    truth = reference().fit(X, y)
    for sizes, columns in [([7, 4], 2), ([4, 4, 4], 3)]:
        other_X, other_y, other_queries = scene(rng, sizes, columns, n_queries=3)
        model = answer.build().fit(other_X, other_y)
        model.call("predict", other_queries)
        matches(model.fit(X, y), truth, queries)
    model = answer.build().fit(X, y)
    answer.build(smoothing=2.0, priors=[0.2, 0.3, 0.5]).fit(other_X, other_y)
    matches(model, truth, queries, shared=True)
