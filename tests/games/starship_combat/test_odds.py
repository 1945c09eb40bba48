from random import Random

import icepool
import pytest

from tablecam.errors import InputError
from tablecam.games.starship_combat import RULES
from tablecam.games.starship_combat.codes import DiePool
from tablecam.games.starship_combat.tables import HouseRules
from tablecam.rules.dice import Dice
from tablecam.rules.umpire import Umpire
from tests.games.starship_combat.ships import CANNON, duel, odds, shots

FIGHTER = {"scale": "starfighter"}


def pool(count, wild=False):
    if wild:
        return (count - 1) @ icepool.d6 + icepool.d6.explode(depth=12)
    return count @ icepool.d6


@pytest.mark.parametrize(("gap", "difficulty"), [(10, 10), (10.01, 15), (20, 15), (20.01, 20), (30, 20)])
def test_bands_run_from_the_hulls_and_include_their_limits(gap, difficulty):
    found = odds(duel(target={"at": [10 + gap, 0]})).facts
    assert found["range"] == pytest.approx(gap)
    assert found["hit"] == pytest.approx(float(pool(4).probability(">=", difficulty)))


def test_past_long_range_is_a_no_with_the_range_given():
    found = odds(duel(target={"at": [40.01, 0]}))
    assert (found.verdict.answer, found.facts["range"]) == ("no", pytest.approx(30.01))


@pytest.mark.parametrize(
    ("at", "arcs"),
    [
        ((15, 0), {"front"}),
        ((0, 15), {"left"}),
        ((0, -15), {"right"}),
        ((-15, 0), {"aft"}),
        ((15, 17), {"front", "left"}),
        ((10, 17), {"front", "left"}),  # A corner lies exactly on the line between them.
        ((10, 17.01), {"left"}),
    ],
)
def test_a_weapon_bears_when_any_part_of_the_target_is_in_its_quarter(at, arcs):
    def bears(arc):
        return odds(duel(target={"at": at}, weapon={"arc": arc})).verdict.allows

    assert set(filter(bears, ["front", "left", "right", "aft", "turret"])) == {*arcs, "turret"}


def test_an_80_cm_hull_is_near_at_its_bow_and_lies_across_arcs():
    long_hull = {"at": [40, 20], "length": 80, "width": 10}
    assert odds(duel(target=long_hull)).facts["range"] == 13
    assert odds(duel(target=long_hull, weapon={"arc": "left"})).verdict.allows


@pytest.mark.parametrize("wild", [False, True])
def test_scale_against_a_larger_target(wild):
    found = odds(duel(FIGHTER, {"at": [40, 0]}, wild_die=wild)).facts
    hit = pool(10, wild).probability(">=", 20)
    damage = (pool(5, wild) - pool(6, wild)).clip(0, None).mean()
    assert (found["hit"], found["mean_damage"]) == pytest.approx((float(hit), float(hit * damage)))


@pytest.mark.parametrize("wild", [False, True])
def test_scale_against_a_smaller_target(wild):
    found = odds(duel({"gunnery": "7D+1"}, FIGHTER, wild_die=wild)).facts
    hit = (pool(8, wild) + 1 - pool(6, wild)).probability(">=", 10)
    assert (found["hit"], found["mean_damage"]) == pytest.approx(
        (float(hit), float(hit * pool(11, wild).mean()))
    )


@pytest.mark.parametrize(
    ("gunners", "difficulty", "bonus"),
    [(2, 10, "2"), (5, 10, "1D+2"), (6, 15, "2D"), (15, 15, "5D"), (16, 20, "5D+1")],
)
def test_the_command_difficulty_and_the_bonus(gunners, difficulty, bonus):
    house = HouseRules()
    assert (house.command_difficulty(gunners), house.combined_bonus(gunners)) == (
        difficulty,
        Dice.parse(bonus),
    )


def test_the_bonus_goes_to_damage_and_its_pips_never_carry():
    found = odds(duel(weapon={"count": 4, "damage": "4D+2"}))
    assert found.to_roll == "Command 4D against 10; 4D against 10; damage 5D+3"
    assert found.facts["command"] == pytest.approx(float(pool(4).probability(">=", 10)))


