"""The hand that moves stands on the demo's simulated table."""

from flask import Blueprint, Response

from tablecam.demo.demo_table import DemoTable
from tablecam.errors import InputError
from tablecam.geometry.plane import Pose
from tablecam.model import Model
from tablecam.play.requests import require_rights
from tablecam.rules.state import Heading, Name, Position
from tablecam.server.access import current_server, current_viewer
from tablecam.server.encoding import body_as, json_response

blueprint = Blueprint("demo", __name__, url_prefix="/ui/demo")


class _Move(Model):
    unit: Name
    at: Position
    heading: Heading


@blueprint.post("/move")
def move_stand() -> Response:
    state, move = current_server().match.now.state, body_as(_Move)
    _stage().move(state, state.unit(move.unit), Pose(move.at, move.heading))
    return json_response({})


@blueprint.post("/spare")
def put_down_spare() -> Response:
    now = current_server().match.now
    return json_response({"tag": _stage().put_down_spare(now.rules, now.state)})


def _stage() -> DemoTable:
    require_rights(current_viewer(), "")
    if (demo_table := current_server().demo_table) is None:
        raise InputError("This table is real: move the stand by hand.")
    return demo_table
