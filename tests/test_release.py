"""What is handed out: it holds no secret, installs by itself, and marks the same in every form."""

import ast
import io
import json
import os
import re
import shlex
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from iriskit.course.assignment import choose_assignment, read_assignment
from iriskit.course.known import known_answers
from iriskit.errors import UserError
from iriskit.release import package, publish
from iriskit.release.notebook import build
from kit import (
    CORE,
    COURSE,
    ROOT,
    UNCONFINED,
    ZSCORE,
    ZSCORE_DDOF,
    ZSCORE_PARTLY,
    copy_of_the_project,
    doing_first,
    grade,
    install,
    iriskit,
    linux_only,
    reference,
    refusal,
    results,
    root_only,
    run,
    scores,
    tree,
    without_landlock,
    write,
    zscore_doing,
)

RIGHT = {name: reference(name) for name in CORE}
RIGHT["load_iris"] = next(a.code for a in known_answers(COURSE, "load_iris") if a.kind == "right")
FARTHEST = "def k_nearest(dists, k):\n    return np.argsort(-dists, axis=1)[:, :k]"
ANSWERS = {
    "right": RIGHT,
    # One edge missed, and a wrong prerequisite that must not cost knn_predict.
    "partly": RIGHT | {"zscore": ZSCORE_PARTLY, "k_nearest": FARTHEST},
    "blank": {name: COURSE.stub(name) for name in CORE},
}
MARKS = {"right": 100, "partly": 90.5, "blank": 0}
# So that Gradescope's set-up script finds this environment's Python.
ON_PATH = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
EVERYTHING = ("--track=all", *(f"--only={name}" for name in [*COURSE.chapters, *COURSE.questions]))


def as_files(answers):
    files = {}
    for name, code in answers.items():
        top = (
            "import numpy as np\nfrom distances import *\n"
            if name == "k_nearest"
            else "import numpy as np\n"
        )
        file = f"{COURSE.chapter_of[name]}.py"
        files[file] = f"{files.get(file, top)}\n\n{code}\n"
    return files


def filled(path, answers):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"].removeprefix("answer-"), cell["source"])
    return json.dumps(notebook)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    root = tmp_path_factory.mktemp("released")

    folders = {}

    def released(form, *options):
        if (form, options) not in folders:
            folders[form, options] = root / f"{form}-{len(folders)}"
            iriskit("release", folders[form, options], "--format", form, *options)
        return folders[form, options]

    return released


def texts(files):
    """The text of every file, with archives and notebooks opened."""
    for name, content in files.items():
        if name.endswith((".zip", ".whl")):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from texts({inner: archive.read(inner) for inner in archive.namelist()})
        elif name.endswith(".tar.gz"):
            with tarfile.open(fileobj=io.BytesIO(content)) as archive:
                yield from texts(
                    {inner.name: archive.extractfile(inner).read() for inner in archive}
                )
        elif name.endswith(".ipynb"):
            yield name, "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
        else:
            yield name, content.decode()


def lines_of_code(text):
    """Statements that are long enough to give something away."""
    simple = (ast.Assign, ast.AugAssign, ast.Return, ast.Expr)
    nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, simple)]
    rows = text.split("\n")
    lines = (rows[n.lineno - 1].strip() for n in nodes if not isinstance(n.value, ast.Constant))
    return {line for line in lines if len(line) >= 40}


@pytest.fixture(scope="module")
def secrets():
    found = set().union(
        *(lines_of_code(text.decode()) for text in COURSE.solution_files().values())
    )
    for name in COURSE.exercises:
        answers = [a for a in known_answers(COURSE, name) if a.cause != "foreign_character"]
        found.update(*(lines_of_code(answer.code) for answer in answers))

    suites = COURSE.root.glob("grader/hidden/**/*.py")
    hidden = set().union(*(lines_of_code(path.read_text("utf-8")) for path in suites))
    public = "".join(path.read_text("utf-8") for path in COURSE.root.glob("grader/public/**/*.py"))
    for question in COURSE.questions.values():
        found.update(text for _, text in question.rubric)
        found.add(question.model_answer.strip().splitlines()[0])
    return found | {line for line in hidden if line not in public}


def leaks(secrets, *folders):
    opened = [each for files in folders for each in texts(files)]
    found = [name for name, _ in opened if re.search(r"(solutions|hidden|answers)/|\.pyc", name)]
    # The folders have many files in common, and each is searched once.
    everything = "\n".join({text for _, text in opened})
    return found + [line for line in secrets if line in everything]


def test_nothing_that_students_get_holds_a_secret(released, secrets, tmp_path):
    handout = released("py", *EVERYTHING)
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path / "wheel", handout)
    iriskit("init", tmp_path / "init")
    grade(ROOT / "sample-class", tmp_path / "marks", only=None)
    (tmp_path / "marks" / "feedback" / "s001.html").unlink()
    assignment = read_assignment(handout, COURSE)
    kit = package.student_kit(COURSE, assignment)
    as_notebook = publish.contents(COURSE, assignment, "notebook", kit, tmp_path)
    folders = [handout, tmp_path / "wheel", tmp_path / "init", tmp_path / "marks" / "feedback"]
    assert leaks(secrets, as_notebook, *map(tree, folders)) == []
    assert len(leaks(secrets, tree(released("gradescope")))) > 500


