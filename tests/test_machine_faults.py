"""A fault of the machine is never a student's: kills, busy cores, and a broken environment."""

import contextlib
import pickle
import runpy
import threading
import time
from contextlib import closing

import numpy as np
import psutil
import pytest

from iriskit import limits
from iriskit.errors import GraderError
from iriskit.grading import pool, retry
from iriskit.grading.proof import ProofFailed, require_proof
from iriskit.grading.retry import REPEATS_THAT_PROVE_BLAME, despite_kills
from iriskit.submission.program import build
from iriskit.supervisor.launch import launcher
from iriskit.supervisor.process import Loss
from iriskit.supervisor.runner import Runner
from iriskit.supervisor.spawning import Spawner
from iriskit.supervisor.usage import STARVED_SECONDS, Usage
from iriskit.supervisor.watchdog import Stopped
from kit import COURSE, IS_LINUX, ROOT, ZSCORE, linux_only, marks_of, reference, solutions

POLICY = "required" if IS_LINUX else "off"
RIGHT = pool.Job(solutions(), {"zscore": 8})


def zscore_that(statement):
    return solutions(zscore=f"def zscore(X):\n    'Scale.'\n    import os\n    {statement}\n")


@pytest.mark.parametrize("workers", [pytest.param("forked", marks=linux_only), "spawned"])
def test_random_kills_change_no_mark(monkeypatch, workers):
    if workers == "spawned":
        monkeypatch.setenv("IRISKIT_SPAWN", "1")
    kills = runpy.run_path(ROOT / "benchmarks" / "kills.py")
    jobs = kills["class_of"](4, ["zscore"])
    done, n_marked, changed = kills["trial"](jobs, 6, mean_pause=0.1, n_processes=1)
    assert (done.total(), changed) == (6, []) and n_marked


@linux_only
@pytest.mark.parametrize("depth", [0, 1, 2], ids=["marking process", "parent", "worker"])
def test_a_kill_in_the_middle_of_a_call_changes_no_mark(depth):
    pause = "\n    if not hasattr(np, 'waited'): np.waited = __import__('time').sleep(0.6)\n    "
    slow = reference("zscore").replace('"""\n    ', '"""' + pause)
    others = psutil.Process().children()
    killed, is_marked = [], threading.Event()

    def kill_once_a_worker_runs():
        while not (killed or is_marked.wait(0.02)):
            with contextlib.suppress(psutil.Error, IndexError):
                line = [each for each in psutil.Process().children() if each not in others]
                line += [line[0].children()[0], line[0].children()[0].children()[0]]
                line[depth].kill()
                killed.append(line[depth])

    killer = threading.Thread(target=kill_once_a_worker_runs)
    killer.start()
    with pool.MarkingProcess(pool.Setup(None, ("zscore",), "required")) as process:
        marks = process.mark(pool.Job(solutions(zscore=slow), {"zscore": 8}))
    is_marked.set()
    killer.join()
    assert killed and marks.score == 8


@linux_only
def test_a_worker_that_dies_before_an_example_is_run_again_is_replaced():
    program = build({"scaling.py": ZSCORE.encode()}, COURSE.chapter_of)
    X = np.array([[0.0], [2.0]])
    with (
        closing(launcher("required", ())) as started,
        closing(Runner(started, program, 0)) as runner,
    ):
        runner.call(["zscore"], [X])
        worker = psutil.Process(runner._worker.process.pid)
        worker.kill()
        while worker.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
        with runner.aside() as other, pytest.raises(Stopped):
            other.load(program)
        assert runner.call(["zscore"], [X]).value.tolist() == [[-1], [1]]
        assert len(started.losses) == 1


def test_code_that_kills_its_own_worker_fails_that_exercise_alone():
    job = pool.Job(zscore_that("os.kill(os.getpid(), 15)"), {"zscore": 8, "minmax": 1})
    with pool.MarkingProcess(pool.Setup(None, tuple(job.points), "off")) as process:
        assert [each.score for each in process.mark(job).exercises] == [0, 1]


