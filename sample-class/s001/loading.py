import numpy as np


import csv

def _number(s):
    try:
        return float(s)
    except ValueError:
        return None

def load_iris(path):
    X, labels, seen = [], [], False
    with open(path, newline="", encoding="utf-8-sig") as f:
        reader = csv.reader(f, skipinitialspace=True)
        for row in reader:
            row = [c.strip() for c in row]
            if row in ([], [""]):
                continue
            nums = [_number(c) for c in row]
            header = not seen and all(v is None for v in nums)
            seen = True
            if header:
                continue
            if len(row) != 5 or None in nums[:4] or not np.isfinite(nums[:4]).all():
                raise ValueError(f"line {reader.line_num}: expected four finite numbers and a label")
            X.append(nums[:4])
            labels.append(row[4])
    names, y = np.unique(labels, return_inverse=True)
    return np.array(X), y, names.tolist()
