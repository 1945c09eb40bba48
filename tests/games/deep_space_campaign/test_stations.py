import pytest

from tablecam.games.deep_space.movement.docking import Dock, Undock
from tablecam.games.deep_space_campaign import ports, stations
from tablecam.games.deep_space_campaign.bar import BuyADrink, Equip, Hire
from tablecam.games.deep_space_campaign.turns import NewEvening
from tablecam.rules.umpire import IllegalError, RefusedError
from tests.games.deep_space_campaign.voyages import (
    campaign,
    crew,
    dock,
    end_turn,
    hold,
    next_round,
    platform,
    purse,
    rock,
    ship,
)
from tests.rules.playing import play


@pytest.mark.parametrize("size", range(5))
def test_production_airlocks_and_bars_by_class(size):
    state = end_turn(campaign(platform(side="red", size=size), dock(side="red", size=size, saved=7), rock()))
    mine, yard = state.unit("Mine"), state.unit("Dock")
    assert hold(state, "Mine") == {"ore": 10 + 10 * size}
    assert yard.aboard.saved_production == 17 + 10 * size
    assert (ports.airlocks(mine), ports.airlocks(yard)) == (1, size + 2)
    assert (ports.has_bar(mine), ports.has_bar(yard)) == (False, size >= 1)


@pytest.mark.parametrize(
    ("fields", "output"),
    [
        ({"crew": 2}, 28),
        ({"crew": 1, "consoles_lost": 0}, 26),
        ({"consoles_lost": 1}, 28),
        ({"crew": 0}, 0),
        ({"consoles_lost": 3}, 0),
        ({"damage": 4}, 0),
        ({"aboard": {"bottles": 1}}, 28),
        ({"aboard": {"bottles": 10}}, 28),
        ({"aboard": {"bottles": 11}}, 26),
        ({"aboard": {"bottles": 500}}, 0),
    ],
)
def test_missing_crew_and_alcohol_cut_production(fields, output):
    assert stations.production(campaign(dock(size=2, **fields)).unit("Dock")) == output


def test_crews_sober_up_between_evenings():
    state = play(campaign(dock(aboard={"bottles": 30})), NewEvening())
    assert stations.production(state.unit("Dock")) == 20


def test_a_platform_stops_when_its_hold_is_full():
    assert hold(end_turn(campaign(platform(side="red", ore=93), rock())), "Mine") == {"ore": 100}


def test_a_platform_needs_an_asteroid_only_in_the_role_playing_game():
    far = (platform(side="red"), rock(at=(7, 0)))
    assert hold(end_turn(campaign(*far)), "Mine") == {}
    assert hold(end_turn(campaign(*far, settings={"role_playing": False, "trade": True})), "Mine") == {
        "ore": 20
    }


def test_an_asteroid_takes_one_platform_and_the_first_keeps_it():
    state = next_round(
        next_round(campaign(platform("Late", "blue", at=[4, 0]), platform(side="red"), rock()))
    )
    assert (hold(state, "Mine"), hold(state, "Late")) == ({"ore": 40}, {})
    state = next_round(state.with_units(state.unit("Mine").but(at=(50, 0))))
    assert hold(state, "Late") == {"ore": 20}


def test_a_platform_has_one_airlock():
    state = campaign(platform(), ship("First", docked_to="Mine"), ship())
    with pytest.raises(IllegalError, match="Every airlock of Mine is taken"):
        play(state, Dock(unit="Ship", target="Mine"))


@pytest.mark.parametrize(
    ("kind", "hacker", "wage"),
    [("crewman", False, 4), ("marine", False, 10), ("marine", True, 11), ("mechanik", False, 8)],
)
def test_hiring_costs_the_figures_cp(kind, hacker, wage):
    state = campaign(dock(), ship(crew=0, docked_to="Dock"))
    state = play(state, Hire(unit="Ship", dock="Dock", kind=kind, count=2, hacker=hacker))
    assert purse(state) == 100 - 2 * wage
    assert sum(crew(state).values()) == 2


def test_a_class_0_dock_has_no_bar():
    with pytest.raises(RefusedError, match="no bar"):
        play(campaign(dock(size=0), ship(docked_to="Dock")), Hire(unit="Ship", dock="Dock"))


def test_a_pilot_wants_a_drink_and_a_whole_turn():
    state = campaign(dock(), ship(docked_to="Dock"), ship("Dart", kind="fighter", crew=0, docked_to="Dock"))
    hire = Hire(unit="Dart", dock="Dock", kind="pilot")
    for waiting in (state, state := play(state, BuyADrink(unit="Dart", dock="Dock"))):
        with pytest.raises(IllegalError, match="drink"):
            play(waiting, hire)
    state = play(next_round(state), hire)
    assert (purse(state), state.unit("Dart").pilot_bonus) == (100 - 3 - 10, 2)


def test_a_pilot_crews_nothing_but_a_fighter():
    assert campaign(ship(crew=0, aboard={"people": [{"kind": "pilot"}]})).unit("Ship").crew_missing == 2


def test_armed_crewmen_keep_their_posts():
    order = Equip(unit="Ship", dock="Dock", party="Crewman", item="Example gyro pistol", count=2)
    state = play(campaign(dock(), ship(docked_to="Dock")), order)
    assert crew(state) == {("red", "Crewman (gyro pistol)"): 2}
    assert (purse(state), hold(state, "Dock"), state.unit("Ship").crew_missing) == (92, {"ore": 48}, 0)


@pytest.mark.parametrize(("ore", "can_leave"), [(84, True), (85, False)])
def test_passengers_past_the_berths_take_8_studs_each_once_undocked(ore, can_leave):
    state = campaign(dock(), ship(docked_to="Dock", cargo={"ore": ore}))
    state = play(state, Hire(unit="Ship", dock="Dock", kind="trooper", count=6))
    if can_leave:
        assert not play(state, Undock(unit="Ship", guest="Ship")).unit("Ship").docked_to
    else:
        with pytest.raises(IllegalError, match="more passengers"):
            play(state, Undock(unit="Ship", guest="Ship"))
