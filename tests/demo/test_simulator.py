import math
from dataclasses import replace
from typing import get_args

import cv2
import numpy as np
import pytest

from tablecam import Tracker
from tablecam.demo import ModelKind, Plot, SimulatedModel, SimulatedTable
from tablecam.errors import InputError
from tablecam.geometry.plane import turn_deg

SIZE_MM = (1200, 800)
SHIP = SimulatedModel(10, 36, 40, (300, 300), 0, 200, 100, "#d8382e")
SENSOR_NOISE = 4


class Clock:
    now_s = 0.0

    def __call__(self):
        return self.now_s


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def table(clock):
    return SimulatedTable(SIZE_MM, [SHIP], "wood", clock_s=clock)


def one_of_each_model(size_mm):
    """Spread out to the table's edges, at heights from 0 to 120 mm."""
    kinds = [*get_args(ModelKind), "ship", "ship"]
    places = [(x * size_mm[0], y * size_mm[1]) for y in (0.2, 0.75) for x in (0.14, 0.38, 0.62, 0.86)]
    heights_mm = [120, 40, 0, 20, 60, 30, 10, 80]
    return [
        SimulatedModel(20 + n, 36, heights_mm[n], places[n], 47 * n, 80 + 16 * n, 80, "#5aa9ff", kind)
        for n, kind in enumerate(kinds)
    ]


def tracked(table):
    return {tag.id: tag for tag in Tracker(table.table).update(table.render(), 0).tags}


@pytest.mark.parametrize(
    ("size_mm", "surface"),
    [((1000, 700), "wood"), ((1400, 900), "space"), ((1800, 1200), "hex"), ((1536, 1536), "plates")],
)
def test_the_real_tracker_finds_every_stand_where_it_is(size_mm, surface):
    table = SimulatedTable(size_mm, one_of_each_model(size_mm), surface)
    observation = Tracker(table.table).update(table.render(), 0)
    tags = {tag.id: tag for tag in observation.tags}
    assert observation.warnings == ()
    assert set(tags) == {0, 1, 2, 3, *(stand.tag_id for stand in table.stands)}
    for stand in table.stands:
        tag = tags[stand.tag_id]
        assert math.dist((tag.x_mm, tag.y_mm), stand.at_mm) < 0.3
        assert abs(turn_deg(tag.heading_deg, stand.heading_deg)) < 0.5


def test_a_stand_is_carried_and_then_rests_with_no_trace_of_the_hand(table, clock):
    table.render()
    table.move(10, (700, 300), 90)
    assert table.stands[0].pose == ((700, 300), 90)
    clock.now_s = 0.4
    assert 320 < tracked(table)[10].x_mm < 680
    clock.now_s = 2
    fresh = SimulatedTable(SIZE_MM, table.stands, "wood")
    assert cv2.absdiff(table.render(), fresh.render()).max() <= SENSOR_NOISE


def test_a_drag_redirects_the_stand_without_a_jump(table, clock):
    table.move(10, (700, 300), 0)
    clock.now_s = 0.4
    before = table.render()
    table.move(10, (400, 600), 45)
    assert cv2.absdiff(before, table.render()).max() <= SENSOR_NOISE
    clock.now_s = 2
    tag = tracked(table)[10]
    assert (tag.x_mm, tag.y_mm, tag.heading_deg) == pytest.approx((400, 600, 45), abs=0.3)


def test_the_arm_covers_a_tag_in_its_way(table, clock):
    table.set_stands([replace(SHIP, at_mm=(300, 390)), replace(SHIP, tag_id=11, at_mm=(360, 150))])
    assert 11 in tracked(table)
    table.move(10, (300, 390), 10)
    clock.now_s = 0.3
    assert 11 not in tracked(table)


def test_stands_come_and_go_and_may_leave_the_picture(table):
    table.render()
    away = [(-700, 400), (600, -790), (1e9, -1e9)]
    table.set_stands(replace(SHIP, tag_id=11 + n, at_mm=at) for n, at in enumerate([(900, 500), *away]))
    assert set(tracked(table)) == {0, 1, 2, 3, 11}


def test_a_stand_that_cannot_be_shown_does_not_spoil_the_picture(table):
    bare = SimulatedTable(SIZE_MM, [], "wood").render()
    table.set_stands([replace(SHIP, tag_id=500), replace(SHIP, tag_height_mm=2000)])
    assert cv2.absdiff(table.render(), bare).max() <= SENSOR_NOISE


def test_frames_come_quickly_only_around_a_move(table, clock):
    def frames_in(seconds):
        count = 0
        for _ in range(seconds * 64):
            clock.now_s += 1 / 64
            count += table.next_frame(0) is not None
        return count

    frames_in(3)
    assert frames_in(2) == 4
    table.move(10, (700, 300), 0)
    assert frames_in(2) in range(18, 21)
    table.close()
    assert frames_in(1) == 0


@pytest.mark.parametrize("kind", ["building", "wall", "cover", "rough"])
def test_scenery_is_built_on_its_plot(kind):
    speck = Plot(kind, [(900, 700)] * 3)
    plot = Plot(kind, [(150, 150), (350, 150), (350, 270), (150, 270)])
    bare, built = (SimulatedTable(SIZE_MM, [], "plates", plots=plots) for plots in ([speck], [speck, plot]))
    camera = Tracker(bare.table).update(bare.render(), 0).camera
    changed_px = np.argwhere(cv2.absdiff(bare.render(), built.render()).max(axis=2) > 30)[:, ::-1]
    assert math.dist(camera.table_from_pixels(changed_px.astype(float)).mean(axis=0), (250, 210)) < 25


def test_hex_edges_lie_halfway_between_centres_along_x():
    table = SimulatedTable(SIZE_MM, [], "hex", 100)
    picture = table.render()
    camera = Tracker(table.table).update(picture, 0).camera
    xs_mm = np.arange(300.0, 400)
    pixels = camera.pixels_from_table(np.array([(x, 4 * 100 * math.sqrt(3) / 2, 0) for x in xs_mm]))
    columns, rows = np.rint(pixels).astype(int).T
    assert xs_mm[picture[rows, columns].sum(axis=1).argmax()] == pytest.approx(350, abs=1)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda table: table.move(99, (0, 0), 0), "has tag 99"),
        (lambda table: table.move(10, (math.nan, 0), 0), "finite"),
        (lambda _: SimulatedTable((1e5, 800)), "300 to 4000 mm"),
        (lambda _: SimulatedTable(SIZE_MM, [], "hex", -1), "10 to 1000 mm"),
    ],
)
def test_bad_input_is_refused(table, act, message):
    with pytest.raises(InputError, match=message):
        act(table)


def test_a_long_ship_that_jumps_while_it_moves_is_found_at_once(table):
    tracker = Tracker(table.table)
    for frame, x_mm in enumerate([*range(600, 630, 3), 400, 403]):
        table.set_stands([replace(SHIP, at_mm=(x_mm, 300))])
        ship = next(tag for tag in tracker.update(table.render(), frame / 30).tags if tag.id == SHIP.tag_id)
    assert (ship.seen, ship.x_mm) == (True, pytest.approx(403, abs=2))
