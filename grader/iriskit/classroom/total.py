"""`iriskit total`: joins the marks folders of a term by student."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from iriskit import files
from iriskit.classroom import adjust, formats, outputs, table
from iriskit.classroom.database import RECORD_FILE
from iriskit.classroom.folder import ADJUSTMENTS, EXPORTS, is_marks_folder
from iriskit.classroom.mark import NO_SUBMISSION, Standing
from iriskit.classroom.migrate import open_record
from iriskit.classroom.outside.export import is_test_student
from iriskit.classroom.people import Student
from iriskit.errors import UserError
from iriskit.reports.feedback import number
from iriskit.reports.terminal import counted, paragraph, progress, say

# The kind of id that a plain folder gives. It may be the same as an id of any other kind.
PLAIN = "id"
MOST_LINES = 20


@dataclass(eq=False)
class Part:
    """One assignment of the term."""

    name: str
    max_score: float
    weight: float
    rows: list[Standing]


@dataclass(eq=False)
class Person:
    """One student of the term, with their row in each assignment that has them."""

    rows: list[tuple[Part, Standing]] = field(default_factory=list)
    # Why these rows can't be joined to others, if they can't.
    doubt: str = ""

    @property
    def student(self) -> Student:
        """The fullest description that any assignment has."""
        students = (row.student for _, row in self.rows)
        return max(students, key=lambda each: (len(each.lasting_ids), bool(each.name)))

    @property
    def lasting_ids(self) -> dict[str, str]:
        return {k: v for _, row in self.rows for k, v in row.student.lasting_ids.items()}


def _read_part(folder: Path, name: str) -> Part:
    with open_record(folder) as record:
        # Edits to adjustments.csv, or in nbgrader, may not have been taken in yet.
        may_be_behind = adjust.is_view_edited(record) or record.settings.nbgrader_root
        if may_be_behind and (problems := outputs.export(record).problems):
            raise UserError(problems[0])
        most = record.settings.assignment.max_score
        rows = [row for row in record.standings() if not is_test_student(row.student)]
        return Part(name, most, most, rows)


def _read_parts(folders: Sequence[Path], weights: Mapping[str, float]) -> list[Part]:
    places = [folder.resolve() for folder in folders]
    if len(set(places)) < len(places):
        raise UserError("A folder is named twice, so it would count twice.")
    is_unique = len({place.name for place in places}) == len(places)
    parts = []
    with progress("Reading", len(folders)) as advance:
        for folder, place in zip(folders, places, strict=True):
            parts.append(_read_part(folder, place.name if is_unique else str(folder)))
            advance()
    by_name = {part.name: part for part in parts}
    by_place = dict(zip(places, parts, strict=True))
    unweighted = list(parts)
    for name, weight in weights.items():
        part = by_name.get(name) or by_place.get(Path(name).resolve())
        if not part:
            raise UserError(f"--weight {name}: the folders are {', '.join(by_name)}.")
        part.weight, unweighted = weight, [each for each in unweighted if each is not part]
    if weights and unweighted:
        raise UserError(
            f"{unweighted[0].name} has no --weight. Give one for every folder, or none."
        )
    return parts


def _keys(parts: list[Part]) -> list[list[tuple[str, str]]]:
    """For each row of each part in turn, the ids that it can be joined on."""
    keys = [
        [(kind, table.plain_id(each)) for kind, each in row.student.lasting_ids.items() if each]
        for part in parts
        for row in part.rows
    ]
    kinds = defaultdict(set)
    for kind, value in (key for each in keys for key in each):
        kinds[value].add(kind)
    return [
        [
            (other, value)
            for kind, value in each
            for other in (kinds[value] if kind == PLAIN else [kind])
        ]
        for each in keys
    ]


def _join(parts: list[Part]) -> list[Person]:
    """Rows that share a lasting id are one person, unless that puts two of a class together."""
    rows, keys = [(part, row) for part in parts for row in part.rows], _keys(parts)
    having = defaultdict(list)
    for index, each in enumerate(keys):
        for key in each:
            having[key].append(index)
    people, seen = [], set()
    for start in range(len(rows)):
        if start in seen:
            continue
        linked = [start]
        seen.add(start)
        for index in linked:
            others = {other for key in keys[index] for other in having.pop(key, ())} - seen
            seen |= others
            linked += sorted(others)
        group = [rows[index] for index in sorted(linked)]
        if len(parts) > 1 and not keys[start]:
            people.append(Person(group, "it has no id that lasts; grade it with --gradebook"))
        elif len({part for part, _ in group}) < len(group):
            people += [Person([row], "another student has one of its ids") for row in group]
        else:
            people.append(Person(group))
    return people


def _kinds_of(part: Part) -> set[str]:
    return {kind for row in part.rows for kind in row.student.lasting_ids}


def _total(shares: dict[Part, float], drop: int) -> tuple[float, list[Part]]:
    """The weighted percentage, and what was dropped. Of equal marks, the weightier one goes."""
    dropped = sorted(shares, key=lambda part: (shares[part], -part.weight))[:drop]
    kept = [part for part in shares if part not in dropped]
    weighted = sum(shares[part] * part.weight for part in kept)
    return 100 * weighted / sum(part.weight for part in kept), dropped


class _Term:
    """The joined class."""

    def __init__(self, parts: list[Part], drop: int) -> None:
        self.parts, self.drop, self.people = parts, drop, _join(parts)
        self._kinds = {part: _kinds_of(part) for part in parts}
        # For each part, the other parts with which it shares a student.
        self._linked: dict[Part, set[Part]] = {part: set() for part in parts}
        self._in_doubt = {person.rows[0][0] for person in self.people if person.doubt}
        for person in self.people:
            for part, _ in person.rows:
                self._linked[part].update(other for other, _ in person.rows if other is not part)

    def _is_surely_absent(self, person: Person, part: Part) -> bool:
        """Otherwise the person may be there under an id that can't be recognised."""
        has_same_kind = not self._kinds[part].isdisjoint(person.lasting_ids)
        is_linked = any(other in self._linked[part] for other, _ in person.rows)
        return part not in self._in_doubt and (has_same_kind or is_linked)

    def outcome(self, person: Person) -> tuple[float | None, list[Part], str]:
        """The total if there is one, the parts that were dropped, and a note."""
        rows = dict(person.rows)
        if person.doubt:
            return None, [], f"Can't be joined: in {person.rows[0][0].name}, {person.doubt}."
        shares, missed, obstacles = {}, [], []
        for part in self.parts:
            row = rows.get(part)
            if row and row.score is not None:
                shares[part] = row.score / part.max_score
            elif row and row.status != NO_SUBMISSION:
                obstacles.append(f"No mark yet in {part.name} ({row.status}).")
            elif row or self._is_surely_absent(person, part):
                shares[part] = 0.0
                missed.append(part.name)
            else:
                obstacles.append(
                    f"Can't be joined to {part.name}, which may know them by another id."
                )
        if obstacles:
            return None, [], " ".join(obstacles)
        note = f"Nothing handed in, so 0: {', '.join(missed)}." if missed else ""
        return *_total(shares, self.drop), note


