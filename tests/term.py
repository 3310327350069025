"""Runs `grade` in the test's own process, for tests of what a marks folder does over a term."""

import csv
import functools
import io
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest

from iriskit.classroom import grade as grade_module
from iriskit.classroom.settings import Options
from iriskit.course.fingerprint import fingerprint
from iriskit.course.manifest import load_course
from iriskit.grading import pool
from iriskit.reports.terminal import console
from kit import IS_LINUX, MARKING, ZSCORE, ZSCORE_DDOF, ZSCORE_PARTLY, results, scores, write

_RESULTS = {}


def _mark_all(_, jobs):
    for key, job in jobs:
        question = repr((sorted(job.files.items()), job.points, job.seed, job.unmarked))
        if question not in _RESULTS:
            _RESULTS[question] = MARKING.mark(job)
        yield key, _RESULTS[question]


_own_course = functools.cache(load_course)
_own_fingerprint = functools.cache(lambda: fingerprint(_own_course()))


@contextmanager
def marking_quickly():
    """The marks are real, but one process gives them all, and each answer is marked only once."""

    def course(root):
        return load_course(root) if root else _own_course()

    def digest(course):
        return _own_fingerprint() if course is _own_course() else fingerprint(course)

    with (
        mock.patch.multiple(pool.Pool, mark_all=_mark_all, warm_up=lambda _: None),
        mock.patch.multiple(grade_module, load_course=course, fingerprint=digest),
    ):
        yield


@pytest.fixture
def quick_marking():
    with marking_quickly():
        yield


def run_grade(out, path=None, **options):
    """Takes the fields of Options. Returns what was printed, as one line."""
    if isinstance(options.get("adjust"), Path):
        options["adjust"] = (options["adjust"],)
    with console.capture() as printed:
        grade_module.grade(Options(Path(out), path, **{"sandbox": IS_LINUX} | options))
    return " ".join(printed.get().split())


def marks_in(out):
    return scores(results(out))


def rows_of(path):
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def save_rows(path, rows, like):
    """As a spreadsheet would. `like` is a row that has the headings."""
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, list(like))
        writer.writeheader()
        writer.writerows(rows)


def saved(tmp_path, content, name="sheet.csv"):
    return write(tmp_path, {name: content}) / name


def small_class(folder):
    """On zscore, 007 earns 8, 101 earns 6.5 and 102 earns 0. 103 hands in no code."""
    files = {
        "007/scaling.py": ZSCORE,
        "007/timestamp.txt": "2027-03-03 10:00:00 UTC",
        "101/scaling.py": ZSCORE_PARTLY,
        "102/scaling.py": ZSCORE_DDOF,
        "103/answers.pdf": "",
    }
    return write(folder, files)
