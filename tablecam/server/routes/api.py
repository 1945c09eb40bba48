"""The routes that scripts may rely on."""

from flask import Blueprint, Response

from tablecam.game.requests import Request
from tablecam.server.access import current_venue, current_viewer, current_visitor
from tablecam.server.bulletins import current_bulletins
from tablecam.server.encoding import json_body, json_response

blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.get("/state")
def state() -> Response:
    return Response(current_bulletins().public_state(), mimetype="application/json")


@blueprint.get("/events")
def events() -> Response:
    venue, visitor, bulletins = current_venue(), current_visitor(), current_bulletins()
    return venue.streams.open(
        lambda: {"message": bulletins.public_state()} if visitor.is_welcome(venue) else None,
        ping=": ping\n\n",
    )


@blueprint.post("/actions")
def act() -> Response:
    venue, action = current_venue(), json_body()
    envelope: dict[str, object] = {
        key: action.pop(key) for key in ("revision", "request_id") if key in action
    }
    request = Request.parse({**envelope, "action": action})
    game_id = venue.game.now.game_id  # The viewer's rights hold in this game alone.
    entry = venue.submit(request, current_viewer(), current_visitor().name(venue), game_id=game_id)
    return json_response({"revision": entry.revision})


@blueprint.get("/log")
def log() -> Response:
    viewer = current_viewer()
    return json_response(
        {"entries": [entry.shown_to(viewer) for entry in current_venue().game.store.entries()]}
    )
