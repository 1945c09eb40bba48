import math

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tablecam.geometry.hulls import hull, nearest_points, off_bow_deg, vertices, wedge
from tablecam.geometry.plane import Pose, bearing_deg, turn_deg

ORIGIN = Pose((0, 0), 0)


def test_a_hull_is_a_rectangle_along_its_heading():
    assert hull(Pose((10, 0), 90), 8, 2).bounds == pytest.approx((9, -4, 11, 4))


@pytest.mark.parametrize(
    ("length", "width", "ends"), [(8, 0, [(4, 0), (-4, 0)]), (0, 2, [(0, 1), (0, -1)]), (0, 0, [(0, 0)])]
)
def test_a_hull_with_no_width_is_a_line_and_with_no_size_a_point(length, width, ends):
    assert vertices(hull(ORIGIN, length, width)) == ends


def test_nearest_points_run_from_the_first_to_the_second_and_meet_on_overlap():
    assert nearest_points(hull(ORIGIN, 4, 2), hull(Pose((10, 6), 0), 4, 2)) == ((2, 1), (8, 5))
    assert math.dist(*nearest_points(hull(ORIGIN, 10, 10), hull(ORIGIN, 1, 1))) == 0


@pytest.mark.parametrize("half_angle_deg", [1, 45, 135, 180])
def test_a_wedge_covers_its_share_of_the_disc(half_angle_deg):
    drawn = wedge(Pose((5, 5), 30), half_angle_deg, 10)
    assert drawn.is_valid
    assert drawn.area == pytest.approx(math.pi * 100 * half_angle_deg / 180, rel=1e-3)


def test_a_hull_across_the_bow_is_dead_ahead_though_no_corner_is():
    assert off_bow_deg(ORIGIN, hull(Pose((5, 0), 90), 80, 2)) == 0
    assert off_bow_deg(ORIGIN, shapely.Point(-3, 0)) == 180


@given(st.floats(0, 360), st.floats(15, 40), st.floats(-40, 40), st.floats(0, 360))
def test_the_angle_off_the_bow_is_that_of_the_nearest_part_of_the_outline(heading, x, y, target_heading):
    target = hull(Pose((x, y), target_heading), 20, 6)
    outline = vertices(shapely.segmentize(target, 0.2))
    sampled = min(abs(turn_deg(heading, bearing_deg((0, 0), point))) for point in outline)
    assert sampled - 1.5 <= off_bow_deg(Pose((0, 0), heading), target) <= sampled + 1e-9
