import numpy as np


import math

def _is_number(text):
    try:
        float(text)
        return True
    except ValueError:
        return False

def load_iris(path):
    rows = []
    labels = []
    first = True
    line_no = 0
    with open(path, encoding="utf-8-sig") as f:
        for line in f:
            line_no += 1
            if line.strip() == "":
                continue
            fields = [p.strip().strip('"').strip() for p in line.split(",")]
            if first:
                first = False
                if not any(_is_number(p) for p in fields):
                    continue
            if len(fields) != 5:
                raise ValueError("wrong number of fields on line " + str(line_no))
            row = []
            for p in fields[:4]:
                if not _is_number(p) or not math.isfinite(float(p)):
                    raise ValueError("bad measurement on line " + str(line_no))
                row.append(float(p))
            rows.append(row)
            labels.append(fields[4])
    names = sorted(set(labels))
    y = [names.index(label) for label in labels]
    return np.array(rows), np.array(y), names


import matplotlib.pyplot as plt

X, y, names = load_iris("C:/course/iris.csv")
plt.scatter(X[:, 2], X[:, 3], c=y)
plt.show()
