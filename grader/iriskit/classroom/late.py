"""The late rule."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

from iriskit.classroom import times

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)


@dataclass(frozen=True)
class LateRule:
    """A deadline, and the percentage of the mark that each day begun after it costs."""

    due: datetime
    percent_a_day: float

    def __str__(self) -> str:
        return (
            f"Due {times.show(self.due)}. "
            f"Each day begun after that costs {self.percent_a_day:g}% of the mark."
        )

    def as_extension(self, granted: datetime | None) -> str:
        """A new deadline from an LMS, as an instructor would write it. Empty if it is no later."""
        if not granted:
            return ""
        granted = granted.replace(tzinfo=granted.tzinfo or self.due.tzinfo)
        return times.show(granted) if granted > self.due else ""

    def due_with(self, extension: str) -> datetime:
        if not extension:
            return self.due
        extended = times.parse_extension(extension)
        return self.due + extended if isinstance(extended, timedelta) else extended

    def days_late(self, submitted: datetime, extension: str = "") -> int:
        due = self.due_with(extension)
        # Some systems give local times, with no zone.
        submitted = submitted.replace(tzinfo=submitted.tzinfo or self.due.tzinfo)
        # A deadline of 23:59 lasts to the end of that minute, and so does each day after it.
        if due.minute == 59 and due.second == 0:
            due += MINUTE - timedelta.resolution
        if submitted.timestamp() <= due.timestamp():
            return 0
        # Within one zone Python subtracts clock times, so summer time does not move a day's end.
        return max(math.ceil((submitted.astimezone(due.tzinfo) - due) / DAY), 1)


@cache
def late_rule(due: str, percent_a_day: float) -> LateRule | None:
    return LateRule(times.parse_deadline(due), percent_a_day) if due else None


def is_new_date(extension: str) -> bool:
    return isinstance(times.parse_extension(extension), datetime)


def days_after_extension(days: int, extension: str, rule: LateRule | None) -> int:
    """What is left of `days` after the class's deadline. Only whole days come off."""
    extra = times.parse_extension(extension)
    if isinstance(extra, timedelta):
        return max(days - extra // DAY, 0)
    return min(rule.days_late(rule.due + days * DAY, extension), days) if rule else days
