"""The folder that a learner edits, and the words that introduce it."""

import os
import textwrap
from collections import Counter
from pathlib import Path

from iriskit import files, shell
from iriskit.course.assignment import Assignment
from iriskit.course.manifest import own_course_folder
from iriskit.course.model import Course
from iriskit.errors import UserError
from iriskit.release import Files, package
from iriskit.reports.feedback import number
from iriskit.reports.terminal import counted
from iriskit.submission.written import QUESTIONS_FILE

INSTALL = """\
Set up once, in this folder, with Python 3.10 or later. On Linux and macOS:

    python3 -m venv .venv
    source .venv/bin/activate
    pip install {0}

On Windows:

    py -m venv .venv
    .venv\\Scripts\\activate
    pip install {0}
"""
WORK = """\
Write your answers in `exercises/`, with any editor. Each function's docstring, the text between
triple quotes, says what to do. `exercises/README.md` has the rules and the points. Begin with
`iriskit watch`, and keep it open beside your editor.

| Command | Does |
|---|---|
| `iriskit watch` | Checks on every save, and says what to do next |
| `iriskit play` | Opens a Python prompt with your functions, and any data |
| `iriskit check [NAME]` | Checks once |
| `iriskit hint [NAME]` | Gives the next hint |
| `iriskit try [NAME]` | Runs the failing example, with your prints and breakpoints |
| `iriskit reset NAME` | Empties an exercise to start it again, keeping a backup |
"""
LEARN = "| `iriskit learn [CHAPTER]` | Shows a lesson |\n"
LAB = "| `iriskit lab` | Draws `lab.html` with your own functions |\n"
SOLUTION = "| `iriskit solution NAME` | Shows the reference answer |\n"
SUBMIT = "| `iriskit submit` | Writes `submission.zip`, and checks it |\n"
FULL_TRACK_SIGN = "(full track)"
HIDDEN = """\
The checks here are the public ones. Hidden checks remain: they try the same rules on other
inputs, so follow each statement in full.
"""


def refuse_to_overwrite(folder: Path, content: Files) -> None:
    for name in content:
        if os.path.lexists(folder / name):
            raise UserError(
                f"{folder / name} exists already. Choose a new folder; nothing was written."
            )


def write(folder: Path, content: Files) -> None:
    for name, data in content.items():
        files.write(folder / name, data)


def title(course: Course, assignment: Assignment) -> str:
    return f"{course.title}: {assignment.title}" if assignment.title else course.title


def terms(assignment: Assignment) -> str:
    """The points, the deadline and the late rule, as students are told them."""
    sentences = [f"This assignment is worth {number(assignment.max_score)} points."]
    for name, points in assignment.by_hand.items():
        sentences.append(f"Your instructor gives {number(points)} of them by hand, for {name}.")
    if assignment.due:
        sentences.append(f"**It is due on {assignment.due}.**")
    if assignment.due and assignment.late_penalty:
        sentences.append(
            f"Each day begun after that costs {assignment.late_penalty:g}% of the mark."
        )
    if assignment.unmarked:
        sentences.append(
            f"You may build on these exercises from earlier weeks: "
            f"{', '.join(f'`{name}`' for name in assignment.unmarked)}. They earn no points now. "
            "If you use one, copy your earlier answer into it, so that the checks can run. In "
            "marking, a correct version stands in if yours is missing or wrong."
        )
    return textwrap.fill(" ".join(sentences), 100, break_on_hyphens=False) + "\n"


def tracks(course: Course) -> str:
    """What the tracks are, if the course has more than one."""
    sizes = Counter(exercise.track for exercise in course.exercises.values())
    sentences = {
        "warmup": f"You begin with {counted(sizes['warmup'], 'short warm-up')}.",
        "core": f"The core track is the main part: {counted(sizes['core'], 'exercise')}.",
        "full": f"The full track adds {sizes['full']} more, if you want to go further.",
    }
    if len(sizes) < 2:
        return ""
    present = [sentence for track, sentence in sentences.items() if sizes[track]]
    return " ".join(["The exercises come in groups, called tracks.", *present])


def course_option(course: Course) -> str:
    """What a printed command needs at its end, to find this course."""
    is_own = course.root == own_course_folder().resolve()
    return "" if is_own else f" --course {shell.quote(course.root)}"


