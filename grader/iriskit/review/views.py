"""The pages of the app."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any
from urllib.parse import quote

from flask import Blueprint, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from iriskit.classroom import folder as names
from iriskit.classroom import report
from iriskit.classroom.decisions import EVERYONE, hand_marked_points
from iriskit.classroom.listing import Code
from iriskit.classroom.mark import Mark, Summary, counts_down, mistake_key
from iriskit.classroom.migrate import open_record
from iriskit.classroom.record import Record
from iriskit.classroom.settings import Settings
from iriskit.reports.feedback import failure_blocks
from iriskit.review.by_hand import Pile, ticks_for_full_points
from iriskit.review.fields import Fields, by_action, describer
from iriskit.submission import written

TEMPLATES = Path(__file__).parent / "templates"
ANSWERS_A_PAGE = 25
HISTORY_A_PAGE = 200
DOWNLOADS = {
    names.GRADEBOOK: "Every mark, item by item.",
    names.UPLOAD: "Your LMS's export, filled in. Incomplete marks are left out.",
    names.RETURN: "All the feedback, named for your LMS.",
    names.CHANGES: "Every mark that has changed, and why.",
    names.RESULTS: "Everything, for programs.",
}

blueprint = Blueprint("views", __name__)
View = Callable[..., ResponseReturnValue]


def render(template: str, settings: Settings | None, **values: Any) -> str:
    page = report.environment(TEMPLATES).get_template(template)
    return page.render(
        settings=settings, root=request.script_root, url_for=url_for, here=request.path, **values
    )


def _page(rule: str) -> Callable[[View], View]:
    """The view gets the record as it is at one moment."""

    def register(view: View) -> View:
        @blueprint.get(rule)
        @wraps(view)
        def with_record(**parts: str) -> ResponseReturnValue:
            with open_record(g.folder.path) as record, record.snapshot():
                return view(record, **parts)

        return with_record

    return register


def _mark(record: Record, student: str) -> Mark:
    return record.mark(student) or abort(404, "There is no such student in this class.")


def _report(record: Record) -> report.Report:
    return report.Report(record.settings, g.folder.summaries(record))


@_page("/")
def overview(record: Record) -> str:
    start = url_for(".student") + "?id="

    def address_of(row: Summary) -> str:
        return start + quote(row.student.id, safe="")

    return render(
        "overview.html",
        record.settings,
        report=_report(record),
        address_of=address_of,
        exported=g.folder.last_export,
    )


def _rubrics(record: Record, settings: Settings) -> dict[str, dict[str, Any]]:
    found = {}
    for name, most in hand_marked_points(settings.assignment).items():
        rubric = record.rubric(name)
        found[name] = {
            "lines": rubric,
            "counts_down": counts_down(rubric.values()),
            "full": ticks_for_full_points(rubric, most),
        }
    return found


@_page("/student")
def student(record: Record) -> str:
    settings, mark = record.settings, _mark(record, request.args.get("id", ""))
    work, fields = record.work(mark.work), Fields(record, mark.student.id, mark.hand_in)
    return render(
        "student.html",
        settings,
        mark=mark,
        seat=record.seat(mark.student.id),
        neighbours=record.neighbours(mark.student.id),
        code=report.code_of(mark, work),
        answers=report.answers_in(work, settings),
        rubrics=_rubrics(record, settings),
        field=fields,
        actions=by_action(fields.history),
        describe=describer(record),
        writings=partial(written.texts, work.files | work.prose),
    )


@_page("/attempt")
def attempt(record: Record) -> str:
    mark, number = _mark(record, request.args.get("id", "")), request.args.get("number", type=int)
    seat = record.seat(mark.student.id)
    found = [each for each in seat.attempts if each.number == number] if seat else []
    if not found:
        abort(404, "This student has no such hand-in.")
    digest, settings = found[0].work, record.settings
    work, result = record.work(digest), record.result(digest)
    marks = result.marks if result else None
    return render(
        "attempt.html",
        settings,
        mark=mark,
        attempt=found[0],
        marks=marks,
        code=Code(work.files, digest, marks.exercises if marks else [], mark.decisions),
        answers=report.answers_in(work, settings),
    )


@_page("/feedback")
def feedback(record: Record) -> str:
    mark = _mark(record, request.args.get("id", ""))
    return report.feedback_page(record.settings, mark, record.work(mark.work))


@_page("/next-to-look-at")
def next_to_look_at(record: Record) -> ResponseReturnValue:
    rows, after = g.folder.summaries(record), request.args.get("after")
    at = next((at for at, row in enumerate(rows) if row.student.id == after), -1)
    for row in rows[at + 1 :] + rows[: max(at, 0)]:
        if row.attention:
            return redirect(url_for(".student", id=row.student.id))
    return redirect(url_for(".overview"))


@_page("/mistakes")
def mistakes(record: Record) -> str:
    found = _report(record).mistakes
    return render("mistakes.html", record.settings, mistakes=found, field=Fields(record, EVERYONE))


@_page("/mistake")
def mistake(record: Record) -> str:
    exercise, key = request.args.get("exercise"), request.args.get("key", "")
    every = _report(record).mistakes
    at = next((at for at, m in enumerate(every) if (m.exercise, m.key) == (exercise, key)), None)
    if at is None or not exercise:
        abort(404, "No one has this mistake now.")
    start, shown = max(request.args.get("start", 0, type=int), 0), []
    for each in record.with_mistake(exercise, key)[start : start + ANSWERS_A_PAGE]:
        mark = _mark(record, each)
        shown.append((mark, report.code_of(mark, record.work(mark.work)).of(exercise)))
    checks = [
        check
        for mark, _ in shown[:1]
        for result in mark.exercises
        if result.name == exercise
        for check in result.checks
        if check.failure and mistake_key(check.failure) == key
    ]
    return render(
        "mistake.html",
        record.settings,
        mistake=every[at],
        neighbours=[every[i] if 0 <= i < len(every) else None for i in (at - 1, at + 1)],
        shown=shown,
        example=list(failure_blocks(checks[0], in_full=False)) if checks else [],
        start=start,
        step=ANSWERS_A_PAGE,
        field=Fields(record, EVERYONE),
    )


@_page("/mark/<item>")
def mark_by_hand(record: Record, item: str) -> ResponseReturnValue:
    settings, shown_names = record.settings, request.args.get("names")
    if item not in hand_marked_points(settings.assignment):
        abort(404, "This assignment has no such item to mark by hand.")
    pile = Pile(g.folder.summaries(record), item, hides_names=shown_names == "hidden")
    if not pile.rows:
        abort(404, "No one has handed anything in.")

    def address(position: int | None) -> str | None:
        if position is None or not 0 <= position < len(pile.rows):
            return None
        return url_for(".mark_by_hand", item=item, answer=pile.aliases[position], names=shown_names)

    position = pile.position(request.args.get("answer", ""))
    if position is None:
        return redirect(address(pile.next_unmarked(-1) or 0) or "")
    mark = _mark(record, pile.rows[position].student.id)
    work = record.work(mark.work)
    return render(
        "mark.html",
        settings,
        item=mark.items[item],
        mark=mark,
        pile=pile,
        position=position,
        address=address,
        hides_names=shown_names == "hidden",
        code=report.code_of(mark, work),
        answer=report.answers_in(work, settings).get(item),
        writings=partial(written.texts, work.files | work.prose),
        rubric=_rubrics(record, settings)[item],
        new_key=f"added-{record.last_number + 1}",
        field=Fields(record, mark.student.id, mark.hand_in),
        shared_field=Fields(record, EVERYONE),
    )


@_page("/history")
def history(record: Record) -> str:
    count = min(max(request.args.get("count", HISTORY_A_PAGE, type=int), 1), 10**9)
    changes = list(record.changes().values())[::-1]
    return render(
        "history.html",
        record.settings,
        actions=by_action(record.recent(count)),
        describe=describer(record),
        changes=changes[:count],
        more=count * 5 if max(record.last_number, len(changes)) > count else None,
    )


@_page("/files")
def files(record: Record) -> str:
    unmarked = sum(not row.is_absent and row.score is None for row in g.folder.summaries(record))
    # changes.csv is made by the first export after a change.
    offered = {
        name: text
        for name, text in DOWNLOADS.items()
        if (record.folder / name).exists() or (name == names.CHANGES and record.changes())
    }
    return render(
        "files.html", record.settings, offered=offered, unmarked=unmarked, folder=record.folder
    )
