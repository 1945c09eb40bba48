"""JSON for the wire, from the dataclasses and models that the rules return."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np
from flask import Response, request
from pydantic import BaseModel

from tablecam.errors import InputError
from tablecam.files import refuse_countless_values
from tablecam.model import Model
from tablecam.rules.action import Action
from tablecam.rules.dice import Dice

M = TypeVar("M", bound=Model)


def encode(value: object) -> str:
    return json.dumps(value, default=_plain, separators=(",", ":"), allow_nan=False)


def json_response(value: object, status: int = 200) -> Response:
    return Response(encode(value), status, mimetype="application/json")


def json_body() -> dict[str, Any]:
    """The request's JSON object, whatever content type a script gave it."""
    refuse_countless_values(request.get_data(as_text=True), "The request")
    try:
        body = json.loads(request.get_data(), parse_constant=_refuse_constant)
        # Half of a surrogate pair is valid JSON, but no text that could be stored.
        json.dumps(body, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        raise InputError(f"The request's body is not valid JSON: {error}.") from None
    if not isinstance(body, dict):
        raise InputError("The request's body should be a JSON object.")
    return body


def body_as(model: type[M]) -> M:
    return model.parse(json_body())


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _plain(value: object) -> object:
    if isinstance(value, Action):
        return value.document()
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, Dice):
        return str(value)
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} cannot be sent as JSON")
