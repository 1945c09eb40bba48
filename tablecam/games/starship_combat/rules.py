"""Starship Combat behind the protocol."""

from tablecam.games.starship_combat.movement import Slack
from tablecam.games.starship_combat.page import moves, shipyard
from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.turns import TURNS
from tablecam.rules.protocol import Rules
from tablecam.rules.verdicts import MoveVerdict, Placement


class StarshipCombat(Rules[Battle, Ship], package=__package__):
    id = "starship-combat"
    title = "Starship Combat"
    credit = "Starship Combat v2.0 (1996) is by Jesper Rathsach."
    state_type = Battle
    turns = TURNS
    surface = "space"
    odds_flags = ("mount", "count")
    setting_names = ("last_round", "wild_die", "scale", "house_rules")

    designs = shipyard.DESIGNS

    def propose_move(self, state: Battle, unit: Ship, placement: Placement) -> MoveVerdict:
        if state.in_set_up or unit.at is None:
            return self.free_move(state, unit, placement)
        slack = Slack(moves.HAND_SLACK_MM / state.mm_per_unit + placement.error, moves.HAND_SLACK_DEG)
        return moves.judge_move(state, unit, placement, slack)
