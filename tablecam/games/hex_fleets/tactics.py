"""How the computer plays: it strips one ship's shields at a time, and keeps out of front arcs."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile
from random import Random

from tablecam.games.hex_fleets import combat, movement
from tablecam.games.hex_fleets.firing import Fire
from tablecam.games.hex_fleets.state import FIRE, MOVE, Battle, Ship
from tablecam.games.hex_fleets.tables import BAND_LIMITS, BANDS, MOUNTS, Band, Weapon
from tablecam.geometry.hexes import Hex
from tablecam.geometry.plane import Point, Pose, bearing_deg
from tablecam.rules.caching import once_per_state
from tablecam.rules.hexes.tactics import HexTactics
from tablecam.rules.tactics import ENEMIES_WEIGHED, MOVES_SAMPLED, Plan

_MOST_SPOTS_WEIGHED = 120
_FACING_DEG = 360 / Battle.FACINGS
_HULL_WORTH = 1.5
"""In mounts. Even a disarmed ship can mend itself, and must be sunk to win."""
_CAUTION = 3
"""How much harm risked counts against harm dealt. It fades in quiet rounds, or two sides would never meet."""
_PULL_A_HEX = 0.002
"""Toward the enemy. It only decides between places that offer the same shots."""
_BEST_SHOT = combat.Volley(BANDS[0], mounts=1, shield_chance=1)
_SHOTS_TO_SINK = 1 / combat.Volley(BANDS[0], mounts=1, shield_chance=0).explode
"""At short range, once the shields are gone."""


class FleetTactics(HexTactics[Battle, Ship]):
    def duty(self, state: Battle, side: str) -> Plan | None:
        if (state.turn.phase, state.turn.side) != (MOVE, side):
            return None
        for ship in state.units_of(side):
            if ship.at is None and not ship.is_away:
                return next(self.deployments(state, ship), None)
            if ship.in_hyperspace and (jump := movement.Hyperdrive(unit=ship.id)).verdict(state).allows:
                return Plan((jump,), reason=f"{ship.name} comes back to fight.")
        roll = movement.RollMovement(side=side)
        return Plan((roll,), reason="Each ship rolls for how far it moves.") if roll.ships(state) else None

    def moves(self, state: Battle, unit: Ship, random: Random) -> Iterable[Plan]:
        spots = self._spots(state, unit)
        sample = random.sample(spots, min(len(spots), MOVES_SAMPLED))
        return [_move(state, unit, Pose(spot, random.uniform(0, 360))) for spot in sample]

    def moves_towards(self, state: Battle, unit: Ship, goal: Point) -> Iterator[Plan]:
        """Hexes all over its reach, each facing the enemy that is nearest to it."""
        enemies, spots = self.enemies(state, unit)[:ENEMIES_WEIGHED], self._spots(state, unit)
        for spot in spots[:: 1 + len(spots) // _MOST_SPOTS_WEIGHED]:
            nearest = min((enemy.position for enemy in enemies), key=lambda at: math.dist(at, spot))
            heading_deg = round(bearing_deg(spot, nearest) / _FACING_DEG) * _FACING_DEG
            yield _move(state, unit, Pose(spot, heading_deg))

    def attacks(self, state: Battle, unit: Ship) -> Iterator[Plan]:
        for enemy in self.enemies(state, unit) if state.turn.phase == FIRE else []:
            distance = state.distance(unit.position, enemy.position)
            for weapon in filter(unit.mounts_ready, MOUNTS):
                fire = Fire(unit=unit.id, target=enemy.id, weapon=weapon, mounts=unit.mounts_ready(weapon))
                volley = combat.Volley.at(enemy, weapon, distance, fire.mounts)
                yield Plan((fire,), target=enemy.id, worth=volley.worth(enemy))

    def orders(self, state: Battle, unit: Ship) -> Iterator[Plan]:
        """The same attacks, in parts where the first may leave nothing for the rest to do."""
        for attack in self.attacks(state, unit):
            (fire,), target = attack.actions, state.unit(attack.target)
            assert isinstance(fire, Fire)
            shields = target.shields_after_hits if target.shields_up else 0
            mounts = min(fire.mounts, max(1, math.ceil(shields / BANDS[0].shield_damage)))
            worth = _shot_worth(state, fire.weapon, state.distance(unit.position, target.position), target)
            yield Plan((fire.but(mounts=mounts),), target=target.id, worth=worth)

    def move_worth(self, state: Battle, unit: Ship, move: Plan) -> float:
        end, enemies = move.end or unit.pose, self.enemies(state, unit)[:ENEMIES_WEIGHED]
        yet_to_move = list(takewhile(lambda side: side != state.turn.side, reversed(state.turn_order)))
        dealt, risked = dict.fromkeys(unit.weapons, 0.0), 0.0
        for enemy in enemies:
            distance, will_move = state.distance(end.at, enemy.position), enemy.side in yet_to_move
            if will_move:
                distance -= enemy.movement_dice.mean
            for weapon in dealt:
                if not combat.outside_arc_deg(state, unit, weapon, end, enemy.position):
                    worth = unit.left(MOUNTS[weapon]) * _shot_worth(state, weapon, distance, enemy)
                    dealt[weapon] = max(dealt[weapon], worth)
            for weapon in enemy.weapons:
                if will_move or not combat.outside_arc_deg(state, enemy, weapon, enemy.pose, end.at):
                    risked += enemy.left(MOUNTS[weapon]) * _shot_worth(state, weapon, distance, unit)
        share_of_fire = 1 / sum(ship.is_present for ship in state.units_of(unit.side))
        gap = math.dist(end.at, enemies[0].position) if enemies else 0
        caution = _CAUTION / (1 + state.turn.quiet_rounds)
        return sum(dealt.values()) - caution * share_of_fire * risked - _PULL_A_HEX * gap

    def _spots(self, state: Battle, ship: Ship) -> list[Point]:
        if state.turn.phase != MOVE or ship.moved:
            return []
        (x, y), reach = state.centre(ship.position), movement.reach(ship)
        steps = (each.centre for radius in range(reach + 1) for each in Hex(0, 0).ring(radius))
        return self.free_spots(state, ship, ((x + across, y + up) for across, up in steps))


def _move(state: Battle, ship: Ship, pose: Pose) -> Plan:
    if (end := state.snap(pose)) == ship.pose:
        return Plan((), end)
    return Plan((movement.Move(unit=ship.id, to=end.at, heading=end.heading_deg),), end)


def _shot_worth(state: Battle, weapon: Weapon, distance: float, target: Ship) -> float:
    if distance > BAND_LIMITS[weapon][-1] or target.is_doomed:
        return 0
    return _worth_by_target(state)[target.id][combat.band_at(weapon, distance)]


@once_per_state
def _worth_by_target(state: Battle) -> dict[str, dict[Band, float]]:
    """The enemy mounts that one shot silences, on average."""
    worth = {}
    for ship in state.units:
        has_generator = ship.generator and "generator" not in ship.criticals
        shields = ship.shields_after_hits if has_generator else 0
        mounts = sum(max(0, ship.left(system) - ship.criticals.count(system)) for system in MOUNTS.values())
        chance = combat.shield_chance(ship)
        worth[ship.id] = {band: (_HULL_WORTH + mounts) * _progress(band, shields, chance) for band in BANDS}
    return worth


@lru_cache(maxsize=1024)
def _progress(band: Band, shields: int, shield_chance: float) -> float:
    """What share of the work of sinking a ship one shot does: by luck, or by wearing its shields down."""
    shot = combat.Volley(band, 1, shield_chance)
    shots_left = _SHOTS_TO_SINK + shields / _BEST_SHOT.shield_damage.mean
    stripped = sum(chance * min(points, shields) for points, chance in shot.shield_damage)
    return shot.explode + stripped / _BEST_SHOT.shield_damage.mean / shots_left
