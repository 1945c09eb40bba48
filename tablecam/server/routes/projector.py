"""The projector's page and stream, and the demo's simulated one."""

from functools import lru_cache
from typing import Annotated, Literal

from flask import Blueprint, Response, render_template, request, session
from pydantic import Field

from tablecam.errors import InputError
from tablecam.model import Model
from tablecam.play.requests import ForbiddenError
from tablecam.server.access import current_server, current_visitor, players_only
from tablecam.server.encoding import body_as, encode, json_response
from tablecam.server.keys import fingerprint
from tablecam.server.routes import screens
from tablecam.server.stream_cache import current_stream_cache
from tablecam.vision.pictures import encode_jpeg, shrink
from tablecam.vision.sources.frames import Frame

blueprint = Blueprint("projector", __name__)

_DEMO_PICTURE_SIDE_PX = 1200

_SidePx = Annotated[int, Field(ge=200, le=8192)]


class _Window(Model):
    id: str = Field(pattern=r"^\d{1,20}$")
    width: _SidePx
    height: _SidePx


class _DemoStep(Model):
    do: Literal["switch-on", "switch-off", "bump-projector", "bump-camera"]


@blueprint.get("/projector")
def page() -> str:
    _require_projector()
    return render_template("projector.html")


@blueprint.get("/ui/projector/events")
def events() -> Response:
    _require_projector()
    projection, stream_cache, window = current_server().projection, current_stream_cache(), _window()
    projection.check_room(window.id)

    def messages() -> dict[str, str] | None:
        if projection.connection is not connection:
            return None
        return {"throw": encode(projection.throw(connection)), **stream_cache.for_screen()}

    response = screens.screen_stream(messages)
    try:
        connection = projection.connect(window.id, (window.width, window.height))
    except Exception:
        response.close()
        raise
    response.call_on_close(lambda: projection.disconnect(connection))
    return response


@blueprint.get("/ui/projector/events/admission")
def admission() -> Response:
    _require_projector()
    current_server().projection.check_room(_window().id)
    return screens.admission()


@blueprint.post("/ui/demo/projector")
@players_only
def work_the_demo() -> Response:
    server, step = current_server(), body_as(_DemoStep).do
    if server.demo_table is None:
        raise InputError("This table is real: only the demo has a simulated projector.")
    server.audience.demo_steps.use()
    if step == "bump-projector":
        server.demo_projector.bump()
    elif step == "bump-camera":
        server.demo_table.bump_camera()
    else:
        server.demo_projector.switch(on=step == "switch-on")
    return json_response({})


@blueprint.get("/ui/demo/camera.jpg")
def demo_camera() -> Response:
    """The simulated camera's whole picture, which unlike a real one shows nobody's room."""
    server = current_server()
    frame = next(iter(server.tracking.frames.values()), None)
    is_simulated = server.demo_table and [*server.tracking.sources.values()] == [server.demo_table.table]
    return Response(_jpeg(frame), mimetype="image/jpeg") if frame and is_simulated else Response(status=204)


@lru_cache(1)
def _jpeg(frame: Frame) -> bytes:
    return encode_jpeg(shrink(frame.bgr, _DEMO_PICTURE_SIDE_PX))


def _window() -> _Window:
    return _Window.parse({name: request.args.get(name) for name in _Window.model_fields})


def _require_projector() -> None:
    """Aligning holds tracking up for a moment, so not every guest may start it."""
    has_its_address = session.get("projector") == fingerprint(current_server().keys.join)
    if not (has_its_address or current_visitor().is_host):
        raise ForbiddenError("The host has the projector's address, in the menu under TV and projector.")
