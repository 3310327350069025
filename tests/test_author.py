"""`iriskit verify`, and the example in docs/author.md."""

import re

import pytest

from kit import ROOT, grade, iriskit, refusal, scores, write


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write("\n" + text)


def test_the_whole_course_is_proved():
    assert ": 0 not as expected" in iriskit("verify", "--seeds=2").stdout


def test_the_example_in_the_docs_adds_an_exercise(own_course, tmp_path):
    page = (ROOT / "docs" / "author.md").read_text("utf-8")
    blocks = re.findall(r"`([\w/.]+)`:\n\n```\w+\n(.*?)```", page, flags=re.DOTALL)
    assert len(blocks) == 5
    for name, text in blocks:
        append(own_course / name, text)
    course = ["--course", own_course]
    assert (
        "1 right alternatives and 1 wrong answers: 0 not"
        in iriskit("verify", "centre", *course).stdout
    )
    iriskit("release", tmp_path / "handout", "--only=centre", *course)
    assert "def centre" in (tmp_path / "handout" / "exercises" / "scaling.py").read_text("utf-8")
    write(tmp_path / "class", {"s1/a.py": "def centre(X):\n    return X - X.sum(axis=0) / len(X)"})
    assert scores(grade(tmp_path / "class", tmp_path / "marks", *course, only="centre")) == {
        "s1": 3
    }


@pytest.mark.parametrize(
    ("entry", "told"),
    [
        ('[[wrong]]\ncause = "ddof"\nedit = ["std =", "std = 1 *"]', "loses no points"),
        ('[[wrong]]\ncause = "ddof"\nedit = ["X.std(", "X.var("]', "is told variance, not ddof"),
        ('[[right]]\nedit = ["X.std(", "X.var("]', "fails:"),
    ],
)
def test_verify_reports_an_answer_that_is_misjudged(own_course, entry, told):
    append(own_course / "grader" / "answers" / "zscore.toml", entry)
    assert told in iriskit("verify", "zscore", "--course", own_course, code=1).stdout


def test_verify_reports_a_prerequisite_that_is_not_declared(own_course):
    path = own_course / "grader" / "course.toml"
    path.write_text(path.read_text("utf-8").replace('needs = ["class_summary"]', ""), "utf-8")
    done = iriskit("verify", "class_summary", "feature_separation", "--course", own_course, code=1)
    assert "also costs feature_separation" in done.stdout


@pytest.mark.parametrize(
    ("entry", "told"),
    [
        ("[exercises.new", "not valid TOML"),
        ("[exercises.new]\nchapter = 'knn'\npoints = 1", "in exercise new: 'checks' is missing"),
        (
            "[exercises.new]\nchapter = 'none'\npoints = 1\nchecks.values = [1, '']",
            "no chapter called none",
        ),
        (
            "[exercises.new]\nchapter = 'knn'\npoints = 1\nchecks.values = [1, "
            "'']\nneeds = ['new']",
            "cycle",
        ),
        (
            "[exercises.new]\nchapter = 'knn'\npoints = 1\nchecks.values = [1, '']",
            "does not define new",
        ),
    ],
)
def test_a_faulty_manifest_gets_one_line(own_course, entry, told):
    append(own_course / "grader" / "course.toml", entry)
    assert told in refusal("verify", "--course", own_course)
