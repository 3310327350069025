import numpy as np


import random

def stratified_split(y, train_fraction, seed):
    rng = random.Random(int(seed))
    train, test = [], []
    for c in sorted(set(y)):
        rows = [i for i in range(len(y)) if y[i] == c]
        rng.shuffle(rows)
        n = int(train_fraction * len(rows))
        train += rows[:n]
        test += rows[n:]
    return np.array(train, dtype=int), np.array(test, dtype=int)


def confusion_matrix(y_true, y_pred, n_classes):
    M = np.zeros((n_classes, n_classes), dtype=int)
    for i in range(len(y_true)):
        M[y_true[i], y_pred[i]] += 1
    return M
