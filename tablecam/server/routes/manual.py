"""The manual, for anyone who has joined."""

from flask import Blueprint, Response, request, send_file

from tablecam.errors import InputError
from tablecam.manual.guide import Guide, guide_to
from tablecam.manual.pages import manual_path
from tablecam.server.access import current_server
from tablecam.server.encoding import json_response

blueprint = Blueprint("manual", __name__, url_prefix="/ui/help")


@blueprint.get("/guide")
def guide() -> Response:
    return json_response(_current_guide().view())


@blueprint.get("/term")
def term() -> Response:
    name = request.args.get("name", "")
    if (explanation := _current_guide().explain(name)) is None:
        raise InputError(f"This game's rules do not explain {name!r:.60}.")
    return json_response(explanation)


@blueprint.get("/page")
def page() -> Response:
    return json_response(_current_guide().page(request.args.get("file", "")))


@blueprint.get("/picture")
def picture() -> Response:
    return send_file(manual_path(request.args.get("file", ""), ".svg"), mimetype="image/svg+xml")


def _current_guide() -> Guide:
    now = current_server().match.now
    return guide_to(now.rules, now.state)
