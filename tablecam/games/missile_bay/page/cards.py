"""Stat cards, tokens and the headline, and the check of a ship as built."""

from collections.abc import Iterator

from tablecam.games.missile_bay import movement, turns
from tablecam.games.missile_bay.combat import flight, launching
from tablecam.games.missile_bay.modules import EMPTY, FILLED, Cell
from tablecam.games.missile_bay.page.odds import attack_odds
from tablecam.games.missile_bay.pieces import Body, Character, Missile, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import PHASES, SURVIVAL_DIFFICULTY, BodyKind
from tablecam.rules.hexes.map import hexes
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Card, Sheet, Stat, Status, Token, Track

_BAY, _BROKEN = "M", "x"
_CRASH = f"Whatever enters this hex must roll {SURVIVAL_DIFFICULTY} or more on 2D6, plus Piloting."
_BODY_NOTES: dict[BodyKind, str] = {
    "asteroid": _CRASH,
    "planet": f"{_CRASH} An escape pod may land here.",
    "star": "Whatever enters this hex is destroyed.",
    "relay-station": "A missile that attacks it destroys it, with no roll.",
}


def status(state: Engagement) -> Status:
    if state.result:
        return Status(state.result)
    if not state.phase_number:
        waiting = turns.unplaced(state)
        return Status("Build and deploy", (f"To place: {waiting}",) if waiting else ())
    moving = ", ".join(f"{s.name} {n}" for s in state.every(Ship) if (n := movement.hexes_left(state, s)))
    reminders = [f"Hexes to steer or drift: {moving}"] if moving else []
    for missile in state.every(Missile):
        target = state.target_of(missile)
        if target and missile.hit_dice and _phases_left(state, missile) == 1:
            verb = "tries to dock with" if missile.passengers and target.side == missile.side else "attacks"
            reminders.append(f"{missile.name} {verb} {target.name} next phase")
    if boarded := ", ".join(ship.name for ship in state.every(Ship) if ship.is_boarded):
        reminders.append(f"Boarders are on {boarded}")
    return Status(f"Round {state.turn.round}, phase {state.phase_number} of {PHASES}", tuple(reminders))


def token(state: Engagement, piece: Piece) -> Token:
    match piece:
        case Ship():
            left = movement.hexes_left(state, piece)
            jobs = {f"move {left}": left, "launch": launching.can_launch(piece), "fight": piece.is_boarded}
            to_do = ", ".join(job for job, is_due in jobs.items() if is_due and state.is_under_way)
            return Token("ship", _damage_badge(piece), to_do, is_out=not piece.is_manned)
        case Missile():
            phases = _phases_left(state, piece)
            return Token("missile", "held" if piece.held else f"in {phases}" if phases else "")
        case Spacewalker():
            return Token("figure")
    return Token("station" if piece.kind == "relay-station" else "rock")


def card(state: Engagement, piece: Piece) -> Card:
    match piece:
        case Ship():
            return _ship_card(state, piece)
        case Missile():
            return _missile_card(state, piece)
        case Body():
            return Card(piece.kind.replace("-", " ").capitalize(), notes=(_BODY_NOTES[piece.kind],))
    stats = (Stat("Health", _health(piece.person)), Stat("Athletics", str(piece.person.athletics)))
    return Card("Spacewalker", stats, notes=("To send a rescue pod, tap a ship and then the spacewalker.",))


def inspect_ship(ship: Ship) -> Inspection:
    notes = {
        "It has no hull limit, so damage will never wreck it.": ship.hull_limit is None,
        "No crew is listed, so no one aboard can be hurt, board or be overpowered.": not ship.crew,
        "Empty rows or columns at the grid's edge count as lanes.": _has_a_margin(ship),
    }
    stats = (Stat("Modules", str(len(ship.grid.cells))), Stat("Bays", ", ".join(ship.all_bays) or "none"))
    return Inspection(
        (*stats, Stat("Crew", str(len(ship.own_crew) or "not listed"))),
        tuple(_problems(ship)),
        tuple(note for note, applies in notes.items() if applies),
        {"modules": len(ship.grid.cells), "bays": ship.all_bays, "hull_hp": ship.hull_limit},
    )


def inspect_fleet(pieces: list[Piece]) -> Inspection:
    ships = [piece for piece in pieces if isinstance(piece, Ship)]
    totals = {
        "ships": len(ships),
        "modules": sum(len(ship.grid.cells) for ship in ships),
        "bays": sum(len(ship.all_bays) for ship in ships),
    }
    return Inspection(
        tuple(Stat(name.capitalize(), str(total)) for name, total in totals.items()), facts=totals
    )


def _problems(ship: Ship) -> Iterator[str]:
    grid = ship.grid
    if not grid.cells:
        yield "It has no modules. Draw some."
    if not grid.is_one_piece:
        yield "Its modules are not all joined edge to edge."
    for bay in ship.all_bays:
        if bay not in grid.cells:
            yield f"The bay at {bay} is not on a module."
        elif bay not in grid.outer_facing:
            yield f"The bay at {bay} has no outer facing."
    for person in ship.crew:
        if person.module and person.module not in grid.cells:
            yield f"{person.name} is in {person.module}, which is not a module."


