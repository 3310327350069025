"""Unpacks the course that a folder from nbgrader carries in an archive."""

import hashlib
import tarfile
from pathlib import Path

from iriskit import files
from iriskit.course.manifest import MANIFEST
from iriskit.errors import UserError


def unpacked_course(archive: Path, into: Path) -> Path:
    """The folder of the course. Each archive is unpacked once, and without its engine."""
    root = into / f"course-{hashlib.sha256(archive.read_bytes()).hexdigest()[:12]}"
    if (root / MANIFEST).is_file():
        return root
    content = {}
    try:
        with tarfile.open(archive) as kit:
            for member in kit:
                path = Path(member.name.partition("/")[2])
                is_inside = not path.anchor and ".." not in path.parts
                is_wanted = is_inside and not path.is_relative_to("grader/iriskit")
                if is_wanted and member.isfile() and (stream := kit.extractfile(member)):
                    content[path] = stream.read()
    except (tarfile.TarError, EOFError):
        raise UserError(f"{archive} is damaged. Fetch the assignment again.") from None
    # The manifest comes last, because it shows that the rest is there.
    for path in sorted(content, key=lambda path: path == MANIFEST):
        files.write(root / path, content[path])
    return root
