"""The host's saved games."""

from flask import Blueprint, Response, request

from tablecam.game.gamefile import ready_files, ready_game
from tablecam.game.library import MAX_EXPORT_BYTES
from tablecam.model import Model
from tablecam.rules import rules_for, rules_ids
from tablecam.rules.state import Name
from tablecam.server.access import current_venue, host_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.routes.forces import download

blueprint = Blueprint("games", __name__, url_prefix="/ui/games")


class _NewGame(Model):
    rules: str
    scenario: str | None = None
    name: Name = ""


@blueprint.get("")
@host_only
def shelf() -> Response:
    systems = [
        {
            "id": rules.id,
            "title": rules.title,
            "scenarios": {
                name: file.get("name", name) for name, file in ready_files(rules, "scenarios").items()
            },
        }
        for rules in map(rules_for, rules_ids())
    ]
    return json_response({"saved": current_venue().library.games(), "systems": systems})


@blueprint.post("")
@host_only
def start() -> Response:
    venue, wanted = current_venue(), body_as(_NewGame)
    rules = rules_for(wanted.rules)
    state = (
        ready_game(rules, "scenarios", wanted.scenario)
        if wanted.scenario
        else rules.state_type(rules=rules.id)
    )
    venue.switch_to(venue.library.create(venue.on_this_table(state.but(name=wanted.name or state.name))))
    return json_response({})


@blueprint.post("/import")
@host_only
def import_game() -> Response:
    request.max_content_length = MAX_EXPORT_BYTES
    venue = current_venue()
    venue.switch_to(venue.library.import_file(request.get_data(), request.args.get("name", "The file")))
    return json_response({})


@blueprint.post("/<game_id>/resume")
@host_only
def resume(game_id: str) -> Response:
    current_venue().resume_game(game_id)
    return json_response({})


@blueprint.get("/<game_id>/export")
@host_only
def export(game_id: str) -> Response:
    return download(current_venue().library.export(game_id), f"tablecam-{game_id}.json")


@blueprint.post("/<game_id>/delete")
@host_only
def delete(game_id: str) -> Response:
    current_venue().delete_game(game_id)
    return json_response({})
