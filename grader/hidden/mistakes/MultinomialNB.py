"""Mistakes in `MultinomialNB`."""

import numpy as np

from iriskit.suite import mistake


def _predicts(call, score):
    """`score` turns the log priors and the log_probs_ into the scores that a mistake would give."""
    X, y = call.earlier[-1].args
    classes, sizes = np.unique(y, return_counts=True)
    counts = np.array([X[y == label].sum(axis=0) for label in classes])
    counts += call.earlier[0].kwargs.get("alpha", 1.0)
    log_probs = np.log(counts / counts.sum(axis=1, keepdims=True))
    return call.gave(classes[score(np.log(sizes / len(y)), log_probs).argmax(axis=1)])


@mistake(on="predict")
def prior_left_out(call, X):
    """The logarithm of the prior is missing from the score, or the prior itself is added."""
    return _predicts(call, lambda _, logs: X @ logs.T) or _predicts(
        call, lambda prior, logs: np.exp(prior) + X @ logs.T
    )


@mistake(on="predict")
def counts_ignored(call, X):
    """A feature counts only once, however often it occurs. Multiply each log_prob by its count."""
    return _predicts(call, lambda prior, logs: prior + (X > 0) @ logs.T)
