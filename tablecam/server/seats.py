"""Who sits at the table, and for which sides."""

import json
import logging
import threading
from collections.abc import Sequence
from pathlib import Path

from tablecam.errors import InputError
from tablecam.files import FILE_FORMAT, read_document, write_atomically
from tablecam.model import Model
from tablecam.play.requests import ForbiddenError
from tablecam.rules.state import Name

log = logging.getLogger(__name__)

MAX_SEATS = 200


class Seat(Model):
    """One device. It may hold several sides, or none to watch."""

    id: str
    name: Name
    sides: tuple[Name, ...] = ()
    chose_in: str = ""
    """The game in which it last took a side."""


class Seating(Model):
    seats: tuple[Seat, ...] = ()
    any_side: bool = False
    """The host lets every player act for every side."""

    def find(self, seat_id: str | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.id == seat_id), None)

    def with_seat(self, seat: Seat) -> "Seating":
        others = [other for other in self.seats if other.id != seat.id]
        return self.but(seats=(*others[-(MAX_SEATS - 1) :], seat))

    def check_choice(self, seat_id: str, sides: Sequence[str], game_id: str) -> None:
        """A newcomer may join any one team. Past that, a side that someone else holds takes the host."""
        seat = self.find(seat_id)
        is_newcomer = seat is None or seat.chose_in != game_id
        held = seat.sides if seat and not is_newcomer else ()
        contested = {
            side: other.name
            for other in self.seats
            for side in other.sides
            if other.id != seat_id and other.chose_in == game_id and side in sides and side not in held
        }
        if contested and not self.any_side and not (is_newcomer and len(sides) == 1):
            side, holder = next(iter(contested.items()))
            raise ForbiddenError(f"{holder} plays {side}. Ask the host to give you that side too.")


class SeatBook:
    """The seating, kept on disk so that phones find their seats after a restart."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.lock = threading.RLock()
        self.now = Seating()
        if path.exists():
            try:
                self.now = Seating.parse(read_document(path), str(path))
            except InputError as error:
                log.warning("%s Players will be asked for their seats again.", error)

    def replace(self, seating: Seating) -> None:
        write_atomically(self._path, json.dumps({"format": FILE_FORMAT, **seating.model_dump()}).encode())
        self.now = seating