@pytest.mark.installation
def test_a_handout_installs_by_itself_and_says_that_hidden_checks_remain(released, tmp_path):
    options = ["--only=zscore", "--only=knn_predict", "--points=zscore=20"]
    handout = Path(shutil.copytree(released("py", *options), tmp_path / "handout"))
    assert sorted(tree(handout / "exercises")) == [
        "README.md",
        "distances.py",
        "knn.py",
        "scaling.py",
    ]
    assert "def knn_regress" not in (handout / "exercises" / "knn.py").read_text("utf-8")
    programs = install(tmp_path / "venv", handout)

    def student(program, *arguments, code=0):
        done = run(programs / program, *arguments, cwd=handout, code=code)
        return done.stdout + done.stderr

    installed = run(programs / "python", "-c", "import flask", code=1).stderr
    assert "No module named 'flask'" in installed
    assert "worth 20" in student("iriskit", "check", code=1)
    write(handout / "exercises", {"scaling.py": ZSCORE_DDOF})
    assert "You divided by n - 1" in student("iriskit", "check", code=1)
    assert "You divided by n - 1" in student("pytest", code=1)
    write(handout / "exercises", {"scaling.py": ZSCORE})
    assert "Hidden checks remain" in student("iriskit", "check", "zscore")
    assert "Hidden checks remain" in student("pytest", "-k", "zscore")
    assert "Hint 1 of 3" in student("iriskit", "hint", "zscore")
    assert "is empty again" in student("iriskit", "reset", "zscore")
    assert "panels" in student("iriskit", "lab")
    assert "no solutions" in student("iriskit", "solution", "zscore", code=2)
    assert "full kit" in student("iriskit", "grade", ".", "--out", "marks", code=2)


def test_release_never_overwrites_and_refuses_a_broken_course(own_course, tmp_path):
    write(tmp_path / "used", {"exercises/scaling.py": "my work"})
    assert "exists already" in refusal("release", tmp_path / "used")
    assert tree(tmp_path / "used") == {"exercises/scaling.py": b"my work"}
    path = own_course / "solutions" / "scaling.py"
    right = path.read_text("utf-8")
    options = ["--only=minmax", "--only=zscore", "--course", own_course]
    path.write_text(right.replace(reference("zscore"), doing_first("zscore", "X = X[:3]")), "utf-8")
    told = refusal("release", tmp_path / "new", *options)
    assert "the reference of zscore fails" in told and not (tmp_path / "new").exists()


def test_same_marks_as_files_and_as_notebooks(released, tmp_path):
    for student, answers in ANSWERS.items():
        write(tmp_path / "py" / student, as_files(answers))
        write(
            tmp_path / "nb",
            {f"{student}.ipynb": filled(released("notebook") / "iris.ipynb", answers)},
        )
    for kind in ("py", "nb"):
        rows = grade(tmp_path / kind, tmp_path / f"{kind}-marks", only=None)
        assert scores(rows) == MARKS
        assert not any("Skipped" in note for row in rows.values() for note in row["notes"])


def test_every_reference_of_the_full_track_works_in_a_source_notebook(tmp_path):
    source = tmp_path / "iris.ipynb"
    source.write_bytes(build(COURSE, choose_assignment(COURSE, "full"), is_source=True))
    assert "200/200" in iriskit("check", "--dir", source, "--course", ROOT).stdout


def test_a_handout_states_its_terms_and_the_printed_command_marks_it(tmp_path):
    options = ["--title=Week 3", "--due=2027-03-01 23:59 Europe/Berlin", "--late-penalty=5"]
    options += ["--only=knn_predict", "--points=knn_predict=20"]
    printed = iriskit("release", "week 3", *options, cwd=tmp_path).stdout
    handout = tmp_path / "week 3"
    assignment = read_assignment(handout, COURSE)
    assert (assignment.title, assignment.exercises) == ("Week 3", {"knn_predict": 20})
    assert "k_nearest" in assignment.unmarked
    readme = " ".join((handout / "README.md").read_text("utf-8").split())
    assert "Week 3" in readme and "2027-03-01 23:59 Europe/Berlin" in readme and "5%" in readme
    assert COURSE.stub("k_nearest") in (handout / "exercises" / "knn.py").read_text("utf-8")
    assert (handout / "grader" / "public" / "test_k_nearest.py").is_file()

    shutil.copytree(handout / "exercises", tmp_path / "DOWNLOAD" / "s1")
    knn = tmp_path / "DOWNLOAD" / "s1" / "knn.py"
    knn.write_text(f"from distances import *\n{knn.read_text('utf-8')}\n{RIGHT['knn_predict']}")
    _, *command = shlex.split(printed.splitlines()[-1])
    iriskit(*command, *UNCONFINED, cwd=tmp_path)
    assert scores(results(tmp_path / "week 3-marks")) == {"s1": 20}


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (["--due=01/02/2027 12:00 UTC"], "unclear"),
        (["--due=2027-03-01 23:59"], "no time zone"),
        (["--late-penalty=5"], "needs a deadline"),
        (["--by-hand=zscore=5"], "not the name of an exercise"),
    ],
)
def test_unclear_terms_are_refused(tmp_path, options, told):
    assert told in refusal("release", tmp_path / "handout", *options)
    assert not (tmp_path / "handout").exists()


