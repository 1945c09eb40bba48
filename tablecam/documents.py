"""From TOML or JSON text to its keys and values, with messages for the person who typed it."""

import json
import re
import tomllib
from collections.abc import Iterable
from typing import Any

from tablecam.errors import InputError
from tablecam.model import normalise_key

FILE_FORMAT = 1

_LONGEST_LINE_QUOTED = 120
# TOML's parser needs memory that grows with the square of a key's parts.
_ENDLESS_DOTTED_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}""")


def parse_text(text: str, source: str, newest_format: int = FILE_FORMAT) -> dict[str, Any]:
    """Parse TOML or JSON, told apart by content. The optional `format` key is checked and removed."""
    if not text.strip():
        raise InputError(f"{source} is empty.")
    document: dict[str, Any] = _parse(text, source)
    for key in [key for key in document if normalise_key(key) == "format"]:
        _check_format(document.pop(key), source, newest_format)
    return document


def _parse(text: str, source: str) -> Any:
    is_json = text.lstrip().startswith("{")
    try:
        if is_json:
            return json.loads(text, object_pairs_hook=_without_repeats)
        if _ENDLESS_DOTTED_KEY.search(text):
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{source} is nested too deeply. Is it the right file?") from None
    except ValueError as error:
        if source.lower().endswith(".json") and not is_json:
            raise InputError(f"{source} is not valid JSON: it should begin with a curly bracket.") from None
        problem = f"{source} is not valid {'JSON' if is_json else 'TOML'}: {error!s:.200}."
        raise InputError(problem + _quoted_line(text, str(error))) from None


def _quoted_line(text: str, parser_message: str) -> str:
    if not (place := re.search(r"line (\d+)", parser_message)):
        return ""
    line = text.split("\n")[int(place[1]) - 1].strip()
    if line.startswith(("}", "]")):  # Quoting a lone bracket would tell nothing.
        return " Is there a comma too many before it?"
    return f" The line reads `{line[:_LONGEST_LINE_QUOTED]}`." if line else ""


def _check_format(version: object, source: str, newest_format: int) -> None:
    if not (number := re.fullmatch(r"([1-9]\d{0,8})(\.0)?", str(version))):
        raise InputError(f"{source}: format should be a whole number from 1, not {version!r:.40}.")
    if int(number[1]) > newest_format:
        raise InputError(
            f"{source} has format {version}, from a newer tablecam; this one reads up to {newest_format}. "
            "Update tablecam to open it."
        )


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(f"the key '{key}' is given twice")
        result[key] = value
    return result
