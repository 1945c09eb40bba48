"""Which missiles can be launched at a target, and the attack that they should make."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import shapely

from tablecam.games.deep_space import building, tables
from tablecam.games.deep_space.combat import accuracy, guns, ranging
from tablecam.games.deep_space.combat.accuracy import Bonus
from tablecam.games.deep_space.combat.guns import Order, Shot
from tablecam.games.deep_space.combat.volley import MAX_VOLLEY, Battery, Volley
from tablecam.games.deep_space.craft import Craft, Weapon
from tablecam.games.deep_space.missiles import flight, guidance
from tablecam.games.deep_space.missiles.guidance import Forecast
from tablecam.games.deep_space.rulebook import Rule
from tablecam.games.deep_space.state import Battle
from tablecam.geometry import hulls
from tablecam.geometry.plane import Point, bearing_deg
from tablecam.rules.legality import Objection

_MICROSCALE_CHAINGUN = -2


@dataclass(frozen=True)
class Salvo:
    """A launch, worked out."""

    shot: Shot
    missile: Craft
    stores: Battery
    forecast: Forecast | None = None
    """`None` in microscale, where it strikes at once."""
    takes_sensors: bool = False


def usual_order(kind: str) -> Order:
    """Rockets go all at once, and other missiles singly, unless the player changes that."""
    return Order(kind, count=None if kind == "rocket" else 1)


def missile_kinds(craft: Craft) -> list[str]:
    """What it could launch at a target."""
    kinds = (weapon.kind for weapon in craft.weapons if weapon.kind in tables.MISSILES)
    return [kind for kind in dict.fromkeys(kinds) if kind != "mine"]


def stocked_rows(state: Battle, ship: Craft, order: Order) -> tuple[int, ...]:
    """The rows that have such missiles left, those on hardpoints first."""
    stores = {row: store for row, store in enumerate(ship.weapons) if store.kind == order.weapon}
    wanted = (row for row, store in stores.items() if order.mount in (None, store.mount))
    stocked = (row for row in wanted if state.ready(ship, stores[row]))
    return tuple(sorted(stocked, key=lambda row: stores[row].mount == "hold"))


def launch_arcs(ship: Craft, store: Weapon) -> list[tuple[float, float]]:
    """Each way out of the ship: its middle in degrees off the bow, and its half angle."""
    half_deg = tables.LAUNCH_ARC_DEG if tables.MISSILES[store.kind].is_guided else tables.FIXED_ARC_DEG
    exits = building.launchers_for(ship, store.kind) if store.mount == "hold" else [store]
    return [(tables.FACING_DEG[way.facing], 180 if ship.is_station else half_deg) for way in exits]


def bearing_rows(state: Battle, ship: Craft, target: Craft, order: Order) -> list[int]:
    """The stocked rows that have a way out of the ship towards the target."""

    def bears(store: Weapon) -> bool:
        arcs = launch_arcs(ship, store)
        return any(ranging.bears(state, ship, target, half, middle) for middle, half in arcs)

    return [row for row in stocked_rows(state, ship, order) if bears(ship.weapons[row])]


def released(state: Battle, ship: Craft, kind: str, count: int, towards: Point) -> Craft:
    """A missile with the ship's velocity, at the edge of its hull on the way to a point."""
    way_out = shapely.LineString([ship.position, towards]).intersection(state.outline(ship))
    at = min(hulls.vertices(way_out), key=partial(math.dist, towards), default=ship.position)
    shared = ship.model_dump(include={"side", "map", "heading", "course", "speed", "altitude"})
    name = state.free_name(kind.split("-")[-1].capitalize())
    return Craft.parse({"name": name, "kind": kind, "count": count, "at": at, "launcher": ship.id, **shared})


