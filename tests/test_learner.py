"""check, hint, learn, try, play, solution and init."""

import functools
import sys
from pathlib import Path

import pytest

from iriskit import shell
from iriskit.course.assignment import choose_assignment
from iriskit.errors import UserError
from iriskit.learner.init import init
from iriskit.learner.learn import find_chapter, lesson
from iriskit.learner.pager import pages_of
from iriskit.playground import load_data
from iriskit.release import workfolder
from kit import (
    COURSE,
    ZSCORE,
    ZSCORE_DDOF,
    iriskit,
    reference,
    refusal,
    run,
    solutions,
    tree,
    write,
    zscore_doing,
)

# What Windows lacks. Spawned workers start without site, but never use these anyway.
LIKE_WINDOWS = """
import os, signal, sys
for name in ("fork", "killpg", "sched_getaffinity", "setsid"):
    vars(os).pop(name, None)
for name in ("SIGALRM", "setitimer", "alarm"):
    vars(signal).pop(name, None)
sys.modules["pyseccomp"] = None
from iriskit.cli import main
main()
"""


@pytest.fixture
def home(tmp_path):
    init(COURSE, tmp_path)
    return tmp_path


def test_a_new_folder_is_not_started(home):
    out = iriskit("check", cwd=home, code=1).stdout
    assert out.count("not started") == 42 and "0 of 42 passed" in out
    assert "Next: Write to_millimetres" in out
    in_order = ["to_millimetres", "zscore", "GaussianNB", "load_iris", "minmax", "KDTree"]
    assert sorted(in_order, key=out.index) == in_order


def test_init_prints_a_cd_for_the_users_shell(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(shell, "quote", functools.partial(shell.quote, is_windows=True))
    monkeypatch.delenv("MSYSTEM", raising=False)
    monkeypatch.chdir(tmp_path)
    init(COURSE, Path("my iris"))
    assert '    cd "my iris"\n' in capsys.readouterr().out


def test_a_finished_folder_from_before_the_warm_ups_passes(tmp_path):
    earlier = {name: text for name, text in solutions().items() if name != "warmup.py"}
    write(tmp_path / "exercises", earlier)
    out = iriskit("check", cwd=tmp_path).stdout
    assert "34 of 34 passed, 200/200" in out and "All done" in out


def test_check_shows_the_table_then_the_first_failure(home):
    write(home / "exercises", {"scaling.py": ZSCORE_DDOF})
    out = iriskit("check", "--track", "core", cwd=home, code=1).stdout
    assert out.index("confusion_matrix") < out.index("--- zscore") < out.index("divided by n - 1")
    assert max(map(len, out.splitlines())) <= 80 and "\x1b" not in out
    write(home / "exercises", {"scaling.py": ZSCORE})
    assert "1 of 1 passed" in iriskit("check", "zscore", cwd=home / "exercises").stdout
    assert (
        "1 of 3 passed"
        in iriskit("check", "exercises/scaling.py", cwd=home / "data", code=1).stdout
    )


def test_check_says_which_file_marking_leaves_out(tmp_path):
    answer = zscore_doing("open('weights.csv')")
    write(tmp_path, {"exercises/scaling.py": answer, "exercises/weights.csv": "1," * 60_000})
    assert "weights.csv was left out" in iriskit("check", "zscore", cwd=tmp_path, code=1).stdout


def test_bad_input_gets_one_line(home, tmp_path):
    assert "Did you mean zscore?" in refusal("check", "z_score", cwd=home)
    assert "There is no folder" in refusal("check", "--dir", tmp_path / "nowhere")
    assert "no .py file or notebook" in refusal("check", "--dir", home / "data")
    assert "no exercise called" in refusal("solution", "nothing")
    before = tree(home)
    assert "exists already" in refusal("init", home)
    assert tree(home) == before


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("pass", "100/100"),
        ("while True: pass", "2 s of CPU"),
        ("import time; time.sleep(99)", "2 s of waiting"),
        ("import os; os._exit(0)", "made Python exit"),
        ("kept = [b'x' * 10**7 for _ in range(150)]; sum(range(10**8))", "memory limit"),
    ],
)
def test_check_works_with_spawn_and_no_signals_rlimits_or_landlock(tmp_path, body, told):
    write(tmp_path, solutions(zscore=zscore_doing(body)))
    arguments = ["check", "--dir", tmp_path, "--track", "core"]
    out = run(sys.executable, "-c", LIKE_WINDOWS, *arguments, code=int(body != "pass")).stdout
    assert told in " ".join(out.split()) and (body == "pass" or "92/100" in out)


