"""The movement roll, moving, and the hyperdrive."""

from tablecam.games.hex_fleets.combat import zero_note
from tablecam.games.hex_fleets.state import MOVE, Battle, Ship
from tablecam.games.hex_fleets.tables import HYPERDRIVE_DIE
from tablecam.rules.action import Action
from tablecam.rules.hexes.map import hexes
from tablecam.rules.hexes.moves import HexMove
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Verdict, enforce


def reach(ship: Ship) -> int:
    """How far it may move: its roll, or the best that it could roll."""
    return ship.movement_dice.highest if ship.move_roll is None else ship.move_roll


def must_roll(ship: Ship) -> bool:
    return ship.is_present and not ship.moved and ship.move_roll is None and ship.movement_dice.count > 0


def hyperdrive_chance(ship: Ship) -> float:
    return min(1.0, ship.left("engines") / HYPERDRIVE_DIE.sides)


def turn_veto(state: Battle, ship: Ship) -> Verdict | None:
    """Why the ship may not move or jump just now."""
    if state.turn.phase != MOVE:
        return Verdict("no", "Ships move at the start of a round.", "The round")
    if ship.side not in ("", state.turn.side):
        return Verdict("no", f"It is {state.turn.side}'s turn to move.", "The round")
    if ship.moved:
        return Verdict("no", f"{ship.name} has moved this round.", "Movement")
    return None


def move_veto(state: Battle, ship: Ship, distance: float) -> Verdict | None:
    """Why this move cannot be made just now, its length apart."""
    if veto := turn_veto(state, ship):
        # Turning is free, so a ship that has moved may still swing about until its side is done.
        may_turn = state.turn.phase == MOVE and ship.side in ("", state.turn.side)
        return None if may_turn and not distance else veto
    if must_roll(ship) and distance > ship.movement_dice.lowest:
        return Verdict("no", f"Roll {ship.name}'s movement first.", "Movement")
    return None


class RollMovement(Action[Battle]):
    """Roll for one ship, or for all of a side's that have yet to."""

    side: Name = ""
    unit: Name = ""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        wanted = [state.unit(self.unit)] if self.unit else state.units_of(self.side)
        ships = [ship for ship in wanted if must_roll(ship)]
        if not ships:
            raise RefusedError("There is no movement left to roll this round.")
        enforce(umpire, turn_veto(state, ships[0]))
        rolled = [
            ship.but(
                move_roll=umpire.roll(
                    f"{ship.name}'s movement{zero_note(ship.movement_dice)}", ship.movement_dice
                )
            )
            for ship in ships
        ]
        umpire.say(f"Movement: {', '.join(f'{ship.name} {ship.move_roll}' for ship in rolled)}.")
        return state.with_units(*rolled)


class Move(HexMove[Battle]):
    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship, end = state.unit(self.unit), self.end(state)
        distance = self.distance(state, reach(ship), umpire)
        enforce(umpire, move_veto(state, ship, distance))
        umpire.require(distance <= reach(ship), f"{ship.name} can move {hexes(reach(ship))}.", "Movement")
        if distance:
            umpire.say(f"{ship.name} moves {hexes(distance)} to {state.place_name(end.at)}.")
        else:
            umpire.say(f"{ship.name} turns to {end.heading_deg:.0f}°.")
        return state.with_units(
            ship.but(at=end.at, heading=end.heading_deg, moved=ship.moved or distance > 0)
        )


class Hyperdrive(Action[Battle]):
    """Try to jump off the table, or to come back. A ship that comes back is then put down anywhere."""

    unit: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        if ship.exploded:
            raise RefusedError(f"{ship.name} has exploded.")
        enforce(umpire, hyperdrive_veto(state, ship))
        ship = ship.but(tried_hyperdrive=True)
        engines, chance = ship.left("engines"), hyperdrive_chance(ship)
        label = f"{ship.name}'s hyperdrive, {engines} or less"
        if chance < 1 and (not chance or umpire.roll(label, HYPERDRIVE_DIE) > engines):
            umpire.say(f"{ship.name}'s hyperdrive fails.")
            return state.with_units(ship)
        if ship.in_hyperspace:
            umpire.say(f"{ship.name} comes back from hyperspace. Put it down anywhere.")
            return state.with_units(ship.but(in_hyperspace=False, returned=True, moved=True, at=None))
        umpire.say(f"{ship.name} jumps to hyperspace. Take it off the table.")
        return state.with_units(ship.but(in_hyperspace=True))


def hyperdrive_veto(state: Battle, ship: Ship) -> Verdict | None:
    if not ship.left("engines"):
        return Verdict("no", f"{ship.name} has no engines.", "Hyperdrive")
    if ship.tried_hyperdrive:
        return Verdict("no", f"{ship.name} has tried its hyperdrive this round.", "Hyperdrive")
    return turn_veto(state, ship)
