"""A stand is put down: is it legal, and at what price?"""

import math
from random import Random

import numpy as np
import pytest
import shapely

from tablecam.games.deep_space.movement import region, solver
from tablecam.games.deep_space.movement.moves import Move
from tablecam.games.deep_space.steps import step_edges
from tablecam.games.deep_space_campaign import RULES
from tablecam.geometry.plane import Pose, advance
from tablecam.rules.verdicts import Placement
from tests.games.deep_space.pieces import battle, blue, judge, red
from tests.rules.playing import play


def polar(distance, bearing_deg):
    return advance((0, 0), bearing_deg, distance)


def price(to, heading, state_fields=None, **fields):
    """The DP and the new speed, or the rule that forbids the move."""
    move = judge(battle(red(**fields), **state_fields or {}), to, heading)
    return (move.facts["dp"], move.facts["speed"]) if move.verdict.allows else move.verdict.rule


@pytest.mark.parametrize(
    ("fields", "to", "heading", "expected"),
    [
        pytest.param({"speed": 10}, (10, 0), 180, (0, 10), id="drift, and swing the bow for nothing"),
        pytest.param({"speed": 10}, (30, 0), 0, (20, 30), id="thrust acts at once"),
        pytest.param({"speed": 10}, (31, 0), 0, "Thrust", id="one DP too many"),
        pytest.param({"speed": 10}, (6, 0), 180, (4, 6), id="brake stern first"),
        pytest.param({"speed": 10}, (6, 0), 135, (4, 6), id="brake, and swing one step back"),
        pytest.param({"speed": 10}, (6, 0), 90, "Swinging the bow", id="six steps"),
        pytest.param({"speed": 10, "kind": "fighter"}, (6, 0), 90, (4, 6), id="a fighter has six"),
        pytest.param({"speed": 10, "kind": "shuttle"}, (6, 0), 90, (4, 6), id="so has a shuttle"),
        pytest.param({"speed": 10, "kind": "drone"}, (6, 0), 90, "Swinging the bow", id="a drone has not"),
        pytest.param({"speed": 10}, (0, 0), 180, (10, 0), id="a full stop"),
        pytest.param({"speed": 10}, polar(10, 67), 67, (10, 10), id="67 degrees is one step"),
        pytest.param({"speed": 10}, polar(10, 72), 72, (20, 10), id="72 degrees is two"),
        pytest.param({"speed": 10}, polar(10, 10), 10, (10, 10), id="a slight bend costs a step"),
        pytest.param({"speed": 40}, polar(40, 4.9), 0, (0, 40), id="within 5 degrees is straight"),
        pytest.param({"speed": 40}, polar(40, 5.2), 0, "Course changes", id="past 5 degrees is not"),
        pytest.param({"speed": 4}, (2, 0), 0, "Swinging the bow", id="straight ahead is never a bend"),
        pytest.param(
            {"speed": 16}, (8 + 8 * math.sqrt(0.5), 8 * math.sqrt(0.5)), 45, (16, 16), id="mid-path"
        ),
        pytest.param({"speed": 8}, polar(15, 45), 45, (15, 15), id="thrust with a bend"),
        pytest.param({"speed": 10}, polar(7, 66), 246, (13, 7), id="brake with a bend"),
        pytest.param({"speed": 10, "banked_dp": 10}, polar(10, 135), 135, (30, 10), id="banked DP"),
        pytest.param({"speed": 10, "banked_dp": 10}, (31, 0), 0, "Thrust", id="the bank buys no thrust"),
        pytest.param({}, polar(12, 130), 130, (12, 12), id="from rest, any way"),
        pytest.param({}, (-10, 0), 0, (10, 10), id="from rest a bend is free"),
        pytest.param({}, (0, 21), 90, "Thrust", id="from rest, too far"),
        pytest.param({}, (0.3, 0), 180, (0, 0), id="at rest, turning on the spot"),
        pytest.param({"speed": 28, "kind": "drone"}, (30, 0), 0, (2, 30), id="a drone at 30"),
        pytest.param({"speed": 28, "kind": "drone"}, (31, 0), 0, "Speed limits", id="a drone past 30"),
        pytest.param({"speed": 10}, (10.49, 0), 0, (0, 10), id="within the tolerance"),
        pytest.param({"speed": 10}, (10.51, 0), 0, (1, 11), id="past the tolerance"),
        pytest.param({"speed": 10, "damage": 3}, (10, 0), 0, (0, 10), id="a wreck drifts"),
        pytest.param({"speed": 10, "damage": 3}, (12, 0), 0, "Drift", id="a wreck cannot thrust"),
        pytest.param({"speed": 10, "engine_lost": True}, (10, 0), 90, "Drift", id="no engine, no swing"),
        pytest.param({"speed": 10, "crew": 1}, (12, 0), 0, (2, 12), id="one crewman can fly"),
        pytest.param({"speed": 10, "crew": 0}, (12, 0), 0, "Drift", id="nobody cannot"),
        pytest.param({"speed": 10, "crew": 0, "marines": 1}, (12, 0), 0, (2, 12), id="a marine can"),
        pytest.param({"kind": "spacedock"}, (2, 0), 0, "Drift", id="a station stays"),
        pytest.param({"speed": 10}, (1e5, 1e5), 0, "Thrust", id="absurdly far"),
    ],
)
def test_moves(fields, to, heading, expected):
    assert price(to, heading, **fields) == expected


