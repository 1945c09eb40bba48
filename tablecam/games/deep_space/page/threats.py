"""The best shot among several attackers and targets, found without weighing every one in full."""

import heapq
import math
from collections.abc import Iterator, Sequence

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import guns, ranging
from tablecam.games.deep_space.combat.guns import Order, Shot
from tablecam.games.deep_space.combat.ranging import Gap
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import salvos
from tablecam.games.deep_space.page import odds
from tablecam.games.deep_space.state import Battle
from tablecam.rules.legality import Verdict
from tablecam.rules.verdicts import Odds

_NEAREST_TRIED = 4
"""For whether a ship has a shot. Trying every enemy would make a view's cost grow with the square."""

Pairs = Sequence[tuple[Craft, Craft]]
"""Each attacker with its target, the nearest first."""
Threat = tuple[Odds, Craft, Craft]


def has_a_shot(state: Battle, ship: Craft) -> bool:
    """With a gun that is meant for ships or, if it has fired nothing yet, with a missile."""
    launches = [] if ship.this_turn.fired else list(map(salvos.usual_order, salvos.missile_kinds(ship)))
    if not (launches or guns.has_main_guns_ready(state, ship)):
        return False
    for enemy in heapq.nsmallest(
        _NEAREST_TRIED, state.enemies_of(ship), lambda e: math.dist(e.position, ship.position)
    ):
        if any(_if_in_sight(state, ship, enemy)) and ranging.measure(state, ship, enemy).free_line:
            return True
        if any(Verdict.of(salvos.launch_objections(state, ship, enemy, order)).allows for order in launches):
            return True
    return False


def best_of(state: Battle, pairs: Pairs) -> Threat | None:
    volley = _best_volley(state, pairs)
    if volley and volley[0].worth >= odds.A_MISSILE_IS_WORTH:
        return volley
    threats = filter(None, [volley, *_nearest_launches(state, pairs)])
    return max(threats, key=lambda threat: threat[0].worth, default=None)


def _best_volley(state: Battle, pairs: Pairs) -> Threat | None:
    """Line of sight is slow to work out, so it is tested last."""
    ranked = [(shot, *pair) for pair in pairs for shot in _if_in_sight(state, *pair)]
    sight: dict[tuple[str, str], Gap] = {}
    for shot, attacker, target in sorted(ranked, key=lambda entry: -entry[0].volley.breach_chance):
        if (pair := (attacker.id, target.id)) not in sight:
            sight[pair] = ranging.measure(state, attacker, target)
        if sight[pair].free_line:
            return odds.of_shot(shot), attacker, target
    return None


def _if_in_sight(state: Battle, attacker: Craft, target: Craft) -> Iterator[Shot]:
    """Each volley that range and arcs allow. Out of its turn, a ship is weighed with its guns ready."""
    if attacker.side != state.turn.side and any(weapon.used for weapon in attacker.weapons):
        attacker = guns.reloaded(attacker)
    gap = ranging.measure_range(state, attacker, target)
    for kind in guns.gun_kinds(attacker) if target.is_missile else guns.main_gun_kinds(attacker):
        if gap.limit(tables.GUNS[kind].range).answer != "no":
            shot = guns.aim(state, attacker, target, Order(kind), gap)
            if shot.verdict.allows:
                yield shot


def _nearest_launches(state: Battle, pairs: Pairs) -> Iterator[Threat]:
    """A flight is slow to foresee, so each kind of missile is weighed for the nearest pair in its arc."""
    weighed: set[str] = set()
    for attacker, target in pairs:
        for order in map(salvos.usual_order, salvos.missile_kinds(attacker)):
            if order.weapon in weighed or not salvos.bearing_rows(state, attacker, target, order):
                continue
            salvo = salvos.prepare(state, attacker, target, order)
            if salvo.shot.verdict.allows:
                weighed.add(order.weapon)
                if (launch := odds.of_salvo(state, salvo)).worth:
                    yield launch, attacker, target
