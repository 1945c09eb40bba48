"""Quick battle: a game is picked, and everything else is chosen for the players."""

import secrets
from dataclasses import dataclass

from flask import Blueprint, Response

from tablecam.computer.levels import FIRST_BATTLE_LEVEL
from tablecam.computer.player import tactics_of
from tablecam.computer.quick_battle import first_battle, quick_battle
from tablecam.errors import InputError
from tablecam.games import rules_for, rules_ids
from tablecam.model import Model
from tablecam.play.laying_out import deployments_as_they_stand
from tablecam.play.requests import Request
from tablecam.play.stands import find_stands
from tablecam.printing.tags import black_square_mm
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import Name
from tablecam.rules.views import HOST
from tablecam.server.access import current_server, current_viewer, current_visitor, host_only, players_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.setup.parts import current_camera_setup

blueprint = Blueprint("quick_battle", __name__, url_prefix="/ui/quick")


@dataclass(frozen=True)
class QuickGame:
    id: str
    title: str
    models: list[int]
    """How many each side needs."""
    has_computer: bool


@dataclass(frozen=True)
class QuickGamesView:
    games: list[QuickGame]


class _Choice(Model):
    rules: Name
    against_computer: bool = False


@blueprint.get("")
@host_only
def list_games() -> Response:
    return json_response(QuickGamesView([_described(rules_for(rules_id)) for rules_id in rules_ids()]))


@blueprint.post("")
@host_only
def choose() -> Response:
    server, choice = current_server(), body_as(_Choice)
    rules = rules_for(choice.rules)
    if server.demo_table:  # Its models are on the table already.
        state = first_battle(rules)
    else:
        state = quick_battle(rules, black_square_mm(current_camera_setup().settings.sheets.studs))
    if choice.against_computer:
        tactics_of(rules)
        state = state.but(computer=dict.fromkeys(state.all_sides[1:], FIRST_BATTLE_LEVEL))
    server.switch_to(server.saved_games.create(server.on_this_table(state)))
    return json_response({})


@blueprint.post("/as-they-stand")
@players_only
def deploy_as_they_stand() -> Response:
    """For the models in this seat's care: its own, the computer's and the neutral ones."""
    server, viewer = current_server(), current_viewer()
    with server.changing:
        now = server.match.now
        state = now.state
        if not state.is_laying_out:
            raise InputError("The battle has started already.")
        stands = {
            unit_id: stand
            for unit_id, stand in find_stands(now.rules, state, server.tracking.table_view.tags).items()
            if viewer.commands(*state.sides_of_people([state.unit(unit_id).side]))
        }
        actions = deployments_as_they_stand(now.rules, state, stands).values()
        if not actions:
            raise InputError("The rules let none of them start where it stands. Follow the arrows.")
        batch = {"type": "batch", "actions": [action.document() for action in actions]}
        request = Request(revision=now.revision, request_id=secrets.token_hex(8), action=batch)
        server.submit(request, HOST, current_visitor().name(server))
    return json_response({})


def _described(rules: AnyRules) -> QuickGame:
    state = first_battle(rules)
    models = [
        sum(rules.presence(state, unit).on_map for unit in state.units_of(side)) for side in state.all_sides
    ]
    return QuickGame(rules.id, rules.title, models, has_computer=bool(rules.turns and rules.tactics_type))