def total(folders: Sequence[Path], out: Path, weights: Mapping[str, float], drop: int) -> None:
    if drop >= len(folders):
        raise UserError(
            f"--drop-lowest {drop} would leave none of {counted(len(folders), 'folder')}."
        )
    if is_marks_folder(out.parent) and out.name in (*EXPORTS, ADJUSTMENTS, RECORD_FILE):
        raise UserError(f"{out} is a file of a marks folder. Choose another name with --out.")
    term = _Term(_read_parts(folders, weights), drop)
    kinds = list(
        dict.fromkeys(
            k for person in term.people for k in person.lasting_ids if k not in (PLAIN, "name")
        )
    )
    headings = [formats.text_cell(each) for each in (*kinds, *(part.name for part in term.parts))]
    rows, unfinished = [["id", "name", *headings, "total", "dropped", "note"]], []
    for person in term.people:
        percent, dropped, note = term.outcome(person)
        student, ids = person.student, person.lasting_ids
        scores = {part: row.score for part, row in person.rows}
        # A Moodle participant id belongs to one assignment, so a lasting id takes its place.
        lasting = [value for kind, value in ids.items() if kind != "name"]
        used = Counter(row.student.id for _, row in person.rows if row.student.id in lasting)
        shown = used.most_common(1)[0][0] if used else next(iter(lasting), student.id)
        words = [shown, student.name, *(ids.get(kind, "") for kind in kinds)]
        rows.append(
            [
                *map(formats.text_cell, words),
                *(formats.number_cell(scores.get(part)) for part in term.parts),
                formats.number_cell(percent),
                formats.text_cell(", ".join(part.name for part in dropped)),
                formats.text_cell(note),
            ]
        )
        if percent is None:
            unfinished.append(f"{student.label}: {note}")
    content = formats.csv_file(rows)
    if out.is_file() and out.read_bytes() != content:
        say(f"The earlier {out.name} is kept as {files.back_up(out, out.parent)}")
    files.write(out, content)
    _show(term, unfinished, out)


def _show(term: _Term, unfinished: list[str], out: Path) -> None:
    all_weights = sum(part.weight for part in term.parts)
    width = max(len(part.name) for part in term.parts)
    for part in term.parts:
        weight = number(100 * part.weight / all_weights)
        say(f"{part.name:{width}}  out of {number(part.max_score)}, with a weight of {weight}%")
    dropped = f", without each one's lowest {term.drop}" if term.drop else ""
    complete = len(term.people) - len(unfinished)
    say(f"Totals for {counted(complete, 'student')}, as percentages{dropped}: {out}", "bold")
    if unfinished:
        say(f"No total for {len(unfinished):,}:", "yellow")
    for line in unfinished[:MOST_LINES]:
        paragraph(line, "yellow")
    if more := unfinished[MOST_LINES:]:
        say(f"The column `note` tells of {len(more):,} more.", "yellow")
