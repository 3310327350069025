"""From a download to one row a student."""

import json
import stat
import zipfile

import pytest

from iriskit import limits
from kit import (
    ZSCORE,
    ZSCORE_DDOF,
    ZSCORE_PARTLY,
    blanks,
    grade,
    linux_only,
    notebook,
    refusal,
    scores,
    write,
    zipped,
)


@pytest.fixture
def download(tmp_path):
    def download(files, *options):
        (tmp_path / "download.zip").write_bytes(zipped(files))
        return grade(tmp_path / "download.zip", tmp_path / "marks", *options)

    return download


def unmatched(tmp_path):
    return json.loads((tmp_path / "marks" / "results.json").read_bytes())["unmatched"]


def test_canvas(download, tmp_path):
    rows = download(
        {
            "student_a_101_9001_scaling-1.py": ZSCORE,
            "student_a_LATE_102_9002_scaling.py": ZSCORE_PARTLY,
            "élève_103_9004_scaling.py": ZSCORE,
            "élève_103_9003_scaling.py": ZSCORE_DDOF,
            "studentb_104_9005_work.zip": zipped(
                {"work/scaling.py": ZSCORE, "__MACOSX/._x.py": "?"}
            ),
            "studentb_104_9000_work-0.zip": zipped({"scaling.py": ZSCORE_DDOF}),
            "studentb_104_9007_work-2.zip": zipped({"a/b/scaling.py": ZSCORE}),
            "studentc_105_text.html": "<p>sorry</p>",
            "LATE_anon_x7Yz_9006_hw_1_2.ipynb": notebook(ZSCORE),
            "rubric.py": ZSCORE,
        }
    )
    assert scores(rows) == {"101": 8, "102": 6.5, "103": 8, "104": 8, "105": None, "x7Yz": 8}
    assert [key for key, row in rows.items() if row["late"]] == ["102", "x7Yz"]
    assert rows["101"]["name"] == rows["102"]["name"] == "student_a"
    assert unmatched(tmp_path) == ["rubric.py"]


def test_moodle(download):
    rows = download(
        {
            "Student, A_11_assignsubmission_file/scaling.py": ZSCORE,
            "Student, A_11_assignsubmission_onlinetext/onlinetext.html": "hello",
            "Student, A_12_assignsubmission_file_/deep/scaling.py": ZSCORE_DDOF,
            "Élève B_13_assignsubmission_file_scaling.py": ZSCORE_PARTLY,
        }
    )
    assert scores(rows) == {"11": 8, "12": 0, "13": 6.5}


def test_blackboard_takes_the_latest_attempt(download):
    rows = download(
        {
            "HW_1_s_001_attempt_2027-03-01-09-00-00_scaling.py": ZSCORE_DDOF,
            "HW_1_s_001_attempt_2027-03-02-09-00-00_scaling.py": ZSCORE,
            "HW_1_s_001_attempt_2027-03-02-09-00-00.txt": (
                "Name: Student A (s_001)\nAssignment: HW_1"
            ),
            "HW_1_s_002_attempt_2027-03-01-23-59-30_scaling.py": ZSCORE,
        },
        "--due=2027-03-01 23:59 Europe/Berlin",
    )
    assert scores(rows) == {"s_001": 7.2, "s_002": 8}
    assert rows["s_001"]["name"] == "Student A" and "latest of 2" in rows["s_001"]["notes"][0]


def test_brightspace_reads_every_known_spelling_of_time(download, tmp_path):
    rows = download(
        {
            "1-77 - Student A - Sep 24, 2024 926 PM/scaling.py": ZSCORE,
            "1-77 - Student A - Sep 24, 2024 1115 AM/scaling.py": ZSCORE_DDOF,
            "2-77 - Student A - Sep 12, 2015 6:31 PM/scaling.py": ZSCORE,
            "3-77 - Student B - C - Sep 12, 2015 11_55 AM/scaling.py": ZSCORE,
            "4-77 - Student D - 13 September 2025 310 PM/scaling.py": ZSCORE,
            "index.html": "",
        }
    )
    assert set(scores(rows).values()) == {8}
    stamps = ["2024-09-24T21:26", "2015-09-12T18:31", "2015-09-12T11:55", "2025-09-13T15:10"]
    assert [row["submitted"][:16] for row in rows.values()] == stamps
    assert unmatched(tmp_path) == ["index.html"]


def test_nbgraders_tree(tmp_path):
    files = {
        "submitted/s1/ps1/iris.ipynb": notebook(ZSCORE),
        "submitted/s1/ps1/timestamp.txt": "2027-03-03 10:00:00.000000 UTC",
        "submitted/s1/ps2/iris.ipynb": notebook(ZSCORE_DDOF),
        "submitted/s2/ps2/iris.ipynb": notebook(ZSCORE),
    }
    submitted = write(tmp_path, files) / "submitted"
    assert "ps1, ps2 with --assignment" in refusal("grade", submitted, "--out", tmp_path / "marks")
    rows = grade(submitted, tmp_path / "marks", "--assignment=ps1", "--due=2027-03-01T12:00Z")
    assert scores(rows) == {"s1": 6.4}
    assert unmatched(tmp_path) == ["s2/ (nothing for ps1)"]


