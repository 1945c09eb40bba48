"""Buying troops with points. Each takes the place, the model and the tag of one that fell."""

import math
from collections.abc import Iterator

from tablecam.errors import suggestion
from tablecam.games.territory import building, command, field, movement, spots, tables
from tablecam.games.territory.state import Piece, Plate, Territory
from tablecam.games.territory.tables import Rule, TroopKind, Weapon
from tablecam.games.territory.turns import TURNS
from tablecam.geometry.plane import Point
from tablecam.rules.action import UnitAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import MAIN_MAP, Name, Position
from tablecam.rules.umpire import Umpire

SAME_WEAPONS = "As before"
UNARMED = "None"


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
    return nearest and spots.best_spot(state, troop.but(map=MAIN_MAP), spots.spots_on(nearest))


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
