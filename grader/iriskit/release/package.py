"""The kit as a folder that pip can install: a handout for students, or all of it for a grader."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec

from iriskit import __version__
from iriskit.course.assignment import ASSIGNMENT_FILE, Assignment
from iriskit.course.fingerprint import distribution_of, engine_files, files_under, marking_files
from iriskit.course.manifest import MANIFEST, PACKAGE, read_toml
from iriskit.course.model import Course
from iriskit.release import Files

ENGINE_FOLDER = "grader/iriskit/"
# A handout does not install these.
FOR_INSTRUCTORS_ONLY = {"babel", "flask", "pyyaml", "werkzeug"}


def _copied(root: Path, paths: Iterable[Path], under: str = "") -> Files:
    return {
        under + path.relative_to(root).as_posix(): path.read_bytes()
        for path in sorted(paths)
        if path.is_file()
    }


def _engine() -> Files:
    return _copied(PACKAGE, engine_files(), ENGINE_FOLDER)


def data(course: Course) -> Files:
    """Only what the manifest lists: other files there may be for the hidden suites."""
    return _copied(course.root, (course.root / "data" / name for name in course.data))


def points_in_handout(course: Course, assignment: Assignment) -> dict[str, float]:
    """The exercises that students can check, in course order: the unmarked ones too."""
    return {
        name: assignment.exercises.get(name, exercise.points)
        for name, exercise in course.exercises.items()
        if name in assignment.exercises or name in assignment.unmarked
    }


def _imported_by(path: Path, grader: Path) -> Iterator[Path]:
    """The files under grader/ that the imports in a file could mean."""
    for node in ast.walk(ast.parse(path.read_bytes(), str(path))):
        if isinstance(node, ast.Import):
            start, modules = grader, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = path.parents[node.level - 1] if node.level else grader
            modules = [f"{node.module or ''}.{alias.name}" for alias in node.names]
        else:
            continue
        for module in modules:
            place = start
            for part in filter(None, module.split(".")):
                place /= part
                yield from (place.with_name(f"{part}.py"), place / "__init__.py")


def _public_suites(course: Course, names: Iterable[str]) -> Files:
    """These exercises' public suites and mistakes, and the public modules that those import."""
    grader = course.root / "grader"
    public = grader / "public"
    pending = [grader / "conftest.py", public / "conftest.py"]
    for name in names:
        pending += [public / f"test_{name}.py", public / "mistakes" / f"{name}.py"]
    found: set[Path] = set()
    while pending:
        path = pending.pop()
        if path not in found and path.is_file():
            found.add(path)
            wanted = [path.with_name("__init__.py"), *_imported_by(path, grader)]
            pending += [each for each in wanted if each.is_relative_to(public)]
    return _copied(course.root, found)


def _handout_manifest(course: Course, assignment: Assignment) -> dict[str, Any]:
    """Built from an allow-list: a question's rubric and model answer stay behind."""
    written = read_toml(course.root / MANIFEST)
    points = points_in_handout(course, assignment)
    exercises = {
        name: written["exercises"][name]
        | {"points": worth, "track": "core" if name in assignment.exercises else "full"}
        | {"needs": [need for need in course.prerequisites(name) if need in points]}
        for name, worth in points.items()
    }
    questions = {
        name: {"chapter": question.chapter, "points": worth, "text": question.text}
        for name, worth in assignment.questions.items()
        for question in [course.questions[name]]
    }
    used = {entry["chapter"] for entry in [*exercises.values(), *questions.values()]}
    return {
        "title": course.title,
        "name": course.name,
        "rules": course.rules,
        "libraries": course.libraries,
        "data": course.data,
        "study_order": [chapter for chapter in course.study_order if chapter in used],
        "chapters": {name: entry for name, entry in written["chapters"].items() if name in used},
        "exercises": exercises,
        "questions": questions,
    }


def requirements(course: Course, leaving_out: Collection[str] = ()) -> list[str]:
    """What pip must install for checking and marking: nothing that only instructors need."""
    ours = [each for each in metadata.requires("iriskit") or [] if "extra ==" not in each]
    unwanted = FOR_INSTRUCTORS_ONLY.union(leaving_out)
    needed = [each for each in ours if re.split(r"[^\w-]", each)[0] not in unwanted]
    return needed + [distribution_of(library) for library in course.libraries]


def _pyproject(course: Course, files: Files) -> Files:
    parts = {"/".join(path.split("/")[: 2 if path.startswith("grader/") else 1]) for path in files}
    included = {part: f"iriskit/kit/{part}" for part in sorted(parts - {"grader/iriskit"})}
    wheel = {"packages": ["grader/iriskit"], "force-include": included}
    project = {
        "build-system": {"requires": ["hatchling>=1.27"], "build-backend": "hatchling.build"},
        "project": {
            "name": "iriskit",
            "version": __version__,
            "requires-python": metadata.metadata("iriskit")["Requires-Python"],
            "dependencies": requirements(course),
            "scripts": {"iriskit": "iriskit.cli:main"},
        },
        "tool": {
            "hatch": {"build": {"ignore-vcs": True, "targets": {"wheel": wheel}}},
            "pytest": {"ini_options": {"testpaths": ["grader/public"], "timeout": 600}},
        },
    }
    licence = metadata.distribution("iriskit").read_text("licenses/LICENSE") or ""
    return {"pyproject.toml": msgspec.toml.encode(project), "LICENSE": licence.encode()}


def stubs(course: Course, names: Iterable[str], folder: str) -> Files:
    names = list(names)
    chapters = dict.fromkeys(course.chapter_of[name] for name in names)
    return {
        f"{folder}/{chapter}.py": course.stub_file(chapter, names).encode() for chapter in chapters
    }


def student_kit(course: Course, assignment: Assignment) -> Files:
    names = points_in_handout(course, assignment)
    manifest = _handout_manifest(course, assignment)
    teaching = [
        *map(course.lesson_file, manifest["chapters"]),
        *files_under(course.root / "grader" / "lab"),
    ]
    files = _engine() | data(course) | _public_suites(course, names)
    files |= _copied(course.root, teaching) | stubs(course, names, "grader/stubs")
    files[MANIFEST.as_posix()] = msgspec.toml.encode(manifest)
    files[ASSIGNMENT_FILE] = assignment.to_toml()
    return files | _pyproject(course, files)


def grader_kit(course: Course, assignment: Assignment) -> Files:
    """Everything that marking needs."""
    files = _engine() | _copied(course.root, marking_files(course))
    files[ASSIGNMENT_FILE] = assignment.to_toml()
    return files | _pyproject(course, files)
