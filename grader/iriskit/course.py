"""A course: its manifest, and where its parts are."""

import graphlib
import hashlib
import math
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from iriskit import stubs
from iriskit.errors import UserError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

PACKAGE = Path(__file__).parent
MANIFEST = Path("grader", "course.toml")
# Two checks have a meaning of their own: see `iriskit.result.score`.
VALUES, METHOD = "values", "method"


@dataclass(frozen=True)
class Check:
    name: str
    title: str
    share: float


@dataclass(frozen=True)
class Exercise:
    name: str
    chapter: str
    points: float
    checks: tuple[Check, ...]
    hints: tuple[str, ...] = ()
    track: str = "core"
    needs: tuple[str, ...] = ()
    spies: tuple[str, ...] = ()


@dataclass(frozen=True)
class Chapter:
    title: str
    introduction: str = ""


@dataclass(frozen=True)
class Course:
    root: Path
    title: str
    rules: str
    chapters: dict[str, Chapter]
    exercises: dict[str, Exercise]
    _stubs: dict[str, str] = field(default_factory=dict, repr=False, compare=False)

    @cached_property
    def is_handout(self) -> bool:
        """A handout has no references and no hidden suites."""
        return not (self.root / "solutions").is_dir()

    @cached_property
    def chapter_of(self) -> dict[str, str]:
        return {name: exercise.chapter for name, exercise in self.exercises.items()}

    def solution_file(self, chapter: str) -> Path:
        return self.root / "solutions" / f"{chapter}.py"

    def solution_files(self) -> dict[str, bytes]:
        return {f"{name}.py": self.solution_file(name).read_bytes() for name in self.chapters}

    def suite_files(self, name: str) -> list[Path]:
        files = (self.root / "grader" / kind / f"test_{name}.py" for kind in ("public", "hidden"))
        return [file for file in files if file.is_file()]

    def stub_file(self, chapter: str, only: Iterable[str] | None = None) -> str:
        """The text of a chapter's file as a learner first gets it."""
        if only is None and chapter in self._stubs:
            return self._stubs[chapter]
        folder = self.root / "grader" / "stubs" if self.is_handout else self.root / "solutions"
        wanted = set(self.exercises if only is None else only)
        text = stubs.stub_file((folder / f"{chapter}.py").read_text(encoding="utf-8"), wanted)
        return self._stubs.setdefault(chapter, text) if only is None else text

    def stub(self, name: str) -> str:
        return stubs.definition(self.stub_file(self.chapter_of[name]), name)

    def prerequisites(self, name: str) -> list[str]:
        """What an exercise may build on, directly or not, in course order."""
        found = set(self.exercises[name].needs)
        for need in self.exercises[name].needs:
            found.update(self.prerequisites(need))
        return [each for each in self.exercises if each in found]

    def find(self, name: str) -> Exercise:
        for known, exercise in self.exercises.items():
            if known.lower() == name.lower():
                return exercise
        close = get_close_matches(name, self.exercises, n=1, cutoff=0.5)
        advice = f"Did you mean {close[0]}?" if close else "`iriskit check` lists them."
        raise UserError(f"There is no exercise called {name!r}. {advice}")

    def on_track(self, track: str) -> list[str]:
        return [name for name, each in self.exercises.items() if track in ("full", each.track)]

    def assignment(
        self, track: str, names: Iterable[str] = (), points: Mapping[str, float] | None = None
    ) -> dict[str, float]:
        """The points of each chosen exercise. A name may also be that of a chapter."""
        chosen: set[str] = set()
        for name in names:
            chapter = Path(name).name.removesuffix(".py")
            members = [each for each, home in self.chapter_of.items() if home == chapter]
            is_exercise = name in self.exercises or not members
            chosen.update([self.find(name).name] if is_exercise else members)
        chosen = chosen or set(self.on_track(track))
        worth = {
            name: float(exercise.points)
            for name, exercise in self.exercises.items()
            if name in chosen
        }
        if not worth:
            raise UserError(f"This course has no exercise on the {track} track.")
        for name, value in (points or {}).items():
            if self.find(name).name not in worth:
                raise UserError(f"Points were given for {name}, which is not among those chosen.")
            worth[self.find(name).name] = value
        return worth


def _exercise(name: str, entry: dict[str, Any], chapters: Iterable[str]) -> Exercise:
    splits = entry.pop("checks")
    total = sum(weight for weight, _ in splits.values())
    checks = tuple(Check(key, title, weight / total) for key, (weight, title) in splits.items())
    fields: Any = {key: tuple(v) if isinstance(v, list) else v for key, v in entry.items()}
    exercise = Exercise(name, checks=checks, **fields)
    if not checks or checks[0].name != VALUES:
        raise ValueError(f"its first check must be called {VALUES}")
    if exercise.chapter not in chapters:
        raise ValueError(f"there is no chapter called {exercise.chapter}")
    if exercise.track not in ("core", "full"):
        raise ValueError("its track must be core or full")
    if not (0 < exercise.points < math.inf and all(check.share > 0 for check in checks)):
        raise ValueError("its points and weights must be above 0")
    return exercise


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from None


def load(root: Path | None = None) -> Course:
    """The course in `root`, or else the one that came with this copy of iriskit."""
    own = PACKAGE / "kit" if (PACKAGE / "kit").is_dir() else PACKAGE.parents[1]
    root = (root or own).resolve()
    path = root / MANIFEST
    if not path.is_file():
        raise UserError(f"{root} is not a course: it has no {MANIFEST}.")
    manifest = read_toml(path)
    exercises, place = {}, "at the top"
    try:
        title, entries = manifest["title"], manifest["exercises"]
        chapters = {name: Chapter(**entry) for name, entry in manifest["chapters"].items()}
        for name, entry in entries.items():
            place = f"in exercise {name}"
            exercises[name] = _exercise(name, entry, chapters)
            if unknown := set(exercises[name].needs) - set(entries):
                raise ValueError(f"it needs {min(unknown)}, which is not an exercise")
        place = "in `needs`"
        graphlib.TopologicalSorter({e.name: e.needs for e in exercises.values()}).prepare()
    except KeyError as key:
        raise UserError(f"{path}, {place}: {key} is missing.") from None
    except (TypeError, ValueError, AttributeError, ZeroDivisionError) as error:
        raise UserError(f"{path}, {place}: {error}.") from None
    # An exercise that is added at the end of the manifest still joins its chapter.
    ordered = sorted(exercises.values(), key=lambda e: list(chapters).index(e.chapter))
    rules = manifest.get("rules", "").strip()
    return Course(root, title, rules, chapters, {exercise.name: exercise for exercise in ordered})


def engine_files() -> list[Path]:
    """Without the course that an installed kit keeps inside the package."""
    paths = [*PACKAGE.glob("*.py"), *PACKAGE.glob("*/*.*")]
    return [path for path in paths if path.parent.name not in ("kit", "__pycache__")]


def fingerprint(course: Course) -> str:
    """Changes with anything that could change a mark: the engine, the course or NumPy."""
    from importlib.metadata import version

    grader = course.root / "grader"
    folders = [
        course.root / "solutions",
        course.root / "data",
        grader / "public",
        grader / "hidden",
    ]
    files = [course.root / MANIFEST, *grader.glob("*.py"), *engine_files()]
    files += [path for folder in folders for path in folder.glob("*") if path.is_file()]
    digests = sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in files)
    return hashlib.sha256(f"{digests}{version('numpy')}".encode()).hexdigest()
