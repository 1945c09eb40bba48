"""Moving: in command, within the piece's Move, round what bars the way, and on the field."""

import math
from dataclasses import dataclass
from functools import cached_property

from pydantic import Field
from shapely import Geometry

from tablecam.geometry.hulls import EPSILON
from tablecam.geometry.plane import Point
from tablecam.rules import shapes
from tablecam.rules.action import Action
from tablecam.rules.forms import Input
from tablecam.rules.state import Heading, Length, Name, Position
from tablecam.rules.territory import command, field, forces, ground, turns
from tablecam.rules.territory.ground import Ground, Route
from tablecam.rules.territory.state import Piece, Territory
from tablecam.rules.territory.tables import FIELD_STUDS, STUDS_PER_INCH
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import MoveVerdict, Placement, Verdict
from tablecam.rules.views import Offer

RULE = "Moving"

_MOST_WAYPOINTS = 12
_WAYPOINTS = Input(
    "waypoints",
    "Waypoints",
    "points",
    "Tap each turn of its path. With none, it takes the shortest way round drawn terrain.",
    lowest=0,
    highest=_MOST_WAYPOINTS,
)


def full_move(state: Territory, piece: Piece) -> float:
    return forces.profile(state, piece).move_inches * STUDS_PER_INCH


def move_left(state: Territory, piece: Piece) -> float:
    return 0.0 if piece.fired or piece.spent else max(0.0, full_move(state, piece) - piece.moved)


def lacks_crew(state: Territory, piece: Piece) -> bool:
    return piece.is_vehicle and state.vehicles_need_crew and not state.passengers(piece)


def cannot_move(state: Territory, piece: Piece) -> Verdict | None:
    """Why it may not move at all, command aside."""
    if piece.dead:
        return Verdict("no", f"{piece.name} is out of the fight.", RULE)
    if vehicle := state.carrier(piece):
        return Verdict("no", f"It rides in {vehicle.name}, and has to get out first.", "Vehicles")
    if lacks_crew(state, piece):
        return Verdict("no", "No one is aboard to drive it.", "Vehicles")
    if piece.spent:
        return Verdict("no", "It has used its whole turn.", RULE)
    if piece.fired:
        return Verdict("no", "It has attacked, which ends its move.", RULE)
    return None


def orders(state: Territory, piece: Piece) -> Verdict:
    """Whether it has orders to move. A move that began in command may be finished out of it."""
    return turns.ALLOWED if piece.moved or not piece.side else command.link(state, piece).verdict


def reachable(state: Territory, piece: Piece) -> Geometry | None:
    left = move_left(state, piece)
    if not left or cannot_move(state, piece) or not orders(state, piece).allows:
        return None
    return field.FIELD.intersection(Ground.around(state, piece, left).within(left))


@dataclass(frozen=True)
class Journey:
    """One move. Its verdict on the page and its resolution both come from here."""

    state: Territory
    piece: Piece
    end: Point
    error: float
    waypoints: tuple[Point, ...] = ()

    @cached_property
    def route(self) -> Route:
        if self.waypoints:
            return Ground.around(self.state, self.piece, math.inf).through((*self.waypoints, self.end))
        # Look past the limit too, to say by how much a move is too long.
        far = max(1.5 * self.left, math.dist(self.piece.position, self.end))
        return Ground.around(self.state, self.piece, far).cheapest(self.end)

    @property
    def left(self) -> float:
        return move_left(self.state, self.piece)

    @property
    def obstacle(self) -> Verdict | None:
        if hindrance := cannot_move(self.state, self.piece):
            return hindrance
        if any(field.plate_at(point) is None for point in (*self.waypoints, self.end)):
            return Verdict("no", "That is off the field.", RULE)
        if math.isinf(self.route.cost):
            return Verdict("no", "Terrain bars the way.", "Terrain")
        return None

    def length_verdict(self, cost: float, error: float) -> Verdict:
        if abs(cost - self.left) < error:
            return Verdict("close", f"{cost:.1f} ± {error:.1f} studs, and it has {self.left:.1f}.", RULE)
        if cost > self.left + EPSILON:
            return Verdict("no", f"Too far: {cost:.1f} studs, and it has {self.left:.1f}.", RULE)
        return Verdict("yes", "", RULE)

    @property
    def verdict(self) -> Verdict:
        found = [
            self.obstacle,
            orders(self.state, self.piece),
            self.length_verdict(self.route.cost, self.error),
        ]
        doubts = [verdict for verdict in found if verdict and verdict.answer != "yes"]
        return min(doubts, key=lambda verdict: verdict.allows, default=Verdict("yes", "", RULE))


