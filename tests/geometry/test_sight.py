from random import Random

import numpy as np
import pytest
import shapely

from tablecam.geometry.hulls import hull
from tablecam.geometry.plane import Pose
from tablecam.geometry.sight import free_line

LEFT, RIGHT = shapely.box(0, -5, 2, 5), shapely.box(28, -5, 30, 5)


def test_the_shortest_line_is_given_when_it_is_free():
    assert free_line(shapely.Point(0, 0), shapely.Point(9, 0), [shapely.box(4, 1, 5, 2)]) == ((0, 0), (9, 0))


@pytest.mark.parametrize(
    ("obstacle", "blocks"),
    [
        (shapely.box(4, -1, 5, 1), True),
        (shapely.box(4, 0, 5, 1), False),
        (shapely.LineString([(4, -1), (4, 1)]), True),
        (shapely.Point(4, 0), False),
        (shapely.box(-1, -1, 1, 1), True),
        (shapely.Polygon([(3, -1), (6, 2), (6, -2), (3, 2)]), True),
    ],
)
def test_what_blocks_two_points(obstacle, blocks):
    assert (free_line(shapely.Point(0, 0), shapely.Point(9, 0), [obstacle]) is None) == blocks


def test_a_slanting_line_is_found_through_two_narrow_slits():
    walls = [shapely.box(10, -9, 10.01, -1), shapely.box(10, -0.99, 10.01, 9)]
    walls += [shapely.box(20, -9, 20.01, 1.5), shapely.box(20, 1.51, 20.01, 9)]
    line = shapely.LineString(free_line(LEFT, RIGHT, walls))
    assert not any(line.intersects(wall.buffer(-1e-5)) for wall in walls)
    assert max(line.distance(LEFT), line.distance(RIGHT)) < 1e-5


def test_slits_that_do_not_line_up_with_both_hulls_block():
    walls = [shapely.box(10, -9, 11, -4), shapely.box(10, -3.5, 11, 9)]
    walls += [shapely.box(20, -9, 21, 3.5), shapely.box(20, 4, 21, 9)]
    assert free_line(LEFT, RIGHT, walls) is None


def test_a_gap_is_found_beside_an_outline_with_many_corners():
    rocks = [shapely.Point(15, y).buffer(4.9, quad_segs=40) for y in (-2.5, 7.4)]
    line = shapely.LineString(free_line(LEFT, RIGHT, [*rocks, shapely.box(10, -9, 11, -5)]))
    assert not any(line.intersects(rock.buffer(-1e-5)) for rock in rocks)


def test_the_seam_between_two_touching_obstacles_is_closed():
    assert free_line(LEFT, RIGHT, [shapely.box(10, -9, 12, 0), shapely.box(10, 0, 12, 9)]) is None


def test_hulls_that_touch_see_each_other():
    assert free_line(LEFT, shapely.box(1, 0, 4, 1), [shapely.box(-9, -9, 9, 9)])


def rim(outline):
    edge = outline.exterior if outline.area else outline
    if not edge.length:
        return shapely.get_coordinates(edge)
    return shapely.get_coordinates(shapely.segmentize(edge, edge.length / 30))


def test_it_agrees_with_trying_many_lines():
    random, blocked = Random(4), 0

    def somewhere(x_range, lengths, widths):
        pose = Pose((random.uniform(*x_range), random.uniform(-4, 4)), random.uniform(0, 360))
        return hull(pose, random.choice(lengths), random.choice(widths))

    for _ in range(150):
        first, second = (somewhere((x, x), (0, 8), (0, 4)) for x in (0, 30))
        obstacles = [somewhere((3, 27), (6, 9), (1, 3)) for _ in range(2)]
        wall = shapely.union_all(obstacles)
        if found := free_line(first, second, obstacles):
            assert not shapely.LineString(found).intersects(wall.buffer(-1e-5))
            assert (
                max(first.distance(shapely.Point(found[0])), second.distance(shapely.Point(found[1]))) < 1e-5
            )
        else:
            blocked += 1
            shapely.prepare(wall)
            tries = shapely.linestrings(np.array([(a, b) for a in rim(first) for b in rim(second)]))
            assert shapely.intersects(wall, tries).all()
    assert 30 < blocked < 120
