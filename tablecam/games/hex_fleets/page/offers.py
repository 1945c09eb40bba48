"""The buttons that a side and a ship get."""

from collections.abc import Iterator

from tablecam.games.hex_fleets import combat, movement, repairs, turns
from tablecam.games.hex_fleets.state import MOVE, REPAIRS, Battle, Ship
from tablecam.games.hex_fleets.tables import FLEET_REPAIR_DIE, MOST_ROUNDS_AWAY, SYSTEMS
from tablecam.rules.forms import choice, number
from tablecam.rules.views import Offer, Viewer


def side_offers(state: Battle, viewer: Viewer) -> Iterator[Offer]:
    if state.in_set_up and (sides := state.turn_order):
        who = choice("first", "Who moves first", sides)
        yield Offer("Choose who moves first", turns.ChooseFirstMover(first=sides[0]), (who,), rank="rare")
    elif state.turn.phase == MOVE:
        if (roll := movement.RollMovement(side=state.turn.side)).ships(state):
            yield Offer("Roll movement", roll, detail=f"For all of {state.turn.side}'s ships.", rank="main")
        for ship in state.units_of(state.turn.side):
            if ship.in_hyperspace:
                yield from _hyperdrive(state, ship)
    elif state.turn.phase == REPAIRS:
        yield from _fleet_repairs(state)
        yield Offer("Set up the next battle", turns.NextBattle(), detail="Survivors keep their damage.")


def unit_offers(state: Battle, unit: Ship) -> Iterator[Offer]:
    if (roll := movement.RollMovement(unit=unit.id)).verdict(state).allows:
        yield Offer(f"Roll movement, {unit.movement_dice}", roll, rank="main")
    yield from _hyperdrive(state, unit)
    for system in SYSTEMS:
        if points := repairs.points_for(state, unit, system):
            repair = repairs.Repair(unit=unit.id, system=system, points=points)
            how_many = (number("points", "Points", 1, points),) if points > 1 else ()
            yield Offer(f"Repair {system} +{points}", repair, how_many, asks_first=False)


def _fleet_repairs(state: Battle) -> Iterator[Offer]:
    for side in state.all_sides:
        dice = FLEET_REPAIR_DIE.times(len(repairs.repair_ships(state, side)))
        if dice.count and side not in state.fleet_repair_points:
            yield Offer(f"Roll {side}'s repairs, {dice}", repairs.RollFleetRepairs(side=side))
        elif (repair := repairs.RepairFleet(side=side)).verdict(state).allows:
            yield Offer(f"Repair {side}'s fleet", repair, detail="Or tap a ship and choose.")


def _hyperdrive(state: Battle, ship: Ship) -> Iterator[Offer]:
    if not (jump := movement.Hyperdrive(unit=ship.id)).verdict(state).allows:
        return
    chance = f"{movement.hyperdrive_chance(ship):.0%} to work."
    if ship.in_hyperspace:
        yield Offer(f"Bring {ship.name} back", jump, detail=chance)
    else:
        detail = f"{chance} It must be back within {MOST_ROUNDS_AWAY - 1} rounds."
        is_in_danger = combat.shield_chance(ship) < 1
        yield Offer("Jump to hyperspace", jump, detail=detail, rank="usual" if is_in_danger else "rare")