def launch_objections(state: Battle, ship: Craft, target: Craft, order: Order) -> Iterator[Objection]:
    """Why these missiles cannot go, whoever's turn it is."""
    warhead, stocked = tables.MISSILES[order.weapon], stocked_rows(state, ship, order)
    if state.microscale:
        gap = ranging.measure(state, ship, target)
        yield from gap.limit(warhead.fuel).objections()
        yield from gap.sight_objections()
    yield from guns.attack_objections(state, ship, target)
    ready = sum(state.ready(ship, ship.weapons[row]) for row in bearing_rows(state, ship, target, order))
    if not stocked:
        yield Objection("There are none left.", Rule.LAUNCH)
    elif not any(launch_arcs(ship, ship.weapons[row]) for row in stocked):
        yield Objection("They are in the hold, and no launcher can fire them.", Rule.LAUNCH)
    elif not ready:
        way = "45° off the direction of launch" if warhead.is_guided else "22.5° off the bow"
        yield Objection(f"{target.name} is more than {way}.", Rule.LAUNCH)
    elif (order.count or 0) > ready:
        yield Objection(f"Only {ready} of them can be launched at {target.name}.", Rule.LAUNCH)
    if order.at_component:
        yield Objection("Only guns can aim at a component.", Rule.COMPONENTS)


def prepare(state: Battle, ship: Craft, target: Craft, order: Order) -> Salvo:
    objections = tuple(launch_objections(state, ship, target, order))
    stores, gap = _stores(state, ship, target, order), ranging.measure_range(state, ship, target)
    missile = released(state, ship, order.weapon, stores.count, target.position)
    missile = missile.but(target=target.id, altitude=target.altitude)
    if state.microscale:
        missile = missile.but(at=gap.ends[1])
        volley = _instant_attack(state, ship, missile, target, order)
        return Salvo(Shot(volley, gap, objections), missile, stores)
    takes_sensors = order.use_sensors and accuracy.has_sensors_for(ship, target)
    carried = [*([accuracy.SENSORS] if takes_sensors else []), *_launch_bonuses(ship, order)]
    missile = missile.but(heading=_launch_heading(ship, missile, target))
    forecast = guidance.forecast(state, missile)
    volley = flight.foreseen_attack(state, forecast, target)
    shot = Shot(replace(volley, sighting=volley.sighting.plus(*carried)), gap, objections)
    missile = missile.but(aim=sum(bonus.value for bonus in carried))
    return Salvo(shot, missile, stores, forecast, takes_sensors)


def _stores(state: Battle, ship: Craft, target: Craft, order: Order) -> Battery:
    """The missiles to be used: those that bear, and then any other, for players who overrule."""
    bearing = bearing_rows(state, ship, target, order)
    ready = sum(state.ready(ship, ship.weapons[row]) for row in bearing)
    rows = tuple(dict.fromkeys([*bearing, *stocked_rows(state, ship, order)]))
    count = min(order.count or ready or 1, MAX_VOLLEY)
    return Battery(ship, count, tables.MISSILES[order.weapon].damage, rows=rows)


def _launch_heading(ship: Craft, missile: Craft, target: Craft) -> float:
    direct = bearing_deg(ship.position, target.position)
    if missile.warhead.is_guided:
        return direct
    return guidance.aimed_heading(missile.but(heading=direct) if ship.is_station else missile, target)


def _instant_attack(state: Battle, ship: Craft, missile: Craft, target: Craft, order: Order) -> Volley:
    bonuses = [*accuracy.jamming(state, target, against_missile=True), *_launch_bonuses(ship, order)]
    if not any(guns.crew_objections(target)) and (chainguns := guns.unfired(state, target, "chaingun")):
        penalty = _MICROSCALE_CHAINGUN * chainguns
        bonuses.append(Bonus(f"{chainguns} × unfired chaingun", penalty, Rule.MICROSCALE))
    sighting = accuracy.sighting(state, ship, target, use_sensors=order.use_sensors)
    return flight.salvo_volley(state, missile, target, sighting.plus(*bonuses))


def _launch_bonuses(ship: Craft, order: Order) -> Iterator[Bonus]:
    yield from accuracy.short_handed(ship)
    if order.weapon == "rocket" and (earlier := min(ship.this_turn.rockets_fired, MAX_VOLLEY)):
        yield Bonus("Rockets fired earlier this turn", -earlier, Rule.LAUNCH)
