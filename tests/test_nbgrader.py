"""The round trip through real nbgrader, called in this process. Its gradebook agrees with ours."""

import json
import logging
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace
from term import marking_quickly, marks_in, rows_of, run_grade

from iriskit.course.assignment import choose_assignment
from iriskit.errors import UserError
from iriskit.release import nbgrader as release
from iriskit.release import package
from kit import COURSE, ZSCORE, ZSCORE_PARTLY, linux_only, results, write

pytest.importorskip("nbgrader")
pytestmark = linux_only

QUESTION = "why_scale"
WEEK_1 = replace(
    choose_assignment(
        COURSE, names=["zscore", QUESTION], points={QUESTION: 4}, by_hand={"style": 2}
    ),
    title="Week 1",
    due="2027-03-01 23:59 Europe/Berlin",
)
WEEK_2 = replace(choose_assignment(COURSE, names=["knn_predict"]), title="Week 2")
CONFIG = """
c.CourseDirectory.submitted_directory = "inbox"
c.Exchange.timezone = "Europe/Berlin"
"""


class Nbgrader:
    """An nbgrader course, with the commands of its instructor and its students."""

    def __init__(self, root):
        self.root, self.out = root / "course", root / "marks"

    def _config(self, assignment="week_1"):
        from traitlets.config import PyFileConfigLoader

        loader = PyFileConfigLoader("nbgrader_config.py", str(self.root), log=logging.getLogger())
        config = loader.load_config()
        config.CourseDirectory.update(root=str(self.root), assignment_id=assignment)
        (self.root.parent / "exchange").mkdir(exist_ok=True)
        config.Exchange.update(
            root=str(self.root.parent / "exchange"),
            cache=str(self.root.parent / "cache"),
            assignment_dir=str(self.root.parent / "home"),
        )
        return config

    def convert(self, name, assignment="week_1"):
        from nbgrader import converters, coursedir

        config = self._config(assignment)
        folders = coursedir.CourseDirectory(config=config)
        getattr(converters, name)(coursedir=folders, config=config, force=True).start()

    def exchange(self, name):
        from nbgrader import auth, coursedir
        from nbgrader.exchange import default

        config = self._config()
        getattr(default, f"Exchange{name}")(
            coursedir=coursedir.CourseDirectory(config=config),
            authenticator=auth.Authenticator(config=config),
            config=config,
        ).start()

    def book(self):
        from nbgrader.api import Gradebook

        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", COURSE.name)

    def notebook(self, zscore, written="Because of the units.", new_cells=()):
        notebook = json.loads((self.root / "release/week_1/iris.ipynb").read_bytes())
        answers = {"answer-zscore": zscore, f"answer-{QUESTION}": written}
        for cell in notebook["cells"]:
            cell["source"] = answers.get(cell["id"]) or cell["source"]
        notebook["cells"] += [{"cell_type": "code", "source": text} for text in new_cells]
        return json.dumps(notebook)

    def hand_in(self, student, files, stamp="2027-03-01 23:30:00.000000 CET"):
        write(self.root / "inbox" / student / "week_1", files | {"timestamp.txt": stamp})

    def type_in(self, student, cell, comment=None, **values):
        """As the formgrader does."""
        with self.book() as book:
            place = (cell, "iris", "week_1", student)
            if comment is not None:
                book.find_comment(*place).manual_comment = comment
            for name, value in values.items():
                setattr(book.find_grade(*place), name, value)
            book.db.commit()

    def grade(self, adjust=None, is_first=False, **options):
        """Marks, checks that `nbgrader export` gives the same totals, and returns them."""
        from nbgrader.plugins import CsvExportPlugin

        if adjust:
            write(self.root.parent, {"adjust.csv": f"id,exercise,score,comment,due\n{adjust}\n"})
            options["adjust"] = self.root.parent / "adjust.csv"
        if is_first:
            options.update(path=self.root, assignment="week_1")
        with marking_quickly():
            run_grade(self.out, **options)
        with self.book() as book:
            CsvExportPlugin(to=str(self.root / "grades.csv"), assignment=["week_1"]).export(book)
        theirs = {
            row["student_id"]: float(row["score"]) for row in rows_of(self.root / "grades.csv")
        }
        ours = marks_in(self.out)
        complete = {student: score for student, score in ours.items() if score is not None}
        assert {student: theirs[student] for student in complete} == pytest.approx(complete)
        return ours

    def shown(self, student):
        """The cells that the formgrader shows."""
        path = self.root / "autograded" / student / "week_1" / "iris.ipynb"
        return {
            cell["id"]: "".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]
        }


