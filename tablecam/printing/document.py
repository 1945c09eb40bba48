"""A vector PDF, drawn in millimetres from the page's top left. Every page has a title and a check ruler."""

import io
import threading
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from reportlab.lib.colors import toColor
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from tablecam.errors import InputError, suggestion
from tablecam.geometry.plane import Point
from tablecam.printing.text import Style, printable

PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
CHECK_RULER_MM = 100

_MARGIN_MM = 10.0
_HEADER_MM, _FOOTER_MM = 12.0, 11.0
_TITLE, _SMALL = Style(4.6, bold=True), Style(2.7, grey=0.25)
_SAVING = threading.Lock()  # ReportLab embeds a font through one reader, which all documents share.


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> Point:
        return (self.left + self.width / 2, self.top + self.height / 2)

    def inset(self, by_mm: float) -> "Area":
        return Area(self.left + by_mm, self.top + by_mm, self.width - 2 * by_mm, self.height - 2 * by_mm)


class Document:
    def __init__(self, title: str, paper: str) -> None:
        if (size_mm := PAPERS_MM.get(paper.strip().lower())) is None:
            raise InputError(f"{paper!r:.40} is not a paper size. {suggestion(paper, PAPERS_MM)}")
        self._title = title
        self._height_mm = size_mm[1]
        self._margins = page = Area(0, 0, *size_mm).inset(_MARGIN_MM)
        self.body = Area(page.left, page.top + _HEADER_MM, page.width, page.height - _HEADER_MM - _FOOTER_MM)
        self._pages = 0
        self._file = io.BytesIO()
        self._canvas = Canvas(self._file, (size_mm[0] * mm, size_mm[1] * mm), invariant=True)
        self._canvas.setTitle(printable(title))
        self._canvas.setCreator("tablecam")
        self._canvas.setAuthor("")
        self._canvas.setSubject("")
        self._canvas.setViewerPreference("PrintScaling", "None")

    def new_page(self, advice: str) -> None:
        if self._pages:
            self._canvas.showPage()
        self._pages += 1
        page = self._margins
        self.text((page.left, page.top + 4), _TITLE.shorten(self._title, page.width - 30), _TITLE)
        self.text((page.right, page.top + 4), f"tablecam · page {self._pages}", _SMALL, "right")
        self.text((page.left, page.top + 8.5), advice, _SMALL)
        self._draw_ruler((page.left, page.bottom - 3.5))

    def finish(self) -> bytes:
        with _SAVING:
            self._canvas.save()
        return self._file.getvalue()

    def text(
        self, at: Point, text: str, style: Style, align: Literal["left", "centre", "right"] = "left"
    ) -> None:
        """One line, with its baseline at `at`."""
        text = printable(text)
        left = at[0] - style.width_mm(text) * {"left": 0, "centre": 0.5, "right": 1}[align]
        self._canvas.setFillGray(style.grey)
        self._canvas.setFont(style.font_name, style.size_mm * mm)
        self._canvas.drawString(*self._points((left, at[1])), text)

    def line(self, start: Point, end: Point, grey: float = 0, *, dashed: bool = False) -> None:
        self._set_stroke(grey, dashed=dashed)
        self._canvas.line(*self._points(start), *self._points(end))

    def frame(self, area: Area, grey: float = 0, *, dashed: bool = False) -> None:
        self._set_stroke(grey, dashed=dashed)
        self._canvas.rect(*self._rectangle(area))

    def fill(self, area: Area, colour: str) -> None:
        self._canvas.setFillColor(toColor(colour))
        self._canvas.rect(*self._rectangle(area), stroke=0, fill=1)

    def arrow_up(self, tip: Point, height_mm: float, grey: float = 0) -> None:
        path = self._canvas.beginPath()
        path.moveTo(*self._points(tip))
        for across, down in ((0.6, 1), (0, 0.72), (-0.6, 1)):
            path.lineTo(*self._points((tip[0] + across * height_mm, tip[1] + down * height_mm)))
        self._canvas.setFillGray(grey)
        self._canvas.drawPath(path, stroke=0, fill=1)

    def ink(self, area: Area, cells: NDArray[np.bool_]) -> None:
        """Blacken a grid's true cells. They go in one path, so that no seam shows between them."""
        cell_mm = area.width / cells.shape[1]
        path = self._canvas.beginPath()
        for row, inked in enumerate(cells):
            edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)) * cell_mm
            for start, end in edges.reshape(-1, 2).tolist():
                path.rect(
                    *self._rectangle(Area(area.left + start, area.top + row * cell_mm, end - start, cell_mm))
                )
        self._canvas.setFillGray(0)
        self._canvas.drawPath(path, stroke=0, fill=1)

    def _draw_ruler(self, start: Point) -> None:
        x, y = start
        self.line(start, (x + CHECK_RULER_MM, y))
        for at_mm in range(CHECK_RULER_MM + 1):
            self.line((x + at_mm, y), (x + at_mm, y - (1.4 if at_mm % 5 else 2.4 if at_mm % 10 else 3.6)))
            if at_mm % 10 == 0:
                self.text((x + at_mm, y + 3), str(at_mm), Style(2.3), "centre")
        x += CHECK_RULER_MM + 6
        self.text(
            (x, y - 1), f"This ruler must measure {CHECK_RULER_MM} mm (3 15/16 in).", Style(2.7, bold=True)
        )
        self.text((x, y + 2.8), "If not, print again at “Actual size”, or type its length in set-up.", _SMALL)

    def _set_stroke(self, grey: float, *, dashed: bool) -> None:
        self._canvas.setStrokeGray(grey)
        self._canvas.setLineWidth(0.15 * mm)
        self._canvas.setDash([1 * mm, 1.5 * mm] if dashed else [])

    def _points(self, at: Point) -> Point:
        return (at[0] * mm, (self._height_mm - at[1]) * mm)

    def _rectangle(self, area: Area) -> tuple[float, float, float, float]:
        return (*self._points((area.left, area.bottom)), area.width * mm, area.height * mm)
