"""How the program flies a missile, a mine or a loaded drone. Velocities are complex numbers here."""

import cmath
import math
from dataclasses import dataclass

import shapely

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat.ranging import distance_to_stretch
from tablecam.games.deep_space.craft import MAX_SPEED, Craft
from tablecam.games.deep_space.movement.plans import left_to_fly, why_adrift
from tablecam.games.deep_space.state import Battle, turns_until
from tablecam.geometry import hulls
from tablecam.geometry.plane import Point, advance, bearing_deg, turn_deg

TURNS_FORESEEN = 6
_AIMING_STEP_DEG = 0.5


@dataclass(frozen=True)
class Run:
    """One turn's move."""

    missile: Craft
    """At the start of it, with the velocity that its burn gives."""
    end: Point
    arrives: bool
    """It reaches its target's hull, where the move then ends."""


@dataclass(frozen=True)
class Forecast:
    """The moves to come, if the target only drifts."""

    runs: tuple[Run, ...]
    target: Craft | None
    """Where it would be by the last of them."""

    @property
    def arrives(self) -> bool:
        return self.runs[-1].arrives

    @property
    def arrived(self) -> Craft | None:
        """The missile as it reaches the hull."""
        return self.runs[-1].missile.but(at=self.runs[-1].end) if self.arrives else None

    @property
    def path(self) -> list[Point]:
        return [self.runs[0].missile.position, *(run.end for run in self.runs)]

    @property
    def impact(self) -> str:
        if not self.arrives:
            return "will miss" if self.target else "has no target"
        return "arrives on its next move" if len(self.runs) == 1 else f"arrives in {len(self.runs)} moves"


def fuel_left(missile: Craft) -> float:
    return max(0.0, missile.warhead.fuel - missile.fuel_used) if missile.is_missile else math.inf


def burn_left(missile: Craft) -> float:
    """By how much it can change its velocity in one turn."""
    return 0 if why_adrift(missile) else min(missile.drive_points, fuel_left(missile))


def is_guided(missile: Craft) -> bool:
    return not missile.is_missile or missile.warhead.is_guided


def next_run(state: Battle, missile: Craft, target: Craft | None) -> Run:
    velocity = complex(*missile.velocity)
    if not is_guided(missile):
        velocity += cmath.rect(burn_left(missile), math.radians(missile.heading))
    elif target:
        velocity = _homing_velocity(state, missile, target)
    return run_at(state, missile, velocity, target)


def run_at(state: Battle, missile: Craft, velocity: complex, target: Craft | None) -> Run:
    """The move that it makes if it burns to this velocity."""
    burn = abs(velocity - complex(*missile.velocity))
    speed = min(abs(velocity), MAX_SPEED)
    course = math.degrees(cmath.phase(velocity)) % 360 if speed > hulls.EPSILON else missile.course
    missile = missile.but(
        speed=speed if missile.is_missile else float(min(round(speed), tables.DRONE_SPEED)),
        course=course,
        heading=course if is_guided(missile) and burn else missile.heading,
        fuel_used=missile.fuel_used + burn * missile.is_missile,
    )
    end = _point(complex(*missile.position) + complex(*missile.velocity))
    if target:
        path = shapely.LineString([missile.position, end]) if missile.speed else shapely.Point(end)
        outline = state.outline(target)
        if path.distance(outline) <= state.tolerance:
            touching = path.intersection(outline)
            ends = (path, outline) if touching.is_empty else (touching, shapely.Point(missile.position))
            return Run(missile, hulls.nearest_points(*ends)[0], arrives=True)
    return Run(missile, end, arrives=False)


def forecast(state: Battle, missile: Craft) -> Forecast:
    target = state.target_of(missile)
    target = target and _at_next_move_of(state, missile, target)
    runs = [next_run(state, missile, target)]
    while target and not runs[-1].arrives and len(runs) < TURNS_FORESEEN and not is_spent(runs[-1], target):
        target = _drifted(target, 1)
        runs.append(next_run(state, runs[-1].missile.but(at=runs[-1].end), target))
    return Forecast(tuple(runs), target)


