"""The host's saved games."""

from dataclasses import dataclass

from flask import Blueprint, Response, request

from tablecam.games import rules_for, rules_ids
from tablecam.model import Model
from tablecam.play.exports import MAX_EXPORT_BYTES
from tablecam.play.gamefile import ready_files
from tablecam.play.saved_games import SavedGame
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import Name
from tablecam.server.access import current_server, host_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.routes.forces import download

blueprint = Blueprint("games", __name__, url_prefix="/ui/games")


@dataclass(frozen=True)
class GameSystem:
    id: str
    title: str
    scenarios: dict[str, str]


@dataclass(frozen=True)
class GamesView:
    saved: list[SavedGame]
    systems: list[GameSystem]


class _NewGame(Model):
    rules: str
    scenario: str | None = None
    name: Name = ""


@blueprint.get("")
@host_only
def list_games() -> Response:
    systems = [
        GameSystem(rules.id, rules.title, _scenario_titles(rules)) for rules in map(rules_for, rules_ids())
    ]
    return json_response(GamesView(current_server().saved_games.games(), systems))


def _scenario_titles(rules: AnyRules) -> dict[str, str]:
    return {name: file.get("name", name) for name, file in ready_files(rules, "scenarios").items()}


@blueprint.post("")
@host_only
def start() -> Response:
    server, wanted = current_server(), body_as(_NewGame)
    rules = rules_for(wanted.rules)
    state = server.scenario(rules, wanted.scenario) if wanted.scenario else rules.state_type(rules=rules.id)
    server.switch_to(
        server.saved_games.create(server.on_this_table(state.but(name=wanted.name or state.name)))
    )
    return json_response({})


@blueprint.post("/import")
@host_only
def import_game() -> Response:
    request.max_content_length = MAX_EXPORT_BYTES
    current_server().import_game(request.get_data(), request.args.get("name", "The file"))
    return json_response({})


@blueprint.post("/<game_id>/resume")
@host_only
def resume(game_id: str) -> Response:
    current_server().resume_game(game_id)
    return json_response({})


@blueprint.post("/<game_id>/restore")
@host_only
def restore(game_id: str) -> Response:
    current_server().restore_game(game_id)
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
