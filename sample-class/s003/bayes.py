import numpy as np


class GaussianNB:
    def __init__(self, smoothing=1e-9, priors=None):
        self.smoothing, self.priors = smoothing, priors

    def fit(self, X, y):
        self.classes_, code, counts = np.unique(y, return_inverse=True, return_counts=True)
        member = np.eye(len(counts))[code].T
        self.means_ = member @ X / counts[:, None]
        self.vars_ = member @ (X - self.means_[code]) ** 2 / counts[:, None] + self.smoothing
        self.priors_ = counts / len(code) if self.priors is None else np.array(self.priors, dtype=float)
        return self

    def log_joint(self, X):
        z2 = (np.asarray(X)[:, None, :] - self.means_) ** 2 / self.vars_
        return np.log(self.priors_) - 0.5 * (np.log(2 * np.pi * self.vars_) + z2).sum(axis=2)

    def predict(self, X):
        return self.classes_[self.log_joint(X).argmax(axis=1)]
