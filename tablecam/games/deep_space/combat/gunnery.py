"""Choosing what to shoot at: for the computer, for NPCs, and for the page's best shot."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from tablecam.games.deep_space import building, tables
from tablecam.games.deep_space.combat import guns, ranging
from tablecam.games.deep_space.combat.firing import Fire
from tablecam.games.deep_space.combat.guns import Order, Shot
from tablecam.games.deep_space.combat.volley import Volley
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import flight, fuses, launching
from tablecam.games.deep_space.missiles.launching import Launch, Salvo, SendDrone
from tablecam.games.deep_space.state import Battle
from tablecam.rules.action import AnyAction
from tablecam.rules.legality import allow
from tablecam.rules.tactics import Plan

ENEMIES_WEIGHED = 4
"""The nearest ones. Weighing every enemy for every ship would make the cost grow with the square."""
_HULL_WORTH_CP = 20
"""An unarmed ship must still be sunk to win, so it counts as if it had two lasers."""
_GAIN_TO_DIVIDE = 1.1
"""A volley is divided only for a clear gain: each part is one more step for the players to follow."""
_UNDODGED = {True: 0.8, False: 0.3}
"""What is left of a missile's chance after each move of its target, if it is guided and if not."""
_LEAST_CHANCE_TO_LAUNCH = 0.15
"""Below this a missile is kept for a better moment."""


def _attack(action: AnyAction, target: Craft, chance: float, worth: float) -> Plan:
    odds = f"It has a {chance:.0%} chance to {'finish' if target.hp == 1 else 'damage'} {target.name}."
    reason = odds if chance else f"{target.name} is the nearest enemy."
    return Plan((action,), target=target.id, worth=worth, reason=reason)


def target_worth(state: Battle, target: Craft) -> float:
    """The firepower that each hit point stands for, so armed and crippled ships come first. About 1."""
    firepower_cp = building.price_list(target)["weapons"] + _HULL_WORTH_CP
    return firepower_cp / max(1, target.hp) / _HULL_WORTH_CP


def shots_in_sight(
    state: Battle, pairs: Iterable[tuple[Craft, Craft]], worth: Callable[[Craft], float] = lambda _: 1
) -> Iterator[Shot]:
    """The volleys that each attacker has at its target, best first. Sight is slow, so it is tested last."""
    shots = [shot for pair in pairs for shot in shots_in_range(state, *pair)]
    for shot in sorted(shots, key=lambda shot: -shot.volley.breach_chance * worth(shot.volley.target)):
        if ranging.measure(state, shot.volley.leader, shot.volley.target).free_line:
            yield shot


def best_shot(state: Battle, ship: Craft, enemies: Iterable[Craft]) -> Shot | None:
    shots = shots_in_sight(state, ((ship, enemy) for enemy in enemies), partial(target_worth, state))
    return next(shots, None)


def best_attack(state: Battle, ship: Craft, enemies: Sequence[Craft]) -> Plan | None:
    """Guns first, so that no missile is spent on what they would have finished."""
    if (shot := best_shot(state, ship, enemies)) and shot.volley.breach_chance:
        return divided(state, shot)
    return max(launches(state, ship, enemies), key=lambda attack: attack.worth, default=None)


def divided(state: Battle, shot: Shot) -> Plan:
    """A breach costs one hit point however hard it is, so several small volleys may beat one large one."""
    whole, ship, target = shot.volley, shot.volley.leader, shot.volley.target
    order = Order(ship.weapons[whole.batteries[0].rows[0]].kind)
    smaller_orders = (replace(order, count=count) for count in range(1, whole.count // 2 + 1))
    parts = [guns.aim(state, ship, target, smaller, shot.gap).volley for smaller in smaller_orders]

    def breaches_to_expect(volley: Volley) -> float:
        return volley.breach_chance * whole.count / volley.count / (1 if volley is whole else _GAIN_TO_DIVIDE)

    best = max([whole, *parts], key=breaches_to_expect)
    fire = Fire.parse({"unit": ship.id, "target": target.id, "weapon": order.weapon, "count": best.count})
    return _attack(fire, target, best.breach_chance, best.breach_chance * target_worth(state, target))


def launches(state: Battle, ship: Craft, enemies: Sequence[Craft]) -> Iterator[Plan]:
    """Those that should arrive, endanger no friend, and go at a ship that is not doomed already."""
    for enemy in enemies:
        on_their_way = sum(missile.target == enemy.id for missile in state.units)
        if on_their_way > enemy.hp * state.strength(enemy) + guns.unfired(state, enemy, "chaingun"):
            continue
        for order in map(launching.usual_order, launching.missile_kinds(ship)):
            if allow(launching.launch_objections(state, ship, enemy, order)):
                salvo = launching.prepare(state, ship, enemy, order)
                if (chance := _chance_unhindered(state, salvo)) > _LEAST_CHANCE_TO_LAUNCH:
                    launch = Launch.parse({"unit": ship.id, "target": enemy.id, "weapon": order.weapon})
                    worth = chance * target_worth(state, enemy)
                    yield _attack(launch.but(count=salvo.stores.count), enemy, chance, worth)
    if enemies and ship.kind == "drone" and not ship.target and flight.payload(state, ship):
        yield _attack(SendDrone(unit=ship.id, target=enemies[0].id), enemies[0], 0, _LEAST_CHANCE_TO_LAUNCH)


def _chance_unhindered(state: Battle, salvo: Salvo) -> float:
    chance, forecast = salvo.shot.volley.breach_chance, salvo.forecast
    if forecast is None:
        caught = fuses.caught_in_blast(state, salvo.missile) if fuses.will_blast(state, salvo.missile) else []
        return 0 if any(craft.side == salvo.missile.side for craft in caught) else chance
    if not forecast.arrives or flight.friends_endangered(state, forecast):
        return 0
    return chance * _UNDODGED[salvo.missile.warhead.is_guided] ** (len(forecast.runs) - 1)


def shots_in_range(state: Battle, attacker: Craft, target: Craft) -> Iterator[Shot]:
    kinds = guns.gun_kinds(attacker) if target.is_missile else guns.main_gun_kinds(attacker)
    if not (ready := [kind for kind in kinds if guns.unfired(state, attacker, kind)]):
        return
    gap = ranging.measure_range(state, attacker, target)
    for kind in ready:
        if gap.limit(tables.GUNS[kind].range).answer != "no":
            shot = guns.aim(state, attacker, target, Order(kind), gap)
            if shot.verdict.allows:
                yield shot
