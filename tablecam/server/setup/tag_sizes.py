"""How small a tag a camera can read across the table, worked out before anything is mounted or printed."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from tablecam.model import Model
from tablecam.printing.tags import black_square_mm
from tablecam.server.setup.length_fields import Typed, Unit, read_mm, show
from tablecam.vision.arrays import Flags, Floats
from tablecam.vision.live.top_down import Bounds

READABLE_SIDE_PX = {"good": 18, "dim": 27}
TAG_STUDS = (3, 4, 5, 6, 8, 10, 12, 16)

_CELLS_ALONG = 36
_HEIGHT_RANGE_MM = (200, 6000)
_SETBACK_RANGE_MM = (0, 6000)
_HEIGHT_STEP_MM = 50


class Plan(Model):
    length: Typed = "6 ft"
    width: Typed = "4 ft"
    place: Literal["overhead", "beside"] = "overhead"
    height: Typed = "1.6 m"
    """Above the table top."""
    setback: Typed = "50 cm"
    """From the middle of a long edge, for a camera beside the table."""
    view_deg: Annotated[float, Field(ge=30, le=140)] = 78
    """Across the diagonal, as makers state it."""
    lines: Literal[480, 720, 1080, 1440, 2160] = 1080
    """The resolution to plan for while no camera is connected."""
    light: Literal["good", "dim"] = "good"


@dataclass(frozen=True)
class TagMap:
    studs: list[list[int | None]]
    """Rows from the far edge to the near one. 0 is out of view; None is too far for any tag."""
    needed_studs: int | None
    summary: str
    cure: str
    camera_at: tuple[float, float]
    """As shares of the table's length and width, from its near left corner."""
    aspect: float


@dataclass(frozen=True)
class _Mount:
    """An ideal camera, aimed so that the near and far edges are equally far from its centre."""

    table: Bounds
    y_mm: float
    height_mm: float
    size_px: tuple[int, int]
    focal_px: float

    def offsets_px(self, points_mm: Floats) -> Floats:
        """From the picture's centre: (N, 2) for points (N, 3)."""
        tilt = sum(math.atan2(y - self.y_mm, self.height_mm) for y in (self.table.y0, self.table.y1)) / 2
        x, y, z = (points_mm - (self.table.x1 / 2, self.y_mm, self.height_mm)).T
        depth = y * math.sin(tilt) - z * math.cos(tilt)
        up = y * math.cos(tilt) + z * math.sin(tilt)
        return np.column_stack([self.focal_px * x / depth, self.focal_px * up / depth])

    def sees(self, points_mm: Floats) -> Flags:
        return np.asarray((np.abs(self.offsets_px(points_mm)) <= np.divide(self.size_px, 2)).all(axis=1))

    def sees_all(self) -> bool:
        _, _, length, width = self.table
        return bool(self.sees(np.array([(0, 0, 0), (length, width, 0)], float)).all())

    def px_per_mm(self, points_mm: Floats) -> Floats:
        """In the direction that is foreshortened most, since a stand may face any way."""
        steps = [self.offsets_px(points_mm + step) - self.offsets_px(points_mm) for step in np.eye(3)[:2]]
        return np.linalg.svd(np.stack(steps, axis=-1), compute_uv=False)[:, -1]


def map_tags(plan: Plan, unit: Unit, size_px: tuple[int, int] | None = None) -> TagMap:
    """`size_px` is the real camera's resolution, if there is one."""
    mount = _mount(plan, unit, size_px or (plan.lines * 16 // 9 if plan.lines > 480 else 640, plan.lines))
    _, _, length, width = mount.table
    rows = max(1, round(_CELLS_ALONG * width / length))
    points = mount.table.mesh(_CELLS_ALONG, rows)
    least_sides_mm = READABLE_SIDE_PX[plan.light] / mount.px_per_mm(points)
    studs = [
        next((size for size in TAG_STUDS if black_square_mm(size) >= side_mm), None) if seen else 0
        for side_mm, seen in zip(least_sides_mm, mount.sees(points), strict=True)
    ]
    needed = None if None in studs else max(filter(None, studs), default=None)
    return TagMap(
        studs=[studs[start : start + _CELLS_ALONG] for start in range(0, len(studs), _CELLS_ALONG)],
        needed_studs=needed,
        summary=_summary(needed, mount.sees_all()),
        cure=_cure(mount, needed, unit),
        camera_at=(0.5, mount.y_mm / width),
        aspect=length / width,
    )


def _mount(plan: Plan, unit: Unit, size_px: tuple[int, int]) -> _Mount:
    sides = [read_mm(plan.length, unit, "Table length"), read_mm(plan.width, unit, "Table width")]
    width, length = sorted(sides)
    beside = plan.place == "beside"
    return _Mount(
        table=Bounds(0, 0, length, width),
        y_mm=-read_mm(plan.setback, unit, "From the edge", _SETBACK_RANGE_MM) if beside else width / 2,
        height_mm=read_mm(plan.height, unit, "Height above the table", _HEIGHT_RANGE_MM),
        size_px=(max(size_px), min(size_px)),
        focal_px=math.hypot(*size_px) / 2 / math.tan(math.radians(plan.view_deg) / 2),
    )


def _summary(needed: int | None, sees_all: bool) -> str:
    if needed is None:
        return "Part of the table is too far away for any tag."
    where = "all over the table" if sees_all else "wherever the camera sees"
    return f"Tags of {needed} studs can be read {where}."


def _cure(mount: _Mount, needed: int | None, unit: Unit) -> str:
    if not mount.sees_all():
        heights_mm = range(*_HEIGHT_RANGE_MM, _HEIGHT_STEP_MM)
        enough = [h for h in heights_mm if h > mount.height_mm and replace(mount, height_mm=h).sees_all()]
        fix = f"Raise it to {show(enough[0], unit)}" if enough else "Use a wider lens or a smaller table"
        return f"The camera misses part of the table. {fix}."
    if needed is None or needed > 8:
        return "For smaller tags, bring the camera nearer or overhead, add light, or use more pixels."
    return ""
