"""One small table as several cameras see it: from overhead, from the side, and in two overlapping halves."""

import math
from dataclasses import replace

from tests.vision.scenes import Tag, Viewpoint, usual_scene

_USUAL = usual_scene()
OVERHEAD = replace(_USUAL, anchors=tuple(replace(anchor, size_mm=80.0) for anchor in _USUAL.anchors))
FROM_THE_SIDE = replace(OVERHEAD, view=Viewpoint((380, -420, 720), (400, 190), (1280, 960), 1050.0))
WITH_SPARES = replace(
    OVERHEAD, anchors=(*OVERHEAD.anchors, Tag(4, 400, -20, 30, 80), Tag(5, 400, 450, 0, 80))
)
LEFT = replace(WITH_SPARES, view=Viewpoint((150, 200, 720), (170, 210), (760, 640)))
RIGHT = replace(WITH_SPARES, view=Viewpoint((660, 230, 720), (630, 210), (760, 640)))
ONLY_LEFT, ONLY_RIGHT, IN_BOTH = 14, 17, 15
"""Ids of stands."""


def worst_miss_mm(tags, scene=OVERHEAD):
    """Over all the scene's stands, each of which must be there."""
    places = {tag.id: (tag.x_mm, tag.y_mm) for tag in tags}
    return max(math.dist(places.get(tag.id, (math.inf, 0)), (tag.x_mm, tag.y_mm)) for tag in scene.stands)
