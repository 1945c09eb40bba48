"""A simulated table, camera and projector, run frame by frame through the real tracker and aligner."""

import math
from collections import deque

import cv2
import numpy as np
import shapely

from tablecam.demo import SimulatedModel, SimulatedTable
from tablecam.demo.projected_picture import projected_picture
from tablecam.demo.projector import SimulatedProjector
from tablecam.demo.sprites import Card
from tablecam.rules import shapes
from tablecam.vision.live.builder import TableViewBuilder
from tablecam.vision.projector.aligner import Aligner
from tablecam.vision.sources.frames import Frame

SIZE_MM = (1500, 1000)
FRAME_S = 0.2
FLEET = [
    SimulatedModel(10, 36, 40, (250, 300), 20, 160, 80, "#d8382e"),
    SimulatedModel(11, 36, 100, (380, 760), 200, 120, 70, "#d8382e"),
    SimulatedModel(12, 36, 60, (1200, 700), 100, 200, 90, "#5aa9ff"),
    SimulatedModel(13, 36, 25, (1150, 220), 310, 100, 60, "#5aa9ff", "vehicle"),
    SimulatedModel(14, 36, 0, (760, 480), 75, 60, 60, "#5aa9ff", "figure"),
]
BUSY_DRAWING = [
    shapes.area(shapely.box(0, 0, *SIZE_MM), "good"),
    shapes.lines([[(x, 0), (1500 - x / 2, 1000)] for x in range(0, 1500, 23)], "plain"),
    shapes.lines([[(0, y), (1500, y)] for y in range(0, 1000, 31)], "warn"),
]
"""Lines all over the table, so that they would cross every tag."""


def projector_at(tilt_deg, from_deg, roll_deg=0, **options) -> SimulatedProjector:
    """1.9 m from the table's middle, `tilt_deg` from the vertical, on the side that `from_deg` points to."""
    tilt, bearing = math.radians(tilt_deg), math.radians(from_deg)
    outwards = np.array([math.cos(bearing), math.sin(bearing)]) * math.sin(tilt)
    position = (*(np.divide(SIZE_MM, 2) + 1900 * outwards), 1900 * math.cos(tilt))
    return SimulatedProjector.covering(SIZE_MM, position, roll_deg, **options)


def miss_mm(projector, pixels_from_table, size_mm=SIZE_MM):
    """How far 19 in 20 marks land from their places, over all of the table that the projector reaches."""
    places = np.stack(np.meshgrid(*(np.linspace(0, side, 30) for side in size_mm)), axis=-1).reshape(-1, 2)
    aimed = cv2.perspectiveTransform(places[None], np.array(pixels_from_table))[0]
    is_reached = ((aimed > 0) & (aimed < projector.size_px)).all(axis=1)
    return float(np.percentile(landing_miss_mm(projector, aimed, places)[is_reached], 95))


def landing_miss_mm(projector, pixels, places):
    """How far the light of each pixel lands from its place."""
    needed = projector.pixels_of(places)
    px_per_mm = np.stack([projector.pixels_of(places + step) - needed for step in np.eye(2)], axis=-1)
    return np.linalg.norm(np.linalg.solve(px_per_mm, (pixels - needed)[..., None])[..., 0], axis=1)


def light_on_tags(projector, picture, stands, anchors):
    """The brightest pixel that falls on any tag or its white margin."""
    cards = [(stand.pose.to_world, Card(0, stand.tag_size_mm, stand.tag_height_mm)) for stand in stands]
    cards += [(lambda corner, at=each.at: np.add(at, corner), Card(0, each.size, 0)) for each in anchors]
    on_tags = np.zeros(picture.shape[:2], np.uint8)
    for to_table, card in cards:
        corners = np.array([to_table(corner) for corner in card.outline_mm], float)
        cv2.fillConvexPoly(
            on_tags, np.rint(projector.pixels_of(corners, card.height_mm) - 0.5).astype(int), 1
        )
    return int(picture[on_tags > 0].max())


def faults(table, history):
    """Each tag that was ever lost, invented, or taken to have moved."""
    truth = {stand.tag_id: stand.at_mm for stand in table.stands}
    truth |= {anchor.id: anchor.at for anchor in table.table.anchors}
    found = set()
    for tags in history:
        seen = {tag.id: (tag.x_mm, tag.y_mm) for tag in tags if tag.seen}
        found |= {("lost", tag_id) for tag_id in truth.keys() - seen.keys()}
        found |= {("false", tag.id) for tag in tags if tag.id not in truth}
        found |= {("moved", i) for i in truth.keys() & seen.keys() if math.dist(truth[i], seen[i]) > 2}
    return found


class ProjectedTable:
    def __init__(self, projector, stands=FLEET, surface="space", delay_frames=1, retouch=np.asarray) -> None:
        self.now_s = 0.0
        self.table = SimulatedTable(SIZE_MM, stands, surface, clock_s=lambda: self.now_s)
        self.table.projected = lambda _: (self.projector, self._on_their_way[0])
        self.builder = TableViewBuilder()
        self.builder.set_table(self.table.table)
        self.builder.set_cameras(["camera"])
        self._retouch, self._delay_frames = retouch, delay_frames
        self.switch_on(projector)

    def switch_on(self, projector):
        self.projector, self.aligner = projector, Aligner(projector.size_px)
        self.throw = self.aligner.throw(())
        self.picture = projected_picture(projector.size_px, self.throw)
        self._on_their_way = deque([self.picture], self._delay_frames + 1)
        self.history = []
        """The tags after each frame."""
        self.times_aligned = self.frames_tracked = self.patterns_tracked = 0
        self._patterns = deque([False], self._delay_frames + 1)

    @property
    def is_drawing(self):
        return self.throw.pixels_from_table is not None

    def step(self):
        self.now_s += FRAME_S
        frame = Frame(self._retouch(self.table.render()), self.now_s)
        if self.aligner.lets_through("camera", frame, self.builder.table_view()):
            self.builder.see("camera", frame)
            self.frames_tracked += 1
            self.patterns_tracked += self._patterns[0]
        self.history.append(tags := self.builder.table_view().tags)
        if (throw := self.aligner.throw(tags)) != self.throw:
            self.times_aligned += bool(throw.pixels_from_table) and not self.is_drawing
            self.throw, self.picture = throw, projected_picture(self.projector.size_px, throw, BUSY_DRAWING)
        self._on_their_way.append(self.picture)
        self._patterns.append(bool(self.throw.dots) and not self.is_drawing)

    def run(self, seconds) -> None:
        for _ in range(round(seconds / FRAME_S)):
            self.step()

    def seconds_until(self, condition, most_s=12):
        start_s = self.now_s
        while not condition():
            assert self.now_s - start_s < most_s, self.throw.problem
            self.step()
        return self.now_s - start_s

    def align(self) -> float:
        return self.seconds_until(lambda: self.is_drawing)

    def align_again(self) -> float:
        return self.seconds_until(lambda: not self.is_drawing) + self.align()

    def miss_mm(self) -> float:
        return miss_mm(self.projector, self.throw.pixels_from_table)

    def light_on_tags(self) -> int:
        return light_on_tags(self.projector, self.picture, self.table.stands, self.table.table.anchors)

    def lit_share(self) -> float:
        """Of the table."""
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float) * SIZE_MM
        lit_px = cv2.countNonZero(cv2.cvtColor(self.picture, cv2.COLOR_BGR2GRAY))
        return lit_px / shapely.Polygon(self.projector.pixels_of(corners)).area

    def faults(self) -> set[tuple[str, int]]:
        return faults(self.table, self.history)
