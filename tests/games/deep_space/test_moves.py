"""Legs, banking, overspeed, altitude, docking and towing."""

import pytest

from tablecam.games.deep_space.combat.firing import Fire
from tablecam.games.deep_space.movement.docking import Dock, Release, Tractor, Undock
from tablecam.games.deep_space.movement.moves import BankDp, DriftTheRest, Move
from tablecam.games.deep_space_campaign import RULES
from tablecam.rules.umpire import IllegalError, RefusedError, TooCloseError
from tablecam.rules.views import HOST, Selection
from tests.games.deep_space.pieces import armed, battle, blue, end_turn, judge, next_round, odds, offer, red
from tests.rules.playing import play

TUG = {"equipment": ["tractor-beam"]}


def test_the_sources_example_of_legs_with_fire_between():
    state = battle(
        red(kind="fighter", weapons=[armed("laser", 1, "fixed")]), blue(at=(12, 30), returns_fire=False)
    )
    state = play(state, Move(unit="A", thrust=12))
    state = play(state, Move(unit="A", bend_deg=90, thrust=10, thrust_after_bend=True))
    state = play(state, Fire(unit="A", target="T", weapon="laser"), [0])
    ship = play(state, Move(unit="A", thrust=2, for_next_turn=True)).unit("A")
    assert ship.at == pytest.approx((12, 10))
    assert (ship.speed, ship.this_turn.dp_spent) == (24, 24)


def test_after_a_leg_the_rest_must_still_be_flown():
    state = play(
        battle(red(speed=10), blue()), offer(battle(red(speed=10)), "Fly a leg", "A", spot=(4, 0.1)).action
    )
    assert RULES.token(state, state.unit("A")).to_do == "move"
    assert judge(state, (10, 0), 0).facts["dp"] == 0
    assert end_turn(state, []).unit("A").at == pytest.approx((10, 0))


def test_no_leg_is_offered_to_a_spot_out_of_reach():
    assert RULES.offers(battle(red(speed=10)), HOST, Selection("A", spot=(9e5, -9e5))) == []


def test_a_bend_on_a_later_leg_is_priced_by_the_speed_at_the_start():
    state = play(battle(red(speed=4)), Move(unit="A", thrust=10, distance=5))
    assert play(state, Move(unit="A", bend_deg=90)).unit("A").this_turn.dp_spent == 10 + 2 * 4


def test_thrust_after_the_last_leg_counts_from_the_next_turn():
    state = play(battle(red(speed=5), blue()), Move(unit="A", thrust=3, for_next_turn=True))
    assert end_turn(state, []).unit("A").at == (5, 0)
    assert end_turn(next_round(state), []).unit("A").at == (13, 0)


def test_swings_and_bends_add_up_over_the_legs():
    state = play(battle(red(speed=1)), Move(unit="A", heading=180, bend_deg=180, distance=0))
    with pytest.raises(IllegalError, match="bow"):
        play(state, Move(unit="A", heading=90))
    with pytest.raises(IllegalError, match="course"):
        play(state, Move(unit="A", bend_deg=90))


def test_a_players_own_plan_may_thrust_with_the_bow_to_the_nearest_step():
    assert play(battle(red(speed=5)), Move(unit="A", thrust=2, burn_heading=22)).unit("A").at == (7, 0)
    with pytest.raises(IllegalError, match="along the course"):
        play(battle(red(speed=5)), Move(unit="A", thrust=2, burn_heading=23))


def test_an_illegal_move_can_be_overruled():
    assert play(battle(red()), Move(unit="A", thrust=40), overrule=True).unit("A").at == (40, 0)


def test_banking_saves_up_to_the_cost_of_the_declared_change():
    state = play(battle(red(speed=30), blue()), BankDp(unit="A"))
    with pytest.raises(IllegalError, match="drive point"):
        play(state, Move(unit="A", thrust=1))
    state = play(next_round(state), BankDp(unit="A"))
    assert (state.unit("A").banked_dp, state.unit("A").this_turn.dp_spent) == (30, 10)
    with pytest.raises(RefusedError, match="all it needs"):
        play(state, BankDp(unit="A"))
    ship = play(state, Move(unit="A", bend_deg=45, thrust=10)).unit("A")
    assert (ship.course, ship.speed, ship.banked_dp) == (45, 40, 0)


def test_a_change_that_one_turn_can_pay_is_not_banked_for():
    with pytest.raises(IllegalError, match="one turn can pay"):
        play(battle(red(speed=10)), BankDp(unit="A", steps=2))


def test_drift_the_rest_moves_wrecks_too_and_leaves_what_has_moved():
    state = battle(red(speed=5), red("B", at=(0, 9), speed=7, damage=3), blue(speed=3))
    state = play(play(state, Move(unit="A", thrust=1)), DriftTheRest(side="red"))
    assert [unit.at for unit in state.units] == [(6, 0), (7, 9), (20, 0)]


def test_a_ghost_shows_each_ships_next_drift():
    state = battle(red(speed=5), blue(speed=3, heading=90))
    ends = [shape.paths[0][-1] for shape in RULES.map_shapes(state, HOST, "main") if shape.kind == "line"]
    assert ends == [(5, 0), (20, 3)]


