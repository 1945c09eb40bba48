"""Which guns can fire at a target, and the volley that they make."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import accuracy, ranging
from tablecam.games.deep_space.combat.ranging import Gap
from tablecam.games.deep_space.combat.volley import MAX_VOLLEY, Battery, Volley
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import Rule
from tablecam.rules.dice import Bonus, Dice
from tablecam.rules.legality import Objection, Verdict, allow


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
    gap: Gap
    objections: tuple[Objection, ...]
    """By range, arc, sight and the ship's condition, whoever's turn it is."""

    @property
    def verdict(self) -> Verdict:
        return Verdict.of(self.objections, Rule.TO_HIT)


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


def crew_objections(craft: Craft) -> Iterator[Objection]:
    needs = craft.hull.crew
    if craft.is_wrecked:
        yield Objection(f"{craft.name} is a wreck.", Rule.DAMAGE)
    elif needs and craft.crew_missing == needs:
        yield Objection(f"{craft.name} has nobody at its weapons.", Rule.CREW)
    elif craft.is_military and needs > 1 and craft.crew_aboard == 1:
        yield Objection(f"One crewman can fly {craft.name}, but cannot fire its weapons.", Rule.CREW)


def attack_objections(state: Battle, attacker: Craft, target: Craft) -> Iterator[Objection]:
    """What stands against any attack between these two."""
    yield from ranging.meeting_objections(state, attacker, target)
    yield from crew_objections(attacker)
    if target.kind == "asteroid":
        yield Objection("Nothing harms an asteroid.", Rule.DAMAGE)


def aim(state: Battle, attacker: Craft, target: Craft, order: Order, gap: Gap) -> Shot:
    """The attacker must carry the guns that the order names."""
    objections = list(_line_objections(state, attacker, target, order.weapon, gap))
    if order.at_component and (target.is_wrecked or not target.is_vessel):
        objections.append(Objection(f"{target.name} has no component to aim at.", Rule.COMPONENTS))
    carried = _batteries(state, attacker, order)
    ready = [battery for battery in carried if battery.count]
    bearing = _first(MAX_VOLLEY, (battery for battery in ready if _bears(state, battery, target)))
    available = sum(battery.count for battery in bearing)
    if not ready:
        is_spent = any(attacker.weapons[row].used for battery in carried for row in battery.rows)
        spent, lost = "They have all fired this round.", "They have all been shot away."
        objections.append(Objection(spent, Rule.TURN) if is_spent else Objection(lost, Rule.COMPONENTS))
    elif not bearing:
        objections.append(Objection(f"{target.name} is more than 22.5° off the bow.", Rule.FIXED))
    elif (order.count or 0) > available:
        objections.append(Objection(f"Only {available} of them can fire at {target.name}.", Rule.TO_HIT))
    every_gun = (replace(b, count=sum(attacker.weapons[row].count for row in b.rows)) for b in carried)
    batteries = _first(order.count or MAX_VOLLEY, bearing or ready or every_gun)
    return Shot(volley_of(state, attacker, target, order, batteries), gap, tuple(objections))


def _line_objections(state: Battle, ship: Craft, target: Craft, kind: str, gap: Gap) -> Iterator[Objection]:
    yield from gap.limit(tables.GUNS[kind].range).objections()
    yield from attack_objections(state, ship, target)
    yield from gap.sight_objections()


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
    gaps = [(ship, ranging.measure(state, ship, target)) for ship in ships]
    volleys = {}
    for kind in gun_kinds(leader):
        order = Order(kind, use_sensors=use_sensors)
        able = (ship for ship, gap in gaps if allow(_line_objections(state, ship, target, kind, gap)))
        batteries = tuple(b for ship in able for b in bearing_batteries(state, ship, target, order))
        shooters = {battery.shooter.id for battery in batteries}
        if leader.id in shooters and len(shooters) > 1:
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
    kind, batteries = order.weapon, []
    for mount in ("fixed", "turret", "hold"):
        rows = tuple(row for row, gun in enumerate(craft.weapons) if gun.kind == kind and gun.mount == mount)
        if rows and order.mount in (None, mount):
            count = sum(state.ready(craft, craft.weapons[row]) for row in rows)
            batteries.append(Battery(craft, count, damage_of(craft, kind, mount), bonus, rows))
    return batteries


def _bears(state: Battle, battery: Battery, target: Craft) -> bool:
    ship = battery.shooter
    mount = ship.weapons[battery.rows[0]].mount
    return ranging.bears(state, ship, target, tables.FIXED_ARC_DEG) if mount == "fixed" else mount == "turret"


def _first(count: int, batteries: Iterable[Battery]) -> tuple[Battery, ...]:
    chosen, wanted = [], min(count, MAX_VOLLEY)
    for battery in batteries:
        if taken := min(wanted, battery.count):
            chosen.append(battery if taken == battery.count else replace(battery, count=taken))
            wanted -= taken
    return tuple(chosen)
