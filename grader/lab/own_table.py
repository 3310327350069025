"""A learner's own table as a data set. Whatever can't be used is left out, with a note."""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from statistics import median_low

import numpy as np

from iriskit.classroom import table as tables
from iriskit.errors import UserError
from iriskit.lab.figures import MOST_SERIES
from iriskit.limits import MB
from iriskit.reports.terminal import counted

from . import words
from .dataset import FEWEST_OF_A_CLASS, DataSet

MOST_BYTES, MOST_COLUMNS, LONGEST_NAME = 16 * MB, 1000, 40
# The squares of larger numbers would overflow.
LARGEST_NUMBER = 1e100
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "?", "-", "."})
ROW_NUMBER_HEADING = re.compile(
    r".*[a-z]I[dD]|(?i:(.* )?id|row ?names|unnamed: \d+|index|row|row number|#)|[Nn][or]\.?"
)
CLEARLY_GROUPED = re.compile(r"-?\d{1,3}(?:([ '])\d{3}|([.,])\d{3}\2\d{3})(?!\d)")


def _number(text: str) -> float:
    """NaN if the text is not a number."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    # A space, or a mark that occurs twice, can only stand between thousands.
    if grouping := CLEARLY_GROUPED.match(text):
        text = text.replace(grouping[1] or grouping[2], "")
    try:
        return tables.number(text)
    except ValueError:
        return math.nan


def _count_numbers(row: list[str]) -> int:
    return sum(not math.isnan(_number(cell)) for cell in row)


def _count_headings(row: list[str]) -> int:
    """Units are often in brackets, repeated or missing."""
    cells = {cell.strip().lower() for cell in row} - MISSING
    return sum(cell[0] not in "([" for cell in cells)


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"


def _reading_order(name: str) -> str:
    """Sorts "type 2" before "type 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)


def _told_apart(names: list[str]) -> list[str]:
    """A name that occurs more than once gets its place in the list."""
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} ({i})" for i, name in enumerate(names, 1)]


@dataclass
class _Column:
    """One column of the table, below its heading."""

    heading: str
    name: str
    cells: list[str]

    @cached_property
    def numbers(self) -> np.ndarray:
        known = {cell: _number(cell) for cell in set(self.cells)}
        return np.array([known[cell] for cell in self.cells])

    @cached_property
    def is_missing(self) -> np.ndarray:
        return np.array([cell.lower() in MISSING for cell in self.cells])

    @property
    def is_text(self) -> bool:
        """A few words among numbers are more likely slips, which are reported."""
        is_word = np.isnan(self.numbers) & ~self.is_missing
        return bool(is_word.sum() > 0.2 * np.sum(~self.is_missing))

    @property
    def counts_the_rows(self) -> bool:
        return self.numbers[0] in (0, 1) and bool(np.all(np.diff(self.numbers) == 1))

    @property
    def could_be_classes(self) -> bool:
        """Whether most of its rows fall in a few groups."""
        counts = Counter(cell.casefold() for cell in self.cells if cell.lower() not in MISSING)
        large = [count for count in counts.values() if count >= FEWEST_OF_A_CLASS]
        is_mostly_grouped = sum(large) >= 0.75 * counts.total()
        return 2 <= len(large) <= MOST_SERIES and is_mostly_grouped


def _first_data_row(rows: list[list[str]]) -> int | None:
    """The first that has about as many numbers as is usual. None if the separator is wrong."""
    counts = [_count_numbers(row) if len(row) > 1 else 0 for row in rows]
    numeric = [row for row, count in zip(rows, counts, strict=True) if count]
    # Split at its decimal commas, 5,1;3,5 also seems to hold numbers.
    unsplit = [row for row in numeric if re.search(r"\d\s*[;\t|]|[;\t|]\s*\d", " ".join(row))]
    if 2 * len(unsplit) >= len(numeric):
        return None
    usual = median_low(count for count in counts if count)
    width = median_low(len(row) for row in numeric)
    is_data = (2 * n >= usual and len(row) >= width for row, n in zip(rows, counts, strict=True))
    return list(is_data).index(True)


def _filled_width(row: list[str]) -> int:
    return max((place for place, cell in enumerate(row, 1) if cell.strip()), default=0)


