"""A second record of a game, to go on from when its save is damaged.

It is a text file that only grows, so damage costs no line before it. Each line is a CRC-32 in hex, a space
and some JSON: the format, then the starting state, then each entry. It is fed entries as they are made, so
damage to the save cannot spread to it. It is not synced: after a power cut, the save makes it whole again.
"""

import json
import logging
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from tablecam.errors import InputError
from tablecam.files import write_atomically

log = logging.getLogger(__name__)

MAX_COPY_BYTES = 64_000_000


@dataclass(frozen=True)
class CopiedGame:
    format: int
    start: str
    entries: list[str]


class LastGoodCopy:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._size_bytes: int | None = None
        """Of the whole record so far. None while the file lags behind the save."""

    def replace(self, save_format: int, texts: Sequence[str]) -> None:
        """Hold these: the start, then the entries. A failure is logged, since the save itself is whole."""
        content = b"".join(map(_line, [json.dumps({"format": save_format}), *texts]))
        kept = content[: content.rfind(b"\n", 0, MAX_COPY_BYTES) + 1]
        self._size_bytes = None
        try:
            if not self.path.is_file() or self.path.read_bytes() != kept:
                self.path.parent.mkdir(exist_ok=True)
                write_atomically(self.path, kept)
        except (OSError, InputError) as error:
            log.warning("No spare copy of this game could be kept: %s", error)
            return
        self._size_bytes = len(content)

    def append(self, text: str) -> bool:
        """Add an entry. False means that the file needs replacing first."""
        if self._size_bytes is None:
            return False
        line = _line(text)
        if self._size_bytes + len(line) <= MAX_COPY_BYTES:
            try:
                if self.path.stat().st_size != self._size_bytes:
                    return False
                with self.path.open("ab") as file:
                    file.write(line)
            except OSError:
                return False
        self._size_bytes += len(line)
        return True

    def read(self) -> CopiedGame | None:
        """All that comes before the first damaged line, if that includes the start."""
        try:
            lines = self.path.read_bytes().splitlines()
        except OSError:
            return None
        texts = [line.partition(b" ")[2].decode() for line in takewhile(_is_whole, lines)]
        if len(texts) < 2:
            return None
        header, start, *entries = texts
        return CopiedGame(json.loads(header)["format"], start, entries)


def _line(text: str) -> bytes:
    return b"%08x %s\n" % (zlib.crc32(text.encode()), text.encode())


def _is_whole(line: bytes) -> bool:
    checksum, _, text = line.partition(b" ")
    return bool(text) and checksum == b"%08x" % zlib.crc32(text)
