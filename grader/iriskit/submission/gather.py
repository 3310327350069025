"""Collects the Python files and notebooks of one submission from folders and zips, safely."""

import errno
import io
import itertools
import os
import re
import stat
import urllib.parse
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from iriskit import limits
from iriskit.errors import UserError
from iriskit.submission.read import SETTINGS_SUFFIXES, without_bulk

CODE_SUFFIXES = (".py", ".ipynb")
# What a browser or an editor may add to the name of a file when it saves it.
ADDED_SUFFIX = re.compile(r"\.txt$|(?<=\.ipynb)\.json$")
NOT_WORK = {"__macosx", "__pycache__", "site-packages", "node_modules", "venv", "thumbs.db"}
# Beside grader/course.toml these are the kit's own, and no work of the student's.
KIT_FOLDERS = ("grader", "solutions", "tests", "benchmarks", "sample-class", "build", "marks")
MOST_KITS = 20
# nbgrader puts these beside a student's files.
TIMESTAMP = "timestamp.txt"
NBGRADER_FILES = (TIMESTAMP, "submission_secret.txt")
SETTINGS_BYTES = 100_000
MOST_NAMED_SETTINGS = 20
# The last word of the name of such a file, with its suffix.
SETTINGS_NAME_END = (
    rf"(?i)(?<![\w-])[\w-]*(?:{'|'.join(map(re.escape, SETTINGS_SUFFIXES))})".encode()
)
UTF8_NAME_FLAG = 0x800
TOO_MANY = f"It holds more than the limit of {limits.ENTRIES:,} files."
TOO_LARGE = f"It expands past the limit of {limits.UNPACKED_BYTES // limits.MB} MB."
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Refused(Exception):
    """Raised for a submission that can't be read. The message says why."""


@dataclass(frozen=True)
class Entry:
    """A file in a folder or a zip. `open` is None for a link, which is never followed out."""

    path: str
    size: int
    open: Callable[[], IO[bytes]] | None


@dataclass
class Gathered:
    """What one submission holds, by path."""

    # The code, and any settings file that it names.
    files: dict[str, bytes] = field(default_factory=dict)
    # Markdown files, which may hold the answers to written questions.
    prose: dict[str, bytes] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Small files that may hold settings, whether the code names them or not.
    settings: dict[str, bytes] = field(default_factory=dict)
    # Those that were not read, each with the reason.
    unread_settings: dict[str, str] = field(default_factory=dict)
    unpacked: int = 0
    entries: int = 0

    @property
    def why_empty(self) -> str:
        if self.files:
            return ""
        if self.notes:
            return " ".join(self.notes)
        others = [path for path in self.others if path not in NBGRADER_FILES]
        if not others:
            return "It is empty."
        listed = ", ".join(others if len(others) <= 5 else [*others[:5], "and more"])
        return f"It holds no .py file or notebook, only {listed}."


def is_clutter(path: str) -> bool:
    parts = path.lower().split("/")
    return any(part in NOT_WORK or (part.startswith(".") and part.strip(".")) for part in parts)


def folder_entries(folder: Path, prefix: str = "", root: Path | None = None) -> Iterator[Entry]:
    root = root or folder
    if prefix.count("/") > limits.FOLDER_DEPTH:
        raise Refused(f"Its folders are nested deeper than the limit of {limits.FOLDER_DEPTH}.")
    with os.scandir(folder) as scan:
        found = sorted(scan, key=lambda item: item.name)
    if prefix and any(item.name == "pyvenv.cfg" for item in found):
        return
    for item in found:
        path = Path(item.path)
        if is_clutter(item.name):
            continue
        if item.is_dir(follow_symlinks=False):
            yield from folder_entries(path, f"{prefix}{item.name}/", root)
        else:
            yield file_entry(path, prefix + item.name, root)


def file_entry(path: Path, name: str, root: Path | None = None) -> Entry:
    """A link counts as a file only if it stays inside `root`."""
    is_outside = path.is_symlink() and not (
        root and Path(os.path.realpath(path)).is_relative_to(root.resolve())
    )
    if is_outside or not path.is_file():
        return Entry(name, 0, None)
    return Entry(name, path.stat().st_size, lambda: path.open("rb"))


