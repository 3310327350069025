"""Joins hand-ins to the students of an export. Where it is not sure, it keeps them apart."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from iriskit.classroom import table
from iriskit.classroom.outside import dates
from iriskit.classroom.outside.export import CANVAS_ID, EXTENSION, PARTICIPANT_ID, Export, Row
from iriskit.classroom.outside.names import CANVAS, MOODLE
from iriskit.classroom.people import Envelope, Student

# What Moodle drops from a name to make a folder's name of it. It first turns & into &amp;.
NOT_IN_MOODLE_FOLDERS = re.compile(r"""amp;|[&<>"`|':\\/*?]""")
# A shorter number may well be someone else's id of another kind.
DIGITS_OF_A_SURE_ID = 5

# A student, with the places of that student's envelopes in the list that was given.
Enrolled = tuple[Student, list[int]]


def _as_in_moodle_folder(name: str) -> str:
    plain = NOT_IN_MOODLE_FOLDERS.sub("", unicodedata.normalize("NFKC", name))
    return " ".join(plain.replace("_", " ").casefold().split())


def _is_same_name(one: str, other: str) -> bool:
    """In any order, and perhaps with more words in one of them."""
    words = [set(re.findall(r"\w+", _as_in_moodle_folder(name))) for name in (one, other)]
    return words[0] <= words[1] or words[1] <= words[0]


def _submitters(envelope: Envelope) -> list[Student]:
    """Who handed it in, as far as the download tells."""
    if envelope.submitters:
        return [replace(each, warnings=[]) for each in envelope.submitters]
    lasting_ids = {"id": envelope.id}
    if envelope.layout == MOODLE:
        lasting_ids = {}
    elif envelope.layout == CANVAS:
        # The ids of anonymous marking, which come with no name, belong to one assignment.
        lasting_ids = {CANVAS_ID: envelope.id} if envelope.name else {}
    return [Student(id=envelope.id, name=envelope.name, lasting_ids=lasting_ids)]


class _Sender:
    """Someone whom the downloads know under one id, or a Moodle team."""

    def __init__(self, student: Student, envelope: Envelope) -> None:
        self.student = student
        self.layout = envelope.layout
        self.other_ids = envelope.other_ids
        self.places: list[int] = []


def _senders(envelopes: Sequence[Envelope]) -> list[_Sender]:
    by_id: dict[str, list[_Sender]] = defaultdict(list)
    senders = []
    for place, envelope in enumerate(envelopes):
        for student in _submitters(envelope):
            # Moodle numbers groups and participants apart, so there a number alone is not enough.
            same = [
                each
                for each in by_id[student.id]
                if MOODLE not in (envelope.layout, each.layout)
                or _is_same_name(each.student.name, student.name)
            ]
            sender = same[0] if same else _Sender(student, envelope)
            if not same:
                by_id[student.id].append(sender)
                senders.append(sender)
            sender.student.name = student.name or sender.student.name
            sender.student.lasting_ids = sender.student.lasting_ids | student.lasting_ids
            sender.places.append(place)
    return senders


