"""Buying, selling and moving goods, paying other players, and customs."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import MAX_AMOUNT, Commodity, Goods, Quantity, Tariff
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import ports, sides, stations, tables
from tablecam.games.deep_space_campaign.ledger import BANK, Ledger, funds_objections
from tablecam.rules.action import PairAction
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Limit, Objection, impossible
from tablecam.rules.state import Name, range_error
from tablecam.rules.umpire import RefusedError, Umpire


def tariff(port: Craft) -> Tariff:
    """The owner's own prices, or else the source's."""
    if port.aboard.tariff:
        return port.aboard.tariff
    sells, buys = (Goods(**prices.get(port.kind, {})) for prices in (tables.SELLS_AT, tables.BUYS_AT))
    return Tariff(sells=sells if ports.has_bar(port) else sells.but(alcohol=0), buys=buys)


def asking_price(port: Craft, good: Commodity) -> int:
    """0 if it is not for sale."""
    return tariff(port).sells.of(good)


def is_black_market(port: Craft, good: Commodity) -> bool:
    return good == "alcohol" and port.is_station


def bid(state: Battle, port: Craft, good: Commodity, seller: str) -> int:
    """What `seller` gets for one unit here, or 0 if it cannot be sold."""
    affiliation = sides.affiliation(state, seller)
    if is_black_market(port, good):
        return tables.BLACK_MARKET_PRICE if affiliation == "pirate" and port.kind == "spacedock" else 0
    price = tariff(port).buys.of(good)
    if price and good == "ore" and affiliation == "businessman" and sides.is_npc(state, port):
        return max(price, tables.BUSINESSMAN_ORE_PRICE)
    return price


def can_make(port: Craft, good: Commodity) -> bool:
    return ports.has_bar(port) if good == "alcohol" else good == "food" and port.kind == "spacedock"


def on_sale(port: Craft, good: Commodity) -> int:
    """Its stock, and what it can make to order."""
    cargo = port.aboard.cargo
    return cargo.of(good) + (min(cargo.ore, port.aboard.saved_production) if can_make(port, good) else 0)


def _to_make(port: Craft, good: Commodity, wanted: int) -> int:
    """How many it would have to make, to hand over this many."""
    return max(0, wanted - port.aboard.cargo.of(good)) if can_make(port, good) else 0


def supply_objections(port: Craft, good: Commodity, wanted: int) -> Iterator[Objection]:
    to_make = _to_make(port, good, wanted)
    yield from stations.production_objections(port, to_make * tables.ORE_FOR_SMALL_GOODS)
    yield from _stock_objections(port, good, wanted - to_make)


def _stock_objections(craft: Craft, good: Commodity, amount: int) -> Iterator[Objection]:
    if craft.aboard.cargo.of(good) < amount:
        yield impossible(f"{craft.name} does not have {amount} {good}.")


def make_up_stock(state: Battle, port_id: str, good: Commodity, wanted: int, umpire: Umpire) -> Battle:
    """Make whatever the hold is short of, if this port can."""
    short, making = _to_make(state.unit(port_id), good, wanted), Ledger(umpire, "making", good)
    state = stations.work_ore(state, port_id, short * tables.ORE_FOR_SMALL_GOODS, making)
    return making.stow(state, port_id, good, short)


def shift(state: Battle, giver: Craft, taker: Craft, good: Commodity, amount: int, umpire: Umpire) -> Battle:
    """Move goods for no payment."""
    if amount:
        umpire.say(f"Cargo goes from {giver.name} to {taker.name}.")
    ledger = Ledger(umpire, "loading", f"{giver.name} to {taker.name}")
    return ledger.carry(state, giver.id, taker.id, good, amount)


def scan(state: Battle, scanner: Craft, ship: Craft, umpire: Umpire) -> bool:
    """Whether a customs scan finds alcohol."""
    if not umpire.count_hits("Customs scan", 1, Dice(1), tables.SCANNER_NEEDS):
        umpire.say(f"{scanner.name} scans {ship.name}, and gets no reading.")
        return False
    found = ship.aboard.cargo.alcohol > 0
    umpire.say(f"{scanner.name} scans {ship.name}.")
    readers = [side for side in (scanner.side, sides.owner(state, ship)) if side]
    umpire.say(f"There is {'alcohol' if found else 'no alcohol'} aboard.", only_for=readers)
    return found


class _WithAPartner(PairAction[Battle, Craft]):
    partner: Name

    def pair(self, state: Battle) -> tuple[Craft, Craft]:
        craft, partner = ports.own_vessel(state, self.unit), ports.vessel(state, self.partner)
        if craft.id == partner.id:
            raise RefusedError(f"Choose a vessel other than {craft.name}.")
        return craft, partner


class _Exchange(_WithAPartner):
    good: Commodity = "ore"
    amount: Quantity = 1

    def _shift_objections(self, state: Battle, giver: Craft, taker: Craft) -> Iterator[Objection]:
        yield from ports.contact_objections(state, *self.pair(state))
        yield from _stock_objections(giver, self.good, self.amount)
        yield from ports.room_objections(taker, self.amount)

    def _trade(self, state: Battle, seller: Craft, buyer: Craft, price: int, umpire: Umpire) -> Battle:
        craft, port = self.pair(state)
        umpire.say(f"{craft.name} trades with {port.name}.")
        ledger = Ledger(umpire, "trade", f"{self.amount} {self.good}, {craft.name} at {port.name}")
        state = ledger.carry(state, seller.id, buyer.id, self.good, self.amount)
        return ledger.pay(state, sides.owner(state, buyer), sides.owner(state, seller), price * self.amount)


class Buy(_Exchange):
    """Buy at the partner's posted price."""

    def objections_for(self, state: Battle, craft: Craft, port: Craft) -> Iterator[Objection]:
        yield from ports.trade_objections(state, craft, port)
        if not (price := asking_price(port, self.good)):
            yield impossible(f"{port.name} does not sell {self.good}.")
        yield from funds_objections(state, craft.side, sides.owner(state, port), price * self.amount)
        yield from ports.room_objections(craft, self.amount)
        yield from supply_objections(port, self.good, self.amount)

    def apply_to(self, state: Battle, craft: Craft, port: Craft, umpire: Umpire) -> Battle:
        state = make_up_stock(state, port.id, self.good, self.amount, umpire)
        return self._trade(state, port, craft, asking_price(port, self.good), umpire)


