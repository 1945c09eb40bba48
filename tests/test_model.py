from typing import Literal

import pytest
from pydantic import Field

from tablecam.errors import InputError, suggestion
from tablecam.model import Model, normalise_key


class Gun(Model):
    kind: Literal["tractor-beam", "laser"]
    power: float = Field(1, ge=0)


class Ship(Model):
    name: str = Field(max_length=10)
    top_speed: int = 0
    guns: tuple[Gun, ...] = Field((), max_length=8)
    kit: tuple[Literal["ecm", "long-sensors"], ...] = ()


class Fleet(Model):
    ships: tuple[Ship, ...] = Field(min_length=1)


def complaint(ship):
    with pytest.raises(InputError) as refusal:
        Fleet.parse({"Ships": [{"Name": "Vega", **ship}]}, "fleet.toml")
    return str(refusal.value).removeprefix("fleet.toml: ships #1 (Vega)")


def test_case_spaces_and_hyphens_fold_to_one_spelling():
    assert {normalise_key(word) for word in ("Tractor Beam", " tractor-beam", "TRACTOR__BEAM")} == {
        "tractor_beam"
    }


def test_an_accent_folds_alike_however_it_was_typed():
    assert normalise_key("Zoe\N{COMBINING DIAERESIS}") == "zoë"


def test_keys_and_kinds_match_in_any_spelling_but_names_are_kept():
    ship = Ship.parse(
        {"NAME": "ECM", "Top Speed": 3, "guns": [{"kind": "Tractor Beam"}], "kit": ["Long_Sensors"]}
    )
    assert ship == Ship(name="ECM", top_speed=3, guns=(Gun(kind="tractor-beam"),), kit=("long-sensors",))


@pytest.mark.parametrize(
    ("ship", "message"),
    [
        ({"top_sped": 1, "colour": 2}, ": unknown key 'top_sped'. Did you mean 'top_speed'?"),
        ({"top_speed": 1, "Top-Speed": 2}, ": 'Top-Speed' is given twice. Keep one."),
        ({"guns": [{}]}, " > guns #1 > kind: this is missing. Add it."),
        ({"guns": [{"kind": "lazer"}]}, " > guns #1 > kind: 'lazer' is unknown. Did you mean 'laser'?"),
        ({"guns": "laser"}, " > guns: should be a list in square brackets, not 'laser'."),
        (
            {"guns": {"kind": "laser"}},
            " > guns: should be a list. In TOML, start each item with [[ships.guns]], in double brackets.",
        ),
        ({"top_speed": True}, " > top_speed: should be a number, not true or false."),
        (
            {"guns": [{"kind": "laser", "power": False}]},
            " > guns #1 > power: should be a number, not true or false.",
        ),
        ({"guns": [{}] * 100_000}, " > guns: should have at most 8 items, not 100000."),
        ({"kit": [0] * 10_001}, " > kit: should have at most 10000 items, not 10001."),
        ({"guns": ["laser"]}, " > guns #1: should be keys with values, not 'laser'."),
        ({"guns": [{"kind": "laser"}] * 9}, " > guns: should have at most 8 items, not 9."),
        (
            {"guns": [{"kind": "laser", "power": -1}]},
            " > guns #1 > power: should be at least 0, not -1.",
        ),
        (
            {"guns": [{"kind": "laser", "power": float("nan")}]},
            " > guns #1 > power: should be a finite number (found nan).",
        ),
    ],
)
def test_a_problem_is_named_by_file_place_and_cause(ship, message):
    assert complaint(ship) == message


def test_a_number_in_place_of_text_says_to_quote_it():
    with pytest.raises(InputError, match="name: should be text in quotes, not 501"):
        Ship.parse({"name": 501})


def test_only_the_first_few_problems_are_listed():
    lines = complaint({"guns": [{}] * 8}).splitlines()
    assert (len(lines), lines[-1]) == (6, "fleet.toml: and 3 more.")


def test_data_nested_past_all_reason_is_refused():
    kit = []
    for _ in range(5000):
        kit = [kit]
    with pytest.raises(InputError, match="nested too deeply"):
        Ship.parse({"name": "Vega", "kit": kit})


def test_parsing_leaves_the_data_as_it_was():
    data = {"Name": "Vega", "kit": ["ECM"]}
    Ship.parse(data)
    assert data == {"Name": "Vega", "kit": ["ECM"]}


def test_a_copy_changes_only_fields_that_exist():
    ship = Ship(name="Vega")
    assert (ship.but(top_speed=3).top_speed, ship.top_speed) == (3, 0)
    with pytest.raises(TypeError, match="speed"):
        ship.but(speed=3)


def test_with_nothing_near_the_choices_are_listed():
    assert suggestion("zzz", ["bow", "aft"]) == "Choose from: bow, aft."
    assert suggestion("zzz", []) == "There are none to choose from."
