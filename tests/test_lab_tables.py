"""A learner's own table, as the lab reads it."""

import csv
import importlib
import io

import numpy as np
import pytest

from iriskit.course.references import References
from iriskit.errors import UserError
from iriskit.lab.definition import MODULE_NAME, load_definition
from kit import COURSE

load_definition(COURSE)
own_table = importlib.import_module(f"{MODULE_NAME}.own_table").own_table

HEADER = ["% fat", "2nd weight", "kind"]
ROWS = [[f"{n % 7}.5", str(990 + 7 * n), "ab"[n % 2]] for n in range(12)]
X = [[float(cell) for cell in row[:2]] for row in ROWS]


def table(header=HEADER, rows=ROWS, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in [header, *rows])


def numbered(heading, first=1):
    return table([*heading, *HEADER], [[str(n), *row] for n, row in enumerate(ROWS, first)])


def grouped(mark):
    return [[a, f"{int(b):,}".replace(",", mark), c] for a, b, c in ROWS]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "own.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return own_table(path, **options)

    return read


SAVED = {
    "clean": table(),
    "a comma ends each row": table(end=",\r\n"),
    "titles and empty rows": "\ufeffSurvey, May, Oslo\nsheet,2\n,,\n" + table(end="\n\n"),
    "semicolons and decimal commas": table(separator=";").replace(".", ","),
    "tabs": table(separator="\t"),
    "units": table(rows=[["(%)", "(g)", ""], *ROWS]),
    "a footer": table() + "Source: ours\n",
    "rownames": numbered(["rownames"], 50),
    "pandas": numbered(["Unnamed: 0"], 7),
    "an empty heading": numbered([""], 3),
    "R": numbered([]),
    "row numbers under any name": numbered(["Zeile"]),
    "PassengerId": numbered(["PassengerId"], 892),
    "thousands with commas": table(rows=grouped(","), separator="\t"),
    "thousands with spaces": table(rows=grouped("\u202f")),
    "the classes first": table([HEADER[2], *HEADER[:2]], [[c, a, b] for a, b, c in ROWS]),
    "letter case": table().replace(",a\n", ", A\n", 2),
    "text and constants": table(["who", "c", *HEADER], [["x" + row[1], "4", *row] for row in ROWS]),
    "a missing value": table() + "NA,3,a\n",
    "a class of one": table() + "1.5,3,aa\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_as_people_save_it(read, name):
    data = read(SAVED[name])
    assert (data.features, data.classes) == (HEADER[:2], ["a", "b"])
    assert data.X.tolist() == X and data.y.tolist() == [0, 1] * 6


def test_whatever_is_left_out_is_named(read):
    notes = " ".join(read(numbered(["id"]) + "13,NA,3,a\n14,1.5,3,aa\nThe end\n").notes)
    for said in ("ids: id.", "missing value: line 14.", "5 rows: aa.", "no number: line 16."):
        assert said in notes


def test_names_of_features(read):
    assert read(table(["2019", "2020", "kind"])).features == ["2019", "2020"]
    assert read(table(["height", "height", "kind"])).features == ["height (1)", "height (2)"]
    headless = read(table(ROWS[0], ROWS[1:]))
    assert headless.features == ["column 1", "column 2"] and headless.X.tolist() == X


def test_options(read):
    content = table(["Größe", "b", "kind"]).encode("cp1252")
    assert read(content, encoding="cp1252").features[0] == "Größe"
    with pytest.raises(UserError, match="--encoding cp1252"):
        read(content)
    two = table(["Sex", *HEADER], [["mf"[n // 6], *row] for n, row in enumerate(ROWS)])
    assert read(two, label="sex").classes == read(two, label="1").classes == ["f", "m"]
    with pytest.raises(UserError, match=r"no column 'age'\. It has Sex, % fat"):
        read(two, label="age")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table() + "oops,1,a\n", "line 14: 'oops', under % fat, is not a number"),
        (table() + "1e200,1,a\n", "line 14: '1e200', under % fat, is too large"),
        (table() + "1,5,1,a\n", "line 14: It has 4 cells"),
        (table(rows=grouped(","), separator="\t").replace(".5", ""), "whether 1,004 has decimals"),
        (table(rows=ROWS[:4]), "classes of 5 rows or more"),
        (table(rows=[["1", "2", row[2]] for row in ROWS]), "no column of numbers that vary"),
        (table(rows=[]), "rows of numbers"),
        ("", "rows of numbers"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_any_damage_gives_data_or_a_message(read):
    rng = np.random.default_rng(0)
    pieces = [*',;\t"\n.-1a ', "", "NA", "\n\n", ",,"]
    for _ in range(600):
        text = list(SAVED[rng.choice(list(SAVED))])
        for place in rng.integers(len(text), size=rng.integers(1, 12)):
            text[place] = rng.choice(pieces)
        try:
            data = read("".join(text[: rng.integers(1, 3 * len(text))]))
        except UserError as error:
            assert "own.csv" in str(error)
        else:
            assert np.isfinite(data.X).all() and np.ptp(data.X, axis=0).all()
            assert np.bincount(data.y).min() >= 5 and len(data.features) == data.X.shape[1]


def for_load_table(rng):
    """A table that keeps the rules of the exercise load_table, by which version 0.1 read it."""
    separator, mark = rng.choice(list(",;\t")), rng.choice(list(".,"))
    # With three decimals everywhere, the marks could stand between thousands. That is refused.
    width, decimals = rng.integers(1, 5), rng.choice([0, 1, 2, 4])
    labels = [["Rose", "tulip"], ["1", "0"], ["type 2", "Type 3"]][rng.integers(3)]
    values = rng.normal(size=(12, width)) * 10.0 ** rng.integers(1, 4)
    rows = [
        [*(f"{value:.{decimals}f}".replace(".", mark) for value in row), labels[number % 2]]
        for number, row in enumerate(values)
    ]
    if rng.random() < 0.8:
        rows.insert(0, [*"abcd"[:width], "kind"])
        if rng.random() < 0.4:
            rows = [[str(n) if n else rng.choice(["ID", ""]), *row] for n, row in enumerate(rows)]
        rows[:0] = [[], [["Field notes"]], [["Notes", "May"], ["", ""]]][rng.integers(3)]
    stream = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]).item()
    csv.writer(stream, delimiter=separator.item(), quoting=quoting).writerows(rows)
    return stream.getvalue()


def test_a_table_for_load_table_gives_the_same_data(read, tmp_path):
    rng, load_table = np.random.default_rng(0), References(COURSE)["load_table"]
    for _ in range(200):
        content = for_load_table(rng)
        data = read(content)
        X, y, names = load_table(tmp_path / "own.csv")
        assert data.X.tolist() == X.tolist(), content
        assert [data.classes[label].lower() for label in data.y] == [names[label] for label in y]
