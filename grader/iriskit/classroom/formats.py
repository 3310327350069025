"""The exports that programs read: results.json, gradebook.csv and changes.csv."""

import json
from collections.abc import Iterable, Sequence

from iriskit.classroom import table
from iriskit.classroom.changes import Change
from iriskit.classroom.decisions import item_points
from iriskit.classroom.folder import FEEDBACK
from iriskit.classroom.mark import EXERCISE, Mark, Summary
from iriskit.course.assignment import Assignment
from iriskit.reports import feedback

SCHEMA = 1


def results_entry(mark: Mark) -> str:
    """One student's line of results.json."""
    student, marks = mark.student, mark.marks
    exercises = [
        {
            "name": result.name,
            "score": result.score,
            "max_score": result.max_score,
            "status": result.status,
            "cause": result.cause and result.cause.name,
            "feedback": feedback.text(result),
            "checks": {check.name: check.status for check in result.checks},
            "automatic_score": mark.items[result.name].automatic,
            "comment": mark.items[result.name].comment,
        }
        for result in mark.exercises
    ]
    by_hand = [
        {
            "name": each.name,
            "score": each.score,
            "max_score": each.max_score,
            "comment": each.comment,
        }
        for each in mark.items.values()
        if each.kind != EXERCISE or not mark.exercises
    ]
    entry = {
        "id": student.id,
        "name": student.name,
        "status": mark.status,
        "reason": marks.reason if marks else "",
        "score": mark.score,
        "max_score": mark.max_score,
        "is_set_by_hand": mark.is_set_by_hand,
        "comment": mark.comment,
        "submitted": mark.submitted and mark.submitted.isoformat(),
        "late": mark.late,
        "late_penalty": mark.penalty,
        "bonus": mark.bonus,
        "seed": marks.seed if marks else None,
        "notes": mark.notes,
        "attention": mark.attention,
        "account": mark.account,
        "page": f"{FEEDBACK}/{student.file}.html",
        "exercises": exercises,
        "by_hand": by_hand,
    }
    return json.dumps(entry)


def results_opening(unmatched: list[str], absent: list[str]) -> str:
    """The entries follow, one a line and with commas between them, and then RESULTS_ENDING."""
    fields = {"schema": SCHEMA, "unmatched": unmatched, "not_submitted": absent}
    return json.dumps(fields).removesuffix("}") + ', "submissions": ['


RESULTS_ENDING = "\n]}\n"


def text_cell(text: str) -> str:
    return table.as_text(feedback.visible(text))


def number_cell(value: float | None) -> str:
    return "" if value is None else feedback.number(value)


def csv_file(rows: Iterable[Sequence[str]]) -> bytes:
    content = table.csv_text(rows)
    # Without a byte-order mark, Excel misreads accents.
    return content.encode("utf-8" if content.isascii() else "utf-8-sig")


def gradebook(summaries: Iterable[Summary], assignment: Assignment) -> bytes:
    items = list(item_points(assignment))
    before, after = ["id", "name", "status", "score", "max_score"], ["late", "late_penalty"]
    rows = [[*before, *items, *after, "comment", "attention", "bonus"]]
    for each in summaries:
        scores = [each.score, each.max_score, *(each.items[name].score for name in items)]
        rows.append(
            [
                text_cell(each.student.id),
                text_cell(each.student.name),
                each.status,
                *map(number_cell, scores),
                each.late,
                number_cell(each.penalty),
                text_cell(each.comment),
                text_cell(" ".join(each.attention)),
                number_cell(each.bonus),
            ]
        )
    return csv_file(rows)


def changes(found: Iterable[Change]) -> bytes:
    rows = [
        [
            f"{change.when:%Y-%m-%d %H:%M}",
            text_cell(change.student),
            text_cell(change.name),
            number_cell(change.before),
            number_cell(change.after),
            text_cell(change.why),
        ]
        for change in found
    ]
    return csv_file([["when", "id", "name", "before", "after", "why"], *rows])
