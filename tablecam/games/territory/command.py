"""Who is in command: orders reach a piece from its officer, directly or through an aerial."""

import math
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
    limit: Limit

    @property
    def slack(self) -> float:
        return self.limit.most - self.limit.length

    @property
    def holds(self) -> bool:
        """By the record, even if that is too close to call."""
        return within(self.limit.length, 0, self.limit.most) == "yes"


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
            yield from hop.limit.objections()


def reach(sender: Piece, *, radio: bool, aerial: bool = False) -> float:
    """How far an officer or an aerial reaches a piece that has a radio, an aerial or neither."""
    plates = _AERIAL_PLATES if sender.is_vehicle else _OFFICER_PLATES + sender.radio
    return PLATE_STUDS * (plates + (_AERIAL_PLATES if aerial else radio))


def officers(state: Territory, side: str) -> list[Piece]:
    return [piece for piece in _senders(state, side) if not piece.is_vehicle]


def aerials(state: Territory, side: str) -> list[Piece]:
    return [piece for piece in _senders(state, side) if piece.is_vehicle]


def link(state: Territory, piece: Piece) -> Link:
    if state.where(piece) is None:
        return Link()
    ways = []
    for officer in officers(state, piece.side):
        hop = _hop(state, officer, piece)
        ways.append(Link((hop,)))
        # An order that gets through directly is shown that way, even if an aerial has more to spare.
        if hop.slack >= hop.limit.error:
            return ways[-1]
    if not _relays(piece):
        to_aerials = _best_hops_to_aerials(state, piece.side)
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
def _senders(state: Territory, side: str) -> list[Piece]:
    return [piece for piece in state.units_of(side) if _sends(piece) and state.where(piece)]


@once_per_state
def _best_hops_to_aerials(state: Territory, side: str) -> list[Hop]:
    senders = officers(state, side)
    ways = ([_hop(state, officer, aerial) for officer in senders] for aerial in aerials(state, side))
    return [max(hops, key=lambda hop: hop.slack) for hops in ways if hops]


def _sends(piece: Piece) -> bool:
    return piece.kind == "officer" or _relays(piece)


def _relays(piece: Piece) -> bool:
    return piece.is_vehicle and piece.aerial


def _hop(state: Territory, sender: Piece, receiver: Piece) -> Hop:
    start, end = (state.carrier(piece) or piece for piece in (sender, receiver))
    ends, error = (start.position, end.position), range_error(start, end)
    most = reach(sender, radio=receiver.radio, aerial=_relays(receiver))
    lead = f"Out of command range of {sender.name}"
    subject = f"from {sender.name} to {receiver.name}, centre to centre"
    limit = Limit(math.dist(*ends), error, most, state.length_unit, Rule.COMMAND, lead, subject)
    return Hop(sender, receiver, ends, limit)
