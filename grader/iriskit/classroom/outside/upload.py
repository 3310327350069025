"""Fills in a copy of the instructor's export, for Canvas or Moodle to import."""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from iriskit.classroom import table
from iriskit.classroom.mark import Standing
from iriskit.classroom.outside.export import Export
from iriskit.classroom.outside.names import MOODLE
from iriskit.reports.feedback import number

WITH_DECIMALS = re.compile(r"\d+[.,]\d+")
PLAIN_NUMBER = re.compile(r"\d+([.,]\d\d?)?")


@dataclass
class Past:
    """The marks and comments that a student has had, and that an earlier upload may have held."""

    scores: list[float] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)


def _decimal_mark(export: Export) -> str:
    """That of the export's own numbers. With none, a semicolon suggests a decimal comma."""
    for _, cells in export.sheet.body():
        for text in cells[export.mark_column :]:
            if WITH_DECIMALS.fullmatch(text.strip()):
                return "," if "," in text else "."
    return "," if export.sheet.separator == ";" else "."


def _as_html(comment: str) -> str:
    """Moodle reads a comment as HTML, so a character's code can keep it from being a formula."""
    text = "<br>".join(html.escape(comment.strip(), quote=False).splitlines())
    return f"&#{ord(text[0])};{text[1:]}" if table.is_formula(text) else text


def _safe_cells(export: Export, cells: list[str]) -> list[str]:
    width = len(export.sheet.header)
    padded = (cells + [""] * width)[:width]
    return [
        text if column in export.read_back_columns else table.as_text(text)
        for column, text in enumerate(padded)
    ]


def _scaled(export: Export, score: float, max_score: float) -> float:
    return round(score * export.maximum / max_score, 2)


def _take_back_comment(export: Export, cells: list[str], past: Past) -> str:
    """Empties a cell that holds only comments of ours. Says what it found, if anything."""
    if export.comment_column is None:
        return ""
    # Moodle may give a comment back with other tags and spaces, or with none.
    text = html.unescape(re.sub(r"</?(br|p|div)\b[^<>]*>", "", cells[export.comment_column]))
    rest = found = "".join(text.split())
    for comment in sorted(past.comments, key=len, reverse=True):
        rest = rest.replace("".join(comment.split()), "")
    if rest == found:
        return ""
    if rest:
        return "the comment in Moodle holds one that you withdrew, with other text. Edit it there."
    cells[export.comment_column] = ""
    return "this upload removes a comment that you withdrew."


def _take_back_mark(export: Export, cells: list[str], past: Past, max_score: float) -> str:
    """Empties a cell that holds a mark of ours, and says what the instructor must do."""
    ours = {_scaled(export, score, max_score) for score in past.scores}
    if export.system == MOODLE:
        ours = {min(each, export.maximum) for each in ours}
    text = table.cell(cells, export.mark_column)
    if not PLAIN_NUMBER.fullmatch(text) or table.number(text) not in ours:
        return "the earlier mark is withdrawn. If you uploaded it, delete it in the LMS by hand."
    cells[export.mark_column] = ""
    if export.system == MOODLE:
        return f"the mark {text} is withdrawn. Moodle skips an empty grade, so delete it there."
    return f"the mark {text} is withdrawn. After the import, check that Canvas has removed it."


def fill(
    export: Export,
    marks: Iterable[Standing],
    max_score: float,
    pasts: Mapping[str, Past] | None = None,
) -> tuple[bytes, list[str]]:
    """The export with the marks in it, scaled to its maximum, and remarks on what was left out.

    `pasts` are by the students' ids. The export may hold an earlier upload of ours.
    """
    by_line, unlisted = {}, []
    for each in marks:
        if each.student.roster_line is None:
            unlisted.append(f"{each.student.label} has no row in the gradebook.")
        else:
            by_line[each.student.roster_line] = each
    filled = {line: _safe_cells(export, cells) for line, cells in export.sheet.body()}
    decimal_mark, withdrawals, remarks = _decimal_mark(export), [], []
    for row in export.rows:
        mark, cells = by_line.get(row.line), filled[row.line]
        who = ", ".join(filter(None, [row.name, row.ids[export.own_id_kind]]))
        where = f"Gradebook, line {row.line} ({who})"
        past = (pasts or {}).get(mark.student.id, Past()) if mark else Past()
        if mark and not mark.comment and (told := _take_back_comment(export, cells, past)):
            withdrawals.append(f"{where}: {told}")
        if table.cell(cells, export.mark_column).upper() == "EX":
            remarks.append(f"{where}: excused; left as it was.")
        elif mark and mark.score is None and past.scores:
            withdrawals.append(f"{where}: {_take_back_mark(export, cells, past, max_score)}")
        elif mark is None or mark.score is None:
            remarks.append(f"{where}: {mark.status if mark else 'no submission'}; left as it was.")
        else:
            scaled = _scaled(export, mark.score, max_score)
            if export.system == MOODLE and scaled > export.maximum:
                scaled = export.maximum
                remarks.append(f"{where}: cut to {number(scaled)}, since Moodle takes no more.")
            cells[export.mark_column] = number(scaled).replace(".", decimal_mark)
            if export.comment_column is not None and mark.comment:
                cells[export.comment_column] = _as_html(mark.comment)
    has_comments = any(mark.comment for mark in by_line.values())
    if export.system == MOODLE and export.comment_column is None and has_comments:
        remarks.append("The worksheet has no column for feedback comments, so yours are not in it.")
    # Neither system takes a title above the header, so none is written.
    content = export.sheet.encode([export.sheet.header, *filled.values()])
    return content, withdrawals + remarks + unlisted
