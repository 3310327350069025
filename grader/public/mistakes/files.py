"""Mistakes that `load_iris` and `load_table` share."""

import re

import numpy as np

from iriskit.suite import mistake
from public.mistakes.signs import fails, has_a_slip


def trips_over(call, fact):
    """A good file with this one feature fails, where plain files are read."""
    is_read = any(other.part == "y" and not other.has_failed for other in call.history)
    return (is_read and fails(call) and call.facts.get(fact)) or None


def _is_plain_file(call):
    """Whether this is an ordinary file, or no file has been read so far."""
    return "trial" in call.facts or not any(other.part for other in call.history)


@mistake(on="X")
def bom_taken_for_header(call):
    """This file starts with a byte-order mark (BOM), an invisible character. It stays in front of
    the first number, so the first row does not look like data and is skipped. Open the file with
    `encoding="utf-8-sig"`."""
    return (call.facts["bom"] and call.gave(call.expected[1:])) or None


@mistake(on="X")
def row_skipped(call):
    """A good row is skipped, because one of its numbers {}."""
    rows, wanted = call.actual.tolist(), call.expected.tolist()
    if len(rows) >= len(wanted) or not all(row in wanted for row in rows):
        return None
    if call.facts.get("quotes"):
        return "is in quotes. The `csv` module removes the quotes"
    if call.facts.get("forms"):
        return "has a form such as -0.5 or 1e-3. Let `float` decide what is a number, not `isdigit`"
    return None


@mistake(on="X")
def first_row_lost(call):
    """The first row is skipped, although it is data. Skip it only if it is a header, that is, if
    none of its fields is a number."""
    return call.gave(call.expected[1:]) or None


@mistake
def label_as_number(call):
    """Your code tries to turn the label into a number. Convert only the measurements, and keep the
    last field as text. `np.loadtxt` and `dtype=float` convert every field."""
    labels = "|".join(map(re.escape, call.facts["labels"]))
    signs = rf"could not convert string.*'({labels})(\\n)?'"
    return call.raised(signs) if _is_plain_file(call) else None


@mistake
def last_line_lost(call):
    """The last row of the file is lost. This file has no line end after it, which is allowed."""
    has_no_end = not call.facts["text"].endswith("\n")
    return (call.part == "X" and has_no_end and call.gave(call.expected[:-1])) or None


@mistake
def empty_last_line(call):
    """Splitting the text at each line end leaves an empty string after the last one, and your code
    reads that as a row. Skip blank lines."""
    return call.raised("could not convert string to float: ''$") if _is_plain_file(call) else None


@mistake
def only_row_lost(call):
    """This file has only one row. Your code skips it as if it were a header, or it gives `X` only
    one axis."""
    return trips_over(call, "single") and not call.gave(call.expected[0])


@mistake
def bom(call):
    """This file starts with a byte-order mark (BOM), an invisible character, and it stays in the
    first field. Open the file with `encoding="utf-8-sig"`, which removes it."""
    return trips_over(call, "bom")


@mistake
def header_as_data(call):
    """The header is read as data. The first row that is not blank is a header if none of its fields
    is a number. Its words can be anything."""
    return trips_over(call, "header")


@mistake
def blank_lines(call):
    """A blank line is read as a row. Skip lines that are empty, or that hold only spaces."""
    return trips_over(call, "blank")


@mistake
def quotes_kept(call):
    """The double quotes stay in the fields. The `csv` module removes them for you."""
    return trips_over(call, "quotes") and not spaces_kept.verdict(call)


@mistake(on="names")
def spaces_kept(call):
    """Spaces or line ends stay on the labels. Remove them from each field, with `.strip()`."""
    names = call.actual.tolist()
    has_spaces = any(name != name.strip() for name in names)
    return (has_spaces and {name.strip() for name in names} == set(call.facts["labels"])) or None


@mistake(on="names")
def first_appearance(call):
    """The names are in the order in which they first appear in the file. Sort them, and number the
    labels to match."""
    return call.gave(list(dict.fromkeys(call.facts["labels"])))


@mistake(on="names")
def names_unsorted(call):
    """The right names are there, but not in the order that `sorted` gives. A set has no fixed
    order."""
    return sorted(call.actual.tolist()) == call.expected.tolist()


@mistake(on="names")
def names_repeated(call):
    """`names` has one label for every row. It should hold each different label only once."""
    return call.gave(call.facts["labels"]) or call.gave(sorted(call.facts["labels"])) or None


@mistake(on="y")
def numbered_by_appearance(call):
    """The labels are numbered in the order in which they first appear. `y` must hold their
    positions in the sorted `names`."""
    labels = call.facts["labels"]
    return call.gave([list(dict.fromkeys(labels)).index(label) for label in labels])


@mistake(on="y")
def numbered_from_one(call):
    """The labels are numbered from 1. `y` holds positions in `names`, which count from 0."""
    return call.gave(call.expected + 1)


@mistake(on="y")
def labels_as_text(call):
    """`y` holds the labels themselves. It should hold their positions in `names`."""
    return call.gave(call.facts["labels"])


@mistake
def labels_not_numbered(call):
    """Your code returns the labels as text. Return three things: `X`, then `y` with a number for
    each row, and then `names` with each label once."""
    whole = next(each for each in call.history if each.args is call.args)
    value, labels = whole.reply.value, call.facts["labels"]
    if not isinstance(value, list) or not value:
        return None
    is_pair = len(value) == 2 and np.asarray(value[1]).tolist() == labels
    # Or it returns the rows of the file, each with its label at the end.
    return is_pair or all(str(row[-1]).strip() in labels for row in value) or None


