"""Production: platforms mine ore, and spacedocks save up the capacity to turn it into things."""

import math
from collections.abc import Iterator

import shapely
from shapely import Geometry

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import MAX_AMOUNT
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import ports, sides, tables
from tablecam.games.deep_space_campaign.ledger import Ledger
from tablecam.rules.legality import Objection, impossible, within
from tablecam.rules.umpire import Umpire


def production(station: Craft) -> int:
    """Ore mined, or ore that can be worked, in one turn."""
    if station.is_wrecked or station.crew_missing >= station.hull.crew:
        return 0
    short_handed = tables.PRODUCTION_PER_MISSING_CREWMAN * station.crew_missing
    drunk = tables.PRODUCTION_PER_CRATE * math.ceil(station.aboard.bottles / tables.BOTTLES_PER_CRATE)
    return max(0, station.hull.production - short_handed - drunk)


def free_asteroid(state: Battle, platform: Craft) -> str:
    """The asteroid that it mines already, or else the nearest in reach that no other platform holds."""
    others = [each for each in sides.vessels(state) if each.id != platform.id]
    held = {o.aboard.asteroid for o in others if o.aboard.asteroid in _asteroids_in_reach(state, o)}
    gaps = {name: gap for name, gap in _asteroids_in_reach(state, platform).items() if name not in held}
    if platform.aboard.asteroid in gaps:
        return platform.aboard.asteroid
    return min(gaps, key=gaps.__getitem__, default="")


def why_idle(state: Battle, station: Craft) -> str:
    """Why a platform mines nothing, or "" if it mines."""
    if station.at is None:
        return "it is not deployed"
    if state.campaign.role_playing and not free_asteroid(state, station):
        return f"it is not at rest within {tables.ASTEROID_REACH} in of a free asteroid"
    return "" if ports.room(station) else "its hold is full"


def produce(state: Battle, station_id: str, umpire: Umpire) -> Battle:
    """One turn's work."""
    station = state.unit(station_id)
    if station.kind == "spacedock":
        saved = min(MAX_AMOUNT, station.aboard.saved_production + production(station))
        return sides.with_aboard(state, station.id, saved_production=saved)
    state = sides.with_aboard(state, station.id, asteroid=free_asteroid(state, station))
    mined = 0 if why_idle(state, station) else min(production(station), ports.room(station))
    return Ledger(umpire, "mining").stow(state, station.id, "ore", mined)


def production_objections(dock: Craft, ore: int) -> Iterator[Objection]:
    """Why it cannot work this much ore now."""
    if ore and dock.kind != "spacedock":
        yield impossible(f"{dock.name} cannot make anything. Only a spacedock can.")
    if dock.aboard.cargo.ore < ore:
        yield impossible(f"That takes {ore} ore, which {dock.name} does not have.")
    if dock.aboard.saved_production < ore:
        yield Objection(f"{dock.name} has yet to save up the production for that.", "Production")


def work_ore(state: Battle, dock_id: str, ore: int, ledger: Ledger) -> Battle:
    """Use up a spacedock's ore, and as much of its saved production."""
    saved = max(0, state.unit(dock_id).aboard.saved_production - ore)
    return ledger.stow(sides.with_aboard(state, dock_id, saved_production=saved), dock_id, "ore", -ore)


def _asteroids_in_reach(state: Battle, platform: Craft) -> dict[str, float]:
    if platform.kind != "mining-platform" or platform.at is None or platform.speed:
        return {}
    drawn = (area for area in state.terrain if area.kind == "asteroid" and area.map == platform.map)
    rocks: dict[str, Geometry] = {area.id: area.shape for area in drawn}
    rocks |= {each.id: state.hull(each) for each in state.in_space(platform.map) if each.kind == "asteroid"}
    gaps = {name: float(shapely.distance(rock, state.hull(platform))) for name, rock in rocks.items()}
    return {name: gap for name, gap in gaps.items() if within(gap, 0, tables.ASTEROID_REACH) == "yes"}
