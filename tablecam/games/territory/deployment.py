"""Bringing units onto the field: by dice before the battle, under fire, and later as reinforcements."""

import math
from collections.abc import Iterator

from pydantic import Field

from tablecam.errors import suggestion
from tablecam.games.territory import building, combat, command, field, movement, tables, turns
from tablecam.games.territory.aiming import Shot
from tablecam.games.territory.state import DEPLOYING, Arrival, Piece, Plate, Territory
from tablecam.games.territory.tables import Rule, TroopKind, Weapon
from tablecam.games.territory.turns import TURNS, ambushes, newcomer, side_to_deploy, sides_awaited, waiting
from tablecam.geometry.plane import Point
from tablecam.rules.action import Action, AnyAction, HostAction, PlacingAction, SideAction, UnitAction
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import MAIN_MAP, Name, Position
from tablecam.rules.umpire import Umpire

SAME_WEAPONS = "As before"
UNARMED = "None"


class StartDeployment(Action[Territory]):
    """Roll for the order of play, and clear the field for the units to be rolled in."""

    def objections(self, state: Territory) -> Iterator[Objection]:
        forces = [side for side in state.all_sides if state.units_of(side)]
        if not forces:
            yield impossible("There are no forces yet. Add some units first.", Rule.FORCES)
        if not state.in_set_up:
            yield impossible("The game has begun already.", Rule.DEPLOYMENT)
        if len(forces) < 2:
            yield Objection("A battle takes two or more forces.", Rule.FORCES)
        yield from building.force_objections(state)

    def apply(self, state: Territory, umpire: Umpire) -> Territory:
        state = turns.with_order_rolled(state, umpire)
        units = tuple(unit.but(at=None, stand=None, error=0) if unit.side else unit for unit in state.units)
        return state.but(units=units, arrival=None, turn=state.turn.but(phase=DEPLOYING))


class RollPlate(UnitAction[Territory, Piece]):
    def objections_for(self, state: Territory, piece: Piece) -> Iterator[Objection]:
        if not state.is_deploying or piece not in waiting(state, piece.side):
            yield impossible(f"{piece.name} is not waiting to deploy.", Rule.DEPLOYMENT)
        if newcomer(state, landed=False) or ambushes(state):
            yield Objection("The last unit has yet to land, or to be fired at.", Rule.DEPLOYMENT)
        if piece.side != (side := side_to_deploy(state)):
            yield Objection(f"It is {side}'s turn to deploy.", Rule.DEPLOYMENT)

    def apply_to(self, state: Territory, piece: Piece, umpire: Umpire) -> Territory:
        piece = piece.but(map=MAIN_MAP)
        column, row = (umpire.roll(f"{piece.name}: {axis}", Dice(1)) - 1 for axis in ("column", "row"))
        umpire.say(f"{piece.name} arrives on {field.plate_name((column, row))}.")
        spot = movement.best_spot(state, piece, movement.spots_on((column, row)))
        state = movement.relocated(state, piece, spot, piece.heading)
        return state.but(arrival=Arrival(unit=piece.id, plate=(column, row)))


class Land(PlacingAction[Territory, Piece]):
    """Choose the arriving unit's spot on its plate."""

    def objections_for(self, state: Territory, piece: Piece) -> Iterator[Objection]:
        if (arrival := _arrival_of(state, piece)) is None:
            reason = "It stays put until the battle begins." if piece.at else "Roll for its plate first."
            yield Objection(reason, Rule.DEPLOYMENT)
        elif field.plate_at(self.at) != arrival.plate:
            yield Objection(f"The dice put it on {field.plate_name(arrival.plate)}.", Rule.DEPLOYMENT)
        elif self.at != piece.at:  # The spot that the roll gave it stands: a plate may have no open ground.
            yield from movement.bars_to_standing(state, piece, self.at)

    def apply_to(self, state: Territory, piece: Piece, umpire: Umpire) -> Territory:
        arrival = _arrival_of(state, piece)
        state = movement.relocated(state, piece, self.at, self.heading)
        umpire.record_move(state.unit(piece.id), [self.at], f"lands on {field.place_name(self.at)}")
        if arrival is None:
            return state
        sides = state.turn_order
        following = sides[(sides.index(piece.side) + 1) % len(sides)] if piece.side in sides else ""
        state = state.but(arrival=arrival.but(landed=True), turn=state.turn.but(side=following))
        return _went_on(state, umpire)


class FireOnArrival(combat.Fire):
    def untimely(self, state: Territory, attacker: Piece, target: Piece) -> Iterator[Objection]:
        if state.arrival is None or newcomer(state, landed=True) is not target:
            reason = "Only a unit that has just landed may be attacked, and it cannot fire back."
            yield Objection(reason, Rule.DEPLOYMENT)
        elif attacker.id in state.arrival.done:
            yield Objection(f"{attacker.name} has had its chance.", Rule.DEPLOYMENT)

    def apply_to(self, state: Territory, attacker: Piece, target: Piece, umpire: Umpire) -> Territory:
        state = combat.resolved(Shot(state, attacker, target, self.weapon), umpire)
        return _went_on(_done(state, [attacker]), umpire)


class HoldFire(SideAction[Territory]):
    def objections(self, state: Territory) -> Iterator[Objection]:
        if all(shot.attacker.side != self.side for shot in ambushes(state)):
            yield impossible(f"{self.side} has no shot to hold.", Rule.DEPLOYMENT)

    def apply(self, state: Territory, umpire: Umpire) -> Territory:
        umpire.say(f"{self.side} holds its fire.")
        holding = [shot.attacker for shot in ambushes(state) if shot.attacker.side == self.side]
        return _went_on(_done(state, holding), umpire)


