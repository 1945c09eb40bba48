"""What the computer needs to know of a game: the things that a unit can do, and what each is worth."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Generic

import shapely

from tablecam.geometry.plane import Point, Pose, advance, bearing_deg
from tablecam.rules.action import AnyAction
from tablecam.rules.state import AnyState, S, U
from tablecam.rules.verdicts import Placement

if TYPE_CHECKING:
    from tablecam.rules.protocol import Rules

MOVES_SAMPLED = 12
ENEMIES_WEIGHED = 6
"""Only the nearest few bear on where a unit should go, and this keeps a turn's cost linear."""
_CAUTION = 0.5
"""Harm risked counts for less than harm dealt, or two cautious sides would never meet."""
_PULL_OF_THE_GOAL = 0.01
"""Per move's length. It only decides between places that offer the same shots."""
_DEPLOYMENT_DEPTHS = (0.6, 0.75, 0.9, 0.45)
"""From the table's centre to its edge, tried in this order."""
_DEPLOYMENT_FRONT = 0.7
"""The share of the table's depth over which a force is spread."""


@dataclass(frozen=True)
class Plan:
    """One or more of the players' own actions, sent one at a time. An objection to any drops the rest."""

    actions: tuple[AnyAction, ...]
    """Empty for staying put."""
    end: Pose | None = None
    """Where a move ends."""
    target: str = ""
    """The id of the unit that an attack is aimed at."""
    worth: float = 0.0
    """Ranks a unit's attacks, or its orders. For an attack, the harm to expect, as in `Odds.worth`."""
    reason: str = ""
    """A sentence for the players. A move or an attack without one is explained for you."""


