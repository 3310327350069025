"""What `watch` shows, as lines that fit the terminal. The error and its cause never scroll away."""

import textwrap
from dataclasses import dataclass, field
from functools import cached_property

from rich.text import Text

from iriskit.learner.check import failure_blocks
from iriskit.learner.pager import Pager, Passage, joined, lines_of, styled
from iriskit.learner.progress import Progress, terms
from iriskit.learner.statement import statement
from iriskit.reports import feedback
from iriskit.reports.feedback import Block
from iriskit.result import FAILED, ExerciseResult

BAR_WIDTH = 16
# A page beside the error has at least this many lines.
FEWEST_PAGE_LINES = 6
# The roles of the blocks that go between the error and its cause: as they are shown, and as they
# get room.
EVIDENCE = ("clash", "example", "comparison", "printed", "trace")
EVIDENCE_BY_USE = ("clash", "printed", "comparison", "example", "trace")


@dataclass
class Panel:
    """What a key has opened, such as a hint or a lesson."""

    passages: list[Passage]
    # A lesson takes the whole screen. Anything else is read beside the error.
    is_beside_error: bool = True
    pager: Pager = field(default_factory=Pager)


def _cut(lines: Passage, height: int) -> Passage:
    """Long text keeps its start, and its last line says that there is more."""
    if len(lines) <= height:
        return lines
    if height < 2:
        return lines[:1]
    return [*lines[: height - 1], Text("... (press e for the rest)", "dim")]


