"""An assignment as the source folder of an nbgrader course."""

import io
import re
import tarfile
from pathlib import Path

from iriskit import shell
from iriskit.classroom.outside.cells import CONFIG
from iriskit.course.assignment import ASSIGNMENT_FILE, STUDENT_KIT, Assignment
from iriskit.course.model import Course
from iriskit.errors import UserError
from iriskit.release import Files, notebook, workfolder

README = """\
# {title}

Install this assignment's checks, with Python 3.10 or later. If your course has a JupyterHub,
run this in a terminal there, in this folder:

    pip install ./{kit}

On your own computer, make an environment first. Keep it **outside** this folder, because
`nbgrader submit` sends all that is in the folder, and refuses one that is too large.

    python3 -m venv ~/{course}-venv
    source ~/{course}-venv/bin/activate
    pip install ./{kit} jupyterlab nbgrader

On Windows, the first two lines are `py -m venv %USERPROFILE%\\{course}-venv` and
`%USERPROFILE%\\{course}-venv\\Scripts\\activate`. For a later assignment, use the same
environment and install that assignment's kit.

Open the notebook with `jupyter lab {notebook}`, and keep its name. When you have saved your work,
check it and hand it in:

    nbgrader validate {notebook}
    cd ..
    nbgrader submit {name}

{hidden}"""


def assignment_name(course: Course, assignment: Assignment) -> str:
    """The title as one word, which nbgrader uses for folders: "Week 2" becomes week_2."""
    return "_".join(re.findall(r"\w+", assignment.title.lower())) or course.name


def _tarred(content: Files) -> bytes:
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, data in content.items():
            info = tarfile.TarInfo(f"student-kit/{name}")
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return stream.getvalue()


def contents(course: Course, assignment: Assignment, kit_files: Files, folder: Path) -> Files:
    """The files to add to `folder`, which is a new nbgrader course or one that is in use."""
    name = assignment_name(course, assignment)
    if (folder / "source" / name).exists():
        raise UserError(
            f"{folder} has an assignment called {name} already. "
            "Give this one another name with --title; nothing was written."
        )
    for item in (*assignment.exercises, *assignment.questions, *assignment.by_hand):
        if not item.isascii():
            raise UserError(f"nbgrader can't name a cell {item}. Use the letters a to z only.")
    readme = README.format(
        title=assignment.title or course.title,
        kit=STUDENT_KIT,
        course=course.name,
        notebook=course.notebook_name,
        name=name,
        hidden=workfolder.HIDDEN,
    )
    source = {
        "README.md": readme.encode(),
        ASSIGNMENT_FILE: assignment.to_toml(),
        STUDENT_KIT: _tarred(kit_files),
        course.notebook_name: notebook.build(course, assignment, is_source=True),
    }
    source |= {path: data for path, data in kit_files.items() if path.startswith("data/")}
    content = {f"source/{name}/{path}": data for path, data in source.items()}
    if not (folder / CONFIG).exists():
        config = f'c = get_config()\nc.CourseDirectory.course_id = "{course.name}"\n'
        content[CONFIG] = config.encode()
    return content


def next_steps(course: Course, assignment: Assignment, folder: Path) -> list[str]:
    name, place = assignment_name(course, assignment), shell.quote(folder)
    command = f"iriskit grade {place} --assignment {name} --out {name}-marks"
    command += workfolder.course_option(course)
    return [
        f"In that folder, run: nbgrader generate_assignment {name}",
        "Students get release/. source/ holds the solutions.",
        f"After `nbgrader collect {name}`, mark with: {command}",
    ]
