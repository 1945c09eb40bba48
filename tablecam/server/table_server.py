"""Everything that one running tablecam holds: its data folder, its game, its camera and its audience."""

import logging
import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from tablecam.computer.levels import FIRST_BATTLE_LEVEL
from tablecam.demo.demo_table import DemoTable
from tablecam.errors import InputError, TablecamError
from tablecam.games import DEFAULT_RULES_ID
from tablecam.geometry.plane import Point
from tablecam.model import normalise_key
from tablecam.play.enrolling import refuse_untrackable_tags, tag_specs
from tablecam.play.entries import Entry
from tablecam.play.gamefile import ready_game
from tablecam.play.match import Match, StaleError
from tablecam.play.requests import Request
from tablecam.play.rules_files import empty_game, rules_named, text_in
from tablecam.play.saved_games import SavedGame, SavedGames
from tablecam.play.stands import stamp_stands
from tablecam.play.store import UnreadableSaveError
from tablecam.play.table_fit import on_a_table_of
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState
from tablecam.rules.views import Viewer
from tablecam.server import network
from tablecam.server.computer.evenness import Evenness
from tablecam.server.computer.opponent import Opponent
from tablecam.server.keys import Keys
from tablecam.server.model_watcher import ModelWatcher
from tablecam.server.photographer import Photographer
from tablecam.server.reporter import Reporter
from tablecam.server.screens.audience import Audience
from tablecam.server.screens.demo_projector import DemoProjector
from tablecam.server.screens.projection import Projection
from tablecam.server.seats import SeatBook
from tablecam.server.streams import Streams
from tablecam.skirmish.examples import OWN_RULES_ID
from tablecam.vision.live.tracking_thread import TrackingThread

log = logging.getLogger(__name__)

_DEMO_OPPONENT = "blue"


@dataclass(frozen=True)
class SharedMeasurement:
    """A measurement that one player shows on every screen."""

    number: int
    by: str
    text: str
    ends: tuple[Point, Point]


