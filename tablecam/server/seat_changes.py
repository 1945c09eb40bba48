"""Taking, asking for and handing out sides. Call these while holding `TableServer.changing`."""

import secrets
from collections.abc import Iterable

from tablecam.computer.player import COMPUTER_NAME
from tablecam.errors import InputError
from tablecam.model import normalise_key
from tablecam.play.match import Match
from tablecam.play.requests import ForbiddenError, Request
from tablecam.play.seat_log import ChangeSeat
from tablecam.rules.side_actions import AddSide
from tablecam.rules.views import HOST, Viewer
from tablecam.server.model_watcher import CAMERA_NAME
from tablecam.server.seats import Seat, SeatRequest, Sides
from tablecam.server.table_server import TableServer

HOST_NAME = "Host"


def choose_sides(server: TableServer, seat: Seat, wanted: Iterable[str], *, is_host: bool) -> bool:
    """Whether the seat has those sides now. If not, it keeps what it had, and its request waits."""
    seating, game_id = server.seats.now, server.match.now.game_id
    sides, held = _spelt_as_in_the_game(server.match, wanted), seat.sides_in(game_id)
    is_free_to_choose = is_host or seating.allows_any_side(game_id)
    awaited = tuple(
        side for side in sides if not is_free_to_choose and side not in held and is_guarded(server, side)
    )
    if awaited:
        server.seats.replace(seating.with_seat(seat.holding(game_id, held)))
        server.seats.set_request(seat.id, SeatRequest(sides, awaited))
    else:
        give_sides(server, seat, sides, author=seat.name)
    return not awaited


def answerable_sides(request: SeatRequest, viewer: Viewer) -> Sides:
    """The host answers for every side, and a player for their own."""
    return tuple(side for side in request.awaited if viewer.commands(side))


def answer_request(server: TableServer, seat: Seat, viewer: Viewer, author: str, *, agrees: bool) -> None:
    request = server.seats.requests.get(seat.id)
    if request is None:
        raise InputError(f"{seat.name} is no longer asking for a side.")
    answered = answerable_sides(request, viewer)
    if not answered:
        raise ForbiddenError("Only the host, or whoever plays that side, can answer.")
    still_awaited = tuple(side for side in request.awaited if side not in answered)
    if not agrees:
        server.seats.set_request(seat.id, None)
    elif still_awaited:
        server.seats.set_request(seat.id, SeatRequest(request.sides, still_awaited))
    else:
        # Only the host frees the old device. A player who agrees from it is plainly still using it.
        replaced = former_seats(server, seat, request) if viewer.is_host else []
        give_sides(server, seat, request.sides, author, replaced)


def former_seats(server: TableServer, seat: Seat, request: SeatRequest) -> list[Seat]:
    """The seats that a player left behind in another browser: those with their name and no other side."""
    game_id = server.match.now.game_id
    return [
        other
        for other in server.seats.now.seats
        if other.id != seat.id and normalise_key(other.name) == normalise_key(seat.name)
        if other.sides_in(game_id) and set(other.sides_in(game_id)) <= set(request.sides)
    ]


def give_sides(
    server: TableServer, seat: Seat, wanted: Iterable[str], author: str, replaced: Iterable[Seat] = ()
) -> None:
    """Log the change, add any side that is new, relieve the computer, and then store the seat."""
    now, sides = server.match.now, _spelt_as_in_the_game(server.match, wanted)
    if set(sides) != set(seat.sides_in(now.game_id)):
        actions = [ChangeSeat(player=seat.name, sides=sides).document()]
        actions += [AddSide(name=side).document() for side in sides if side not in now.state.all_sides]
        action = actions[0] if len(actions) == 1 else {"type": "batch", "actions": actions}
        server.submit(
            Request(revision=now.revision, request_id=secrets.token_hex(8), action=action), HOST, author
        )
    for side in sides:
        if side not in seat.sides_in(now.game_id):
            server.opponent.set_level(side, None, author)
    seating = server.seats.now
    for former in replaced:
        seating = seating.with_seat(former.leaving(now.game_id))
    server.seats.replace(seating.with_seat(seat.holding(now.game_id, sides)))
    server.seats.set_request(seat.id, None)


def _spelt_as_in_the_game(match: Match, sides: Iterable[str]) -> Sides:
    now = match.now
    known = (*now.rules.reserved_sides(now.state), *now.state.all_sides)
    spelling = {normalise_key(side): side for side in known}
    return tuple(dict.fromkeys(spelling.setdefault(normalise_key(side), side) for side in sides if side))


def is_guarded(server: TableServer, side: str) -> bool:
    """Whether a side's secrets belong to someone. The log tells that of a game whose seats are unknown."""
    now = server.match.now
    if server.seats.now.holders(now.game_id, side):
        return True
    if normalise_key(side) in map(normalise_key, now.rules.reserved_sides(now.state)):
        return True
    return any(
        side in entry.sides and entry.author not in (HOST_NAME, COMPUTER_NAME, CAMERA_NAME)
        for entry in server.match.store.entries()
    )
