import numpy as np


def k_nearest(dists, k):
    nearest = np.argpartition(dists, k - 1, axis=1)[:, :k]
    order = np.argsort(np.take_along_axis(dists, nearest, axis=1), axis=1
    return np.take_along_axis(nearest, order, axis=1)


def majority_vote(neighbor_labels, n_classes):
    winners = []
    for row in neighbor_labels:
        counts = np.bincount(row, minlength=n_classes)
        best = 0
        for c in range(n_classes):
            if counts[c] > counts[best]:
                best = c
        winners.append(best)
    return np.array(winners)


def knn_predict(X_train, y_train, X_test, k):
    from distances import euclidean_distance_matrix

    if k < 1 or k > len(X_train):
        raise ValueError("k is out of range")
    nearest = k_nearest(euclidean_distance_matrix(X_train, X_test), k)
    return majority_vote(y_train[nearest], y_train.max() + 1)
