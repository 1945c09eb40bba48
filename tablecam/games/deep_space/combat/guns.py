"""Which guns can fire at a target, and the volley that they make."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import accuracy, ranging
from tablecam.games.deep_space.combat.accuracy import Bonus
from tablecam.games.deep_space.combat.volley import MAX_VOLLEY, Battery, Volley
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.rulebook import Breach, Rule
from tablecam.games.deep_space.state import Battle
from tablecam.geometry.hulls import EPSILON
from tablecam.rules.dice import Dice
from tablecam.rules.verdicts import Measurement, Verdict


@dataclass(frozen=True)
class Order:
    """What a player asks of one kind of weapon."""

    weapon: str
    mount: str | None = None
    count: int | None = None
    """`None` is every one that can."""
    at_component: bool = False
    use_sensors: bool = True


@dataclass(frozen=True)
class Shot:
    """A volley, with what stands against it. The volley is there even so, for players who overrule."""

    volley: Volley
    measurement: Measurement
    reach: float
    breaches: tuple[Breach, ...]
    """All but the range, which a tape or a roll-off may have to settle."""

    def barred_by(self, *breaches: Breach) -> Self:
        return replace(self, breaches=(*self.breaches, *breaches))

    def range_breaches(self, distance: float) -> Iterator[Breach]:
        if distance > self.reach + EPSILON:
            yield Breach(f"Out of range: {distance:.1f} in, and it reaches {self.reach:g}.", Rule.RANGE)

    @property
    def verdict(self) -> Verdict:
        distance, error = self.measurement.range, self.measurement.error
        is_close = abs(distance - self.reach) < error
        if breach := next(iter([*(() if is_close else self.range_breaches(distance)), *self.breaches]), None):
            return breach.verdict
        if is_close:
            return Verdict(
                "close", f"{distance:.2f} ± {error:.2f} in, and it reaches {self.reach:g}.", Rule.RANGE.value
            )
        return Verdict("yes", rule=Rule.TO_HIT.value)


def gun_kinds(craft: Craft) -> list[str]:
    return list(dict.fromkeys(weapon.kind for weapon in craft.weapons if weapon.kind in tables.GUNS))


def unfired(state: Battle, craft: Craft, kind: str) -> int:
    return sum(state.ready(craft, weapon) for weapon in craft.weapons if weapon.kind == kind)


def main_gun_kinds(craft: Craft) -> list[str]:
    """Those that are meant for ships. Chainguns are kept for missiles."""
    return [kind for kind in gun_kinds(craft) if kind != "chaingun"]


def has_main_guns_ready(state: Battle, craft: Craft) -> bool:
    return any(unfired(state, craft, kind) for kind in main_gun_kinds(craft))


def reloaded(craft: Craft) -> Craft:
    """With every gun ready again, as at the start of a round."""
    return craft.but(weapons=tuple(w.but(used=0) if w.kind in tables.GUNS else w for w in craft.weapons))


def unfit_to_fire(craft: Craft) -> Iterator[Breach]:
    needs = craft.hull.crew
    if craft.is_wrecked:
        yield Breach(f"{craft.name} is a wreck.", Rule.DAMAGE)
    elif needs and craft.crew_missing == needs:
        yield Breach(f"{craft.name} has nobody at its weapons.", Rule.CREW)
    elif craft.is_military and needs > 1 and craft.crew_aboard == 1:
        yield Breach(f"One crewman can fly {craft.name}, but cannot fire its weapons.", Rule.CREW)


def obstacles_to(state: Battle, attacker: Craft, target: Craft) -> Iterator[Breach]:
    """What stands against any attack between these two."""
    yield from ranging.absences(state, attacker, target)
    yield from unfit_to_fire(attacker)
    if target.kind == "asteroid":
        yield Breach("Nothing harms an asteroid.", Rule.DAMAGE)


def blocked(measurement: Measurement) -> Iterator[Breach]:
    if measurement.sight and not measurement.sight.allows:
        yield Breach(measurement.sight.reason, Rule.SIGHT)


def aim(state: Battle, attacker: Craft, target: Craft, order: Order, measurement: Measurement) -> Shot:
    """The attacker must carry the guns that the order names."""
    breaches = [*obstacles_to(state, attacker, target), *blocked(measurement)]
    if order.at_component and (target.is_wrecked or not target.is_vessel):
        breaches.append(Breach(f"{target.name} has no component to aim at.", Rule.COMPONENTS))
    carried = _batteries(state, attacker, order)
    ready = [battery for battery in carried if battery.count]
    bearing = bearing_batteries(state, attacker, target, order)
    available = sum(battery.count for battery in bearing)
    if not ready:
        is_spent = any(attacker.weapons[row].used for battery in carried for row in battery.rows)
        spent, lost = "They have all fired this round.", "They have all been shot away."
        breaches.append(Breach(spent, Rule.TURN) if is_spent else Breach(lost, Rule.COMPONENTS))
    elif not bearing:
        breaches.append(Breach(f"{target.name} is more than 22.5° off the bow.", Rule.FIXED))
    elif (order.count or 0) > available:
        breaches.append(Breach(f"Only {available} of them can fire at {target.name}.", Rule.TO_HIT))
    every_gun = [replace(b, count=sum(attacker.weapons[row].count for row in b.rows)) for b in carried]
    batteries = _first(order.count or MAX_VOLLEY, bearing or ready or every_gun)
    volley = volley_of(state, attacker, target, order, batteries)
    return Shot(volley, measurement, tables.GUNS[order.weapon].range, tuple(breaches))


def bearing_batteries(state: Battle, craft: Craft, target: Craft, order: Order) -> tuple[Battery, ...]:
    """The guns that have yet to fire and that bear, whatever the range."""
    return _first(MAX_VOLLEY, (b for b in _batteries(state, craft, order) if _bears(state, b, target)))


def joint_volleys(
    state: Battle, leader: Craft, target: Craft, *, use_sensors: bool = True
) -> dict[str, Volley]:
    """The squadron's combined attacks, for each kind of gun that the leader and another ship can bring."""
    ships = [ship for ship in accuracy.squadron_of(state, leader) if not ship.this_turn.tried_joint_fire]
    if len(ships) < 2 or ships[0].id != leader.id:
        return {}
    measured = [(ship, ranging.measure(state, ship, target)) for ship in ships]
    able = [
        (ship, m.range) for ship, m in measured if not any([*obstacles_to(state, ship, target), *blocked(m)])
    ]
    volleys = {}
    for kind in gun_kinds(leader):
        order = Order(kind, use_sensors=use_sensors)
        in_range = (ship for ship, distance in able if distance <= tables.GUNS[kind].range + EPSILON)
        batteries = tuple(b for ship in in_range for b in bearing_batteries(state, ship, target, order))
        if batteries and batteries[0].shooter.id == leader.id != batteries[-1].shooter.id:
            volleys[kind] = replace(volley_of(state, leader, target, order, batteries), is_joint=True)
    return volleys