def is_spent(run: Run, target: Craft | None) -> bool:
    """Whether a missile has nothing left to fly at, or no fuel and no hope of closing on it."""
    if not run.missile.is_missile or run.missile.kind == "mine":
        return False
    if target is None:
        return True
    gap = complex(*target.position) - complex(*run.end)
    closing = complex(*run.missile.velocity) - complex(*target.velocity)
    return fuel_left(run.missile) < hulls.EPSILON and (gap * closing.conjugate()).real <= 0


def aimed_heading(missile: Craft, target: Craft) -> float:
    """Where to point an unguided missile, within a fixed gun's arc, to pass nearest the target's centre."""
    arc = tables.FIXED_ARC_DEG
    direct = turn_deg(missile.heading, bearing_deg(missile.position, target.position))
    sweep = (-arc + step * _AIMING_STEP_DEG for step in range(round(2 * arc / _AIMING_STEP_DEG) + 1))
    start, drift = complex(*missile.position), complex(*missile.velocity)
    reaches = [0.0, *(_reach(missile, turns) for turns in range(1, TURNS_FORESEEN + 1))]
    drifts = [_drifted(target, turns).position for turns in range(TURNS_FORESEEN)]

    def miss(offset_deg: float) -> float:
        ahead = cmath.rect(1, math.radians(missile.heading + offset_deg))
        stops = [_point(start + turns * drift + reach * ahead) for turns, reach in enumerate(reaches)]
        # An inch for each turn's wait: the target will hardly hold its course.
        return min(distance_to_stretch(at, *stops[turn : turn + 2]) + turn for turn, at in enumerate(drifts))

    return (missile.heading + min([max(-arc, min(arc, direct)), *sweep], key=miss)) % 360


def _at_next_move_of(state: Battle, missile: Craft, target: Craft) -> Craft:
    """The target, after whatever drifting it does before the missile next moves."""
    missile_waits = turns_until(state, missile.side) or (math.inf if missile.this_turn.moved else 0)
    target_waits = turns_until(state, target.side)
    if target_waits >= missile_waits:
        return target
    distance = target.speed if target_waits else left_to_fly(target, target.speed)
    return target.but(at=advance(target.position, target.course, distance))


def _homing_velocity(state: Battle, missile: Craft, target: Craft) -> complex:
    """The least burn that reaches the hull now; or else a burn towards where the target can first be met."""
    start, velocity, burn = complex(*missile.position), complex(*missile.velocity), burn_left(missile)
    top_speed = math.inf if missile.is_missile else tables.DRONE_SPEED
    outline = state.outline(target)
    nearest = hulls.nearest_point(outline, missile.position)
    if nearest == missile.position:
        return velocity
    aims = [complex(*point) - start for point in (target.position, nearest, *hulls.vertices(outline))]
    through = [aim * max(1, (velocity / aim).real) for aim in aims if aim and abs(aim) <= top_speed]
    cheapest = min(through, key=lambda wanted: abs(wanted - velocity), default=None)
    if cheapest is not None and abs(cheapest - velocity) <= burn + hulls.EPSILON:
        return cheapest
    for turns in range(2, TURNS_FORESEEN + 1):
        aim = complex(*_drifted(target, turns - 1).position) - start
        if abs(aim - turns * velocity) <= _reach(missile, turns):
            # Half a turn's flight is left in hand, so that it can still turn on its last run.
            return _steered(velocity, aim, min(top_speed, abs(aim) / (turns - 0.5)), burn)
    return _steered(velocity, aims[0], top_speed, burn)


def _steered(velocity: complex, aim: complex, speed: float, burn: float) -> complex:
    """First cancel the drift across the line to the aim, then make for this speed along it."""
    line = aim / abs(aim) if aim else 1
    along, across = (velocity / line).real, (velocity / line).imag
    sideways = max(-burn, min(burn, across))
    spare = math.sqrt(burn**2 - sideways**2)
    return complex(along + max(-spare, min(spare, speed - along)), across - sideways) * line


def _reach(missile: Craft, turns: int) -> float:
    """How far burning flat out takes it from where it would drift."""
    burn, fuel = burn_left(missile), fuel_left(missile)
    return sum(min(burn * turn, fuel) for turn in range(1, turns + 1))


def _drifted(craft: Craft, turns: int) -> Craft:
    return craft.but(at=_point(complex(*craft.position) + turns * complex(*craft.velocity)))


def _point(place: complex) -> Point:
    return (place.real, place.imag)
