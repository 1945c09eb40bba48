import icepool
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablecam.errors import InputError
from tablecam.model import Model
from tablecam.rules.dice import MAX_BONUS, MAX_DICE, MAX_SIDES, Dice, Distribution

any_dice = st.builds(
    Dice, st.integers(1, MAX_DICE), st.integers(2, MAX_SIDES), st.integers(-MAX_BONUS, MAX_BONUS)
)
few_dice = st.builds(Dice, st.integers(0, 4), st.sampled_from([2, 4, 6, 10]), st.integers(-5, 5))
spaces = st.sampled_from(["", " ", "  "])


def oracle(dice):
    return dice.count @ icepool.d(dice.sides) + dice.bonus


def assert_same(distribution, die):
    expected = {value: float(die.probability(value)) for value in die}
    assert {value: chance for value, chance in distribution if chance} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("code", "dice"),
    [
        ("3D10", Dice(3, 10)),
        ("3d10", Dice(3, 10)),
        (" 2d6 − 2 ", Dice(2, 6, -2)),
        ("2d6–2", Dice(2, 6, -2)),
        ("4D+2", Dice(4, 6, 2)),
        ("D20", Dice(1, 20)),
        ("0D10+3", Dice(0, 6, 3)),
        ("-4", Dice(0, 6, -4)),
        (7, Dice(0, 6, 7)),
    ],
)
def test_codes_as_people_write_them(code, dice):
    assert Dice.parse(code) == dice


@pytest.mark.parametrize(
    "code",
    ["", "3x10", "2D6+", "2D6+1D4", "1.5D6", "-2D6", "4D 2", 2.5, None, True, [3], "d" + " " * 10**6 + "x"],
    ids=lambda code: str(code)[:9],
)
def test_what_is_no_code_is_refused(code):
    with pytest.raises(InputError, match="is not a dice code"):
        Dice.parse(code)


@pytest.mark.parametrize("code", ["201D6", "3D1", "3D0", "3D101", "D6+10001", "999999999D999999999"])
def test_codes_past_the_limits_are_refused(code):
    with pytest.raises(InputError, match="past the limits"):
        Dice.parse(code)


@given(any_dice)
def test_a_written_code_reads_back(dice):
    assert Dice.parse(str(dice)) == dice


@given(any_dice, st.sampled_from("dD"), spaces, spaces, spaces)
def test_case_and_spacing_change_nothing(dice, letter, around, before_sign, after_sign):
    sign = "-" if dice.bonus < 0 else "+"
    code = f"{around}{dice.count}{letter}{dice.sides}{before_sign}{sign}{after_sign}{abs(dice.bonus)}{around}"
    assert Dice.parse(code) == dice


@given(st.text("0123456789dD+- .x²٣", max_size=12) | st.text(max_size=12))
def test_any_text_is_read_within_the_limits_or_refused_plainly(text):
    try:
        dice = Dice.parse(text)
    except InputError:
        return
    assert Dice.parse(str(dice)) == dice


def test_a_model_field_reads_and_writes_a_code():
    class Gun(Model):
        damage: Dice

    assert Gun.parse({"damage": "2d+1"}).model_dump(mode="json") == {"damage": "2D6+1"}


def test_changing_the_dice():
    assert Dice(2, 6, 1).plus(2, dice=-5) == Dice(0, 6, 3)
    assert Dice(2, 10, 1).times(3) == Dice(6, 10, 3)
    assert (Dice(2, 10, 1).lowest, Dice(2, 10, 1).highest) == (3, 21)


@given(few_dice, few_dice)
def test_sums_differences_and_comparisons_agree_with_icepool(first, second):
    ours, theirs, margin = first.distribution, second.distribution, oracle(first) - oracle(second)
    assert_same(ours + theirs, oracle(first) + oracle(second))
    assert_same(ours - theirs, margin)
    assert ours.chance_at_least(theirs) == pytest.approx(float(margin.probability(">=", 0)))
    assert ours.chance_above(theirs) == pytest.approx(float(margin.probability(">", 0)))
    assert ours.mean == pytest.approx(float(oracle(first).mean()))


@given(few_dice, st.integers(-10, 50), st.integers(0, 5))
def test_floors_and_repeats_agree_with_icepool(dice, floor, repeats):
    assert_same(dice.distribution.never_below(floor), oracle(dice).map(lambda value: max(value, floor)))
    assert_same(dice.distribution.times(repeats), repeats @ oracle(dice))


def test_a_shot_that_may_miss_agrees_with_icepool():
    shot = (icepool.d6 >= 5).if_else(2 @ icepool.d6, 0)
    assert_same(Dice(2).distribution.or_zero(1 / 3).times(4), 4 @ shot)
    assert_same(Dice(2).distribution.or_zero(0), icepool.Die([0]))


def test_dropping_negligible_tails_shortens_a_big_sum_and_keeps_its_figures():
    whole, trimmed = Dice(10).distribution.times(60), Dice(10).distribution.times(60, negligible=1e-15)
    assert len(trimmed.chances) < len(whole.chances) / 3
    assert trimmed.mean == pytest.approx(2100, abs=1e-6)
    assert trimmed.chance_at_least(2150) == pytest.approx(whole.chance_at_least(2150), abs=1e-9)


def test_a_numpy_integer_is_a_number_too():
    assert (Distribution.constant(1) + np.int64(2)).lowest == 3


def test_the_shared_distributions_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        Dice(2).distribution.chances[0] = 1
