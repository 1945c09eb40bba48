"""Building forces: the shipyard, fleet files, tags and the game's settings."""

import io
from typing import Any

from flask import Blueprint, Response, request, send_file

from tablecam.errors import InputError
from tablecam.files import parse_document
from tablecam.model import Model
from tablecam.play import forces
from tablecam.play.enrolling import suggest_mount
from tablecam.play.gamefile import fleet_file, parse_upload, ready_game
from tablecam.play.requests import require_rights
from tablecam.rules.state import AnyState, Name
from tablecam.server.access import current_server, current_viewer, host_only
from tablecam.server.encoding import body_as, json_response

blueprint = Blueprint("forces", __name__, url_prefix="/ui")


class _Draft(Model):
    side: Name = ""
    unit: Name | None = None
    values: dict[str, Any]


@blueprint.get("/forces")
def list_forces() -> Response:
    now = current_server().match.now
    return json_response(forces.forces_view(now.rules, now.state, current_viewer()))


@blueprint.post("/design")
def design() -> Response:
    now, draft = current_server().match.now, body_as(_Draft)
    return json_response(
        forces.design(now.rules, now.state, current_viewer(), draft.side, draft.unit, draft.values)
    )


@blueprint.get("/settings")
@host_only
def settings() -> Response:
    now = current_server().match.now
    return json_response(forces.settings_view(now.rules, now.state))


@blueprint.get("/fleets/<name>")
def ready_fleet(name: str) -> Response:
    return _units_of(ready_game(current_server().match.now.rules, "fleets", name), name)


@blueprint.post("/fleets")
def read_fleet() -> Response:
    """Check an uploaded game file, and give its units back for an `add-units` action."""
    name, now = request.args.get("name", "The file"), current_server().match.now
    file_rules, fleet = parse_upload(parse_document(request.get_data(), name), name, now.state)
    # A fleet may outlive a change to its rules file. Adding it names any profile that has gone.
    if type(file_rules) is not type(now.rules):
        raise InputError(f"{name} is for {file_rules.title}, but this game is {now.rules.title}.")
    return _units_of(fleet, name)


@blueprint.get("/fleet.toml")
def save_fleet() -> Response:
    now, side = current_server().match.now, own_side()
    return download(fleet_file(now.rules, now.state, side).encode(), f"{side or 'fleet'}.toml")


@blueprint.get("/tags/<int:tag_id>")
def suggested_mount(tag_id: int) -> Response:
    server = current_server()
    size_mm = request.args.get("size_mm", type=int)
    return json_response(
        suggest_mount(
            server.match.now.state, server.tracking.table_view, server.tracking.table, tag_id, size_mm
        )
    )


def download(content: bytes, name: str) -> Response:
    safe_name = "".join(letter if letter.isalnum() or letter in " .-" else "_" for letter in name)
    return send_file(io.BytesIO(content), as_attachment=True, download_name=safe_name)


def own_side() -> str:
    side = request.args.get("side", "")
    require_rights(current_viewer(), side)
    return side


def _units_of(fleet: AnyState, name: str) -> Response:
    if not fleet.units:
        raise InputError(f"{name} has no units.")
    return json_response(
        forces.FleetView(units=list(map(fleet.unit_document, fleet.units)), sides=fleet.all_sides)
    )
