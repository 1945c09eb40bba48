"""Working a fact of the whole table out once, where a view would ask for it again for every unit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Generic, TypeVar

from tablecam.rules.state import S

_STATES_REMEMBERED = 8
"""The present state, and those that previews and the computer are trying out beside it."""

_Fact = TypeVar("_Fact")


@dataclass(frozen=True, eq=False)
class _ByIdentity(Generic[S]):
    """Hashing a state's contents would cost as much as most facts do."""

    state: S

    def __hash__(self) -> int:
        return id(self.state)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.state is self.state


def once_per_state(work_out: Callable[[S], _Fact]) -> Callable[[S], _Fact]:
    """Remember a pure function of a state. Callers share its result, so they must not change it."""

    @lru_cache(maxsize=_STATES_REMEMBERED)
    def remembered(key: _ByIdentity[S]) -> _Fact:
        return work_out(key.state)

    @wraps(work_out, updated=())
    def ask(state: S) -> _Fact:
        return remembered(_ByIdentity(state))

    return ask
