"""What the tests share: ways to make submissions and to run iriskit."""

import ast
import io
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest

from iriskit.course import known, stubs
from iriskit.course.manifest import load_course
from iriskit.grading import pool

ROOT = Path(__file__).parents[1]
COURSE = load_course()
CORE = list(COURSE.choose("core"))
FULL = list(COURSE.choose("full"))
IS_LINUX = sys.platform == "linux"
UNCONFINED = [] if IS_LINUX else ["--no-sandbox"]

MARKING = pool.MarkingProcess(
    pool.Setup(None, tuple(COURSE.exercises), "required" if IS_LINUX else "off")
)

linux_only = pytest.mark.skipif(not IS_LINUX, reason="confinement takes Linux")
root_only = pytest.mark.skipif(not IS_LINUX or os.geteuid() != 0, reason="takes root on Linux")

ZSCORE = """\
import numpy as np


def zscore(X):
    std = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(std == 0, 1, std)
"""
# Loses 1.5 of 8, for constant columns.
ZSCORE_PARTLY = ZSCORE.replace("np.where(std == 0, 1, std)", "std")
ZSCORE_DDOF = ZSCORE.replace("X.std(axis=0)", "X.std(axis=0, ddof=1)")


def reference(name):
    return stubs.definition(COURSE.solution_file(COURSE.chapter_of[name]).read_text("utf-8"), name)


def solutions(**replaced):
    """The references as files, with some exercises replaced."""
    answers = [known.Known("", name, "", textwrap.dedent(code)) for name, code in replaced.items()]
    return known.files_with(COURSE, answers)


def blanks():
    return {f"{chapter}.py": COURSE.stub_file(chapter).encode() for chapter in COURSE.chapters}


def zscore_doing(body):
    """A right zscore that first does this."""
    head = "def zscore(X):\n"
    return ZSCORE.replace(
        head, head + textwrap.indent(textwrap.dedent(body).strip(), "    ") + "\n"
    )


def doing_first(name, statement):
    """A reference that first runs this statement."""
    function = ast.parse(reference(name)).body[0]
    function.body[1:1] = ast.parse(statement).body
    return ast.unparse(function)


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def marks_of(files, names, seed=None, unmarked=()):
    points = {name: COURSE.exercises[name].points for name in names}
    return MARKING.mark(pool.Job({k: _bytes(v) for k, v in files.items()}, points, seed, unmarked))


def lost(marks):
    return {each.name: each for each in marks.exercises if each.score < each.max_score}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(_bytes(content))
    return folder


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source} for source in sources]
    return json.dumps({"cells": cells, "nbformat": 4})


def run(*command, code=0, cwd=None, env=None, **options):
    """Run a command, which must end with this code."""
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env={**os.environ, "COLUMNS": "80", **(env or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        **options,
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


def iriskit(*arguments, **options):
    return run(sys.executable, "-m", "iriskit", *arguments, **options)


def refusal(*arguments, **options):
    """The one line with which a command refuses. On a busy machine, progress may come first."""
    lines = iriskit(*arguments, code=2, **options).stderr.splitlines()
    (line,) = [each for each in lines if not re.search(r" \(\d+ s\)$", each)]
    return line


def install(folder, *requirements, python=sys.executable):
    """A new virtual environment. Returns the folder of its programs."""
    run(python, "-m", "venv", "--without-pip", folder)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    run(
        sys.executable, "-m", "pip", "--python", programs / "python", "install", "-q", *requirements
    )
    return programs


def copy_of_the_project(folder):
    for name in ("grader", "solutions", "data"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder


def without_landlock(*command):
    """The command as it would run on a kernel that has no Landlock."""
    hide = (
        "import errno, os, sys, pyseccomp as s; rules = s.SyscallFilter(s.ALLOW);"
        "rules.add_rule(s.ERRNO(errno.ENOSYS), 444); rules.load(); "
        "os.execvp(sys.argv[1], sys.argv[1:])"
    )
    return ["-c", hide, *command]


def results(out):
    return {
        row["id"]: row for row in json.loads((out / "results.json").read_bytes())["submissions"]
    }


def grade(path, out, *options, only="zscore"):
    iriskit("grade", path, "--out", out, *(["--only", only] if only else []), *UNCONFINED, *options)
    return results(out)


def scores(rows):
    return {key: row["score"] for key, row in rows.items()}


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
