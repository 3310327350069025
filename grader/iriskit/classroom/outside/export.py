"""Reads the instructor's own export: a Canvas gradebook, or a Moodle grading worksheet."""

import itertools
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from iriskit.classroom import table
from iriskit.classroom.outside.names import CANVAS, MOODLE
from iriskit.classroom.people import Student
from iriskit.classroom.table import Table, cell
from iriskit.errors import UserError

# Kinds of id. Moodle numbers its participants again for each assignment; the others last a term.
CANVAS_ID, PARTICIPANT_ID, EMAIL = "canvas id", "participant", "email"
CANVAS_IDS = {"id": CANVAS_ID, "sis user id": "sis user id", "sis login id": "sis login id"}
CANVAS_NAMES = ("student", "lastname", "firstname")
MOODLE_IDS = {"id number": "id number", "username": "username", "email address": EMAIL}
# Moodle's first cell, in any language: "Participant 1234", "Teilnehmer/in1234".
PARTICIPANT = re.compile(r"[^\d,;\t|]+(\d+)")
NUMBER = re.compile(r"\d+([.,]\d+)*")
ID_NUMBER = re.compile(r"[A-Za-z]{0,3}\d{4,}")
TIME_OR_DASH = re.compile(r"'?-|(?=.*\d[:.h ]\d\d).*\d{4}.*|.*\d:\d\d.*")
# What Moodle adds to the status of a student with an extension, in any language: words, a colon
# and a time, as in "Extension granted until: Friday, 5 March 2027, 11:59 PM".
EXTENSION = re.compile(r"(?<!\d)[:：]([^:：]{0,60}\d{4}[^:：]{0,30}\d[:h]\d\d[^-\n]{0,10})")


@dataclass(frozen=True)
class Row:
    """One student's row of an export."""

    line: int
    cells: list[str]
    name: str
    # By kind. The system's own id comes first.
    ids: dict[str, str]


@dataclass
class Export:
    """An export, with the meaning of its columns."""

    sheet: Table
    system: str
    rows: list[Row]
    mark_column: int
    maximum: float
    # The cells of these columns must stay exactly as they are, since the system reads them back.
    read_back_columns: set[int]
    comment_column: int | None = None
    time_column: int | None = None
    # Each student's own deadline. Moodle writes it only for an assignment that has overrides.
    due_column: int | None = None
    # Where the headings are in another language, each of these may be any of several columns.
    group_columns: list[int] = field(default_factory=list)
    status_columns: list[int] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return self.sheet.header[self.mark_column].strip()

    @property
    def own_id_kind(self) -> str:
        return CANVAS_ID if self.system == CANVAS else PARTICIPANT_ID


def is_test_student(student: Student) -> bool:
    """Canvas adds this student to a course when a teacher opens Student View."""
    ids = student.lasting_ids
    has_name = student.name in ("Student, Test", "Test Student")
    return has_name and CANVAS_ID in ids and "sis user id" not in ids


def _is_canvas(headings: list[str]) -> bool:
    return "id" in headings and bool({"student", "lastname"} & set(headings))


def _maximum_column(rows: list[list[str]]) -> int | None:
    """Moodle's is the last column that has the same number in most rows."""
    for column in reversed(range(2, max(map(len, rows)))):
        ((value, count),) = Counter(cell(row, column) for row in rows).most_common(1)
        if NUMBER.fullmatch(value) and count > len(rows) / 2:
            return column
    return None


def _find_header(rows: list[list[str]]) -> int | None:
    filled = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
    for index in filled:
        headings = table.tidy(rows[index])
        if _is_canvas(headings) or {"identifier", "grade"} <= set(headings):
            return index
    # A worksheet in another language: the header is the last full row above the participants.
    full = [index for index in filled if len(rows[index]) > 3 and cell(rows[index], 0)]
    participants = [index for index in full if PARTICIPANT.fullmatch(cell(rows[index], 0))]
    for above, index in itertools.pairwise(full):
        is_header = all(map(str.strip, rows[above][:4])) and above not in participants
        if is_header and index in participants:
            below = [rows[each] for each in participants if each >= index]
            return above if _maximum_column(below) else None
    return None


def _title_words(text: str) -> str:
    """With a space at each end, so that "week 1" is not found in "week 10"."""
    without_id = re.sub(r" \(\d+\)$", "", text.strip())
    return " " + " ".join(re.findall(r"[^\W\d_]+|\d+", without_id.casefold())) + " "


def _named(sheet: Table, candidates: Sequence[int], title: str) -> list[int]:
    """The columns that have exactly this title, or else those that have it as a part."""
    headings = {column: sheet.header[column] for column in candidates}
    whole = [i for i, text in headings.items() if table.tidy([text]) == table.tidy([title])]
    same = [i for i, text in headings.items() if _title_words(text) == _title_words(title)]
    return (
        whole
        or same
        or [i for i, text in headings.items() if _title_words(title) in _title_words(text)]
    )


