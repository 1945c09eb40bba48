"""Collecting views of the board from a live camera, while telling the user what to do next."""

from tablecam.vision.arrays import Picture
from tablecam.vision.calibration.board import OWN_BOARD
from tablecam.vision.calibration.coverage import GOOD_SHARE, Coverage
from tablecam.vision.calibration.views import BoardFinder, View

WANTED_VIEWS = 12

_MOST_VIEWS = 120
_STILL_SHARE = 0.004  # of the picture's diagonal, from one look to the next


class CalibrationRun:
    def __init__(self) -> None:
        self.views: list[View] = []
        self.latest: View | None = None
        self._finder = BoardFinder(OWN_BOARD)

    @property
    def coverage(self) -> Coverage:
        return Coverage.of(self.views)

    @property
    def is_enough(self) -> bool:
        return len(self.views) >= WANTED_VIEWS and self.coverage.share >= GOOD_SHARE

    def offer(self, bgr: Picture) -> str:
        """Keep the picture if the board is in a new pose and held still, as a moving one smears."""
        earlier = self.latest
        self.latest = view = self._finder.find(bgr, f"view {len(self.views) + 1}")
        if view and len(self.views) < _MOST_VIEWS and not view.repeats(self.views):
            if not earlier or view.distance_to(earlier) > _STILL_SHARE:
                return "Hold it still."
            self.views.append(view)
        if self.is_enough:
            return "That is enough. Finish now, or add more."
        if view is None:
            return "Show the board to the camera, near enough for its small tags to be read."
        return f"Got it. {self.coverage.advice() or 'Now tilt it another way.'}"
