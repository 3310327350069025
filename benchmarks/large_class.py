"""What a large class costs: memory, a later run of `grade`, one decision, and a term's total.

    python benchmarks/large_class.py            # 3,000 students; a few minutes
    python benchmarks/large_class.py --full     # and really mark them all

Every student's files differ, and each has a result for the whole core track. Without --full, only
the first 40 are marked; the others borrow their results, and the first run's marking time is
worked out from those 40. Everything else that `grade` does is really done, for everyone.
"""

import argparse
import contextlib
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import chain, cycle, islice
from pathlib import Path

import classes
import psutil

from iriskit.classroom.decisions import Kind, Slot
from iriskit.classroom.migrate import open_record
from iriskit.classroom.record import Edit
from iriskit.grading import pool

REALLY_MARKED = 40
REPEATS = 21
WEEKS = 12
MB = 1 << 20
SAVED = re.compile(rb"Saved (\S+) s")


def write_class(folder, numbers):
    """A Canvas download. Each student mixes the course's known answers in their own way."""
    folder.mkdir()
    drawn = classes.students(len(numbers), seed=numbers[0]).values()
    for number, answers in zip(numbers, drawn, strict=True):
        own = classes.write_files(folder / str(number), answers)
        for index, path in enumerate(sorted(own.iterdir())):
            path.rename(folder / f"student{number}_{number}_{number}{index:02}_{path.name}")
        own.rmdir()
    return folder


def write_export(path, numbers):
    rows = "".join(f"Student {number},{number},s{number},\n" for number in numbers)
    path.write_text(f"Student,ID,SIS Login ID,Iris (1)\nPoints Possible,,,100\n{rows}", "utf-8")
    return path


def grade_with_borrowed_results(arguments):
    """Runs in a process of its own. Prints the seconds of marking that it has saved."""
    from iriskit.cli import main

    def mark_all(processes, jobs, real=pool.Pool.mark_all):
        jobs, marked, times = iter(jobs), [], []
        for key, marks in real(processes, islice(jobs, REALLY_MARKED)):
            marked.append(marks)
            times.append(time.perf_counter())
            yield key, marks
        seconds_each, borrowed = (times[-1] - times[0]) / (len(times) - 1), 0
        for (key, _), marks in zip(jobs, cycle(marked)):
            borrowed += 1
            yield key, marks
        print(f"Saved {borrowed * seconds_each} s.", file=sys.stderr)

    pool.Pool.mark_all, sys.argv[1:] = mark_all, arguments
    main()


def memory_of(process):
    """Of the whole tree, with shared pages counted once."""
    try:
        infos = [each.memory_full_info() for each in chain([process], process.children(True))]
    except psutil.Error:
        return 0
    return sum(getattr(info, "pss", info.rss) for info in infos)


def run(*arguments, borrows=False, watches_memory=False):
    """The seconds that one run of `grade` takes, the CPU seconds, and its peak memory."""
    program = [__file__, "--borrow"] if borrows else ["-m", "iriskit"]
    command = [sys.executable, *program, "grade", *map(str, arguments)]
    start, cpu, peak = time.perf_counter(), sum(psutil.Process().cpu_times()[2:4]), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    while watches_memory and process.poll() is None:
        peak = max(peak, memory_of(process))
        # Seldom, because reading the memory takes CPU time from the run.
        with contextlib.suppress(psutil.TimeoutExpired):
            process.wait(1)
    errors = process.communicate()[1]
    if process.returncode:
        sys.exit(errors.decode())
    seconds = time.perf_counter() - start + (float(SAVED.search(errors)[1]) if borrows else 0)
    return seconds, sum(psutil.Process().cpu_times()[2:4]) - cpu, peak


def median_milliseconds(action):
    times = []
    for number in range(REPEATS):
        start = time.perf_counter()
        action(number)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def time_the_record(out):
    """One student's mark, and one saved decision, each with the opening of the record."""

    def read(number):
        with open_record(out) as record:
            record.mark(str(1000 + number))

    def decide(number):
        with open_record(out) as record:
            record.decide([Edit(Slot(str(1000 + number), "zscore", Kind.SCORE), 3.0)])

    return median_milliseconds(read), median_milliseconds(decide)


def time_the_term(out):
    """`total`, of a term in which every week has these marks."""
    weeks = [out.with_name(f"week{number}") for number in range(WEEKS)]
    for week in weeks:
        shutil.copytree(out, week, ignore=shutil.ignore_patterns("feedback", "code", "sources"))
    command = [sys.executable, "-m", "iriskit", "total", *weeks, "--out", out.with_name("term.csv")]
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - start


def measure(root, size, options):
    root.mkdir()
    numbers, out = range(1000, 1000 + size), root / "marks"
    common = ["--out", out, *(["--jobs", options.jobs] if options.jobs else [])]
    download, export = write_class(root / "class", numbers), write_export(root / "e.csv", numbers)
    first, _, peak = run(
        download, "--gradebook", export, *common, borrows=not options.full, watches_memory=True
    )
    about = "" if options.full else "about "
    print(f"{size:,} students: first run {about}{first:.0f} s, peak memory {peak / MB:.0f} MB")
    (root / "adjust.csv").write_text("id,score\n1001,+1\n", "utf-8")
    for label, arguments in [
        ("one adjustment", ["--adjust", root / "adjust.csv"]),
        ("one late hand-in", [write_class(root / "late", [1002])]),
        ("the same download again", [download]),
    ]:
        seconds, cpu, _ = run(*arguments, *common)
        print(
            f"  {label}: {seconds:.2f} s ({cpu:.2f} s of CPU), {seconds / first:.2%} of the first"
        )
    print(f"  the total of {WEEKS} weeks: {time_the_term(out):.2f} s")
    print("  one student's mark {:.1f} ms, one decision {:.1f} ms".format(*time_the_record(out)))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[300, 3000])
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--full", action="store_true", help="really mark every student")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the classes in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = options.keep or Path(scratch)
        root.mkdir(exist_ok=True)
        for size in options.sizes:
            measure(root / str(size), size, options)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--borrow"]:
        grade_with_borrowed_results(sys.argv[2:])
    else:
        main()
