"""Small phrases that every game's messages need, and finding what a player has named."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from tablecam.errors import InputError, suggestion
from tablecam.model import normalise_key

_Thing = TypeVar("_Thing")


def counted(count: int, noun: str) -> str:
    """`1 action`, `2 actions`."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def titled(word: str) -> str:
    """`Space station` for `space-station`."""
    return word.replace("_", " ").replace("-", " ").capitalize()


def listed(names: Sequence[str], most: int) -> str:
    """`Ash, Bee and 3 more`."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")


def same_name(first: str, second: str) -> bool:
    """However each is spelt: `Blue fleet` is `blue-fleet`."""
    return normalise_key(first) == normalise_key(second)


def those_that_apply(conditions: Mapping[_Thing, object]) -> tuple[_Thing, ...]:
    """The keys whose conditions hold, in order: a card's notes, a token's badges, a form's fields."""
    return tuple(thing for thing, holds in conditions.items() if holds)


def look_up(name: str, known: Mapping[str, _Thing], missing: str) -> _Thing:
    """The thing of that name, however it is spelt. `missing` starts the refusal: `Vega has no`."""
    if name in known:
        return known[name]
    for spelling, thing in known.items():
        if same_name(spelling, name):
            return thing
    raise InputError(f"{missing} {name!r:.60}. {suggestion(name, known)}")


def known_word(word: str, known: Iterable[str], missing: str) -> str:
    """The same, for the word as the game spells it."""
    return look_up(word, {spelling: spelling for spelling in known}, missing)
