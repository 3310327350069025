"""Pages that are written while the class is still being marked, so that no one waits for them.

A draft is made from the mark that a student will most likely get, and is kept out of sight under
that mark's stamp. The export uses it only if the saved mark has the same stamp.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from iriskit.classroom import formats, report, sources
from iriskit.classroom.database import PRIVATE_FOLDER, pack
from iriskit.classroom.mark import Mark
from iriskit.classroom.record import Work, stamp_of
from iriskit.classroom.settings import Settings


class Draft(NamedTuple):
    """One student's files, and their packed entry for results.json."""

    feedback: Path
    code: Path
    sources: Path
    entry: bytes

    def publish(self, feedback: Path, code: Path, sources: Path) -> None:
        self.feedback.replace(feedback)
        self.code.replace(code)
        if sources.exists():
            shutil.rmtree(sources)
        self.sources.replace(sources)


class Drafts:
    """The drafts of one run of `grade`."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._folder, self._settings = folder, settings
        self._packed_settings = pack(settings)
        self.by_stamp: dict[str, Draft] = {}

    def write(self, mark: Mark, work: Work) -> None:
        stamp = stamp_of(self._packed_settings, mark)
        # A short name, because Windows limits the length of a path.
        name = stamp[:16]
        draft = self.by_stamp[stamp] = Draft(
            feedback=self._folder / f"{name}.feedback",
            code=self._folder / f"{name}.code",
            sources=self._folder / name,
            entry=pack(formats.results_entry(mark)),
        )
        sources.write(draft.sources, work.files)
        for path, page in ((draft.feedback, report.feedback_page), (draft.code, report.code_page)):
            path.write_bytes(page(self._settings, mark, work).encode(errors="backslashreplace"))


@contextmanager
def drafting(marks_folder: Path, settings: Settings) -> Iterator[Drafts]:
    """Removes the drafts that were not used, and any that a killed run has left."""
    folder = marks_folder / PRIVATE_FOLDER / "drafts"
    try:
        yield Drafts(folder, settings)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
