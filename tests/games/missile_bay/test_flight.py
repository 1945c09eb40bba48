import pytest

from tablecam.games.missile_bay import RULES
from tablecam.games.missile_bay.combat import flight
from tablecam.games.missile_bay.combat.launching import Launch
from tablecam.games.missile_bay.movement import Move, SetSpeed, hexes_in_phase
from tablecam.geometry.hexes import Hex
from tablecam.geometry.plane import Pose
from tablecam.rules.common_actions import RemoveUnit
from tablecam.rules.umpire import IllegalError
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import HOST
from tests.games.missile_bay.engagements import FAIL, PASS, body, duel, missile, next_phase, odds, offered
from tests.rules.playing import game, play


@pytest.mark.parametrize("grid", [True, False])
def test_a_missile_starts_on_its_ship_and_flies_two_hexes_a_phase_from_the_next(grid):
    state = play(duel(grid=grid), Launch(unit="A", kind="warhead", target="T", bay="A1"), [PASS])
    for x, badge in ((6, "in 3"), (4, "in 2")):
        assert state.unit("Warhead").at == pytest.approx((x, 0))
        assert RULES.token(state, state.unit("Warhead")).badge == badge
        state = next_phase(state)
    assert next_phase(state, 7, 1, 1).unit("T").hull_damage == 2


def test_the_drawn_route_is_the_one_flown_and_the_last_hex_gives_the_face():
    state = duel(others=[missile(hex=[1, 3])])
    route = flight.forecast(state, state.unit("M"))
    assert len(route) == 5
    assert any("from the port" in note for note in RULES.card(state, state.unit("M"), HOST).notes)
    state = next_phase(state)
    assert state.unit("M").at == route[2]
    assert next_phase(state, 7, 4, 1).unit("T").broken == ("A2",)


@pytest.mark.parametrize("kind", ["asteroid", "planet"])
@pytest.mark.parametrize(("roll", "survives"), [(PASS, True), (FAIL, False)])
def test_a_missile_rolls_to_survive_an_asteroid_or_a_planet(kind, roll, survives):
    assert bool(next_phase(duel(others=[missile(q=4), body(kind, 3)]), roll).find("M")) == survives


def test_the_survival_check_is_8_or_more_plus_a_pilots_skill():
    state = duel({"crew": [{"piloting": 2}, {"piloting": 2}]}, others=[body("asteroid", 3)])
    shots = {shot.label: shot for shot in RULES.shots(state, state.unit("A"), state.unit("T"))}
    assert shots["Warhead"].modifiers[1].value == "42%"
    assert shots["Boarding missile"].modifiers[1].value == "72%"


@pytest.mark.parametrize("kind", ["warhead", "beacon"])
def test_a_star_destroys_anything(kind):
    assert not next_phase(duel(others=[missile(kind, 4), body("star", 3)])).find("M")


def test_a_beacon_needs_no_check_and_stays_where_it_was_sent():
    state = duel(others=[missile("beacon", 4, target="", destination=[2, 0]), body("asteroid", 3)])
    assert next_phase(next_phase(state)).unit("M").at == (2, 0)


def test_a_relay_station_is_destroyed_with_no_roll_even_on_an_asteroid():
    state = duel(others=[missile(q=4, target="Relay-station"), body("relay-station", 3), body("asteroid", 3)])
    assert odds(state, "warhead", "Relay-station").facts["hit"] == 1
    assert [unit.name for unit in next_phase(state).units] == ["A", "T", "Asteroid"]


def test_a_missile_whose_target_is_gone_is_removed_but_passengers_float():
    boarding = missile("boarding", 4, name="B", passengers=[{}])
    other = {"name": "U", "side": "blue", "hex": [9, 9]}
    state = next_phase(play(duel(others=[missile(q=4), boarding, other]), RemoveUnit(unit="T")))
    assert (state.find("M"), state.unit("B").at) == (None, (4, 0))


def test_an_escape_pod_flies_one_hex_a_phase_and_lands_on_its_planet():
    state = next_phase(
        duel(others=[missile("escape-pod", 5, target="Planet", passengers=[{}]), body("planet", 3)])
    )
    assert state.unit("M").at == (4, 0)
    assert next_phase(next_phase(state)).unit("M").at == (3, 0)


def test_an_escape_pod_may_not_dock():
    state = next_phase(duel(others=[missile("escape-pod", passengers=[{}])]))
    assert (len(state.unit("M").passengers), state.unit("T").crew) == (1, ())
    assert "may not dock" in odds(state, "escape-pod").verdict.reason


def test_a_probe_does_no_harm_and_its_target_answers_one_question_a_round():
    state = next_phase(duel(others=[missile("probe")]))
    state = play(state, offered(state, "M")["Scan"].but(question="Are you armed?"))
    assert "Scan" not in offered(state, "M")
    answer = offered(state)["Yes, to M"]
    assert answer.acting_side(state) == "blue"
    assert "Yes, to M" not in offered(play(state, answer))


@pytest.mark.parametrize("speed", range(20))
def test_a_ships_speed_is_spread_evenly_over_six_phases(speed):
    spread = [hexes_in_phase(speed, phase) for phase in range(1, 7)]
    assert sum(spread) == speed
    assert max(spread) - min(spread) <= 1


@pytest.mark.parametrize("heading", [0, 30, 240])
def test_a_ship_left_alone_drifts_its_speed_in_a_round(heading):
    state = duel({"speed": 8, "heading": heading})
    for _ in range(6):
        state = next_phase(state)
    assert state.distance(state.unit("A").at, (6, 0)) == 8


def test_a_ship_steers_part_of_its_move_and_drifts_the_rest():
    state = duel({"speed": 12})
    with pytest.raises(IllegalError, match="limit is 2"):
        play(state, Move(unit="A", to=(9, 0)))
    state = next_phase(play(state, Move(unit="A", to=(7, 0), heading=71)))
    assert state.unit("A").pose == Pose(Hex(7, 1).centre, 60)


def test_outside_a_game_a_move_is_judged_by_the_whole_round():
    state = game("missile-bay", {"name": "A", "hex": [0, 0], "speed": 3})
    moves = (RULES.judge_move(state, state.unit("A"), Placement(Pose((x, 0), 0))) for x in (3, 4))
    assert [move.verdict.answer for move in moves] == ["yes", "no"]


def test_speed_changes_by_one_from_the_next_round():
    state = play(duel(phase=5), SetSpeed(unit="A", speed=1))
    assert [next_phase(state).unit("A").speed, next_phase(next_phase(state)).unit("A").speed] == [0, 1]
    with pytest.raises(IllegalError):
        play(state, SetSpeed(unit="A", speed=2))


def test_a_ship_that_fails_its_piloting_check_is_damaged():
    state = duel({"speed": 6}, others=[body("asteroid", 7)])
    assert RULES.propose_move(state, state.unit("A"), Placement(Pose((7, 0), 0))).warnings
    assert [next_phase(state, *rolls).unit("A").hull_damage for rolls in ([PASS], [FAIL, 9])] == [0, 9]


def test_a_ship_is_not_let_drift_into_a_star_unawares():
    state = duel({"speed": 6}, others=[body("star", 7)])
    with pytest.raises(IllegalError, match="Steer it first"):
        next_phase(state)
    assert play(state, Move(unit="A", to=(7, 0))).unit("A").is_wreck
