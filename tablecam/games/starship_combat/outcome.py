"""How the sides stand, and how a battle ends."""

from fractions import Fraction

from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.rules.umpire import Umpire


def sides_fighting(state: Battle) -> list[str]:
    return [side for side in state.all_sides if any(state.can_act(ship) for ship in state.units_of(side))]


def first_ships(state: Battle, side: str) -> list[Ship]:
    """The ships that a side began with, whoever has them now."""
    return [ship for ship in state.units if (ship.taken_from or ship.side) == side]


def share_kept(state: Battle, side: str) -> Fraction:
    """How much of its starting hull a side still has. Ships taken, or as good as destroyed, count nothing."""
    ships = first_ships(state, side)
    at_start = sum(state.health(ship).hull_full * ship.fighters for ship in ships)
    kept = sum(_hull_kept(state, ship) for ship in ships if ship.side == side)
    return Fraction(kept, at_start or 1)


def ships_destroyed(state: Battle, side: str) -> list[Ship]:
    return [ship for ship in first_ships(state, side) if not _hull_kept(state, ship)]


def ended_if_decided(state: Battle, umpire: Umpire) -> Battle:
    """End the battle once a single side is fighting and has no disabled enemy left to take."""
    fighting = sides_fighting(state)
    enemies = [ship for ship in state.units if ship.side and ship.side not in fighting]
    can_board = any(ship.troops and state.can_act(ship) for ship in state.units)
    has_prizes_to_take = can_board and any(state.health(ship).condition == "disabled" for ship in enemies)
    if state.result or state.in_set_up or len(fighting) > 1 or has_prizes_to_take:
        return state
    return ended(state, umpire)


def ended(state: Battle, umpire: Umpire) -> Battle:
    fighting = sides_fighting(state)
    shares = {side: share_kept(state, side) for side in fighting}
    leaders = [side for side in fighting if shares[side] == max(shares.values())]
    if len(leaders) != 1:
        result = "The battle is a draw."
    elif len(fighting) == 1:
        result = f"{leaders[0]} wins, as the last side fighting."
    else:
        result = f"{leaders[0]} wins, with {float(shares[leaders[0]]):.0%} of its hull points left."
    umpire.say(result)
    for side in state.all_sides:
        if lost := ships_destroyed(state, side):
            umpire.say(f"Destroyed, of {side}: {', '.join(ship.name for ship in lost)}.")
    return state.but(result=result)


def _hull_kept(state: Battle, ship: Ship) -> int:
    health = state.health(ship)
    untouched = health.hull_full * max(0, ship.fighters_left - 1)
    return untouched + (0 if health.counts_as_destroyed else health.hull_left)
