"""The buttons for minifigs: crossing over, fighting, mending and taking prizes. Odds stand beside them."""

from collections.abc import Iterator
from dataclasses import replace

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import Party
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import bar, boarding, fights, people, ports, prizes, repairs, sides
from tablecam.rules.forms import Input, choice, inputs_for, number
from tablecam.rules.views import Offer


def crossings(state: Battle, craft: Craft, side: str) -> Iterator[Offer]:
    """Ways off a vessel for one side's figures."""
    parties = _armed_first(people.parties_of(craft, side))
    if not parties or state.in_set_up or (craft.aboard.lent and side == craft.side):
        return
    for goal in ports.alongside(state, craft):
        cross = boarding.CrossOver.by(craft, parties[0], to=goal.id)
        is_hostile = goal.side != side
        label = f"Board {goal.name}" if is_hostile else f"Send people to {goal.name}"
        is_likely = is_hostile and parties[0].weapon and not sides.is_npc(state, goal)
        yield Offer(label, cross, _pick(parties), f"From {craft.name}", "usual" if is_likely else "rare")
    if flyers := [party for party in parties if party.can_fly]:
        step = boarding.StepOutside.by(craft, flyers[0])
        yield Offer("Jet out into space", step, _pick(flyers), f"From {craft.name}", "rare")


def muster(state: Battle, craft: Craft) -> Iterator[Offer]:
    if bar.can_embark(state, craft):
        weapons = {each.name: f"{each.name}: {each.cost} CP" for each in state.campaign.personal_weapons}
        weapon = choice("weapon", "Weapon", {"": "None", **weapons})
        form = inputs_for(bar.Embark, ["kind", "count", weapon, "jetpack", "hacker"])
        embark = bar.Embark(unit=craft.id)
        yield Offer("Add minifigs", embark, form, rank="usual" if state.in_set_up else "rare")
    if (parties := _armed_first(people.parties_of(craft, craft.side))) and not craft.aboard.lent:
        dismiss = bar.Dismiss(unit=craft.id, party=parties[0].label)
        yield Offer("Dismiss minifigs", dismiss, _pick(parties), rank="rare")


def leaps(state: Battle, craft: Craft, goal: Craft) -> Iterator[Offer]:
    flyers = [party for party in _armed_first(people.parties_of(craft, craft.side)) if party.can_fly]
    flight = boarding.leap(state, craft, goal) if flyers and goal.is_vessel else None
    if flight:
        risk = "safe" if flight.is_safe else f"each survives 4D6 at {flight.chance_to_survive(flyers[0]):.0%}"
        jet = boarding.JetAcross.by(craft, flyers[0], to=goal.id)
        form = _pick(flyers) if craft.is_vessel else ()
        detail = f"Lands at speed {flight.impact_speed}: {risk}"
        yield Offer(f"Jet across to {goal.name}", jet, form, detail)


def combat(state: Battle, craft: Craft, side: str) -> Iterator[Offer]:
    """What one side's figures can do aboard a vessel that is contested."""
    parties = _armed_first(people.parties_of(craft, side)) if people.is_boarded(craft) else []
    if not parties:
        return
    if prizes.can_take(state, craft, side):
        yield Offer(f"Take {craft.name}", prizes.TakeOver(side=side, vessel=craft.id), rank="main")
    elif side != craft.side and ports.has_computer(craft) and not prizes.is_guarded(craft, side):
        seize = prizes.SeizeComputer(side=side, vessel=craft.id)
        yield Offer("Seize the computer", seize, detail=f"Of {craft.name}")
    if side == state.turn.side:
        yield from (offer for party in parties for offer in _attacks(state, craft, party))
    is_holding = side in craft.aboard.holding_fire
    label = f"{side}: fight on {craft.name}" if is_holding else f"{side}: hold fire on {craft.name}"
    detail = "Armed figures attack by themselves when their side's turn ends, unless they hold fire"
    yield Offer(label, fights.HoldFire(side=side, vessel=craft.id, hold=not is_holding), (), detail, "rare")
    if side == craft.side:
        for foe in dict.fromkeys(party.side for party in people.foes_of(craft, side)):
            label = f"Surrender {craft.name} to {foe}"
            yield Offer(label, prizes.Surrender(unit=craft.id, to=foe), rank="rare", question=f"{label}?")


def mending(craft: Craft) -> Iterator[Offer]:
    for party in people.parties_of(craft, craft.side):
        faults = [fault.label for fault in repairs.faults(craft) if repairs.is_within_reach(fault, party)]
        if party.kind == "mechanik" and faults and (ready := people.ready(craft, party)):
            repair = repairs.FieldRepair(unit=craft.id, party=party.label, fault=faults[0], count=ready)
            form = (choice("fault", "Work on", faults), number("count", "Mechanix", 1, ready))
            yield Offer(f"Repair with {party.label}", repair, form, "Each mends one on 4+")


def by_dice(state: Battle, ship: Craft) -> Iterator[Offer]:
    troops = boarding.troops(state, ship)
    for other in ports.alongside(state, ship):
        if other.side != ship.side and troops.count and not other.is_wrecked:
            capture, wreck, repelled = boarding.chances(state, ship, other)
            odds = f"capture {capture:.0%}, wreck {wreck:.0%}, repelled {repelled:.0%}"
            detail = f"{troops} against {boarding.troops(state, other)}: {odds}"
            board = boarding.BoardByDice(unit=ship.id, target=other.id)
            is_npc = sides.is_npc(state, other)
            yield Offer(f"Board {other.name}", board, (), detail, "rare" if is_npc else "usual")
    for base in (ship, *ports.alongside(state, ship)):
        if ship.aboard.troops_spent and boarding.is_base_for(state, base, ship):
            take_on = boarding.TakeOnTroops(unit=ship.id, base=base.id)
            yield Offer("Take on troops", take_on, detail=base.name)


def salvage(state: Battle, wreck: Craft) -> Iterator[Offer]:
    for side in prizes.salvors(state, wreck):
        claim = prizes.TakeOver(side=side, vessel=wreck.id)
        yield Offer(f"Claim the wreck of {wreck.name}", claim, detail=f"For {side}")


def _attacks(state: Battle, craft: Craft, party: Party) -> Iterator[Offer]:
    if not (ready := people.ready(craft, party)):
        return
    attackers = party.but(count=ready)
    form = (number("count", "Attackers", 1, ready), *inputs_for(fights.Fight, ["range_inches", "modifier"]))
    for target in fights.targets(craft, party.side):
        attack = fights.attack(state, party, target)
        fight = fights.Fight.by(craft, attackers, target=target.key)
        verb = "kills" if target.party else "breaks"
        odds = f"hits {attack.hit_chance:.0%}, {verb} {attack.kill_chance:.0%}"
        detail = f"{people.describe(attackers)} on {craft.name}. Each {odds}"
        offer = Offer(f"Attack {target.label}", fight, form, detail, asks_first=False)
        yield offer if party.weapon else replace(offer, rank="rare")


def _armed_first(parties: list[Party]) -> list[Party]:
    return sorted(parties, key=lambda party: party.weapon is None)


def _pick(parties: list[Party]) -> tuple[Input, ...]:
    who = choice("party", "Who", {party.label: people.describe(party) for party in parties})
    return who, number("count", "How many", 1, max(party.count for party in parties))
