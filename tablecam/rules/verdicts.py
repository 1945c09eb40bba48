"""The rules' answers. Each carries its evidence: the reason, the rule, and shapes for the map."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from tablecam.geometry.plane import Point, Pose
from tablecam.rules.dice import Bonus, Distribution
from tablecam.rules.legality import Verdict as Verdict
from tablecam.rules.shapes import Shape
from tablecam.rules.state import AnyState
from tablecam.rules.views import Offer, Stat

_MOST_BARS = 30
_UNSEEN_TAIL = 0.001


@dataclass(frozen=True)
class Placement:
    """Where a stand was put down or a move was planned, in game distances."""

    pose: Pose
    error: float = 0.0
    """The camera's uncertainty. 0 for a tap or a typed position."""


@dataclass(frozen=True)
class MoveVerdict:
    verdict: Verdict
    summary: str
    """The move and its cost in a few words: `Thrust +5 · 5 DP`."""
    end: Pose
    """Where the unit would be on record, which may be tidier than the placement."""
    confirm: Offer | None
    """Records the move. Give it for an illegal move too, so that players can overrule."""
    details: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    shapes: tuple[Shape, ...] = ()
    facts: Mapping[str, object] = field(default_factory=dict)
    """Keys for `tablecam move --json`, beside `legal`."""
    alternatives: tuple[Offer, ...] = ()
    """Legal moves that the player may have meant instead. They come first when this one is illegal."""
    headline: str = ""
    """The outcome in players' words: `Vega speeds up and bears left`. `summary` then goes under Why?."""
    figure: Stat | None = None
    """The one number that matters, shown large: `Stat("speed", "12")`."""

    def checked(self, state: AnyState) -> "MoveVerdict":
        """With whatever else its action would meet now, such as that it is another side's turn."""
        alternatives = tuple(offer.checked(state) for offer in self.alternatives)
        move = replace(self, alternatives=tuple(offer for offer in alternatives if offer.verdict.allows))
        if self.confirm is None:
            return move
        confirm = self.confirm.checked(state)
        is_another_matter = self.verdict.allows or confirm.verdict.rule != self.verdict.rule
        if is_another_matter and not confirm.verdict.allows:
            move = replace(move, verdict=confirm.verdict, headline="")
        return replace(move, confirm=confirm)


@dataclass(frozen=True)
class Measurement:
    """The range between two things as this game measures it."""

    range: float
    error: float
    ends: tuple[Point, Point]
    sight: Verdict | None = None
    """Line of sight, in games that have it."""
    shapes: tuple[Shape, ...] = ()


@dataclass(frozen=True)
class Modifier:
    label: str
    value: str
    rule: str = ""

    @classmethod
    def of(cls, bonus: Bonus, whose: str = "") -> "Modifier":
        return cls(whose + bonus.label, f"{bonus.value:+d}", bonus.rule)


@dataclass(frozen=True)
class Chance:
    label: str
    value: float


@dataclass(frozen=True)
class Histogram:
    """A small picture of a distribution. Bar `i` covers `step` values from `lowest + i * step`."""

    label: str
    lowest: int
    step: int
    bars: tuple[float, ...]
    mark: float | None = None
    """A value to mark: the number needed, say."""

    @classmethod
    def of(cls, label: str, distribution: Distribution, mark: float | None = None) -> "Histogram":
        chances = distribution.chances[: int((distribution.chances.cumsum() < 1 - _UNSEEN_TAIL).sum()) + 1]
        step = math.ceil(len(chances) / _MOST_BARS)
        bars = (
            round(float(chances[start : start + step].sum()), 5) for start in range(0, len(chances), step)
        )
        return cls(label, distribution.lowest, step, tuple(bars), mark)


@dataclass(frozen=True)
class OddsQuery:
    """The flags of `tablecam odds`."""

    weapon: str
    mount: str | None = None
    count: int | None = None
    component: bool = False


@dataclass(frozen=True)
class Odds:
    """One weapon, or one volley, against one target."""

    label: str
    verdict: Verdict
    """By range, arc and sight, whoever's turn it is. `checked` adds the rest."""
    chances: tuple[Chance, ...] = ()
    """The headline chances, in the order rolled: hit, then breach."""
    worth: float = 0.0
    """Ranks a unit's shots, best first. Only comparable within one game."""
    to_roll: str = ""
    stats: tuple[Stat, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    histogram: Histogram | None = None
    shapes: tuple[Shape, ...] = ()
    fire: Offer | None = None
    """Give it for a forbidden shot too, so that players can overrule."""
    facts: Mapping[str, object] = field(default_factory=dict)
    """Keys for `tablecam odds --json`, beside `can_fire`."""
    is_minor: bool = False
    """Pointless or seldom wanted, so it is folded away at the end of the list."""
    headline: str = ""
    """What follows the last of `chances`, which is shown large: (47%) `to damage Kestrel`."""
    note: str = ""
    """One plain line under it: `20 guns, each hits 94%`."""
    is_untimely: bool = False
    """Range and arc allow it, but not just now. `checked` works it out."""

    def checked(self, state: AnyState) -> "Odds":
        """With whatever else its action would meet now. The odds stay, so that players can plan."""
        if self.fire is None:
            return self
        fire = self.fire.checked(state)
        is_untimely = self.verdict.allows and not fire.verdict.allows
        verdict = fire.verdict if is_untimely else self.verdict
        return replace(self, fire=fire, verdict=verdict, is_untimely=is_untimely)


@dataclass(frozen=True)
class Inspection:
    """A unit or a side, checked against the rules for building it."""

    stats: tuple[Stat, ...] = ()
    problems: tuple[str, ...] = ()
    """Each broken limit, named. With none, it is legal."""
    notes: tuple[str, ...] = ()
    facts: Mapping[str, object] = field(default_factory=dict)
    """Keys for `tablecam check --json`, beside `legal`."""
