"""What a ship does besides moving and firing: declaring, other skill rolls, markers and boarding."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from tablecam.games.starship_combat.action_budget import (
    action_penalty,
    after_actions,
    after_skill_roll,
    declaring,
    unfit,
    untimely,
)
from tablecam.games.starship_combat.codes import DiePool
from tablecam.games.starship_combat.ship import Markers, Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS, Difficulty, Rule
from tablecam.rules.action import Action
from tablecam.rules.dice import Dice
from tablecam.rules.events import Actor, Lost
from tablecam.rules.legality import Limit, Objection, impossible
from tablecam.rules.state import Name, range_error
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted

Skill = Literal["command", "tactics", "piloting"]


class Declare(Action[Battle]):
    unit: Name
    actions: int = Field(2, ge=1, le=MAX_ACTIONS, title="Actions this round, in all")

    def objections(self, state: Battle) -> Iterator[Objection]:
        if (ship := state.unit(self.unit)).this_round.has_rolled:
            yield Objection(f"{ship.name} has rolled already this round.", Rule.ACTIONS)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        umpire.say(f"{ship.name} declares {counted(self.actions, 'action')}.")
        return state.with_units(declaring(ship, self.actions))


class RollSkill(Action[Battle]):
    """One action: a roll whose difficulty and outcome the players agree."""

    unit: Name
    skill: Skill = "command"
    difficulty: Difficulty = 15

    def objections(self, state: Battle) -> Iterator[Objection]:
        yield from untimely(state, state.unit(self.unit))
        yield from unfit(state, state.unit(self.unit))

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        rolled = skill_roll(state, ship, self.skill).make(umpire, self.skill.capitalize())
        outcome = "passed" if rolled >= self.difficulty else "failed"
        who = ship.commander or ship.name
        umpire.say(f"{who} rolls {self.skill}: {rolled} against {self.difficulty}, {outcome}.")
        return state.with_units(after_skill_roll(ship))


class SetMarkers(Action[Battle]):
    unit: Name
    markers: Markers = Markers()

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        umpire.say(f"{ship.name}'s markers: {', '.join(marker_names(self.markers)) or 'none'}.")
        return state.with_units(ship.but(markers=self.markers))


class TakeShip(Action[Battle]):
    """One action: troops take over a disabled ship alongside. It stays disabled, as a prize."""

    unit: Name
    target: Name

    def objections(self, state: Battle) -> Iterator[Objection]:
        ship, prize = state.unit(self.unit), state.unit(self.target)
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

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        ship, prize = state.unit(self.unit), state.unit(self.target)
        umpire.record(Lost(unit=Actor.of(prize), fate=f"is taken by troops from {ship.name}"))
        first_side = prize.taken_from or prize.side
        taken = prize.but(side=ship.side, taken_from="" if first_side == ship.side else first_side)
        return state.but(sides=state.all_sides).with_units(after_actions(ship), taken)


def skill_roll(state: Battle, ship: Ship, skill: Skill) -> DiePool:
    codes = {
        "command": [ship.command],
        "tactics": [ship.tactics],
        "piloting": [ship.piloting, ship.maneuverability, Dice(-ship.markers.maneuverability)],
    }
    return state.roll(*codes[skill], action_penalty(state, ship))


def marker_names(markers: Markers) -> list[str]:
    names = {
        "Ionized" + (f" × {markers.ionized}" if markers.ionized > 1 else ""): markers.ionized,
        f"−{markers.maneuverability}D maneuverability": markers.maneuverability,
        f"−{markers.moves} moves": markers.moves,
    }
    return [name for name, count in names.items() if count]
