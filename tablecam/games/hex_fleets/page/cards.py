"""Status tables, tokens and the headline, and the check of a ship as built."""

from tablecam.games.hex_fleets import combat, movement
from tablecam.games.hex_fleets.state import FIRE, MOVE, Battle, Ship
from tablecam.games.hex_fleets.tables import BAND_LIMITS, CLASSES, MOST_ROUNDS_AWAY, MOUNTS, SYSTEMS
from tablecam.games.hex_fleets.turns import TURNS
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Card, ModelKind, Panel, Sheet, Stat, Status, Token, Track, Viewer, stats_of
from tablecam.rules.wording import counted, those_that_apply, titled


def status(state: Battle, viewer: Viewer) -> Status:
    if state.result:
        scores = (Stat(side, TURNS.points_in_words(TURNS.points(state, side))) for side in state.all_sides)
        points = state.fleet_repair_points
        to_spend = (f"{side} has {counted(points[side], 'repair point')}" for side in points)
        return Status(state.result, tuple(to_spend), tuple(scores))
    reminders = list(TURNS.reminders(state))
    if state.in_set_up:
        return Status("Setting up", tuple(reminders))
    for ship in state.units_of(state.turn.side):
        if TURNS.presence(state, ship).status == "away" and ship.rounds_away == MOST_ROUNDS_AWAY - 1:
            reminders.append(f"{ship.name} must come back this round, or it withdraws")
    doing = "everyone fires" if state.turn.phase == FIRE else f"{state.turn.side} moves"
    return Status(f"Round {state.turn.round}: {doing}", tuple(reminders))


def token(state: Battle, unit: Ship) -> Token:
    model: ModelKind = "ship" if CLASSES[unit.kind].movement.count else "station"
    badge = "doomed" if unit.is_doomed else "exposed" if unit.shields_up is False else ""
    health = min(1, unit.shields_after_hits / unit.full("shields"))
    return Token(model, badge, _to_do(state, unit), health=health)


def card(state: Battle, unit: Ship, viewer: Viewer) -> Card:
    rows = []
    for weapon, mounts in MOUNTS.items():
        if unit.full(mounts) or unit.left(mounts):
            arc = "front" if combat.fires_ahead_only(unit, weapon) else "all round"
            rows.append((weapon.capitalize(), arc, *map(str, BAND_LIMITS[weapon])))
    sheets = (Sheet("Weapons", ("Weapon", "Arc", "Short", "Medium", "Long"), tuple(rows)),) if rows else ()
    most = {system: max(unit.full(system), unit.left(system)) for system in SYSTEMS}
    tracks = tuple(Track(name.capitalize(), unit.left(name), full) for name, full in most.items() if full)
    return Card(titled(unit.kind), _stats(unit), tracks, sheets, _notes(state, unit))


def status_tables(state: Battle) -> Panel:
    columns = ("Ship", "Shields", "Engines", "Crew", "Torp.", "Puls.", "Gen.")
    sheets = (Sheet(side, columns, tuple(map(_status_row, state.units_of(side)))) for side in state.all_sides)
    return Panel("Status tables", sheets=tuple(sheet for sheet in sheets if sheet.rows))


def inspect_unit(state: Battle, unit: Ship) -> Inspection:
    problems = [
        f"{system.capitalize()}: {unit.left(system)} left, but it is built with {unit.full(system)}."
        for system in SYSTEMS
        if unit.left(system) > unit.full(system)
    ]
    if unit.kind == "fighter" and unit.full("torpedoes"):
        problems.append("A fighter carries no torpedoes.")
    usual, built = CLASSES[unit.kind], {str(system): unit.full(system) for system in SYSTEMS[:-1]}
    is_usual = unit.movement_dice == usual.movement and all(built[s] == getattr(usual, s) for s in built)
    notes = () if is_usual else (f"This differs from the usual {titled(unit.kind).lower()}.",)
    return Inspection(stats_of({"Move": unit.movement_dice, **built}), tuple(problems), notes, built)


def inspect_side(state: Battle, side: str) -> Inspection:
    ships = state.units_of(side)
    totals = {str(mounts): sum(ship.full(mounts) for ship in ships) for mounts in MOUNTS.values()}
    note = "This game has no points: agree on the fleets, or match their mounts."
    return Inspection(stats_of({"Ships": len(ships), **totals}), notes=(note,), facts={"ships": len(ships)})


def _to_do(state: Battle, ship: Ship) -> str:
    if state.turn.phase == FIRE:
        return "fire" if not state.is_done_firing(ship.side) and combat.has_a_shot(state, ship) else ""
    is_its_turn = state.turn.phase == MOVE and ship.side == state.turn.side
    # Until the side has rolled, its next step is that one roll, and not any ship.
    may_move = ship.is_present and not ship.moved and not movement.must_roll(ship) and movement.reach(ship)
    return "move" if is_its_turn and may_move else ""


def _stats(ship: Ship) -> tuple[Stat, ...]:
    move = str(ship.movement_dice) if ship.move_roll is None else f"{ship.move_roll} ({ship.movement_dice})"
    if ship.shields_up is None:
        shields = Stat("Shields rise", f"{combat.shield_chance(ship):.0%}")
    else:
        shields = Stat("Shields", "up", "good") if ship.shields_up else Stat("Shields", "down", "bad")
    return Stat("Move", move), shields, Stat("Hyperdrive", f"{movement.hyperdrive_chance(ship):.0%}")


def _notes(state: Battle, ship: Ship) -> tuple[str, ...]:
    incoming = [counted(ship.shield_hits, "shield point")]
    incoming += (f"a critical on the {hit}" for hit in ship.criticals)
    is_mendable = any(ship.damage(system) for system in SYSTEMS if system != "crew")
    notes = {
        f"{TURNS.presence(state, ship).whereabouts.capitalize()}.": ship.is_away,
        "Just back from hyperspace: it cannot fire this round.": ship.returned,
        f"Damage when the round ends: {', '.join(incoming)}.": ship.shield_hits or ship.criticals,
        f"Its crew can repair {ship.repair_points} this round.": ship.repair_points and is_mendable,
    }
    return those_that_apply(notes)


def _status_row(ship: Ship) -> tuple[str, ...]:
    if ship.exploded:
        return (f"{ship.name} (exploded)", *["–"] * len(SYSTEMS))
    return (ship.name, *(f"{ship.left(s)}/{ship.full(s)}" if ship.full(s) else "–" for s in SYSTEMS))