def test_a_ship_leaves_the_table_and_comes_back():
    state = play(battle(red(at=(2, 5), speed=5, heading=180), blue()), Move(unit="A"))
    assert "Off the table" in RULES.card(state, state.unit("A"), HOST).notes[-1]
    state = play(next_round(state), Move(unit="A", bend_deg=180))
    assert not RULES.card(state, state.unit("A"), HOST).notes


def test_overspeed_hurts_the_ship_and_those_aboard():
    ship = end_turn(battle(red(speed=61, marines=2), blue()), [1, 2, 30, 20]).unit("A")
    assert (ship.crew_aboard, ship.marines_aboard, ship.hp) == (1, 0, 2)
    assert end_turn(battle(red(speed=60), blue()), []).unit("A").hp == 3


def test_altitude_costs_two_dp_a_unit_and_counts_two_inches():
    state = battle(red(weapons=[armed("laser")]), blue(at=(8, 0)), options={"altitude": True})
    state = play(state, Move(unit="A", climb=3))
    assert (state.unit("A").altitude, state.unit("A").this_turn.dp_spent) == (3, 6)
    assert odds(state).facts["range"] == 10
    assert end_turn(next_round(state), []).unit("A").altitude == 6


def test_altitude_is_off_unless_asked_for():
    state = battle(red(weapons=[armed("laser")], altitude=3), blue(at=(8, 0)))
    assert odds(state).facts["range"] == 8
    with pytest.raises(IllegalError, match="no altitude"):
        play(state, Move(unit="A", climb=1))


@pytest.mark.parametrize(
    ("other", "refusal"),
    [({"at": [12.1, 0]}, "limit is 12"), ({"speed": 6}, "speeds differ"), ({"course": 23}, "courses differ")],
)
def test_docking_needs_range_speed_and_course(other, refusal):
    state = battle(red(speed=5), blue(at=(12, 0), speed=5, course=22) | other)
    with pytest.raises(IllegalError, match=refusal):
        play(state, Dock(unit="A", target="T"))


def test_a_docked_ship_leaves_the_map_rides_along_and_undocks_on_a_later_turn():
    state = play(
        battle(red(speed=5), blue(at=(12, 0), speed=5, course=22, heading=0)), Dock(unit="A", target="T")
    )
    assert not RULES.presence(state, state.unit("A")).on_map
    with pytest.raises(IllegalError, match="docked this turn"):
        play(state, Undock(unit="A", guest="A"))
    state = play(next_round(state), Undock(unit="A", guest="A"))
    ship, host = state.units
    assert (ship.at, ship.course, ship.speed) == ((host.at[0], host.at[1] + 1), 22, 5)
    with pytest.raises(IllegalError, match="undocked this turn"):
        play(state, Dock(unit="A", target="T"))


def test_at_rest_any_course_docks_and_a_station_is_the_host():
    state = battle(red(kind="battleship", course=90), blue(kind="spacedock", at=(5, 0)))
    assert play(state, Dock(unit="A", target="T")).unit("A").docked_to == "T"


def test_docking_at_the_very_limit_is_too_close_to_call():
    with pytest.raises(TooCloseError):
        play(battle(red(error=0.2), blue(at=(12.1, 0))), Dock(unit="A", target="T"))


def test_a_tractor_gives_its_velocity_to_what_is_no_larger_and_takes_that_of_what_is():
    state = battle(
        red(speed=5, **TUG), red("B", at=(9, 9), speed=2, heading=90), red("C", "cruiser", (9, -9), speed=7)
    )
    assert play(state, Tractor(unit="A", target="B")).unit("B").velocity == (5, 0)
    assert play(state, Tractor(unit="A", target="C")).unit("A").speed == 7


def test_a_tractor_pulls_what_keeps_pace_and_tows_it():
    state = play(
        battle(red(**TUG), red("S", "spacedock", (20, 0)), blue(at=(0, 50))),
        Tractor(unit="A", target="S", pull=15),
    )
    assert state.unit("S").at == pytest.approx((5, 0))
    state = play(state, Move(unit="A", thrust=8, burn_heading=180))
    assert state.unit("S").at == pytest.approx((-3, 0))
    assert end_turn(state, []).unit("S").at == state.unit("S").at
    assert play(state, Release(unit="A", target="S")).unit("S").speed == 0


@pytest.mark.parametrize(
    ("other", "refusal"),
    [({"at": [25, 0]}, "Out of range"), ({"speed": 1}, "at rest"), ({"kind": "spacedock"}, "deflects")],
)
def test_what_a_tractor_cannot_catch(other, refusal):
    with pytest.raises(IllegalError, match=refusal):
        play(battle(red(**TUG), blue() | other), Tractor(unit="A", target="T"))


def test_a_tractor_catches_a_drifting_wreck():
    state = play(battle(red(**TUG), blue(speed=9, damage=3)), Tractor(unit="A", target="T"))
    assert (state.unit("T").towed_by, state.unit("T").speed) == ("A", 0)


def test_a_ship_undocks_where_there_is_room():
    rock = {"id": "Rock", "kind": "asteroid", "outline": [[10, 23], [30, 23], [30, 30], [10, 30]]}
    size = {"length": 8, "width": 4}
    state = battle(red(docked_to="T", **size), blue(at=(20, 20), **size), terrain=[rock])
    undock = Undock(unit="A", guest="A")
    assert play(state, undock).unit("A").at == (20, 15)
    assert play(state.with_units(state.unit("T").but(at=(60, 37))), undock).unit("A").at == (60, 32)
