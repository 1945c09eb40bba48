"""Firing guns: on one's own turn, in return, and as a squadron."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import damage, guns, ranging
from tablecam.games.deep_space.combat.guns import Order, Shot
from tablecam.games.deep_space.combat.volley import MAX_VOLLEY, Battery, Volley
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.result import with_result
from tablecam.games.deep_space.rulebook import Breach, Rule, enforce
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import GunKind
from tablecam.games.deep_space.timing import out_of_turn
from tablecam.games.deep_space_campaign import events
from tablecam.rules.action import Action
from tablecam.rules.dice import Dice
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.wording import counted


class Fire(Action[Battle]):
    unit: Name
    target: Name
    weapon: GunKind
    count: int | None = Field(None, ge=1, le=MAX_VOLLEY, title="How many guns", description="Blank for all.")
    component: Name = ""
    use_sensors: bool = Field(True, title="Use sensors on this target")
    with_squadron: bool = False

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        attacker, target = state.unit(self.unit), state.unit(self.target)
        if self.weapon not in guns.gun_kinds(attacker):
            raise RefusedError(f"{attacker.name} has no {tables.GUNS[self.weapon].title.lower()}.")
        if self.component and self.component not in damage.components_of(target):
            raise RefusedError(f"{target.name} has no such component left. Choose another.")
        enforce(umpire, *not_its_moment(state, attacker, target, self.weapon))
        order = Order(self.weapon, None, self.count, bool(self.component), self.use_sensors)
        shot = guns.aim(state, attacker, target, order, ranging.measure(state, attacker, target))
        check(state, shot, umpire)
        volley: Volley | None = shot.volley
        if self.with_squadron:
            joint = guns.joint_volleys(state, attacker, target, use_sensors=self.use_sensors)
            volley = joint.get(self.weapon)
        if volley is None:
            raise RefusedError(
                "A squadron attack takes two ships whose guns bear and that have yet to try one."
            )
        state = fire(state, volley, umpire, self.component)
        return with_result(draw_return_fire(state, attacker, umpire), umpire)


def not_its_moment(state: Battle, attacker: Craft, target: Craft, weapon: str) -> Iterator[Breach]:
    """Why it may not fire now. On an enemy's turn that is only return fire, and chainguns at missiles."""
    if state.in_set_up or state.result or attacker.side in ("", state.turn.side):
        yield from out_of_turn(state, attacker)
    elif weapon == "chaingun" and target.is_missile:
        return
    elif attacker.this_turn.fired:
        yield Breach(f"{attacker.name} fired on its own turn, so it cannot return fire.", Rule.RETURN_FIRE)
    elif not state.has_attacked:
        yield Breach(
            f"It is {state.turn.side}'s turn. Return fire waits for its first attack.", Rule.RETURN_FIRE
        )


def check(state: Battle, shot: Shot, umpire: Umpire) -> None:
    enforce(umpire, *shot.breaches)
    measured = shot.measurement
    distance = umpire.settle_range(measured.range, measured.error, [shot.reach], state.length_unit)
    enforce(umpire, *shot.range_breaches(distance))


def fire(state: Battle, volley: Volley, umpire: Umpire, component: str = "") -> Battle:
    """Roll a volley of guns and apply it."""
    leader, target = volley.batteries[0].shooter, volley.target
    if volley.is_joint:
        state = state.with_units(
            *(battery.shooter.noting(tried_joint_fire=True) for battery in volley.batteries)
        )
    if not (batteries := volley.roll_to_join(umpire.rolling_automatically())):
        return state
    volley = replace(volley, batteries=batteries)
    state, hits, earned = roll_volley(spend(state, batteries), volley, umpire)
    state = events.ship_attacked(state, leader.side, target.id, umpire)
    if not hits:
        return state
    if target.is_missile:
        return damage.shoot_down(state, target, hits, umpire)
    total = 1 if damage.dies_to_any_hit(target) else umpire.roll("Damage", earned)
    return damage.strike(state, target.id, total, umpire, leader.side, component)


def roll_volley(state: Battle, volley: Volley, umpire: Umpire) -> tuple[Battle, int, Dice]:
    """Focus the sensors and roll to hit. With the state come the hits and their damage dice."""
    pooled = volley.roll_to_pool(umpire)
    sensing = volley.sighting.sensors_pooled if pooled else volley.sighting.sensors_used
    state = state.with_units(*(state.unit(ship).noting(sensor_target=volley.target.id) for ship in sensing))
    hits, earned = volley.roll_to_hit(umpire, pooled)
    ships = " + ".join(dict.fromkeys(battery.shooter.name for battery in volley.batteries))
    weapons = (
        ""
        if volley.batteries[0].shooter.is_missile
        else f" with {counted(volley.count, volley.title.lower())}"
    )
    umpire.say(
        f"{ships} attacks {volley.target.name}{weapons}: {counted(hits, 'hit') if hits else 'a miss'}."
    )
    return state, hits, earned


def spend(state: Battle, batteries: Iterable[Battery]) -> Battle:
    """Mark guns as fired, or missiles as launched."""
    for battery in batteries:
        craft, left = state.unit(battery.shooter.id), battery.count
        for row in battery.rows:
            weapon = craft.weapons[row]
            taken = min(left, state.ready(craft, weapon))
            craft, left = craft.with_weapon(row, weapon.but(used=weapon.used + taken)), left - taken
        state = state.with_units(craft.noting(fired=True) if craft.side == state.turn.side else craft)
    return state


def draw_return_fire(state: Battle, attacker: Craft, umpire: Umpire) -> Battle:
    """After a side's attack, ships that held their fire answer by their standing orders.

    The program rolls for them, so that the attacker is not left waiting or rolling.
    """
    if attacker.side != state.turn.side:
        return state
    state, program = state.but(has_attacked=True), umpire.rolling_automatically()
    for ship in state.in_space(attacker.map):
        is_opposed = state.are_enemies(ship, attacker) and ship.side not in state.conceded
        if ship.returns_fire and ship.this_turn.held_fire and is_opposed:
            for kind in guns.main_gun_kinds(ship):
                state = _answer(state, state.unit(ship.id), state.unit(attacker.id), kind, program)
    return state


def _answer(state: Battle, ship: Craft, attacker: Craft, kind: str, umpire: Umpire) -> Battle:
    if attacker.is_wrecked or not guns.unfired(state, ship, kind):
        return state
    shot = guns.aim(state, ship, attacker, Order(kind), ranging.measure(state, ship, attacker))
    if shot.verdict.answer != "yes" or not shot.volley.breach_chance:
        return state
    umpire.say(f"{ship.name} returns fire.")
    return fire(state, shot.volley, umpire)
