"""A folder of saved games: list, open, create, export, import, restore and delete."""

import json
import secrets
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from tablecam.errors import InputError
from tablecam.files import move_file, parse_document, text_of, write_atomically
from tablecam.play.album import Album
from tablecam.play.changes import Document, MismatchError
from tablecam.play.entries import Entry
from tablecam.play.exports import MAX_EXPORT_BYTES, Export, export_in
from tablecam.play.gamefile import parse_stored_game, parse_upload, ready_game
from tablecam.play.history import replay
from tablecam.play.last_good_copy import LastGoodCopy
from tablecam.play.match import Match
from tablecam.play.rules_files import is_rules_file, rules_from
from tablecam.play.store import SAVE_FORMAT, DamagedSaveError, StorageError, Store, UnreadableSaveError
from tablecam.rules.state import AnyState

_SUFFIX = ".sqlite"


@dataclass(frozen=True)
class SavedGame:
    id: str
    name: str
    rules: str
    entries: int
    played: str
    problem: str = ""
    can_be_restored: bool = False
    """It is damaged, and the other fields tell of its last good copy."""


class SavedGames:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._bookmark = folder / "current.txt"
        self._descriptions: dict[Path, tuple[float, SavedGame]] = {}
        """Checking a save reads all of it, so the finding is kept until the file is written again."""

    def games(self) -> list[SavedGame]:
        """Every save, the last played first. One that cannot be read is listed with its problem."""
        return [self._describe(path, played_s) for played_s, path in self._saves()]

    @property
    def current_id(self) -> str | None:
        """The game that was open last, or failing that the one played last."""
        marked, ids = self._marked_id(), [path.stem for _, path in self._saves()]
        return marked if marked in ids else next(iter(ids), None)

    def mark_current(self, game: Match) -> None:
        if self._marked_id() != game.now.game_id:
            write_atomically(self._bookmark, game.now.game_id.encode())

    def open(self, game_id: str) -> Match:
        path = self._path_of(game_id)
        self._descriptions.pop(path, None)
        return self._match(Store(path))

    def copy_older_games(self) -> None:
        """Make the last good copy of each save that has none, as those of the first release have not."""
        for _, path in self._saves():
            if not self._copy_of(path).path.exists():
                with suppress(UnreadableSaveError), closing(Store(path)) as store:
                    store.keep_copy(self._copy_of(path))

    def restore(self, game_id: str) -> Match:
        """A new save, from a game's last good copy. The game's own file is not touched."""
        path = self._path_of(game_id)
        if (restorable := self._read_copy(path)) is None:
            raise InputError("That game has no good copy. Import an export of it, if you have one.")
        export, state = restorable
        return self._create_from(_with_pictures(export, Album(path)), state)

    def create(self, state: AnyState) -> Match:
        return self._create(state.document(), state.name)

    def start_of(self, game_id: str) -> Document:
        with closing(Store(self._path_of(game_id))) as store:
            return store.start()

    def export(self, game_id: str) -> bytes:
        with closing(Store(self._path_of(game_id))) as store:
            export = Export(start=store.start(), entries=list(store.entries()))
        return _with_pictures(export, Album(store.path)).as_file()

    def import_file(
        self,
        content: bytes,
        source: str,
        check_game_file: Callable[[AnyState], None] = lambda _: None,
        open_game: AnyState | None = None,
    ) -> Match:
        """A new save, from an exported game with its log, or from a game file that passes the check."""
        document = parse_document(content, source, MAX_EXPORT_BYTES, SAVE_FORMAT)
        if is_rules_file(document):
            return self.create(ready_game(rules_from(text_of(content, source), source), "scenarios", "demo"))
        if exported := export_in(document, source):
            return self._create_from(*exported)
        # Read again, since game files have a format number of their own.
        _, state = parse_upload(parse_document(content, source, MAX_EXPORT_BYTES), source, open_game)
        check_game_file(state)
        return self.create(state)

    def delete(self, game_id: str) -> None:
        """Move a save into `deleted/`, from where it can be rescued by hand."""
        path = self._path_of(game_id)
        try:
            (self.folder / "deleted").mkdir(exist_ok=True)
            for file in filter(Path.exists, (path, self._copy_of(path).path, Album(path).path)):
                move_file(file, self.folder / "deleted" / file.name)
        except OSError as error:
            raise StorageError(f"Could not delete {path}: {error.strerror}.") from None

    def _create(self, start: Document, name: str, entries: Iterable[Entry] = ()) -> Match:
        game_id = f"{datetime.now():%Y-%m-%d}-{secrets.token_hex(4)}"
        return self._match(Store.create(self.folder / f"{game_id}{_SUFFIX}", start, name, entries))

    def _create_from(self, export: Export, final: AnyState) -> Match:
        match = self._create(export.start, final.name, export.entries)
        # A copy may stop short of its save, and later pictures would then belong to other entries.
        pictures = [picture for picture in export.pictures if picture.facts.revision <= match.now.revision]
        try:
            match.album.fill(pictures, is_on=export.keeps_pictures)
        except StorageError:
            match.store.close()
            raise
        return match

    def _match(self, store: Store) -> Match:
        try:
            match = Match(store)
        except UnreadableSaveError:
            store.close()
            raise
        store.keep_copy(self._copy_of(store.path))
        return match

    def _copy_of(self, save: Path) -> LastGoodCopy:
        return LastGoodCopy(self.folder / "copies" / f"{save.stem}.txt")

    def _read_copy(self, save: Path) -> tuple[Export, AnyState] | None:
        """A game's last good copy, and the state that it leads to."""
        copied = self._copy_of(save).read()
        if copied is None or copied.format > SAVE_FORMAT:
            return None
        try:
            entries = [Entry.model_validate_json(text) for text in copied.entries]
            final = json.loads(copied.start)
            replay(final, entries)
            return Export(start=json.loads(copied.start), entries=entries), parse_stored_game(final, "")[1]
        except (ValidationError, MismatchError, InputError):
            return None

    def _describe(self, path: Path, played_s: float) -> SavedGame:
        if (known := self._descriptions.get(path)) and known[0] == played_s:
            return known[1]
        played = datetime.fromtimestamp(played_s, UTC).isoformat(timespec="seconds")
        try:
            with closing(Store(path)) as store:
                store.checked_texts()
                game = SavedGame(path.stem, *store.summary(), played)
        except UnreadableSaveError as error:
            if isinstance(error, DamagedSaveError) and (restorable := self._read_copy(path)):
                export, state = restorable
                summary = state.name, state.rules, len(export.entries)
                return SavedGame(path.stem, *summary, played, str(error), can_be_restored=True)
            return SavedGame(path.stem, path.stem, "", 0, played, str(error))
        self._descriptions[path] = played_s, game
        return game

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


def _with_pictures(export: Export, album: Album) -> Export:
    return export.model_copy(update={"pictures": album.whole_pictures(), "keeps_pictures": album.is_on})
