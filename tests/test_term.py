"""What a marks folder does over a term: settings, later downloads, adjustments and mishaps."""

import errno
import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest
from term import marks_in, quick_marking, rows_of, run_grade, save_rows, saved, small_class  # noqa: F401

from iriskit import files
from iriskit.classroom import database
from iriskit.classroom.decisions import WHOLE, Kind, Slot
from iriskit.classroom.migrate import open_record
from iriskit.classroom.outputs import export
from iriskit.classroom.record import Edit
from iriskit.course.assignment import Assignment
from iriskit.errors import GraderError, UserError
from iriskit.grading import pool
from iriskit.grading.job import grader_error
from kit import COURSE, ZSCORE, ZSCORE_DDOF, ZSCORE_PARTLY, reference, results, tree, write, zipped

pytestmark = pytest.mark.usefixtures("quick_marking")

FIRST = {"007": 8, "101": 6.5, "102": 0, "103": None}
DUE = "2027-03-01T12:00Z"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Iris (2)
    Points Possible,,,,,16.00
A,101,x1,a,S,
B,102,x2,b,S,
E,999,x5,e,S,
"""


@pytest.fixture
def folder(tmp_path):
    return small_class(tmp_path / "class")


@pytest.fixture
def out(folder, tmp_path):
    run_grade(tmp_path / "marks", folder, only=["zscore"])
    return tmp_path / "marks"


@pytest.fixture
def adjust(out, tmp_path):
    return lambda content, name="a.csv": run_grade(out, adjust=saved(tmp_path, content, name))


def page(out, student):
    return (out / "feedback" / f"{student}.html").read_text("utf-8")


def uploaded(out):
    return [row["Iris (2)"] for row in rows_of(out / "upload.csv")[1:]]


def exports(out):
    return {name: content for name, content in tree(out).items() if name != "record.sqlite"}


# Settings


def test_a_forgotten_option_changes_no_mark(folder, out):
    told = run_grade(out, due=DUE, late_penalty=5, points={"zscore": 16}, seed=7)
    assert "101: 6.5 -> 13 (the points changed)" in told and "now 2 days late" in told
    for options in ({}, {"path": folder}, {"path": folder, "only": ["zscore"]}):
        assert "No mark changed" in run_grade(out, **options)
        assert marks_in(out) == FIRST | {"007": 14.4, "101": 13}
    assert results(out)["007"]["seed"] == 7


def test_each_setting_can_be_cleared(out, tmp_path):
    with open_record(out) as record:
        before = record.settings
    given = {"due": DUE, "late_penalty": 5, "points": {"zscore": 16}, "by_hand": {"style": 2}}
    given |= {"seed": 7, "encoding": "gbk", "gradebook": saved(tmp_path, CANVAS), "column": "iris"}
    run_grade(out, root=COURSE.root, assignment="week1", **given)
    run_grade(out, clear=[name.replace("_", "-") for name in (*given, "course", "assignment")])
    with open_record(out) as record:
        assert record.settings == before
    assert marks_in(out) == FIRST and not (out / "upload.csv").exists()


def test_the_course_is_remembered_and_a_change_to_it_marks_again(out, own_course):
    run_grade(out, root=own_course)
    assert "4 did not need marking" in run_grade(out)
    write(own_course, {"grader/hidden/cases/z.json": "[]"})
    assert "did not need marking" not in run_grade(out)
    own_course.rename(own_course.with_name("moved"))
    with pytest.raises(UserError, match="Say where it is with --course"):
        run_grade(out)


def test_no_sandbox_is_never_remembered(folder, tmp_path, monkeypatch):
    policies, make_pool = [], pool.Pool

    def watched(setup, *rest):
        policies.append(setup.policy)
        return make_pool(setup, *rest)

    monkeypatch.setattr(pool, "Pool", watched)
    run_grade(tmp_path / "marks", folder, only=["zscore"], sandbox=False)
    run_grade(tmp_path / "marks", sandbox=True)
    assert policies == ["off", "required"]


def test_a_handout_sets_the_terms_and_does_not_undo_a_later_option(folder, tmp_path):
    terms = Assignment(title="Week 1", due=DUE, late_penalty=25, exercises={"zscore": 4})
    handout, out = write(tmp_path / "week1", {"assignment.toml": terms.to_toml()}), tmp_path / "m"
    run_grade(out, folder, handout=handout)
    assert marks_in(out)["007"] == 2 and "Week 1" in page(out, "007")
    run_grade(out, due="2027-03-03T09:00Z")
    assert "No mark changed" in run_grade(out, folder, handout=handout)
    assert marks_in(out)["007"] == 3


def test_earlier_weeks_are_sent_as_unmarked(folder, tmp_path, monkeypatch):
    sent = []

    def refuse(_, jobs):
        for key, job in jobs:
            sent.append(job)
            yield key, grader_error(job, "Not marked.")

    monkeypatch.setattr(pool.Pool, "mark_all", refuse)
    with pytest.raises(GraderError):
        run_grade(tmp_path / "marks", folder, only=["cross_validate"])
    assert all("knn_predict" in job.unmarked for job in sent) and len(sent) == 3


def test_another_assignment_is_refused_unless_fresh(folder, out, adjust):
    adjust("id,score\n102,7\n")
    before = tree(out)
    with pytest.raises(UserError, match=r"another assignment \(zscore\).*--fresh"):
        run_grade(out, folder, only=["minmax"])
    assert tree(out) == before
    assert "backup.1" in run_grade(out, folder, only=["minmax"], fresh=True)
    assert marks_in(out)["102"] == 0 and rows_of(out / "adjustments.csv") == []
    assert "No mark changed" in run_grade(out / "backup.1")
    assert marks_in(out / "backup.1")["102"] == 7


# Downloads


def test_a_late_download_adds_to_the_class_and_can_be_removed(folder, out, tmp_path):
    late = saved(tmp_path, zipped({"102/a.py": ZSCORE, "104/a.py": ZSCORE_PARTLY}), "late.zip")
    told = run_grade(out, late)
    assert "102: 0 -> 8 (another hand-in counts)" in told and "104: no mark -> 6.5" in told
    assert "102 has a later hand-in" in run_grade(out, folder)
    assert marks_in(out) == FIRST | {"102": 8, "104": 6.5}
    run_grade(out, remove=[late])
    assert marks_in(out) == FIRST and not (out / "sources" / "104").exists()


def test_the_same_source_again_replaces_what_it_gave(folder, out):
    write(folder, {"102/scaling.py": ZSCORE})
    (folder / "101").rename(folder / "104")
    assert "101: 6.5 -> no mark (no longer in any download)" in run_grade(out, folder)
    assert marks_in(out) == {"007": 8, "102": 8, "103": None, "104": 6.5}
    assert not (out / "feedback" / "101.html").exists()


def test_work_without_these_exercises_displaces_nothing(folder, out, tmp_path):
    week2 = {"007/scaling.py": reference("minmax"), "101/notes.pdf": ""}
    assert "No mark changed" in run_grade(out, write(tmp_path / "week2", week2))
    write(folder, {"101/scaling.py": COURSE.stub_file("scaling")})
    assert "No mark changed" in run_grade(out, folder)
    assert "The earlier one counts" in str(results(out)["101"]["attention"])


def test_another_weeks_download_under_the_same_name_takes_no_mark_away(tmp_path):
    def download(participant, code):
        return saved(
            tmp_path, zipped({f"A_{participant}_assignsubmission_file/a.py": code}), "a.zip"
        )

    run_grade(tmp_path / "marks", download(10, ZSCORE), only=["zscore"])
    with pytest.raises(UserError, match="another week's"):
        run_grade(tmp_path / "marks", download(20, reference("minmax")))
    assert "No mark changed" in run_grade(tmp_path / "marks")
    assert marks_in(tmp_path / "marks") == {"10": 8}


def test_the_latest_time_counts_whatever_the_order_of_the_downloads(out, tmp_path):
    earlier = {"007/a.py": ZSCORE_DDOF, "007/timestamp.txt": "2027-03-01 10:00:00 UTC"}
    run_grade(out, write(tmp_path / "earlier", earlier))
    assert marks_in(out)["007"] == 8


def test_a_decision_follows_a_team_once_a_worksheet_names_it(tmp_path):
    download = {"Team A_12_assignsubmission_file/scaling.py": ZSCORE_DDOF}
    worksheet = (
        "Identifier,Full name,Group,Grade,Maximum Grade,Feedback comments\n"
        "Participant 12,P Twelve,Team B,,8.00,\n"
        "Participant 21,P One,Team A,,8.00,\nParticipant 22,P Two,Team A,,8.00,\n"
    )
    out, sheet = tmp_path / "marks", saved(tmp_path, "id,score\n12,5\n")
    run_grade(out, write(tmp_path / "class", download), only=["zscore"], adjust=sheet)
    run_grade(out, gradebook=saved(tmp_path, worksheet, "worksheet.csv"))
    assert marks_in(out) == {"21": 5, "22": 5}
    run_grade(out, adjust=saved(tmp_path, "id,comment\n21,Get well soon\n", "b.csv"))
    with zipfile.ZipFile(out / "return.zip") as archive:
        (returned,) = (archive.read(name).decode() for name in archive.namelist())
    assert "Team A" in returned and "by hand" in returned
    assert "Get well" not in returned and "P One" not in returned


# Adjustments


def test_adjustments_add_up_and_a_sheet_given_twice_counts_once(out, adjust):
    first = "id,exercise,score,comment\n102,zscore,4,Close\n101,,+1,Good question\n"
    adjust(first)
    adjust("id,score,comment\n101,-2,Copied a comment\n103,5,By mail\n", "b.csv")
    assert "No mark changed" in adjust(first)
    assert "count once" in adjust(first, "a (1).csv")
    assert marks_in(out) == FIRST | {"101": 5.5, "102": 4, "103": 5}
    assert results(out)["101"]["comment"] == "Good question\nCopied a comment"
    assert "They still apply" in adjust("id,bonus\n007,2\n")
    assert marks_in(out) == {"007": 10, "101": 5.5, "102": 4, "103": 5}
    adjust("id,exercise,score\n101,,withdraw\n102,zscore,Withdraw\n", "c.csv")
    assert marks_in(out) == FIRST | {"007": 10, "103": 5}


@pytest.mark.parametrize(
    ("content", "score"),
    [
        ("id,due\n007,2 days", 8),
        ("id,due\n007,2027-03-03 11:00 Europe/Berlin", 8),
        ("id,submitted\n007,2027-03-02 09:00", 7.2),
        ("id,days late\n007,5", 4),
        ("id,score\n007,＋１．５", 7.9),
        (
            "\ufeffsep=;\r\nMarks;;\r\n;;\r\n Student ID ;Exercise;SCORE\r\n7;ZScore;3,5\r\n;;\r\n",
            2.8,
        ),
        ('score\tid\r"3.50"\t\'007\r', 3.5),
        ('ID,Score,,\n 007 ,"3,5",,\n\n007,3.5,,\n', 3.5),
        ("id,score\n007,'+1\n007,−0.5\n", 6.9),
    ],
)
def test_sheets_are_read_as_people_write_them(out, tmp_path, content, score):
    run_grade(out, due=DUE, adjust=saved(tmp_path, content))
    assert marks_in(out)["007"] == score
    assert "No mark changed" in run_grade(
        out, adjust=saved(tmp_path, (out / "adjustments.csv").read_bytes())
    )


def test_a_malformed_sheet_is_refused_with_its_line_and_nothing_changes(out, tmp_path):
    before = tree(out)
    for content, told in [
        ('id,score,comment\n101,7,"Nice work\n102,3,\n', "line 2: A cell opens with a quote"),
        ("id,score\n102,1\n101,lots", "line 3: The score 'lots' is not a number"),
        ("id,score\n101,9", "not from 0 to 8"),
        ("id,score\n101,3,5", "more cells than the header"),
        ("id,score\n101,3\n101,4", "line 3: An earlier row"),
        ("id,score\n007,3\n7,4", "line 3: An earlier row"),
        ("id,score\n,3", "no id"),
        ("id,score\n2.02701E+11,3", "shortened"),
        ("id,exercise,score\n101,zsore,3", "Did you mean zscore?"),
        ("id,due\n101,01/02/2027 10:00 +01:00", "unclear"),
        ("id,days late\n101,1.5", "whole number"),
        ("id,comment\n101,très bien".encode("cp1252"), "--encoding"),
        ("name,score\n101,3", "no header row"),
    ]:
        with pytest.raises(UserError, match=told):
            run_grade(out, due=DUE, adjust=saved(tmp_path, content))
    assert tree(out) == before


def test_a_resubmission_makes_a_mark_by_hand_outdated(folder, out, adjust):
    sheet = "id,exercise,score\n102,zscore,4\n"
    adjust(sheet)
    write(folder, {"102/scaling.py": ZSCORE})
    run_grade(out, folder)
    adjust(sheet)
    assert marks_in(out)["102"] == 8 and "outdated" in results(out)["102"]["attention"][0]


def test_a_student_who_is_only_on_the_roster_gets_the_mark(out, adjust, tmp_path):
    assert "No submission has the id 0999" in adjust("id,score,comment\n0999,6,Handed in by mail\n")
    assert "no mark -> 6" in run_grade(out, gradebook=saved(tmp_path, CANVAS))
    assert uploaded(out) == ["13", "0", "12"] and "by mail" in page(out, "999")


def test_every_comment_is_kept(out, adjust):
    adjust(
        'id,exercise,comment\n103,zscore,Send the code\n101,,not good\n101,,good\n102,,"a\r\nb"\n'
    )
    assert "Send the code" in page(out, "103")
    assert [results(out)[each]["comment"] for each in ("101", "102")] == ["not good\ngood", "a\nb"]


def test_the_upload_is_current_after_every_run(out, adjust, tmp_path):
    export = saved(tmp_path, CANVAS, "export.csv")
    run_grade(out, gradebook=export)
    export.unlink()
    adjust("id,score\n102,4\n")
    assert uploaded(out) == ["13", "8", ""]
    assert [row["after"] for row in rows_of(out / "changes.csv")] == ["4"]


def test_edits_to_adjustments_csv_are_taken_in(out, adjust):
    adjust("id,score,comment\n007,+1,\n101,3,=A1\n102,4,\n")
    bonus, kept, deleted = rows_of(out / "adjustments.csv")
    # The spreadsheet stays open while a decision is made in the app.
    with open_record(out) as record:
        record.decide([Edit(Slot("103", WHOLE, Kind.SCORE), 2.0)])
        export(record)
    added = {"id": "101", "score": "-1"}
    save_rows(out / "adjustments.csv", [kept, bonus | {"id": "7", "bonus": "2"}, added], deleted)
    assert "102: 4 -> 0 (score withdrawn)" in run_grade(out)
    assert marks_in(out) == {"007": 10, "101": 2, "102": 0, "103": 2}
    assert results(out)["101"]["comment"] == "=A1"
    assert "No mark changed" in run_grade(out, adjust=out / "adjustments.csv")


def test_a_malformed_adjustments_csv_is_left_for_the_instructor_to_mend(out):
    write(out, {"adjustments.csv": "id,score\n101,lots\n"})
    with pytest.raises(UserError, match="line 2"):
        run_grade(out)
    with open_record(out) as record:
        record.decide([Edit(Slot("102", WHOLE, Kind.SCORE), 2.0)])
        assert "line 2" in export(record).problems[0]
    assert marks_in(out)["102"] == 2 and "lots" in (out / "adjustments.csv").read_text()


def test_deleting_adjustments_csv_withdraws_what_sheets_gave_and_keeps_a_copy(out, adjust):
    adjust("id,score\n102,4\n")
    with open_record(out) as record:
        record.decide([Edit(Slot("103", WHOLE, Kind.SCORE), 2.0)])
        export(record)
    for path in out.glob("*.csv"):
        path.unlink()
    assert "No mark changed" in run_grade(out)
    (out / "adjustments.csv").unlink()
    assert "was deleted" in run_grade(out)
    assert marks_in(out) == FIRST | {"103": 2}
    run_grade(out, adjust=next(out.glob("edited/withdrawn*")))
    assert marks_in(out) == FIRST | {"102": 4, "103": 2}


# Mishaps


def test_a_second_run_waits_for_the_first(out, tmp_path):
    sheet = saved(tmp_path, "id,score\n102,4\n")
    second = threading.Thread(target=run_grade, args=[out], kwargs={"adjust": sheet})
    with database.lock(out, "grade"):
        second.start()
        second.join(timeout=1)
        assert second.is_alive() and marks_in(out) == FIRST
    second.join()
    assert marks_in(out)["102"] == 4


def test_a_decision_made_while_a_run_marks_is_kept(folder, out, monkeypatch):
    def deciding_first(*arguments, mark_all=pool.Pool.mark_all):
        with open_record(out) as record:
            record.decide([Edit(Slot("102", WHOLE, Kind.BONUS), 2.0)])
            export(record)
        return mark_all(*arguments)

    monkeypatch.setattr(pool.Pool, "mark_all", deciding_first)
    run_grade(out, points={"zscore": 16})
    assert marks_in(out) == {"007": 16, "101": 13, "102": 2, "103": None}


@pytest.mark.parametrize(
    ("table", "column"),
    [("results", "result"), ("summaries", "summary"), ("exported", "entry"), ("seats", "seat")],
)
def test_what_is_damaged_is_made_again(out, table, column):
    before = exports(out)
    with closing(sqlite3.connect(out / "record.sqlite")) as connection:
        (stored,) = connection.execute(f"SELECT {column} FROM {table} LIMIT 1").fetchone()
    content = (out / "record.sqlite").read_bytes()
    assert stored[20:50] in content
    write(out, {"record.sqlite": content.replace(stored[20:50], bytes(30))})
    assert "No mark changed" in run_grade(out)
    assert exports(out) == before


def test_a_record_that_is_beyond_repair_gets_a_message_and_can_start_again(folder, out, adjust):
    adjust("id,score\n102,4\n")
    write(out, {"record.sqlite": bytes(9000)})
    with pytest.raises(UserError, match="damaged"):
        run_grade(out)
    run_grade(out, folder, only=["zscore"], fresh=True, adjust=out / "adjustments.csv")
    assert marks_in(out)["102"] == 4


def test_a_grader_error_is_no_zero_and_is_tried_again(folder, out, monkeypatch):
    def failing(_, jobs):
        yield from ((key, grader_error(job, "Out of memory.")) for key, job in jobs)

    write(folder, {"102/scaling.py": ZSCORE + "# Second try\n"})
    with monkeypatch.context() as patch, pytest.raises(GraderError, match="Out of memory"):
        patch.setattr(pool.Pool, "mark_all", failing)
        run_grade(out, folder)
    assert (results(out)["102"]["status"], marks_in(out)["102"]) == ("grader error", None)
    assert "102: no mark -> 8" in run_grade(out)


def test_a_full_disk_loses_no_decision(out, adjust, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def unable_to_grow(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(files, "write", full)
        adjust("id,score\n102,4\n")
    with monkeypatch.context() as patch, pytest.raises(UserError, match="is full"):
        patch.setattr(sqlite3, "connect", unable_to_grow)
        adjust(f"id,score,comment\n101,1,{'long ' * 3000}\n", "b.csv")
    assert "102: 0 -> 4" in run_grade(out)
    assert marks_in(out) == FIRST | {"102": 4}


def test_a_file_that_a_spreadsheet_holds_open_keeps_no_other_from_being_written(
    out, adjust, monkeypatch
):
    def refusing(path, content, write=files.write):
        if path.name == "gradebook.csv":
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(UserError, match="close it"):
        patch.setattr(files, "write", refusing)
        adjust("id,score\n102,4\n")
    assert marks_in(out)["102"] == 4
    assert "edited by hand" not in run_grade(out)
    assert rows_of(out / "gradebook.csv")[2]["score"] == "4"


def test_processes_start_early_only_for_new_work_and_grow_with_it(out, tmp_path, monkeypatch):
    events, make_pool = [], pool.Pool
    monkeypatch.setattr(pool.Pool, "warm_up", lambda _: events.append("warm up"))
    monkeypatch.setattr(pool, "Pool", lambda *given: events.append(given[1]) or make_pool(*given))
    late = write(tmp_path / "late", {"104/scaling.py": ZSCORE + "# Late\n"})
    run_grade(out, late, jobs=3, points={"zscore": 16})
    assert events == [1, "warm up", 3]
    run_grade(out, late, jobs=3)
    assert len(events) == 3
