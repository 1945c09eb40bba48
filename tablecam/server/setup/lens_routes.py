"""Calibrating the lens from the set-up page, which asks for a look at the board about twice a second."""

from flask import Blueprint, Response

from tablecam.errors import InputError
from tablecam.server.access import host_only
from tablecam.server.encoding import json_response
from tablecam.server.setup.reports import settings_report
from tablecam.server.setup.rig import current_rig
from tablecam.vision.calibration.fit import FEWEST_VIEWS, calibrate
from tablecam.vision.calibration.sitting import WANTED_VIEWS, Sitting

blueprint = Blueprint("lens", __name__, url_prefix="/ui/setup/lens")
blueprint.before_request(host_only(lambda: None))


@blueprint.post("/start")
def start() -> Response:
    rig = current_rig()
    if rig.watcher.frame is None or rig.simulated:
        raise InputError("Calibrating needs a real camera's picture. Choose a camera first.")
    rig.sitting = Sitting()
    return json_response({})


@blueprint.post("/look")
def look() -> Response:
    rig = current_rig()
    sitting, frame = rig.sitting, rig.watcher.frame
    advice = sitting.offer(frame.bgr) if frame else "The camera gives no picture."
    coverage = sitting.coverage
    return json_response(
        {
            "advice": advice,
            "views": len(sitting.views),
            "wanted_views": WANTED_VIEWS,
            "can_finish": len(sitting.views) >= FEWEST_VIEWS,
            "cells": coverage.cells,
            "share": coverage.share,
            "corners": sitting.latest.pixels.round(1) if sitting.latest else [],
        }
    )


@blueprint.post("/finish")
def finish() -> Response:
    """A doubtful lens would measure worse than none, so it is reported but not used."""
    rig = current_rig()
    calibration = calibrate(rig.sitting.views)
    is_good = not calibration.doubts()
    if is_good:
        rig.set_lens(calibration.lens)
    return json_response(
        {"used": is_good, "summary": calibration.summary(), "settings": settings_report(rig)}
    )


@blueprint.post("/forget")
def forget() -> Response:
    rig = current_rig()
    rig.set_lens(None)
    return json_response(settings_report(rig))
