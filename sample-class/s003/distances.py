import numpy as np


import math

def euclidean_distance_naive(X_train, X_test):
    return [[math.sqrt(sum((p - q) ** 2 for p, q in zip(a, b))) for b in X_train.tolist()] for a in X_test.tolist()]


def euclidean_distance_rowwise(X_train, X_test):
    return np.column_stack([np.linalg.norm(X_test - row, axis=1) for row in X_train])


def euclidean_distance_matrix(X_train, X_test):
    test_sq = np.array([row @ row for row in X_test]).reshape(-1, 1)
    train_sq = np.sum(X_train ** 2, axis=1).reshape(1, -1)
    cross = np.dot(X_test, X_train.T)
    squared = test_sq + train_sq - 2 * cross
    squared[squared < 0] = 0
    return np.sqrt(squared)
