import numpy as np


def zscore(X):
    Z = np.zeros(X.shape)
    for j in range(X.shape[1]):
        col = X[:, j]
        if col.std() != 0:
            Z[:, j] = (col - col.mean()) / col.std()
    return Z
