"""Stat cards, tokens and the headline, and the check of a ship as built."""

from collections.abc import Iterator
from typing import get_args

from tablecam.games.missile_bay import checks, movement
from tablecam.games.missile_bay.combat import flight, launching
from tablecam.games.missile_bay.modules import EMPTY, FILLED, Cell
from tablecam.games.missile_bay.page.odds import attack_odds
from tablecam.games.missile_bay.pieces import Body, Character, Missile, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import PHASES, SURVIVAL_DIFFICULTY, BodyKind, Skill
from tablecam.games.missile_bay.turns import TURNS
from tablecam.rules.hexes.map import hexes
from tablecam.rules.views import Card, Sheet, Stat, Status, Token, Track, Viewer, stats_of
from tablecam.rules.wording import those_that_apply, titled

_BAY, _BROKEN = "M", "x"
_CRASH = f"Whatever enters this hex must roll {SURVIVAL_DIFFICULTY} or more on 2D6, plus Piloting."
_BODY_NOTES: dict[BodyKind, str] = {
    "asteroid": _CRASH,
    "planet": f"{_CRASH} An escape pod may land here.",
    "star": "Whatever enters this hex is destroyed.",
    "relay-station": "A missile that attacks it destroys it, with no roll.",
}


def status(state: Engagement, viewer: Viewer) -> Status:
    if state.result:
        scores = (Stat(side, f"{TURNS.points(state, side):g} hull left") for side in state.all_sides)
        return Status(state.result, stats=tuple(scores))
    if not state.phase_number:
        return Status("Setting up", tuple(TURNS.reminders(state)))
    headline = f"Round {state.turn.round}, phase {state.phase_number} of {PHASES}"
    return Status(headline, (*TURNS.reminders(state), *_reminders(state)))


def _reminders(state: Engagement) -> Iterator[str]:
    for missile in state.every(Missile):
        target = state.target_of(missile)
        if target and missile.hit_dice and _phases_left(state, missile) == 1:
            verb = "tries to dock with" if missile.passengers and target.side == missile.side else "attacks"
            yield f"{missile.name} {verb} {target.name} next phase"
    for ship in state.every(Ship):
        if ship.is_boarded:
            yield f"Boarders are on {ship.name}"
        if state.is_on_table(ship.position) and not state.is_on_table(movement.drift_path(state, ship)[-1]):
            yield f"{ship.name} will drift off the table unless it turns"
    for side in state.shipless:
        if side not in state.conceded and not state.manned_ships(side):
            yield f"{side} must take a ship this round, or surrender"


def token(state: Engagement, unit: Piece) -> Token:
    match unit:
        case Ship():
            return Token(
                "ship",
                badge=f"−{unit.hull_damage}" if unit.hull_damage and not unit.hull_limit else "",
                to_do=_to_do(state, unit),
                health=max(0, unit.hull_left) / unit.hull_limit if unit.hull_limit else None,
                speed=0 if unit.is_wreck else unit.speed,
            )
        case Missile():
            phases = _phases_left(state, unit)
            return Token("missile", "held" if unit.held else f"in {phases}" if phases else "")
        case Spacewalker():
            return Token("figure")
    return Token("station" if unit.kind == "relay-station" else "rock")


def _to_do(state: Engagement, ship: Ship) -> str:
    """A ship that is not steered drifts, so moving is a job only when that would go badly."""
    if not state.is_under_way or ship.at is None or ship.side in state.turn.done:
        return ""
    path = movement.drift_path(state, ship)
    is_astray = movement.bodies_on_the_way(state, ship, path) or not state.is_on_table(path[-1])
    jobs = {
        "move": ship.is_manned and len(path) > 1 and is_astray,
        "launch": launching.can_launch(ship),
        "fight": ship.is_boarded and checks.free_hands(ship),
    }
    return ", ".join(those_that_apply(jobs))


def card(state: Engagement, unit: Piece, viewer: Viewer) -> Card:
    match unit:
        case Ship():
            return _ship_card(state, unit)
        case Missile():
            return _missile_card(state, unit)
        case Body():
            return Card(titled(unit.kind), notes=(_BODY_NOTES[unit.kind],))
    stats = (Stat("Health", _health(unit.person)), Stat("Athletics", str(unit.person.athletics)))
    return Card("Spacewalker", stats, notes=("To send a rescue pod, tap a ship and then the spacewalker.",))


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
        tracks.insert(0, Track("Hull", max(0, ship.hull_left), ship.hull_limit))
    else:
        stats.append(Stat("Hull damage", str(ship.hull_damage)))
    stats += stats_of({skill: getattr(ship, skill) for skill in get_args(Skill)})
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
    subtitle = "Wreck" if ship.is_wreck else "Ship" if ship.is_manned else "Ship with no crew standing"
    filled = tuple(sheet for sheet in sheets if sheet.rows)
    return Card(subtitle, tuple(stats), tuple(tracks), filled, those_that_apply(notes), _diagram(ship))


def _diagram(ship: Ship) -> tuple[str, ...]:
    def symbol(cell: Cell) -> str:
        if cell not in ship.grid.names:
            return EMPTY
        return _BROKEN if cell.name in ship.broken else _BAY if cell.name in ship.all_bays else FILLED

    columns = range(ship.grid.width)
    return tuple("".join(symbol(Cell(row, column)) for column in columns) for row in range(len(ship.modules)))


def _bay_state(ship: Ship, bay: str) -> str:
    if bay in (*ship.broken, *ship.bays_used):
        return "broken" if bay in ship.broken else "used"
    return "ready" if bay in launching.ready_bays(ship) else "unusable"


def _health(person: Character) -> str:
    return f"{person.hit_points_left}/{person.hit_points}" if person.is_fit else "down"


def _missile_card(state: Engagement, missile: Missile) -> Card:
    stats = [Stat("Speed", f"{hexes(missile.type.hexes_a_phase)} a phase")]
    notes: dict[str, object] = {
        "It missed, and attacks again every phase.": missile.chasing,
        "A tractor holds it for the next phase.": missile.held,
        "ECM steers it for the next phase.": missile.steered_to,
    }
    if (target := state.target_of(missile)) and missile.at is not None:
        odds = attack_odds(state, flight.facing_on_arrival(state, missile, target.position), target)
        chances = (Stat(each.label, f"{each.value:.0%}") for each in odds.chances)
        stats += [Stat("Target", target.name), *chances, *odds.stats]
        notes[odds.verdict.reason] = odds.verdict.reason
        notes |= {f"{each.label}: {each.value}.": True for each in odds.modifiers}
    riders = tuple((person.name, str(person.piloting), _health(person)) for person in missile.passengers)
    sheets = (Sheet("Passengers", ("Name", "Piloting", "Health"), riders),) if riders else ()
    return Card(missile.type.name, tuple(stats), sheets=sheets, notes=those_that_apply(notes))
