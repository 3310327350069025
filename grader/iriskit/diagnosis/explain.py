"""Turns a failed check into what the learner is told."""

from collections.abc import Callable

from iriskit.checks.answer import INPUT_CHANGED, Answer
from iriskit.checks.call import Call, CheckFailed
from iriskit.checks.mistakes import Mistake
from iriskit.diagnosis import causes, example, stops
from iriskit.diagnosis.code import Code
from iriskit.diagnosis.comparison import comparison
from iriskit.diagnosis.crashes.crash import crashes_of
from iriskit.diagnosis.crashes.shapes import clash_of
from iriskit.diagnosis.labels import group_of, point_to
from iriskit.diagnosis.recording import Recording, record
from iriskit.diagnosis.walkthrough import walkthrough
from iriskit.result import Failure

MOST_PRINTED_LINES = 10
MOST_CELLS_TO_RUN_AGAIN = 2000


def _printed(call: Call) -> str:
    lines = call.reply.printed.splitlines()
    shown = [line[: example.WIDTH] for line in lines[:MOST_PRINTED_LINES]]
    return "\n".join([*shown, "... (cut short)"] if len(lines) > len(shown) else shown)


def _is_worth_a_second_run(failed: CheckFailed) -> bool:
    if failed.call.reply.error or failed.limit in stops.TIME_LIMITS:
        return True
    if failed.limit not in ("", "memory") or failed.cause not in (None, INPUT_CHANGED):
        return False
    return example.is_small(failed.call, MOST_CELLS_TO_RUN_AGAIN)


def _add_findings(
    failure: Failure, failed: CheckFailed, evidence: causes.Evidence, recording: Recording
) -> None:
    """What the learner's code itself tells: the cause, its line, and the values on the way."""
    call, code = failed.call, evidence.code
    failure.cause, where = causes.finding(failed, failure.cause, evidence, recording)
    point_to(failure, code.program, where)
    if function := causes.called_function(call, code):
        failure.method = code.method_on_line(*(where or code.place(function)))
    failure.trace = walkthrough(function, code, recording, where)
    failure.clash = next(map(clash_of, crashes_of(call, code, recording)), None)


def explained(
    evidence: causes.Evidence,
    parameters: Callable[[str], list[str]],
    run_again: Callable[[CheckFailed], Recording] | None,
) -> Failure:
    """`parameters` gives the names of a function's or method's parameters, for the example."""
    code = evidence.code
    failed, cause = causes.example_and_cause(evidence)
    call = failed.call
    drawing = comparison(call)
    failure = Failure(
        failed.problem,
        cause,
        example=example.example(call, code.exercise, code.file, parameters),
        comparison="\n".join(line.rstrip() for line in drawing.lines),
        wrong_cells=drawing.wrong_cells,
        printed=_printed(call),
        file=code.file,
        limit=failed.limit,
    )
    try:
        recording = Recording()
        if run_again and _is_worth_a_second_run(failed):
            recording = run_again(failed)
        _add_findings(failure, failed, evidence, recording)
    except Exception as error:
        # The mark is settled. A fault in explaining it must not take it away; `verify` reports it.
        call.mistakes_that_raised.append(f"Explaining {code.exercise} raised {error!r}")
        point_to(failure, code.program, failed.where)
    failure.group = group_of(failure, call)
    return failure


def explain(
    failures: list[AssertionError], answer: Answer, mistakes: list[Mistake], is_first: bool = False
) -> Failure:
    """Explains the failures of one check, in the order of its tests.

    For an exercise's first failed check, the example is run again to see its values. That can't
    change a mark: a worker that it may leave state in is ended, and a later failure counts only in
    a fresh worker.
    """
    if not isinstance(failures[0], CheckFailed):
        failure = Failure(str(failures[0]) or "An assertion of this check does not hold.")
        failure.group = group_of(failure)
        return failure
    runner = answer.runner
    code = Code(runner.program, answer.name)

    def run_again(failed: CheckFailed) -> Recording:
        with runner.aside() as other:
            return record(other, code, failed)

    with_calls = [each for each in failures if isinstance(each, CheckFailed)]
    evidence = causes.Evidence(with_calls, code, runner, mistakes, answer.context.course.libraries)
    return explained(evidence, answer.parameters, run_again if is_first else None)
