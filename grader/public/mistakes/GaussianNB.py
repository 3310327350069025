"""Mistakes in `GaussianNB`."""

import numpy as np

from iriskit.suite import mistake
from public.mistakes import models
from public.mistakes.models import training
from public.mistakes.signs import all_calls_like, class_sizes, has_one_number_a_row


def options(call):
    return {"smoothing": 1e-9, "priors": None} | call.earlier[0].kwargs


def _sizes(call):
    return class_sizes(training(call)[1])


def _variances(call):
    return call.expected - options(call)["smoothing"]


def _priors(call):
    given = options(call)["priors"]
    return _sizes(call) / _sizes(call).sum() if given is None else np.array(given)


@mistake(on="priors_")
def given_priors_ignored(call):
    """The priors that were given are ignored. Use the class shares only when `priors` is None."""
    return call.gave(_sizes(call) / _sizes(call).sum())


@mistake(on="means_")
def label_as_row_number(call):
    """`X[label]` is the one row with that number. To get all rows of a class, write
    `X[y == label]`."""
    X, y = training(call)
    if y.dtype.kind != "i" or y.min() < 0 or y.max() >= len(X):
        return None
    rows = X[np.unique(y)]
    means = rows.mean(axis=1, keepdims=True)
    return any(map(call.gave, (rows, means, means.ravel(), means * np.ones(X.shape[1]))))


@mistake(on="means_ vars_")
def pooled(call):
    """Every class gets the same numbers. Work them out for each class, from the rows of that class
    only."""
    is_table = call.actual.shape == call.expected.shape and len(call.actual) > 1
    return np.allclose(call.actual, call.actual[0]) if is_table else None


@mistake(on="means_ vars_")
def no_axis(call):
    """Each class gets one number for all its features together. Give `axis=0`, to get one number
    for each feature."""
    return has_one_number_a_row(call)


@mistake(on="vars_")
def ddof(call):
    """You divided by n - 1; this exercise uses n."""
    sizes = _sizes(call)[:, None]
    return call.gave(_variances(call) * sizes / (sizes - 1) + options(call)["smoothing"])


@mistake(on="vars_")
def deviation_for_variance(call):
    """These are standard deviations. The variance is their square."""
    return call.gave(np.sqrt(_variances(call)) + options(call)["smoothing"])


@mistake(on="vars_")
def no_smoothing(call):
    """`smoothing` is not added to `vars_`. Add it to every variance."""
    return np.allclose(call.actual, _variances(call), rtol=1e-13, atol=1e-15)


@mistake(on="vars_")
def fixed_smoothing(call):
    """Your code always adds {} to the variances. Keep the `smoothing` that `__init__` is given, and
    add that."""

    def added(each):
        return each.actual - _variances(each)

    calls = [each for each in call.history if each.step == "vars_" and each.has_expected_form]
    amount = added(call).mean()
    is_fixed = all(np.allclose(added(each), amount, rtol=1e-3, atol=1e-14) for each in calls)
    has_other_smoothings = len({options(each)["smoothing"] for each in calls}) > 1
    return f"{amount:.3g}" if is_fixed and has_other_smoothings else None


@mistake(on="vars_")
def scaled_smoothing(call):
    """`smoothing` is multiplied by the largest variance of the features, as scikit-learn does.
    Here, add it just as it is."""
    largest = training(call)[0].var(axis=0).max()
    return call.gave(_variances(call) + options(call)["smoothing"] * largest)


@mistake(on="vars_")
def other_smoothing(call):
    """`smoothing` is not simply added: it is multiplied, squared, or used as the lowest variance.
    Add it, as it is, to every variance."""
    plain, smoothing = _variances(call), options(call)["smoothing"]
    guesses = [plain.clip(smoothing), plain * (1 + smoothing), (plain**0.5 + smoothing) ** 2]
    guesses += [
        np.where(plain > 1e-12, plain, smoothing),
        plain + smoothing**2,
        plain + 2 * smoothing,
    ]
    return any(map(call.gave, guesses)) or None


@mistake(on="log_joint")
def prior_left_out(call):
    """The logarithm of the prior is not added."""
    return call.gave(call.expected - np.log(_priors(call)))


@mistake(on="log_joint")
def prior_not_logged(call):
    """The prior is added or multiplied in the wrong way. Add its logarithm."""
    density, priors = call.expected - np.log(_priors(call)), _priors(call)
    return any(map(call.gave, (density + priors, density * priors, density * np.log(priors))))


@mistake(on="log_joint")
def prior_for_each_feature(call, X):
    """The logarithm of the prior is added once for each feature. Add it only once, after the
    sum."""
    return call.gave(call.expected + (X.shape[1] - 1) * np.log(_priors(call)))


@mistake(on="log_joint")
def rounded_pi(call, X):
    """Your code uses {} for pi, which has too few digits. Use `np.pi`."""
    pi = np.pi * np.exp(-2 * np.mean(call.actual - call.expected) / X.shape[1])
    spellings = ("3.14", "3.141", "3.142", "3.1415", "3.1416", "3.14159", "3.141592")
    return next((text for text in spellings if abs(float(text) - pi) < 2e-7), None)


@mistake(on="log_joint")
def two_pi_left_out(call, X):
    """The 2 * pi is missing, or it is not counted once for each feature. That changes no
    prediction, but the statement asks for every term."""
    terms = (X.shape[1] * np.log(2 * np.pi), (X.shape[1] - 1) * np.log(2 * np.pi))
    return any(call.gave(call.expected + term / 2) for term in (*terms, X.shape[1] * np.log(2)))


@mistake(on="log_joint")
def normalised(call):
    """Your code subtracts a number from each row, as one does to get probabilities that add up to
    1. Return the scores as they are."""
    top = call.expected.max(axis=1, keepdims=True)
    evidence = np.logaddexp.reduce(call.expected, axis=1, keepdims=True)
    return call.gave(call.expected - evidence) or call.gave(call.expected - top)


@mistake(on="log_joint")
def underflow(call):
    """Your code works out a density, or a product of densities, and takes the logarithm afterwards.
    Here that number is too small or too large for a float. Add up logarithms from the start, with
    no `exp` and no product."""
    if call.reply.error:
        return call.raised("math domain|positive input") if call.expected.min() < -700 else None
    return (np.isinf(call.actual).any() and (abs(call.expected[call.wrong]) > 700).all()) or None


@mistake(on="log_joint")
def density_floor(call):
    """An epsilon or a lowest value keeps small densities away from 0, so all unlikely rows get the
    same score. Write the logarithm of the density directly, as the statement does. Then you need
    neither."""
    if not call.wrong.any():
        return None
    actual, expected = call.actual[call.wrong], call.expected[call.wrong]
    calls = [each for each in all_calls_like(call) if each.has_expected_form]
    is_only_far = all((each.expected[each.wrong] < -8).all() for each in calls)
    is_capped = expected.max() < -100 and (actual / expected).max() < 0.9
    is_too_high = np.isfinite(actual).all() and (actual > expected).all()
    return (is_too_high and (is_capped or (is_only_far and not call.wrong.all()))) or None


MISTAKES = [
    *models.MISTAKES,
    given_priors_ignored,
    label_as_row_number,
    pooled,
    no_axis,
    ddof,
    deviation_for_variance,
    no_smoothing,
    fixed_smoothing,
    scaled_smoothing,
    other_smoothing,
    prior_left_out,
    prior_not_logged,
    prior_for_each_feature,
    rounded_pi,
    two_pi_left_out,
    normalised,
    underflow,
    density_floor,
]
