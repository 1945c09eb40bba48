"""What the whole table is shown of a move or a shot before it is made, and of models that must be carried.

A phone names only its choice. The words and shapes are worked out here, as for a seat with no side, so
they can hold no secret.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import shapely

from tablecam.geometry.plane import Point, Pose
from tablecam.play import taps
from tablecam.play.stands import SightedStand
from tablecam.rules import shapes
from tablecam.rules.protocol import AnyRules
from tablecam.rules.shapes import Shape, Tone
from tablecam.rules.state import AnyState, Unit
from tablecam.rules.verdicts import Odds, Placement
from tablecam.rules.views import Selection, Viewer

_TONE_OF_ANSWER: dict[str, Tone] = {"yes": "good", "close": "warn", "no": "bad"}
_MOVE_WORDS = {"yes": "Legal", "close": "Too close to call", "no": "Not allowed"}


@dataclass(frozen=True)
class Weighing:
    """What a player is looking at: a unit, and perhaps a target, a spot or a move."""

    unit: str
    target: str | None = None
    spot: Point | None = None
    shot: str = ""
    """The label of one of the shots at the target."""
    move: Placement | None = None


@dataclass(frozen=True)
class Preview:
    unit: str
    target: str | None = None
    chance: float | None = None
    figure: str = ""
    """The one large number, where that is no chance."""
    sentence: str = ""
    note: str = ""
    tone: Tone = "plain"
    shapes: tuple[Shape, ...] = ()
    end: Pose | None = None
    """Where a move would end."""


@dataclass(frozen=True)
class Errand:
    """A model that a hand must carry to its place on record."""

    unit: str
    start: Point | None
    """None while the camera does not see it."""
    goal: Pose


def is_acting(rules: AnyRules, state: AnyState, unit: Unit) -> bool:
    """Those who wait for their turn may plan in private."""
    is_its_turn = state.turn.side in ("", unit.side) or bool(rules.token(state, unit).to_do)
    return is_its_turn and not state.result


def preview(rules: AnyRules, state: AnyState, weighing: Weighing) -> Preview | None:
    unit = state.find(weighing.unit)
    if unit is None or (weighing.target and state.find(weighing.target) is None):
        return None
    if weighing.move:
        return _of_move(rules, state, unit, weighing.move)
    answer = taps.inspect(rules, state, Viewer(), Selection(unit.id, weighing.target, weighing.spot))
    if (measurement := answer.get("measurement")) is None:
        to_do = rules.token(state, unit).to_do
        return Preview(unit.id, note=to_do and f"To {to_do}", shapes=tuple(answer.get("shapes", ())))
    sight, distance = measurement.sight, state.length_unit.show(measurement.range)
    range_line = shapes.line(measurement.ends, _TONE_OF_ANSWER[sight.answer] if sight else "info", distance)
    of_range = Preview(
        unit.id,
        weighing.target,
        figure=distance,
        sentence=sight.reason if sight else "",
        shapes=(*measurement.shapes, range_line),
    )
    shot = next((odds for odds in answer.get("shots", ()) if odds.label == weighing.shot), None)
    return _with_shot(of_range, shot) if shot else of_range


def errands(state: AnyState, stands: Mapping[str, SightedStand]) -> list[Errand]:
    table = shapely.Polygon(state.table_corners)
    return [
        Errand(unit.id, stand.pose.at if stand.seen else None, unit.pose)
        for unit in state.units
        if (stand := stands.get(unit.id)) and stand.standing == "aside"
        if unit.at is not None and table.covers(shapely.Point(unit.at))
    ]


def _with_shot(of_range: Preview, shot: Odds) -> Preview:
    shown = replace(of_range, shapes=(*shot.shapes, *of_range.shapes))
    if shot.verdict.answer == "no" and not shot.is_untimely:
        return replace(shown, sentence=shot.verdict.reason, note=f"{shot.label} cannot fire", tone="bad")
    if not shot.chances:
        return shown
    last = shot.chances[-1]
    note = shot.verdict.reason if shot.is_untimely else f"{shot.label} · {of_range.figure}"
    return replace(shown, chance=last.value, figure="", sentence=shot.headline or last.label, note=note)


def _of_move(rules: AnyRules, state: AnyState, unit: Unit, placement: Placement) -> Preview:
    move = rules.propose_move(state, unit, placement).checked(state)
    answer = move.verdict.answer
    is_placed = unit.at is not None and rules.presence(state, unit).on_map
    return Preview(
        unit.id,
        figure=_MOVE_WORDS[answer],
        sentence=move.headline or (move.verdict.reason if answer == "no" else move.summary),
        note=f"{move.figure.label} {move.figure.value}" if move.figure else "",
        tone=_TONE_OF_ANSWER[answer],
        shapes=(*(rules.move_shapes(state, unit) if is_placed else ()), *move.shapes),
        end=placement.pose,
    )