class Move(Action[Territory]):
    unit: Name
    to: Position
    heading: Heading = 0
    waypoints: tuple[Position, ...] = Field((), max_length=_MOST_WAYPOINTS)
    error: Length = 0
    """How far the camera may be off about the move's length."""

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        piece = state.unit(self.unit)
        if not state.is_fielded(piece):
            raise RefusedError(f"{piece.name} is not standing on the field.")
        journey = Journey(state, piece, self.to, self.error, self.waypoints)
        turns.enforce(turns.out_of_turn(state, piece.side), umpire)
        turns.enforce(journey.obstacle, umpire)
        cost = _finite_cost(journey.route)
        # One tape entry answers one question, so doubt about command comes before doubt about length.
        if not require_orders(state, piece, umpire):
            cost = umpire.settle_range(cost, self.error, [journey.left], state.length_unit)
        if not cannot_move(state, piece):
            turns.enforce(journey.length_verdict(cost, 0), umpire)
        umpire.say(f"{piece.name} moves {state.length_unit.show(cost)}, to {_place_name(self.to)}.")
        moved = piece.but(moved=min(piece.moved + max(cost, 0), 100 * FIELD_STUDS))
        return relocated(state, moved, self.to, self.heading)


def require_orders(state: Territory, piece: Piece, umpire: Umpire) -> bool:
    """Insist that the piece is in command. Returns whether that took a tape or a roll-off."""
    verdict = orders(state, piece)
    if verdict.answer != "close":
        turns.enforce(verdict, umpire)
        return False
    hop = command.link(state, piece).weakest
    distance = umpire.settle_range(hop.distance, hop.error, [hop.limit], state.length_unit)
    umpire.require(
        distance <= hop.limit, f"Out of command: {hop.sender.name} reaches {hop.limit:g}.", verdict.rule
    )
    return True


def relocated(state: Territory, piece: Piece, at: Point, heading_deg: float) -> Territory:
    """The state with this piece, and whoever rides in it, in a new place."""
    return state.with_units(*(each.put_at(at, heading_deg) for each in (piece, *state.passengers(piece))))


def judge(state: Territory, piece: Piece, placement: Placement) -> MoveVerdict:
    end = placement.pose
    piece = piece.but(at=state.where(piece) or piece.position)
    journey = Journey(state, piece, end.at, math.hypot(placement.error, piece.error))
    verdict, route = journey.verdict, journey.route
    cost = _finite_cost(route)
    after = relocated(state, piece.but(error=placement.error), *end)
    details = _plates_changed(state, after, piece.side)
    if len(route.points) > 2:
        details.append("By the shortest way round the terrain.")
    if cost > route.length + 0.05:
        details.append(f"Slow ground adds {cost - route.length:.1f}.")
    evidence = command.link(state, piece).shapes if verdict.rule == command.RULE else ()
    move = Move(unit=piece.id, to=end.at, heading=end.heading_deg, error=journey.error)
    return MoveVerdict(
        verdict,
        f"{cost:.1f} of {journey.left:.3g} studs · {_place_name(end.at)}",
        end,
        Offer("Confirm", move, (_WAYPOINTS,), rank="main", asks_first=False),
        tuple(details),
        tuple(_warnings(state, after, after.unit(piece.id))),
        (shapes.arrow(route.points, verdict.tone, f"{cost:.1f}"), *evidence),
        {"distance": cost, "allowance": journey.left, "waypoints": route.points[1:-1]},
    )


def _finite_cost(route: Route) -> float:
    return route.cost if math.isfinite(route.cost) else route.length


def _place_name(point: Point) -> str:
    plate = field.plate_at(point)
    return field.plate_name(plate) if plate else "off the field"


def _plates_changed(before: Territory, after: Territory, own_side: str) -> list[str]:
    was, now = field.holdings(before), field.holdings(after)
    changes = []
    for side in before.all_sides:
        old, new = set(was.of(side)), set(now.of(side))
        gain, loss = ("Takes", "Gives up") if side == own_side else (f"Hands {side}", f"Denies {side}")
        for verb, plates in ((gain, new - old), (loss, old - new)):
            if plates:
                changes.append(f"{verb} {field.plate_names(list(plates))}.")
    return changes


def _warnings(before: Territory, after: Territory, piece: Piece) -> list[str]:
    warnings = []
    pairs = zip(before.units_of(piece.side), after.units_of(piece.side), strict=True)
    cut_off = [
        new.name for old, new in pairs if command.in_command(before, old) > command.in_command(after, new)
    ]
    if cut_off:
        warnings.append(f"Leaves {', '.join(cut_off)} out of command.")
    if piece.is_vehicle:
        return warnings
    if len(plates := field.plates_under(piece)) > 1:
        warnings.append(f"Straddles {field.plate_names(plates)}, so it captures none.")
    on_building = ground.is_in(before, "building", piece.position)
    if piece.tags and on_building and not piece.roof_mm:
        warnings.append("If it stands on the roof, tap it and choose On a roof first.")
    if piece.tags and piece.roof_mm and not on_building:
        warnings.append("If it has left its roof, tap it and choose On the ground first.")
    return warnings
