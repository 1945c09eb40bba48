"""Proximity detectors, IFF and blasts."""

import math
from collections.abc import Sequence
from itertools import pairwise

import shapely
from shapely import Geometry
from shapely.ops import substring

from tablecam.games.deep_space.combat import damage, ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.geometry import hulls
from tablecam.geometry.plane import Point
from tablecam.rules.dice import Dice
from tablecam.rules.legality import within
from tablecam.rules.umpire import Umpire

_GOES_OFF_ON = 4


def knows_code(state: Battle, side: str, code_side: str) -> bool:
    """Whether a side's ships can answer another side's mines."""
    holders = (craft for craft in state.units_of(side) if not craft.destroyed)
    return side == code_side or any(code_side in craft.iff_codes for craft in holders)


def is_clear_of_launcher(state: Battle, missile: Craft) -> bool:
    launcher = state.launcher_of(missile)
    return not launcher or ranging.range_between(state, missile, launcher) > missile.warhead.blast_radius


def will_blast(state: Battle, missile: Craft) -> bool:
    """Whether going off where it is would catch everything near it."""
    return bool(missile.warhead.blast_radius) and is_clear_of_launcher(state, missile)


def _armed_stretch(state: Battle, missile: Craft, end: Point) -> Geometry | None:
    """The part of its move that comes after it has left its launcher's side for good."""
    if not is_clear_of_launcher(state, missile.but(at=end)):
        return None
    if end == missile.position:
        return shapely.Point(end)
    path = shapely.LineString([missile.position, end])
    if not (launcher := state.launcher_of(missile)):
        return path
    too_near = shapely.buffer(state.outline(launcher), missile.warhead.blast_radius, quad_segs=16)
    unarmed = hulls.vertices(path.intersection(too_near))
    arms_after = max((math.dist(missile.position, point) for point in unarmed), default=0)
    return substring(path, arms_after, path.length)


def passers_by(state: Battle, missile: Craft, end: Point) -> list[tuple[Point, float, Craft]]:
    """On its move to `end`: where it passes each craft that could set it off, and how near, in order."""
    if not missile.warhead.fuse_range or not (stretch := _armed_stretch(state, missile, end)):
        return []
    met = []
    for craft in state.in_space(missile.map):
        to_centre = ranging.distance_to_stretch(craft.position, missile.position, end)
        may_be_near = within(to_centre - ranging.reach(state, craft), 0, missile.warhead.fuse_range) == "yes"
        if may_be_near and _is_sensed(state, missile, craft):
            here, there = hulls.nearest_points(stretch, state.outline(craft))
            gap = math.hypot(math.dist(here, there), ranging.rise(state, missile, craft))
            if within(gap, 0, missile.warhead.fuse_range) == "yes":
                met.append((here, gap, craft))
    return sorted(met, key=lambda meeting: math.dist(missile.position, meeting[0]))


def passing(state: Battle, mover: Craft, path: Sequence[Point], missile: Craft) -> tuple[float, Craft] | None:
    """If a path comes within reach of an armed detector: how near, and the mover as it then stands."""
    if not missile.is_missile or state.launcher_of(missile) or not _is_sensed(state, missile, mover):
        return None
    passes = (_closest_pass(state, mover, missile, leg) for leg in pairwise(path))
    closest = min(passes, key=lambda found: found[0], default=None)
    return closest if closest and within(closest[0], 0, missile.warhead.fuse_range) == "yes" else None


def run_past_fuses(state: Battle, mover_id: str, path: Sequence[Point], umpire: Umpire) -> Battle:
    """Test every detector that a craft has just flown by. A blast catches it where it passed."""
    mover = state.unit(mover_id)
    missiles = (c for c in state.units if c.is_missile and c.map == mover.map and state.is_in_space(c))
    for listed in sorted(missiles, key=lambda missile: math.dist(path[0], missile.position)):
        missile = state.find(listed.id)
        if missile and (closest := passing(state, state.unit(mover_id), path, missile)):
            gap, passer = closest
            state = try_fuse(state.with_units(passer), missile, passer, gap, umpire)
            state = state.with_units(state.unit(mover_id).but(at=mover.at))
    return state


def try_fuse(state: Battle, missile: Craft, passer: Craft, gap: float, umpire: Umpire) -> Battle:
    """Roll for one passer-by. The missile is gone from the state if it went off."""
    closer = math.floor(missile.warhead.fuse_range - gap + hulls.EPSILON)
    if not umpire.count_hits(f"{missile.name}'s detector", 1, Dice(1, bonus=closer), _GOES_OFF_ON):
        umpire.say(f"{passer.name} passes {gap:.1f} in from {missile.name}, which stays quiet.")
        return state.with_units(missile.but(fuse_tested=(*missile.fuse_tested, passer.id)))
    umpire.say(f"{passer.name} sets off {missile.name}, at {gap:.1f} in.")
    return go_off_beside(state, missile, passer, umpire)


def go_off_beside(state: Battle, missile: Craft, victim: Craft, umpire: Umpire) -> Battle:
    """The whole salvo explodes, with no roll to hit."""
    dice = missile.warhead.damage.times(state.strength(missile))
    umpire.record_attack(missile, victim, "", damage.chance_to_harm(dice.distribution, victim), verb="bursts")
    return blast(state, missile, dice, victim, umpire)


def blast(state: Battle, missile: Craft, dice: Dice, struck: Craft, umpire: Umpire) -> Battle:
    """One damage roll, against what was struck and everything else in the radius, each with its own armor."""
    state, victims = state.without_units(missile.id), [struck]
    if will_blast(state, missile):
        victims += [craft for craft in caught_in_blast(state, missile) if craft.id != struck.id]
    total = umpire.roll("Damage", dice)
    for victim in victims:
        if state.find(victim.id):
            state = damage.strike(state, victim.id, total, umpire, missile.side)
    return state


def caught_in_blast(state: Battle, missile: Craft) -> list[Craft]:
    radius = missile.warhead.blast_radius
    others = (c for c in state.in_space(missile.map) if c.id != missile.id and c.kind != "asteroid")
    return [c for c in others if within(ranging.range_between(state, missile, c), 0, radius) == "yes"]


def _is_sensed(state: Battle, missile: Craft, craft: Craft) -> bool:
    if not missile.warhead.fuse_range or craft.is_missile or craft.kind == "asteroid" or craft.destroyed:
        return False
    is_known = missile.kind == "mine" and knows_code(state, craft.side, missile.side)
    return not is_known and craft.id not in missile.fuse_tested


def _closest_pass(state: Battle, mover: Craft, missile: Craft, leg: Sequence[Point]) -> tuple[float, Craft]:
    """The least gap on one straight stretch, and the mover as it then stands."""
    # Seen from the mover's start, it is the missile that moves, the opposite way.
    (x, y), (start, stop) = missile.position, leg
    seen = shapely.LineString([(x, y), (x + start[0] - stop[0], y + start[1] - stop[1])])
    here, there = hulls.nearest_points(seen, state.outline(mover.but(at=start)))
    passing = mover.but(at=(start[0] + x - here[0], start[1] + y - here[1]))
    return math.hypot(math.dist(here, there), ranging.rise(state, missile, mover)), passing
