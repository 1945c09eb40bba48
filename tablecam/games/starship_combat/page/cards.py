"""What the players see of a ship and of the battle."""

from collections.abc import Iterator

import shapely

from tablecam.games.starship_combat import turns
from tablecam.games.starship_combat.codes import written
from tablecam.games.starship_combat.combat.firing import Aim
from tablecam.games.starship_combat.orders import marker_names
from tablecam.games.starship_combat.ship import Health, Ship, Weapon
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import ROUNDS_AWAY_TO_WITHDRAW
from tablecam.games.starship_combat.turns import TURNS, action_penalty, actions_left, moves_left
from tablecam.rules.caching import once_per_state
from tablecam.rules.views import Card, Panel, Sheet, Stat, Status, Token, Track, Viewer, stats_of
from tablecam.rules.wording import counted, those_that_apply

_SKILLS = ("gunnery", "command", "tactics", "piloting", "maneuverability")


def token(state: Battle, unit: Ship) -> Token:
    health = state.health(unit)
    if health.condition != "fighting":
        return Token()
    markers = unit.markers
    badges = {
        f"×{unit.fighters_left}": unit.fighters > 1,
        "ionized": markers.ionized,
        f"−{markers.maneuverability}D": markers.maneuverability,
        f"−{markers.moves} moves": markers.moves,
    }
    # Whichever of hull and system is lower is what will knock it out.
    share = min(health.hull_left / health.hull_full, health.system_left / health.system_full)
    badge, to_do = " ".join(those_that_apply(badges)), ", ".join(_to_do(state, unit))
    return Token("ship", badge, to_do, health=(unit.fighters_left - 1 + share) / unit.fighters)


def card(state: Battle, unit: Ship, viewer: Viewer) -> Card:
    health, subtitle = state.health(unit), [f"{unit.scale.capitalize()} scale", unit.commander]
    skills = {name: written(getattr(unit, name)) for name in _SKILLS}
    stats = (*_round_stats(state, unit), *stats_of({"Speed": f"{unit.space:g} cm", **skills}))
    rows = tuple(_weapon_row(unit, weapon) for weapon in unit.weapons)
    sheets = (Sheet("Weapons", ("Weapon", "Arc", "Control", "Damage", "Range"), rows),) if rows else ()
    notes = (*_fate(unit, health), *marker_names(unit.markers))
    return Card(" · ".join(filter(None, subtitle)), stats, tuple(_tracks(unit, health)), sheets, notes)


def _tracks(ship: Ship, health: Health) -> Iterator[Track]:
    if ship.fighters > 1:
        yield Track("Fighters", ship.fighters_left, ship.fighters)
    yield Track("Hull", health.hull_left, health.hull_full)
    yield Track("System", health.system_left, health.system_full)


def status(state: Battle, viewer: Viewer) -> Status:
    if state.result:
        shares = (Stat(side, f"{TURNS.points(state, side):.0%} of its hull") for side in state.all_sides)
        return Status(state.result, stats=tuple(shares))
    reminders = []
    for ship in state.units:
        if ship.rounds_away and state.can_act(ship) and state.is_off_the_table(ship):
            rounds = counted(ROUNDS_AWAY_TO_WITHDRAW - ship.rounds_away, "round")
            reminders.append(f"{ship.name} is off the table, and withdraws in {rounds}.")
    if 0 < state.last_round <= state.turn.round:
        reminders.append("Last round: the fleet with the larger share of its hull left wins.")
    if not state.in_set_up and TURNS.is_taking_prizes(state):
        reminders.append("No enemy can fight. Take any disabled ships, or stop the battle.")
    return Status(TURNS.headline(state), tuple(reminders))


def panels(state: Battle, viewer: Viewer) -> tuple[Panel, ...]:
    rows = []
    for side in state.all_sides:
        ships, destroyed = state.units_of(side), len(turns.ships_destroyed(state, side))
        fighting, prizes = sum(map(state.can_act, ships)), sum(bool(ship.taken_from) for ship in ships)
        rows.append((side, str(fighting), str(destroyed), str(prizes), f"{TURNS.points(state, side):.0%}"))
    columns = ("Side", "Fighting", "Destroyed", "Prizes", "Hull left")
    standings = Sheet("If the battle ended now", columns, tuple(rows))
    return () if state.in_set_up else (Panel("Standings", sheets=(standings,)),)


def _to_do(state: Battle, ship: Ship) -> Iterator[str]:
    if ship.at is None or not turns.is_free_to_act(state, ship):
        return
    if moves_left(state, ship) and not ship.this_round.moves:
        yield "move"
    if any(_has_a_shot(state, ship, index) for index in range(len(ship.weapons))):
        yield "fire"


def _has_a_shot(state: Battle, ship: Ship, weapon_index: int) -> bool:
    if not state.gunners_ready(ship, weapon_index):
        return False
    ships, hulls = _fighting_ships(state)
    in_reach = hulls.query(state.hull(ship), "dwithin", ship.weapons[weapon_index].range.long)
    enemies = (ships[index] for index in in_reach if ships[index].side != ship.side)
    aims = (Aim.of(state, ship, enemy, weapon_index) for enemy in enemies if enemy.map == ship.map)
    return any(aim.verdict.allows and aim.shot.hit_chance for aim in aims)


@once_per_state
def _fighting_ships(state: Battle) -> tuple[list[Ship], shapely.STRtree]:
    ships = [ship for ship in state.units if ship.at is not None and state.can_act(ship)]
    return ships, shapely.STRtree([state.hull(ship) for ship in ships])


def _round_stats(state: Battle, ship: Ship) -> Iterator[Stat]:
    taken, declared = ship.this_round.actions, ship.this_round.declared
    if taken or declared:
        yield Stat("Actions", f"{taken} of {declared}" if declared else str(taken))
        yield Stat("Moves left", str(moves_left(state, ship)))
        if actions_left(state, ship) != 0 and (dice_lost := -action_penalty(state, ship).count):
            yield Stat("Next roll", f"−{dice_lost}D", "warn")


def _weapon_row(ship: Ship, weapon: Weapon) -> tuple[str, ...]:
    damage = written(weapon.damage) + (" ion" if weapon.is_ion else "")
    ranges = "/".join(f"{limit:g}" for limit in weapon.range.limits)
    return f"{ship.gunners(weapon)} × {weapon.kind}", weapon.arc, written(weapon.fire_control), damage, ranges


def _fate(ship: Ship, health: Health) -> list[str]:
    notes = {
        "fighting": f"Crippled at {counted(health.crippled_at, 'hull point')}.",
        "disabled": "Disabled: it can do nothing, and troops can take it.",
        "crippled": "Crippled: it can do nothing, and is beyond repair.",
        "destroyed": "Destroyed.",
        "withdrawn": "Withdrawn: it stayed off the table.",
    }
    return [notes[health.condition], *([f"Taken from {ship.taken_from}."] if ship.taken_from else [])]
