"""The set-up page, and its routes for the plan and the anchors. All are the host's alone."""

from flask import Blueprint, Response, redirect, render_template, request
from werkzeug.wrappers import Response as AnyResponse

from tablecam.errors import InputError
from tablecam.model import Model
from tablecam.server.access import current_server, host_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.setup.anchor_layout import AnchorLayout
from tablecam.server.setup.length_fields import OtherUnitError, Typed
from tablecam.server.setup.parts import current_camera_setup, current_parts
from tablecam.server.setup.reports import live_report, settings_report
from tablecam.server.setup.settings import Preferences
from tablecam.server.setup.tag_sizes import map_tags
from tablecam.server.setup.tape_check import TapeReading, check_tape

blueprint = Blueprint("setup", __name__)
blueprint.before_request(host_only(lambda: None))


class _Ruler(Model):
    length: Typed


@blueprint.errorhandler(OtherUnitError)
def suggest_unit(error: OtherUnitError) -> Response:
    return json_response({"error": str(error), "kind": "unit", "unit": error.unit}, 422)


@blueprint.get("/setup")
def page() -> AnyResponse | str:
    # The key has become a cookie by now, and must not stay on a screen that players see.
    return redirect("/setup") if request.args else render_template("setup.html")


@blueprint.get("/ui/setup")
def settings() -> Response:
    return json_response(settings_report(current_parts()))


@blueprint.get("/ui/setup/live")
def live() -> Response:
    return json_response(live_report(current_parts(), request.args.get("camera", "")))


@blueprint.post("/ui/setup/preferences")
def prefer() -> Response:
    current_camera_setup().prefer(body_as(Preferences))
    return settings()


@blueprint.get("/ui/setup/tag-map")
def tag_map() -> Response:
    setup = current_camera_setup()
    size_px = next((frame.size_px for frame in setup.tracking.frames.values()), None)
    try:
        return json_response({"map": map_tags(setup.settings.plan, setup.settings.unit, size_px)})
    except InputError as error:  # A half-typed plan is remembered all the same.
        return json_response({"problem": str(error)})


@blueprint.post("/ui/setup/ruler")
def ruler() -> Response:
    current_camera_setup().set_ruler(body_as(_Ruler).length)
    _follow_new_anchors()
    return settings()


@blueprint.post("/ui/setup/anchors")
def anchors() -> Response:
    current_parts().surveyor.lay_anchors(body_as(AnchorLayout))
    _follow_new_anchors()
    return settings()


@blueprint.post("/ui/setup/tape")
def tape() -> Response:
    parts = current_parts()
    verdict = check_tape(body_as(TapeReading), parts.setup, parts.surveyor)
    if verdict.has_corrected:
        _follow_new_anchors()
    return json_response({"agrees": verdict.agrees, "text": verdict.text, "settings": settings_report(parts)})


def _follow_new_anchors() -> None:
    current_server().follow_game()
    current_parts().photos.place_again()
    # Otherwise the page would be told that they are set while no camera has found them yet.
    current_server().tracking.wait_for_new_frames()
