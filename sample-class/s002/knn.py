import numpy as np


def k_nearest(dists, k):
    result = np.zeros((len(dists), k), dtype=int)
    for i in range(len(dists)):
        row = dists[i]
        picked = np.argpartition(row, k - 1)[:k]
        order = np.argsort(row[picked])
        result[i] = picked[order]
    return result


def majority_vote(neighbor_labels, n_classes):
    winners = []
    for row in neighbor_labels:
        counts = np.bincount(row, minlength=n_classes)
        best = 0
        for c in range(n_classes):
            if counts[c] >= counts[best]:
                best = c
        winners.append(best)
    return np.array(winners)


def knn_predict(X_train, y_train, X_test, k):
    if k < 1 or k > len(X_train):
        raise ValueError("k is out of range")
    predictions = []
    for x in X_test:
        d = np.sqrt(np.sum((X_train - x) ** 2, axis=1))
        votes = {}
        for j in np.argsort(d)[:k]:
            votes[y_train[j]] = votes.get(y_train[j], 0) + 1
        predictions.append(max(sorted(votes), key=votes.get))
    return np.array(predictions)
