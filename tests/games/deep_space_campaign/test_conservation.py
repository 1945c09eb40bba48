"""Goods and credits appear and vanish only by the rules' own sources and sinks, whatever players do."""

from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from tablecam.errors import TablecamError
from tablecam.games.deep_space_campaign import sides
from tablecam.rules.umpire import Umpire
from tablecam.rules.views import HOST, Selection
from tests.games.deep_space_campaign.voyages import RULES, campaign, dock, platform, rock, ship

CREDITS, ORE, FOOD, ALCOHOL = GOODS = ("credits", "ore", "food", "alcohol")
GAIN, LOSS, EITHER = {1}, {-1}, {1, -1}
FEE, WINDFALL = {CREDITS: LOSS}, {CREDITS: GAIN}
THEFT = {CREDITS: EITHER}
YARD = {CREDITS: LOSS, ORE: LOSS}
MAKING = {ORE: LOSS, FOOD: GAIN, ALCOHOL: GAIN}
BATTLE = {CREDITS: GAIN, ORE: LOSS, FOOD: LOSS, ALCOHOL: LOSS}
# The sources and sinks, written out from the rules. Any other action only moves things about.
MAY_CHANGE = {
    "end-turn": {CREDITS: GAIN, ORE: EITHER, FOOD: LOSS},
    "buy": {**MAKING, CREDITS: LOSS},
    "sell": {CREDITS: GAIN, ALCOHOL: LOSS},
    "make-goods": MAKING,
    "buy-a-drink": {CREDITS: LOSS, ORE: LOSS, ALCOHOL: LOSS},
    "dock": {ALCOHOL: LOSS},
    "fire": BATTLE,
    "award": {CREDITS: EITHER},
    **dict.fromkeys(["hire", "pay", "repair", "remount", "remove-equipment"], FEE),
    **dict.fromkeys(["fit-weapon", "fit-equipment", "rearm", "upgrade", "equip"], YARD),
    **dict.fromkeys(["build-vessel", "refurbish"], YARD),
    **dict.fromkeys(["fight", "take-over", "surrender", "seize-computer"], THEFT),
    **dict.fromkeys(["claim-reward", "close-mission", "vote", "offer-goods"], WINDFALL),
}
ENDINGS = (RULES.turns.Concede, RULES.turns.CallTheBattle)
ONLY_MOVED = {"loading", "capture", "trade"}
SIGN_BY_REASON = {
    "mining": 1,
    "bounty": 1,
    "mission": 1,
    "hiring": -1,
    "consumed": -1,
    "seized": -1,
    "lost": -1,
}


def busy_port():
    mixed = {"ore": 20, "food": 10, "alcohol": 10}
    guns = [{"kind": "railgun", "count": 4}]
    return campaign(
        dock(equipment=["customs-scanner"], size=2),
        dock("Yard", "blue", at=[8, 0], aboard={"affiliation": "military"}),
        platform(side="red", ore=30, at=[0, 8]),
        rock(at=(0, 11)),
        ship(docked_to="Dock", cargo=mixed, marines=4, damage=1, aboard={"affiliation": "pirate"}),
        ship(
            "Tender",
            docked_to="Yard",
            cargo=mixed,
            marines=3,
            weapons=[{"kind": "rocket", "count": 5, "used": 2}],
        ),
        ship("Trader", "blue", docked_to="Dock", cargo=mixed),
        ship("Guard", "blue", "destroyer", weapons=guns, at=[-6, -6]),
        ship("Hulk", "red", "corvette", damage=3, crew=0, cargo=mixed, at=[-6, 2]),
        ship("Barge", "gm", "shuttle", at=[4, 5], aboard={"home": "Dock"}),
        credits={"red": 300, "blue": 200},
    )


def holdings(state):
    """What each side has, counted from the holds and accounts without the ledger."""
    held = Counter({(account.side, CREDITS): account.credits for account in state.books.accounts})
    for unit in state.units:
        for good, amount in unit.aboard.cargo.model_dump().items():
            held[sides.owner(state, unit), good] += amount
    return held


def any_action(state, random):
    unit, other = (random.choice(state.units) for _ in range(2))
    tap = random.choice([Selection(), Selection(unit.id, other.id), *[Selection(unit.id)] * 6])
    offered = [offer for offer in RULES.offers(state, HOST, tap) if not isinstance(offer.action, ENDINGS)]
    if tap.target and unit.id != other.id and state.is_in_space(unit) and state.is_in_space(other):
        offered += [odds.fire for odds in RULES.shots(state, unit, other) if odds.fire]
    if not offered:
        return None
    offer = random.choice(offered)
    typed = {}
    for field in offer.inputs:
        if field.widget == "choice" and field.options:
            typed[field.name] = random.choice(field.options).value
        elif field.name in ("amount", "count", "credits") and random.random() < 0.6:
            typed[field.name] = random.choice([1, 2, 7, 40, 500])
    return type(offer.action).parse({**offer.action.model_dump(mode="json"), **typed})


def check_step(before, action, after):
    change = holdings(after)
    change.subtract(holdings(before))
    world = {good: sum(n for (_, of), n in change.items() if of == good) for good in GOODS}
    name = action.type_name()
    for good, net in world.items():
        assert not net or net // abs(net) in MAY_CHANGE.get(name, {}).get(good, ()), (action, world)
    if name in ("buy", "make-goods"):
        assert world[ORE] + world[FOOD] + world[ALCOHOL] == 0
    if name == "end-turn":
        assert world[ORE] <= sum(u.hull.production for u in before.units if u.kind == "mining-platform")
    if MAY_CHANGE.get(name) is THEFT and world[CREDITS]:
        victim = sides.owner(before, before.unit(getattr(action, "vessel", None) or action.unit))
        thief = getattr(action, "to", None) or action.side
        assert (victim if world[CREDITS] > 0 else thief) == "gm"
    if hasattr(action, "partner") and getattr(action, "good", "") != ALCOHOL:
        parties = (before.unit(action.unit), before.unit(action.partner))
        assert world[CREDITS] == 0 or any(sides.is_npc(before, party) for party in parties)

    posted, moved = Counter(), Counter()
    for account in after.books.accounts:
        for _, _, good, amount, reason, _ in account.ledger[
            len(sides.account(before, account.side).ledger) :
        ]:
            posted[account.side, good] += amount
            moved[good] += amount * (reason in ONLY_MOVED and good != CREDITS)
            assert amount * SIGN_BY_REASON.get(reason, amount) > 0
    assert posted == change
    assert not any(moved.values())


def play_at_random(seed, steps):
    """Yields each action that was allowed."""
    random, state = Random(seed), busy_port()
    for _ in range(steps):
        try:
            action = any_action(state, random)
            after = action and action.resolve(state, Umpire(random, overrule=random.random() < 0.1))
        except TablecamError:
            continue
        if after:
            check_step(state, action, after)
            state = after
            yield action.type_name()
    assert type(state).parse(state.document()).books == state.books


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 2**32))
def test_goods_and_credits_are_conserved(seed):
    assert list(play_at_random(seed, 80))


def test_random_play_reaches_the_sources_and_sinks():
    done = {name for seed in range(6) for name in play_at_random(seed, 120)}
    assert done >= {
        "buy",
        "sell",
        "load",
        "unload",
        "pay",
        "hire",
        "fit-weapon",
        "build-vessel",
        "end-turn",
        "fire",
    }