def _ask_for_column(sheet: Table, candidates: Sequence[int], reason: str = "") -> UserError:
    choices = "; ".join(sheet.header[i].strip() for i in candidates) or "it has no assignment"
    return UserError(f"{reason}Say with --column which column of {sheet.name} to fill: {choices}.")


def _wanted_column(sheet: Table, candidates: Sequence[int], wanted: str) -> int:
    part = table.tidy([wanted])[0]
    fitting = _named(sheet, candidates, wanted) or [
        i for i in candidates if part in sheet.headings[i] and not part[-1:].isdigit()
    ]
    if len(fitting) != 1:
        count = "Several columns are" if fitting else "No column is"
        raise _ask_for_column(sheet, candidates, f"{count} called {wanted}. ")
    return fitting[0]


def _likely_column(
    sheet: Table, candidates: list[int], rows: list[Row], titles: Sequence[str]
) -> int:
    """A column that has marks is taken only if it has the assignment's own title."""
    titles = [title for title in titles if title]
    if titles and len(own := _named(sheet, candidates, titles[0])) == 1:
        return own[0]
    named = (_named(sheet, candidates, title) for title in titles)
    fitting = next(filter(None, named), candidates)
    if len(fitting) != 1:
        raise _ask_for_column(sheet, candidates)
    if any(cell(row.cells, fitting[0]).upper() not in ("", "EX", "N/A") for row in rows):
        reason = f"The column {sheet.header[fitting[0]].strip()} has marks already. "
        raise _ask_for_column(sheet, candidates, reason)
    return fitting[0]


def _maximum(sheet: Table, line: int, text: str) -> float:
    try:
        if (maximum := table.number(text)) > 0:
            return maximum
    except ValueError:
        pass
    raise sheet.refusal(line, f"The maximum is {text!r}, and not a number above 0.")


def _ids(cells: list[str], columns: dict[str, int]) -> dict[str, str]:
    ids = {kind: cell(cells, column).removeprefix("'") for kind, column in columns.items()}
    # A spreadsheet may have made 12.0 of 12.
    return {kind: re.sub(r"^(\d+)[.,]0+$", r"\1", each) for kind, each in ids.items() if each}


def _canvas(sheet: Table, wanted: str | None, titles: Sequence[str]) -> Export:
    headings = sheet.headings
    id_columns = {
        kind: headings.index(name) for name, kind in CANVAS_IDS.items() if name in headings
    }
    name_columns = [headings.index(name) for name in CANVAS_NAMES if name in headings]
    rows, points = [], None
    for line, cells in sheet.body():
        ids, name = _ids(cells, id_columns), ", ".join(cell(cells, i) for i in name_columns)
        if CANVAS_ID in ids:
            if re.fullmatch(r"[\d.,]+E\+\d+", ids[CANVAS_ID], re.IGNORECASE):
                reason = f"A spreadsheet rounded the ID to {ids[CANVAS_ID]}. Export the file again."
                raise sheet.refusal(line, reason)
            rows.append(Row(line, cells, name, ids))
        elif ids:
            raise sheet.refusal(line, "This student has no ID.")
        elif points is None and any(NUMBER.fullmatch(text.strip()) for text in cells):
            # The rows with no id are the posting policy and the points. Only one has numbers.
            points = (line, cells)
    if points is None:
        raise UserError(f"{sheet.name} has no Points Possible row, so the maximum is unknown.")
    candidates = [i for i in range(len(headings)) if re.match(r"\d", cell(points[1], i))]
    if wanted:
        column = _wanted_column(sheet, candidates, wanted)
    else:
        column = _likely_column(sheet, candidates, rows, titles)
    maximum = _maximum(sheet, points[0], cell(points[1], column))
    only_shown = (*CANVAS_NAMES, "section")
    read_back = {index for index, heading in enumerate(headings) if heading not in only_shown}
    return Export(sheet, CANVAS, rows, column, maximum, read_back)


def _due_column(rows: list[list[str]], grade_column: int) -> int | None:
    """The middle one of three columns of times: opening, deadline and cut-off."""

    def has_only_times(column: int) -> bool:
        texts = filter(None, (cell(row, column)[:200] for row in rows))
        return all(TIME_OR_DASH.fullmatch(text) and not EXTENSION.search(text) for text in texts)

    for column in range(3, grade_column - 1):
        # A student can type a time into a field of their profile, but not into everyone's.
        is_filled = sum(bool(cell(row, column)) for row in rows) > len(rows) / 2
        if is_filled and all(map(has_only_times, (column - 1, column, column + 1))):
            return column
    return None


