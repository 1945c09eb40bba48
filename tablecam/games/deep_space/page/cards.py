"""What the page says: tokens, stat cards, the status line and the panel of the fleets."""

import math
from collections.abc import Iterator

from tablecam.games.deep_space import building, deployment, tables
from tablecam.games.deep_space.combat import damage, guns
from tablecam.games.deep_space.craft import Craft, Weapon
from tablecam.games.deep_space.missiles import guidance
from tablecam.games.deep_space.movement import edges
from tablecam.games.deep_space.movement.plans import Allowance, left_to_fly, must_drift, why_adrift
from tablecam.games.deep_space.page import odds, shipyard
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.turns import TURNS
from tablecam.rules.views import Card, ModelKind, Panel, Sheet, Stat, Status, Token, Track, Viewer, stats_of
from tablecam.rules.wording import listed

_MODEL_BY_KIND: dict[str, ModelKind] = {
    "asteroid": "rock",
    "minifig": "figure",
    **dict.fromkeys(tables.MISSILES, "missile"),
    **dict.fromkeys(tables.STATION_HULLS, "station"),
}
_MOST_NAMED = 4


def token(state: Battle, unit: Craft) -> Token:
    badges = [f"×{state.strength(unit)}"] if state.strength(unit) > 1 else []
    if state.options.altitude and unit.altitude:
        badges.append(f"alt {unit.altitude}")
    return Token(
        _MODEL_BY_KIND.get(unit.kind, "ship"),
        badge=" ".join(badges),
        to_do=", ".join(to_do(state, unit)),
        health=unit.hp / unit.hull.hp if unit.is_vessel else None,
        speed=round(unit.speed),
        course_deg=unit.course,
    )


def to_do(state: Battle, craft: Craft) -> Iterator[str]:
    """What it can still usefully do this turn."""
    is_in_play = craft.side == state.turn.side != "" and state.is_in_space(craft) and not state.result
    if not is_in_play or craft.is_flown_by_program or craft.is_wrecked:
        return
    may_set_off = craft.this_turn.start_speed is None and not why_adrift(craft) and not state.tug_of(craft)
    if may_set_off or must_drift(state, craft):
        yield "move"
    if odds.has_a_shot(state, craft):
        yield "fire"


def card(state: Battle, unit: Craft, viewer: Viewer) -> Card:
    if unit.is_missile:
        return _missile_card(state, unit)
    if unit.kind == "asteroid":
        return Card("Asteroid", notes=("It blocks sight lines, and nothing harms it.",))
    subtitle = unit.hull.title
    if unit.is_vessel:
        subtitle += f", class {unit.hull.size_class} · {building.cost(state, unit)} points"
    rows = tuple(_weapon_row(state, unit, weapon) for weapon in unit.weapons)
    sheets = (Sheet("Weapons", ("Weapon", "Ready", "To hit", "Damage", "Range"), rows),) if rows else ()
    stats, tracks = tuple(_stats(state, unit)), tuple(_tracks(state, unit))
    return Card(subtitle, stats, tracks, sheets, tuple(_notes(state, unit)))


def _stats(state: Battle, craft: Craft) -> Iterator[Stat]:
    if craft.speed or not craft.is_station:
        left = Allowance.of(state, craft).dp
        yield Stat("Speed", f"{craft.speed:g}", "bad" if craft.speed > tables.SAFE_SPEED else "plain")
        yield Stat("Drive points", f"{left}/{craft.drive_points}" if left < craft.drive_points else f"{left}")
    if craft.banked_dp:
        yield Stat("Banked", str(craft.banked_dp), "info")
    if state.options.altitude:
        yield Stat("Altitude", f"{craft.altitude} ({craft.climb:+d} a turn)")
    yield Stat("Armor", str(damage.armor_of(craft)))
    yield Stat("Silhouette", str(craft.hull.silhouette))


def _tracks(state: Battle, craft: Craft) -> Iterator[Track]:
    yield Track("Hit points", craft.hp, craft.hull.hp)
    if state.squad_size(craft) > 1:
        yield Track("Ships", state.strength(craft), state.squad_size(craft))
    if craft.hull.crew:
        full_crew = max(craft.hull.crew, craft.crew_aboard)
        yield Track("Pilot" if craft.pilot else "Crew", craft.crew_aboard, full_crew)
    if craft.marines:
        yield Track("Marines", craft.marines_aboard, craft.marines)


def _weapon_row(state: Battle, craft: Craft, weapon: Weapon) -> tuple[str, ...]:
    ready = f"{state.ready(craft, weapon)}/{weapon.count * state.strength(craft)}"
    if gun := tables.GUNS.get(weapon.kind):
        reach = f"{gun.range:g}" if math.isfinite(gun.range) else "any"
        dice = (gun.accuracy.plus(craft.pilot_bonus), guns.damage_of(craft, weapon.kind, weapon.mount))
        return (weapon.label, ready, *map(str, dice), reach)
    if missile := tables.MISSILES.get(weapon.kind):
        to_hit = str(missile.accuracy) if missile.accuracy.count else "–"
        return (weapon.label, ready, to_hit, str(missile.damage), f"fuel {missile.fuel}")
    return (weapon.label, ready, "", "", "")


