"""Lets plain `pytest` run the suites. A course's conftest.py imports all of this."""

from collections.abc import Generator
from pathlib import Path

import pytest

from iriskit import course as courses
from iriskit import feedback
from iriskit.errors import UserError
from iriskit.marking import unrunnable
from iriskit.result import FAILED, CheckResult
from iriskit.sandbox.launch import launcher
from iriskit.sandbox.runner import Runner
from iriskit.source import gather, program
from iriskit.suite.answer import Answer
from iriskit.suite.bench import Bench
from iriskit.suite.explain import explain
from iriskit.suite.fixtures import CURRENT, answer, exercise_of, reference, rng
from iriskit.suite.session import Suites, check_of, suspects_of

__all__ = ["answer", "pytest_addoption", "pytest_configure", "reference", "rng"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--answers", type=Path, help="the folder to check (default: exercises)")


def pytest_configure(config: pytest.Config) -> None:
    if not any(isinstance(plugin, Suites) for plugin in config.pluginmanager.get_plugins()):
        config.pluginmanager.register(PlainRun())


class PlainRun:
    def __init__(self) -> None:
        self._course: courses.Course | None = None
        self._opened: tuple[Bench, Runner] | None = None
        self._answers: dict[str, Answer] = {}

    def _open(self, item: pytest.Item) -> tuple[Bench, Runner]:
        course = self._course = courses.load(item.path.parents[2])
        folder = item.config.getoption("answers") or course.root / "exercises"
        try:
            code = program.build(gather.own_work(folder), course.chapter_of)
        except UserError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        bench = Bench(course, "preferred", launcher("preferred"))
        runner = Runner(bench.launcher, code, code.seed, bench.spies)
        for each in (bench.launcher, bench, runner):
            item.config.add_cleanup(each.close)
        return bench, runner

    @pytest.fixture(autouse=True)
    def _choose_answer(self, request: pytest.FixtureRequest) -> None:
        if "answer" not in request.fixturenames:
            return
        bench, runner = self._opened = self._opened or self._open(request.node)
        exercise = bench.course.exercises[exercise_of(request.node)]
        if result := unrunnable(exercise, exercise.points, runner.program):
            pytest.fail(f"{exercise.name}: {feedback.text(result)}", pytrace=False)
        if exercise.name not in self._answers:
            runner.close()
            self._answers[exercise.name] = Answer(exercise.name, runner, bench)
        request.config.stash[CURRENT] = self._answers[exercise.name]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        try:
            return (yield)
        except AssertionError as failed:
            if not self._course or exercise_of(item) not in self._answers:
                raise
            exercise = self._course.exercises[exercise_of(item)]
            peers = [each for each in item.session.items if exercise_of(each) == exercise.name]
            failure = explain([failed], self._answers[exercise.name], suspects_of(peers))
            check = next(c for c in exercise.checks if c.name == check_of(item, exercise))
            shown = feedback.failure_blocks(
                CheckResult(check.name, check.title, 0, FAILED, failure)
            )
            text = "\n\n".join(feedback.visible(feedback.wrapped(block)) for block in shown)
        pytest.fail(text, pytrace=False)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._course and self._course.is_handout:
            terminalreporter.write_line("These are the public checks. Hidden checks remain.")
