import cv2
import numpy as np
import pypdfium2
import pytest

from tablecam.errors import InputError
from tablecam.printing import anchors_pdf, board_pdf, tags_pdf
from tablecam.vision.calibration.board import OWN_BOARD
from tests.printing.pages import POINTS_PER_MM, PX_PER_MM, find_tags, rasterise, text_of

ONE_PIXEL_MM = 1.2 / PX_PER_MM


@pytest.mark.parametrize(
    ("studs", "paper"), [(2, "a4"), (4, "letter"), (6, "a4"), (6, "letter"), (20, "letter")]
)
def test_tags_are_read_upright_and_at_their_size(studs, paper):
    ids = [10, 99] if studs > 6 else [*range(10, 17), *range(18, 24), 99]
    tags = find_tags(tags_pdf(ids, studs, paper))
    assert [tag.id for tag in tags] == ids
    for tag in tags:
        assert tag.size_mm == pytest.approx(studs * 6, abs=ONE_PIXEL_MM)
        assert tag.corners_px.sum(axis=1).argmin() == 0, "the top edge should face the bow arrow"


def test_the_margin_is_white_beside_the_black_square_and_cut_at_eight_mm_a_stud():
    (tag,) = find_tags(tags_pdf([10], studs=6))
    left, top = np.rint(tag.corners_px[0]).astype(int)
    side, clear = 36 * PX_PER_MM, round(2.5 * PX_PER_MM)
    around = tag.page[top - clear : top + side + clear, left - clear : left + side + clear].copy()
    around[clear - 1 : side + clear + 2, clear - 1 : side + clear + 2] = 255
    assert around.min() == 255
    below_the_cut = tag.page[top + side + 8 * PX_PER_MM]
    marks_mm = (np.flatnonzero(below_the_cut < 200) - left) / PX_PER_MM
    assert (marks_mm.min(), marks_mm.max()) == pytest.approx((-6, 42), abs=0.3)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_anchors_are_80_mm(paper):
    tags = find_tags(anchors_pdf(paper))
    assert [tag.id for tag in tags] == [0, 1, 2, 3]
    assert [tag.size_mm for tag in tags] == pytest.approx([80] * 4, abs=ONE_PIXEL_MM)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_board_shows_every_corner_a_square_apart(paper):
    (page,) = rasterise(board_pdf(paper))
    corners, ids, *_ = cv2.aruco.CharucoDetector(OWN_BOARD.to_opencv()).detectBoard(page)
    grid = corners.reshape(-1, 2)[ids.ravel().argsort()].reshape(OWN_BOARD.rows - 1, OWN_BOARD.columns - 1, 2)
    assert np.diff(grid[..., 0], axis=1) / PX_PER_MM == pytest.approx(OWN_BOARD.square_mm, abs=ONE_PIXEL_MM)
    assert np.diff(grid[..., 1], axis=0) / PX_PER_MM == pytest.approx(OWN_BOARD.square_mm, abs=ONE_PIXEL_MM)


def test_every_page_has_a_100_mm_ruler():
    for page in rasterise(anchors_pdf()):
        through_long_ticks = page[-round(16.8 * PX_PER_MM), : 113 * PX_PER_MM]
        ticks_mm = np.flatnonzero(np.diff((through_long_ticks < 200).astype(int)) == 1) / PX_PER_MM
        assert ticks_mm - ticks_mm[0] == pytest.approx(np.arange(0, 101, 10), abs=ONE_PIXEL_MM)


@pytest.mark.parametrize(("paper", "size_mm"), [("a4", (210, 297)), ("Letter", (215.9, 279.4))])
def test_pages_are_vector_drawings_that_ask_not_to_be_scaled(paper, size_mm):
    pdf = tags_pdf([42], paper=paper)
    with pypdfium2.PdfDocument(pdf) as document:
        assert np.divide(document[0].get_size(), POINTS_PER_MM) == pytest.approx(size_mm, abs=0.01)
        assert not list(document[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    assert b"/PrintScaling /None" in pdf
    assert "42 bow" in text_of(pdf)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tags_pdf([]), "no tags"),
        (lambda: tags_pdf([17]), "Tag 17 is not for stands"),
        (lambda: tags_pdf([3]), "lower ids are anchors"),
        (lambda: tags_pdf([10], studs=0), "2 to 20 studs"),
        (lambda: tags_pdf([10], studs=float("nan")), "2 to 20 studs"),
        (lambda: anchors_pdf(ids=[10]), "not an anchor"),
        (lambda: board_pdf("leter"), "Did you mean 'letter'"),
    ],
)
def test_bad_requests_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()
