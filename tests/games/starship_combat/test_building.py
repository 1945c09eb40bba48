import pytest

from tablecam.errors import InputError
from tablecam.files import parse_document
from tablecam.games.starship_combat import RULES
from tablecam.play.gamefile import fleet_file, parse_game
from tests.games.starship_combat.ships import duel, facts, odds
from tests.rules.playing import game


def alone(fields=None, **ship):
    return game("starship-combat", {"name": "T", **ship}, **(fields or {}))


@pytest.mark.parametrize(
    ("template", "centimetres"),
    [
        ("Starfighter", 1),
        ("Star Destroyer (unarmed)", 80),
        ("MC80 cruiser (unarmed)", 60),
        ("Corellian corvette (unarmed)", 7.5),
        ("Nebulon-B frigate (unarmed)", 15),
        ("YT-1300 (unarmed)", 1.5),
        ("Dungeon ship (unarmed)", 38.2),
        ("World Devastator (unarmed)", 160),
        ("Sovereign class (unarmed)", 750),
        ("Eclipse class (unarmed)", 875),
    ],
)
def test_the_sources_model_lengths(template, centimetres):
    state = alone(**{**RULES.templates(alone())[template], "name": "T"})
    assert facts(state)["length"] == pytest.approx(centimetres)


def test_a_size_from_the_real_length_is_the_hull_that_ranges_use():
    corvette = {"length": 0, "width": 0, "real_length_m": 150}
    assert duel(target=corvette).model_size(duel(target=corvette).unit("T")) == (7.5, 3)
    assert odds(duel(target=corvette)).facts["range"] == 20 - 5 - 3.75
    assert facts(duel(target=corvette, house_rules={"metres_per_cm": 10}))["length"] == 15


def test_every_starfighter_is_one_centimetre_square():
    state = alone(scale="starfighter", real_length_m=12.5)
    assert state.model_size(state.unit("T")) == (1, 1)


def test_a_model_that_is_out_of_scale_is_used_and_noted():
    state = alone(real_length_m=1600, length=40)
    found = RULES.inspect_unit(state, state.unit("T"))
    assert (found.facts["length"], found.problems) == (40, ())
    assert "80.0 cm" in found.notes[0]


@pytest.mark.parametrize(
    ("hull", "shields", "points"),
    [("7D+1", "2D+2", (930, 770)), ("2D+2", "1D+2", (340, 280)), ("2d", 0, (200, 260))],
)
def test_hit_points_count_dice_and_pips_which_never_carry(hull, shields, points):
    found = facts(alone(hull=hull, shields=shields, space=6))
    assert (found["hull_hp"], found["system_hp"]) == points


def test_hit_points_follow_the_house_rules():
    house = {"house_rules": {"points_per_die": 30, "points_per_pip": 7, "points_per_space": 1}}
    found = facts(alone(house, hull="2D+1", shields="1D", space=6))
    assert (found["hull_hp"], found["system_hp"]) == (97, 73)


def test_only_starfighters_form_wings():
    state = alone(fighters=3)
    assert RULES.inspect_unit(state, state.unit("T")).problems


@pytest.mark.parametrize(
    ("ship", "message"),
    [
        ({"hull": 4}, r"hull: 4 could be dice or pips. Write 4D or \+4"),
        ({"hull": "3D10"}, "six-sided"),
        ({"hull": "0D"}, "no hit points"),
        ({"gunnery": "31D"}, "up to 30"),
        ({"weapons": [{"range": [30, 20, 10]}]}, "must not shrink"),
        ({"weapons": [{"range": [30, 60]}]}, "three ranges"),
        ({"weapons": [{"arc": "frnt"}]}, "Did you mean 'front'"),
        ({"fighters": 100, "weapons": [{"count": 4}]}, "at most 300 gunners"),
    ],
)
def test_a_bad_design_is_named(ship, message):
    with pytest.raises(InputError, match=message):
        alone(**ship)


def test_a_saved_fleet_is_as_built_and_keeps_its_codes():
    state = duel({"shields": "+2", "hull_damage": 50, "markers": {"ionized": 1}}, weapon={"kind": "ion gun"})
    text = fleet_file(RULES, state, "red")
    ship = parse_game(parse_document(text.encode(), "fleet"), "fleet")[1].unit("A")
    assert 'shields = "0D+2"' in text
    assert (ship.hull_damage, ship.markers.ionized, ship.weapons) == (0, 0, state.unit("A").weapons)


@pytest.mark.parametrize("ranges", ["3-15/35/75", "15 / 35 / 75", [15, "35 cm", "0.75 m"]])
def test_ranges_may_be_written_as_a_ships_sheet_has_them(ranges):
    assert alone(weapons=[{"range": ranges}]).unit("T").weapons[0].range.limits == (15, 35, 75)
