"""Times what a learner waits for, on a finished folder and on input ten times as large.

python benchmarks/learner_commands.py [--repeats N] [--only TEXT]

The large folder has ten times the code, the large table ten times the rows of Iris, and the large
notebook all the exercises, where the usual one has the core track. The notebook's rows need the
`test` extra. Its first run starts with an empty cache, in a kernel that has every package.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from jupyter_client.manager import start_new_kernel

from iriskit import files
from iriskit.course import stubs
from iriskit.course.assignment import choose_assignment
from iriskit.course.manifest import load_course
from iriskit.release import notebook

COURSE = load_course()
COMMANDS = [
    "check zscore",
    "check",
    "learn knn",
    "learn",
    "hint zscore",
    "try zscore",
    "play",
    "submit",
    "lab",
    "lab --data table.csv",
]
# How long someone reads before the first check.
READING_SECONDS = 2


def make_folder(folder: Path, times: int) -> None:
    for name, content in COURSE.solution_files().items():
        # As if the earlier tries of each function had been kept above it.
        files.write(folder / "exercises" / name, content * times)
    header, *rows = (COURSE.root / "data" / "iris.csv").read_bytes().splitlines()
    files.write(folder / "table.csv", b"\n".join([header, *rows * times]))


def time_command(command: str, folder: Path) -> float:
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "iriskit", *command.split()]
    subprocess.run(arguments, cwd=folder, input=b"", capture_output=True, check=True)
    return time.perf_counter() - start


def make_notebook(folder: Path, track: str, times: int) -> dict[str, str]:
    """Save a notebook in which zscore is answered. Gives the text of each cell, by its id."""
    assignment = choose_assignment(COURSE, track)
    document = json.loads(notebook.build(COURSE, assignment, is_source=False))
    answer = stubs.with_helpers(COURSE.chapter_text("scaling"), "zscore") + "\n"
    for cell in document["cells"]:
        if cell["id"] == "answer-zscore":
            cell["source"] = answer * times
    files.write(folder / COURSE.notebook_name, json.dumps(document))
    return {cell["id"]: cell["source"] for cell in document["cells"]}


def time_cells(cells: dict[str, str], folder: Path, cache: str) -> list[float]:
    """In a new kernel: the first cell, the first check, and the same check again."""
    environment = os.environ | {"XDG_CACHE_HOME": cache, "IPYTHONDIR": cache}
    manager, client = start_new_kernel(cwd=str(folder), env=environment, stderr=subprocess.DEVNULL)

    def run(cell: str) -> float:
        start = time.perf_counter()
        reply = client.execute_interactive(cells[cell], output_hook=lambda message: None)
        if reply["content"]["status"] != "ok":
            raise RuntimeError(reply["content"]["evalue"])
        return time.perf_counter() - start

    try:
        first_cell = run("imports")
        time.sleep(READING_SECONDS)
        return [first_cell, run("check-zscore"), run("check-zscore")]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def time_notebook(folder: Path, times: int) -> Iterator[tuple[str, float]]:
    cells = make_notebook(folder, "core" if times == 1 else "all", times)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        for run in ("first run", "later run"):
            first_cell, first_check, next_check = time_cells(cells, folder, cache)
            yield f"notebook, {run}: first cell", first_cell
            yield f"notebook, {run}: first check", first_check
            yield f"notebook, {run}: next check", next_check


def main() -> None:
    parser = argparse.ArgumentParser(description="Time what a learner waits for.")
    parser.add_argument("--repeats", type=int, default=1, help="of each command")
    parser.add_argument("--only", default="", metavar="TEXT", help="such as lab, or notebook")
    options = parser.parse_args()
    figures: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for times in (1, 10):
            folder = Path(scratch, f"times-{times}")
            make_folder(folder, times)
            for command in COMMANDS:
                if options.only in command:
                    runs = [time_command(command, folder) for _ in range(options.repeats)]
                    figures[command].append(statistics.median(runs))
            if options.only in "notebook":
                for name, seconds in time_notebook(folder, times):
                    figures[name].append(seconds)
    print(f"{'':<36}{'usual':>8}{'10 times':>10}")
    for name, (usual, large) in figures.items():
        print(f"{name:<36}{usual:>7.2f}s{large:>9.2f}s")


if __name__ == "__main__":
    main()
