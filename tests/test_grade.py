"""`iriskit grade`: its files, adjustments, gradebooks, and failures."""

import csv
import json

import pytest

from kit import (
    ROOT,
    UNCONFINED,
    ZSCORE,
    ZSCORE_DDOF,
    ZSCORE_PARTLY,
    grade,
    iriskit,
    refusal,
    results,
    scores,
    tree,
    write,
    zipped,
    zscore_doing,
)


@pytest.fixture
def folder(tmp_path):
    files = {
        "007/scaling.py": ZSCORE,
        "007/timestamp.txt": "2027-03-03 10:00:00 UTC",
        "101/scaling.py": ZSCORE_PARTLY,
        "102/scaling.py": ZSCORE_DDOF,
        "103/answers.pdf": "",
    }
    return write(tmp_path / "class", files)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "marks"


def saved(tmp_path, content):
    return write(tmp_path, {"sheet.csv": content}) / "sheet.csv"


def test_the_sample_class(out):
    rows = grade(ROOT / "sample-class", out, only=None)
    assert scores(rows) == {"s001": 100, "s002": 74, "s003": 76.5, "s004": 92, "s005": None}
    assert json.loads((out / "results.json").read_bytes())["schema"] == 1
    zscore = rows["s002"]["exercises"][2]
    assert {
        "name": "zscore",
        "score": 0,
        "max_score": 8,
        "status": "failed",
    }.items() <= zscore.items()
    assert "You divided by n - 1" in zscore["feedback"]
    table = list(csv.DictReader((out / "gradebook.csv").read_text("utf-8").splitlines()))
    assert [(row["score"], row["zscore"]) for row in table[1::3]] == [("74", "0"), ("", "")]
    page = (out / "feedback" / "s002.html").read_text("utf-8")
    assert "You divided by n - 1" in page and "s003" not in page and "test_" not in page


def test_bad_input_gets_one_line(folder, out, tmp_path):
    (tmp_path / "empty").mkdir()
    for arguments, told in [
        ([tmp_path / "nowhere", "--out", out], "no folder or zip"),
        ([tmp_path / "empty", "--out", out], "holds no submission"),
        ([folder / "103" / "answers.pdf", "--out", out], "not a whole zip"),
        ([folder / "101", "--out", out], "one student's work"),
        ([folder, "--out", folder / "103" / "answers.pdf" / "marks"], "Can't write"),
        ([folder, "--out", out, "--only", "zscroe"], "Did you mean zscore?"),
        ([folder, "--out", out, "--points", "zscore=none"], "NAME=N"),
        ([folder, "--out", out, "--due", "2027-03-01 23:59"], "no time zone"),
        ([folder, "--out", out, "--adjust", tmp_path / "nowhere.csv"], "No such file"),
    ]:
        assert told in refusal("grade", *arguments)
    assert not out.exists()


def test_files_of_others_are_never_overwritten(folder, out):
    write(out, {"gradebook.csv": "the instructor's own"})
    assert "did not write it" in refusal("grade", folder, "--out", out)
    (out / "gradebook.csv").unlink()
    grade(folder, out)
    write(out, {"gradebook.csv": "edited by hand"})
    grade(folder, out)
    assert tree(out / "edited") == {"gradebook.1.csv": b"edited by hand"}


def test_a_second_run_marks_only_what_changed(folder, out, own_course):
    def told(*options):
        command = ["grade", folder, "--out", out, "--only", "zscore", "--course", own_course]
        return " ".join(iriskit(*command, *UNCONFINED, *options).stdout.split())

    assert "unchanged" not in told()
    write(folder, {"102/scaling.py": ZSCORE})
    (folder / "101").rename(folder / "104")
    assert "(2 unchanged" in told()
    assert scores(results(out)) == {"007": 8, "102": 8, "103": None, "104": 6.5}
    assert not (out / "feedback" / "101.html").exists()
    assert "(4 unchanged" in told("--due", "2027-03-01T00:00Z")
    assert "unchanged" not in told("--points", "zscore=16")
    assert results(out)["104"]["score"] == 13
    with (own_course / "grader" / "hidden" / "test_zscore.py").open("a") as suite:
        suite.write("# changed\n")
    assert "unchanged" not in told("--points", "zscore=16")


