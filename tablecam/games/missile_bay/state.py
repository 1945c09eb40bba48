"""The whole engagement, with its house rules."""

from typing import TypeVar

from pydantic import Field, field_validator

from tablecam.games.missile_bay.modules import LARGEST_GRID
from tablecam.games.missile_bay.pieces import Body, Energy, Missile, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.tables import CHECK_DICE, PHASES
from tablecam.geometry.plane import Point
from tablecam.model import Model
from tablecam.rules.action import UnitAction
from tablecam.rules.hexes.map import HexState
from tablecam.rules.state import MAX_SIDES, Name, numbered
from tablecam.rules.umpire import RefusedError

PHASE_NAMES = tuple(f"phase {number}" for number in range(1, PHASES + 1))
_MIDDLE_ROLL = 7

P = TypeVar("P", Ship, Missile, Body, Spacewalker)


class HitLocation(Model):
    roll: int = Field(_MIDDLE_ROLL, ge=CHECK_DICE.lowest, le=CHECK_DICE.highest, title="2D6")
    lane: int = Field(0, ge=-LARGEST_GRID, le=LARGEST_GRID, title="Lane")


class Engagement(HexState[Piece]):
    hit_location: tuple[HitLocation, ...] = Field(
        tuple(HitLocation(roll=roll, lane=roll - _MIDDLE_ROLL) for roll, _ in CHECK_DICE.distribution),
        title="Hit location table",
        description="Lane 0 is the middle; more is to starboard or astern. A roll that is not listed misses.",
    )
    end_arc_deg: float = Field(
        45, ge=0, le=90, title="Bow and stern arcs (degrees)", description="To each side of the ship's axis."
    )
    remote_penalty: int = Field(0, ge=0, le=20, title="Extra difficulty of a remote launch")
    gun_recharge: Energy = Field(1, title="Gun energy gained each round")
    gun_capacity: Energy = Field(3, title="Gun energy at which that stops")
    last_round: int | None = Field(
        30, ge=1, le=1000, description="Then the most hull left wins. Empty for no limit."
    )
    shipless: tuple[Name, ...] = Field((), max_length=MAX_SIDES)
    """The sides that had only boarders left when the last round ended."""

    @field_validator("hit_location")
    @classmethod
    def _each_roll_once(cls, table: tuple[HitLocation, ...]) -> tuple[HitLocation, ...]:
        if len({row.roll for row in table}) < len(table):
            raise ValueError("a roll is listed twice. Give each one lane.")
        return table

    @property
    def phase_number(self) -> int:
        """1 to 6, or 0 before the game starts."""
        return PHASE_NAMES.index(self.turn.phase) + 1 if self.turn.phase in PHASE_NAMES else 0

    @property
    def is_under_way(self) -> bool:
        return self.phase_number > 0 and not self.result

    def every(self, kind: type[P]) -> list[P]:
        """The pieces of one class that have been placed."""
        return [piece for piece in self.units if isinstance(piece, kind) and piece.at is not None]

    def the(self, kind: type[P], unit_id: str) -> P:
        piece = self.unit(unit_id)
        if not isinstance(piece, kind):
            raise RefusedError(f"{piece.name} is not a {kind.__name__.lower()}.")
        return piece

    def free_name(self, wanted: str) -> str:
        """Nor may a newcomer inherit the missiles that were after something now gone."""
        hunted = (missile.target for missile in self.every(Missile))
        return numbered(wanted, [*hunted, *(word for piece in self.units for word in (piece.id, piece.name))])

    def bodies_entered(self, mover: Piece, start: Point, end: Point) -> list[Body]:
        reached = (b for b in self.every(Body) if b.map == mover.map and self.in_one_hex(end, b.position))
        return [body for body in reached if not self.in_one_hex(start, body.position)]

    def target_of(self, missile: Missile) -> Piece | None:
        """What it is after, if that is still there."""
        target = self.find(missile.target)
        if target is None or target.at is None or target.map != missile.map or target.id == missile.id:
            return None
        return None if isinstance(target, Ship) and target.is_wreck else target

    def manned_ships(self, side: str) -> list[Ship]:
        return [ship for ship in self.units_of(side) if isinstance(ship, Ship) and ship.is_manned]


class ShipAction(UnitAction[Engagement, Ship]):
    def actor(self, state: Engagement) -> Ship:
        return state.the(Ship, self.unit)


class MissileAction(UnitAction[Engagement, Missile]):
    def actor(self, state: Engagement) -> Missile:
        return state.the(Missile, self.unit)
