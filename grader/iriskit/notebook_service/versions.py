"""Tells the notebook that the learner sees from the one that is saved, which is the one marked."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from iriskit.classroom.outside.cells import LESSON_CELL
from iriskit.errors import UserError
from iriskit.submission import gather
from iriskit.submission.read import KIT_TAG
from iriskit.submission.written import cell_id

Cell = dict[str, Any]

DEFINITION = re.compile(r"^(?:def|class)\s+(\w+)", re.MULTILINE)


class Run(msgspec.Struct):
    """One run of a cell. Not every editor tells the kernel which cell it was."""

    text: str
    id: str | None
    time: float


class NotebookState(msgspec.Struct):
    """All that the kernel knows about its notebook."""

    runs: list[Run]
    # The notebook's file or, if the editor did not say, each file that it could be.
    files: list[str] = []
    # The notebook as the editor has it now, where it can be asked for.
    live: dict[str, Any] | None = None


def _text(cell: Cell) -> str:
    return "".join(cell.get("source", ""))


def _is_kits(cell: Cell) -> bool:
    return KIT_TAG in ((cell.get("metadata") or {}).get("tags") or ())


@dataclass(frozen=True)
class Version:
    """A notebook at one moment."""

    name: str
    cells: list[Cell]

    @property
    def files(self) -> dict[str, bytes]:
        """As a submission, without the outputs, which marking does not read."""
        cells: list[Cell] = [cell | {"outputs": []} for cell in self.cells]
        return {self.name: json.dumps({"cells": cells, "nbformat": 4}).encode()}

    def cells_defining(self, name: str) -> dict[int, Cell]:
        """By their place in the notebook, from 1."""
        return {
            number: cell
            for number, cell in enumerate(self.cells, start=1)
            if cell.get("cell_type") == "code" and name in DEFINITION.findall(_text(cell))
        }


@dataclass(frozen=True)
class Versions:
    """The notebook as the learner has it now, as far as is known, and as it would be marked."""

    current: Version
    # None if it can't be read. `obstacle` then says why, if there is a file.
    saved: Version | None
    runs: list[Run]
    obstacle: str = ""

    @property
    def has_unsaved_code(self) -> bool:
        return self.saved is not None and self.saved.cells != self.current.cells

    def advice(self, name: str) -> list[str]:
        """Why an answer that worked when it was run may not be the one that is checked."""
        notes, cells = [], self.current.cells_defining(name)
        own = {number: cell for number, cell in cells.items() if not _is_kits(cell)}
        if len(own) > 1:
            notes.append(
                f"`{name}` is defined in {len(own)} cells: numbers {', '.join(map(str, own))} from "
                "the top. The last of them is marked, whichever you ran last. "
                "Delete those that you do not want."
            )
        if len(own) < len(cells):
            notes.append(
                f"`{name}` is defined in a cell of the lesson or of the kit. Such a cell is never "
                "marked, so move your answer to the exercise's own cell."
            )
        ran = [run.text.strip() for run in self.runs if name in DEFINITION.findall(run.text)]
        if ran and ran[-1] not in [_text(cell).strip() for cell in cells.values()]:
            notes.append(
                f"The `{name}` that you last ran is no longer in the notebook. What is written "
                "there now is what is checked and marked, even if you have not run it."
            )
        return notes


def _place_of(run: Run, cells: list[Cell]) -> int | None:
    """The cell that was run: by its id, or else by its text or by what it defines."""
    code = {at: cell for at, cell in enumerate(cells) if cell.get("cell_type") == "code"}
    if run.id:
        for at, cell in code.items():
            if run.id in (cell.get("id"), cell_id(cell)):
                return at
    same = [at for at, cell in code.items() if _text(cell).strip() == run.text.strip()]
    if same or run.id:
        return next(iter(same), None)
    defined = set(DEFINITION.findall(run.text))
    return next(
        (at for at, cell in code.items() if defined & {*DEFINITION.findall(_text(cell))}), None
    )


def _with_runs(cells: list[Cell], runs: list[Run]) -> list[Cell]:
    """A cell that is run again takes the place of its old text. A new one goes at the end."""
    cells = list(cells)
    for run in runs:
        at = _place_of(run, cells)
        if at is None:
            tags = [KIT_TAG] if (run.id or "").startswith(LESSON_CELL) else []
            cell = {"cell_type": "code", "id": run.id, "metadata": {"tags": tags}}
            cells.append(cell | {"source": run.text})
        elif _text(cells[at]).strip() != run.text.strip():
            cells[at] = cells[at] | {"source": run.text}
    return cells


def _read(path: Path) -> Version:
    """With the limits that marking has."""
    try:
        (content,) = gather.own_work(path).files.values()
        cells = msgspec.convert(json.loads(content)["cells"], list[Cell])
    except (OSError, ValueError, KeyError, TypeError, msgspec.ValidationError):
        raise UserError(f"{path.name} is damaged, or it is not a notebook.") from None
    return Version(path.name, cells)


def _saved_file(state: NotebookState, handed_out_as: str) -> Path | None:
    """Of several, the one that has most of the cells that were run."""
    paths = [Path(file) for file in state.files]
    if len(paths) == 1:
        return paths[0]
    ran, likeness = {run.text.strip() for run in state.runs}, {}
    for path in paths:
        try:
            shared = ran.intersection(_text(cell).strip() for cell in _read(path).cells)
        except UserError:
            continue
        if shared:
            likeness[path] = len(shared), path.name == handed_out_as, path.stat().st_mtime
    return max(likeness, key=likeness.__getitem__, default=None)


def versions_of(state: NotebookState, handed_out_as: str) -> Versions:
    if state.live:
        live = Version(handed_out_as, state.live["cells"])
        return Versions(live, live, state.runs)
    path, obstacle = _saved_file(state, handed_out_as), ""
    if path:
        try:
            saved = _read(path)
        except UserError as reason:
            obstacle = str(reason)
        else:
            saved_at = path.stat().st_mtime
            later = [run for run in state.runs if run.time > saved_at]
            return Versions(Version(saved.name, _with_runs(saved.cells, later)), saved, state.runs)
    return Versions(Version(handed_out_as, _with_runs([], state.runs)), None, state.runs, obstacle)