class Tactics(Generic[S, U]):
    """A game's hook for the computer. Plans need not be legal: the best legal one is taken.

    Every level does its `duty`. Then each unit moves once, and attacks. `random` draws from `moves` and
    `attacks`; `easy` goes by `gap_to_goal` and `Plan.worth`; `hard` by `move_worth` and `attack_worth`,
    and gives `orders` too. The defaults suit a game of free movement, once `reach` is filled in.
    """

    def __init__(self, rules: "Rules[S, U]") -> None:
        self.rules = rules

    def as_seen_by(self, state: S, side: str) -> S:
        """The game with other sides' secrets blanked. The computer is given nothing else."""
        return state

    # What can be done

    def duty(self, state: S, side: str) -> Plan | None:
        """What the game asks of a side next: an answer, a roll, a reaction. Asked on every side's turn."""
        return None

    def deployments(self, state: S, unit: U) -> Iterator[Plan]:
        """Places for an undeployed unit, best first: by default, a line on its side's part of the table."""
        near_corner, _, far_corner, _ = state.table_corners
        centre_x, centre_y = (near_corner[0] + far_corner[0]) / 2, (near_corner[1] + far_corner[1]) / 2
        half_length, half_depth = abs(far_corner[0] - centre_x), abs(far_corner[1] - centre_y)
        outward = _way_home(state, unit.side, (centre_x, centre_y))
        force = [other.id for other in state.units_of(unit.side)]
        along = _DEPLOYMENT_FRONT * ((2 * force.index(unit.id) + 1) / len(force) - 1)
        if len(state.all_sides) > 2:
            along /= 2
        for depth in _DEPLOYMENT_DEPTHS:
            x = depth * math.cos(outward) - along * math.sin(outward)
            y = depth * math.sin(outward) + along * math.cos(outward)
            at = (centre_x + x * half_length, centre_y + y * half_depth)
            yield from self.plans_to(state, unit, [Pose(at, (math.degrees(outward) + 180) % 360)])

    def units_to_play(self, state: S, side: str) -> Iterable[U]:
        """In the order in which they should act."""
        return (unit for unit in state.units_of(side) if self.is_in_action(state, unit))

    def reach(self, state: S, unit: U) -> float:
        """How far it can move now. Only the default `moves` and `moves_towards` ask."""
        return 0

    def moves(self, state: S, unit: U, random: Random) -> Iterable[Plan]:
        """A fair sample of all its moves, with no regard to the enemy. None, if it is not time to move."""
        if not (reach := self.reach(state, unit)):
            return ()
        ends = []
        for _ in range(MOVES_SAMPLED):
            heading_deg = random.uniform(0, 360)
            ends.append(
                Pose(advance(unit.position, heading_deg, reach * random.random() ** 0.5), heading_deg)
            )
        table = shapely.Polygon(state.table_corners)
        on_table = (end for end in ends if shapely.contains_xy(table, *end.at))
        return [Plan((), unit.pose), *self.plans_to(state, unit, on_table)]

    def moves_towards(self, state: S, unit: U, goal: Point) -> Iterable[Plan]:
        """A few more moves, chosen with a purpose, which `random` is not offered."""
        heading_deg = bearing_deg(unit.position, goal)
        # It stops a model's length short, so as not to land on an enemy.
        distance = min(self.reach(state, unit), math.dist(unit.position, goal) - max(state.model_size(unit)))
        if distance <= 0:
            return ()
        ends = (
            Pose(advance(unit.position, heading_deg, distance * share), heading_deg) for share in (1, 0.5)
        )
        return self.plans_to(state, unit, ends)

    def attacks(self, state: S, unit: U) -> Iterator[Plan]:
        """Every attack that it might make now. Asked again after each, until none is legal."""
        for enemy in self.enemies(state, unit):
            for odds in self.rules.shots(state, unit, enemy):
                if odds.fire and odds.verdict.allows:
                    yield Plan((odds.fire.action,), target=enemy.id, worth=odds.worth)

    def orders(self, state: S, unit: U) -> Iterable[Plan]:
        """What else is worth doing: repairs, boarding, firing first. Asked before it moves, and last."""
        return ()

    # What it is worth

    def goal(self, state: S, unit: U) -> Point | None:
        """The nearest enemy or objective."""
        return next((enemy.position for enemy in self.enemies(state, unit)), None)

    def gap_to_goal(self, state: S, unit: U, move: Plan, goal: Point) -> float:
        """How far from its goal a move leaves it."""
        return math.dist(move.end.at if move.end else unit.position, goal)

    def move_worth(self, state: S, unit: U, move: Plan) -> float:
        """The harm that it could deal from where the move ends, less the harm that it would risk there."""
        moved = self.moved(state, unit, move)
        future, enemies = state.with_units(moved), self.enemies(state, unit)[:ENEMIES_WEIGHED]
        dealt = max((self._best_worth(future, moved, enemy) for enemy in enemies), default=0)
        risked = sum(self._best_worth(future, enemy, moved) for enemy in enemies) / max(1, len(enemies))
        goal = self.goal(state, unit)
        moves_to_goal = (
            self.gap_to_goal(state, unit, move, goal) / (self.reach(state, unit) or 1) if goal else 0
        )
        return dealt - _CAUTION * risked - _PULL_OF_THE_GOAL * moves_to_goal

    def attack_worth(self, state: S, unit: U, attack: Plan) -> float:
        """Up to twice the harm when the target is nearly finished. An attack worth 0 or less is held back."""
        health = self.rules.token(state, state.unit(attack.target)).health
        return attack.worth * (1 if health is None else 2 - health)

    def moved(self, state: S, unit: U, move: Plan) -> U:
        """The unit as a move would leave it. Add whatever else the odds depend on."""
        return unit.but(at=move.end.at, heading=move.end.heading_deg) if move.end else unit

    # Helpers

    def is_in_action(self, state: S, unit: U) -> bool:
        presence = self.rules.presence(state, unit)
        return (
            presence.status == "fighting" and presence.on_map and not presence.is_ordnance and bool(unit.at)
        )

    def enemies(self, state: S, unit: U) -> list[U]:
        """Those in action on its map, the nearest first."""
        others = (other for other in state.units if other.side not in ("", unit.side, *state.conceded))
        in_action = [other for other in others if other.map == unit.map and self.is_in_action(state, other)]
        return sorted(in_action, key=lambda other: math.dist(unit.position, other.position))

    def plans_to(self, state: S, unit: U, ends: Iterable[Pose]) -> Iterator[Plan]:
        """The move that a player would make by putting the model down at each pose, where that is legal."""
        for end in ends:
            move = self.rules.propose_move(state, unit, Placement(end))
            if move.confirm and move.verdict.allows:
                yield Plan((move.confirm.action,), move.end)

    def _best_worth(self, state: S, attacker: U, target: U) -> float:
        odds = self.rules.best_shot(state, attacker, target)
        return odds.worth if odds else 0


def _way_home(state: AnyState, side: str, centre: Point) -> float:
    """From the table's centre to a side's part of it, in radians: where it stands, or else a free part."""
    ways = [math.pi + math.tau * place / len(state.all_sides) for place in range(len(state.all_sides))]

    def way_to(at: Point) -> float:
        return max(ways, key=lambda way: math.cos(way - math.radians(bearing_deg(centre, at))))

    if own := [way_to(unit.at) for unit in state.units_of(side) if unit.at]:
        return max(ways, key=own.count)
    taken = [way_to(unit.at) for unit in state.units if unit.at and unit.side]
    return min([ways[state.all_sides.index(side)], *ways], key=taken.count)
