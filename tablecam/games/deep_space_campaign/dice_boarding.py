"""Boarding the microscale way: a die for each troop, and the higher total has the ship."""

from collections.abc import Iterator
from typing import NamedTuple

from tablecam.games.deep_space import building
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.timing import out_of_turn
from tablecam.games.deep_space_campaign import npcs, ports, prizes, sides
from tablecam.rules.action import Action
from tablecam.rules.dice import MAX_DICE, Dice
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire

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

    def objections(self, state: Battle) -> Iterator[Objection]:
        ship, prize = ports.vessel(state, self.unit), ports.vessel(state, self.target)
        if prize.side == ship.side:
            yield impossible(f"{prize.name} is on your own side.")
        if not troops(state, ship).count:
            yield impossible(f"{ship.name} has no troops to board with until it resupplies at a base.")
        yield from out_of_turn(state, ship.side)
        yield from ports.contact_objections(state, ship, prize)
        if _DEED in ship.aboard.acted:
            yield Objection(f"{ship.name} has boarded this turn.", _RULE)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        ship, prize = state.unit(self.unit), state.unit(self.target)
        chance = 1 - chances(state, ship, prize).repelled
        umpire.record_attack(ship, prize, "boarders", chance, verb="sends")
        attack = umpire.roll(f"{ship.name}'s troops", troops(state, ship))
        defence = umpire.roll(f"{prize.name}'s troops", troops(state, prize))
        umpire.say(f"The boarders roll {attack} against {defence}.")
        state = sides.with_aboard(state, ship.id, acted=(*ship.aboard.acted, _DEED))
        state = npcs.troubled(state, prize.id, ship.side)
        if attack < defence:
            umpire.say(f"The boarding is repelled, and {ship.name} has no troops left.")
            return sides.with_aboard(state, ship.id, troops_spent=True)
        state = sides.with_aboard(state, prize.id, troops_spent=True)
        if attack > defence:
            return prizes.capture(state, prize.id, ship.side, umpire)
        umpire.record_loss(prize, "is wrecked from within, with its cargo there to take")
        state = state.with_units(state.unit(prize.id).but(damage=prize.hull.hp))
        return prizes.award_bounty(state, prize.id, ship.side, umpire)


class TakeOnTroops(Action[Battle]):
    unit: Name
    base: Name

    def objections(self, state: Battle) -> Iterator[Objection]:
        ship, base = ports.vessel(state, self.unit), ports.vessel(state, self.base)
        yield from ports.business_objections(state, ship, base)
        if not is_base_for(state, base, ship):
            yield Objection(f"{base.name} is no base of {ship.side}.", _RULE)

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        umpire.say(f"{state.unit(self.unit).name} takes on fresh troops at {state.unit(self.base).name}.")
        return sides.with_aboard(state, self.unit, troops_spent=False)


def is_base_for(state: Battle, base: Craft, ship: Craft) -> bool:
    return base.is_station and (base.side == ship.side or sides.is_npc(state, base))
