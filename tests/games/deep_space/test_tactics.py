from random import Random

import pytest

from tablecam.computer.player import Player
from tablecam.games.deep_space.movement import edges
from tablecam.games.deep_space_campaign import RULES
from tablecam.play.gamefile import ready_game
from tests.games.deep_space.pieces import armed, battle, blue, end_turn, red
from tests.games.deep_space_campaign.voyages import campaign, dock, ship
from tests.rules.playing import play

TABLE = {"layout": {"size_mm": [1500, 1000]}, "scale": 0.5}
"""118 by 79 inches."""
LASERS = {"weapons": [armed("laser", 4)]}


def reds_turn(state, level="hard"):
    """The actions that it takes, and the state before it ends its turn."""
    player, actions = Player(RULES, "red", level, Random(0)), []
    while (step := player.next_step(state)) and step.action.type_name() != "end-turn":
        actions.append(step.action)
        state = play(state, step.action, seed=len(actions))
    return actions, state


def of_type(actions, name):
    return [action for action in actions if action.type_name() == name]


@pytest.mark.parametrize("level", ["random", "easy", "hard"])
def test_it_brakes_short_of_the_edge_though_the_enemy_is_beyond_it(level):
    state = battle(red(at=(70, 40), speed=40, **LASERS), blue(at=(160, 40)), **TABLE)
    for _ in range(3):
        state = end_turn(end_turn(reds_turn(state, level)[1]))
        assert not edges.is_off_table(state, state.unit("A"))


def test_it_comes_back_to_the_table():
    state = battle(red(at=(125, 40), speed=10, **LASERS), blue(at=(60, 40)), **TABLE)
    for _ in range(2):
        state = end_turn(end_turn(reds_turn(state)[1]))
    assert not edges.is_off_table(state, state.unit("A"))


def test_it_flies_round_a_planet_to_get_its_shot():
    planet = {"id": "Moon", "kind": "planet", "outline": [[45, 32], [52, 32], [52, 48], [45, 48]]}
    state = battle(red(at=(40, 40), **LASERS), blue(at=(62, 40)), terrain=[planet], **TABLE)
    assert of_type(reds_turn(state)[0], "fire")


def test_it_goes_after_an_enemy_who_hides_behind_a_wall():
    wall = {"id": "Wall", "kind": "debris", "outline": [[70, 0], [85, 0], [85, 79], [70, 79]]}
    state = battle(red(at=(55, 40), length=10, **LASERS), blue(at=(105, 40)), terrain=[wall], **TABLE)
    shots = []
    while not shots and state.turn.round < 10:
        actions, state = reds_turn(state)
        shots, state = of_type(actions, "fire"), end_turn(end_turn(state))
    assert shots


def test_it_finishes_off_a_cripple_first():
    state = battle(red(at=(40, 40), **LASERS), blue(at=(60, 45)), blue("U", at=(62, 35), damage=2), **TABLE)
    assert of_type(reds_turn(state)[0], "fire")[0].target == "U"


def test_it_launches_no_missile_whose_blast_would_catch_a_friend():
    boat = red(kind="spacedock", at=(40, 40), weapons=[armed("anti-capital-missile")])
    assert of_type(reds_turn(battle(boat, blue(at=(65, 40)), **TABLE))[0], "launch")
    friend = red("B", "spacedock", at=(65, 48))
    assert not of_type(reds_turn(battle(boat, friend, blue(at=(65, 40)), **TABLE))[0], "launch")


def test_its_marines_board_a_ship_in_reach_but_no_npc():
    state = campaign(ship(at=[20, 20], marines=4), ship("Prize", "blue", at=[26, 20]), dock(at=[20, 24]))
    assert [action.to for action in of_type(reds_turn(state)[0], "jet-across")] == ["Prize"]


def test_it_is_not_shown_other_sides_cargo_or_credits():
    rich = campaign(ship(cargo={"ore": 5}), ship("Other", "blue", cargo={"alcohol": 9}))
    poor = campaign(ship(cargo={"ore": 5}), ship("Other", "blue"), credits={"red": 100, "blue": 1})
    seen = [RULES.tactics_type(RULES).as_seen_by(state, "red") for state in (rich, poor)]
    assert seen[0] == seen[1]
    assert seen[0].unit("Ship").aboard.cargo.ore == 5


def test_it_cannot_use_a_secret_even_with_tactics_that_would(monkeypatch):
    def go_for_the_richest(self, state, unit):
        return max(self.enemies(state, unit), key=lambda enemy: enemy.aboard.cargo.ore).position

    monkeypatch.setattr(RULES.tactics_type, "goal", go_for_the_richest)
    steps = []
    for north_ore, south_ore in [(9, 0), (0, 9)]:
        north = ship("North", "blue", at=[60, 80], cargo={"ore": north_ore})
        south = ship("South", "blue", at=[60, 10], cargo={"ore": south_ore})
        state = campaign(ship(at=[40, 45]), north, south)
        steps.append(Player(RULES, "red", "easy", Random(0)).next_step(state).action)
    assert steps[0].type_name() == "move"
    assert steps[0] == steps[1]


def test_it_deploys_beside_what_its_side_has_down_already():
    state = ready_game(RULES, "scenarios", "dock-raid")
    for side in state.all_sides:
        player = Player(RULES, side, "hard", Random(0))
        while step := player.next_step(state):
            state = play(state, step.action)
    assert RULES.turns.StartBattle().verdict(state).allows
    assert {unit.side for unit in state.units if unit.at[0] > 67} == {"blue"}
