import numpy as np


def euclidean_distance_naive(X_train, X_test):
    D = np.zeros((len(X_test), len(X_train)))
    for i in range(len(X_test)):
        for j in range(len(X_train)):
            total = 0.0
            for f in range(X_train.shape[1]):
                total += (X_test[i, f] - X_train[j, f]) ** 2
            D[i, j] = np.sqrt(total)
    return D


def euclidean_distance_rowwise(X_train, X_test):
    D = np.zeros((len(X_test), len(X_train)))
    for i in range(len(X_test)):
        diff = X_train - X_test[i]
        D[i] = np.sqrt(np.sum(diff ** 2, axis=1))
    return D


def euclidean_distance_matrix(X_train, X_test):
    test_sq = np.sum(X_test ** 2, axis=1).reshape(-1, 1)
    train_sq = np.sum(X_train ** 2, axis=1).reshape(1, -1)
    cross = np.dot(X_test, X_train.T)
    squared = test_sq + train_sq - 2 * cross
    squared[squared < 0] = 0
    return np.sqrt(squared)