def test_a_track_limits_a_chapter_and_points_spread_over_one():
    assert list(COURSE.choose("core", ["stats"])) == ["pearson_corr"]
    assert "quartiles" in COURSE.choose(None, ["stats"])
    points = COURSE.choose("core", ["distances"], {"distances": 20})
    assert len(points) == 3 and round(sum(points.values()), 9) == 20
    with pytest.raises(UserError, match="no exercise on the core track"):
        COURSE.choose("core", ["search"])


def test_the_core_track_builds_on_nothing_of_the_full_track():
    assert choose_assignment(COURSE).unmarked == ()
    assert "class_summary" in choose_assignment(COURSE, names=["feature_separation"]).unmarked


def test_a_question_is_chosen_by_name_and_belongs_to_no_track():
    assert choose_assignment(COURSE, "full").max_score == 200
    alone = choose_assignment(COURSE, names=["why_scale"], points={"why_scale": 7})
    assert (alone.exercises, alone.questions) == ({}, {"why_scale": 7})
    assert choose_assignment(COURSE, "core", ["why_scale"], by_hand={"style": 5}).max_score == 108


@pytest.fixture(scope="module")
def autograder(released, tmp_path_factory):
    """Runs the zip in Gradescope's layout, on this Python."""
    root = tmp_path_factory.mktemp("autograder")
    with zipfile.ZipFile(released("gradescope") / "autograder.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(root / "source")
    env = ON_PATH | {"AUTOGRADER_ROOT": str(root)}
    run("bash", root / "source" / "setup.sh", env=env)

    def autograder(files, has_landlock=True):
        shutil.rmtree(root / "submission", ignore_errors=True)
        write(root / "submission", {k: v.replace("ROOT", str(root)) for k, v in files.items()})
        command = ["bash", root / "source" / "run_autograder"]
        run(*(command if has_landlock else [sys.executable, *without_landlock(*command)]), env=env)
        return json.loads((root / "results" / "results.json").read_bytes())

    return autograder


@linux_only
@pytest.mark.installation
@pytest.mark.parametrize("has_landlock", [True, pytest.param(False, marks=root_only)])
def test_same_marks_on_gradescope_whose_files_are_out_of_reach(autograder, has_landlock):
    for student, answers in ANSWERS.items():
        result = autograder(as_files(answers), has_landlock)
        assert result["score"] == sum(test["score"] for test in result["tests"]) == MARKS[student]
        assert {each["output_format"] for each in [result, *result["tests"]]} == {"text"}
    for reach in (
        "open('ROOT/source/kit/solutions/scaling.py')",
        "open('ROOT/results/results.json', 'a')",
    ):
        assert autograder({"scaling.py": zscore_doing(reach)}, has_landlock)["score"] == 0
    assert "only a.pdf" in autograder({"a.pdf": ""}, has_landlock)["output"]


@pytest.mark.installation
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_kit_works_outside_the_checkout(source, wheel, tmp_path):
    requirements = [wheel]
    if source == "git":
        if not shutil.which("git"):
            pytest.skip("needs git")
        project = copy_of_the_project(tmp_path / "project")
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for command in (["init"], ["add", "."], [*identity, "commit", "-m", "kit"]):
            run("git", *command, cwd=project)
        # The wheel proves the list of dependencies, so this one borrows those that are here.
        requirements = ["--no-deps", f"git+{project.as_uri()}"]
    program = install(tmp_path / "venv", *requirements) / "iriskit"
    if source == "git":
        packages = next((tmp_path / "venv").rglob("site-packages"))
        write(packages, {"borrowed.pth": str(Path(pytest.__file__).parents[1])})
    run(program, "init", "class/s1", cwd=tmp_path)
    write(tmp_path / "class" / "s1" / "exercises", {"scaling.py": ZSCORE})
    assert "8/8" in run(program, "check", "zscore", cwd=tmp_path / "class" / "s1").stdout
    run(program, "release", "handout", "--only=zscore", cwd=tmp_path)
    assert (tmp_path / "handout" / "LICENSE").read_text().startswith("MIT")
    run(program, "grade", "class", "--out", "marks", *UNCONFINED, cwd=tmp_path)
    assert scores(results(tmp_path / "marks")) == {"s1": 8}


def test_the_record_keeps_a_notebooks_answers_and_not_the_kit_in_it(released, tmp_path):
    handed_out = released("notebook") / "iris.ipynb"
    write(tmp_path / "class", {"s1.ipynb": filled(handed_out, {"zscore": ZSCORE})})
    assert scores(grade(tmp_path / "class", tmp_path / "marks")) == {"s1": 8}
    assert (tmp_path / "marks" / "record.sqlite").stat().st_size < handed_out.stat().st_size / 2
