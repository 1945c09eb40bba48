"""Forms that a game declares and the page draws."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from inspect import isclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from tablecam.model import RARE, Model
from tablecam.rules.dice import Dice
from tablecam.rules.state import Length, Position
from tablecam.rules.wording import titled

Widget = Literal[
    "number",  # int or float
    "text",  # str, dice codes among them
    "words",  # a list of names or numbers, typed with commas between them
    "toggle",  # bool
    "choice",  # one of `options`
    "choices",  # a list of `options`
    "point",  # [x, y], tapped on the map
    "points",  # a list of those; `lowest` and `highest` limit how many
    "grid",  # rows of text, "#" for a filled cell and "." for an empty one, drawn by tapping
    "group",  # an object with `parts`
    "rows",  # a list of such objects
    "json",  # anything else, typed as JSON
]

_READS_LENGTHS = get_args(Length)[-1]
"""The validator that marks a field as a length."""


@dataclass(frozen=True)
class Option:
    value: str | int | float
    label: str


@dataclass(frozen=True)
class Input:
    """One value that a form asks for. `name` is the field that it fills."""

    name: str
    label: str
    widget: Widget
    help: str = ""
    lowest: float | None = None
    highest: float | None = None
    whole: bool = False
    optional: bool = False
    options: tuple[Option, ...] = ()
    parts: tuple["Input", ...] = ()
    default: object = None
    """Used for a new row. Otherwise a form starts from the values of its action or unit."""
    is_rare: bool = False
    """Folded away under More."""
    is_length: bool = False
    """A number in the game's unit, which may be typed with any other."""


def number(name: str, label: str, lowest: int, highest: int, help: str = "") -> Input:
    """A whole number between two limits."""
    return Input(name, label, "number", help, lowest, highest, whole=True)


def choice(name: str, label: str, options: Mapping[Any, str] | Iterable[str], *, many: bool = False) -> Input:
    """`options` has a label for each value, or else words that are their own labels."""
    labels = options if isinstance(options, Mapping) else {word: word for word in options}
    listed = tuple(Option(value, text) for value, text in labels.items())
    return Input(name, label, "choices" if many else "choice", options=listed)


def inputs_for(
    model: type[Model], names: Iterable[str | Input] | None = None, **changes: Mapping[str, Any]
) -> tuple[Input, ...]:
    """A form for a model's fields, from their types, limits, titles and descriptions.

    `options.altitude` names one field of a group, and an `Input` among the names is taken as it is.
    `speed={"is_rare": True}` changes one field's input.
    `Field(json_schema_extra={"widget": "grid"})` picks a widget that the type does not imply.
    """
    fields, inputs = model.model_fields, {}
    parts_wanted: dict[str, list[str]] = {}
    for wanted in fields if names is None else names:
        if isinstance(wanted, Input):
            inputs[wanted.name] = wanted
        else:
            name, _, part = wanted.partition(".")
            parts_wanted.setdefault(name, []).append(part)
            plain = _with_only(parts_wanted[name], _input_for(name, fields[name]))
            inputs[name] = replace(plain, **changes.get(name, {}))
    return tuple(inputs.values())


def _with_only(part_names: list[str], group: Input) -> Input:
    is_wanted_whole = "" in part_names
    if is_wanted_whole:
        return group
    return replace(group, parts=tuple(part for part in group.parts if part.name in part_names))


def _input_for(name: str, field: FieldInfo) -> Input:
    annotation, limits, optional = _unwrap(field.annotation, field.metadata)
    common = Input(
        name,
        field.title or titled(name),
        "json",
        field.description or "",
        optional=optional,
        default=None if field.is_required() else to_jsonable_python(field.default, fallback=str),
        is_rare=isinstance(field.json_schema_extra, dict) and RARE.keys() <= field.json_schema_extra.keys(),
    )
    if isinstance(field.default, Dice):
        common = replace(common, default=str(field.default))
    if isinstance(field.json_schema_extra, dict) and "widget" in field.json_schema_extra:
        widget = next(kind for kind in get_args(Widget) if kind == field.json_schema_extra["widget"])
        return replace(common, widget=widget)
    if annotation in (int, float):
        lowest, highest = _limit(limits, "ge"), _limit(limits, "le")
        number_input = replace(common, widget="number", lowest=lowest, highest=highest)
        return replace(number_input, whole=annotation is int, is_length=_READS_LENGTHS in limits)
    return _shaped(common, annotation)


def _shaped(common: Input, annotation: object) -> Input:
    is_list = get_origin(annotation) is tuple and get_args(annotation)[1:] == (...,)
    item = _unwrap(get_args(annotation)[0], [])[0] if is_list else annotation
    if get_origin(item) is Literal:
        options = tuple(Option(value, titled(str(value))) for value in get_args(item))
        return replace(common, widget="choices" if is_list else "choice", options=options)
    if isclass(item) and issubclass(item, Model):
        return replace(common, widget="rows" if is_list else "group", parts=inputs_for(item))
    if item == Position:
        return replace(common, widget="points" if is_list else "point")
    if is_list and item in (str, int):
        return replace(common, widget="words")
    if annotation is bool:
        return replace(common, widget="toggle")
    return replace(common, widget="text") if annotation in (str, Dice) else common


def _unwrap(annotation: object, limits: list[object]) -> tuple[object, list[object], bool]:
    """Strip `Annotated` and `| None`, and return the type, its limits and whether `None` was allowed."""
    parts = get_args(annotation)
    if get_origin(annotation) is Annotated:
        inner = [limit for part in parts[1:] for limit in getattr(part, "metadata", [part])]
        return _unwrap(parts[0], [*inner, *limits])
    if get_origin(annotation) in (Union, UnionType) and len(parts) == 2 and NoneType in parts:
        return *_unwrap(next(part for part in parts if part is not NoneType), limits)[:2], True
    return annotation, limits, False


def _limit(limits: list[object], name: str) -> float | None:
    return next((getattr(limit, name) for limit in reversed(limits) if hasattr(limit, name)), None)
