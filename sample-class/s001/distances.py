import numpy as np


import math

def euclidean_distance_naive(X_train, X_test):
    return [[math.sqrt(sum((p - q) ** 2 for p, q in zip(a, b))) for b in X_train.tolist()] for a in X_test.tolist()]


def euclidean_distance_rowwise(X_train, X_test):
    return np.column_stack([np.linalg.norm(X_test - row, axis=1) for row in X_train])


def euclidean_distance_matrix(X_train, X_test):
    centre = X_train.mean(axis=0)
    A, B = X_test - centre, X_train - centre
    D = A @ B.T
    D *= -2
    D += np.einsum("ij,ij->i", A, A)[:, None]
    D += np.einsum("ij,ij->i", B, B)
    return np.sqrt(np.maximum(D, 0, out=D), out=D)
