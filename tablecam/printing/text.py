"""Text in a font that covers Latin, Greek and Cyrillic. It is only ever drawn, never read as markup."""

import unicodedata
from functools import cache
from typing import NamedTuple

import fontpkg  # type: ignore[import-untyped]
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

FONT_FAMILY = "Fira Sans"
_MAX_CHARACTERS = 2000


class Style(NamedTuple):
    size_mm: float
    bold: bool = False
    grey: float = 0.0
    """From 0, black, to 1, white."""

    @property
    def font_name(self) -> str:
        return str(_font(self.bold).fontName)

    @property
    def line_mm(self) -> float:
        return self.size_mm * 1.3

    def width_mm(self, text: str) -> float:
        return float(_font(self.bold).stringWidth(text, self.size_mm * mm) / mm)

    def shorten(self, text: str, width_mm: float) -> str:
        """`text` on one line, with an ellipsis if it does not fit."""
        text = printable(text)
        if self.width_mm(text) <= width_mm:
            return text
        return self._start_that_fits(text, width_mm - self.width_mm("…")).rstrip() + "…"

    def wrap(self, text: str, width_mm: float) -> list[str]:
        """Lines broken between words, and within a word only if it is too wide by itself."""
        lines, rest = [], printable(text)
        while rest:
            line = self._start_that_fits(rest, width_mm)
            if line != rest and " " in rest[: len(line) + 1]:
                line = rest[: rest.rindex(" ", 0, len(line) + 1)]
            lines.append(line)
            rest = rest[len(line) :].lstrip()
        return lines

    def _start_that_fits(self, text: str, width_mm: float) -> str:
        for index, character in enumerate(text):
            width_mm -= self.width_mm(character)
            if width_mm < -1e-6:
                return text[: max(index, 1)]
        return text


def printable(text: str) -> str:
    """One line, with a question mark for each character that the font lacks."""
    glyphs = _font(False).face.charToGlyph
    line = " ".join(unicodedata.normalize("NFC", text[:_MAX_CHARACTERS]).split())
    return "".join(character if glyphs.get(ord(character)) else "?" for character in line)


@cache
def _font(bold: bool) -> TTFont:
    weight = 600 if bold else 400
    font = TTFont(f"tablecam-{weight}", str(fontpkg.path(FONT_FAMILY, weight=weight)))
    pdfmetrics.registerFont(font)
    return font
