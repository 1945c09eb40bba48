"""A folder of saved games: list, open, create, export, import and delete."""

import json
import secrets
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tablecam.errors import InputError
from tablecam.files import FILE_FORMAT, parse_document, write_atomically
from tablecam.play.changes import Document, MismatchError
from tablecam.play.entries import Entry
from tablecam.play.gamefile import parse_game
from tablecam.play.history import replay
from tablecam.play.match import Match
from tablecam.play.store import StorageError, Store, UnreadableSaveError
from tablecam.rules.state import AnyState

MAX_EXPORT_BYTES = 64_000_000
_SUFFIX = ".sqlite"


@dataclass(frozen=True)
class SavedGame:
    id: str
    name: str
    rules: str
    entries: int
    played: str
    problem: str = ""


class _Export(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    start: Document
    entries: list[Entry] = Field(fail_fast=True)


class SavedGames:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._bookmark = folder / "current.txt"

    def games(self) -> list[SavedGame]:
        """Every save, the last played first. One that cannot be read is listed with its problem."""
        return [_describe(path, played_s) for played_s, path in self._saves()]

    @property
    def current_id(self) -> str | None:
        """The game that was open last, or failing that the one played last."""
        marked, ids = self._marked_id(), [path.stem for _, path in self._saves()]
        return marked if marked in ids else next(iter(ids), None)

    def mark_current(self, game: Match) -> None:
        if self._marked_id() != game.now.game_id:
            write_atomically(self._bookmark, game.now.game_id.encode())

    def open(self, game_id: str) -> Match:
        store = Store(self._path_of(game_id))
        try:
            return Match(store)
        except UnreadableSaveError:
            store.close()
            raise

    def create(self, state: AnyState) -> Match:
        return self._create(state.document(), state.name)

    def export(self, game_id: str) -> bytes:
        store = Store(self._path_of(game_id))
        try:
            return export_file(store.start(), store.entries())
        finally:
            store.close()

    def import_file(self, content: bytes, source: str) -> Match:
        """A new save, from an exported game with its log or from a game file."""
        document = parse_document(content, source, MAX_EXPORT_BYTES)
        if "start" not in document and "entries" not in document:
            return self.create(parse_game(document, source)[1])
        try:
            export = _Export.model_validate(document)
            if "rules" not in export.start:
                raise MismatchError("its start names no rules")
            final = deepcopy(export.start)
            replay(final, export.entries)
            if len({entry.request_id for entry in export.entries}) < len(export.entries):
                raise MismatchError("an entry is there twice")
        except MismatchError as error:
            raise InputError(f"{source} is damaged ({error!s:.200}). Export the game again.") from None
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f"{source} is damaged, or from a newer tablecam ({' > '.join(map(str, problem['loc'])):.80}: "
                f"{problem['msg'].lower()}). Export the game again, or update tablecam."
            ) from None
        parse_game(export.start, source)
        return self._create(export.start, parse_game(final, source)[1].name, export.entries)

    def delete(self, game_id: str) -> None:
        """Move a save into `deleted/`, from where it can be rescued by hand."""
        path = self._path_of(game_id)
        try:
            (self.folder / "deleted").mkdir(exist_ok=True)
            path.replace(self.folder / "deleted" / path.name)
        except OSError as error:
            raise StorageError(f"Could not delete {path}: {error.strerror}.") from None

    def _create(self, start: Document, name: str, entries: Iterable[Entry] = ()) -> Match:
        game_id = f"{datetime.now():%Y-%m-%d}-{secrets.token_hex(4)}"
        return Match(Store.create(self.folder / f"{game_id}{_SUFFIX}", start, name, entries))

    def _saves(self) -> list[tuple[float, Path]]:
        """Each file with the time at which it was last written, the latest first."""
        found = []
        for path in self.folder.glob(f"*{_SUFFIX}"):
            with suppress(OSError):
                # macOS leaves a hidden companion beside each file on a USB stick.
                if path.is_file() and not path.name.startswith("."):
                    found.append((path.stat().st_mtime, path))
        return sorted(found, reverse=True)

    def _marked_id(self) -> str:
        try:
            return self._bookmark.read_text(encoding="utf-8", errors="replace").strip()
        except OSError:
            return ""

    def _path_of(self, game_id: str) -> Path:
        if path := next((path for _, path in self._saves() if path.stem == game_id), None):
            return path
        raise InputError(f"There is no saved game called {game_id!r:.60}.")


def export_file(start: Document, entries: Iterable[Entry]) -> bytes:
    export = _Export(start=start, entries=list(entries))
    return json.dumps({"format": FILE_FORMAT, **export.model_dump(mode="json")}).encode()


def _describe(path: Path, played_s: float) -> SavedGame:
    played = datetime.fromtimestamp(played_s, UTC).isoformat(timespec="seconds")
    try:
        store = Store(path)
        try:
            return SavedGame(path.stem, *store.summary(), played)
        finally:
            store.close()
    except UnreadableSaveError as error:
        return SavedGame(path.stem, path.stem, "", 0, played, str(error))
