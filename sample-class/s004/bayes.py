import numpy as np


class GaussianNB:
    def __init__(self, smoothing=1e-9, priors=None):
        self.smoothing = smoothing
        self.priors = priors

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        shares, means, variances = [], [], []
        for c in self.classes_:
            rows = X[y == c]
            shares.append(len(rows) / len(X))
            means.append(rows.mean(axis=0))
            variances.append(rows.var(axis=0) + self.smoothing)
        if self.priors is None:
            self.priors_ = np.array(shares)
        else:
            self.priors_ = np.array(self.priors)
        self.means_ = np.array(means)
        self.vars_ = np.array(variances)
        return self

    def log_joint(self, X):
        out = np.zeros((len(X), len(self.classes_)))
        for i in range(len(X)):
            for c in range(len(self.classes_)):
                m, v = self.means_[c], self.vars_[c]
                density = np.sum(-0.5 * np.log(2 * np.pi * v) - (X[i] - m) ** 2 / (2 * v))
                out[i, c] = np.log(self.priors_[c]) + density
        return out

    def predict(self, X):
        return self.classes_[np.argmax(self.log_joint(X), axis=1)]
