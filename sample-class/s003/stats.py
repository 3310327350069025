import numpy as np


def pearson_corr(x, y):
    dx = x - np.mean(x)
    dy = y - np.mean(y)
    denom = np.sqrt((dx @ dx) * (dy @ dy))
    if denom == 0:
        return np.nan
    return float(dx @ dy / denom)
