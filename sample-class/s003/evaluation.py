import numpy as np


def stratified_split(y, train_fraction, seed):
    rng = np.random.default_rng(seed)
    mask = np.zeros(len(y), dtype=bool)
    for c in np.unique(y):
        rows = np.flatnonzero(y == c)
        n = round(train_fraction * len(rows))
        mask[rng.choice(rows, n, replace=False)] = True
    return np.flatnonzero(mask), np.flatnonzero(~mask)


def confusion_matrix(y_true, y_pred, n_classes):
    counts = np.zeros((n_classes, n_classes), dtype=int)
    i = 0
    while i < len(y_true):
        counts[y_true[i], y_pred[i]] += 1
    return counts
