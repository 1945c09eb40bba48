"""How the computer plays a battle."""

from collections.abc import Iterable, Iterator
from random import Random

from tablecam.games.deep_space.combat import accuracy, gunnery
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.movement import piloting
from tablecam.games.deep_space.movement.docking import Undock
from tablecam.games.deep_space.movement.moves import Move
from tablecam.games.deep_space.movement.plans import Flight
from tablecam.games.deep_space.page.shots import POINTLESS_BELOW
from tablecam.games.deep_space.state import Battle
from tablecam.geometry.plane import Point
from tablecam.rules.tactics import MOVES_SAMPLED, Plan, Tactics

_BEST_MOVEMENT_MODIFIER = 2


class BattleTactics(Tactics[Battle, Craft]):
    def duty(self, state: Battle, side: str) -> Plan | None:
        for ship in state.units_of(side):
            if ship.docked_to and ship.is_ship and ship.is_afloat and self.enemies(state, ship):
                undock = Undock(unit=ship.id, guest=ship.id)
                if undock.verdict(state).allows:
                    return Plan((undock,), reason=f"{ship.name} comes out to fight.")
        return None

    def deployments(self, state: Battle, unit: Craft) -> Iterator[Plan]:
        taken, plans = state.taken_ground(unit), super().deployments(state, unit)
        yield from sorted(plans, key=lambda plan: state.is_crowded(self.moved(state, unit, plan), taken))

    def enemies(self, state: Battle, unit: Craft) -> list[Craft]:
        return state.enemies_of(unit)[: gunnery.ENEMIES_WEIGHED]

    def moves(self, state: Battle, unit: Craft, random: Random) -> Iterable[Plan]:
        if not piloting.can_fly(state, unit):
            return ()
        return map(_plan_to_fly, piloting.flights_at_random(state, unit, random, MOVES_SAMPLED))

    def moves_towards(self, state: Battle, unit: Craft, goal: Point) -> Iterable[Plan]:
        flights = piloting.flights_against(state, unit, self.enemies(state, unit))
        return map(_plan_to_fly, piloting.safest(state, unit, flights, or_none=True))

    def moved(self, state: Battle, unit: Craft, move: Plan) -> Craft:
        if isinstance(action := move.actions[0], Move):
            return action.flown_by(state, unit).moved
        return super().moved(state, unit, move)

    def move_worth(self, state: Battle, unit: Craft, move: Plan) -> float:
        return piloting.worth(state, self.moved(state, unit, move), self.enemies(state, unit))

    def attacks(self, state: Battle, unit: Craft) -> Iterator[Plan]:
        """The page's best shot with each weapon, and a loaded drone's one attack."""
        yield from (attack for attack in super().attacks(state, unit) if attack.worth > POINTLESS_BELOW)
        if unit.kind == "drone":
            yield from gunnery.launches(state, unit, self.enemies(state, unit))

    def attack_worth(self, state: Battle, unit: Craft, attack: Plan) -> float:
        """`hard` makes its attacks as orders, so as to time them and to divide its volleys."""
        return 0

    def orders(self, state: Battle, unit: Craft) -> Iterable[Plan]:
        enemies = self.enemies(state, unit)
        if not piloting.can_fly(state, unit):
            attack = gunnery.best_attack(state, unit, enemies)
            return [attack] if attack else []
        # It fires before it moves only if no move could give it a steadier aim.
        shot = gunnery.best_shot(state, unit, enemies)
        if shot and accuracy.movement(state, unit, shot.volley.target).value == _BEST_MOVEMENT_MODIFIER:
            return [gunnery.divided(state, shot)]
        return []


def _plan_to_fly(flight: Flight) -> Plan:
    return Plan((piloting.move_of(flight),), flight.end)