def _translated_columns(sheet: Table, rows: list[list[str]]) -> dict[str, int]:
    """The columns of a worksheet in another language, under their English headings.

    Moodle's order is fixed: id, name, the site's own ids, status, three dates, group, grade,
    maximum, the time of the submission, that of the grade, and comments. Not every sheet has all.
    """
    maximum = _maximum_column(rows)
    if maximum is None:
        raise UserError(f"{sheet.name} has no column with the same maximum grade in every row.")
    columns = {"identifier": 0, "grade": maximum - 1, "maximum grade": maximum}
    # With anonymous marking there is only the status between the id and the grade.
    has_names = maximum > 3 or maximum == len(sheet.header) - 2
    if due := _due_column(rows, maximum - 1):
        columns["due date"], columns["status"] = due, due - 2
        has_names = columns["status"] > 1
    if has_names:
        columns["full name"] = 1
    for column in range(2, maximum - 1):
        values = [cell(row, column) for row in rows if cell(row, column)]
        if values and all("@" in value for value in values):
            columns["email address"] = column
        elif values and len(set(values)) == len(rows) and all(map(ID_NUMBER.fullmatch, values)):
            columns["id number"] = column
    stamps = [
        column
        for column in range(maximum + 1, len(sheet.header))
        if all(TIME_OR_DASH.fullmatch(cell(row, column)[:100]) for row in rows)
    ]
    if len(stamps) > 1:
        columns["last modified (submission)"] = stamps[0]
    if stamps:
        columns["last modified (grade)"] = stamps[-1]
        if stamps[-1] == len(sheet.header) - 2:
            columns["feedback comments"] = stamps[-1] + 1
    return columns


def _moodle(sheet: Table, wanted: str | None) -> Export:
    body, is_english = sheet.body(), {"identifier", "grade"} <= set(sheet.headings)
    if not body:
        raise UserError(f"{sheet.name} has no students.")
    id_column = sheet.headings.index("identifier") if is_english else 0
    participants = []
    for line, cells in body:
        found = re.fullmatch(r"\D*(\d+)", cell(cells, id_column))
        if not found:
            raise sheet.refusal(line, f"{cell(cells, id_column)!r} is no participant's identifier.")
        participants.append(found[1])
    if is_english:
        columns = {heading: sheet.headings.index(heading) for heading in sheet.headings}
        groups, statuses = ([columns[h]] if h in columns else [] for h in ("group", "status"))
    else:
        columns = _translated_columns(sheet, [cells for _, cells in body])
        groups = list(range(2, columns["grade"]))
        statuses = groups if "full name" in columns else [1]
        if "status" in columns:
            statuses = [columns["status"]]
    if "maximum grade" not in columns:
        raise UserError(
            f"{sheet.name} has no Maximum Grade. In Moodle, grade by points, not by a scale."
        )
    id_columns = {kind: columns[name] for name, kind in MOODLE_IDS.items() if name in columns}
    rows = [
        Row(
            line,
            cells,
            cell(cells, columns.get("full name")),
            {PARTICIPANT_ID: number} | _ids(cells, id_columns),
        )
        for (line, cells), number in zip(body, participants, strict=True)
    ]
    maxima = [_maximum(sheet, row.line, cell(row.cells, columns["maximum grade"])) for row in rows]
    mark_column = columns["grade"]
    if wanted:
        mark_column = _wanted_column(sheet, range(len(sheet.header)), wanted)
    read_back = ("identifier", "grade", "last modified (grade)", "feedback comments")
    return Export(
        sheet,
        MOODLE,
        rows,
        mark_column,
        statistics.mode(maxima),
        {columns[name] for name in read_back if name in columns},
        columns.get("feedback comments"),
        columns.get("last modified (submission)"),
        columns.get("due date"),
        groups,
        statuses,
    )


def read(
    content: bytes,
    name: str,
    column: str | None = None,
    encoding: str | None = None,
    titles: Sequence[str] = (),
) -> Export:
    """`titles` are what the column to fill may be called, with the assignment's own title first."""
    wanted = "Canvas's Student and ID, or a Moodle worksheet's columns in Moodle's order"
    sheet = table.parse(content, name, _find_header, wanted, encoding, is_typed=False)
    width = max(index for index, heading in enumerate(sheet.header) if heading.strip()) + 1
    # Some programs end every row with a separator. One row that is longer has been split wrongly.
    lengths = [len(cells) for _, cells in sheet.body()]
    longest = max(len(sheet.header), statistics.median_low(lengths or [0]))
    del sheet.header[width:]
    for line, cells in sheet.body():
        if len(cells) > longest or any(map(str.strip, cells[width:])):
            reason = (
                f"It has more cells than the header. Quote any cell with a {sheet.separator!r}."
            )
            raise sheet.refusal(line, reason)
    export = (
        _canvas(sheet, column, titles) if _is_canvas(sheet.headings) else _moodle(sheet, column)
    )
    first_lines: dict[str, int] = {}
    for row in export.rows:
        own_id = row.ids[export.own_id_kind]
        if first_lines.setdefault(own_id, row.line) != row.line:
            raise sheet.refusal(row.line, f"Line {first_lines[own_id]} has the id {own_id} too.")
    return export
