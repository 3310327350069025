"""Marks answers that were labelled beforehand, and prints each verdict beside its label.

    python benchmarks/labelled_answers.py answers.toml [--only EXERCISE] [--code] [--jobs N]

The files in benchmarks/blind/ are examples. A file holds one table for each answer:

    [[answer]]
    exercise = "zscore"
    label = "wrong"                   # or "right"
    is_right_on_ordinary_data = true  # if known
    mistake = "Gives NaN for a constant column."
    code = '''...'''

The tallies count what a program can tell. Whether a cause is true and specific is for a reader to
judge: compare the causes that are printed with the mistake above them.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

from iriskit.course.known import Known, files_with
from iriskit.course.manifest import load_course, read_toml
from iriskit.grading import pool
from iriskit.result import ExerciseResult

RIGHT_PASSED, RIGHT_FAILED = "right, and passes", "RIGHT, BUT FAILS"
WRONG_PASSED, NAMED, UNNAMED = "WRONG, BUT PASSES", "wrong, with a cause", "wrong, with NO CAUSE"
UNFAIR_ZERO = "0 THOUGH RIGHT ON ORDINARY DATA"


def verdicts(answer: dict[str, Any], result: ExerciseResult) -> list[str]:
    has_passed = result.score == result.max_score
    if answer["label"] == "right":
        found = [RIGHT_PASSED if has_passed else RIGHT_FAILED]
    elif has_passed:
        found = [WRONG_PASSED]
    else:
        found = [NAMED if result.cause else UNNAMED]
    if result.score == 0 and answer.get("is_right_on_ordinary_data"):
        found.append(UNFAIR_ZERO)
    return found


def show(number: int, answer: dict[str, Any], result: ExerciseResult, with_code: bool) -> None:
    score = f"{result.score:g} / {result.max_score:g}"
    print(f"{number}. {result.name}, {score}: {'; '.join(verdicts(answer, result))}")
    print(f"  mistake: {answer.get('mistake', 'none')}")
    if with_code:
        print(answer["code"])
    for check in result.checks:
        if failure := check.failure:
            told = f"[{failure.cause.name}] {failure.cause.text}" if failure.cause else "[no cause]"
            print(f"  {check.name}: {failure.problem} {told}")
    if not result.checks:
        print(" ", *result.notes)


def main() -> None:
    parser = argparse.ArgumentParser(description="Mark labelled answers, and print each verdict.")
    parser.add_argument("file", type=Path)
    parser.add_argument("--only", action="append", metavar="EXERCISE")
    parser.add_argument("--code", action="store_true", help="print each answer's code too")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()

    course = load_course()
    answers = {
        number: answer
        for number, answer in enumerate(read_toml(options.file)["answer"], start=1)
        if not options.only or answer["exercise"] in options.only
    }

    def job(answer: dict[str, Any]) -> pool.Job:
        name = answer["exercise"]
        known = Known(answer["label"], name, "", answer["code"])
        return pool.Job(files_with(course, [known]), {name: course.exercises[name].points})

    names = tuple(dict.fromkeys(answer["exercise"] for answer in answers.values()))
    jobs = ((number, job(answer)) for number, answer in answers.items())
    marked = dict(pool.mark_all(pool.Setup(None, names, "preferred"), jobs, options.jobs))

    tally: Counter[str] = Counter()
    for number, answer in answers.items():
        if not marked[number].exercises:
            raise SystemExit(f"Answer {number} could not be marked: {marked[number].reason}")
        (result,) = marked[number].exercises
        tally.update(verdicts(answer, result))
        if RIGHT_PASSED not in verdicts(answer, result):
            show(number, answer, result, options.code)

    print(f"\n{len(answers)} answers")
    for verdict in (RIGHT_PASSED, RIGHT_FAILED, WRONG_PASSED, NAMED, UNNAMED, UNFAIR_ZERO):
        print(f"{tally[verdict]:4} {verdict.lower()}")


if __name__ == "__main__":
    main()