@linux_only
def test_confined_code_can_not_pass_its_crash_off_as_a_kill():
    attempts = [
        "os.kill(os.getpid(), 9)",
        "import resource as r; r.setrlimit(r.RLIMIT_CPU, (0, 0)); sum(range(10**7))",
        "os.abort()",
        "os.closerange(3, 32); __import__('time').sleep(1)",
    ]
    for statement in attempts:
        marks = marks_of(zscore_that(statement), ["zscore", "minmax"])
        assert [each.status for each in marks.exercises] == ["failed", "passed"], statement


def test_kills_without_end_give_no_mark_and_name_the_cause(monkeypatch):
    monkeypatch.setattr(retry, "PAUSE_SECONDS", 0)
    told = pytest.raises(GraderError, match=f"killed from outside in each of {limits.ATTEMPTS}")
    with contextlib.closing(launcher("off", ())) as started, told:
        retry.despite_kills(started, lambda: started.losses.append(Loss(7, True)))


def test_files_in_the_folder_of_a_settings_file_count_towards_the_disk_limit():
    filling = "open('in/a.json'); [open(f'in/{n}', 'w').close() for n in range(200)]"
    marks = marks_of(zscore_that(filling) | {"in/a.json": "0"}, ["zscore"])
    assert "disk limit" in marks.exercises[0].failures[0].problem


@pytest.mark.parametrize(
    ("cpu", "is_asleep", "idle", "without_cpu", "slept"),
    [
        (0, True, 0, 0, 0.04),
        (0, False, 0, 60, 0),
        (0.01, True, 0, 0, 0),
        # As on Windows and macOS: with every core busy, with one idle, and after a long time.
        (0, None, 0, 5, 0),
        (0, None, 0.08, 0, 0.04),
        (0, None, 0, STARVED_SECONDS + 1, 0.04),
    ],
)
def test_waiting_for_a_core_is_not_sleep(cpu, is_asleep, idle, without_cpu, slept):
    before, now = Usage(0, 0, 1, is_asleep), Usage(cpu, 0, 1, is_asleep, idle)
    assert now.slept_since(before, 0.04, without_cpu) == slept


def test_a_reference_that_fails_here_stops_the_marking(own_course, tmp_path):
    suite = own_course / "grader" / "hidden" / "test_zscore.py"
    tally = tmp_path / "tally"
    counted = f"\n\ndef test_values_counted(answer):\n    open({str(tally)!r}, 'a').write('x')\n"
    suite.write_text(suite.read_text("utf-8") + counted, "utf-8")
    setup = require_proof(pool.Setup(own_course, ("zscore",), POLICY), tmp_path / "proofs")

    def runs_of_the_suite():
        tally.write_text("")
        assert dict(pool.mark_all(setup, [("a", RIGHT)], 1))["a"].score == 8
        return len(tally.read_text())

    first, second = runs_of_the_suite(), runs_of_the_suite()
    assert first == 2 * second

    source = own_course / "solutions" / "scaling.py"
    source.write_bytes(zscore_that("return X")["scaling.py"])
    with pytest.raises(ProofFailed, match="reference of zscore") as stop:
        next(pool.mark_all(setup, [("a", RIGHT)], 1))
    # A cluster sends it back as a pickle.
    assert str(pickle.loads(pickle.dumps(stop.value))) == str(stop.value)


def test_workers_that_are_killed_before_any_code_runs_are_never_the_students_fault():
    files = {"scaling.py": ZSCORE.encode()}
    code = build(files, COURSE.chapter_of)
    kills_left = iter(range(REPEATS_THAT_PROVE_BLAME + 1))

    def call():
        with closing(Runner(launcher, code, seed=0)) as runner:
            if next(kills_left, None) is not None:
                launcher.start_ahead()
                psutil.Process(launcher.resting[-1].pid).kill()
            return runner.call(["zscore"], [np.array([[1.0], [3.0]])]).value.tolist()

    with closing(Spawner("off", (), 1)) as launcher:
        assert despite_kills(launcher, call) == [[-1], [1]]
