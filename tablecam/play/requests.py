"""A player's request, and its resolution against a state. Nothing here is stored."""

from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field, StrictInt

from tablecam.errors import InputError, TablecamError, suggestion
from tablecam.model import Model
from tablecam.play.model_actions import EnrolModel, SizeModel
from tablecam.play.seat_log import ChangeSeat
from tablecam.play.table_fit import FitToTable
from tablecam.rules.action import AnyAction
from tablecam.rules.common_actions import Note, Place, SetTags, StandAside
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import MAX_DISTANCE, MAX_UNITS, AnyState
from tablecam.rules.umpire import IllegalError, Umpire
from tablecam.rules.views import Viewer

# Hundreds of these at once would hold up the whole table, or flood its log.
_NEVER_BATCHED = ("note", "add-units", "edit-unit", "edit-game")

_HANDLING_A_MODEL = (Place, SetTags, StandAside, EnrolModel, SizeModel)
"""The computer has no hands, so any player may do these for it."""

_Tape = Annotated[float, Field(ge=0, le=MAX_DISTANCE)] | Literal["roll-off", "as-measured"]


class ForbiddenError(TablecamError):
    """This seat may not do that."""


class Request(Model):
    revision: StrictInt
    """The revision that the player was looking at."""
    request_id: str = Field(min_length=1, max_length=200)
    action: dict[str, Any]
    """An action with its `type`; or `undo`, `redo`, or a `batch` of `actions` that count as one."""
    rolls: tuple[int, ...] = Field((), max_length=2000)
    own_dice: bool = False
    overrule: bool = False
    tape: _Tape | tuple[_Tape, ...] | None = None


@dataclass(frozen=True)
class Resolution:
    state: AnyState
    umpire: Umpire
    sides: tuple[str, ...]
    host_only: bool


def resolve(
    rules: AnyRules, state: AnyState, request: Request, viewer: Viewer, seed: int, now_s: float
) -> Resolution:
    """Play a request out. Any refusal raises, and states are immutable, so nothing is half done."""
    actions = [parse_action(rules, state, document) for document in _unbatched(request.action)]
    umpire = Umpire(Random(seed), request.rolls, request.own_dice, request.overrule, request.tape, now_s)
    try:
        return _play_out(rules, state, actions, viewer, umpire)
    except IllegalError as refusal:
        # Overrule waives every rule that the request breaks, so the refusal must name them all.
        lenient = Umpire(Random(seed), request.rolls, own_dice=True, overrule=True, tape=request.tape)
        with suppress(TablecamError):
            _play_out(rules, state, actions, viewer, lenient)
        raise IllegalError(*dict.fromkeys([*refusal.objections, *lenient.waived])) from None


def holds_when_stale(rules: AnyRules, request: Request) -> bool:
    named = (action for action in rules.all_actions if action.type_name() == request.action.get("type"))
    return any(action.HOLDS_WHEN_STALE for action in named)


def _play_out(
    rules: AnyRules, state: AnyState, actions: list[AnyAction], viewer: Viewer, umpire: Umpire
) -> Resolution:
    sides: list[str] = []
    terrain = state.terrain
    for action in actions:
        concerned = [action.acting_side(state), *action.other_sides(state)]
        if isinstance(action, _HANDLING_A_MODEL):
            concerned = state.sides_of_people(concerned)
        if not isinstance(action, Note):
            require_rights(viewer, *concerned, host_only=action.needs_host())
        sides += concerned
        state = rules.play(state, action, umpire)
    if state.terrain != terrain:
        state = rules.with_known_terrain(state)
    return Resolution(
        state, umpire, tuple(dict.fromkeys(sides)), any(action.needs_host() for action in actions)
    )


def parse_action(rules: AnyRules, state: AnyState, document: object) -> AnyAction:
    known: list[type[AnyAction]] = [*rules.all_actions, ChangeSeat, FitToTable, EnrolModel, SizeModel]
    by_name = {action.type_name(): action for action in known}
    if not isinstance(document, dict) or "type" not in document:
        raise InputError('An action needs a "type", such as "note".')
    name = str(document["type"])
    if name not in by_name:
        raise InputError(f"There is no action of type {name!r:.60}. {suggestion(name, by_name)}")
    fields = {key: value for key, value in document.items() if key != "type"}
    return by_name[name].parse(fields, unit_mm=state.length_unit.mm)


def has_rights(viewer: Viewer, *sides: str, host_only: bool = False) -> bool:
    return viewer.is_host if host_only else all(map(viewer.commands, sides))


def require_rights(viewer: Viewer, *sides: str, host_only: bool = False) -> None:
    if has_rights(viewer, *sides, host_only=host_only):
        return
    if host_only:
        raise ForbiddenError("Only the host can do that.")
    if not viewer.sides:
        raise ForbiddenError("You are watching. Take a side to play.")
    side = next(side for side in sides if not viewer.commands(side))
    raise ForbiddenError(f"That is for {side} to do. The host can let you act for other sides.")


def _unbatched(document: dict[str, Any]) -> list[object]:
    if document.get("type") != "batch":
        return [document]
    actions = document.get("actions")
    if not isinstance(actions, list) or not 0 < len(actions) <= MAX_UNITS:
        raise InputError(f'A batch needs a list of 1 to {MAX_UNITS} "actions".')
    if any(isinstance(action, dict) and action.get("type") in _NEVER_BATCHED for action in actions):
        raise InputError(f"Send each of these by itself, not in a batch: {', '.join(_NEVER_BATCHED)}.")
    return actions
