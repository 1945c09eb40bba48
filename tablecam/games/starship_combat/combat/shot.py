"""A shot and a volley as dice: the description that both the odds and the rolling work from."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from random import Random

from tablecam.games.starship_combat.codes import NO_DICE, DiePool, added, total, written
from tablecam.rules.dice import Dice, Distribution
from tablecam.rules.umpire import RollRequest, Umpire

_AS_GOOD_AS_CERTAIN = 1 - 1e-6
_NEGLIGIBLE = 1e-15
_WORTH_A_CHOICE = 1.1
"""Another split of the bonus is listed if it does this many times the damage of the usual one."""


@dataclass(frozen=True)
class Shot:
    attack_dice: Dice
    """Before the floor of no dice, so that a bonus first pays off any penalty."""
    difficulty: int
    damage: DiePool
    evasion: DiePool
    """Added to the difficulty by a smaller target."""
    soak: DiePool
    """Taken off the damage by a larger target."""

    @property
    def attack(self) -> DiePool:
        return DiePool(total(self.attack_dice), self.damage.wild)

    @cached_property
    def hit_chance(self) -> float:
        return self.attack.distribution.chance_at_least(self.evasion.distribution + self.difficulty)

    @cached_property
    def damage_of_a_hit(self) -> Distribution:
        return (self.damage.distribution - self.soak.distribution).never_below(0)

    @property
    def mean_damage(self) -> float:
        return self.hit_chance * self.damage_of_a_hit.mean

    @property
    def harm_chance(self) -> float:
        return self.hit_chance * self.damage_of_a_hit.chance_above(0)

    def damage_of(self, shots: int) -> Distribution:
        """The total of so many, with misses counted as 0."""
        return self.damage_of_a_hit.or_zero(self.hit_chance).times(shots, _NEGLIGIBLE)

    @property
    def to_hit(self) -> str:
        evasion = f" + {self.evasion}" if self.evasion.dice.count else ""
        return f"{self.attack} against {self.difficulty}{evasion}"

    @property
    def to_damage(self) -> str:
        return f"{self.damage} less {self.soak}" if self.soak.dice.count else str(self.damage)

    def fire(self, umpire: Umpire) -> int:
        """Roll it once, for its damage."""
        attack = self.attack.make(umpire, "Attack")
        needed = self.difficulty + self.evasion.make(umpire, "Scale, added to the difficulty")
        umpire.say(f"Attack {attack} against {needed}: {'a hit' if attack >= needed else 'a miss'}.")
        if attack < needed:
            return 0
        return max(0, self.damage.make(umpire, "Damage") - self.soak.make(umpire, "Scale, off the damage"))

    def fire_singly(self, umpire: Umpire, gunners: int) -> int:
        """Roll it for each gunner, in two questions however many they are."""
        if gunners == 1:
            return self.fire(umpire)
        wild = ", one die of each roll wild" if self.attack.wild else ""
        request = RollRequest("Hits", f"{gunners} × ({self.to_hit}){wild}", "hits", 0, gunners)
        hits = umpire.roll_special(
            request,
            lambda random: [self.attack.throw(random) - self.evasion.throw(random) for _ in range(gunners)],
            lambda totals: sum(attack >= self.difficulty for attack in totals),
        )
        umpire.say(f"{hits} of {gunners} hit.")
        if not hits:
            return 0
        floor = ", each at least 0" if self.soak.dice.count else ""
        lowest, highest = hits * self.damage_of_a_hit.lowest, hits * self.damage_of_a_hit.highest
        request = RollRequest("Damage", f"{hits} × ({self.to_damage}){floor}{wild}", "total", lowest, highest)
        return umpire.roll_special(request, lambda random: [self._damages(random) for _ in range(hits)])

    def _damages(self, random: Random) -> int:
        return max(0, self.damage.throw(random) - self.soak.throw(random))


@dataclass(frozen=True)
class Volley:
    """Gunners who fire together: as one if a `command` roll is made and passes, and otherwise singly."""

    shot: Shot
    gunners: int
    command: DiePool | None = None
    command_difficulty: int = 0
    bonus: Dice = NO_DICE
    to_attack: Dice = NO_DICE
    """The part of the bonus that goes to the attack."""

    @property
    def to_damage(self) -> Dice:
        return self.bonus.plus(-self.to_attack.bonus, dice=-self.to_attack.count)

    @cached_property
    def intended_shot(self) -> Shot:
        """The combined shot, or with no command roll each gunner's."""
        attack = added(self.shot.attack_dice, self.to_attack)
        damage = replace(self.shot.damage, dice=total(self.shot.damage.dice, self.to_damage))
        return replace(self.shot, attack_dice=attack, damage=damage)

    @cached_property
    def command_chance(self) -> float:
        return self.command.distribution.chance_at_least(self.command_difficulty) if self.command else 0

    @cached_property
    def mean_damage(self) -> float:
        return self._either(self.intended_shot.mean_damage, self.gunners * self.shot.mean_damage)

    @property
    def harm_chance(self) -> float:
        return self._either(self.intended_shot.harm_chance, 1 - (1 - self.shot.harm_chance) ** self.gunners)

    @cached_property
    def damage(self) -> Distribution:
        as_one, singly = self.intended_shot.damage_of(1), self.shot.damage_of(self.gunners)
        return Distribution.mixture([(self.command_chance, as_one), (1 - self.command_chance, singly)])

    def fire(self, umpire: Umpire) -> tuple[int, bool]:
        """The damage, and whether it came from a single shot."""
        if self.command:
            rolled = self.command.make(umpire, f"Command, need {self.command_difficulty}+")
            has_passed = rolled >= self.command_difficulty
            outcome = f"they fire as one, +{written(self.bonus)}" if has_passed else "they fire singly"
            umpire.say(f"Command {rolled} against {self.command_difficulty}: {outcome}.")
            if has_passed:
                return self.intended_shot.fire(umpire), True
        return self.shot.fire_singly(umpire, self.gunners), self.gunners == 1

    def _either(self, as_one: float, singly: float) -> float:
        return self.command_chance * as_one + (1 - self.command_chance) * singly


@lru_cache(maxsize=4096)
def ways_to_fire(combined: Volley) -> tuple[Volley, ...]:
    """Singly; and, if the command roll can pass, combined with the bonus on damage and at its best split."""
    singly = Volley(combined.shot, combined.gunners)
    if not combined.command_chance:
        return (singly,)
    splits = []
    for dice in range(combined.bonus.count + 1):
        for pips in range(combined.bonus.bonus + 1):
            splits.append(replace(combined, to_attack=Dice(dice, 6, pips)))
        if splits[-1].intended_shot.hit_chance > _AS_GOOD_AS_CERTAIN:
            break
    aimed = max(splits, key=lambda split: split.intended_shot.mean_damage)
    if aimed.intended_shot.mean_damage > _WORTH_A_CHOICE * combined.intended_shot.mean_damage:
        return (singly, combined, aimed)
    return (singly, combined)
