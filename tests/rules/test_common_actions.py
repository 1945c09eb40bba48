import pytest

from tablecam.errors import InputError
from tablecam.rules.common_actions import (
    COMMON_ACTIONS,
    AddUnits,
    DrawTerrain,
    EditGame,
    EditUnit,
    EraseTerrain,
    Note,
    Place,
    RemoveUnit,
    SetTags,
    StandAside,
)
from tablecam.rules.side_actions import AddSide
from tablecam.rules.umpire import IllegalError, Umpire
from tests.rules.playing import game, play

SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]


@pytest.fixture
def state():
    return game(
        "measure-only",
        {"name": "A", "side": "red", "at": [0, 0], "tag": 10},
        {"name": "B", "side": "red", "tag": 11},
        {"name": "C", "side": "blue", "tag": 12},
    )


def tags(state):
    return {unit.name: [tag.id for tag in unit.tags] for unit in state.units}


def said(state, action):
    umpire = Umpire()
    action.resolve(state, umpire)
    return umpire.lines


def test_an_action_travels_under_its_own_name(state):
    action = StandAside(unit="C", stand=(1, 2, 3))
    assert action.document() == {"type": "stand-aside", "unit": "C", "stand": [1, 2, 3]}
    assert (action.acting_side(state), Note(text="Hi").acting_side(state)) == ("blue", "")
    assert len({kind.type_name() for kind in COMMON_ACTIONS}) == len(COMMON_ACTIONS)


def test_a_note_changes_nothing(state):
    assert play(state, Note(text="Tea break")) == state
    assert said(state, Note(text="Tea break"))[0].text == "Tea break"


def test_placing_moves_the_record_and_standing_aside_does_not(state):
    assert play(state, Place(unit="B", at=(3, 4), heading=-90)).unit("B").pose == ((3, 4), 270)
    aside = play(state, StandAside(unit="A", stand=(50, 60, 0))).unit("A")
    assert (aside.at, aside.stand) == ((0, 0), (50, 60, 0))


def test_an_added_unit_gets_a_free_name_and_loses_a_taken_tag(state):
    after = play(state, AddUnits(side="BLUE", units=[{"name": "A", "tags": [10, 13]}]))
    assert (after.units[-1].id, after.units[-1].side, tags(after)["A 2"]) == ("A 2", "blue", [13])


@pytest.mark.parametrize(
    ("fields", "map_name"),
    [
        ({}, "near"),
        ({"map": "main"}, "near"),
        ({"map": "main", "at": [0, 0]}, "main"),
        ({"map": "far"}, "far"),
    ],
)
def test_a_unit_with_no_place_of_its_own_joins_the_map_on_the_table(state, fields, map_name):
    after = play(state.but(map_on_table="near"), AddUnits(units=[{"name": "D", **fields}]))
    assert after.unit("D").map == map_name


def test_a_renamed_unit_keeps_its_id(state):
    after = play(state, EditUnit(unit="A", changes={"name": "Vega", "id": "other", "length": "1 ft"}))
    assert (after.unit("A").name, after.unit("A").length) == ("Vega", 12)


def test_only_its_side_reads_the_values_of_an_edit(state):
    for_all, for_red = said(state, EditUnit(unit="A", changes={"length": 77}))
    assert ("77" in for_all.text, "77" in for_red.text, for_red.only_for) == (False, True, ("red",))


@pytest.mark.parametrize(
    ("changes", "message"), [({"lenght": 3}, "Did you mean 'length'"), ({"tags": [11]}, "tag 11 is on both")]
)
def test_a_bad_edit_is_refused(state, changes, message):
    with pytest.raises(InputError, match=message):
        play(state, EditUnit(unit="A", changes=changes))


def test_a_side_outlives_its_last_unit(state):
    after = play(state, RemoveUnit(unit="C"))
    assert (after.find("C"), after.all_sides) == (None, ("red", "blue"))


def test_a_tag_is_swapped_within_a_side_but_not_taken_from_another(state):
    assert tags(play(state, SetTags(unit="A", tags=[{"id": 11}]))) == {"A": [11], "B": [10], "C": [12]}
    with pytest.raises(IllegalError, match="on C, of another side"):
        play(state, SetTags(unit="A", tags=[{"id": 12}]))


def test_a_side_joins_once(state):
    assert play(state, AddSide(name="green")).all_sides == ("red", "blue", "green")
    with pytest.raises(InputError, match="already"):
        play(state, AddSide(name="Red"))


def test_settings_change_but_the_rules_do_not(state):
    after = play(state, EditGame(changes={"scale": "1/2 in", "rules": "deep-space"}))
    assert (after.scale, after.rules, EditGame.HOST_ONLY) == (0.5, "measure-only", True)


def test_terrain_is_numbered_and_erased(state):
    drawn = play(
        play(state, DrawTerrain(kind="area", outline=SQUARE)), DrawTerrain(kind="area", outline=SQUARE)
    )
    assert [area.id for area in play(drawn, EraseTerrain(terrain="area")).terrain] == ["area 2"]
    with pytest.raises(InputError, match="no terrain called"):
        play(state, EraseTerrain(terrain="area"))


@pytest.mark.parametrize("outline", [SQUARE[:2], [(0, 0), (4, 4), (4, 0), (0, 4)], [(0, 0), (1, 1), (2, 2)]])
def test_an_outline_must_enclose_something_without_crossing_itself(state, outline):
    with pytest.raises(InputError, match="three or more corners"):
        play(state, DrawTerrain(kind="area", outline=outline))


def test_an_edit_is_logged_in_the_words_of_its_form():
    state, umpire = game("measure-only", {"name": "Tank", "side": "red"}), Umpire()
    EditGame(changes={"measure_in": "cm"}).resolve(state, umpire)
    EditUnit(unit="Tank", changes={"length": "16 studs"}).resolve(state, umpire)
    assert [line.text for line in umpire.lines] == [
        "Game settings changed. Measure in: from inches to centimetres.",
        "Tank is edited: model's length.",
        "Model's length: from 0 in to 5.04 in.",
    ]


def test_a_place_is_told_as_players_name_it():
    state, umpire = game("hex-fleets", {"name": "A", "kind": "cruiser", "hex": [12, 6]}), Umpire()
    Place(unit="A", at=state.unit("A").at).resolve(state, umpire)
    assert [line.text for line in umpire.lines] == ["A is placed at hex 12, 6."]
