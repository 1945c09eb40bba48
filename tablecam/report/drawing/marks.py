"""What happened, drawn on the map: arrows for moves, beams for shots, and a burst for each loss."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from shapely import LineString
from shapely.ops import substring

from tablecam.geometry.plane import Point, Pose
from tablecam.report.drawing.canvas import FIRE, INK, SPARK, Canvas, Stroke, between, faded, mixed

BURST_RADIUS_EM = 1.15
_LEAST_ARROW_EM = 0.6


@dataclass(frozen=True)
class Shot:
    start: Point | None
    """None for harm that came from nowhere in particular."""
    end: Point
    colour: str
    did_harm: bool


def part_of(path: Sequence[Point], length: float) -> list[Point]:
    """The path as far as that length along it."""
    return [(x, y) for x, y, *_ in substring(LineString(path), 0, max(length, 0)).coords]


def length_of(path: Sequence[Point]) -> float:
    return LineString(path).length


def draw_move(
    canvas: Canvas, path: Sequence[Point], colour: str, *, short_by: float, weight: float = 1
) -> None:
    """An arrow from a ring where it began. It stops `short_by` its end, to leave the unit clear."""
    em, length = canvas.em * weight, length_of(path) - short_by
    if length < _LEAST_ARROW_EM * em:
        return
    head_length = min(0.75 * em, length * 0.8)
    shaft, tip = part_of(path, length - head_length), part_of(path, length)[-1]
    base = shaft[-1]
    pose = Pose(base, math.degrees(math.atan2(tip[1] - base[1], tip[0] - base[0])))
    head = [
        pose.to_world(corner)
        for corner in ((head_length, 0), (-0.1 * em, 0.36 * em), (-0.1 * em, -0.36 * em))
    ]
    canvas.line(shaft, faded(INK, 0.55), 0.34 * em)
    canvas.outline(head, faded(INK, 0.55), 0.14 * em)
    canvas.line(shaft, colour, 0.19 * em)
    canvas.polygon(head, colour)
    canvas.disc(path[0], 0.27 * em, colour)
    canvas.disc(path[0], 0.14 * em, INK)


def draw_flight(canvas: Canvas, path: Sequence[Point], colour: str) -> None:
    """A missile's trail."""
    canvas.dashed(path, faded(mixed(colour, "white", 0.3), 0.7), canvas.em / 12, canvas.em / 8)


def draw_light(canvas: Canvas, shots: Sequence[Shot], losses: Sequence[Point]) -> None:
    """The glow of beams and bursts, which goes under the units."""
    em = canvas.em
    strokes: list[Stroke] = [
        ([shot.start, shot.end], shot.colour, 0.42 * em) for shot in shots if shot.did_harm and shot.start
    ]
    strokes += [([at], FIRE, 2.6 * BURST_RADIUS_EM * em) for at in losses]
    canvas.glow(strokes, blur=0.42 * em)


def draw_shot(canvas: Canvas, shot: Shot) -> None:
    em = canvas.em
    if shot.start and not shot.did_harm:
        canvas.dashed([shot.start, shot.end], faded(mixed(shot.colour, "white", 0.25), 0.75), em / 15, em / 3)
    elif shot.start:
        # It widens towards the target, which shows who fired at whom.
        pose = Pose(
            shot.end, math.degrees(math.atan2(shot.end[1] - shot.start[1], shot.end[0] - shot.start[0]))
        )
        for colour, half_width in ((shot.colour, 0.15 * em), (mixed(shot.colour, "white", 0.85), 0.07 * em)):
            canvas.polygon(
                [shot.start, pose.to_world((0, half_width)), pose.to_world((0, -half_width))], colour
            )


def draw_hit(canvas: Canvas, at: Point) -> None:
    canvas.polygon(_star(at, 0.58 * canvas.em, 8, 0.42), FIRE)
    canvas.polygon(_star(at, 0.38 * canvas.em, 8, 0.42), SPARK)


def draw_loss(canvas: Canvas, at: Point) -> None:
    radius = BURST_RADIUS_EM * canvas.em
    canvas.outline(_star(at, radius, 12, 0.55), faded(INK, 0.5), canvas.em / 12)
    for colour, share in (("#e8402a", 1), ("#ffa52e", 0.74), (SPARK, 0.44)):
        canvas.polygon(_star(at, radius * share, 12, 0.55), colour)


def _star(centre: Point, radius: float, rays: int, waist: float) -> list[Point]:
    """Every other ray is shorter, so that it looks like a blast and not like a badge."""
    reaches = (1, waist, 0.78, waist)
    corners = []
    for number in range(2 * rays):
        rim = Pose(centre, 180 * number / rays + 10).to_world((radius, 0))
        corners.append(between(centre, rim, reaches[number % len(reaches)]))
    return corners
