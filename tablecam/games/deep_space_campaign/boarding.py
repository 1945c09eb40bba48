"""Boarding another vessel: minifigs through an airlock or by jetpack, or in microscale a die a troop."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tablecam.games.deep_space import building
from tablecam.games.deep_space.combat import ranging
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.movement import docking
from tablecam.games.deep_space.records import Aboard, Party
from tablecam.games.deep_space.state import Battle, out_of_turn
from tablecam.games.deep_space.tables import JETPACK_DP
from tablecam.games.deep_space_campaign import npcs, people, ports, prizes, sides, tables
from tablecam.geometry.plane import bearing_deg, rotate
from tablecam.rules.dice import MAX_DICE, Dice
from tablecam.rules.legality import Objection, impossible, within
from tablecam.rules.state import MAX_UNITS, Name
from tablecam.rules.umpire import Umpire

_RULE = "Boarding by dice"
_DEED = "boarded"


@dataclass(frozen=True)
class Leap:
    """A flight by jetpack that ends on a hull this turn."""

    gap: float
    impact_speed: int

    @property
    def is_safe(self) -> bool:
        return self.impact_speed <= tables.SAFE_IMPACT_SPEED

    def chance_to_survive(self, party: Party) -> float:
        deadly = tables.IMPACT_DAMAGE.distribution.chance_above(party.profile.armor.distribution)
        return 1.0 if self.is_safe else 1 - deadly


def leap(state: Battle, start: Craft, goal: Craft) -> Leap | None:
    """The softest landing that one turn's DP allow, or None if the hull is out of reach.

    Seen from the goal, a jetpack must cancel all sideways drift, and close at no less than the gap.
    """
    gap = ports.gap(state, start, goal)
    if gap == math.inf:
        return None
    start, goal = (state.host_of(each) or each for each in (start, goal))
    ends = ranging.measure_range(state, start, goal).ends if gap else (start.position, goal.position)
    drift = (start.velocity[0] - goal.velocity[0], start.velocity[1] - goal.velocity[1])
    closing, sideways = rotate(drift, -bearing_deg(*ends))
    if within(abs(sideways), 0, JETPACK_DP) == "no":
        return None
    spare_dp = math.sqrt(max(0, JETPACK_DP**2 - sideways**2))
    if within(gap, 0, closing + spare_dp) == "no":
        return None
    return Leap(gap, round(max(gap, closing - spare_dp)))


def _left(state: Battle, craft: Craft, party: Party) -> Battle:
    if craft.kind == "minifig":
        return state.without_units(craft.id)
    return state.with_units(people.left_by(craft, party))


def _arrive(state: Battle, goal_id: str, party: Party, umpire: Umpire) -> Battle:
    goal = npcs.garrisoned(state, state.unit(goal_id))
    verb = "go aboard" if party.side == goal.side else "board"
    umpire.say(f"{party.side}'s {people.describe(party)} {verb} {goal.name}.")
    return npcs.troubled(state.with_units(people.joined_by(goal, party)), goal.id, party.side)


class _Departure(ports.PartyAction):
    def actor(self, state: Battle) -> Craft:
        """A figure that is out in space leaves from its own unit."""
        return state.unit(self.vessel)

    def _party(self, craft: Craft) -> Party:
        return people.pick(craft, self.side, self.party, self.count)

    def _leaving_objections(self, state: Battle, craft: Craft, *, by_jetpack: bool) -> Iterator[Objection]:
        party = self._party(craft)
        if craft.is_gone:
            yield impossible(f"{craft.name} is gone.")
        if craft.aboard.lent and craft.side == self.side:
            yield impossible(f"The people of {craft.name} stay to defend it.")
        if by_jetpack:
            yield from out_of_turn(state, self.side)
            if not party.can_fly:
                yield Objection(f"{party.label} has no jetpack.", "Jetpacks")


class CrossOver(_Departure):
    """Walk through the airlock. Onto another side's vessel, that is boarding."""

    to: Name

    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        goal = ports.vessel(state, self.to)
        yield from ports.contact_objections(state, ports.vessel(state, self.vessel), goal)
        if goal.side != self.side:
            yield from out_of_turn(state, self.side)
        yield from self._leaving_objections(state, craft, by_jetpack=False)

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        party = self._party(craft)
        return _arrive(_left(state, craft, party), self.to, party, umpire)


