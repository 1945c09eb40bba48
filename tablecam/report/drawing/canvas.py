"""Smooth drawing with Pillow, which has none of its own: everything is drawn large and then reduced."""

import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

import fontpkg  # type: ignore[import-untyped]
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter, ImageFont

from tablecam.geometry.plane import Point
from tablecam.printing.text import FONT_FAMILY, printable

OVERSAMPLING = 2
INK, PAPER, MUTED, FIRE, SPARK = "#0b0e14", "#eef1f6", "#a9b3c4", "#ff7a2e", "#fff3b8"

_GLOW_COARSENESS = 8
_FURTHEST_PX = 20_000
"""Pillow takes time over every pixel of a line, even those far outside the picture."""
_UNSEEN_KINDS = ("So", "Sk", "Cf", "Mn")

Colour = str | tuple[int, int, int] | tuple[int, int, int, int]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""
Stroke = tuple[Sequence[Point], Colour, float]
"""A line with its colour and width. A line of one point is a disc."""


def faded(colour: Colour, opacity: float) -> Colour:
    return (*_rgb(colour), round(255 * opacity))


def mixed(colour: Colour, other: Colour, share_of_other: float) -> Colour:
    red, green, blue = (
        round(own + (theirs - own) * share_of_other)
        for own, theirs in zip(_rgb(colour), _rgb(other), strict=True)
    )
    return red, green, blue


def drawable(text: str) -> str:
    """Without the emoji and symbols that the font lacks. Letters that it lacks become question marks."""
    kept = (
        character
        for character in unicodedata.normalize("NFC", text)
        if unicodedata.category(character) not in _UNSEEN_KINDS or printable(character) == character
    )
    return printable("".join(kept))


class Canvas:
    """Every length is in pixels of the finished picture."""

    def __init__(self, oversampled: Image.Image, em: float) -> None:
        self.image = oversampled
        self.width, self.height = (side / OVERSAMPLING for side in oversampled.size)
        self.em = em
        """The height of ordinary text, by which marks are sized too."""
        self._draw = ImageDraw.Draw(oversampled, "RGBA")

    @classmethod
    def blank(cls, size_px: tuple[int, int], colour: Colour, em: float) -> "Canvas":
        return cls(Image.new("RGB", (size_px[0] * OVERSAMPLING, size_px[1] * OVERSAMPLING), colour), em)

    @classmethod
    def cloudy(
        cls, size_px: tuple[int, int], colour: Colour, clouds: Sequence[Stroke], blur: float, em: float
    ) -> "Canvas":
        whole = (0, 0, size_px[0] * OVERSAMPLING, size_px[1] * OVERSAMPLING)
        return cls(_enlarged(_light(size_px, colour, clouds, blur)).crop(whole), em)

    def copy(self) -> "Canvas":
        return Canvas(self.image.copy(), self.em)

    def finished(self) -> Image.Image:
        return self.image.reduce(OVERSAMPLING)

    def line(self, points: Iterable[Point], colour: Colour, width: float) -> None:
        self._draw.line(_large(points), colour, max(1, round(width * OVERSAMPLING)), joint="curve")

    def dashed(self, points: Sequence[Point], colour: Colour, width: float, dash: float) -> None:
        for piece in _dashes([_near(point) for point in points], dash):
            self.line(piece, colour, width)

    def polygon(self, corners: Iterable[Point], colour: Colour) -> None:
        self._draw.polygon(_large(corners), colour)

    def outline(self, corners: Sequence[Point], colour: Colour, width: float) -> None:
        self.line([*corners, *corners[:2]], colour, width)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        x, y = centre
        self._draw.ellipse(_large([(x - radius, y - radius), (x + radius, y + radius)]), colour)

    def plate(self, box: Box, colour: Colour, radius: float = 0) -> None:
        self._draw.rounded_rectangle(_large([box[:2], box[2:]]), radius * OVERSAMPLING, colour)

    def text(self, at: Point, text: str, colour: Colour, ems: float = 1, anchor: str = "lm") -> None:
        """`anchor` is Pillow's: by default, `at` is the middle of the left end."""
        self._draw.text(_large([at])[0], drawable(text), colour, self._font(ems), anchor)

    def text_width(self, text: str, ems: float = 1) -> float:
        return self._font(ems).getlength(drawable(text)) / OVERSAMPLING

    def shortened(self, text: str, width: float, ems: float = 1) -> str:
        text = drawable(text)
        while len(text) > 1 and self.text_width(text, ems) > width:
            text = text[:-2].rstrip() + "…"
        return text

    def glow(self, strokes: Sequence[Stroke], blur: float) -> None:
        """Add light that spills from these strokes."""
        light = _light((self.width, self.height), "black", strokes, blur) if strokes else None
        if light and (lit := light.getbbox()):
            left, top, right, bottom = (edge * _GLOW_COARSENESS for edge in lit)
            beneath = self.image.crop((left, top, right, bottom))
            self.image.paste(ImageChops.add(beneath, _enlarged(light.crop(lit))), (left, top))

    def _font(self, ems: float) -> ImageFont.FreeTypeFont:
        return _font(round(ems * self.em * OVERSAMPLING))


@cache
def _font(size_px: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(fontpkg.path(FONT_FAMILY, weight=600)), size_px)


def _light(size_px: Point, ground: Colour, strokes: Sequence[Stroke], blur: float) -> Image.Image:
    """Drawn small, since it is blurred anyway."""
    scale = OVERSAMPLING / _GLOW_COARSENESS
    light = Image.new("RGB", (math.ceil(size_px[0] * scale), math.ceil(size_px[1] * scale)), ground)
    draw = ImageDraw.Draw(light)
    for points, colour, width in strokes:
        small, radius = [(x * scale, y * scale) for x, y in map(_near, points)], width * scale / 2
        if len(small) > 1:
            draw.line(small, colour, max(1, round(2 * radius)))
        else:
            ((x, y),) = small
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), colour)
    return light.filter(ImageFilter.GaussianBlur(blur * scale))


def _enlarged(light: Image.Image) -> Image.Image:
    """The last doubling is undone by `finished`, so it needs no smoothing."""
    width, height = (side * _GLOW_COARSENESS for side in light.size)
    smooth = light.resize((width // OVERSAMPLING, height // OVERSAMPLING), Image.Resampling.BILINEAR)
    return smooth.resize((width, height), Image.Resampling.NEAREST)


def _rgb(colour: Colour) -> tuple[int, int, int]:
    red, green, blue, *_ = ImageColor.getrgb(colour) if isinstance(colour, str) else colour
    return red, green, blue


def _near(point: Point) -> Point:
    x, y = point
    return min(max(x, -_FURTHEST_PX), _FURTHEST_PX), min(max(y, -_FURTHEST_PX), _FURTHEST_PX)


def _large(points: Iterable[Point]) -> list[Point]:
    return [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in map(_near, points)]


def _dashes(points: Sequence[Point], dash: float) -> Iterator[tuple[Point, Point]]:
    gone = 0.0
    for start, end in pairwise(points):
        length = math.dist(start, end)
        along = -(gone % (2 * dash))
        while along < length:
            if along + dash > 0 and length:
                first, last = max(along, 0) / length, min(along + dash, length) / length
                yield between(start, end, first), between(start, end, last)
            along += 2 * dash
        gone += length


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
