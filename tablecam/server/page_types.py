"""Writes the page's TypeScript declarations from the Python types of what the server sends.

After changing one of those types, run `python -m tablecam.server.page_types`. A test fails until you
have, and `npm run check` then names each place where the page reads what is no longer sent.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from inspect import isclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import BaseModel

from tablecam.manual.guide import Explanation, GuideView
from tablecam.manual.pages import ManualPage
from tablecam.model import FieldProblem
from tablecam.play.forces import DesignView, FleetView, ForcesView, SettingsView
from tablecam.play.taps import PlanAnswer, TapAnswer
from tablecam.play.view import BoardView, GameView, PanelAnswer
from tablecam.rules.action import Action
from tablecam.rules.forms import Input
from tablecam.rules.shapes import Shape
from tablecam.rules.umpire import RollRequest
from tablecam.rules.views import Offer
from tablecam.server.app import web_folder
from tablecam.server.room import RoomView
from tablecam.server.routes.computer import SuggestionView
from tablecam.server.routes.games import GamesView
from tablecam.server.routes.pictures import AlbumView, PastPicturesView
from tablecam.server.routes.quick_battle import QuickGamesView
from tablecam.server.routes.rules_files import RulesCheck, RulesFilesView
from tablecam.server.routes.screens import ScreenAddresses
from tablecam.server.screens.highlights import Highlights
from tablecam.server.sightings import SightingsView
from tablecam.server.stream_cache import FaultView
from tablecam.vision.projector.throw import Throw

DECLARATIONS_PATH = web_folder() / "play" / "views.d.ts"

# The types of whole answers. Those that they hold are found from these.
_SENT = (
    AlbumView,
    BoardView,
    DesignView,
    Explanation,
    FaultView,
    FieldProblem,
    FleetView,
    ForcesView,
    GamesView,
    GameView,
    GuideView,
    ManualPage,
    Highlights,
    PanelAnswer,
    PastPicturesView,
    PlanAnswer,
    QuickGamesView,
    RollRequest,
    RoomView,
    RulesCheck,
    RulesFilesView,
    ScreenAddresses,
    SettingsView,
    SightingsView,
    SuggestionView,
    TapAnswer,
    Throw,
)
# The page builds some of these itself, so it may leave out the fields that have defaults.
_ALSO_BUILT_BY_THE_PAGE = (Input, Offer, Shape)

_HEADER = """\
// What the server sends. Written by `python -m tablecam.server.page_types`: change the Python, not this.

/** A game's own fields, which the page only passes along. */
export type Values = Record<string, any>;
"""
_PLAIN_TYPES: dict[object, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    object: "unknown",
    Any: "any",
}


def declarations() -> str:
    writer = _Writer()
    for answer in _SENT:
        writer.type_of(answer)
    return "\n".join([_HEADER, *(text for _, text in sorted(writer.interfaces.items()))])


class _Writer:
    """Turns annotations into TypeScript, the way that `encoding.encode` turns their values into JSON."""

    def __init__(self) -> None:
        self.interfaces: dict[str, str] = {}
        self._classes: dict[str, type] = {}

    def type_of(self, annotation: Any) -> str:
        origin, parts = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            return self.type_of(parts[0])
        if origin is Literal:
            return " | ".join(map(json.dumps, parts))
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(map(self.type_of, parts)))
        if origin in (dict, Mapping):
            return f"Record<string, {self.type_of(parts[1])}>"
        if origin in (list, Sequence) or (origin is tuple and parts[-1] is ...):
            item = self.type_of(parts[0])
            return f"({item})[]" if " | " in item else f"{item}[]"
        if origin is tuple:
            return f"[{', '.join(map(self.type_of, parts))}]"
        if annotation in _PLAIN_TYPES:
            return _PLAIN_TYPES[annotation]
        if not isclass(annotation):
            raise TypeError(f"{annotation} has no TypeScript form")
        if issubclass(annotation, Action):
            return "Values"
        if issubclass(annotation, tuple):  # A named tuple is sent as a list.
            return f"[{', '.join(map(self.type_of, get_type_hints(annotation).values()))}]"
        return self._interface(annotation)

    def _interface(self, record: type) -> str:
        name = record.__name__.removesuffix("View")
        if name not in self._classes:
            self._classes[name] = record
            optional = _optional_fields(record)
            lines = [
                f"  {field}{'?' if field in optional else ''}: {self.type_of(annotation)};\n"
                for field, annotation in _field_types(record).items()
            ]
            self.interfaces[name] = f"export interface {name} {{\n{''.join(lines)}}}\n"
        elif self._classes[name] is not record:
            raise TypeError(f"{record} and {self._classes[name]} would both be called {name}")
        return name


def _field_types(record: type) -> dict[str, Any]:
    if issubclass(record, BaseModel):
        return {name: field.annotation for name, field in record.model_fields.items()}
    hints = get_type_hints(record)
    if is_typeddict(record):
        return hints
    if is_dataclass(record):
        return {field.name: hints[field.name] for field in fields(record)}
    raise TypeError(f"{record} cannot be sent as JSON")


def _optional_fields(record: type) -> set[str]:
    if record in _ALSO_BUILT_BY_THE_PAGE and is_dataclass(record):
        return {field.name for field in fields(record) if field.default is not MISSING}
    return set(getattr(record, "__optional_keys__", ()))


if __name__ == "__main__":
    DECLARATIONS_PATH.write_text(declarations(), encoding="utf-8", newline="\n")
