"""Reading and writing the TOML and JSON files that users keep, however an editor saved them."""

import logging
import os
import sys
import time
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from tablecam.documents import FILE_FORMAT as FILE_FORMAT
from tablecam.documents import parse_text
from tablecam.errors import InputError

MAX_FILE_BYTES = 4_000_000

_BYTES_PER_VALUE = 16
# A byte-order mark outranks these. Latin-1 accepts any bytes, so reaching it means that the others failed.
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]
# Windows will not move a file while a virus scanner or a sync program has it open, which is never for long.
_PAUSES_BEFORE_MOVING_S = (0.05, 0.1, 0.15, 0.3, 0.4)

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns of lost letters in an empty file.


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
    text = text_of(content, source, max_bytes)
    refuse_countless_values(text, source, max_bytes)
    return parse_text(text, source, newest_format)


def text_of(content: bytes, source: str, max_bytes: int = MAX_FILE_BYTES) -> str:
    if len(content) > max_bytes:
        raise InputError(f"{source} is larger than {max_bytes // 1_000_000} MB. Is it the right file?")
    return _decode(content, source)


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
            _flush_to_the_drive(file.fileno())
        move_file(draft, path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Check that the folder exists, is writable and has room."
        ) from None


def move_file(source: Path, destination: Path) -> None:
    for pause_s in _PAUSES_BEFORE_MOVING_S:
        with suppress(PermissionError):
            source.replace(destination)
            return
        time.sleep(pause_s)
    source.replace(destination)


def _flush_to_the_drive(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # On a Mac, fsync stops at the drive's own cache. A network share may lack the stronger call.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _decode(content: bytes, source: str) -> str:
    decoded = UnicodeDammit(content, user_encodings=_ENCODINGS)
    text = decoded.unicode_markup or ""
    if decoded.original_encoding == "latin-1" or "\0" in text:
        raise InputError(f"{source} is not a text file. Save it as plain text in UTF-8.")
    # Text pasted from a web page brings no-break spaces, and macOS may store an accent as a second character.
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    return unicodedata.normalize("NFC", text)
