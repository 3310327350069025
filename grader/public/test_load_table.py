from iriskit.suite import mistake
from public.files import *  # noqa: F403
from public.files import _trips_over, loads, refuses

X, LABELS = [[5.1, 2.0], [4.0, 3.5], [6.5, 1.5]], ["rose", "daisy", "rose"]
ROWS = "5.1,2.0,rose\n4.0,3.5,daisy\n6.5,1.5,rose\n"
PLAIN = "length,width,kind\n" + ROWS


@mistake(on="X")
def id_kept(call):
    """The first column is kept, although its heading is Id (in some case) or empty. Look in the
    last row above the data, and split it before you strip it."""
    return (call.facts["ids"] and call.actual[:, 1:].tolist() == call.expected.tolist()) or None


@mistake(on="X")
def first_column_lost(call):
    """The first column is dropped, although it is a measurement. Go by its whole heading."""
    return call.gave(call.expected[:, 1:]) or None


@mistake(on="names")
def case_kept(call):
    """Labels that differ only in case should be one class, named in lower case."""
    return sorted({name.lower() for name in call.actual.tolist()}) == call.expected.tolist()


@mistake
def separator(call):
    """The separator is not recognised. It may be a comma, a semicolon or a tab."""
    return _trips_over(call, "separator")


@mistake
def decimal_comma(call):
    """A decimal comma is taken for a separator, or not turned into a point."""
    return _trips_over(call, "decimal")


@mistake
def titles(call):
    """A title is taken for the header or for data, or the separator is guessed from it."""
    return _trips_over(call, "titles")


@mistake
def empty_cells(call):
    """A row of empty cells is read as a row. Skip it like a blank line."""
    return _trips_over(call, "empty")


def test_values(answer):
    loads(answer, PLAIN, X, LABELS)


def test_separators(answer):
    loads(answer, PLAIN.replace(",", ";"), X, LABELS, separator=True)
    loads(answer, PLAIN.replace(",", "\t"), X, LABELS, separator=True)
    loads(answer, PLAIN.replace(",", ";").replace(".", ","), X, LABELS, decimal=True)


def test_layout(answer):
    loads(answer, ROWS, X, LABELS)
    loads(answer, PLAIN + ",,\n", X, LABELS, empty=True)
    loads(answer, "Field notes\n\n" + PLAIN, X, LABELS, titles=True)


def test_ids(answer):
    loads(answer, "Id,length,kind\n1,5.1,rose\n2,4.0,daisy\n", [[5.1], [4]], LABELS[:2], ids=True)


def test_case(answer):
    loads(answer, PLAIN.replace("rose", "Rose", 1), X, LABELS)


def test_errors(answer):
    refuses(answer, PLAIN + ROWS * 2 + "5.0,,rose\n", 11, fault="text")
    refuses(answer, PLAIN + ROWS * 2 + "5.0,wide,rose\n", 11, fault="text")
