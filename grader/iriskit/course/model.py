"""A course: its exercises, chapters and questions, and where their files are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from iriskit.course import stubs
from iriskit.errors import UserError

# Two checks have a meaning of their own: see `iriskit.result.score`.
VALUES, METHOD = "values", "method"
# For each value of --track, the tracks whose exercises it takes.
TRACKS = {
    "warmup": ("warmup",),
    "core": ("core",),
    "full": ("core", "full"),
    "all": ("warmup", "core", "full"),
}


class Check(Struct, frozen=True):
    """One rule of an exercise. It passes when all its tests do, and earns a share of the points."""

    name: str
    title: str
    share: float


class Exercise(Struct, frozen=True):
    """One function or class that a learner writes."""

    name: str
    chapter: str
    points: float
    checks: tuple[Check, ...]
    hints: tuple[str, ...] = ()
    track: str = "core"
    needs: tuple[str, ...] = ()
    spies: tuple[str, ...] = ()


class Question(Struct, frozen=True):
    """A question that a student answers in words, and an instructor marks by hand."""

    name: str
    chapter: str
    points: float
    text: str
    # A handout has neither of these. Each item of the rubric is its points and its text.
    rubric: tuple[tuple[float, str], ...] = ()
    model_answer: str = ""


class Chapter(Struct, frozen=True):
    """The exercises that share one file."""

    title: str
    introduction: str = ""


@dataclass(frozen=True)
class Course:
    """A course folder, with all that its manifest says."""

    root: Path
    # One word, for the notebook's file and for nbgrader's assignment.
    name: str
    title: str
    rules: str
    chapters: dict[str, Chapter]
    exercises: dict[str, Exercise]
    questions: dict[str, Question]
    # What answers may import besides NumPy and the standard library.
    libraries: tuple[str, ...]
    # The files in data/ that learners get.
    data: tuple[str, ...]
    # Chapters, in the order in which someone who studies alone meets them.
    study_order: tuple[str, ...]

    @cached_property
    def is_handout(self) -> bool:
        """A handout has no references and no hidden suites."""
        return not (self.root / "solutions").is_dir()

    @cached_property
    def chapter_of(self) -> dict[str, str]:
        return {name: exercise.chapter for name, exercise in self.exercises.items()}

    @property
    def notebook_name(self) -> str:
        return f"{self.name}.ipynb"

    @property
    def has_lab(self) -> bool:
        return (self.root / "grader" / "lab" / "__init__.py").is_file()

    @cached_property
    def chapters_with_lessons(self) -> list[str]:
        """In study order."""
        return [chapter for chapter in self.study_order if self.lesson_file(chapter).is_file()]

    def solution_file(self, chapter: str) -> Path:
        return self.root / "solutions" / f"{chapter}.py"

    def solution_files(self) -> dict[str, bytes]:
        used = [name for name in self.chapters if self.solution_file(name).is_file()]
        return {f"{name}.py": self.chapter_text(name).encode() for name in used}

    def lesson_file(self, chapter: str) -> Path:
        """A chapter need not have one."""
        return self.root / "grader" / "lessons" / f"{chapter}.md"

    def suite_files(self, name: str) -> list[Path]:
        paths = (self.root / "grader" / kind / f"test_{name}.py" for kind in ("public", "hidden"))
        return [path for path in paths if path.is_file()]

    def require_no_misnamed_file(self) -> None:
        """A suite that is named after no exercise never runs, so its exercise would be too easy."""
        for kind in ("public", "hidden"):
            folder = self.root / "grader" / kind
            names = {path.stem.removeprefix("test_") for path in folder.glob("test_*.py")}
            without = sorted(self.exercises.keys() - names)
            strays = sorted(names - self.exercises.keys())
            if strays and without:
                stray = strays[0]
                meant = get_close_matches(stray, without, n=1, cutoff=0)[0]
                raise UserError(
                    f"{folder / f'test_{stray}.py'} is named after no exercise, so it would never "
                    f"run. Rename it, perhaps to test_{meant}.py, or delete it."
                )

    def chapter_text(self, chapter: str) -> str:
        """The references of a chapter or, in a handout, its stubs."""
        folder = self.root / "grader" / "stubs" if self.is_handout else self.root / "solutions"
        members = [name for name, its in self.chapter_of.items() if its == chapter]
        return stubs.read_chapter(folder / f"{chapter}.py", members)

    def stub_file(self, chapter: str, only: Iterable[str] | None = None) -> str:
        """The text of a chapter's file as a learner first gets it."""
        names = frozenset(self.exercises if only is None else only)
        return stubs.stub_file(self.chapter_text(chapter), names, self.libraries)

    def stub(self, name: str) -> str:
        return stubs.definition(self.stub_file(self.chapter_of[name]), name)

    def prerequisites(self, name: str) -> list[str]:
        """What an exercise may build on, directly or not, in course order."""
        found = list(self.exercises[name].needs)
        for need in found:
            found += [each for each in self.exercises[need].needs if each not in found]
        return [each for each in self.exercises if each in found]

    def find(self, name: str) -> Exercise:
        for known, exercise in self.exercises.items():
            if known.lower() == name.lower():
                return exercise
        if name in self.questions:
            raise UserError(f"{name} is a written question. It is marked by hand, not checked.")
        close = get_close_matches(name, [*self.exercises, *self.questions], n=1, cutoff=0.5)
        advice = f"Did you mean {close[0]}?" if close else f"They are: {', '.join(self.exercises)}."
        raise UserError(f"There is no exercise called {name!r}. {advice}")

    def on_track(self, track: str) -> list[str]:
        return [name for name, each in self.exercises.items() if each.track in TRACKS[track]]

    def in_study_order(self, names: Iterable[str]) -> list[str]:
        """Warm-ups, then the core, then the rest. Within each, chapters follow `study_order`."""

        def place(name: str) -> tuple[int, int]:
            exercise = self.exercises[name]
            return TRACKS["all"].index(exercise.track), self.study_order.index(exercise.chapter)

        return sorted(names, key=place)

    def _meant_by(self, name: str, track: str | None) -> list[str]:
        """One exercise, or those of a chapter that are on the track."""
        chapter = Path(name).name.removesuffix(".py")
        if name in self.exercises or chapter not in self.chapters:
            return [self.find(name).name]
        members = [
            each for each in self.on_track(track or "all") if self.chapter_of[each] == chapter
        ]
        if not members:
            raise UserError(f"The chapter {chapter} has no exercise on the {track} track.")
        return members

    def choose(
        self,
        track: str | None,
        names: Iterable[str] = (),
        points: Mapping[str, float] | None = None,
    ) -> dict[str, float]:
        """The points of each chosen exercise. A name may also be that of a chapter.

        With no names, the whole track is chosen; with no track either, that is the core.
        """
        chosen = {each for name in names for each in self._meant_by(name, track)}
        chosen = chosen or set(self.on_track(track or "core"))
        if not chosen:
            raise UserError(f"This course has no exercise on the {track or 'core'} track.")
        worth = {name: float(e.points) for name, e in self.exercises.items() if name in chosen}
        for name, total in (points or {}).items():
            members = [each for each in self._meant_by(name, None) if each in worth]
            if not members:
                raise UserError(f"Points were given for {name}, which is not among those chosen.")
            worth |= _spread(total, {each: worth[each] for each in members})
        return worth


def _spread(total: float, weights: dict[str, float]) -> dict[str, float]:
    """Shares in whole hundredths that add up to `total` exactly."""
    shares = {name: round(total * w / sum(weights.values()), 2) for name, w in weights.items()}
    largest = max(shares, key=shares.__getitem__)
    shares[largest] = round(shares[largest] + total - sum(shares.values()), 2)
    return shares
