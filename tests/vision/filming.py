"""Feeding synthetic scenes to a tracker as a 30 fps video, and judging what comes out."""

import math

from tablecam.geometry.plane import turn_deg
from tablecam.vision.tracker import Tracker


class Film:
    def __init__(self, table):
        self.tracker = Tracker(table)
        self.frames = 0

    def play(self, scene, seconds=0.0, retouch=lambda picture: picture):
        """The observation of every frame; at least one."""
        return [self.show(retouch(scene.picture(self.frames))) for _ in range(max(1, round(30 * seconds)))]

    def show(self, picture):
        self.frames += 1
        return self.tracker.update(picture, (self.frames - 1) / 30)


def look(scene, table=None):
    return Tracker(table or scene.table()).update(scene.picture(), 0.0)


def by_id(observation):
    return {tag.id: tag for tag in observation.tags}


def off_mm(tag, scene):
    truth = scene.tag(tag.id)
    return math.dist((tag.x_mm, tag.y_mm), (truth.x_mm, truth.y_mm))


def off_deg(tag, scene):
    return abs(turn_deg(tag.heading_deg, scene.tag(tag.id).heading_deg))


def assert_right(observation, scene, within_mm=1.0):
    """Every uncovered tag is seen, near the truth and within its own error."""
    shown = {tag.id for tag in (*scene.anchors, *scene.stands)} - scene.covered
    assert {tag.id for tag in observation.tags if tag.seen} == shown
    for tag in observation.tags:
        assert off_mm(tag, scene) <= min(within_mm, tag.error_mm), tag
        assert off_deg(tag, scene) <= 0.6, tag


def the_warning(observation):
    (warning,) = observation.warnings
    return warning
