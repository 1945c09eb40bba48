"""ChArUco boards: chessboards with a tag in each white square."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Board:
    columns: int
    rows: int
    marker_ratio: float
    """A tag's side, as a share of its square's."""
    dictionary: str
    """The name of a predefined OpenCV dictionary, without `DICT_`."""
    square_mm: float = 1.0
    """Only printing needs it: a lens comes out the same at any scale."""
    legacy: bool = False
    """Before OpenCV 4.6, a board with an even number of rows began with a white square."""

    @property
    def size_mm(self) -> tuple[float, float]:
        return (self.columns * self.square_mm, self.rows * self.square_mm)

    @property
    def tag_count(self) -> int:
        return self.columns * self.rows // 2

    def to_opencv(self) -> cv2.aruco.CharucoBoard:
        codes = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, f"DICT_{self.dictionary}"))
        board = cv2.aruco.CharucoBoard(
            (self.columns, self.rows), self.square_mm, self.square_mm * self.marker_ratio, codes
        )
        board.setLegacyPattern(self.legacy)
        return board


OWN_BOARD = Board(columns=7, rows=9, marker_ratio=0.7, dictionary="5X5_100", square_mm=25.0)
"""175 x 225 mm, which fits A4 and Letter. Its dictionary is not the stands', so it never joins a game."""

_OWN_CELLS_A_SQUARE = 20  # A tag's 7 cells take 14 of them, and the margin 3 on each side.


def own_board_cells() -> NDArray[np.bool_]:
    """`OWN_BOARD` as an exact grid of equal cells, top row first: True where there is ink."""
    size = (OWN_BOARD.columns * _OWN_CELLS_A_SQUARE, OWN_BOARD.rows * _OWN_CELLS_A_SQUARE)
    return ~np.asarray(OWN_BOARD.to_opencv().generateImage(size), np.bool_)
