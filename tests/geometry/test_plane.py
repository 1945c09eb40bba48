import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tablecam.geometry.plane import Pose, advance, bearing_deg, rotate, turn_deg

points = st.tuples(st.floats(-1000, 1000), st.floats(-1000, 1000))
headings = st.floats(-720, 720)


@pytest.mark.parametrize(
    ("start", "end", "turn"), [(350, 10, 20), (10, 350, -20), (0, 180, -180), (90, 450, 0)]
)
def test_the_shorter_turn_is_positive_to_the_left(start, end, turn):
    assert turn_deg(start, end) == turn


def test_angles_run_counter_clockwise_from_x():
    assert [bearing_deg((1, 1), target) for target in ((2, 1), (1, 2), (0, 1), (1, 0))] == [0, 90, 180, 270]
    assert rotate((1, 0), 90) == pytest.approx((0, 1))


@given(points, headings, st.floats(1, 1000))
def test_advancing_keeps_the_bearing_and_the_distance(origin, heading, distance):
    end = advance(origin, heading, distance)
    assert math.dist(origin, end) == pytest.approx(distance)
    assert turn_deg(heading, bearing_deg(origin, end)) == pytest.approx(0, abs=1e-6)


def test_a_poses_frame_has_x_ahead_and_y_to_the_left():
    assert Pose((10, 0), 90).to_world((2, 1)) == pytest.approx((9, 2))


@given(points, headings, points)
def test_local_and_world_points_convert_both_ways(at, heading, point):
    pose = Pose(at, heading)
    assert pose.to_local(pose.to_world(point)) == pytest.approx(point, abs=1e-9)


def test_nearness_takes_both_limits_and_wraps_round_the_circle():
    pose = Pose((0, 0), 358)
    assert pose.is_near(Pose((3, 4), 2), 5, 4)
    assert not pose.is_near(Pose((3, 4), 3), 5, 4)
    assert not pose.is_near(Pose((3, 4.1), 2), 5, 4)
