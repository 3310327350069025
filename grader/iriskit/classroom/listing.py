"""A hand-in's code as pages show it: in colour, with its failing lines and the comments on it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from iriskit.classroom.decisions import Decision, LineComment
from iriskit.classroom.sources import source_of
from iriskit.reports.colour import coloured
from iriskit.result import ExerciseResult
from iriskit.submission.read import Unreadable

# Of one file or cell. A longer one is usually data, and its whole text is in sources/.
MOST_LINES = 5000
LINES_AROUND = 2
DEFINITION = re.compile(r"\s*(?:def|class)\s+(\w+)")
# A file, a cell (0 outside notebooks), and a line.
Place = tuple[str, int, int]


class Line(NamedTuple):
    """One line of a listing."""

    number: int
    # It is escaped already.
    html: str
    # The exercises whose failures point to it.
    fails: Sequence[str]
    comments: Sequence[Decision]
    # The lines before it are the rest of a docstring, and are left out.
    follows_gap: bool = False


@dataclass
class Part:
    """A .py file, or one cell of a notebook."""

    file: str
    cell: int
    lines: list[str]
    # It names the part in links.
    anchor: str
    # Why there are no lines.
    problem: str = ""

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    @cached_property
    def definitions(self) -> list[tuple[str, range]]:
        """The name and the line numbers of each outermost function and class.

        It goes by indentation, so it works on code with a syntax error too.
        """
        found: list[tuple[str, range]] = []
        margin, is_in_string = None, False
        for number, line in enumerate(self.lines, start=1):
            code = line.lstrip()
            indent = len(line) - len(code)
            if code and not code.startswith("#"):
                is_inside = margin is not None and (indent > margin or code.startswith(")"))
                if is_inside or (is_in_string and margin is not None):
                    found[-1] = (found[-1][0], range(found[-1][1].start, number + 1))
                elif not is_in_string and (start := DEFINITION.match(line)):
                    found.append((start[1], range(number, number + 1)))
                    margin = indent
                else:
                    margin = None
                if line.count('"""') % 2:
                    is_in_string = not is_in_string
        return found

    def around(self, number: int) -> range:
        """The definition that has this line, or else the lines next to it."""
        near = range(max(number - LINES_AROUND, 1), min(number + LINES_AROUND, len(self.lines)) + 1)
        return next((numbers for _, numbers in self.definitions if number in numbers), near)

    def is_stub(self, numbers: range) -> bool:
        return self.lines[numbers[-1] - 1].lstrip().startswith("raise NotImplementedError")


class Listing(NamedTuple):
    """Some lines of a part, ready to show."""

    part: Part
    lines: list[Line]
    # How many more lines the part has, past `MOST_LINES`.
    n_cut: int = 0


def _parts(files: Mapping[str, bytes]) -> Iterator[Part]:
    for index, (name, content) in enumerate(sorted(files.items()), start=1):
        try:
            source = source_of(name, content)
        except Unreadable as reason:
            yield Part(name, 0, [], f"f{index}", f"This file {reason}.")
            continue
        cells = [number for number, _ in source.cells] or [0]
        for cell, (_, lines) in zip(cells, source.blocks(), strict=True):
            lines = lines[:-1] if lines and not lines[-1] else lines
            yield Part(name, cell, lines, f"f{index}c{cell}" if cell else f"f{index}")


def _docstring_tails(lines: list[Line], texts: list[str]) -> Iterator[int]:
    """The indexes of each docstring's lines after its first. They hold the exercise's statement."""
    for start in range(1, len(texts)):
        text = texts[start].strip()
        if text.startswith('"""') and text.count('"""') == 1 and texts[start - 1].endswith(":"):
            end = next((at for at in range(start + 1, len(texts)) if '"""' in texts[at]), start)
            tail = range(start + 1, end)
            if len(tail) > 2 and not any(lines[at].fails or lines[at].comments for at in tail):
                yield from tail


class Code:
    """The code of one work. Nothing is read or coloured until a page asks for it."""

    def __init__(
        self,
        files: Mapping[str, bytes],
        digest: str,
        results: Iterable[ExerciseResult],
        decisions: Iterable[Decision],
    ) -> None:
        self._files, self.digest = files, digest
        self._results = {result.name: result for result in results}
        self._fails: dict[Place, list[str]] = defaultdict(list)
        for name, result in self._results.items():
            for place in {(f.file, f.cell, f.line_number) for f in result.failures}:
                self._fails[place].append(name)
        self._comments: dict[Place, list[Decision]] = defaultdict(list)
        for decision in decisions:
            if isinstance(comment := decision.value, LineComment) and decision.work == digest:
                self._comments[comment.file, comment.cell, comment.line].append(decision)

    @cached_property
    def parts(self) -> list[Part]:
        return list(_parts(self._files))

    def _listing(self, part: Part, numbers: range, has_docstrings: bool = False) -> Listing:
        shown = numbers[:MOST_LINES]
        texts, lines = part.lines[shown.start - 1 : shown.stop - 1], []
        for number, html in zip(shown, coloured(texts), strict=False):
            place = (part.file, part.cell, number)
            lines.append(
                Line(number, html, self._fails.get(place, ()), self._comments.get(place, ()))
            )
        if not has_docstrings:
            left_out = set(_docstring_tails(lines, texts))
            lines = [
                line._replace(follows_gap=True) if index - 1 in left_out else line
                for index, line in enumerate(lines)
                if index not in left_out
            ]
        return Listing(part, lines, len(numbers) - len(shown))

    def whole(self) -> list[Listing]:
        return [self._listing(part, range(1, len(part.lines) + 1), True) for part in self.parts]

    def _around(self, places: Iterable[Place]) -> list[tuple[Part, range]]:
        found = []
        for file, cell, number in sorted(places):
            for part in self.parts:
                if (part.file, part.cell) == (file, cell) and 0 < number <= len(part.lines):
                    stretch = (part, part.around(number))
                    if stretch not in found:
                        found.append(stretch)
        return found

    def _stretches(self, exercise: str) -> list[tuple[Part, range]]:
        """The exercise's definition, and any other code that its failures point to."""
        failures = self._results[exercise].failures if exercise in self._results else []
        pointed_to = self._around({(f.file, f.cell, f.line_number) for f in failures})
        defined = [
            (part, numbers)
            for part in self.parts
            if exercise in part.text
            for name, numbers in part.definitions
            if name == exercise
        ]
        if any(stretch in pointed_to for stretch in defined):
            return pointed_to
        files = {failure.file for failure in failures}
        defined = [each for each in defined if each[0].file in files] or defined
        defined = [(part, n) for part, n in defined if not part.is_stub(n)] or defined
        # Within one file, the last definition is the one that is marked.
        return [*{part.file: (part, numbers) for part, numbers in defined}.values(), *pointed_to]

    def of(self, exercise: str) -> list[Listing]:
        return [self._listing(*stretch) for stretch in self._stretches(exercise)]

    def anchor_of(self, exercise: str) -> str:
        """Where its definition starts in the whole code."""
        starts = (f"{part.anchor}-{numbers.start}" for part, numbers in self._stretches(exercise))
        return next(starts, "")

    def has_comment_on(self, exercise: str) -> bool:
        return bool(self._comments) and any(
            stretch in self._around(self._comments) for stretch in self._stretches(exercise)
        )

    def other_comments(self) -> list[Listing]:
        """The commented code that belongs to no exercise."""
        if not self._comments:
            return []
        shown = [stretch for exercise in self._results for stretch in self._stretches(exercise)]
        return [self._listing(*each) for each in self._around(self._comments) if each not in shown]
