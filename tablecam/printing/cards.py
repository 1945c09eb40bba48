"""Stat cards for any game, in two columns. A card is a stack of strips, so a long one can run on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from tablecam.printing.document import Area, Document
from tablecam.printing.tags import Tag
from tablecam.printing.text import Style, printable
from tablecam.rules.colours import NEUTRAL
from tablecam.rules.views import Card, Sheet, Stat, Track

_GAP_MM, _PADDING_MM, _BAND_MM = 5.0, 3.0, 3.0
_TITLE, _BODY, _BOLD = Style(4.6, bold=True), Style(2.9), Style(2.9, bold=True)
_LABEL, _VALUE = Style(2.4, grey=0.35), Style(3.4, bold=True)
_STATS_ACROSS = 4
_BOX_MM, _BOXES_ACROSS, _MOST_BOXES = 3.3, 20, 100
_MOST_LINES = 30


@dataclass(frozen=True)
class UnitCard:
    title: str
    card: Card
    colour: str = NEUTRAL
    tags: tuple[Tag, ...] = ()


class _Strip(NamedTuple):
    height_mm: float
    draw: Callable[[Document, Area], None] = lambda _document, _area: None


class _Cell(NamedTuple):
    text: str
    style: Style
    width_mm: float


def draw_cards(document: Document, cards: Sequence[UnitCard], advice: str) -> None:
    body = document.body
    width_mm = (body.width - _GAP_MM) / 2
    columns, top = 0, body.bottom
    for card in cards:
        strips = list(_strips(card, width_mm - 2 * _PADDING_MM))
        for part in _split(strips, body.height - _BAND_MM - 2 * _PADDING_MM):
            height_mm = sum(strip.height_mm for strip in part) + _BAND_MM + 2 * _PADDING_MM
            if top + height_mm > body.bottom:
                if columns % 2 == 0:
                    document.new_page(advice)
                columns, top = columns + 1, body.top
            left = body.left if columns % 2 else body.right - width_mm
            _draw_card(document, Area(left, top, width_mm, height_mm), card.colour, part)
            top += height_mm + _GAP_MM


def _split(strips: list[_Strip], most_mm: float) -> Iterator[list[_Strip]]:
    part: list[_Strip] = []
    for strip in strips:
        if sum(other.height_mm for other in part) + strip.height_mm > most_mm:
            yield part
            part = []
        part.append(strip)
    yield part


def _draw_card(document: Document, area: Area, colour: str, strips: list[_Strip]) -> None:
    document.fill(area._replace(height=_BAND_MM), colour)
    document.frame(area, 0.4)
    top = area.top + _BAND_MM + _PADDING_MM / 2
    for strip in strips:
        strip.draw(document, area.inset(_PADDING_MM)._replace(top=top, height=strip.height_mm))
        top += strip.height_mm


def _strips(unit: UnitCard, width_mm: float) -> Iterator[_Strip]:
    card = unit.card
    tag_ids = f"Tag {', '.join(str(tag.id) for tag in unit.tags)}" if unit.tags else ""
    yield _row(_Cell(unit.title, _TITLE, width_mm - 13), _Cell(tag_ids, _BOLD, 13))
    yield _row(_Cell(card.subtitle, _BODY, width_mm))
    sections = [
        _stats(card.stats, width_mm),
        *(_track(track, width_mm) for track in card.tracks),
        *(_sheet(sheet, width_mm) for sheet in card.sheets),
        _diagram(card.diagram, width_mm),
        (_row(_Cell(note, _BODY, width_mm)) for note in card.notes),
    ]
    for section in map(list, sections):
        if section:
            yield from (_Strip(1.8), *section)


def _row(*cells: _Cell, ruled: bool = False) -> _Strip:
    """Wrapped texts side by side."""
    texts = [cell.style.wrap(cell.text, cell.width_mm - 1.5)[:_MOST_LINES] for cell in cells]
    line_mm = max(cell.style.line_mm for cell in cells)

    def draw(document: Document, area: Area) -> None:
        left = area.left
        for cell, lines in zip(cells, texts, strict=True):
            for number, line in enumerate(lines):
                document.text((left, area.top + (number + 0.8) * line_mm), line, cell.style)
            left += cell.width_mm
        if ruled:
            document.line((area.left, area.bottom - 0.2), (area.right, area.bottom - 0.2), 0.75)

    return _Strip(max(map(len, texts)) * line_mm + 0.6 * ruled, draw)


def _beside(left: _Strip, right: _Strip) -> _Strip:
    def draw(document: Document, area: Area) -> None:
        left.draw(document, area)
        right.draw(document, area._replace(left=area.centre[0], width=area.width / 2))

    return _Strip(max(left.height_mm, right.height_mm), draw)


def _stats(stats: Sequence[Stat], width_mm: float) -> Iterator[_Strip]:
    """Labels over values, on a grid. A long one takes as many columns as it needs."""
    column_mm = width_mm / _STATS_ACROSS
    rows: list[list[tuple[Stat, int]]] = []
    for stat in stats:
        needed_mm = max(_LABEL.width_mm(printable(stat.label)), _VALUE.width_mm(printable(stat.value))) + 1.5
        span = min(int(needed_mm // column_mm) + 1, _STATS_ACROSS)
        if not rows or sum(taken for _, taken in rows[-1]) + span > _STATS_ACROSS:
            rows.append([])
        rows[-1].append((stat, span))
    for row in rows:
        yield _row(*(_Cell(stat.label, _LABEL, span * column_mm) for stat, span in row))
        yield _row(*(_Cell(stat.value, _VALUE, span * column_mm) for stat, span in row))
        yield _Strip(0.6)


def _track(track: Track, width_mm: float) -> Iterator[_Strip]:
    """A box for each point, with those that are lost already crossed out, or room to write."""
    label = _row(_Cell(f"{track.label}: {track.left} of {track.full}", _BOLD, width_mm / 2))
    if track.full > _MOST_BOXES:
        yield _beside(label, _Strip(7, lambda document, area: document.frame(area, 0.4)))
        return
    boxes = "".join(" " if point < track.left else "x" for point in range(track.full))
    if track.full <= _BOXES_ACROSS / 2:
        yield _beside(label, _Strip(_BOX_MM, partial(_draw_boxes, boxes)))
        return
    yield label
    for start in range(0, track.full, _BOXES_ACROSS):
        yield _Strip(_BOX_MM + 0.8, partial(_draw_boxes, boxes[start : start + _BOXES_ACROSS]))


def _draw_boxes(boxes: str, document: Document, area: Area) -> None:
    for index, mark in enumerate(boxes):
        left = area.left + index * (_BOX_MM + 0.6) + index // 5 * 1.6
        _draw_box(document, Area(left, area.top + 0.2, _BOX_MM, _BOX_MM), mark)


def _draw_box(document: Document, box: Area, mark: str) -> None:
    document.frame(box, 0.2)
    if mark == "x":
        document.line((box.left, box.top), (box.right, box.bottom))
        document.line((box.left, box.bottom), (box.right, box.top))
    elif mark not in "# ":
        document.text((box.centre[0], box.top + 0.75 * box.height), mark, Style(0.7 * box.height), "centre")


def _sheet(sheet: Sheet, width_mm: float) -> Iterator[_Strip]:
    rows = [(sheet.columns, _LABEL), *((row, _BODY) for row in sheet.rows)]
    wanted_mm = [0.0] * max(len(row) for row, _ in rows)
    for row, style in rows:
        for index, text in enumerate(row):
            wanted_mm[index] = max(wanted_mm[index], style.width_mm(printable(text)) + 2)
    widths_mm = _shared_out(width_mm, wanted_mm)
    yield _row(_Cell(sheet.title, _BOLD, width_mm))
    for row, style in rows:
        if any(row):
            yield _row(*map(_Cell, row, [style] * len(row), widths_mm), ruled=True)


def _shared_out(total: float, wanted: list[float]) -> list[float]:
    """Narrow columns get what they want, and the wide ones share the rest."""
    shares = list(wanted)
    for served, index in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        shares[index] = min(wanted[index], total / (len(wanted) - served))
        total -= shares[index]
    return [share + total / len(shares) for share in shares]


def _diagram(rows: Sequence[str], width_mm: float) -> Iterator[_Strip]:
    cell_mm = min(5.0, width_mm / max([1, *map(len, rows)]))

    def draw(row: str, document: Document, area: Area) -> None:
        for index, mark in enumerate(row):
            if mark != ".":
                cell = Area(area.left + index * cell_mm, area.top, cell_mm, cell_mm)
                document.fill(cell, "#e8e8e8")
                _draw_box(document, cell, mark)

    return (_Strip(cell_mm, partial(draw, row)) for row in rows)
