"""Writing a course: `iriskit new`, `iriskit verify`, and the example in docs/author.md."""

import re
import tarfile

import pytest

from iriskit.course import statements, stubs
from iriskit.course.assignment import choose_assignment
from iriskit.course.known import known_answers
from iriskit.course.manifest import load_course
from iriskit.course.scaffold import new_course
from iriskit.errors import UserError
from iriskit.release import package
from kit import COURSE, ROOT, ZSCORE, grade, iriskit, refusal, scores, tree, write

MANIFEST, REFERENCE = "grader/course.toml", "solutions/basics.py"
PUBLIC, HIDDEN = (f"grader/{kind}/test_row_totals.py" for kind in ("public", "hidden"))
ANSWERS = "grader/answers/row_totals.toml"


@pytest.fixture
def small(tmp_path):
    """What `iriskit new course` gives."""
    new_course(tmp_path / "small")
    return tmp_path / "small"


def append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write("\n" + text)


def change(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def faults(root, *names):
    return " ".join(iriskit("verify", *names, "--jobs=1", cwd=root, code=1).stdout.split())


def test_a_new_course_passes_verify_and_knows_no_irises(tmp_path):
    iriskit("new", "course", "mine", cwd=tmp_path)
    root = tmp_path / "mine"
    # The standard library has a module of this name, too.
    iriskit("new", "exercise", "draw", "--chapter=random", cwd=root / "grader")
    assert "2 references, 2 stubs" in iriskit("verify", cwd=root).stdout
    assert "--course" in iriskit("release", tmp_path / "handout", cwd=root).stdout
    assert "already" in refusal("new", "exercise", "draw", cwd=root)
    assert "exists already" in refusal("new", "course", "mine", cwd=tmp_path)
    words = re.compile(rb"\b(iris|flowers?|species|setosa|petal)\b", re.IGNORECASE)
    for folder in (root, tmp_path / "handout"):
        files = {name: text for name, text in tree(folder).items() if not name.endswith(".pyc")}
        assert [name for name, text in files.items() if words.search(text)] == []


def test_the_example_in_the_docs_is_released_and_marked(small, tmp_path):
    page = (ROOT / "docs" / "author.md").read_text("utf-8")
    blocks = re.findall(r"`([\w/]+\.(?:py|toml))`:\n\n```\w+\n(.*?)```", page, flags=re.DOTALL)
    assert len(blocks) == 9
    change(small / MANIFEST, "libraries = []", 'libraries = ["pandas"]')
    for name, text in blocks:
        append(small / name, text)
    assert "3 references, 3 stubs" in iriskit("verify", cwd=small).stdout
    handout = tmp_path / "handout"
    iriskit("release", handout, "--only=centre", "--only=mean_by_group", cwd=small)
    assert '"pandas"' in (handout / "pyproject.toml").read_text("utf-8")
    assert "import pandas as pd" in (handout / "exercises" / "tables.py").read_text("utf-8")
    centre = "def centre(X):\n    return X - X.sum(axis=0) / len(X)\n"
    mean = "import pandas\ndef mean_by_group(table):\n    return table.groupby('group'){}\n"
    answers = {
        "right": mean.format(".mean()"),
        "sum": mean.format(".sum()"),
        "series": mean.format("['value'].mean()"),
        "changes": mean.format(".mean().assign(**(table.insert(0, 'x', 1) or {}))"),
    }
    write(tmp_path / "class", {f"{name}/a.py": centre + code for name, code in answers.items()})
    options = ["--handout", handout, "--course", small]
    rows = grade(tmp_path / "class", tmp_path / "marks", *options, only=None)
    assert scores(rows) == {"right": 7, "sum": 3, "series": 3, "changes": 6}
    assert "of the column 'value'" in rows["sum"]["exercises"][1]["feedback"]
    assert "should be a DataFrame" in rows["series"]["exercises"][1]["feedback"]


def test_a_course_of_format_1_is_released_and_marked(tmp_path):
    with tarfile.open(ROOT / "tests" / "data" / "course-format-1.tar.gz") as archive:
        files = {each.name: archive.extractfile(each).read() for each in archive if each.isfile()}
    root = write(tmp_path / "course", files | {"data/holdout.csv": "1,2"})
    write(root, {"data/iris.csv": (ROOT / "data" / "iris.csv").read_bytes()})
    assert "1 wrong answer: 0 not" in iriskit("verify", "centre", "--course", root).stdout
    iriskit("release", tmp_path / "handout", "--format=notebook", "--course", root)
    assert (tmp_path / "handout" / "iris.ipynb").is_file()
    assert list(tree(tmp_path / "handout" / "data")) == ["iris.csv"]
    write(tmp_path / "class", {"s1/scaling.py": ZSCORE})
    write(tmp_path / "class" / "s2", {k[10:]: v for k, v in files.items() if "solutions/" in k})
    options = ["--course", root, "--track=full"]
    rows = grade(tmp_path / "class", tmp_path / "marks", *options, only=None)
    assert scores(rows) == {"s1": 8, "s2": 203}


def test_one_hidden_suite_is_enough_and_the_learner_is_told_so(small, tmp_path):
    (small / PUBLIC).unlink()
    (small / ANSWERS).unlink()
    (small / "grader" / "conftest.py").unlink()
    change(small / MANIFEST, 'checks.unchanged = [1, "input left unchanged"]', "")
    change(small / MANIFEST, "hints = [", "# [")
    assert ": 0 not as expected" in iriskit("verify", cwd=small).stdout
    iriskit("release", tmp_path / "handout", cwd=small)


def test_verify_reports_each_kind_of_fault(small):
    wrong = '[[{}]]\n{}\nedit = ["X.sum(axis=1)", "{}"]\n'
    append(small / ANSWERS, wrong.format("wrong", 'cause = "doubled"', "1 * X.sum(1)"))
    append(small / ANSWERS, wrong.format("wrong", 'cause = "doubled"', "-X.sum(1)"))
    append(small / ANSWERS, wrong.format("wrong", 'cause = "wrong_sign"\nscore = 1', "-X.sum(1)"))
    append(small / ANSWERS, wrong.format("wrong", 'cause = "sign_lost"', "abs(X.sum(1))"))
    append(small / ANSWERS, wrong.format("right", "", "X.mean(1)"))
    mistakes = '''
from iriskit.suite import mistake

@mistake
def doubled(call):
    """Twice too large."""
    return call.gaev(2 * call.expected)

@mistake
def halved(call):
    """Twice too small."""
    return call.gave(call.expected / 2)

MISTAKES = [doubled, halved]
'''
    append(small / "grader" / "public" / "mistakes" / "row_totals.py", mistakes)
    change(small / REFERENCE, "[3, 30]", "[3, 31]")
    append(small / "grader/lessons/basics.md", "```python\nprint(1)\n```\n```output\n2\n```")
    told = faults(small)
    for words in (
        "wrong answer 2 (seed 0) loses no points",
        "is told wrong_sign, not doubled",
        "gets 0 points, not 1",
        "wrong answer 5 passes the public checks, but keeps only 0 of 4 points",
        "right answer 2 (seed 0) fails",
        "the mistake doubled raised AttributeError",
        "the mistake halved has no example",
        "shows [3, 31], but the reference gives [3, 30]",
        "does not print what the lesson shows",
    ):
        assert words in told


def test_verify_reports_a_prerequisite_that_is_not_declared(small):
    append(small / REFERENCE, 'def total(X):\n    """Sum."""\n    return row_totals(X).sum()')
    append(small / MANIFEST, '[exercises.total]\nchapter="basics"\npoints=1\nchecks.values=[1,""]')
    suite = "def test_values(answer, rng):\n    answer.agrees(rng.random((2, 2)))"
    append(small / "grader" / "hidden" / "test_total.py", suite)
    assert "also costs total" in faults(small)


@pytest.mark.parametrize(
    ("example", "is_right"),
    [
        (">>> row_totals(np.array([[1 / 3, 1 / 3]]))\n    [0.667]", True),
        (">>> row_totals(np.array([[1 / 3, 1 / 3]]))\n    [0.666]", False),
        (">>> row_totals(np.array([[0.6, 0.1]]))\n    [1]", False),
        (">>> row_totals(np.ones((9, 2)))\n    [2, ..., 2.0]", True),
        (">>> row_totals(np.ones((2, 2)))\n    array([2., 2.])", True),
        (">>> row_totals(np.ones((2, 2)))\n    [[2, 2]]", False),
        (">>> row_totals(3)\n    3", False),
        ("Example: [[1, 5], [3, 5]] gives [6, 8].", True),
        ("Example: [[1, 5], [3, 5]] gives [6, 9].", False),
    ],
)
def test_a_statements_example_is_run(small, example, is_right):
    change(small / REFERENCE, ">>> row_totals(np.array([[1, 2], [10, 20]]))\n    [3, 30]", example)
    assert (statements.faults(load_course(small), ["row_totals"]) == []) == is_right


@pytest.mark.parametrize("indent", ["    ", "\t"])
def test_a_stub_holds_only_signatures_and_docstrings(indent):
    reference = '''
class Table:  # secret
    # secret
    """Größe # 1."""  # secret

    def __init__(self): self.secret = 1

    @staticmethod
    @secret
    def make(
        # secret
        n: "int" = {1: "#"},  # secret
    ) -> int:
        """Make one."""; secret = n
        return secret
'''
    wanted = '''
class Table:
    """Größe # 1."""

    def __init__(self):
        raise NotImplementedError

    @staticmethod
    def make(
        n: "int" = {1: "#"},
    ) -> int:
        """Make one."""
        raise NotImplementedError
'''
    stub = stubs.stub_file(reference.replace("    ", indent), frozenset({"Table"}), ())
    assert stub.expandtabs(4).endswith(wanted)
    compile(stub, "stub", "exec")


ENTRY = "[exercises.new]\nchapter = 'basics'\npoints = 1\n"
CHECKED = ENTRY + "checks.values = [1, '']\n"


@pytest.mark.parametrize(
    ("file", "text", "told"),
    [
        (MANIFEST, "[exercises.new", "not valid TOML"),
        (MANIFEST, ENTRY, "in exercise new: `checks` is missing"),
        (MANIFEST, ENTRY + "checks.values = 3", "Write each check as checks.values = [3,"),
        (MANIFEST, ENTRY + "checks.other = [1, '']", "first check must be called values"),
        (MANIFEST, CHECKED + "hint = []", "Did you mean `hints`?"),
        (MANIFEST, CHECKED + "track = 'extra'", "warmup, core or full"),
        (MANIFEST, CHECKED.replace("basics", "none"), "no chapter called none"),
        (MANIFEST, CHECKED + "needs = ['new']", "new needs new, which is a cycle"),
        (MANIFEST, CHECKED, "does not define new"),
        (REFERENCE, "def broken(:", "is not valid Python"),
        (ANSWERS, "[[wrong]]\ncode = 'x'", "wrong answer 2: `cause` is missing"),
        (ANSWERS, "[[right]]\nedit = ['gone', '']", "Change this `edit` to fit the reference"),
    ],
)
def test_a_mistake_in_a_course_gets_one_message_with_its_file(small, file, text, told):
    append(small / file, text)
    with pytest.raises(UserError) as refused:
        course = load_course(small)
        for name in course.exercises:
            list(known_answers(course, name))
    assert told in str(refused.value) and str(small) in str(refused.value)


@pytest.mark.parametrize(
    ("file", "text", "told"),
    [
        (PUBLIC, "import nowhere", "test_row_totals.py, line 16, can't be loaded. ModuleNotFound"),
        (HIDDEN, "def test_values_too(:", "test_row_totals.py, line 8, can't be loaded. Syntax"),
        (HIDDEN, "def test_other(answer): pass", "test_other is named after no check"),
        (HIDDEN, "def test_values_too(anwser): pass", "asks for `anwser`, which is not a fixture"),
        (MANIFEST, "checks.speed = [1, '']", "No test belongs to the check speed"),
        (REFERENCE, "import pandas", "imports pandas, which answers can't import. Add it to"),
        ("grader/conftest.py", "1 / 0", "conftest.py can't be loaded. ZeroDivisionError"),
    ],
)
def test_a_mistake_in_a_suite_gets_one_message_with_its_file(small, file, text, told):
    append(small / file, text)
    assert told in refusal("verify", "--jobs=1", cwd=small)


def test_a_misnamed_suite_is_not_passed_over(small, tmp_path):
    (small / HIDDEN).rename(small / "grader" / "hidden" / "test_totals.py")
    for command in (["verify"], ["release", tmp_path / "handout"]):
        assert "perhaps to test_row_totals.py" in refusal(*command, cwd=small)


def test_an_error_in_a_test_is_the_graders_fault_and_names_its_line(small):
    append(small / HIDDEN, "def test_values_too(answer): answer.agree()")
    assert "test_row_totals.py, line 8, in test_values_too, raised AttributeError" in faults(small)


def test_only_listed_data_is_handed_out_and_public_checks_must_do_without_the_rest(small, tmp_path):
    write(small / "data", {"open.csv": "1", "holdout.csv": "2"})
    change(small / MANIFEST, "data = []", 'data = ["open.csv"]')
    course = load_course(small)
    kit = package.student_kit(course, choose_assignment(course))
    assert [name for name in kit if name.startswith("data/")] == ["data/open.csv"]
    reads = "from pathlib import Path\n(Path(__file__).parents[2] / 'data/holdout.csv').read_text()"
    append(small / PUBLIC, reads)
    told = refusal("release", tmp_path / "handout", cwd=small)
    assert "would not work for students" in told and "holdout.csv" in told


def test_a_file_that_a_suite_reads_is_part_of_what_marks_depend_on(small, tmp_path):
    reads = """
import json, pathlib
def test_values_stored(answer):
    import numpy as np
    cases = pathlib.Path(__file__).with_name("cases") / "z.json"
    answer(np.ones((1, 2))).equals(json.loads(cases.read_text()))
    if json.loads(cases.with_name("strict.json").read_text()):
        answer(np.zeros((0, 2))).equals([])
"""
    append(small / HIDDEN, reads)
    cases = write(small / "grader/hidden/cases", {"z.json": "[2.0]", "strict.json": "false"})
    write(tmp_path / "class", {"s1/a.py": "def row_totals(X):\n    X[0]\n    return X.sum(1)"})
    arguments = (tmp_path / "class", tmp_path / "marks", "--course", small)
    assert scores(grade(*arguments, only=None)) == {"s1": 4}
    write(cases, {"strict.json": "true"})
    assert scores(grade(*arguments, only=None)) == {"s1": 0}


def test_changing_one_exercise_touches_no_other(own_course):
    change(own_course / "solutions" / "scaling.py", "X.std(axis=0)", "X.std(axis=0, ddof=1)")
    changed = load_course(own_course)
    for name in COURSE.exercises.keys() - {"zscore"}:
        assert list(known_answers(changed, name)) == list(known_answers(COURSE, name))
    told = iriskit("verify", "scaling", "pearson_corr", "--course", own_course, code=1).stdout
    assert "in the statement of zscore" in " ".join(told.split())
    assert set(re.findall(r"^(\w+), (?:the|right|wrong)", told, re.MULTILINE)) == {"zscore"}
