import numpy as np


def stratified_split(y, train_fraction, seed):
    np.random.seed(seed)
    mask = np.zeros(len(y), dtype=bool)
    for c in np.unique(y):
        rows = np.flatnonzero(y == c)
        n = round(train_fraction * len(rows))
        mask[np.random.choice(rows, n, replace=False)] = True
    return np.flatnonzero(mask), np.flatnonzero(~mask)


def confusion_matrix(y_true, y_pred, n_classes):
    M = np.zeros((n_classes, n_classes), dtype=int)
    for i in range(len(y_true)):
        M[y_true[i], y_pred[i]] += 1
    return M
