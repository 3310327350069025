"""How far a learner has come, and what to do next. The terminal and the notebook both show it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from iriskit.learner.workspace import Workspace
from iriskit.reports import feedback
from iriskit.reports.feedback import Block, number
from iriskit.reports.terminal import counted
from iriskit.result import FAILED, MISSING, PASSED, ExerciseResult

if TYPE_CHECKING:
    from iriskit.submission.program import Program

# Shown in place of "passed" for an exercise whose tests are all hidden.
NOT_CHECKED = "not checked"
TRACK_TITLES = {"warmup": "Warm-ups", "core": "Core track", "full": "Full track"}


def status_of(result: ExerciseResult) -> str:
    is_checked = any(check.status == PASSED for check in result.checks)
    return NOT_CHECKED if result.status == PASSED and not is_checked else result.status


def terms(work: Workspace) -> list[str]:
    """The assignment's title, then its deadline and late rule, as far as it has them."""
    if not work.assignment:
        return []
    assignment = work.assignment
    lines = [assignment.title] if assignment.title else []
    if assignment.due:
        lines.append(f"Due {assignment.due}.")
    if assignment.due and assignment.late_penalty:
        lines[-1] += f" Each day begun after that costs {assignment.late_penalty:g}%."
    return lines


@dataclass(frozen=True)
class Progress:
    """The results of the exercises that were checked, in study order."""

    work: Workspace
    program: "Program"
    results: list[ExerciseResult]
    # About the work as a whole, such as a statement that was skipped.
    notes: list[str]

    @property
    def results_that_count(self) -> list[ExerciseResult]:
        """An unmarked exercise counts only for someone who asks about no other."""
        marked = [each for each in self.results if each.name not in self.work.unmarked]
        return marked or self.results

    @property
    def unfinished(self) -> list[ExerciseResult]:
        return [result for result in self.results_that_count if result.status != PASSED]

    @property
    def current(self) -> ExerciseResult | None:
        """The first failure, or else the first exercise that is not done."""
        return min(self.unfinished, key=lambda result: result.status != FAILED, default=None)

    @property
    def n_passed(self) -> int:
        return sum(status_of(result) == PASSED for result in self.results_that_count)

    def summary(self) -> str:
        results = self.results_that_count
        if not results:
            return "This assignment has no code to check."
        passed = f"{self.n_passed} of {len(results)} passed"
        if self.work.course.is_handout:
            return f"{passed} the public checks. Hidden checks remain."
        score, most = sum(r.score for r in results), sum(r.max_score for r in results)
        return f"{passed}, {number(score)}/{number(most)} points."

    def _track_of(self, result: ExerciseResult) -> str:
        return self.work.course.exercises[result.name].track

    @property
    def _whole_tracks(self) -> dict[str, list[ExerciseResult]]:
        """The tracks that were checked in full, in study order. An assignment has no tracks."""
        exercises = self.work.course.exercises
        unchecked = exercises.keys() - {result.name for result in self.results}
        partial = {exercises[name].track for name in unchecked}
        tracks: dict[str, list[ExerciseResult]] = {}
        for result in self.results:
            if not self.work.is_handed_in and self._track_of(result) not in partial:
                tracks.setdefault(self._track_of(result), []).append(result)
        return tracks

    def track_summary(self, result: ExerciseResult) -> str:
        """How far the track of this exercise has come, if there are several tracks."""
        tracks, track = self._whole_tracks, self._track_of(result)
        if len(tracks) < 2 or track not in tracks:
            return ""
        n_passed = sum(each.status == PASSED for each in tracks[track])
        return f"{TRACK_TITLES[track]}: {n_passed} of {len(tracks[track])}."

    def milestone(self, result: ExerciseResult) -> str:
        """Announces the end of a track, at the first exercise that is left in the next one."""
        tracks, track = self._whole_tracks, self._track_of(result)
        before = next((first for first, second in pairwise(tracks) if second == track), None)
        if not before or any(each.status != PASSED for each in tracks[before]):
            return ""
        left = [each for each in tracks[track] if each.status != PASSED]
        has_begun = tracks[track][0].status == PASSED
        if has_begun or left[0].name != result.name:
            return ""
        n_exercises = counted(len(tracks[track]), "exercise")
        if before == "warmup":
            return f"You have finished the warm-ups! Now the {track} track begins: {n_exercises}."
        return (
            "You have finished the core track! That is the main part of the course, and you can "
            f"stop here. The full track goes further, with another {n_exercises}."
        )

    def worth(self, result: ExerciseResult) -> str:
        if result.name in self.work.unmarked:
            return "not marked"
        if self.work.course.is_handout:
            return f"worth {number(result.max_score)}"
        return f"{number(result.score)}/{number(result.max_score)}"

    def remarks(self) -> list[str]:
        """All that the table does not show."""
        unchecked = [
            each.name for each in self.results_that_count if status_of(each) == NOT_CHECKED
        ]
        if not unchecked:
            return self.notes
        remark = f"No public test checks {', '.join(unchecked)}. Hidden checks decide the mark."
        return [remark, *self.notes]

    def blocks(self, result: ExerciseResult) -> list[Block]:
        """The feedback on one exercise, with its first failure."""
        if status_of(result) == NOT_CHECKED:
            text = "This exercise has no public test, so nothing was checked. Hidden checks remain."
            return [Block("text", text)]
        return feedback.blocks(replace(result, notes=self.notes_on(result)), every_failure=False)

    def notes_on(self, result: ExerciseResult) -> list[str]:
        return [*result.notes, *self._earlier_work_notes(result)]

    def _earlier_work_notes(self, result: ExerciseResult) -> Iterable[str]:
        if result.name in self.work.unmarked:
            yield "This exercise is from an earlier assignment. It earns no points now."
        elif result.status == FAILED:
            definitions, used = self.program.definitions, self.program.uses(result.name)
            for name in self.work.unmarked:
                if name in used and (name not in definitions or definitions[name].is_stub):
                    yield (
                        f"{name} is from an earlier assignment. Copy your answer into its empty "
                        "function, so that this check can run. In marking, a correct one "
                        "stands in."
                    )

    def next_step(self, result: ExerciseResult) -> str:
        """For an exercise that has not been started."""
        name, answers = result.name, self.work.answers
        if result.status == MISSING and answers.is_dir():
            return f"No file defines {name}. `iriskit reset {name}` gives you an empty one."
        chosen = self.program.definitions.get(name)
        file = answers / chosen.file if chosen and answers.is_dir() else answers
        return (
            f"Next: Write {name} in {file}. "
            'Its docstring, the text between """ and """, says what to do.'
        )

    def ending(self) -> str:
        """What to do when everything that was checked passes. It may be only a part of the work."""
        work = self.work
        wanted = work.without_absent_warm_ups(work.choose(), self.program.definitions).keys()
        if wanted - {*work.unmarked, *(result.name for result in self.results)}:
            return "These are done. `iriskit check` shows all the exercises."
        if not work.is_handed_in:
            lab = " `iriskit lab` shows your code at work." if work.course.has_lab else ""
            return f"All done.{lab}"
        if work.assignment and work.assignment.questions:
            return "Answer the written questions too. Then run `iriskit submit` to hand in."
        return "Run `iriskit submit` to make the zip that you hand in."
