"""Splits Python source into top-level statements, so that a syntax error costs only its own."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

# A line that begins a statement, rather than carrying one on.
STARTS = r"(?![)\]}#\s]|(else|elif|except|finally)\b)."
DEFINES = r"(?:\s*(?:async\s+)?(?:def|class)\s+|\w+\s+(?=\w+\s*\())(\w+)"
UNFINISHED = ("never closed", "unterminated triple", "unexpected EOF")
# Recovery may parse a file this many times over, which keeps its cost linear.
MOST_REPARSES = 60


@dataclass(frozen=True)
class Broken:
    """Lines that are not Python. `name` is what they set out to define."""

    line: int
    message: str
    name: str | None
    first_line: int
    last_line: int
    # The kind of SyntaxError, and its column, which is 0 if that is not known.
    kind: str = "SyntaxError"
    column: int = 0


def _parse(lines: list[str], first_line: int) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse("\n".join(lines) + "\n")
        return ast.increment_lineno(tree, first_line - 1).body if first_line > 1 else tree.body
    except (RecursionError, MemoryError):
        raise SyntaxError("the code is nested too deeply") from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None


def _broken(lines: list[str], first_line: int, error: SyntaxError) -> Broken:
    header = next((line for line in lines if not line.startswith("@")), "")
    defines = re.match(DEFINES, header)
    line = first_line + min(error.lineno or 1, len(lines)) - 1
    message = re.sub(
        r"(?<=line )\d+", lambda number: str(int(number[0]) + first_line - 1), error.msg
    )
    last = max((i for i, text in enumerate(lines) if text.strip() and text[0] != "#"), default=0)
    kind, name = type(error).__name__, defines and defines[1]
    column = error.offset or 0
    return Broken(line, f"{kind}: {message}", name, first_line, first_line + last, kind, column)


def _starts(lines: list[str]) -> list[int]:
    starts, is_decorated = [0], False
    for index, line in enumerate(lines):
        if re.match(STARTS, line):
            if index and not is_decorated:
                starts.append(index)
            is_decorated = line.startswith("@")
    return [*starts, len(lines)]


def split(lines: list[str], first_line: int = 1) -> Iterator[ast.stmt | Broken]:
    # Blank lines are the quick way to number a cell, though only near the top of a file.
    blank = first_line - 1 if first_line < 2000 else 0
    try:
        yield from _parse([""] * blank + lines, first_line - blank)
        return
    except SyntaxError:
        pass
    starts = _starts(lines)
    budget = MOST_REPARSES * sum(map(len, lines))
    # The number, in `starts`, of the statement that comes next.
    at = 0
    while at < len(starts) - 1:
        start, first_error = starts[at], None
        # A string or a bracket may hold lines that only look like the start of a statement.
        for until in range(at + 1, len(starts)):
            piece = lines[start : starts[until]]
            try:
                yield from _parse(piece, first_line + start)
                at = until
                break
            except SyntaxError as error:
                first_error = first_error or error
                budget -= sum(map(len, piece)) if until > at + 1 else 0
                is_unfinished = any(words in error.msg for words in UNFINISHED)
                if is_unfinished and budget > 0 and until < len(starts) - 1:
                    continue
            piece = lines[start : starts[at + 1]]
            stray = (first_error.lineno or 1) - 1
            if "unindent" in first_error.msg and re.match(r"\s+(def|class)\s", piece[stray]):
                # An indented `def` belongs to no block, so the function above it is whole.
                starts.insert(at + 1, start + stray)
            else:
                yield _broken(piece, first_line + start, first_error)
                at += 1
            break
