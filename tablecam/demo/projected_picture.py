"""The picture of a simulated projector, which has no browser to draw it: the same shapes, without words."""

from collections.abc import Iterable, Mapping, Sequence

import cv2
import numpy as np

from tablecam.demo.bricks import Colour, colour_of
from tablecam.geometry.plane import Point
from tablecam.rules.shapes import Shape
from tablecam.vision.arrays import Floats, Picture, as_pairs, as_points, through
from tablecam.vision.projector.throw import Dot, Throw

_COLOUR_OF_TONE = {
    "plain": "#eef1f6",
    "faint": "#6a7280",
    "info": "#7cc4ff",
    "good": "#5fe08d",
    "warn": "#ffc04d",
    "bad": "#ff8a80",
}
_FILL_SHARE = 0.42
_LINE_PX = 3
_FRACTION_BITS = 4
_FURTHEST_PX = 1e5


def projected_picture(
    size_px: tuple[int, int],
    throw: Throw,
    shapes: Sequence[Shape] = (),
    table_from_game: Floats | None = None,
    side_colours: Mapping[str, str] | None = None,
) -> Picture:
    """`shapes` are in millimetres, unless a (3, 3) `table_from_game` is given."""
    picture = np.zeros((*size_px[::-1], 3), np.uint8)
    if throw.pixels_from_table is not None:
        to_pixels = np.array(throw.pixels_from_table) @ (
            np.eye(3) if table_from_game is None else table_from_game
        )
        for shape in sorted(shapes, key=lambda shape: shape.kind != "area"):
            colour = (side_colours or {}).get(shape.side) or _COLOUR_OF_TONE[shape.tone]
            _draw(picture, shape, to_pixels, colour_of(colour))
    for shade in throw.shades:
        cv2.fillConvexPoly(picture, _fixed_point(np.array(shade)), (0, 0, 0), shift=_FRACTION_BITS)
    _draw_dots(picture, throw.dark_dots, 0)
    _draw_dots(picture, throw.dots, 255)
    return picture


def _draw(picture: Picture, shape: Shape, to_pixels: Floats, colour: Colour) -> None:
    paths = [_fixed_point(pixels) for path in shape.paths if len(pixels := _ahead(path, to_pixels)) > 1]
    if shape.kind == "area" and paths:
        cv2.fillPoly(picture, paths, np.multiply(colour, _FILL_SHARE).tolist(), shift=_FRACTION_BITS)
    is_closed = shape.kind in ("area", "outline")
    cv2.polylines(picture, paths, is_closed, colour, _LINE_PX, cv2.LINE_AA, _FRACTION_BITS)


def _ahead(path: Sequence[Point], to_pixels: Floats) -> Floats:
    """The pixels of those points that are not behind the projector."""
    points = np.reshape(path, (-1, 2))
    return as_pairs(through(to_pixels, as_points(points[points @ to_pixels[2, :2] + to_pixels[2, 2] > 0])))


def _draw_dots(picture: Picture, dots: Iterable[Dot], level: int) -> None:
    for x, y, radius in dots:
        centre, radius = _fixed_point(np.array([x, y])).tolist(), round(radius * 2**_FRACTION_BITS)
        cv2.circle(picture, centre, radius, (level,) * 3, cv2.FILLED, cv2.LINE_AA, _FRACTION_BITS)


def _fixed_point(pixels: Floats) -> Picture:
    """OpenCV counts from the middle of the first pixel, and a projector from its corner."""
    return np.asarray(
        np.rint(np.clip(pixels - 0.5, -_FURTHEST_PX, _FURTHEST_PX) * 2**_FRACTION_BITS), np.int32
    )
