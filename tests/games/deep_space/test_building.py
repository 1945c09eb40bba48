from dataclasses import astuple

import pytest

from tablecam.errors import InputError
from tablecam.games.deep_space import building, tables
from tablecam.games.deep_space_campaign import RULES
from tablecam.play.gamefile import ready_files, ready_game
from tablecam.rules.common_actions import AddUnits, EditUnit
from tests.games.deep_space.pieces import armed, battle, red
from tests.rules.playing import play


def inspect(state_fields=None, **fields):
    state = battle(red(**fields), **state_fields or {})
    return RULES.inspect_unit(state, state.unit("A"))


# Class, base cost, DP, armor dice, silhouette, HP, hull points, power, cargo, crew, production.
@pytest.mark.parametrize(
    ("fields", "figures"),
    [
        ({"kind": "drone"}, "0 10 10 1 8 1 10 3 40 0 0"),
        ({"kind": "drone", "civilian": True}, "0 5 10 1 8 1 6 3 40 0 0"),
        ({"kind": "fighter"}, "0 15 24 2 8 2 12 6 0 1 0"),
        ({"kind": "shuttle"}, "0 10 18 1 8 2 8 3 60 1 0"),
        ({"kind": "corvette"}, "1 30 20 3 7 3 18 12 80 2 0"),
        ({"kind": "cutter"}, "1 20 18 2 7 3 10 8 100 2 0"),
        ({"kind": "destroyer"}, "2 45 18 4 6 4 30 20 120 4 0"),
        ({"kind": "Light Freighter"}, "2 35 16 3 6 4 20 10 140 3 0"),
        ({"kind": "cruiser"}, "3 55 16 5 5 5 40 30 160 6 0"),
        ({"kind": "heavy-freighter"}, "3 45 14 4 5 5 25 20 180 4 0"),
        ({"kind": "battleship"}, "4 75 14 5 4 6 50 36 200 8 0"),
        ({"kind": "superfreighter"}, "4 60 12 5 4 6 35 20 220 6 0"),
        ({"kind": "mining-platform", "class": 0}, "0 10 0 2 7 2 12 6 60 1 10"),
        ({"kind": "mining-platform", "class": 1}, "1 20 0 3 6 3 18 12 100 2 20"),
        ({"kind": "mining-platform", "class": 2}, "2 35 0 4 5 4 30 20 140 3 30"),
        ({"kind": "mining-platform", "class": 3}, "3 45 0 5 4 5 40 30 180 4 40"),
        ({"kind": "mining-platform", "class": 4}, "4 60 0 5 4 6 50 36 220 5 50"),
        ({"kind": "spacedock", "class": 0}, "0 20 0 2 7 2 12 6 60 1 10"),
        ({"kind": "spacedock", "class": 1}, "1 35 0 3 6 3 18 12 100 2 20"),
        ({"kind": "spacedock", "class": 2}, "2 50 0 4 5 4 30 20 140 3 30"),
        ({"kind": "spacedock", "class": 3}, "3 60 0 5 4 5 40 30 180 4 40"),
        ({"kind": "spacedock", "class": 4}, "4 75 0 5 4 6 50 36 220 5 50"),
    ],
)
def test_the_table_of_hulls(fields, figures):
    assert " ".join(map(str, astuple(battle(red(**fields)).unit("A").hull)[1:])) == figures


def test_the_table_of_guns():
    rows = {
        k: f"{g.cost} {g.hull_points} {g.power} {g.accuracy} {g.damage} {g.range}"
        for k, g in tables.GUNS.items()
    }
    assert rows == {
        "chaingun": "6 1 1 3D6 1 36",
        "laser": "10 3 3 2D6 2D6+3 36",
        "particle-beam": "14 5 4 1D6+2 4D6+4 48",
        "railgun": "16 6 4 1D6 6D6 inf",
    }


