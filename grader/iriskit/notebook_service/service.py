"""The helper process of a notebook: it answers the kernel's requests, one line of JSON each."""

import ast
import builtins
import contextlib
import json
import os
import signal
import sys
import threading
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec

from iriskit.course.assignment import read_assignment
from iriskit.course.manifest import load_course
from iriskit.errors import GraderError, UserError
from iriskit.grading import pool
from iriskit.learner.hints import next_hint
from iriskit.learner.progress import Progress, status_of, terms
from iriskit.learner.workspace import Workspace, find_workspace
from iriskit.notebook_service.versions import NotebookState, Version, Versions, versions_of
from iriskit.reports import feedback, pages
from iriskit.reports.feedback import Block
from iriskit.reports.waiting import NOTEBOOK_PACE, Tell, reporting
from iriskit.result import FAILED, GRADER_ERROR, MISSING, PASSED, Cause, ExerciseResult
from iriskit.submission.program import Program
from iriskit.submission.statements import Broken

# Shown in place of "passed" for an answer that marking would not find as it is.
NOT_SAVED, ONLY_AS_RUN = "right, but not saved", "right as you ran it"

SAVE_IT = "Save the notebook (Ctrl+S), because only what is saved is marked."
NOT_RUN = (
    "No cell that has run since the kernel started defines `{name}`. Run the cell that does. "
    "If there is none, compare the name with the one you meant."
)
NOT_SEEN = (
    "The saved notebook could not be read from here, so this checks only the cells that you have "
    "run. Marking reads every cell from the top, also those that you edited and did not run. "
    "Before you hand in, restart the kernel, run all cells, and read the checks again."
)


def _views(heading: str, status: str, blocks: list[Block]) -> dict[str, str]:
    text = "\n\n".join(filter(None, [heading, *map(feedback.wrapped, blocks)]))
    html = pages.render("cell.html", heading=heading, status=status, blocks=blocks)
    return {"text/html": html, "text/plain": text}


def _cell_not_run(program: Program, name: str) -> Cause | None:
    """The cause of a failure, if the answer uses a name that no cell sets."""
    chosen = program.definitions.get(name)
    if not chosen or isinstance(definition := chosen.definition, Broken):
        return None
    used = {node.id for node in ast.walk(definition.node) if isinstance(node, ast.Name)}
    known = {each for statement in program.statements.values() for each in statement.names}
    unset = sorted((used & definition.access.reads) - known - vars(builtins).keys())
    return Cause("cell_not_run", NOT_RUN.format(name=unset[0])) if unset else None


