"""Telling the map what only the players can see: where the field lies, sight, roofs, and feet on a line."""

import math
from collections.abc import Iterator
from functools import partial

from pydantic import Field

from tablecam.games.territory import aiming, field, movement
from tablecam.games.territory.state import Piece, Sight, SightCall, Territory
from tablecam.games.territory.tables import FIELD_STUDS, Rule
from tablecam.games.territory.turns import TURNS
from tablecam.geometry.lengths import BRICK_MM
from tablecam.geometry.plane import Point, bearing_deg
from tablecam.rules.action import Action, PlacingAction, TargetAction, UnitAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Position
from tablecam.rules.umpire import Umpire

_CORNERS: tuple[Point, ...] = ((0, 0), (FIELD_STUDS, 0), (FIELD_STUDS, FIELD_STUDS), (0, FIELD_STUDS))
_WORST_FIT_STUDS = 6
_SMALLEST_SCALE = 0.05
_SIGHT_CALLS_KEPT = 100
_MOST_SHIFT_PER_HEIGHT = 3
"""A camera 20 degrees above the table sees a raised tag shifted by less than this many times its height."""


class FitField(Action[Territory]):
    """Lay the grid on the real plates. The first corner tapped becomes A1's; the rest go in any order."""

    corners: tuple[Position, ...] = Field((), max_length=4)
    keep_on_table: bool = False
    """Units and terrain keep their places on the table, instead of moving with the grid."""

    def objections(self, state: Territory) -> Iterator[Objection]:
        if len(set(self.corners)) < len(_CORNERS):
            yield impossible("Tap all four outer corners of the field.", Rule.FIELD)
        fitted, off = self._fit(state)
        if fitted.scale < _SMALLEST_SCALE:
            yield impossible("Those corners are too close together. Tap the field's outer ones.", Rule.FIELD)
        if off > _WORST_FIT_STUDS:
            yield Objection(f"That is no square: a corner is {off:.0f} studs out.", Rule.FIELD)

    def apply(self, state: Territory, umpire: Umpire) -> Territory:
        fitted, off = self._fit(state)
        umpire.say(f"The grid is fitted to the field, within {off:.1f} studs at its corners.")
        if not self.keep_on_table:
            return fitted.but(units=tuple(unit.but(stand=None) for unit in state.units))
        refitted = partial(state.same_place_in, fitted)
        terrain = (area.but(outline=tuple(refitted(at).at for at in area.outline)) for area in state.terrain)
        units = (unit.put_at(*refitted(*unit.pose)) for unit in state.units if unit.at is not None)
        return fitted.with_units(*units).but(terrain=tuple(terrain), sight_calls=())

    def _fit(self, state: Territory) -> tuple[Territory, float]:
        """The state with its grid on the taps, and how far from its corner the worst tap then lies."""
        middle = (sum(x for x, _ in self.corners) / 4, sum(y for _, y in self.corners) / 4)
        first_deg = bearing_deg(middle, self.corners[0])
        tapped = sorted(self.corners, key=lambda corner: (bearing_deg(middle, corner) - first_deg) % 360)
        meant = dict(zip(tapped, _CORNERS, strict=True))
        fitted = state.fitted(meant)
        return fitted, max(math.dist(state.same_place_in(fitted, tap).at, meant[tap]) for tap in meant)


class CallSight(TargetAction[Territory, Piece]):
    """Say what one piece really sees of another. The call holds while both stay put."""

    sight: Sight

    def acting_side(self, state: Territory) -> str:
        return ""

    def apply_to(self, state: Territory, attacker: Piece, target: Piece, umpire: Umpire) -> Territory:
        call = SightCall(ends=aiming.ends_of_sight(state, attacker, target), sight=self.sight)
        others = [other for other in state.sight_calls if other.ends != call.ends]
        umpire.say(f"Sight from {attacker.name} to {target.name} is called {self.sight}.")
        return state.but(sight_calls=(*others[-_SIGHT_CALLS_KEPT:], call))


class SetRoof(UnitAction[Territory, Piece]):
    """Say how high a figure stands, so that the camera reads its tag in the right place."""

    bricks: float = Field(ge=0, le=100, title="Height in bricks", description="Three plates make a brick.")

    def apply_to(self, state: Territory, piece: Piece, umpire: Umpire) -> Territory:
        where = f"on a roof, {self.bricks:g} bricks up" if self.bricks else "on the ground"
        umpire.say(f"{piece.name} is {where}.")
        # With its move still to come, the shift in its tag is simply part of that move.
        is_recorded = piece.has_acted or any(TURNS.out_of_turn(state, piece.side))
        is_misplaced = is_recorded and bool(piece.tags)
        raised = piece.raised_to(round(self.bricks * BRICK_MM, 3)).but(misplaced=is_misplaced)
        return state.with_units(raised).but(last_roof_bricks=self.bricks or state.last_roof_bricks)


def is_height_shift(state: Territory, piece: Piece, to: Point) -> bool:
    """Whether the height just given to a piece explains why its tag now reads elsewhere."""
    if not piece.misplaced or piece.at is None:
        return False
    height_mm = max(piece.roof_mm, state.last_roof_bricks * BRICK_MM)
    return math.dist(piece.at, to) * state.mm_per_unit <= _MOST_SHIFT_PER_HEIGHT * height_mm


class CorrectPlace(PlacingAction[Territory, Piece]):
    """Record where a piece stood all along, now that its height is known."""

    def objections_for(self, state: Territory, piece: Piece) -> Iterator[Objection]:
        if not is_height_shift(state, piece, self.at):
            yield Objection("No change of height explains that.", Rule.ROOFS)

    def apply_to(self, state: Territory, piece: Piece, umpire: Umpire) -> Territory:
        umpire.say(f"{piece.name}'s place is corrected for its height.")
        return movement.relocated(state, piece, self.at, self.heading)


class CallStraddle(UnitAction[Territory, Piece]):
    """Say whether a figure has a foot on each of two plates. The call holds until it moves."""

    straddles: bool

    def acting_side(self, state: Territory) -> str:
        return ""

    def objections_for(self, state: Territory, figure: Piece) -> Iterator[Objection]:
        if figure.is_vehicle or not state.is_fielded(figure) or not field.plates_under(figure):
            yield impossible(f"{figure.name} is no figure standing on the field.", Rule.PLATES)

    def apply_to(self, state: Territory, figure: Piece, umpire: Umpire) -> Territory:
        figure = figure.but(straddles=self.straddles)
        verb = "straddles" if self.straddles else "stands wholly on"
        umpire.say(f"{figure.name} {verb} {field.plate_names(field.plates_under(figure))}.")
        return state.with_units(figure)
