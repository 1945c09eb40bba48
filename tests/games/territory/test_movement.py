import math
from random import Random

import pytest
import shapely

from tablecam.errors import InputError
from tablecam.games.territory import RULES, movement
from tablecam.games.territory.movement import Move
from tablecam.rules.umpire import IllegalError, TooCloseError
from tests.games.territory.pieces import battle, blue, box, offered, plates, proposed, red
from tests.rules.playing import ask, play

OFFICER = red("o", (60, 40), "officer")
WALL = box("wall", 54, 46, 56, 54)


def field(*terrain, **troop):
    return battle(OFFICER, red("t", (50, 50), **troop), blue("e", (80, 48)), terrain=list(terrain))


def test_a_trooper_moves_five_inches_of_four_studs(tmp_path):
    file = {"rules": "territory", "units": [OFFICER, red("t", (50, 50))]}
    assert ask(tmp_path, file, "move", "t", "--to", "62,66")["legal"]
    assert not ask(tmp_path, file, "move", "t", "--to", "62,66.1")["legal"]


def test_a_move_may_be_made_in_legs():
    state = play(field(), Move(unit="t", to=(50, 65)))
    assert proposed(state, "t", (55, 65)).verdict.answer == "yes"
    assert "Too far" in proposed(state, "t", (56, 65)).verdict.reason


def test_a_troop_out_of_command_holds_until_its_officer_comes():
    state = battle(red("o", (10, 50), "officer"), red("t", (50, 50)))
    assert proposed(state, "t", (45, 50)).verdict.rule == "Command"
    with pytest.raises(IllegalError, match="Out of command"):
        play(state, Move(unit="t", to=(45, 50)))
    assert proposed(play(state, Move(unit="o", to=(20, 50))), "t", (45, 50)).verdict.answer == "yes"


@pytest.mark.parametrize(
    ("unit", "to", "reason"),
    [("e", (81, 48), "red's turn"), ("t", (-1, 50), "off the field"), ("t", (55, 50), "bars")],
)
def test_an_illegal_move_says_why_and_can_be_overruled(unit, to, reason):
    state = field(WALL)
    move = proposed(state, unit, to)
    assert reason in move.verdict.reason
    with pytest.raises(IllegalError, match=reason):
        play(state, move.confirm.action)
    assert play(state, move.confirm.action, overrule=True).unit(unit).at == to


@pytest.mark.parametrize("to", [(50, 90), (90, 50), (55, 50), (-5, 50)])
def test_an_illegal_move_offers_the_nearest_legal_one(to):
    state = field(WALL)
    (nearest,) = proposed(state, "t", to).alternatives
    assert math.dist(play(state, nearest.action).unit("t").at, to) < max(1.2, math.dist((50, 50), to) - 16)


def test_a_move_leads_with_its_outcome():
    headlines = [proposed(field(), "t", to).headline for to in [(50, 68), (50, 55), (50, 90)]]
    assert headlines == ["t takes B3", "t moves to B2", "Too far: t reaches the green edge"]


def test_the_way_round_a_wall_is_found_and_charged():
    move = proposed(field(WALL), "t", (60, 50))
    assert move.facts["distance"] == pytest.approx(2 + 2 * math.hypot(4, 4), abs=0.2)
    assert len(move.facts["waypoints"]) == 2


def via(state, *waypoints):
    return play(state, offered(state, unit="t")["Set waypoints"].action.but(waypoints=waypoints))


def test_waypoints_are_judged_and_drawn_before_the_move_is_confirmed():
    state = via(field(WALL), (50, 55), (60, 55))
    move = proposed(state, "t", (60, 50))
    assert (move.summary, move.details) == ("20.0 of 20 studs · B2", ("Via 2 waypoints.",))
    assert move.shapes[0].paths == (((50, 50), (50, 55), (60, 55), (60, 50)),)
    assert movement.reachable(state, state.unit("t")).bounds == pytest.approx((55, 50, 65, 60), abs=0.1)
    moved = play(state, move.confirm.action).unit("t")
    assert (moved.moved, moved.waypoints) == (20, ())


@pytest.mark.parametrize(("waypoints", "reason"), [([(50, 56), (60, 56)], "Too far"), ([(55, 50)], "bars")])
def test_a_bad_path_is_illegal_though_a_better_one_exists(waypoints, reason):
    state = via(field(WALL), *waypoints)
    move = proposed(state, "t", (60, 50))
    assert reason in move.verdict.reason
    with pytest.raises(IllegalError, match=reason):
        play(state, move.confirm.action)
    cleared = play(state, offered(state, unit="t")["Clear its waypoints"].action)
    assert proposed(cleared, "t", (60, 50)).verdict.answer == "yes"


