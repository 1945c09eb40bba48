import numpy as np
import pytest

from tablecam.vision.arrays import through
from tablecam.vision.projector.aligner import NOT_SEEN
from tablecam.vision.projector.dots import DotPattern
from tests.vision.projecting import FLEET, ProjectedTable, projector_at

SIZE_PX = (1280, 720)


def projector(*angles, **options):
    return projector_at(*angles, size_px=SIZE_PX, **options)


@pytest.fixture(scope="module")
def one_table():
    return ProjectedTable(projector(0, 0))


@pytest.fixture
def table(one_table):
    one_table.table.set_stands(FLEET)
    return one_table


@pytest.mark.parametrize("angles", [(0, 0, 0), (35, 90, 180), (55, 200, 30)])
def test_marks_land_within_3_mm_and_no_light_disturbs_a_tag(table, angles):
    table.switch_on(projector(*angles))
    assert table.align() < 4
    table.run(2.6)
    assert table.is_drawing
    assert table.miss_mm() < 3
    assert table.light_on_tags() == 0
    assert table.lit_share() > 0.85
    assert (table.faults(), table.patterns_tracked) == (set(), 0)


def test_dots_that_the_edge_of_the_cameras_picture_cuts_are_not_taken_for_a_bump(table):
    table.switch_on(projector_at(0, 0, 90))
    table.align()
    table.run(3)
    assert (table.is_drawing, table.times_aligned) == (True, 1)


def test_it_aligns_again_after_a_bump_to_itself_or_the_camera(table):
    table.switch_on(projector(30, 270))
    table.align()
    for turn_deg in ((0.15, 0, 0), (2, 1, 3)):
        table.projector = table.projector.bumped(turn_deg)
        assert table.miss_mm() > 4
        assert table.align_again() < 7
        assert table.miss_mm() < 3
    assert (table.faults(), table.patterns_tracked) == (set(), 0)
    table.table.bump_camera()
    assert table.align_again() < 7
    assert (table.miss_mm() < 3, table.light_on_tags()) == (True, 0)


def test_a_projector_that_the_camera_cannot_see_says_so_and_lets_tracking_go_on(table):
    table.switch_on(projector(0, 0, brightness=0))
    assert table.seconds_until(lambda: table.frames_tracked > 10) < 4
    table.seconds_until(lambda: table.throw.problem == NOT_SEEN)
    assert table.throw.dots == ()


def test_on_an_empty_table_it_shades_widely_until_models_show_where_the_lamp_is(table):
    table.table.set_stands([])
    table.run(1)
    table.switch_on(projector(45, 0))
    table.align()
    table.table.set_stands(FLEET)
    table.seconds_until(lambda: all(tag.seen for tag in table.history[-1]))
    lit_at_first = table.lit_share()
    assert table.light_on_tags() == 0
    table.align_again()
    assert table.light_on_tags() == 0
    assert table.lit_share() > 1.15 * lit_at_first


@pytest.mark.parametrize("mirror", [1, -1])
def test_part_of_the_pattern_is_enough_among_strays_and_in_a_mirror(mirror):
    pattern, random = DotPattern(SIZE_PX), np.random.default_rng(1)
    table_from_pixels = np.array([[0.5 * mirror, 1.4, 30], [-1.1 * mirror, 0.6, 900], [1e-4, 5e-4, 1]])
    in_view = pattern.dots[(pattern.dots.real < 600) & (random.random(len(pattern.dots)) < 0.85)]
    strays = random.uniform(0, 600, 15) + 1j * random.uniform(0, 720, 15)
    match = pattern.match(through(table_from_pixels, np.append(in_view, strays)))
    assert np.abs(through(match.pixels_from_table @ table_from_pixels, in_view) - in_view).max() < 1
    assert pattern.match(random.uniform(0, 1000, 100) + 1j * random.uniform(0, 1000, 100)) is None
