import pytest

from tablecam.games.territory import RULES
from tablecam.games.territory.deployment import (
    DeployTheRest,
    FireOnArrival,
    HoldFire,
    Land,
    RollPlate,
    StartDeployment,
)
from tablecam.play.gamefile import ready_game
from tablecam.rules.umpire import IllegalError
from tests.games.territory.pieces import RIFLE, blue, box, first_shot, offered, proposed, red, set_up
from tests.rules.playing import play

FORCES = (red("r1", weapons=RIFLE), red("r2"), blue("b1", weapons=RIFLE), blue("b2"))


def deploying(*units, **fields):
    return play(set_up(*(units or FORCES), **fields), StartDeployment(), rolls=[20, 1])


def dropped(state, name, column_die, row_die):
    state = play(state, RollPlate(unit=name), rolls=[column_die, row_die])
    return play(state, offered(state)[f"Land {name} here"].action)


def ambush(**fields):
    """Blue's first unit has landed on the plate next to red's."""
    return dropped(dropped(deploying(**fields), "r1", 1, 1), "b1", 2, 1)


def test_the_highest_d20_goes_first_and_ties_roll_again():
    state = set_up(*FORCES, {"name": "g", "side": "green"})
    assert play(state, StartDeployment(), rolls=[7, 7, 12, 3, 4]).turn.order == ("green", "blue", "red")


def test_an_illegal_force_does_not_deploy_unless_overruled():
    state = set_up(red("r", cost=151), blue("b"))
    with pytest.raises(IllegalError, match="red: 151 CP"):
        play(state, StartDeployment())
    assert play(state, StartDeployment(), overrule=True).is_deploying


def test_two_dice_give_the_column_and_row_and_the_owner_picks_the_spot():
    state = play(deploying(), RollPlate(unit="r1"), rolls=[2, 6])
    assert state.arrival.plate == (1, 5)
    assert proposed(state, "r1", (70, 170)).verdict.reason == "The dice put it on B6."
    assert play(state, proposed(state, "r1", (35, 165)).confirm.action).unit("r1").at == (35, 165)
    assert not proposed(state, "r2", (35, 165)).verdict.allows


def test_sides_take_turns_a_unit_at_a_time():
    state = play(deploying(), RollPlate(unit="r1"), rolls=[1, 1])
    with pytest.raises(IllegalError, match="yet to land"):
        play(state, RollPlate(unit="b1"))
    with pytest.raises(IllegalError, match="blue's turn"):
        play(play(state, Land(unit="r1", at=(9, 9))), RollPlate(unit="r2"))


def test_passengers_come_with_their_vehicle_and_the_battle_begins_in_the_rolled_order():
    state = deploying(red("car", kind="vehicle"), red("rider", aboard="car"), blue("b1"), blue("b2"))
    state = dropped(dropped(dropped(state, "car", 3, 3), "b1", 6, 6), "b2", 6, 6)
    assert state.where(state.unit("rider")) == state.unit("car").at == (80, 80)
    assert state.unit("b1").at != state.unit("b2").at
    assert (state.in_battle, state.turn.round, state.turn.side) == (True, 1, "red")


def test_an_arriving_unit_may_be_attacked_once_at_minus_one_and_cannot_reply():
    state = ambush()
    odds = first_shot(state, "r1", "b1")
    assert odds.facts["hit"] == pytest.approx(3 / 6)
    assert "cannot fire back" in first_shot(state, "b1", "r1").verdict.reason
    with pytest.raises(IllegalError, match="fired at"):
        play(state, RollPlate(unit="r2"))
    assert play(state, offered(state)["r1 fires"].action, rolls=[1, 7]).unit("b1").dead
    missed = play(state, odds.fire.action, rolls=[0])
    assert "Roll for r2" in offered(missed)
    with pytest.raises(IllegalError, match="had its chance"):
        play(missed, FireOnArrival(unit="r1", target="b1"))


def test_the_game_waits_for_whoever_must_land_fire_or_roll():
    rolled = play(deploying(), RollPlate(unit="r1"), rolls=[1, 1])
    states = (deploying(), rolled, dropped(deploying(), "r1", 1, 1), ambush())
    assert [RULES.turns.sides_to_act(state) for state in states] == [["red"], ["red"], ["blue"], ["red"]]
    assert "yet to land" in offered(rolled, unit="r2")["Roll for its plate"].verdict.reason


def test_a_troop_arrives_in_command_if_its_plate_allows():
    state = deploying(red("o", kind="officer"), red("t"), blue("b1"), blue("b2"))
    state = dropped(dropped(dropped(state, "o", 1, 1), "b1", 6, 6), "t", 2, 2)
    assert RULES.inspect_unit(state, state.unit("t")).facts["in_command"]


def test_fire_on_arrival_is_optional_and_needs_sight():
    assert "Roll for r2" in offered(play(ambush(), HoldFire(side="red")))
    assert "Roll for r2" in offered(ambush(terrain=[box("wall", 31, 0, 33, 32)]))


def test_removing_the_arriving_unit_does_not_stall_deployment():
    state = play(deploying(), RollPlate(unit="r1"), rolls=[1, 1]).without_units("r1")
    assert "Roll for r2" in offered(state)


@pytest.mark.parametrize("fire", [False, True])
def test_forty_eight_units_deploy_in_one_action(fire):
    state = ready_game(RULES, "scenarios", "four-corners")
    state = play(state.but(turn=set_up().turn), StartDeployment())
    assert not state.fielded
    state = play(state, DeployTheRest(fire=fire))
    assert state.in_battle
    assert len(state.units) == 48
    assert all(unit.at for unit in state.units)
    assert any(unit.dead for unit in state.units) == fire
