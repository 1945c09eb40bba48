from random import Random

import pytest

from tablecam.errors import InputError
from tablecam.rules.dice import Dice
from tablecam.rules.state import LengthUnit
from tablecam.rules.umpire import IllegalError, Line, RollNeededError, RollRequest, TooCloseError, Umpire

INCH = LengthUnit("in", 25.4)


def test_a_breach_is_refused_with_its_rule_unless_overruled():
    with pytest.raises(IllegalError, match="Too far") as refusal:
        Umpire().require(False, "Too far.", "Range")
    assert refusal.value.rule == "Range"
    lenient = Umpire(overrule=True)
    lenient.require(True, "Kept.")
    lenient.require(False, "Too far.")
    assert lenient.overruled == ["Too far."]


def test_lines_may_be_for_some_sides_only():
    umpire = Umpire()
    umpire.say("Ore aboard.", only_for=["red"])
    assert umpire.lines == [Line("Ore aboard.", ("red",))]


def test_a_rolled_total_is_its_faces_and_its_bonus_and_follows_the_seed():
    umpire = Umpire(Random(3))
    total = umpire.roll("Damage", Dice(3, 10, 2))
    assert total == sum(umpire.rolls[0].shown) + 2 == Umpire(Random(3)).roll("Damage", Dice(3, 10, 2))


def test_own_dice_are_asked_for_one_roll_at_a_time():
    umpire = Umpire(typed_rolls=[7], own_dice=True)
    assert umpire.roll("Attack", Dice(2)) == 7
    with pytest.raises(RollNeededError) as needed:
        umpire.count_hits("Hits", 4, Dice(2, 6, 1), need=10)
    assert needed.value.request == RollRequest("Hits", "4 × 2D6, need 9+", "hits", 0, 4)


def test_the_program_rolls_what_was_not_typed():
    umpire = Umpire(Random(0), typed_rolls=[12])
    umpire.roll("Attack", Dice(2))
    umpire.roll("Damage", Dice(2))
    assert [len(roll.shown) for roll in umpire.rolls] == [0, 2]


@pytest.mark.parametrize("typed", [2, 14])
def test_a_total_that_the_dice_cannot_show_is_refused(typed):
    with pytest.raises(InputError, match=f"gives 3 to 13, not {typed}"):
        Umpire(typed_rolls=[typed]).roll("Attack", Dice(2, 6, 1))


def test_foregone_results_are_not_asked_for():
    umpire = Umpire(own_dice=True)
    assert umpire.roll("Armor", Dice(0, 6, 4)) == 4
    assert [umpire.count_hits("Hits", 3, Dice(2), need) for need in (2, 13)] == [3, 0]
    assert umpire.count_hits("Hits", 0, Dice(2), 7) == 0


def test_rolled_hits_come_as_often_as_the_odds_say():
    hits = Umpire(Random(1)).count_hits("Hits", 5000, Dice(2, 6, -1), need=8)
    assert hits / 5000 == pytest.approx(10 / 36, abs=0.02)


def test_attempts_with_their_own_needs_ask_only_for_those_in_doubt():
    umpire = Umpire(typed_rolls=[1], own_dice=True)
    assert umpire.count_hits_each("Hits", Dice(2), [2, 7, 9, 13]) == 2
    assert umpire.rolls[0].instruction == "2 × 2D6, need 7+, 9+"


def test_a_special_roll_is_typed_or_thrown_by_its_own_rule():
    umpire, request = Umpire(typed_rolls=[9]), RollRequest("Damage", "2D6, one die wild", "total", 2, 99)
    assert [umpire.roll_special(request, lambda random: [6, 6, 1]) for _ in range(2)] == [9, 13]


def test_a_clear_range_stands_and_a_close_one_is_put_to_the_players():
    assert Umpire().settle_range(11.7, 0.2, [12], INCH) == 11.7
    assert Umpire().settle_range(12, 0, [12], INCH) == 12
    with pytest.raises(TooCloseError, match=r"11.90 ± 0.20 against a limit of 12.0 in"):
        Umpire().settle_range(11.9, 0.2, [6, 12], INCH)
    assert Umpire(tape=12.1).settle_range(11.9, 0.2, [12], INCH) == 12.1


@pytest.mark.parametrize("won", [0, 1])
def test_one_roll_off_settles_the_whole_action(won):
    umpire = Umpire(typed_rolls=[won], own_dice=True, tape="roll-off")
    within = [umpire.settle_range(12.1, 0.2, [12], INCH) <= 12 for _ in range(2)]
    assert within == [won, won]


def test_each_close_call_takes_a_tape_of_its_own():
    umpire = Umpire(tape=[12.1, 5.9])
    assert [umpire.settle_range(distance, 0.2, [6, 12], INCH) for distance in (11.9, 6.1, 11.9)] == [
        12.1,
        5.9,
        12.1,
    ]
    with pytest.raises(TooCloseError):
        umpire.settle_range(6.05, 0.2, [6, 12], INCH)