class _Reader:
    """Turns the cells of one file into a data set, and gathers notes on the way."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        # The table's `header_index` is then that of the first row of data.
        self._table = tables.read(path, _first_data_row, "rows of numbers below it", encoding)
        self._path = path
        self._notes: list[str] = []
        self._lines: list[int] = []

    def _header_and_rows(self) -> tuple[list[str], list[tuple[int, list[str]]]]:
        table, start = self._table, self._table.header_index
        numbered = zip(table.lines[start:], table.rows[start:], strict=True)
        rows = [(line, row) for line, row in numbered if _filled_width(row)]
        above = [row for row in table.rows[:start] if _filled_width(row)]
        width = median_low(_filled_width(row) for _, row in rows)
        wide = list(takewhile(lambda row: _filled_width(row) >= max(width - 1, 2), reversed(above)))
        if wide and not _count_numbers(wide[0]):
            # A row of units may stand below the headings, and a title above them.
            return max(wide, key=_count_headings), rows
        # Headings may be numbers, such as years. No other row then ends as that one does.
        ends = [tables.cell(row, width - 1).casefold() for _, row in rows]
        if ends.count(ends[0]) == 1 and 2 * len(set(ends)) < len(ends):
            return rows[0][1], rows[1:]
        return (wide[0] if wide and _filled_width(wide[0]) >= width else []), rows

    def _columns(self) -> list[_Column]:
        header, rows = self._header_and_rows()
        data = [
            (line, row) for line, row in rows if not all(math.isnan(_number(cell)) for cell in row)
        ]
        self._lines = [line for line, _ in data]
        if wordy := sorted({line for line, _ in rows}.difference(self._lines)):
            self._notes.append(f"Left out, with no number: {words.lines(wordy)}.")
        width = max(median_low(_filled_width(row) for _, row in data), _filled_width(header))
        if width > MOST_COLUMNS:
            raise UserError(f"{self._path} has {width:,} columns. The limit is {MOST_COLUMNS:,}.")
        for line, row in data:
            if _filled_width(row) > width:
                reason = f"It has {_filled_width(row)} cells, but the other rows have {width}."
                raise self._table.refusal(line, reason)
        # R writes no heading above its column of row names.
        if header and len(header) == width - 1:
            header = ["", *header]
        headings = [tables.cell(header, place).replace("_", " ") for place in range(width)]
        if header and not headings[0]:
            headings[0] = "row names"
        names = [_shortened(text) or f"column {place}" for place, text in enumerate(headings, 1)]
        return [
            _Column(headings[place], name, [tables.cell(row, place) for _, row in data])
            for place, name in enumerate(_told_apart(names))
        ]

    def _column_named(self, columns: list[_Column], label: str) -> _Column:
        """By its heading, or else by its number."""
        (wanted,) = tables.tidy([label])
        named = [column for column in columns if tables.tidy([column.heading]) == [wanted]]
        numbered = [column for place, column in enumerate(columns, 1) if str(place) == wanted]
        if not named and not numbered:
            names = words.listed([column.name for column in columns], most=20)
            raise UserError(f"{self._path} has no column {label!r}. It has {names}.")
        return (named or numbered)[0]

    def _class_column(self, columns: list[_Column], label: str | None) -> _Column:
        """The one that was asked for; or the last; or the only column of text that could be it."""
        chosen = self._column_named(columns, label) if label else columns[-1]
        if chosen.could_be_classes:
            return chosen
        others = [column for column in columns if column.is_text and column.could_be_classes]
        if len(others) == 1 and not label:
            return others[0]
        example = f", such as {words.listed([each.name for each in others])}" if others else ""
        raise UserError(
            f"{self._path}: the lab needs 2 to {MOST_SERIES} classes of {FEWEST_OF_A_CLASS} rows "
            f"or more, but “{chosen.name}” has "
            f"{counted(len(set(chosen.cells)), 'different value')} in "
            f"{counted(len(chosen.cells), 'row')}. --label names another column{example}."
        )

    def _feature_columns(self, columns: list[_Column]) -> list[_Column]:
        left_out: dict[str, list[str]] = {}
        kept = []
        for column in columns:
            if ROW_NUMBER_HEADING.fullmatch(column.heading) or (
                column is columns[0] and column.counts_the_rows
            ):
                left_out.setdefault("row numbers or ids", []).append(column.name)
            elif column.is_missing.mean() > 0.5:
                left_out.setdefault("mostly empty", []).append(column.name)
            elif column.is_text:
                left_out.setdefault("text", []).append(column.name)
            else:
                self._require_numbers(column)
                kept.append(column)
        for reason, names in left_out.items():
            self._notes.append(f"Left out as {reason}: {words.listed(names)}.")
        return kept

    def _require_numbers(self, column: _Column) -> None:
        is_bad = ~column.is_missing & ~(np.abs(column.numbers) <= LARGEST_NUMBER)
        for row in np.flatnonzero(is_bad)[:1]:
            fault = "not a number" if np.isnan(column.numbers[row]) else "too large"
            reason = f"{_shortened(column.cells[row])!r}, under {column.name}, is {fault}."
            raise self._table.refusal(self._lines[row], reason)

    def _without_thousands_marks(self, columns: list[_Column]) -> list[_Column]:
        """1,065 is either about one or about a thousand, and only the other cells can say."""
        cells = {cell for column in columns for cell in column.cells if cell != "."}
        unclear = {cell for cell in cells if re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", cell)}
        decimal_marks = {
            found[1]
            for cell in cells - unclear
            if (found := re.fullmatch(r"[^.,]*([.,])[^.,]*", cell))
        }
        usual_mark = "," if self._table.separator == ";" else "."
        if len(decimal_marks) == 1:
            (usual_mark,) = decimal_marks
        grouped = {cell for cell in unclear if usual_mark not in cell}
        if grouped and len(decimal_marks) != 1:
            line, cell = min(
                (line, cell)
                for column in columns
                for line, cell in zip(self._lines, column.cells, strict=True)
                if cell in grouped
            )
            raise self._table.refusal(
                line,
                f"It is not clear whether {cell} has decimals or thousands. Save the table with "
                "no marks between thousands, or with four decimal places.",
            )
        plain = {cell: re.sub(r"[.,]", "", cell) for cell in grouped}
        return [
            replace(column, cells=[plain.get(cell, cell) for cell in column.cells])
            if not grouped.isdisjoint(column.cells)
            else column
            for column in columns
        ]

    def _classes(self, column: _Column, is_usable: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The names, and each row's index into them: -1 for a row that is left out."""
        keys = [" ".join(cell.casefold().split()) for cell in column.cells]
        sizes = Counter(key for key, usable in zip(keys, is_usable, strict=True) if usable)
        spellings: dict[str, str] = {}
        for cell, _ in Counter(column.cells).most_common():
            spellings.setdefault(" ".join(cell.casefold().split()), _shortened(cell))
        large = sorted(
            (key for key in sizes if sizes[key] >= FEWEST_OF_A_CLASS), key=_reading_order
        )
        if small := [spellings[key] for key in sizes if key not in large]:
            self._notes.append(
                f"Left out as classes of under {FEWEST_OF_A_CLASS} rows: {words.listed(small)}."
            )
        if len(large) < 2:
            raise UserError(
                f"{self._path}: the lab needs two classes of {FEWEST_OF_A_CLASS} rows or more. "
                + " ".join(self._notes)
            )
        places = {key: place for place, key in enumerate(large)}
        y = np.where(is_usable, [places.get(key, -1) for key in keys], -1)
        return _told_apart([spellings[key] for key in large]), y

    def read(self, label_name: str | None) -> DataSet:
        columns = self._columns()
        label = self._class_column(columns, label_name)
        self._notes.append(f"The classes come from the column “{label.name}”.")
        features = self._feature_columns([column for column in columns if column is not label])
        features = self._without_thousands_marks(features)
        has_gap = np.any([column.is_missing for column in [*features, label]], axis=0)
        lines = np.array(self._lines)
        if has_gap.any():
            self._notes.append(
                f"Left out for a missing value: {words.lines(lines[has_gap].tolist())}."
            )
        classes, y = self._classes(label, ~has_gap)
        kept = y >= 0
        constant = [column.name for column in features if np.ptp(column.numbers[kept]) == 0]
        if constant:
            self._notes.append(f"Left out as constant: {words.listed(constant)}.")
        features = [column for column in features if column.name not in constant]
        if not features:
            raise UserError(
                f"{self._path} has no column of numbers that vary. " + " ".join(self._notes)
            )
        X = np.column_stack([column.numbers[kept] for column in features])
        names = [column.name for column in features]
        return DataSet(X, y[kept], lines[kept], names, classes, self._notes)


def own_table(path: Path, encoding: str | None = None, label: str | None = None) -> DataSet:
    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"{path} is larger than the lab's limit of {MOST_BYTES // MB} MB.")
    return _Reader(path, encoding).read(label)