class Service:
    """Each public method is a request. `kit` is the course that came inside the notebook."""

    def __init__(self, kit: Path | None) -> None:
        self._kit = kit
        # Changes the words that are shown while the current request lasts.
        self.tell: Tell = lambda doing: None
        self._warming = threading.Thread(target=self._warm_up, daemon=True)
        self._warming.start()

    def _warm_up(self) -> None:
        """Load the suites while the learner reads. If that fails, the first check will say why."""
        if self._kit:
            with contextlib.suppress(UserError, GraderError, OSError):
                self._marking.mark(pool.Job({}, {}))

    @cached_property
    def _work(self) -> Workspace:
        if self._kit:
            course = load_course(self._kit)
            return Workspace(course, Path(), read_assignment(self._kit, course))
        root = Path(told) if (told := os.environ.get("IRISKIT_COURSE")) else None
        if os.environ.get("NBGRADER_EXECUTION") != "autograde":
            return find_workspace(Path(), root)
        # The current folder holds what a student handed in, so no course is taken from it.
        course = load_course(root)
        if course.is_handout:
            raise GraderError("This kernel has the students' handout. Marking needs the full kit.")
        return Workspace(course, Path())

    @cached_property
    def _marking(self) -> pool.MarkingProcess:
        course = self._work.course
        return pool.MarkingProcess(pool.Setup(course.root, tuple(course.exercises), "preferred"))

    def _versions(self, notebook: dict[str, Any]) -> Versions:
        state = msgspec.convert(notebook, NotebookState)
        return versions_of(state, self._work.course.notebook_name)

    def _mark(self, version: Version, points: dict[str, float]) -> Progress:
        work, files = self._work, version.files
        unmarked = () if work.course.is_handout else work.unmarked
        self._warming.join()
        marks = self._marking.mark(pool.Job(files, points, unmarked=unmarked))
        if marks.status == GRADER_ERROR:
            raise GraderError(marks.reason)
        missing = [ExerciseResult(name, MISSING, 0.0, worth) for name, worth in points.items()]
        program = work.program(files)
        return Progress(
            work, program, marks.exercises or missing, list(program.unreadable.values())
        )

    def _honest_statuses(self, versions: Versions, progress: Progress) -> dict[str, str]:
        """A plain "passed" only for what passes in the saved notebook too."""
        statuses = {result.name: status_of(result) for result in progress.results}
        passed = {r.name: r.max_score for r in progress.results if statuses[r.name] == PASSED}
        if not versions.saved:
            return statuses | dict.fromkeys(passed, ONLY_AS_RUN)
        if passed and versions.has_unsaved_code:
            saved = self._mark(versions.saved, passed).results
            statuses |= {each.name: NOT_SAVED for each in saved if each.status != PASSED}
        return statuses

    def _points(self, name: str, points: float | None) -> dict[str, float]:
        exercise = self._work.course.find(name)
        return {exercise.name: points or exercise.points}

    def _feedback(self, progress: Progress, versions: Versions) -> list[Block]:
        (result,) = progress.results
        name = result.name
        if result.status == MISSING:
            result = replace(result, notes=[f"Run the cell that defines `{name}` first."])
        if result.status == FAILED and not versions.saved:
            cause = _cell_not_run(progress.program, name)
            result.failures[0].cause = cause or result.failures[0].cause
        notes = [] if result.status == PASSED else [*progress.notes, *versions.advice(name)]
        blocks = progress.blocks(result) + [Block("cause", note) for note in notes]
        if result.status == FAILED and self._work.course.exercises[name].hints:
            blocks.append(Block("note", f'For a hint, run `iriskit.jupyter.hint("{name}")`.'))
        return blocks

    def _heading(self, result: ExerciseResult, status: str) -> str:
        if self._work.course.is_handout or status in (NOT_SAVED, ONLY_AS_RUN):
            return f"{result.name}: {status}"
        score, most = feedback.number(result.score), feedback.number(result.max_score)
        return f"{result.name}: {status}, {score} of {most} points"

    def check(self, notebook: dict[str, Any], name: str, points: float | None) -> dict[str, Any]:
        versions, wanted = self._versions(notebook), self._points(name, points)
        progress = self._mark(versions.current, wanted)
        (result,) = progress.results
        status = self._honest_statuses(versions, progress)[result.name]
        blocks = self._feedback(progress, versions)
        if status == ONLY_AS_RUN:
            blocks.append(Block("cause", f"{versions.obstacle} {NOT_SEEN}".strip()))
        elif status == NOT_SAVED and versions.saved:
            (saved,) = self._mark(versions.saved, wanted).results
            how = " ".join([f"{saved.status}.", *(each.problem for each in saved.failures[:1])])
            text = f"As {versions.saved.name} was last saved, it would be marked: {how}"
            blocks += [Block("cause", f"{SAVE_IT} {text}")]
        elif status == PASSED and versions.has_unsaved_code:
            blocks.append(Block("note", f"You have run code that is not saved yet. {SAVE_IT}"))
        elif status == PASSED and versions.saved and not notebook.get("live"):
            blocks.append(Block("note", f"This is for {versions.saved.name} as it was last saved."))
        return {"views": _views(self._heading(result, status), status, blocks)}

    def check_for_nbgrader(
        self, notebook: dict[str, Any], name: str, points: float | None
    ) -> dict[str, Any]:
        """nbgrader runs the saved notebook, where an answer may use a cell that is further down."""
        path = Path(self._work.course.notebook_name)
        files = [str(path)] if path.is_file() else notebook["files"]
        versions = self._versions(notebook | {"files": files})
        progress = self._mark(versions.saved or versions.current, self._points(name, points))
        (result,) = progress.results
        status, has_passed = status_of(result), result.status == PASSED
        blocks = self._feedback(progress, replace(versions, runs=[]))
        return {
            "views": _views(self._heading(result, status), status, blocks),
            "has_passed": has_passed,
            "score": result.max_score if has_passed else result.score,
        }

    def _exercises_in(self, version: Version) -> dict[str, float]:
        """With no assignment to say which were handed out, those that the notebook has."""
        points = self._work.choose()
        if self._work.is_handed_in:
            return points
        return {name: points[name] for name in points if version.cells_defining(name)} or points

    def progress(self, notebook: dict[str, Any]) -> dict[str, Any]:
        from iriskit.submission import written

        work, versions = self._work, self._versions(notebook)
        self.tell("Checking every exercise")
        progress = self._mark(versions.current, self._exercises_in(versions.current))
        statuses = self._honest_statuses(versions, progress)
        rows = [(each.name, statuses[each.name], progress.worth(each)) for each in progress.results]
        questions = work.assignment.questions if work.assignment and versions.saved else {}
        answered = written.answers(versions.current.files, work.course.questions)
        rows += [
            (name, "answered" if name in answered else "no answer", f"worth {worth:g}")
            for name, worth in questions.items()
        ]
        width = max((len(name) for name, _, _ in rows), default=0) + 2
        table = "\n".join(f"{name:<{width}}{status:<22}{worth}" for name, status, worth in rows)
        blocks = [Block("text", line) for line in terms(work)] + [Block("code", table)]
        blocks += [Block("note", note) for note in progress.remarks()]
        to_do = [each.name for each in progress.unfinished]
        to_do += [name for name in questions if name not in answered]
        heading, status = progress.summary(), "unfinished"
        if ONLY_AS_RUN in statuses.values():
            n_exercises = len(progress.results_that_count)
            heading = f"{progress.n_passed} of {n_exercises} are right as you ran them"
            blocks.append(Block("cause", f"{versions.obstacle} {NOT_SEEN}".strip()))
        elif NOT_SAVED in statuses.values():
            heading, status = "Some answers are right, but not saved", NOT_SAVED
            blocks.append(Block("cause", SAVE_IT))
        elif not to_do:
            status = PASSED
            blocks.append(Block("text", "All done. Save this notebook, and hand in that one file."))
        if to_do:
            blocks.append(Block("text", f"Next: `{to_do[0]}`."))
        return {"views": _views(heading, status, blocks)}

    def lab(
        self, notebook: dict[str, Any], data: str | None, encoding: str | None, label: str | None
    ) -> dict[str, Any]:
        from iriskit.lab.process import lab_html
        from iriskit.lab.request import LabRequest

        self.tell("Starting the lab")
        request = LabRequest(self._versions(notebook).current.files, data, encoding, label)
        page = lab_html(self._work.course, request, self.tell)
        frame = pages.render("lab_frame.html", page=page)
        return {"views": {"text/html": frame, "text/plain": "The lab is shown in a browser."}}

    def hint(self, name: str) -> dict[str, Any]:
        blocks = next_hint(self._work, self._work.course.find(name).name)
        return {"views": _views("", "hint", blocks)}

    def chapters(self) -> dict[str, list[str]]:
        course = self._work.course
        return {
            chapter: [name for name in course.exercises if course.chapter_of[name] == chapter]
            for chapter in course.chapters
        }

    def data_file(self, name: str | None) -> str:
        from iriskit.course.data_sets import find_table

        return str(find_table(self._work.course, name))


def serve(kit: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "w", encoding="ascii", buffering=1)
    os.dup2(2, 1)

    def send(kind: str, value: object) -> None:
        replies.write(json.dumps([kind, value]) + "\n")

    service = Service(Path(kit) if kit else None)
    for line in sys.stdin.buffer:
        command, arguments = json.loads(line)
        try:
            with reporting("Checking", partial(send, "progress"), NOTEBOOK_PACE) as service.tell:
                reply = getattr(service, command)(**arguments)
            send("reply", reply)
        except (UserError, OSError) as error:
            send("user", str(error))
        except GraderError as error:
            send("grader", f"The grader failed. {error}")
