"""The shipyard: what a craft costs, and which limits it breaks."""

import math
from collections import Counter
from collections.abc import Iterator

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.craft import Craft, Weapon
from tablecam.games.deep_space.state import Battle


def packs(weapon: Weapon) -> int:
    """How many of it are bought: rockets come in packs."""
    missile = tables.MISSILES.get(weapon.kind)
    return math.ceil(weapon.count / missile.pack) if missile else weapon.count


def price_list(craft: Craft) -> dict[str, int]:
    """What each part of one ship or station costs."""
    pilots = int(craft.pilot)
    crew = (craft.crew_hired - pilots) * tables.CREWMAN_COST + pilots * tables.PILOT_COST
    return {
        "hull": craft.hull.base_cost,
        "armor": tables.ARMOR_DIE_COST * craft.armor_dice.count if craft.is_vessel else 0,
        "drive": tables.DP_COST * craft.drive_points if craft.is_vessel else 0,
        "weapons": sum(tables.WEAPONS[weapon.kind].cost * packs(weapon) for weapon in craft.weapons),
        "equipment": sum(tables.EQUIPMENT[kind].cost for kind in craft.equipment),
        "minifigs": crew + craft.marines * tables.MARINE_COST + craft.aboard.cost,
        "gear": craft.extra_cp,
    }


def cost(state: Battle, craft: Craft) -> int:
    return sum(price_list(craft).values()) * state.squad_size(craft)


def cp_afloat(state: Battle, side: str) -> int:
    """The price of a side's ships and stations that are still in the fight. A squad counts ship by ship."""
    afloat = (craft for craft in state.units_of(side) if craft.is_afloat)
    return sum(sum(price_list(craft).values()) * state.strength(craft) for craft in afloat)


def hull_points_used(craft: Craft) -> int:
    outside = [w for w in craft.weapons if w.mount != "hold" or w.kind not in tables.MISSILES]
    weapons = sum(tables.WEAPONS[weapon.kind].hull_points * packs(weapon) for weapon in outside)
    return weapons + sum(tables.EQUIPMENT[kind].hull_points for kind in craft.equipment)


def berths(craft: Craft) -> int:
    return tables.BERTHS_PER_CLASS * max(0, craft.hull.size_class)


def passengers(craft: Craft) -> int:
    """Everyone aboard who does not work the ship."""
    return craft.marines_aboard + craft.aboard.passengers + max(0, craft.crew_aboard - craft.hull.crew)


def stores_volume(craft: Craft) -> int:
    """The cargo space that the missiles left in the hold take up."""
    stores = (weapon for weapon in craft.weapons if weapon.mount == "hold" and weapon.kind in tables.MISSILES)
    left = ((tables.MISSILES[store.kind], max(0, store.working - store.used)) for store in stores)
    return sum(missile.volume * math.ceil(count / missile.pack) for missile, count in left)


def cargo_used(craft: Craft) -> int:
    """Goods, stored missiles, and the passengers who have no berth."""
    unberthed = max(0, passengers(craft) - berths(craft))
    return craft.aboard.cargo_studs + stores_volume(craft) + tables.MINIFIG_VOLUME * unberthed


def classes_for(state: Battle, studs: int) -> list[int]:
    """The classes that a model of this length may be."""
    spans = tables.MICROSCALE_CLASS_STUDS if state.microscale else tables.CLASS_STUDS
    leeway = tables.CLASS_LEEWAY_STUDS
    return [size for size, (low, high) in enumerate(spans) if low - leeway <= studs <= high + leeway]


def launchers_for(craft: Craft, kind: str) -> list[Weapon]:
    """The working launchers that can fire this kind of missile from the hold."""
    missile = tables.MISSILES[kind]
    sizes = ["large-launcher"] if missile.is_large else list(tables.LAUNCHERS)
    launchers = [weapon for weapon in craft.weapons if weapon.kind in sizes and weapon.working]
    return [weapon for weapon in launchers if missile.is_guided or weapon.facing == "forward"]


def loads(craft: Craft) -> dict[str, tuple[int, int]]:
    """How much of each of its hull's capacities it uses, and how much there is."""
    power = sum(tables.GUNS[gun.kind].power * gun.count for gun in craft.weapons if gun.kind in tables.GUNS)
    return {
        "Hull points": (hull_points_used(craft), craft.hull.hull_points),
        "Power": (power, craft.hull.power),
        "Cargo": (cargo_used(craft), craft.hull.cargo),
    }


