"""The table screen: its page, its short address, its stream, and what phones put on it."""

from typing import TypedDict

from flask import Blueprint, Response, render_template, request
from pydantic import Field

from tablecam.geometry.plane import Pose
from tablecam.model import Model
from tablecam.play.preview import Weighing, is_acting
from tablecam.rules.state import Heading, Name, Position
from tablecam.rules.verdicts import Placement
from tablecam.server.access import (
    NotJoinedError,
    current_server,
    current_viewer,
    current_visitor,
    let_in_as,
    players_only,
)
from tablecam.server.encoding import body_as, json_response
from tablecam.server.network import base_url, qr_svg
from tablecam.server.screens.codes import ScreenKind, kind_opened_by, short_code
from tablecam.server.stream_cache import current_stream_cache
from tablecam.server.streams import PAGE_PING, Messages

blueprint = Blueprint("screens", __name__)

MAX_WEIGHING_BYTES = 2000


class ScreenAddresses(TypedDict):
    screen: str
    projector: str | None
    """For the host alone."""


class _Move(Model):
    at: Position
    heading: Heading


class _Weighing(Model):
    unit: Name | None = None
    """None once the player looks at nothing."""
    target: Name | None = None
    spot: Position | None = None
    shot: str = Field("", max_length=200)
    move: _Move | None = None


@blueprint.get("/screen")
def page() -> str:
    return render_template("screen.html")


@blueprint.get("/tv/<code>")
def by_code(code: str) -> str:
    server = current_server()
    kind = kind_opened_by(server.keys, code)
    # Past the limit the right code is refused too, or guessing could go on.
    server.audience.wrong_codes.use(counts=kind is None)
    if kind is None:
        raise NotJoinedError("That is not this table's address. Find it in the menu, under TV and projector.")
    let_in_as(kind)
    return render_template(f"{kind}.html")


@blueprint.get("/ui/screen/events")
def events() -> Response:
    return screen_stream(current_stream_cache().for_screen)


@blueprint.get("/ui/screen/events/admission")
def admission() -> Response:
    server = current_server()
    server.audience.check_room()
    server.streams.check_room()
    return json_response({})


@blueprint.get("/ui/screen/addresses")
def addresses() -> Response:
    projector = short_url("projector") if current_visitor().is_host else None
    return json_response(ScreenAddresses(screen=short_url("screen"), projector=projector))


@blueprint.get("/ui/screen/code.svg")
def qr_code() -> Response:
    return Response(qr_svg(short_url("screen")), mimetype="image/svg+xml")


@blueprint.post("/ui/screen/weighing")
@players_only
def weigh() -> Response:
    request.max_content_length = MAX_WEIGHING_BYTES
    server, seat_id, told = current_server(), current_visitor().seat_id, body_as(_Weighing)
    now = server.match.now
    unit = now.state.find(told.unit)
    if unit and current_viewer().commands(unit.side) and is_acting(now.rules, now.state, unit):
        server.audience.weighings.use()
        move = Placement(Pose(told.move.at, told.move.heading % 360)) if told.move else None
        server.audience.show(Weighing(unit.id, told.target, told.spot, told.shot, move), seat_id, now)
    else:
        server.audience.withdraw(seat_id)
    return json_response({})


def short_url(kind: ScreenKind) -> str:
    server = current_server()
    return f"{base_url(server.join_address.ip, server.port)}tv/{short_code(server.keys, kind)}"


def screen_stream(messages: Messages) -> Response:
    """A stream that counts as a screen, and ends with the join key."""
    server, visitor = current_server(), current_visitor()
    server.audience.add_screen()
    try:
        response = server.streams.open(lambda: messages() if visitor.may_watch(server) else None, PAGE_PING)
    except Exception:
        server.audience.remove_screen()
        raise
    response.call_on_close(server.audience.remove_screen)
    return response