def test_grade_stops_where_nothing_confines(tmp_path):
    write(tmp_path / "class", {"s1/scaling.py": ZSCORE})
    command = [
        sys.executable,
        "-m",
        "iriskit",
        "grade",
        tmp_path / "class",
        "--out",
        tmp_path / "out",
    ]
    assert "--no-sandbox" in run(*command, code=2, env={"IRISKIT_SPAWN": "1"}).stderr
    assert "8 / 100" in run(*command, "--no-sandbox", env={"IRISKIT_SPAWN": "1"}).stdout


def test_hints_come_one_at_a_time(home):
    for count, folder in zip((1, 2, 3, 3), (".", "exercises", "data", "."), strict=True):
        assert iriskit("hint", "zscore", cwd=home / folder).stdout.count("3 for zscore") == count
    assert "Hint 1 of 3 for to_millimetres" in iriskit("hint", cwd=home).stdout


def test_a_solution_is_shown_with_its_helpers(tmp_path):
    write(tmp_path, {"loading.py": iriskit("solution", "load_iris").stdout})
    assert "1 of 1 passed" in iriskit("check", "load_iris", "--dir", tmp_path).stdout


@pytest.mark.parametrize("place", [".", "exercises", "data"])
def test_the_printed_example_runs_where_it_was_printed(home, place):
    write(home / "exercises", {"scaling.py": ZSCORE_DDOF})
    out = iriskit("check", "zscore", cwd=home / place, code=1).stdout
    (example,) = [part for part in out.split("\n\n") if "from scaling import zscore" in part]
    pasted = run(sys.executable, "-i", cwd=home / place, input=example + "\n")
    assert "array([[" in pasted.stdout and "Error" not in pasted.stderr


def test_try_shows_prints_and_stops_at_a_breakpoint(home):
    body = "print('inside', X.shape)\nsecret = 6 * 7\nbreakpoint()\nreturn X[99]"
    write(home / "exercises", {"scaling.py": zscore_doing(body) + "\n\ndef minmax(:\n"})
    typed = "p secret\nlist\ncontinue\nprint('given', X.ndim, data.X.shape, zscore.__name__)\n"
    out = iriskit("try", "-i", "zscore", cwd=home / "data", input=typed).stdout
    told = ["inside (", "(Pdb) 42", "secret = 6 * 7", "scaling.py, line 8", "IndexError"]
    assert sorted(told, key=out.index) == told and "given 2 (150, 4) zscore" in out
    assert "rerun.py" not in out
    assert "can't read minmax" in refusal("try", "minmax", cwd=home)


@pytest.mark.parametrize("command", [["play"], ["try", "-i", "zscore"]])
def test_try_and_play_load_what_check_loads(home, command):
    scaling = """import json
import helpers.spread
from stats import centred
from . import stats

AXIS = json.load(open("settings.json"))["axis"]
try:
    AXIS += len(input())
except EOFError:
    pass

def zscore(X):
    return stats.same(centred(X, AXIS)) / helpers.spread.of(X)
"""
    files = {
        "scaling.py": scaling,
        "stats.py": "def centred(X, axis): return X - X.mean(axis)\ndef same(X): return X\n",
        "helpers/spread.py": "def of(X): return X.std(0) + (X.std(0) == 0)",
        "settings.json": '{"axis": 0}',
    }
    write(home / "exercises", files)
    out = iriskit(*command, cwd=home, input="print('got', zscore(data.X).shape)\n").stdout
    assert "got (150, 4)" in out and "Skipped" not in out and "Error" not in out
    assert "play" in command or "No check of zscore has failed" in out


@pytest.mark.parametrize(
    ("command", "endless"),
    [
        (["play"], "while True: SPREAD = 1"),
        (["try", "-i", "zscore"], "SPREAD = sum(__import__('itertools').count())"),
    ],
)
def test_try_and_play_skip_an_endless_statement_as_a_check_does(home, command, endless):
    scaling = f"SPREAD = 1\n{endless}\n" + zscore_doing("X = X * SPREAD")
    write(home / "exercises", {"scaling.py": scaling})
    typed = "print('got', zscore(data.X).shape)\n"
    out = iriskit(*command, cwd=home, input=typed, timeout=300).stdout
    assert "Skipped scaling.py, line 2 (it " in out and "got (150, 4)" in out


