"""Working a fact out once, where a view and the previews of its offers would each ask for it again."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from tablecam.model import Model

_ANSWERS_REMEMBERED = 8
"""For the present state and those being tried out beside it, or for all that one tap asks about."""

_Arguments = ParamSpec("_Arguments")
_Fact = TypeVar("_Fact")


class _Question:
    """A call's arguments. States and units count by identity: hashing one costs as much as most facts do."""

    def __init__(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        self.arguments, self.keywords = arguments, keywords
        values = (id(each) if isinstance(each, Model) else each for each in arguments)
        self._key = (*values, *keywords.items())

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Question) and other._key == self._key


def once_per_state(work_out: Callable[_Arguments, _Fact]) -> Callable[_Arguments, _Fact]:
    """Remember a pure function of a state and its units. Callers share the result, and must not change it."""

    @lru_cache(maxsize=_ANSWERS_REMEMBERED)
    def answer(question: _Question) -> _Fact:
        return work_out(*question.arguments, **question.keywords)

    @wraps(work_out, updated=())
    def ask(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Fact:
        return answer(_Question(arguments, keywords))

    return ask