class TableServer:
    def __init__(
        self, folder: Path, *, demo: bool = False, rules_id: str | None = None, demo_opponent: bool = False
    ) -> None:
        """Take the data folder and resume its game. `rules_id`, or a rules file, asks for its last game.

        With `demo_opponent`, the computer plays blue in each demo battle that is started.
        """
        self._demo_opponent = demo_opponent
        self.folder = folder
        self._folder_lock = _take(folder)
        try:
            self.keys = Keys.load_or_create(folder / "keys.json")
            self.seats = SeatBook(folder / "seats.json")
            self.saved_games = SavedGames(folder / ("demo-games" if demo else "games"))
            self.notice = ""
            """What the host should know about the saved games."""
            self.offers_a_copy = False
            """The last game was found damaged at the start, and has a good copy."""
            self.saved_games.copy_older_games()
            self.match = self._resume(demo, rules_id)
        except OSError as error:
            self._folder_lock.release()
            raise _unusable(folder, error) from None
        except TablecamError:
            self._folder_lock.release()
            raise
        self.join_address = network.JoinAddress()
        self.port = 0
        self.phone_arrived = False
        self.shared_measurement: SharedMeasurement | None = None
        self.closing = ExitStack()
        """Whatever else must stop when the server does."""
        self.streams = Streams()
        self.audience = Audience(self.streams.announce)
        self.model_watcher = ModelWatcher(self)
        self.tracking = TrackingThread(self._follow_table)
        self.demo_table = DemoTable(self.tracking) if demo else None
        self.projection = Projection(self.tracking, self.streams.announce)
        self.demo_projector = DemoProjector(self)
        self.changing = threading.RLock()
        """Held while the game, the seats or the keys change."""
        self.opponent = Opponent(self)
        self.photographer = Photographer(self)
        self.reporter = Reporter(self.saved_games)
        self.evenness = Evenness(self.streams.announce)
        self.follow_game()

    def listens(self, address: str, port: int) -> None:
        self.join_address.listening_on, self.port = address, port

    @property
    def join_url(self) -> str:
        return f"{network.base_url(self.join_address.ip, self.port)}?key={self.keys.join}"

    @property
    def host_url(self) -> str:
        listening_on = self.join_address.listening_on
        address = network.LOOPBACK if listening_on in network.EVERY_ADDRESS else listening_on
        return f"{network.base_url(address, self.port)}?host={self.keys.host}"

    def issue_new_join_key(self) -> None:
        with self.changing:
            self.replace_keys(self.keys.with_new_join_key())
        self.streams.announce()

    def replace_keys(self, keys: Keys) -> None:
        keys.save(self.folder / "keys.json")
        self.keys = keys

    def submit(
        self, request: Request, viewer: Viewer, author: str, *, game_id: str = "", catch_up: bool = False
    ) -> Entry:
        """Act in the open game. With `game_id`, only if that is still the open one."""
        with self.changing:
            self.require_open(game_id)
            sides_before = self.match.now.state.all_sides
            entry = self.match.submit(request, viewer, author, stamp=self._stamp, catch_up=catch_up)
            self._follow_renamed_side(sides_before)
            self.follow_game()
        return entry

    def require_open(self, game_id: str) -> None:
        if game_id and game_id != self.match.now.game_id:
            raise StaleError("The host has opened another game.")

    def switch_to(self, match: Match) -> None:
        with self.changing:
            try:
                self.saved_games.mark_current(match)
            except InputError:
                match.store.close()
                raise
            earlier, self.match = self.match, match
            self.notice, self.shared_measurement, self.seats.requests = "", None, {}
            self.offers_a_copy = False
            earlier.store.close()
            if match.now.revision == 0 and not earlier.album.is_on:
                with suppress(TablecamError):  # Whoever turned pictures off does not expect them back.
                    match.album.switch(is_on=False)
            self.follow_game()

    def resume_game(self, game_id: str) -> None:
        # Opened outside the lock, a double tap would give one file two writers.
        with self.changing:
            if game_id != self.match.now.game_id:
                self.switch_to(self.saved_games.open(game_id))

    def import_game(self, content: bytes, source: str) -> None:
        def check_tags(state: AnyState) -> None:
            refuse_untrackable_tags(state, self.tracking.table)

        self.switch_to(self.saved_games.import_file(content, source, check_tags, self.match.now.state))

    def restore_game(self, game_id: str) -> None:
        """Go on from a game's last good copy, with the same players."""
        with self.changing:
            restored = self.saved_games.restore(game_id)
            # The seats go first, or phones would be asked to choose sides again.
            with suppress(InputError):
                self.seats.replace(self.seats.now.with_game_copied(game_id, restored.now.game_id))
            self.switch_to(restored)

    def delete_game(self, game_id: str) -> None:
        with self.changing:
            if game_id == self.match.now.game_id:
                raise InputError("That game is open. Start or resume another, then delete it.")
            self.saved_games.delete(game_id)

    @property
    def extent_mm(self) -> tuple[float, float, float, float] | None:
        """The least x and y of the anchors, then the greatest."""
        if (table := self.tracking.table) is None:
            return None
        xs, ys = zip(*(anchor.at for anchor in table.anchors), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def scenario(self, rules: AnyRules, name: str) -> AnyState:
        state = ready_game(rules, "scenarios", name)
        if (
            self._demo_opponent
            and name == "demo"
            and rules.tactics_type
            and _DEMO_OPPONENT in state.all_sides
        ):
            return state.but(computer={_DEMO_OPPONENT: FIRST_BATTLE_LEVEL})
        return state

    def on_this_table(self, state: AnyState) -> AnyState:
        """`state`, told how large the real table is. The demo's table is as large as its game says."""
        if self.extent_mm is None or self.demo_table:
            return state
        left, bottom, right, top = self.extent_mm
        return on_a_table_of(state, (right - left, top - bottom))

    def follow_game(self) -> None:
        """Bring the tracker, the simulated table and every screen up to date with the game."""
        now = self.match.now
        try:
            self.photographer.follow(self.match)
            if self.demo_table:
                self.demo_table.follow(now.game_id, now.rules, now.state)
            self.tracking.set_tags(tag_specs(now.state, self.tracking.table))
        except Exception:
            # The action is stored already, so it must be acknowledged, and the game must open again.
            log.exception("The table could not follow the game")
        self.opponent.follow(now)
        self._follow_table()

    def close(self) -> None:
        self.opponent.close()
        self.model_watcher.close()
        self.evenness.close()
        self.photographer.close()
        self.reporter.close()
        self.streams.close()
        self.closing.close()
        self.tracking.close()
        with self.changing:
            self.match.store.close()
        self._folder_lock.release()

    def _follow_table(self) -> None:
        self.model_watcher.look()
        self.streams.announce()

    def _follow_renamed_side(self, sides_before: tuple[str, ...]) -> None:
        """When one side gives way to one other, by a renaming or its undoing, its players go with it."""
        now = self.match.now
        gone, new = set(sides_before) - set(now.state.all_sides), set(now.state.all_sides) - set(sides_before)
        reserved = set(map(normalise_key, now.rules.reserved_sides(now.state)))
        if len(gone) == len(new) == 1 and normalise_key(*new) not in reserved:
            with suppress(InputError):  # The action is stored, so it must be acknowledged.
                self.seats.replace(self.seats.now.with_side_renamed(now.game_id, *gone, *new))

    def _stamp(self, rules: AnyRules, before: AnyState, after: AnyState) -> AnyState:
        refuse_untrackable_tags(after, self.tracking.table, before)
        return stamp_stands(rules, before, self.on_this_table(after), self.tracking.table_view.tags)

    def _resume(self, demo: bool, rules_id: str | None) -> Match:
        rules = rules_named(rules_id or DEFAULT_RULES_ID)
        game_id = self.saved_games.current_id
        if rules_id is not None:
            of_these_rules = [game.id for game in self.saved_games.games() if self._is_of(rules, game)]
            game_id = game_id if game_id in of_these_rules else next(iter(of_these_rules), None)
        match = None
        try:
            match = self.saved_games.open(game_id) if game_id else None
        except UnreadableSaveError as error:
            self.offers_a_copy = any(
                game.can_be_restored and game.id == game_id for game in self.saved_games.games()
            )
            self.notice = f"{error} A new game was started instead."
            if self.offers_a_copy:
                self.notice += " To go on with the old one, restore its last good copy under Games."
        if match is None:
            start = self.scenario(rules, "demo") if demo else empty_game(rules)
            match = self.saved_games.create(start)
        with suppress(InputError):  # Without a bookmark, the game played last is resumed.
            self.saved_games.mark_current(match)
        return match

    def _is_of(self, rules: AnyRules, game: SavedGame) -> bool:
        """A rules file that has been edited since gets a new game."""
        if game.rules != rules.id or rules.id != OWN_RULES_ID:
            return game.rules == rules.id
        return not game.problem and self.saved_games.start_of(game.id).get("rules_text") == text_in(rules)


def _take(folder: Path) -> FileLock:
    lock = FileLock(folder / "tablecam.lock", timeout=0, thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise TablecamError(
            f"Another tablecam is using {folder}. Close that one, or choose another folder with --data."
        ) from None
    except OSError as error:
        raise _unusable(folder, error) from None
    return lock


def _unusable(folder: Path, error: OSError) -> TablecamError:
    cause = "It is not a folder" if isinstance(error, FileExistsError) else error.strerror
    return TablecamError(
        f"Cannot use {folder} for saved games: {cause}. Choose a writable folder with --data."
    )