@mistake
def fixed_labels(call):
    """Your code has a fixed list of species. Take the names from the file, which may have other
    species, or fewer."""
    if call.part == "names":
        names = (name.strip() for name in call.actual.tolist())
        return any("versicolor" in n and n not in call.facts["text"] for n in names) or None
    labels = call.facts["labels"]
    return any(call.raised(f"^KeyError: '{x}'|'{x}' is not in list") for x in labels) or None


@mistake
def fixed_headings(call):
    """Your code looks for a column with the heading {}. A file may have other headings, or no
    header at all. Take the fields by their position."""
    if not call.raised("^KeyError|no field of name"):
        return None
    found = re.search(r"(?i)(sepal|petal|species)[\w .()]*", call.reply.error.message)
    return f"`{found[0]}`" if found else None


@mistake(on="X")
def label_in_table(call):
    """`X` has one column too many. It should hold only the measurements, without the label."""
    return (
        call.actual.ndim == 2
        and call.actual.shape[1] == call.expected.shape[1] + 1
        and call.actual[:, :-1].astype(float).tolist() == call.expected.tolist()
    ) or None


@mistake(on="X")
def numbers_as_text(call):
    """The measurements are still text. Turn each of them into a number, with `float`."""
    return call.actual.dtype.kind == "U" if call.actual.ndim == 2 else None


@mistake(on="X")
def rows_reordered(call):
    """The rows are all there, but not in the order of the file."""
    return sorted(call.actual.tolist()) == sorted(call.expected.tolist())


@mistake(on="X")
def repeats_dropped(call):
    """A row that occurs twice is kept only once. Keep both: two flowers can have the same
    measurements."""
    rows, wanted = call.actual.tolist(), call.expected.tolist()
    return (len(rows) < len(wanted) and all(row in rows for row in wanted)) or None


@mistake
def number_forms(call):
    """A number such as -0.5, 3 or 1e-3 is not recognised as a number. Let `float` decide, not
    `isdigit`."""
    return trips_over(call, "forms")


@mistake
def not_finite_accepted(call):
    """Your code accepted "nan" or "inf", because `float` accepts them. Test each number with
    `math.isfinite` too."""
    return (call.facts["fault"] == "not finite" and not call.reply.error) or None


@mistake
def bad_row_as_header(call):
    """A bad row is skipped as if it were a header. Only the first row can be a header, and only if
    none of its fields is a number."""
    if call.reply.error:
        return (call.facts["line"] == 1 and 2 in call.numbers_in_error) or None
    return call.facts["fault"] == "like a header" or None


@mistake
def fields_not_counted(call):
    """This row has the wrong number of fields, and your code does not raise `ValueError` for it.
    Count the fields before you use them."""
    is_missed = not call.reply.error or "ValueError" not in call.reply.error.kinds
    return (call.facts["fault"] == "count" and is_missed and not has_a_slip(call)) or None


@mistake
def bad_row_accepted(call):
    """Your code skips the bad row, or fills it in, with no error. It should raise `ValueError`."""
    return (call.expected_error and not call.reply.error) or None


@mistake
def wrong_exception(call):
    """Your code notices the bad row, but it raises another kind of exception. It should be
    `ValueError`."""
    is_raised = call.expected_error and call.reply.error and not has_a_slip(call)
    return (is_raised and "ValueError" not in call.reply.error.kinds) or None


@mistake
def missing_f(call):
    """Your message shows the braces, and not the value in them. Put an `f` before its first quote,
    as in `f"line {number}"`."""
    is_refused = call.expected_error and call.facts["line"] not in call.numbers_in_error
    return (is_refused and call.raised(r"^ValueError: .*\{[A-Za-z_][^{}]*\}")) or None


@mistake
def lines_from_zero(call):
    """The line number is one too low. The first line is 1, and the header and blank lines count
    too."""
    line = call.facts["line"]
    return (line - 1 in call.numbers_in_error and line not in call.numbers_in_error) or None


@mistake
def lines_not_counted(call):
    """The number in your message is not the row's line in the file. The first line is 1, and the
    header and blank lines count too."""
    line = call.facts["line"]
    return any(6 < number < line + 3 and number != line for number in call.numbers_in_error) or None


@mistake
def no_line_number(call):
    """The error message does not say on which line the bad row is. If the error comes from `float`
    or NumPy, catch it with `try` and `except`, and raise your own."""
    return (call.facts["line"] not in call.numbers_in_error and not has_a_slip(call)) or None


MISTAKES = [
    bom_taken_for_header,
    row_skipped,
    first_row_lost,
    label_as_number,
    last_line_lost,
    empty_last_line,
    only_row_lost,
    bom,
    header_as_data,
    blank_lines,
    quotes_kept,
    spaces_kept,
    first_appearance,
    names_unsorted,
    names_repeated,
    numbered_by_appearance,
    numbered_from_one,
    labels_as_text,
    labels_not_numbered,
    fixed_labels,
    fixed_headings,
    label_in_table,
    numbers_as_text,
    rows_reordered,
    repeats_dropped,
    number_forms,
    not_finite_accepted,
    bad_row_as_header,
    fields_not_counted,
    bad_row_accepted,
    wrong_exception,
    missing_f,
    lines_from_zero,
    lines_not_counted,
    no_line_number,
]
