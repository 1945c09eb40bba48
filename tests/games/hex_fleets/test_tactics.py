from random import Random

import pytest

from tablecam.computer.player import Player
from tablecam.computer.simulation import play_out
from tablecam.games.hex_fleets import RULES
from tests.games.hex_fleets.battles import duel
from tests.rules.playing import play


def next_action(state, side="red"):
    return Player(RULES, side, "hard", Random(0)).next_step(state).action


def test_it_fires_at_the_ship_whose_shields_are_down_but_not_at_a_doomed_one():
    exposed = {"name": "U", "side": "blue", "hex": [3, 1], "shields": 0}
    assert next_action(duel(others=[exposed])).target == "U"
    assert next_action(duel(others=[{**exposed, "criticals": ["hyperdrive"]}])).target == "T"


def test_moving_last_it_gets_behind_a_fighter():
    state = duel({"hex": [6, 6], "kind": "fighter"}, {"hex": [9, 6], "move_roll": 6}, phase="move")
    state = state.but(turn=state.turn.but(side="blue"))
    state = play(state, next_action(state, "blue"))
    fighter, cruiser = state.units
    assert RULES.best_shot(state, fighter, cruiser) is None
    assert [shot.facts["hit"] for shot in RULES.shots(state, cruiser, fighter)] == [0.9, 0.9]


@pytest.mark.parametrize("grid", [True, False])
def test_it_comes_back_from_hyperspace_and_from_off_the_table_and_fights_to_the_end(grid):
    state = duel({"in_hyperspace": True}, {"hex": [-3, 0], "shields": 0}, phase="move", grid=grid)
    *_, last = play_out(RULES, state, {}, "seed")
    assert any(ship.exploded for ship in last.state.units)
    assert last.state.result
