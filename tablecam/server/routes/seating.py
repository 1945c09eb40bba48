"""Taking a seat, and the host's say over seats and the join key."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, Response
from pydantic import Field

from tablecam.errors import InputError
from tablecam.model import Model
from tablecam.rules.state import MAX_SIDES, Name
from tablecam.server import seat_changes
from tablecam.server.access import NotJoinedError, current_server, current_viewer, current_visitor, host_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.network import qr_svg
from tablecam.server.seats import Seat
from tablecam.server.table_server import TableServer

blueprint = Blueprint("seating", __name__, url_prefix="/ui")


class _Sides(Model):
    sides: tuple[Name, ...] = Field((), max_length=MAX_SIDES)


class _Choice(_Sides):
    name: Name = Field(min_length=1)
    game: str = ""
    """The game whose sides the player was looking at."""


class _Answer(Model):
    agrees: bool


class _Policy(Model):
    any_side: bool


@blueprint.post("/seat")
def sit() -> Response:
    visitor, choice = current_visitor(), body_as(_Choice)
    if visitor.seat_id is None:
        raise NotJoinedError("Seats need cookies. Allow them, then scan the QR code again.")
    with _changing_seats() as server:
        server.require_open(choice.game)
        seat = server.seats.now.find(visitor.seat_id) or Seat(id=visitor.seat_id, name=choice.name)
        is_seated = seat_changes.choose_sides(
            server, seat.but(name=choice.name), choice.sides, is_host=visitor.is_host
        )
    return json_response({"is_waiting": not is_seated})


@blueprint.post("/seat/answers/<seat_id>")
def answer(seat_id: str) -> Response:
    agrees = body_as(_Answer).agrees
    with _changing_seats() as server:
        author = current_visitor().name(server)
        seat_changes.answer_request(server, _seat(server, seat_id), current_viewer(), author, agrees=agrees)
    return json_response({})


@blueprint.post("/seats/<seat_id>")
@host_only
def assign(seat_id: str) -> Response:
    sides = body_as(_Sides).sides
    with _changing_seats() as server:
        seat_changes.give_sides(server, _seat(server, seat_id), sides, current_visitor().name(server))
    return json_response({})


@blueprint.post("/seats")
@host_only
def set_policy() -> Response:
    policy = body_as(_Policy)
    with _changing_seats() as server:
        server.seats.replace(server.seats.now.with_any_side(server.match.now.game_id, policy.any_side))
    return json_response({})


@blueprint.post("/new-key")
@host_only
def new_key() -> Response:
    current_server().issue_new_join_key()
    return json_response({})


@blueprint.get("/join.svg")
@host_only
def join_code() -> Response:
    return Response(qr_svg(current_server().join_url), mimetype="image/svg+xml")


@contextmanager
def _changing_seats() -> Iterator[TableServer]:
    server = current_server()
    with server.changing:
        yield server
    server.streams.announce()


def _seat(server: TableServer, seat_id: str) -> Seat:
    if (seat := server.seats.now.find(seat_id)) is None:
        raise InputError("That seat is gone. Ask its player to join again.")
    return seat
