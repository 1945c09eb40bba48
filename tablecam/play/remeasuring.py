"""When a photo measures a tag's height, its stand seems to shift. The record must shift with it."""

import math
from collections.abc import Iterable, Sequence

from tablecam.geometry.lengths import PLATE_MM
from tablecam.play.stands import SightedStand, find_stands
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState, TagMount, Unit
from tablecam.vision.observation import TrackedTag
from tablecam.vision.table import TagSpec

_RECORDED_FROM_STAND_MM = 5.0  # A record further than this from its stand was put there by the rules.


def remeasured_units(state: AnyState, measured: Iterable[TagSpec]) -> list[Unit]:
    """The units on the table whose tags differ from what was measured, with those tags corrected."""
    by_id = {spec.id: spec for spec in measured}

    def corrected(mount: TagMount) -> TagMount:
        spec = by_id.get(mount.id)
        if spec is None or (abs(spec.height - mount.height_mm) < PLATE_MM / 2 and spec.size == mount.size_mm):
            return mount
        return mount.but(height_mm=spec.height, size_mm=spec.size or mount.size_mm)

    on_table = [unit for unit in state.units if unit.map == state.map_on_table]
    return [
        unit.but(tags=tags) for unit in on_table if (tags := tuple(map(corrected, unit.tags))) != unit.tags
    ]


def remeasuring_actions(
    rules: AnyRules,
    state: AnyState,
    remeasured: Sequence[Unit],
    tags_before: Sequence[TrackedTag],
    tags_after: Sequence[TrackedTag],
) -> list[dict[str, object]]:
    """Give the units their corrected tags, in such a way that no stand then counts as moved."""
    stands_before, stands_after = (
        find_stands(rules, state, tags_before),
        find_stands(rules, state, tags_after),
    )
    actions: list[dict[str, object]] = []
    for unit in remeasured:
        actions.append({"type": "set-tags", "unit": unit.id, "tags": [tag.model_dump() for tag in unit.tags]})
        before, after = stands_before.get(unit.id), stands_after.get(unit.id)
        if not (before and after) or before.standing == "moved":
            continue
        if rules.surface != "hex" and _was_recorded_from(before, unit, state):
            actions.append({"type": "place", "unit": unit.id, "at": after.pose.at, "heading": unit.heading})
        elif not rules.is_in_place(state, unit, after.pose):
            actions.append({"type": "stand-aside", "unit": unit.id, "stand": after.as_stored})
    return actions


def _was_recorded_from(stand: SightedStand, unit: Unit, state: AnyState) -> bool:
    return (
        unit.at is not None
        and math.dist(unit.at, stand.pose.at) * state.mm_per_unit < _RECORDED_FROM_STAND_MM
    )
