"""Any player's photo of the table, or of a part of it."""

import threading

from flask import Blueprint, Response, request

from tablecam.server.access import players_only
from tablecam.server.encoding import json_response
from tablecam.server.setup.camera_setup import current_camera_setup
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
    request.max_content_length = MAX_PICTURE_BYTES
    if not _places_in_line.acquire(blocking=False):
        raise FullError("Other photos are being measured. Send yours again in a moment.")
    try:
        content = request.get_data(cache=False)
        with _measuring:
            bgr = shrink(decode_picture(content, "The photo"), _MOST_SIDE_PX)
            observation = current_camera_setup().viewfinder.show_photo(bgr)
    finally:
        _places_in_line.release()
    return json_response(
        {"message": _outcome(observation), "warnings": observation.warnings if observation else ()}
    )


def _outcome(observation: Observation | None) -> str:
    if observation is None:
        return "The photo is on the host's set-up page. Positions follow once the anchors are set there."
    stands = sum(tag.id not in observation.anchors_seen for tag in observation.tags)
    return f"The photo placed {stands} tag{'' if stands == 1 else 's'}."
