"""Choosing cameras in the set-up, and seeing through them. All are the host's alone."""

from flask import Blueprint, Response, request

from tablecam.model import Model
from tablecam.server.access import host_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.network import qr_svg
from tablecam.server.setup.parts import current_camera_setup, current_parts
from tablecam.server.setup.reports import settings_report
from tablecam.vision.arrays import Picture
from tablecam.vision.pictures import encode_jpeg, shrink
from tablecam.vision.sources.live import LiveSource
from tablecam.vision.sources.webcam import list_webcams, snapshot

blueprint = Blueprint("cameras", __name__, url_prefix="/ui/setup")
blueprint.before_request(host_only(lambda: None))

_PICTURE_SIDE_PX, _THUMBNAIL_SIDE_PX = 1280, 320


class _Source(Model):
    source: str


class NamedCamera(Model):
    camera: str


@blueprint.get("/webcams")
def webcams() -> Response:
    return json_response([{"number": webcam.number, "name": webcam.name} for webcam in list_webcams()])


@blueprint.get("/webcams/<int:number>.jpg")
def thumbnail(number: int) -> Response:
    setup = current_camera_setup()
    if (webcam := next((webcam for webcam in list_webcams() if webcam.number == number), None)) is None:
        return _jpeg(None, _THUMBNAIL_SIDE_PX)
    for name, spec, source in setup.cameras:
        if isinstance(source, LiveSource) and (webcam.name in (source.name, spec) or spec == str(number)):
            frame = setup.tracking.frames.get(name)
            return _jpeg(frame.bgr if frame else None, _THUMBNAIL_SIDE_PX)
    return _jpeg(snapshot(webcam), _THUMBNAIL_SIDE_PX)


@blueprint.get("/picture.jpg")
def picture() -> Response:
    frame = current_parts().viewfinder.frame(request.args.get("camera", ""))
    return _jpeg(frame.bgr if frame else None, _PICTURE_SIDE_PX)


@blueprint.get("/phone.svg")
def phone_code() -> Response:
    links = current_parts().phones.links(request.args.get("camera", ""))
    return Response(qr_svg(links.guide_url), mimetype="image/svg+xml")


@blueprint.post("/cameras/add")
def add() -> Response:
    current_camera_setup().add_camera(body_as(_Source).source)
    return _settings()


@blueprint.post("/cameras/find")
def find() -> Response:
    current_camera_setup().find_cameras()
    return _settings()


@blueprint.post("/cameras/remove")
def remove() -> Response:
    name, parts = body_as(NamedCamera).camera, current_parts()
    parts.setup.remove_camera(name)
    parts.phones.revoke(name)
    return _settings()


@blueprint.post("/cameras/none")
def use_photos() -> Response:
    parts = current_parts()
    phones = parts.phones.names
    parts.setup.remove_every_camera()
    for name in phones:
        parts.phones.revoke(name)
    return _settings()


@blueprint.post("/cameras/reopen")
def reopen() -> Response:
    current_camera_setup().reopen_camera(body_as(NamedCamera).camera)
    return _settings()


@blueprint.post("/cameras/revoke")
def revoke() -> Response:
    """The camera stays, and waits for a phone with its new code."""
    name, parts = body_as(NamedCamera).camera, current_parts()
    parts.phones.revoke(name)
    parts.setup.reopen_camera(name)
    return _settings()


def _settings() -> Response:
    return json_response(settings_report(current_parts()))


def _jpeg(bgr: Picture | None, side_px: int) -> Response:
    if bgr is None:
        return Response(status=204)
    return Response(encode_jpeg(shrink(bgr, side_px)), mimetype="image/jpeg")
