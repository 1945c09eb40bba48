import json
import tomllib
import unicodedata

import pytest

from tablecam.errors import InputError
from tablecam.files import parse_document
from tablecam.games import rules_for, rules_ids
from tablecam.play.gamefile import fleet_file, load_game, parse_game, ready_files, ready_game
from tablecam.rules.common_actions import AddUnits
from tablecam.rules.views import Token
from tests.rules.playing import game, play

CLEAN = """\
rules = "starship-combat"

[[units]]
name = "Élan"
side = "red"
at = [150, 30.48]
hull = "7D+1"
weapons = [{ arc = "front", fire_control = "2D" }]
"""
AS_JSON = json.dumps(tomllib.loads(CLEAN), indent=1, ensure_ascii=False)
SAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "Notepad's Unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Notepad's ANSI": lambda text: text.encode("cp1252"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no-break spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
}
TYPED = [
    ("rules", "Rules"),
    ("starship-combat", "Starship Combat"),
    ("units", "UNITS"),
    ("fire_control", "Fire-Control"),
    ("front", "Front"),
    ("7D+1", "7d6 + 1"),
    ("Élan", " Élan "),
    ("150", '"1,5 m"'),
    ("30.48", r'"12\""'),
]


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "game.txt").write_bytes(content)
        return load_game(tmp_path / "game.txt")[1]

    return load


@pytest.mark.parametrize("text", [CLEAN, AS_JSON], ids=["TOML", "JSON"])
@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(load, text, how):
    state = load(SAVED[how](text))
    assert state == load(CLEAN.encode())
    assert (state.units[0].name, state.units[0].at) == ("Élan", (150, 30.48))


@pytest.mark.parametrize("text", [CLEAN, AS_JSON], ids=["TOML", "JSON"])
@pytest.mark.parametrize(("clean", "typed"), TYPED)
def test_a_file_reads_the_same_however_it_was_typed(load, text, clean, typed):
    assert clean in text
    assert load(text.replace(clean, typed).encode()) == load(CLEAN.encode())


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ("hull =", "hul =", r"units #1 \(Élan\): unknown key 'hul'. Did you mean 'hull'"),
        ("fire_control", "fire_contrl", r"units #1 \(Élan\) > weapons #1: unknown key 'fire_contrl'"),
        ("[[units]]", "[[unit]]", "Did you mean 'units'"),
        ("[[units]]", "[units]", "units: should be a list"),
        ("150", "nan", "at #1: A length must be a finite number"),
        ("starship-combat", "starship", "Did you mean 'starship-combat'"),
        ('rules = "starship-combat"', "", "does not say which game it is for"),
    ],
)
def test_a_mistake_is_named_by_file_place_and_cause(load, clean, typed, message):
    with pytest.raises(InputError, match=rf"game\.txt.*{message}"):
        load(CLEAN.replace(clean, typed).encode())


@pytest.mark.parametrize("rules_id", rules_ids())
def test_every_ready_fleet_survives_being_saved_and_loaded(rules_id):
    rules = rules_for(rules_id)
    assert ready_files(rules, "fleets")
    for name in ready_files(rules, "fleets"):
        fleet = ready_game(rules, "fleets", name)
        state = fleet.but(units=tuple(unit.but(side="red") for unit in fleet.units))
        saved = parse_document(fleet_file(rules, state, "red").encode(), name)
        assert parse_game(saved, name)[1].units == tuple(rules.as_built(u).but(side="") for u in fleet.units)


def test_a_saved_fleet_has_one_sides_tags_and_no_positions():
    state = game(
        "measure-only", {"name": "A", "side": "red", "at": [1, 2], "tag": 12}, {"name": "B", "side": "blue"}
    )
    saved = tomllib.loads(fleet_file(rules_for("measure-only"), state, "red"))
    (unit,) = play(game("measure-only"), AddUnits(units=saved["units"])).units
    assert (saved["format"], unit.name, unit.at, unit.tags[0].id) == (1, "A", None, 12)


def test_an_unknown_ready_file_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'demo'"):
        ready_game(rules_for("measure-only"), "scenarios", "dmeo")


@pytest.mark.parametrize(
    ("area", "cause"),
    [
        ({"kind": "swamp"}, r"terrain #1 > kind: 'swamp' is unknown"),
        ({"outline": [[0, 0], [4, 4], [4, 0], [0, 4]]}, "terrain #1: the outline crosses itself"),
        ({"outline": [[0, 0], [4, True], [4, 0]]}, "terrain #1 > outline: should be a number"),
    ],
)
def test_a_mistake_in_terrain_is_named(area, cause):
    area = {"id": "Rock", "kind": "asteroid", "outline": [[0, 0], [4, 0], [4, 4]], **area}
    with pytest.raises(InputError, match=f"map.toml: {cause}"):
        parse_game({"rules": "deep-space", "terrain": [area]}, "map.toml")


def test_a_missile_in_flight_is_no_part_of_a_fleet(monkeypatch):
    units = [{"name": name, "side": "red"} for name in ("Vega", "Dart")]
    rules, state = parse_game({"rules": "measure-only", "units": units}, "test")
    monkeypatch.setattr(rules, "token", lambda _, unit: Token("missile" if unit.name == "Dart" else "ship"))
    assert [unit["name"] for unit in tomllib.loads(fleet_file(rules, state, "red"))["units"]] == ["Vega"]


def test_a_fleet_file_says_what_things_are_even_by_default():
    ship = {"name": "Vega", "kind": "corvette", "weapons": [{"kind": "laser", "mount": "turret", "count": 4}]}
    rules, state = parse_game({"rules": "deep-space", "units": [{**ship, "side": "red"}]}, "test")
    assert tomllib.loads(fleet_file(rules, state, "red"))["units"] == [ship]


def battle(turn, **changes):
    units = [{"name": "A", "side": "red", "map": "Main"}, {"name": "B", "side": "blue", "map": "Moon"}]
    return parse_game({"rules": "starship-combat", "turn": turn, "units": units, **changes}, "mine.toml")[1]


def test_sides_phases_and_maps_match_in_any_letter_case():
    phase = rules_for("starship-combat").phases[1]
    state = battle({"side": "Red", "phase": phase.upper(), "order": ["BLUE", "red"]}, map_on_table="moon")
    assert (state.turn.side, state.turn.phase, state.turn.order) == ("red", phase, ("blue", "red"))
    assert (state.unit("A").map, state.map_on_table) == ("main", "Moon")


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        ({"phase": "set-op"}, "phase: 'set-op' is unknown. Did you mean 'set-up'"),
        ({"side": "bleu"}, "side: 'bleu' is unknown. Did you mean 'blue'"),
        ({"order": ["red", "bleu"]}, "order: 'bleu' is unknown. Did you mean 'blue'"),
    ],
)
def test_a_slip_in_the_turn_is_named(turn, message):
    with pytest.raises(InputError, match=f"mine.toml: turn > {message}"):
        battle(turn)


def test_the_order_may_name_a_side_that_has_yet_to_join():
    assert battle({"order": ["red", "green", "blue"]}).turn_order == ("red", "blue")
