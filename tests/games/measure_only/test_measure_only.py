import math
import tomllib

import pytest

from tablecam.errors import InputError
from tablecam.games.measure_only import RULES
from tablecam.games.measure_only.actions import Move, NextRound
from tablecam.geometry.plane import Pose
from tablecam.play.gamefile import fleet_file
from tablecam.rules.common_actions import AddUnits, EditGame, EditUnit
from tablecam.rules.tabletop.actions import RollDice, SetCounter
from tablecam.rules.tabletop.length_units import LENGTH_UNITS
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Placement
from tests.rules.playing import ask, game, play

TANK = {"name": "Tank", "at": [10, 10], "length": 4, "width": 2}
SCOUT = {"name": "Scout", "at": [20, 10], "length": 2, "width": 2}


def table(*units, **fields):
    return game("measure-only", *units, **fields)


def answers(reach, target=SCOUT, **fields):
    state = table({**TANK, "reaches": [reach]}, target, **fields)
    (listed,) = RULES.shots(state, *state.units)
    return [stat.value for stat in listed.stats]


@pytest.mark.parametrize(("ranges", "to_unit", "to_spot"), [("edge", 7, 4), ("centre", 10, 5)])
def test_ranges_run_between_edges_or_centres(ranges, to_unit, to_spot):
    state = table(TANK, SCOUT, ranges=ranges)
    assert RULES.measure(state, *state.units).range == to_unit
    assert RULES.measure(state, state.unit("Tank"), (10, 15)).range == to_spot


@pytest.mark.parametrize(("key", "unit"), [("measure_in", "CM"), ("Measure In", "Centimeters")])
def test_lengths_with_a_unit_are_read_into_the_chosen_one(key, unit):
    state = table({"name": "Tank", "at": ["1 m", 3], "length": "2 in"}, **{key: unit})
    assert (state.units[0].at, state.units[0].length) == ((100, 3), 5.08)


def test_an_unknown_unit_is_named():
    with pytest.raises(InputError, match="measure_in: 'cubits' is unknown"):
        table(measure_in="cubits")


@pytest.mark.parametrize("new_unit", LENGTH_UNITS)
def test_changing_the_unit_moves_nothing_on_the_table(new_unit):
    tank = {**TANK, "heading": 30, "reaches": [{"range": 6}], "moved": 3, "error": 0.1}
    wood = {"id": "wood", "kind": "area", "outline": [[0, 0], [5, 0], [5, 5]]}
    before = table(tank, SCOUT, {"name": "Reserve"}, scale=0.5, terrain=[wood])
    after = play(before, EditGame(changes={"measure_in": new_unit}))

    def physical(state):
        piece = state.unit("Tank")
        lengths = [piece.reaches[0].range, piece.moved, piece.error, *state.terrain[0].outline[2]]
        lengths.append(RULES.measure(state, piece, state.unit("Scout")).range)
        return [*state.table_from_game(piece.pose).at, *(length * state.mm_per_unit for length in lengths)]

    assert after.length_unit == LENGTH_UNITS[new_unit]
    assert physical(after) == pytest.approx(physical(before))
    assert after.unit("Reserve").at is None


def test_a_unit_too_small_for_the_positions_is_refused():
    with pytest.raises(InputError, match="at most"):
        play(table({"name": "Far", "at": [5000, 0]}, measure_in="m"), EditGame(changes={"measure_in": "mm"}))


def test_edits_and_new_pieces_use_the_current_unit():
    state = play(table(TANK), EditGame(changes={"measure_in": "cm"}))
    state = play(state, EditUnit(unit="Tank", changes={"length": "1 in", "width": 3}))
    state = play(state, AddUnits(units=[{"name": "Cart", "length": "1 in", "width": 3}]))
    assert [(piece.length, piece.width) for piece in state.units] == [(2.54, 3), (2.54, 3)]


def test_a_fleet_saved_in_one_unit_keeps_its_size_in_another():
    saved = fleet_file(RULES, table({**TANK, "side": "red", "reaches": [{}]}, measure_in="cm"), "red")
    (piece,) = play(table(measure_in="mm"), AddUnits(units=tomllib.loads(saved)["units"])).units
    assert (piece.length, piece.width, piece.reaches[0].range) == (40, 20, 120)


def test_moves_add_up_until_the_next_round():
    state = play(play(table(TANK), NextRound()), Move(unit="Tank", at=(13, 14)))
    second = RULES.propose_move(state, state.unit("Tank"), Placement(Pose((13, 16), 330)))
    assert (second.summary, second.details) == ("Moved 2.0 in · 30° right", ("7.0 in this round",))
    state = play(state, second.confirm.action)
    assert state.unit("Tank").moved == 7
    assert play(state, NextRound()).unit("Tank").moved == 0


def test_placing_during_set_up_is_no_move():
    state = table(TANK)
    placed = RULES.propose_move(state, state.unit("Tank"), Placement(Pose((0, 0), 0)))
    assert play(state, placed.confirm.action).unit("Tank").moved == 0


def test_a_ring_includes_its_limit():
    assert answers({"range": 7}) == ["within by 0.0 in"]
    assert answers({"range": 6.9}) == ["0.1 in too far"]
    assert answers({"range": 7}, ranges="centre") == ["3.0 in too far"]
    assert answers({"range": 7.05}, {**SCOUT, "error": 0.1}) == ["too close to call"]


