"""A suite means in marking just what it means in plain pytest."""

import re
import sys

import pytest

from iriskit.course.scaffold import new_course
from iriskit.errors import UserError
from iriskit.grading import pool
from kit import run, write

# Each test is a check of its own. Those whose names end in _fails must fail, and no other.
SUITE = """
import unittest
import warnings

import numpy as np
import pytest

X = np.array([[1.0, 2.0], [10.0, 20.0]])
TOTALS = [3.0, 30.0]


def test_values(answer):
    answer(X).equals(TOTALS)


def test_late_binding_fails(answer):
    for want in ([0.0, 0.0], TOTALS):
        answer(X).then(lambda call: call.equals(want))


def test_then_runs_at_once(answer):
    seen = []
    answer(X).then(seen.append)
    assert len(seen) == 1


def test_caught(answer):
    with pytest.raises(AssertionError):
        answer(X).equals([0.0, 0.0])


def test_changed_afterwards(answer):
    table, totals = X.copy(), np.array(TOTALS)
    answer(table).equals(totals)
    table[:], totals[:] = 5, 7


def test_explicit_fails(answer):
    answer(X)
    pytest.fail("The author's own words.")


def test_bare_fails(answer):
    assert len(answer(X).value) == 3


def test_no_error_fails(answer):
    with pytest.raises(KeyError):
        answer(X)


def test_fixtures(answer, tmp_path, monkeypatch, capsys, recwarn, caplog):
    monkeypatch.setenv("SOME_NAME", "1")
    np.save(tmp_path / "X.npy", X)
    print("said")
    warnings.warn("careful")
    assert (capsys.readouterr().out, len(recwarn), caplog.text) == ("said\\n", 1, "")
    answer(np.load(tmp_path / "X.npy")).equals(TOTALS)


@pytest.mark.skip(reason="not yet")
def test_skip_mark(answer):
    answer(X).equals(0)


def test_skip_call(answer):
    pytest.skip("not here")


def test_skip_too_late_fails(answer):
    answer(X).equals([0.0, 0.0])
    pytest.skip("not here")


@pytest.mark.xfail
def test_expected_failure(answer):
    answer(X).equals([0.0, 0.0])


@pytest.mark.xfail(strict=True)
def test_unexpected_pass_fails(answer):
    answer(X).equals(TOTALS)


@pytest.mark.parametrize("factor", [1, 2])
def test_one_parameter_fails(answer, factor):
    answer(X * factor).equals(TOTALS)


class TestGroup:
    def test_in_a_class_fails(self, answer):
        answer(X).equals([0.0, 0.0])


def test_last_call_fails(answer):
    answer(X).then(lambda _: answer(X).equals([0.0, 0.0]))
"""
NAMES = re.findall(r"def test_(\w+)", SUITE)
FAILING = {name for name in NAMES if name.endswith("_fails")}
RIGHT = {"basics.py": b"def row_totals(X):\n    return X.sum(axis=1)"}


def course_with(folder, suite):
    new_course(folder)
    (folder / "grader" / "hidden" / "test_row_totals.py").unlink()
    manifest = folder / "grader" / "course.toml"
    checks = "".join(f'checks.{name} = [1, ""]\n' for name in re.findall(r"def test_(\w+)", suite))
    manifest.write_text(manifest.read_text().partition("checks.values")[0] + checks)
    return write(folder, {"grader/public/test_row_totals.py": suite})


def results_of(root, *submissions):
    with pool.MarkingProcess(pool.Setup(root, ("row_totals",), "preferred")) as process:
        all_marks = [process.mark(pool.Job(files, {"row_totals": 1})) for files in submissions]
    assert [marks.reason for marks in all_marks] == [""] * len(submissions)
    return [marks.exercises[0] for marks in all_marks]


@pytest.mark.parametrize("indent", ["", "    "])
def test_a_suite_that_lacks_a_library_stops_marking(tmp_path, indent):
    test = "def test_values(answer):\n    answer(np.ones((1, 2))).equals([2.0])\n"
    root = course_with(
        tmp_path, f"import numpy as np, pytest\n{test}{indent}pytest.importorskip('no_such')"
    )
    with pytest.raises(UserError, match="A suite needs no_such"):
        results_of(root, RIGHT)


def failed(result):
    return {check.name: check.failure for check in result.checks if check.failure}


def test_marking_and_plain_pytest_fail_the_same_tests(tmp_path):
    root = course_with(tmp_path, SUITE)
    arguments = ["grader/public", "--answers=solutions", "-rf"]
    printed = run(sys.executable, "-m", "pytest", *arguments, cwd=root, code=1).stdout
    assert set(re.findall(r"^FAILED \S*::test_(\w+)", printed, re.MULTILINE)) == FAILING
    # Twice, because a plain test is called directly from its second run on.
    first, second = results_of(root, RIGHT, RIGHT)
    assert set(failed(first)) == FAILING
    assert first == second
    assert "The author's own words." in failed(first)["explicit_fails"].problem
    assert "assert 2 == 3" in failed(first)["bare_fails"].problem
    assert "row_totals(X)" in failed(first)["bare_fails"].example


@pytest.mark.parametrize("name", ["late_binding_fails", "last_call_fails", "skip_too_late_fails"])
def test_a_failure_is_not_lost_when_it_is_the_only_one(tmp_path, name):
    top = SUITE[: SUITE.index("def test_late_binding")]
    test = re.search(rf"def test_{name}.*?(?=\n\n\n|\Z)", SUITE, re.DOTALL)[0]
    (result,) = results_of(course_with(tmp_path, top + test), RIGHT)
    assert set(failed(result)) == {name}


def test_a_file_that_a_test_makes_reaches_the_answer(tmp_path):
    suite = """
def test_values(answer, tmp_path):
    path = tmp_path / "numbers.txt"
    path.write_text("1 2")
    answer(path).equals(3)
    answer(str(path)).equals(3)
"""
    reads = {"a.py": b"def row_totals(path):\n    return sum(map(int, open(path).read().split()))"}
    (result,) = results_of(course_with(tmp_path, suite), reads)
    assert result.status == "passed"
