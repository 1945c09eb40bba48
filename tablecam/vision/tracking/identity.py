"""Which reading is the real tag, when clutter imitates it or two tags share its id."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from tablecam.vision.solving.evidence import Squares, TagEvidence
from tablecam.vision.solving.solution import SolvedCamera
from tablecam.vision.tracking.track import Track

_SAME_PLACE_MM = 1.5
_MISSHAPEN = 0.04
_WRONG_SIZE = 0.06
_IMPOSTOR_SIZE = 0.25  # more than lifting a stand by hand explains


class Identities:
    def __init__(self, tracks: Mapping[int, Track]) -> None:
        self._tracks = tracks
        self.duplicates: dict[int, float] = {}
        """For each id that is in two places, how far off a wrong choice would be; 0 if it is clear."""

    def choose(self, readings: Sequence[TagEvidence], solution: SolvedCamera) -> list[TagEvidence]:
        """At most one reading for each id."""
        earlier, self.duplicates = self.duplicates, {}
        by_id = defaultdict(list)
        for reading in readings:
            if self._is_credible(reading, solution):
                by_id[reading.id].append(reading)
        return [
            twins[0] if len(twins) == 1 else self._likeliest(twins, solution, earlier.get(tag_id, 0.0))
            for tag_id, twins in by_id.items()
        ]

    def _is_credible(self, reading: TagEvidence, solution: SolvedCamera) -> bool:
        track = self._tracks.get(reading.id)
        if track and abs(reading.centre - track.reading.centre) < reading.side_px / 2:
            return not _is_half_covered(reading, track, solution)
        return self._is_credible_elsewhere(reading, track, solution)

    def _is_credible_elsewhere(
        self, reading: TagEvidence, track: Track | None, solution: SolvedCamera
    ) -> bool:
        """In a new place, a doubtful reading needs just the right size, and a known tag about its old one."""
        if reading.size_mm is None or not (reading.doubtful or track):
            return not reading.doubtful
        both = [reading, track.reading if track else reading]
        squares = Squares.seen_by(solution.camera, both)
        error, error_before = np.abs(solution.size_errors(both, squares))
        if reading.doubtful:
            return bool(error + abs(squares.stretch[0]) < _WRONG_SIZE)
        if error > _IMPOSTOR_SIZE and error_before < _WRONG_SIZE and not reading.is_anchor:
            self.duplicates[reading.id] = 0.0
            return False
        return True

    def _likeliest(
        self, twins: list[TagEvidence], solution: SolvedCamera, earlier_doubt_mm: float
    ) -> TagEvidence:
        squares, track = Squares.seen_by(solution.camera, twins), self._tracks.get(twins[0].id)
        wrong_size = np.abs(solution.size_errors(twins, squares)) > _WRONG_SIZE
        last_place = track.fix.place if track else twins[0].place
        off_mm = np.full(len(twins), np.inf) if last_place is None else np.abs(squares.centre - last_place)
        doubtful = np.array([reading.doubtful for reading in twins])
        first, second = np.lexsort((off_mm, doubtful, wrong_size))[:2]
        if not twins[second].doubtful:
            has_stayed = off_mm[first] < _SAME_PLACE_MM and not earlier_doubt_mm
            is_clear = has_stayed or wrong_size[second] > wrong_size[first]
            apart_mm = float(np.abs(squares.centre - squares.centre[first]).max())
            self.duplicates[twins[0].id] = 0.0 if is_clear else apart_mm
        return twins[int(first)]


def _is_half_covered(reading: TagEvidence, track: Track, solution: SolvedCamera) -> bool:
    """A pattern squeezed into the part of a tag that an arm leaves free fits badly, and is out of shape."""
    is_as_good = track.reading.doubtful or reading.centre_sigma_px < 2 * track.reading.centre_sigma_px
    if is_as_good and not reading.doubtful:
        return False
    _, (forward,), (stretch,) = Squares.seen_by(solution.camera, [reading])
    change = abs(abs(forward / track.fix.forward) - 1) + abs(stretch - track.fix.stretch)
    return bool(change > max(_MISSHAPEN, 4 * track.reading.shape_sigma))
