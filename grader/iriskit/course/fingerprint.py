"""Which files make up the engine and a course, and one digest of them all."""

import hashlib
import os
import sys
from pathlib import Path

from iriskit.course.manifest import PACKAGE
from iriskit.course.model import Course
from iriskit.errors import UserError


def files_under(folder: Path, leaving_out: tuple[str, ...] = ()) -> list[Path]:
    """At any depth, without caches and hidden files. `leaving_out` names folders at the top."""
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        skipped = ("__pycache__", *(leaving_out if Path(parent) == folder else ()))
        folders[:] = [name for name in folders if name not in skipped and name[0] != "."]
        found += [Path(parent, name) for name in names if name[0] != "."]
    return sorted(found)


def engine_files() -> list[Path]:
    """Without the course that an installed kit keeps inside the package."""
    return files_under(PACKAGE, leaving_out=("kit",))


def marking_files(course: Course) -> list[Path]:
    """Every file of the course that a suite or a reference may read."""
    return [
        *files_under(course.root / "solutions"),
        *files_under(course.root / "data"),
        *files_under(course.root / "grader", leaving_out=("iriskit", "answers", "lessons", "lab")),
    ]


def distribution_of(library: str) -> str:
    """The name under which pip installs a library, such as scikit-learn for sklearn."""
    # Imported late, because it is slow to import and a learner's check does not need it.
    from importlib import metadata

    try:
        return metadata.distribution(library).name
    except metadata.PackageNotFoundError:
        if names := metadata.packages_distributions().get(library):
            return names[0]
    raise UserError(
        f"The course lists {library} under `libraries`, but it is not installed. Install it with "
        f"pip for {sys.executable}."
    )


def fingerprint(course: Course) -> str:
    """Changes with anything that could change a mark: the engine, the course or a library."""
    from importlib import metadata

    digest = hashlib.sha256()
    for root, paths in ((PACKAGE, engine_files()), (course.root, marking_files(course))):
        for name, path in sorted((path.relative_to(root).as_posix(), path) for path in paths):
            digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    for library in ("numpy", *course.libraries):
        digest.update(metadata.version(distribution_of(library)).encode())
    return digest.hexdigest()
