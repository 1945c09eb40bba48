"""Who is in command: orders reach a piece from its officer, directly or through an aerial."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import PLATE_STUDS, Rule
from tablecam.geometry.plane import Point
from tablecam.rules.caching import once_per_state
from tablecam.rules.legality import Limit, Objection, within
from tablecam.rules.state import range_error

_OFFICER_PLATES = 1
_AERIAL_PLATES = 2


@dataclass(frozen=True)
class Hop:
    """One step that an order has to cross."""

    sender: Piece
    receiver: Piece
    ends: tuple[Point, Point]
    limit: float
    error: float

    @property
    def distance(self) -> float:
        return math.dist(*self.ends)

    @property
    def slack(self) -> float:
        return self.limit - self.distance

    @property
    def holds(self) -> bool:
        """By the record, even if that is too close to call."""
        return within(self.distance, 0, self.limit) == "yes"

    def objections(self) -> Iterator[Objection]:
        lead = f"Out of command range of {self.sender.name}"
        subject = f"from {self.sender.name} to {self.receiver.name}, centre to centre"
        unit = Territory.LENGTH_UNIT
        return Limit(self.distance, self.error, self.limit, unit, Rule.COMMAND, lead, subject).objections()


@dataclass(frozen=True)
class Link:
    """The way from an officer to a piece that has the most range to spare. With no officer it is empty."""

    hops: tuple[Hop, ...] = ()

    @property
    def weakest(self) -> Hop:
        return min(self.hops, key=lambda hop: hop.slack)

    @property
    def holds(self) -> bool:
        return bool(self.hops) and self.weakest.holds

    def objections(self) -> Iterator[Objection]:
        if not self.hops:
            yield Objection("No officer is on the field, so it holds position.", Rule.COMMAND)
        for hop in self.hops:
            yield from hop.objections()


def reach(sender: Piece, *, radio: bool, aerial: bool = False) -> float:
    """How far an officer or an aerial reaches a piece that has a radio, an aerial or neither."""
    plates = _AERIAL_PLATES if sender.is_vehicle else _OFFICER_PLATES + sender.radio
    return PLATE_STUDS * (plates + (_AERIAL_PLATES if aerial else radio))


def officers(state: Territory, side: str) -> list[Piece]:
    return [piece for piece in _senders(state).get(side, []) if not piece.is_vehicle]


def aerials(state: Territory, side: str) -> list[Piece]:
    return [piece for piece in _senders(state).get(side, []) if piece.is_vehicle]


def link(state: Territory, piece: Piece) -> Link:
    if state.where(piece) is None:
        return Link()
    ways = []
    for officer in officers(state, piece.side):
        hop = _hop(state, officer, piece)
        ways.append(Link((hop,)))
        # An order that gets through directly is shown that way, even if an aerial has more to spare.
        if hop.slack >= hop.error:
            return ways[-1]
    if not _relays(piece):
        to_aerials = _best_hops_to_aerials(state).get(piece.side, [])
        ways += [Link((first, _hop(state, first.receiver, piece))) for first in to_aerials]
    return max(ways, key=lambda way: way.weakest.slack, default=Link())


def in_command(state: Territory, piece: Piece) -> bool:
    return link(state, piece).holds


def count_in_command(state: Territory, moved: Piece) -> int:
    """With a piece in a new place: how many of those whose command that bears on are in command."""
    if not any(map(_sends, (moved, *state.passengers(moved)))):
        return int(in_command(state, moved))
    after = state.with_units(moved)
    return sum(in_command(after, piece) for piece in after.units_of(moved.side))


@once_per_state
def _senders(state: Territory) -> dict[str, list[Piece]]:
    by_side = defaultdict(list)
    for piece in state.units:
        if _sends(piece) and state.where(piece):
            by_side[piece.side].append(piece)
    return by_side


@once_per_state
def _best_hops_to_aerials(state: Territory) -> dict[str, list[Hop]]:
    by_side = defaultdict(list)
    for side in _senders(state):
        for aerial in aerials(state, side):
            if hops := [_hop(state, officer, aerial) for officer in officers(state, side)]:
                by_side[side].append(max(hops, key=lambda hop: hop.slack))
    return by_side


def _sends(piece: Piece) -> bool:
    return piece.kind == "officer" or _relays(piece)


def _relays(piece: Piece) -> bool:
    return piece.is_vehicle and piece.aerial


def _hop(state: Territory, sender: Piece, receiver: Piece) -> Hop:
    start, end = (state.carrier(piece) or piece for piece in (sender, receiver))
    limit = reach(sender, radio=receiver.radio, aerial=_relays(receiver))
    return Hop(sender, receiver, (start.position, end.position), limit, range_error(start, end))