def test_the_tolerance_is_half_an_inch_of_table_at_any_scale():
    assert price((11.9, 0), 0, {"scale": 0.25}, speed=10) == (0, 10)
    assert price((10.5, 0), 0, {"scale": 2}, speed=10) == "Judging a stand"


def test_the_option_makes_swings_cost_as_course_changes_do():
    assert price((10, 0), 90, {"options": {"swings_cost": True}}, speed=10) == (20, 10)


def test_overspeed_is_legal_with_a_warning():
    move = judge(battle(red(speed=55)), (61, 0), 0)
    assert move.verdict.answer == "yes"
    assert "Above speed 60" in move.warnings[0]
    assert "Above speed 60" not in " ".join(judge(battle(red(speed=55)), (60, 0), 0).warnings)


def test_the_plans_exact_end_is_recorded_and_the_course_kept():
    state = battle(red(speed=20))
    ship = play(state, judge(state, polar(20.3, 4), 7).confirm.action).unit("A")
    assert (ship.at, ship.course, ship.heading) == ((20, 0), 0, 7)


def test_of_equal_plans_the_smallest_bend_is_taken():
    move = judge(battle(red(speed=10)), polar(10, 45), 45)
    assert move.facts["course"] == pytest.approx(45 - math.degrees(math.asin(0.05)), abs=0.1)


def test_a_stand_within_the_cameras_error_of_legal_is_too_close_to_call():
    state = battle(red(speed=10))
    assert judge(state, (30.6, 0), 0, error=0.2).verdict.answer == "close"
    assert judge(state, (30.8, 0), 0, error=0.2).verdict.answer == "no"


def test_only_the_page_asks_whose_turn_it_is():
    state, placement = battle(red(), blue(speed=5)), Placement(Pose((25, 0), 0))
    assert RULES.judge_move(state, state.unit("T"), placement).verdict.allows
    assert RULES.propose_move(state, state.unit("T"), placement).checked(state).verdict.rule == "The turn"


def random_ship(random):
    return red(
        kind=random.choice(["drone", "fighter", "corvette", "battleship"]),
        speed=random.choice([0, 1, 2, 3, 5, 8, 12, 25]),
        course=random.uniform(0, 360),
        heading=random.uniform(0, 360),
        banked_dp=random.choice([0, 0, 15]),
    )


def steps(angle_deg):
    return np.floor(np.abs((angle_deg + 180) % 360 - 180) / 45 + 0.5)