def test_plain_entries_of_every_kind(download, tmp_path):
    kit = {"grader/course.toml": "", "solutions/scaling.py": ZSCORE}
    kit |= {f"exercises/{name}": content for name, content in blanks().items()}
    clutter = (".ipynb_checkpoints", ".venv/lib", "__MACOSX", "env/lib/site-packages", "myenv/bin")
    files = {
        "s1/exercises/scaling.py": ZSCORE_PARTLY,
        "s1/myenv/pyvenv.cfg": "",
        **{f"s1/{folder}/scaling.py": ZSCORE for folder in clutter},
        "s2.py": ZSCORE,
        "s3.ipynb": notebook(ZSCORE),
        "s4.zip": zipped({"inner.zip": zipped({"a\\scaling.py": ZSCORE})}),
        **{f"s5/{name}": content for name, content in kit.items()},
        "s6/scaling.py.txt": ZSCORE,
        "notes.txt": "",
        "rename.py": "print()",
    }
    rows = download({f"download/{name}": content for name, content in files.items()})
    assert scores(rows) == {"s1": 6.5, "s2": 8, "s3": 8, "s4": 8, "s5": 0, "s6": 8}
    assert unmatched(tmp_path) == ["notes.txt", "rename.py"]


def link_in_zip():
    info = zipfile.ZipInfo("scaling.py")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({info: "../s0/scaling.py"})


def test_what_cannot_be_read_gets_a_row_with_the_reason(tmp_path):
    nested = zipped({"scaling.py": ZSCORE})
    for _ in range(limits.ZIP_DEPTH):
        nested = zipped({"again.zip": nested})
    cases = {
        "truncated": ("a.ipynb", notebook(ZSCORE)[:50], "truncated"),
        "corrupt": ("a.zip", zipped({"scaling.py": ZSCORE})[:60], "damaged"),
        "pdf": ("answers.pdf", "%PDF", "only answers.pdf"),
        "other": ("hello.py", "print(1)", "No exercise is defined"),
        "dots": ("a.zip", zipped({"../../scaling.py": ZSCORE}), "points outside"),
        "link": ("a.zip", link_in_zip(), "is a link"),
        "bomb": ("a.zip", zipped({"a.py": bytes(limits.UNPACKED_BYTES + 1)}), "limit of 200 MB"),
        "nested": ("a.zip", nested, "nested deeper"),
        "bzip2": ("a.zip", zipped({"a.py": ZSCORE}, zipfile.ZIP_BZIP2), "another compression"),
        "huge": ("a.py", "#" * (limits.SOURCE_BYTES + 1), "limit of 1 MB"),
        "many": ("a.zip", zipped({f"{n}.py": "" for n in range(201)}), "limit of 200 code files"),
    }
    folder = write(
        tmp_path / "class", {f"{key}/{name}": data for key, (name, data, _) in cases.items()}
    )
    write(folder, {"s0/scaling.py": ZSCORE})
    (folder / "empty").mkdir()
    rows = grade(folder, tmp_path / "marks")
    assert rows.pop("s0")["score"] == 8 and rows["empty"]["reason"] == "It is empty."
    assert {(row["status"], row["score"]) for row in rows.values()} == {("unreadable", None)}
    for key, (_, _, reason) in cases.items():
        assert reason in rows[key]["reason"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["class", "marks"]


def test_dots_in_the_download_itself_cost_only_that_student(download, tmp_path):
    rows = download(
        {"s1/scaling.py": ZSCORE, "s2/../s1/scaling.py": ZSCORE_DDOF, "../x.py": ZSCORE}
    )
    assert scores(rows) == {"s1": 8, "s2": None}
    assert unmatched(tmp_path) == ["../x.py"]


@linux_only
def test_a_link_to_a_classmates_work_is_not_followed(tmp_path):
    folder = write(tmp_path / "class", {"s1/scaling.py": ZSCORE, "s2/a.txt": "", "s3/a.txt": ""})
    (folder / "s2" / "scaling.py").symlink_to("../s1/scaling.py")
    (folder / "s3" / "work").symlink_to("../s1")
    (folder / "s4").symlink_to("s1")
    assert scores(grade(folder, tmp_path / "marks")) == {"s1": 8, "s2": None, "s3": None}
    assert unmatched(tmp_path) == ["s4 (a link, which is not followed)"]


def test_ids_that_differ_only_in_case_get_their_own_pages(download):
    rows = download(
        {"Sam/scaling.py": ZSCORE, "sam/scaling.py": ZSCORE_DDOF, "CON/scaling.py": ZSCORE}
    )
    assert len({row["page"].lower() for row in rows.values()}) == 3
    assert rows["CON"]["page"] != "feedback/CON.html"
