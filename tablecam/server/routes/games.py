"""The host's saved games."""

from flask import Blueprint, Response, request

from tablecam.games import rules_for, rules_ids
from tablecam.model import Model
from tablecam.play.gamefile import ready_files, ready_game
from tablecam.play.saved_games import MAX_EXPORT_BYTES
from tablecam.rules.state import Name
from tablecam.server.access import current_server, host_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.routes.forces import download

blueprint = Blueprint("games", __name__, url_prefix="/ui/games")


class _NewGame(Model):
    rules: str
    scenario: str | None = None
    name: Name = ""


@blueprint.get("")
@host_only
def kind() -> Response:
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
    return json_response({"saved": current_server().saved_games.games(), "systems": systems})


@blueprint.post("")
@host_only
def start() -> Response:
    server, wanted = current_server(), body_as(_NewGame)
    rules = rules_for(wanted.rules)
    state = (
        ready_game(rules, "scenarios", wanted.scenario)
        if wanted.scenario
        else rules.state_type(rules=rules.id)
    )
    server.switch_to(
        server.saved_games.create(server.on_this_table(state.but(name=wanted.name or state.name)))
    )
    return json_response({})


@blueprint.post("/import")
@host_only
def import_game() -> Response:
    request.max_content_length = MAX_EXPORT_BYTES
    server = current_server()
    server.switch_to(server.saved_games.import_file(request.get_data(), request.args.get("name", "The file")))
    return json_response({})


@blueprint.post("/<game_id>/resume")
@host_only
def resume(game_id: str) -> Response:
    current_server().resume_game(game_id)
    return json_response({})


@blueprint.get("/<game_id>/export")
@host_only
def export(game_id: str) -> Response:
    return download(current_server().saved_games.export(game_id), f"tablecam-{game_id}.json")


@blueprint.post("/<game_id>/delete")
@host_only
def delete(game_id: str) -> Response:
    current_server().delete_game(game_id)
    return json_response({})
