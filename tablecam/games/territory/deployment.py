"""Deployment: sides take turns to name a unit and roll its plate, and enemies may fire as it lands."""

from typing import ClassVar

import shapely
from pydantic import Field

from tablecam.games.territory import building, combat, field, ground, movement, turns
from tablecam.games.territory.combat import Shot
from tablecam.games.territory.state import DEPLOYING, MAX_WEAPONS, Arrival, Piece, Territory
from tablecam.geometry.plane import Point
from tablecam.rules import shapes
from tablecam.rules.action import Action
from tablecam.rules.dice import Dice
from tablecam.rules.state import MAIN_MAP, Heading, Name, Position, Turn
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import MoveVerdict, Placement, Verdict, enforce
from tablecam.rules.views import Offer

RULE = "Deployment"


def waiting(state: Territory, side: str) -> list[Piece]:
    """The side's units that have yet to be rolled for. Passengers come with their vehicle."""
    return [
        unit for unit in state.units_of(side) if unit.at is None and not (unit.dead or state.carrier(unit))
    ]


def side_to_deploy(state: Territory) -> str:
    sides = state.turn_order
    first = sides.index(turns.side_to_play(state)) if sides else 0
    return next((side for side in sides[first:] + sides[:first] if waiting(state, side)), "")


def newcomer(state: Territory, *, landed: bool) -> Piece | None:
    """The unit last rolled for, while it is choosing its spot, or else once it has."""
    if state.result or not state.is_deploying or not state.arrival or state.arrival.landed != landed:
        return None
    piece = state.find(state.arrival.unit)
    return piece if piece and state.is_fielded(piece) else None


def ambushes(state: Territory) -> list[Shot]:
    """The best shot of each enemy that may still fire at the unit that has just landed."""
    target = newcomer(state, landed=True)
    if target is None or state.arrival is None:
        return []
    enemies = (u for u in state.fielded if u.side not in ("", target.side) and u.id not in state.arrival.done)
    return [shot for enemy in enemies if (shot := combat.best_shot(state, enemy, target, on_arrival=True))]


def objection(shot: Shot) -> Verdict | None:
    """Why this is no shot at an arriving unit."""
    target = newcomer(shot.state, landed=True)
    if target is None or target.id != shot.target.id or shot.state.arrival is None:
        return Verdict(
            "no", "Only a unit that has just landed may be attacked, and it cannot fire back.", RULE
        )
    if shot.attacker.side == target.side:
        return Verdict("no", f"{target.name} is on its own side.", RULE)
    if shot.attacker.id in shot.state.arrival.done:
        return Verdict("no", f"{shot.attacker.name} has had its chance.", RULE)
    return None


def judge(state: Territory, piece: Piece, placement: Placement) -> MoveVerdict:
    end = placement.pose
    arriving = newcomer(state, landed=False)
    if arriving is None or arriving.id != piece.id or state.arrival is None:
        reason = "Roll for its plate first." if piece.at is None else "It stays put until the battle begins."
        land = Land(unit=piece.id, at=end.at, heading=end.heading_deg)
        return MoveVerdict(
            Verdict("no", reason, RULE), "Deploy here", end, Offer("Confirm", land, rank="main")
        )
    verdict = _spot_verdict(state, piece, end.at, state.arrival)
    return MoveVerdict(
        verdict,
        f"Land on {field.plate_name(state.arrival.plate)}",
        end,
        Offer("Confirm", Land(unit=piece.id, at=end.at, heading=end.heading_deg), rank="main"),
        shapes=(shapes.outline(field.plate_square(state.arrival.plate), verdict.tone),),
    )


class StartDeployment(Action[Territory]):
    """Roll for the order of play, and clear the field for the units to be rolled in."""

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        state = _with_order(state, umpire)
        units = tuple(unit.but(at=None, stand=None, error=0) if unit.side else unit for unit in state.units)
        return state.but(units=units, arrival=None, turn=state.turn.but(phase=DEPLOYING))


class StartBattle(Action[Territory]):
    """Begin with the units where they stand."""

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        if not state.is_deploying:
            state = _with_order(state, umpire)
        missing = [piece.name for side in state.all_sides for piece in waiting(state, side)]
        umpire.require(not missing, f"Not yet on the field: {', '.join(missing[:6])}.", RULE)
        return turns.begin_battle(state, umpire)


class RollPlate(Action[Territory]):
    unit: Name

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        piece = state.unit(self.unit)
        if not state.is_deploying or piece not in waiting(state, piece.side):
            raise RefusedError(f"{piece.name} is not waiting to deploy.")
        is_clear = not (newcomer(state, landed=False) or ambushes(state))
        umpire.require(is_clear, "The last unit has yet to land, or to be fired at.", RULE)
        side = side_to_deploy(state)
        umpire.require(piece.side == side, f"It is {side}'s turn to deploy.", RULE)
        column, row = (umpire.roll(f"{piece.name}: {axis}", Dice(1)) - 1 for axis in ("column", "row"))
        umpire.say(f"{piece.name} arrives on {field.plate_name((column, row))}.")
        spot = field.free_spot(
            state, (column, row), shapely.union_all(ground.areas(state, "wall", "building"))
        )
        state = movement.relocated(state, piece.but(map=MAIN_MAP), spot, piece.heading)
        return state.but(arrival=Arrival(unit=piece.id, plate=(column, row)))


