"""Boarding the microscale way: a die for each troop, and the higher total has the ship."""

from typing import NamedTuple

from tablecam.games.deep_space import building
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import npcs, ports, prizes, sides
from tablecam.rules.action import Action
from tablecam.rules.dice import MAX_DICE, Dice
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire

_RULE = "Boarding by dice"
_DEED = "boarded"


class Chances(NamedTuple):
    capture: float
    wreck: float
    repelled: float


def troops(state: Battle, craft: Craft) -> Dice:
    """A full complement fills the berths. A crewed ship with no berths has one."""
    if craft.aboard.troops_spent or craft.is_wrecked or not craft.hull.crew:
        return Dice(0)
    return Dice(min(MAX_DICE, max(1, building.berths(craft)) * state.strength(craft)))


def chances(state: Battle, attacker: Craft, defender: Craft) -> Chances:
    attack, defence = troops(state, attacker).distribution, troops(state, defender).distribution
    wins, holds = attack.chance_above(defence), attack.chance_at_least(defence)
    return Chances(wins, holds - wins, 1 - holds)


class BoardByDice(Action[Battle]):
    unit: Name
    target: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship, prize = ports.vessel(state, self.unit), ports.vessel(state, self.target)
        if prize.side == ship.side:
            raise RefusedError(f"{prize.name} is on your own side.")
        if not troops(state, ship).count:
            raise RefusedError(f"{ship.name} has no troops to board with until it resupplies at a base.")
        ports.require_turn(state, ship.side, umpire)
        ports.require_docked(state, ship, prize, umpire)
        umpire.require(_DEED not in ship.aboard.acted, f"{ship.name} has boarded this turn.", _RULE)
        attack = umpire.roll(f"{ship.name}'s troops", troops(state, ship))
        defence = umpire.roll(f"{prize.name}'s troops", troops(state, prize))
        umpire.say(f"{ship.name} boards {prize.name}: {attack} against {defence}.")
        state = sides.with_aboard(state, ship.id, acted=(*ship.aboard.acted, _DEED))
        state = npcs.troubled(state, prize.id, ship.side)
        if attack < defence:
            umpire.say(f"The boarding is repelled, and {ship.name} has no troops left.")
            return sides.with_aboard(state, ship.id, troops_spent=True)
        state = sides.with_aboard(state, prize.id, troops_spent=True)
        if attack > defence:
            return prizes.capture(state, prize.id, ship.side, umpire)
        umpire.say(f"{prize.name} is wrecked from within. Its cargo is there for the taking.")
        state = state.with_units(state.unit(prize.id).but(damage=prize.hull.hp))
        return prizes.award_bounty(state, prize.id, ship.side, umpire)


class TakeOnTroops(Action[Battle]):
    unit: Name
    base: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship, base = ports.vessel(state, self.unit), ports.vessel(state, self.base)
        ports.require_business(state, ship, base, umpire)
        umpire.require(is_base_for(state, base, ship), f"{base.name} is no base of {ship.side}.", _RULE)
        umpire.say(f"{ship.name} takes on fresh troops at {base.name}.")
        return sides.with_aboard(state, ship.id, troops_spent=False)


def is_base_for(state: Battle, base: Craft, ship: Craft) -> bool:
    return base.is_station and (base.side == ship.side or sides.is_npc(state, base))