def fewest_dp_by_brute_force(ship, to, heading, tolerance):
    """Every speed, and every bend a tenth of a degree apart, for a ship under way."""
    start, limit = int(ship.speed), 6 if ship.kind == "fighter" else 5
    stand = complex(*Pose((0, 0), ship.course).to_local(to))
    is_ahead = abs(math.degrees(math.atan2(stand.imag, stand.real))) <= 5
    bends = np.array([0.0] if is_ahead else np.arange(-1800, 1801) / 10)
    turned, best = np.exp(1j * np.radians(bends)), math.inf
    bend_dp = start * np.where(bends == 0, 0, np.maximum(1, steps(bends)))
    for speed in range(31 if ship.kind == "drone" else start + ship.drive_points + 1):
        chord = speed * (1 - turned)
        share = np.clip(
            ((stand - speed * turned) * chord.conj()).real / np.maximum(abs(chord) ** 2, 1e-12), 0, 1
        )
        miss = abs(abs(stand) - speed) if is_ahead else abs(speed * turned + share * chord - stand)
        lines = [ship.course + 180 * (speed < start) + leg for leg in (0 * bends, bends)]
        swings = np.minimum(*(steps(line - ship.heading) + steps(heading - line) for line in lines))
        is_paid = abs(speed - start) + np.maximum(0, bend_dp - ship.banked_dp) <= ship.drive_points
        is_legal = (miss <= tolerance) & is_paid & ((swings <= limit) | (speed == start))
        best = min([best, *(abs(speed - start) + bend_dp[is_legal])])
    return best


def test_the_solver_agrees_with_brute_force():
    random, legal = Random(1), 0
    for _ in range(120):
        state = battle(random_ship(random) | {"speed": random.randint(1, 12)})
        ship, heading = state.unit("A"), random.uniform(0, 360)
        to = polar(random.uniform(0.6, ship.speed + 10), ship.course + random.gauss(0, 60))
        move = judge(state, to, heading)
        dp = move.facts["dp"] if move.verdict.allows else math.inf
        legal += move.verdict.allows
        assert (
            fewest_dp_by_brute_force(ship, to, heading, 0.55)
            <= dp
            <= fewest_dp_by_brute_force(ship, to, heading, 0.5)
        )
    assert 40 < legal < 110


def is_legal_with_some_bow(state, ship, point):
    """Ending with the bow where the drive fired is never worse, and a step's edges cover those lines."""
    bows = (ship.heading, ship.course, ship.course + 180)
    lines = (edge + nudge for edge in step_edges(ship.heading) for nudge in (-0.01, 0.01))
    flights = (solver.best_flight(state, ship, Pose(point, bow)) for bow in (*bows, *lines))
    return any(flight.is_legal and solver.fits(state, flight, point) for flight in flights)


@pytest.mark.parametrize("seed", range(24))
def test_the_drawn_region_and_the_judge_agree(seed):
    random = Random(seed)
    ship = random_ship(random)
    if seed % 4 == 0 and ship["speed"]:
        ship["this_turn"] = {"start_speed": 4, "flown": 0.8, "dp_spent": 3, "bow_steps": 3, "course_steps": 3}
    state = battle(ship, scale=random.choice([1, 1, 0.5, 2]), options={"swings_cost": seed % 5 == 0})
    ship = state.unit("A")
    drawn = region.legal_region(state, ship)
    (shape,) = RULES.move_shapes(state, ship)
    corners = [corner for ring in shape.paths for corner in ring]
    x0, y0, x1, y1 = drawn.buffer(2).bounds
    scattered = [(random.uniform(x0, x1), random.uniform(y0, y1)) for _ in range(16)]
    rim = [tuple(xy) for xy in shapely.get_coordinates(drawn.buffer(0.15))]
    for point in [*random.sample(corners, min(12, len(corners))), *scattered, *random.sample(rim, 4)]:
        gap = drawn.distance(shapely.Point(point))
        if gap < 0.001:
            assert is_legal_with_some_bow(state, ship, point), point
        elif gap > 0.1:
            assert not is_legal_with_some_bow(state, ship, point), point


def test_a_ship_that_stops_dead_has_no_path_to_bend():
    assert price((0, 0), 180, kind="fighter", speed=8) == (8, 0)
    assert not judge(battle(red(kind="fighter", speed=8)), (0, 0), 0).verdict.allows


def alternatives(state, to, heading=0):
    move = RULES.propose_move(state, state.unit("A"), Placement(Pose(to, heading)))
    return {offer.label.split()[0]: offer.action for offer in move.checked(state).alternatives}


