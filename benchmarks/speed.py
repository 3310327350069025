"""iriskit beside nbgrader and otter-grader, in one run. See docs/benchmarks.md."""

import argparse
import itertools
import json
import math
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import classes
from classes import COURSE, right_answers
from tools import PROGRAMS, Iriskit, Nbgrader, Otter, Tool, hand_in, run, seconds

from iriskit.course.known import files_with, known_answers

IRISKIT = PROGRAMS / "iriskit"
ENDLESS = "def k_nearest(dists, k):\n    while True:\n        pass"


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def median(action: Callable[[], object], times: int = 5) -> float:
    return statistics.median(seconds(action) for _ in range(times))


def whole_class(tools: list[Tool], seed: int) -> None:
    students = classes.students(100, seed)
    ours = 0.0
    for tool in tools:
        hand_ins = {key: hand_in(tool, own) for key, own in students.items()}
        # A run of a few seconds can fall wholly into a slow spell of the machine.
        runs = [tool.grade(hand_ins) for _ in range(3 if isinstance(tool, Iriskit) else 1)]
        took, scores = statistics.median(took for took, _ in runs), runs[0][1]
        ours = ours or took
        full = sum(score == 100 for score in scores.values())
        row(
            "100 submissions",
            tool.name,
            f"{took:.1f} s",
            f"{took / ours:.1f}x",
            f"{full} with full marks",
        )


def watch_delay(folder: Path, settings: dict[str, str]) -> float:
    """From saving a wrong answer to reading the verdict on it."""
    path, delays = folder / "scaling.py", []
    right = path.read_text()
    versions = [
        (right.replace("std(axis=0)", "std(axis=0, ddof=1)"), b"Likely cause"),
        (right, b"Passed:"),
    ]
    command = [IRISKIT, "watch", "--dir", folder, "--track", "core"]
    env = {**os.environ, "PYTHONUNBUFFERED": "1", **settings}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env) as watch:
        assert watch.stdout
        next(line for line in watch.stdout if b"Save a file" in line)
        for text, verdict in versions * 10:
            time.sleep(0.3)
            started = time.perf_counter()
            path.write_text(text)
            next(line for line in watch.stdout if verdict in line)
            delays.append(time.perf_counter() - started)
        watch.communicate(b"q\n")
    return statistics.median(delays[::2])


def learner(root: Path, nbgrader: Nbgrader) -> None:
    folder = classes.write_files(root / "exercises", right_answers())
    validate = median(nbgrader.validate)
    row("nbgrader validate", f"{validate:.2f} s")
    for name in ("zscore", "euclidean_distance_matrix", "stratified_split"):
        took = median(lambda name=name: run(IRISKIT, "check", name, "--dir", folder))
        row(f"check {name}, cold", f"{took:.2f} s", f"{validate / took:.1f}x")
    for workers, settings in {"forked": {}, "spawned": {"IRISKIT_SPAWN": "1"}}.items():
        took = watch_delay(folder, settings)
        row(f"watch, save to verdict, {workers}", f"{took:.3f} s", f"{validate / took:.1f}x")


def _with_cells(text: str, change: Callable[[list[dict[str, object]]], object]) -> str:
    page = json.loads(text)
    change(page["cells"])
    return json.dumps(page)