class _Roster:
    """Finds the rows of an export that belong to a sender."""

    def __init__(self, export: Export, senders: list[_Sender]) -> None:
        self.export = export
        self._rows: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in export.rows:
            for kind, each in row.ids.items():
                self._rows[kind][table.plain_id(each)].append(row)
        native = [sender for sender in senders if sender.layout == export.system]
        foreign = [sender for sender in senders if sender.layout != export.system]
        self._spellings = Counter(table.plain_id(sender.student.id) for sender in foreign)
        # The kind of id by which the hand-ins are named.
        self.kind, self.has_own_download = export.own_id_kind, bool(native)
        if not native and export.rows:
            self.kind = max(
                self._rows, key=lambda kind: len(self._rows[kind].keys() & self._spellings)
            )
        self._team_column, self._teams = self._find_teams(native)
        self._team_uses = Counter(_as_in_moodle_folder(each.student.name) for each in native)
        agreements = Counter(self._name_agrees(each) for each in native if self._own_row(each))
        self._most_names_agree = agreements[True] >= agreements[False]

    def _find_teams(self, senders: list[_Sender]) -> tuple[int | None, dict[str, list[Row]]]:
        names = {_as_in_moodle_folder(sender.student.name) for sender in senders}
        for column in self.export.group_columns:
            teams = defaultdict(list)
            for row in self.export.rows:
                teams[_as_in_moodle_folder(table.cell(row.cells, column))].append(row)
            teams.pop("", None)
            if names & teams.keys():
                return column, dict(teams)
        return None, {}

    def team_of(self, row: Row) -> str:
        return table.cell(row.cells, self._team_column)

    def extension_of(self, row: Row) -> datetime | None:
        """As in Moodle, a granted extension comes before an override. Raises ValueError."""
        # Students can edit the cells before the status, and only the team comes after it.
        columns = [each for each in self.export.status_columns if each != self._team_column]
        found = EXTENSION.search(table.cell(row.cells, max(columns, default=None)))
        time = found[1] if found else table.cell(row.cells, self.export.due_column)
        return dates.local_time(time) if time.strip("'-") else None

    def _row(self, kind: str, student_id: str) -> Row | None:
        rows = self._rows.get(kind, {}).get(table.plain_id(student_id), [])
        return rows[0] if len(rows) == 1 else None

    def _own_row(self, sender: _Sender) -> Row | None:
        return self._row(self.export.own_id_kind, sender.student.id)

    def _name_agrees(self, sender: _Sender) -> bool:
        row = self._own_row(sender)
        if row is None:
            return False
        if not row.name:
            return not self._teams
        # With anonymous marking, a folder has Moodle's word for a participant in place of a name.
        return any(_is_same_name(sender.student.name, name) for name in (row.name, row.cells[0]))

    def _moodle_rows(self, sender: _Sender) -> list[Row]:
        """The number of a team's folder is the group's, and may be a stranger's participant id."""
        student = sender.student
        name, row = _as_in_moodle_folder(student.name), self._own_row(sender)
        if members := self._teams.get(name):
            if self._team_uses[name] == 1 and len({self.team_of(each) for each in members}) == 1:
                return members
            student.warnings.append(
                f"Several groups are called {student.name}, so no member got this mark."
            )
            return []
        if row is None or self._name_agrees(sender):
            return [row] if row else []
        if not self._teams and self._most_names_agree:
            student.warnings.append(f"The download calls this participant {student.name}.")
            return [row]
        student.warnings.append(
            f"The worksheet has no group {student.name}, and its participant {student.id} is "
            f"{row.name}, so no one got this mark. Is the worksheet of this assignment?"
        )
        return []

    def _canvas_rows(self, sender: _Sender) -> list[Row]:
        student = sender.student
        row = self._own_row(sender)
        others = [found for each in sender.other_ids if (found := self._row(CANVAS_ID, each))]
        if row and others:
            student.warnings.append(f"Its file's name could also mean {others[0].name}.")
        elif others:
            row, student.id = others[0], others[0].ids[CANVAS_ID]
        return [row] if row else []

    def _rows_by_any_id(self, sender: _Sender) -> list[Row]:
        student = sender.student
        # The ids that one system gives mean nothing to another.
        if sender.layout in (CANVAS, MOODLE):
            return []
        if row := self._row(self.kind, student.id):
            is_only = self._spellings[table.plain_id(student.id)] == 1
            return [row] if is_only or row.ids[self.kind] == student.id else []
        ids = [student.id, *student.lasting_ids.values(), *sender.other_ids]
        sure_ids = [
            each for each in ids if not each.isdecimal() or len(each) >= DIGITS_OF_A_SURE_ID
        ]
        rows = {
            found.line: found
            for kind in self._rows
            for each in sure_ids
            if (found := self._row(kind, each))
        }
        is_sure = len(rows) == 1 and self._spellings[table.plain_id(student.id)] == 1
        return list(rows.values()) if is_sure else []

    def rows_of(self, sender: _Sender) -> list[Row]:
        if sender.layout != self.export.system:
            return self._rows_by_any_id(sender)
        return self._moodle_rows(sender) if sender.layout == MOODLE else self._canvas_rows(sender)

    def is_team(self, sender: _Sender) -> bool:
        return sender.layout == MOODLE and _as_in_moodle_folder(sender.student.name) in self._teams


