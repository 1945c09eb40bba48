"""One shot as dice: the description that both the odds and the rolling work from."""

from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from tablecam.games.starship_combat.codes import NO_DICE, DiePool, total
from tablecam.rules.dice import Dice, Distribution
from tablecam.rules.umpire import RollRequest, Umpire

_AS_GOOD_AS_CERTAIN = 1 - 1e-6


@dataclass(frozen=True)
class Shot:
    attack_dice: Dice
    """Before the floor of no dice, so that a bonus first pays off any penalty."""
    difficulty: int
    damage_dice: Dice
    evasion_dice: Dice = NO_DICE
    """Added to the difficulty by a smaller target."""
    soak_dice: Dice = NO_DICE
    """Taken off the damage by a larger target."""
    wild: bool = False

    @property
    def attack(self) -> DiePool:
        return DiePool(total(self.attack_dice), self.wild)

    @property
    def evasion(self) -> DiePool:
        return DiePool(self.evasion_dice, self.wild)

    @property
    def damage(self) -> DiePool:
        return DiePool(self.damage_dice, self.wild)

    @property
    def soak(self) -> DiePool:
        return DiePool(self.soak_dice, self.wild)

    def combined(self, bonus: Dice, to_attack: Dice = NO_DICE) -> "Shot":
        """With the bonus of combined fire: part of it to the attack, the rest to damage."""
        to_damage = bonus.plus(-to_attack.bonus, dice=-to_attack.count)
        return replace(
            self,
            attack_dice=Dice(
                self.attack_dice.count + to_attack.count, 6, self.attack_dice.bonus + to_attack.bonus
            ),
            damage_dice=total(self.damage_dice, to_damage),
        )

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
    def to_hit(self) -> str:
        evasion = f" + {self.evasion}" if self.evasion_dice.count else ""
        return f"{self.attack} against {self.difficulty}{evasion}"

    @property
    def to_damage(self) -> str:
        return f"{self.damage} less {self.soak}" if self.soak_dice.count else str(self.damage)

    def fire(self, umpire: Umpire) -> int | None:
        """Roll it once: the damage, or `None` for a miss."""
        attack = self.attack.make(umpire, "Attack")
        needed = self.difficulty + self.evasion.make(umpire, "Scale, added to the difficulty")
        umpire.say(f"Attack {attack} against {needed}: {'a hit' if attack >= needed else 'a miss'}.")
        if attack < needed:
            return None
        return max(0, self.damage.make(umpire, "Damage") - self.soak.make(umpire, "Scale, off the damage"))

    def fire_singly(self, umpire: Umpire, gunners: int) -> int | None:
        """Roll it for each gunner, in two questions however many they are."""
        if gunners == 1:
            return self.fire(umpire)
        wild = ", one die of each roll wild" if self.wild else ""
        request = RollRequest("Hits", f"{gunners} × ({self.to_hit}){wild}", "hits", 0, gunners)
        hits = umpire.roll_special(request, lambda random: [self._hits(random) for _ in range(gunners)])
        umpire.say(f"{hits} of {gunners} hit.")
        if not hits:
            return None
        floor = ", each at least 0" if self.soak_dice.count else ""
        lowest, highest = hits * self.damage_of_a_hit.lowest, hits * self.damage_of_a_hit.highest
        request = RollRequest("Damage", f"{hits} × ({self.to_damage}){floor}{wild}", "total", lowest, highest)
        return umpire.roll_special(request, lambda random: [self._damages(random) for _ in range(hits)])

    def _hits(self, random: Random) -> int:
        return int(self.attack.throw(random) >= self.difficulty + self.evasion.throw(random))

    def _damages(self, random: Random) -> int:
        return max(0, self.damage.throw(random) - self.soak.throw(random))


def best_split(shot: Shot, bonus: Dice) -> Dice:
    """The part of a combined-fire bonus that, given to the attack, does the most damage on average."""
    splits = []
    for dice in range(bonus.count + 1):
        splits += [Dice(dice, 6, pips) for pips in range(bonus.bonus + 1)]
        if shot.combined(bonus, Dice(dice)).hit_chance > _AS_GOOD_AS_CERTAIN:
            break
    return max(splits, key=lambda to_attack: shot.combined(bonus, to_attack).mean_damage)
