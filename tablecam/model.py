"""The base of all data that people type: frozen, easy on spelling, strict on unknown keys."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args, get_origin

from annotated_types import Ge, Le, MaxLen
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.config import JsonDict
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from tablecam.errors import InputError, suggestion

RARE: JsonDict = {"rare": True}
"""`Field(json_schema_extra=RARE)` marks a value that few players change. Forms fold it away."""

_MOST_PROBLEMS_SHOWN = 5
_MOST_ITEMS_BY_DEFAULT = 10_000
_WANTED_BY_ERROR = {
    **dict.fromkeys(("int_parsing", "int_type", "int_from_float"), "a whole number"),
    **dict.fromkeys(("float_parsing", "float_type"), "a number"),
    **dict.fromkeys(("bool_parsing", "bool_type"), "true or false"),
}
_LIMIT_BY_ERROR = {
    "greater_than": "greater than",
    "greater_than_equal": "at least",
    "less_than": "less than",
    "less_than_equal": "at most",
}
_COLLECTIONS = (list, dict)
_NEED_NO_TIDYING = frozenset({int, float, type(None)})


def normalise_key(word: str) -> str:
    """One spelling for 'Tractor Beam', 'tractor-beam' and 'TRACTOR_BEAM'."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", word).strip().lower())


@dataclass(frozen=True)
class FieldProblem:
    path: tuple[int | str, ...]
    cause: str


class FormError(InputError):
    """Values that came from no file were refused. A form can show each cause beside its field."""

    def __init__(self, message: str, problems: list[FieldProblem]) -> None:
        super().__init__(message)
        self.problems = problems[:_MOST_PROBLEMS_SHOWN]


class Model(BaseModel):
    """Keys and `Literal` values match in any letter case; an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def __pydantic_init_subclass__(cls, **_: object) -> None:
        # Given `scale: Length = Field(le=9)`, pydantic would let the type's limit replace the field's own.
        for field in cls.model_fields.values():
            field.metadata = _with_tightest_limits(field.metadata)

    @classmethod
    def parse(cls, data: object, source: str = "", **context: object) -> Self:
        """Validate `data`, or raise an `InputError` that names `source`, the place and the cause."""
        try:
            return cls.model_validate(data, context=context)
        except ValidationError as error:
            problems = _problems(error)
            message = _explain(problems, data, source)
            raise (InputError(message) if source else FormError(message, problems)) from None
        except RecursionError:
            raise InputError(f"{source or 'That'} is nested too deeply.") from None

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed. The values are trusted, the names are not."""
        if unknown := changes.keys() - type(self).model_fields.keys():
            raise TypeError(f"{type(self).__name__} has no field {sorted(unknown)}")
        return self.model_copy(update=changes)

    @classmethod
    def expand_shorthand(cls, data: dict[str, Any]) -> dict[str, Any]:
        """Override to accept keys that are not fields. Keys arrive folded; `data` may be changed."""
        return data

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: object) -> object:
        if not isinstance(data, Mapping):
            return data
        fields = cls.model_fields
        tidy: dict[str, Any] = {}
        for key, value in data.items():
            name = key if key in fields else normalise_key(str(key))
            if name in tidy:
                raise ValueError(f"'{key!s:.80}' is given twice. Keep one.")
            tidy[name] = value
        tidy = cls.expand_shorthand(tidy)
        if unknown := [name for name in tidy if name not in fields]:
            raise ValueError(f"unknown key '{unknown[0][:80]}'. {suggestion(unknown[0], fields)}")
        expected = _expectations(cls)
        for name, value in tidy.items():
            if type(value) not in _NEED_NO_TIDYING:
                tidy[name] = _tidy_value(name, value, expected[name])
        return tidy


class _Expectation(NamedTuple):
    spellings: dict[str, str]
    """Of the fixed words that a field takes, by their folded form."""
    is_numeric: bool
    most_items: int


