"""Tags laid out for cutting."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from tablecam.errors import InputError
from tablecam.geometry.lengths import STUD_MM
from tablecam.printing.document import Area, Document
from tablecam.printing.text import Style

STUDS_RANGE = range(2, 21)

_CELLS = 6
_BLACK_SHARE = 0.75  # The white margin is one cell wide.
_GAP_MM = 8.0
_CAPTION_MM = 3.0
_CAPTION, _CAPTION_ID = Style(2.9), Style(3.2, bold=True)
_FAINT = 0.55


@dataclass(frozen=True)
class Tag:
    id: int
    size_mm: float
    """The side of the black square."""
    name: str = ""
    is_anchor: bool = False

    @property
    def cut_mm(self) -> float:
        return self.size_mm / _BLACK_SHARE


def black_square_mm(studs: int) -> float:
    """The size of a tag that is cut out `studs` wide."""
    if studs not in STUDS_RANGE:
        raise InputError(f"A tag is {STUDS_RANGE[0]} to {STUDS_RANGE[-1]} studs wide, not {studs}.")
    return studs * STUD_MM * _BLACK_SHARE


def draw_tags(document: Document, tags: Sequence[Tag], advice: str) -> None:
    """Fill new pages with tags, row by row, the largest first."""
    body = document.body
    left, top, row_mm = body.right, body.bottom, 0.0
    for tag in sorted(tags, key=lambda tag: -tag.size_mm):
        if tag.cut_mm + _GAP_MM > body.width:
            raise InputError(f"Tag {tag.id} is {tag.size_mm:g} mm, too large for the paper. Check its size.")
        if left + tag.cut_mm + _GAP_MM > body.right:
            left, top, row_mm = body.left, top + row_mm, tag.cut_mm + _GAP_MM + _CAPTION_MM
            if top + row_mm > body.bottom:
                document.new_page(advice)
                top = body.top
        cut = Area(left + _GAP_MM / 2, top + _GAP_MM / 2 + _CAPTION_MM, tag.cut_mm, tag.cut_mm)
        _draw_tag(document, tag, cut)
        left += tag.cut_mm + _GAP_MM


def _draw_tag(document: Document, tag: Tag, cut: Area) -> None:
    margin_mm = (tag.cut_mm - tag.size_mm) / 2
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_100)
    document.ink(cut.inset(margin_mm), np.asarray(dictionary.generateImageMarker(tag.id, _CELLS)) == 0)
    _draw_cut_marks(document, cut)
    _draw_caption(document, tag, cut)
    _mark_margin(document, tag, cut, margin_mm)


def _draw_cut_marks(document: Document, cut: Area) -> None:
    document.frame(cut, 0.75, dashed=True)
    for (x, out_x), (y, out_y) in product(((cut.left, -1), (cut.right, 1)), ((cut.top, -1), (cut.bottom, 1))):
        document.line((x + out_x, y), (x + 3.5 * out_x, y))
        document.line((x, y + out_y), (x, y + 3.5 * out_y))


def _draw_caption(document: Document, tag: Tag, cut: Area) -> None:
    left, baseline = cut.left + 1.5, cut.top - 1.6
    document.text((left, baseline), str(tag.id), _CAPTION_ID)
    left += _CAPTION_ID.width_mm(str(tag.id)) + 1.5
    if not tag.is_anchor:
        document.arrow_up((cut.right - 3, baseline - 2.4), 2.4)
    if tag.name:
        document.text((left, baseline), _CAPTION.shorten(tag.name, cut.right - 5 - left), _CAPTION)
    else:
        document.text((cut.right - 5, baseline), "bow", Style(2.4), "right")


def _mark_margin(document: Document, tag: Tag, cut: Area, margin_mm: float) -> None:
    """What stays on the tag once it is cut out: faint, and well away from the edge that is measured."""
    style = Style(min(margin_mm * 0.4, 3.5), grey=_FAINT)
    x, y = cut.centre
    inset_mm = style.size_mm * 0.35
    label = style.shorten(f"{tag.id}  {tag.name}", tag.size_mm)
    document.text((cut.left + margin_mm, cut.bottom - inset_mm), label, style)
    if tag.is_anchor:
        for out in (-cut.width / 2, cut.width / 2):
            document.line((x + out, y), (x + out * 0.93, y), _FAINT)
            document.line((x, y + out), (x, y + out * 0.93), _FAINT)
    else:
        document.arrow_up((x, cut.top + inset_mm), style.size_mm * 0.8, _FAINT)
