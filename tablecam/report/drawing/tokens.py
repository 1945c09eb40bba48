"""A unit on a report's map: a little model, or a mere ring where the photo shows the real one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from tablecam.geometry.plane import Point, Pose
from tablecam.play.view import UnitView
from tablecam.report.drawing.canvas import INK, PAPER, Box, Canvas, Colour, faded, mixed

_LEAST_LENGTH_EM = {"missile": 0.7, "figure": 1.05}
_USUAL_LEAST_LENGTH_EM = 1.5
_LEAST_WIDTH_SHARES = {"missile": 0.35, "ship": 0.55, "vehicle": 0.6}
_LARGE_EM = 4
_RINGED_BELOW_EM = 1.8
_LEAST_STUD_EM = 0.1
_WRECK, _ROCK = "#4a5160", "#6d6a6b"

# Outlines run from -1 to 1 along the model and across it. These are left halves, from bow to stern.
_HULL = (
    (1, 0),
    (0.8, 0.2),
    (0.25, 0.42),
    (-0.1, 0.48),
    (-0.55, 1),
    (-0.9, 1),
    (-0.75, 0.42),
    (-1, 0.34),
    (-1, 0),
)
_CANOPY = ((0.62, 0), (0.42, 0.14), (0.1, 0.17), (0.04, 0))
_ENGINE = ((-0.88, 0), (-0.88, 0.24), (-1.04, 0.2), (-1.04, 0))
_DART = ((1, 0), (0.5, 0.6), (-0.6, 0.6), (-1, 1), (-1, 0))
_CHASSIS = ((1, 0), (1, 0.7), (0.8, 1), (-1, 1), (-1, 0))
_TURRET = ((0.95, 0), (0.95, 0.12), (0.25, 0.12), (0.2, 0.55), (-0.5, 0.55), (-0.5, 0))
_STUDS = tuple((x, y) for x in (-0.14, -0.3, -0.46, -0.62) for y in (-0.2, 0.2))
_CIRCLE = tuple((math.cos(math.tau * step / 32), math.sin(math.tau * step / 32)) for step in range(32))


@dataclass(frozen=True)
class Token:
    unit: UnitView
    pose_px: Pose
    """With y down the picture, so headings turn clockwise."""
    half_size_px: Point
    em: float

    @classmethod
    def of(cls, unit: UnitView, pose_px: Pose, px_per_unit: float, em: float) -> "Token":
        length = max(unit.length * px_per_unit, _LEAST_LENGTH_EM.get(unit.model, _USUAL_LEAST_LENGTH_EM) * em)
        is_to_scale = unit.width * px_per_unit > em
        width = unit.width * px_per_unit if is_to_scale else length * _LEAST_WIDTH_SHARES.get(unit.model, 1)
        return cls(unit, pose_px, (length / 2, width / 2), em)

    @property
    def box(self) -> Box:
        """What its name keeps clear of. On a large ship that is only the middle, or the name would stray."""
        is_large = self.half_size_px[0] > _LARGE_EM * self.em
        half_width = self.half_size_px[1]
        outline = [(x * half_width / self.half_size_px[0], y) for x, y in _CIRCLE] if is_large else _CIRCLE
        xs, ys = zip(*self._placed(outline, 0.8 if is_large else 1), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def draw_ring(self, canvas: Canvas) -> None:
        """Around a model that the photo shows, if it is small enough to be missed."""
        radius = max(self.half_size_px)
        if self.unit.side and not self.unit.is_out and radius < _RINGED_BELOW_EM * self.em:
            centre = Pose(self.pose_px.at, 0)
            ring = [centre.to_world((1.2 * radius * x, 1.2 * radius * y)) for x, y in _CIRCLE]
            canvas.outline(ring, faded(INK, 0.6), self.em / 5)
            canvas.outline(ring, self.unit.colour, self.em / 10)

    def draw_ghost(self, canvas: Canvas, opacity: float) -> None:
        corners = self._placed(_whole(_HULL) if self.unit.model == "ship" else _CIRCLE)
        canvas.polygon(corners, faded(self.unit.colour, opacity / 3))
        canvas.outline(corners, faded(self.unit.colour, opacity), canvas.em / 20)

    def draw_model(self, canvas: Canvas) -> None:
        colour = mixed(self.unit.colour, _WRECK, 0.8) if self.unit.is_out else self.unit.colour
        match "figure" if self.unit.base == "round" else self.unit.model:
            case "rock":
                self._draw_rock(canvas)
            case "figure":
                self._draw_body(canvas, _CIRCLE, colour)
                canvas.polygon(
                    self._placed(((0.95, 0), (0.35, 0.42), (0.35, -0.42))), mixed(colour, INK, 0.55)
                )
                canvas.polygon(self._placed(_CIRCLE, 0.42), mixed(colour, PAPER, 0.6))
            case "station":
                self._draw_body(canvas, _CIRCLE[2::4], colour)
                canvas.polygon(self._placed(_CIRCLE[2::4], 0.68), mixed(colour, INK, 0.65))
                for spoke in (((0.8, 0), (-0.8, 0)), ((0, 0.8), (0, -0.8))):
                    canvas.line(self._placed(spoke), colour, min(self.half_size_px) / 5)
                canvas.polygon(self._placed(_CIRCLE, 0.28), mixed(colour, PAPER, 0.5))
            case "vehicle":
                self._draw_halves(canvas, _CHASSIS, colour)
                canvas.polygon(self._placed(_whole(_TURRET)), mixed(colour, INK, 0.55))
            case "missile":
                self._draw_body(canvas, _whole(_DART), mixed(colour, PAPER, 0.4))
            case _:
                self._draw_halves(canvas, _HULL, colour)
                self._draw_studs(canvas, colour)
                canvas.polygon(self._placed(_whole(_CANOPY)), mixed(colour, INK, 0.75))
                if not self.unit.is_out:
                    canvas.polygon(self._placed(_whole(_ENGINE)), mixed(colour, "white", 0.8))

    def _draw_body(self, canvas: Canvas, outline: Sequence[Point], colour: Colour) -> None:
        corners = self._placed(outline)
        canvas.outline(corners, INK, canvas.em / 7)
        canvas.polygon(corners, colour)

    def _draw_halves(self, canvas: Canvas, half: Sequence[Point], colour: Colour) -> None:
        """One side is in shade, which gives it a ridge."""
        self._draw_body(canvas, _whole(half), colour)
        canvas.polygon(self._placed(half), mixed(colour, INK, 0.25))

    def _draw_studs(self, canvas: Canvas, colour: Colour) -> None:
        radius = min(0.1 * self.half_size_px[1], 0.045 * self.half_size_px[0])
        for x, y in self._placed(_STUDS) if radius > _LEAST_STUD_EM * self.em else ():
            canvas.disc((x + radius / 4, y + radius / 4), radius, mixed(colour, INK, 0.45))
            canvas.disc((x, y), radius, mixed(colour, PAPER, 0.15))

    def _draw_rock(self, canvas: Canvas) -> None:
        random = Random(self.unit.id)
        lumps = [(x * (reach := random.uniform(0.8, 1.05)), y * reach) for x, y in _CIRCLE[::3]]
        self._draw_body(canvas, lumps, _ROCK)
        for x, y, size in ((0.3, 0.25, 0.24), (-0.35, -0.1, 0.17), (0.1, -0.45, 0.12)):
            crater = [(x + size * dx, y + size * dy) for dx, dy in _CIRCLE]
            canvas.polygon(self._placed(crater), mixed(_ROCK, INK, 0.3))

    def _placed(self, outline: Sequence[Point], scale: float = 1) -> list[Point]:
        half_length, half_width = self.half_size_px
        return [self.pose_px.to_world((x * half_length * scale, y * half_width * scale)) for x, y in outline]


def _whole(half: Sequence[Point]) -> list[Point]:
    return [*half, *((x, -y) for x, y in reversed(half[1:-1]))]
