import pytest

from tablecam.computer.simulation import play_out
from tablecam.games.territory import RULES, command
from tablecam.games.territory.deployment import StartDeployment
from tests.games.territory.pieces import RIFLE, battle, blue, plates, red, set_up
from tests.rules.playing import computers_turn, play

FAR_ENEMY = blue("e", (176, 176))


@pytest.mark.parametrize("level", ["easy", "hard"])
def test_figures_on_one_plate_spread_out(level):
    state = battle(
        red("o", (80, 80), "officer", radio=True), red("a", (70, 80)), red("b", (80, 70)), FAR_ENEMY
    )
    assert computers_turn(state, level).score("red") == 3


def test_it_surrounds_a_corner_for_a_plate_more():
    state = battle(red("o", (16, 48), "officer", radio=True), red("a", (16, 16)), FAR_ENEMY)
    assert plates(computers_turn(state), "red") == [(0, 0), (0, 1), (1, 0)]


def test_the_officer_goes_to_troops_who_are_cut_off():
    troops = [red("a", (112, 80)), red("b", (112, 86))]
    assert computers_turn(battle(red("o", (70, 80), "officer"), *troops, FAR_ENEMY)).score("red") == 3


def test_a_passenger_gets_out_to_hold_a_plate():
    car = red("car", (80, 80), "vehicle", length=10, width=6)
    after = computers_turn(
        battle(red("o", (60, 80), "officer", radio=True), car, red("t", aboard="car"), FAR_ENEMY)
    )
    assert after.is_fielded(after.unit("t"))


@pytest.mark.parametrize(("rounds", "buys"), [(20, True), (2, False)])
def test_it_buys_a_troop_only_if_that_has_time_to_pay(rounds, buys):
    units = (red("o", (16, 80), "officer"), red("lost", (9, 9), dead=True), FAR_ENEMY)
    after = computers_turn(battle(*units, scores={"red": 6}, ending={"rounds": rounds}))
    assert after.unit("lost").dead != buys


@pytest.mark.parametrize("by_dice", [False, True])
def test_it_deploys_and_plays_to_a_result(by_dice):
    forces = [
        side(f"{side.__name__} {kind}", None, kind, weapons=RIFLE)
        for side in (red, blue)
        for kind in ("officer", "scout")
    ]
    state = set_up(*forces, ending={"rounds": 1})
    start = play(state, StartDeployment()) if by_dice else state
    states = [played.state for played in play_out(RULES, start, {}, "seed")]
    first = next(state for state in states if state.in_battle)
    assert all(unit.at for unit in first.units)
    assert by_dice or all(command.in_command(first, unit) for unit in first.units)
    assert states[-1].result
