"""Whether a video file is shorter than its container says. OpenCV reads what there is, and does not tell."""

from pathlib import Path
from typing import BinaryIO

_MATROSKA_START = bytes.fromhex("1a45dfa3")
_MATROSKA_SEGMENT = bytes.fromhex("18538067")
_MP4_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_HEADER_BYTES = 256


def is_complete(path: Path) -> bool:
    """Whether an MP4, MOV, AVI or Matroska file has all the bytes that it declares. False for other kinds."""
    length = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(_HEADER_BYTES)
        if start.startswith(b"RIFF"):
            return 0 < int.from_bytes(start[4:8], "little") <= length - 8
        if start.startswith(_MATROSKA_START):
            return _matroska_end(start) <= length
        return start[4:8] in _MP4_FIRST_BOXES and _mp4_end(file, length) <= length


def _matroska_end(start: bytes) -> int:
    """The segment's size is a number whose leading zeros say how many bytes it takes."""
    at = start.find(_MATROSKA_SEGMENT) + len(_MATROSKA_SEGMENT)
    width = 9 - int.from_bytes(start[at : at + 1]).bit_length()
    size = int.from_bytes(start[at : at + width]) & ((1 << 7 * width) - 1)
    return at + width + size


def _mp4_end(file: BinaryIO, length: int) -> int:
    """Each box starts with its size. A size of 1 means that a longer one follows, and 0 all the rest."""
    end = 0
    while end + 8 <= length:
        file.seek(end)
        header = file.read(16)
        size = int.from_bytes(header[:4])
        end += max(8, int.from_bytes(header[8:]) if size == 1 else size or length - end)
    return end