def _listed_student(roster: _Roster, row: Row, is_name_unique: bool) -> Student:
    lasting_ids = {kind: each for kind, each in row.ids.items() if kind != PARTICIPANT_ID}
    if not lasting_ids and row.name and is_name_unique:
        # A site may keep every id out of its worksheets.
        lasting_ids = {"name": row.name}
    student = Student(
        id=row.ids.get(roster.kind) or row.ids[roster.export.own_id_kind],
        name=row.name,
        lasting_ids=lasting_ids,
        team=roster.team_of(row),
        roster_line=row.line,
    )
    time = table.cell(row.cells, roster.export.time_column)
    if time.strip("'-"):
        try:
            student.submitted = dates.local_time(time)
        except ValueError as reason:
            student.warnings.append(
                f"The worksheet's time {time!r} can't be read, so it is not used: {reason}. "
                "Download the worksheet again, in English, and don't save it from a spreadsheet."
            )
    try:
        student.extension = roster.extension_of(row)
    except ValueError as reason:
        student.warnings.append(
            f"The worksheet's extension can't be read: {reason}. Give it with --adjust."
        )
    return student


def _joined(senders: list[_Sender], export: Export) -> list[Enrolled]:
    roster, name_uses = _Roster(export, senders), Counter(row.name for row in export.rows)
    listed: dict[int, Enrolled] = {
        row.line: (_listed_student(roster, row, name_uses[row.name] == 1), [])
        for row in export.rows
    }
    unlisted = []
    for sender in senders:
        rows = roster.rows_of(sender)
        if not rows:
            unlisted.append((sender.student, sender.places))
        for row in rows:
            student, places = listed[row.line]
            if not roster.is_team(sender):
                # Beside the LMS's download, work that came by mail goes under the LMS's id too.
                is_by_mail = roster.has_own_download and sender.layout != export.system
                if not (places or is_by_mail):
                    student.id = sender.student.id
                student.name = student.name or sender.student.name
                student.team = student.team or sender.student.team
                student.lasting_ids = sender.student.lasting_ids | student.lasting_ids
            student.warnings += sender.student.warnings
            places += sender.places
    return [*listed.values(), *unlisted]


def _make_ids_unique(students: list[Student]) -> None:
    """The first keeps the id. That is a student of the roster, if there is one."""
    taken: set[str] = set()
    for student in students:
        if student.id in taken:
            shared, number = student.id, 1
            student.warnings.append(f"Someone else has the id {shared} too.")
            student.id = f"{shared}-{student.name}" if student.name else shared
            while student.id in taken:
                number += 1
                student.id = f"{shared} ({number})"
        taken.add(student.id)


def enrol(envelopes: Sequence[Envelope], export: Export | None) -> tuple[list[Enrolled], list[str]]:
    """Every student, with the envelopes that are theirs, and remarks for the instructor.

    Each envelope is under at least one student, and a team's is under each of its members.
    """
    senders = _senders(envelopes)
    enrolled = _joined(senders, export) if export else [(s.student, s.places) for s in senders]
    _make_ids_unique([student for student, _ in enrolled])
    remarks = []
    if export and senders and not any(places and s.roster_line for s, places in enrolled):
        remarks.append(
            f"No hand-in belongs to anyone in {export.sheet.name}. Is it the right export?"
        )
    return [(student, sorted(places)) for student, places in enrolled], remarks
