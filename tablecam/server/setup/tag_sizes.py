"""How small a tag can be read across the table, and where none can: for planned cameras and real ones."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from tablecam.geometry.plane import Point
from tablecam.model import Model
from tablecam.printing.tags import black_square_mm
from tablecam.server.setup.length_fields import Typed, Unit, read_mm, show
from tablecam.vision.arrays import Floats
from tablecam.vision.camera import Camera
from tablecam.vision.live.top_down import Bounds, pixels_in_view
from tablecam.vision.table import Table

READABLE_SIDE_PX = {"good": 18, "dim": 27}
TAG_STUDS = (3, 4, 5, 6, 8, 10, 12, 16)

_CELLS_ALONG = 36
_HEIGHT_RANGE_MM = (200, 6000)
_SETBACK_RANGE_MM = (0, 6000)
_HEIGHT_STEP_MM = 50
_LARGEST_HANDY_STUDS = 8


class Plan(Model):
    length: Typed = "6 ft"
    width: Typed = "4 ft"
    place: Literal["overhead", "beside", "both-sides"] = "overhead"
    cameras: Annotated[int, Field(ge=1, le=4)] = 1
    """Spread evenly along the table."""
    height: Typed = "1.6 m"
    """Above the table top."""
    setback: Typed = "50 cm"
    """From a long edge, for a camera beside the table."""
    view_deg: Annotated[float, Field(ge=30, le=140)] = 78
    """Across the diagonal, as makers state it."""
    lines: Literal[480, 720, 1080, 1440, 2160] = 1080
    """The resolution to plan for while no camera is connected."""
    light: Literal["good", "dim"] = "good"


@dataclass(frozen=True)
class TagMap:
    studs: list[list[int | None]]
    """Rows from the far edge to the near one. 0 is seen by no camera; None is too far for any tag."""
    needed_studs: int | None
    unseen_share: float
    summary: str
    cure: str
    cameras_at: list[Point]
    """As shares of the table's length and width, from its near left corner."""
    aspect: float


class _View(NamedTuple):
    pixels_of: Callable[[Floats], Floats]
    """From points (N, 3) to pixels (N, 2), which may be NaN."""
    size_px: tuple[int, int]
    at_mm: Point
    readable_side_px: float

    def least_sides_mm(self, points_mm: Floats) -> Floats:
        """Of a tag that is turned the worst way; infinite out of view."""
        pixels = self.pixels_of(points_mm)
        steps = np.stack([self.pixels_of(points_mm + step) - pixels for step in np.eye(3)[:2]], axis=-1)
        px_per_mm = np.linalg.svd(np.nan_to_num(steps), compute_uv=False)[:, -1]
        is_seen = ((pixels >= 0) & (pixels <= self.size_px)).all(axis=1) & (px_per_mm > 0)
        return np.where(is_seen, self.readable_side_px / np.maximum(px_per_mm, 1e-9), np.inf)


