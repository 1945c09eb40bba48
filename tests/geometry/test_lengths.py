import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablecam.errors import InputError
from tablecam.geometry.lengths import INCH_MM, parse_length

MM_PER_UNIT = {
    "mm": 1,
    "cm": 10,
    "m": 1000,
    "in": 25.4,
    '"': 25.4,
    "ft": 304.8,
    "studs": 8,
    "bricks": 9.6,
    "plate": 3.2,
}
units = st.sampled_from(sorted(MM_PER_UNIT))
amounts = st.decimals(0, 9999, places=2)


@pytest.mark.parametrize(
    ("text", "millimetres"),
    [
        ("3 bricks", 28.8),
        ("6 Studs", 48),
        ("1.55 m", 1550),
        ("1,5 m", 1500),
        ("0,125 m", 125),
        (".5cm", 5),
        ('12"', 304.8),
        ("12”", 304.8),
        ("12''", 304.8),
        ("12 in.", 304.8),
        ("12\N{NO-BREAK SPACE}IN", 304.8),
        ("5 ft 6 in", 1676.4),
        ("5'6\"", 1676.4),
        ("5'.5\"", 1536.7),
        ("2 bricks and 1 plate", 22.4),
        ("2 bricks + 1 plate", 22.4),
        ("1/2 in", 12.7),
        ("1 1/2 in", 38.1),
        ('1½"', 38.1),
        ("¾ in", 19.05),
        ("−2 cm", -20),
        ("1e3", 1000),
        (" 80 ", 80),
    ],
)
def test_lengths_as_people_type_them(text, millimetres):
    assert parse_length(text) == pytest.approx(millimetres)


def test_a_bare_number_is_in_the_files_unit_and_whole_conversions_are_exact():
    assert [parse_length(value, INCH_MM) for value in (12, "12", "1 ft", "304.8 mm")] == [12] * 4


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("", "is not a length"),
        ("long", "is not a length"),
        ("5 ft 6", "is not a length"),
        ("1 500 mm", "is not a length"),
        ("1.200,5", "is not a length"),
        ("12 in +", "is not a length"),
        ("--3", "is not a length"),
        ("nan", "is not a length"),
        ("9" * 61, "is not a length"),
        (True, "is not a length"),
        (None, "is not a length"),
        ([12], "is not a length"),
        ("3 briks", "Did you mean 'bricks'"),
        ("1,500 mm", "Write 1500 or 1.500"),
        ("1/0 in", "divides by zero"),
        ("1e999 m", "finite"),
        (math.nan, "finite"),
        (-math.inf, "finite"),
        pytest.param(10**400, "finite", id="huge"),
    ],
)
def test_what_is_no_length_is_named(value, message):
    with pytest.raises(InputError, match=message):
        parse_length(value)


@given(amounts, units, st.sampled_from(".,"), st.sampled_from(["", " "]), st.booleans(), units)
def test_any_amount_in_any_spelling_converts_to_any_unit(amount, unit, point, gap, shouted, file_unit):
    text = f"{amount}".replace(".", point) + gap + (unit.upper() if shouted else unit)
    expected = float(amount) * MM_PER_UNIT[unit] / MM_PER_UNIT[file_unit]
    assert parse_length(text, MM_PER_UNIT[file_unit]) == pytest.approx(expected, abs=1e-9)


@given(st.lists(st.tuples(amounts, units), min_size=2, max_size=3), st.sampled_from([" ", " + ", " and "]))
def test_terms_add_up(terms, joiner):
    text = joiner.join(f"{amount} {unit}" for amount, unit in terms)
    assert parse_length(text) == pytest.approx(
        sum(float(amount) * MM_PER_UNIT[unit] for amount, unit in terms)
    )


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_written_by_python_reads_back(number):
    assert parse_length(repr(number)) == pytest.approx(number, abs=1e-9)


@given(st.text("0123456789 .,/+-e'\"½²٣minft", max_size=14) | st.text(max_size=14))
def test_any_text_gives_a_finite_length_or_a_plain_refusal(text):
    try:
        length = parse_length(text)
    except InputError:
        return
    assert math.isfinite(length)
