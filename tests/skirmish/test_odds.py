"""Odds against icepool, which is given each random file's meaning and never tablecam's reading of it."""

import operator
from random import Random

import icepool
import pytest
import tomlkit

from tablecam.games import rules_for
from tablecam.rules.umpire import Umpire
from tablecam.rules.verdicts import OddsQuery
from tablecam.skirmish.combat.firing import Attack
from tests.skirmish.games import skirmish

COMPARISONS = {"at_least": operator.ge, "above": operator.gt, "at_most": operator.le, "below": operator.lt}
RULES = rules_for("rules-file")


class RandomFile:
    """An amount is its text, and a list of `(sign, count, sides, bonus)` terms."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.stats = {
            who: {name: self.plain() for name in ("skill", "grit")} for who in ("attacker", "target")
        }
        self.wounds, self.members = random.randint(1, 5), random.choice([1, 1, 2, 3])
        self.shots = random.choice([self.number(1, 4), self.number(1, 4), ("1D3", [(1, 1, 3, 0)])])
        self.damage = random.choice([self.number(1, 3), self.amount(), ("D4-2", [(1, 1, 4, -2)])])
        self.bands = [(up_to, random.randint(-2, 2)) for up_to in sorted(random.sample(range(2, 20), 3))]
        self.range = random.choice([random.uniform(0, 20), random.choice(self.bands)[0]])
        rerolls = [None, None, None, "failed", "passed", "ones"]
        self.steps = [
            (self.amount(), random.choice(list(COMPARISONS)), self.amount(), random.choice(rerolls))
            for _ in range(random.randint(1, 4))
        ]
        self.ticked_step, self.ticked_add = random.randrange(len(self.steps)), random.choice([-1, 1, 2])

    def number(self, lowest, highest):
        number = self.random.randint(lowest, highest)
        return number, [(1, 0, 6, number)]

    def plain(self):
        if self.random.random() < 0.3:
            return self.number(1, 7)
        count, sides = self.random.randint(1, 2), self.random.choice([3, 4, 6, 8, 10])
        bonus = self.random.randint(-2, 2)
        return f"{count}D{sides}{bonus:+d}".removesuffix("+0"), [(1, count, sides, bonus)]

    def amount(self):
        who, name = self.random.choice(["attacker", "target"]), self.random.choice(["skill", "grit"])
        stat, (text, terms) = self.stats[who][name][1], self.plain()
        less_the_stat = (f"{text} - {who}.{name}", [*terms, *((-1, *term[1:]) for term in stat)])
        return self.random.choice([(text, terms), (text, terms), (f"{who}.{name}", stat), less_the_stat])

    @property
    def text(self):
        stats = {who: {name: stat[0] for name, stat in own.items()} for who, own in self.stats.items()}
        steps = [
            {"name": f"S{n}", "roll": roll[0], comparison: level[0], **({"reroll": reroll} if reroll else {})}
            for n, (roll, comparison, level, reroll) in enumerate(self.steps)
        ]
        bands = [{"up_to": up_to, "modifier": modifier} for up_to, modifier in self.bands]
        profiles = {
            "trooper": {"members": self.members, "stats": stats["attacker"], "weapons": ["gun"]},
            "foe": {"wounds": self.wounds, "stats": stats["target"]},
        }
        gun = {"shots": self.shots[0], "bands": bands, "steps": steps, "damage": self.damage[0]}
        tick = {"step": f"S{self.ticked_step}", "add": self.ticked_add}
        return tomlkit.dumps({"profiles": profiles, "weapons": {"gun": gun}, "modifiers": {"tick": tick}})

    @property
    def state(self):
        red, blue = {"at": [0, 0], "ticked": ["tick"]}, {"at": [self.range, 0], "profile": "foe"}
        return skirmish(self.text, red=red, blue=blue)

    def expected(self):
        modifier = next((modifier for up_to, modifier in self.bands if self.range <= up_to), None)
        if modifier is None:
            return {"hit": 0, "kill": 0, "mean_damage": 0}
        passes = []
        for n, (roll, comparison, level, reroll) in enumerate(self.steps):
            rolled = (
                die(roll, reroll == "ones") + modifier * (n == 0) + self.ticked_add * (n == self.ticked_step)
            )
            once = icepool.map(COMPARISONS[comparison], rolled, die(level))
            passes.append({"failed": once | once, "passed": once & once}.get(reroll, once))
        shot = icepool.map(lambda *each: all(each), *passes).if_else(
            die(self.damage).map(lambda n: max(0, n)), 0
        )
        total = self.members @ (die(self.shots) @ shot.simplify())
        hit, kill = passes[0].probability(True), total.probability(">=", self.wounds)
        return {"hit": float(hit), "kill": float(kill), "mean_damage": float(total.mean())}


def die(amount, rerolls_ones=False):
    total = icepool.Die([0])
    for sign, count, sides, bonus in amount[1]:
        one = icepool.d(sides).map({1: icepool.d(sides)}) if rerolls_ones else icepool.d(sides)
        total += sign * (count @ one + bonus)
    return total


def odds_in(state):
    return RULES.odds(state, state.unit("Ann"), state.unit("Bo"), OddsQuery("gun")).facts


def test_odds_agree_with_icepool():
    open_to_chance = 0
    for seed in range(150):
        file = RandomFile(seed)
        expected = file.expected()
        assert odds_in(file.state) == pytest.approx({"range": file.range, **expected}, abs=1e-12), file.text
        open_to_chance += 0 < expected["kill"] < 1
    assert open_to_chance > 60


def test_the_dice_that_are_rolled_agree_with_the_odds():
    files = (RandomFile(seed) for seed in range(150))
    close_run = [file for file in files if 0.2 < odds_in(file.state)["kill"] < 0.8][:8]
    assert len(close_run) == 8
    attack, trials = Attack(unit="Ann", target="Bo", weapon="gun"), 400
    for file in close_run:
        state, dice = file.state, Random(0)
        kills = sum(attack.apply(state, Umpire(dice)).unit("Bo").damage == file.wounds for _ in range(trials))
        # Three standard errors, at the most.
        assert kills / trials == pytest.approx(odds_in(state)["kill"], abs=1.5 / trials**0.5), file.text
