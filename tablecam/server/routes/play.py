"""Playing: the page's stream, its taps, its actions and the log."""

from flask import Blueprint, Response, request
from pydantic import Field

from tablecam.geometry.plane import Pose
from tablecam.model import Model
from tablecam.play import taps
from tablecam.play.requests import Request
from tablecam.play.stands import find_stands
from tablecam.play.view import PanelAnswer, board_view, panel_view
from tablecam.rules.state import Heading, Name, Position
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import Selection
from tablecam.server.access import current_server, current_viewer, current_visitor
from tablecam.server.encoding import body_as, json_response
from tablecam.server.stream_cache import current_stream_cache
from tablecam.server.streams import PAGE_PING
from tablecam.server.table_server import SharedMeasurement

blueprint = Blueprint("play", __name__, url_prefix="/ui")

# A page reconnects at once, so ending its stream now and then only frees the places of vanished phones.
_STREAM_LIFETIME_S = 90
_LOG_PAGE = 100


class _PageRequest(Request):
    game: str = Field(min_length=1)


class _Tap(Model):
    unit: Name
    target: Name | None = None
    spot: Position | None = None


class _Plan(Model):
    unit: Name
    at: Position
    heading: Heading
    error: float = Field(0, ge=0)


class _Measurement(Model):
    text: str = Field(max_length=200)
    ends: tuple[Position, Position]


@blueprint.get("/events")
def events() -> Response:
    server, visitor, stream_cache = current_server(), current_visitor(), current_stream_cache()
    return server.streams.open(
        lambda: stream_cache.for_page(visitor) if visitor.is_welcome(server) else None,
        ping=PAGE_PING,
        lifetime_s=_STREAM_LIFETIME_S,
    )


@blueprint.get("/events/admission")
def admission() -> Response:
    """Fails as the stream would, for a page that cannot read why its stream was refused."""
    current_server().streams.check_room()
    return json_response({})


@blueprint.post("/actions")
def act() -> Response:
    server, asked, viewer = current_server(), body_as(_PageRequest), current_viewer()
    entry = server.submit(asked, viewer, current_visitor().name(server), game_id=asked.game, catch_up=True)
    return json_response(entry.shown_to(viewer))


@blueprint.post("/inspect")
def inspect() -> Response:
    server, tap = current_server(), body_as(_Tap)
    now = server.match.now
    stands = find_stands(now.rules, now.state, server.tracking.table_view.tags) if tap.target else None
    selection = Selection(tap.unit, tap.target, tap.spot)
    return json_response(
        taps.inspect(now.rules, now.state, current_viewer(), selection, now.revision, stands)
    )


@blueprint.post("/plan")
def plan() -> Response:
    now, planned = current_server().match.now, body_as(_Plan)
    placement = Placement(Pose(planned.at, planned.heading % 360), planned.error)
    return json_response(taps.weigh_move(now.rules, now.state, planned.unit, placement, now.revision))


@blueprint.post("/show")
def show() -> Response:
    server, measurement = current_server(), body_as(_Measurement)
    number = server.shared_measurement.number + 1 if server.shared_measurement else 1
    server.shared_measurement = SharedMeasurement(
        number, current_visitor().name(server), measurement.text, measurement.ends
    )
    server.streams.announce()
    return json_response({})


@blueprint.get("/panel")
def panel() -> Response:
    now = current_server().match.now
    found = panel_view(now.rules, now.state, current_viewer(), request.args.get("title", ""))
    return json_response(PanelAnswer(revision=now.revision, panel=found))


@blueprint.get("/log")
def log() -> Response:
    """A page of entries, the newest first."""
    game, viewer = current_server().match, current_viewer()
    last = min(max(0, request.args.get("up_to", game.now.revision, type=int)), game.now.revision)
    entries = game.store.entries(last - _LOG_PAGE + 1, last, newest_first=True)
    return json_response([entry.shown_to(viewer) for entry in entries])


@blueprint.get("/past/<int:revision>")
def past(revision: int) -> Response:
    game, viewer = current_server().match, current_viewer()
    state = game.state_at(revision)
    entry = game.store.entry(revision) if revision else None
    return json_response(board_view(game.rules, state, viewer, revision, entry))


@blueprint.get("/picture.jpg")
def picture() -> Response:
    """The table from above. It is cropped to the table, so it shows nobody's room."""
    jpeg = current_server().tracking.table_jpeg()
    return Response(jpeg, 200 if jpeg else 204, mimetype="image/jpeg")
