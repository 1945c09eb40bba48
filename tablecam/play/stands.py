"""Where sightings meet the record: the camera proposes, the rules judge, a player confirms."""

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from tablecam.geometry.plane import Pose, rotate
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState, StandPose, TagMount, Unit
from tablecam.vision.observation import TrackedTag

_UNTOUCHED_MM = 5.0
_UNTOUCHED_DEG = 5.0
"""A stand that has shifted less than this has only been jogged, or measured again."""
_LEAST_ERROR_MM = 0.05
"""Keeps the weight of a tag with no stated error finite."""
_LONGEST_DETOUR = 1.2
"""How much longer than the straight line a hand's way may be, when it carries a model to its place."""
_ROUNDING = 0.01

Standing = Literal["in-place", "aside", "moved"]


@dataclass(frozen=True)
class SightedStand:
    """Where the camera has a unit's model."""

    pose_mm: Pose
    pose: Pose
    """The same, in game distances."""
    error: float
    heading_error_deg: float
    seen: bool
    resting: bool
    standing: Standing
    """`aside`: away from its place on record, but untouched since then, or being carried there.
    `moved`: a proposed move."""

    @property
    def as_stored(self) -> tuple[float, float, float]:
        x_mm, y_mm = self.pose_mm.at
        return round(x_mm, 1), round(y_mm, 1), round(self.pose_mm.heading_deg, 1)


def find_stands(rules: AnyRules, state: AnyState, tags: Iterable[TrackedTag]) -> dict[str, SightedStand]:
    """The stand of each unit on this table that has one of its tags tracked. Other tags play no part."""
    tag_by_id = {tag.id: tag for tag in tags}
    stands = {}
    for unit in state.units:
        sighted = [(mount, tag_by_id[mount.id]) for mount in unit.tags if mount.id in tag_by_id]
        if sighted and unit.map == state.map_on_table and rules.presence(state, unit).on_map:
            stands[unit.id] = _stand(rules, state, unit, sighted)
    return stands


def stamp_stands(rules: AnyRules, before: AnyState, after: AnyState, tags: Sequence[TrackedTag]) -> AnyState:
    """Note where each model stood as its record changed, so that only a later touch counts as a move."""
    has_just_begun = before.is_laying_out and not after.is_laying_out
    if has_just_begun:
        after = left_standing(rules, after, tags)
    stands_before, stands = find_stands(rules, before, tags), find_stands(rules, after, tags)
    stamped = []
    for unit in after.units:
        earlier, stand = before.find(unit.id), stands.get(unit.id)
        was_moved = earlier is not None and _has_a_new_place(before, earlier, after, unit)
        if stand and stand.resting and stand.standing == "in-place":
            if was_moved or has_just_begun or unit.stand_bound_for or not is_untouched(unit, stand.pose_mm):
                error = round(_hull_error(after, unit, stand), 4)
                stamped.append(unit.but(stand=stand.as_stored, stand_bound_for=None, error=error))
        elif earlier and was_moved:
            bound_for = _unreached_place(before, earlier, stands_before.get(unit.id))
            stamped.append(unit.but(stand=stand and stand.as_stored, stand_bound_for=bound_for, error=0))
    return after.with_units(*stamped)


def _unreached_place(state: AnyState, unit: Unit, stand: SightedStand | None) -> StandPose | None:
    """The unit's place on record, if its model has yet to be carried there. A hand may be doing so now."""
    if stand is None or stand.standing != "aside" or unit.at is None:
        return None
    (x_mm, y_mm), heading_deg = state.table_from_game(unit.pose)
    return round(x_mm, 1), round(y_mm, 1), round(heading_deg, 1)


def _has_a_new_place(before: AnyState, earlier: Unit, after: AnyState, unit: Unit) -> bool:
    """A change of scale or unit gives every position new numbers, but leaves it where it was on the table."""
    if (earlier.at, earlier.heading) == (unit.at, unit.heading):
        return False
    if earlier.at is None or unit.at is None:
        return True
    was_mm, is_mm = before.table_from_game(earlier.pose), after.table_from_game(unit.pose)
    return not was_mm.is_near(is_mm, _ROUNDING, _ROUNDING)


