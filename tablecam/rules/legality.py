"""Why an action may not be taken. The page, the resolver, Overrule and the computer all ask this."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from tablecam.geometry.hulls import EPSILON
from tablecam.rules.shapes import Tone
from tablecam.rules.state import LengthUnit

Answer = Literal["yes", "close", "no"]
"""`close` is too close to call within the measuring error."""


@dataclass(frozen=True)
class Verdict:
    answer: Answer
    reason: str = ""
    rule: str = ""
    """The rule's name, as the game's page in the manual has it."""

    @property
    def allows(self) -> bool:
        return self.answer != "no"

    @property
    def tone(self) -> Tone:
        return "good" if self.answer == "yes" else "warn" if self.answer == "close" else "bad"

    @classmethod
    def of(cls, objections: Iterable["Objection"], rule: str = "") -> "Verdict":
        """The first refusal, or else the first close call, or else a yes under `rule`."""
        close_call = None
        for objection in objections:
            if objection.kind != "close":
                return cls("no", objection.reason, str(objection.rule))
            close_call = close_call or cls("close", objection.reason, str(objection.rule))
        return close_call or cls("yes", rule=str(rule))


@dataclass(frozen=True)
class Objection:
    reason: str
    rule: str = ""
    kind: Literal["illegal", "impossible", "close"] = "illegal"
    """Players may overrule what is `illegal`, but not what is `impossible`. A `close` call stops nothing."""
    limit: "Limit | None" = None
    """For a close call that a tape can settle. The umpire asks for that before the action goes on."""


def impossible(reason: str, rule: str = "") -> Objection:
    """An objection that cannot be overruled. Later ones are not asked for, so they may assume it away."""
    return Objection(reason, rule, "impossible")


def allow(objections: Iterable[Objection]) -> bool:
    """Whether none of these stops an action. Close calls do not."""
    return all(objection.kind == "close" for objection in objections)


def within(measured: float, error: float, limit: float) -> Answer:
    """Whether a measured length or angle is at most `limit`. Every game's ranges and arcs come to this."""
    if abs(measured - limit) < error:
        return "close"
    return "no" if measured > limit + EPSILON else "yes"


@dataclass(frozen=True)
class Limit:
    """A measured length against the most that a rule allows."""

    length: float
    error: float
    most: float
    unit: LengthUnit
    rule: str
    lead: str = "Too far"
    """How the objection starts."""
    subject: str = ""
    """What a tape would measure, as in `from Ash to Abe`."""

    @property
    def answer(self) -> Answer:
        return within(self.length, self.error, self.most)

    def objections(self) -> Iterator[Objection]:
        length, most = self.unit.show(self.length), f"{round(self.most, self.unit.decimals):g}"
        if self.answer == "close":
            error = f"{self.error:.{self.unit.decimals}f}"
            reason = f"Too close to call: {length} ± {error}, and the limit is {most}."
            yield Objection(reason, self.rule, "close", self)
        elif self.answer == "no":
            yield Objection(f"{self.lead}: {length}, and the limit is {most}.", self.rule)

    def taped(self, length: float) -> "Limit":
        """The same check, of a length that the players have agreed on."""
        return replace(self, length=length, error=0)


def arc_objections(outside_deg: float, error_deg: float, arc: str, rule: str) -> Iterator[Objection]:
    """`outside_deg` is how far the target lies outside the arc, negative inside. `arc` is its name."""
    answer = within(outside_deg, error_deg, 0)
    if answer == "close":
        yield Objection(f"Too close to call: on the edge of the {arc}.", rule, "close")
    elif answer == "no":
        yield Objection(f"{outside_deg:.1f}° outside the {arc}.", rule)
