"""CSV files as spreadsheets save them, and as they will safely open them."""

import codecs
import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from iriskit import limits
from iriskit.errors import UserError

MOST_TITLE_ROWS = 50
SEPARATORS = ",;\t|"
# How .xlsx, .ods and .xls files begin.
WORKBOOK_SIGNS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

# Gets the first rows of a file, and gives the index of the header if it is among them.
HeaderFinder = Callable[[list[list[str]]], int | None]


@dataclass
class Table:
    """A CSV file. `rows` has all of it, titles and empty rows too."""

    # What messages call the file.
    name: str
    rows: list[list[str]]
    # The line on which each row starts.
    lines: list[int]
    header_index: int
    separator: str
    line_ending: str
    # Excel needs a byte-order mark to open a file as UTF-8.
    needs_bom: bool

    @property
    def header(self) -> list[str]:
        return self.rows[self.header_index]

    @property
    def headings(self) -> list[str]:
        return tidy(self.header)

    def body(self) -> list[tuple[int, list[str]]]:
        """The rows under the header that are not empty, with their line numbers."""
        numbered = list(zip(self.lines, self.rows, strict=True))[self.header_index + 1 :]
        return [(line, row) for line, row in numbered if any(map(str.strip, row))]

    def refusal(self, line: int, reason: str) -> UserError:
        return UserError(f"{self.name}, line {line}: {reason}")

    def encode(self, rows: Iterable[Sequence[str]]) -> bytes:
        """Rows as UTF-8, with the separator and the line ending of this file."""
        text = csv_text(rows, self.separator, self.line_ending)
        return text.encode("utf-8-sig" if self.needs_bom else "utf-8")


def csv_text(rows: Iterable[Sequence[str]], separator: str = ",", line_ending: str = "\r\n") -> str:
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator=line_ending).writerows(rows)
    return stream.getvalue()


def tidy(headings: Iterable[str]) -> list[str]:
    plain = (unicodedata.normalize("NFKC", heading).replace("_", " ") for heading in headings)
    return [" ".join(heading.lower().split()) for heading in plain]


def cell(row: Sequence[str], column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def is_utf8(content: bytes) -> bool:
    try:
        return "\0" not in content.decode()
    except UnicodeError:
        return False


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise UserError(
            f"--encoding {encoding} is no known encoding. Examples: cp1252, gbk, shift_jis."
        ) from None


def _text(content: bytes, name: str, encoding: str | None) -> str:
    """`encoding` is for a file that is not UTF-8, so that one setting serves a whole class."""
    if content.startswith(WORKBOOK_SIGNS):
        raise UserError(f"{name} is a workbook, not a CSV file. Save it as CSV UTF-8.")
    if encoding is None or is_utf8(content):
        encoding = "utf-8"
    check_encoding(encoding)
    advice = (
        "Save it as CSV UTF-8, or give its encoding: for example, "
        "--encoding cp1252 (Western Windows), gbk (Chinese) or utf-16."
    )
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UserError(f"{name}, line {line}: It is not {encoding.upper()}. {advice}") from None
    if "\0" in text:
        raise UserError(f"{name} is not {encoding.upper()} text. {advice}")
    return text.removeprefix("\ufeff")


def _numbered_rows(
    text: str, name: str, separator: str, is_typed: bool
) -> tuple[list[int], list[list[str]]]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=is_typed, strict=True)
    lines, rows = [], []
    start = 1
    try:
        for row in reader:
            lines.append(start)
            rows.append(row)
            start = reader.line_num + 1
    except csv.Error:
        raise UserError(
            f'{name}, line {start}: A cell opens with a quote ("), and does not end with one. '
            'Close it, and write any quote inside it twice ("").'
        ) from None
    return lines, rows


def parse(
    content: bytes,
    name: str,
    find_header: HeaderFinder,
    wanted: str,
    encoding: str | None = None,
    is_typed: bool = True,
) -> Table:
    """`wanted` says what `find_header` looks for.

    In a file that a person typed, a space may come between a separator and a quote.
    """
    if len(content) > limits.TABLE_BYTES:
        raise UserError(f"{name} is larger than the limit of {limits.TABLE_BYTES // limits.MB} MB.")
    text = _text(content, name, encoding)
    # A cell may hold a whole essay.
    csv.field_size_limit(limits.TABLE_BYTES)
    for separator in SEPARATORS:
        # This first look is not strict, because the wrong separator makes right quotes look wrong.
        stream = io.StringIO(text, newline="")
        reader = csv.reader(stream, delimiter=separator, skipinitialspace=is_typed)
        index = find_header(list(itertools.islice(reader, MOST_TITLE_ROWS)))
        if index is not None:
            lines, rows = _numbered_rows(text, name, separator, is_typed)
            line_ending = "\r\n" if "\r\n" in text else "\n"
            needs_bom = content.startswith(codecs.BOM_UTF8) or not is_utf8(content)
            return Table(name, rows, lines, index, separator, line_ending, needs_bom)
    # An open quote may be what hid the header, and is then the better thing to report.
    _numbered_rows(text, name, max(SEPARATORS, key=text.count), is_typed)
    raise UserError(f"{name} has no header row with {wanted}.")


def read(path: Path, find_header: HeaderFinder, wanted: str, encoding: str | None = None) -> Table:
    with path.open("rb") as stream:
        return parse(stream.read(limits.TABLE_BYTES + 1), str(path), find_header, wanted, encoding)


def number(text: str) -> float:
    """With a decimal point or a decimal comma. Raises ValueError."""
    # Where both marks appear, as in 1,000.00, the first one only groups the digits.
    text = re.sub(r"^(\d{1,3})([.,])(\d{3}(?!\2)[.,]\d+)$", r"\1\3", text.strip())
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", text):
        raise ValueError("it is not a number")
    return float(text.replace(",", "."))


def is_formula(text: str) -> bool:
    return text.lstrip().startswith(("=", "+", "-", "@")) and text.strip() != "-"


def as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return "'" + text if is_formula(text) else text


def plain_id(text: str) -> str:
    """An id without what a spreadsheet adds or drops: case, an apostrophe, leading zeros."""
    text = text.strip().removeprefix("'").casefold()
    digits = re.fullmatch(r"0*(\d+?)(?:[.,]0+)?", text)
    return digits[1] if digits else text
