"""The computer opponent, its advice, and its verdict on the forces."""

from dataclasses import dataclass
from random import Random

from flask import Blueprint, Response

from tablecam.computer.player import Player, tactics_of
from tablecam.computer.reasons import reason_for
from tablecam.errors import InputError
from tablecam.geometry.plane import Point
from tablecam.model import Model
from tablecam.play.requests import ForbiddenError, require_rights
from tablecam.rules.state import Name, OpponentLevel
from tablecam.server.access import current_server, current_viewer, current_visitor, players_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.seat_changes import is_guarded

blueprint = Blueprint("computer", __name__, url_prefix="/ui/computer")


@dataclass(frozen=True)
class SuggestionView:
    at: Point
    heading: float
    reason: str
    stays: bool
    """It is best where it is."""


class _Level(Model):
    side: Name
    level: OpponentLevel | None


class _Unit(Model):
    unit: Name


@blueprint.post("/level")
@players_only
def set_level() -> Response:
    server, wanted = current_server(), body_as(_Level)
    with server.changing:
        now = server.match.now
        tactics_of(now.rules)
        if not current_viewer().commands(wanted.side) and is_guarded(server, wanted.side):
            raise ForbiddenError(f"Only the host, or whoever plays {wanted.side}, can change that.")
        server.opponent.set_level(wanted.side, wanted.level, current_visitor().name(server))
    return json_response({})


@blueprint.post("/go-on")
@players_only
def go_on() -> Response:
    current_server().opponent.go_on()
    return json_response({})


@blueprint.post("/suggestion")
def suggest_a_move() -> Response:
    now = current_server().match.now
    unit = now.state.unit(body_as(_Unit).unit)
    require_rights(current_viewer(), unit.side)
    # Seeded, so that asking again gives the same advice until the game changes.
    player = Player(now.rules, unit.side, "hard", Random(now.revision))
    plan = player.best_move(now.state, unit.id)
    if plan is None:
        raise InputError(f"{unit.name} has no move to make just now.")
    end = plan.end or unit.pose
    reason = reason_for(player.tactics, player.tactics.as_seen_by(now.state, unit.side), unit.id, plan)
    return json_response(SuggestionView(end.at, end.heading_deg, reason, stays=not plan.actions))


@blueprint.post("/evenness")
@players_only
def weigh_the_forces() -> Response:
    server = current_server()
    server.evenness.start(server.match.now)
    return json_response({})
