import pytest

from tablecam.errors import InputError
from tablecam.files import parse_document
from tablecam.games.territory import RULES, building
from tablecam.play.gamefile import fleet_file, parse_game, ready_files, ready_game
from tests.games.territory.pieces import RIFLE, battle, red, set_up
from tests.rules.playing import game

GUN = "Example machine gun"


def inspect(unit, **fields):
    state = set_up(unit, **fields)
    return RULES.inspect_unit(state, state.units[0])


def test_a_trooper_costs_its_tech_level_plus_one_and_a_radio_one_more():
    assert inspect(red("a")).facts["cost"] == 6
    assert inspect(red("a", radio=True)).facts["cost"] == 7
    state = set_up(red("a", tech_level=3))
    profile = building.profile(state, state.units[0])
    assert (profile.cost, str(profile.armor)) == (4, "4")


def test_an_aerial_costs_ten():
    assert inspect(red("v", kind="vehicle", aerial=True, cost=0)).facts["cost"] == 10


@pytest.mark.parametrize(
    ("unit", "problem"),
    [
        (red("a", tech_level=6), "Tech level 6"),
        (red("v", kind="vehicle", **{"class": 5}), "Class 5"),
        (red("v", kind="vehicle", aerial=True, weapons=[GUN]), "never both"),
        (red("v", kind="vehicle", weapons=[GUN, GUN, "Example pistol"]), "5 power"),
        (red("v", kind="vehicle", radio=True), "Only a figure"),
        (red("a", aerial=True), "Only a vehicle"),
        (red("a", weapons=[GUN]), "vehicle's power"),
        (red("a", radio=True, weapons=["Example pistol", "Example blade"]), "3 hands"),
        (red("a", aboard="Jeep"), "no vehicle called Jeep"),
    ],
)
def test_each_broken_limit_of_a_unit_is_named(unit, problem):
    (found,) = inspect(unit).problems
    assert problem in found


def test_units_at_the_limits_are_legal():
    assert not inspect(red("v", kind="vehicle", vehicle_class=4, weapons=[GUN, GUN])).problems
    radioman = inspect(red("a", radio=True, weapons=RIFLE))
    assert not radioman.problems
    assert "takes a hand" in radioman.notes[0]


@pytest.mark.parametrize(
    ("units", "problem"),
    [
        ([red(f"t{n}") for n in range(11)], "Too many troops"),
        ([red(f"o{n}", kind="officer") for n in range(2)], "Too many officers"),
        ([red(f"v{n}", kind="vehicle") for n in range(2)], "Too many vehicles"),
        ([red("a", cost=151)], "151 CP"),
    ],
)
def test_each_broken_limit_of_a_force_is_named(units, problem):
    (found,) = RULES.inspect_side(set_up(*units), "red").problems
    assert problem in found


def test_four_ready_forces_cost_exactly_150():
    names = ready_files(RULES, "fleets")
    assert len(names) == 4
    for name in names:
        state = ready_game(RULES, "fleets", name)
        force = RULES.inspect_side(state.with_units(*(unit.but(side="red") for unit in state.units)), "red")
        assert (force.facts["cost"], force.problems) == (150, ())


@pytest.mark.parametrize("name", ready_files(RULES, "scenarios"))
def test_ready_scenarios_are_legal(name):
    state = ready_game(RULES, "scenarios", name)
    assert not any(RULES.inspect_side(state, side).problems for side in state.all_sides)


def test_every_template_is_legal():
    for design in RULES.templates(set_up()).values():
        assert not inspect(design).problems


def test_house_stats_may_be_changed_one_at_a_time_and_a_units_own_win():
    state = set_up(
        red("a", kind="scout"), red("b", kind="scout", move_inches=3), house={"Scout": {"Move Inches": 9}}
    )
    assert [building.profile(state, unit).move_inches for unit in state.units] == [9, 3]
    assert building.profile(state, state.units[0]).cost == 8


def test_misspelt_weapons_and_terrain_get_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'Example rifle'"):
        inspect(red("a", weapons=["example rifel"]))
    with pytest.raises(InputError, match="Did you mean 'building'"):
        game("territory", terrain=[{"id": "x", "kind": "bilding", "outline": [[0, 0], [1, 0], [1, 1]]}])


def test_a_saved_force_keeps_no_trace_of_the_battle():
    worn = red(
        "a",
        (9, 9),
        dead=True,
        moved=3,
        fired=[0],
        weapons=RIFLE,
        roof_mm=48,
        tags=[{"id": 10, "height_mm": 51.2}],
    )
    saved = parse_game(parse_document(fleet_file(RULES, battle(worn), "red").encode(), "a.toml"), "a")[
        1
    ].units[0]
    assert (saved.dead, saved.has_acted, saved.tags[0].height_mm) == (False, False, 3.2)
    assert saved.weapons[0].range_inches == 12
