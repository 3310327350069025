"""The SQLite file of a marks folder: its tables, how values are stored, and the locks."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from iriskit.errors import UserError

T = TypeVar("T")

RECORD_FILE = "record.sqlite"
# Holds the locks. In a folder of version 0.1 it holds the results.
PRIVATE_FOLDER = ".iriskit"
VERSION = 1
BUSY_SECONDS = 120

SCHEMA = f"""
BEGIN IMMEDIATE;
-- Settings, downloads, the roster, and whatever else there is only one of.
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS works (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS results (
    work TEXT, marking_key TEXT, result BLOB NOT NULL, PRIMARY KEY (work, marking_key));
CREATE TABLE IF NOT EXISTS new_results (work TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS decisions (
    number INTEGER PRIMARY KEY, action INTEGER NOT NULL,
    student TEXT NOT NULL, item TEXT NOT NULL, kind TEXT NOT NULL, detail TEXT NOT NULL,
    decision TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS decisions_by_slot ON decisions (student, item, kind, detail);
CREATE INDEX IF NOT EXISTS decisions_by_action ON decisions (action);
CREATE TABLE IF NOT EXISTS seats (id TEXT PRIMARY KEY, sort_key TEXT NOT NULL, seat BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS seats_in_order ON seats (sort_key);
CREATE TABLE IF NOT EXISTS changes (
    number INTEGER PRIMARY KEY, is_listed INTEGER NOT NULL, change BLOB NOT NULL);

-- The rest follows from the tables above. It is stored so that no one waits for a whole class.
CREATE TABLE IF NOT EXISTS summaries (id TEXT PRIMARY KEY, stamp TEXT, summary BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS mistakes (
    student TEXT, exercise TEXT, mistake TEXT, PRIMARY KEY (student, exercise, mistake));
CREATE INDEX IF NOT EXISTS mistakes_by_key ON mistakes (exercise, mistake);
CREATE TABLE IF NOT EXISTS exported (
    id TEXT PRIMARY KEY, stamp TEXT NOT NULL, file TEXT NOT NULL, entry BLOB NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Damaged(UserError):
    """A stored value is not what was written."""

    def __init__(self) -> None:
        super().__init__(
            f"{RECORD_FILE} in the marks folder is damaged. Put back a copy of it, or start again "
            "with --fresh and then give the old adjustments.csv to --adjust."
        )


class Tables:
    """Some of the tables of an open file."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self.connection.execute(query, values).fetchall()

    def _column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self._rows(query, *values)]


def _encodable(value: Any) -> Any:
    """File names and printed text may hold halves of characters, which UTF-8 can't store."""
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, dict):
        return {_encodable(key): _encodable(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_encodable(each) for each in value]
    return value


def encode(value: object) -> bytes:
    # Times become text here, and so keep their zones.
    plain = msgspec.to_builtins(value, builtin_types=(bytes,))
    try:
        return msgspec.msgpack.encode(plain)
    except UnicodeEncodeError:
        return msgspec.msgpack.encode(_encodable(plain))


def pack(value: object) -> bytes:
    """Compressed, which also adds a checksum."""
    return zlib.compress(encode(value), 1)


def unpack(content: bytes, of_type: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(zlib.decompress(content), type=of_type)
    except (zlib.error, msgspec.DecodeError, TypeError):
        raise Damaged from None


def as_stored(value: T) -> T:
    """The value as it comes back from the file."""
    return msgspec.msgpack.decode(encode(value), type=type(value))


@contextmanager
def connect(folder: Path) -> Iterator[sqlite3.Connection]:
    """Makes the file if there is none. Trouble with it becomes a UserError."""
    path = folder / RECORD_FILE
    try:
        # SQLite's default journal works on network drives too, and leaves one file to copy.
        with closing(
            sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        ) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise UserError(f"A newer version of iriskit wrote {path}. Upgrade to open it.")
            if version < VERSION:
                connection.executescript(SCHEMA)
            yield connection
    except sqlite3.OperationalError as error:
        raise UserError(f"Can't use {path}: {error}. Nothing that was saved is lost.") from None
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.DatabaseError:
        raise Damaged from None


@contextmanager
def lock(folder: Path, name: str, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Waits until no other process has this lock.

    The lock is a transaction on an empty database. That works on every system, and it ends with
    the process, however the process ends.
    """
    try:
        (folder / PRIVATE_FOLDER).mkdir(parents=True, exist_ok=True)
        path = folder / PRIVATE_FOLDER / f"{name}.lock"
        connection = sqlite3.connect(path, timeout=0.5, isolation_level=None)
    except (OSError, sqlite3.OperationalError) as error:
        raise UserError(f"Can't write to {folder}: {getattr(error, 'strerror', error)}.") from None
    with closing(connection):
        has_waited = False
        while not connection.in_transaction:
            try:
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if "locked" not in str(error):
                    raise UserError(f"Can't write to {folder}: {error}.") from None
                if not has_waited:
                    on_wait()
                has_waited = True
        yield
