"""One description of an attack, from which both its odds and its dice follow."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import groupby
from operator import add

from tablecam.games.deep_space.combat import damage
from tablecam.games.deep_space.combat.accuracy import Sighting
from tablecam.games.deep_space.craft import Craft
from tablecam.rules.dice import Dice, Distribution
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

MAX_VOLLEY = 100
COMPONENT_SILHOUETTE = 2
POOLS_ON = 5
JOINS_ON = 6

_D6 = Dice(1)


@dataclass(frozen=True)
class Battery:
    """Weapons of one craft that roll alike."""

    shooter: Craft
    count: int
    damage: Dice
    bonus: int = 0
    """To accuracy, on top of the volley's."""
    rows: tuple[int, ...] = ()
    """Which of the shooter's weapons they come from."""


@dataclass(frozen=True)
class Volley:
    """Each weapon rolls its own accuracy, and the damage of those that hit is set against one armor roll."""

    title: str
    target: Craft
    accuracy: Dice
    batteries: tuple[Battery, ...]
    sighting: Sighting
    at_component: bool = False
    is_joint: bool = False
    """Each ship's batteries take part only if it rolls to join."""

    @property
    def count(self) -> int:
        return sum(battery.count for battery in self.batteries)

    @property
    def leader(self) -> Craft:
        return self.batteries[0].shooter

    @property
    def weapons(self) -> str:
        """As in `4 lasers`."""
        return counted(self.count, self.title.lower()).replace("torpedos", "torpedoes")

    def need(self, battery: Battery, pooled: int = 0) -> int:
        """The least that the accuracy dice must total."""
        bonus = sum(bonus.value for bonus in self.sighting.bonuses) + battery.bonus + pooled
        return self.target.hull.silhouette + COMPONENT_SILHOUETTE * self.at_component + 1 - bonus

    @property
    def hit_chance(self) -> float:
        """Of the first weapon."""
        needs = ((chance, self.need(self.batteries[0], pooled)) for chance, pooled in self._poolings)
        return sum(chance * self.accuracy.distribution.chance_at_least(need) for chance, need in needs)

    @cached_property
    def total_damage(self) -> Distribution:
        """0 when everything misses."""
        return Distribution.mixture((chance, self._damage(pooled)) for chance, pooled in self._poolings)

    @cached_property
    def breach_chance(self) -> float:
        return damage.chance_to_harm(self.total_damage, self.target, component=self.at_component)

    @property
    def _poolings(self) -> list[tuple[float, int]]:
        """Each bonus that pooling the squadron's sensors may give, after its chance."""
        if not self.sighting.pooled_bonus:
            return [(1, 0)]
        chance = _D6.distribution.chance_at_least(POOLS_ON)
        return [(1 - chance, 0), (chance, self.sighting.pooled_bonus)]

    def _damage(self, pooled: int) -> Distribution:
        def of_battery(battery: Battery) -> Distribution:
            return _damage_of(battery.count, battery.damage, self.accuracy, self.need(battery, pooled))

        by_ship = groupby(self.batteries, key=lambda battery: battery.shooter.id)
        ships = [reduce(add, map(of_battery, batteries)) for _, batteries in by_ship]
        if self.is_joint:
            ships = [ship.or_zero(_D6.distribution.chance_at_least(JOINS_ON)) for ship in ships]
        return reduce(add, ships)

    def roll_to_pool(self, umpire: Umpire) -> int:
        """The bonus that the squadron's pooled sensors give this time."""
        if not self.sighting.pooled_bonus:
            return 0
        is_pooled = umpire.count_hits("Pooling sensors", 1, _D6, POOLS_ON)
        umpire.say(f"The squadron {'pools' if is_pooled else 'fails to pool'} its sensors.")
        return self.sighting.pooled_bonus * is_pooled

    def roll_to_join(self, umpire: Umpire) -> tuple[Battery, ...]:
        """The batteries that take part."""
        if not self.is_joint:
            return self.batteries
        ships = {battery.shooter.id: battery.shooter.name for battery in self.batteries}
        joined = [ship for ship in ships if umpire.count_hits(f"{ships[ship]} joins", 1, _D6, JOINS_ON)]
        umpire.say(f"Joining in: {', '.join(ships[ship] for ship in joined) or 'nobody'}.")
        return tuple(battery for battery in self.batteries if battery.shooter.id in joined)

    def roll_to_hit(self, umpire: Umpire, pooled: int = 0) -> tuple[int, Dice]:
        """How many hit, and the damage dice that they earn. Weapons of one damage are rolled together."""
        hits, earned = 0, Dice(0)
        kinds = dict.fromkeys(battery.damage for battery in self.batteries)
        for dice in kinds:
            needs = [self.need(b, pooled) for b in self.batteries if b.damage == dice for _ in range(b.count)]
            label = f"{self.title} to hit" + (f" (those of {dice})" if len(kinds) > 1 else "")
            scored = umpire.count_hits_each(label, self.accuracy, needs)
            hits += scored
            earned = Dice(earned.count + scored * dice.count, dice.sides, earned.bonus + scored * dice.bonus)
        return hits, earned


@lru_cache(maxsize=1024)
def _damage_of(count: int, damage: Dice, accuracy: Dice, need: int) -> Distribution:
    """Of like weapons. The computer asks for the same few again for every move that it weighs."""
    return damage.distribution.or_zero(accuracy.distribution.chance_at_least(need)).times(count)
