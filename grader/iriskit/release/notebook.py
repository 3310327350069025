"""The exercises as one notebook: for students, or as a source notebook for nbgrader."""

import ast
import json
import re
from collections.abc import Collection
from typing import Any

from iriskit.classroom.outside.cells import BY_HAND_CELL, CHECK_CELL, LESSON_CELL
from iriskit.course import data_sets, lessons, stubs
from iriskit.course.assignment import Assignment
from iriskit.course.model import Course, Question
from iriskit.errors import UserError
from iriskit.release import package, setup_cell, workfolder
from iriskit.reports import feedback
from iriskit.submission import program as programs
from iriskit.submission.module import extent
from iriskit.submission.read import KIT_TAG
from iriskit.submission.written import ANSWER_CELL, NO_ANSWER

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
# A lesson keeps what only the full track needs under this heading.
FULL_TRACK_HEADING = "## For the full track"
UNMARKED = "**Not marked.** Other exercises may build on it: paste your earlier answer here."
HOW_TO = """
1. Run the first code cell, which sets up the checks. Run it again after each restart.
2. Read a chapter's lesson, if it has one. Run its examples, and change them as you like.
3. In each exercise, replace `raise NotImplementedError` with your answer. Run its cell, save the
   notebook (Ctrl+S), and run the check under it. Your answers can call each other.
4. The last cells show your progress. Save this notebook, and hand in that one file.

Write your answers in their own cells, or in new ones. The cells of a lesson are never marked.
"""
PLAY = """\
# The course's data, to play with. Your answers must use their own parameters, and not these names.
X, y, class_names, feature_names = iriskit.jupyter.load_data()
print(feature_names)
print(X[:5])
"""
PROGRESS = "## Your progress\n\nThis checks every exercise, and lists what is still to do."
LAB = "## The lab\n\nThis draws figures with your own functions. Each right answer unlocks more."


def _support(
    course: Course, references: programs.Program, name: str, chosen: Collection[str]
) -> list[str]:
    """The imports and definitions that a reference needs, and that have no cell of their own."""
    used = references.uses(name)
    found: dict[str, None] = {}
    for module in references.modules.values():
        for statement in module.statements:
            node = statement.node
            is_own_import = isinstance(node, ast.ImportFrom) and node.module in course.chapters
            if used.difference(chosen, ["np"]).intersection(statement.names) and not is_own_import:
                first, last = extent(node)
                found["\n".join(module.source.lines[first - 1 : last])] = None
    return list(found)


def _with_solution(
    course: Course, references: programs.Program, name: str, chosen: Collection[str]
) -> str:
    """The stub, with each body in a region that nbgrader clears. Helpers hide in the last one."""
    text = course.solution_file(course.chapter_of[name]).read_text(encoding="utf-8")
    lines = stubs.definition(text, name).split("\n")
    top = ast.parse("\n".join(lines)).body[0]
    assert isinstance(top, stubs.Definition)
    members = top.body[1:] if isinstance(top, ast.ClassDef) else [top]
    public = [member for member in members if stubs.is_public_function(member)]
    private = [
        "\n".join(lines[extent(m)[0] - 1 : m.end_lineno]) for m in members if m not in public
    ]
    pieces = course.stub(name).split("raise NotImplementedError")
    cell = pieces[0]
    for member, following in zip(public, pieces[1:], strict=True):
        start = (
            member.body[0].end_lineno if ast.get_docstring(member) else member.body[0].lineno - 1
        )
        extras = (
            [*private, *_support(course, references, name, chosen)] if member is public[-1] else []
        )
        body = "\n\n".join(["\n".join(lines[start : member.end_lineno]), *extras])
        cell += f"{BEGIN}\n{body}\n{END}{following}"
    return cell


class _Cells:
    """The cells of a notebook that is being built. Only a source notebook has nbgrader's roles."""

    def __init__(self, is_source: bool) -> None:
        self.is_source = is_source
        self.cells: list[dict[str, Any]] = []

    def add(self, kind: str, name: str, text: str, **roles: Any) -> None:
        cell: dict[str, Any] = {
            "cell_type": kind,
            "id": name[:64],
            # Colab keeps a cell's id here.
            "metadata": {"id": name[:64]},
            "source": text.strip(),
        }
        if kind == "code":
            cell.update(execution_count=None, outputs=[])
        if self.is_source:
            read_only = {"grade": False, "solution": False, "task": False, "locked": True}
            cell["metadata"]["nbgrader"] = {
                "schema_version": 3,
                "grade_id": name,
                **read_only,
                **roles,
            }
        self.cells.append(cell)

    def add_own_code(self, name: str, text: str, printed: str = "") -> dict[str, Any]:
        """A cell of the kit's own, which is never marked as the student's work."""
        self.add("code", name, text)
        cell = self.cells[-1]
        cell["metadata"]["tags"] = [KIT_TAG]
        if printed:
            cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": printed + "\n"}]
        return cell


def _points(worth: float) -> str:
    return f"**{feedback.number(worth)} {'point' if worth == 1 else 'points'}.**"


