"""A hand-in as plain .py files in one folder, which is what MOSS, JPlag and Dolos read."""

import re
import shutil
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path, PurePosixPath

from iriskit.classroom.downloads import WINDOWS_DEVICES
from iriskit.submission import magics
from iriskit.submission.gather import CODE_SUFFIXES
from iriskit.submission.read import Source, Unreadable, read

LONGEST_NAME = 50


@lru_cache(maxsize=16)
def source_of(name: str, content: bytes) -> Source:
    """A student's pages, sources and signatures are made in a row, and share one reading."""
    return read(name, content)


def _as_python(cell: list[str]) -> list[str]:
    lines = magics.without_margin(cell)
    if magic := magics.cell_magic(lines):
        name, _, start = magic
        if name not in (*magics.CELLS_THAT_RUN, *magics.CELLS_THAT_WRITE):
            return [f"# {line}" for line in lines]
        lines = lines[start:]
    return magics.to_python(lines)


def _plain_text(name: str, content: bytes) -> str | None:
    """None for a file that holds no code."""
    if not name.lower().endswith(CODE_SUFFIXES):
        return None
    try:
        source = source_of(name, content)
    except Unreadable:
        return None
    if not source.cells:
        return "\n".join(source.lines)
    lines = []
    for (number, _), (_, cell) in zip(source.cells, source.blocks(), strict=True):
        lines += [f"# %% Cell {number}", *_as_python(cell), ""]
    return "\n".join(lines)


def _free_name(path: str, taken: set[str]) -> str:
    """A name that is safe on every system, and distinct even where case is ignored."""
    stem = re.sub(r"[^\w-]+", "_", PurePosixPath(path).stem)[:LONGEST_NAME].strip("-") or "file"
    name, number = stem, 1
    while name.casefold() in taken or WINDOWS_DEVICES.match(name):
        number += 1
        name = f"{stem}-{number}"
    taken.add(name.casefold())
    return f"{name}.py"


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replaces all that the folder held."""
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    taken: set[str] = set()
    for path in sorted(files, key=lambda path: (path.count("/"), path)):
        if (text := _plain_text(path, files[path])) is not None:
            (folder / _free_name(path, taken)).write_bytes(text.encode(errors="backslashreplace"))
