"""Laying out a quick battle: which models have arrived, and which of them may stay where they were put."""

from collections.abc import Iterator, Mapping

from tablecam.geometry.lengths import PLATE_MM
from tablecam.play.enrolling import suggest_mount
from tablecam.play.model_actions import EnrolModel
from tablecam.play.stands import SightedStand
from tablecam.rules.action import AnyAction
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState, Unit
from tablecam.rules.verdicts import Placement
from tablecam.vision.live.table_view import TableView
from tablecam.vision.table import Table

_CLOSE_ENOUGH_MM = 100.0
_CLOSE_ENOUGH_DEG = 30.0
"""About as well as a hand copies a map by eye. Any further, and the deployment would be another."""


def arrivals(state: AnyState, table_view: TableView, table: Table | None) -> Iterator[EnrolModel]:
    """Each awaited tag that now lies still. It was printed at a known size, so its look gives its height."""
    awaited = state.quick.awaited_tags if state.quick else ()
    at_rest = {tag.id for tag in table_view.tags if tag.id in awaited and tag.seen and tag.resting}
    for unit in state.units:
        for tag in unit.tags:
            if tag.id in at_rest:
                seen = suggest_mount(state, table_view, table, tag.id, tag.size_mm)
                # A height that was typed or measured is kept. One of 0 would let a table file's stand in.
                height_mm = tag.height_mm or max(seen.height_mm, PLATE_MM)
                yield EnrolModel(unit=unit.id, tag=tag.id, height_mm=height_mm)


def is_close_enough(state: AnyState, unit: Unit, stand: SightedStand) -> bool:
    reach = _CLOSE_ENOUGH_MM / state.mm_per_unit
    return unit.at is not None and stand.pose.is_near(unit.pose, reach, _CLOSE_ENOUGH_DEG)


def deployments_as_they_stand(
    rules: AnyRules, state: AnyState, stands: Mapping[str, SightedStand]
) -> dict[str, AnyAction]:
    """By unit, for each of these models that lies still away from its place, where the rules allow it."""
    actions = {}
    for unit_id, stand in stands.items():
        if stand.seen and stand.resting and stand.standing != "in-place":
            move = rules.propose_move(state, state.unit(unit_id), Placement(stand.pose, stand.error))
            move = move.checked(state)
            if move.confirm and move.verdict.answer == "yes":
                actions[unit_id] = move.confirm.action
    return actions
