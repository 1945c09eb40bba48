"""Launching missiles, dropping mines and sending drones: which can go, and the attack that they make."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import shapely
from pydantic import Field

from tablecam.games.deep_space import building, tables
from tablecam.games.deep_space.combat import accuracy, firing, guns, ranging
from tablecam.games.deep_space.combat.guns import Order, Shot
from tablecam.games.deep_space.combat.volley import MAX_VOLLEY, Battery, Volley
from tablecam.games.deep_space.craft import Craft, Weapon
from tablecam.games.deep_space.missiles import flight, guidance
from tablecam.games.deep_space.missiles.guidance import Forecast
from tablecam.games.deep_space.movement.plans import why_adrift
from tablecam.games.deep_space.state import Battle, out_of_turn
from tablecam.games.deep_space.tables import MissileKind, Rule
from tablecam.geometry import hulls
from tablecam.geometry.plane import Point, bearing_deg
from tablecam.rules.action import TargetAction, UnitAction
from tablecam.rules.caching import once_per_state
from tablecam.rules.dice import Bonus
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import MAX_UNITS, Name
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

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


@once_per_state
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


class Launch(TargetAction[Battle, Craft]):
    weapon: MissileKind
    count: int = Field(1, ge=1, le=MAX_VOLLEY, title="How many")
    use_sensors: bool = Field(True, title="Use sensors on this target")

    def objections_for(self, state: Battle, ship: Craft, target: Craft) -> Iterator[Objection]:
        if self.weapon == "mine":
            yield impossible("A mine is dropped, not launched at a target. Use Drop a mine.")
        yield from _stock_objections(state, ship, self.weapon, self.count)
        yield from out_of_turn(state, ship.side)
        yield from launch_objections(state, ship, target, self._order)

    def apply_to(self, state: Battle, ship: Craft, target: Craft, umpire: Umpire) -> Battle:
        salvo = prepare(state, ship, target, self._order)
        rockets = ship.this_turn.rockets_fired + (self.count if self.weapon == "rocket" else 0)
        sensed = target.id if salvo.takes_sensors else ship.this_turn.sensor_target
        noted = ship.noting(rockets_fired=rockets, sensor_target=sensed)
        state = firing.spend(state.with_units(noted), [salvo.stores])
        if salvo.forecast:
            umpire.say(f"{ship.name} launches {salvo.shot.volley.weapons} at {target.name}.")
            umpire.say(f"{salvo.missile.name} flies when the turn ends.")
            state = state.with_units(salvo.missile)
        else:
            firing.record_attack(state, ship, salvo.shot.volley, "launches", umpire)
            state = flight.detonate(state, salvo.missile, salvo.shot.volley, umpire)
        return firing.draw_return_fire(state, ship, target, umpire)

    @property
    def _order(self) -> Order:
        return Order(self.weapon, count=self.count, use_sensors=self.use_sensors)


class DropMine(UnitAction[Battle, Craft]):
    def objections_for(self, state: Battle, ship: Craft) -> Iterator[Objection]:
        yield from _stock_objections(state, ship, "mine", 1)
        yield from out_of_turn(state, ship.side)
        yield from guns.crew_objections(ship)
        yield from ranging.absence_objections(state, ship)
        if not launch_arcs(ship, ship.weapons[stocked_rows(state, ship, Order("mine"))[0]]):
            yield Objection("A mine in the hold needs a large launcher.", Rule.LAUNCH)

    def apply_to(self, state: Battle, ship: Craft, umpire: Umpire) -> Battle:
        astern = ship.pose.to_world((-ranging.reach(state, ship) - 1, 0))
        # Dropped under way, it has had its move for this turn aboard the ship.
        mine = released(state, ship, "mine", 1, astern).noting(moved=ship.this_turn.flown > 0)
        umpire.say(f"{ship.name} drops {mine.name}.")
        stores = Battery(ship, 1, mine.warhead.damage, rows=stocked_rows(state, ship, Order("mine")))
        return firing.spend(state, [stores]).with_units(mine)


class SendDrone(UnitAction[Battle, Craft]):
    """Hand a loaded drone to the program, to be flown into a target. With no target, take it back."""

    target: Name = ""

    def objections_for(self, state: Battle, drone: Craft) -> Iterator[Objection]:
        if drone.kind != "drone":
            yield impossible(f"{drone.name} is not a drone.")
        yield from out_of_turn(state, drone.side)
        if not self.target:
            return
        yield from guns.attack_objections(state, drone, state.unit(self.target))
        if reason := why_adrift(drone):
            yield Objection(reason, Rule.DRIFT)
        if not flight.payload(state, drone):
            yield Objection(f"{drone.name} carries no missiles.", Rule.DRONES)

    def apply_to(self, state: Battle, drone: Craft, umpire: Umpire) -> Battle:
        if not self.target:
            umpire.say(f"{drone.name} is called back.")
            return state.with_units(drone.but(target=""))
        target = state.unit(self.target)
        umpire.say(f"{drone.name} is sent at {target.name}.")
        has_flown = drone.this_turn.moved or drone.this_turn.start_speed is not None
        return state.with_units(drone.but(target=target.id).noting(moved=has_flown))


def _stock_objections(state: Battle, ship: Craft, kind: str, count: int) -> Iterator[Objection]:
    if (left := guns.unfired(state, ship, kind)) < count:
        yield impossible(f"{ship.name} has {counted(left, tables.MISSILES[kind].title.lower())} left.")
    if len(state.units) >= MAX_UNITS:
        yield impossible(f"A game holds at most {MAX_UNITS} units. Remove some first.")
