"""Whether the checks in a handout's folder may run. They would have all the user's rights.

An instructor may go into a student's copy of a handout, in which anything could have been changed.
"""

import shutil

from iriskit.course.fingerprint import files_under
from iriskit.course.manifest import MANIFEST
from iriskit.course.model import Course

# Nothing in these folders of a handout is run.
NOT_RUN = ("iriskit", "lessons", "stubs")


def has_only_our_checks(found: Course, installed: Course) -> bool:
    if not found.is_handout:
        return False
    for path in files_under(found.root / "grader", leaving_out=NOT_RUN):
        name = path.relative_to(found.root)
        ours = installed.root / name
        if name != MANIFEST and not (ours.is_file() and ours.read_bytes() == path.read_bytes()):
            return False
    # Compiled files would run in the place of the ones that were just compared.
    for compiled in list(found.root.glob("grader/**/__pycache__")):
        shutil.rmtree(compiled, ignore_errors=True)
    return not any(found.root.glob("grader/**/__pycache__"))
