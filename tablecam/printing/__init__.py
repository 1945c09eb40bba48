"""Vector PDFs at exact size: tags, anchors, the calibration board and stat cards."""

from tablecam.printing.cards import UnitCard
from tablecam.printing.document import CHECK_RULER_MM, PAPERS_MM
from tablecam.printing.fleet import fleet_pdf, game_pdf
from tablecam.printing.ids import STAND_IDS, parse_ids
from tablecam.printing.sheets import anchors_pdf, board_pdf, tags_pdf

__all__ = [
    "CHECK_RULER_MM",
    "PAPERS_MM",
    "STAND_IDS",
    "UnitCard",
    "anchors_pdf",
    "board_pdf",
    "fleet_pdf",
    "game_pdf",
    "parse_ids",
    "tags_pdf",
]
