"""Failures that a user can cure. Their text names the cause and the cure, and is shown as it is."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_CHOICES_LISTED = 16


class TablecamError(Exception):
    """Any failure that gets a plain message rather than a traceback."""


class InputError(TablecamError, ValueError):
    """A file, a picture or a typed value cannot be used."""


class TooOftenError(TablecamError):
    """Requests are coming faster than the limit."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else lists them."""
    choices = list(known)
    by_lower_case = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(word.lower()[:80], by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[nearest[0]]}'?"
    if not choices:
        return "There are none to choose from."
    more = ", ..." if len(choices) > _MOST_CHOICES_LISTED else "."
    return f"Choose from: {', '.join(choices[:_MOST_CHOICES_LISTED])}{more}"
