"""A marks folder when things come twice, out of order or by mistake, or are taken back."""

import zipfile

import click
import msgspec
import pytest
from term import marks_in, quick_marking, rows_of, run_grade, save_rows, saved, small_class  # noqa: F401

from iriskit.classroom.total import total
from iriskit.cli import app
from iriskit.course.assignment import Assignment, choose_assignment
from iriskit.errors import UserError
from kit import COURSE, ZSCORE, ZSCORE_DDOF, ZSCORE_PARTLY, reference, results, write, zipped

pytestmark = pytest.mark.usefixtures("quick_marking")

DUE = "2027-03-01 23:59 Europe/Berlin"
ON_TIME, LATE = "1 March 2027, 9:00 AM", "3 March 2027, 9:00 AM"
HEADER = (
    "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (submission),Feedback comments\n"
)
ENGLISH = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Modified"
GERMAN = "ID,Name,Stand,Bewertung,Bestwertung,Abgabe,Geändert"
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Iris (2)
    Points Possible,,,,,8.00
A,101,x1,a@example.org,S,
B,102,x2,b@example.org,S,
"Student, Test",999,,abc123,S,
"""


@pytest.fixture
def out(tmp_path):
    return tmp_path / "marks"


@pytest.fixture
def adjust(out, tmp_path):
    run_grade(out, small_class(tmp_path / "class"), only=["zscore"])
    return lambda name, content: run_grade(out, adjust=saved(tmp_path, content, name))


@pytest.fixture
def moodle(tmp_path):
    def download(name, **answers):
        files = {f"{who}_assignsubmission_file/a.py": code for who, code in answers.items()}
        return saved(tmp_path, zipped(files), name)

    return download


@pytest.fixture
def worksheet(tmp_path):
    def make(a="-", b="-", cells=("", "")):
        rows = f'Participant 1,A,,,8,"{a}",Mine\nParticipant 2,B,,{cells[0]},8,"{b}",{cells[1]}\n'
        return saved(tmp_path, HEADER + rows, "worksheet.csv")

    return make


@pytest.fixture
def handout(tmp_path):
    terms = Assignment(exercises={"zscore": 8})
    return write(tmp_path / "week1", {"assignment.toml": terms.to_toml()})


def attention(out, student):
    return " ".join(results(out)[student]["attention"])


def test_every_sheet_of_one_command_applies(out, adjust, tmp_path):
    paths = [saved(tmp_path, f"id,bonus\n{n},{n - 100}", f"{n}.csv") for n in (101, 102)]
    sheets = [f"--adjust={path}" for path in paths]
    context = app.commands["grade"].make_context("grade", [f"--out={out}", *sheets])
    run_grade(out, adjust=context.params["adjust"])
    assert marks_in(out) == {"007": 8, "101": 7.5, "102": 2, "103": None}


@pytest.mark.parametrize(
    "words",
    [
        "grade --out m --gradebook a --gradebook=b",
        "grade --out m --points zscore=1 --points zscore=2",
        "total m --out a --out b",
    ],
)
def test_no_repeated_option_is_dropped(words):
    with pytest.raises(click.UsageError, match=r" 2 (times|different values)"):
        app(words.split(), standalone_mode=False)


def test_only_the_changed_cells_of_a_sheet_count_again(out, adjust):
    first = "id,exercise,score,bonus\n102,zscore,5,\n101,,,2\n007,,,1\n"
    adjust("a.csv", first)
    adjust("b.csv", "id,exercise,score,bonus\n102,zscore,3,\n101,,,withdraw\n")
    rows = rows_of(out / "adjustments.csv")
    save_rows(out / "adjustments.csv", [row for row in rows if row["id"] != "007"], rows[0])
    assert "overruled 3" in adjust("a.csv", first)
    adjust("copy.csv", first)
    adjust("a.csv", first.replace(",5,", ",5.00,").replace("007", "7") + "103,,4,\n")
    assert marks_in(out) == {"007": 8, "101": 6.5, "102": 3, "103": 4}
    second = first.replace(",5,", ",6,") + "007,,,0.5\n"
    adjust("a.csv", second)
    adjust("a.csv", second + "007,,,0.25\n")
    assert marks_in(out) == {"007": 8.75, "101": 6.5, "102": 6, "103": 4}


@pytest.mark.parametrize(
    ("extension", "days"),
    [("2 days", 1), ("5 days", 0), ("12 hours", 3), ("2027-03-03 23:59 Europe/Berlin", 1)],
)
def test_an_extension_shortens_days_late(out, adjust, extension, days):
    adjust("a.csv", "id,days late\n007,3\n")
    adjust("b.csv", f"id,due\n007,{extension}\n")
    assert ("--due" in attention(out, "007")) == ("Berlin" in extension)
    run_grade(out, due=DUE)
    assert marks_in(out)["007"] == pytest.approx(8 - 0.8 * days)
    assert f"With your extension, that number is {days}." in results(out)["007"]["account"]


def test_an_old_worksheet_takes_no_time_away(out, moodle, worksheet):
    first = moodle("first.zip", A_1=ZSCORE)
    run_grade(out, first, only=["zscore"], due=DUE, gradebook=worksheet(ON_TIME))
    assert "B (2): no mark -> 8 (new hand-in)" in run_grade(out, moodle("late.zip", B_2=ZSCORE))
    assert "It has no time" in attention(out, "2")
    run_grade(out, gradebook=worksheet(ON_TIME, LATE))
    assert "No mark changed" in run_grade(out, first, gradebook=worksheet(ON_TIME))
    assert marks_in(out) == {"1": 8, "2": 6.4} and not attention(out, "2")
    run_grade(out, gradebook=worksheet(ON_TIME, ON_TIME), clear=["gradebook"])
    assert marks_in(out)["2"] == 8


@pytest.mark.parametrize("order", ["together", "worksheet first", "download first"])
def test_a_time_belongs_to_its_hand_in(out, moodle, worksheet, order):
    first, again = moodle("first.zip", A_1=ZSCORE_PARTLY), moodle("again.zip", A_1=ZSCORE)
    run_grade(out, first, only=["zscore"], due=DUE, gradebook=worksheet(ON_TIME))
    if order == "worksheet first":
        assert "No mark changed" in run_grade(out, gradebook=worksheet(LATE))
        assert "Give the new download" in attention(out, "1")
    elif order == "download first":
        run_grade(out, again)
        assert "Give a new worksheet" in attention(out, "1")
    run_grade(out, again, gradebook=worksheet(LATE))
    assert marks_in(out) == {"1": 6.4} and "worksheet" not in attention(out, "1")
    run_grade(out, remove=[again])
    assert marks_in(out) == {"1": 6.5}
    run_grade(out, again)
    assert marks_in(out) == {"1": 6.4}


def test_another_weeks_download_gives_no_zero(out, adjust, tmp_path, handout):
    for students in (["103"], ["007", "101"]):
        week2 = saved(
            tmp_path, zipped({f"{s}/a.py": reference("minmax") for s in students}), "2.zip"
        )
        with pytest.raises(UserError, match=r"another week's.*minmax"):
            run_grade(out, week2)
    with pytest.raises(UserError, match="another week's"):
        run_grade(tmp_path / "new", week2, handout=handout)
    both = {f"{s}/a.py": ZSCORE + reference("minmax") for s in ("007", "101", "102")}
    with pytest.raises(UserError, match="answer minmax"):
        run_grade(out, write(tmp_path / "week3", both), handout=handout)
    assert "No mark changed" in run_grade(out)
    assert "104: no mark" not in run_grade(out, write(tmp_path / "pdf", {"104/a.pdf": ""}))
    assert results(out)["104"]["status"] == "unreadable"


def test_a_forgotten_handout_is_asked_for(out, tmp_path, handout):
    folder = small_class(tmp_path / "class")
    with pytest.raises(UserError, match=r"no hand-in defines 11.*--handout"):
        run_grade(out, folder)
    assert not (out / "gradebook.csv").exists()
    run_grade(out, folder, handout=handout)
    assert marks_in(out)["007"] == 8


def test_only_a_handout_with_other_terms_must_be_named(out, tmp_path):
    def hand_in(**terms):
        text = msgspec.structs.replace(choose_assignment(COURSE), **terms).to_toml()
        files = COURSE.solution_files() | {"assignment.toml": text}
        return write(tmp_path / "class", {"s1.zip": zipped(files)})

    with pytest.raises(UserError, match=r"other terms.*--handout"):
        run_grade(out, hand_in(due=DUE))
    assert "--handout" not in run_grade(out, hand_in(title="Week 1"))


def test_a_guess_is_doubted_until_the_class_refutes_it(out, tmp_path):
    assert "--handout" in run_grade(out, write(tmp_path / "first", {"s1/scaling.py": ZSCORE}))
    assert "--handout" in run_grade(out)
    with pytest.raises(UserError, match="--handout"):
        run_grade(out, small_class(tmp_path / "class"))


@pytest.mark.parametrize(
    ("header", "status", "mark"),
    [
        (ENGLISH, "Submitted for grading - 1 day 9 hours late", 6.4),
        (ENGLISH, "Submitted - Extension granted until: Friday, 5 March 2027, 11:59 PM", 8),
        (ENGLISH, "Submitted - Extension granted until: 2 March 2027, 11:00 PM -  - ", 7.2),
        (ENGLISH, "Submitted\nExtension granted until: 26 February 2027, 11:59 PM\n", 6.4),
        (GERMAN, "Abgegeben - Verlängert bis: Freitag, 5. März 2027, 23:59", 8),
    ],
)
def test_an_extension_that_moodle_granted_counts(out, moodle, tmp_path, header, status, mark):
    worksheet = saved(tmp_path, f'{header}\nParticipant 1,A,"{status}",,8,"{LATE}",-\n')
    run_grade(out, moodle("a.zip", A_1=ZSCORE), only=["zscore"], due=DUE, gradebook=worksheet)
    assert marks_in(out) == {"1": mark}
    run_grade(out, adjust=saved(tmp_path, "id,due\n1,1 day\n", "own.csv"))
    assert marks_in(out) == {"1": 7.2}


@pytest.mark.parametrize("opening", ["", "1 February 2027, 9:00 AM"])
@pytest.mark.parametrize("cut_off", ["", "9 March 2027, 11:59 PM"])
@pytest.mark.parametrize(
    ("header", "has_names"),
    [
        (ENGLISH.replace("Status", "Status,Allow submissions from,Due date,Cut-off date"), True),
        (GERMAN.replace("Stand", "Stand,Beginn,Fällig,Ende"), True),
        (GERMAN.replace("Name,Stand", "Stand,Beginn,Fällig,Ende"), False),
    ],
)
def test_an_override_in_moodle_counts(out, moodle, tmp_path, header, has_names, opening, cut_off):
    usual, later = "1 March 2027, 11:59 PM", "5 March 2027, 11:59 PM"
    terms = [("Done", usual), ("Done", later), ("Done - Until: 2 March 2027, 11:00 PM", later)]
    name = "A," if has_names else ""
    rows = [
        f'Participant {n},{name}"{status}","{opening}","{due}","{cut_off}",,8,"{LATE}",-'
        for n, (status, due) in enumerate(terms, 1)
    ]
    worksheet = saved(tmp_path, "\n".join([header, *rows]))
    download = moodle("a.zip", A_1=ZSCORE, A_2=ZSCORE, A_3=ZSCORE)
    run_grade(out, download, only=["zscore"], due=DUE, gradebook=worksheet)
    assert marks_in(out) == {"1": 6.4, "2": 8, "3": 7.2}


def test_a_time_in_a_profile_is_no_override(out, moodle, tmp_path):
    header = GERMAN.replace("Stand", "Telefon,Abteilung,Ort,Stand")
    rows = f'Teilnehmer/in1,A,,"5. März 2027, 23:59",,Abgegeben,,8,"{LATE}",-\n'
    rows += "Teilnehmer/in2,B,,,,Keine Abgabe,,8,-,-\n"
    worksheet = saved(tmp_path, f"{header}\n{rows}")
    run_grade(out, moodle("a.zip", A_1=ZSCORE), only=["zscore"], due=DUE, gradebook=worksheet)
    assert marks_in(out)["1"] == 6.4


def test_a_handout_replaces_exercises_that_were_a_guess(out, tmp_path, handout):
    assert "--handout" in run_grade(out, write(tmp_path / "class", {"s1/scaling.py": ZSCORE}))
    run_grade(out, handout=handout)
    assert results(out)["s1"]["max_score"] == 8
    with pytest.raises(UserError, match="another assignment"):
        run_grade(out, only=["minmax"])


def test_what_is_withdrawn_leaves_an_upload_that_holds_it(out, moodle, worksheet, tmp_path):
    sheet = saved(tmp_path, "id,score,comment\n2,5,By <b> & mail\n")
    download = moodle("first.zip", A_1=ZSCORE)
    run_grade(out, download, only=["zscore"], gradebook=worksheet(), adjust=sheet)
    uploaded = worksheet(cells=("5.00", "<p>By &lt;b&gt; &amp; mail</p>"))
    sheet = saved(tmp_path, "id,score,comment\n2,withdraw,withdraw\n", "b.csv")
    told = run_grade(out, gradebook=uploaded, adjust=sheet)
    assert "removes a comment" in told and "the mark 5.00 is withdrawn" in told
    cells = [(row["Grade"], row["Feedback comments"]) for row in rows_of(out / "upload.csv")]
    assert cells == [("8", "Mine"), ("", "")]
    run_grade(out, gradebook=worksheet(cells=("7", "Typed in Moodle")))
    assert "7,8,-,Typed in Moodle" in (out / "upload.csv").read_text()


def test_a_team_is_scored_by_its_name_or_number(out, moodle, tmp_path):
    download = moodle("teams.zip", **{"Team A_31": ZSCORE, "Team B_32": ZSCORE_DDOF})
    sheet = saved(tmp_path, "id,exercise,score\n31,style,2\nTeam B,style,1\n")
    run_grade(out, download, only=["zscore"], by_hand={"style": 2}, adjust=sheet)
    rows = [f"Participant {n},P{n},Team {team},,10,-,\n" for n, team in enumerate("AABB", 1)]
    told = run_grade(out, gradebook=saved(tmp_path, HEADER + "".join(rows), "worksheet.csv"))
    assert "10 -> no mark (the hand-in is now listed under P1 (1), P2 (2))" in told
    assert "P1 (1): no mark -> 10 (the hand-in that was listed under Team A (31)" in told
    assert marks_in(out) == {"1": 10, "2": 10, "3": 1, "4": 1}
    rows = "id,exercise,score\n2,style,0\n31,style,1\nteam b,style,2\n"
    run_grade(out, adjust=saved(tmp_path, rows, "b.csv"))
    assert marks_in(out) == {"1": 9, "2": 8, "3": 2, "4": 2}
    with zipfile.ZipFile(out / "return.zip") as archive:
        page = archive.read("Team A_31_assignsubmission_file/feedback.html").decode()
    assert "No mark yet" not in page and "not counted here: style" in page


def test_mailed_work_takes_the_rosters_id_and_the_test_student_has_no_total(out, tmp_path):
    mail = write(tmp_path / "mail", {"b@example.org/scaling.py": ZSCORE})
    run_grade(out, mail, only=["zscore"], adjust=saved(tmp_path, "id,bonus\nb@example.org,1\n"))
    download = saved(tmp_path, zipped({"a_101_9001_scaling.py": ZSCORE}), "download.zip")
    run_grade(out, download, gradebook=saved(tmp_path, CANVAS, "export.csv"))
    assert marks_in(out) == {"101": 8, "102": 9}
    total([out], tmp_path / "term.csv", {}, 0)
    assert [row["id"] for row in rows_of(tmp_path / "term.csv")] == ["101", "102"]