@pytest.mark.parametrize(("kind", "cost"), [("rough", 16), ("building", 16), ("cover", 10)])
def test_slow_ground_counts_double(kind, cost):
    assert proposed(field(box(kind, 54, 0, 90, 99)), "t", (60, 50)).facts["distance"] == pytest.approx(cost)


def test_buildings_bar_vehicles():
    assert not proposed(field(box("building", 54, 0, 90, 99), kind="vehicle"), "t", (60, 50)).verdict.allows


def test_a_piece_can_leave_a_wall_that_was_drawn_over_it():
    assert proposed(field(box("wall", 48, 48, 52, 52)), "t", (60, 50)).facts["distance"] == pytest.approx(12)


def test_terrain_too_intricate_to_route_through_is_refused():
    with pytest.raises(InputError, match="400 corners"):
        field(*(box("wall", x, 0, x + 0.5, 1) for x in range(101)))
    with pytest.raises(InputError, match="crosses itself"):
        field({**WALL, "outline": [[0, 0], [9, 9], [9, 0], [0, 9]]})


def test_a_length_within_the_cameras_error_is_settled_by_tape():
    state = field()
    move = proposed(state, "t", (50, 70.1), error=0.3)
    assert move.verdict.answer == "close"
    with pytest.raises(TooCloseError):
        play(state, move.confirm.action)
    assert play(state, move.confirm.action, tape=19.9).unit("t").at == (50, 70.1)


def test_command_within_the_cameras_error_is_settled_by_tape():
    state = battle(red("o", (10, 50), "officer", error=0.3), red("t", (42.1, 50)))
    move = proposed(state, "t", (50, 50))
    assert (move.verdict.answer, move.verdict.rule) == ("close", "Command")
    assert play(state, move.confirm.action, tape=32).unit("t").moved == pytest.approx(7.9)
    with pytest.raises(IllegalError):
        play(state, move.confirm.action, tape=32.2)


def test_a_move_tells_what_it_wins_and_whom_it_cuts_off():
    assert proposed(field(), "t", (50, 68)).details == ("Takes B3.",)
    assert proposed(field(), "t", (66, 50)).details == ("Denies blue C2.",)
    assert proposed(field(), "o", (85, 40)).warnings == ("Leaves t out of command.",)
    assert "Straddles B2, B3" in proposed(field(), "t", (50, 64)).warnings[0]


def test_moving_ends_a_straddle_call():
    assert (1, 2) in plates(play(field(straddles=True), Move(unit="t", to=(50, 68))), "red")


def test_turning_a_figure_is_no_move():
    state = field()
    troop = state.unit("t")
    assert RULES.is_in_place(state, troop, troop.pose._replace(heading_deg=120))


@pytest.mark.parametrize("seed", range(12))
def test_the_drawn_region_is_where_a_move_is_legal(seed):
    random = Random(seed)
    corners = [(random.uniform(32, 62), random.uniform(32, 62)) for _ in range(4)]
    kinds = ["wall", "wall", "rough", "building"]
    state = field(
        *(
            box(kind, x, y, x + random.uniform(1, 9), y + random.uniform(1, 9))
            for kind, (x, y) in zip(kinds, corners, strict=True)
        )
    )
    region = movement.reachable(state, state.unit("t"))
    for _ in range(40):
        at = (random.uniform(30, 70), random.uniform(30, 70))
        if region.boundary.distance(shapely.Point(at)) > 0.1:
            assert Move(unit="t", to=at).verdict(state).allows == shapely.contains_xy(region, *at), at


def test_each_of_two_close_calls_gets_its_own_tape():
    state = battle(red("o", (10, 50), "officer", error=0.3), red("t", (42.1, 50)))
    move = proposed(state, "t", (42.1, 70.1), error=0.3).confirm.action
    with pytest.raises(TooCloseError, match="from o to t"):
        play(state, move)
    with pytest.raises(TooCloseError, match="t's move"):
        play(state, move, tape=[31.9])
    assert play(state, move, tape=[31.9, 19.9]).unit("t").moved == 19.9
    with pytest.raises(IllegalError, match="Too far"):
        play(state, move, tape=[31.9, 20.2])
