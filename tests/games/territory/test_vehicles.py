import pytest

from tablecam.games.territory import RULES, aiming, command
from tablecam.games.territory.combat import Fire
from tablecam.games.territory.movement import Move
from tablecam.games.territory.vehicles import GetIn, GetOut, reach_to_door
from tablecam.rules.umpire import IllegalError, RefusedError
from tests.games.territory.pieces import RIFLE, battle, blue, first_shot, offered, proposed, red, set_up
from tests.rules.playing import play

OFFICER = red("o", (50, 30), "officer")
CAR = red("car", (50, 50), "vehicle", length=10, width=6, seats=1, weapons=["Example machine gun"])
ENEMY = blue("e", (80, 50), weapons=["Example bazooka"])


def table(*more, **troop):
    return battle(OFFICER, CAR, ENEMY, red("t", **{"at": (59, 50), "weapons": RIFLE, **troop}), *more)


def test_getting_in_from_four_studs_takes_the_whole_turn():
    state = play(table(), offered(table(), unit="t")["Get into car"].action)
    assert RULES.presence(state, state.unit("t")).whereabouts == "riding in car"
    with pytest.raises(IllegalError, match="whole turn"):
        play(state, GetOut(unit="t"))


@pytest.mark.parametrize(
    ("state", "reason"),
    [
        (table(at=(59.1, 50)), "limit is 4"),
        (table(moved=1), "whole turn"),
        (table(fired=[0]), "whole turn"),
        (table(red("other", aboard="car")), "no free seat"),
        (table(at=(50, 56), radio=False).without_units("o"), "No officer"),
    ],
)
def test_getting_in_is_refused(state, reason):
    with pytest.raises(IllegalError, match=reason):
        play(state, GetIn(unit="t", vehicle="car"))
    assert reason in proposed(state, "t", (52, 51)).verdict.reason


def test_a_figure_put_on_its_own_vehicle_gets_in():
    move = proposed(table(), "t", (52, 51))
    assert (move.summary, move.verdict.answer) == ("Get into car", "yes")
    assert play(table(), move.confirm.action).unit("t").aboard == "car"


def test_no_one_gets_into_an_enemys_vehicle():
    with pytest.raises(RefusedError, match="own side"):
        play(table(), GetIn(unit="e", vehicle="car"), overrule=True)


def test_a_passenger_rides_along_and_gets_out_within_four_studs_with_its_turn_used():
    state = play(table(aboard="car"), Move(unit="car", to=(60, 40)))
    with pytest.raises(IllegalError, match="limit is 4"):
        play(state, GetOut(unit="t", at=(69.1, 40)))
    assert "t gets out here" in offered(state, unit="car", spot=(69, 40))
    state = play(state, offered(state, unit="car")["t gets out"].action)
    assert 0 < aiming.gap(state, state.unit("t"), state.unit("car")) <= 4
    assert not proposed(state, "t", (60, 48)).verdict.allows
    assert "whole turn" in first_shot(state, "t", "e").verdict.reason


@pytest.mark.parametrize("officer_at", [(19, 50), (81, 50), (50, 19), (50, 81)])
def test_a_figure_gets_out_on_the_side_where_it_stays_in_command(officer_at):
    state = battle(red("o", officer_at, "officer"), CAR, red("t", aboard="car"), blue("e", (170, 170)))
    state = play(state, offered(state, unit="car")["t gets out"].action)
    assert command.in_command(state, state.unit("t"))


def test_a_full_vehicle_says_so_on_its_button():
    offer = offered(table(red("other", aboard="car")), unit="t")["Get into car"]
    assert offer.verdict.reason == "car has no free seat."


def test_before_deployment_players_choose_who_rides():
    state = set_up(red("car", kind="vehicle"), red("t"))
    state = play(state, offered(state, unit="car")["Put a figure aboard"].action)
    assert state.passengers(state.unit("car")) == [state.unit("t")]
    assert not play(state, offered(state, unit="t")["t gets out"].action).unit("t").aboard


def test_passengers_are_safe_until_thrown_clear_of_a_wreck():
    state = table(aboard="car")
    state = state.but(turn=state.turn.but(side="blue"))
    with pytest.raises(RefusedError):
        play(state, Fire(unit="e", target="t"), overrule=True)
    state = play(state, Fire(unit="e", target="car"), rolls=[1, 20, 9])
    assert state.unit("car").dead
    assert state.is_fielded(state.unit("t"))


def test_a_pilot_lends_its_skill():
    assert first_shot(table(aboard="car"), "car", "e").facts["hit"] == pytest.approx(4 / 6)
    assert first_shot(table(aboard="car", kind="pilot"), "car", "e").facts["hit"] == pytest.approx(5 / 6)


def test_vehicles_may_be_ruled_to_need_a_crew():
    assert not proposed(table().but(vehicles_need_crew=True), "car", (50, 40)).verdict.allows
    assert not first_shot(table().but(vehicles_need_crew=True), "car", "e").verdict.allows
    assert proposed(table(aboard="car").but(vehicles_need_crew=True), "car", (50, 40)).verdict.allows


def test_the_four_studs_count_from_the_edge_of_a_figures_base():
    base = {"length": 8, "width": 8}
    assert "Get into car" in offered(table(at=(63, 50), **base), unit="t")
    assert play(table(at=(63, 50), **base), GetIn(unit="t", vehicle="car")).unit("t").aboard
    with pytest.raises(IllegalError, match="limit is 4"):
        play(table(at=(63.1, 50), **base), GetIn(unit="t", vehicle="car"))
    state = play(table(aboard="car", **base), GetOut(unit="t"))
    assert 0 < reach_to_door(state, state.unit("t"), state.unit("car")).length <= 4


def test_a_figure_that_got_out_may_be_put_down_at_another_door_until_the_vehicle_leaves():
    state = play(table(aboard="car"), GetOut(unit="t", at=(58, 50)))
    move = proposed(state, "t", (42, 50))
    assert (move.summary, move.verdict.answer) == ("Get out here, on B2", "yes")
    assert play(state, move.confirm.action).unit("t").at == (42, 50)
    assert "limit is 4" in proposed(state, "t", (40, 50)).verdict.reason
    assert "whole turn" in proposed(play(state, Move(unit="car", to=(50, 40))), "t", (42, 40)).verdict.reason
