import numpy as np


def k_nearest(dists, k):
    idx = np.argpartition(dists, k - 1, axis=1)[:, :k]
    order = np.argsort(np.take_along_axis(dists, idx, axis=1), axis=1)
    return np.take_along_axis(idx, order, axis=1)


def majority_vote(neighbor_labels, n_classes):
    n = len(neighbor_labels)
    keys = neighbor_labels.astype(np.intp) + n_classes * np.arange(n)[:, None]
    counts = np.bincount(keys.ravel(), minlength=n * n_classes)
    return counts.reshape(n, n_classes).argmax(axis=1)


def knn_predict(X_train, y_train, X_test, k):
    if not 1 <= k <= len(X_train):
        raise ValueError(f"k must be from 1 to {len(X_train)}, not {k}")
    classes, codes = np.unique(y_train, return_inverse=True)
    diff = X_test[:, None, :] - X_train[None, :, :]
    d2 = np.einsum("ijk,ijk->ij", diff, diff)
    near = np.argpartition(d2, k - 1, axis=1)[:, :k]
    votes = np.zeros((len(X_test), len(classes)), dtype=int)
    np.add.at(votes, (np.arange(len(X_test))[:, None], codes[near]), 1)
    return classes[votes.argmax(axis=1)]
