import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablecam.errors import InputError
from tablecam.printing import parse_ids


@pytest.mark.parametrize("text", ["10-12,30", " 10 - 12 ; 30, ", "10–12 30", "10..12,11,30", "10 to 12, 30"])
def test_lists_as_people_type_them(text):
    assert parse_ids(text) == ((10, 11, 12, 30), ())


def test_17_is_skipped_and_said_to_be():
    ids, (note,) = parse_ids("16-18")
    assert ids == (16, 18)
    assert "17" in note


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a list"),
        ("-5", "not a list"),
        ("10-", "not a list"),
        ("10.5", "not a list"),
        ("10," * 1000, "not a list"),
        ("21-10", "Write 10-21"),
        ("10-999999999", "last id is 99"),
        ("17", "never printed"),
    ],
    ids=lambda text: text[:16],
)
def test_bad_lists_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_ids(text)


@given(st.lists(st.integers(0, 99).filter(lambda tag_id: tag_id != 17), min_size=1, unique=True))
def test_a_written_list_reads_back(ids):
    assert parse_ids(", ".join(map(str, ids))).ids == tuple(ids)
