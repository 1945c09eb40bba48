"""What hex games answer alike: the drawn grid, range in steps, and stands that snap or sit on a line."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar, Generic, Literal, TypeVar

import shapely
from pydantic import Field

from tablecam.geometry.hexes import ROW_SPACING, Hex, grid_lines, point_from_axial
from tablecam.geometry.plane import Point, Pose, turn_deg
from tablecam.rules import shapes
from tablecam.rules.action import Action
from tablecam.rules.hexes.fitting import grid_panel
from tablecam.rules.hexes.map import AnyHexState, H, HexUnit, hexes
from tablecam.rules.protocol import IN_PLACE_DEG, IN_PLACE_MM, Rules
from tablecam.rules.shapes import Shape
from tablecam.rules.state import MAX_DISTANCE, Heading, Name, Position
from tablecam.rules.umpire import Umpire
from tablecam.rules.verdicts import Measurement, MoveVerdict, Odds, Placement, Verdict
from tablecam.rules.views import Offer, Panel, Viewer

MOST_HEXES_DRAWN = 6000

G = TypeVar("G", bound=AnyHexState)


def vetoed(odds: Odds, veto: Verdict | None) -> Odds:
    """A shot that it is not yet time for keeps its odds, so that players can plan."""
    return replace(odds, verdict=veto) if veto and odds.verdict.allows else odds


def steadied(state: AnyHexState, unit: HexUnit, placement: Placement) -> Placement:
    """A stand turned by hand never stays quite on its spot. With no grid to snap to, that is no move."""
    slip = state.distance(unit.position, placement.pose.at)
    if state.grid or not placement.error or slip > min(0.5, IN_PLACE_MM / state.mm_per_unit):
        return placement
    return replace(placement, pose=Pose(unit.position, placement.pose.heading_deg))


class HexMove(Action[G], Generic[G]):
    """A unit's own move. A game says what it costs."""

    unit: Name
    to: Position
    heading: Heading = 0
    error: float = Field(0, ge=0, le=MAX_DISTANCE)
    """How far the distance moved may be off, when there is no grid."""

    def end(self, state: G) -> Pose:
        return state.snap(Pose(self.to, self.heading))

    def distance(self, state: G, limit: int, umpire: Umpire) -> float:
        measured = state.distance(state.unit(self.unit).position, self.to)
        return umpire.settle_range(measured, self.error, [limit] if limit else [], state.length_unit)


class HexRules(Rules[G, H], Generic[G, H]):
    surface: ClassVar[Literal["space", "hex", "plates", "wood"]] = "hex"
    move_type: type[HexMove[G]]

    def map_shapes(self, state: G, viewer: Viewer, map_name: str) -> Sequence[Shape]:
        return _grid(tuple(state.table_corners)) if state.grid else ()

    def panels(self, state: G, viewer: Viewer) -> Sequence[Panel]:
        return (grid_panel(state),)

    def point_from_coordinates(self, coordinates: Point) -> Point:
        return point_from_axial(*coordinates)

    def measure(self, state: G, unit: H, target: H | Point) -> Measurement:
        end, end_error = (target, 0.0) if isinstance(target, tuple) else (target.position, target.error)
        ends = (state.centre(unit.position), state.centre(end))
        return Measurement(state.distance(*ends), state.distance_error(unit.error, end_error), ends)

    def is_in_place(self, state: G, unit: H, stand: Pose) -> bool:
        if not state.grid:
            return super().is_in_place(state, unit, stand)
        headings = (stand.heading_deg, state.snap(stand).heading_deg)
        return (
            state.in_one_hex(stand.at, unit.position)
            and state.across_the_line(stand.at) is None
            and any(abs(turn_deg(heading, unit.heading)) <= IN_PLACE_DEG for heading in headings)
        )

    def free_move(self, state: G, unit: H, placement: Placement) -> MoveVerdict:
        end = state.snap(placement.pose)
        move = super().free_move(state, unit, Placement(end))
        summary = f"Place at {state.place_name(end.at)}"
        return _on_the_grid(state, placement, replace(move, summary=summary))

    def limited_move(
        self, state: G, unit: H, placement: Placement, limit: int, why: str, veto: Verdict | None = None
    ) -> MoveVerdict:
        """The verdict on a move of at most `limit` hexes. `why` says where the limit comes from."""
        end = state.snap(steadied(state, unit, placement).pose)
        distance = state.distance(unit.position, end.at)
        error = state.distance_error(unit.error, placement.error)
        if veto:
            verdict = veto
        elif limit and abs(distance - limit) < error:
            verdict = Verdict("close", f"That is at the very limit: {why}.", "Movement")
        elif distance > limit + error:
            verdict = Verdict("no", f"{hexes(distance - limit)} too far: {why}.", "Movement")
        else:
            verdict = Verdict("yes", rule="Movement")
        action = self.move_type(unit=unit.id, to=end.at, heading=end.heading_deg, error=error)
        path = [state.centre(unit.position), *state.route(unit.position, end.at, limit)]
        arrow = shapes.arrow(path if path[-1] == end.at else [*path, end.at], verdict.tone, hexes(distance))
        move = MoveVerdict(
            verdict,
            f"Move {hexes(distance)} of {limit}" if distance else "Turn on the spot",
            end,
            Offer("Confirm", action, rank="main"),
            shapes=(arrow,) if distance else (),
            facts={"distance": distance, "limit": limit},
        )
        return _on_the_grid(state, placement, move)


def _on_the_grid(state: AnyHexState, placement: Placement, move: MoveVerdict) -> MoveVerdict:
    """Show the hex that a stand snaps to, and flag one that the camera sees on a line."""
    if not state.grid:
        return move
    inside = Hex.containing(move.end.at)
    across = state.across_the_line(placement.pose.at, placement.error) if placement.error else None
    if across is None:
        return replace(move, shapes=(*move.shapes, shapes.area(inside.region(0), move.verdict.tone)))
    doubt = f"The stand sits on the line between hex {inside} and hex {across}. Nudge it into one."
    move = replace(move, shapes=(*move.shapes, *(shapes.area(h.region(0), "warn") for h in (inside, across))))
    if move.verdict.allows:
        return replace(move, verdict=Verdict("close", doubt, "The grid"))
    return replace(move, warnings=(*move.warnings, doubt))


@lru_cache(maxsize=4)
def _grid(table_corners: tuple[Point, ...]) -> tuple[Shape, ...]:
    table = shapely.Polygon(table_corners)
    if table.envelope.area / ROW_SPACING > MOST_HEXES_DRAWN:
        return ()
    return (shapes.lines(grid_lines(table), "faint"),)
