import numpy as np

from public.files import loads, refuses
from public.test_load_iris import HEADER, copes, skips_blank_lines, usual_top

SPECIES = ["setosa", "versicolor", "virginica"]


def flowers(rng, labels=("virginica", "setosa", "versicolor", "setosa")):
    X = rng.uniform(0.1, 7.9, (len(labels), 4)).round(1).tolist()
    return X, list(labels), [",".join(map(str, [*x, y])) for x, y in zip(X, labels, strict=True)]


def text(*lines):
    return "\n".join(lines) + "\n"


def test_values(answer, rng):
    X, labels, lines = flowers(rng)
    loads(answer, usual_top(answer) + text(*lines), X, labels)


def test_values_on_iris(answer, rng, iris, iris_text):
    order = rng.permutation(150)
    content = usual_top(answer) + text(*np.array(iris_text.splitlines()[1:])[order])
    loads(answer, content, iris[0][order], [SPECIES[label] for label in iris[1][order]])


def test_header(answer, rng):
    X, labels, lines = flowers(rng)
    for header in ("x1,x2,x3,x4,y", "Länge (cm),Breite,L2,B2,Art"):
        loads(answer, text(header, *lines), X, labels, header=True)
    if skips_blank_lines(answer):
        loads(answer, "\n\n" + HEADER + text(*lines), X, labels, header=True)
    X[0] = [-0.5, -3, -0.00123456, 1200]
    loads(answer, text("-0.5,-3,-1.23456e-3,1.2E+3,virginica", *lines[1:]), X, labels, forms=True)


def test_messy(answer, rng):
    X, labels, lines = flowers(rng)
    top = usual_top(answer)
    quoted = text(*(",".join(f'"{cell}"' for cell in line.split(",")) for line in lines))
    padded = text(*(" " + line.replace(",", "  , ") + " " for line in lines))
    for content, facts in [
        (top + text("", lines[0], "", "", *lines[1:], ""), {"blank": True}),
        (top + text(lines[0], "   ", *lines[1:], " "), {"blank": True}),
        (top + padded, {}),
        (top + quoted, {"quotes": True}),
        (top + quoted.replace('"setosa"', '" setosa "', 1), {"quotes": True}),
        ("\ufeff" + (top + text(*lines, "")).replace("\n", "\r\n"), {"bom": True}),
    ]:
        loads(answer, content, X, labels, **facts)


def test_labels(answer, rng):
    for names in (
        ["rose", "Rose", "Iris-setosa", "ängel", "dog rose", "rose"],
        ["10", "9", "2", "10"],
        ["a very long name " * 3 + "#2", "a very long name " * 3 + "#1"],
        ["setosa"],
    ):
        X, labels, lines = flowers(rng, names)
        loads(answer, usual_top(answer) + text(*lines), X, labels, single=len(names) == 1)


def test_errors(answer, rng):
    _, _, lines = flowers(rng, ["setosa"] * int(rng.integers(8, 12)))
    top = usual_top(answer)
    for row, fault in [
        ("5.1,3.5,1.4,x,setosa", "text"),
        ("5.1,3.5,,0.2,setosa", "text"),
        ("5.1,3.5,1.4,0.2", "count"),
        ("5.1,3.5,1.4,0.2,7.5,setosa", "count"),
        ("5.1,3.5,1.4,0.2,setosa,wild", "count"),
        ("5.1", "count"),
        ("inf,3.5,1.4,0.2,setosa", "not finite"),
        ("5.1,3.5,-inf,0.2,setosa", "not finite"),
        ("5.1,3.5,1.4,NaN,setosa", "not finite"),
        (HEADER.strip(), "like a header"),
    ]:
        line = bool(top) + len(lines) + 1
        refuses(answer, top + text(*lines, row, lines[0]), line, fault=fault)
    refuses(answer, top + text(*["5.1,3.5,1.4,setosa"] * 2), bool(top) + 1, fault="count")
    if copes(answer, HEADER):
        refuses(answer, HEADER + text(*lines, "5.1,x,1.4,0.2,a"), len(lines) + 2, fault="text")
        refuses(answer, HEADER * 2 + text(*lines), 2, fault="like a header")
    if not top:
        for row in ("x,3.5,1.4,0.2,setosa", "5.1,3.5,1.4,x,setosa", "w,x,y,0.2,a"):
            refuses(answer, text(row, *lines), 1, fault="like a header")
