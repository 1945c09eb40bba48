"""The ledger. No rule changes credits or cargo but through here, so each change has its line."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from tablecam.games.deep_space import records
from tablecam.games.deep_space.records import COMMODITIES, Account, Commodity, LedgerLine, LedgerTotal
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import sides
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.umpire import RefusedError, Umpire

CREDITS = "credits"
BANK = ""
"""Where money goes to and comes from outside the players' accounts. NPCs draw on it without limit."""

Reason = Literal[
    "trade",
    "loading",
    "capture",
    "theft",
    "mining",
    "making",
    "yard work",
    "resupply",
    "hiring",
    "black market",
    "bounty",
    "mission",
    "consumed",
    "seized",
    "lost",
    "ruling",
]


@dataclass(frozen=True)
class Ledger:
    """Posts the changes of one piece of business, under one reason."""

    umpire: Umpire
    reason: Reason
    note: str = ""

    def pay(self, state: Battle, payer: str, payee: str, credits: int) -> Battle:
        if payer == payee or not credits:
            return state
        self.umpire.enforce(funds_objections(state, payer, payee, credits))
        return self._credit(self._credit(state, payer, -credits), payee, credits)

    def stow(self, state: Battle, unit_id: str, good: Commodity, change: int) -> Battle:
        """Put goods into a hold from outside the game, or take them out of it."""
        craft = state.unit(unit_id)
        held = craft.aboard.cargo.of(good) + change
        if held < 0:
            raise RefusedError(f"{craft.name} does not have {-change} {good}.")
        if held > records.MAX_AMOUNT:
            raise RefusedError(f"No hold takes more than {records.MAX_AMOUNT} {good}.")
        state = sides.with_aboard(state, craft.id, cargo=craft.aboard.cargo.but(**{good: held}))
        return self._post(state, sides.owner(state, craft), craft.name, good, change)

    def carry(self, state: Battle, giver_id: str, taker_id: str, good: Commodity, amount: int) -> Battle:
        return self.stow(self.stow(state, giver_id, good, -amount), taker_id, good, amount)

    def empty_hold(self, state: Battle, unit_id: str) -> Battle:
        for good in COMMODITIES:
            state = self.stow(state, unit_id, good, -state.unit(unit_id).aboard.cargo.of(good))
        return state

    def _credit(self, state: Battle, side: str, change: int) -> Battle:
        if sides.is_npc_side(state, side):
            return state
        account = sides.account(state, side)
        if account.credits + change > records.MAX_AMOUNT:
            raise RefusedError(f"No account holds more than {records.MAX_AMOUNT} credits.")
        state = sides.with_account(state, account.but(credits=account.credits + change))
        return self._post(state, side, "", CREDITS, change)

    def _post(self, state: Battle, side: str, vessel: str, good: str, change: int) -> Battle:
        if not change:
            return state
        reader = side or sides.npc_side(state)
        account = sides.account(state, reader)
        self.umpire.say(f"{vessel or side}: {change:+d} {good} ({self.reason}).", only_for=[reader])
        if len(account.ledger) >= records.MAX_LEDGER_LINES:
            account = _brought_forward(account)
        line = LedgerLine(state.turn.round, vessel, good, change, self.reason, self.note[:200])
        return sides.with_account(state, account.but(ledger=(*account.ledger, line)))


def funds_objections(state: Battle, payer: str, payee: str, credits: int) -> Iterator[Objection]:
    draws_on_an_account = payer != payee and not sides.is_npc_side(state, payer)
    if draws_on_an_account and sides.account(state, payer).credits < credits:
        yield impossible(f"{payer} cannot pay {credits} credits.")


def totals(account: Account) -> Counter[tuple[str, str]]:
    """What each reason has added to each good, since the campaign began."""
    return _summed((*account.brought_forward, *account.ledger))


def holdings(state: Battle, side: str) -> dict[str, int]:
    holds = [c.aboard.cargo for c in state.units if (sides.owner(state, c) or sides.npc_side(state)) == side]
    goods: dict[str, int] = {good: sum(cargo.of(good) for cargo in holds) for good in COMMODITIES}
    return {CREDITS: sides.account(state, side).credits, **goods}


def _brought_forward(account: Account) -> Account:
    """Fold the older half of the lines into totals, so that months of trade cost no more than an evening."""
    half = records.MAX_LEDGER_LINES // 2
    sums = _summed((*account.brought_forward, *account.ledger[:half]))
    brought_forward = tuple(LedgerTotal(*key, change) for key, change in sums.items())
    return account.but(ledger=account.ledger[half:], brought_forward=brought_forward)


def _summed(lines: Iterable[LedgerLine | LedgerTotal]) -> Counter[tuple[str, str]]:
    sums: Counter[tuple[str, str]] = Counter()
    for line in lines:
        sums[line.good, line.reason] += line.change
    return sums