class _FieldError(ValueError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(cause)
        self.name = name


def literal_values(annotation: object) -> tuple[object, ...]:
    """Every `Literal` value within an annotation, however deeply nested."""
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return tuple(value for part in get_args(annotation) for value in literal_values(part))


def _with_tightest_limits(metadata: list[Any]) -> list[Any]:
    lowest = sorted((rule for rule in metadata if isinstance(rule, Ge)), key=attrgetter("ge"))
    highest = sorted((rule for rule in metadata if isinstance(rule, Le)), key=attrgetter("le"))
    return [*lowest[-1:], *highest[:1], *(rule for rule in metadata if not isinstance(rule, Ge | Le))]


@cache
def _expectations(model: type[Model]) -> dict[str, _Expectation]:
    return {name: _expectation(field) for name, field in model.model_fields.items()}


def _expectation(field: FieldInfo) -> _Expectation:
    words = [word for word in literal_values(field.annotation) if isinstance(word, str)]
    kinds = _plain_types(field.annotation)
    limits = [rule.max_length for rule in field.metadata if isinstance(rule, MaxLen)]
    return _Expectation(
        {normalise_key(word): word for word in words},
        bool(kinds & {int, float}) and not kinds & {bool, Any} and not any(map(_is_model, kinds)),
        min(limits, default=_MOST_ITEMS_BY_DEFAULT),
    )


def _plain_types(annotation: object) -> set[object]:
    """The types that an annotation is built from."""
    if get_origin(annotation) is Literal:
        return set(map(type, get_args(annotation)))
    parts = get_args(annotation)[:1] if get_origin(annotation) is Annotated else get_args(annotation)
    return {kind for part in parts for kind in _plain_types(part)} if parts else {annotation}


def _is_model(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Model)


def _tidy_value(name: str, value: object, expected: _Expectation) -> object:
    # Pydantic would first find fault with each item of an endless list, and would read `true` as 1.
    if isinstance(value, _COLLECTIONS) and len(value) > expected.most_items:
        raise _FieldError(name, f"should have at most {expected.most_items} items, not {len(value)}.")
    if expected.is_numeric and _holds_a_truth_value(value):
        raise _FieldError(name, "should be a number, not true or false.")
    return _respell(value, expected.spellings) if expected.spellings else value


def _holds_a_truth_value(value: object) -> bool:
    if isinstance(value, _COLLECTIONS):
        return any(map(_holds_a_truth_value, value.values() if isinstance(value, dict) else value))
    return isinstance(value, bool)


def _respell(value: object, words: dict[str, str]) -> object:
    if isinstance(value, str):
        return words.get(normalise_key(value), value)
    if isinstance(value, list):
        return [_respell(item, words) for item in value]
    if isinstance(value, dict):
        return {_respell(key, words): item for key, item in value.items()}
    return value


def _problems(error: ValidationError) -> list[FieldProblem]:
    problems: list[FieldProblem] = []
    for problem in error.errors(include_url=False):
        cause = problem.get("ctx", {}).get("error")
        path = problem["loc"] + ((cause.name,) if isinstance(cause, _FieldError) else ())
        if problem["type"] == "too_short" and any(known.path[: len(path)] == path for known in problems):
            continue  # The list is short only because its items failed, and those are named already.
        problems.append(FieldProblem(path, _cause(problem)))
    return problems


def _explain(problems: list[FieldProblem], data: object, source: str) -> str:
    shown = problems[:_MOST_PROBLEMS_SHOWN]
    lines = [": ".join(filter(None, [_place(problem.path, data), problem.cause])) for problem in shown]
    if len(problems) > len(shown):
        lines.append(f"and {len(problems) - len(shown)} more.")
    return "\n".join(f"{source}: {line}" if source else line for line in lines)


def _cause(problem: ErrorDetails) -> str:
    """Pydantic's message, in the words of someone who edits a file."""
    found = problem["input"]
    match problem["type"]:
        case "value_error":
            return problem["msg"].removeprefix("Value error, ")
        case "missing":
            return "this is missing. Add it."
        case "literal_error":
            known = re.findall(r"'([^']*)'", problem["ctx"]["expected"]) or [problem["ctx"]["expected"]]
            return f"{found!r:.80} is unknown. {suggestion(str(found), known)}"
        case "tuple_type" if isinstance(found, dict) and "x" not in found:
            key = ".".join(step for step in problem["loc"] if isinstance(step, str))
            return f"should be a list. In TOML, start each item with [[{key}]], in double brackets."
        case "tuple_type" | "list_type":
            return f"should be a list in square brackets, not {found!r:.80}."
        case "model_type" | "dict_type":
            return f"should be keys with values, not {found!r:.80}."
        case "string_type":
            return f"should be text in quotes, not {found!r:.80}."
        case kind if kind in _WANTED_BY_ERROR:
            return f"should be {_WANTED_BY_ERROR[kind]}, not {_quoted(found)}."
        case kind if kind in _LIMIT_BY_ERROR:
            (limit,) = problem["ctx"].values()
            return f"should be {_LIMIT_BY_ERROR[kind]} {limit:.10g}, not {_quoted(found)}."
        case "string_too_short" if problem["ctx"]["min_length"] == 1:
            return "should not be empty."
    cause = re.sub(r"^\w+ (?=should)| after validation", "", problem["msg"])
    return f"{cause}." if isinstance(found, dict | list | tuple) else f"{cause} (found {found!r:.80})."


def _quoted(found: object) -> str:
    return "blank" if found is None or found == "" else f"{found!r:.80}"


def _place(steps: tuple[int | str, ...], data: object) -> str:
    """A path that a person can follow: `units #2 (Vega) > weapons #1 > kind`."""
    place = ""
    for step in steps:
        if isinstance(step, int):
            data = data[step] if isinstance(data, list) and step < len(data) else None
            name = _value_of(data, "name")
            place += f" #{step + 1}" + (f" ({name!s:.40})" if name else "")
        else:
            data = _value_of(data, step)
            place += f" > {step}" if place else step
    return place.strip()


def _value_of(data: object, name: str) -> object:
    pairs = data.items() if isinstance(data, dict) else ()
    return next((value for key, value in pairs if normalise_key(str(key)) == name), None)
