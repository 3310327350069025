"""`iriskit check`: a table of the exercises, then the first failure."""

import json
from collections.abc import Mapping

from rich.text import Text

from iriskit.grading.marker import Marker, has_code, with_marker
from iriskit.learner.pager import show_blocks
from iriskit.learner.progress import Progress, status_of, terms
from iriskit.learner.workspace import Workspace, from_here
from iriskit.reports import feedback, terminal
from iriskit.reports.feedback import Block
from iriskit.reports.terminal import paragraph, say
from iriskit.reports.waiting import saying_if_slow
from iriskit.result import FAILED, ExerciseResult, Marks
from iriskit.submission.program import Program
from iriskit.supervisor.launch import Launcher


def mark(work: Workspace, marker: Marker, program: Program, points: Mapping[str, float]) -> Marks:
    # A handout has no reference that could stand in for an unmarked exercise.
    unmarked = () if work.course.is_handout else work.unmarked
    return marker.mark(program, points, unmarked=unmarked)


def check(
    work: Workspace, program: Program, points: dict[str, float], started: Launcher
) -> Progress:
    def mark_each(marker: Marker) -> Marks:
        return mark(work, marker, program, points)

    # Loading a suite takes longer than running it, so only those that will run are loaded.
    attempted = [name for name in points if has_code(program, name)]
    with saying_if_slow("Checking"):
        marks = with_marker(work.course, attempted, started, mark_each)
    return Progress(work, program, marks.exercises, marks.notes)


def failure_blocks(progress: Progress, result: ExerciseResult) -> list[Block]:
    """The feedback, with an example that runs in a Python that is started in the current folder."""
    from iriskit.diagnosis.example import FIND_EXERCISES

    blocks, chosen = progress.blocks(result), progress.program.definitions.get(result.name)
    if not chosen:
        return blocks
    folder = from_here((progress.work.folder / chosen.file).parent).as_posix()
    path_line = FIND_EXERCISES.replace('"exercises"', json.dumps(folder, ensure_ascii=False))
    replacement = "" if folder == "." else f"{path_line}\n"
    return [
        block._replace(text=block.text.replace(f"{FIND_EXERCISES}\n", replacement))
        if block.role == "example"
        else block
        for block in blocks
    ]


def show_table(progress: Progress) -> None:
    results, chapter_of = progress.results, progress.work.course.chapter_of
    width = max((len(result.name) for result in results), default=0) + 2
    file_width = max((len(chapter_of[result.name]) for result in results), default=0) + 5
    last_file = ""
    for result in results:
        file, status = f"{chapter_of[result.name]}.py", status_of(result)
        row = Text.assemble(
            ((file if file != last_file else "").ljust(file_width), "dim"),
            result.name.ljust(width),
            (status.ljust(12), terminal.STATUS_STYLES.get(status, "dim")),
            progress.worth(result).rjust(10),
            ("  follow-through" if result.borrowed else "", "dim"),
        )
        terminal.console.print(row)
        last_file = file


def show_summary(progress: Progress) -> None:
    if lines := terms(progress.work):
        for line in lines:
            paragraph(line, "bold")
        say()
    show_table(progress)
    say()
    say(progress.summary(), "bold")
    for note in progress.remarks():
        paragraph(note, "dim")


def report(progress: Progress) -> None:
    show_summary(progress)
    say()
    current = progress.current
    if current is None:
        paragraph(progress.ending(), "green")
    elif current.status == FAILED:
        say(f"--- {current.name} ".ljust(feedback.WIDTH, "-"), "bold red")
        say()
        show_blocks(failure_blocks(progress, current))
        say()
        if progress.work.course.exercises[current.name].hints:
            say(f"For a hint:          iriskit hint {current.name}", "dim")
        say(f"To run the example:  iriskit try {current.name}", "dim")
    else:
        if milestone := progress.milestone(current):
            paragraph(milestone, "green")
            say()
        paragraph(progress.next_step(current))
        chapter = progress.work.course.chapter_of[current.name]
        if chapter in progress.work.course.chapters_with_lessons:
            say(f"For its lesson: iriskit learn {chapter}", "dim")