class Land(Action[Territory]):
    """Choose the arriving unit's spot on its plate."""

    unit: Name
    at: Position
    heading: Heading = 0

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        piece, arriving = state.unit(self.unit), newcomer(state, landed=False)
        umpire.say(f"{piece.name} lands.")
        if arriving is None or arriving.id != piece.id or state.arrival is None:
            umpire.require(False, f"{piece.name} is not the unit that is arriving.", RULE)
            return movement.relocated(state, piece, self.at, self.heading)
        enforce(umpire, _spot_verdict(state, piece, self.at, state.arrival))
        sides = state.turn_order
        following = sides[(sides.index(piece.side) + 1) % len(sides)] if piece.side in sides else ""
        state = state.but(arrival=state.arrival.but(landed=True), turn=state.turn.but(side=following))
        return _went_on(movement.relocated(state, piece, self.at, self.heading), umpire)


class FireOnArrival(Action[Territory]):
    unit: Name
    target: Name
    weapon: int = Field(0, ge=0, lt=MAX_WEAPONS)

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        shot = Shot.ordered(state, self.unit, self.target, self.weapon, on_arrival=True)
        enforce(umpire, objection(shot))
        return _went_on(_done(shot.resolve(umpire), [shot.attacker]), umpire)


class HoldFire(Action[Territory]):
    side: Name

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        holding = [shot.attacker for shot in ambushes(state) if shot.attacker.side == self.side]
        if not holding:
            raise RefusedError(f"{self.side} has no shot to hold.")
        umpire.say(f"{self.side} holds its fire.")
        return _went_on(_done(state, holding), umpire)


class DeployTheRest(Action[Territory]):
    """Roll every waiting unit in, in turn, each near the middle of its plate."""

    HOST_ONLY: ClassVar[bool] = True

    fire: bool = Field(True, title="Take every shot at arriving units")

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        if not state.is_deploying:
            raise RefusedError("No deployment is under way.")
        while state.is_deploying and not state.result:
            state = self._next_step(state).resolve(state, umpire)
        return state

    def _next_step(self, state: Territory) -> Action[Territory]:
        if piece := newcomer(state, landed=False):
            return Land(unit=piece.id, at=piece.position, heading=piece.heading)
        for shot in ambushes(state):
            if self.fire and shot.verdict.answer == "yes":
                return FireOnArrival(unit=shot.attacker.id, target=shot.target.id, weapon=shot.weapon_index)
        if shots := ambushes(state):
            return HoldFire(side=shots[0].attacker.side)
        side = side_to_deploy(state)
        return RollPlate(unit=waiting(state, side)[0].id) if side else StartBattle()


def _with_order(state: Territory, umpire: Umpire) -> Territory:
    sides = [side for side in state.all_sides if state.units_of(side)]
    if not sides:
        raise RefusedError("There are no forces yet. Add some units first.")
    umpire.require(state.in_set_up, "The game has begun already.", RULE)
    umpire.require(len(sides) > 1, "A battle takes two or more forces.", building.RULE)
    for side in sides:
        for problem in building.force_problems(state, side):
            umpire.require(False, f"{side}: {problem}", building.RULE)
    order = turns.roll_for_order(sides, umpire)
    umpire.say(f"The order of play is {', '.join(order)}.")
    return state.but(turn=Turn(side=order[0], order=order))


def _spot_verdict(state: Territory, piece: Piece, at: Point, arrival: Arrival) -> Verdict:
    if field.plate_at(at) != arrival.plate:
        return Verdict("no", f"The dice put it on {field.plate_name(arrival.plate)}.", RULE)
    # The spot that the roll gave it always stands, since a plate may have no open ground at all.
    if at != piece.at and any(shapely.contains_xy(area, *at) for area in ground.barriers(state, piece)):
        return Verdict("no", "Terrain bars that spot.", "Terrain")
    return Verdict("yes", "", RULE)


def _done(state: Territory, pieces: list[Piece]) -> Territory:
    if state.arrival is None:
        return state
    return state.but(arrival=state.arrival.but(done=(*state.arrival.done, *(piece.id for piece in pieces))))


def _went_on(state: Territory, umpire: Umpire) -> Territory:
    """Begin the battle if deployment has nothing left to wait for."""
    if not state.is_deploying or state.result or newcomer(state, landed=False):
        return state
    return state if side_to_deploy(state) or ambushes(state) else turns.begin_battle(state, umpire)