@pytest.mark.parametrize(
    ("facing_deg", "answer"),
    [(0, "within by 5.0 in"), (51, "within by 5.0 in"), (52, "0.7° outside"), (180, "128.7° outside")],
)
def test_an_arc_holds_a_target_when_any_part_is_in_it(facing_deg, answer):
    assert answers({"range": 12, "width_deg": 90, "facing_deg": facing_deg}) == [answer]


def test_rings_are_drawn_from_the_edge():
    state = table({**TANK, "reaches": [{"name": "Gun", "range": 6}, {"range": 3, "width_deg": 90}]})
    ring, arc = RULES.unit_shapes(state, state.unit("Tank"))
    assert (ring.label, max(x for x, _ in ring.paths[0])) == ("Gun 6.0 in", 18)
    assert (min(arc.paths[0]), max(arc.paths[0])[0]) == ((10, 10), 15)


def test_the_terminal_gives_the_distance(tmp_path):
    answer = ask(tmp_path, {"rules": "measure-only", "units": [TANK]}, "move", "Tank", "--to", "13,14")
    assert (answer["legal"], answer["distance"], answer["turned"]) == (True, 5, 0)


@pytest.mark.parametrize(
    ("y", "answer"),
    [
        (19.5, "within by 6.2 in"),
        (19.9, "on the arc's edge"),
        (20.1, "on the arc's edge"),
        (20.5, "1.4° outside"),
    ],
)
def test_a_target_within_the_cameras_error_of_an_arcs_edge_is_a_close_call(y, answer):
    target = {**SCOUT, "at": [20, y], "error": 0.2}
    assert answers({"range": 20, "width_deg": 90}, target, ranges="centre") == [answer]


def disc(name, at, across=2, **fields):
    return {"name": name, "at": at, "base": "Round", "length": across, **fields}


def test_round_bases_are_measured_exactly_in_any_direction():
    state = table(disc("A", [0, 0]), disc("B", [7, 3], 4, heading=33), TANK, disc("C", [0.5, 0]))
    a, b, tank, c = state.units
    assert RULES.measure(state, a, b).range == pytest.approx(math.hypot(7, 3) - 3, abs=1e-12)
    assert RULES.measure(state, a, tank).range == pytest.approx(math.hypot(8, 9) - 1, abs=1e-12)
    assert RULES.measure(state, a, (3, 4)).ends == (pytest.approx((0.6, 0.8)), pytest.approx((3, 4)))
    assert RULES.measure(state, a, c).range == 0


def test_an_arc_holds_a_round_base_up_to_its_tangent():
    target = disc("B", [20, 10], 10)  # It spans 30° either side of dead ahead.
    assert answers({"range": 12, "width_deg": 20, "facing_deg": 39.9}, target) == ["within by 9.0 in"]
    assert answers({"range": 12, "width_deg": 20, "facing_deg": 41}, target) == ["1.0° outside"]


@pytest.mark.parametrize(
    ("kind", "left", "top", "error", "sight"),
    [
        ("wall", 4, 0.9, 0, "yes"),
        ("wall", 4, 1.1, 0, "no"),
        ("wall", 4, 1.1, 0.2, "close"),
        ("wall", 4, 0.9, 0.2, "close"),
        ("wall", -1, 5, 0, "yes"),
        ("area", 4, 5, 0, None),
    ],
)
def test_a_wall_blocks_sight_unless_a_line_passes_it_or_a_piece_stands_in_it(kind, left, top, error, sight):
    wall = {"id": "w", "kind": kind, "outline": [[left, -5], [6, -5], [6, top], [left, top]]}
    state = table(disc("A", [0, 0], error=error), disc("B", [10, 0]), terrain=[wall])
    verdict = RULES.measure(state, *state.units).sight
    assert (verdict and verdict.answer) == sight


def test_counters_are_kept_by_name_and_step_by_one():
    state = play(table({**TANK, "counters": {"Fuel": 3}}), SetCounter(unit="Tank", name="Hits", value=1))
    less_fuel = next(offer for offer in RULES.unit_offers(state, state.units[0]) if offer.label == "Fuel −1")
    state = play(play(state, less_fuel.action), SetCounter(unit="Tank", name="HITS", value=4))
    assert state.counts(state.units[0]) == {"Fuel": 2, "Hits": 4}


@pytest.mark.parametrize(
    ("need", "typed", "said"), [(None, 14, "5D6 rolls 14."), (4, 2, "2 of 5D6 rolled 4 or more.")]
)
def test_the_dice_roller_gives_a_total_or_counts_successes(need, typed, said):
    umpire = Umpire(typed_rolls=[typed])
    RollDice(dice="5d6", need=need).resolve(table(), umpire)
    assert [line.text for line in umpire.lines] == [said]
    with pytest.raises(RefusedError, match="like 5D6"):
        play(table(), RollDice(dice="5"))


def test_a_new_piece_has_the_size_that_its_template_names():
    state = play(table(), AddUnits(units=[RULES.templates(table())["Vehicle"]]))
    assert state.units[0].length * 25.4 == pytest.approx(16 * 8, abs=1e-6)
