"""Which tag ids are for what, and lists of them as people type them."""

import re
from typing import NamedTuple

from tablecam.errors import InputError
from tablecam.geometry.tag_ids import ANCHOR_IDS as ANCHOR_IDS
from tablecam.geometry.tag_ids import CORNER_IDS as CORNER_IDS
from tablecam.geometry.tag_ids import TAG_COUNT as TAG_COUNT

IMITATED_ID = 17
"""LEGO parts can read as this tag, so it is never handed out."""
STAND_IDS = tuple(tag_id for tag_id in range(len(ANCHOR_IDS), TAG_COUNT) if tag_id != IMITATED_ID)

_MAX_CHARACTERS = 1000
_DASH = re.compile(r"\s*(?:[-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]|\.\.|to)\s*", re.IGNORECASE)
_TERM = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


class IdList(NamedTuple):
    ids: tuple[int, ...]
    notes: tuple[str, ...] = ()
    """What was left out, to tell the user."""


def parse_ids(text: str) -> IdList:
    """The ids that `10-21,30` names, in order and once each, without `IMITATED_ID`."""
    terms = re.findall(r"[^\s,;]+", _DASH.sub("-", text)) if len(text) <= _MAX_CHARACTERS else []
    matches = [match for term in terms if (match := _TERM.fullmatch(term))]
    if not terms or len(matches) < len(terms):
        raise InputError(f"{text!r:.60} is not a list of tag ids. Write it like 10-21,30.")
    ids: list[int] = []
    for match in matches:
        first, last = int(match[1]), int(match[2] or match[1])
        if max(first, last) >= TAG_COUNT:
            raise InputError(f"There is no tag {max(first, last)}. The last id is {TAG_COUNT - 1}.")
        if last < first:
            raise InputError(f"{first}-{last} runs backwards. Write {last}-{first}.")
        ids += range(first, last + 1)
    kept = tuple(tag_id for tag_id in dict.fromkeys(ids) if tag_id != IMITATED_ID)
    if not kept:
        raise InputError(f"Tag {IMITATED_ID} is never printed, as LEGO parts imitate it. Choose another id.")
    if IMITATED_ID in ids:
        return IdList(kept, (f"Tag {IMITATED_ID} is left out, as LEGO parts imitate it.",))
    return IdList(kept)


def check_stand_ids(ids: tuple[int, ...]) -> None:
    for tag_id in ids:
        if tag_id not in STAND_IDS:
            raise InputError(
                f"Tag {tag_id} is not for stands. Choose from {STAND_IDS[0]} to {STAND_IDS[-1]}, "
                f"except {IMITATED_ID}; lower ids are anchors."
            )
