"""The same marks however a class is run: in parallel, on a cluster, or killed on the way."""

import contextlib
import json
import os
import random
import socket
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest
from term import run_grade, small_class

from iriskit.classroom import cluster
from iriskit.errors import UserError
from kit import (
    UNCONFINED,
    ZSCORE,
    ZSCORE_DDOF,
    ZSCORE_PARTLY,
    grade,
    notebook,
    tree,
    write,
    zscore_doing,
)

SIZE = 100
MISHAPS = [
    ("scaling.py", zscore_doing("import os; os._exit(0)")),
    ("scaling.py", zscore_doing("np.ones((50_000, 50_000))")),
    ("scaling.py", ZSCORE.replace("):", ")")),
    ("SCALING (1).PY", "input()\n" + ZSCORE),
    ("a.ipynb", notebook("!ls", ZSCORE)),
    ("a.ipynb", "{"),
    ("a.zip", "PK"),
    ("a.pdf", ""),
]


def exports(out):
    found = tree(out).items()
    return {name: data for name, data in found if not name.startswith(("record.", ".iriskit"))}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """A class of 100, a tenth of them mishaps, and the files of an unbroken run with one job."""
    files = {}
    for number in range(SIZE):
        answer = (ZSCORE, ZSCORE_PARTLY, ZSCORE_DDOF)[number % 3] + f"ID = {number}\n"
        name, content = ("scaling.py", answer) if number % 10 else MISHAPS[number // 10 % 8]
        files[f"s{number:03}/{name}"] = content
    root = tmp_path_factory.mktemp("large")
    folder = write(root / "class", files)
    assert len(grade(folder, root / "marks", "--jobs=1")) == SIZE
    return folder, exports(root / "marks")


def start(*arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    )


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def kill_and_see_its_children_go(process):
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    wait_until(lambda: all(map(is_gone, children)), seconds=20)
    return children


def stored(out):
    """How many results a run has saved so far."""
    address = f"{(out / 'record.sqlite').as_uri()}?mode=rw"
    with (
        contextlib.suppress(sqlite3.OperationalError),
        contextlib.closing(sqlite3.connect(address, uri=True)) as record,
    ):
        return record.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0


def test_two_jobs_that_are_killed_on_the_way_end_the_same_and_leave_nothing(unbroken, tmp_path):
    out, scratch, rng, seen = tmp_path / "marks", tmp_path / "scratch", random.Random(0), 0
    scratch.mkdir()
    command = [
        "iriskit",
        "grade",
        unbroken[0],
        "--out",
        out,
        "--only=zscore",
        "--jobs=2",
        *UNCONFINED,
    ]
    moments = [lambda n=n: stored(out) >= n for n in (0, 10, 50)]
    for has_come in [*moments, (out / "feedback" / "s020.html").exists]:
        process = start(*command, env={**os.environ, "TMP": str(scratch)})
        wait_until(has_come)
        time.sleep(rng.uniform(0, 0.1))
        seen += len(kill_and_see_its_children_go(process))
    grade(unbroken[0], out)
    assert seen and exports(out) == unbroken[1]
    assert list(scratch.iterdir()) == [] or sys.platform != "linux"


def test_a_cluster_that_loses_a_worker_gives_the_same_files(unbroken, tmp_path):
    out, contact = tmp_path / "marks", tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    started = [start("dask", "scheduler", "--port", "0", "--scheduler-file", contact, *local)]
    try:
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        worker = ["dask", "worker", address, "--nthreads", "1", "--no-nanny", *local]
        started += [start(*worker, cwd=tmp_path) for _ in range(2)]
        command = ["grade", unbroken[0], "--out", out, "--only=zscore", "--cluster", address]
        started.append(start("iriskit", *command, *UNCONFINED))
        wait_until(lambda: stored(out) > 5 and psutil.Process(started[1].pid).children())
        assert kill_and_see_its_children_go(started[1]) and stored(out) < SIZE
        assert started[-1].wait(timeout=300) == 0
    finally:
        for process in started:
            process.kill()
            process.wait()
    assert exports(out) == unbroken[1]


def test_a_cluster_that_is_not_there_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as silent, pytest.raises(UserError, match="No Dask scheduler answers"):
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        run_grade(tmp_path / "marks", small_class(tmp_path / "class"), cluster=address)