def test_adjustments_survive_and_the_penalty_follows_the_date(folder, out, tmp_path):
    sheet = saved(tmp_path, "id,exercise,score,comment,due\n102,zscore,4,Close,\n103,,5,By mail,\n")
    expected = {"007": 6.4, "101": 6.5, "102": 4, "103": 5}
    assert scores(grade(folder, out, "--adjust", sheet, "--due=2027-03-01T12:00Z")) == expected
    sheet.unlink()
    write(folder, {"102/scaling.py": ZSCORE_PARTLY})
    assert scores(grade(folder, out, "--due=2027-03-02T12:00Z")) == expected | {"007": 7.2}
    assert "Close" in (out / "feedback" / "102.html").read_text("utf-8")
    for extension in ("2 days", "2027-03-03 11:00 Europe/Berlin"):
        sheet = saved(tmp_path, f"id,due\n007,{extension}\n")
        assert grade(folder, out, "--adjust", sheet, "--due=2027-03-01T12:00Z")["007"]["score"] == 8


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffsep=;\r\nMarks by hand;;\r\n;;\r\n Student ID "
        ";Exercise;SCORE\r\n7;ZScore;3,5\r\n;;\r\n",
        'score\tid\r"3.50"\t\'007\r',
        'ID,Score,,\n 007 ,"3,5",,\n\n007,3.5,,\n',
    ],
)
def test_adjustments_are_read_as_spreadsheets_save_them(folder, out, tmp_path, content):
    assert grade(folder, out, "--adjust", saved(tmp_path, content))["007"]["score"] == 3.5


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("id,score\n101,lots", "line 2: The score 'lots' is not a number"),
        ("id,score\n101,9", "not from 0 to 8"),
        ("id,score\n101,3,5", "more cells than the header"),
        ("id,score\n101,3\n101,4", "line 3: An earlier row"),
        ("id,exercise,score\n101,zsore,3", "Did you mean zscore?"),
        ("id,due\n101,01/02/2027 10:00 +01:00", "unclear"),
        ("id,comment\n101,très bien".encode("cp1252"), "CSV UTF-8"),
        ("id,score\n101,3".encode("utf-16"), "CSV UTF-8"),
        ("name,score\n101,3", "no header row"),
    ],
)
def test_unclear_adjustments_are_refused(folder, out, tmp_path, content, told):
    sheet = saved(tmp_path, content)
    assert told in refusal("grade", folder, "--out", out, "--only=zscore", "--adjust", sheet)


CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (1),Iris (2),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,16.00,(read only)
"Élève, A",101,x1,a,S,7.50,{},50
"Student, B",102,x2,b,S,,{},
"Student, C",103,x3,c,S,,3.00,
"Student, D",7,x4,d,S,,EX,
"Student, E",999,x5,e,S,,,
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_a_canvas_export_is_filled_and_otherwise_unchanged(folder, out, tmp_path, encoding):
    sheet = saved(tmp_path, CANVAS.format("", "").encode(encoding))
    grade(folder, out, "--gradebook", sheet)
    assert (out / "upload.csv").read_bytes() == CANVAS.format(13, 0).encode(encoding)
    assert sheet.read_bytes() == CANVAS.format("", "").encode(encoding)
    report = (out / "report.html").read_text("utf-8")
    assert "999): no submission" in report and "103): unreadable" in report and "excused" in report


def test_an_unclear_canvas_column_is_asked_for(folder, out, tmp_path):
    sheet = saved(tmp_path, CANVAS.format("", "").replace("Iris", "Lab"))
    assert "Essay (1); Lab (2)" in refusal("grade", folder, "--out", out, "--gradebook", sheet)
    grade(folder, out, "--gradebook", sheet, "--column", "lab")
    assert ",7.50,13,50" in (out / "upload.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "form",
    [
        "Identifier,Full name,Grade,Maximum Grade,Feedback comments\nParticipant "
        "101,A,{0}.{1},10.00,\n",
        "ID;Name;Bewertung;Bestwertung;Kommentar\r\nTeilnehmer/in101;A;{0},{1};10,00;\r\n",
    ],
)
def test_a_moodle_worksheet_is_filled_in_any_language(folder, out, tmp_path, form):
    blank = form.replace("{0}.{1}", "").replace("{0},{1}", "")
    grade(folder, out, "--gradebook", saved(tmp_path, blank))
    assert (out / "upload.csv").read_bytes() == form.format(8, 12).encode()
    assert "102 has no row in the gradebook" in (out / "report.html").read_text("utf-8")


def test_names_and_messages_stay_text(out, tmp_path, visit):
    script = "<img src=x onerror=alert(1)><script>alert(1)"
    files = {
        "=1+1_1_assignsubmission_file/scaling.py": ZSCORE,
        f"{script}\x1b[2J_2_assignsubmission_file/{script}.py": zscore_doing(
            f"raise OSError('{script}')"
        ),
    }
    download = write(tmp_path, {"download.zip": zipped(files)}) / "download.zip"
    sheet = saved(tmp_path, f"id,comment\n1,@SUM(A1)\n2,{script}\n")
    done = iriskit("grade", download, "--out", out, "--only=zscore", "--adjust", sheet, *UNCONFINED)
    assert "\x1b" not in done.stdout
    first = next(csv.DictReader((out / "gradebook.csv").read_text("utf-8").splitlines()))
    assert (first["name"], first["comment"]) == ("'=1+1", "'@SUM(A1)")
    with visit(out / "report.html") as page:
        for link in (
            "a[href='code/2.html']",
            "a[href='../report.html']",
            "a[href='feedback/2.html']",
        ):
            page.locator(link).last.click()
            assert script in page.inner_text("body") and page.locator("img, script").count() == 0


def test_a_fault_of_the_grader_is_no_zero(folder, out, own_course):
    suite = own_course / "grader" / "hidden" / "test_zscore.py"
    suite.write_text("def test_spread(answer):\n    1 / 0\n")
    command = ["grade", folder, "--out", out, "--only=zscore", "--course", own_course, *UNCONFINED]
    assert "ZeroDivisionError" in iriskit(*command, code=3).stderr
    assert (results(out)["007"]["status"], results(out)["007"]["score"]) == ("grader error", None)
    suite.write_text("import nothing_of_the_kind\n")
    assert "nothing_of_the_kind" in iriskit(*command, code=3).stderr