class JetAcross(_Departure):
    """Fly to a hull that is within one turn's reach, and force an airlock."""

    to: Name

    def objections_for(self, state: Battle, start: Craft) -> Iterator[Objection]:
        goal = ports.vessel(state, self.to)
        yield from self._leaving_objections(state, start, by_jetpack=True)
        if start.kind == "minifig" and start.this_turn.moved:
            yield Objection(f"{start.name} has moved this turn.", "Jetpacks")
        if not leap(state, start, goal):
            yield Objection(f"A jetpack cannot reach {goal.name} this turn.", "Jetpacks")

    def apply_to(self, state: Battle, start: Craft, umpire: Umpire) -> Battle:
        party = self._party(start)
        flight, state = leap(state, start, state.unit(self.to)), _left(state, start, party)
        if flight and not flight.is_safe:
            cause = f"The impact at speed {flight.impact_speed}"
            party = party.but(count=people.survivors(party, tables.IMPACT_DAMAGE, cause, umpire))
        return _arrive(state, self.to, party, umpire) if party.count else state


class StepOutside(_Departure):
    """Each figure becomes a unit on the map, which flies and is shot at as a ship is."""

    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        yield from self._leaving_objections(state, craft, by_jetpack=True)
        if not craft.is_vessel:
            yield impossible("They are outside already.")
        if len(state.units) + self.count > MAX_UNITS:
            yield impossible(f"A game has at most {MAX_UNITS} units.")

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        party = self._party(craft)
        state = _left(state, craft, party)
        for _ in range(party.count):
            state = state.with_units(_figure(state, party, state.host_of(craft) or craft))
        umpire.say(f"{party.side}'s {people.describe(party)} leave {craft.name} by jetpack.")
        return state


def _figure(state: Battle, party: Party, hull: Craft) -> Craft:
    name, aboard = state.free_name(party.title), Aboard(people=(party.but(count=1, side=""),))
    figure = Craft(id=name, name=name, kind="minifig", armor=party.profile.armor, aboard=aboard)
    # A hull that has flown this turn has carried the figure with it.
    has_moved = hull.side == party.side and hull.this_turn.moved
    return docking.alongside(state, figure, hull).but(side=party.side).noting(moved=has_moved)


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


class BoardByDice(ports.TwoVesselAction):
    def objections_for(self, state: Battle, ship: Craft, prize: Craft) -> Iterator[Objection]:
        if prize.side == ship.side:
            yield impossible(f"{prize.name} is on your own side.")
        if not troops(state, ship).count:
            yield impossible(f"{ship.name} has no troops to board with until it resupplies at a base.")
        yield from out_of_turn(state, ship.side)
        yield from ports.contact_objections(state, ship, prize)
        if _DEED in ship.aboard.acted:
            yield Objection(f"{ship.name} has boarded this turn.", _RULE)

    def apply_to(self, state: Battle, ship: Craft, prize: Craft, umpire: Umpire) -> Battle:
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


class TakeOnTroops(ports.VesselAction):
    base: Name

    def objections_for(self, state: Battle, ship: Craft) -> Iterator[Objection]:
        base = ports.vessel(state, self.base)
        yield from ports.business_objections(state, ship, base)
        if not is_base_for(state, base, ship):
            yield Objection(f"{base.name} is no base of {ship.side}.", _RULE)

    def apply_to(self, state: Battle, ship: Craft, umpire: Umpire) -> Battle:
        umpire.say(f"{ship.name} takes on fresh troops at {state.unit(self.base).name}.")
        return state.with_units(ship.with_aboard(troops_spent=False))


def is_base_for(state: Battle, base: Craft, ship: Craft) -> bool:
    return base.is_station and (base.side == ship.side or sides.is_npc(state, base))