def _has_a_margin(ship: Ship) -> bool:
    cells = ship.grid.names
    rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
    return bool(cells) and not ({0, len(ship.modules) - 1} <= rows and {0, ship.grid.width - 1} <= columns)


def _damage_badge(ship: Ship) -> str:
    if ship.is_wreck:
        return "wreck"
    if not ship.hull_damage:
        return ""
    return (
        f"{ship.hull_limit - ship.hull_damage}/{ship.hull_limit}"
        if ship.hull_limit
        else f"−{ship.hull_damage}"
    )


def _phases_left(state: Engagement, missile: Missile) -> int | None:
    target = state.target_of(missile)
    if target is None or missile.at is None or missile.held or missile.steered_to:
        return None
    has_settled = state.distance(missile.at, target.position) == 0 and not missile.hit_dice
    return None if has_settled else flight.phases_to(state, missile, target.position)


def _ship_card(state: Engagement, ship: Ship) -> Card:
    tracks = [Track("Gun energy", ship.gun_energy, max(ship.gun_energy, state.gun_capacity))]
    speed = str(ship.speed) + ("" if ship.next_speed is None else f" → {ship.next_speed}")
    stats = [Stat("Speed", speed)]
    if ship.hull_limit:
        tracks.insert(0, Track("Hull", max(0, ship.hull_limit - ship.hull_damage), ship.hull_limit))
    else:
        stats.append(Stat("Hull damage", str(ship.hull_damage)))
    stats += [
        Stat(skill.capitalize(), str(getattr(ship, skill)))
        for skill in ("combat", "engineering", "piloting", "science")
    ]
    crew = tuple((ship.name_of(person), ship.module_of(person), _health(person)) for person in ship.crew)
    sheets = (
        Sheet("Missile bays", ("Bay", "State"), tuple((bay, _bay_state(ship, bay)) for bay in ship.all_bays)),
        Sheet("Aboard", ("Name", "Module", "Health"), crew),
    )
    by_phase = " ".join(str(movement.hexes_in_phase(ship.speed, phase + 1)) for phase in range(PHASES))
    notes = {
        f"Hexes in each phase: {by_phase}.": ship.speed and not ship.is_wreck,
        f"Broken: {', '.join(ship.broken)}.": ship.broken,
        f"Used this round: {', '.join(ship.used)}.": ship.used,
        "The helm will dodge the next missile.": ship.dodging,
    }
    return Card(
        "Wreck" if ship.is_wreck else "Ship" if ship.is_manned else "Ship with no crew standing",
        tuple(stats),
        tuple(tracks),
        tuple(sheet for sheet in sheets if sheet.rows),
        tuple(note for note, applies in notes.items() if applies),
        _diagram(ship),
    )


def _diagram(ship: Ship) -> tuple[str, ...]:
    def mark(cell: Cell) -> str:
        if cell not in ship.grid.names:
            return EMPTY
        return _BROKEN if cell.name in ship.broken else _BAY if cell.name in ship.all_bays else FILLED

    columns = range(ship.grid.width)
    return tuple("".join(mark(Cell(row, column)) for column in columns) for row in range(len(ship.modules)))


def _bay_state(ship: Ship, bay: str) -> str:
    if bay in ship.broken:
        return "broken"
    return "used" if bay in ship.bays_used else "unusable" if launching.bay_veto(ship, bay) else "ready"


def _health(person: Character) -> str:
    return f"{person.hit_points - person.damage}/{person.hit_points}" if person.is_fit else "down"


def _missile_card(state: Engagement, missile: Missile) -> Card:
    stats = [Stat("Speed", f"{hexes(missile.type.hexes_a_phase)} a phase")]
    notes: dict[str, object] = {
        "It missed, and attacks again every phase.": missile.chasing,
        "A tractor holds it for the next phase.": missile.held,
        "ECM steers it for the next phase.": missile.steered_to,
    }
    if (target := state.target_of(missile)) and missile.at is not None:
        odds = attack_odds(state, flight.facing_on_arrival(state, missile, target.position), target)
        stats += [
            Stat("Target", target.name),
            *(Stat(each.label, f"{each.value:.0%}") for each in odds.chances),
        ]
        stats += odds.stats
        notes[odds.verdict.reason] = odds.verdict.reason
        notes |= {f"{each.label}: {each.value}.": True for each in odds.modifiers}
    riders = tuple((person.name, str(person.piloting), _health(person)) for person in missile.passengers)
    sheets = (Sheet("Passengers", ("Name", "Piloting", "Health"), riders),) if riders else ()
    shown = tuple(note for note, applies in notes.items() if applies)
    return Card(missile.type.name, tuple(stats), sheets=sheets, notes=shown)
