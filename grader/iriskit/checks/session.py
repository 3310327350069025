"""A pytest session that collects the suites once, then runs them on any number of answers."""

import contextlib
import functools
import inspect
import io
import os
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, TypeVar

import pytest
import pytest_timeout
from pytest import importorskip as _import_or_skip

from iriskit.checks import fixtures
from iriskit.checks.answer import Answer
from iriskit.checks.layout import check_of, mistakes_of, use_course_layout
from iriskit.checks.mistakes import Mistake
from iriskit.course.model import Course
from iriskit.errors import GraderError, UserError

T = TypeVar("T")

# Only a fault of a suite can take this long: workers are stopped far sooner.
BACKSTOP_SECONDS = 3600
SETTINGS = Path(__file__).with_name("marking.ini")
# These only report, debug or keep state between runs. They change no test's verdict.
UNUSED_PLUGINS = """
    cacheprovider doctest faulthandler junitxml pastebin setuponly setupplan stepwise
    threadexception unraisableexception
"""


class Suites:
    """A pytest plugin that holds a course's tests. While `job` runs, it may call `run`."""

    def __init__(self, course: Course, job: Callable[["Suites"], object]) -> None:
        self._course, self._job = course, job
        # By exercise, then by check.
        self.tests: dict[str, dict[str, list[pytest.Item]]] = defaultdict(lambda: defaultdict(list))
        self._mistakes: dict[str, list[Mistake]] = {}
        self.outcome: Any = GraderError("pytest could not load the suites.")
        self._raised: BaseException | None = None
        self._failure: BaseException | None = None
        self._session_fixtures: set[str] = set()
        # Tests that need no set-up: each one's function, given its session fixtures, and the names
        # of the others that it takes.
        self._plain_tests: dict[pytest.Item, tuple[Callable[..., object], set[str]]] = {}

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        use_course_layout(config, self._course.root / "grader")
        config.pluginmanager.unregister(name="terminalreporter")

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            self.outcome = self._unloadable(node.path, call.excinfo.value)

    def _unloadable(self, path: Path, error: BaseException) -> UserError:
        while error.__cause__:
            error = error.__cause__
        if isinstance(error, UserError):
            return error
        reason = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        return UserError(f"{self._place(error) or path} can't be loaded. {reason}")

    def _place(self, error: BaseException) -> str:
        """The last line in the course's own files that led to an error."""
        lines = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            lines.append((error.filename or "", error.lineno))
        root, engine = self._course.root, Path(__file__).parents[1]
        folders = [root / "solutions", root / "grader" / "public", root / "grader" / "hidden"]
        for file, line in reversed(lines):
            path = Path(file)
            is_conftest = path.name == "conftest.py" and path.parent != engine
            if is_conftest or any(path.is_relative_to(folder) for folder in folders):
                return f"{path}, line {line},"
        return ""

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        # The suites are rewritten by now. This plugin's comparisons need a terminal, which is gone.
        session.config.pluginmanager.unregister(name="assertion")
        self._session = session
        self._backstop = pytest_timeout.get_env_settings(session.config)._replace(
            timeout=BACKSTOP_SECONDS
        )
        if session.testsfailed:
            return True
        try:
            self._sort(session.items)
            self.outcome = self._job(self)
        except BaseException as error:
            self.outcome = error
        return True

    def _sort(self, items: list[pytest.Item]) -> None:
        for item in items:
            exercise = self._course.exercises[fixtures.exercise_of(item)]
            self.tests[exercise.name][check_of(item, exercise)].append(item)

    def mistakes(self, name: str) -> list[Mistake]:
        """They are loaded when an exercise first fails."""
        if name not in self._mistakes:
            try:
                self._mistakes[name] = mistakes_of(self._course, name, self._session.items)
            except Exception as error:
                raise self._unloadable(self._course.root / "grader", error) from None
        return self._mistakes[name]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Like pytest's own report, which would read and format the source of every frame."""
        outcome: Literal["passed", "failed", "skipped"] = "passed"
        self._raised = call.excinfo.value if call.excinfo else None
        if self._raised:
            outcome = "skipped" if isinstance(self._raised, pytest.skip.Exception) else "failed"
        when: Any = call.when
        skip_reason = (str(item.path), 0, "") if outcome == "skipped" else None
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, skip_reason, when)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # By now pytest has applied the skip and xfail marks.
        if report.failed and not self._failure:
            self._failure = self._raised or AssertionError(report.longreprtext)

    def pytest_runtest_teardown(self, item: Any) -> None:
        """Note each plain test: one with no marks, whose other fixtures last the whole session."""
        others = set(item.fixturenames) - {"request", *fixtures.MAKERS}
        parameters = inspect.signature(item.function).parameters.keys()
        is_plain = not (item.cls or any(item.iter_markers()) or "request" in parameters)
        if is_plain and others <= self._session_fixtures & item.funcargs.keys():
            lasting = {name: item.funcargs[name] for name in others & parameters}
            test = functools.partial(item.function, **lasting)
            self._plain_tests[item] = test, parameters & fixtures.MAKERS.keys()

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[Any]) -> None:
        if fixturedef.scope == "session":
            self._session_fixtures.add(fixturedef.argname)

    @contextlib.contextmanager
    def backstop(self) -> Iterator[None]:
        """pytest-timeout, around all the tests of one submission."""
        pytest_timeout.pytest_timeout_set_timer(self._session, self._backstop)
        try:
            yield
        finally:
            pytest_timeout.pytest_timeout_cancel_timer(self._session)

    def outcome_of(self, item: Any, answer: Answer) -> BaseException | None:
        """Run a test, and return what made it fail. As in pytest, a skipped test does not fail."""
        item.config.stash[fixtures.CURRENT], self._failure = answer, None
        if item not in self._plain_tests:
            # With the session as the next item, session fixtures last.
            item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)
            return self._failure
        # pytest's set-up and reports cost more than most tests, and it has run this one before.
        test, wanted = self._plain_tests[item]
        try:
            test(**{name: fixtures.MAKERS[name](answer, item) for name in wanted})
        except (pytest.skip.Exception, pytest.xfail.Exception):
            return None
        except (Exception, pytest.fail.Exception) as error:
            return error
        return None

    def run(self, item: Any, answer: Answer) -> AssertionError | None:
        """Run a test, and return the answer's failure. Raises if the fault is not the answer's."""
        n_calls_before = len(answer.history)
        error = self.outcome_of(item, answer)
        if error is None:
            return None
        if isinstance(error, AssertionError | pytest.fail.Exception):
            return answer.failure_from(error, n_calls_before)
        if isinstance(error, GraderError | UserError):
            raise error
        if isinstance(error, pytest.FixtureLookupError):
            raise UserError(
                f"{item.path}: {item.name} asks for `{error.argname}`, which is not a fixture."
            )
        place = self._place(error) or f"{item.path},"
        raise GraderError(f"{place} in {item.name}, raised {error!r}") from error