def readme(heading: str, *parts: str) -> Files:
    return {"README.md": "\n".join([f"# {heading}\n", *parts]).encode()}


def _commands(course: Course) -> str:
    learn = LEARN if course.chapters_with_lessons else ""
    return WORK + learn + (LAB if course.has_lab else "")


def handout_readme(course: Course, assignment: Assignment) -> Files:
    hand_in = (
        "Plain `pytest` runs the same checks. When you have finished, run `iriskit submit`, and\n"
        "hand in the zip that it writes.\n"
    )
    parts = [terms(assignment), INSTALL.format("."), _commands(course) + SUBMIT, HIDDEN, hand_in]
    return readme(title(course, assignment), *parts)


def notebook_readme(course: Course, assignment: Assignment) -> Files:
    opening = (
        f"`{course.notebook_name}` works alone. Open it in Jupyter or VS Code, or upload it to\n"
        "Google Colab, and run its first cell. When you have finished, hand in that one file.\n"
        "\nIf you have no Jupyter yet, install it as below, and then run "
        f"`jupyter lab {course.notebook_name}`.\n"
    )
    parts = [terms(assignment), opening, INSTALL.format(". jupyterlab"), HIDDEN]
    return readme(title(course, assignment), *parts)


def points_by_check(course: Course, name: str, points: float) -> str:
    checks = course.exercises[name].checks
    return "; ".join(f"{check.title}: {number(points * check.share)}" for check in checks)


def _points_row(course: Course, name: str, worth: float | None, shows_tracks: bool) -> str:
    """`worth` is None for an exercise that is not marked."""
    is_extra = shows_tracks and course.exercises[name].track == "full"
    label = f"`{name}` {FULL_TRACK_SIGN}" if is_extra else f"`{name}`"
    if worth is None:
        return f"| {label} | not marked | From an earlier week |"
    return f"| {label} | {number(worth)} | {points_by_check(course, name, worth)} |"


def _questions(course: Course, assignment: Assignment) -> Files:
    if not assignment.questions:
        return {}
    lines = ["# Written questions", "", "Write each answer under its question. Keep the headings."]
    for name, points in assignment.questions.items():
        quoted = textwrap.indent(course.questions[name].text.strip(), "> ", lambda _: True)
        lines += ["", f"## {name} ({number(points)} points)", "", quoted, "", ""]
    return {f"exercises/{QUESTIONS_FILE}": "\n".join(lines).encode()}


def exercises(course: Course, assignment: Assignment, about_tracks: str = "") -> Files:
    """The stubs, the written questions, and a page with the rules and each exercise's points.

    Only self-study has tracks. In an assignment, every exercise is asked for.
    """
    names = package.points_in_handout(course, assignment)
    lines = [f"# {title(course, assignment)}", ""]
    if about_tracks:
        if any(exercise.track == "full" for exercise in course.exercises.values()):
            about_tracks += f' The tables below show those with "{FULL_TRACK_SIGN}".'
        lines += [textwrap.fill(about_tracks, 100), ""]
    lines += ["## Rules", "", course.rules]
    for chapter in dict.fromkeys(course.chapter_of[name] for name in names):
        about = course.chapters[chapter]
        lines += ["", f"## {about.title}: `{chapter}.py`", "", about.introduction, ""]
        lines += ["| Exercise | Points | Split |", "|---|---|---|"]
        lines += [
            _points_row(course, name, assignment.exercises.get(name), bool(about_tracks))
            for name in names
            if course.chapter_of[name] == chapter
        ]
    if assignment.questions:
        lines += ["", f"## Written questions: `{QUESTIONS_FILE}`", "", "These are marked by hand."]
    page = {"exercises/README.md": ("\n".join(lines) + "\n").encode()}
    return package.stubs(course, names, "exercises") | _questions(course, assignment) | page


def for_self_study(course: Course) -> Files:
    ending = f"\n{HIDDEN}" if course.is_handout else SOLUTION
    about_tracks = tracks(course)
    opening = [textwrap.fill(about_tracks, 100) + "\n"] if about_tracks else []
    front_page = readme(course.title, *opening, _commands(course) + ending)
    everything = Assignment(exercises=course.choose("all"))
    return exercises(course, everything, about_tracks) | package.data(course) | front_page
