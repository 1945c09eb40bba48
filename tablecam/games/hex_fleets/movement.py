"""The movement roll, moving, and the hyperdrive."""

from collections.abc import Iterator

from tablecam.games.hex_fleets.combat import zero_note
from tablecam.games.hex_fleets.state import MOVE, Battle, Ship
from tablecam.games.hex_fleets.tables import HYPERDRIVE_DIE
from tablecam.games.hex_fleets.turns import TURNS
from tablecam.rules.action import Action, UnitAction
from tablecam.rules.hexes.moves import RULE, HexMove
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire


def reach(ship: Ship) -> int:
    """How far it may move: its roll, or the best that it could roll."""
    return ship.movement_dice.highest if ship.move_roll is None else ship.move_roll


def must_roll(ship: Ship) -> bool:
    return ship.is_present and not ship.moved and ship.move_roll is None and ship.movement_dice.count > 0


def hyperdrive_chance(ship: Ship) -> float:
    return min(1.0, ship.left("engines") / HYPERDRIVE_DIE.sides)


class RollMovement(Action[Battle]):
    """Roll for one ship, or for all of a side's that have yet to."""

    side: Name = ""
    unit: Name = ""

    def ships(self, state: Battle) -> list[Ship]:
        return list(filter(must_roll, [state.unit(self.unit)] if self.unit else state.units_of(self.side)))

    def objections(self, state: Battle) -> Iterator[Objection]:
        if not self.ships(state):
            yield impossible("There is no movement left to roll this round.", RULE)
        yield from TURNS.out_of_turn(state, self.acting_side(state), MOVE)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        rolled = []
        for ship in self.ships(state):
            dice = ship.movement_dice
            rolled.append(ship.but(move_roll=umpire.roll(f"{ship.name}'s movement{zero_note(dice)}", dice)))
        umpire.say(f"Hexes to move: {', '.join(f'{ship.name} {ship.move_roll}' for ship in rolled)}.")
        return state.with_units(*rolled)


class Move(HexMove[Battle]):
    def reach(self, state: Battle) -> int:
        return reach(state.unit(self.unit))

    def hindrances(self, state: Battle) -> Iterator[Objection]:
        if (ship := state.unit(self.unit)).is_away:
            yield Objection(f"{ship.name} is not on the table.", RULE)
        yield from super().hindrances(state)

    def objections(self, state: Battle) -> Iterator[Objection]:
        ship, distance = state.unit(self.unit), self.distance(state)
        yield from TURNS.out_of_turn(state, ship.side, MOVE)
        # Turning is free, so a ship that has moved may still swing about until its side is done.
        if ship.moved and distance:
            yield Objection(f"{ship.name} has moved this round.", RULE)
        if must_roll(ship) and distance > ship.movement_dice.lowest:
            yield Objection(f"Roll {ship.name}'s movement first.", RULE)
        yield from self.hindrances(state)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        ship, end = state.unit(self.unit), self.end(state)
        umpire.record(self.event(state))
        has_moved = ship.moved or self.distance(state) > 0
        return state.with_units(ship.but(at=end.at, heading=end.heading_deg, moved=has_moved))


class Hyperdrive(UnitAction[Battle, Ship]):
    """Try to jump off the table, or to come back. A ship that comes back is then put down anywhere."""

    def objections_for(self, state: Battle, ship: Ship) -> Iterator[Objection]:
        rule = "Hyperdrive"
        if ship.exploded:
            yield impossible(f"{ship.name} has exploded.", rule)
        yield from TURNS.out_of_turn(state, ship.side, MOVE)
        if TURNS.presence(state, ship).status == "out":
            yield Objection(f"{ship.name} has withdrawn from the battle.", rule)
        if not ship.left("engines"):
            yield Objection(f"{ship.name} has no engines.", rule)
        if ship.tried_hyperdrive:
            yield Objection(f"{ship.name} has tried its hyperdrive this round.", rule)
        elif ship.moved:
            yield Objection(f"{ship.name} has moved this round.", rule)

    def apply_to(self, state: Battle, ship: Ship, umpire: Umpire) -> Battle:
        ship = ship.but(tried_hyperdrive=True)
        engines = ship.left("engines")
        if 0 < hyperdrive_chance(ship) < 1:
            works = umpire.roll(f"{ship.name}'s hyperdrive, {engines} or less", HYPERDRIVE_DIE) <= engines
        else:
            works = engines > 0
        if not works:
            umpire.say(f"{ship.name}'s hyperdrive fails.")
            return state.with_units(ship)
        if ship.in_hyperspace:
            umpire.say(f"{ship.name} comes back from hyperspace. Put it down anywhere.")
            back = ship.with_defaults("in_hyperspace", "rounds_away", "at")
            return state.with_units(back.but(returned=True, moved=True))
        umpire.say(f"{ship.name} jumps to hyperspace. Take it off the table.")
        return state.with_units(ship.but(in_hyperspace=True))