def test_a_stand_stopped_part_way_can_be_taken_as_a_leg_and_flown_on():
    state = battle(red(speed=10))
    state = play(state, alternatives(state, (4, 0), 45)["Stop"])
    assert state.unit("A").pose == Pose((4, 0), 45)
    rest = judge(state, (10, 0), 45)
    assert (rest.verdict.answer, rest.facts["dp"], rest.alternatives) == ("yes", 0, ())


@pytest.mark.parametrize(
    ("ship", "stand", "end"),
    [
        ({"speed": 8}, polar(40, 0), polar(28, 0)),
        ({"speed": 8}, polar(30, 40), polar(20, 40)),
        ({"speed": 8}, polar(30, 8), polar(28, 0)),
        ({"speed": 8}, polar(3, 0), polar(8, 0)),
        ({"speed": 30}, polar(30, 30), polar(30, 0)),
        ({"speed": 0}, polar(30, 90), polar(20, 90)),
        ({"speed": 25, "kind": "drone"}, polar(34, 0), polar(30, 0)),
        ({"speed": 8, "engine_lost": True}, polar(12, 20), polar(8, 0)),
    ],
)
def test_an_illegal_stand_is_offered_the_nearest_legal_move(ship, stand, end):
    state = battle(red(**ship))
    assert play(state, alternatives(state, stand)["Take"]).unit("A").at == pytest.approx(end)


def test_a_stand_turned_about_behind_the_ship_is_offered_full_braking():
    state = battle(red(speed=25))
    assert play(state, alternatives(state, (-9, 0), 180)["Take"]).unit("A").pose == Pose((5, 0), 180)


def test_a_slight_bend_may_be_taken_as_straight():
    state = battle(red(speed=8))
    assert play(state, alternatives(state, polar(18, 8))["Keep"]).unit("A").at == (18, 0)
    assert alternatives(state, polar(18, 30)) == {}


def test_nothing_else_is_offered_out_of_turn():
    assert alternatives(battle(blue("A", at=(0, 0), speed=10), red("R", at=(0, 30))), (4, 0)) == {}


def test_a_ship_whose_move_is_closed_is_told_so():
    for speed in (0, 5):
        state = battle(red(speed=speed, this_turn={"moved": True}))
        assert judge(state, (7, 0), 0).verdict.reason == "A's move is over for this turn."


@pytest.mark.parametrize(
    ("start", "speed", "end", "warning"),
    [
        (5, 10, 15, ""),
        (40, 8, 58, "Next turn A must brake or turn, to stay on the table."),
        (15, 35, 50, "Next turn A must brake or turn, to stay on the table."),
        (18, 35, 53, "At this speed A cannot stop before the table's edge."),
        (60, 10, 70, "A ends off the table. If it stays away, it withdraws from the battle."),
    ],
)
def test_a_move_warns_of_the_tables_edge(start, speed, end, warning):
    """The table is 66.9 in long, and A has 20 drive points."""
    assert " ".join(judge(battle(red(at=(start, 20), speed=speed)), (end, 20), 0).warnings) == warning


@pytest.mark.parametrize("speed", [1, 10])
@pytest.mark.parametrize(("nudge", "stops"), [(0, True), (0.24, True), (0.6, False)])
def test_a_stand_turned_about_on_its_own_place_stops_dead(speed, nudge, stops):
    move = judge(battle(red(speed=speed), scale=0.5), (nudge, 0), 180)
    assert (move.verdict.answer, move.facts["speed"]) == ("yes", 0 if stops else 1)


def test_a_ship_that_has_flown_swings_its_bow_without_braking():
    state = play(battle(red(speed=10)), Move(unit="A"))
    assert judge(state, (10, 0), 180).facts["speed"] == 10


@pytest.mark.parametrize(
    ("stand", "headline"),
    [
        (polar(10, 0), "A drifts 10 in"),
        (polar(14, 30), "A speeds up to 14 and bears left"),
        (polar(40, 0), "Too far: A can reach the green area"),
        (polar(40, 15), "Too far: A can reach the green area"),
        (polar(10, 170), "Too sharp a turn for A's engines"),
        (polar(4, 0), "To slow down, turn A about"),
    ],
)
def test_a_move_is_put_in_players_words(stand, headline):
    move = judge(battle(red(speed=10)), stand, 0)
    assert move.headline == headline
    assert move.verdict.allows or move.alternatives[0].label == "Take the nearest legal move"
