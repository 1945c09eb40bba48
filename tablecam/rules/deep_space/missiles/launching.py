"""Launching missiles, dropping mines and sending loaded drones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pydantic import Field

from tablecam.errors import InputError
from tablecam.geometry.plane import bearing_deg
from tablecam.rules.action import Action
from tablecam.rules.deep_space import building, tables
from tablecam.rules.deep_space.combat import accuracy, firing, guns, ranging
from tablecam.rules.deep_space.combat.accuracy import Bonus
from tablecam.rules.deep_space.combat.guns import Order, Shot
from tablecam.rules.deep_space.combat.volley import MAX_VOLLEY, Battery
from tablecam.rules.deep_space.craft import Craft, Weapon
from tablecam.rules.deep_space.missiles import flight, fuses, guidance
from tablecam.rules.deep_space.missiles.guidance import Forecast
from tablecam.rules.deep_space.movement.plans import why_adrift
from tablecam.rules.deep_space.result import with_result
from tablecam.rules.deep_space.rulebook import Breach, Rule, enforce
from tablecam.rules.deep_space.state import Battle
from tablecam.rules.deep_space.tables import MissileKind
from tablecam.rules.deep_space.timing import out_of_turn
from tablecam.rules.state import MAX_DISTANCE, MAX_UNITS, Name
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Measurement

_MICROSCALE_CHAINGUN = -2


@dataclass(frozen=True)
class Salvo:
    """A launch, worked out: the attack that it should make, and how it gets there."""

    shot: Shot
    missile: Craft
    stores: Battery
    sensors_used: tuple[str, ...]
    forecast: Forecast | None
    """`None` in microscale, where it strikes at once."""


class Launch(Action[Battle]):
    unit: Name
    target: Name
    weapon: MissileKind
    count: int = Field(1, ge=1, le=MAX_VOLLEY, title="How many")
    use_sensors: bool = Field(True, title="Use sensors on this target")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship, target = state.unit(self.unit), state.unit(self.target)
        if self.weapon == "mine":
            raise InputError("A mine is dropped, not launched at a target. Use Drop a mine.")
        _need_stock(state, ship, self.weapon, self.count)
        enforce(umpire, *out_of_turn(state, ship))
        order = Order(self.weapon, count=self.count, use_sensors=self.use_sensors)
        salvo = prepare(state, ship, target, order, ranging.measure(state, ship, target))
        firing.check(state, salvo.shot, umpire)
        state = firing.spend(state, [salvo.stores])
        rockets = ship.this_turn.rockets_fired + self.count * (self.weapon == "rocket")
        state = state.with_units(state.unit(ship.id).noting(rockets_fired=rockets))
        if salvo.forecast:
            umpire.say(
                f"{ship.name} launches {self.count} × {salvo.shot.volley.title.lower()} at {target.name}."
            )
            focused = (state.unit(sensing).noting(sensor_target=target.id) for sensing in salvo.sensors_used)
            state = state.with_units(*focused, salvo.missile)
        else:
            state = flight.detonate(state, salvo.missile, salvo.shot.volley, umpire)
        return with_result(firing.draw_return_fire(state, ship, umpire), umpire)


class DropMine(Action[Battle]):
    unit: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        _need_stock(state, ship, "mine", 1)
        enforce(umpire, *out_of_turn(state, ship), *guns.unfit_to_fire(ship))
        umpire.require(state.is_in_space(ship), f"{ship.name} is not out in space.", Rule.MINES)
        stocked = _stocked_rows(state, ship, Order("mine"))
        rows = [row for row in stocked if any(_facings(ship, ship.weapons[row]))]
        umpire.require(rows, "A mine in the hold needs a large launcher.", Rule.LAUNCH)
        mine = _released(state, ship, "mine", 1)
        # It has shared the ship's move so far, and has only the rest of it to make.
        mine = mine.noting(moved=ship.this_turn.flown > 0)
        umpire.say(f"{ship.name} drops {mine.name}.")
        return firing.spend(
            state, [Battery(ship, 1, mine.warhead.damage, rows=tuple(rows or stocked))]
        ).with_units(mine)


class SendDrone(Action[Battle]):
    """Hand a loaded drone to the program, to be flown into a target. With no target, take it back."""

    unit: Name
    target: Name = ""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        drone = state.unit(self.unit)
        if drone.kind != "drone":
            raise RefusedError(f"{drone.name} is not a drone.")
        enforce(umpire, *out_of_turn(state, drone))
        has_flown = drone.this_turn.moved or drone.this_turn.start_speed is not None
        if not self.target:
            umpire.say(f"{drone.name} is called back.")
            return state.with_units(drone.but(target=""))
        target = state.unit(self.target)
        enforce(umpire, *guns.obstacles_to(state, drone, target))
        umpire.require(not why_adrift(drone), why_adrift(drone), Rule.DRIFT)
        umpire.require(flight.payload(state, drone), f"{drone.name} carries no missiles.", Rule.DRONES)
        umpire.say(f"{drone.name} is sent at {target.name}.")
        return state.with_units(drone.but(target=target.id).noting(moved=has_flown))


def missile_kinds(craft: Craft) -> list[str]:
    """What it could launch at a target."""
    kinds = (weapon.kind for weapon in craft.weapons if weapon.kind in tables.MISSILES)
    return [kind for kind in dict.fromkeys(kinds) if kind != "mine"]


def prepare(state: Battle, ship: Craft, target: Craft, order: Order, measurement: Measurement) -> Salvo:
    warhead = tables.MISSILES[order.weapon]
    stocked = _stocked_rows(state, ship, order)
    fed = [row for row in stocked if any(_facings(ship, ship.weapons[row]))]
    bearing = [row for row in fed if _bears(state, ship, ship.weapons[row], target)]
    ready = sum(state.ready(ship, ship.weapons[row]) for row in bearing)
    count = min(order.count or ready or 1, MAX_VOLLEY)
    breaches = list(guns.obstacles_to(state, ship, target))
    if order.at_component:
        breaches.append(Breach("Only guns can aim at a component.", Rule.COMPONENTS))
    if not stocked:
        breaches.append(Breach("There are none left.", Rule.LAUNCH))
    elif not fed:
        breaches.append(Breach("They are in the hold, and no launcher can fire them.", Rule.LAUNCH))
    elif not bearing:
        way = "45° off the direction of launch" if warhead.is_guided else "22.5° off the bow"
        breaches.append(Breach(f"{target.name} is more than {way}.", Rule.LAUNCH))
    elif count > ready:
        breaches.append(Breach(f"Only {ready} of them can be launched at {target.name}.", Rule.LAUNCH))
    rows = tuple(dict.fromkeys([*bearing, *stocked]))
    stores = Battery(ship, count, warhead.damage, rows=rows)
    missile = _released(state, ship, order.weapon, count).but(target=target.id, altitude=target.altitude)
    launch = _at_once if state.microscale else _in_flight
    return launch(state, missile, target, order, stores, measurement, breaches)


def _in_flight(
    state: Battle,
    missile: Craft,
    target: Craft,
    order: Order,
    stores: Battery,
    measurement: Measurement,
    breaches: list[Breach],
) -> Salvo:
    ship = stores.shooter
    sensing = (ship.id,) if order.use_sensors and accuracy.has_sensors_for(ship, target) else ()
    direct = bearing_deg(ship.position, target.position)
    missile = missile.but(heading=direct) if missile.warhead.is_guided or ship.is_station else missile
    if not missile.warhead.is_guided:
        missile = missile.but(heading=guidance.aimed_heading(missile, target))
    missile = missile.but(aim=len(sensing) + sum(bonus.value for bonus in _launch_bonuses(ship, order)))
    forecast = guidance.forecast(state, missile)
    volley = flight.foreseen_attack(state, forecast, target)
    return Salvo(Shot(volley, measurement, MAX_DISTANCE, tuple(breaches)), missile, stores, sensing, forecast)


def _at_once(
    state: Battle,
    missile: Craft,
    target: Craft,
    order: Order,
    stores: Battery,
    measurement: Measurement,
    breaches: list[Breach],
) -> Salvo:
    ship = stores.shooter
    sighting = accuracy.sighting(state, ship, target, use_sensors=order.use_sensors)
    bonuses = [
        *sighting.bonuses,
        *accuracy.jamming(state, target, against_missile=True),
        *_launch_bonuses(ship, order),
    ]
    if not any(guns.unfit_to_fire(target)) and (chainguns := guns.unfired(state, target, "chaingun")):
        bonuses.append(
            Bonus(f"{chainguns} × unfired chaingun", _MICROSCALE_CHAINGUN * chainguns, Rule.MICROSCALE)
        )
    missile = missile.but(at=measurement.ends[1])
    is_armed = fuses.is_clear_of_launcher(state, missile)
    volley = flight.salvo_volley(
        missile, stores.count, target, replace(sighting, bonuses=tuple(bonuses)), is_armed=is_armed
    )
    shot = Shot(volley, measurement, missile.warhead.fuel, (*breaches, *guns.blocked(measurement)))
    return Salvo(shot, missile, stores, (), None)


def _launch_bonuses(ship: Craft, order: Order) -> Iterator[Bonus]:
    yield from accuracy.short_handed(ship)
    if order.weapon == "rocket" and (earlier := min(ship.this_turn.rockets_fired, MAX_VOLLEY)):
        yield Bonus("Rockets fired earlier this turn", -earlier, Rule.LAUNCH)


def _need_stock(state: Battle, ship: Craft, kind: str, count: int) -> None:
    if (left := guns.unfired(state, ship, kind)) < count:
        raise RefusedError(f"{ship.name} has {left} × {tables.MISSILES[kind].title.lower()} left.")
    if len(state.units) >= MAX_UNITS:
        raise RefusedError(f"A game holds at most {MAX_UNITS} units. Remove some first.")


def _stocked_rows(state: Battle, ship: Craft, order: Order) -> list[int]:
    """The rows that have such missiles left, those on hardpoints first."""
    rows = [
        row for row, w in enumerate(ship.weapons) if w.kind == order.weapon and order.mount in (None, w.mount)
    ]
    stocked = (row for row in rows if state.ready(ship, ship.weapons[row]))
    return sorted(stocked, key=lambda row: ship.weapons[row].mount == "hold")


def _facings(ship: Craft, store: Weapon) -> list[str]:
    """The directions in which these missiles can leave the ship."""
    return [
        w.facing for w in (building.launchers_for(ship, store.kind) if store.mount == "hold" else [store])
    ]


def launch_arcs(ship: Craft, store: Weapon) -> list[tuple[float, float]]:
    """Each arc's middle, in degrees off the bow, and its half angle. A station launches all round."""
    half_deg = tables.LAUNCH_ARC_DEG if tables.MISSILES[store.kind].is_guided else tables.FIXED_ARC_DEG
    return [
        (tables.FACING_DEG[facing], 180 if ship.is_station else half_deg) for facing in _facings(ship, store)
    ]


def _bears(state: Battle, ship: Craft, store: Weapon, target: Craft) -> bool:
    return any(ranging.bears(state, ship, target, half, middle) for middle, half in launch_arcs(ship, store))


def _released(state: Battle, ship: Craft, kind: str, count: int) -> Craft:
    """A missile at the ship's centre, with the ship's velocity."""
    name = state.free_name(tables.MISSILES[kind].title)
    shared = {
        field: getattr(ship, field) for field in ("side", "map", "heading", "course", "speed", "altitude")
    }
    return Craft.parse(
        {"name": name, "kind": kind, "count": count, "at": ship.position, "launcher": ship.id, **shared}
    )
