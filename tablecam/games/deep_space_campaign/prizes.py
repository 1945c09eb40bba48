"""Taking a vessel: its computer, its cargo, its codes and its crew."""

from collections.abc import Iterator

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import COMMODITIES, Aboard
from tablecam.games.deep_space.state import Battle, out_of_turn
from tablecam.games.deep_space_campaign import people, ports, sides, tables
from tablecam.games.deep_space_campaign.ledger import BANK, Ledger
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import MAX_SIDES, Name
from tablecam.rules.umpire import Umpire

_BUSINESS_FIELDS = {"computer_lost", "tariff", "affiliation", "drink_round"}
_NPC_FIELDS = {"home", "barred", "attacked_round", "lent"}


def is_guarded(craft: Craft, side: str) -> bool:
    """Whether anyone armed stands in this side's way."""
    return any(party.weapon for party in people.foes_of(craft, side))


def can_take(state: Battle, craft: Craft, side: str) -> bool:
    """Boarders take a vessel once nobody opposes them. NPC crewmen give up when their troopers are dead."""
    if side == craft.side or not craft.is_vessel or not people.parties_of(craft, side):
        return False
    return not is_guarded(craft, side) if sides.is_npc(state, craft) else not people.foes_of(craft, side)


def salvors(state: Battle, wreck: Craft) -> list[str]:
    """The sides that have a wreck in tow, or are docked with it."""
    holders = [each for each in (state.tug_of(wreck), *ports.alongside(state, wreck)) if each]
    able = (each.side for each in holders if not each.is_wrecked and each.side != wreck.side)
    return list(dict.fromkeys(able)) if wreck.is_wrecked else []


def capture(state: Battle, unit_id: str, side: str, umpire: Umpire) -> Battle:
    prize = state.unit(unit_id)
    former, cargo = sides.owner(state, prize), prize.aboard.cargo
    if prize.is_wrecked:
        umpire.say(f"{side} claims the wreck of {prize.name}.")
    else:
        umpire.record_loss(prize, f"is captured by {side}")
    if ports.has_computer(prize):
        state = drain(state, prize.id, side, umpire)
    ledger = Ledger(umpire, "capture", prize.name)
    state = ledger.empty_hold(sides.keep_affiliation(state, former), prize.id)
    state = state.but(sides=state.all_sides).with_units(_under_new_flag(state.unit(prize.id), side))
    for good in COMMODITIES:
        state = ledger.stow(state, prize.id, good, cargo.of(good))
    return _learn_codes(state, side, [former, *prize.iff_codes])


def drain(state: Battle, unit_id: str, thief: str, umpire: Umpire) -> Battle:
    """Take what a computer gives up before the bank cuts it off."""
    craft = state.unit(unit_id)
    victim = sides.owner(state, craft)
    umpire.say(f"{thief} gets at the computer of {craft.name}, and its IFF code.")
    if state.campaign.has_trade:
        is_hacked = any(party.hacker for party in people.parties_of(craft, thief))
        dice = tables.HACKING_DICE if is_hacked else tables.THEFT_DICE
        loot = tables.CREDITS_PER_PIP * umpire.roll("Tens of credits", dice)
        if not sides.is_npc_side(state, victim):
            loot = min(loot, sides.account(state, victim).credits)
        state = Ledger(umpire, "theft", craft.name).pay(state, victim, thief, loot)
    return _learn_codes(sides.with_aboard(state, craft.id, computer_lost=True), thief, [victim])


def award_bounty(state: Battle, unit_id: str, killer: str, umpire: Umpire) -> Battle:
    """The Military's bonus: the base cost of each enemy warship that it kills, paid once."""
    craft = state.unit(unit_id)
    if not craft.is_military or craft.aboard.bounty_paid:
        return state
    if killer != sides.owner(state, craft) and sides.affiliation(state, killer) == "military":
        bounty = craft.hull.base_cost * state.squad_size(craft)
        state = Ledger(umpire, "bounty", craft.name).pay(state, BANK, killer, bounty)
    return sides.with_aboard(state, craft.id, bounty_paid=True)


def _is_prize_for(state: Battle, craft: Craft, side: str) -> bool:
    return side in state.all_sides and side not in (craft.side, sides.owner(state, craft))


def _learn_codes(state: Battle, side: str, codes: list[str]) -> Battle:
    def knowing(craft: Craft) -> Craft:
        known = dict.fromkeys(code for code in (*craft.iff_codes, *codes) if code not in ("", side))
        return craft.but(iff_codes=tuple(known)[:MAX_SIDES])

    return state.with_units(*map(knowing, sides.fleet(state, side)))


def _under_new_flag(prize: Craft, side: str) -> Craft:
    """Its crewmen, and anyone of importance, stay on under guard. Its fighting men are put off."""
    boarders = people.parties_of(prize, side)
    put_off = [p for p in people.parties_of(prize, prize.side) if p.kind != "crewman" and not p.name]
    for party in (*boarders, *put_off):
        prize = people.left_by(prize, party)
    prize = prize.with_aboard(**Aboard().model_dump(include=_BUSINESS_FIELDS | _NPC_FIELDS))
    prize = prize.but(side=side, squadron="").noting(moved=True)
    for party in boarders:
        prize = people.joined_by(prize, party)
    return prize


class TakeOver(ports.AboardAction):
    """Boarders take a vessel, or a salvor claims a wreck."""

    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        if not _is_prize_for(state, craft, self.side):
            yield impossible(f"{craft.name} is not a prize for {self.side}.")
        if can_take(state, craft, self.side):
            return
        if self.side not in salvors(state, craft) and not people.parties_of(craft, self.side):
            yield Objection(f"Board {craft.name} first, or take its wreck in tow.", "Capture")
        if state.campaign.has_minifigs and people.foes_of(craft, self.side):
            yield Objection(f"{craft.name} still has defenders aboard.", "Capture")

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        return capture(state, craft.id, self.side, umpire)


class Surrender(ports.VesselAction):
    to: Name

    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        if not _is_prize_for(state, craft, self.to):
            yield impossible("A vessel can surrender only to another side.")

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        umpire.say(f"{craft.name} surrenders.")
        return capture(state, self.unit, self.to, umpire)


class SeizeComputer(ports.AboardAction):
    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        if self.side == craft.side or not people.parties_of(craft, self.side):
            yield impossible(f"{self.side} has no boarders on {craft.name}.")
        if not ports.has_computer(craft):
            yield impossible(f"{craft.name} has no computer that the bank still answers.")
        yield from out_of_turn(state, self.side)
        if is_guarded(craft, self.side):
            yield Objection("Armed defenders guard the computer.", "Computers")

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        return drain(state, craft.id, self.side, umpire)
