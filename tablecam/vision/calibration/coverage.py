"""Which parts of the picture the board has visited. A lens is known only there."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tablecam.vision.arrays import Flags
from tablecam.vision.calibration.views import View

GOOD_SHARE = 0.75
_ROWS, _COLUMNS = 6, 9
_FINENESS = 16
_REGIONS = (
    ("top left corner", "top edge", "top right corner"),
    ("left edge", "middle", "right edge"),
    ("bottom left corner", "bottom edge", "bottom right corner"),
)


@dataclass(frozen=True, eq=False)
class Coverage:
    cells: Flags
    """(rows, columns) over the picture, top row first."""

    @classmethod
    def of(cls, views: Sequence[View]) -> "Coverage":
        visited = np.zeros((_ROWS * _FINENESS, _COLUMNS * _FINENESS), np.uint8)
        for view in views:
            corners = (view.pixels / view.size_px * visited.shape[::-1]).astype(np.int32)
            cv2.fillConvexPoly(visited, cv2.convexHull(corners), (1,))
        return cls(visited.reshape(_ROWS, _FINENESS, _COLUMNS, _FINENESS).mean(axis=(1, 3)) >= 0.25)

    @property
    def share(self) -> float:
        return float(self.cells.mean())

    def advice(self) -> str:
        """Where to show the board next; empty if it has been everywhere."""
        shares = self.cells.reshape(3, _ROWS // 3, 3, _COLUMNS // 3).mean(axis=(1, 3))
        bare = [_REGIONS[row][column] for row, column in np.argwhere(shares < 0.6)]
        if len(bare) > 4:
            return "Show the board all over the picture, right into its corners."
        if not bare:
            return "" if self.share >= GOOD_SHARE else "Show the board nearer to the picture's edges."
        places = f"{', '.join(bare[:-1])} and {bare[-1]}" if len(bare) > 1 else bare[0]
        return f"Show the board at the picture's {places}."
