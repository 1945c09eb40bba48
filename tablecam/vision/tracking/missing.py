"""Looking for the listed tags that are not in view, a step at a time, wherever the picture has changed."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, product
from types import MappingProxyType

import numpy as np

from tablecam.vision.arrays import Floats, Picture, as_points
from tablecam.vision.camera import Camera
from tablecam.vision.detection import Detection
from tablecam.vision.detection.guided import GuidedSearch, MissingTag, find_missing
from tablecam.vision.detection.plan_view import Area
from tablecam.vision.detection.result import Box
from tablecam.vision.table import Table
from tablecam.vision.tracking.changes import Changes

_SETTLING_S = 0.4  # a hand that is only passing is not worth a search
_BUSY_STEP_S = 0.5
_FRAME_S, _MOST_STEPS = 1 / 30, 8  # a camera that sends few frames gets more steps in each
_TILES_ACROSS = 4
_NEW_PLACE_MM = 10.0
_BEYOND_ANCHORS = 0.08  # of the diagonal between them: stands are also put on the table's rim
_ANCHOR_WITHIN_SIDES = 0.5

Elsewhere = Mapping[int, tuple[complex, float]]
"""By id: where other cameras put a resting tag, as x + iy, and how far off that may be, in millimetres."""
NOWHERE: Elsewhere = MappingProxyType({})


def missing_from(table: Table, seen_ids: Collection[int]) -> list[MissingTag]:
    """The anchors and the stands of known size, other than `seen_ids`. A height of zero may be untyped."""
    anchors = [
        MissingTag(a.id, a.size * table.print_scale, 0.0, complex(*a.at), _ANCHOR_WITHIN_SIDES * a.size)
        for a in table.anchors
    ]
    stands = [
        MissingTag(tag.id, tag.size * table.print_scale, tag.height or None) for tag in table.tags if tag.size
    ]
    return [tag for tag in anchors + stands if tag.id not in seen_ids]


def search_table(
    picture: Picture, camera: Camera, table: Table, known: Sequence[Detection], box: Box | None = None
) -> GuidedSearch:
    """A search for all that `table` lists and `known` lacks."""
    places = as_points([anchor.at for anchor in table.anchors])
    least, greatest = Area.around(places)
    area = Area.around(places, _BEYOND_ANCHORS * abs(greatest - least))
    sure = [tag for tag in known if not tag.doubtful]
    missing = missing_from(table, {tag.id for tag in sure})
    return GuidedSearch(picture, camera, missing, table.dictionary, known=sure, table_area=area, box=box)


class MissingTags:
    def __init__(self, picture: Picture, camera: Camera, table: Table, time_s: float) -> None:
        self.camera, self.table = camera, table
        self._changes = Changes(picture)
        self._boxes: list[Box] = []
        self._search: GuidedSearch | None = None
        self._stepped_s = self._compared_s = time_s
        self._looked_at_mm: dict[int, complex] = {}

    def start_over(self, picture: Picture, time_s: float, margin_px: float) -> None:
        """Have the whole picture searched, once it has had time to settle."""
        self._changes, self._search = Changes(picture), None
        self._boxes = _tiles((0, 0, picture.shape[1], picture.shape[0]), picture, margin_px)
        self._stepped_s = self._compared_s = time_s + _SETTLING_S

    def look_where_told(
        self, picture: Picture, elsewhere: Elsewhere, known: Sequence[Detection]
    ) -> list[Detection]:
        """Search at once, but only once, at each place that another camera gives for a missing tag."""
        sure = [tag for tag in known if not tag.doubtful]
        news = elsewhere.keys() - {tag.id for tag in sure}
        news = {i for i in news if abs(elsewhere[i][0] - self._looked_at_mm.get(i, math.inf)) > _NEW_PLACE_MM}
        if not news:
            return []
        self._looked_at_mm.update({tag_id: elsewhere[tag_id][0] for tag_id in news})
        placed = [
            replace(tag, near_mm=elsewhere[tag.id][0], within_mm=elsewhere[tag.id][1])
            for tag in missing_from(self.table, self.table.ids - news)
        ]
        return find_missing(picture, self.camera, placed, self.table.dictionary, sure)

    def is_due(self, time_s: float, *, is_busy: bool) -> bool:
        """While something moves, following it comes first, and most missing tags are only under a hand."""
        if self._search or self._boxes:
            return time_s - self._stepped_s > (_BUSY_STEP_S if is_busy else 0)
        return time_s - self._compared_s >= _SETTLING_S

    def advance(
        self,
        picture: Picture,
        time_s: float,
        known: Sequence[Detection],
        *,
        frame_s: float,
        margin_px: float,
        sway: Floats | None,
    ) -> list[Detection]:
        """Do a frame's share of the work. What it finds may be from a few frames ago."""
        steps = min(max(round(frame_s / _FRAME_S), 1), _MOST_STEPS)
        self._stepped_s = time_s
        if not missing_from(self.table, {tag.id for tag in known if not tag.doubtful}):
            self._search, self._boxes, self._compared_s = None, [], time_s
            return []
        if not (self._search or self._boxes):
            self._compared_s = time_s
            self._changes.see(picture, sway)
            for box in self._changes.take_boxes(margin_px, settled_only=True):
                self._boxes += _tiles(box, picture, margin_px)
            return []
        found = []
        for _ in range(steps):
            if self._search is None and self._boxes:
                self._search = search_table(picture, self.camera, self.table, known, self._boxes.pop())
            if self._search and not self._search.step():
                found += self._search.found
                self._search = None
        return found


def _tiles(box: Box, picture: Picture, margin_px: float) -> list[Box]:
    """`box` in overlapping parts that are each quick to search."""
    longest_px = max(picture.shape[:2]) / _TILES_ACROSS

    def spans(start: int, end: int) -> list[tuple[int, int]]:
        edges = np.linspace(start, end, math.ceil((end - start) / longest_px) + 1)
        return [(int(max(a - margin_px, start)), int(min(b + margin_px, end))) for a, b in pairwise(edges)]

    left, top, right, bottom = box
    return [
        (x, y, x_end, y_end) for (x, x_end), (y, y_end) in product(spans(left, right), spans(top, bottom))
    ]
