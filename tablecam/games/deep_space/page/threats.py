"""The best shot among several attackers and targets, found without weighing every one in full."""

from collections.abc import Iterator, Sequence

from tablecam.games.deep_space.combat import gunnery, guns
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import salvos
from tablecam.games.deep_space.page import odds
from tablecam.games.deep_space.state import Battle
from tablecam.rules.legality import Verdict
from tablecam.rules.verdicts import Odds

Pairs = Sequence[tuple[Craft, Craft]]
"""Each attacker with its target, the nearest first."""
Threat = tuple[Odds, Craft, Craft]


def has_a_shot(state: Battle, ship: Craft) -> bool:
    """With a gun that is meant for ships or, if it has fired nothing yet, with a missile."""
    launches = [] if ship.this_turn.fired else list(map(salvos.usual_order, salvos.missile_kinds(ship)))
    for enemy in state.enemies_of(ship)[: gunnery.ENEMIES_WEIGHED]:
        if any(Verdict.of(salvos.launch_objections(state, ship, enemy, order)).allows for order in launches):
            return True
        if gunnery.best_shot(state, ship, [enemy]):
            return True
    return False


def best_of(state: Battle, pairs: Pairs) -> Threat | None:
    # Out of its turn, a ship is weighed with its guns ready.
    ready = ((ship if ship.side == state.turn.side else guns.reloaded(ship), foe) for ship, foe in pairs)
    threats = []
    if shot := next(gunnery.shots_in_sight(state, ready), None):
        threats.append((odds.of_shot(shot), shot.volley.leader, shot.volley.target))
    if not shot or shot.volley.breach_chance < odds.A_MISSILE_IS_WORTH:
        threats += _nearest_launches(state, pairs)
    return max(threats, key=lambda threat: threat[0].worth, default=None)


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
