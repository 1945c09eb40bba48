import math
from random import Random

import pytest

from tablecam.errors import InputError
from tablecam.games.hex_fleets import RULES
from tablecam.games.missile_bay import RULES as MISSILE_BAY
from tablecam.geometry.hexes import Hex
from tablecam.geometry.plane import Pose, rotate
from tablecam.rules.hexes.fitting import FitGrid, FitGridToStands, SetGrid
from tablecam.rules.umpire import IllegalError
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import HOST
from tests.rules.playing import game, play

MAT_HEXES = [Hex(0, 0), Hex(14, 0), Hex(2, 9), Hex(11, 12), Hex(-3, 14)]


def table(*units, **fields):
    return game("hex-fleets", *(units or [{"name": "A", "hex": [2, 1]}]), **fields)


def on_the_mat(hexagon, turned_deg):
    """Where a hex's centre is on a mat of 38 mm hexes that lies askew, in millimetres."""
    x, y = rotate(hexagon.centre, turned_deg)
    return (312 + 38 * x, 140 + 38 * y)


def tap(state, at_mm):
    return state.game_from_table(Pose(at_mm, 0)).at


def worst_miss_mm(state, turned_deg):
    centres = (tap(state, on_the_mat(each, turned_deg)) for each in Hex(6, 6).ring(7))
    return max(math.dist(centre, Hex.containing(centre).centre) for centre in centres) * state.mm_per_unit


def test_the_hex_key_stands_for_a_position():
    assert table().unit("A").at == pytest.approx((2.5, math.sqrt(3) / 2))
    assert RULES.point_from_coordinates((2, 1)) == table().unit("A").at


@pytest.mark.parametrize(
    "bad", [[1], [1, 2, 3], [1.5, 0], ["a", 1], [True, 0], [math.nan, 0], [1e300, 0], "1,2"]
)
def test_a_hex_is_two_whole_numbers(bad):
    with pytest.raises(InputError, match="two whole numbers"):
        table({"name": "A", "hex": bad})


def test_hex_and_at_together_are_refused():
    with pytest.raises(InputError, match="Keep one"):
        table({"name": "A", "hex": [0, 0], "at": [1, 1]})


def test_range_is_steps_on_a_grid_and_a_straight_line_without():
    units = [{"name": "A", "hex": [0, 0], "error": 0.03}, {"name": "B", "hex": [3, 3], "error": 0.04}]
    on_grid, bare = (RULES.measure(s, *s.units) for s in (table(*units), table(*units, grid=False)))
    assert (on_grid.range, on_grid.error) == (6, 0)
    assert (bare.range, bare.error) == pytest.approx((3 * math.sqrt(3), 0.05))


def test_a_stand_snaps_to_its_hex_and_to_a_facing_that_it_nearly_has():
    state = table()
    move = RULES.propose_move(state, state.unit("A"), Placement(Pose((4.2, 0.1), 57), error=0.02))
    assert (move.verdict.answer, move.end) == ("yes", Pose((4, 0), 60))
    assert state.snap(Pose((4.2, 0.1), 45)).heading_deg == 45


def test_without_a_grid_nothing_snaps_and_nothing_is_drawn():
    state = table(grid=False)
    move = RULES.propose_move(state, state.unit("A"), Placement(Pose((4.5, 0), 57), error=0.02))
    assert (move.verdict.answer, move.end) == ("yes", Pose((4.5, 0), 57))
    assert not RULES.map_shapes(state, HOST, "main")
    assert RULES.map_shapes(table(), HOST, "main")


def test_a_stand_on_a_line_is_flagged_but_a_tap_is_not():
    state, pose = table(), Pose((4.47, 0), 0)
    seen = RULES.propose_move(state, state.unit("A"), Placement(pose, error=0.02))
    assert seen.verdict.answer == "close"
    assert "between hex 4, 0 and hex 5, 0" in seen.verdict.reason
    assert RULES.propose_move(state, state.unit("A"), Placement(pose)).verdict.answer == "yes"


@pytest.mark.parametrize(
    ("x", "heading", "in_place"), [(0.35, 6, True), (0.47, 0, False), (0.7, 0, False), (0, 20, False)]
)
def test_a_stand_is_in_place_anywhere_well_inside_its_hex(x, heading, in_place):
    state = table({"name": "A", "hex": [0, 0]})
    assert RULES.is_in_place(state, state.unit("A"), Pose((x, 0), heading)) == in_place


