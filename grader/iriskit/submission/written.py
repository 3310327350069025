"""Finds a student's answers to written questions, in Markdown files and in notebooks."""

import codecs
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from iriskit.course.model import Question
from iriskit.submission.read import DAMAGED_NOTEBOOK, notebook_cells

QUESTIONS_FILE = "questions.md"
# The id of a cell that holds an answer is this, and then the name of its question or exercise.
ANSWER_CELL = "answer-"
# What such a cell holds when it is handed out. nbgrader leaves the same words.
NO_ANSWER = "YOUR ANSWER HERE"

HEADING = re.compile(r"\s{0,3}(?:#{1,6}|\*\*)(.{1,200})")
POINTS = re.compile(r"\([^()]*\d[^()]*\)")


def _letters(text: str) -> str:
    """Editors change spaces, case and escapes, so only letters and digits are compared."""
    return re.sub(r"[\W_]", "", text).lower()


def _headed_question(line: str, names: Mapping[str, str]) -> str | None:
    """`names` gives each question's name by its letters."""
    heading = HEADING.match(line)
    return names.get(_letters(POINTS.sub("", heading[1]))) if heading else None


def _without_question(lines: list[str], question: Question) -> list[str]:
    """An answer may be quoted too, so a line is dropped only if it goes on with the question."""
    remaining = _letters(question.text)
    for number, line in enumerate(lines):
        letters = _letters(line)
        if remaining and letters.startswith(remaining) and letters != remaining:
            # The answer begins on the question's last line.
            last_line = question.text.strip().splitlines()[-1].strip()
            return [line.rpartition(last_line)[2], *lines[number + 1 :]]
        if not remaining.startswith(letters) or (not remaining and line.strip("> \t")):
            return lines[number:]
        remaining = remaining.removeprefix(letters)
    return []


def _decoded(content: bytes) -> str:
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_utf16 else "utf-8-sig", "replace")


def _suffix(file: str) -> str:
    return PurePosixPath(file.lower().removesuffix(".txt")).suffix


def _in_markdown(content: bytes, questions: Mapping[str, Question]) -> Iterator[tuple[str, str]]:
    names = {_letters(name): name for name in questions}
    sections: list[tuple[str, list[str]]] = []
    for line in _decoded(content).splitlines():
        if name := _headed_question(line, names):
            sections.append((name, []))
        elif sections:
            sections[-1][1].append(line)
    for name, lines in sections:
        yield name, "\n".join(_without_question(lines, questions[name]))


def cell_id(cell: dict[str, Any]) -> str:
    """nbgrader and Colab each keep it in a place of their own."""
    metadata = cell.get("metadata") or {}
    grade_id = (metadata.get("nbgrader") or {}).get("grade_id")
    return str(grade_id or cell.get("id") or metadata.get("id") or "")


def _in_notebook(content: bytes, questions: Mapping[str, Question]) -> Iterator[tuple[str, str]]:
    """An answer is its own cell, and the cells of text that follow it until the next heading."""
    current = None
    for cell in notebook_cells(content):
        text, identity = "".join(cell.get("source", "")), cell_id(cell)
        if identity.startswith(ANSWER_CELL):
            current = identity.removeprefix(ANSWER_CELL)
        elif cell.get("cell_type") == "code":
            continue
        elif text.lstrip().startswith("#"):
            # A lesson may have a heading with the same words, so here the name must be exact.
            words = text.lstrip().partition("\n")[0].strip("# ").split()
            current = words[0] if words else None
            continue
        if current is not None and current in questions:
            yield current, text


def texts(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """Each file in which an answer could be, with all its Markdown."""
    for file, content in sorted(files.items()):
        if _suffix(file) == ".md":
            yield file, _decoded(content)
        elif _suffix(file) == ".ipynb":
            with suppress(*DAMAGED_NOTEBOOK):
                cells = notebook_cells(content)
                sources = [cell["source"] for cell in cells if cell["cell_type"] != "code"]
                yield file, "\n\n".join(map("".join, sources))


def answers(files: Mapping[str, bytes], questions: Mapping[str, Question]) -> dict[str, str]:
    """The Markdown of each answer, by its question. A question with no answer is left out.

    Of several files that answer a question, questions.md counts, or else the one in the fewest
    folders. Files that are not Markdown or notebooks are passed over.
    """

    def preference(file: str) -> tuple[bool, int, str]:
        return PurePosixPath(file).name.lower() != QUESTIONS_FILE, file.count("/"), file

    readers = {".md": _in_markdown, ".ipynb": _in_notebook}
    found: dict[str, str] = {}
    for file in sorted(files, key=preference):
        reader = readers.get(_suffix(file))
        try:
            parts = list(reader(files[file], questions)) if reader and questions else []
        except DAMAGED_NOTEBOOK:
            # Marking reports such a notebook.
            continue
        pieces: dict[str, list[str]] = {}
        for name, text in parts:
            if text := text.replace(NO_ANSWER, "").strip():
                pieces.setdefault(name, []).append(text)
        found = {name: "\n\n".join(each) for name, each in pieces.items()} | found
    return found