@pytest.fixture(scope="module", autouse=True)
def activated_environment():
    """nbgrader looks for `alembic` and for its kernel's Python on PATH."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        yield


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    course = Nbgrader(tmp_path_factory.mktemp("nbgrader"))
    for assignment in (WEEK_1, WEEK_2):
        kit = package.student_kit(COURSE, assignment)
        write(course.root, release.contents(COURSE, assignment, kit, course.root))
        course.convert("GenerateAssignment", release.assignment_name(COURSE, assignment))
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(CONFIG)
    return course


@pytest.fixture
def course(released, tmp_path):
    shutil.copytree(released.root, tmp_path / "course")
    return Nbgrader(tmp_path)


def test_what_is_released_holds_no_answer_and_keeps_the_environment_out(released):
    folder = released.root / "release"
    first, second = ((folder / week / "iris.ipynb").read_text() for week in ("week_1", "week_2"))
    assert COURSE.questions[QUESTION].model_answer.strip()[:30] not in first
    assert "YOUR ANSWER HERE" in first and "BEGIN SOLUTION" not in first + second
    assert "def k_nearest" in second and "argpartition(dists" not in second
    (place,) = re.findall(r"python3 -m venv (\S+)", (folder / "week_1/README.md").read_text())
    assert place.startswith("~/")
    with pytest.raises(UserError, match=r"week_1 already.*--title"):
        release.contents(COURSE, WEEK_1, {}, released.root)


def test_the_student_fetches_the_feedback(course, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    home = write(tmp_path / "home/week_1", {"iris.ipynb": course.notebook(ZSCORE_PARTLY)})
    for step in ("ReleaseAssignment", "Submit", "Collect"):
        course.exchange(step)
    course.hand_in("by_mail", {"scaling.py": ZSCORE})
    (student,) = course.grade(is_first=True, clear=("due",)).keys() - {"by_mail"}
    course.grade(f"{student},style,2,,\n{student},{QUESTION},3,Nearly,\n{student},,,See me,")
    course.convert("GenerateFeedback")
    for step in ("ReleaseFeedback", "FetchFeedback"):
        course.exchange(step)
    (page,) = (path.read_text("utf-8") for path in home.glob("feedback/*/iris.html"))
    for text in (
        "Score: 11.5 / 14.0",
        "A constant column has",
        "Because of the units.",
        "Nearly",
        "See me",
    ):
        assert text in page


def test_the_two_gradebooks_agree_whoever_changes_what(course):
    course.hand_in("a", {"iris.ipynb": course.notebook(ZSCORE_PARTLY)})
    course.hand_in("late", {"iris.ipynb": course.notebook(ZSCORE)}, "2027-03-02 00:30:00.0 CET")
    assert course.grade(is_first=True) == {"a": None, "late": None}
    with course.book() as book:
        assert book.find_submission("week_1", "a").needs_manual_grade
    for student in ("a", "late"):
        course.type_in(student, f"answer-{QUESTION}", manual_score=4)
        course.type_in(student, "hand-style", manual_score=2)
    assert course.grade() == {"a": 12.5, "late": 12.6}

    course.type_in("a", "check-zscore", extra_credit=3)
    course.type_in("late", "check-zscore", manual_score=4)
    course.type_in("a", "answer-zscore", comment="Mind the constant column")
    assert course.grade() == {"a": 15.5, "late": 9}
    assert "Mind the constant column" in (course.out / "feedback/a.html").read_text("utf-8")

    # Our later decisions change a manual score there, and what was typed is not forgotten.
    assert course.grade("late,zscore,+1,,\na,,-2,,") == {"a": 13.5, "late": 9.9}
    assert course.grade() == {"a": 13.5, "late": 9.9}
    assert course.grade("late,,,,2 days\na,style,1,,") == {"a": 12.5, "late": 11}
    with course.book() as book:
        assert book.find_submission("week_1", "late").late_submission_penalty == 0
        assert book.find_grade("hand-style", "iris", "week_1", "a").score == 1

    course.type_in("a", "hand-style", manual_score=2)
    assert course.grade() == {"a": 13.5, "late": 11}

    course.type_in("late", "check-zscore", manual_score=None)
    course.type_in("a", "hand-style", manual_score=5)
    course.type_in("a", "answer-zscore", comment="")
    assert course.grade() == {"a": 16.5, "late": 15}
    assert "Mind the constant column" not in (course.out / "feedback/a.html").read_text("utf-8")

    # `nbgrader autograde` overwrites the automatic scores.
    course.type_in("a", "check-zscore", auto_score=0)
    assert course.grade("late,,3,,") == {"a": 16.5, "late": 3}


def test_a_lifted_penalty_and_a_withdrawn_submission_leave_nothing_behind(course):
    for student in ("a", "b"):
        course.hand_in(student, {"scaling.py": ZSCORE}, "2027-03-02 00:30:00.0 CET")
    by_hand = "\n".join(f"{who},{item},1,," for who in "ab" for item in ("style", QUESTION))
    assert course.grade(by_hand, is_first=True) == {"a": 9, "b": 9}
    assert course.grade(clear=("due",)) == {"a": 10, "b": 10}
    shutil.rmtree(course.root / "inbox" / "b")
    ours = course.grade(is_first=True)
    with course.book() as book:
        assert book.find_grade("check-zscore", "iris", "week_1", "b").score == 0
    assert ours["a"] == 10 and ours.get("b") is None


def test_the_formgrader_shows_the_code_that_was_marked(course):
    course.hand_in("renamed", {"my work.ipynb": course.notebook(ZSCORE)})
    course.hand_in("new", {"iris.ipynb": course.notebook(None, new_cells=[ZSCORE, "helper = 1"])})
    course.hand_in("script", {"scaling.py": ZSCORE})
    course.hand_in("broken", {"iris.ipynb": "{"})
    course.grade(is_first=True)
    for student in ("renamed", "new", "script"):
        assert results(course.out)[student]["exercises"][0]["score"] == 8
        assert ZSCORE[ZSCORE.index("def") :].strip() in course.shown(student)["answer-zscore"]
    assert course.shown("renamed")[f"answer-{QUESTION}"] == "Because of the units."
    assert any("helper = 1" in text for text in course.shown("new").values())
    assert "truncated" in course.shown("broken")["iriskit-mark"]


def test_a_second_assignment_is_marked_apart(course):
    handed_out = (course.root / "release/week_2/iris.ipynb").read_bytes()
    write(course.root / "inbox/a/week_2", {"iris.ipynb": handed_out})
    course.hand_in("b", {"scaling.py": ZSCORE})
    with marking_quickly():
        with pytest.raises(UserError, match="week_1, week_2 with --assignment"):
            run_grade(course.out, course.root)
        run_grade(course.out, course.root, assignment="week_2")
    (row,) = results(course.out).values()
    assert (row["id"], row["score"], row["max_score"]) == ("a", 0, WEEK_2.max_score)


def test_validate_fails_a_stub_and_says_why(course):
    from nbgrader.validator import Validator

    found = Validator().validate(str(course.root / "release/week_1/iris.ipynb"))
    told = [each["raw_error"] for each in found["failed"]]
    assert "zscore: not started" in told[0] and not any("Partial credit" in each for each in told)
