from typing import Annotated, Literal

import pytest
from pydantic import Field

from tablecam.model import Model
from tablecam.rules.dice import Dice
from tablecam.rules.forms import Option, choice, inputs_for, number
from tablecam.rules.state import Length, Name, Position


class Gun(Model):
    kind: Literal["rail-gun", "laser"] = "laser"
    damage: Dice = Dice(2, 10)


class Cruiser(Model):
    name: Name
    crew: Annotated[int, Field(ge=0, le=9)] | None = Field(None, title="Hands", description="All aboard.")
    top_speed: Length = Field(6, le=60)
    cloaked: bool = False
    kit: tuple[Literal["ecm", "sensors"], ...] = ()
    goal: Position | None = None
    route: tuple[Position, ...] = ()
    main_gun: Gun = Gun()
    guns: tuple[Gun, ...] = ()
    plan: tuple[str, ...] = Field((), json_schema_extra={"widget": "grid"})
    cargo: dict[str, int] = Field({})


FORM = {field.name: field for field in inputs_for(Cruiser)}


@pytest.mark.parametrize(
    ("name", "widget"),
    [
        ("name", "text"),
        ("crew", "number"),
        ("cloaked", "toggle"),
        ("kit", "choices"),
        ("goal", "point"),
        ("route", "points"),
        ("main_gun", "group"),
        ("guns", "rows"),
        ("plan", "grid"),
        ("cargo", "json"),
    ],
)
def test_the_widget_follows_the_type(name, widget):
    assert FORM[name].widget == widget


def test_titles_help_and_limits_come_from_the_field():
    crew = FORM["crew"]
    assert (crew.label, crew.help, crew.lowest, crew.highest) == ("Hands", "All aboard.", 0, 9)
    assert (crew.whole, crew.optional) == (True, True)


def test_a_fields_own_limit_beats_its_types():
    speed = FORM["top_speed"]
    assert (speed.label, speed.lowest, speed.highest, speed.whole) == ("Top speed", 0, 60, False)


def test_a_new_row_starts_from_defaults_that_read_back():
    kind, damage = FORM["guns"].parts
    assert kind.options == (Option("rail-gun", "Rail gun"), Option("laser", "Laser"))
    assert Gun.parse({part.name: part.default for part in (kind, damage)}) == Gun()


def test_named_fields_come_in_the_order_asked():
    assert [field.name for field in inputs_for(Cruiser, ["guns", "name"])] == ["guns", "name"]


def test_inputs_made_by_hand():
    assert (number("n", "Guns", 1, 4).whole, number("n", "Guns", 1, 4).highest) == (True, 4)
    assert choice("k", "Kind", {"a": "An a"}, many=True).widget == "choices"
