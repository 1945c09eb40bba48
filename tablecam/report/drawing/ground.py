"""What lies under the units: the camera's photo or a drawn table, then the game's own grid and areas."""

import io
import math
from collections.abc import Iterable, Sequence
from random import Random

import shapely
from PIL import Image, ImageDraw, ImageEnhance

from tablecam.geometry.lengths import STUD_MM
from tablecam.geometry.plane import Point, Pose
from tablecam.play.pictures import WholePicture
from tablecam.report.drawing.canvas import INK, MUTED, OVERSAMPLING, PAPER, Canvas, Colour, faded, mixed
from tablecam.report.drawing.framing import Bounds, Frame
from tablecam.rules.colours import side_colours
from tablecam.rules.shapes import Shape
from tablecam.rules.state import AnyState

_SURFACE_COLOURS = {"space": "#0a0f1f", "hex": "#0b1322", "plates": "#2b4234", "wood": "#38322b"}
_NEBULA_COLOURS = ("#1f1c52", "#0c3148", "#2e1840", "#122655")
_TONES = {"faint": MUTED, "info": "#7cc4ff", "good": "#5fe08d", "warn": "#ffc04d", "bad": "#ff8a80"}
_PHOTO_BRIGHTNESS = 0.86
"""A little dimmed, so that the marks stand out."""
_STARS = 700
_LEAST_STUD_PX = 5


def photographed(picture: WholePicture, frame: Frame, em: float) -> Canvas:
    assert picture.facts.bounds_mm
    with Image.open(io.BytesIO(picture.jpeg), formats=["JPEG"]) as file:
        photo = ImageEnhance.Brightness(file.convert("RGB")).enhance(_PHOTO_BRIGHTNESS)
    canvas = Canvas.blank(frame.size_px, INK, em)
    left, top, right, bottom = (edge * OVERSAMPLING for edge in frame.box(picture.facts.bounds_mm))
    width, height = canvas.image.size
    x0, y0, x1, y1 = (
        math.ceil(max(left, 0)),
        math.ceil(max(top, 0)),
        int(min(right, width)),
        int(min(bottom, height)),
    )
    if x1 > x0 and y1 > y0:
        across, down = photo.width / (right - left), photo.height / (bottom - top)
        seen = (
            (x0 - left) * across,
            (y0 - top) * down,
            min((x1 - left) * across, photo.width),
            min((y1 - top) * down, photo.height),
        )
        canvas.image.paste(photo.resize((x1 - x0, y1 - y0), Image.Resampling.BICUBIC, seen), (x0, y0))
    return canvas


def drawn(surface: str, table_mm: Bounds, frame: Frame, em: float) -> Canvas:
    colour = _SURFACE_COLOURS.get(surface, _SURFACE_COLOURS["wood"])
    left, top, right, bottom = box = frame.box(table_mm)
    if surface in ("space", "hex"):
        canvas = _sky(colour, frame, table_mm, em)
    else:
        canvas = Canvas.blank(frame.size_px, INK, em)
        canvas.plate(box, colour)
    if surface == "plates":
        _draw_studs(canvas, frame, table_mm, mixed(colour, "white", 0.06))
    canvas.outline([(left, top), (right, top), (right, bottom), (left, bottom)], faded(MUTED, 0.3), em / 16)
    return canvas


def draw_shapes(canvas: Canvas, frame: Frame, state: AnyState, shapes: Iterable[Shape]) -> None:
    """Dashed lines, arrows and outlines are advice for the next move, so a report leaves them out."""
    colours = side_colours(state)
    for shape in shapes:
        if shape.dashed or shape.kind in ("arrow", "outline"):
            continue
        colour = colours.get(shape.side) or _TONES.get(shape.tone, PAPER)
        paths = [
            [frame.pixel(state.table_from_game(Pose(point, 0)).at) for point in path]
            for path in shape.paths
            if path
        ]
        if shape.kind == "area":
            _fill(canvas, paths, faded(colour, 0.16))
        for path in paths if shape.kind != "label" else ():
            opacity = 0.2 if shape.tone == "faint" else 0.45
            canvas.line(
                path if shape.kind == "line" else [*path, path[0]], faded(colour, opacity), canvas.em / 22
            )
        if shape.label and paths and shape.kind in ("label", "area"):
            middle = shapely.MultiPoint(paths[0]).envelope.centroid
            canvas.text((middle.x, middle.y), shape.label, mixed(colour, INK, 0.3), 0.65, "mm")


def _fill(canvas: Canvas, rings: Sequence[Sequence[Point]], colour: Colour) -> None:
    """Pillow knows no holes, so a ring with holes is joined to each of them by a cut of no width."""
    polygons = [shapely.Polygon(ring) for ring in rings if len(ring) > 2]
    for outer in polygons:
        if not any(other is not outer and other.contains(outer) for other in polygons):
            corners = list(outer.exterior.coords)
            for hole in (other for other in polygons if other is not outer and outer.contains(other)):
                corners += [*hole.exterior.coords, corners[0]]
            canvas.polygon([(x, y) for x, y, *_ in corners], colour)


def _sky(colour: Colour, frame: Frame, table_mm: Bounds, em: float) -> Canvas:
    """The same stars in the same places in every picture, so that they serve as landmarks."""
    random = Random(0)
    left, bottom, right, top = table_mm
    width_mm, depth_mm = right - left, top - bottom

    def anywhere(overhang: float) -> Point:
        shares = (random.uniform(-overhang, 1 + overhang) for _ in range(2))
        return frame.pixel((left + next(shares) * width_mm, bottom + next(shares) * depth_mm))

    cloud_px = min(width_mm * frame.px_per_mm, 2 * frame.width_px) / 3
    clouds = [([anywhere(0)], tint, cloud_px * random.uniform(0.7, 1.3)) for tint in _NEBULA_COLOURS * 2]
    canvas = Canvas.cloudy(frame.size_px, colour, clouds, cloud_px / 3, em)
    for _ in range(_STARS):
        brightness = random.random() ** 3
        canvas.disc(
            anywhere(0.3), canvas.em * (0.025 + 0.04 * brightness), faded(PAPER, 0.2 + 0.6 * brightness)
        )
    return canvas


def _draw_studs(canvas: Canvas, frame: Frame, table_mm: Bounds, colour: Colour) -> None:
    pitch_px = STUD_MM * frame.px_per_mm
    if pitch_px < _LEAST_STUD_PX:
        return
    left, top, right, bottom = frame.box(table_mm)

    def centres(first: float, last: float, extent: float) -> list[float]:
        numbers = range(max(0, int(-first / pitch_px)), round((min(last, extent) - first) / pitch_px))
        return [first + (number + 0.5) * pitch_px for number in numbers]

    # One row is drawn, and stamped down the table.
    radius = 0.3 * pitch_px * OVERSAMPLING
    row = Image.new("1", (canvas.image.width, math.ceil(2 * radius) + 1))
    for x in centres(left, right, canvas.width):
        ImageDraw.Draw(row).ellipse((x * OVERSAMPLING - radius, 0, x * OVERSAMPLING + radius, 2 * radius), 1)
    for y in centres(top, bottom, canvas.height):
        canvas.image.paste(colour, (0, round(y * OVERSAMPLING - radius)), row)
