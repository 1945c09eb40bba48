"""A measured length against its limit: the verdict that the page shows, and the check when it is acted on."""

from dataclasses import dataclass, replace

from tablecam.games.territory.state import Territory
from tablecam.geometry.hulls import EPSILON
from tablecam.rules.umpire import TooCloseError, Umpire
from tablecam.rules.verdicts import Verdict, enforce


@dataclass(frozen=True)
class RangeCheck:
    subject: str
    """What a tape would measure, as in `from Ash to Abe`."""
    studs: float
    error: float
    limit: float
    rule: str
    breach: str = "Too far"

    @property
    def verdict(self) -> Verdict:
        limit = f"and the limit is {round(self.limit, 1):g}."
        if abs(self.studs - self.limit) < self.error:
            return Verdict("close", f"{self.studs:.1f} ± {self.error:.1f} studs, {limit}", self.rule)
        if self.studs > self.limit + EPSILON:
            return Verdict("no", f"{self.breach}: {self.studs:.1f} studs, {limit}", self.rule)
        return Verdict("yes", "", self.rule)

    def enforce(self, umpire: Umpire) -> float:
        """Insist on the limit. Returns the length that counts, which in a close call is the players'."""
        try:
            studs = umpire.settle_range(self.studs, self.error, [self.limit], Territory.LENGTH_UNIT)
        except TooCloseError as doubt:
            raise TooCloseError(f"{doubt} Measure {self.subject}.") from None
        enforce(umpire, replace(self, studs=studs, error=0).verdict)
        return studs


def gravest(*verdicts: Verdict | None) -> Verdict:
    """The first refusal, or else the first close call, or else the last verdict."""
    given = [verdict for verdict in verdicts if verdict]
    doubts = [verdict for verdict in given if verdict.answer != "yes"]
    return min(doubts, key=lambda verdict: verdict.allows, default=given[-1])
