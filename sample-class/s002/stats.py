import numpy as np


import math

def pearson_corr(x, y):
    n = len(x)
    if max(x) == min(x) or max(y) == min(y):
        return float("nan")
    mx = sum(x) / n
    my = sum(y) / n
    top = sxx = syy = 0.0
    for i in range(n):
        top += (x[i] - mx) * (y[i] - my)
        sxx += (x[i] - mx) ** 2
        syy += (y[i] - my) ** 2
    return top / math.sqrt(sxx * syy)
