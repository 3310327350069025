"""Reading times, and refusing those that could mean two things."""

import re
import warnings
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

ZONE_NAME = re.compile(r"\s+([A-Za-z_]+/[A-Za-z_/+-]+\d*)$")
SPAN = re.compile(r"\+?\s*(\d{1,4}(?:[.,]\d+)?)\s*(d|days?|h|hours?)", re.IGNORECASE)
EXAMPLE = "2027-03-01 23:59 Europe/Berlin"


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def parse(text: str) -> datetime:
    """A time, with or without a zone. Raises ValueError with the reason."""
    # Many runs read no time, and the import is slow.
    from dateutil import parser

    text, zone = text.strip(), None
    if named := ZONE_NAME.search(text):
        known = _zones()
        if named[1].lower() not in known:
            raise ValueError(f"{named[1]} is no known time zone")
        text, zone = text[: named.start()], ZoneInfo(known[named[1].lower()])
    # dateutil reads UTC+2 in the POSIX way, as two hours behind.
    text = re.sub(r"(?:UTC|GMT)\s*(?=[+-]\d)", "", text, flags=re.IGNORECASE)

    def reading(day_first: bool, default: datetime) -> datetime:
        return parser.parse(text, default=default, dayfirst=day_first, tzinfos=_universal)

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            time = reading(False, datetime(2000, 1, 1))
            other = reading(not re.match(r"\d{4}", text), datetime(2004, 3, 3, 1))
    except (parser.ParserError, OverflowError):
        raise ValueError(f"it is no date and time; write it like {EXAMPLE}") from None
    if time.date() != other.date():
        raise ValueError(f"its day, month or year is unclear; write it like {EXAMPLE}")
    if time.hour != other.hour:
        raise ValueError(f"it has no time of day; write it like {EXAMPLE}")
    return time.replace(tzinfo=zone) if zone else time


def _universal(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name:
        raise ValueError(
            f"{name} means different zones in different places; write it like {EXAMPLE}"
        )
    return None


def parse_deadline(text: str) -> datetime:
    time = parse(text)
    if time.tzinfo is None:
        raise ValueError(f"it has no time zone; write it like {EXAMPLE}, or with +01:00")
    return time


def parse_extension(text: str) -> datetime | timedelta:
    """A new due date, or extra time such as "2 days"."""
    if span := SPAN.fullmatch(text.strip()):
        hours = float(span[1].replace(",", ".")) * (24 if span[2][0] in "dD" else 1)
        return timedelta(hours=hours)
    return parse_deadline(text)


def show(time: datetime) -> str:
    """For people to read. `parse` reads it back, without the seconds."""
    if isinstance(time.tzinfo, ZoneInfo):
        return f"{time:%Y-%m-%d %H:%M} {time.tzinfo.key}"
    return f"{time:%Y-%m-%d %H:%M} {time.tzname() or ''}".strip()
