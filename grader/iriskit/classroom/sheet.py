"""Sheets of adjustments: reading the instructor's own, and writing adjustments.csv."""

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from iriskit.classroom import table
from iriskit.classroom.decisions import WHOLE, Decision, Kind, Slot, Value, checked, item_points
from iriskit.course.assignment import Assignment
from iriskit.errors import UserError
from iriskit.reports.feedback import number, visible

ID_HEADINGS = ("id", "student id", "student")
ITEM_HEADINGS = ("exercise", "item", "question")
# The first of each is the one that adjustments.csv has.
HEADINGS = {
    Kind.SCORE: ("score", "mark", "points", "grade"),
    # A spreadsheet saves +1 as 1, so a bonus has a column in which it needs no sign.
    Kind.BONUS: ("bonus",),
    Kind.COMMENT: ("comment", "comments"),
    Kind.EXTENSION: ("due", "extension", "due date"),
    Kind.HAND_IN_TIME: ("submitted", "handed in", "hand-in time"),
    Kind.DAYS_LATE: ("days late", "late days"),
}
ADDING_UP = (Kind.BONUS, Kind.COMMENT)
ABOUT_TIME = (Kind.EXTENSION, Kind.HAND_IN_TIME, Kind.DAYS_LATE)
VERSION_HEADING = re.compile(r"version (\d{1,12})")
WITHDRAW = "withdraw"
SHORTENED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+")


@dataclass(frozen=True)
class Cell:
    """One cell that is filled in, with the id and the item of its row."""

    line: int
    id: str
    item: str
    kind: Kind
    text: str

    @property
    def is_withdrawal(self) -> bool:
        return self.text.lower() == WITHDRAW


@dataclass
class Sheet:
    """A sheet of adjustments, as it was read."""

    path: Path
    digest: str
    # Only adjustments.csv has one: the number of the last decision before it was written.
    version: int | None
    cells: list[Cell] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def refusal(self, line: int, reason: object) -> UserError:
        return UserError(f"{self.path}, line {line}: {reason}")

    def value(self, cell: Cell, assignment: Assignment) -> Value | None:
        if cell.is_withdrawal:
            return None
        try:
            return checked(Slot(cell.id, cell.item, cell.kind), cell.text, assignment)
        except ValueError as reason:
            raise self.refusal(cell.line, reason) from None


def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _column(headings: list[str], names: Iterable[str]) -> int | None:
    return next((headings.index(name) for name in names if name in headings), None)


def _find_header(rows: list[list[str]]) -> int | None:
    others = {*ITEM_HEADINGS, *itertools.chain(*HEADINGS.values())}
    for index, headings in enumerate(map(table.tidy, rows)):
        if _column(headings, ID_HEADINGS) is not None and not others.isdisjoint(headings):
            return index
    return None


def _text(row: list[str], column: int | None) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    text = table.cell(row, column)
    return text[1:] if text.startswith("'") and table.as_text(text[1:]) == text else text


def _narrow(text: str) -> str:
    """An East Asian keyboard gives wide letters and digits."""
    return unicodedata.normalize("NFKC", text)


def _item(name: str, items: Mapping[str, str], other_items: Container[str] | None) -> str | None:
    """None for an item of another assignment. Raises ValueError."""
    if name.lower() in items:
        return items[name.lower()]
    if other_items is None or name.lower() in other_items:
        return None
    close = get_close_matches(name, items.values(), n=1, cutoff=0.5)
    advice = f" Did you mean {close[0]}?" if close and close[0] else ""
    raise ValueError(f"This assignment has no exercise or item called {name!r}.{advice}")


def _check_row(row: list[str], student: str, source: table.Table) -> None:
    """Raises ValueError."""
    if any(map(str.strip, row[len(source.headings) :])):
        raise ValueError(f"It has more cells than the header; quote any {source.separator}.")
    if not student:
        raise ValueError("It has no id.")
    if SHORTENED_NUMBER.fullmatch(student):
        raise ValueError(f"A spreadsheet has shortened the id to {student}. Write it in full.")


def read(
    path: Path,
    assignment: Assignment,
    encoding: str | None,
    other_items: Container[str] | None = (),
) -> Sheet:
    """Rows about `other_items`, given in lower case, are passed over. None stands for any name."""
    source = table.read(path, _find_header, "`id`, and `score`, `comment` or `due`", encoding)
    headings = source.headings
    id_column, item_column = _column(headings, ID_HEADINGS), _column(headings, ITEM_HEADINGS)
    columns = {kind: _column(headings, names) for kind, names in HEADINGS.items()}
    versions = [int(found[1]) for found in map(VERSION_HEADING.fullmatch, headings) if found]
    sheet = Sheet(path, digest_of(path), versions[0] if versions else None)
    for index, heading in enumerate(headings):
        is_read = index in (id_column, item_column, *columns.values())
        if heading not in ("", "name") and not is_read and not VERSION_HEADING.fullmatch(heading):
            sheet.remarks.append(f"Adjustments: the column {heading} is not read.")
    items = {"": WHOLE, "total": WHOLE} | {name.lower(): name for name in item_points(assignment)}
    for line, row in source.body():
        student, name = _text(row, id_column), _narrow(_text(row, item_column))
        try:
            _check_row(row, student, source)
            item = _item(name, items, other_items)
        except ValueError as reason:
            raise sheet.refusal(line, reason) from None
        if item is None:
            sheet.remarks.append(f"Adjustments, line {line}: {name} is not in this assignment.")
        for kind, column in columns.items():
            text, subject = _text(row, column), WHOLE if kind in ABOUT_TIME else item
            if kind is not Kind.COMMENT:
                text = _narrow(text)
            if text and subject is not None:
                sheet.cells.append(Cell(line, student, subject, kind, text))
    return sheet


def cell_text(value: Value | None) -> str:
    return number(value) if isinstance(value, float) else str(value)


def write(decisions: Iterable[Decision], names: Mapping[str, str], version: int) -> bytes:
    """One row for each student and item, and more where it has several bonuses or comments."""
    texts: dict[tuple[str, str], dict[Kind, list[str]]] = {}
    for decision in decisions:
        slot, text = decision.slot, cell_text(decision.value)
        by_kind = texts.setdefault((slot.student, slot.item), {kind: [] for kind in HEADINGS})
        by_kind[slot.kind].append(
            text if isinstance(decision.value, float) else table.as_text(text)
        )
    headings = [spellings[0] for spellings in HEADINGS.values()]
    rows = [["id", "name", "exercise", *headings, f"version {version}"]]
    for (student, item), by_kind in texts.items():
        who = [table.as_text(student), table.as_text(visible(names.get(student, "")))]
        for cells in itertools.zip_longest(*by_kind.values(), fillvalue=""):
            rows.append([*who, item, *cells, ""])
    # With a byte-order mark, Excel reads UTF-8 and saves it again.
    return table.csv_text(rows).encode("utf-8-sig")