def _open(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    # With bzip2 or LZMA, zipfile puts no bound on what one read expands to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise OSError(errno.ENOTSUP, "its zip uses another compression than the usual Deflate")
    return archive.open(info)


def zip_entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: str) -> Entry:
    is_link = stat.S_ISLNK(info.external_attr >> 16)
    return Entry(path, info.file_size, None if is_link else partial(_open, archive, info))


def _path_in_zip(info: zipfile.ZipInfo) -> str:
    name = info.orig_filename
    if not info.flag_bits & UTF8_NAME_FLAG:
        # `zip` and macOS write UTF-8 without saying so. Other bytes stay distinct, as `%xx`.
        name = name.encode("cp437").decode(errors="surrogateescape")
        # In GBK and Shift JIS, a backslash may be the second half of a character.
        name = re.sub(r"[\udc80-\udcff]\\?", _escaped, name)
    return re.sub(r"^(\./)+", "", name.replace("\\", "/"))


def _escaped(found: re.Match[str]) -> str:
    return urllib.parse.quote(found[0], errors="surrogateescape")


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        path = _path_in_zip(info)
        if path and not path.endswith("/") and not is_clutter(path):
            yield zip_entry(archive, info, path)


def _without_kit(entries: list[Entry]) -> list[Entry]:
    """Leaves out the kit's own folders, and virtual environments of any name."""

    def folders_with(file: str) -> list[str]:
        paths = [entry.path for entry in entries if entry.path.endswith(file)]
        return [path.removesuffix(file) for path in paths[:MOST_KITS]]

    kits = [f"{kit}{name}/" for kit in folders_with("grader/course.toml") for name in KIT_FOLDERS]
    dropped = (*kits, *(f"{folder}/" for folder in folders_with("/pyvenv.cfg")))
    return [entry for entry in entries if not entry.path.startswith(dropped)]


def _read(entry: Entry, into: Gathered) -> bytes:
    assert entry.open
    into.unpacked += entry.size
    if into.unpacked > limits.UNPACKED_BYTES:
        raise Refused(TOO_LARGE)
    with entry.open() as stream:
        return stream.read(entry.size)


def _add(entries: Iterable[Entry], into: Gathered, prefix: str, depth: int) -> None:
    listed = list(itertools.islice(entries, limits.ENTRIES + 1))
    into.entries += len(listed)
    if into.entries > limits.ENTRIES:
        raise Refused(TOO_MANY)
    if depth and sum(entry.size for entry in listed) > limits.UNPACKED_BYTES:
        raise Refused(TOO_LARGE)
    for entry in _without_kit(listed):
        path, lower = prefix + entry.path, ADDED_SUFFIX.sub("", entry.path.lower())
        if ".." in entry.path.split("/") or re.match(r"/|[A-Za-z]:/", entry.path):
            raise Refused(f"The name {entry.path} points outside its zip.")
        if not lower.endswith((*CODE_SUFFIXES, ".zip")):
            into.others.append(path)
            if lower.endswith(".md"):
                _add_prose(entry, path, into)
            elif entry.path.lower().endswith(SETTINGS_SUFFIXES):
                _add_settings(entry, path, into)
        elif entry.open is None:
            raise Refused(f"{path} is a link that points outside the submission, or no plain file.")
        else:
            try:
                _add_file(entry, path[: len(prefix) + len(lower)], into, depth)
            except ZIP_ERRORS as error:
                reason = getattr(error, "strerror", None) or "it is damaged, truncated or encrypted"
                into.notes.append(f"{path} can't be opened: {reason}.")


def _add_prose(entry: Entry, path: str, into: Gathered) -> None:
    room = limits.SUBMISSION_SOURCE_BYTES - sum(map(len, into.prose.values()))
    if not entry.open or entry.size > min(room, limits.SOURCE_BYTES):
        into.notes.append(f"{path} was left out: it is too large, or it is a link.")
        return
    try:
        into.prose[path] = _read(entry, into)
    except ZIP_ERRORS:
        into.notes.append(f"{path} can't be opened: it is damaged, truncated or encrypted.")


