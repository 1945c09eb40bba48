"""What being docked allows: who can reach whom, whose computer serves, and what a hold can take."""

import math

from tablecam.games.deep_space import building
from tablecam.games.deep_space.combat import ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.rulebook import Rule
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import sides, tables
from tablecam.rules.umpire import RefusedError, Umpire


def alongside(state: Battle, craft: Craft) -> list[Craft]:
    """The vessels that it is docked with, directly or through one host. The host comes first."""
    host = state.host_of(craft) or craft
    if host.destroyed or craft.destroyed:
        return []
    return [each for each in (host, *guests(state, host)) if each.id != craft.id and each.is_vessel]


def guests(state: Battle, host: Craft) -> list[Craft]:
    return [each for each in state.units if each.docked_to == host.id != each.id and not each.destroyed]


def gap(state: Battle, craft: Craft, other: Craft) -> float:
    """The range between two craft. One that is docked is where its host is."""
    first, second = (state.host_of(each) or each for each in (craft, other))
    if first.at is None or second.at is None or first.map != second.map:
        return math.inf
    return ranging.range_between(state, first, second)


def airlocks(station: Craft) -> int:
    if station.kind == "mining-platform":
        return tables.PLATFORM_AIRLOCKS
    return station.station_class + tables.DOCK_AIRLOCKS_OVER_CLASS


def has_bar(craft: Craft) -> bool:
    return craft.kind == "spacedock" and craft.station_class >= tables.BAR_FROM_CLASS and not craft.is_wrecked


def carries_computer(craft: Craft) -> bool:
    return craft.is_vessel and not craft.is_fighter


def has_computer(craft: Craft) -> bool:
    return carries_computer(craft) and not craft.aboard.computer_lost and not craft.destroyed


def room(craft: Craft) -> int:
    """Free cargo space, in studs."""
    return max(0, craft.hull.cargo - building.cargo_used(craft))


def own_vessel(state: Battle, unit_id: str) -> Craft:
    """A vessel whose side may do business with it."""
    craft = vessel(state, unit_id)
    if craft.aboard.lent:
        raise RefusedError(f"{craft.name} is an NPC, handed over only for its defence.")
    return craft


def vessel(state: Battle, unit_id: str) -> Craft:
    craft = state.unit(unit_id)
    if not craft.is_vessel or craft.destroyed:
        raise RefusedError(
            f"{craft.name} is {'destroyed' if craft.destroyed else 'not a ship or a station'}."
        )
    return craft


def require_docked(state: Battle, craft: Craft, other: Craft, umpire: Umpire) -> None:
    if craft.id == other.id:
        raise RefusedError(f"Choose a vessel other than {craft.name}.")
    is_docked = any(each.id == other.id for each in alongside(state, craft))
    umpire.require(is_docked, f"{craft.name} is not docked with {other.name}.", "Trade")


def require_business(state: Battle, craft: Craft, port: Craft, umpire: Umpire) -> None:
    """A station may be its own customer."""
    if craft.id != port.id:
        require_docked(state, craft, port, umpire)
    umpire.require(not port.is_wrecked, f"{port.name} is a wreck, and does no business.", "Trade")
    require_welcome(craft, port, umpire)


def require_welcome(craft: Craft, port: Craft, umpire: Umpire) -> None:
    is_welcome = craft.side not in port.aboard.barred
    umpire.require(is_welcome, f"{craft.side} has made trouble, and {port.name} is closed to it.", "NPCs")


def require_computers(state: Battle, craft: Craft, other: Craft, umpire: Umpire) -> None:
    """Money changes hands only if each party has a computer on a vessel that is docked here."""
    if sides.owner(state, craft) == sides.owner(state, other):
        return
    require_computer(state, craft, umpire)
    require_computer(state, other, umpire)


def require_computer(state: Battle, craft: Craft, umpire: Umpire) -> None:
    side, here = sides.owner(state, craft), [craft, *alongside(state, craft)]
    is_online = any(has_computer(each) and sides.owner(state, each) == side for each in here)
    umpire.require(is_online, f"{craft.name} has no computer to pay or be paid through.", "Computers")


def require_airlocks(state: Battle, station: Craft, umpire: Umpire) -> None:
    """Checked once the newcomer is docked."""
    fits = len(guests(state, station)) <= airlocks(station)
    umpire.require(fits, f"Every airlock of {station.name} is taken.", "Airlocks")


def require_turn(state: Battle, side: str, umpire: Umpire) -> None:
    is_playing = not (state.in_set_up or state.result) and state.turn.side == side
    umpire.require(is_playing, f"It is not {side}'s turn.", Rule.TURN)


def require_room(craft: Craft, studs: int, umpire: Umpire) -> None:
    umpire.require(studs <= room(craft), f"{craft.name} has no room for that much in its hold.", "Cargo")
