"""Settling which readings of partly covered tags to believe. A wrong id is worse than none."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from tablecam.vision.detection.proposals import Proposal
from tablecam.vision.detection.standards import CoveredReading, CoveredStandard

_OVERLAP_SIDES = 0.7
_RIVAL_PLACE_SCORE = 0.85  # of the proposal that an id was read at: another place this good is fitted too


class Claim(NamedTuple):
    proposal: Proposal
    reading: CoveredReading
    standard: CoveredStandard
    rivals: list[int]
    """The missing ids whose size and whereabouts allow them to be here."""

    @property
    def id(self) -> int:
        return self.proposal.id

    def passes(self, elsewhere: Collection[int] = ()) -> bool:
        """A rival that is certainly `elsewhere` is no rival."""
        rivals = [rival for rival in self.rivals if rival not in elsewhere]
        return self.standard.is_met(self.reading, rivals, tried=len(self.rivals))

    def overlaps(self, other: Proposal) -> bool:
        side_mm = max(abs(self.proposal.forward), abs(other.forward))
        return abs(self.proposal.centre - other.centre) < _OVERLAP_SIDES * side_mm


class Claims:
    def __init__(self) -> None:
        self._claims: list[Claim] = []
        self.upheld: list[Claim] = []

    def add(self, claim: Claim) -> None:
        if claim.reading.evidence >= claim.standard.evidence:
            self._claims.append(claim)
            self.upheld = self._settle()

    def leave_open(self, proposal: Proposal) -> bool:
        """Whether no upheld claim has taken its place, or its id with a far better score."""
        return not any(
            claim.overlaps(proposal)
            or (claim.id == proposal.id and proposal.score < _RIVAL_PLACE_SCORE * claim.proposal.score)
            for claim in self.upheld
        )

    def _settle(self) -> list[Claim]:
        # A corner of a large tag can look like a small one, so a place goes to its best claim, upheld or not.
        best = [claim for claim in self._claims if self._best_at(claim.proposal) is claim]
        certain = {claim.id for claim in best if claim.passes()}
        passed = [claim for claim in best if claim.passes(elsewhere=certain)]
        places = Counter(claim.id for claim in passed)
        return [claim for claim in passed if places[claim.id] == 1]

    def _best_at(self, proposal: Proposal) -> Claim:
        here = [claim for claim in self._claims if claim.overlaps(proposal)]
        return max(here, key=lambda claim: claim.reading.evidence)
