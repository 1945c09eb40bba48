"""Phrases that several parts of a report use."""

import unicodedata
from collections.abc import Sequence

from tablecam.report.records import Side

_REVERSING_MARKS = frozenset(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))


def one_line(text: str) -> str:
    """With no line breaks, and no unseen character that would garble the words around it."""
    kept = (
        " " if unicodedata.category(character) in ("Cc", "Cs") else character
        for character in text
        if character not in _REVERSING_MARKS
    )
    return " ".join("".join(kept).split())


def side_name(side: Side) -> str:
    """`red` reads better as `Red`. Any other spelling is the player's own."""
    name = side.name
    return name.capitalize() if name.isascii() and name.isalpha() and name.islower() else name


def listed(names: Sequence[str], most: int = 4) -> str:
    """`Vega, Altair and Dart`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith(".") else ".")


def percent(share: float) -> str:
    """What is not certain is never rounded to certainty."""
    if 0 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"
