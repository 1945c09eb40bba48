"""One game in one SQLite file: its starting state, and the entries that followed."""

import json
import os
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, Self
from urllib.parse import quote

from pydantic import ValidationError

from tablecam.errors import InputError, TablecamError
from tablecam.files import move_file
from tablecam.play.changes import Document
from tablecam.play.entries import Entry
from tablecam.play.last_good_copy import LastGoodCopy

SAVE_FORMAT = 2
"""Format 2 lets entries and states hold fields that format 1 lacked. The tables are the same."""
_APPLICATION_ID = int.from_bytes(b"tcam")
_SCHEMA = f"""
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {SAVE_FORMAT};
    CREATE TABLE game (name TEXT NOT NULL, rules TEXT NOT NULL, start TEXT NOT NULL, crc INTEGER NOT NULL);
    CREATE TABLE entries (
        revision INTEGER PRIMARY KEY,
        request_id TEXT NOT NULL UNIQUE,
        entry TEXT NOT NULL,
        crc INTEGER NOT NULL
    );
"""
_APPEND_IF_NEXT = """
    INSERT INTO entries SELECT ?, ?, ?, ? WHERE ? = (SELECT coalesce(max(revision), 0) + 1 FROM entries)
"""
_PAGE_OF_ENTRIES = 500
_LOCK_WAIT_S = 2.0
# These tell of the disk, or of another program, and not of the file's content.
_PASSING_TROUBLES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)


class StorageError(TablecamError):
    """The disk would not take a write. Nothing was changed."""


class UnreadableSaveError(TablecamError):
    """A saved game is damaged, out of reach, or newer than this program. The file is left as it is."""


class DamagedSaveError(UnreadableSaveError):
    """Neither waiting nor a newer release would open it."""


def damaged(path: Path, cause: object) -> DamagedSaveError:
    return DamagedSaveError(f"The saved game {path} is damaged ({cause}). It was left as it is.")


def from_a_newer_release(path: Path, cause: object) -> UnreadableSaveError:
    """For a save whose checksums hold, but whose content this release cannot understand."""
    return UnreadableSaveError(
        f"The saved game {path} seems to be from a newer tablecam ({str(cause).splitlines()[0]}). "
        "Update tablecam to open it."
    )


