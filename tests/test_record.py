"""Decisions in the record of a class: their history, undo, and whom they reach."""

import shutil

import pytest
from term import marks_in, quick_marking, rows_of, run_grade  # noqa: F401

from iriskit.classroom import report
from iriskit.classroom.decisions import EVERYONE, WHOLE, Kind, LineComment, RubricItem, Slot
from iriskit.classroom.migrate import open_record
from iriskit.classroom.outputs import export
from iriskit.classroom.record import BadValue, Conflict, Edit
from kit import ZSCORE, ZSCORE_DDOF, ZSCORE_PARTLY, results, tree, write, zscore_doing

pytestmark = pytest.mark.usefixtures("quick_marking")

SCORE = Slot("s2", "zscore", Kind.SCORE)


@pytest.fixture
def out(tmp_path):
    answers = {"s1": ZSCORE, "s2": ZSCORE_DDOF, "s3": ZSCORE_DDOF + "# 3\n", "s10": ZSCORE_PARTLY}
    files = {f"{student}/scaling.py": code for student, code in answers.items()}
    run_grade(tmp_path / "marks", write(tmp_path / "class", files), only=["zscore"])
    return tmp_path / "marks"


@pytest.fixture
def record(out):
    with open_record(out) as record:
        yield record


def hand_in(out, student, code):
    return run_grade(out, write(out.parent / f"late-{student}", {f"{student}/scaling.py": code}))


def test_a_decision_has_a_history_and_can_be_undone(record):
    (first,) = record.decide([Edit(SCORE, "3,5")])
    second, _ = record.decide([Edit(SCORE, 6.0), Edit(Slot("s2", WHOLE, Kind.COMMENT), "Close")])
    assert first.who and first.when.tzinfo and first.hand_in == record.mark("s2").hand_in
    with pytest.raises(Conflict):
        record.undo(first.action)
    undoing = record.undo(second.action)
    assert (record.summary("s2").score, record.summary("s2").comment) == (3.5, "")
    record.undo(record.undo(undoing[0].action)[0].action)
    record.undo(first.action)
    assert record.mark("s2").score == 0
    assert [d.value for d in record.history("s2") if d.slot == SCORE] == [3.5, 6, 3.5, 6, 3.5, None]


def test_two_tabs_never_overwrite_each_other_unseen(record, out):
    seen, seen_hand_in = record.version(SCORE), record.mark("s2").hand_in
    with open_record(out) as other:
        other.decide([Edit(SCORE, 4.0, seen)])
    with pytest.raises(Conflict, match="score for zscore: 4"):
        record.decide([Edit(Slot("s2", WHOLE, Kind.BONUS), 1.0), Edit(SCORE, 5.0, seen)])
    assert record.mark("s2").score == record.summary("s2").score == 4
    hand_in(out, "s2", ZSCORE_PARTLY)
    with pytest.raises(Conflict, match="Another hand-in"):
        record.decide([Edit(SCORE, 5.0)], hand_ins_seen={"s2": seen_hand_in})


@pytest.mark.parametrize("text", ["lots", "nan", "1e999", "9", "-1"])
def test_a_bad_score_is_refused_with_its_slot(record, text):
    with pytest.raises(BadValue) as refusal:
        record.decide([Edit(SCORE, text)])
    assert refusal.value.slot == SCORE and record.history() == []


def test_credit_for_a_mistake_reaches_everyone_with_it_and_later_hand_ins(record, out):
    (key,) = record.summary("s2").items["zscore"].mistakes
    assert record.with_mistake("zscore", key) == ["s2", "s3"]
    credit, comment = (
        Slot(EVERYONE, "zscore", kind, key) for kind in (Kind.MISTAKE_CREDIT, Kind.MISTAKE_COMMENT)
    )
    record.decide([Edit(credit, 4.0), Edit(comment, "Divide by n.")])
    assert "1 mark changed" in hand_in(out, "s4", ZSCORE_DDOF + "# 4\n")
    assert marks_in(out) == {"s1": 8, "s2": 4, "s3": 4, "s4": 4, "s10": 6.5}
    assert "Divide by n." in (out / "feedback" / "s4.html").read_text("utf-8")


