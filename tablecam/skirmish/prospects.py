"""What a shot from a place would be worth: quick estimates, by which the computer weighs many moves."""

import math
from collections.abc import Sequence

import shapely

from tablecam.geometry import hulls
from tablecam.geometry.plane import Point, Pose, bearing_deg, turn_deg
from tablecam.rules.caching import once_per_state
from tablecam.rules.state import Terrain
from tablecam.skirmish import routes
from tablecam.skirmish.combat.aiming import Aim, cover_between, crosses, disarmed
from tablecam.skirmish.combat.firing import spent
from tablecam.skirmish.combat.volley import Volley
from tablecam.skirmish.rulebook.schema import Band
from tablecam.skirmish.state import Fighter, Skirmish
from tablecam.skirmish.turns import health, worth_of

_WORTH_OF_A_CONDITION = 0.1
"""A share of the target's own worth."""
_BEHIND_A_WALL = 0.4
"""What is left of a threat when the enemy must first walk round something."""


def worth_of_volley(aim: Aim, volley: Volley) -> float:
    """The points that it takes, on average. A wounded unit fights on, so finishing one counts for more."""
    state, target = aim.state, aim.target
    share = volley.share_taken(max(1, state.wounds_left(target)))
    if aim.weapon.inflicts and aim.weapon.inflicts not in target.conditions:
        share += _WORTH_OF_A_CONDITION * (1 - (1 - volley.through) ** volley.mean_shots)
    return share * worth_of(state, target) * (1 + health(state, target)) / 2


class Prospects:
    """Ranges are taken as if all bases were round, and sight from centre to centre."""

    def __init__(self, state: Skirmish) -> None:
        self._state = state
        self._worths: dict[object, float] = {}
        self._next_poses: dict[tuple[str, Pose], list[Pose]] = {}
        self._weapons = {unit.id: list(state.weapons_of(unit)) for unit in state.units}
        self._radii = {
            unit.id: 0 if state.ranges_from_centres else min(state.model_size(unit)) / 2
            for unit in state.units
        }
        self._areas = [area for area in state.terrain if area.map == state.map_on_table]
        self._walls = [hulls.polygon(area.outline) for area in self._areas if state.blocks_sight(area)]

    def shooting(self, unit: Fighter, enemies: Sequence[Fighter]) -> float:
        """From where it stands, each weapon that it may still use at its best target."""
        ready = [key for key in self._weapons[unit.id] if not any(spent(self._state, unit, key))]
        each = [self._shots(unit, unit.pose, enemy, ready) for enemy in enemies]
        return self._best_attacks(unit, [max(worths) for worths in zip(*each, strict=True)])

    def after_moving(self, unit: Fighter, target: Fighter) -> float:
        """What it could do to a target in its next turn, if the target stayed there."""
        state, weapons = self._state, self._weapons[unit.id]
        profile = state.profile(unit)
        if profile.templates:
            if (unit.id, unit.pose) not in self._next_poses:
                self._next_poses[unit.id, unit.pose] = [route.end for route in routes.routes_of(state, unit)]
            poses = self._next_poses[unit.id, unit.pose]
            return max(self._best_attacks(unit, self._shots(unit, pose, target, weapons)) for pose in poses)
        slack_deg = 180 if profile.turn is None else profile.turn
        return self._best_attacks(
            unit, self._shots(unit, unit.pose, target, weapons, profile.move, slack_deg)
        )

    def _best_attacks(self, unit: Fighter, worths: list[float]) -> float:
        return sum(sorted(worths, reverse=True)[: self._state.profile(unit).attacks])

    def _shots(
        self,
        unit: Fighter,
        pose: Pose,
        target: Fighter,
        keys: list[str],
        closing: float = 0,
        slack_deg: float = 0,
    ) -> list[float]:
        """Each weapon's worth, if the unit may first close by so much, and turn by so much."""
        apart, weapons = math.dist(pose.at, target.position), self._state.book.weapons
        distance = max(0.0, apart - self._radii[unit.id] - self._radii[target.id] - closing)
        off_bow_deg = turn_deg(pose.heading_deg, bearing_deg(pose.at, target.position))
        slack_deg += math.degrees(math.atan2(self._radii[target.id], apart))
        bears = [
            distance <= weapons[key].reach + hulls.EPSILON
            and abs(turn_deg(weapons[key].facing, off_bow_deg)) <= weapons[key].arc / 2 + slack_deg
            for key in keys
        ]
        if not any(bears):
            return [0.0] * len(keys)
        cover = cover_between(self._state, self._areas, pose.at, target.position)
        in_sight = (_BEHIND_A_WALL if closing else 0) if self._is_hidden(pose.at, target.position) else 1
        return [
            self._worth(unit, target, key, weapons[key].band_at(distance), cover)
            * (in_sight if weapons[key].needs_sight else 1)
            if does_bear
            else 0.0
            for key, does_bear in zip(keys, bears, strict=True)
        ]

    def _is_hidden(self, origin: Point, target: Point) -> bool:
        return any(
            crosses(wall, origin, target)
            and not (shapely.contains_xy(wall, *origin) or shapely.contains_xy(wall, *target))
            for wall in self._walls
        )

    def _worth(self, unit: Fighter, target: Fighter, key: str, band: Band, cover: Terrain | None) -> float:
        both = ((each.id, each.has_moved, each.conditions) for each in (unit, target))
        case = (*both, key, band.modifier, cover and cover.kind)
        if case not in self._worths:
            aim = Aim(self._state, unit, target, key)
            is_futile = aim.lacking_stat or any(disarmed(self._state, unit, aim.weapon))
            self._worths[case] = (
                0 if is_futile else worth_of_volley(aim, aim.volley(aim.influences(band, cover)))
            )
        return self._worths[case]


prospects_in = once_per_state(Prospects)
