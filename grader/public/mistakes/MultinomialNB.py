"""Mistakes in `MultinomialNB`."""

import numpy as np

from iriskit.suite import mistake
from public.mistakes import models
from public.mistakes.signs import class_sizes


@mistake(on="log_probs_")
def no_logarithm(call):
    """These are the probabilities themselves. Store their natural logarithms."""
    return call.gave(np.exp(call.expected))


@mistake(on="log_probs_")
def other_base(call):
    """Your logarithm has the base 2 or 10. Use the natural one, `np.log`."""
    if call.actual.shape != call.expected.shape or not np.ptp(call.expected, axis=1).any():
        return None
    # A wrong total only shifts each row, so the base still shows.
    all_gaps = (call.actual * np.log(base) - call.expected for base in (2, 10))
    return any(np.allclose(gaps, gaps[:, :1]) for gaps in all_gaps)


@mistake(on="log_probs_")
def no_smoothing(call):
    """A feature that never occurs in a class gets log(0). Add `alpha` to every count."""
    return np.isinf(call.actual).any() or None


@mistake(on="log_probs_")
def rows_for_counts(call):
    """Your code counts the rows in which a feature occurs. Add up the feature's values instead."""
    X, y = models.training(call)
    smoothed = np.array([(X[y == label] > 0).sum(axis=0) for label in np.unique(y)]) + 1
    sizes = class_sizes(y)[:, None]
    return any(call.gave(np.log(smoothed / n)) for n in (smoothed.sum(1, keepdims=True), sizes + 2))


@mistake(on="log_probs_")
def wrong_total(call):
    """The probabilities of a class do not add up to 1. Divide by that class's own total, plus
    `alpha` for each feature."""
    gaps = call.actual - call.expected
    return np.allclose(gaps, gaps[:, :1]) or np.allclose(np.exp(call.actual).sum(axis=0), 1)


@mistake(on="log_probs_")
def alpha_ignored(call):
    """Your result is right only when `alpha` is 1. Use the `alpha` that was given, in the top and
    in the bottom of the fraction."""
    return (call.has_failed and call.earlier[0].kwargs.get("alpha", 1) != 1) or None


@mistake(on="predict")
def underflow(call, X):
    """Only rows with large counts go wrong. Your code multiplies probabilities, and the product
    rounds to 0. Add their logarithms instead."""
    return (call.has_failed and (X.sum(axis=1)[call.wrong] > 500).all()) or None


MISTAKES = [
    *models.MISTAKES,
    no_logarithm,
    other_base,
    no_smoothing,
    rows_for_counts,
    wrong_total,
    alpha_ignored,
    underflow,
]