def map_tags(plan: Plan, unit: Unit, size_px: tuple[int, int] | None = None) -> TagMap:
    """`size_px` is the real camera's resolution, if there is one."""
    width, length = sorted(
        [read_mm(plan.length, unit, "Table length"), read_mm(plan.width, unit, "Table width")]
    )
    table, height_mm = (
        Bounds(0, 0, length, width),
        read_mm(plan.height, unit, "Height above the table", _HEIGHT_RANGE_MM),
    )
    size_px = size_px or (plan.lines * 16 // 9 if plan.lines > 480 else 640, plan.lines)
    views_at = partial(_planned_views, plan, _planned_places(plan, unit, table), width, size_px)
    tag_map = _map(table, views_at(height_mm))
    if not tag_map.unseen_share:
        return tag_map
    higher_mm = (mm for mm in range(*_HEIGHT_RANGE_MM, _HEIGHT_STEP_MM) if mm > height_mm)
    enough_mm = next(
        (mm for mm in higher_mm if np.isfinite(_least_sides_mm(table, views_at(mm))).all()), None
    )
    them = "it" if plan.cameras == 1 else "them"
    cure = f"Raise {them} to {show(enough_mm, unit)}, or add a camera." if enough_mm else tag_map.cure
    return replace(tag_map, cure=cure)


def map_coverage(table: Table, cameras: Sequence[tuple[Camera, bool]]) -> TagMap:
    """Between the anchors, for cameras that are placed, each with whether its picture is dim."""
    places = np.array([anchor.at for anchor in table.anchors])
    views = [
        _View(
            partial(pixels_in_view, camera),
            camera.size,
            camera.position_mm[:2],
            READABLE_SIDE_PX["dim" if is_dim else "good"],
        )
        for camera, is_dim in cameras
    ]
    return _map(Bounds(*places.min(axis=0).tolist(), *places.max(axis=0).tolist()), views)


def _least_sides_mm(table: Bounds, views: Sequence[_View]) -> Floats:
    """(rows, columns): for each cell of the table, by the camera that sees it best."""
    rows = round(_CELLS_ALONG * (table.y1 - table.y0) / (table.x1 - table.x0))
    points = table.mesh(_CELLS_ALONG, min(max(rows, 1), 2 * _CELLS_ALONG))
    least: Floats = np.min([view.least_sides_mm(points) for view in views], axis=0)
    return least.reshape(-1, _CELLS_ALONG)


def _map(table: Bounds, views: Sequence[_View]) -> TagMap:
    sides_mm = _least_sides_mm(table, views)
    studs = [[_studs_for(side_mm) for side_mm in row] for row in sides_mm.tolist()]
    sizes = {size for row in studs for size in row}
    needed = None if None in sizes else max(filter(None, sizes), default=None)
    unseen_share = float(np.isinf(sides_mm).mean())
    length, width = table.x1 - table.x0, table.y1 - table.y0
    return TagMap(
        studs=studs,
        needed_studs=needed,
        unseen_share=unseen_share,
        summary=_summary(needed, unseen_share),
        cure=_cure(needed, unseen_share),
        cameras_at=[
            ((view.at_mm[0] - table.x0) / length, (view.at_mm[1] - table.y0) / width) for view in views
        ],
        aspect=length / width,
    )


def _studs_for(side_mm: float) -> int | None:
    if math.isinf(side_mm):
        return 0
    return next((size for size in TAG_STUDS if black_square_mm(size) >= side_mm), None)


def _planned_places(plan: Plan, unit: Unit, table: Bounds) -> list[Point]:
    rows = [(table.y1 / 2, plan.cameras)]
    if plan.place != "overhead":
        setback_mm = read_mm(plan.setback, unit, "From the edge", _SETBACK_RANGE_MM)
        across = plan.cameras // 2 if plan.place == "both-sides" else 0
        rows = [(-setback_mm, plan.cameras - across), (table.y1 + setback_mm, across)]
    return [((number + 0.5) / count * table.x1, y_mm) for y_mm, count in rows for number in range(count)]


def _planned_views(
    plan: Plan, places: list[Point], width_mm: float, size_px: tuple[int, int], height_mm: float
) -> list[_View]:
    """Ideal cameras, each tilted so that the near and far edges are equally far from its picture's centre."""
    size_px = (max(size_px), min(size_px))
    focal_px = math.hypot(*size_px) / 2 / math.tan(math.radians(plan.view_deg) / 2)

    def pixels_of(place: Point, points_mm: Floats) -> Floats:
        tilt = sum(math.atan2(edge_mm - place[1], height_mm) for edge_mm in (0, width_mm)) / 2
        x, y, z = (points_mm - (*place, height_mm)).T
        depth = y * math.sin(tilt) - z * math.cos(tilt)
        up = y * math.cos(tilt) + z * math.sin(tilt)
        pixels: Floats = focal_px * np.column_stack([x / depth, up / depth]) + np.divide(size_px, 2)
        return pixels

    return [
        _View(partial(pixels_of, place), size_px, place, READABLE_SIDE_PX[plan.light]) for place in places
    ]


def _summary(needed: int | None, unseen_share: float) -> str:
    unseen = f"No camera sees {max(unseen_share, 0.01):.0%} of the table. " if unseen_share else ""
    if needed is None:
        return f"{unseen}Part of the table is too far away for any tag."
    return f"{unseen}Tags of {needed} studs can be read {'on the rest' if unseen else 'all over the table'}."


def _cure(needed: int | None, unseen_share: float) -> str:
    if unseen_share:
        return "Raise or turn a camera, or add one."
    if needed is None or needed > _LARGEST_HANDY_STUDS:
        return "For smaller tags, bring a camera nearer or overhead, or add light or another camera."
    return ""
