"""Who is in command: orders reach a piece from its officer, directly or through an aerial."""

import math
from dataclasses import dataclass

from tablecam.games.territory.ranges import RangeCheck
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import PLATE_STUDS
from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Point
from tablecam.rules import shapes
from tablecam.rules.shapes import Shape
from tablecam.rules.state import range_error
from tablecam.rules.verdicts import Verdict

RULE = "Command"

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
    def check(self) -> RangeCheck:
        subject = f"from {self.sender.name} to {self.receiver.name}, centre to centre"
        return RangeCheck(subject, self.distance, self.error, self.limit, RULE, "Out of command")


@dataclass(frozen=True)
class Link:
    """The way from an officer to a piece that has the most range to spare. With no officer it is empty."""

    hops: tuple[Hop, ...] = ()

    @property
    def weakest(self) -> Hop:
        return min(self.hops, key=lambda hop: hop.slack)

    @property
    def holds(self) -> bool:
        return bool(self.hops) and self.weakest.slack >= -EPSILON

    @property
    def verdict(self) -> Verdict:
        if not self.hops:
            return Verdict("no", "No officer is on the field, so it holds position.", RULE)
        hop = self.weakest
        gap = f"{hop.distance:.1f} studs from {hop.sender.name}, who reaches {hop.limit:g}."
        if hop is not self.hops[-1]:
            gap = f"its aerial is {gap}"
        if abs(hop.slack) < hop.error:
            return Verdict("close", f"Command is too close to call: {gap}", RULE)
        if self.holds:
            return Verdict("yes", f"In command: {gap}", RULE)
        return Verdict("no", f"Out of command: {gap}", RULE)

    @property
    def shapes(self) -> tuple[Shape, ...]:
        return tuple(
            shapes.line(hop.ends, "info" if hop.slack >= -EPSILON else "bad", dashed=True)
            for hop in self.hops
            if hop.distance
        )


def reach(sender: Piece, *, radio: bool, aerial: bool = False) -> float:
    """How far an officer or an aerial reaches a piece that has a radio, an aerial or neither."""
    plates = _AERIAL_PLATES if sender.is_vehicle else _OFFICER_PLATES + sender.radio
    return PLATE_STUDS * (plates + (_AERIAL_PLATES if aerial else radio))


def officers(state: Territory, side: str) -> list[Piece]:
    return [piece for piece in state.units_of(side) if piece.kind == "officer" and state.where(piece)]


def aerials(state: Territory, side: str) -> list[Piece]:
    return [piece for piece in state.units_of(side) if _relays(piece) and state.where(piece)]


def link(state: Territory, piece: Piece) -> Link:
    if state.where(piece) is None:
        return Link()
    ways = []
    for officer in officers(state, piece.side):
        ways.append(Link((_hop(state, officer, piece),)))
        if not _relays(piece):
            relays = aerials(state, piece.side)
            ways += [Link((_hop(state, officer, relay), _hop(state, relay, piece))) for relay in relays]
    # An order that gets through directly is shown that way, even if an aerial has more to spare.
    direct = (way for way in ways if len(way.hops) == 1 and way.weakest.slack >= way.weakest.error)
    return next(direct, None) or max(ways, key=lambda way: way.weakest.slack, default=Link())


def in_command(state: Territory, piece: Piece) -> bool:
    return link(state, piece).holds


def _relays(piece: Piece) -> bool:
    return piece.is_vehicle and piece.aerial


def _hop(state: Territory, sender: Piece, receiver: Piece) -> Hop:
    start, end = (state.carrier(piece) or piece for piece in (sender, receiver))
    limit = reach(sender, radio=receiver.radio, aerial=_relays(receiver))
    return Hop(sender, receiver, (start.position, end.position), limit, range_error(start, end))