def _add_exercise(cells: _Cells, course: Course, name: str, code: str, worth: float | None) -> None:
    """`worth` is None for an exercise that is not marked."""
    terms = UNMARKED
    if worth is not None:
        terms = f"{_points(worth)} ({workfolder.points_by_check(course, name, worth)})"
    cells.add("markdown", f"about-{name}", f"### `{name}`\n\n{terms}")
    cells.add("code", ANSWER_CELL + name, code, solution=True, locked=False)
    if worth is None:
        cells.add("code", CHECK_CELL + name, f'iriskit.jupyter.check("{name}")')
    else:
        call = f'iriskit.jupyter.check("{name}", points={feedback.number(worth)})'
        cells.add("code", CHECK_CELL + name, call, grade=True, points=worth)


def _add_question(cells: _Cells, question: Question, worth: float) -> None:
    name = question.name
    cells.add("markdown", f"about-{name}", f"### {name}\n\n{_points(worth)} {question.text}")
    answer = f"{BEGIN}\n{question.model_answer.strip()}\n{END}" if cells.is_source else NO_ANSWER
    roles = {"grade": True, "solution": True, "locked": False, "points": worth}
    cells.add("markdown", ANSWER_CELL + name, answer, **roles)


def _lesson_pieces(course: Course, chapter: str, names: list[str]) -> list[lessons.Piece]:
    """Without the full track's part unless one of `names` needs that."""
    pieces = lessons.read(course, chapter)
    needs_all = any(course.exercises[name].track == "full" for name in names)
    kept: list[lessons.Piece] = []
    for piece in pieces:
        if isinstance(piece, lessons.Prose):
            if piece.markdown.startswith(FULL_TRACK_HEADING) and not needs_all:
                break
            # Its headings go one level down, below that of the chapter.
            text = re.sub(r"\A# ", "## Lesson: ", piece.markdown)
            piece = lessons.Prose("#" + text if text.startswith("##") else text)
        kept.append(piece)
    return kept


def _add_lesson(cells: _Cells, course: Course, chapter: str, names: list[str]) -> None:
    pieces = _lesson_pieces(course, chapter, names)
    if cells.is_source and pieces:
        # nbgrader runs every code cell for every student, so there the examples are only shown.
        cells.add("markdown", f"{LESSON_CELL}{chapter}", "\n\n".join(map(_as_markdown, pieces)))
        return
    for number, piece in enumerate(pieces, start=1):
        name = f"{LESSON_CELL}{chapter}-{number}"
        if isinstance(piece, lessons.Code):
            cells.add_own_code(name, piece.source, piece.output)
        else:
            cells.add("markdown", name, piece.markdown)


def _as_markdown(piece: lessons.Piece) -> str:
    if isinstance(piece, lessons.Prose):
        return piece.markdown
    printed = f"\n\nThis prints:\n\n```text\n{piece.output}\n```" if piece.output else ""
    return f"```python\n{piece.source}\n```{printed}"


def _add_opening(cells: _Cells, course: Course, assignment: Assignment) -> None:
    title, terms = workfolder.title(course, assignment), workfolder.terms(assignment)
    cells.add("markdown", "rules", f"# {title}\n\n{terms}{HOW_TO}")
    if cells.is_source:
        # nbgrader's students install the kit, and its marking needs the instructor's own.
        cells.add("code", "imports", "import numpy as np\n\nimport iriskit.jupyter")
    else:
        set_up = cells.add_own_code("imports", setup_cell.source(course, assignment))
        # Folded, for Jupyter, for VS Code and for Colab.
        set_up["metadata"] |= {"jupyter": {"source_hidden": True}, "cellView": "form"}
    cells.add("markdown", "see-rules", f"## Rules\n\n{course.rules}")
    if _has_data_to_play_with(course):
        cells.add_own_code("play", PLAY)


def _has_data_to_play_with(course: Course) -> bool:
    try:
        data_sets.read_table(data_sets.find_table(course, None))
    except UserError:
        return False
    return True


def _add_ending(cells: _Cells, course: Course, assignment: Assignment) -> None:
    for name, worth in assignment.by_hand.items():
        text = (
            f"## {name}\n\n{_points(worth)} Your instructor marks this by hand, from all your work."
        )
        cells.add("markdown", BY_HAND_CELL + name, text, task=True, points=worth)
    cells.add("markdown", "see-progress", PROGRESS)
    cells.add_own_code("progress", "iriskit.jupyter.progress()")
    if course.has_lab:
        cells.add("markdown", "see-lab", LAB)
        cells.add_own_code("lab", "iriskit.jupyter.lab()")


def build(course: Course, assignment: Assignment, is_source: bool) -> bytes:
    """Only a source notebook holds the references and the model answers."""
    references = programs.build(course.solution_files(), course.chapter_of)
    chosen = package.points_in_handout(course, assignment)
    cells = _Cells(is_source)
    _add_opening(cells, course, assignment)
    for chapter in course.study_order:
        about = course.chapters[chapter]
        names = [name for name in chosen if course.chapter_of[name] == chapter]
        marked = [name for name in names if name in assignment.exercises]
        questions = [
            name for name in assignment.questions if course.questions[name].chapter == chapter
        ]
        if names or questions:
            cells.add("markdown", f"chapter-{chapter}", f"## {about.title}\n\n{about.introduction}")
        if marked or questions:
            _add_lesson(cells, course, chapter, marked)
        for name in names:
            code = (
                _with_solution(course, references, name, chosen) if is_source else course.stub(name)
            )
            _add_exercise(cells, course, name, code, assignment.exercises.get(name))
        for name in questions:
            _add_question(cells, course.questions[name], assignment.questions[name])
    _add_ending(cells, course, assignment)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = {"cells": cells.cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode() + b"\n"
