"""The buttons that a side and a ship get."""

from collections.abc import Iterator

from tablecam.games.hex_fleets import movement, repairs, turns
from tablecam.games.hex_fleets.combat import Fire, targets_of
from tablecam.games.hex_fleets.state import FIRE, MOVE, REPAIRS, Battle, Ship
from tablecam.games.hex_fleets.tables import FLEET_REPAIR_DIE, MOUNTS, SYSTEMS
from tablecam.rules.forms import choice, number
from tablecam.rules.views import Offer


def side_offers(state: Battle) -> Iterator[Offer]:
    if state.turn.phase == MOVE:
        yield from _while_moving(state)
    elif state.turn.phase == FIRE:
        yield from _while_firing(state)
    elif state.turn.phase == REPAIRS:
        repairs_left = list(_fleet_repairs(state))
        yield from repairs_left
        yield Offer(
            "Set up the next battle",
            turns.NextBattle(),
            detail="Survivors keep their damage.",
            rank="rare" if repairs_left else "usual",
        )
    else:
        sides = {side: side for side in state.all_sides}
        who_starts = (choice("first", "Who moves first", sides),) if sides else ()
        start = turns.StartBattle(first=next(iter(sides), ""))
        yield Offer("Start the battle", start, who_starts, rank="main", asks_first=False)


def ship_offers(state: Battle, ship: Ship) -> Iterator[Offer]:
    if movement.must_roll(ship) and not movement.turn_veto(state, ship):
        roll = movement.RollMovement(unit=ship.id)
        yield Offer(f"Roll movement, {ship.movement_dice}", roll, rank="main", rolls_dice=True)
    yield from _hyperdrive(state, ship)
    for system in SYSTEMS:
        if points := repairs.points_for(state, ship, system):
            repair = repairs.Repair(unit=ship.id, system=system, points=points)
            how_many = (number("points", "Points", 1, points),) if points > 1 else ()
            yield Offer(f"Repair {system} +{points}", repair, how_many, asks_first=False)


def early_shots(state: Battle, ship: Ship, target: Ship) -> Iterator[Offer]:
    """For players who mean to overrule the order of the round."""
    if state.turn.phase == MOVE and target in targets_of(state, ship):
        for weapon in ship.weapons:
            fire = Fire(
                unit=ship.id, target=target.id, weapon=weapon, mounts=max(1, ship.mounts_ready(weapon))
            )
            yield Offer(f"Fire {MOUNTS[weapon]} out of turn", fire, rank="rare", rolls_dice=True)


def _while_moving(state: Battle) -> Iterator[Offer]:
    side = state.turn.side
    must_roll = any(map(movement.must_roll, state.units_of(side)))
    if must_roll:
        yield Offer(f"Roll {side}'s movement", movement.RollMovement(side=side), rank="main", rolls_dice=True)
    is_last = turns.next_to_move(state) is None
    yield Offer(
        f"End {side}'s movement",
        turns.EndMovement(side=side),
        detail="Then shields are rolled." if is_last else "",
        rank="usual" if must_roll else "main",
        rolls_dice=is_last,
    )
    for ship in state.units_of(side):
        if ship.in_hyperspace:
            yield from _hyperdrive(state, ship)
    for fighting in state.fighting_sides:
        yield Offer(
            f"{fighting} withdraws", turns.Withdraw(side=fighting), detail="Gives up the battle.", rank="rare"
        )


def _while_firing(state: Battle) -> Iterator[Offer]:
    sides = turns.sides_with_shots(state)
    for side in sides:
        yield Offer(f"{side} is done firing", turns.CeaseFire(side=side))
    if not sides:
        yield Offer("End the round", turns.CeaseFire(), detail="All fire takes effect.", rank="main")


def _fleet_repairs(state: Battle) -> Iterator[Offer]:
    for side in state.all_sides:
        ships, yards = state.units_of(side), len(repairs.repair_yards(state, side))
        if yards and side not in state.fleet_repair_points:
            label = f"Roll {side}'s repairs, {FLEET_REPAIR_DIE.times(yards)}"
            yield Offer(label, repairs.RollFleetRepairs(side=side), rank="main", rolls_dice=True)
        elif any(repairs.points_for(state, ship, system) for ship in ships for system in SYSTEMS):
            hint = "Or tap a ship and choose."
            yield Offer(f"Repair {side}'s fleet", repairs.RepairFleet(side=side), detail=hint, rank="main")


def _hyperdrive(state: Battle, ship: Ship) -> Iterator[Offer]:
    if not ship.exploded and not movement.hyperdrive_veto(state, ship):
        chance = movement.hyperdrive_chance(ship)
        yield Offer(
            f"Bring {ship.name} back" if ship.in_hyperspace else "Jump to hyperspace",
            movement.Hyperdrive(unit=ship.id),
            detail=f"{chance:.0%} to work." if chance < 1 else "",
            rolls_dice=chance < 1,
        )
