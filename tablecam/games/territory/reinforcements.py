"""Buying troops with points. Each takes the place, the model and the tag of one that fell."""

import shapely

from tablecam.errors import InputError, suggestion
from tablecam.games.territory import building, field, ground, tables, turns
from tablecam.games.territory.state import Piece, Plate, Territory
from tablecam.games.territory.tables import TroopKind, Weapon
from tablecam.geometry.plane import Point
from tablecam.rules.action import Action
from tablecam.rules.state import MAIN_MAP, Name, Position
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import enforce

RULE = "Reinforcements"
SAME_WEAPONS = "As before"
UNARMED = "None"


def fallen(state: Territory, side: str) -> list[Piece]:
    return [piece for piece in state.units_of(side) if piece.dead and piece.is_troop]


def entry_plates(state: Territory, side: str) -> list[Plate]:
    return [plate for plate in field.holdings(state).of(side) if field.is_on_edge(plate)]


def armoury(state: Territory, side: str) -> dict[str, Weapon]:
    """What a new troop may be given: the examples, and whatever its force has brought."""
    own = (weapon for piece in state.units_of(side) for weapon in piece.weapons)
    return {weapon.name: weapon for weapon in (*tables.EXAMPLE_WEAPONS, *own) if not weapon.power}


def entry_spot(state: Territory, side: str) -> Point | None:
    """A free spot on the held edge plate that is nearest to the side's officer."""
    officers = (state.where(piece) for piece in state.units_of(side) if piece.kind == "officer")
    officer = shapely.Point(next(filter(None, officers), (0, 0)))
    plates = sorted(entry_plates(state, side), key=lambda plate: field.plate_square(plate).distance(officer))
    return (
        field.free_spot(state, plates[0], shapely.union_all(ground.areas(state, "wall"))) if plates else None
    )


class Reinforce(Action[Territory]):
    unit: Name
    """The fallen troop that the new one replaces."""
    at: Position
    kind: TroopKind | None = None
    radio: bool | None = None
    weapon: Name = SAME_WEAPONS

    def resolve(self, state: Territory, umpire: Umpire) -> Territory:
        old = state.unit(self.unit)
        if not old.dead:
            raise RefusedError(f"{old.name} is alive, and a force never grows past its starting number.")
        enforce(umpire, turns.out_of_turn(state, old.side))
        umpire.require(old.is_troop, "Officers and vehicles are never replaced.", RULE)
        plates = entry_plates(state, old.side)
        held = f"{old.side} holds {field.plate_names(plates) or 'none'}"
        umpire.require(
            field.plate_at(self.at) in plates, f"It must enter on a held edge plate: {held}.", RULE
        )
        umpire.require(not ground.is_in(state, "wall", self.at), "That is inside a wall.", "Terrain")
        recruit = self._recruit(state, old)
        for problem in building.problems(state, recruit):
            umpire.require(False, problem, building.RULE)
        price, score = building.price(state, recruit), state.score(old.side)
        umpire.require(price <= score, f"It costs {price} points, and {old.side} has {score}.", RULE)
        umpire.say(f"{old.side} pays {price} points for a new {recruit.kind}: {recruit.name}.")
        return state.with_units(recruit).with_score(old.side, score - price)

    def _recruit(self, state: Territory, old: Piece) -> Piece:
        recruit = old.rested().put_at(self.at, old.heading)
        recruit = recruit.but(dead=False, spent=True, aboard="", map=MAIN_MAP, stand=None, error=0)
        if self.kind not in (None, old.kind):
            recruit = recruit.but(kind=self.kind, move_inches=None, skill=None, armor=None, cost=None)
        choices = {name: (weapon,) for name, weapon in armoury(state, old.side).items()}
        weapons = {**choices, SAME_WEAPONS: old.weapons, UNARMED: ()}
        if self.weapon not in weapons:
            raise InputError(f"There is no weapon called {self.weapon}. {suggestion(self.weapon, weapons)}")
        return recruit.but(
            radio=old.radio if self.radio is None else self.radio, weapons=weapons[self.weapon]
        )
