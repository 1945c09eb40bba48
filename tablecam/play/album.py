"""A game's pictures, in an SQLite file of their own beside its save.

Apart from the save, writing one never holds up an action, and damage to one cannot cost the game.
"""

import logging
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from tablecam.errors import InputError
from tablecam.play.pictures import PictureFacts, WholePicture, least_missed
from tablecam.play.store import StorageError, file_uri

log = logging.getLogger(__name__)

BUDGET_BYTES = 24_000_000
MAX_CLOSE_UPS = 30
MAX_CLOSE_UP_BYTES = 400_000
"""So close-ups take at most half of the budget."""

_LEAST_FREE_BYTES = 100_000_000
"""The last of a disk is left for actions."""
_LOCK_WAIT_S = 5.0
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    CREATE TABLE IF NOT EXISTS pictures (
        id INTEGER PRIMARY KEY AUTOINCREMENT, facts TEXT NOT NULL, seat TEXT NOT NULL, jpeg BLOB NOT NULL
    );
    CREATE TABLE IF NOT EXISTS switches (name TEXT PRIMARY KEY, is_on INTEGER NOT NULL);
"""


@dataclass(frozen=True)
class KeptPicture:
    id: int
    """Never used twice, so a browser may keep what it has fetched."""
    facts: PictureFacts
    seat: str
    """The seat that added it, if it is a close-up and was not imported."""
    size_bytes: int


class Album:
    """The file is made by the first write. What cannot be read counts as absent, so that play goes on."""

    def __init__(self, save: Path) -> None:
        self.path = save.with_suffix(".album")

    @property
    def is_on(self) -> bool:
        return not self._rows("SELECT 1 FROM switches WHERE name = 'pictures' AND NOT is_on")

    def switch(self, *, is_on: bool) -> None:
        with self._writing() as database:
            database.execute("REPLACE INTO switches VALUES ('pictures', ?)", (is_on,))

    def pictures(self) -> list[KeptPicture]:
        """In the order of the game."""
        kept = []
        for picture_id, facts, seat, size in self._rows("SELECT id, facts, seat, length(jpeg) FROM pictures"):
            with suppress(ValidationError):
                kept.append(KeptPicture(picture_id, PictureFacts.model_validate_json(facts), seat, size))
        return sorted(kept, key=lambda picture: (picture.facts.revision, picture.id))

    def jpeg(self, picture_id: int) -> bytes | None:
        rows = self._rows("SELECT jpeg FROM pictures WHERE id = ?", picture_id)
        return rows[0][0] if rows else None

    def whole_pictures(self) -> list[WholePicture]:
        whole = []
        for picture in self.pictures():
            with suppress(ValidationError):
                whole.append(WholePicture(facts=picture.facts, jpeg=self.jpeg(picture.id) or b""))
        return whole

    def add(
        self, picture: WholePicture, undone: frozenset[int], *, seat: str = "", instead_of: int | None = None
    ) -> int:
        """Keep a picture, and drop as many of the table's as the budget needs. Gives its id."""
        if shutil.disk_usage(self.path.parent).free < _LEAST_FREE_BYTES:
            raise StorageError("The disk is nearly full, so no more pictures are kept. Free some space.")
        with self._writing() as database:
            # Asked within the write, so that nothing slips in after the switch is turned off.
            self.require_room_for(is_close_up=picture.facts.is_close_up)
            others = [each for each in self.pictures() if each.id != instead_of]
            dropped = _to_drop(others, picture, undone)
            database.executemany(
                "DELETE FROM pictures WHERE id = ?", [(each,) for each in (instead_of, *dropped)]
            )
            return _insert(database, picture, seat)

    def require_room_for(self, *, is_close_up: bool) -> None:
        if not self.is_on:
            raise InputError("Pictures are turned off in this game. The host can turn them on.")
        if is_close_up and sum(each.facts.is_close_up for each in self.pictures()) >= MAX_CLOSE_UPS:
            raise InputError(f"A game holds at most {MAX_CLOSE_UPS} close-ups. Remove one first.")

    def fill(self, pictures: Sequence[WholePicture], *, is_on: bool) -> None:
        """Begin with another game's pictures."""
        if pictures:
            with self._writing() as database:
                for picture in pictures:
                    _insert(database, picture, seat="")
        if not is_on:
            self.switch(is_on=False)

    def set_caption(self, picture: KeptPicture, caption: str) -> None:
        facts = picture.facts.model_copy(update={"caption": caption}).model_dump_json()
        with self._writing() as database:
            database.execute("UPDATE pictures SET facts = ? WHERE id = ?", (facts, picture.id))

    def remove(self, picture_id: int) -> None:
        with self._writing() as database:
            database.execute("DELETE FROM pictures WHERE id = ?", (picture_id,))

    def remove_all(self) -> None:
        with self._writing() as database:
            database.execute("DELETE FROM pictures")

    def _connect(self, mode: str) -> sqlite3.Connection:
        uri = f"{file_uri(self.path.resolve())}?mode={mode}"
        return sqlite3.connect(uri, timeout=_LOCK_WAIT_S, uri=True)

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        try:
            with closing(self._connect("rw")) as database:
                return database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            log.debug("The pictures in %s cannot be read: %s", self.path, error)
            return []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect("rwc")) as database:
                database.executescript(f"PRAGMA secure_delete = ON; {_SCHEMA}")
                with database:
                    database.execute("BEGIN IMMEDIATE")
                    yield database
        except sqlite3.Error as error:
            raise StorageError(
                f"Could not save to {self.path} ({error}). The game itself is safe. Free some disk space, "
                "or if that file is damaged, delete it."
            ) from None


def _insert(database: sqlite3.Connection, picture: WholePicture, seat: str) -> int:
    row = picture.facts.model_dump_json(), seat, picture.jpeg
    return database.execute("INSERT INTO pictures (facts, seat, jpeg) VALUES (?, ?, ?)", row).lastrowid or 0


def _to_drop(kept: list[KeptPicture], new: WholePicture, undone: frozenset[int]) -> Iterator[int]:
    while sum(each.size_bytes for each in kept) + len(new.jpeg) > BUDGET_BYTES:
        facts = least_missed((each.facts for each in kept), undone)
        dropped = next((each for each in kept if each.facts is facts), None)
        if dropped is None:
            raise InputError("This game has no room for more pictures. Remove a close-up first.")
        kept = [each for each in kept if each is not dropped]
        yield dropped.id