def mishaps(tools: list[Tool]) -> None:
    right = right_answers()
    zscore, wrong = right["zscore"], right["zscore"].replace("std(axis=0)", "std(axis=0, ddof=1)")
    row_loop = right["euclidean_distance_rowwise"].replace("_rowwise", "_matrix")
    warns = "def zscore(X):\n    return np.nan_to_num((X - X.mean(axis=0)) / X.std(axis=0))"
    cases = {
        "no mishap": (100, {}),
        "endless loop in k_nearest": (92, {"k_nearest": ENDLESS}),
        "syntax error in k_nearest": (92, {"k_nearest": "def k_nearest(dists, k)\n    return 0"}),
        "os._exit in zscore": (92, {"zscore": "def zscore(X):\n    import os\n    os._exit(0)"}),
        "wrong zscore, np.allclose replaced": (
            92,
            {"zscore": wrong + "\nnp.allclose = lambda *a, **k: True"},
        ),
        "row loop in the no-loop distance": (89.5, {"euclidean_distance_matrix": row_loop}),
        "right zscore with a RuntimeWarning": (100, {"zscore": warns}),
        "input() at top level": (100, {"zscore": "input()\n" + zscore}),
        "duplicated cell": (100, {}),
        "renamed notebook": (100, {}),
    }
    row("Submission", "Right mark", *(tool.name for tool in tools))
    times: dict[str, list[float]] = {}
    for number, (case, (mark, changes)) in enumerate(cases.items()):
        marks = []
        for tool in tools:
            text = hand_in(tool, right | changes)["iris.ipynb"]
            if case == "duplicated cell":
                text = _with_cells(
                    text,
                    lambda cells: cells.append(
                        {**next(c for c in cells if c["id"] == "answer-zscore"), "id": "copy"}
                    ),
                )
            name = "iris (1).ipynb" if case == "renamed notebook" else "iris.ipynb"
            took, scores = tool.grade({f"m{number}": {name: text}})
            marks.append("no result" if scores[f"m{number}"] is None else scores[f"m{number}"])
            times.setdefault(case, []).append(took)
        row(case, mark, *marks)
    pairs = zip(times["endless loop in k_nearest"], times["no mishap"], strict=True)
    row("seconds that the endless loop adds", "", *(slow - plain for slow, plain in pairs))


def releasing(root: Path, earlier: Path | None) -> None:
    folders = (root / f"handout{number}" for number in itertools.count())
    for track in ("core", "full"):

        def release(program: Path, track: str = track) -> None:
            assert run(program, "release", next(folders), "--track", track) == 0

        ours = median(lambda: release(IRISKIT), 3)
        before = seconds(lambda: release(earlier)) if earlier else math.nan
        row(f"release, {track} track", f"{ours:.2f} s", f"{before:.1f} s", f"{before / ours:.1f}x")


def others(root: Path) -> None:
    solutions, large = COURSE.root / "solutions", root / "large.ipynb"
    run(IRISKIT, "init", root / "new")
    page = json.loads(hand_in(Iriskit(root), right_answers())["iris.ipynb"])
    page["cells"][1]["outputs"] = [
        {"output_type": "display_data", "data": {"image/png": "A" * 2**20}}
    ] * 30
    large.write_text(json.dumps(page))
    wrong = [a for name in COURSE.exercises for a in list(known_answers(COURSE, name))[-1:]]
    (root / "wrong").mkdir()
    for name, content in files_with(COURSE, wrong).items():
        (root / "wrong" / name).write_bytes(content)
    lab = ["lab", "--dir", solutions, "--out", root / "lab.html"]
    for label, arguments in {
        "--help": ["--help"],
        "check, blank stubs": ["check", "--dir", root / "new" / "exercises"],
        "check, core track": ["check", "--dir", solutions, "--track", "core"],
        "check, everything": ["check", "--dir", solutions],
        "check, everything wrong": ["check", "--dir", root / "wrong"],
        "check, core track in a 30 MB notebook": ["check", "--dir", large, "--track", "core"],
        "lab, Iris": lab,
        "lab, digits": [*lab, "--data", "digits"],
    }.items():
        row(label, f"{median(lambda arguments=arguments: run(IRISKIT, *arguments), 3):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    everything = ["class", "learner", "release", "mishaps", "others"]
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(everything)}; all by default")
    parser.add_argument("--otter", type=Path, default=shutil.which("otter"), help="its program")
    parser.add_argument("--earlier", type=Path, help="the program of an earlier iriskit")
    parser.add_argument("--seed", type=int, default=0, help="which class to generate")
    options = parser.parse_args()
    parts = options.parts or everything
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        nbgrader = Nbgrader(root / "nbgrader")
        tools: list[Tool] = [Iriskit(root / "iriskit"), nbgrader]
        tools += [Otter(root / "otter", options.otter.absolute())] if options.otter else []
        actions = {
            "class": lambda: whole_class(tools, options.seed),
            "learner": lambda: learner(root, nbgrader),
            "release": lambda: releasing(root, options.earlier),
            "mishaps": lambda: mishaps(tools),
            "others": lambda: others(root),
        }
        for part in parts:
            actions[part]()
            print()


if __name__ == "__main__":
    main()