class Store:
    def __init__(self, path: Path) -> None:
        """Open an existing save."""
        self.path = path
        self._lock = threading.Lock()
        self._has_failed = self._is_closed = False
        self._copy: LastGoodCopy | None = None
        with self._reading():
            self._database = _connect(path, "rw")
        try:
            self._format = self._checked_format()
        except UnreadableSaveError:
            self.close()
            raise

    @classmethod
    def create(cls, path: Path, start: Document, name: str, entries: Iterable[Entry] = ()) -> Self:
        """Write a new save. It appears under its name only once it is whole."""
        draft, rows = path.with_suffix(".part"), list(map(_row, entries))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.unlink(missing_ok=True)
            database = _connect(draft, "rwc")
            try:
                database.executescript(f"BEGIN; {_SCHEMA}")
                database.execute(
                    "INSERT INTO game VALUES (?, ?, ?, ?)", (name, start["rules"], *_sealed(start))
                )
                database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)
                database.commit()
            finally:
                database.close()
            move_file(draft, path)
        except (sqlite3.Error, OSError) as error:
            with suppress(OSError):
                draft.unlink()
            raise _cannot_write(path, error) from None
        return cls(path)

    def append(self, entry: Entry, game_name: str) -> None:
        """Return only once the entry is on the disk."""
        row = _row(entry)
        with self._lock:
            try:
                if self._has_failed and not self._is_closed:
                    # A file that was opened while read-only stays so, whatever the host has cured since.
                    failed, self._database = self._database, _connect(self.path, "rw")
                    failed.close()
                self._has_failed = True
                with self._database:
                    if not self._database.execute(_APPEND_IF_NEXT, (*row, entry.revision)).rowcount:
                        raise StorageError(
                            f"{self.path} changed behind tablecam's back. Restart tablecam to go on from it."
                        )
                    self._database.execute("UPDATE game SET name = ? WHERE name != ?", (game_name, game_name))
                    if self._format < SAVE_FORMAT:
                        self._database.execute(f"PRAGMA user_version = {SAVE_FORMAT}")
                self._has_failed, self._format = False, SAVE_FORMAT
            except sqlite3.Error as error:
                raise _cannot_write(self.path, error) from None
        if self._copy and not self._copy.append(row[2]):
            self.keep_copy(self._copy)

    def keep_copy(self, copy: LastGoodCopy) -> None:
        """Bring `copy` up to date, unless this save is damaged, and add each later entry to it."""
        self._copy = copy
        with suppress(UnreadableSaveError):
            copy.replace(SAVE_FORMAT, self.checked_texts())

    def checked_texts(self) -> list[str]:
        """The JSON of the start and of each entry, once every page and checksum has been checked."""
        self.check_integrity()
        entries = self._rows("SELECT revision, entry, crc FROM entries ORDER BY revision")
        if entries and entries[-1][0] != len(entries):
            raise damaged(self.path, "an entry is missing")
        start = self._unsealed(*self._one("SELECT start, crc FROM game"))
        return [start, *(self._unsealed(text, crc) for _, text, crc in entries)]

    def start(self) -> Document:
        with self._reading():
            document: Document = json.loads(self._unsealed(*self._one("SELECT start, crc FROM game")))
        return document

    def summary(self) -> tuple[str, str, int]:
        """The name, the rules' id and the last revision, without reading the log."""
        name, rules_id, revision = self._one(
            "SELECT name, rules, (SELECT max(revision) FROM entries) FROM game"
        )
        return name, rules_id, revision or 0

    def entries(self, first: int = 1, last: int = 2**62, *, newest_first: bool = False) -> Iterator[Entry]:
        """Entries by revision, read a page at a time."""
        order = "DESC" if newest_first else "ASC"
        query = f"SELECT revision, entry, crc FROM entries WHERE revision BETWEEN ? AND ? ORDER BY 1 {order}"
        while rows := self._rows(f"{query} LIMIT {_PAGE_OF_ENTRIES}", first, last):
            with self._reading():
                page = [Entry.model_validate_json(self._unsealed(text, crc)) for _, text, crc in rows]
            yield from page
            first, last = (first, rows[-1][0] - 1) if newest_first else (rows[-1][0] + 1, last)

    def entry(self, revision: int) -> Entry:
        if entry := next(self.entries(revision, revision), None):
            return entry
        raise damaged(self.path, f"entry {revision} is missing")

    def revision_of(self, request_id: str) -> int | None:
        rows = self._rows("SELECT revision FROM entries WHERE request_id = ?", request_id)
        return rows[0][0] if rows else None

    def check_integrity(self) -> None:
        if (finding := self._one("PRAGMA integrity_check(1)")[0]) != "ok":
            raise damaged(self.path, " ".join(finding.split()))

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._database.close()

    def _checked_format(self) -> int:
        if self._one("PRAGMA application_id")[0] != _APPLICATION_ID:
            raise damaged(self.path, "it is not a tablecam game")
        if (version := self._one("PRAGMA user_version")[0]) > SAVE_FORMAT:
            raise UnreadableSaveError(
                f"The saved game {self.path} has format {version}, from a newer tablecam; "
                f"this one reads up to {SAVE_FORMAT}. Update tablecam to open it."
            )
        return int(version)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, self._reading():
            if not self._is_closed:
                return self._database.execute(query, values).fetchall()
            # A reader may have begun just before the host opened another game.
            with closing(_connect(self.path, "rw")) as database:
                return database.execute(query, values).fetchall()

    def _one(self, query: str) -> Any:
        if rows := self._rows(query):
            return rows[0]
        raise damaged(self.path, "its starting state is missing")

    def _unsealed(self, text: object, crc: int) -> str:
        if not isinstance(text, str) or zlib.crc32(text.encode()) != crc:
            raise damaged(self.path, "a checksum does not match")
        return text

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            place = " > ".join(map(str, error.errors()[0]["loc"]))
            raise from_a_newer_release(self.path, f"an entry's '{place}' is unfamiliar") from None
        except (sqlite3.Error, UnicodeError) as error:
            if _primary_code(error) in _PASSING_TROUBLES:
                raise UnreadableSaveError(
                    f"The saved game {self.path} cannot be read just now ({error}). "
                    "Close any other program that uses it, and check its permissions and the disk."
                ) from None
            raise damaged(self.path, str(error).splitlines()[0]) from None


def file_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a network share's host goes in the path: `file:////nas/games`."""
    slashed = path.as_posix()
    return f"file://{'' if slashed.startswith('/') else '/'}{quote(os.fsencode(slashed), safe='/:')}"


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    database = sqlite3.connect(
        f"{file_uri(path.resolve())}?mode={mode}", timeout=_LOCK_WAIT_S, uri=True, check_same_thread=False
    )
    try:
        # EXTRA also syncs the folder after the journal goes, so that a power cut cannot take back a commit.
        database.execute("PRAGMA synchronous = EXTRA")
        database.execute("PRAGMA fullfsync = ON")  # Without it, a Mac stops at the drive's own cache.
    except sqlite3.Error:
        database.close()
        raise
    return database


def _sealed(data: object) -> tuple[str, int]:
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return text, zlib.crc32(text.encode())


def _row(entry: Entry) -> tuple[int, str, str, int]:
    """Whatever is written must read back, or one odd request would cost the whole game."""
    try:
        text, crc = _sealed(entry.model_dump(mode="json"))
        Entry.model_validate_json(text)
    except ValueError:
        raise InputError(
            f"Entry {entry.revision} cannot be stored: it is nested too deeply, or holds broken text."
        ) from None
    return entry.revision, entry.request_id, text, crc


def _cannot_write(path: Path, error: Exception) -> StorageError:
    if _primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return StorageError(
            f"The saved game {path} is damaged, so nothing was changed. "
            "The host can go on from its last good copy, under Games."
        )
    return StorageError(
        f"Could not save to {path.parent} ({getattr(error, 'strerror', error)}), so nothing was changed. "
        "Free some disk space or make the folder writable, then try again."
    )


def _primary_code(error: Exception) -> int:
    """SQLite keeps the kind of a failure in the low byte of its code."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
