"""Mistakes in `feature_separation`."""

import numpy as np

from iriskit.suite import mistake


@mistake
def equal_classes_assumed(call, X, y):
    """Your code treats the classes as equally large. The overall mean is the mean of all rows, not
    of the class means. And each class is weighted by its own count."""
    sizes = np.bincount(y)[:, None]
    means = np.array([X[y == label].mean(axis=0) for label in range(len(sizes))])
    centres = (X.mean(axis=0), means.mean(axis=0))
    return any(
        call.gave((weight * (means - centre) ** 2).sum(0) / ((X - other) ** 2).sum(0))
        for weight in (sizes, sizes.mean(), sizes[0])
        for centre in centres
        for other in centres
    )
