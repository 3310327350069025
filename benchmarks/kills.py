"""Kills the grader's processes at random while a class is marked. No mark may change.

Usage: python benchmarks/kills.py [KILLS]. With IRISKIT_SPAWN=1, the workers are spawned ones.
"""

import contextlib
import itertools
import os
import random
import sys
import threading
from collections import Counter
from collections.abc import Iterator

import psutil

from iriskit.course.known import files_with, known_answers
from iriskit.course.manifest import load_course
from iriskit.grading import pool
from iriskit.grading.proof import require_proof
from iriskit.result import Marks

# How long each kind of process takes to start again decides how often it can be a victim.
WEIGHTS = {"worker": 8, "workers' parent": 1, "marking process": 1}


def class_of(size: int, names: list[str]) -> list[pool.Job]:
    """Each student has the references, with one known answer in the place of its own."""
    course, rng = load_course(), random.Random(0)
    known = [answer for name in names for answer in known_answers(course, name)]
    quick = [answer for answer in known if not answer.cause.endswith("_limit")]
    points = {name: course.exercises[name].points for name in names}
    return [pool.Job(files_with(course, [one]), points) for one in rng.sample(quick, size)]


def _victims(marking_processes: list[psutil.Process]) -> dict[str, list[psutil.Process]]:
    found: dict[str, list[psutil.Process]] = {kind: [] for kind in WEIGHTS}
    for marking in marking_processes:
        found["marking process"].append(marking)
        for child in marking.children():
            found["workers' parent" if "fork" in child.cmdline() else "worker"].append(child)
            found["worker"] += child.children()
    return found


class Killer(threading.Thread):
    """Kills only descendants of this process that start after it is made."""

    def __init__(self, wanted: int, mean_pause: float) -> None:
        super().__init__(daemon=True)
        self._wanted, self._mean_pause = wanted, mean_pause
        self._spared = psutil.Process().children()
        self.kills: Counter[str] = Counter()
        self.stop = threading.Event()

    def run(self) -> None:
        rng = random.Random(1)
        while self.kills.total() < self._wanted:
            (kind,) = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
            if self._await_and_kill(kind, rng):
                return

    def _await_and_kill(self, kind: str, rng: random.Random) -> bool:
        """True if the killer was told to stop."""
        if os.environ.get("IRISKIT_SPAWN") and kind == "workers' parent":
            return False
        while not self.stop.wait(rng.uniform(0, 2 * self._mean_pause)):
            with contextlib.suppress(psutil.Error, IndexError):
                ours = [each for each in psutil.Process().children() if each not in self._spared]
                victim = rng.choice(_victims(ours)[kind])
                if victim.status() != psutil.STATUS_ZOMBIE:
                    victim.kill()
                    self.kills[kind] += 1
                    return False
        return True


def trial(
    jobs: list[pool.Job], wanted: int, mean_pause: float, n_processes: int | None = None
) -> tuple[Counter[str], int, list[Marks]]:
    """The kills of each kind, how many submissions were marked meanwhile, and the changed marks."""
    policy = "required" if sys.platform == "linux" and "IRISKIT_SPAWN" not in os.environ else "off"
    setup = require_proof(pool.Setup(None, tuple(jobs[0].points), policy), None)
    expected = dict(pool.mark_all(setup, enumerate(jobs), n_processes))
    killer = Killer(wanted, mean_pause)

    def again_and_again() -> Iterator[tuple[int, pool.Job]]:
        return itertools.takewhile(lambda _: killer.is_alive(), itertools.cycle(enumerate(jobs)))

    killer.start()
    try:
        marked = list(pool.mark_all(setup, again_and_again(), n_processes))
    finally:
        killer.stop.set()
    return killer.kills, len(marked), [marks for key, marks in marked if marks != expected[key]]


def main() -> int:
    jobs = class_of(40, list(load_course().choose("core")))
    kills, n_marked, changed = trial(jobs, int(sys.argv[1]) if sys.argv[1:] else 200, 0.4)
    kinds = ", ".join(f"{count} of a {kind}" for kind, count in kills.most_common())
    print(f"{kills.total()} kills ({kinds}) changed {len(changed)} of {n_marked} results.")
    print(*changed[:3], sep="\n")
    return int(bool(changed))


if __name__ == "__main__":
    sys.exit(main())
