"""`iriskit new`: the files that a course or an exercise starts from. They pass `verify`."""

import json
import keyword
import os
import re
from pathlib import Path

from iriskit import files
from iriskit.course.manifest import MANIFEST, load_course
from iriskit.course.model import Course
from iriskit.errors import UserError

FIRST_EXERCISE, FIRST_CHAPTER = "row_totals", "basics"

MANIFEST_TOP = '''\
title = {title}
# One word, for the notebook's file and for nbgrader's assignment.
name = "{name}"
# What answers may import besides NumPy and the standard library, such as ["pandas", "scipy"].
libraries = []
# The files in data/ that students get. Any other file there stays with you.
data = []

rules = """
Each function's docstring is its statement. Only what it and these rules say is marked.

- Leave the inputs unchanged.
- Numbers must be right to about six digits.
"""
'''
CHAPTER_ENTRY = """
[chapters.{chapter}]
title = "{title}"
"""
EXERCISE_ENTRY = """
[exercises.{name}]
chapter = "{chapter}"
points = 4
hints = ["You need one number for each row.", "Give `sum` an axis."]
checks.values = [3, "ordinary tables"]
checks.unchanged = [1, "input left unchanged"]
"""
CONFTEST = '''\
"""Lets plain pytest run the suites. Fixtures that several suites share can go here too."""

from iriskit.suite.plugin import pytest_addoption, pytest_configure  # noqa: F401
'''
CHAPTER_TOP = '''\
"""{title}."""

import numpy as np
'''
REFERENCE = '''

def {name}(X: np.ndarray) -> np.ndarray:
    """Return the total of each row of X. X has shape (n, d), and the result has shape (n,).

    >>> {name}(np.array([[1, 2], [10, 20]]))
    [3, 30]
    """
    return X.sum(axis=1)
'''
PUBLIC_SUITE = '''\
"""Students get this file, so it holds the expected values and not the way to find them."""

import numpy as np

from iriskit.suite import contracts

X = np.array([[1.0, 2.0, 3.0], [10.0, 20.0, 30.0]])


def test_values(answer):
    answer(X).equals([6.0, 60.0])


test_unchanged = contracts.leaves_inputs_unchanged(X)
'''
HIDDEN_SUITE = '''\
"""Students never see this file. `rng` draws other inputs for each submission."""


def test_values(answer, rng):
    for shape in [(5, 3), (1, 4), (4, 1)]:
        answer.agrees(rng.normal(size=shape))
'''
KNOWN_ANSWERS = '''\
# `iriskit verify` proves the verdict on each answer here. This file is optional.

[[right]]
code = """
def {name}(X):
    return [sum(row) for row in X]
"""

[[wrong]]
cause = "wrong_sign"
code = """
def {name}(X):
    return -X.sum(axis=1)
"""
'''


def _title_from(name: str) -> str:
    return re.sub(r"[-_]+", " ", name).strip().capitalize() or "Course"


def _require_usable(name: str, noun: str) -> None:
    if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
        raise UserError(f"{name!r} can't be the name of {noun}. Use a Python name, such as my_sum.")


def _appended(path: Path, text: str) -> bytes:
    """Works on bytes, so that what is there stays exactly as it was."""
    old = path.read_bytes()
    ending = b"\r\n" if b"\r\n" in old else b"\n"
    return old.rstrip() + ending + text.encode().replace(b"\n", ending)


def new_exercise(course: Course, name: str, chapter: str | None) -> list[Path]:
    """Add a small working exercise, for the author to rewrite. Returns the files to edit."""
    chapter = chapter or next(reversed(course.chapters), FIRST_CHAPTER)
    _require_usable(name, "an exercise")
    _require_usable(chapter, "a chapter")
    if course.is_handout and course.exercises:
        raise UserError(f"{course.root} is a student's handout. Name your course with --course.")
    if name.lower() in (each.lower() for each in [*course.exercises, *course.questions]):
        raise UserError(f"The course has an exercise or a question called {name} already.")
    grader, solution = course.root / "grader", course.solution_file(chapter)
    created = {
        grader / "public" / f"test_{name}.py": PUBLIC_SUITE,
        grader / "hidden" / f"test_{name}.py": HIDDEN_SUITE,
        grader / "answers" / f"{name}.toml": KNOWN_ANSWERS.format(name=name),
    }
    if taken := next(filter(os.path.lexists, created), None):
        raise UserError(f"{taken} exists already. Choose another name; nothing was written.")
    entry = EXERCISE_ENTRY.format(name=name, chapter=chapter)
    if chapter not in course.chapters:
        entry = CHAPTER_ENTRY.format(chapter=chapter, title=_title_from(chapter)) + entry
    reference = REFERENCE.format(name=name)
    if not solution.exists():
        files.write(solution, CHAPTER_TOP.format(title=_title_from(chapter)))
    elif re.search(rf"^(def|class) {name}\b".encode(), solution.read_bytes(), re.MULTILINE):
        raise UserError(f"{solution} defines {name} already. Add its manifest entry by hand.")
    elif b"import numpy as np" not in solution.read_bytes():
        reference = reference.replace("np.ndarray", '"np.ndarray"')
    files.write(solution, _appended(solution, reference))
    for path, text in created.items():
        files.write(path, text)
    files.write(course.root / MANIFEST, _appended(course.root / MANIFEST, entry))
    return [solution, course.root / MANIFEST, *created]


def new_course(folder: Path) -> list[Path]:
    """Start a course with one exercise. Returns the files to edit."""
    for part in ("grader", "solutions"):
        if os.path.lexists(folder / part):
            raise UserError(f"{folder / part} exists already. Choose a new folder.")
    name = re.sub(r"[^\w-]+", "_", folder.resolve().name) or "course"
    title = json.dumps(_title_from(folder.resolve().name), ensure_ascii=False)
    files.write(folder / MANIFEST, MANIFEST_TOP.format(title=title, name=name))
    files.write(folder / "grader" / "conftest.py", CONFTEST)
    (folder / "data").mkdir(exist_ok=True)
    return new_exercise(load_course(folder), FIRST_EXERCISE, FIRST_CHAPTER)
