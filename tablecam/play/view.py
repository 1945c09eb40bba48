"""What one seat sees of a game while nothing is tapped."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypedDict

import shapely

from tablecam.geometry.plane import Point
from tablecam.play.entries import Entry, EntryView
from tablecam.play.match import Snapshot
from tablecam.play.requests import has_rights
from tablecam.rules import shapes
from tablecam.rules.colours import NEUTRAL, side_colours
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import MAIN_MAP, AnyState, MapPlacement, OpponentLevel, TagMount, Turn, Unit
from tablecam.rules.views import Offer, Panel, Selection, Status, Token, Viewer


@dataclass(frozen=True, kw_only=True)
class UnitView(Token):
    id: str
    name: str
    side: str
    colour: str
    mine: bool
    is_ordnance: bool
    whereabouts: str
    map: str
    at: Point | None
    heading: float
    length: float
    width: float
    tags: tuple[TagMount, ...]


class SideView(TypedDict):
    name: str
    colour: str
    mine: bool


class RulesView(TypedDict):
    title: str
    credit: str
    terrain_kinds: Mapping[str, str]


class LengthUnitView(TypedDict):
    symbol: str
    plural: str
    mm: float
    decimals: int


class BoardView(TypedDict):
    """All that the map needs. It also serves a past state, when stepping back."""

    revision: int
    last: EntryView | None
    name: str
    rules: RulesView
    unit: LengthUnitView
    mm_per_unit: float
    layout: MapPlacement
    in_set_up: bool
    is_laying_out: bool
    turn: Turn
    result: str
    winners: tuple[str, ...]
    computer: Mapping[str, OpponentLevel] | None
    """The sides that the computer plays. `None` in a game that it cannot play."""
    status: Status
    sides: list[SideView]
    units: list[UnitView]
    terrain: list[str]
    map_on_table: str
    maps: dict[str, list[shapes.Shape]]


class GameView(BoardView):
    id: str
    offers: tuple[Offer, ...]
    panels: list[str]
    undo: str | None
    redo: str | None


class PanelAnswer(TypedDict):
    revision: int
    panel: Panel | None


def game_view(now: Snapshot, viewer: Viewer) -> GameView:
    rules, state = now.rules, now.state
    return {
        **board_view(rules, state, viewer, now.revision, now.last),
        "id": now.game_id,
        "offers": open_to(viewer, state, rules.offers(state, viewer, Selection())),
        "panels": [panel.title for panel in rules.panels(state, viewer)],
        "undo": _travel(state, now.to_undo, viewer),
        "redo": _travel(state, now.to_redo, viewer),
    }


def board_view(
    rules: AnyRules, state: AnyState, viewer: Viewer, revision: int = 0, last: Entry | None = None
) -> BoardView:
    symbol, unit_mm, decimals, plural = state.length_unit
    colours = side_colours(state)
    maps = dict.fromkeys([state.map_on_table, *(unit.map for unit in state.units)])
    return {
        "revision": revision,
        "last": last.shown_to(viewer) if last else None,
        "name": state.name,
        "rules": {"title": rules.title, "credit": rules.credit, "terrain_kinds": rules.terrain_kinds},
        "unit": {"symbol": symbol, "plural": plural or symbol, "mm": unit_mm, "decimals": decimals},
        "mm_per_unit": state.mm_per_unit,
        "layout": state.layout,
        "in_set_up": state.in_set_up,
        "is_laying_out": state.is_laying_out,
        "turn": state.turn,
        "result": state.result,
        "winners": state.winning_sides,
        "computer": state.computer_sides if rules.tactics_type else None,
        "status": rules.status(state, viewer),
        "sides": [
            {"name": side, "colour": colours[side], "mine": _plays(state, viewer, side)} for side in colours
        ],
        "units": [
            _token(rules, state, unit, viewer, colours.get(unit.side, NEUTRAL)) for unit in state.units
        ],
        "terrain": [area.id for area in state.terrain],
        "map_on_table": state.map_on_table or MAIN_MAP,
        "maps": {
            name: [*_terrain(rules, state, name), *rules.map_shapes(state, viewer, name)] for name in maps
        },
    }


def public_units(state: AnyState) -> list[dict[str, object]]:
    """The units of `/api/state`: what anyone at the table can see."""
    return [
        {
            **unit.model_dump(mode="json", include={"id", "name", "side", "map", "at", "heading"}),
            "tags": [tag.id for tag in unit.tags],
        }
        for unit in state.units
    ]


def panel_view(rules: AnyRules, state: AnyState, viewer: Viewer, title: str) -> Panel | None:
    panel = next((panel for panel in rules.panels(state, viewer) if panel.title == title), None)
    return panel and replace(panel, offers=open_to(viewer, state, panel.offers))


def open_to(viewer: Viewer, state: AnyState, offers: Iterable[Offer | None]) -> tuple[Offer, ...]:
    """The offers that this seat may act on, each with its verdict."""
    return tuple(offer.checked(state) for offer in offers if offer and may_take(viewer, state, offer))


def may_take(viewer: Viewer, state: AnyState, offer: Offer | None) -> bool:
    if offer is None:
        return False
    return has_rights(viewer, offer.action.acting_side(state), host_only=offer.action.needs_host())


def _token(rules: AnyRules, state: AnyState, unit: Unit, viewer: Viewer, colour: str) -> UnitView:
    length, width = state.model_size(unit)
    presence = rules.presence(state, unit)
    return UnitView(
        **vars(replace(rules.token(state, unit), is_out=presence.status == "out", on_map=presence.on_map)),
        id=unit.id,
        name=unit.name,
        side=unit.side,
        colour=colour,
        mine=_plays(state, viewer, unit.side),
        is_ordnance=presence.is_ordnance,
        whereabouts=presence.whereabouts,
        map=unit.map,
        at=unit.at,
        heading=unit.heading,
        length=length,
        width=width,
        tags=unit.tags,
    )


def _plays(state: AnyState, viewer: Viewer, side: str) -> bool:
    return viewer.commands(side) and side not in state.computer_sides


def _terrain(rules: AnyRules, state: AnyState, map_name: str) -> list[shapes.Shape]:
    return [
        shapes.area(shapely.Polygon(area.outline), "plain", rules.terrain_kinds.get(area.kind, area.kind))
        for area in state.terrain
        if area.map == map_name
    ]


def _travel(state: AnyState, entry: Entry | None, viewer: Viewer) -> str | None:
    """What an undo or a redo would concern, if this seat may do it."""
    if entry is None or not has_rights(
        viewer, *state.sides_of_people(entry.sides), host_only=entry.host_only
    ):
        return None
    return next(iter(entry.lines_for(viewer)), "the last action")
