"""Lets plain `pytest` run the suites. A course's conftest.py imports the two hooks here."""

from collections.abc import Generator
from functools import cached_property
from pathlib import Path

import pytest

from iriskit.checks.answer import Answer
from iriskit.checks.context import MarkingContext
from iriskit.checks.fixtures import CURRENT, MAKERS, exercise_of
from iriskit.checks.layout import check_of, mistakes_of, use_course_layout
from iriskit.checks.session import Suites
from iriskit.course.manifest import load_course
from iriskit.course.model import Course
from iriskit.errors import UserError
from iriskit.grading.marker import unrunnable
from iriskit.reports import feedback
from iriskit.result import FAILED, CheckResult
from iriskit.submission import gather, program
from iriskit.supervisor.launch import launcher
from iriskit.supervisor.runner import Runner

__all__ = ["pytest_addoption", "pytest_configure"]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--answers", type=Path, help="the folder to check (default: exercises)")


def pytest_configure(config: pytest.Config) -> None:
    plugins = config.pluginmanager.get_plugins()
    if any(isinstance(plugin, Suites) for plugin in plugins):
        return
    # The conftest.py that imported this hook lies in the course's grader/ folder.
    (conftest,) = (p for p in plugins if getattr(p, "pytest_configure", None) is pytest_configure)
    grader = Path(vars(conftest)["__file__"]).parent
    use_course_layout(config, grader)
    config.pluginmanager.register(PlainRun(config, grader.parent))


class PlainRun:
    """A pytest plugin that gives the suites one learner's answers, and explains their failures."""

    def __init__(self, config: pytest.Config, root: Path) -> None:
        self._config, self._root = config, root
        self._answers: dict[str, Answer] = {}

    @cached_property
    def _course(self) -> Course:
        return load_course(self._root)

    @cached_property
    def _worker(self) -> tuple[MarkingContext, Runner]:
        try:
            course = self._course
            folder = self._config.getoption("answers") or course.root / "exercises"
            files = gather.own_work(folder).files
            code = program.build(files, course.chapter_of, course.notebook_name)
        except UserError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        context = MarkingContext(course, launcher("preferred", course.libraries))
        runner = Runner(context.launcher, code, code.seed, context.spies)
        for each in (context.launcher, context, runner):
            self._config.add_cleanup(each.close)
        return context, runner

    @pytest.fixture(autouse=True)
    def _choose_answer(self, request: pytest.FixtureRequest) -> None:
        if MAKERS.keys().isdisjoint(request.fixturenames):
            return
        context, runner = self._worker
        exercise = self._course.exercises[exercise_of(request.node)]
        if result := unrunnable(exercise, exercise.points, runner.program):
            pytest.fail(f"{exercise.name}: {feedback.text(result)}", pytrace=False)
        if exercise.name not in self._answers:
            runner.close()
            self._answers[exercise.name] = Answer(exercise.name, runner, context)
        request.config.stash[CURRENT] = self._answers[exercise.name]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        answer = self._answers.get(exercise_of(item))
        n_calls_before = len(answer.history) if answer else 0
        try:
            return (yield)
        except AssertionError as error:
            if not answer or item.get_closest_marker("xfail"):
                raise
            # Every course's conftest.py imports this file, and most checks need no diagnosis.
            from iriskit.diagnosis.explain import explain

            exercise = self._course.exercises[answer.name]
            mistakes = mistakes_of(self._course, answer.name, item.session.items)
            failure = explain(
                [answer.failure_from(error, n_calls_before)], answer, mistakes, is_first=True
            )
            check = next(c for c in exercise.checks if c.name == check_of(item, exercise))
            result = CheckResult(check.name, check.title, 0, FAILED, failure)
            blocks = feedback.failure_blocks(result)
            text = "\n\n".join(feedback.visible(feedback.wrapped(block)) for block in blocks)
        pytest.fail(text, pytrace=False)

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if self._answers and self._course.is_handout:
            terminalreporter.write_line("These are the public checks. Hidden checks remain.")
