"""CSV files as spreadsheets save them, and as they will safely open them."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from iriskit import limits
from iriskit.errors import UserError

MOST_TITLE_ROWS = 50


@dataclass
class Table:
    """`rows` is the whole file, titles and empty rows too, so that it can be written back."""

    path: Path
    rows: list[list[str]]
    lines: list[int]
    header_index: int
    separator: str
    ending: str
    has_bom: bool

    @property
    def headings(self) -> list[str]:
        return tidy(self.rows[self.header_index])

    def body(self) -> list[tuple[int, list[str]]]:
        """The rows under the header that are not empty, with their line numbers."""
        numbered = list(zip(self.lines, self.rows, strict=True))[self.header_index + 1 :]
        return [(line, row) for line, row in numbered if any(map(str.strip, row))]

    def to_bytes(self) -> bytes:
        stream = io.StringIO()
        csv.writer(stream, delimiter=self.separator, lineterminator=self.ending).writerows(
            self.rows
        )
        return codecs.BOM_UTF8 * self.has_bom + stream.getvalue().encode(errors="surrogateescape")


def tidy(headings: Iterable[str]) -> list[str]:
    return [" ".join(heading.replace("_", " ").lower().split()) for heading in headings]


def cell(row: Sequence[str], column: int | None) -> str:
    return row[column].strip() if column is not None and column < len(row) else ""


def read(path: Path, find_header: Callable[[list[list[str]]], int | None], wanted: str) -> Table:
    """`find_header` gets the first rows. `wanted` says what it looks for."""
    if path.stat().st_size > limits.TABLE_BYTES:
        raise UserError(f"{path} is larger than the limit of {limits.TABLE_BYTES // limits.MB} MB.")
    content = path.read_bytes()
    if b"\0" in content:
        raise UserError(f"{path} is a workbook or UTF-16 text. Save it as CSV UTF-8.")
    # Bytes that are not UTF-8 pass through, so cells that we don't read are written back intact.
    text = content.decode("utf-8-sig", errors="surrogateescape")
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        try:
            numbered = [(reader.line_num, row) for row in reader]
        except csv.Error as error:
            raise UserError(f"{path}, line {reader.line_num}: {error}.") from None
        lines, rows = [line for line, _ in numbered], [row for _, row in numbered]
        if (index := find_header(rows[:MOST_TITLE_ROWS])) is not None:
            ending = "\r\n" if "\r\n" in text else "\n"
            return Table(
                path, rows, lines, index, separator, ending, content[:3] == codecs.BOM_UTF8
            )
    raise UserError(f"{path} has no header row with {wanted}.")


def number(text: str) -> float:
    """With a decimal point or a decimal comma. Raises ValueError."""
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", text.strip()):
        raise ValueError("it is not a number")
    return float(text.replace(",", "."))


def as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def plain_id(text: str) -> str:
    """An id without what a spreadsheet adds or drops: case, an apostrophe, leading zeros."""
    text = text.strip().removeprefix("'").casefold()
    digits = re.fullmatch(r"0*(\d+?)(?:[.,]0+)?", text)
    return digits[1] if digits else text
