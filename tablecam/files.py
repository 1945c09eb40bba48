"""Reading and writing the TOML and JSON files that users keep, however an editor saved them."""

import codecs
import json
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tablecam.errors import InputError
from tablecam.model import normalise_key

FILE_FORMAT = 1
MAX_FILE_BYTES = 4_000_000

_BYTES_PER_VALUE = 16
_LONGEST_LINE_QUOTED = 120
# TOML's parser needs memory that grows with the square of a key's parts.
_ENDLESS_DOTTED_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}""")
# Slips that the parsers name only by their place: what the line looks like, and the cure.
_SLIPS = (
    (r"[“”‘’]", "Replace its curly quotes with straight ones."),
    (r"^```", "Delete the lines of backticks."),
    (r'\d""|[=:]\s*[\d.]+"', 'Write inches as "12 in".'),
    (r'"[A-Za-z]:\\', "Write a path with forward slashes."),
    (r"^\[\w+\]$", "For a list, start each item with double brackets, as in [[units]]."),
    (r"^//", "Delete the comment."),
    (r"[=:]\s*(True|False|TRUE|FALSE)\b", "Write true and false in small letters."),
    (r"[=:]\s*\d+,\d+$", "Write decimals with a point."),
    (r"[=:]\s*(?!true|false|null|[\d.]+e\d)[\d. ]*[^\W\d]", "Put text, lengths and dice codes in quotes."),
)


def read_document(path: Path, newest_format: int = FILE_FORMAT) -> dict[str, Any]:
    """The keys and values of a TOML or JSON file."""
    return parse_document(_read_start(path), str(path), newest_format=newest_format)


def read_text(path: Path) -> str:
    """The start of a text file, up to the limit for documents."""
    return _decode(_read_start(path), str(path))


def _read_start(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the file's name and folder.") from None


def parse_document(
    content: bytes, source: str, max_bytes: int = MAX_FILE_BYTES, newest_format: int = FILE_FORMAT
) -> dict[str, Any]:
    """Parse TOML or JSON, told apart by content. The optional `format` key is checked and removed."""
    if len(content) > max_bytes:
        raise InputError(f"{source} is larger than {max_bytes // 1_000_000} MB. Is it the right file?")
    text = _decode(content, source)
    if not text.strip():
        raise InputError(f"{source} is empty.")
    is_json = text.lstrip().startswith("{") or source.lower().endswith(".json")
    refuse_countless_values(text, source, max_bytes)
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats) if is_json else _parse_toml(text)
    except RecursionError:
        raise InputError(f"{source} is nested too deeply. Is it the right file?") from None
    except ValueError as error:
        problem = f"{source} is not valid {'JSON' if is_json else 'TOML'}: {error!s:.200}."
        raise InputError(" ".join([problem, *_advice(text, str(error))])) from None
    if not isinstance(document, dict):
        raise InputError(f"{source} should hold keys with values, in curly brackets.")
    for key in [key for key in document if normalise_key(key) == "format"]:
        _check_format(document.pop(key), source, newest_format)
    return document


def refuse_countless_values(text: str, source: str, max_bytes: int = MAX_FILE_BYTES) -> None:
    """Tiny values cost a hundred times their size once parsed, so they have a limit of their own."""
    most_values = max_bytes // _BYTES_PER_VALUE
    if max(text.count(","), text.count("\n"), text.count("[") + text.count("{")) > most_values:
        raise InputError(f"{source} holds more than {most_values:,} values or lines. Is it the right file?")


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    """Replace a file in one step, so that a crash or a full disk leaves the old one whole."""
    draft = path.parent / f".{path.name}.part"
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is a folder or a device. Give a file's name.")
        draft.unlink(missing_ok=True)  # One left by a crash would keep its own permissions.
        draft.touch(mode=0o600 if private else 0o666)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Check that the folder exists, is writable and has room."
        ) from None


def _parse_toml(text: str) -> dict[str, Any]:
    if _ENDLESS_DOTTED_KEY.search(text):
        raise RecursionError
    return tomllib.loads(text)


def _advice(text: str, parser_message: str) -> list[str]:
    """The line that a parser stopped at, and the likely cure."""
    if not (place := re.search(r"line (\d+)", parser_message)):
        return []
    line = "".join(text.split("\n")[int(place[1]) - 1 :][:1]).strip()[:_LONGEST_LINE_QUOTED]
    if line.startswith(("}", "]")):
        return ["Is there a comma too many before it?"]
    cures = [cure for looks_like, cure in _SLIPS if re.search(looks_like, line)]
    return [f"The line reads `{line}`.", *cures[:1]]


def _check_format(version: object, source: str, newest_format: int) -> None:
    if type(version) is not int or version < 1:
        raise InputError(f"{source}: format should be a whole number from 1, not {version!r:.40}.")
    if version > newest_format:
        raise InputError(
            f"{source} has format {version}, from a newer tablecam; this one reads up to {newest_format}. "
            "Update tablecam to open it."
        )


def _decode(content: bytes, source: str) -> str:
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if is_utf16 else ["utf-8-sig", "cp1252"]:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
            return unicodedata.normalize("NFC", text)
    raise InputError(f"{source} is not a text file. Save it as plain text in UTF-8.")


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(f"the key '{key}' is given twice")
        result[key] = value
    return result
