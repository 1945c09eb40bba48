import pytest

from tablecam.errors import InputError
from tablecam.files import parse_document
from tablecam.games.missile_bay import RULES
from tablecam.games.missile_bay.turns import TURNS
from tablecam.geometry.hexes import Hex
from tablecam.play.gamefile import fleet_file, parse_game, ready_files, ready_game
from tablecam.rules.common_actions import AddUnits, Place
from tests.games.missile_bay.engagements import duel
from tests.rules.playing import game, play


@pytest.mark.parametrize(
    ("red", "problem"),
    [
        ({"modules": ["..."]}, "It has no modules. Draw some."),
        ({"modules": ["#.", ".#"]}, "Its modules are not all joined edge to edge."),
        ({"bays": ["B2"]}, "The bay at B2 has no outer facing."),
        ({"bays": ["F9"]}, "The bay at F9 is not on a module."),
        ({"crew": [{"name": "Ada", "module": "D1"}]}, "Ada is in D1, which is not a module."),
    ],
)
def test_each_fault_of_a_design_is_named(red, problem):
    state = duel(red)
    assert RULES.inspect_unit(state, state.unit("A")).problems == (problem,)


@pytest.mark.parametrize(
    ("red", "message"),
    [
        ({"modules": ["#o#"]}, "should be up to 26 of '#'"),
        ({"modules": ["#" * 27]}, "should be up to 26"),
        ({"bays": ["bow"]}, "like B3"),
        ({"kind": "astroid"}, "Did you mean 'asteroid'"),
        ({"gun_enrgy": 1}, "Did you mean 'gun_energy'"),
        ({"speed": -1}, "at least 0"),
    ],
)
def test_bad_files_get_a_plain_message(red, message):
    with pytest.raises(InputError, match=message):
        duel(red)


def test_kinds_may_be_spelt_in_any_case():
    assert game("missile-bay", {"name": "R", "Kind": "Relay Station"}).unit("R").kind == "relay-station"


def test_the_form_draws_the_grid_and_offers_only_outer_modules_as_bays():
    state = duel()
    form = {field.name: field for field in RULES.design_inputs(state, state.unit("A"))}
    assert form["modules"].widget == "grid"
    assert set(state.unit("A").grid.cells) - {option.value for option in form["bays"].options} == {"B2"}


def test_templates_and_ready_files_are_legal():
    empty = game("missile-bay")
    states = [play(empty, AddUnits(side="red", units=tuple(RULES.templates(empty).values())))]
    states += [
        ready_game(RULES, shelf, name)
        for shelf in ("scenarios", "fleets")
        for name in ready_files(RULES, shelf)
    ]
    assert len(states) == 5
    assert not [
        unit.name for state in states for unit in state.units if RULES.inspect_unit(state, unit).problems
    ]


def test_a_fleet_file_keeps_the_design_and_not_the_damage_or_the_boarders():
    crew = [{"name": "Ada", "damage": 3}, {"name": "Bo", "side": "blue"}]
    state = duel({"bays": ["C1"], "broken": ["C1"], "hull_damage": 9, "crew": crew})
    (ship,) = parse_game(parse_document(fleet_file(RULES, state, "red").encode(), "fleet.toml"), "fleet")[
        1
    ].units
    assert (ship.bays, ship.broken, ship.hull_damage) == (("C1",), (), 0)
    assert [(person.name, person.damage) for person in ship.crew] == [("Ada", 0)]


def test_conceding_ends_the_game():
    assert play(duel(), TURNS.Concede(side="red")).winners == ("blue",)


def test_a_scenario_plays_from_set_up_to_a_result():
    state = ready_game(RULES, "scenarios", "duel")
    for row, unit in enumerate(state.units):
        state = play(state, Place(unit=unit.id, at=Hex(0, 4 * row).centre))
    state = play(state, TURNS.StartBattle())
    for seed in range(1000):
        if state.result:
            break
        red, blue = state.units[:2]
        warheads = (shots[0] for pair in ((red, blue), (blue, red)) if (shots := RULES.shots(state, *pair)))
        launch = next((shot.fire.action for shot in warheads if shot.verdict.allows), None)
        state = play(state, launch or TURNS.EndTurn.of(state, "red", "blue"), seed=seed)
    assert "wins" in state.result


@pytest.mark.parametrize(("piece", "key"), [({"speed": -1}, "speed"), ({"kind": "probe", "held": 7}, "held")])
def test_a_fault_in_a_file_is_placed_by_the_file_s_own_words(piece, key):
    with pytest.raises(InputError, match=rf"units #1 \(A\) > {key}: should be"):
        game("missile-bay", {"name": "A", **piece})
