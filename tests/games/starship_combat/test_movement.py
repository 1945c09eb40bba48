import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tablecam.games.starship_combat import RULES
from tablecam.games.starship_combat.movement import TYPED_SLACK, Move, cheapest_route
from tablecam.geometry.plane import Pose, advance
from tablecam.rules.umpire import IllegalError
from tablecam.rules.verdicts import Placement
from tests.games.starship_combat.ships import RED_TO_ACT, duel
from tests.rules.playing import play


def judged(at, heading, state=None):
    state = state or duel()
    return RULES.judge_move(state, state.unit("A"), Placement(Pose(at, heading)))


def proposed(at, heading, state=None):
    state = state or duel()
    return RULES.propose_move(state, state.unit("A"), Placement(Pose(at, heading), 0.05))


@pytest.mark.parametrize(
    ("at", "heading", "actions"),
    [
        ((0, 0), 0, 0),
        ((6, 0), 0, 1),
        ((6.1, 0), 0, 2),
        ((24, 0), 0, 4),
        ((24.1, 0), 0, 5),
        ((0, 0), 179, 1),
        ((6, 0), 90, 2),
        ((0, 18), 90, 4),
        ((0, 12), 0, 4),
        ((0, 12.1), 0, 5),
        ((-6, 0), 0, 3),
        ((12, 6), 90, 4),
    ],
)
def test_an_action_runs_straight_or_turns_and_a_round_has_four(at, heading, actions):
    move = judged(at, heading)
    assert (move.facts["actions"], move.verdict.allows) == (actions, actions <= 4)


@given(
    st.lists(
        st.one_of(st.tuples(st.just("run"), st.floats(0, 6)), st.tuples(st.just("turn"), st.floats(0, 360))),
        max_size=7,
    )
)
def test_no_sequence_of_actions_beats_the_route_found(steps):
    start = pose = Pose((1, 2), 30)
    for kind, amount in steps:
        pose = Pose(advance(*pose, amount), pose.heading_deg) if kind == "run" else Pose(pose.at, amount)
    route = cheapest_route(start, pose, 6, TYPED_SLACK)
    assert route.end.is_near(pose, 0.011, 0.11)
    assert route.actions <= len(steps)


@given(st.floats(-26, 26), st.floats(-26, 26), st.floats(0, 360))
def test_a_tidied_move_is_recorded_at_the_cost_shown(x, y, heading):
    move = proposed((x, y), heading)
    after = play(duel(), move.confirm.action, overrule=not move.verdict.allows).unit("A")
    assert after.this_round.moves <= move.facts["actions"]
    assert after.pose.is_near(Pose((x, y), heading), 1.06, 6.01)


@given(st.floats(-60, 60), st.floats(-60, 60), st.floats(0, 360), st.integers(0, 3))
def test_a_move_that_is_too_long_offers_a_legal_one(x, y, heading, moves_made):
    state = duel({"this_round": {"moves": moves_made}})
    move = proposed((x, y), heading, state).checked(state)
    assert move.verdict.allows or move.alternatives[0].verdict.allows


def test_the_nearest_legal_move_goes_as_far_as_it_can():
    move = proposed((40, 0), 0)
    assert (move.headline, move.alternatives[0].action.at) == ("Too far: A has 4 moves left", (24, 0))


def test_a_hand_that_is_a_little_off_is_tidied_not_charged():
    move = proposed((6.5, 0.4), 3)
    assert (move.summary, move.end) == ("1 action: 6.0 cm ahead", Pose((6, 0), 0))
    assert play(duel(), move.confirm.action).unit("A").this_round.moves == 1


def test_moves_add_up_over_the_round():
    state = play(duel(), Move(unit="A", at=(0, 12), heading=90))
    assert judged((0, 18), 90, state).verdict.allows
    with pytest.raises(IllegalError, match="2 actions, with 1 left"):
        play(state, Move(unit="A", at=(0, 19), heading=90))


def test_the_marker_and_the_house_rule_change_the_number_of_moves():
    assert not judged((24, 0), 0, duel({"markers": {"moves": 1}})).verdict.allows
    assert judged((30, 0), 0, duel(house_rules={"moves_per_round": 5})).verdict.allows


def test_only_the_page_asks_whose_turn_it_is():
    state = duel(turn={**RED_TO_ACT, "side": "blue"})
    assert judged((6, 0), 0, state).verdict.allows
    assert proposed((6, 0), 0, state).checked(state).verdict.reason == "It is blue's turn."


@pytest.mark.parametrize("damage", [{"hull_damage": 270}, {"system_damage": 360}])
def test_a_crippled_or_disabled_ship_cannot_move(damage):
    assert judged((1, 0), 0, duel(damage)).verdict.rule == "Damage"


def test_a_ship_with_no_space_can_only_turn():
    assert judged((0, 0), 90, duel({"space": 0})).verdict.allows
    assert not judged((3, 0), 0, duel({"space": 0})).verdict.allows


def test_ending_on_another_hull_is_a_warning():
    move = judged((12, 0), 0)
    assert (move.verdict.answer, move.warnings) == ("yes", ("It ends on top of T.",))


def test_the_drawn_regions_are_legal_and_no_larger():
    drawn = {shape.label: shape for shape in RULES.move_shapes(duel(), duel().unit("A"))}
    for x, y in drawn["Any heading"].paths[0][5::9]:
        assert judged((x, y), 200).verdict.allows
    assert shapely.Polygon(drawn["Turn, then go"].paths[0]).bounds == (-18, -18, 18, 18)
    assert judged((0, -18), 270).verdict.allows
    assert not judged((0, -18.5), 270).verdict.allows


def test_the_best_shot_after_a_move_pays_for_it():
    state = duel()
    moved = RULES.after_move(state, state.unit("A"), judged((7, 0), 0))
    assert RULES.best_shot(state, moved, state.unit("T")).to_roll.startswith("2D against 10")