def volley_of(
    state: Battle, attacker: Craft, target: Craft, order: Order, batteries: tuple[Battery, ...]
) -> Volley:
    gun = tables.GUNS[order.weapon]
    sighting = accuracy.sighting(state, attacker, target, use_sensors=order.use_sensors)
    sighting = sighting.plus(*accuracy.jamming(state, target))
    return Volley(gun.title, target, gun.accuracy, batteries, sighting, order.at_component)


def damage_of(craft: Craft, kind: str, mount: str) -> Dice:
    dice = tables.GUNS[kind].damage
    longer_barrel = max(0, craft.hull.size_class) if mount == "fixed" and dice.count else 0
    return dice.plus(craft.pilot_bonus, dice=longer_barrel)


def crew_bonuses(craft: Craft) -> list[Bonus]:
    """The modifiers that stay a ship's own, even in a squadron."""
    pilot = [Bonus("Fighter pilot", craft.pilot_bonus, Rule.CREW)] if craft.pilot_bonus else []
    return [*accuracy.short_handed(craft), *pilot]


def _batteries(state: Battle, craft: Craft, order: Order) -> list[Battery]:
    """The guns that have yet to fire, one battery for each mount, the harder-hitting first."""
    bonus = sum(bonus.value for bonus in crew_bonuses(craft))
    batteries = []
    for mount in ("fixed", "turret", "hold"):
        rows = tuple(
            row for row, gun in enumerate(craft.weapons) if (gun.kind, gun.mount) == (order.weapon, mount)
        )
        if rows and order.mount in (None, mount):
            count = sum(state.ready(craft, craft.weapons[row]) for row in rows)
            batteries.append(Battery(craft, count, damage_of(craft, order.weapon, mount), bonus, rows))
    return batteries


def _bears(state: Battle, battery: Battery, target: Craft) -> bool:
    mount = battery.shooter.weapons[battery.rows[0]].mount
    return mount == "turret" or (
        mount == "fixed" and ranging.bears(state, battery.shooter, target, tables.FIXED_ARC_DEG)
    )


def _first(count: int, batteries: Iterable[Battery]) -> tuple[Battery, ...]:
    chosen, wanted = [], min(count, MAX_VOLLEY)
    for battery in batteries:
        if taken := min(wanted, battery.count):
            chosen.append(replace(battery, count=taken))
            wanted -= taken
    return tuple(chosen)
