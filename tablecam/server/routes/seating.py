"""Taking a seat, and the host's say over seats and the join key."""

import secrets

from flask import Blueprint, Response
from pydantic import Field

from tablecam.errors import InputError
from tablecam.model import Model, normalise_key
from tablecam.play.requests import Request
from tablecam.rules.common_actions import AddSide
from tablecam.rules.state import MAX_SIDES, Name
from tablecam.rules.views import HOST
from tablecam.server.access import NotJoinedError, current_server, current_visitor, host_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.network import qr_svg
from tablecam.server.seats import Seat

blueprint = Blueprint("seating", __name__, url_prefix="/ui")


class _Sides(Model):
    sides: tuple[Name, ...] = Field((), max_length=MAX_SIDES)


class _Choice(_Sides):
    name: Name = Field(min_length=1)


class _Policy(Model):
    any_side: bool


@blueprint.post("/seat")
def sit() -> Response:
    server, seat_id, choice = current_server(), current_visitor().seat_id, body_as(_Choice)
    if seat_id is None:
        raise NotJoinedError("Seats need cookies. Allow them, then scan the QR code again.")
    with server.seats.lock:
        seating, now = server.seats.now, server.match.now
        spelling = {normalise_key(side): side for side in now.state.all_sides}
        sides = tuple(
            dict.fromkeys(spelling.setdefault(normalise_key(side), side) for side in choice.sides if side)
        )
        seating.check_choice(seat_id, sides, now.game_id)
        if new_sides := [AddSide(name=side).document() for side in sides if side not in now.state.all_sides]:
            batch = {"type": "batch", "actions": new_sides}
            request = Request(revision=now.revision, request_id=secrets.token_hex(8), action=batch)
            server.submit(request, HOST, choice.name, game_id=now.game_id, catch_up=True)
        earlier = seating.find(seat_id)
        chose_in = now.game_id if sides else earlier.chose_in if earlier else ""
        server.seats.replace(
            seating.with_seat(Seat(id=seat_id, name=choice.name, sides=sides, chose_in=chose_in))
        )
    server.streams.announce()
    return json_response({})


@blueprint.post("/seats/<seat_id>")
@host_only
def assign(seat_id: str) -> Response:
    server, sides = current_server(), body_as(_Sides).sides
    with server.seats.lock:
        if (seat := server.seats.now.find(seat_id)) is None:
            raise InputError("That seat is gone. Ask its player to join again.")
        server.seats.replace(
            server.seats.now.with_seat(seat.but(sides=sides, chose_in=server.match.now.game_id))
        )
    server.streams.announce()
    return json_response({})


@blueprint.post("/seats")
@host_only
def set_policy() -> Response:
    server, policy = current_server(), body_as(_Policy)
    with server.seats.lock:
        server.seats.replace(server.seats.now.but(any_side=policy.any_side))
    server.streams.announce()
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
