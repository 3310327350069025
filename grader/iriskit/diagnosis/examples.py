"""Proves each general cause on a small wrong answer. The answers are in examples.toml."""

import textwrap
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import msgspec
import numpy as np

from iriskit.checks.answer import Answer
from iriskit.checks.call import CheckFailed
from iriskit.checks.context import MarkingContext
from iriskit.course.manifest import read_toml
from iriskit.diagnosis import causes, crashes, missing, pairs, patterns, slips, stops, syntax
from iriskit.diagnosis.code import Code
from iriskit.diagnosis.explain import explained
from iriskit.diagnosis.recording import record
from iriskit.result import Failure
from iriskit.submission.program import Program, build
from iriskit.submission.statements import Broken
from iriskit.supervisor.launch import Launcher
from iriskit.supervisor.runner import Runner

EXAMPLES = Path(__file__).with_name("examples.toml")
FUNCTION, CLASS, CHAPTER = "f", "Model", "answers"
TABLES = ["np.array([[1.3, 2.9], [4.1, 0.7], [3.2, 5.6]])", "np.array([[0.3, 2.2], [1.9, 7.1]])"]
# An example of a time limit is stopped after this share of the usual time.
SHORT_TIME = 0.005


@dataclass(frozen=True)
class Example:
    """A wrong answer, and the cause that it must get. examples.toml explains the fields."""

    cause: str
    body: str = ""
    code: str = ""
    right: str = "X + 1"
    inputs: list[str] = field(default_factory=lambda: TABLES)
    file: str = ""
    parts: list[str] = field(default_factory=list)
    raises: str = ""
    never_ends: bool = False
    says: str = ""

    @property
    def name(self) -> str:
        return CLASS if f"class {CLASS}" in self.code else FUNCTION

    @property
    def program(self) -> Program:
        code = self.code or f"def {FUNCTION}(X):\n{textwrap.indent(self.body, '    ')}"
        files = {f"{CHAPTER}.py": f"import numpy as np\n{code}\n".encode()}
        return build(files, {self.name: CHAPTER})


def load(path: Path = EXAMPLES) -> list[Example]:
    return msgspec.convert(read_toml(path)["examples"], list[Example])


def general_causes() -> list[str]:
    """The name of each cause that the engine can give in any course."""
    rules = [*crashes.CERTAIN, *crashes.LIKELY, *slips.CERTAIN, *slips.LIKELY, *syntax.RULES]
    return [
        *(rule.__name__ for rule in rules),
        *(each.name for each in [*patterns.OF_FORM, *patterns.OF_VALUES, *patterns.VAGUE]),
        *(f"{name}{pairs.NAME_SEPARATOR}" for name, _, _ in pairs.UNDOING),
        *dict.fromkeys(cause.name for cause in stops.CAUSES.values()),
        stops.ENDLESS_LOOP,
        missing.SKIPPED,
        missing.LIBRARY_NOT_ALLOWED,
        syntax.NOT_INDENTED.name,
    ]


def _check(example: Example, answer: Answer, given: Any) -> None:
    if example.file:
        call = answer.on_file(example.file)
    elif example.name == CLASS:
        call = answer.build(2.0).fit(given).call("predict", given)
    else:
        call = answer(given)
    right = eval(example.right, {"np": np, "X": given})
    if example.raises:
        call.raises(example.raises)
    elif example.parts:
        for part, expected in zip(call.parts(*example.parts), right, strict=True):
            part.equals(expected)
    else:
        call.equals(right)


def _failures(example: Example, runner: Runner) -> Iterator[CheckFailed]:
    # Only a suite that asks for a reference needs a context.
    answer = Answer(example.name, runner, cast(MarkingContext, None))
    for text in example.inputs:
        try:
            _check(example, answer, eval(text, {"np": np}))
        except CheckFailed as failed:
            yield failed
            if failed.limit or failed.call.reply.error:
                return


def marked(example: Example, runner: Runner) -> Failure | None:
    """What the example is told. Many examples can share a runner, which saves starting workers."""
    program = example.program
    chosen = program.definitions[example.name]
    if isinstance(chosen.definition, Broken):
        return syntax.syntax_failure(program, chosen.file, chosen.definition)
    if chosen.is_stub and (failure := syntax.unindented_body(program, example.name)):
        return failure
    runner.skipped.clear()
    runner.load(program)
    runner.time_factor = SHORT_TIME if example.never_ends else 1.0
    if not (failures := list(_failures(example, runner))):
        return None
    code = Code(program, example.name)
    evidence = causes.Evidence(failures, code, runner, mistakes=[])
    failure = explained(evidence, lambda _: ["X"], lambda failed: record(runner, code, failed))
    errors = [error for each in failures for error in each.call.mistakes_that_raised]
    return Failure(errors[0]) if errors else failure


def misjudged(examples: list[Example], launcher: Launcher) -> Iterator[str]:
    with closing(Runner(launcher, examples[0].program, seed=0)) as runner:
        for example in examples:
            failure = marked(example, runner)
            cause = failure.cause if failure else None
            if not (cause and cause.name == example.cause and example.says in cause.text):
                told = f"{cause.name}: {cause.text}" if cause else "no cause"
                problem = failure.problem if failure else "It passes."
                yield f"The example of the general cause {example.cause} gets {told} ({problem})"


def faults(launcher: Launcher) -> list[str]:
    """A line for each general cause with no example, and each example that misses its cause."""
    examples = load()
    shown = {"".join(each.cause.partition(pairs.NAME_SEPARATOR)[:2]) for each in examples}
    lacking = [name for name in general_causes() if name not in shown]
    return [
        *(f"The general cause {name} has no example in {EXAMPLES}." for name in lacking),
        *misjudged(examples, launcher),
    ]
