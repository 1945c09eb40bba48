"""Any player's photo of the table, or of a part of it."""

import threading

from flask import Blueprint, Response, request

from tablecam.server.access import current_server, current_visitor, players_only
from tablecam.server.encoding import json_response
from tablecam.server.setup.fleet_heights import fleet_heights, record_in_game
from tablecam.server.setup.parts import current_parts
from tablecam.server.streams import FullError
from tablecam.vision.observation import Observation
from tablecam.vision.pictures import MAX_PICTURE_BYTES, decode_picture, shrink

blueprint = Blueprint("photo", __name__)

_MOST_SIDE_PX = 4608  # More pixels than this add time, but no tags.

# A photo takes hundreds of megabytes while it is decoded, so few may wait and one is worked on.
_places_in_line = threading.BoundedSemaphore(4)
_measuring = threading.Lock()


@blueprint.post("/ui/photo")
@players_only
def photo() -> Response:
    server, parts = current_server(), current_parts()
    request.max_content_length = MAX_PICTURE_BYTES
    if not _places_in_line.acquire(blocking=False):
        raise FullError("Other photos are being measured. Send yours again in a moment.")
    try:
        content = request.get_data(cache=False)
        with _measuring:
            bgr = shrink(decode_picture(content, "The photo"), _MOST_SIDE_PX)
            tags_before = server.tracking.table_view.tags
            result = parts.photos.take(bgr)
            observation, measured = result.observation, result.measured
            record_in_game(server, measured, tags_before, current_visitor().name(server))
    finally:
        _places_in_line.release()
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
