"""Printing, for the host and for players, each from a block of tag ids of their own."""

from flask import Blueprint, Response, request

from tablecam.printing import STAND_IDS, anchors_pdf, board_pdf, game_pdf, parse_ids, tags_pdf
from tablecam.printing.sheets import USUAL_STUDS
from tablecam.server.access import current_server, current_viewer
from tablecam.server.encoding import json_response
from tablecam.server.routes.forces import download, own_side
from tablecam.server.setup.parts import current_camera_setup
from tablecam.server.setup.sheets import MOST_PLAYERS, id_blocks

blueprint = Blueprint("print", __name__, url_prefix="/ui/print")


@blueprint.get("")
def choices() -> Response:
    """What the host chose in the set-up, and the blocks of ids by the number of players."""
    blocks = {players: id_blocks(players) for players in range(1, MOST_PLAYERS + 1)}
    return json_response({"sheets": current_camera_setup().settings.sheets, "blocks": blocks})


@blueprint.get("/anchors.pdf")
def anchors() -> Response:
    ids = parse_ids(request.args.get("ids", "0-3")).ids
    return download(anchors_pdf(_paper(), ids), "anchors.pdf")


@blueprint.get("/board.pdf")
def board() -> Response:
    return download(board_pdf(_paper()), "board.pdf")


@blueprint.get("/tags.pdf")
def tags() -> Response:
    ids = _ids()
    return download(tags_pdf(ids, _studs(), _paper()), f"tags-{min(ids)}-{max(ids)}.pdf")


@blueprint.get("/fleet.pdf")
def fleet() -> Response:
    now, viewer, side = current_server().match.now, current_viewer(), own_side()
    printout = game_pdf(
        now.rules, now.state, _paper(), side=side, viewer=viewer, spare_ids=_ids(), studs=_studs()
    )
    return download(printout.pdf, f"{side or 'fleet'}.pdf")


@blueprint.get("/battle.pdf")
def battle() -> Response:
    """All that one table needs: every unit's card and named tag, and the anchors."""
    now = current_server().match.now
    printout = game_pdf(now.rules, now.state, _paper(), viewer=current_viewer(), with_anchors=True)
    return download(printout.pdf, f"{now.state.name or now.rules.title}.pdf")


def _paper() -> str:
    return request.args.get("paper", "a4")


def _studs() -> int:
    return request.args.get("studs", USUAL_STUDS, type=int)


def _ids() -> tuple[int, ...]:
    return parse_ids(request.args["ids"]).ids if "ids" in request.args else STAND_IDS
