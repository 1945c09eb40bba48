"""Who sits at the table, and for which sides. Each game remembers its own seats."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tablecam.errors import InputError
from tablecam.files import read_document, write_atomically
from tablecam.model import Model
from tablecam.rules.state import Name

log = logging.getLogger(__name__)

SEATS_FORMAT = 2
MAX_SEATS = 200
# With every seat full, the file stays within the number of values that a file may hold.
MAX_GAMES_A_SEAT = 50

Sides = tuple[Name, ...]


class Seat(Model):
    """One device. In each game that it joined, it holds some sides, or none to watch."""

    id: str
    name: Name
    sides: Sides = ()
    chose_in: str = ""
    """The game that it joined last, in which it holds `sides`."""
    earlier_games: dict[str, Sides] = {}  # noqa: RUF012 (pydantic copies a default)
    """Its sides in the other games, by game id, the oldest first."""

    @property
    def sides_by_game(self) -> dict[str, Sides]:
        return self.earlier_games | {self.chose_in: self.sides} if self.chose_in else self.earlier_games

    def sides_in(self, game_id: str) -> Sides:
        return self.sides_by_game.get(game_id, ())

    def holding(self, game_id: str, sides: Sides) -> Self:
        others = list(self.leaving(game_id).sides_by_game.items())
        return self.but(sides=sides, chose_in=game_id, earlier_games=dict(others[1 - MAX_GAMES_A_SEAT :]))

    def leaving(self, game_id: str) -> Self:
        others = {other: sides for other, sides in self.sides_by_game.items() if other != game_id}
        return self.but(sides=(), chose_in="", earlier_games=others)


class Seating(Model):
    seats: tuple[Seat, ...] = ()
    any_side: bool = False
    """The host lets every player act for every side. New games start with this latest choice."""
    any_side_by_game: dict[str, bool] = {}  # noqa: RUF012
    """That choice in the games that were joined before it changed."""

    def find(self, seat_id: str | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.id == seat_id), None)

    def seats_in(self, game_id: str) -> list[Seat]:
        """Players and watchers."""
        return [seat for seat in self.seats if game_id in seat.sides_by_game]

    def holders(self, game_id: str, side: str) -> list[Seat]:
        return [seat for seat in self.seats if side in seat.sides_in(game_id)]

    def allows_any_side(self, game_id: str) -> bool:
        return self.any_side_by_game.get(game_id, self.any_side)

    def with_any_side(self, game_id: str, is_allowed: bool) -> Self:
        others = {game for seat in self.seats for game in seat.sides_by_game} - {game_id}
        unchanged = {game: self.allows_any_side(game) for game in sorted(others)}
        return self.but(any_side=is_allowed, any_side_by_game=unchanged)

    def with_seat(self, seat: Seat) -> Self:
        """Past the limit the oldest seat is forgotten, and a mere watcher's before any player's."""
        others = [other for other in self.seats if other.id != seat.id]
        if len(others) >= MAX_SEATS:
            watchers = (other for other in others if not any(other.sides_by_game.values()))
            others.remove(next(watchers, others[0]))
        return self.but(seats=(*others, seat))

    def with_side_renamed(self, game_id: str, old: str, new: str) -> Self:
        seating = self
        for seat in self.holders(game_id, old):
            sides = dict.fromkeys(new if side == old else side for side in seat.sides_in(game_id))
            seating = seating.with_seat(seat.holding(game_id, tuple(sides)))
        return seating

    def with_game_copied(self, game_id: str, copy_id: str) -> Self:
        seating = self.but(any_side_by_game=self.any_side_by_game | {copy_id: self.allows_any_side(game_id)})
        for seat in self.seats_in(game_id):
            seating = seating.with_seat(seat.holding(copy_id, seat.sides_in(game_id)))
        return seating


@dataclass(frozen=True)
class SeatRequest:
    """A choice of sides that waits for someone to agree."""

    sides: Sides
    awaited: Sides
    """Those of `sides` that nobody has agreed to yet."""


class SeatBook:
    """The seating, kept on disk so that phones find their seats after a restart.

    Readers take `now` and `requests` as they are. Writers hold `TableServer.changing`, and replace them.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self.now = Seating()
        self.requests: dict[str, SeatRequest] = {}
        """By seat id. They are for the open game, and are not stored."""
        if path.exists():
            try:
                self.now = Seating.parse(read_document(path, newest_format=SEATS_FORMAT), str(path))
            except InputError as error:
                log.warning("%s Players will be asked for their seats again.", error)

    def replace(self, seating: Seating) -> None:
        if seating != self.now:
            write_atomically(
                self._path, json.dumps({"format": SEATS_FORMAT, **seating.model_dump()}).encode()
            )
            self.now = seating

    def set_request(self, seat_id: str, request: SeatRequest | None) -> None:
        others = {
            other: kept for other, kept in self.requests.items() if other != seat_id and self.now.find(other)
        }
        self.requests = others | {seat_id: request} if request else others
