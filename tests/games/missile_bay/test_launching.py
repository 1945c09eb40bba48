import pytest

from tablecam.errors import InputError
from tablecam.games.missile_bay import RULES
from tablecam.games.missile_bay.combat.launching import Launch
from tablecam.games.missile_bay.crew import Repair, Walk
from tablecam.games.missile_bay.tables import MISSILES
from tablecam.rules.umpire import IllegalError, RefusedError
from tablecam.rules.views import HOST, Selection
from tests.games.missile_bay.engagements import FAIL, PASS, body, duel, next_phase, odds, offered
from tests.rules.playing import play

WARHEAD = Launch(unit="A", kind="warhead", target="T", bay="A1")


@pytest.mark.parametrize("kind", MISSILES)
def test_a_launch_is_combat_against_11_and_an_escape_pods_against_8(kind):
    assert odds(duel(), kind).facts["launch"] == pytest.approx(33 / 36 if kind == "escape-pod" else 21 / 36)


def test_all_eight_can_be_launched_from_the_page():
    state = duel({"crew": [{}, {}]}, others=[body("spacewalker", 3)])
    shots = [shot for target in state.units[1:] for shot in RULES.shots(state, state.unit("A"), target)]
    launches = [*(shot.fire.action for shot in shots), *offered(state, "A", None, (2, 2)).values()]
    assert {play(state, launch, [PASS]).units[-1].kind for launch in launches} == set(MISSILES)


@pytest.mark.parametrize(("roll", "units"), [(PASS, 3), (FAIL, 2)])
def test_gun_energy_and_the_bay_are_used_whether_or_not_it_launches(roll, units):
    state = play(duel(), WARHEAD, [roll])
    assert (len(state.units), state.unit("A").gun_energy) == (units, 2)
    with pytest.raises(IllegalError, match="used this round"):
        play(next_phase(state), WARHEAD)


def test_a_new_round_frees_the_bay_and_brings_gun_energy():
    state = next_phase(play(duel({"gun_energy": 1}, phase=6), WARHEAD, [FAIL]))
    assert (state.turn.round, state.phase_number, state.unit("A").gun_energy) == (2, 1, 1)
    assert odds(state, "warhead").verdict.allows


def test_each_bay_launches_once():
    state = play(duel({"bays": ["a1", "C3"]}), WARHEAD, [FAIL])
    assert odds(state, "warhead").fire.action.bay == "C3"
    assert not odds(state, "warhead", mount="a1").verdict.allows


@pytest.mark.parametrize(
    ("red", "reason"),
    [
        ({"gun_energy": 0}, "no gun energy"),
        ({"bays": ["B2"]}, "no outer facing"),
        ({"broken": ["A1"]}, "broken"),
        ({"modules": []}, "no missile bay"),
        ({"crew": [{"damage": 8}]}, "No one aboard"),
        ({"hull_limit": 5, "hull_damage": 5}, "wreck"),
    ],
)
def test_what_stops_a_launch(red, reason):
    shot = odds(duel(red), "warhead")
    assert (shot.verdict.answer, shot.facts["range"]) == ("no", 6)
    assert reason in shot.verdict.reason


def test_a_bay_needs_no_line_of_sight():
    assert odds(duel({"heading": 0}, others=[body("planet", 3)]), "warhead").verdict.allows


def test_a_launch_is_remote_when_no_one_is_in_the_bay():
    def chance(module, **rules):
        return odds(duel({"crew": [{"module": module}]}, **rules), "warhead").facts["launch"] * 36

    assert [chance("C3"), chance("C3", remote_penalty=3), chance("A1", remote_penalty=3)] == pytest.approx(
        [21, 6, 21]
    )


def test_a_missile_that_cannot_hit_is_warned_of_but_may_be_launched():
    shot = odds(duel(blue={"speed": 7}), "heavy")
    assert (shot.verdict.answer, shot.fire.label, shot.facts["hit"]) == ("yes", "Launch anyway", 0)
    assert "cannot hit" in shot.verdict.reason
    assert not odds(duel(blue={"speed": 6}), "heavy").verdict.reason


def test_a_boarding_missile_has_two_seats():
    with pytest.raises(RefusedError, match="room for 2"):
        play(duel({"crew": [{}, {}, {}]}), WARHEAD.but(kind="boarding", passengers=(0, 1, 2)))


def test_a_ship_that_everyone_has_left_is_unmanned():
    state = play(duel({"crew": [{}]}), WARHEAD.but(kind="boarding", passengers=(0,)), [PASS])
    assert not state.unit("A").is_manned


def test_an_unknown_missile_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'Seeker'"):
        odds(duel(), "seker")
    assert odds(duel(), "Science Probe").label == "Science probe"


def test_a_repair_is_engineering_against_11_on_the_spot_and_as_often_as_hands_allow():
    repair = Repair(unit="A", module="B2")
    state = duel({"broken": ["B2"], "engineering": 3, "gun_energy": 0, "crew": [{"module": "A1"}]})
    with pytest.raises(IllegalError, match="cannot be remote"):
        play(state, repair)
    state = play(play(state, Walk(unit="A", who=0, module="B2")), repair, [FAIL])
    with pytest.raises(IllegalError):
        play(state, repair)
    state = next_phase(state)
    assert RULES.offers(state, HOST, Selection("A"))[0].detail == "42% to work."
    assert play(state, repair, [PASS]).unit("A").broken == ()
