"""Who is in a class, and what a download says about each hand-in."""

from datetime import datetime

import msgspec


class Envelope(msgspec.Struct, kw_only=True):
    """What a download says about one hand-in, apart from its files."""

    # As the download gives them. For a Moodle team they are those of the group.
    id: str
    name: str = ""
    # The system that made the download, such as "canvas". Empty for plain folders.
    layout: str = ""
    submitted: datetime | None = None
    is_flagged_late: bool = False
    # A digest of the terms in its assignment.toml, if it has one.
    terms: str = ""
    # The name that the feedback page needs in return.zip. Empty if the system takes none.
    return_name: str = ""
    # For the student.
    notes: list[str] = []
    # For the instructor.
    warnings: list[str] = []
    # Where its name can be read in two ways, the other ids that it may mean. A roster decides.
    other_ids: list[str] = []
    # Who handed it in, where the download lists them. There are several for a team.
    submitters: "list[Student]" = []


class Student(msgspec.Struct, kw_only=True):
    """One member of the class, who is on the roster, or handed something in, or both."""

    id: str
    name: str = ""
    # Ids that stay the same all term, by their kind, such as {"email": "a@example.org"}.
    lasting_ids: dict[str, str] = {}
    team: str = ""
    # The roster's time of the student's last hand-in, which the class may not have.
    submitted: datetime | None = None
    # The new deadline that the LMS gave this student. It has no zone.
    extension: datetime | None = None
    # The line of the instructor's export that this student's mark goes into.
    roster_line: int | None = None
    # For the instructor.
    warnings: list[str] = []
    # The name of this student's pages, without the suffix. The record chooses it.
    file: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


class Attempt(msgspec.Struct, kw_only=True):
    """One hand-in, as the record keeps it."""

    number: int
    envelope: Envelope
    # The digest of its files. Hand-ins with the same files share their work and their result.
    work: str
    # The path of the download that first brought it.
    source: str
    # That download was given again, and no longer holds it.
    is_replaced: bool = False


class Seat(msgspec.Struct, kw_only=True):
    """A student, with all that they handed in."""

    student: Student
    # Oldest first.
    attempts: list[Attempt] = []
    # The attempt that is marked.
    counted: Attempt | None = None
    # For the instructor: who has the same code.
    same_code: str = ""
    # The hand-in that counts has no time, though others in the class have.
    lacks_time: bool = False
