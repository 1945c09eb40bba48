"""Any player's photo of the table, or of a part of it."""

from flask import Blueprint, Response

from tablecam.server.access import current_server, current_visitor, players_only
from tablecam.server.encoding import json_response
from tablecam.server.setup.fleet_heights import fleet_heights, record_in_game
from tablecam.server.setup.parts import current_parts
from tablecam.server.uploads import uploaded_photo
from tablecam.vision.observation import Observation

blueprint = Blueprint("photo", __name__)

_MOST_SIDE_PX = 4608  # More pixels than this add time, but no tags.


@blueprint.post("/ui/photo")
@players_only
def photo() -> Response:
    server, parts = current_server(), current_parts()
    with uploaded_photo(_MOST_SIDE_PX) as bgr:
        tags_before = server.tracking.table_view.tags
        result = parts.photos.take(bgr)
        observation, measured = result.observation, result.measured
        record_in_game(server, measured, tags_before, current_visitor().name(server))
    server.tracking.catch_up()
    warnings = observation.warnings if observation else ()
    done = _outcome(observation, len(measured))
    heights = fleet_heights(parts.setup, parts.surveyor)
    advice = heights.advice if heights and (measured or heights.lacking) else ""
    return json_response({"done": done, "message": f"{done} {advice}".strip(), "warnings": warnings})


@blueprint.get("/ui/photo/advice")
def photo_advice() -> Response:
    """For anyone at the table: it tells of nothing but the tags that the map shows."""
    parts = current_parts()
    heights = fleet_heights(parts.setup, parts.surveyor)
    return json_response(
        {"lacking": heights.lacking if heights else [], "text": heights.advice if heights else ""}
    )


def _outcome(observation: Observation | None, measured: int) -> str:
    if observation is None:
        return "The photo is on the host's set-up page. Positions follow once the anchors are set there."
    if measured:
        return f"The photo measured {_counted(measured, 'height')}."
    stands = sum(tag.id not in observation.anchors_seen for tag in observation.tags)
    return f"The photo placed {_counted(stands, 'tag')}."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
