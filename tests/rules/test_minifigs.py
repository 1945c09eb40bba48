from random import Random

import icepool
import pytest

from tablecam.errors import InputError
from tablecam.rules.dice import Dice
from tablecam.rules.minifigs import EXAMPLE_WEAPONS, Attack, Bonus, Weapon, basic_trooper
from tablecam.rules.umpire import Umpire
from tablecam.rules.verdicts import Verdict


def attack(skill="1d6", usage=3, damage="1d6+3", armor="6", modifier=0, criticals=False):
    weapon = Weapon.parse({"name": "Gun", "usage": usage, "damage": damage})
    modifiers = (Bonus("Fog", modifier),) if modifier else ()
    return Attack(Dice.parse(skill), weapon, Dice.parse(armor), modifiers, criticals)


def outcome(shot, *rolls):
    umpire = Umpire(typed_rolls=rolls, own_dice=True)
    result = shot.resolve(umpire, "Ann", "Bob")
    assert len(umpire.rolls) == len(rolls)
    return result


@pytest.mark.parametrize("tech_level", [0, 3, 5])
def test_a_basic_trooper_has_armor_and_cost_of_the_tech_level_plus_one(tech_level):
    trooper = basic_trooper(tech_level)
    assert (trooper.move_inches, str(trooper.skill)) == (5, "1D6")
    assert (str(trooper.armor), trooper.cost) == (str(tech_level + 1), tech_level + 1)


def test_skill_and_modifiers_hit_on_the_usage_rating_or_more():
    assert attack(usage=3).hit_chance == pytest.approx(4 / 6)
    assert attack("1d6+2", usage=6, modifier=-1).hit_chance == pytest.approx(2 / 6)
    assert attack("1d6-2", usage=5).hit_chance == 0
    assert attack(usage=1).hit_chance == 1


def test_damage_must_be_greater_than_armor():
    assert not outcome(attack(), 1, 6).kills
    assert outcome(attack(), 1, 7).kills
    assert not outcome(attack(), 0).hit


def test_armor_dice_are_rolled_and_reported():
    result = outcome(attack(armor="2d6"), 1, 9, 4)
    assert (result.damage, result.armor, result.kills) == (9, 4, True)


def test_the_chance_to_kill_agrees_with_icepool():
    expected = (icepool.d6 + 1 >= 4).probability(True) * (2 @ icepool.d6 > icepool.d10 + 2).probability(True)
    assert attack("1d6+2", 4, "2d6", "1d10+2", -1).kill_chance == pytest.approx(float(expected))


@pytest.mark.parametrize(("count", "sides"), [(1, 6), (2, 6), (1, 10), (3, 2)])
@pytest.mark.parametrize("usage", [0, 1, 2, 3, 6, 7, 8, 12, 13, 14, 25])
def test_criticals_agree_with_icepool(count, sides, usage):
    total = count @ icepool.d(sides).explode(depth=14)
    expected = total.map(lambda rolled: rolled > count and rolled >= usage).probability(True)
    assert attack(f"{count}d{sides}", usage, criticals=True).hit_chance == pytest.approx(float(expected))


def test_with_criticals_a_one_fails_and_sixes_add_dice():
    assert not outcome(attack("1d6+5", criticals=True), 1).hit
    assert outcome(attack(usage=13, criticals=True), 6, 6, 1, 9).kills
    assert not outcome(attack(usage=13, criticals=True), 6, 5).hit


@pytest.mark.parametrize(
    "shot",
    [
        attack(),
        attack("2d6-2", 7, "2d6", "2d6", -1),
        attack("2d6", 12, criticals=True),
        attack("4", criticals=True),
    ],
)
def test_resolving_agrees_with_the_odds(shot):
    random = Random(1)
    outcomes = [shot.resolve(Umpire(random), "Ann", "Bob") for _ in range(4000)]
    assert sum(each.hit for each in outcomes) / 4000 == pytest.approx(shot.hit_chance, abs=0.025)
    assert sum(each.kills for each in outcomes) / 4000 == pytest.approx(shot.kill_chance, abs=0.025)


def test_odds_name_each_modifier():
    odds = attack(modifier=-1).odds(Verdict("yes"))
    assert ("Fog", "-1") in [(modifier.label, modifier.value) for modifier in odds.modifiers]
    assert odds.to_roll == "1 × 1D6, need 4+, then 1D6+3 over armor 6"
    assert odds.facts == pytest.approx({"hit": 0.5, "kill": 0.25})


def test_example_weapons_are_marked_as_such():
    assert all(weapon.name.startswith("Example") for weapon in EXAMPLE_WEAPONS)


def test_ranges_are_in_inches():
    assert Weapon.parse({"name": "Gun", "range_inches": '12"'}).reach_inches == 12
    assert Weapon(name="Club").reach_inches == 1
    with pytest.raises(InputError, match="in inches"):
        Weapon.parse({"name": "Gun", "range_inches": "48 studs"})