@pytest.mark.parametrize("turned_deg", [0, 4, 30, 90, 200])
def test_a_few_shaky_taps_fit_the_grid_to_the_mat(turned_deg):
    state, shake = table(), Random(turned_deg)
    spots = (on_the_mat(each, turned_deg) for each in MAT_HEXES)
    taps = [tap(state, (x + shake.uniform(-3, 3), y + shake.uniform(-3, 3))) for x, y in spots]
    fitted = play(state, FitGrid(points=taps, steps=14))
    assert fitted.mm_per_unit == pytest.approx(38, abs=0.3)
    assert worst_miss_mm(fitted, turned_deg) < 4
    assert abs((fitted.layout.rotation_deg + 180) % 360 - 180) <= 31


def test_stands_fit_the_grid_and_land_in_the_hexes_that_they_stand_in():
    state, spots = table(), [on_the_mat(each, 11) for each in MAT_HEXES]
    units = [
        {"name": f"S{number}", "at": state.centre(tap(state, spot)), "stand": [*spot, 11]}
        for number, spot in enumerate(spots)
    ]
    state = table(*units)
    assert "Fit to stands" in [offer.label for offer in RULES.panels(state, HOST)[-1].offers]
    fitted = play(state, FitGridToStands(first="S0", second="S1", steps=14))
    assert worst_miss_mm(fitted, 11) < 1e-6
    ranges = [RULES.measure(fitted, fitted.units[0], unit).range for unit in fitted.units]
    assert ranges == [MAT_HEXES[0].steps_to(each) for each in MAT_HEXES]


def test_a_tap_halfway_along_exposes_a_miscounted_row():
    state = table()
    taps = [tap(state, on_the_mat(Hex(q, 0), 0)) for q in (0, 14, 7)]
    with pytest.raises(IllegalError, match="from the middle of a hex"):
        play(state, FitGrid(points=taps, steps=13))


@pytest.mark.parametrize("points", [[], [(1, 1)], [(1, 1), (1, 1)], [(0, 0), (0.1, 0)]])
def test_taps_that_fix_no_grid_are_refused(points):
    with pytest.raises(InputError):
        play(table(), FitGrid(points=points))


def test_changing_the_hex_size_leaves_the_models_where_they_stand():
    state = play(table({"name": "A", "hex": [4, 0]}), SetGrid(grid=False, hex_mm="8 cm"))
    assert (state.grid, state.mm_per_unit, state.unit("A").at) == (False, 80, (2.5, 0))


def test_a_grid_too_fine_to_see_is_not_drawn():
    assert not RULES.map_shapes(table(scale=0.001), HOST, "main")


def test_a_hex_may_be_typed_as_text():
    assert table({"name": "A", "hex": ["2", 1.0]}).unit("A").at == Hex(2, 1).centre


def test_the_stands_furthest_apart_are_suggested_for_a_fit():
    units = ({"name": f"S{q}", "hex": [q, 0], "stand": [50 * q, 0, 0]} for q in (4, 9, 1))
    offers = {offer.label: offer.action for offer in RULES.panels(table(*units), HOST)[-1].offers}
    assert (offers["Fit to stands"].first, offers["Fit to stands"].second) == ("S9", "S1")


@pytest.mark.parametrize(
    ("rules", "phase", "spent"), [(RULES, "move", {"moved": True}), (MISSILE_BAY, "phase 1", {"speed": 0})]
)
def test_without_a_grid_a_stand_that_slips_as_it_is_turned_has_not_moved(rules, phase, spent):
    turn = {"round": 1, "phase": phase, "side": "red"}
    state = game(rules.id, {"name": "A", "side": "red", "at": [2, 2], **spent}, grid=False, turn=turn)
    turned, moved = (
        rules.propose_move(state, state.unit("A"), Placement(Pose((x, 2), 100), error=0.02)).checked(state)
        for x in (2.1, 2.4)
    )
    assert (turned.verdict.answer, turned.summary, moved.verdict.answer) == ("yes", "Turn on the spot", "no")
    assert play(state, turned.confirm.action).unit("A") == state.unit("A").but(heading=100)
