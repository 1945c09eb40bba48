import math

import pytest

from tablecam.games import rules_for
from tablecam.games.deep_space.deployment import SetScale
from tablecam.play.stands import find_stands, left_standing, stamp_stands
from tablecam.vision.observation import TrackedTag
from tests.rules.playing import game, play

RULES = rules_for("deep-space")


def table_with(**fields):
    """One ship on record at 100 mm, 100 mm: a game inch is a centimetre here."""
    ship = {"name": "Vega", "kind": "corvette", "side": "red", "at": [10, 10], "tags": [10]}
    return game("deep-space", {**ship, **fields}, scale="1 cm")


def tag(x_mm, y_mm=100, heading_deg=0, tag_id=10, error_mm=1, **flags):
    return TrackedTag(tag_id, x_mm, y_mm, heading_deg, error_mm, **flags)


def stand_of(state, *tags):
    return find_stands(RULES, state, tags)["Vega"]


@pytest.mark.parametrize(
    ("sighted", "standing"),
    [
        (tag(100), "in-place"),
        (tag(110), "in-place"),
        (tag(120), "moved"),
        (tag(100, heading_deg=30), "moved"),
    ],
)
def test_a_stand_away_from_its_record_is_a_proposed_move(sighted, standing):
    assert stand_of(table_with(), sighted).standing == standing


def test_an_outrigger_tag_gives_the_models_centre_and_bow():
    state = table_with(tags=[{"id": 10, "ahead_mm": 50, "left_mm": 20, "rotation_deg": 90}])
    stand = stand_of(state, tag(80, 150, heading_deg=180))
    assert stand.pose.at == pytest.approx((10, 10))
    assert stand.pose.heading_deg == pytest.approx(90)


def test_several_tags_are_weighed_and_a_covered_one_is_outvoted():
    state = table_with(tags=[10, 11])
    both = stand_of(state, tag(100, heading_deg=359), tag(102, heading_deg=1, tag_id=11))
    assert both.pose_mm.at == pytest.approx((101, 100))
    assert min(both.pose.heading_deg, 360 - both.pose.heading_deg) == pytest.approx(0, abs=1e-9)
    assert stand_of(state, tag(100, seen=False), tag(300, tag_id=11)).pose_mm.at == pytest.approx((300, 100))


def test_a_forced_move_leaves_the_stand_aside_until_it_is_touched():
    before = table_with()
    drifted = before.with_units(before.unit("Vega").but(at=(40, 10)))
    after = stamp_stands(RULES, before, drifted, [tag(100)])
    assert [stand_of(after, tag(x_mm)).standing for x_mm in (100, 200, 400)] == ["aside", "moved", "in-place"]


def test_a_confirmed_move_keeps_the_cameras_error():
    before = table_with()
    moved = before.with_units(before.unit("Vega").but(at=(40, 10)))
    assert stamp_stands(RULES, before, moved, [tag(401, error_mm=2)]).unit("Vega").error == pytest.approx(0.2)


def test_a_long_hulls_error_counts_the_swing_of_its_ends():
    before = table_with(length="240 mm", width="100 mm")
    moved = before.with_units(before.unit("Vega").but(at=(40, 10)))
    after = stamp_stands(
        RULES, before, moved, [tag(400, error_mm=3, heading_error_deg=math.degrees(4 / 130))]
    )
    assert after.unit("Vega").error == pytest.approx(0.5)


def test_another_units_action_leaves_a_proposal_waiting():
    state = table_with()
    assert (
        stand_of(stamp_stands(RULES, state, state.but(name="Renamed"), [tag(300)]), tag(300)).standing
        == "moved"
    )


@pytest.mark.parametrize("fields", [{"destroyed": True}, {"map": "Elsewhere"}, {"tags": [12]}])
def test_tags_of_absent_units_and_unassigned_tags_are_ignored(fields):
    assert find_stands(RULES, table_with(**fields), [tag(300)]) == {}


def test_a_move_still_waits_after_a_change_of_scale():
    before, moved = table_with(stand=[100, 100, 0]), tag(200)
    rescaled = play(before, SetScale(scale=0.5))
    assert stand_of(stamp_stands(RULES, before, rescaled, [moved]), moved).standing == "moved"


def test_a_model_on_its_way_to_its_place_is_no_move_until_it_is_put_down_elsewhere():
    before = table_with()
    drifted = before.with_units(before.unit("Vega").but(at=(40, 10)))
    after = stamp_stands(RULES, before, drifted, [tag(100)])
    in_hand = [tag(250, 120, resting=False), tag(250, 300, resting=False), tag(500, resting=False)]
    assert [stand_of(after, sighted).standing for sighted in in_hand] == ["aside", "moved", "moved"]


def test_models_left_over_from_another_game_are_to_be_carried():
    assert stand_of(left_standing(RULES, table_with(), [tag(300)]), tag(300)).standing == "aside"


def test_a_model_carried_to_a_place_that_the_rules_have_since_left_has_made_no_move():
    def drifted(state, x, seen_at_mm):
        return stamp_stands(
            RULES, state, state.with_units(state.unit("Vega").but(at=(x, 10))), [tag(seen_at_mm)]
        )

    twice = drifted(drifted(table_with(), 30, seen_at_mm=100), 50, seen_at_mm=100)
    assert [stand_of(twice, tag(x_mm)).standing for x_mm in (305, 400, 500)] == ["aside", "moved", "in-place"]

    arrived = stamp_stands(RULES, twice, twice, [tag(500)])
    assert stand_of(arrived, tag(305)).standing == "moved"