def test_the_table_of_missiles():
    rows = {
        kind: f"{m.cost} {m.hull_points} {m.dp} {m.fuel} {m.accuracy} {m.damage} "
        f"{m.blast_radius} {m.volume} {m.is_large}"
        for kind, m in tables.MISSILES.items()
    }
    assert rows == {
        "rocket": "5 2 18 36 2D6-2 3D6 0 8 False",
        "anti-fighter-missile": "4 1 48 60 2D6+2 4D6 6 4 False",
        "anti-capital-torpedo": "8 2 18 36 2D6-2 6D6 10 12 True",
        "anti-capital-missile": "10 3 36 72 2D6 6D10 12 16 True",
        "mine": "5 4 10 30 0 5D10 12 18 True",
    }


def test_the_table_of_equipment():
    rows = {kind: (f.cost, f.hull_points) for kind, f in (tables.EQUIPMENT | tables.LAUNCHERS).items()}
    assert rows == {
        "sensors": (8, 2),
        "ecm": (8, 2),
        "comms": (12, 4),
        "tractor-beam": (10, 4),
        "customs-scanner": (5, 1),
        "small-launcher": (10, 1),
        "large-launcher": (12, 2),
    }


@pytest.mark.parametrize(
    ("fields", "cost"),
    [
        ({"weapons": [armed("laser", 4)]}, 127),
        ({"weapons": [armed("laser", 2, "fixed")], "marines": 4, "extra_cp": 16}, 163),
        ({"kind": "spacedock", "class": 1, "crew": 0}, 44),
        ({"kind": "fighter", "civilian": True}, 53),
        ({"kind": "fighter", "pilot": True}, 15 + 6 + 48 + 10),
        ({"kind": "fighter", "weapons": [armed("rocket", 6)]}, 73 + 10),
        ({"kind": "drone", "weapons": [armed("anti-capital-missile", 2, "hold")]}, 10 + 3 + 20 + 20),
        ({"dp": 0, "armor": "0d10", "crew": 1}, 34),
    ],
)
def test_prices(fields, cost):
    found = inspect(**fields)
    assert (found.facts["cost"], found.problems) == (cost, ())


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"dp": 21}, "Drive"),
        ({"armor": "4d10"}, "Armor"),
        ({"armor": "3d6"}, "whole D10s"),
        ({"weapons": [armed("railgun", 3)], "equipment": ["customs-scanner"]}, "Hull points: 19"),
        ({"weapons": [armed("laser", 4), armed("chaingun")]}, "Power: 13"),
        ({"weapons": [armed("mine", 5, "hold")]}, "Cargo: 90"),
        ({"marines": 15}, "Cargo: 88"),
        ({"weapons": [armed("chaingun", 1, "fixed")]}, "cannot be fixed"),
        ({"weapons": [armed("laser", 1, "hold")]}, "on a turret or fixed"),
        ({"weapons": [armed("rocket", 5, facing="aft")]}, "only face forward"),
        ({"equipment": ["ecm", "ecm"]}, "only one"),
        ({"equipment": ["sensors", "sensors"]}, "only one"),
        ({"pilot": True}, "nothing but a fighter"),
        ({"squadron": "Alpha"}, "comms"),
        ({"count": 4}, "squads"),
        ({"length": "54 studs"}, "class 2, not class 1"),
        ({"length": "27 studs"}, "class 0, not class 1"),
        ({"kind": "fighter", "weapons": [armed("laser")]}, "must be fixed"),
        ({"kind": "fighter", "weapons": [armed("chaingun")]}, "no chaingun"),
        ({"kind": "fighter", "weapons": [armed("small-launcher")]}, "class 1 or more"),
        ({"kind": "drone", "crew": 1}, "no crew"),
        ({"kind": "spacedock", "dp": 1}, "Drive"),
        ({"kind": "spacedock", "speed": 1}, "speed 0"),
        ({"kind": "spacedock", "weapons": [armed("laser", 1, "fixed")]}, "on turrets"),
    ],
)
def test_each_broken_limit_is_named(fields, problem):
    (found,) = inspect(**fields).problems
    assert problem in found