class Sell(_Exchange):
    """Sell at the partner's posted price, or alcohol on the black market."""

    def objections_for(self, state: Battle, craft: Craft, port: Craft) -> Iterator[Objection]:
        price = bid(state, port, self.good, craft.side)
        yield from ports.trade_objections(state, craft, port)
        yield from _stock_objections(craft, self.good, self.amount)
        if is_black_market(port, self.good):
            if not price:
                yield Objection("Alcohol is illegal: only a Pirate can sell it, at a spacedock.", "Alcohol")
            return
        if not price:
            yield impossible(f"{port.name} does not buy {self.good}.")
        yield from ports.room_objections(port, self.amount)
        yield from funds_objections(state, sides.owner(state, port), craft.side, price * self.amount)

    def apply_to(self, state: Battle, craft: Craft, port: Craft, umpire: Umpire) -> Battle:
        if not is_black_market(port, self.good):
            return self._trade(state, craft, port, bid(state, port, self.good, craft.side), umpire)
        umpire.say(f"{craft.name} trades with {port.name}.")
        ledger = Ledger(umpire, "black market", port.name)
        state = ledger.stow(state, craft.id, "alcohol", -self.amount)
        state = sides.with_aboard(state, port.id, bottles=min(MAX_AMOUNT, port.aboard.bottles + self.amount))
        return ledger.pay(state, BANK, craft.side, tables.BLACK_MARKET_PRICE * self.amount)


