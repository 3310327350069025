"""What `grade` prints when it ends."""

import statistics
from collections import Counter

from iriskit.classroom import folder
from iriskit.classroom.late import late_rule
from iriskit.classroom.mark import Summary
from iriskit.classroom.outputs import Exported
from iriskit.classroom.record import Record
from iriskit.reports.feedback import number
from iriskit.reports.terminal import counted, paragraph, say
from iriskit.shell import quote

MOST_STUDENTS = MOST_REMARKS = 10
MOST_CHANGES = 50
WIDEST_LABEL = 40


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _show_students(rows: list[Summary]) -> None:
    width = min(max(len(row.student.label) for row in rows), WIDEST_LABEL)
    for row in rows:
        mark = row.status
        if row.score is not None:
            mark = f"{number(row.score):>6} / {number(row.max_score)}"
        look = "  needs a look" if row.attention else ""
        say(f"{_one_line(row.student.label):{width}}  {mark}{look}")
    say()


def _show_totals(rows: list[Summary], unchanged: int) -> None:
    statuses = Counter(row.status for row in rows).most_common()
    text = counted(len(rows), "submission")
    if rows:
        text += ": " + ", ".join(f"{count:,} {status}" for status, count in statuses)
    if unchanged:
        text += f" ({unchanged:,} did not need marking again)"
    if scores := [row.score for row in rows if row.score is not None]:
        text += f". Median {number(statistics.median(scores))} of {number(rows[0].max_score)}"
    paragraph(text + ".", "bold")


def _show_changes(record: Record, is_later_run: bool) -> None:
    changes = record.changes(only_unlisted=True)
    if not changes:
        if is_later_run:
            say("No mark changed.")
        return
    say(f"{counted(len(changes), 'mark')} changed:", "bold")
    for change in list(changes.values())[:MOST_CHANGES]:
        say(f"  {_one_line(str(change))}")
    if len(changes) > MOST_CHANGES:
        say(f"  {record.folder / folder.CHANGES} lists {len(changes) - MOST_CHANGES:,} more.")
    # Only now, so that a run which is killed earlier leaves them for the next one to list.
    record.note_as_listed(max(changes))


def show_backups(exported: Exported) -> None:
    for backup in exported.backups:
        say(f"A file that was edited by hand is kept as {backup}", "yellow")


def _show_files(record: Record, exported: Exported) -> None:
    out, settings = record.folder, record.settings
    show_backups(exported)
    flagged = sum(bool(row.attention) for row in exported.summaries)
    say(f"Marks:   {out / folder.GRADEBOOK}")
    say(f"Report:  {out / folder.REPORT} ({flagged:,} to look at)")
    if (out / folder.UPLOAD).exists():
        say(f"Upload:  {out / folder.UPLOAD} (column {settings.column})")
    if (out / folder.RETURN).exists():
        say(f"Return:  {out / folder.RETURN} (all the feedback, for your LMS)")
    if settings.nbgrader_root:
        say(f"nbgrader's gradebook has the scores of {settings.nbgrader_assignment}.")
    say(f"To see the work and decide in your browser: iriskit review {quote(out)}")


def show(record: Record, exported: Exported, remarks: list[str], unchanged: int) -> None:
    """`remarks` are about this run alone, so all of them are shown."""
    rows, assignment = exported.summaries, record.settings.assignment
    if 0 < len(rows) <= MOST_STUDENTS:
        _show_students(rows)
    _show_totals(rows, unchanged)
    if rule := late_rule(assignment.due, assignment.late_penalty):
        paragraph(str(rule))
    _show_changes(record, is_later_run=unchanged > 0)
    for remark in remarks + exported.remarks[:MOST_REMARKS]:
        paragraph(remark, "yellow")
    if more := exported.remarks[MOST_REMARKS:]:
        say(f"The report lists {len(more):,} more like these.", "yellow")
    _show_files(record, exported)
