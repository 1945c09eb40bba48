"""Fights aboard a vessel: against its people, its consoles and its engine."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import Field

from tablecam.errors import InputError, suggestion
from tablecam.games.deep_space import figures
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import Headcount, Party, Text
from tablecam.games.deep_space.state import Battle, out_of_turn
from tablecam.games.deep_space_campaign import npcs, people, ports, prizes, sides, tables
from tablecam.rules.dice import Bonus, Dice
from tablecam.rules.legality import Objection, within
from tablecam.rules.minifigs import RULE, Attack, Inches, Outcome
from tablecam.rules.umpire import Umpire

CONSOLE, ENGINE = "console", "engine"


@dataclass(frozen=True)
class Target:
    key: str
    label: str
    armor: Dice
    party: Party | None = None


def has_interior(craft: Craft) -> bool:
    return craft.is_station or (craft.is_ship and craft.hull.size_class >= tables.INTERIOR_FROM_CLASS)


def targets(craft: Craft, side: str) -> list[Target]:
    """What a side can attack aboard, armed foes first."""
    foes = sorted(people.foes_of(craft, side), key=lambda party: party.weapon is None)
    titles = Counter((foe.side, foe.title) for foe in foes)
    found = []
    for foe in foes:
        who = foe.label if titles[foe.side, foe.title] > 1 else foe.title
        found.append(Target(people.deed(foe), f"{foe.side}'s {who}", foe.profile.armor, foe))
    if side != craft.side and has_interior(craft):
        if craft.consoles_lost < craft.hull.crew:
            found.append(Target(CONSOLE, "a console", tables.INTERIOR_ARMOR))
        if craft.is_ship and craft.aboard.engine_blocks_lost < craft.aboard.engine_blocks:
            found.append(Target(ENGINE, "the engine", tables.INTERIOR_ARMOR))
    return found


def attack(state: Battle, party: Party, target: Target, modifier: int = 0) -> Attack:
    modifiers = (Bonus("Agreed at the table", modifier, RULE),) if modifier else ()
    weapon = party.weapon or figures.BARE_HANDS
    return Attack(party.profile.skill, weapon, target.armor, modifiers, state.campaign.criticals)


def fights_unbidden(state: Battle, craft: Craft, side: str) -> bool:
    """Whether a side's figures aboard will attack by themselves when its turn ends."""
    if not (state.campaign.has_minifigs and people.is_boarded(craft)) or side in craft.aboard.holding_fire:
        return False
    is_armed = any(party.weapon and people.ready(craft, party) for party in people.parties_of(craft, side))
    return is_armed and bool(people.foes_of(craft, side)) and not prizes.can_take(state, craft, side)


def fight_it_out(state: Battle, unit_id: str, side: str, umpire: Umpire) -> Battle:
    """At the end of its turn, each armed figure of a side that has not acted attacks the foremost foe."""
    craft = state.unit(unit_id)
    if side in craft.aboard.holding_fire:
        return state
    for party in people.parties_of(craft, side):
        for _ in range(people.ready(craft, party) if party.weapon else 0):
            craft = state.unit(unit_id)
            if fights_unbidden(state, craft, side):
                state = _strike(state, craft, party, targets(craft, side)[0], 0, umpire)
    return _after_the_fight(state, unit_id, side, umpire)


def _strike(state: Battle, craft: Craft, party: Party, target: Target, bonus: int, umpire: Umpire) -> Battle:
    outcome = attack(state, party, target, bonus).resolve(umpire, party.title, target.label)
    craft = people.having_acted(craft, party, 1)
    state = state.with_units(_harmed(craft, target, outcome, umpire) if outcome.kills else craft)
    return npcs.troubled(state, craft.id, party.side)


def _harmed(craft: Craft, target: Target, outcome: Outcome, umpire: Umpire) -> Craft:
    if target.party:
        umpire.record_damage(craft, 1, f"casualty: {target.label}")
        return people.left_by(craft, target.party.but(count=1), dead=True)
    if target.key == CONSOLE:
        umpire.record_damage(craft, 1, "hit, and loses a console")
        return craft.but(consoles_lost=craft.consoles_lost + 1)
    # Overkill: a block for each whole multiple of the armor roll that the damage beats.
    standing = craft.aboard.engine_blocks - craft.aboard.engine_blocks_lost
    broken = min(standing, (outcome.damage - 1) // outcome.armor)
    umpire.record_damage(craft, broken, "engine damage", left=standing - broken)
    craft = craft.with_aboard(engine_blocks_lost=craft.aboard.engine_blocks_lost + broken)
    return craft.but(engine_lost=craft.engine_lost or broken == standing)


def _after_the_fight(state: Battle, unit_id: str, side: str, umpire: Umpire) -> Battle:
    craft = state.unit(unit_id)
    if not (sides.is_npc(state, craft) and prizes.can_take(state, craft, side)):
        return state
    umpire.say(f"With no troopers left, {craft.name} surrenders.")
    return prizes.capture(state, craft.id, side, umpire)


class Fight(ports.PartyAction):
    """Figures attack one at a time, and stop when their target is gone."""

    target: Text
    count: Headcount = Field(1, title="Attackers")
    range_inches: Inches = Field(1, title="Range (in)", description="If you have built the interior.")
    modifier: int = Field(0, ge=-20, le=20, title="Skill modifier", description="For cover, say.")

    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        people.pick(craft, self.side, self.party, self.count)
        party, target = people.find(craft, self.side, self.party), self._target(craft)
        if target is None:
            known = (each.key for each in targets(craft, self.side))
            raise InputError(f"There is no {self.target!r:.80} to attack. {suggestion(self.target, known)}")
        yield from out_of_turn(state, self.side)
        yield from people.readiness_objections(craft, party, self.count, RULE)
        reach = attack(state, party, target).weapon.reach_inches
        if within(self.range_inches, 0, reach) == "no":
            yield Objection(f"That weapon reaches {reach:g} in.", RULE)

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        party = people.find(craft, self.side, self.party)
        umpire.say(f"{self.side} fights aboard {craft.name}.")
        for _ in range(self.count):
            if target := self._target(state.unit(craft.id)):
                state = _strike(state, state.unit(craft.id), party, target, self.modifier, umpire)
        return _after_the_fight(state, craft.id, self.side, umpire)

    def _target(self, craft: Craft) -> Target | None:
        return next((each for each in targets(craft, self.side) if each.key == self.target), None)


class HoldFire(ports.AboardAction):
    """A standing order: this side's figures on a vessel fight only when told to."""

    hold: bool = True

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        others = tuple(s for s in state.all_sides if s in craft.aboard.holding_fire and s != self.side)
        umpire.say(f"{self.side} will {'hold fire' if self.hold else 'fight'} aboard {craft.name}.")
        return sides.with_aboard(state, craft.id, holding_fire=(*others, self.side) if self.hold else others)
