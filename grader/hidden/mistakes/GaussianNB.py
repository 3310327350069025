"""Mistakes in `GaussianNB`."""

import itertools

import numpy as np

from iriskit.suite import mistake
from public.mistakes.GaussianNB import options
from public.mistakes.models import training


def _has_a_wrong_attribute(call):
    """If so, that explains the scores better than any guess at their formula."""
    return any(
        each.has_failed and each.args is None and each.has_expected_form for each in call.history
    )


def _terms(call, X):
    """The log prior, and for each row, class and feature, the pieces of the log density."""
    X_train, y = training(call)
    groups = [X_train[y == label] for label in np.unique(y)]
    smoothing, priors = options(call)["smoothing"], options(call)["priors"]
    shares = [len(rows) / len(y) for rows in groups]
    variances = np.array([rows.var(axis=0) for rows in groups]) + smoothing
    offsets = X[:, None] - np.array([rows.mean(axis=0) for rows in groups])
    return np.log(shares if priors is None else priors), offsets, variances


def _log_densities(offsets, var):
    return -0.5 * np.log(2 * np.pi * var) - offsets**2 / (2 * var)


@mistake(on="log_joint")
def brackets_in_density(call, X):
    """Brackets are missing around `2 * var`. Without them, Python divides by 2 and then multiplies
    by var."""
    prior, offsets, var = _terms(call, X)
    return call.gave(prior - (0.5 * np.log(2 * np.pi * var) + offsets**2 / 2 * var).sum(axis=2))


@mistake(on="log_joint")
def wrong_density(call, X):
    """The formula has a mistake in {}. Compare it with the statement, one term at a time, and check
    the brackets."""
    if _has_a_wrong_attribute(call):
        return None
    prior, offsets, var = _terms(call, X)
    log, tau = np.log, 2 * np.pi
    scale, exponent = -0.5 * log(tau * var), -(offsets**2) / (2 * var)
    scales = [0 * var, 2 * scale, -scale, -0.5 * log(tau) + 0 * var, -0.5 * log(tau * var**0.5)]
    scales += [-0.5 * log(tau * var**2), -0.5 * log(tau) - log(var), scale / log(10)]
    exponents = [2 * exponent, -exponent, exponent * var**0.5, exponent / var]
    exponents += [exponent * var, exponent / 2, -abs(offsets) / (2 * var), -offsets / (2 * var)]
    guesses = {
        "the term log(2 * pi * var)": [(each, exponent) for each in scales],
        "the term (x - mean) ** 2 / (2 * var)": [(scale, each) for each in exponents],
        "its use of `vars_`, which holds variances, not standard deviations": list(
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
    """The terms of all features should be added up. Your code takes their mean or their product, or
    keeps only one."""
    prior, offsets, var = _terms(call, X)
    each = _log_densities(offsets, var)
    totals = (
        each.mean(axis=2),
        each.prod(axis=2),
        np.logaddexp.reduce(each, axis=2),
        each[..., -1],
    )
    return any(call.gave(prior + total) for total in totals)


@mistake(on="log_joint predict")
def other_priors(call, X):
    """The priors are left out here, or the class shares are used in place of the priors that were
    given."""
    _, offsets, var = _terms(call, X)
    density = _log_densities(offsets, var).sum(axis=2)
    classes, sizes = np.unique(training(call)[1], return_counts=True)
    scores = [density, density + np.log(sizes / sizes.sum())]
    if call.member == "predict":
        scores = [classes[score.argmax(axis=1)] for score in scores]
    return any(map(call.gave, scores))


@mistake(on="log_joint")
def smoothing_not_used(call, X):
    """The scores are worked out without the `smoothing` that was given. Keep it in `__init__`, and
    add it to every variance."""
    if _has_a_wrong_attribute(call):
        return None
    prior, offsets, var = _terms(call, X)
    var = var - options(call)["smoothing"]
    scores = prior + _log_densities(offsets, var).sum(axis=2)
    return call.gave(scores) or None


@mistake(on="predict")
def least_likely(call, X):
    """This is the least likely class. The class with the largest `log_joint` should win."""
    prior, offsets, var = _terms(call, X)
    scores = prior + _log_densities(offsets, var).sum(axis=2)
    return call.gave(np.unique(training(call)[1])[scores.argmin(axis=1)])


@mistake(on="predict")
def predict_underflow(call, X):
    """`predict` turns the scores into probabilities. For a row far from every class, those all
    round to 0, and the first class wins. Compare the values of `log_joint` directly."""
    _, offsets, var = _terms(call, X)
    is_far = _log_densities(offsets, var).sum(axis=2).max(axis=1) < -700
    first = np.unique(training(call)[1])[0]
    return call.gave(np.where(is_far, first, call.expected))


@mistake(on="predict")
def labels_cut(call):
    """The labels are cut short. They went into an array that was made for shorter strings."""
    if call.actual.dtype.kind != "U":
        return None
    pairs = zip(call.actual.tolist(), call.expected.tolist(), strict=True)
    return all(right.startswith(mine) for mine, right in pairs)