def _add_settings(entry: Entry, path: str, into: Gathered) -> None:
    if path.endswith(NBGRADER_FILES):
        return
    if not entry.open:
        into.unread_settings[path] = "it is a link"
    elif entry.size > SETTINGS_BYTES:
        into.unread_settings[path] = f"it is larger than the limit of {SETTINGS_BYTES // 1000} kB"
    elif len(into.settings) >= limits.SOURCE_FILES:
        into.unread_settings[path] = f"only the first {limits.SOURCE_FILES} data files are read"
    else:
        try:
            into.settings[path] = _read(entry, into)
        except ZIP_ERRORS:
            into.unread_settings[path] = "it is damaged, truncated or encrypted"


def _file_name(path: str) -> bytes:
    return path.rpartition("/")[2].encode(errors="replace")


def _keep_named_settings(gathered: Gathered) -> None:
    code = gathered.files.values()
    named = [path for path in gathered.settings if any(_file_name(path) in each for each in code)]
    gathered.files.update((path, gathered.settings[path]) for path in named[:MOST_NAMED_SETTINGS])
    reason = f"code may name at most {MOST_NAMED_SETTINGS} data files"
    gathered.unread_settings.update(dict.fromkeys(named[MOST_NAMED_SETTINGS:], reason))


def _note_unread_settings(gathered: Gathered) -> None:
    """Only those that the code names: no other can cost a mark."""
    if not gathered.unread_settings:
        return
    files = gathered.files.items()
    code = b"\n".join(without_bulk(*file) for file in files if file[0] not in gathered.settings)
    # There may be thousands of files, so the code is searched once for all of them.
    name_ends = set(re.findall(SETTINGS_NAME_END, code))
    notes = [
        f"{path} was left out, though the code names it: {reason}."
        for path, reason in gathered.unread_settings.items()
        if name_ends.intersection(re.findall(SETTINGS_NAME_END, _file_name(path)))
    ]
    gathered.notes += notes[:MOST_NAMED_SETTINGS]


def _add_file(entry: Entry, path: str, into: Gathered, depth: int) -> None:
    if path.lower().endswith(".zip"):
        if depth >= limits.ZIP_DEPTH:
            raise Refused(f"Its zips are nested deeper than the limit of {limits.ZIP_DEPTH}.")
        content = _read(entry, into)
        # Counted first, since zipfile reads a whole directory into memory.
        if content.count(b"PK\x01\x02") > limits.ENTRIES:
            raise Refused(TOO_MANY)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _add(zip_entries(archive), into, f"{path}/", depth + 1)
        return
    most = limits.SOURCE_BYTES if path.lower().endswith(".py") else limits.NOTEBOOK_BYTES
    if entry.size > most:
        into.notes.append(f"{path} is larger than the limit of {most // limits.MB} MB.")
    elif len(into.files) >= limits.SOURCE_FILES:
        raise Refused(f"It holds more than the limit of {limits.SOURCE_FILES} code files.")
    else:
        into.files[path] = _read(entry, into)


def gather(entries: Iterable[Entry]) -> Gathered:
    gathered = Gathered()
    _add(entries, gathered, "", 0)
    code = sum(len(data) for path, data in gathered.files.items() if path.lower().endswith(".py"))
    if code > limits.SUBMISSION_SOURCE_BYTES:
        most = limits.SUBMISSION_SOURCE_BYTES // limits.MB
        raise Refused(f"It holds more than the limit of {most} MB of code.")
    _keep_named_settings(gathered)
    _note_unread_settings(gathered)
    return gathered


def own_work(path: Path) -> Gathered:
    """A learner's folder, or single file."""
    if not path.exists():
        raise UserError(
            f"There is no folder {path}. Go to the folder that holds exercises/, name one with "
            "--dir, or make one with `iriskit init`."
        )
    try:
        entries = folder_entries(path) if path.is_dir() else [file_entry(path.resolve(), path.name)]
        gathered = gather(entries)
    except Refused as reason:
        raise UserError(f"{path} can't be checked. {reason}") from None
    if not gathered.files:
        raise UserError(" ".join([f"{path} holds no .py file or notebook.", *gathered.notes]))
    return gathered
