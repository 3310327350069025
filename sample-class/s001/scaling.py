import numpy as np


def zscore(X):
    X = np.asarray(X, dtype=float)
    sd = X.std(axis=0)
    return np.divide(X - X.mean(axis=0), sd, out=np.zeros_like(X), where=sd > 0)
