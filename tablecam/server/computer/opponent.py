"""The thread that plays the computer's sides, one step at a time and at a pace that players can follow."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING, Literal

import shapely

from tablecam.computer.player import AS_MEASURED, COMPUTER_NAME, Player, Step
from tablecam.computer.reasons import reason_for
from tablecam.errors import TablecamError
from tablecam.play.entries import Entry
from tablecam.play.match import Snapshot
from tablecam.play.requests import Request
from tablecam.play.stands import find_stands
from tablecam.rules.action import AnyAction
from tablecam.rules.computer_sides import SetComputer
from tablecam.rules.state import AnyState, OpponentLevel
from tablecam.rules.umpire import RefusedError
from tablecam.rules.views import HOST, Viewer

if TYPE_CHECKING:
    from tablecam.server.table_server import TableServer

log = logging.getLogger(__name__)

READING_TIME_S = {"attack": 2.5, "move": 1.2, "other": 0.3}
"""How long the players get to take in a step, by the most telling thing that happened in it."""
_CAMERA_POLL_S = 0.1


@dataclass(frozen=True)
class OpponentView:
    """What the computer is about."""

    doing: Literal["nothing", "playing", "waiting-for-models", "paused"] = "nothing"
    side: str = ""
    unit: str = ""
    """The id of the unit that acted last."""
    reason: str = ""
    to_carry: tuple[str, ...] = ()
    """The ids of the units whose models it waits for."""
    problem: str = ""
    """Why it handed a side back."""


class Opponent:
    def __init__(self, server: "TableServer") -> None:
        self._server = server
        self.view = OpponentView()
        self._players: dict[tuple[str, OpponentLevel], Player] = {}
        self._players_belong_to: object = None
        self._last_time_travel = 0
        self._resumed: tuple[str, int] | None = None
        self._news, self._hurry = threading.Event(), threading.Event()
        self._is_closed = False

    def start(self) -> None:
        threading.Thread(target=self._run, name="tablecam-computer", daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        self._news.set()
        self._hurry.set()

    def follow(self, now: Snapshot) -> None:
        """Call it after every change of the game."""
        if _is_time_travel(now.last):
            self._last_time_travel = now.revision
            self._hurry.set()
        self._news.set()

    def go_on(self) -> None:
        """Stop waiting: for a model to be carried, for the players to read, or after an undo."""
        now = self._server.match.now
        self._resumed = (now.game_id, now.revision)
        self._hurry.set()
        self._news.set()

    def set_level(self, side: str, level: OpponentLevel | None, author: str) -> None:
        with self._server.changing:
            if self._server.match.now.state.computer_sides.get(side) != level:
                self._send(SetComputer(side=side, level=level), HOST, author)
                self._show(replace(self.view, problem=""))
                self._hurry.set()

    def _run(self) -> None:
        while self._news.wait() and not self._is_closed:
            self._news.clear()
            now = self._server.match.now
            if not self._take_a_step(now):
                is_held_up = self._is_paused(now) and bool(_sides_awaited(now))
                self._show(OpponentView("paused" if is_held_up else "nothing", problem=self.view.problem))

    def _is_paused(self, now: Snapshot) -> bool:
        """After an undo it keeps still, or it would at once do again what was undone."""
        return _is_time_travel(now.last) and self._resumed != (now.game_id, now.revision)

    def _take_a_step(self, now: Snapshot) -> bool:
        if self._is_paused(now):
            return False
        for side, level in now.state.computer_sides.items():
            try:
                player = self._player(now, side, level)
                if step := player.next_step(now.state):
                    self._play(now, player, step)
                    return True
            except Exception as error:  # noqa: BLE001 (whatever went wrong, the players must be able to go on)
                self._give_up(now, side, error)
                return True
        return self._pass_an_empty_seat(now) or self._start_among_themselves(now)

    def _player(self, now: Snapshot, side: str, level: OpponentLevel) -> Player:
        if (history := (now.game_id, self._last_time_travel)) != self._players_belong_to:
            self._players, self._players_belong_to = {}, history
        if (side, level) not in self._players:
            self._players[side, level] = Player(now.rules, side, level, Random())
        return self._players[side, level]

    def _play(self, now: Snapshot, player: Player, step: Step) -> None:
        seen = player.tactics.as_seen_by(now.state, player.side)
        reason = reason_for(player.tactics, seen, step.unit_id, step.plan)
        self._hurry.clear()
        with self._server.changing:
            before = self._server.match.now
            is_still_its_game = before.game_id == now.game_id and player.side in before.state.computer_sides
            if self._is_closed or not is_still_its_game or self._is_paused(before):
                self._players.clear()
                return
            try:
                entry = self._send(step.action, Viewer(frozenset({player.side})), COMPUTER_NAME)
            except RefusedError:
                if not step.unit_id:
                    raise
                self._news.set()
                return  # A close call went against it, or the game moved on. The unit tries something else.
            moved = _moved_units(before.state, self._server.match.now.state)
        if step.action.type_name() == "end-turn" and not _sides_awaited(self._server.match.now):
            return  # The players' turn has begun, and their own page says what is left to carry.
        self._show(OpponentView("playing", player.side, step.unit_id, reason))
        read_by_s = time.monotonic() + _reading_time_s(entry)
        self._wait_for_models(lambda: self._yet_to_carry(moved))
        self._hurry.wait(max(0.0, read_by_s - time.monotonic()))

    def _wait_for_models(self, yet_to_carry: Callable[[], tuple[str, ...]]) -> None:
        while (to_carry := yet_to_carry()) and not self._hurry.wait(_CAMERA_POLL_S):
            if self._server.demo_table is None:
                self._show(replace(self.view, doing="waiting-for-models", to_carry=to_carry))
        self._show(replace(self.view, doing="playing", to_carry=()))

    def _yet_to_carry(self, unit_ids: list[str]) -> tuple[str, ...]:
        """Those that the camera has somewhere else than their place, if that place is on the table."""
        now, table_view = self._server.match.now, self._server.tracking.table_view
        stands = find_stands(now.rules, now.state, table_view.tags) if table_view.live else {}
        table = shapely.Polygon(now.state.table_corners)
        return tuple(
            unit.id
            for unit in now.state.units
            if unit.id in unit_ids and unit.id in stands and stands[unit.id].standing != "in-place"
            if unit.at and shapely.intersects_xy(table, *unit.at)
        )

    def _pass_an_empty_seat(self, now: Snapshot) -> bool:
        """With no seat taken, or every side open to all, someone may be playing any side."""
        seating, turns = self._server.seats.now, now.rules.turns
        held = {side for seat in seating.seats for side in seat.sides_in(now.game_id)}
        if turns is None or not held or seating.allows_any_side(now.game_id):
            return False
        for side in turns.sides_to_act(now.state):
            is_empty = side not in held and side not in now.state.computer_sides
            if is_empty and (action := now.rules.for_an_empty_seat(now.state, side)):
                with suppress(TablecamError), self._server.changing:
                    if self._server.match.now is now:
                        self._send(action, HOST, COMPUTER_NAME)
                return True
        return False

    def _start_among_themselves(self, now: Snapshot) -> bool:
        """With no person playing, no one else would start the battle."""
        turns, state = now.rules.turns, now.state
        if turns is None or turns.has_begun(state) or set(state.all_sides) - set(state.computer_sides):
            return False
        if not turns.StartBattle().verdict(state).allows:
            return False
        with suppress(TablecamError), self._server.changing:
            if self._server.match.now is now:
                self._send(turns.StartBattle(), HOST, COMPUTER_NAME)
        return False

    def _give_up(self, now: Snapshot, side: str, error: Exception) -> None:
        self._players.clear()
        if self._is_closed or self._server.match.now is not now:
            return  # Someone acted while it was thinking, so it thinks again.
        if not isinstance(error, TablecamError):
            log.error("The computer failed", exc_info=error)
        cause = str(error) if isinstance(error, TablecamError) else "It met a fault in tablecam."
        with suppress(TablecamError):  # On a full disk it cannot even say so, and waits for the next change.
            self.set_level(side, None, COMPUTER_NAME)
        self._show(OpponentView(problem=f"The computer has stopped playing {side}. {cause}"))

    def _send(self, action: AnyAction, viewer: Viewer, author: str) -> Entry:
        revision = self._server.match.now.revision
        request = Request(
            revision=revision, request_id=secrets.token_hex(8), action=action.document(), tape=AS_MEASURED
        )
        return self._server.submit(request, viewer, author)

    def _show(self, view: OpponentView) -> None:
        if view != self.view:
            self.view = view
            self._server.streams.announce()


def _is_time_travel(entry: Entry | None) -> bool:
    return entry is not None and (entry.undoes is not None or entry.redoes is not None)


def _sides_awaited(now: Snapshot) -> list[str]:
    to_act = now.rules.turns.sides_to_act(now.state) if now.rules.turns else []
    return [side for side in to_act if side in now.state.computer_sides]


def _moved_units(before: AnyState, after: AnyState) -> list[str]:
    poses = {unit.id: (unit.at, unit.heading) for unit in before.units}
    return [unit.id for unit in after.units if poses.get(unit.id) != (unit.at, unit.heading)]


def _reading_time_s(entry: Entry) -> float:
    return (
        max((READING_TIME_S.get(event.type, 0) for event in entry.events), default=0)
        or READING_TIME_S["other"]
    )
