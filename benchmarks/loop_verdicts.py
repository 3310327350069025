"""Marks the known right and looping distance answers 1,000 times while every core is kept busy."""

import itertools
import subprocess
import sys
from collections import Counter

from iriskit.course.known import files_with, known_answers
from iriskit.course.manifest import load_course
from iriskit.grading import pool

NAME, VERDICTS = "euclidean_distance_matrix", 1000
METHOD_CAUSES = ("loop", "hidden_loop", "blocks", "large_temporary", "too_slow", "meter_off")
# The share that an answer keeps. Any other cause fails the method, which leaves a quarter.
SHARES = {"": 1, "too_slow": 0.86}
BUSY = "import numpy as np\nX = np.ones(2**22)\nfor _ in range(10**6): X.copy().sum()"


def main() -> int:
    kit = load_course()
    known = known_answers(kit, NAME)
    answers = [a for a in known if a.cause in METHOD_CAUSES or a.kind in ("right", "reference")]
    jobs = (
        (answer, pool.Job(files_with(kit, [answer]), {NAME: 1}, seed))
        for seed, answer in zip(range(VERDICTS), itertools.cycle(answers))
    )
    busy = [subprocess.Popen([sys.executable, "-c", BUSY]) for _ in range(pool.cores())]
    wrong: Counter[str] = Counter()
    try:
        for answer, marks in pool.mark_all(pool.Setup(None, (NAME,), "required"), jobs):
            (result,) = marks.exercises
            verdict = (result.score, result.cause.name if result.cause else "")
            if verdict != (SHARES.get(answer.cause, 0.25), answer.cause):
                wrong[f"{answer.label}: {verdict}"] += 1
    finally:
        for process in busy:
            process.kill()
            process.wait()
    print(
        f"{wrong.total()} wrong in {VERDICTS:,} verdicts on {len(answers)} answers",
        *wrong.items(),
        sep="\n",
    )
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
