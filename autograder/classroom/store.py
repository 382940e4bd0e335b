"""`classe.db`: all that a class knows, in one SQLite file. An operation is one transaction."""

import contextlib
import errno
import functools
import json
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec

from autograder.classroom.register import Register
from autograder.tp.cell import Cell
from autograder.tp.doubts import Remedy
from autograder.tp.errors import UserError
from autograder.tp.notebook import as_notebook, read_cells
from autograder.tp.storage import digest

# Raise it, with a tested migration, when a stored field changes its meaning or its name. A new
# field with a default needs no new format.
FORMAT = 3
_SCHEMA = f"""
    PRAGMA user_version = {FORMAT};
    -- The register, as it is and at each step of its history; the lessons' roll; the serial; the
    -- key of the verdict that a copy, a TP and an engine gave together.
    CREATE TABLE entry (name TEXT PRIMARY KEY, data BLOB NOT NULL);
    -- Copies, verdicts and the TP's files, each under its digest.
    CREATE TABLE content (key TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE hand_mark (
        tp TEXT, copy TEXT, holder TEXT, exercise TEXT, field TEXT, value, serial INTEGER,
        PRIMARY KEY (tp, copy, holder, exercise, field)
    );
"""
_SYSTEM_ERRORS = {
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_IOERR: errno.EIO,
    sqlite3.SQLITE_READONLY: errno.EACCES,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    sqlite3.SQLITE_BUSY: errno.EACCES,
}
_TROUBLES = {
    "missing": "a disparu",
    "damaged": "est abîmé",
    "older": "a été remplacé par une version plus ancienne",
}
Value = TypeVar("Value")
Field = Literal["points", "bonus", "comment"]


class Typed(NamedTuple):
    """One thing that the teacher typed for a copy; a `value` of `None` was erased.

    `holder` is a pupil if the pair is marked apart. A lower `serial` never replaces a higher one.
    """

    tp: str
    copy: str
    holder: str
    exercise: str
    field: Field
    value: Any
    serial: int


class StoreTrouble(UserError):
    """The store cannot be trusted: nothing is read from it or written to it."""

    def __init__(self, path: Path, kind: Literal["missing", "damaged", "older"]) -> None:
        super().__init__(
            f"Le fichier « {path} », qui tient les notes de la classe, {_TROUBLES[kind]}.",
            Remedy("restore", "reprendre la dernière sauvegarde"),
        )


def connect(path: Path | None, writing: bool = False) -> sqlite3.Connection:
    """In a transaction. No path gives a database in memory."""
    database = sqlite3.connect(path or ":memory:", timeout=60, isolation_level=None)
    try:
        # Others go on reading while copies are judged.
        database.executescript("PRAGMA cache_spill = OFF; PRAGMA secure_delete = ON")
        database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
    except sqlite3.Error:
        database.close()
        raise
    return database


@contextlib.contextmanager
def system_errors(path: Path) -> Iterator[None]:
    """Tells a full or locked disk from a damaged file, which stays a `DatabaseError`."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if number := _SYSTEM_ERRORS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise OSError(number, str(error), str(path)) from error
        raise


def is_sound(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        # Typed through nbgrader since the gradebook was last written.
        self.outside: list[Typed] = []
        self._cells: dict[str, tuple[Cell, ...]] = {}

    @classmethod
    def empty(cls) -> "Store":
        database = connect(None)
        database.executescript(f"{_SCHEMA} BEGIN;")
        return cls(database)

    @property
    def serial(self) -> int:
        """Counts the operations, to tell which of two files is the older."""
        return self.entry("serial", int) or 0

    def register(self) -> Register:
        return self.entry("register", Register) or Register()

    def remember(self, register: Register) -> None:
        """As a state of the history."""
        self.set_entry(f"history/{register.position}", replace(register, steps=[]))

    def entry(self, name: str, kind: type[Value]) -> Value | None:
        data = self._one("SELECT data FROM entry WHERE name = ?", name)
        return None if data is None else _decoded(data, kind)

    def set_entry(self, name: str, value: object) -> None:
        self.database.execute(
            "INSERT INTO entry VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET data = ?2 "
            "WHERE data != ?2",
            (name, zlib.compress(encoded(value))),
        )

    def keep(self, data: bytes) -> str:
        """Gives the key to read it by."""
        if not self._one("SELECT 1 FROM content WHERE key = ?", key := digest(data)):
            self.database.execute("INSERT INTO content VALUES (?, ?)", (key, zlib.compress(data)))
        return key

    def keep_cells(self, cells: tuple[Cell, ...]) -> str:
        """As a notebook."""
        self._cells[key := self.keep(json.dumps(as_notebook(cells)).encode())] = cells
        return key

    def cells(self, key: str) -> tuple[Cell, ...]:
        return self._cells.get(key) or (read_cells(self.data(key)) if key else ())

    def data(self, key: str) -> bytes:
        return zlib.decompress(self._content(key))

    def value(self, key: str, kind: type[Value]) -> Value:
        """Shared with other readers: never change it."""
        value: Value = _shared(self._content(key), kind)  # type: ignore[arg-type]
        return value

    def typed(self, tp: str) -> list[Typed]:
        """The oldest first."""
        rows = self.database.execute("SELECT * FROM hand_mark WHERE tp = ?", [tp])
        outside = (one for one in self.outside if one.tp == tp)
        return sorted([*map(Typed._make, rows), *outside], key=lambda one: one.serial)

    def set_typed(self, rows: Iterable[Typed]) -> None:
        self.database.executemany(
            "INSERT INTO hand_mark VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) "
            "ON CONFLICT (tp, copy, holder, exercise, field) "
            "DO UPDATE SET value = ?6, serial = ?7 WHERE serial <= ?7",
            rows,
        )

    def keep_only(self, keys: Collection[str], typed: Iterable[Typed]) -> None:
        """Forgets the history, and every other content and hand mark."""
        held = self.database.execute("SELECT key FROM content").fetchall()
        self.database.executemany(
            "DELETE FROM content WHERE key = ?", [row for row in held if row[0] not in keys]
        )
        for rows in ("hand_mark", "entry WHERE name LIKE 'history/%' OR name LIKE 'verdict/%'"):
            self.database.execute(f"DELETE FROM {rows}")
        self.outside = []
        self.set_typed(typed)

    def _content(self, key: str) -> bytes:
        data: bytes | None = self._one("SELECT data FROM content WHERE key = ?", key)
        if data is None:
            raise sqlite3.DatabaseError(f"no content {key}")
        return data

    def _one(self, query: str, key: str) -> Any:
        row = self.database.execute(query, [key]).fetchone()
        return row and row[0]


def encoded(value: object) -> bytes:
    # Through `json`, since a pupil's program can make strings that UTF-8 cannot hold.
    return json.dumps(msgspec.to_builtins(value, str_keys=True)).encode()


def converted(plain: object, kind: type[Value]) -> Value:
    return msgspec.convert(plain, kind, str_keys=True)


def _decoded(data: bytes, kind: type[Value]) -> Value:
    try:
        return converted(json.loads(zlib.decompress(data)), kind)
    except (zlib.error, ValueError, msgspec.ValidationError) as error:
        raise sqlite3.DatabaseError(error) from error


_shared = functools.lru_cache(maxsize=1024)(_decoded)
