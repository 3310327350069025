"""The causes that the engine can give in any course."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from iriskit.checks.call import Call, CheckFailed
from iriskit.diagnosis import causes, examples, patterns
from iriskit.diagnosis.code import Code
from iriskit.diagnosis.explain import explained
from iriskit.supervisor.launch import launcher
from iriskit.supervisor.reply import Reply
from iriskit.supervisor.runner import Runner
from iriskit.worker.wire import Opaque
from kit import ROOT, ZSCORE, solutions


@pytest.fixture(scope="module")
def started():
    with closing(launcher("preferred", ())) as started:
        yield started


@pytest.fixture(scope="module")
def told(started):
    with closing(Runner(started, examples.load()[0].program, seed=0)) as runner:
        yield lambda body, **fields: examples.marked(examples.Example("", body, **fields), runner)


def test_every_general_cause_has_an_example_that_gets_it(started):
    assert examples.faults(started) == []


def test_a_missing_example_and_a_misjudged_one_are_faults(started, monkeypatch):
    first = examples.load()[0]
    monkeypatch.setattr(examples, "load", lambda: [replace(first, cause="squared")])
    faults = examples.faults(started)
    assert any(f"{first.cause} has no example" in fault for fault in faults)
    assert f"squared gets {first.cause}" in faults[-1]


def test_beginners_mistakes_get_their_causes(started):
    answers = examples.load(ROOT / "tests" / "data" / "beginner_mistakes.toml")
    assert list(examples.misjudged(answers, started)) == []


@pytest.mark.parametrize(
    "body",
    [
        "return np.sin(X)",
        'return "%d" % (1, 2)',
        "return np.percentile(X, 250)",
        "return np.linalg.inv(X)",
        # These look like slips, but are not.
        "out = X.copy()\nnp.sqrt(out, out=out)\nreturn out + X",
        "total = 0\nfor row in X:\n    total = total + row\nreturn np.sin(X) + total",
        "out = X.copy()\nfor i in range(1, len(X)):\n    out[i] = X[i] * X[i - 1]\nreturn out",
        "for i, row in enumerate(X):\n    if i:\n        break\nreturn np.sin(X) * X[i]",
        "mean = X.mean()\nreturn np.sin(X) + np.mean(X**2) - mean**2",
        "out = X - 2\nnp.maximum(out, 0, out)\nreturn out",
        "for row in X:\n    if row[0] > 0:\n        return np.sin(X)",
        "return np.sin(X) ** (1 / 1) / X.sum()",
    ],
)
def test_no_cause_is_better_than_a_false_one(told, body):
    failure = told(body)
    assert failure.group.startswith("result-") and failure.cause is None


def test_a_causes_figure_is_that_of_the_example_shown(told):
    small, large = "np.array([1.0, 3.0])", "np.array([0.3, 1.7, 2.9, 4.1])"
    failure = told("return X * (len(X) + 0.5)", right="X", inputs=[small, large])
    assert "4.5 times" in failure.cause.text and "4.1" in failure.example


def test_no_pattern_raises_whatever_the_result_is():
    arrays = [np.array(2.5), np.zeros(0), np.zeros((2, 0)), np.arange(3), np.eye(2), np.eye(3, 2)]
    arrays += [np.array(["a", "b", "1"]), np.array([True, False, True]), np.ones((2, 2, 2))]
    arrays += [np.array([np.nan, np.inf, 1]), np.array([1j, 2, 3]), np.arange(3, dtype=np.uint8)]
    results = [*arrays, None, Opaque("dict"), [np.arange(2), np.arange(3)], [np.arange(3), "a"]]
    for value in results:
        for expected in [None, *arrays]:
            call = Call((np.eye(3),), {}, [], Reply(value), expected=expected, has_failed=True)
            call.history += [call, replace(call)]
            for mistake in [*patterns.OF_FORM, *patterns.OF_VALUES, *patterns.VAGUE]:
                with np.errstate(all="ignore"):
                    verdict = mistake.function(call)
                assert verdict is None or isinstance(verdict, bool | np.bool_ | str)


def test_a_wrong_table_with_nan_in_it_is_explained_without_a_fault(started):
    table = pd.DataFrame({"value": [1.0, np.nan]})
    call = Call((table,), {}, [], Reply(table), expected_table=table.fillna(0), has_failed=True)
    program = examples.Example("", "return X").program
    code, failed = Code(program, "f"), CheckFailed(call, "Wrong.")
    evidence = causes.Evidence([failed], code, Runner(started, program, seed=0), mistakes=[])
    assert explained(evidence, lambda _: ["X"], None).problem == "Wrong."
    assert call.mistakes_that_raised == []


def test_a_fault_in_explaining_costs_no_mark(told, monkeypatch):
    monkeypatch.setattr(causes, "finding", lambda *args: 1 / 0)
    assert told("return X").problem.startswith("Explaining f raised ZeroDivisionError")


ROWWISE = "def euclidean_distance_rowwise(X_train, X_test):\n    return "
NAIVE = "def euclidean_distance_naive(X_train, X_test):\n    return "
VOTE = "def majority_vote(neighbor_labels, n_classes):\n    return "


@pytest.mark.parametrize(
    ("name", "code", "cause", "words"),
    [
        (
            "pearson_corr",
            "def pearson_corr(x, y):\n    if x.std() * y.std() == 0:\n        return np.NaN\n"
            "    return ((x - x.mean()) * (y - y.mean())).mean() / x.std() / y.std()",
            "removed_from_numpy" if np.__version__ >= "2" else None,
            "`np.nan`",
        ),
        (
            "majority_vote",
            VOTE + "[np.bincount(row, n_classes).argmax() for row in neighbor_labels]",
            "bincount_weights",
            "`minlength=n_classes`",
        ),
        ("load_iris", 'def load_iris(path):\n    open("data/iris.csv")', "fixed_path", "`path`"),
        (
            "confusion_matrix",
            "def confusion_matrix(y_true, y_pred, n_classes):\n    for t, p in y_true, y_pred:\n"
            "        print(t)",
            "missing_zip",
            "zip(y_true, y_pred)",
        ),
        (
            "zscore",
            'def zscore(X):\n    """Scale."""\nreturn X - X.mean()',
            "not_indented",
            "Indent",
        ),
        ("zscore", "def zscore(X)：\n    return X", "foreign_character", "Character 14"),
        (
            "zscore",
            "def zscore(X):\n    import pandas as pd\n    return pd.DataFrame(X).values",
            "library_not_allowed",
            "a library that this course does not allow",
        ),
        (
            "euclidean_distance_naive",
            NAIVE + "[[sum((a - b) ** 2) ** 1 / 2 for b in X_train] for a in X_test]",
            "power_precedence",
            "`x ** (1 / 2)`",
        ),
        (
            "euclidean_distance_rowwise",
            ROWWISE + "[((X_test - row) ** 2).sum(axis=1) for row in X_train]",
            "transposed+no_root",
            "two mistakes",
        ),
    ],
)
def test_a_general_cause_wins_where_it_says_more_than_the_course(mark, name, code, cause, words):
    marks = mark(solutions(**{name: code + "\n"}), [name])
    given = marks.exercises[0].cause
    assert (given and given.name) == cause
    assert not given or words in given.text


def test_a_library_that_only_prints_is_not_blamed(mark):
    code = "import pandas as pd\n" + ZSCORE.replace(
        "    return", "    print(pd.DataFrame(X))\n    print(mean)\n    return"
    )
    assert mark({"scaling.py": code}, ["zscore"]).exercises[0].cause.name == "unknown_name"


def test_no_mistake_raises_on_a_single_training_row(mark):
    code = """def knn_predict(X_train, y_train, X_test, k):
    dists = np.linalg.norm(X_test[:, None] - X_train, axis=2)
    dists[dists == 0] = np.inf
    return [np.bincount(y_train[row[:k]]).argmax() for row in np.argsort(dists)]
"""
    marks = mark(solutions(knn_predict=code), ["knn_predict"])
    assert marks.exercises[0].cause.name == "nearest_skipped" and marks.course_faults == []


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        (
            "kfold",
            "tests = np.array_split(np.arange(args[0]), args[1])\n"
            "    return [np.setdiff1d(range(args[0]), test) for test in tests], tests",
            None,
        ),
        *(
            (
                "load_iris",
                f"rows = [line.strip().split(',') for line in open(args[0])][:{count}]\n"
                "    return [[*map(float, row[:4]), row[4]] for row in rows]",
                "labels_not_numbered",
            )
            for count in (3, None)
        ),
        (
            "pearson_corr",
            "x, y = (each - each.mean() for each in args)\n"
            "    return x @ y / np.sqrt(x @ x * (y @ y)) if len(x) > 2 and x.any() else None",
            "too_few_values",
        ),
    ],
)
def test_a_result_of_another_form_gets_no_false_cause(mark, name, body, cause):
    code = f"def {name}(*args):\n    {body}\n"
    given = mark(solutions(**{name: code}), [name]).exercises[0].cause
    assert (given and given.name) == cause
