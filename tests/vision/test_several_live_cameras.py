"""What players see while several cameras watch one table, frame by frame and with no threads."""

import math
from dataclasses import replace
from itertools import count

import pytest

from tablecam.vision.live.builder import TableViewBuilder
from tablecam.vision.sources.frames import Frame
from tests.vision.scenes import Tag, Viewpoint
from tests.vision.sources.viewpoints import FROM_THE_SIDE, LEFT, OVERHEAD, RIGHT, WITH_SPARES, worst_miss_mm

FRAME_INTERVAL_S = 0.2
ROAMER = Tag(30, 60, 135, 0, 36, 28.8)
SCENE = replace(WITH_SPARES, stands=(*WITH_SPARES.stands[4:], ROAMER))
HALVES = {"left": LEFT.view, "right": RIGHT.view}


class Watching:
    def __init__(self, views):
        self.views, self._builder, self._ticks = dict(views), TableViewBuilder(), count()
        self._builder.set_table(SCENE.table())
        self._builder.set_cameras(list(views))

    def show(self, scene, frames=5):
        for _ in range(frames):
            tick = next(self._ticks)
            for name, view in self.views.items():
                self._builder.see(
                    name, Frame(replace(scene, view=view).picture(tick), tick * FRAME_INTERVAL_S)
                )
        return self._builder.table_view()


def roamer_in(table_view):
    (tag,) = (tag for tag in table_view.tags if tag.id == ROAMER.id)
    return tag


def test_a_stand_is_handed_from_one_camera_to_the_other():
    watching, seen_by = Watching(HALVES), []
    for carried_mm in (0, 340, 680):
        table_view = watching.show(SCENE.moved(ROAMER.id, x_mm=carried_mm, y_mm=-45 * (carried_mm > 0)))
        tag = roamer_in(table_view)

        assert (tag.x_mm, tag.seen, tag.resting) == (pytest.approx(60 + carried_mm, abs=1.5), True, True)
        seen_by.append([view.name for view in table_view.cameras if ROAMER.id in view.tags_seen])
    assert seen_by == [["left"], ["left", "right"], ["right"]]


def test_a_stand_that_is_put_on_a_roof_keeps_its_true_place():
    watching = Watching({"overhead": OVERHEAD.view, "side": FROM_THE_SIDE.view})
    watching.show(SCENE)

    on_a_roof = replace(SCENE, stands=(*SCENE.stands[:-1], replace(ROAMER, height_mm=86.4)))
    tag = roamer_in(watching.show(on_a_roof))

    assert (tag.x_mm, tag.y_mm, tag.height_mm) == pytest.approx((60, 135, 86.4), abs=2)


def test_one_of_four_cameras_is_bumped_and_no_stand_seems_to_move():
    across = Viewpoint((420, 800, 700), (400, 230), (960, 720), 780.0)
    watching = Watching({**HALVES, "side": FROM_THE_SIDE.view, "across": across})
    before = {tag.id: (tag.x_mm, tag.y_mm) for tag in watching.show(SCENE).tags}

    watching.views["left"] = replace(LEFT.view, target_mm=(195, 190), roll_deg=4)
    for _ in range(8):
        table_view = watching.show(SCENE, frames=1)
        assert table_view.live
        assert max(math.dist((tag.x_mm, tag.y_mm), before[tag.id]) for tag in table_view.tags) < 1

    assert [view.is_working for view in table_view.cameras] == [True] * 4
    assert worst_miss_mm(table_view.tags, SCENE) < 1.5
