"""What a ship does besides moving and firing: declaring, other skill rolls, markers and boarding."""

from typing import Literal

from pydantic import Field

from tablecam.games.starship_combat.action_budget import (
    action_penalty,
    after_actions,
    after_skill_roll,
    declaring,
    out_of_turn,
    unfit,
)
from tablecam.games.starship_combat.codes import DiePool
from tablecam.games.starship_combat.outcome import ended_if_decided
from tablecam.games.starship_combat.ship import Markers, Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS, Difficulty
from tablecam.geometry.hulls import EPSILON
from tablecam.rules.action import Action
from tablecam.rules.dice import Dice
from tablecam.rules.state import Name, range_error
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import enforce
from tablecam.rules.wording import counted

Skill = Literal["command", "tactics", "piloting"]

_BOARDING = "Taking a ship"


class Declare(Action[Battle]):
    unit: Name
    actions: int = Field(2, ge=1, le=MAX_ACTIONS, title="Actions this round, in all")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        umpire.require(
            not ship.this_round.has_rolled, f"{ship.name} has rolled already this round.", "Actions"
        )
        umpire.say(f"{ship.name} declares {counted(self.actions, 'action')}.")
        return state.with_units(declaring(ship, self.actions))


class RollSkill(Action[Battle]):
    """One action: a roll whose difficulty and outcome the players agree."""

    unit: Name
    skill: Skill = "command"
    difficulty: Difficulty = 15

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        enforce(umpire, out_of_turn(state, ship), unfit(state, ship))
        rolled = skill_roll(state, ship, self.skill).make(umpire, self.skill.capitalize())
        outcome = "passed" if rolled >= self.difficulty else "failed"
        who = ship.commander or ship.name
        umpire.say(f"{who} rolls {self.skill}: {rolled} against {self.difficulty}, {outcome}.")
        return state.with_units(after_skill_roll(ship))


class SetMarkers(Action[Battle]):
    unit: Name
    markers: Markers = Markers()

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        umpire.say(f"{ship.name}'s markers: {', '.join(marker_names(self.markers)) or 'none'}.")
        return state.with_units(ship.but(markers=self.markers))


class TakeShip(Action[Battle]):
    """One action: troops take over a disabled ship alongside. It stays disabled, as a prize."""

    unit: Name
    target: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship, prize = state.unit(self.unit), state.unit(self.target)
        health, reach = state.health(prize), state.house_rules.boarding_range
        if ship.side == prize.side or ship.map != prize.map or health.condition == "destroyed":
            raise RefusedError("Troops can take only a ship of another side that is on the same map.")
        enforce(umpire, out_of_turn(state, ship), unfit(state, ship))
        umpire.require(ship.troops, f"{ship.name} carries no troops.", _BOARDING)
        umpire.require(not health.system_left, f"{prize.name} is not disabled.", _BOARDING)
        measured = state.range_between(ship, prize)
        gap = umpire.settle_range(measured, range_error(ship, prize), [reach], state.length_unit)
        show = state.length_unit.show
        umpire.require(
            gap <= reach + EPSILON, f"It is {show(gap)} away; troops cross {show(reach)}.", _BOARDING
        )
        umpire.say(f"Troops from {ship.name} take {prize.name}.")
        first_side = prize.taken_from or prize.side
        taken = prize.but(side=ship.side, taken_from="" if first_side == ship.side else first_side)
        state = state.but(sides=state.all_sides).with_units(after_actions(ship), taken)
        return ended_if_decided(state, umpire)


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
