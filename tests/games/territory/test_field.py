import pytest

from tablecam.games.territory import RULES
from tablecam.rules.views import HOST
from tests.games.territory.pieces import battle, blue, offered, plates, red
from tests.rules.playing import play

RING = [red(f"r{n}", at) for n, at in enumerate([(48, 80), (112, 80), (80, 48), (80, 112)])]
RING_PLATES = [(1, 2), (2, 1), (2, 3), (3, 2)]


def test_officers_and_troops_out_of_command_capture_and_vehicles_do_not():
    state = battle(red("o", (16, 80), "officer"), red("t", (176, 80)), red("v", (80, 80), "vehicle"))
    assert plates(state, "red") == [(0, 2), (5, 2)]


@pytest.mark.parametrize("kind", ["trooper", "officer", "vehicle"])
def test_any_enemy_on_the_plate_denies_it(kind):
    state = battle(red("t", (80, 80)), blue("e", (70, 70), kind))
    assert plates(state, "red") == plates(state, "blue") == []


def test_passengers_and_the_dead_neither_capture_nor_contest():
    state = battle(
        red("v", (16, 16), "vehicle"),
        red("rider", (80, 80), aboard="v"),
        red("t", (80, 80), dead=True),
        blue("e", (70, 70)),
    )
    assert (plates(state, "red"), plates(state, "blue")) == ([], [(2, 2)])


@pytest.mark.parametrize(("x", "held"), [(63, [(1, 2)]), (63.01, []), (64, []), (64.99, []), (65, [(2, 2)])])
def test_a_figure_less_than_a_stud_from_a_line_straddles(x, held):
    assert plates(battle(red("t", (x, 80))), "red") == held


@pytest.mark.parametrize(
    ("x", "held"), [(0, [(0, 2)]), (0.5, [(0, 2)]), (192, [(5, 2)]), (-1, []), (193, [])]
)
def test_the_rim_is_no_line_and_nothing_is_held_beyond_it(x, held):
    assert plates(battle(red("t", (x, 80))), "red") == held


def test_a_figure_at_a_corner_denies_four_plates_to_others_but_none_to_its_own():
    around = [red(f"r{n}", at) for n, at in enumerate([(48, 48), (80, 48), (48, 80), (80, 80)])]
    assert plates(battle(*around, blue("e", (64.5, 63.5))), "red") == []
    assert len(plates(battle(*around, red("own", (64.5, 63.5))), "red")) == 4


def test_players_overrule_a_straddle_by_a_tap():
    state = battle(red("on", (64.5, 80)), red("near", (130, 16)))
    state = play(state, offered(state, unit="on")["Stands on one plate"].action)
    state = play(state, offered(state, unit="near")["Straddles the line"].action)
    assert plates(state, "red") == [(2, 2)]


def test_a_single_empty_plate_is_captured_by_surrounding():
    assert plates(battle(*RING), "red") == sorted([*RING_PLATES, (2, 2)])
    assert (2, 2) in plates(battle(*RING, red("v", (80, 80), "vehicle")), "red")
    assert (2, 2) not in plates(battle(*RING[:3], blue("e", (80, 112))), "red")


@pytest.mark.parametrize("blocker", [blue("e", (80, 80), "vehicle"), red("own", (64.5, 80))])
def test_an_enemy_vehicle_or_any_figure_spoils_a_surrounded_plate(blocker):
    assert plates(battle(*RING, blocker), "red") == RING_PLATES


def test_two_empty_plates_side_by_side_are_not_surrounded():
    state = battle(red("a", (16, 48)), red("b", (48, 48)), red("c", (80, 16)))
    assert plates(state, "red") == [(0, 1), (1, 1), (2, 0)]


def test_the_map_tints_held_plates_and_marks_those_surrounded_or_denied():
    state = battle(*RING, red("b", (170, 170)), blue("c", (172, 172)))
    drawn = list(RULES.map_shapes(state, HOST, "main"))
    assert [shape.side for shape in drawn if shape.kind == "area"] == ["red"]
    labels = {shape.label: shape.paths[0][0] for shape in drawn if shape.kind == "label"}
    assert (labels["red"], labels["✕"]) == ((80, 80), (176, 176))
