"""What hex games answer alike: the drawn grid, range in steps, and stands that snap or sit on a line."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Generic

import shapely

from tablecam.geometry.hexes import ROW_SPACING, Hex, grid_lines, point_from_axial
from tablecam.geometry.plane import Point, Pose, turn_deg
from tablecam.rules import shapes
from tablecam.rules.hexes.fitting import GRID_ACTIONS, grid_panel
from tablecam.rules.hexes.map import AnyHexState, H, HexUnit, hexes
from tablecam.rules.hexes.moves import RULE, G, HexMove
from tablecam.rules.legality import Verdict
from tablecam.rules.protocol import IN_PLACE_DEG, IN_PLACE_MM, Rules
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Measurement, MoveVerdict, Placement
from tablecam.rules.views import Offer, Panel, Stat, Viewer

MOST_HEXES_DRAWN = 6000
"""More would be a grey blur on a phone, and slow to send."""


class HexRules(Rules[G, H], Generic[G, H]):
    surface = "hex"
    actions = GRID_ACTIONS
    move_type: type[HexMove[G]]

    def map_shapes(self, state: G, viewer: Viewer, map_name: str) -> Iterable[Shape]:
        return _grid(tuple(state.table_corners)) if state.grid else ()

    def panels(self, state: G, viewer: Viewer) -> Iterable[Panel]:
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
        summary = f"{unit.name} goes{state.at_place('in', end.at) or ' here'}"
        return _on_the_grid(state, placement, replace(move, summary=summary, headline=summary))

    def propose_move(self, state: G, unit: H, placement: Placement) -> MoveVerdict:
        if state.result:
            return self.free_move(state, unit, placement)
        return super().propose_move(state, unit, placement)

    def judge_move(self, state: G, unit: H, placement: Placement) -> MoveVerdict:
        end = state.snap(_without_slip(state, unit, placement))
        error = state.distance_error(unit.error, placement.error)
        action = self.move_type(unit=unit.id, to=end.at, heading=end.heading_deg, error=error)
        verdict = Verdict.of(action.hindrances(state), RULE)
        distance, reach = action.distance(state), action.reach(state)
        headline = action.event(state).words().removesuffix(".") if verdict.allows else ""
        alternatives = []
        if not verdict.allows and distance > reach:
            headline = (
                f"Too far: {unit.name} can move {hexes(reach)}" if reach else f"{unit.name} can only turn"
            )
            shortened = action.but(to=action.path(state)[reach], error=0)
            alternatives.append(Offer("Take the nearest legal move", shortened, rank="main"))
        leaves_table = state.is_on_table(unit.position) and not state.is_on_table(end.at)
        move = MoveVerdict(
            verdict,
            f"Move {hexes(distance)} of {reach}" if distance else "Turn on the spot",
            end,
            Offer("Confirm", action, rank="main"),
            warnings=("That is off the table.",) if leaves_table else (),
            shapes=(shapes.arrow(action.path(state), verdict.tone, hexes(distance)),) if distance else (),
            facts={"distance": distance, "limit": reach},
            alternatives=tuple(alternatives),
            headline=headline,
            figure=Stat("hexes", f"{round(distance, 1):g} of {reach}"),
        )
        return _on_the_grid(state, placement, move)


def _without_slip(state: AnyHexState, unit: HexUnit, placement: Placement) -> Pose:
    """A stand turned by hand never stays quite on its spot. With no grid to snap to, that is no move."""
    slip = state.distance(unit.position, placement.pose.at)
    if state.grid or not placement.error or slip > min(0.5, IN_PLACE_MM / state.mm_per_unit):
        return placement.pose
    return Pose(unit.position, placement.pose.heading_deg)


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
        return replace(
            move, verdict=Verdict("close", doubt, "The grid"), headline="On a line: nudge it into one hex"
        )
    return replace(move, warnings=(*move.warnings, doubt))


@lru_cache(maxsize=4)
def _grid(table_corners: tuple[Point, ...]) -> tuple[Shape, ...]:
    table = shapely.Polygon(table_corners)
    if table.envelope.area / ROW_SPACING > MOST_HEXES_DRAWN:
        return ()
    return (shapes.lines(grid_lines(table), "faint"),)
