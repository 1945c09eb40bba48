"""Calibrating the lens from the set-up page, which asks for a look at the board about twice a second."""

from flask import Blueprint, Response

from tablecam.errors import InputError
from tablecam.server.access import host_only
from tablecam.server.encoding import json_response
from tablecam.server.setup.camera_setup import current_camera_setup
from tablecam.server.setup.reports import settings_report
from tablecam.vision.calibration.fit import FEWEST_VIEWS, calibrate
from tablecam.vision.calibration.run import WANTED_VIEWS, CalibrationRun

blueprint = Blueprint("lens", __name__, url_prefix="/ui/setup/lens")
blueprint.before_request(host_only(lambda: None))


@blueprint.post("/start")
def start() -> Response:
    camera_setup = current_camera_setup()
    if camera_setup.tracking.frame is None or camera_setup.simulated:
        raise InputError("Calibrating needs a real camera's picture. Choose a camera first.")
    camera_setup.calibration_run = CalibrationRun()
    return json_response({})


@blueprint.post("/look")
def look() -> Response:
    camera_setup = current_camera_setup()
    calibration_run, frame = camera_setup.calibration_run, camera_setup.tracking.frame
    advice = calibration_run.offer(frame.bgr) if frame else "The camera gives no picture."
    coverage = calibration_run.coverage
    return json_response(
        {
            "advice": advice,
            "views": len(calibration_run.views),
            "wanted_views": WANTED_VIEWS,
            "can_finish": len(calibration_run.views) >= FEWEST_VIEWS,
            "cells": coverage.cells,
            "share": coverage.share,
            "corners": calibration_run.latest.pixels.round(1) if calibration_run.latest else [],
        }
    )


@blueprint.post("/finish")
def finish() -> Response:
    """A doubtful lens would measure worse than none, so it is reported but not used."""
    camera_setup = current_camera_setup()
    calibration = calibrate(camera_setup.calibration_run.views)
    is_good = not calibration.doubts()
    if is_good:
        camera_setup.set_lens(calibration.lens)
    return json_response(
        {"used": is_good, "summary": calibration.summary(), "settings": settings_report(camera_setup)}
    )


@blueprint.post("/forget")
def forget() -> Response:
    camera_setup = current_camera_setup()
    camera_setup.set_lens(None)
    return json_response(settings_report(camera_setup))
