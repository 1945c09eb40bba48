"""Firing guns: on one's own turn, in return, and as a squadron."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import damage, guns, ranging
from tablecam.games.deep_space.combat.guns import Order
from tablecam.games.deep_space.combat.volley import MAX_VOLLEY, Battery, Volley
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle, out_of_turn
from tablecam.games.deep_space.tables import GunKind, Rule
from tablecam.rules.action import TargetAction
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted


class Fire(TargetAction[Battle, Craft]):
    weapon: GunKind
    count: int | None = Field(None, ge=1, le=MAX_VOLLEY, title="How many guns", description="Blank for all.")
    component: Name = ""
    use_sensors: bool = Field(True, title="Use sensors on this target")
    with_squadron: bool = False

    def objections_for(self, state: Battle, attacker: Craft, target: Craft) -> Iterator[Objection]:
        if self.weapon not in guns.gun_kinds(attacker):
            yield impossible(f"{attacker.name} has no {tables.GUNS[self.weapon].title.lower()}.")
        if self.component and self.component not in damage.components_of(target):
            yield impossible(f"{target.name} has no such component left. Choose another.")
        yield from _timing_objections(state, attacker, target, self.weapon)
        gap = ranging.measure(state, attacker, target)
        yield from guns.aim(state, attacker, target, self._order, gap).objections
        if self.with_squadron and self.weapon not in guns.joint_volleys(state, attacker, target):
            yield impossible("A squadron attack takes two ships whose guns bear, and that have not tried.")

    def apply_to(self, state: Battle, attacker: Craft, target: Craft, umpire: Umpire) -> Battle:
        if self.with_squadron:
            volley = guns.joint_volleys(state, attacker, target, use_sensors=self.use_sensors)[self.weapon]
        else:
            gap = ranging.measure_range(state, attacker, target)
            volley = guns.aim(state, attacker, target, self._order, gap).volley
        return draw_return_fire(fire(state, volley, umpire, self.component), attacker, target, umpire)

    @property
    def _order(self) -> Order:
        return Order(self.weapon, None, self.count, bool(self.component), self.use_sensors)


def _timing_objections(state: Battle, attacker: Craft, target: Craft, weapon: str) -> Iterator[Objection]:
    """Why it may not fire now. On an enemy's turn that is only return fire, and chainguns at missiles."""
    if state.in_set_up or state.result or attacker.side in ("", state.turn.side):
        yield from out_of_turn(state, attacker.side)
    elif weapon == "chaingun" and target.is_missile:
        return
    elif attacker.this_turn.fired:
        yield Objection(f"{attacker.name} fired on its own turn, so it cannot return fire.", Rule.RETURN_FIRE)
    elif not state.has_attacked:
        yield Objection(f"It is {state.turn.side}'s turn, and it has not attacked yet.", Rule.RETURN_FIRE)


def fire(state: Battle, volley: Volley, umpire: Umpire, component: str = "", verb: str = "fires") -> Battle:
    """Roll a volley of guns and apply it."""
    leader, target = volley.leader, volley.target
    record_attack(state, leader, volley, verb, umpire)
    if volley.is_joint:
        state = state.with_units(*(b.shooter.noting(tried_joint_fire=True) for b in volley.batteries))
    if not (batteries := volley.roll_to_join(umpire)):
        return state
    state, hits, earned = roll_volley(spend(state, batteries), replace(volley, batteries=batteries), umpire)
    if not hits:
        return state
    if target.is_missile:
        return damage.shoot_down(state, target, hits, umpire)
    total = 1 if damage.dies_to_any_hit(target) else umpire.roll("Damage", earned)
    return damage.strike(state, target.id, total, umpire, leader.side, component)


def record_attack(state: Battle, attacker: Craft, volley: Volley, verb: str, umpire: Umpire) -> None:
    weapon, distance = "", ""  # A missile is its own weapon, and has come all the way.
    if not attacker.is_missile:
        weapon = volley.weapons
        distance = state.length_unit.show(ranging.range_between(state, attacker, volley.target))
    umpire.record_attack(attacker, volley.target, weapon, volley.breach_chance, distance, verb)


def roll_volley(state: Battle, volley: Volley, umpire: Umpire) -> tuple[Battle, int, Dice]:
    """Focus the sensors and roll to hit. With the state come the hits and their damage dice."""
    pooled = volley.roll_to_pool(umpire)
    sensing = volley.sighting.sensors_pooled if pooled else volley.sighting.sensors_used
    state = state.with_units(*(state.unit(ship).noting(sensor_target=volley.target.id) for ship in sensing))
    hits, earned = volley.roll_to_hit(umpire, pooled)
    umpire.say(f"{counted(hits, 'hit')} on {volley.target.name}." if hits else "A miss.")
    return state.after_attack(volley.target.id, volley.leader.side, umpire), hits, earned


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


def draw_return_fire(state: Battle, attacker: Craft, victim: Craft, umpire: Umpire) -> Battle:
    """After a side's attack, the victim's friends who held their fire answer by their standing orders."""
    if attacker.side != state.turn.side:
        return state
    state = state.but(has_attacked=True)
    for ship in _on_standing_orders(state, attacker, victim):
        for kind in guns.main_gun_kinds(ship):
            if volley := _reply(state, state.unit(ship.id), state.unit(attacker.id), kind):
                state = fire(state, volley, umpire, verb="fires back with")
    return state


def who_fires_back(state: Battle, attacker: Craft, victim: Craft) -> list[Craft]:
    """The ships that would answer an attack by themselves, if it left them able to."""
    ships = _on_standing_orders(state, attacker, victim) if attacker.side == state.turn.side else []
    return [s for s in ships if any(_reply(state, s, attacker, kind) for kind in guns.main_gun_kinds(s))]


def _on_standing_orders(state: Battle, attacker: Craft, victim: Craft) -> list[Craft]:
    ready = (ship for ship in state.enemies_of(attacker) if ship.returns_fire and ship.this_turn.held_fire)
    return [ship for ship in ready if state.stands_by(ship, victim)]


def _reply(state: Battle, ship: Craft, attacker: Craft, kind: str) -> Volley | None:
    if attacker.is_wrecked or not guns.unfired(state, ship, kind):
        return None
    shot = guns.aim(state, ship, attacker, Order(kind), ranging.measure(state, ship, attacker))
    return shot.volley if not shot.objections and shot.volley.breach_chance else None
