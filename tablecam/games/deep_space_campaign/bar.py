"""Taking people on, in set-up or at a spacedock's bar, and arming them."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.games.deep_space import figures
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.figures import FigureKind
from tablecam.games.deep_space.records import Headcount, Party, Text
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import market, people, ports, sides, tables
from tablecam.games.deep_space_campaign.ledger import BANK, Ledger, funds_objections
from tablecam.games.deep_space_campaign.yard import DockAction, Work, YardAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.minifigs import Weapon
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.wording import look_up

JETPACK = "Jetpack"


def has_heard_the_story(state: Battle, craft: Craft) -> bool:
    return craft.aboard.drink_round is not None and state.turn.round > craft.aboard.drink_round


class _AtTheBar(DockAction):
    def objections_for(self, state: Battle, craft: Craft, dock: Craft) -> Iterator[Objection]:
        if not ports.has_bar(dock):
            yield impossible(f"{dock.name} has no bar. A spacedock of class 1 or more has.")
        yield from ports.business_objections(state, craft, dock)


class Hire(_AtTheBar):
    """The wage is the figure's CP cost, and goes to the figure, not to the station."""

    kind: FigureKind = Field("crewman", title="As")
    count: Headcount = Field(1, title="How many")
    hacker: bool = Field(False, title="With the hacking specialty (+1)")

    def objections_for(self, state: Battle, craft: Craft, dock: Craft) -> Iterator[Objection]:
        yield from super().objections_for(state, craft, dock)
        yield from ports.computer_objections(state, craft)
        if self.kind == "pilot" and not (self.count == 1 and has_heard_the_story(state, craft)):
            unmoved = "Pilots are hired one at a time: buy one a drink, and listen to him for a whole turn."
            yield Objection(unmoved, "Hiring")
        yield from funds_objections(state, craft.side, BANK, self.count * self._party.cost_each)

    def apply_to(self, state: Battle, craft: Craft, dock: Craft, umpire: Umpire) -> Battle:
        party, who = self._party, people.describe(self._party)
        umpire.say(f"{craft.name} hires {who} at {dock.name}.")
        craft = craft.with_aboard(drink_round=None) if self.kind == "pilot" else craft
        state = state.with_units(people.joined_by(craft, party))
        return Ledger(umpire, "hiring", who).pay(state, craft.side, BANK, party.count * party.cost_each)

    @property
    def _party(self) -> Party:
        return Party(kind=self.kind, count=self.count, hacker=self.hacker and self.kind != "pilot")


class BuyADrink(_AtTheBar):
    """Stand a fighter pilot a bottle: one from the hold, or else one from the bar."""

    def objections_for(self, state: Battle, craft: Craft, dock: Craft) -> Iterator[Objection]:
        yield from super().objections_for(state, craft, dock)
        if craft.aboard.cargo.alcohol:
            return
        price, landlord = market.asking_price(dock, "alcohol"), sides.owner(state, dock)
        if not price and landlord != craft.side:
            yield impossible(f"{dock.name} sells no alcohol. Bring a bottle.")
        yield from ports.payment_objections(state, craft, dock)
        yield from funds_objections(state, craft.side, landlord, price)
        yield from market.supply_objections(dock, "alcohol", 1)

    def apply_to(self, state: Battle, craft: Craft, dock: Craft, umpire: Umpire) -> Battle:
        umpire.say(f"{craft.name}'s captain buys a pilot a drink. Stay docked: he can be hired next round.")
        source = craft if craft.aboard.cargo.alcohol else dock
        if source is dock:
            price, landlord = market.asking_price(dock, "alcohol"), sides.owner(state, dock)
            state = Ledger(umpire, "trade", "a drink").pay(state, craft.side, landlord, price)
            state = market.make_up_stock(state, dock.id, "alcohol", 1, umpire)
        state = Ledger(umpire, "consumed", "a pilot's drink").stow(state, source.id, "alcohol", -1)
        return sides.with_aboard(state, craft.id, drink_round=state.turn.round)


def _weapon_named(state: Battle, name: str) -> Weapon:
    weapons = {weapon.name: weapon for weapon in state.campaign.personal_weapons}
    return look_up(name, weapons, "There is no personal weapon called")


def can_embark(state: Battle, craft: Craft) -> bool:
    return state.in_set_up or craft.at is None or sides.is_npc_side(state, craft.side)


class Embark(ports.VesselAction):
    """Put figures aboard while forces are built. They count in the vessel's CP cost."""

    kind: FigureKind = "marine"
    count: Headcount = Field(1, title="How many")
    weapon: Name = ""
    jetpack: bool = Field(False, title="With a jetpack (+1 CP)", description="A marine has one anyway.")
    hacker: bool = Field(False, title="With the hacking specialty (+1 CP)")

    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        if not can_embark(state, craft):
            yield Objection("Once play has begun, people are hired in a bar.", "Hiring")

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        weapon = _weapon_named(state, self.weapon) if self.weapon else None
        jetpack = self.jetpack and self.kind != "marine"
        party = Party(kind=self.kind, count=self.count, weapon=weapon, jetpack=jetpack, hacker=self.hacker)
        umpire.say(f"{craft.name} takes {people.describe(party)} aboard.")
        return state.with_units(people.joined_by(craft, party))


class Dismiss(ports.BusinessAction):
    party: Text
    count: Headcount = Field(1, title="How many")

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        party = people.pick(craft, craft.side, self.party, self.count)
        umpire.say(f"{craft.name} dismisses {people.describe(party)}.")
        return state.with_units(people.left_by(craft, party))


class Equip(YardAction):
    """Have a spacedock make a personal weapon or a jetpack for each of some figures."""

    party: Text
    item: Name
    count: Headcount = Field(1, title="How many")

    def product(self, state: Battle, craft: Craft) -> tuple[Craft, Work]:
        party = people.pick(craft, craft.side, self.party, self.count)
        if party.kind == "pilot":
            raise RefusedError("A fighter pilot carries nothing but his fighter.")
        if self.item == JETPACK:
            equipped, cp = party.but(jetpack=party.kind != "marine"), figures.SPECIALTY_COST
        else:
            weapon = _weapon_named(state, self.item)
            equipped, cp = party.but(weapon=weapon), weapon.cost
        if equipped == party:
            raise RefusedError(f"{party.label} has that already.")
        job = Work(f"{self.count} × {self.item}", tables.ORE_FOR_SMALL_GOODS * self.count, cp * self.count)
        return people.joined_by(people.left_by(craft, party), equipped), job
