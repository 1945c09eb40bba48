"""What a game shows and offers to a seat. All of it is plain data that the page draws as it is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from tablecam.geometry.plane import Point
from tablecam.rules.action import AnyAction
from tablecam.rules.forms import Input
from tablecam.rules.legality import Verdict
from tablecam.rules.shapes import BaseShape, Tone
from tablecam.rules.shapes import ModelKind as ModelKind
from tablecam.rules.state import AnyState


@dataclass(frozen=True)
class Viewer:
    """Who is looking. The host commands every side; a watcher commands none."""

    sides: frozenset[str] = frozenset()
    is_host: bool = False

    def commands(self, side: str) -> bool:
        """Whether this seat acts for `side`. The empty side is open to every player."""
        return self.is_host or side in self.sides or (not side and bool(self.sides))


HOST = Viewer(is_host=True)
Rank = Literal["urgent", "main", "usual", "rare"]


@dataclass(frozen=True)
class Selection:
    """What a player has tapped: a unit, then perhaps a second unit or a spot."""

    unit: str | None = None
    target: str | None = None
    spot: Point | None = None


@dataclass(frozen=True)
class Offer:
    """A button. `action` is complete as it stands; `inputs` let the player change its fields first."""

    label: str
    action: AnyAction
    inputs: tuple[Input, ...] = ()
    detail: str = ""
    rank: Rank = "usual"
    """`urgent` is a prompt that the game waits for, shown above all else; `rare` hides under More."""
    rolls_dice: bool = False
    """Show the choice between typing dice and having them rolled. `checked` works it out."""
    asks_first: bool = True
    """With inputs: open the form before acting. Otherwise one tap acts, and the form is under Change."""
    ends_turn: bool = False
    """It ends a turn or a phase, so the page holds it back while units or moved stands are waiting."""
    question: str = ""
    """Asked before a step that a slip of the thumb must not take: `Concede the battle?`"""
    verdict: Verdict = field(default=Verdict("yes"))
    """What a tap would meet. With `inputs`, it is for their starting values. `checked` works it out."""
    is_impossible: bool = False
    """Its objection cannot be overruled."""

    def checked(self, state: AnyState) -> "Offer":
        preview = self.action.preview(state)
        # Other values in its form may call for dice where these do not.
        rolls_dice = preview.rolls_dice or (self.rolls_dice and bool(self.inputs))
        return replace(
            self, verdict=preview.verdict, rolls_dice=rolls_dice, is_impossible=preview.is_impossible
        )


@dataclass(frozen=True)
class Stat:
    label: str
    value: str
    tone: Tone = "plain"


def stats_of(values: Mapping[str, object]) -> tuple[Stat, ...]:
    """Plain stats, from a value for each label."""
    return tuple(Stat(label[:1].upper() + label[1:], str(value)) for label, value in values.items())


@dataclass(frozen=True)
class Track:
    """A count that wears down, drawn as pips or a bar and printed as tick boxes."""

    label: str
    left: int
    full: int


@dataclass(frozen=True)
class Sheet:
    """A table of text: weapons, a ledger, scores."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Card:
    """A unit's stat card, on the page and in print."""

    subtitle: str = ""
    stats: tuple[Stat, ...] = ()
    tracks: tuple[Track, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    notes: tuple[str, ...] = ()
    diagram: tuple[str, ...] = ()
    """A grid of cells, a character each: "." empty, "#" whole, "x" broken, else shown as it is."""


@dataclass(frozen=True)
class Token:
    """How a unit looks on the map."""

    model: ModelKind = "ship"
    badge: str = ""
    """A few characters beside the name, such as `2/3`."""
    to_do: str = ""
    """What it has yet to do this turn, such as `move, fire`. The page lets a player waive `move`."""
    is_out: bool = False
    """Wrecked or otherwise out of the fight: drawn dim, and left out of threats."""
    on_map: bool = True
    """False while docked, aboard or destroyed: it is not drawn, and its tags are ignored."""
    health: float | None = None
    """The share of it that is left, from 0 to 1, drawn as a bar. `None` if it has nothing to wear down."""
    speed: float = 0
    """The speed that it carries into its next move, in games where units keep moving."""
    course_deg: float | None = None
    """The way that it is moving. `None` for straight ahead."""
    base: BaseShape | None = None
    """Its outline, in a game that measures from bases. Otherwise `model` decides."""


@dataclass(frozen=True)
class Status:
    headline: str
    """Whose turn it is and what to do, in a few words."""
    reminders: tuple[str, ...] = ()
    stats: tuple[Stat, ...] = ()


@dataclass(frozen=True)
class Panel:
    """A page of its own in the menu: scores, a market, a ledger."""

    title: str
    notes: tuple[str, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    offers: tuple[Offer, ...] = ()