def problems(state: Battle, craft: Craft) -> tuple[str, ...]:
    """Each limit that its design breaks."""
    if not craft.is_vessel:
        return ()
    overloads = ((name, used, room) for name, (used, room) in loads(craft).items() if used > room)
    found = [f"{name}: {used} used, but it has {room}." for name, used, room in overloads]
    found += [*_hull_problems(state, craft), *_weapon_problems(craft), *_fit_problems(state, craft)]
    return tuple(dict.fromkeys(found))


def fleet_cost(state: Battle, side: str) -> int:
    return sum(cost(state, craft) for craft in state.units_of(side))


def is_over_budget(state: Battle, side: str) -> bool:
    return 0 < state.budget < fleet_cost(state, side) and not state.campaign.role_playing


def fleet_problems(state: Battle, side: str) -> Iterator[str]:
    fleet = state.units_of(side)
    if is_over_budget(state, side):
        yield f"The fleet costs {fleet_cost(state, side)} CP, over the budget of {state.budget}."
    yield from (f"{craft.name} is not legally built." for craft in fleet if problems(state, craft))
    for name, ships in Counter(craft.squadron for craft in fleet if craft.squadron).items():
        if ships > tables.SQUADRON_SIZE:
            yield f"Squadron {name} has {ships} ships; the most is {tables.SQUADRON_SIZE}."


def _hull_problems(state: Battle, craft: Craft) -> Iterator[str]:
    hull, armor = craft.hull, craft.armor_dice
    if craft.drive_points > hull.max_dp:
        yield f"Drive: {craft.drive_points} DP, but the most for this hull is {hull.max_dp}."
    if armor.count > hull.max_armor_dice:
        yield f"Armor: {armor}, but the most for this hull is {hull.max_armor_dice}D10."
    if armor.bonus or (armor.count and armor.sides != 10):
        yield f"Armor is bought in whole D10s, not as {armor}."
    is_a_stand_in = state.quick is not None  # A quick battle is played with whatever models are to hand.
    classes = classes_for(state, craft.studs)
    if craft.length and not is_a_stand_in and hull.size_class not in classes:
        fitting = " or ".join(map(str, classes))
        yield f"Length: a model of {craft.studs} studs is class {fitting}, not class {hull.size_class}."
    if craft.is_station and craft.speed and not craft.towed_by:
        yield "A station has speed 0."


def _weapon_problems(craft: Craft) -> Iterator[str]:
    for weapon in craft.weapons:
        missile = tables.MISSILES.get(weapon.kind)
        if weapon.kind in tables.GUNS:
            yield from _gun_problems(craft, weapon)
        elif weapon.kind in tables.LAUNCHERS and craft.hull.size_class == 0:
            yield "Launchers need a hull of class 1 or more."
        elif missile and not missile.is_guided and weapon.mount != "hold" and weapon.facing != "forward":
            yield f"A {missile.title.lower()} can only face forward."


def _gun_problems(craft: Craft, gun: Weapon) -> Iterator[str]:
    if gun.mount == "hold" or gun.facing != "forward":
        yield "A gun is on a turret or fixed forward."
    if gun.kind == "chaingun" and craft.is_fighter:
        yield "A fighter carries no chaingun: its guns are fixed, and a chaingun cannot be."
    elif gun.kind == "chaingun" and gun.mount == "fixed":
        yield "A chaingun cannot be fixed forward."
    elif craft.is_fighter and gun.mount == "turret":
        yield "A fighter's guns must be fixed forward."
    elif craft.is_station and gun.mount == "fixed":
        yield "A station's guns must be on turrets."


def _fit_problems(state: Battle, craft: Craft) -> Iterator[str]:
    for kind in ("sensors", "ecm"):
        if craft.equipment.count(kind) > 1:
            yield f"{tables.EQUIPMENT[kind].title}: only one cluster to a ship."
    if craft.pilot and not craft.is_fighter:
        yield "A fighter pilot flies nothing but a fighter."
    if craft.kind == "drone" and craft.crew_hired:
        yield "A drone has no crew."
    if craft.squadron and "comms" not in craft.equipment:
        yield "A ship in a squadron needs a comms array."
    lawful_sizes = (tables.SQUAD_SIZE,) if craft.is_military else (1, tables.SQUAD_SIZE)
    if state.microscale and craft.is_ship and craft.hull.size_class == 0:
        if state.squad_size(craft) not in lawful_sizes:
            yield f"A squad is {tables.SQUAD_SIZE} ships."
    elif (craft.count or 1) > 1:
        yield "Only class 0 ships in microscale form squads."
