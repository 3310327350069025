"""return.zip: every feedback page, under the name by which Canvas or Moodle hands it back."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

from iriskit import files
from iriskit.classroom.outside.names import CANVAS, MOODLE
from iriskit.classroom.people import Envelope, Student


def write_zip(path: Path, pages: Iterable[tuple[Student, Envelope, Path]]) -> list[str]:
    """Returns a remark for each student who is left out.

    A team's hand-in has one name, so all its members get the first page that is given for it.
    """
    named: dict[str, Path] = {}
    left_out = []
    for student, envelope, page in pages:
        if envelope.return_name:
            named.setdefault(envelope.return_name, page)
        else:
            left_out.append((student, envelope))
    if not named:
        path.unlink(missing_ok=True)
        return []
    with files.replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, page in named.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, page.read_bytes())
    reasons = {
        CANVAS: "Canvas takes feedback only for an uploaded file",
        MOODLE: "Moodle takes no feedback for the default group",
    }
    return [
        f"{student.label} is not in {path.name}: "
        f"{reasons.get(envelope.layout, 'this hand-in did not come from the LMS')}. "
        "Send the feedback page yourself."
        for student, envelope in left_out
    ]
