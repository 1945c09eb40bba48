"""Names as people type them on the command line."""

from collections.abc import Sequence
from typing import TypeVar

from tablecam.errors import InputError, suggestion
from tablecam.model import normalise_key

Word = TypeVar("Word", bound=str)


def named(kind: str, typed: str, known: Sequence[Word]) -> Word:
    """The known word that was meant, in any letter case."""
    for word in known:
        if normalise_key(word) == normalise_key(typed):
            return word
    raise InputError(f"There is no {kind} called {typed!r:.60}. {suggestion(typed, known)}")
