"""Calibrating the lens from the set-up page, which asks for a look at the board about twice a second."""

from flask import Blueprint, Response

from tablecam.errors import InputError
from tablecam.server.access import host_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.routes.cameras import NamedCamera
from tablecam.server.setup.parts import current_parts
from tablecam.server.setup.reports import settings_report
from tablecam.vision.calibration.fit import FEWEST_VIEWS, calibrate
from tablecam.vision.calibration.run import WANTED_VIEWS, CalibrationRun

blueprint = Blueprint("lens", __name__, url_prefix="/ui/setup/lens")
blueprint.before_request(host_only(lambda: None))


@blueprint.post("/start")
def start() -> Response:
    parts, name = current_parts(), body_as(NamedCamera).camera
    if name not in parts.setup.tracking.frames or parts.setup.simulated:
        raise InputError("Calibrating needs a real camera's picture. Choose a camera first.")
    parts.calibration_runs[name] = CalibrationRun()
    return json_response({})


@blueprint.post("/look")
def look() -> Response:
    name = body_as(NamedCamera).camera
    calibration_run, frame = _run_of(name), current_parts().setup.tracking.frames.get(name)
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
    parts, name = current_parts(), body_as(NamedCamera).camera
    calibration = calibrate(_run_of(name).views)
    is_good = not calibration.doubts()
    if is_good:
        parts.setup.set_lens(name, calibration.lens)
    return json_response(
        {"used": is_good, "summary": calibration.summary(), "settings": settings_report(parts)}
    )


@blueprint.post("/forget")
def forget() -> Response:
    parts = current_parts()
    parts.setup.set_lens(body_as(NamedCamera).camera, None)
    return json_response(settings_report(parts))


def _run_of(name: str) -> CalibrationRun:
    if (calibration_run := current_parts().calibration_runs.get(name)) is None:
        raise InputError("No calibration is under way for that camera. Press Calibrate lens.")
    return calibration_run
