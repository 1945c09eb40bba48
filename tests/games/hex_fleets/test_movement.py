import pytest
import shapely

from tablecam.games.hex_fleets import RULES
from tablecam.games.hex_fleets.movement import Hyperdrive, Move, RollMovement
from tablecam.geometry.hexes import Hex
from tablecam.geometry.plane import Pose
from tablecam.rules.common_actions import Place
from tablecam.rules.umpire import IllegalError, RefusedError, TooCloseError, Umpire
from tablecam.rules.verdicts import Placement
from tests.games.hex_fleets.battles import duel, odds, offered
from tests.rules.playing import play


def to(q, r=0, heading=0):
    return Placement(Pose(Hex(q, r).centre, heading))


@pytest.mark.parametrize(
    ("red", "furthest"),
    [
        ({"kind": "destroyer"}, 10),
        ({"kind": "cruiser"}, 6),
        ({"kind": "carrier"}, 4),
        ({"kind": "fighter"}, 10),
        ({"kind": "freighter"}, 4),
        ({"kind": "freighter", "movement": "2d6"}, 12),
        ({"kind": "dock"}, 0),
        ({"move_roll": 2}, 2),
    ],
)
def test_a_ship_moves_up_to_its_roll_and_turns_freely(red, furthest):
    state = duel(red)
    legal = [RULES.judge_move(state, state.unit("A"), to(-q, 0, 77)).verdict.allows for q in range(14)]
    assert legal == [q <= furthest for q in range(14)]


def test_the_drawn_reach_is_exactly_the_legal_hexes():
    state = play(duel(phase="move"), RollMovement(side="red"), [3])
    (reach,) = (shape for shape in RULES.unit_shapes(state, state.unit("A")) if shape.kind == "area")
    for each in (each for radius in range(6) for each in Hex(0, 0).ring(radius)):
        is_drawn = shapely.contains_xy(shapely.Polygon(reach.paths[0]), *each.centre)
        assert RULES.propose_move(state, state.unit("A"), to(*each)).verdict.allows == is_drawn


def test_the_page_asks_for_the_roll_first_and_gives_the_chance():
    state = duel(phase="move")
    move = RULES.propose_move(state, state.unit("A"), to(0, 4)).checked(state)
    assert [offer.label for offer in move.alternatives] == ["Roll movement, 1D6"]
    assert (move.verdict.reason, move.warnings) == ("Roll A's movement first.", ("It needs 4+ on 1D6: 50%.",))


def test_movement_is_rolled_once_and_used_once():
    state = play(duel(phase="move"), RollMovement(unit="A"), [5])
    with pytest.raises(RefusedError):
        play(state, RollMovement(side="red"))
    state = play(state, Move(unit="A", to=(2, 0)))
    with pytest.raises(IllegalError, match="has moved"):
        play(state, Move(unit="A", to=(1, 0)))
    assert play(state, Move(unit="A", to=(2, 0), heading=120)).unit("A").heading == 120


def test_a_side_moves_in_its_own_turn_unless_overruled():
    state, move = duel(blue={"move_roll": 3}, phase="move"), Move(unit="T", to=(5, 0))
    with pytest.raises(IllegalError, match="red's turn"):
        play(state, move)
    assert play(state, move, overrule=True).unit("T").at == (5, 0)


def test_without_a_grid_a_move_at_the_limit_is_too_close_to_call():
    state = duel({"move_roll": 2}, phase="move", grid=False)
    move = RULES.propose_move(state, state.unit("A"), Placement(Pose((2.02, 0), 0), error=0.05))
    assert move.verdict.answer == "close"
    with pytest.raises(TooCloseError):
        play(state, move.confirm.action)
    assert play(state, move.confirm.action, tape=2).unit("A").moved


@pytest.mark.parametrize(("engines", "rolls", "jumps"), [(2, [2], True), (2, [3], False), (4, [], True)])
def test_the_hyperdrive_needs_at_most_the_engines_left(engines, rolls, jumps):
    state = play(duel({"engines": engines}, phase="move"), Hyperdrive(unit="A"), rolls)
    assert RULES.presence(state, state.unit("A")).on_map != jumps
    with pytest.raises(IllegalError, match="has tried"):
        play(state, Hyperdrive(unit="A"))


def test_a_ship_with_no_engines_still_moves_but_cannot_jump():
    assert list(offered(duel({"engines": 0}, phase="move"), "A")) == ["Roll movement, 1D6"]


def test_a_ship_comes_back_anywhere_by_the_same_roll_and_cannot_fire_that_round():
    state = duel({"in_hyperspace": True, "engines": 3}, phase="move")
    assert not odds(state, "pulsar").verdict.allows
    assert play(state, offered(state)["Bring A back"], [4]).unit("A").in_hyperspace
    state = play(state, offered(state)["Bring A back"], [3])
    assert offered(state)["End movement"].preview(state).verdict.reason == "Put A back on the table first."
    state = play(state, RULES.propose_move(state, state.unit("A"), to(3, 9)).confirm.action)
    assert "came back" in odds(state, "pulsar").verdict.reason


@pytest.mark.parametrize("away", ["exploded", "in_hyperspace"])
def test_a_ship_that_is_off_the_table_cannot_move(away):
    state = duel({away: True}, phase="move")
    assert RULES.judge_move(state, state.unit("A"), Placement(Pose((1, 0), 0))).verdict.answer == "no"


@pytest.mark.parametrize("grid", [True, False])
def test_a_move_that_is_too_far_offers_the_furthest_legal_one_along_it(grid):
    state = duel({"move_roll": 2}, phase="move", grid=grid)
    move = RULES.propose_move(state, state.unit("A"), to(0, 5, 60)).checked(state)
    assert (move.headline, move.figure.value) == ("Too far: A can move 2 hexes", "5 of 2")
    assert play(state, move.alternatives[0].action).unit("A").at == pytest.approx(Hex(0, 2).centre)


def test_a_place_is_named_by_its_hex():
    state, umpire = duel(), Umpire()
    Place(unit="A", at=Hex(12, 6).centre).resolve(state, umpire)
    assert "hex 12, 6" in umpire.lines[0].text