def is_open_to(state: Battle, holder: Craft, side: str) -> bool:
    """Whether a side may help itself to what is in a hold: its own, or that of a wreck."""
    return sides.owner(state, holder) == side or holder.is_wrecked


class Load(_Exchange):
    """Take goods from a vessel of one's own, or from a wreck."""

    def objections_for(self, state: Battle, craft: Craft, holder: Craft) -> Iterator[Objection]:
        if not is_open_to(state, holder, craft.side):
            yield impossible(f"The cargo of {holder.name} is not yours to take. Buy it, or capture it.")
        yield from self._shift_objections(state, holder, craft)

    def apply_to(self, state: Battle, craft: Craft, holder: Craft, umpire: Umpire) -> Battle:
        return shift(state, holder, craft, self.good, self.amount, umpire)


class Unload(_Exchange):
    """Hand goods over for nothing."""

    def objections_for(self, state: Battle, craft: Craft, partner: Craft) -> Iterator[Objection]:
        return self._shift_objections(state, craft, partner)

    def apply_to(self, state: Battle, craft: Craft, partner: Craft, umpire: Umpire) -> Battle:
        return shift(state, craft, partner, self.good, self.amount, umpire)


class MakeGoods(ports.BusinessAction):
    """A spacedock turns its ore into food or alcohol."""

    good: Commodity = "food"
    amount: Quantity = 1

    def objections_for(self, state: Battle, dock: Craft) -> Iterator[Objection]:
        if not can_make(dock, self.good) or dock.is_wrecked:
            yield impossible(f"{dock.name} cannot make {self.good}: food takes a spacedock, alcohol a bar.")
        yield from stations.production_objections(dock, self.amount * tables.ORE_FOR_SMALL_GOODS)

    def apply_to(self, state: Battle, dock: Craft, umpire: Umpire) -> Battle:
        umpire.say(f"{dock.name} works some ore.")
        return make_up_stock(state, dock.id, self.good, dock.aboard.cargo.of(self.good) + self.amount, umpire)


class Pay(_WithAPartner):
    credits: Quantity = 1

    def objections_for(self, state: Battle, craft: Craft, partner: Craft) -> Iterator[Objection]:
        yield from ports.contact_objections(state, craft, partner)
        yield from ports.payment_objections(state, craft, partner)
        yield from funds_objections(state, craft.side, sides.owner(state, partner), self.credits)

    def apply_to(self, state: Battle, craft: Craft, partner: Craft, umpire: Umpire) -> Battle:
        payer, payee = craft.side, sides.owner(state, partner)
        umpire.say(f"{payer} pays {payee or partner.name}.")
        return Ledger(umpire, "trade", f"{payer} pays {payee}").pay(state, payer, payee, self.credits)


class SetPrices(ports.BusinessAction):
    prices: Tariff = Field(Tariff(), title="Prices")

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        umpire.say(f"{craft.name} posts new prices.")
        return sides.with_aboard(state, craft.id, tariff=self.prices)


class Scan(ports.TwoVesselAction):
    """Look for alcohol with a customs scanner."""

    def objections_for(self, state: Battle, scanner: Craft, ship: Craft) -> Iterator[Objection]:
        if not scanner.has("customs-scanner"):
            yield impossible(f"{scanner.name} has no working customs scanner.")
        gap, error = ports.gap(state, scanner, ship), range_error(scanner, ship)
        yield from Limit(gap, error, tables.SCANNER_RANGE, state.length_unit, "Customs").objections()
        if f"scan/{ship.id}" in scanner.aboard.acted:
            yield Objection(f"{ship.name} has been scanned this turn.", "Customs")

    def apply_to(self, state: Battle, scanner: Craft, ship: Craft, umpire: Umpire) -> Battle:
        scan(state, scanner, ship, umpire)
        return state.with_units(scanner.with_aboard(acted=(*scanner.aboard.acted, f"scan/{ship.id}")))
