"""The routes that scripts may rely on."""

from flask import Blueprint, Response

from tablecam.play.requests import Request
from tablecam.server.access import current_server, current_viewer, current_visitor
from tablecam.server.encoding import json_body, json_response
from tablecam.server.stream_cache import current_stream_cache

blueprint = Blueprint("api", __name__, url_prefix="/api")


@blueprint.get("/state")
def state() -> Response:
    return Response(current_stream_cache().public_state(), mimetype="application/json")


@blueprint.get("/events")
def events() -> Response:
    server, visitor, stream_cache = current_server(), current_visitor(), current_stream_cache()
    return server.streams.open(
        lambda: {"message": stream_cache.public_state()} if visitor.is_welcome(server) else None,
        ping=": ping\n\n",
    )


@blueprint.post("/actions")
def act() -> Response:
    server, action = current_server(), json_body()
    envelope: dict[str, object] = {
        key: action.pop(key) for key in ("revision", "request_id") if key in action
    }
    request = Request.parse({**envelope, "action": action})
    game_id = server.match.now.game_id  # The viewer's rights hold in this game alone.
    entry = server.submit(request, current_viewer(), current_visitor().name(server), game_id=game_id)
    return json_response({"revision": entry.revision})


@blueprint.get("/log")
def log() -> Response:
    viewer = current_viewer()
    return json_response(
        {"entries": [entry.shown_to(viewer) for entry in current_server().match.store.entries()]}
    )