class DeployTheRest(HostAction[Territory]):
    """Roll every waiting unit in, in turn, each to a good spot on its plate."""

    fire: bool = Field(True, title="Take every shot at arriving units")

    def objections(self, state: Territory) -> Iterator[Objection]:
        if not state.is_deploying or state.result:
            yield impossible("No deployment is under way.", Rule.DEPLOYMENT)

    def apply(self, state: Territory, umpire: Umpire) -> Territory:
        while state.is_deploying and (sides := sides_awaited(state)):
            state = usual_step(state, sides[0], fire=self.fire).apply(state, umpire)
        return _went_on(state, umpire)


def usual_step(state: Territory, side: str, *, fire: bool) -> AnyAction:
    """What a side that deployment waits for does, if it has no wishes. It takes no shot that needs a tape."""
    if piece := newcomer(state, landed=False):
        return Land.to(piece, piece.pose)
    if shots := [shot for shot in ambushes(state) if shot.attacker.side == side]:
        sure_shots = (FireOnArrival.of(shot) for shot in shots if fire and shot.verdict.answer == "yes")
        return next(sure_shots, HoldFire(side=side))
    return RollPlate(unit=waiting(state, side)[0].id)


def _arrival_of(state: Territory, piece: Piece) -> Arrival | None:
    return state.arrival if newcomer(state, landed=False) is piece else None


def _done(state: Territory, pieces: list[Piece]) -> Territory:
    if state.arrival is None:
        return state
    return state.but(arrival=state.arrival.but(done=(*state.arrival.done, *(piece.id for piece in pieces))))


def _went_on(state: Territory, umpire: Umpire) -> Territory:
    """Begin the battle if deployment has nothing left to wait for."""
    is_complete = state.is_deploying and not state.result and not sides_awaited(state)
    return TURNS.start(state, umpire) if is_complete else state


def fallen(state: Territory, side: str) -> list[Piece]:
    return [piece for piece in state.units_of(side) if piece.dead and piece.is_troop]


def entry_plates(state: Territory, side: str) -> list[Plate]:
    """Those that it holds on the field's edge."""
    return [plate for plate in field.holdings(state).of(side) if len(field.neighbours(plate)) < 4]


def armoury(state: Territory, side: str) -> dict[str, Weapon]:
    """What a new troop may be given: the examples, and whatever its force has brought."""
    own = (weapon for piece in state.units_of(side) for weapon in piece.weapons)
    return {weapon.name: weapon for weapon in (*tables.EXAMPLE_WEAPONS, *own) if not weapon.power}


def entry_spot(state: Territory, troop: Piece) -> Point | None:
    """A good spot on the held edge plate that is nearest to the side's officer."""
    officer = next((state.where(piece) for piece in command.officers(state, troop.side)), None) or (0, 0)
    plates = entry_plates(state, troop.side)
    nearest = min(plates, key=lambda plate: math.dist(field.plate_centre(plate), officer), default=None)
    return nearest and movement.best_spot(state, troop.but(map=MAIN_MAP), movement.spots_on(nearest))


class Reinforce(UnitAction[Territory, Piece]):
    """The fallen troop that the new one replaces."""

    at: Position
    kind: TroopKind | None = None
    radio: bool | None = None
    weapon: Name = SAME_WEAPONS

    def objections_for(self, state: Territory, old: Piece) -> Iterator[Objection]:
        rule = Rule.REINFORCEMENTS
        if not old.dead:
            yield impossible(f"{old.name} is alive, and a force never grows past its starting number.", rule)
        if self.weapon not in (known := _weapon_choices(state, old)):
            yield impossible(f"There is no weapon called {self.weapon}. {suggestion(self.weapon, known)}")
        yield from TURNS.out_of_turn(state, old.side)
        if not old.is_troop:
            yield Objection("Officers and vehicles are never replaced.", rule)
        if field.plate_at(self.at) not in (plates := entry_plates(state, old.side)):
            held = field.plate_names(plates) or "none"
            yield Objection(f"It must enter on a held edge plate: {old.side} holds {held}.", rule)
        recruit = self._recruit(state, old)
        yield from movement.bars_to_standing(state, recruit, self.at)
        yield from (Objection(problem, Rule.FORCES) for problem in building.problems(state, recruit))
        if (price := building.price(state, recruit)) > (score := state.score(old.side)):
            yield Objection(f"It costs {price} points, and {old.side} has {score}.", rule)

    def apply_to(self, state: Territory, old: Piece, umpire: Umpire) -> Territory:
        recruit = self._recruit(state, old)
        side, price = recruit.side, building.price(state, recruit)
        umpire.say(f"{side} pays {price} points for a new {recruit.kind}: {recruit.name}.")
        return state.with_units(recruit).with_score(side, state.score(side) - price)

    def _recruit(self, state: Territory, old: Piece) -> Piece:
        recruit = old.rested().put_at(self.at, old.heading)
        recruit = recruit.but(dead=False, spent=True, aboard="", map=MAIN_MAP, stand=None, error=0)
        if self.kind not in (None, old.kind):
            recruit = recruit.but(kind=self.kind, move_inches=None, skill=None, armor=None, cost=None)
        radio = old.radio if self.radio is None else self.radio
        return recruit.but(radio=radio, weapons=_weapon_choices(state, old)[self.weapon])


def _weapon_choices(state: Territory, old: Piece) -> dict[str, tuple[Weapon, ...]]:
    from_the_armoury = {name: (weapon,) for name, weapon in armoury(state, old.side).items()}
    return {**from_the_armoury, SAME_WEAPONS: old.weapons, UNARMED: ()}