def test_a_total_is_incomplete_until_each_item_is_marked(record, out, tmp_path):
    canvas = "Student,ID,SIS Login ID,Iris (2)\nPoints Possible,,,13\nA,1,s1,\nB,2,s2,\n"
    run_grade(out, by_hand={"style": 5}, gradebook=write(tmp_path, {"e.csv": canvas}) / "e.csv")
    slot = Slot(EVERYONE, "style", Kind.RUBRIC_ITEM, "added-1")
    (added,) = record.decide([Edit(slot, RubricItem("2", "Clear names"))])
    record.decide(
        [Edit(Slot(s, "style", Kind.TICK, added.slot.detail), True) for s in ("s1", "s3")]
    )
    record.decide([Edit(added.slot, RubricItem(3, "Clear names"))])
    assert not export(record).problems
    assert marks_in(out) == {"s1": 11, "s2": None, "s3": 3, "s10": None}
    assert results(out)["s2"]["status"] == "incomplete"
    assert [row["Iris (2)"] for row in rows_of(out / "upload.csv")] == ["13", "11", ""]
    run_grade(out, points={"style": 10})
    assert marks_in(out)["s1"] == 14
    record.decide([Edit(added.slot, None)])
    assert record.summary("s1").score is None


def test_a_reason_that_was_dealt_with_comes_back_with_a_new_hand_in(record, out):
    hand_in(out, "s5", "def zscore(X)\n    return X\n")
    reasons = record.mark("s5").reasons
    record.decide([Edit(Slot("s5", WHOLE, Kind.DEALT_WITH, each.key), True) for each in reasons])
    assert reasons and not record.summary("s5").attention
    hand_in(out, "s5", "def zscore(X)\n    return -X\n")
    assert record.summary("s5").attention


def test_the_instructor_is_told_of_a_missing_library_and_of_a_limit(record, out):
    hand_in(out, "s5", zscore_doing("import no_such_library; X = no_such_library.clean(X)"))
    hand_in(out, "s6", zscore_doing("np.ones((50_000, 50_000))"))
    assert "no_such_library" in record.summary("s5").attention[0]
    assert record.summary("s6").attention[0].startswith("zscore")


def test_decisions_outlast_a_regrade_and_earlier_attempts_stay(record, out):
    line = Slot("s2", "zscore", Kind.LINE_COMMENT, "5")
    record.decide([Edit(SCORE, 4.0), Edit(line, LineComment("scaling.py", 5, "Why n - 1?"))])
    run_grade(out, seed=3)
    assert record.mark("s2").marks.seed == 3
    assert (record.mark("s2").score, record.mark("s2").outdated) == (4, [])
    hand_in(out, "s2", ZSCORE)
    first, second = record.seat("s2").attempts
    assert record.work(first.work).files == {"scaling.py": ZSCORE_DDOF.encode()}
    assert record.result(first.work).marks.score == 0 and record.latest(line).work == first.work
    assert record.mark("s2").score == 8
    record.decide([Edit(SCORE, 4.0)])
    assert (record.mark("s2").score, record.latest(SCORE).work) == (4, second.work)


def test_students_are_in_natural_order(record):
    assert record.ids() == ["s1", "s2", "s3", "s10"]
    assert [record.neighbours(each) for each in ("s1", "s3")] == [(None, "s2"), ("s2", "s10")]


def test_an_export_writes_only_the_pages_that_changed(record, out, monkeypatch):
    written = []
    monkeypatch.setattr(
        report, "feedback_page", lambda _, mark, __: written.append(mark.student.id) or ""
    )
    record.decide([Edit(SCORE, 4.0)])
    (out / "code" / "s10.html").unlink()
    export(record)
    assert written == ["s2", "s10"] and marks_in(out)["s2"] == 4


def test_a_page_drafted_during_marking_is_used_only_if_the_mark_stays(tmp_path, monkeypatch):
    rendered, render = [], report.feedback_page

    def counting(settings, mark, work):
        rendered.append((mark.student.id, mark.score))
        return render(settings, mark, work)

    monkeypatch.setattr(report, "feedback_page", counting)
    files = {"class/s1/a.py": ZSCORE, "class/s2/a.py": ZSCORE_DDOF, "a.csv": "id,score\ns2,3\n"}
    out = write(tmp_path, files) / "marks"
    run_grade(out, tmp_path / "class", only=["zscore"], adjust=tmp_path / "a.csv")
    assert rendered == [("s1", 8), ("s2", 0), ("s2", 3)]
    assert not (out / ".iriskit" / "drafts").exists()
    drafted = tree(out)
    shutil.rmtree(out / "feedback")
    run_grade(out)
    assert len(rendered) == 5
    assert tree(out) | {"record.sqlite": b""} == drafted | {"record.sqlite": b""}
