"""Runs the examples in the statements, so that none of them is wrong."""

import ast
import contextlib
import doctest
import inspect
import io
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from iriskit.course.model import Course
from iriskit.course.references import References
from iriskit.files import in_empty_folder

NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.(?!\.)(\d*))?(?:e([-+]?\d+))?")
TOKEN = re.compile(rf"{NUMBER.pattern}|\.\.\.|\w+|\S")
SENTENCE = re.compile(r"Example: ([-\d\[(][-\d\s.,\[\]()]*?)\s+gives\s+([-\d\s.,\[\]()]+)\.$", re.M)


def _plain(value: Any) -> Any:
    """Arrays as lists, which is how a statement shows them."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    return value


def _display(value: Any) -> None:
    if value is not None:
        print(repr(_plain(value)))


def _is_same(shown: str, real: str) -> bool:
    """A number is right if it is right to as many decimals as it shows."""
    number = NUMBER.fullmatch(shown)
    if not (number and NUMBER.fullmatch(real)):
        return shown == real
    decimals, exponent = len(number[1] or ""), int(number[2] or 0)
    allowed = 0.5001 * 10.0 ** (exponent - decimals) if decimals else 1e-6 * 10.0**exponent
    return abs(float(shown) - float(real)) <= allowed


def _matches(shown: list[str], real: list[str]) -> bool:
    if "..." not in shown:
        return len(shown) == len(real) and all(map(_is_same, shown, real))
    gap = shown.index("...")
    if not _matches(shown[:gap], real[:gap]):
        return False
    return any(_matches(shown[gap + 1 :], real[start:]) for start in range(gap, len(real) + 1))


def _tokens(text: str) -> list[str]:
    text = re.sub(r"\barray\((\[.*?\])(?:,\s*dtype=[^)]*)?\)", r"\1", text, flags=re.DOTALL)
    return [token[0] for token in TOKEN.finditer(text.replace('"', "'"))]


class _ByValue(doctest.OutputChecker):
    """Compares results without regard to spaces, quotes or the spelling of numbers."""

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        return _matches(_tokens(want), _tokens(got))


class _Runner(doctest.DocTestRunner):
    """Runs examples, and keeps one message for each that fails."""

    def __init__(self, place: str) -> None:
        super().__init__(_ByValue(), verbose=False)
        self._place = place
        self.faults: list[str] = []

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        source, shown, real = (" ".join(t.split()) for t in (example.source, example.want, got))
        self.faults.append(
            f"{self._place}: the example {source} shows {shown or 'nothing'}, but the reference "
            f"gives {real or 'nothing'}. Correct one of them."
        )

    def report_unexpected_exception(
        self, out: Any, test: Any, example: doctest.Example, exc_info: Any
    ) -> None:
        self.report_failure(out, test, example, repr(exc_info[1]))


def _examples(name: str, docstring: str) -> Iterator[doctest.Example]:
    yield from doctest.DocTestParser().get_examples(docstring)
    for argument, result in SENTENCE.findall(docstring):
        with contextlib.suppress(SyntaxError, ValueError):
            ast.literal_eval(argument)
            yield doctest.Example(f"{name}(np.array({argument}))", result)


def _faults_of(name: str, scope: dict[str, Any], place: str) -> list[str]:
    reference = scope[name]
    members = vars(reference).values() if isinstance(reference, type) else ()
    owners = [reference, *filter(inspect.isfunction, members)]
    docstrings = [inspect.getdoc(owner) or "" for owner in owners]
    try:
        examples = [each for text in docstrings for each in _examples(name, text)]
    except ValueError as error:
        return [f"{place}: an example is badly laid out: {error}"]
    # doctest prints with this hook, whatever `sys.displayhook` is.
    hook, vars(sys)["__displayhook__"] = sys.__displayhook__, _display
    runner = _Runner(place)
    try:
        with in_empty_folder():
            test = doctest.DocTest(examples, dict(scope), name, None, 0, None)
            runner.run(test, out=io.StringIO().write)
    finally:
        vars(sys)["__displayhook__"] = hook
    return runner.faults


def faults(course: Course, names: Iterable[str]) -> list[str]:
    references, found = References(course), []
    scope = {name: references[name] for name in course.exercises}
    for name in names:
        place = f"{course.solution_file(course.chapter_of[name])}, in the statement of {name}"
        imports = references.variables_of(course.chapter_of[name])
        found += _faults_of(name, {"np": np, **imports, **scope}, place)
    return found