@dataclass(frozen=True)
class Screen:
    """One exercise, in a terminal of one size."""

    progress: Progress
    # None when all are done.
    focus: ExerciseResult | None
    width: int
    height: int
    just_passed: tuple[str, ...] = ()
    needs_enter: bool = False

    @property
    def chapter(self) -> str:
        """That of the exercise that is shown, or of the last one when all are done."""
        return self.progress.work.course.chapter_of[(self.focus or self.progress.results[-1]).name]

    def text(self, words: str, style: str = "") -> Passage:
        width = min(self.width, feedback.WIDTH + 2)
        return lines_of(Text(feedback.visible(words), style), width) if words else []

    def passages(self, blocks: list[Block]) -> list[Passage]:
        return [lines_of(styled(block), self.width) for block in blocks]

    def _one_line(self, text: Text) -> Text:
        if text.cell_len > self.width:
            text.truncate(self.width - 3, overflow="crop")
            text.append("...")
        return text

    def _header(self, panel: Panel | None) -> Passage:
        if panel and not panel.is_beside_error:
            return []
        progress = self.progress
        done = round(BAR_WIDTH * progress.n_passed / max(len(progress.results_that_count), 1))
        bar = Text.assemble("[", ("#" * done, "green"), ("." * (BAR_WIDTH - done), "dim"), "] ")
        track = progress.track_summary(self.focus) if self.focus else ""
        lines = [bar + Text(f"{progress.summary()} {track}".rstrip())]
        if self.just_passed:
            lines.append(Text(f"Passed: {', '.join(self.just_passed)}", "bold green"))
        return [self._one_line(line) for line in lines]

    def _footer(self, panel: Panel | None) -> Passage:
        course, focus = self.progress.work.course, self.focus
        is_failing = bool(focus and focus.status == FAILED)
        offers = {
            "h hint": focus and course.exercises[focus.name].hints,
            "e example": is_failing,
            "w at work": self.code_at_work(),
            "t try": is_failing,
            "l lesson": self.chapter in course.chapters_with_lessons,
            "s statement": focus,
            "n next": focus,
            "p play": not is_failing,
        }
        keys = [key for key, is_offered in offers.items() if is_offered]
        first = "Save a file to check again."
        if panel and panel.pager.count > 1:
            first = panel.pager.legend()
        if panel:
            first += "  x: close"
        if self.needs_enter:
            first += " Press Enter after a key."
        keys_line = Text("  ".join([*keys, "q quit"]), "dim")
        keys_line.highlight_regex(r"\b\w\b", "not dim bold")
        return [self._one_line(Text(first, "dim")), *lines_of(keys_line, self.width)]

    @cached_property
    def _blocks(self) -> list[Block]:
        is_failing = self.focus and self.focus.status == FAILED
        return failure_blocks(self.progress, self.focus) if self.focus and is_failing else []

    def _with_role(self, *roles: str) -> list[Passage]:
        blocks = [block for role in roles for block in self._blocks if block.role == role]
        return self.passages(blocks)

    def _heading(self, result: ExerciseResult, height: int) -> Passage:
        """A long title takes a second line, unless the error needs that."""
        failed = next(each for each in result.checks if each.failure)
        title = feedback.visible(f"--- {result.name}: {failed.title}")
        if len(title) < min(feedback.WIDTH, self.width):
            title = f"{title} ".ljust(min(feedback.WIDTH, self.width), "-")
        lines = lines_of(Text(title, "bold red"), self.width)
        has_room = len(lines) <= 2 and height > FEWEST_PAGE_LINES
        return lines if has_room else [self._one_line(Text(title, "bold red"))]

    def _error(self, result: ExerciseResult, height: int) -> tuple[Passage, Passage]:
        """The lines that come before the evidence and after it. Together they fit `height`."""
        heading = self._heading(result, height)
        problem, cause = joined(self._with_role("problem")), joined(self._with_role("cause"))
        room = height - len(heading)
        cause = _cut(cause, room - min(len(problem), room // 2))
        problem = _cut(problem, room - len(cause))
        places = [" ".join(block.text.split()) for block in self._blocks if block.role == "place"]
        place = self.text("".join(places), "cyan")[: min(room - len(problem) - len(cause), 2)]
        return [*heading, *problem, *place], cause

    def _where_to_look(self, result: ExerciseResult) -> Passage:
        """For a failure whose cause is not known."""
        offers = {
            "Press w to see what each line of your code made.": self.code_at_work(),
            "Press t to try your code on the example.": not self.code_at_work(),
            "Press h for a hint.": self.progress.work.course.exercises[result.name].hints,
        }
        return self.text(" ".join(offer for offer in offers if offers[offer]), "yellow")

    def _failure(self, result: ExerciseResult, height: int) -> Passage:
        """The error and its cause, then as much of the evidence as there is room for."""
        top, cause = self._error(result, height)
        cause = cause or self._where_to_look(result)[: max(height - len(top), 0)]
        # A note may say that another exercise must be mended first, so it is the first to get room.
        notes = [*self.progress.notes_on(result), *self.progress.remarks()[:3]]
        wanted = {"notes": [line for note in notes for line in self.text(note, "dim")][:4]}
        wanted |= {role: joined(self._with_role(role)) for role in EVIDENCE_BY_USE}
        shown: dict[str, Passage] = {}
        for name, lines in wanted.items():
            fits = len(joined([top, cause, *shown.values(), lines])) <= height
            shown[name] = lines if fits else []
        lines = joined([top, *(shown[role] for role in EVIDENCE), cause, shown["notes"]])
        return lines if len(lines) <= height else [*top, *cause]

    def details(self) -> list[Passage]:
        """The example and all that goes with it. An error that is cut short is here in full."""
        error = self._with_role("problem", "cause")
        is_cut = sum(map(len, error)) >= self._room_for_error(self._body_height(None))
        passages = self._with_role("example", "comparison", "clash", "printed", "points", "note")
        remarks = [self.text(remark, "dim") for remark in self.progress.remarks()]
        return (error if is_cut or not passages else []) + passages + remarks

    def code_at_work(self) -> list[Passage]:
        return self._with_role("trace")

    def statement(self, name: str) -> list[Passage]:
        return statement(self.progress.work.course.stub(name), self.width)

    def _begins_chapter(self, name: str) -> bool:
        """A chapter begins again where the full track comes back to it."""
        course = self.progress.work.course
        names = [result.name for result in self.progress.results_that_count]
        before = names[names.index(name) - 1] if name in names[1:] else None
        return not before or course.chapter_of[before] != course.chapter_of[name]

    def _opening(self, name: str) -> list[Passage]:
        """The chapter's title, and then the offer of its lesson."""
        course = self.progress.work.course
        chapter = course.chapter_of[name]
        about = course.chapters[chapter]
        names = [result.name for result in self.progress.results_that_count]
        title = self.text(about.title, "bold underline")
        if any(course.chapter_of[each] == chapter for each in names[: names.index(name)]):
            offer = "You are back in this chapter. Press l, and read its lesson to the end."
        else:
            title += self.text(textwrap.shorten(about.introduction, 600))
            offer = "A new chapter begins. Press l for its lesson."
        has_lesson = chapter in course.chapters_with_lessons
        return [title, self.text(offer, "yellow")] if has_lesson else [title]

    def _introduction(self, result: ExerciseResult, height: int) -> Passage:
        progress = self.progress
        step = self.text(progress.next_step(result), "bold")
        milestone = self.text(progress.milestone(result), "bold green")
        opening = self._opening(result.name) if self._begins_chapter(result.name) else []
        notes = [line for note in progress.remarks()[:3] for line in self.text(note, "dim")]
        for passages in (
            [milestone, *opening, step, notes],
            [milestone, *opening, step],
            [milestone, *opening[1:], step],
        ):
            if len(joined(passages)) <= height:
                return joined(passages)
        return step[:height]

    def _main(self, height: int) -> Passage:
        if self.focus and self.focus.status == FAILED:
            return self._failure(self.focus, height)
        about = self.text(" - ".join(terms(self.progress.work)), "dim")[:2]
        if self.focus:
            body = self._introduction(self.focus, height - len(about) - 1)
        else:
            notes = [self.text(note, "dim") for note in self.progress.remarks()[:3]]
            body = joined([self.text(self.progress.ending(), "bold green"), *notes])
        return [*about, Text(), *body][:height]

    def _room_for_error(self, height: int) -> int:
        return max(height - FEWEST_PAGE_LINES - 1, 3)

    def _with_panel(self, panel: Panel, height: int) -> Passage:
        pinned: Passage = []
        if panel.is_beside_error and self.focus and self.focus.status == FAILED:
            top, cause = self._error(self.focus, self._room_for_error(height))
            pinned = [*top, *cause, Text()]
        return [*pinned, *panel.pager.page(panel.passages, height - len(pinned))]

    def _body_height(self, panel: Panel | None) -> int:
        return max(self.height - len(self._header(panel)) - len(self._footer(panel)) - 1, 3)

    def lines(self, panel: Panel | None = None) -> Passage:
        height = self._body_height(panel)
        body = self._with_panel(panel, height) if panel else self._main(height)
        return [*self._header(panel), *body, Text(), *self._footer(panel)]