def test_further_actions_cost_a_die_on_skill_rolls_but_not_on_damage():
    found = odds(duel({"this_round": {"actions": 2}}, weapon={"count": 3}))
    assert found.to_roll == "Command 2D against 10; 2D against 10; damage 6D"
    assert ("3 actions this round", "−2D") in [(m.label, m.value) for m in found.modifiers]


def test_penalties_stop_at_no_dice():
    assert odds(duel({"markers": {"ionized": 9}})).facts["hit"] == 0
    assert odds(duel({"markers": {"ionized": 1}})).to_roll.startswith("3D against")


def test_the_numbers_are_the_games_own():
    house = {"short_difficulty": 7, "scale_dice": 2, "gunners_per_die": 2, "small_group_difficulty": 4}
    found = odds(duel(FIGHTER, weapon={"count": 5}, house_rules=house))
    assert found.to_roll == "Command 4D against 4; 6D against 7; damage 7D+1 less 2D"
    assert odds(duel(target={"at": [0, 15]}, house_rules={"arc_deg": 180})).verdict.allows


def test_a_better_split_is_offered_when_hitting_is_the_hard_part():
    def labels(target):
        return [
            shot.label.removeprefix("30 × cannon (front), ")
            for shot in shots(duel(None, target, {"count": 30}))
        ]

    assert labels(FIGHTER) == ["singly", "combined", "combined and aimed"]


def test_combined_fire_is_not_listed_when_the_command_roll_cannot_pass():
    state = duel({"command": "2D"}, weapon={"count": 7})
    assert [shot.label for shot in shots(state)] == ["7 × cannon (front), singly"]
    assert RULES.best_shot(state, *state.units).note == "7 guns, each hits 90%: about 111 hull damage"


def test_a_wing_fires_with_the_fighters_that_it_has_left():
    wing = {**FIGHTER, "fighters": 6, "fighters_lost": 2}
    assert odds(duel(wing, weapon={"count": 2})).label.startswith("8 × cannon")


def test_the_terminal_picks_the_battery_that_bears():
    state = duel({"weapons": [{**CANNON, "arc": "aft"}, CANNON]})
    assert odds(state, "Cannon").verdict.allows
    assert not odds(state, mount="AFT").verdict.allows
    assert odds(state, count=2).verdict.reason == "It has only 1 gunner."


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"weapon": "canon"}, "Did you mean 'cannon'"),
        ({"mount": "left"}, "front"),
    ],
)
def test_a_bad_question_is_named(query, message):
    with pytest.raises(InputError, match=message):
        odds(duel(), **query)


def test_the_wild_die_adds_and_rolls_again_on_a_six():
    chances = dict(DiePool(Dice(1), wild=True).distribution)
    assert [chances[face] for face in (5, 6, 7, 13)] == pytest.approx([1 / 6, 0, 1 / 36, 1 / 216])
    random = Random(1)
    throws = [DiePool(Dice(2, 6, 1), wild=True).throw(random) for _ in range(5000)]
    assert sum(throws) / len(throws) == pytest.approx(3.5 + 4.2 + 1, abs=0.2)


@pytest.mark.parametrize("wild", [False, True])
@pytest.mark.parametrize(("attacker", "target"), [({}, {}), (FIGHTER, {}), ({"gunnery": "6D"}, FIGHTER)])
def test_shown_odds_agree_with_seeded_firing(attacker, target, wild):
    state = duel(attacker, {**target, "hull": "30D"}, {"count": 7}, wild_die=wild)
    random, tries = Random(7), 250
    for shown in RULES.shots(state, *state.units):
        dealt = [shown.fire.action.resolve(state, Umpire(random)).unit("T").hull_damage for _ in range(tries)]
        mean = sum(dealt) / tries
        standard_error = (sum((points - mean) ** 2 for points in dealt) / tries) ** 0.5 / tries**0.5
        assert abs(mean - shown.worth) < 4 * standard_error
