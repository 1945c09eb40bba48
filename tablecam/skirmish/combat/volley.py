"""One weapon's shots at one target, with every stat and modifier filled in. Odds and dice both use this."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from tablecam.rules.dice import Dice, Distribution
from tablecam.rules.umpire import RollRequest, Umpire
from tablecam.skirmish.rulebook.amounts import Throw
from tablecam.skirmish.rulebook.schema import Reroll

_COMPARE: dict[str, Callable[[int, int], bool]] = {
    "at_least": operator.ge,
    "above": operator.gt,
    "at_most": operator.le,
    "below": operator.lt,
}


@dataclass(frozen=True)
class Check:
    """One step of the chain."""

    name: str
    roll: Throw
    comparison: str
    threshold: Throw
    reroll: Reroll | None = None

    @cached_property
    def _thrown(self) -> Throw:
        return self.roll.rerolling_ones() if self.reroll == "ones" else self.roll

    @cached_property
    def _margin(self) -> Throw:
        return self._thrown + -self.threshold

    def _passes(self, margin: int) -> bool:
        return _COMPARE[self.comparison](margin, 0)

    @property
    def chance(self) -> float:
        """That one shot passes, after any re-roll."""
        once = _chance_of(self._margin, self.comparison)
        return (
            1 - (1 - once) ** 2 if self.reroll == "failed" else once**2 if self.reroll == "passed" else once
        )

    @property
    def instruction(self) -> str:
        """What the bare dice must show: `1D6, need 4+`, or `2D6 above 1D10`."""
        ones = ", re-rolling 1s" if self.reroll == "ones" else ""
        if self.threshold.dice or not self.roll.dice:
            return f"{self.roll} {self.comparison.replace('_', ' ')} {self.threshold}{ones}"
        level = -self._margin.bonus
        need = {
            "at_least": f"{level}+",
            "above": f"{level + 1}+",
            "at_most": f"{level} or less",
            "below": f"{level - 1} or less",
        }[self.comparison]
        dice = f"({self.roll.bare})" if len(self.roll.dice) > 1 else self.roll.bare
        return f"{dice}{ones}, need {need}"

    def resolve(self, attempts: int, umpire: Umpire) -> int:
        """How many of the shots pass."""
        passed = self._attempt(self.name, attempts, umpire)
        if self.reroll == "failed":
            return passed + self._attempt(f"{self.name}, re-roll", attempts - passed, umpire)
        return self._attempt(f"{self.name}, re-roll", passed, umpire) if self.reroll == "passed" else passed

    def _attempt(self, label: str, attempts: int, umpire: Umpire) -> int:
        margin = self._margin
        if not attempts or self._passes(margin.lowest) == self._passes(margin.highest):
            return attempts * self._passes(margin.lowest)
        if attempts == 1 and self.threshold.dice:
            rolled = roll_total(label, self._thrown, 1, umpire)
            return int(self._passes(rolled - roll_total(f"{label}, against", self.threshold, 1, umpire)))
        # The log has room for one number a shot, so several opposed rolls are told as their differences.
        as_one_roll = replace(self, roll=self.roll + -self.threshold, threshold=Throw())
        return umpire.roll_special(
            RollRequest(label, f"{attempts} × {as_one_roll.instruction}", "hits", 0, attempts),
            lambda random: [margin.bare.total(random) for _ in range(attempts)],
            lambda totals: sum(self._passes(total + margin.bonus) for total in totals),
        )


@dataclass(frozen=True)
class Volley:
    weapons: int
    shots: Throw
    """Of each weapon."""
    checks: tuple[Check, ...]
    damage: Throw

    @property
    def hit(self) -> float:
        return self.checks[0].chance if self.checks else 1.0

    @cached_property
    def through(self) -> float:
        """That one shot passes every step."""
        through = 1.0
        for check in self.checks:
            through *= check.chance
        return through

    @cached_property
    def _shot_count(self) -> Distribution:
        return self.shots.distribution.never_below(0)

    @cached_property
    def _one_shot(self) -> Distribution:
        return self.damage.distribution.never_below(0)

    @property
    def mean_shots(self) -> float:
        return self.weapons * self._shot_count.mean

    @property
    def mean_damage(self) -> float:
        return self.mean_shots * self.through * self._one_shot.mean

    @property
    def harm(self) -> float:
        """That it does any damage."""
        return float(self.wounds_taken(1).chance_at_least(1))

    def wounds_taken(self, wounds: int) -> Distribution:
        """From a target that has so many. Counting no further than that keeps any volley quick."""
        shot = _capped(self._one_shot, wounds).or_zero(self.through)
        total, parts = _repeated(shot, self._shot_count.lowest, wounds), []
        for _, chance in self._shot_count:
            parts.append((chance, total))
            total = _capped(total + shot, wounds)
        return _repeated(Distribution.mixture(parts), self.weapons, wounds)

    def share_taken(self, wounds: int) -> float:
        """Roughly what share of those wounds it takes: quick enough to weigh every move by."""
        each = self.through * _capped(self._one_shot, wounds).mean / wounds
        return float(1 - max(0.0, 1 - each) ** self.mean_shots)

    def resolve(self, umpire: Umpire) -> tuple[int, int]:
        """How many shots got through, and the damage that they did."""
        left = roll_total("Shots", self.shots, self.weapons, umpire, floor=0)
        tally = []
        for check in self.checks:
            if left:
                passed = check.resolve(left, umpire)
                tally.append(f"{check.name}: {passed} of {left} got through.")
                left = passed
        if tally:
            umpire.say(" ".join(tally))
        return left, roll_total("Damage", self.damage, left, umpire, floor=0)


def roll_total(label: str, throw: Throw, times: int, umpire: Umpire, floor: int | None = None) -> int:
    """The sum of several throws, none of which counts for less than `floor`."""
    least = throw.lowest if floor is None else max(floor, throw.lowest)
    if not times or throw.highest <= least:
        return times * least
    first, *others = throw.dice
    if not others and first.sign > 0 and not first.rerolls_ones and least == throw.lowest:
        return umpire.roll(label, Dice(first.size, first.sides, throw.bonus).times(times))
    instruction = f"{times} × {throw}" if times > 1 else str(throw)
    if any(handful.rerolls_ones for handful in throw.dice):
        instruction += ", re-rolling 1s"
    if least > throw.lowest:
        instruction += f", none below {least}"
    return umpire.roll_special(
        RollRequest(label, instruction, "total", times * least, times * throw.highest),
        lambda random: [max(least, throw.total(random)) for _ in range(times)],
    )


@lru_cache(maxsize=4096)
def _chance_of(margin: Throw, comparison: str) -> float:
    upwards = margin.distribution if comparison in ("at_least", "above") else -margin.distribution
    return upwards.chance_at_least(0 if comparison in ("at_least", "at_most") else 1)


def _capped(total: Distribution, most: int) -> Distribution:
    return -(-total).never_below(-most)


def _repeated(one: Distribution, times: int, most: int) -> Distribution:
    if not times:
        return Distribution.constant(0)
    half = _repeated(one, times // 2, most)
    both = _capped(half + half, most)
    return _capped(both + one, most) if times % 2 else both
