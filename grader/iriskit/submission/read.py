"""Turns a .py file or a notebook into lines of text, as the student wrote them."""

import bisect
import io
import json
import re
import tokenize
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from iriskit import limits

# A notebook's cell with this tag belongs to the kit, and is no work of the student's.
KIT_TAG = "iriskit"
# Small text files that code may read settings or data from. They are kept if the code names them.
SETTINGS_SUFFIXES = (".json", ".toml", ".ini", ".cfg", ".txt", ".csv", ".tsv")
DAMAGED_NOTEBOOK = (ValueError, RecursionError, KeyError, TypeError, AttributeError)


class Unreadable(Exception):
    """Raised for a file that holds no text to mark. The message follows the file's name."""


@dataclass(frozen=True)
class Source:
    """The code of one file. A notebook's code cells follow each other in `lines`."""

    name: str
    lines: list[str]
    # For a notebook, each code cell's place among all cells and the index of its first line.
    cells: tuple[tuple[int, int], ...] = ()
    # An export may hold a whole cell in one string. Its lines are added at the end of `lines`,
    # and this gives, for each of them, the line of that string.
    origins: dict[int, int] = field(default_factory=dict)

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """The parts that are parsed apart, each with the number of its first line."""
        starts = [start for _, start in self.cells] or [0]
        for start, end in zip(starts, [*starts[1:], len(self.lines)], strict=True):
            yield start + 1, self.lines[start:end]

    def place(self, line: int) -> str:
        line = self.origins.get(line, line)
        if not self.cells:
            return f"{self.name}, line {line}"
        index = bisect.bisect_right(self.cells, line - 1, key=lambda cell: cell[1]) - 1
        number, start = self.cells[max(index, 0)]
        return f"{self.name}, cell {number}, line {line - start}"

    def text(self, line: int) -> str:
        return self.lines[line - 1].strip() if 0 < line <= len(self.lines) else ""


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this ends a line only where Python does."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def from_cells(name: str, cells: Iterable[tuple[int, str]]) -> Source:
    lines: list[str] = []
    starts = []
    for number, text in cells:
        starts.append((number, len(lines)))
        lines += split_lines(text)
    return Source(name, lines, tuple(starts))


def _is_students_code(cell: dict[str, Any]) -> bool:
    tags = (cell.get("metadata") or {}).get("tags") or ()
    return cell.get("cell_type") == "code" and KIT_TAG not in tags


def notebook_cells(content: bytes) -> list[dict[str, Any]]:
    """Raises one of DAMAGED_NOTEBOOK, and so may a use of the cells."""
    return list(json.loads(content.decode("utf-8-sig", "replace"))["cells"])


def _read_notebook(name: str, content: bytes) -> Source:
    try:
        cells = [
            (number, "".join(cell.get("source", "")))
            for number, cell in enumerate(notebook_cells(content), start=1)
            if _is_students_code(cell)
        ]
    except (ValueError, RecursionError):
        raise Unreadable("is not a whole notebook: it is truncated or damaged") from None
    except DAMAGED_NOTEBOOK:
        raise Unreadable("is not a Jupyter notebook of format 4") from None
    _check_size(sum(len(text) for _, text in cells))
    return from_cells(name, cells)


def without_bulk(name: str, content: bytes) -> bytes:
    """A notebook without its outputs and the kit's own code, which are nearly all of its size.
    Any other file, and a notebook that can't be read, stays as it is."""
    if not name.lower().endswith(".ipynb"):
        return content
    try:
        notebook = msgspec.json.decode(content)
        for cell in notebook["cells"]:
            if cell.get("cell_type") == "code":
                cell["outputs"] = []
                cell["source"] = cell.get("source", "") if _is_students_code(cell) else ""
    except (msgspec.DecodeError, *DAMAGED_NOTEBOOK):
        return content
    return msgspec.json.encode(notebook)


def _check_size(size: int) -> None:
    if size > limits.SOURCE_BYTES:
        raise Unreadable(f"holds more code than the limit of {limits.SOURCE_BYTES // limits.MB} MB")


def read(name: str, content: bytes) -> Source:
    if name.lower().endswith(".ipynb"):
        return _read_notebook(name, content)
    _check_size(len(content))
    # The first lines may name an encoding. `detect_encoding` refuses them unless they are UTF-8.
    head = re.sub(rb"\r\n?", b"\n", content[:1000]).decode(errors="replace").encode()
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(head).readline)
        text = content.decode(encoding, "replace")
    except (SyntaxError, UnicodeError, LookupError) as error:
        reason = error.msg if isinstance(error, SyntaxError) else error
        raise Unreadable(
            f"is in an encoding that Python can't decode ({reason}); save it as UTF-8"
        ) from None
    if "\0" in text:
        raise Unreadable("holds null bytes, so its encoding may be UTF-16; save it as UTF-8")
    return Source(name, split_lines(text))