def _notes(state: Battle, craft: Craft) -> Iterator[str]:
    if craft.is_gone:
        yield f"{TURNS.presence(state, craft).whereabouts.capitalize()}."
        return
    if fitted := {tables.EQUIPMENT[kind].title: craft.has(kind) for kind in craft.equipment}:
        yield ", ".join(title if works else f"{title} (lost)" for title, works in fitted.items()) + "."
    if craft.is_ship and (reason := why_adrift(craft)):
        yield reason
    if craft.squadron:
        yield f"Squadron {craft.squadron}."
    if craft.iff_codes:
        yield f"Holds the IFF code of {', '.join(craft.iff_codes)}."
    if craft.at is not None:
        yield from _motion_notes(state, craft)


def _motion_notes(state: Battle, craft: Craft) -> Iterator[str]:
    if host := state.host_of(craft):
        yield f"Docked to {host.name}."
        return
    if tug := state.tug_of(craft):
        yield f"In tow of {tug.name}."
    for load in state.carried_by(craft):
        yield f"{load.name} is {'docked' if load.docked_to else 'in tow'}."
    if craft.is_flown_by_program and (target := state.target_of(craft)):
        yield f"Sent at {target.name}: {guidance.forecast(state, craft).impact}."
    if craft.this_turn.flown and (to_go := left_to_fly(craft, craft.speed)) > state.tolerance / 10:
        yield f"{to_go:.1f} in still to fly this turn."
    if edges.is_off_table(state, craft):
        yield "Off the table: it flies on, on the map, and may come back."


def _missile_card(state: Battle, missile: Craft) -> Card:
    warhead, notes = missile.warhead, []
    if missile.at is not None and (target := state.target_of(missile)):
        notes.append(f"At {target.name}: {guidance.forecast(state, missile).impact}.")
    if warhead.fuse_range:
        state_of_fuse = "Not yet armed" if state.launcher_of(missile) else "Armed"
        notes.append(f"{state_of_fuse}. Detector {warhead.fuse_range} in, blast {warhead.blast_radius} in.")
    motion = {"Speed": f"{missile.speed:.0f}", "Drive points": missile.drive_points}
    stats = stats_of({**motion, "Damage": warhead.damage, "Silhouette": warhead.silhouette})
    fuel = Track("Fuel", round(guidance.fuel_left(missile)), warhead.fuel)
    return Card(f"{state.strength(missile)} × {warhead.title.lower()}", stats, (fuel,), notes=tuple(notes))


def status(state: Battle, viewer: Viewer) -> Status:
    if state.result:
        afloat = (Stat(side, f"{building.cp_afloat(state, side)} points afloat") for side in state.all_sides)
        return Status(state.result, stats=tuple(afloat))
    if not state.in_set_up:
        return Status(TURNS.headline(state), tuple(_reminders(state, viewer)))
    if not state.units:
        return Status("Set-up: choose the fleets")
    spent = tuple(shipyard.spending(state, side, side) for side in state.all_sides)
    is_ready = all(craft.at or craft.is_gone or state.host_of(craft) for craft in state.units)
    return Status("Set-up: ready to start" if is_ready else "Set-up: deploy the fleets", stats=spent)


def panels(state: Battle, viewer: Viewer) -> Iterator[Panel]:
    sheets, note = [], f"Order of play: {', '.join(state.turn_order)}."
    for side in state.turn_order:
        title = f"{side}: {building.cp_afloat(state, side)} points afloat"
        rows = tuple(_row(state, craft) for craft in state.units_of(side) if craft.is_vessel)
        sheets.append(Sheet(title, ("Ship", "Hit points", "Speed", "Now"), rows))
    if state.in_set_up:
        advice = deployment.scale_advice(state)
        note = f"Recommended scale: {advice.label}. {advice.reason}"
    yield Panel("Fleets", (note,), tuple(sheets))


def _reminders(state: Battle, viewer: Viewer) -> Iterator[str]:
    mine = [craft for craft in state.units if viewer.commands(craft.side) and state.is_in_space(craft)]
    ships = [ship for ship in mine if ship.side == state.turn.side and ship.is_ship and ship.is_afloat]
    lists = {
        "Brake or turn, to stay on the table": [ship for ship in ships if edges.is_drifting_off(state, ship)],
        "Come back to the table, or withdraw": [ship for ship in ships if ship.turns_away],
        f"Above speed {tables.SAFE_SPEED}": [ship for ship in ships if ship.speed > tables.SAFE_SPEED],
    }
    if state.has_attacked and not viewer.commands(state.turn.side):
        lists["May return fire"] = [craft for craft in mine if _may_return_fire(state, craft)]
    for label, concerned in lists.items():
        if concerned:
            yield f"{label}: {listed([ship.name for ship in concerned], _MOST_NAMED)}"
    for missile in (craft for craft in state.units if craft.is_flown_by_program and state.is_in_space(craft)):
        target = state.target_of(missile)
        if target and viewer.commands(target.side) and (path := guidance.forecast(state, missile)).arrives:
            yield f"{missile.name} at {target.name}: {path.impact}"


def _may_return_fire(state: Battle, craft: Craft) -> bool:
    is_fit = bool(craft.side) and not any(guns.crew_objections(craft))
    return is_fit and not craft.this_turn.fired and guns.has_main_guns_ready(state, craft)


def _row(state: Battle, craft: Craft) -> tuple[str, ...]:
    now = TURNS.presence(state, craft).whereabouts or ("" if craft.at else "to deploy")
    if not now and edges.is_off_table(state, craft):
        now = "off the table"
    return (craft.name, f"{craft.hp}/{craft.hull.hp}", f"{craft.speed:g}", now)
