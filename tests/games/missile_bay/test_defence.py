import icepool
import pytest
from icepool import d6

from tablecam.games.missile_bay.combat.defence import Counter, Dodge
from tablecam.rules.umpire import IllegalError
from tests.games.missile_bay.engagements import FAIL, PASS, body, duel, missile, next_phase, odds
from tests.rules.playing import play

SKILLED = {"combat": 5, "engineering": 4, "science": 3}
PILOTED = missile("boarding", 4, passengers=[{"name": "Ada", "piloting": 3}])


def counter(using, **fields):
    return Counter(unit="T", target="M", using=using, **fields)


@pytest.mark.parametrize("kind", ["warhead", "probe", "escape-pod"])
def test_any_damage_destroys_a_missile(kind):
    state = play(duel(blue=SKILLED, others=[missile(kind, 4)]), counter("cannon"), [PASS])
    assert (state.find("M"), state.unit("T").gun_energy) == (None, 2)


def test_a_beacon_cannot_be_shot_down():
    state = duel(blue=SKILLED, others=[missile("beacon", 4)])
    assert not odds(state, "cannon", "M", "T").verdict.allows
    assert play(state, counter("cannon"), [PASS], overrule=True).find("M")


@pytest.mark.parametrize(("using", "reach"), [("cannon", 12), ("tractor", 6), ("ecm", 12)])
def test_each_defence_has_a_range_and_works_once_a_round(using, reach):
    assert not odds(duel(others=[missile(q=reach + 1)]), using, "M", "T").verdict.allows
    state = play(duel(others=[missile(q=reach)]), counter(using), [FAIL])
    with pytest.raises(IllegalError, match="this round"):
        play(state, counter(using))


def test_a_tractor_holds_a_missile_for_one_phase():
    state = next_phase(play(duel(blue=SKILLED, others=[missile(q=2)]), counter("tractor"), [PASS]))
    assert state.unit("M").at == (2, 0)
    assert not next_phase(state, 7, 1, 1).find("M")


def test_ecm_steers_a_missile_for_one_phase_and_then_it_chases_again():
    state = next_phase(play(duel(blue=SKILLED, others=[missile(q=2)]), counter("ecm"), [PASS]))
    assert [state.unit("M").at, next_phase(state).unit("M").at] == [(4, 0), (2, 0)]


def test_ecm_can_crash_a_missile_into_a_planet():
    state = duel(blue=SKILLED, others=[missile(q=2), body("planet", 0, hex=[2, 2])])
    state = play(state, odds(state, "ecm", "M", "T").fire.action, [PASS])
    assert not next_phase(state, FAIL).find("M")


def test_a_pilot_dodges_a_cannon_against_12():
    state = duel(blue=SKILLED, others=[PILOTED])
    assert odds(state, "cannon", "M", "T").facts["hit"] == pytest.approx(21 / 36 * 26 / 36)
    assert play(state, counter("cannon"), [17, PASS]).find("M")
    assert play(state, counter("cannon"), [12, FAIL]).unit("Ada").kind == "spacewalker"


def test_a_pilot_dodges_anything_else_against_its_total():
    held = icepool.map(lambda total, dodge: total >= 11 and dodge < total, 2 @ d6 + 4, 2 @ d6 + 3)
    shown = odds(duel(blue=SKILLED, others=[PILOTED]), "tractor", "M", "T").facts["hit"]
    assert shown == pytest.approx(float(held.probability(True)))


def test_a_missile_can_shoot_down_a_boarding_missile():
    hunter = missile("seeker", 1, name="S", side="blue", launcher="T", target="M")
    state = duel(others=[PILOTED, hunter])
    assert next_phase(state, 11).unit("S").chasing
    assert next_phase(state, 12, PASS).unit("S").chasing
    assert [unit.name for unit in next_phase(state, 16).units] == ["A", "T", "Ada"]


def test_the_helm_dodges_one_missile_by_matching_its_total():
    state = play(duel(others=[missile()]), Dodge(unit="T"))
    state = next_phase(state, 8, PASS)
    assert (state.unit("M").chasing, state.unit("T").dodging) == (True, False)
    with pytest.raises(IllegalError, match="has dodged"):
        play(state, Dodge(unit="T"))


def test_a_new_missile_does_not_inherit_the_hunter_of_one_that_is_gone():
    state = duel(others=[missile("seeker", name="S", side="blue", target="Warhead")])
    state = play(state, odds(state, "warhead").fire.action, [PASS])
    assert [unit.name for unit in next_phase(state).units] == ["A", "T", "Warhead 2"]