@pytest.mark.parametrize(
    ("studs", "classes"), [(27, [0]), (28, [0, 1]), (33, [0, 1]), (34, [1]), (97, [3, 4]), (300, [4])]
)
def test_a_model_near_a_boundary_may_be_of_either_class(studs, classes):
    assert building.classes_for(battle(), studs) == classes


def test_with_no_hull_named_the_length_picks_it():
    assert battle(red(kind="", length="60 studs")).unit("A").kind == "destroyer"
    assert battle(red(kind="spacedock", length="80 studs")).unit("A").hull.size_class == 3
    assert battle(red(kind="", length="15 studs"), microscale=True).unit("A").kind == "destroyer"
    edited = play(battle(red()), EditUnit(unit="A", changes={"kind": "", "length": "100 studs"}))
    assert edited.unit("A").kind == "battleship"


def test_a_fighters_guns_are_fixed_unless_the_file_says_otherwise():
    assert not inspect(kind="fighter", weapons=[{"kind": "laser"}]).problems


def test_microscale_has_its_own_sizes_and_squads():
    micro = {"microscale": True}
    assert not inspect(micro, length="10 studs").problems
    assert inspect(micro, length="40 studs").problems
    assert inspect(micro, kind="fighter").facts["cost"] == 4 * 73
    assert inspect(micro, kind="fighter", count=1).problems
    assert inspect(micro, kind="shuttle").facts["cost"] == 53
    assert inspect(micro, kind="shuttle", count=4).facts["cost"] == 4 * 53


def test_a_side_is_held_to_its_budget_and_squadrons_to_three():
    assert not RULES.inspect_side(battle(red(), budget=87), "red").problems
    assert "over the budget" in RULES.inspect_side(battle(red(), budget=86), "red").problems[0]
    four = battle(*(red(name, equipment=["comms"], squadron="Alpha") for name in "ABCD"))
    assert "4 ships" in RULES.inspect_side(four, "red").problems[0]


def test_a_fleet_file_keeps_the_design_and_forgets_the_battle():
    worn = red(weapons=[armed("laser", 2, lost=1, used=1)], damage=2, speed=9, crew_lost=1, engine_lost=True)
    assert RULES.as_built(battle(worn).unit("A")) == battle(red(weapons=[armed("laser", 2)])).unit("A")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"speed": 2.5}, "whole number"),
        ({"kind": "corvete"}, "corvette"),
        ({"dp": -1}, "dp"),
        ({"speed": 1e9}, "speed"),
    ],
)
def test_bad_values_are_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        battle(red(**fields))


def test_every_template_is_legal_and_has_a_form():
    state = play(battle(), AddUnits(side="red", units=tuple(RULES.templates(battle()).values())))
    assert len(state.units) == 15
    assert not RULES.inspect_side(state, "red").problems
    assert all(RULES.design_inputs(state, unit) for unit in state.units)


@pytest.mark.parametrize("shelf", ["fleets", "scenarios"])
def test_the_ready_files_are_legal(shelf):
    names = ready_files(RULES, shelf)
    assert len(names) >= 3
    for name in names:
        state = ready_game(RULES, shelf, name)
        assert [
            problem for unit in state.units for problem in RULES.inspect_unit(state, unit).problems
        ] == [], name
        assert [
            problem for side in state.all_sides for problem in RULES.inspect_side(state, side).problems
        ] == []


def test_a_model_is_classed_by_its_longest_axis():
    state = battle({"name": "Wing", "length": "20 studs", "width": "40 studs"})
    wing = state.unit("Wing")
    assert (wing.kind, RULES.inspect_unit(state, wing).problems) == ("corvette", ())
    assert "40 studs" in RULES.inspect_unit(state, wing.but(kind="fighter")).problems[0]
