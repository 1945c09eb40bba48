"""What a ship does besides moving and firing: declaring, other skill rolls, markers and boarding."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from tablecam.games.starship_combat import turns
from tablecam.games.starship_combat.codes import DiePool
from tablecam.games.starship_combat.ship import Markers, Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS, Difficulty, Rule
from tablecam.games.starship_combat.turns import after_actions, after_skill_roll, unfit, untimely
from tablecam.rules.action import TargetAction, UnitAction
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Limit, Objection, impossible
from tablecam.rules.state import range_error
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted, those_that_apply

Skill = Literal["command", "tactics", "piloting"]


class Declare(UnitAction[Battle, Ship]):
    actions: int = Field(2, ge=1, le=MAX_ACTIONS, title="Actions this round, in all")

    def objections_for(self, state: Battle, ship: Ship) -> Iterator[Objection]:
        if ship.this_round.has_rolled:
            yield Objection(f"{ship.name} has rolled already this round.", Rule.ACTIONS)

    def apply_to(self, state: Battle, ship: Ship, umpire: Umpire) -> Battle:
        umpire.say(f"{ship.name} declares {counted(self.actions, 'action')}.")
        return state.with_units(ship.noting(declared=self.actions))


class RollSkill(UnitAction[Battle, Ship]):
    """One action: a roll whose difficulty and outcome the players agree."""

    skill: Skill = "command"
    difficulty: Difficulty = 15

    def objections_for(self, state: Battle, ship: Ship) -> Iterator[Objection]:
        yield from untimely(state, ship)
        yield from unfit(state, ship)

    def apply_to(self, state: Battle, ship: Ship, umpire: Umpire) -> Battle:
        rolled = skill_roll(state, ship, self.skill).make(umpire, self.skill.capitalize())
        outcome = "passed" if rolled >= self.difficulty else "failed"
        who = ship.commander or ship.name
        umpire.say(f"{who} rolls {self.skill}: {rolled} against {self.difficulty}, {outcome}.")
        return state.with_units(after_skill_roll(ship))


class SetMarkers(UnitAction[Battle, Ship]):
    markers: Markers = Markers()

    def apply_to(self, state: Battle, ship: Ship, umpire: Umpire) -> Battle:
        umpire.say(f"{ship.name}'s markers: {', '.join(marker_names(self.markers)) or 'none'}.")
        return state.with_units(ship.but(markers=self.markers))


class TakeShip(TargetAction[Battle, Ship]):
    """One action: troops take over a disabled ship alongside. It stays disabled, as a prize."""

    def objections_for(self, state: Battle, ship: Ship, prize: Ship) -> Iterator[Objection]:
        if ship.side == prize.side or not (state.share_a_map(ship, prize) and state.is_in_play(prize)):
            yield impossible("Troops can take only another side's ship on the same map.", Rule.BOARDING)
        yield from untimely(state, ship)
        yield from unfit(state, ship)
        if not ship.troops:
            yield Objection(f"{ship.name} carries no troops.", Rule.BOARDING)
        if state.health(prize).system_left:
            yield Objection(f"{prize.name} is not disabled.", Rule.BOARDING)
        gap, error = state.range_between(ship, prize), range_error(ship, prize)
        reach = state.house_rules.boarding_range
        yield from Limit(gap, error, reach, state.length_unit, Rule.BOARDING, "Too far to cross").objections()

    def apply_to(self, state: Battle, ship: Ship, prize: Ship, umpire: Umpire) -> Battle:
        umpire.record_loss(prize, f"is taken by troops from {ship.name}")
        first_side = prize.taken_from or prize.side
        taken = prize.but(side=ship.side, taken_from="" if first_side == ship.side else first_side)
        return state.but(sides=state.all_sides).with_units(after_actions(ship), taken)


def skill_roll(state: Battle, ship: Ship, skill: Skill) -> DiePool:
    codes = {
        "command": [ship.command],
        "tactics": [ship.tactics],
        "piloting": [ship.piloting, ship.maneuverability, Dice(-ship.markers.maneuverability)],
    }
    return state.roll(*codes[skill], turns.action_penalty(state, ship))


def marker_names(markers: Markers) -> tuple[str, ...]:
    names = {
        "Ionized" + (f" × {markers.ionized}" if markers.ionized > 1 else ""): markers.ionized,
        f"−{markers.maneuverability}D maneuverability": markers.maneuverability,
        f"−{markers.moves} moves": markers.moves,
    }
    return those_that_apply(names)
