"""Status tables, tokens and the headline, and the check of a ship as built."""

from tablecam.games.hex_fleets import combat, movement, turns
from tablecam.games.hex_fleets.state import FIRE, MOVE, REPAIRS, Battle, Ship
from tablecam.games.hex_fleets.tables import BAND_LIMITS, CLASSES, MOUNTS, SYSTEMS
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Card, Panel, Sheet, Stat, Status, Token, Track


def class_name(ship: Ship) -> str:
    return ship.kind.replace("-", " ").capitalize()


def status(state: Battle) -> Status:
    number, phase = state.turn.round, state.turn.phase
    waiting = _list("To put on the table", turns.unplaced(state))
    if phase == MOVE:
        ships = state.units_of(state.turn.side)
        reminders = (
            *waiting,
            *_list("Yet to move", [ship for ship in ships if _may_move(ship)]),
            *_list("In hyperspace", [ship for ship in ships if ship.in_hyperspace]),
        )
        return Status(f"Round {number}: {state.turn.side} moves", reminders)
    if phase == FIRE:
        sides = turns.sides_with_shots(state)
        armed = [ship for ship in state.units if ship.side in sides and combat.targets_of(state, ship)]
        headline = "everyone fires" if sides else "all shots are fired"
        return Status(f"Round {number}: {headline}", _list("Yet to fire", armed))
    if phase == REPAIRS:
        purses = (Stat(f"{side} repair points", str(n)) for side, n in state.fleet_repair_points.items())
        return Status(state.result or "The battle is over", stats=tuple(purses))
    return Status("Build and deploy", waiting)


def token(state: Battle, ship: Ship) -> Token:
    to_do = ""
    if state.turn.phase == MOVE and ship.side == state.turn.side and _may_move(ship):
        to_do = "roll, move" if movement.must_roll(ship) else f"move {movement.reach(ship)}"
    elif state.turn.phase == FIRE and ship.side not in state.done_firing and combat.targets_of(state, ship):
        to_do = "fire"
    return Token(
        "ship" if CLASSES[ship.kind].movement.count else "station",
        badge=_badge(ship),
        to_do=to_do,
        is_out=ship.exploded,
        on_map=not ship.is_away,
    )


def card(ship: Ship) -> Card:
    weapons = tuple(
        (
            weapon.capitalize(),
            "front" if combat.fires_ahead_only(ship, weapon) else "all round",
            *map(str, BAND_LIMITS[weapon]),
        )
        for weapon, mounts in MOUNTS.items()
        if ship.full(mounts) or ship.left(mounts)
    )
    bands = Sheet("Weapons", ("Weapon", "Arc", "Short", "Medium", "Long"), weapons)
    tracks = (
        Track(system.capitalize(), ship.left(system), max(ship.full(system), ship.left(system)))
        for system in SYSTEMS
    )
    return Card(
        class_name(ship),
        _stats(ship),
        tuple(track for track in tracks if track.full),
        (bands,) if weapons else (),
        _notes(ship),
    )


def status_tables(state: Battle) -> Panel:
    columns = ("Ship", "Shields", "Eng.", "Crew", "Torp.", "Puls.", "Gen.")
    sheets = (
        Sheet(side, columns, tuple(_status_row(ship) for ship in state.units_of(side)))
        for side in state.all_sides
    )
    return Panel("Status tables", sheets=tuple(sheet for sheet in sheets if sheet.rows))


def inspect_ship(ship: Ship) -> Inspection:
    problems = [
        f"{system.capitalize()}: {ship.left(system)} left, but it is built with {ship.full(system)}."
        for system in SYSTEMS
        if ship.left(system) > ship.full(system)
    ]
    if ship.kind == "fighter" and ship.full("torpedoes"):
        problems.append("A fighter carries no torpedoes.")
    usual = CLASSES[ship.kind]
    is_changed = ship.movement_dice != usual.movement or any(
        ship.full(s) != getattr(usual, s) for s in SYSTEMS
    )
    return Inspection(
        (
            Stat("Move", str(ship.movement_dice)),
            *(Stat(s.capitalize(), str(ship.full(s))) for s in SYSTEMS[:-1]),
        ),
        tuple(problems),
        (f"This differs from the usual {class_name(ship).lower()}.",) if is_changed else (),
        {system: ship.full(system) for system in SYSTEMS[:-1]},
    )


def inspect_fleet(ships: list[Ship]) -> Inspection:
    totals = {mounts: sum(ship.full(mounts) for ship in ships) for mounts in MOUNTS.values()}
    return Inspection(
        (
            Stat("Ships", str(len(ships))),
            *(Stat(mounts.capitalize(), str(total)) for mounts, total in totals.items()),
        ),
        notes=("This game has no points: agree on the fleets, or match their mounts.",),
        facts={"ships": len(ships)},
    )


def _badge(ship: Ship) -> str:
    if ship.is_doomed:
        return "doomed"
    if ship.shields_up is False:
        return "exposed"
    return f"{ship.left('shields')}/{ship.full('shields')}" if ship.damage("shields") else ""


def _may_move(ship: Ship) -> bool:
    return ship.is_present and not ship.moved and movement.reach(ship) > 0


def _list(label: str, ships: list[Ship]) -> tuple[str, ...]:
    return (f"{label}: {', '.join(ship.name for ship in ships)}",) if ships else ()


def _stats(ship: Ship) -> tuple[Stat, ...]:
    move = str(ship.movement_dice) if ship.move_roll is None else f"{ship.move_roll} ({ship.movement_dice})"
    if ship.shields_up is None:
        shields = Stat("Shields rise", f"{combat.shield_chance(ship):.0%}")
    else:
        shields = Stat("Shields", "up", "good") if ship.shields_up else Stat("Shields", "down", "bad")
    return Stat("Move", move), shields, Stat("Hyperdrive", f"{movement.hyperdrive_chance(ship):.0%}")


def _notes(ship: Ship) -> tuple[str, ...]:
    incoming = combat.describe_hits(ship.shield_hits, ship.criticals)
    is_mendable = any(ship.damage(system) for system in SYSTEMS if system != "crew")
    notes = {
        "Exploded.": ship.exploded,
        "In hyperspace.": ship.in_hyperspace,
        "Just back from hyperspace: it cannot fire this round.": ship.returned,
        f"When the round ends: {incoming}.": ship.shield_hits or ship.criticals,
        f"Its crew can repair {ship.repair_points} this round.": ship.repair_points and is_mendable,
    }
    return tuple(note for note, applies in notes.items() if applies)


def _status_row(ship: Ship) -> tuple[str, ...]:
    if ship.exploded:
        return (f"{ship.name} (exploded)", *["–"] * len(SYSTEMS))
    return (ship.name, *(f"{ship.left(s)}/{ship.full(s)}" if ship.full(s) else "–" for s in SYSTEMS))
