"""What the players see of a ship and of the battle."""

from tablecam.games.starship_combat.action_budget import action_penalty, actions_left, moves_left, out_of_turn
from tablecam.games.starship_combat.codes import written
from tablecam.games.starship_combat.combat.damage import Health
from tablecam.games.starship_combat.orders import marker_names
from tablecam.games.starship_combat.outcome import share_kept, ships_destroyed, sides_fighting
from tablecam.games.starship_combat.ship import Ship, Weapon
from tablecam.games.starship_combat.state import Battle
from tablecam.rules.views import Card, Sheet, Stat, Status, Token, Track
from tablecam.rules.wording import counted


def token(state: Battle, ship: Ship) -> Token:
    health = state.health(ship)
    if health.condition != "fighting":
        return Token(badge=health.condition, is_out=True, on_map=health.condition != "destroyed")
    strength = f"×{ship.fighters_left}" if ship.fighters > 1 else str(health.hull_left)
    badge = " ".join([strength, *_marker_badges(ship)])
    return Token(badge=badge, to_do="act" if _has_yet_to_act(state, ship) else "")


def card(state: Battle, ship: Ship) -> Card:
    health = state.health(ship)
    tracks = [
        Track("Hull", health.hull_left, health.hull_full),
        Track("System", health.system_left, health.system_full),
    ]
    if ship.fighters > 1:
        tracks.insert(0, Track("Fighters", ship.fighters_left, ship.fighters))
    codes = {
        name: getattr(ship, name) for name in ("gunnery", "command", "tactics", "piloting", "maneuverability")
    }
    weapons = tuple(_weapon_row(ship, weapon) for weapon in ship.weapons)
    return Card(
        " · ".join(filter(None, [f"{ship.scale.capitalize()} scale", ship.commander])),
        stats=(
            *_round_stats(state, ship),
            Stat("Space", f"{ship.space:g} cm"),
            *(Stat(name.capitalize(), written(code)) for name, code in codes.items()),
        ),
        tracks=tuple(tracks),
        sheets=(Sheet("Weapons", ("Weapon", "Arc", "Control", "Damage", "Range"), weapons),)
        if weapons
        else (),
        notes=(*_fate(ship, health), *marker_names(ship.markers)),
    )


def status(state: Battle) -> Status:
    if state.result:
        return Status(state.result)
    if state.in_set_up:
        return Status("Build and place your fleets")
    is_decided = len(sides_fighting(state)) == 1
    reminders = ("No enemy can fight. Take any disabled ships, or end the battle.",) if is_decided else ()
    return Status(f"Round {state.turn.round} · {state.turn.side or 'anyone'} to act", reminders)


def standings(state: Battle) -> Sheet:
    rows = tuple(
        (
            side,
            str(sum(state.can_act(ship) for ship in state.units_of(side))),
            str(len(ships_destroyed(state, side))),
            str(sum(bool(ship.taken_from) for ship in state.units_of(side))),
            f"{float(share_kept(state, side)):.0%}",
        )
        for side in state.all_sides
    )
    return Sheet("If the battle ended now", ("Side", "Fighting", "Destroyed", "Prizes", "Hull left"), rows)


def _has_yet_to_act(state: Battle, ship: Ship) -> bool:
    is_free = ship.at is not None and state.can_act(ship) and not out_of_turn(state, ship)
    return is_free and ship.this_round.actions < max(1, ship.this_round.declared)


def _marker_badges(ship: Ship) -> list[str]:
    markers = ship.markers
    badges = {
        "ion": markers.ionized,
        f"−{markers.maneuverability}D": markers.maneuverability,
        f"−{markers.moves}mv": markers.moves,
    }
    return [badge for badge, count in badges.items() if count]


def _round_stats(state: Battle, ship: Ship) -> list[Stat]:
    record = ship.this_round
    if not (record.actions or record.declared):
        return []
    stats = [
        Stat("Actions", f"{record.actions} of {record.declared}" if record.declared else str(record.actions)),
        Stat("Moves left", str(moves_left(state, ship))),
    ]
    if actions_left(state, ship) != 0 and (dice_lost := -action_penalty(state, ship).count):
        stats.append(Stat("Next roll", f"−{dice_lost}D", "warn"))
    return stats


def _weapon_row(ship: Ship, weapon: Weapon) -> tuple[str, ...]:
    return (
        f"{ship.gunners(weapon)} × {weapon.kind}",
        weapon.arc,
        written(weapon.fire_control),
        written(weapon.damage) + (" ion" if weapon.is_ion else ""),
        "/".join(f"{limit:g}" for limit in weapon.range.limits),
    )


def _fate(ship: Ship, health: Health) -> list[str]:
    notes = {
        "fighting": f"Crippled at {counted(health.crippled_at, 'hull point')}.",
        "disabled": "Disabled: it can do nothing, and troops can take it.",
        "crippled": "Crippled: it can do nothing, and is beyond repair.",
        "destroyed": "Destroyed.",
    }
    return [notes[health.condition], *([f"Taken from {ship.taken_from}."] if ship.taken_from else [])]
