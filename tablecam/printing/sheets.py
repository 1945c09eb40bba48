"""The sheets that every table needs: tags, anchors and the calibration board."""

from collections.abc import Iterable

from tablecam.errors import InputError
from tablecam.printing.document import Area, Document
from tablecam.printing.ids import ANCHOR_IDS, CORNER_IDS, check_stand_ids
from tablecam.printing.tags import Tag, black_square_mm, draw_tags
from tablecam.vision.calibration.board import OWN_BOARD, own_board_cells

ANCHOR_MM = 80
USUAL_STUDS = 6
TAG_ADVICE = (
    "Print on matte paper. Cut on the dashed line, keeping the white margin. The arrow points to the bow."
)

_CORNER_NAMES = dict(zip(CORNER_IDS, ("near left", "near right", "far right", "far left"), strict=True))


def tags_pdf(ids: Iterable[int], studs: int = USUAL_STUDS, paper: str = "a4") -> bytes:
    ids = _distinct(ids)
    check_stand_ids(ids)
    size_mm = black_square_mm(studs)
    document = Document(f"Tags for stands: {studs} studs, black square {size_mm:g} mm", paper)
    draw_tags(document, [Tag(tag_id, size_mm) for tag_id in ids], TAG_ADVICE)
    return document.finish()


def anchors_pdf(paper: str = "a4", ids: Iterable[int] = CORNER_IDS) -> bytes:
    document = Document(f"Anchors: black square {ANCHOR_MM} mm", paper)
    draw_anchors(document, ids)
    return document.finish()


def draw_anchors(document: Document, ids: Iterable[int] = CORNER_IDS) -> None:
    tags = []
    for tag_id in _distinct(ids):
        if tag_id not in ANCHOR_IDS:
            raise InputError(
                f"Tag {tag_id} is not an anchor. Choose from {ANCHOR_IDS[0]} to {ANCHOR_IDS[-1]}."
            )
        tags.append(Tag(tag_id, ANCHOR_MM, f"anchor, {_CORNER_NAMES.get(tag_id, 'spare')}", is_anchor=True))
    advice = (
        "Keep the white margin. Lay 0 to 3 flat at the corners, counter-clockwise. Ticks mark the centre."
    )
    draw_tags(document, tags, advice)


def board_pdf(paper: str = "a4") -> bytes:
    board = OWN_BOARD
    document = Document(
        f"Calibration board: {board.columns} × {board.rows} squares of {board.square_mm:g} mm", paper
    )
    document.new_page(
        "Glue it to something flat and stiff. Show it all over the picture, tilted this way and that."
    )
    (x, y), (width_mm, height_mm) = document.body.centre, board.size_mm
    document.ink(Area(x - width_mm / 2, y - height_mm / 2, width_mm, height_mm), own_board_cells())
    return document.finish()


def _distinct(ids: Iterable[int]) -> tuple[int, ...]:
    if not (distinct := tuple(dict.fromkeys(ids))):
        raise InputError("There are no tags to print. Give at least one id.")
    return distinct
