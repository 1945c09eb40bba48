import math

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tablecam.geometry.hexes import ROW_SPACING, Hex, grid_lines, nearest_line
from tablecam.geometry.plane import bearing_deg

ORIGIN = Hex(0, 0)
hexes = st.builds(Hex, st.integers(-30, 30), st.integers(-30, 30))
points = st.tuples(st.floats(-50, 50), st.floats(-50, 50))


def test_the_axes_point_along_headings_0_and_60():
    assert [round(bearing_deg((0, 0), each.centre)) for each in ORIGIN.neighbours] == list(range(0, 360, 60))
    assert ORIGIN.neighbours[:2] == [Hex(1, 0), Hex(0, 1)]
    assert [math.hypot(*each.centre) for each in ORIGIN.neighbours] == pytest.approx([1] * 6)


@given(points)
def test_a_point_is_in_the_hex_whose_centre_is_nearest(point):
    inside = Hex.containing(point)
    assert all(
        math.dist(point, inside.centre) <= math.dist(point, n.centre) + 1e-8 for n in inside.neighbours
    )


@given(points)
def test_the_gap_to_the_nearest_line_is_the_distance_to_the_hexs_outline(point):
    outline = shapely.LinearRing(Hex.containing(point).corners)
    assert nearest_line(point)[0] == pytest.approx(outline.distance(shapely.Point(point)), abs=1e-7)


@given(hexes, hexes)
def test_stepping_toward_a_goal_is_a_shortest_route(start, goal):
    here = start
    for _ in range(start.steps_to(goal)):
        assert here.step_towards(goal) in here.neighbours
        here = here.step_towards(goal)
    assert here == goal


@pytest.mark.parametrize("radius", [0, 1, 4, 18])
def test_a_region_covers_exactly_the_hexes_within_its_radius(radius):
    centre = Hex(3, -2)
    region = centre.region(radius)
    assert region.area == pytest.approx((3 * radius * (radius + 1) + 1) * ROW_SPACING)
    assert {centre.steps_to(each) for each in centre.ring(radius)} == {radius}
    assert all(shapely.contains_xy(region, *each.centre) for each in centre.ring(radius))
    assert not any(shapely.contains_xy(region, *each.centre) for each in centre.ring(radius + 1))


def test_grid_lines_draw_every_edge_of_an_inner_hex_and_nothing_across_one():
    drawn = shapely.MultiLineString(list(grid_lines(shapely.box(0, 0, 8, 6))))
    assert drawn.buffer(1e-9).covers(shapely.LinearRing(Hex(2, 3).corners))
    assert drawn.distance(shapely.Point(Hex(2, 3).centre)) == pytest.approx(0.5)