def _import_or_stop(modname: str, *args: Any, **kwargs: Any) -> Any:
    """A skipped test does not fail, so a missing library would give away its check's points."""
    try:
        return _import_or_skip(modname, *args, **kwargs)
    except pytest.skip.Exception as skipped:
        raise UserError(f"A suite needs {modname}, so install it ({skipped}).") from None


def with_suites(course: Course, names: Iterable[str], job: Callable[[Suites], T]) -> T:
    """Collect the suites of these exercises, and give them to `job`."""
    files = [str(file) for name in names for file in course.suite_files(name)]
    folder = str(course.root / "grader")
    options = ["-c", str(SETTINGS), "--rootdir", folder, "--confcutdir", folder, "--capture=no"]
    options += [f"-pno:{name}" for name in UNUSED_PLUGINS.split()]
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTEST_TIMEOUT"):
        os.environ.pop(name, None)
    suites = Suites(course, job)
    # With no files, pytest would search the current folder. This one holds no test.
    places = files or [str(SETTINGS.parent)]
    with (
        contextlib.redirect_stderr(io.StringIO()) as complaints,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(pytest, "importorskip", _import_or_stop)
        code = pytest.main([*options, *places], plugins=[suites, pytest_timeout])
    if code == pytest.ExitCode.USAGE_ERROR:
        reason = complaints.getvalue().strip().splitlines()[-1].removeprefix("E").strip()
        raise UserError(f"{Path(folder, 'conftest.py')} can't be loaded. {reason}")
    if isinstance(suites.outcome, BaseException):
        raise suites.outcome
    return suites.outcome
