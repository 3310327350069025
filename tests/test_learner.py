"""check, watch, hint, reset, solution and init."""

import queue
import subprocess
import sys
import threading

import pytest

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
    iriskit("init", tmp_path)
    return tmp_path


def test_a_new_folder_is_not_started(home):
    out = iriskit("check", cwd=home, code=1).stdout
    assert out.count("not started") == 34 and "0 of 34 passed" in out
    assert "Next: Write load_iris" in out


def test_check_shows_the_table_then_the_first_failure(home):
    write(home / "exercises", {"scaling.py": ZSCORE_DDOF})
    out = iriskit("check", "--track", "core", cwd=home, code=1).stdout
    assert out.index("confusion_matrix") < out.index("--- zscore") < out.index("divided by n - 1")
    assert max(map(len, out.splitlines())) <= 80 and "\x1b" not in out
    write(home / "exercises", {"scaling.py": ZSCORE})
    assert "1 of 1 passed" in iriskit("check", "zscore", cwd=home).stdout
    assert "1 of 3 passed" in iriskit("check", "exercises/scaling.py", cwd=home, code=1).stdout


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
    for count in (1, 2, 3, 3):
        assert iriskit("hint", "zscore", cwd=home).stdout.count("of 3 for zscore") == count
    assert "Hint 1 of 3 for load_iris" in iriskit("hint", cwd=home).stdout


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    "attempt", [reference("majority_vote"), "def majority_vote(a, b:\n    é ="]
)
def test_reset_restores_one_stub_and_keeps_a_backup(tmp_path, attempt, ending):
    def knn(code):
        return solutions(majority_vote=code)["knn.py"].replace(b"\n", ending)

    for number in (1, 2):
        write(tmp_path, {"knn.py": knn(attempt)})
        iriskit("reset", "majority_vote", "--dir", tmp_path)
        assert (tmp_path / "knn.py").read_bytes() == knn(COURSE.stub("majority_vote"))
        assert (tmp_path / ".iriskit" / "backups" / f"knn.{number}.py").read_bytes() == knn(attempt)


def test_reset_brings_back_what_was_deleted(tmp_path):
    write(tmp_path, {"scaling.py": ZSCORE})
    iriskit("reset", "minmax", "--dir", tmp_path)
    iriskit("reset", "kfold", "--dir", tmp_path)
    out = iriskit("check", "zscore", "minmax", "kfold", "--dir", tmp_path, code=1).stdout
    assert out.count("not started") == 2 and "1 of 3 passed" in out


def test_a_solution_is_shown_with_its_helpers(tmp_path):
    write(tmp_path, {"loading.py": iriskit("solution", "load_iris").stdout})
    assert "1 of 1 passed" in iriskit("check", "load_iris", "--dir", tmp_path).stdout


def test_watch_follows_each_save(home):
    command = [sys.executable, "-u", "-m", "iriskit", "watch", "scaling"]
    lines = queue.Queue()
    with subprocess.Popen(
        command, cwd=home, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as watch:
        threading.Thread(
            target=lambda: [lines.put(line) for line in watch.stdout], daemon=True
        ).start()

        def sees(text):
            while text.encode() not in lines.get(timeout=60):
                pass

        try:
            sees("Next: Write zscore")
            write(home / "exercises", {"scaling.py": ZSCORE_DDOF})
            sees("You divided by n - 1")
            watch.stdin.write(b"h\n")
            watch.stdin.flush()
            sees("Hint 1 of 3 for zscore")
            write(home / "exercises", {"scaling.py": ZSCORE.replace("X.std", "X..std")})
            sees("SyntaxError")
            write(home / "exercises", {"scaling.py": ZSCORE})
            sees("Passed: zscore")
            watch.stdin.write(b"q\n")
            watch.stdin.flush()
            assert watch.wait(timeout=60) == 0
        finally:
            watch.kill()


def test_plain_pytest_runs_the_suites(tmp_path):
    suites = [COURSE.root / "grader" / kind / "test_zscore.py" for kind in ("public", "hidden")]
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *suites]
    assert "failed" not in run(*command, f"--answers={COURSE.root / 'solutions'}").stdout
    write(tmp_path, {"scaling.py": ZSCORE_DDOF})
    out = run(*command, f"--answers={tmp_path}", code=1).stdout
    assert "You divided by n - 1" in out and "call.py" not in out
