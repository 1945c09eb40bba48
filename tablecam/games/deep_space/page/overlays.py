"""What is drawn on the map: drift ghosts, missile paths, arcs and the legal region."""

import math
from collections.abc import Iterator

import shapely
from shapely import Geometry

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.craft import Craft, TurnRecord
from tablecam.games.deep_space.missiles import guidance, launching
from tablecam.games.deep_space.movement import moves, region
from tablecam.games.deep_space.movement.plans import left_to_fly, why_adrift
from tablecam.games.deep_space.state import Battle, is_its_turn
from tablecam.geometry.plane import Pose, advance
from tablecam.rules import shapes
from tablecam.rules.shapes import Shape, Tone
from tablecam.rules.views import Viewer
from tablecam.rules.wording import counted

_ENDLESS_ARC = 60
"""How far to draw the arc of a weapon that has no limit of range."""
_LAUNCH_ARC = 18
_POINT_GHOST = 0.5
_Arc = tuple[float, float]
"""Its middle in degrees off the bow, and its half angle."""


def map_shapes(state: Battle, viewer: Viewer, map_name: str) -> Iterator[Shape]:
    for craft in state.in_space(map_name):
        if craft.is_flown_by_program and state.target_of(craft):
            yield flight_path(guidance.forecast(state, craft), side=craft.side)
        elif tug := state.tug_of(craft):
            yield shapes.line([tug.position, craft.position], "info", "tow", dashed=True)
        elif craft.speed:
            yield from _ghost(state, craft)
        if craft.kind == "mine":
            yield shapes.ring(craft.position, craft.warhead.fuse_range, "warn", side=craft.side)


def unit_shapes(state: Battle, unit: Craft) -> Iterator[Shape]:
    yield from move_shapes(state, unit)
    if unit.is_missile and unit.warhead.blast_radius:
        yield shapes.ring(unit.position, unit.warhead.blast_radius, "bad", "blast")
        yield shapes.ring(unit.position, unit.warhead.fuse_range, "warn", "detector")
    elif not unit.is_wrecked:
        yield from dict.fromkeys(_arcs(state, unit))


def move_shapes(state: Battle, unit: Craft) -> list[Shape]:
    """Where it may end its move. Out of its turn, where it could end its next."""
    is_stuck = (why_adrift(unit) and not unit.speed) or not moves.is_free_to_move(state, unit)
    if state.in_set_up or is_stuck or not guidance.is_guided(unit):
        return []
    is_now = is_its_turn(state, unit) and not (unit.is_missile and unit.this_turn.moved)
    if unit.is_missile:
        drift = shapely.Point(advance(unit.position, unit.course, unit.speed))
        legal: Geometry = drift.buffer(guidance.burn_left(unit) + state.tolerance / 2)
    else:
        legal = region.legal_region(state, unit if is_now else unit.but(this_turn=TurnRecord()))
    return [shapes.area(legal, "good" if is_now else "faint")]


def launch_arcs(state: Battle, craft: Craft, kind: str, tone: Tone) -> Iterator[Shape]:
    stores = (weapon for weapon in craft.weapons if weapon.kind == kind and state.ready(craft, weapon))
    reach = tables.MISSILES[kind].fuel if state.microscale else _LAUNCH_ARC
    for way in {way for store in stores for way in launching.launch_arcs(craft, store)}:
        yield arc(state, craft, reach, tone, way=way)


def flight_path(forecast: guidance.Forecast, side: str = "") -> Shape:
    tone: Tone = "bad" if forecast.arrives else "faint"
    label = counted(len(forecast.runs), "move") if forecast.arrives else forecast.impact
    return shapes.arrow(forecast.path, tone, label, dashed=True, side=side)


def arc(
    state: Battle, craft: Craft, reach: float, tone: Tone, label: str = "", way: _Arc = (0, 180)
) -> Shape:
    """What lies within range of the hull: by default, all round."""
    (middle_deg, half_deg), reach = way, reach if math.isfinite(reach) else _ENDLESS_ARC
    muzzle = Pose(craft.position, craft.heading + middle_deg)
    return shapes.arc(state.outline(craft), muzzle, half_deg, reach, tone, label)


def _ghost(state: Battle, craft: Craft) -> Iterator[Shape]:
    """Where it drifts to next: by the end of this turn if it has a way to go, or else of its next."""
    to_go = left_to_fly(craft, craft.speed) if is_its_turn(state, craft) else 0
    ghost = craft.but(at=advance(craft.position, craft.course, to_go if to_go > 0.01 else craft.speed))
    yield shapes.line([craft.position, ghost.position], "faint", dashed=True, side=craft.side)
    if shapely.area(hull := state.hull(ghost)):
        yield shapes.outline(hull, "faint", dashed=True, side=craft.side)
    else:
        yield shapes.ring(ghost.position, _POINT_GHOST / state.scale, "faint", side=craft.side)


def _arcs(state: Battle, craft: Craft) -> Iterator[Shape]:
    for weapon in (weapon for weapon in craft.weapons if weapon.working):
        if gun := tables.GUNS.get(weapon.kind):
            if weapon.mount == "fixed":
                yield arc(state, craft, gun.range, "warn", gun.title.lower(), (0, tables.FIXED_ARC_DEG))
            elif math.isfinite(gun.range):
                yield arc(state, craft, gun.range, "warn", f"{gun.range:g} in")
    for kind in launching.missile_kinds(craft):
        yield from launch_arcs(state, craft, kind, "info")
