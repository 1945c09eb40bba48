"""The buttons for goods and money."""

from collections.abc import Iterator

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import COMMODITIES, MAX_AMOUNT, Commodity
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import market, ports, sides, tables
from tablecam.rules.forms import Input, inputs_for, number
from tablecam.rules.views import Offer


def transfers(state: Battle, craft: Craft, partner: Craft) -> Iterator[Offer]:
    is_own = sides.owner(state, partner) == craft.side
    for good in COMMODITIES:
        there, held = partner.aboard.cargo.of(good), craft.aboard.cargo.of(good)
        if there and market.is_open_to(state, partner, craft.side):
            amount = _most(there, ports.room(craft))
            load = market.Load(unit=craft.id, partner=partner.id, good=good, amount=amount)
            yield Offer(f"Load {good}", load, _amount(there), f"From {partner.name} into {craft.name}")
        if held:
            amount = _most(held, ports.room(partner) if is_own else held)
            unload = market.Unload(unit=craft.id, partner=partner.id, good=good, amount=amount)
            verb, detail = "Unload" if is_own else "Give", f"From {craft.name} to {partner.name}"
            yield Offer(f"{verb} {good}", unload, _amount(held), detail, "usual" if is_own else "rare")


def trades(state: Battle, craft: Craft, partner: Craft) -> Iterator[Offer]:
    """Each form opens at the most that can be carried and paid for."""
    if partner.is_wrecked:
        return
    for good in COMMODITIES:
        yield from _sale(state, craft, partner, good)
    if sides.owner(state, partner) == craft.side:
        return
    for good in COMMODITIES:
        yield from _purchase(state, craft, partner, good)
    if credits := sides.account(state, craft.side).credits:
        pay = market.Pay(unit=craft.id, partner=partner.id)
        yield Offer(f"Pay {partner.name}", pay, (number("credits", "Credits", 1, credits),), rank="rare")


def shopkeeping(craft: Craft) -> Iterator[Offer]:
    most = min(craft.aboard.cargo.ore, craft.aboard.saved_production)
    for good in COMMODITIES:
        if most and market.can_make(craft, good):
            make = market.MakeGoods(unit=craft.id, good=good)
            yield Offer(f"Make {good}", make, _amount(most), "One ore each", rank="rare")
    prices = market.SetPrices(unit=craft.id, prices=market.tariff(craft))
    detail = "Those who dock may trade at them without asking"
    yield Offer("Set prices", prices, inputs_for(market.SetPrices, ["prices"]), detail, rank="rare")


def scans(state: Battle, scanner: Craft, ship: Craft) -> Iterator[Offer]:
    is_suspect = ship.is_vessel and ship.side != scanner.side and scanner.has("customs-scanner")
    if is_suspect and ports.gap(state, scanner, ship) <= 2 * tables.SCANNER_RANGE:
        detail = f"{tables.SCANNER_NEEDS}+ on 1D6 tells whether it carries alcohol"
        yield Offer(f"Scan {ship.name}", market.Scan(unit=scanner.id, target=ship.id), detail=detail)


def _purchase(state: Battle, craft: Craft, port: Craft, good: Commodity) -> Iterator[Offer]:
    price = market.asking_price(port, good)
    if not price or not (stock := market.on_sale(port, good)):
        return
    affordable = stock if sides.is_npc(state, craft) else sides.account(state, craft.side).credits // price
    amount = _most(stock, ports.room(craft), affordable)
    buy = market.Buy(unit=craft.id, partner=port.id, good=good, amount=amount)
    yield Offer(f"Buy {good}", buy, _amount(stock), f"{price} each at {port.name}, into {craft.name}")


def _sale(state: Battle, craft: Craft, port: Craft, good: Commodity) -> Iterator[Offer]:
    price, held = market.bid(state, port, good, craft.side), craft.aboard.cargo.of(good)
    is_black = market.is_black_market(port, good)
    if not price or not held or (sides.owner(state, port) == craft.side and not is_black):
        return
    # How full another player's hold is stays secret.
    room = ports.room(port) if sides.is_npc(state, port) and not is_black else held
    sell = market.Sell(unit=craft.id, partner=port.id, good=good, amount=_most(held, room))
    where = f"on the black market of {port.name}" if is_black else f"at {port.name}"
    yield Offer(f"Sell {good}", sell, _amount(held), f"{price} each {where}, from {craft.name}", rank="main")


def _most(*limits: int) -> int:
    return max(1, min(*limits, MAX_AMOUNT))


def _amount(most: int) -> tuple[Input, ...]:
    return (number("amount", "How much", 1, most),)
