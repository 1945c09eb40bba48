from random import Random

import pytest

from tablecam.games.missile_bay import RULES
from tablecam.rules.protocol import Rules
from tests.games.missile_bay.engagements import duel, missile, odds
from tests.rules.playing import ask, game


@pytest.mark.parametrize("seed", range(5))
def test_the_quick_search_finds_the_shot_that_working_out_every_one_would(seed):
    random = Random(seed)

    def piece(number):
        design = random.choice([*RULES.designs.values(), RULES.designs["Frigate"], {"kind": "seeker"}])
        fresh = {"speed": random.randrange(14), "gun_energy": random.randrange(3)} if "crew" in design else {}
        place = {"hex": [random.randrange(9), random.randrange(9)], "heading": 60 * random.randrange(6)}
        return {**design, **fresh, **place, "name": f"P{number}", "side": ("red", "blue")[number % 2]}

    state = game("missile-bay", *map(piece, range(12)))
    for attacker in state.units_of("red"):
        pairs = [(attacker, target) for target in state.units_of("blue")]
        assert RULES.best_of(state, pairs) == Rules.best_of(RULES, state, pairs)


def test_a_route_that_ends_on_another_face_is_pointed_out():
    # The launcher bears 42° off the bow, but the last step comes from 60°.
    state = duel({"hex": [3, 7]}, {"modules": ["#", "#", "#"]})
    shot = odds(state, "warhead")
    assert shot.facts["hit"] == pytest.approx(6 / 36)
    assert (shot.modifiers[-1].value, shot.modifiers[-1].label.split()[-1]) == ("44%", "port")


def test_a_hopeless_launch_is_warned_of_once_and_has_no_damage_to_draw():
    shot = odds(duel(blue={"speed": 7}), "heavy")
    assert shot.verdict.reason == "It cannot hit: 1D6 never reaches speed 7."
    assert (shot.fire.label, shot.fire.detail, shot.histogram) == ("Launch anyway", "", None)


def test_the_cannon_is_the_best_answer_to_a_missile():
    state = duel(blue={"engineering": 9}, others=[missile()])
    assert RULES.best_shot(state, state.unit("T"), state.unit("M")).label == "Cannon"


def test_a_plain_missile_is_a_warhead():
    assert odds(duel(), "missile").label == "Warhead"


def test_a_bay_launches_no_volleys(tmp_path):
    with pytest.raises(AssertionError, match="no use for --count"):
        ask(tmp_path, duel().document(), "odds", "A", "T", "--weapon", "warhead", "--count", "2")
