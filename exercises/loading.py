"""Loading data. The rules for all exercises are in README.md, beside this file."""

import numpy as np


def load_iris(path: str) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Read a file of flowers, and return (X, y, names).

    The file is comma-separated UTF-8, with at least one data row. A data row is
    four numbers, then a label.

        X      (n, 4) floats, in the order of the file
        names  the distinct labels as written, stripped of spaces, in sorted() order
        y      (n,) indices into names: names[y[i]] is the label of row i

    The file may have any of these:
    - a header: a first non-blank row in which no field is a number
    - a byte-order mark (BOM), and Windows line ends
    - blank lines (empty, or only spaces), anywhere
    - spaces around a field, or double quotes around it, with or without spaces
      inside them; no label holds a comma or a quote

    Raise ValueError for any other row: one with the wrong number of fields, or with
    a measurement that is not a finite number (such as "nan" or "inf"). Put its line
    number in the message. The file's first line is 1, and every line counts. (Rows
    of nothing but commas don't occur here; they come with load_table.)

    Example: the file
        6.0,2.2,5.0,1.5,virginica
        5.1,3.5,1.4,0.2,setosa
    gives X = [[6.0, 2.2, 5.0, 1.5], [5.1, 3.5, 1.4, 0.2]], y = [1, 0] and
    names = ["setosa", "virginica"].
    """
    raise NotImplementedError


def load_table(path: str) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Read a table as a spreadsheet saves it, and return (X, y, names).

    Everything is as for load_iris (BOM, line ends, blank lines, spaces, quotes),
    but a row has one or more measurements before its label, so X is (n, d). Also:

    - All rows but titles share one separator: a comma, a semicolon or a tab. No label
      holds any of them.
    - Numbers may have a decimal comma: 5,1 or, if commas separate, "5,1". A file
      has decimal commas or decimal points, not both.
    - Rows of empty cells, such as ;;;, count as blank lines.
    - The data starts at the first row that has a number in it. The header is the
      last non-empty row before that, if any. Rows above the header are titles,
      and may hold any text, but no field that is a number.
    - A first column whose heading is Id (in any case) or empty is dropped.
    - Labels that differ only in case are one class, named in lower case.

    Raise ValueError, with the line number in the message, for a measurement that
    is empty or not a finite number, and for a data row with more or fewer fields
    than the first one.

    Example: the file
        Field notes
        ID;length;kind
        1;5,1;Rose
        2;4;rose
    gives X = [[5.1], [4.0]], y = [0, 0] and names = ["rose"].
    """
    raise NotImplementedError
