"""Answers to taps on the map: a unit, a second unit or a spot, and a planned move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NotRequired, TypedDict

from tablecam.geometry.plane import Point, bearing_deg, turn_deg
from tablecam.play.view import may_take, open_to
from tablecam.rules.protocol import AnyRules
from tablecam.rules.shapes import Shape
from tablecam.rules.state import AnyState, Unit
from tablecam.rules.verdicts import Chance, Measurement, MoveVerdict, Odds, Placement
from tablecam.rules.views import Card, Offer, Selection, Viewer

_NEAREST_ENEMIES_WEIGHED = 12


@dataclass(frozen=True)
class Threat:
    attacker: str
    target: str
    weapon: str
    chances: tuple[Chance, ...]


class TapAnswer(TypedDict):
    revision: int
    offers: tuple[Offer, ...]
    card: NotRequired[Card]
    shapes: NotRequired[Sequence[Shape]]
    measurement: NotRequired[Measurement]
    off_bow_deg: NotRequired[float]
    shots: NotRequired[list[Odds]]


class PlanAnswer(TypedDict):
    revision: int
    move: MoveVerdict
    shapes: Sequence[Shape]
    best_shot: Threat | None
    best_reply: Threat | None


def inspect(
    rules: AnyRules, state: AnyState, viewer: Viewer, selection: Selection, revision: int = 0
) -> TapAnswer:
    unit = state.unit(selection.unit or "")
    target = state.unit(selection.target) if selection.target else None
    offers = open_to(viewer, state, rules.offers(state, viewer, selection))
    answer: TapAnswer = {"revision": revision, "offers": offers}
    if target is None and selection.spot is None:
        answer["card"] = rules.card(state, unit, viewer)
        answer["shapes"] = rules.unit_shapes(state, unit) if _is_shown(rules, state, unit) else ()
    elif target is not None and _share_a_map(rules, state, unit, target):
        answer["measurement"] = rules.measure(state, unit, target)
        answer["off_bow_deg"] = _off_bow_deg(unit, target.position)
        answer["shots"] = _shots(rules, state, viewer, unit, target)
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
    enemies = [other for other in future.units if _is_enemy(rules, future, moved, other)]
    enemies.sort(key=lambda other: math.dist(other.position, moved.position))
    del enemies[_NEAREST_ENEMIES_WEIGHED:]
    return {
        "revision": revision,
        "move": move,
        "shapes": rules.move_shapes(state, unit) if _is_shown(rules, state, unit) else (),
        "best_shot": _best_threat(rules, future, [(moved, enemy) for enemy in enemies]),
        "best_reply": _best_threat(rules, future, [(enemy, moved) for enemy in enemies]),
    }


def _off_bow_deg(unit: Unit, at: Point) -> float:
    return turn_deg(unit.heading, bearing_deg(unit.position, at))


def _shots(rules: AnyRules, state: AnyState, viewer: Viewer, attacker: Unit, target: Unit) -> list[Odds]:
    shots = sorted(
        rules.shots(state, attacker, target), key=lambda odds: (not odds.verdict.allows, -odds.worth)
    )
    shots = sorted((odds.checked(state) for odds in shots), key=lambda odds: not odds.verdict.allows)
    return [odds if may_take(viewer, state, odds.fire) else replace(odds, fire=None) for odds in shots]


def _best_threat(rules: AnyRules, state: AnyState, pairs: list[tuple[Unit, Unit]]) -> Threat | None:
    if (best := rules.best_of(state, pairs)) is None:
        return None
    odds, attacker, target = best
    return Threat(attacker.name, target.name, odds.label, odds.chances)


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
