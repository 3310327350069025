"""Generated classes: each student mixes the course's known answers in their own way."""

import ast
import json
import random
import sys
from collections import defaultdict
from pathlib import Path

from iriskit.course.assignment import choose_assignment
from iriskit.course.known import STUB, WRONG, Known, known_answers
from iriskit.course.manifest import load_course

COURSE = load_course()
ASSIGNMENT = choose_assignment(COURSE)
CORE = ASSIGNMENT.exercises
STANDARD = sys.stdlib_module_names
Answers = dict[str, str]


def standing_alone(answer: Known) -> str | None:
    """An answer after the imports and helpers that it takes from its chapter's references."""
    # nbgrader runs cells in order, so an answer can't lean on one that is not in the core.
    others = [name for name in COURSE.exercises if name not in CORE]
    if answer.kind == STUB or any(f"{name}(" in answer.code for name in others):
        return None
    code = answer.code.replace('__import__("distances").', "")
    text = COURSE.chapter_text(COURSE.chapter_of[answer.exercise])
    parts = [code]
    for node in reversed(ast.parse(text).body):
        is_helper = isinstance(node, ast.FunctionDef) and node.name.startswith("_")
        is_import = isinstance(node, ast.Import) or getattr(node, "module", "") in STANDARD
        names = [node.name] if is_helper else [a.name for a in node.names] if is_import else []
        if any(name in part for name in names for part in parts if name != "numpy"):
            parts.insert(0, ast.unparse(node))
    code = "\n\n\n".join(parts)
    # The other graders stop at a syntax error, and a notebook has no chapters to import from.
    try:
        imports = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.ImportFrom)]
    except SyntaxError:
        return None
    return None if any(node.module in COURSE.chapters for node in imports) else code


KNOWN: dict[tuple[str, bool], list[str]] = defaultdict(list)
for name in CORE:
    for answer in known_answers(COURSE, name):
        if code := standing_alone(answer):
            KNOWN[name, answer.kind == WRONG].append(code)


def right_answers() -> Answers:
    return {name: KNOWN[name, False][0] for name in CORE}


def students(count: int, seed: int) -> dict[str, Answers]:
    """Every third has two mistakes. A constant of their own makes all of them distinct."""
    rng, found = random.Random(seed), {}
    for number in range(count):
        mistaken = rng.sample(list(CORE)[1:], 2) if number % 3 == 2 else []
        answers = {name: rng.choice(KNOWN[name, name in mistaken]) for name in CORE}
        answers["zscore"] += f"\n\nSTUDENT = {number}"
        found[f"s{number:04}"] = answers
    return found


def filled(template: bytes, answers: Answers) -> str:
    page = json.loads(template)
    for cell in page["cells"]:
        cell["source"] = answers.get(cell.get("id", "").removeprefix("answer-"), cell["source"])
    return json.dumps(page)


def write_files(folder: Path, answers: Answers) -> Path:
    imports = {"knn": "from distances import *\n"}
    folder.mkdir(parents=True, exist_ok=True)
    for chapter in dict.fromkeys(COURSE.chapter_of[name] for name in answers):
        parts = [code for name, code in answers.items() if COURSE.chapter_of[name] == chapter]
        text = "\n\n\n".join(["import numpy as np\n" + imports.get(chapter, ""), *parts])
        (folder / f"{chapter}.py").write_text(text + "\n", encoding="utf-8")
    return folder
