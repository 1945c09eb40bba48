"""The set-up page, and its routes for the camera and the anchors. All are the host's alone."""

from flask import Blueprint, Response, redirect, render_template, request
from werkzeug.wrappers import Response as AnyResponse

from tablecam.errors import InputError
from tablecam.model import Model
from tablecam.server.access import current_server, host_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.setup.anchor_layout import AnchorLayout
from tablecam.server.setup.camera_setup import current_camera_setup
from tablecam.server.setup.length_fields import Typed
from tablecam.server.setup.reports import live_report, settings_report
from tablecam.server.setup.settings import Preferences
from tablecam.server.setup.tag_sizes import map_tags
from tablecam.server.setup.tape_check import TapeReading, check_tape
from tablecam.vision.arrays import Picture
from tablecam.vision.pictures import encode_jpeg, shrink
from tablecam.vision.sources.live import LiveSource
from tablecam.vision.sources.webcam import list_webcams, snapshot

blueprint = Blueprint("setup", __name__)
blueprint.before_request(host_only(lambda: None))

_PICTURE_SIDE_PX, _THUMBNAIL_SIDE_PX = 1280, 320


class _Source(Model):
    source: str


class _Ruler(Model):
    length: Typed


@blueprint.get("/setup")
def page() -> AnyResponse | str:
    # The key has become a cookie by now, and must not stay on a screen that players see.
    return redirect("/setup") if request.args else render_template("setup.html")


@blueprint.get("/ui/setup")
def settings() -> Response:
    return json_response(settings_report(current_camera_setup()))


@blueprint.get("/ui/setup/live")
def live() -> Response:
    return json_response(live_report(current_camera_setup()))


@blueprint.post("/ui/setup/preferences")
def prefer() -> Response:
    current_camera_setup().prefer(body_as(Preferences))
    return settings()


@blueprint.get("/ui/setup/tag-map")
def tag_map() -> Response:
    camera_setup = current_camera_setup()
    frame = camera_setup.tracking.frame
    size_px = (frame.bgr.shape[1], frame.bgr.shape[0]) if frame else None
    try:
        return json_response({"map": map_tags(camera_setup.choices.plan, camera_setup.choices.unit, size_px)})
    except InputError as error:  # A half-typed plan is remembered all the same.
        return json_response({"problem": str(error)})


@blueprint.get("/ui/setup/cameras")
def cameras() -> Response:
    return json_response([{"number": webcam.number, "name": webcam.name} for webcam in list_webcams()])


@blueprint.get("/ui/setup/cameras/<int:number>.jpg")
def thumbnail(number: int) -> Response:
    camera_setup = current_camera_setup()
    source, frame = camera_setup.tracking.source, camera_setup.tracking.frame
    webcam = next((webcam for webcam in list_webcams() if webcam.number == number), None)
    if webcam and isinstance(source, LiveSource) and webcam.name in (source.name, camera_setup.source):
        return _jpeg(frame.bgr if frame else None, _THUMBNAIL_SIDE_PX)
    return _jpeg(snapshot(webcam) if webcam else None, _THUMBNAIL_SIDE_PX)


@blueprint.post("/ui/setup/source")
def choose_source() -> Response:
    current_camera_setup().use_source(body_as(_Source).source)
    return settings()


@blueprint.get("/ui/setup/picture.jpg")
def picture() -> Response:
    return _jpeg(current_camera_setup().viewfinder.picture, _PICTURE_SIDE_PX)


@blueprint.post("/ui/setup/ruler")
def ruler() -> Response:
    current_camera_setup().set_ruler(body_as(_Ruler).length)
    return settings()


@blueprint.post("/ui/setup/anchors")
def anchors() -> Response:
    current_camera_setup().lay_anchors(body_as(AnchorLayout))
    current_server().follow_game()
    return settings()


@blueprint.post("/ui/setup/tape")
def tape() -> Response:
    camera_setup = current_camera_setup()
    verdict = check_tape(
        body_as(TapeReading),
        camera_setup.tracking.table_view.tags,
        camera_setup.choices.layout,
        camera_setup.choices.unit,
    )
    return json_response(verdict)


def _jpeg(bgr: Picture | None, side_px: int) -> Response:
    if bgr is None:
        return Response(status=204)
    return Response(encode_jpeg(shrink(bgr, side_px)), mimetype="image/jpeg")