def test_the_tracks_are_explained_at_the_start(tmp_path, capsys):
    init(COURSE, tmp_path)
    pages = [(tmp_path / name).read_text("utf-8") for name in ("README.md", "exercises/README.md")]
    for text in (capsys.readouterr().out, *pages):
        assert "main part: 12 exercises. The full track adds 22" in " ".join(text.split())
    assert pages[1].count("` (full track) |") == 22
    assigned = workfolder.exercises(COURSE, choose_assignment(COURSE, "all"))
    assert b"(full track)" not in assigned["exercises/README.md"]


def test_try_runs_an_input_that_is_too_large_to_print(home):
    write(home / "exercises", {"scaling.py": zscore_doing("if X.size > 64: return X")})
    out = iriskit("try", "-i", "zscore", cwd=home, input="print('size', X.size > 64)").stdout
    assert "size True" in out and "expected" in out and len(out.splitlines()) < 80


def test_try_stops_code_that_would_fill_the_memory(home):
    body = "kept = []\nwhile len(kept) < 200: kept.append(b'x' * 10**7); sum(range(10**5))"
    write(home / "exercises", {"scaling.py": zscore_doing(body)})
    out = iriskit("try", "zscore", cwd=home).stdout
    assert "Stopped: your code took more than 384 MB" in out and "line 6, in zscore" in out


def test_try_runs_a_class_and_a_file_and_leaves_nothing_behind(home):
    model = reference("GaussianNB") + "\n\n    def predict(self, X):\n        return 1 / 0\n"
    loader = "def load_iris(path):\n    print('read', len(open(path).read()) > 0)"
    write(home / "exercises", solutions(GaussianNB=model, load_iris=loader))
    before = tree(home)
    out = iriskit("try", "GaussianNB", cwd=home).stdout
    assert out.index(">>> model.fit(") < out.index(">>> model.predict(") < out.index("ZeroDivision")
    assert "read True" in iriskit("try", "load_iris", cwd=home).stdout
    assert tree(home) == before


def test_the_data_is_there_from_the_first_minute(home, monkeypatch):
    typed = "print(X.sum(axis=0).round(1), class_names[y[-1]], feature_names[0], zscore.__name__)"
    out = iriskit("play", cwd=home, input=typed).stdout
    assert "[876.5 458.6 563.7 179.9] virginica sepal_length zscore" in out
    monkeypatch.chdir(home)
    assert load_data("Wine").X.shape == (178, 13)
    with pytest.raises(UserError, match="Choose from: iris, wine, digits"):
        load_data("roses")


@pytest.mark.parametrize("chapter", COURSE.chapters)
def test_a_lesson_fits_a_small_terminal_and_loses_no_line(chapter):
    passages = lesson(COURSE, chapter, 79)
    pages = pages_of(passages, 21)
    assert max(map(len, pages)) <= 21
    shown = [line for page in pages for line in page if line]
    assert shown == [line for passage in passages for line in passage if line]
    assert max(line.cell_len for line in shown) <= 79


def test_learn_shows_code_that_pastes_and_marks_its_output(home, capsys):
    out = iriskit("learn", cwd=home).stdout
    assert "\nprint(celsius)\n  prints | [12. 15.  9. 20.]\n" in out
    assert {find_chapter(COURSE, name) for name in ("KNN", "exercises/knn.py", "k_nearest")} == {
        "knn"
    }
    with pytest.raises(UserError, match="Did you mean distances"):
        find_chapter(COURSE, "distanses")


def test_plain_pytest_runs_the_suites(tmp_path):
    suites = [COURSE.root / "grader" / kind / "test_zscore.py" for kind in ("public", "hidden")]
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *suites]
    assert "failed" not in run(*command, f"--answers={COURSE.root / 'solutions'}").stdout
    write(tmp_path, {"scaling.py": ZSCORE_DDOF})
    out = run(*command, f"--answers={tmp_path}", code=1).stdout
    assert "You divided by n - 1" in out and "call.py" not in out
