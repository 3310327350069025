"""Naive Bayes. The rules for all exercises are in README.md, beside this file."""

import numpy as np


class GaussianNB:
    """A classifier that takes each feature, within each class, to be normally distributed.

    smoothing is 0 or more. priors is None, or a list or array with one probability for
    each class, in sorted order of the labels. Labels are integers, with gaps, or strings.

    - Stay right for far outliers, for 1,000 features, and for a constant feature.
    - A second fit forgets the first, and two instances share nothing.

    Example: X = [[0], [2], [10], [14]] and y = [5, 5, 8, 8] give classes_ [5, 8],
    priors_ [0.5, 0.5], means_ [[1], [12]] and vars_ about [[1], [4]]. For [[1]],
    log_joint starts with log(0.5) - 0.5 * log(2 * pi) = -1.612, and predict gives [5].
    """

    def __init__(self, smoothing: float = 1e-9, priors: np.ndarray | None = None) -> None:
        raise NotImplementedError

    def fit(self, X: np.ndarray, y: np.ndarray) -> "GaussianNB":
        """Learn from X (n, d) and y (n,), set these arrays, and return self.

        classes_  (n_classes,)    the distinct labels, sorted; the order of the rest
        priors_   (n_classes,)    each class's share of the rows, or priors if given
        means_    (n_classes, d)  the mean of each feature in each class
        vars_     (n_classes, d)  its population variance, plus smoothing
        """
        raise NotImplementedError

    def log_joint(self, X: np.ndarray) -> np.ndarray:
        """Return (n, n_classes): the log prior plus the full log density of each row.

        log(prior) + sum over features of
            -0.5 * log(2 * pi * var) - (x - mean) ** 2 / (2 * var)
        """
        raise NotImplementedError

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return (n,): for each row, the label of the class with the largest log_joint."""
        raise NotImplementedError


class MultinomialNB:
    """Naive Bayes for counts, such as words in a text, with Laplace smoothing.

    X holds counts, as floats. Labels are integers and may have gaps. alpha is above 0.
    Stay right for rows whose counts run into the thousands. A second fit forgets the first.

    Example: X = [[3, 1], [0, 2]], y = [0, 1] and alpha = 1 give log_probs_ =
    log([[4/6, 2/6], [1/4, 3/4]]), and predict([[1, 0]]) gives [0].
    """

    def __init__(self, alpha: float = 1.0) -> None:
        raise NotImplementedError

    def fit(self, X: np.ndarray, y: np.ndarray) -> "MultinomialNB":
        """Learn from X (n, d) and y (n,), set these arrays, and return self.

        classes_    (n_classes,)    the distinct labels, sorted; the order of the rest
        priors_     (n_classes,)    each class's share of the rows
        log_probs_  (n_classes, d)  log((count + alpha) / (total + alpha * d))

        count is a feature's sum over the rows of a class, and total is the sum of
        that class's counts. The logarithm is the natural one.
        """
        raise NotImplementedError

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return (n,): for each row, the label of the class with the largest score.

        score = log(prior) + sum over features of x * log_prob
        """
        raise NotImplementedError
