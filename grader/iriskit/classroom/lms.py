"""What the names in each system's bulk download say about whose file they are."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from iriskit.classroom import times

CANVAS = re.compile(
    r"(?P<name>.*?)(?P<late>_(?:LATE|late))?_(?P<id>\d+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
)
CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>)anon_(?P<id>[^_]+)_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
)
MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
BLACKBOARD = re.compile(
    r"(?P<head>.+_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
BRIGHTSPACE = re.compile(
    r"(?P<first>\d+)-(?P<second>\d+) - (?P<name>.+?) - "
    r"(?P<time>(?:(?! - ).)*\d{4}(?:(?! - ).)*)(?: - (?P<file>.+))?"
)
RECEIPT = re.compile(r"Name: *(?P<name>.*?) *\((?P<id>[^()]+)\)")


@dataclass(frozen=True)
class Claim:
    """`file` is the student's own name for the entry; it is empty for a folder or a receipt."""

    id: str
    name: str = ""
    file: str = ""
    attempt: str = ""
    time: datetime | None = None
    upload: int = 0
    is_late: bool = False


def _canvas(names: Sequence[str]) -> dict[str, Claim]:
    return {
        name: Claim(
            found["id"],
            found["name"],
            found["file"] or found["entry"],
            upload=int((found["upload"] or "0")[:18]),
            is_late=bool(found["late"]),
        )
        for name in names
        if (found := CANVAS_ANONYMOUS.fullmatch(name) or CANVAS.fullmatch(name))
    }


def _moodle(names: Sequence[str]) -> dict[str, Claim]:
    return {
        name: Claim(found["id"], found["name"], found["file"] or "")
        for name in names
        if (found := MOODLE.fullmatch(name))
    }


def _time(text: str) -> datetime | None:
    # Brightspace drops or replaces the colon, which a file name can't hold: 926 PM, 11_55 AM.
    text = re.sub(r"\b(\d{1,2})[_.]?(\d\d)(?=\s*([AaPp]\.?[Mm]\.?)?$)", r"\1:\2", text)
    try:
        return times.parse(text.replace("\u202f", " "))
    except ValueError:
        return None


def _blackboard(names: Sequence[str], read: Callable[[str], str]) -> dict[str, Claim]:
    matches = {name: found for name in names if (found := BLACKBOARD.fullmatch(name))}
    receipts = {
        found["head"]: receipt
        for name, found in matches.items()
        if not found["file"] and (receipt := RECEIPT.match(read(name)))
        if found["head"].endswith("_" + receipt["id"])
    }
    # Both the assignment and a user name may hold underscores. What all share is the assignment.
    titles = [head.removesuffix(receipt["id"]) for head, receipt in receipts.items()]
    shared = os.path.commonprefix(titles or [found["head"] for found in matches.values()])  # noqa: RUF071
    start = shared.rfind("_") + 1
    claims = {}
    for name, found in matches.items():
        head, stamp = found["head"], found["time"]
        receipt, time = receipts.get(head), _time(f"{stamp[:10]} {stamp[11:].replace('-', ':')}")
        claims[name] = Claim(
            head[start:], receipt["name"] if receipt else "", found["file"] or "", stamp, time
        )
    return claims


def _brightspace(names: Sequence[str]) -> dict[str, Claim]:
    matches = {name: found for name in names if (found := BRIGHTSPACE.fullmatch(name))}
    # One number is the student's and the other the assignment's.
    distinct = {
        key: len({found[key] for found in matches.values()}) for key in ("first", "second", "name")
    }
    key = (
        "second" if distinct["first"] == 1 < min(distinct["second"], distinct["name"]) else "first"
    )
    return {
        name: Claim(
            found[key], found["name"], found["file"] or "", found["time"], _time(found["time"])
        )
        for name, found in matches.items()
    }


def claims(
    files: Sequence[str], folders: Sequence[str], read: Callable[[str], str]
) -> dict[str, Claim]:
    """By the system that explains the most names; empty for plain folders. `read` opens a file."""
    names = [*files, *folders]
    found = [_moodle(names), _blackboard(files, read), _brightspace(names), _canvas(files)]
    return max(found, key=len)
