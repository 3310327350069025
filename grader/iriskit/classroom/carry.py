"""Keeps decisions attached to the right student and the right points when those change."""

from collections import defaultdict

from msgspec.structs import replace

from iriskit.classroom.decisions import (
    EVERYONE,
    Decision,
    Kind,
    RubricItem,
    Slot,
    hand_marked_points,
    item_points,
)
from iriskit.classroom.directory import Directory
from iriskit.classroom.downloads import OLD_FOLDER
from iriskit.classroom.people import Seat
from iriskit.classroom.record import COURSE, Edit, Record
from iriskit.classroom.settings import Settings


def _owners(seats: list[Seat]) -> dict[int, list[str]]:
    """By the number of each hand-in."""
    owners = defaultdict(list)
    for seat in seats:
        for attempt in seat.attempts:
            owners[attempt.number].append(seat.student.id)
    return owners


def _move(record: Record, moves: list[tuple[Decision, list[str]]]) -> None:
    """All leave before any arrives, because one student's old id may be another's new one."""
    for decision, students in moves:
        if decision.slot.student not in students:
            record.append(replace(decision, value=None))
    for decision, students in sorted(moves, key=lambda move: move[0].number):
        for student in students:
            if student != decision.slot.student:
                record.append(replace(decision, slot=replace(decision.slot, student=student)))


def _follow_hand_ins(
    record: Record, before: dict[int, list[str]], after: dict[int, list[str]]
) -> None:
    """A decision on a hand-in goes to that hand-in's new owners, if it had only one before."""
    moves = []
    for number, owners in before.items():
        if len(owners) == 1 and after.get(number, owners) != owners:
            decisions = record.decisions(owners[0])
            moves += [(each, after[number]) for each in decisions if each.hand_in == number]
    _move(record, moves)


def _without_later(record: Record, decision: Decision, students: list[str]) -> list[str]:
    """Those for whom the same thing has not been decided since."""
    slots = (replace(decision.slot, student=student) for student in students)
    return [slot.student for slot in slots if record.version(slot) < decision.number]


def _find_students(record: Record, waiting: list[str], seats: list[Seat]) -> None:
    """Decisions on an id that no one had go to the student or the team that has it now."""
    directory = Directory(seats)
    for student in waiting:
        found = directory.find(student)
        if len(found) > 1 or not (found := found or directory.members(student)):
            continue
        if found != [student]:
            _move(
                record, [(d, _without_later(record, d, found)) for d in record.decisions(student)]
            )
        for decision in (each for owner in found for each in record.decisions(owner)):
            # It was made before the student was in the class, so it is about this first hand-in.
            if decision.work is None:
                record.append(record.about_current_hand_in(decision))


def _recognise_old_work(record: Record, seats: list[Seat], old_works: set[str]) -> None:
    """Version 0.1 kept no files to compare. Work that gets the same score is taken for the same."""
    for seat in seats:
        for decision in record.decisions(seat.student.id):
            if decision.work in old_works and seat.counted and seat.counted.work not in old_works:
                renewed = record.about_current_hand_in(decision)
                if renewed.automatic == decision.automatic:
                    record.append(renewed)


def change_seats(record: Record, seats: list[Seat]) -> None:
    """Saves the class. A roster may show that a hand-in is another student's, or a team's."""
    old_seats, waiting = record.seats(), record.ids_outside_the_class()
    record.save_seats(seats)
    _follow_hand_ins(record, _owners(old_seats), _owners(seats))
    counted = (seat.counted for seat in old_seats if seat.counted)
    if old_works := {attempt.work for attempt in counted if attempt.source == OLD_FOLDER}:
        _recognise_old_work(record, seats, old_works)
    if waiting := list(dict.fromkeys(waiting + record.ids_outside_the_class())):
        _find_students(record, waiting, seats)


def change_settings(record: Record, settings: Settings) -> None:
    """Saves the settings. A question starts with the course's rubric, which follows its points."""
    before = {} if record.is_empty else item_points(record.settings.assignment)
    record.save_settings(settings)
    edits = []
    for name, points in hand_marked_points(settings.assignment).items():
        rubric, factor = record.rubric(name), points / before.get(name, points)
        if name not in before and (question := settings.questions.get(name)):
            rubric = {str(n): RubricItem(*item) for n, item in enumerate(question.rubric, 1)}
            factor = points / question.points
        for key, item in rubric.items():
            scaled = min(max(item.points * factor, -points), points)
            edits.append(
                Edit(Slot(EVERYONE, name, Kind.RUBRIC_ITEM, key), replace(item, points=scaled))
            )
    record.decide(edits, COURSE)
