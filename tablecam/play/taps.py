"""Answers to taps on the map: a unit, a second unit or a spot, and a planned move."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NotRequired, TypedDict

from tablecam.geometry.plane import Point, bearing_deg, turn_deg
from tablecam.play.stands import SightedStand
from tablecam.play.view import may_take, open_to
from tablecam.rules.protocol import AnyRules
from tablecam.rules.shapes import Shape
from tablecam.rules.state import AnyState, Unit
from tablecam.rules.verdicts import Measurement, MoveVerdict, Odds, Placement
from tablecam.rules.views import Card, Offer, Selection, Viewer

_NEAREST_ENEMIES_WEIGHED = 12
"""Each one costs a full set of odds, on every step of a drag."""
_LEAST_GAP_TOLD_MM = 4
"""Less than this, a tape held over two models would not show."""


@dataclass(frozen=True)
class Threat:
    """A best shot, in brief."""

    attacker: str
    target: str
    target_id: str
    weapon: str
    chance: float | None
    """That it does harm."""


class TapAnswer(TypedDict):
    revision: int
    offers: tuple[Offer, ...]
    card: NotRequired[Card]
    shapes: NotRequired[Sequence[Shape]]
    best_shot: NotRequired[Threat | None]
    """Only one that this seat could fire now."""
    measurement: NotRequired[Measurement]
    off_bow_deg: NotRequired[float]
    shots: NotRequired[list[Odds]]
    range_between_stands: NotRequired[float | None]
    """Where models stand a little off their places, and a tape would therefore disagree with the range."""


class PlanAnswer(TypedDict):
    revision: int
    move: MoveVerdict
    shapes: Sequence[Shape]
    best_shot: Threat | None
    best_reply: Threat | None


def inspect(
    rules: AnyRules,
    state: AnyState,
    viewer: Viewer,
    selection: Selection,
    revision: int = 0,
    stands: Mapping[str, SightedStand] | None = None,
) -> TapAnswer:
    unit = state.unit(selection.unit or "")
    target = state.unit(selection.target) if selection.target else None
    offers = open_to(viewer, state, rules.offers(state, viewer, selection))
    answer: TapAnswer = {"revision": revision, "offers": offers}
    if target is None and selection.spot is None:
        answer["card"] = rules.card(state, unit, viewer)
        answer["shapes"] = tuple(rules.unit_shapes(state, unit)) if _is_shown(rules, state, unit) else ()
        answer["best_shot"] = _shot_to_take(rules, state, viewer, unit)
    elif target is not None and _share_a_map(rules, state, unit, target):
        answer["measurement"] = rules.measure(state, unit, target)
        answer["off_bow_deg"] = _off_bow_deg(unit, target.position)
        answer["shots"] = _shots(rules, state, viewer, unit, target)
        answer["range_between_stands"] = _range_between_stands(
            rules, state, (unit, target), answer["measurement"], stands or {}
        )
    elif selection.spot is not None and _is_shown(rules, state, unit):
        answer["measurement"] = rules.measure(state, unit, selection.spot)
        answer["off_bow_deg"] = _off_bow_deg(unit, selection.spot)
    return answer


def weigh_move(
    rules: AnyRules, state: AnyState, unit_id: str, placement: Placement, revision: int = 0
) -> PlanAnswer:
    """The verdict on a move, with the best shot from where it ends and the best shot at it there."""
    unit = state.unit(unit_id)
    move = rules.propose_move(state, unit, placement).checked(state)
    moved = rules.after_move(state, unit, move)
    future = state.with_units(moved)
    enemies = _nearest_enemies(rules, future, moved)
    return {
        "revision": revision,
        "move": move,
        "shapes": tuple(rules.move_shapes(state, unit)) if _is_shown(rules, state, unit) else (),
        "best_shot": _best_threat(rules, future, [(moved, enemy) for enemy in enemies]),
        "best_reply": _best_threat(rules, future, [(enemy, moved) for enemy in enemies]),
    }


def _off_bow_deg(unit: Unit, at: Point) -> float:
    return turn_deg(unit.heading, bearing_deg(unit.position, at))


def _shots(rules: AnyRules, state: AnyState, viewer: Viewer, attacker: Unit, target: Unit) -> list[Odds]:
    checked = (odds.checked(state) for odds in _best_first(rules.shots(state, attacker, target)))
    shots = sorted(checked, key=lambda odds: not odds.verdict.allows)
    return [odds if may_take(viewer, state, odds.fire) else replace(odds, fire=None) for odds in shots]


def _best_first(shots: Iterable[Odds]) -> list[Odds]:
    return sorted(shots, key=lambda odds: (not odds.verdict.allows, -odds.worth))


def _best_threat(rules: AnyRules, state: AnyState, pairs: list[tuple[Unit, Unit]]) -> Threat | None:
    if (best := rules.best_of(state, pairs)) is None:
        return None
    odds, attacker, target = best
    return _threat(odds, attacker, target)


def _shot_to_take(rules: AnyRules, state: AnyState, viewer: Viewer, unit: Unit) -> Threat | None:
    if not (viewer.commands(unit.side) and _is_shown(rules, state, unit) and rules.token(state, unit).to_do):
        return None
    best = rules.best_of(state, [(unit, enemy) for enemy in _nearest_enemies(rules, state, unit)])
    if best is None:
        return None
    # `best_of` ignores whose turn it is and what has been fired, which the target's own list does not.
    _, _, target = best
    for shots_at in (rules.leading_shots, rules.shots):
        for odds in _best_first(shots_at(state, unit, target)):
            is_on_offer = odds.fire and not odds.is_minor and may_take(viewer, state, odds.fire)
            if is_on_offer and odds.checked(state).verdict.allows:
                return _threat(odds, unit, target)
    return None


def _threat(odds: Odds, attacker: Unit, target: Unit) -> Threat:
    chance = odds.chances[-1].value if odds.chances else None
    return Threat(attacker.name, target.name, target.id, odds.label, chance)


def _nearest_enemies(rules: AnyRules, state: AnyState, unit: Unit) -> list[Unit]:
    enemies = [other for other in state.units if _is_enemy(rules, state, unit, other)]
    enemies.sort(key=lambda other: math.dist(other.position, unit.position))
    return enemies[:_NEAREST_ENEMIES_WEIGHED]


def _range_between_stands(
    rules: AnyRules,
    state: AnyState,
    pair: tuple[Unit, Unit],
    on_record: Measurement,
    stands: Mapping[str, SightedStand],
) -> float | None:
    nudged = [
        unit.but(at=stand.pose.at, heading=stand.pose.heading_deg)
        for unit in pair
        if (stand := stands.get(unit.id)) and stand.standing == "in-place" and stand.seen
    ]
    if not nudged:
        return None
    as_they_stand = state.with_units(*nudged)
    measured = rules.measure(as_they_stand, *(as_they_stand.unit(unit.id) for unit in pair)).range
    least_gap = max(on_record.error, _LEAST_GAP_TOLD_MM / state.mm_per_unit)
    return measured if abs(measured - on_record.range) > least_gap else None


def _is_shown(rules: AnyRules, state: AnyState, unit: Unit) -> bool:
    return unit.at is not None and rules.presence(state, unit).on_map


def _share_a_map(rules: AnyRules, state: AnyState, first: Unit, second: Unit) -> bool:
    are_two = first.id != second.id and first.map == second.map
    return are_two and _is_shown(rules, state, first) and _is_shown(rules, state, second)


def _is_enemy(rules: AnyRules, state: AnyState, unit: Unit, other: Unit) -> bool:
    if other.side in ("", unit.side) or not _share_a_map(rules, state, unit, other):
        return False
    presence = rules.presence(state, other)
    return presence.status == "fighting" and not presence.is_ordnance
