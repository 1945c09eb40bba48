from dataclasses import replace

import numpy as np
import pytest

from tablecam.vision.calibration.board import OWN_BOARD, Board, own_board_cells
from tablecam.vision.calibration.views import BoardFinder
from tests.vision.calibration.boards import WEBCAM, photograph

EVEN = Board(columns=5, rows=6, marker_ratio=0.6, dictionary="4X4_50")


def shown(board):
    return photograph(WEBCAM, (0.45, 0.5), (0.3, -0.2, 0.1), board)


def test_the_printed_cells_are_the_board_and_its_corners_are_found_to_a_tenth_of_a_pixel():
    grey = np.pad(np.where(own_board_cells(), 0, 255).repeat(4, 0).repeat(4, 1), 40, constant_values=255)

    view = BoardFinder(OWN_BOARD).find(np.dstack([grey.astype(np.uint8)] * 3), "flat")

    assert len(view.pixels) == 6 * 8
    assert np.allclose(view.pixels, view.points[:, :2] * 80 + 39.5, atol=0.1)


@pytest.mark.parametrize(
    ("printed", "quirk"),
    [
        (replace(EVEN, legacy=True), "in the layout of OpenCV before 4.6"),
        (replace(EVEN, columns=6, rows=5), "6x5 squares"),
    ],
)
def test_another_layout_is_worked_out(printed, quirk):
    view = BoardFinder(EVEN).find(shown(printed), "other")

    assert view.quirks == (quirk,)
    assert np.array_equal(view.points, BoardFinder(printed).find(shown(printed), "told").points)
    assert len(view.pixels) == 20


def test_inverted_and_mirrored_boards_give_the_same_corners():
    finder, picture = BoardFinder(EVEN), shown(EVEN)
    plain = finder.find(picture, "plain")
    inverted = finder.find(255 - picture, "inverted")
    mirrored = finder.find(picture[:, ::-1].copy(), "mirrored")

    assert (plain.quirks, inverted.quirks) == ((), ("printed white on black",))
    assert np.allclose(inverted.pixels, plain.pixels)
    assert np.allclose(mirrored.pixels, plain.pixels * (-1, 1) + (WEBCAM.width - 1, 0))


def test_another_dictionary_is_no_board():
    assert BoardFinder(OWN_BOARD).find(shown(EVEN), "stranger") is None
