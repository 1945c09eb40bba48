"""What a hit does: armor, HP, components, wrecks and overkill."""

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.rules.dice import Dice, Distribution
from tablecam.rules.umpire import Umpire

ENGINE = "engine"
_OVERKILL_TIMES_ARMOR = 2


def armor_of(target: Craft, *, component: bool = False) -> Dice:
    armor = target.armor_dice
    if component:
        armor = armor.plus(dice=-1) if armor.count > 1 else Dice(0, bonus=1)
    return armor.plus(target.pilot_bonus)


def dies_to_any_hit(target: Craft) -> bool:
    return target.is_missile or target.is_wrecked


def chance_to_harm(total: Distribution, target: Craft, *, component: bool = False) -> float:
    """That a total of damage breaches its armor, or kills it if it is a missile or a wreck."""
    if dies_to_any_hit(target):
        return total.chance_above(0)
    return total.chance_above(armor_of(target, component=component).distribution.never_below(0))


def components_of(target: Craft) -> dict[str, str]:
    """The parts that can still be shot away: a label for each name."""
    if not target.is_vessel or target.is_wrecked:
        return {}
    parts = {ENGINE: "Engine"} if target.is_ship and not target.engine_lost else {}
    for row, weapon in enumerate(target.weapons):
        is_on_a_hardpoint = weapon.mount != "hold" and weapon.working > weapon.used
        if is_on_a_hardpoint if weapon.kind in tables.MISSILES else weapon.working:
            parts[f"weapon-{row + 1}"] = weapon.label
    return parts | {kind: tables.EQUIPMENT[kind].title for kind in target.equipment if target.has(kind)}


def strike(
    state: Battle, target_id: str, damage: int, umpire: Umpire, by_side: str = "", component: str = ""
) -> Battle:
    """Set one damage total against the target's armor, and apply the result."""
    target = state.unit(target_id)
    if target.is_missile:
        return shoot_down(state, target, state.strength(target), umpire)
    if target.kind == "asteroid" or target.destroyed:
        return state
    if target.is_wrecked:
        umpire.record_damage(target, 1, "last hit, and the wreck breaks up")
        return destroy(state, target, umpire, by_side)
    armor = max(0, umpire.roll(f"{target.name}'s armor", armor_of(target, component=bool(component))))
    score = f"Damage {damage} against armor {armor}"
    if damage <= armor:
        umpire.say(f"{score}: {target.name} holds.")
        return state
    if component:
        umpire.say(f"{score}.")
        part = components_of(target)[component].lower()
        umpire.record_damage(target, 1, f"hit, and loses its {part}")
        return state.with_units(_without_component(target, component))
    is_overkill = damage > _OVERKILL_TIMES_ARMOR * armor
    is_outright = is_overkill and (target.hp == 1 or state.options.overkill_on_any_blow)
    umpire.say(f"{score}: {target.name} is breached{', with overkill' if is_outright else ''}.")
    return _lose_hp(state, target, umpire, by_side, is_outright=is_outright)


def shoot_down(state: Battle, salvo: Craft, hits: int, umpire: Umpire) -> Battle:
    left, what = state.strength(salvo) - hits, "hit" if hits == 1 else "hits"
    if left > 0:
        umpire.record_damage(salvo, hits, what, left=left)
        return state.with_units(salvo.but(count=left, ships_lost=0))
    umpire.record_damage(salvo, hits, f"{what}, and is shot down")
    return state.without_units(salvo.id)


def destroy(state: Battle, target: Craft, umpire: Umpire, by_side: str = "") -> Battle:
    if not target.is_wrecked:
        umpire.record_loss(target, "is destroyed")
    umpire.say(f"Take {target.name} off the table.")
    state = state.after_destruction(target.id, by_side, umpire)
    remains = state.find(target.id)
    return state.with_units(remains.but(destroyed=True)) if remains else state


def after_casualties(craft: Craft, dice: Dice, umpire: Umpire) -> Craft:
    """Each crewman and marine takes the damage against his own armor."""

    def killed(who: str, number: int, armor: int) -> int:
        dead = umpire.count_hits(f"{who} killed aboard {craft.name}", number, dice, armor + 1)
        if dead:
            umpire.say(f"{who} killed aboard {craft.name}: {dead}.")
        return dead

    crew_armor = tables.PILOT_ARMOR if craft.pilot else tables.CREWMAN_ARMOR
    return craft.but(
        crew_lost=craft.crew_lost + killed("Crew", craft.crew_aboard - craft.aboard.stand_ins, crew_armor),
        marines_lost=craft.marines_lost + killed("Marines", craft.marines_aboard, tables.MARINE_ARMOR),
    )


def _lose_hp(state: Battle, target: Craft, umpire: Umpire, by_side: str, *, is_outright: bool) -> Battle:
    lost = target.hp if is_outright else 1
    umpire.record_damage(target, lost, left=target.hp - lost or None)
    if lost < target.hp:
        return state.with_units(target.but(damage=target.damage + lost))
    if (ships := state.strength(target)) > 1:
        umpire.say(f"The squad loses a ship, and has {ships - 1} left.")
        return state.with_units(target.but(damage=0, ships_lost=target.ships_lost + 1))
    if is_outright or not target.is_vessel:
        return destroy(state, target, umpire, by_side)
    umpire.record_loss(target, "is wrecked")
    if not state.campaign.has_minifigs:  # The campaign rolls for everyone on its roster.
        target = after_casualties(target, tables.WRECK_CREW_DAMAGE, umpire)
    state = state.with_units(target.but(damage=target.hull.hp, banked_dp=0, target=""))
    return state.after_wreck(target.id, by_side, umpire)


def _without_component(target: Craft, component: str) -> Craft:
    if component == ENGINE:
        return target.but(engine_lost=True, banked_dp=0)
    if component in target.equipment:
        return target.but(equipment_lost=(*target.equipment_lost, component))
    row = int(component.removeprefix("weapon-")) - 1
    return target.with_weapon(row, target.weapons[row].but(lost=target.weapons[row].lost + 1))