def _stand(
    rules: AnyRules, state: AnyState, unit: Unit, sighted: list[tuple[TagMount, TrackedTag]]
) -> SightedStand:
    # A covered tag is only remembered, so any tag in view outvotes it.
    sighted = [(mount, tag) for mount, tag in sighted if tag.seen] or sighted
    pose_mm, error_mm = _fuse([_model_pose(mount, tag) for mount, tag in sighted])
    pose = state.game_from_table(pose_mm)
    seen, resting = sighted[0][1].seen, all(tag.resting for _, tag in sighted)
    is_being_carried = _is_being_put_down(state, unit) or (
        not resting and _is_on_its_way(state, unit, pose_mm)
    )
    standing: Standing = "moved"
    if unit.at is not None and rules.is_in_place(state, unit, pose):
        standing = "in-place"
    elif is_untouched(unit, pose_mm) or is_being_carried or _is_a_step_behind(rules, state, unit, pose):
        standing = "aside"
    heading_error_deg = min(tag.heading_error_deg for _, tag in sighted)
    return SightedStand(
        pose_mm, pose, error_mm / state.mm_per_unit, heading_error_deg, seen, resting, standing
    )


def _hull_error(state: AnyState, unit: Unit, stand: SightedStand) -> float:
    """Ranges run from a hull's ends, which swing with any error in its heading."""
    half_diagonal = math.hypot(*state.model_size(unit)) / 2
    return math.hypot(stand.error, half_diagonal * math.radians(stand.heading_error_deg))


def _model_pose(mount: TagMount, tag: TrackedTag) -> tuple[Pose, float]:
    """The model's centre and bow as one tag has them, with the error in millimetres."""
    heading_deg = tag.heading_deg - mount.rotation_deg
    x_mm, y_mm = rotate((mount.ahead_mm, mount.left_mm), heading_deg)
    swing_mm = math.hypot(x_mm, y_mm) * math.radians(tag.heading_error_deg)
    return Pose((tag.x_mm - x_mm, tag.y_mm - y_mm), heading_deg), math.hypot(tag.error_mm, swing_mm)


def _fuse(estimates: list[tuple[Pose, float]]) -> tuple[Pose, float]:
    """A weighted mean. Its error is the best tag's, widened by how far the tags disagree."""
    weighted = [(pose, max(error_mm, _LEAST_ERROR_MM) ** -2) for pose, error_mm in estimates]
    centre = sum(complex(*pose.at) * weight for pose, weight in weighted) / sum(w for _, w in weighted)
    bow = sum(cmath.rect(weight, math.radians(pose.heading_deg)) for pose, weight in weighted)
    disagreement_mm = max(abs(complex(*pose.at) - centre) for pose, _ in weighted)
    fused = Pose((centre.real, centre.imag), math.degrees(cmath.phase(bow)) % 360)
    # The tags share the camera's error, so averaging them does not shrink it.
    return fused, math.hypot(min(error_mm for _, error_mm in estimates), disagreement_mm)


def _is_being_put_down(state: AnyState, unit: Unit) -> bool:
    """A quick battle's model is on its way to the place chosen for it, until the start or its arrival."""
    if state.quick is None or unit.at is None:
        return False
    return state.in_set_up or any(tag.id in state.quick.awaited_tags for tag in unit.tags)


def _is_a_step_behind(rules: AnyRules, state: AnyState, unit: Unit, pose: Pose) -> bool:
    """Whether the model was carried to its last place after the rules had moved it on."""
    if unit.stand_bound_for is None:
        return False
    last = state.game_from_table(Pose(unit.stand_bound_for[:2], unit.stand_bound_for[2]))
    return rules.is_in_place(state, unit.but(at=last.at, heading=last.heading_deg), pose)


def is_untouched(unit: Unit, pose_mm: Pose) -> bool:
    if unit.stand is None:
        return False
    return pose_mm.is_near(Pose(unit.stand[:2], unit.stand[2]), _UNTOUCHED_MM, _UNTOUCHED_DEG)


def _is_on_its_way(state: AnyState, unit: Unit, pose_mm: Pose) -> bool:
    """Whether a model in a hand is between where it stood aside and its place on record."""
    if unit.stand is None or unit.at is None:
        return False
    start_mm, goal_mm = unit.stand[:2], state.table_from_game(unit.pose).at
    way_mm = math.dist(start_mm, pose_mm.at) + math.dist(pose_mm.at, goal_mm)
    return way_mm <= _LONGEST_DETOUR * math.dist(start_mm, goal_mm)


def left_standing(rules: AnyRules, state: AnyState, tags: Sequence[TrackedTag]) -> AnyState:
    """`state` with every model noted where it now is, so that those out of place are to be carried."""
    stands = find_stands(rules, state, tags)
    return state.with_units(
        *(unit.but(stand=stands[unit.id].as_stored if unit.id in stands else None) for unit in state.units)
    )
