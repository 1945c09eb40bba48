"""Keeping count on a unit, and rolling dice for all to see."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.model import normalise_key
from tablecam.rules.action import Action
from tablecam.rules.dice import MAX_BONUS, Dice
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.tabletop.state import MAX_COUNTERS, AnyTabletop, Count, Counter, M
from tablecam.rules.umpire import Umpire


class SetCounter(Action[AnyTabletop]):
    unit: Name
    name: Name = Field("Wounds", min_length=1)
    value: Count = 0

    def objections(self, state: AnyTabletop) -> Iterator[Objection]:
        if len(with_count(state.unit(self.unit), self.name, self.value).counters) > MAX_COUNTERS:
            yield impossible(f"A unit has at most {MAX_COUNTERS} counters.")

    def apply(self, state: AnyTabletop, umpire: Umpire) -> AnyTabletop:
        unit = state.unit(self.unit)
        umpire.say(f"{unit.name}: {self.name} is now {self.value}.")
        return state.with_units(with_count(unit, self.name, self.value))


class RollDice(Action[AnyTabletop]):
    dice: Dice = Field(Dice(2), description="Such as 2D6, D20 or 3D10+2.")
    need: int | None = Field(
        None,
        ge=1,
        le=MAX_BONUS,
        title="Each die needs",
        description="To count successes. Blank for a total.",
    )

    def objections(self, state: AnyTabletop) -> Iterator[Objection]:
        if not self.dice.count:
            yield impossible(f"{self.dice} is a number. Write dice like {abs(self.dice.bonus) or 2}D6.")

    def apply(self, state: AnyTabletop, umpire: Umpire) -> AnyTabletop:
        if self.need is None:
            umpire.say(f"{self.dice} rolls {umpire.roll('Dice', self.dice)}.")
        else:
            each = Dice(1, self.dice.sides, self.dice.bonus)
            successes = umpire.count_hits("Dice", self.dice.count, each, self.need)
            umpire.say(f"{successes} of {self.dice} rolled {self.need} or more.")
        return state


def with_count(unit: M, name: str, value: int) -> M:
    """The unit with one counter set, however its name is spelt. A new one goes last."""
    counters = {normalise_key(counter.name): counter for counter in unit.counters}
    counters[normalise_key(name)] = counters.get(normalise_key(name), Counter(name=name)).but(value=value)
    return unit.but(counters=tuple(counters.values()))
