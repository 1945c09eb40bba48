"""Names on the map, each beside its unit and clear of the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tablecam.report.drawing.canvas import INK, MUTED, PAPER, Box, Canvas, faded

_TEXT_EMS = 0.88
_MOST_WIDTH_EM = 9
_GAPS_EM = (0.2, 1.1, 2.2)
"""From the unit, the nearest first. Past the first, a line leads to it."""
_DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
_LOST_PLATE = "#7d1a12"


@dataclass(frozen=True)
class Label:
    text: str
    colour: str
    beside: Box
    health: float | None = None
    is_lost: bool = False
    """In what the picture shows. An older wreck is only `is_faint`."""
    is_faint: bool = False


def draw_labels(canvas: Canvas, labels: Sequence[Label], bodies: Sequence[Box]) -> None:
    """The earlier labels get the better places, and one that finds none is left out."""
    em, taken = canvas.em, list(bodies)
    for label in labels:
        name = canvas.shortened(label.text, _MOST_WIDTH_EM * em, _TEXT_EMS)
        text = f"{name} lost" if label.is_lost else name
        size = (canvas.text_width(text, _TEXT_EMS) + 1.15 * em, 1.25 * em)
        for gap_em, box in _places(label.beside, size, em):
            is_inside = min(box[:2]) >= 0 and box[2] <= canvas.width and box[3] <= canvas.height
            if is_inside and not any(_overlap(box, other) for other in taken):
                if gap_em > _GAPS_EM[0]:
                    _draw_leader(canvas, label, box)
                _draw(canvas, label, text, box)
                taken.append(box)
                break


def draw_title(canvas: Canvas, title: str) -> Box:
    """In the top left corner, so that a picture can be posted by itself."""
    em = canvas.em
    text = canvas.shortened(title.upper(), canvas.width * 0.7, 0.9)
    box = (0.6 * em, 0.6 * em, canvas.text_width(text, 0.9) + 1.7 * em, 2.1 * em)
    canvas.plate(box, "#ffd23f", 0.25 * em)
    canvas.text((1.15 * em, 1.37 * em), text, INK, 0.9)
    return box


def _places(beside: Box, size: tuple[float, float], em: float) -> Iterator[tuple[float, Box]]:
    left, top, right, bottom = beside
    width, height = size
    for gap_em in _GAPS_EM:
        for across, down in _DIRECTIONS:
            x = (left + right) / 2 + across * ((right - left + width) / 2 + gap_em * em)
            y = (top + bottom) / 2 + down * ((bottom - top + height) / 2 + gap_em * em)
            yield gap_em, (x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _draw_leader(canvas: Canvas, label: Label, box: Box) -> None:
    left, top, right, bottom = label.beside
    x, y = (left + right) / 2, (top + bottom) / 2
    nearest = (min(max(x, box[0]), box[2]), min(max(y, box[1]), box[3]))
    canvas.line([(x, y), nearest], faded(PAPER, 0.65), canvas.em / 20)


def _draw(canvas: Canvas, label: Label, text: str, box: Box) -> None:
    em = canvas.em
    left, top, right, bottom = box
    middle = (top + bottom) / 2
    canvas.plate(
        box, _LOST_PLATE if label.is_lost else faded(INK, 0.6 if label.is_faint else 0.82), 0.28 * em
    )
    canvas.disc((left + 0.46 * em, middle), 0.19 * em, label.colour)
    canvas.text((left + 0.8 * em, middle), text, MUTED if label.is_faint else PAPER, _TEXT_EMS)
    if label.health is not None and label.health < 1:
        start, end = left + 0.3 * em, right - 0.3 * em
        canvas.plate((start, bottom - 0.14 * em, end, bottom), "#3a4559")
        canvas.plate(
            (start, bottom - 0.14 * em, start + (end - start) * max(label.health, 0), bottom), label.colour
        )
