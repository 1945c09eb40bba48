"""Buying, selling and moving goods, paying other players, and customs."""

from pydantic import Field

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import ports, sides, stations, tables
from tablecam.games.deep_space_campaign.ledger import BANK, Ledger
from tablecam.games.deep_space_campaign.records import MAX_AMOUNT, Goods, Quantity, Tariff
from tablecam.games.deep_space_campaign.tables import Commodity
from tablecam.rules.action import Action
from tablecam.rules.dice import Dice
from tablecam.rules.state import Name, range_error
from tablecam.rules.umpire import RefusedError, Umpire


def tariff(port: Craft) -> Tariff:
    """The owner's own prices, or else the source's."""
    if port.aboard.tariff:
        return port.aboard.tariff
    sells, buys = (Goods(**prices.get(port.kind, {})) for prices in (tables.SELLS_AT, tables.BUYS_AT))
    return Tariff(sells=sells if ports.has_bar(port) else sells.but(alcohol=0), buys=buys)


def is_shop(craft: Craft) -> bool:
    return not craft.is_wrecked and (craft.is_station or craft.aboard.tariff is not None)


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


def make_up_stock(state: Battle, port_id: str, good: Commodity, wanted: int, umpire: Umpire) -> Battle:
    """Make whatever the hold is short of, if this port can."""
    port = state.unit(port_id)
    short = wanted - port.aboard.cargo.of(good)
    if short <= 0 or not can_make(port, good):
        return state
    making = Ledger(umpire, "making", good)
    state = stations.work_ore(state, port.id, short * tables.ORE_FOR_SMALL_GOODS, making)
    return making.stow(state, port.id, good, short)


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


class _Exchange(Action[Battle]):
    unit: Name
    partner: Name
    good: Commodity = "ore"
    amount: Quantity = 1

    def _meet(self, state: Battle, umpire: Umpire) -> tuple[Craft, Craft]:
        craft, partner = ports.own_vessel(state, self.unit), ports.vessel(state, self.partner)
        ports.require_docked(state, craft, partner, umpire)
        return craft, partner

    def _open_trade(self, state: Battle, umpire: Umpire) -> tuple[Craft, Craft, Ledger]:
        craft, partner = self._meet(state, umpire)
        ports.require_business(state, craft, partner, umpire)
        ports.require_computers(state, craft, partner, umpire)
        umpire.say(f"{craft.name} trades with {partner.name}.")
        return (
            craft,
            partner,
            Ledger(umpire, "trade", f"{self.amount} {self.good}, {craft.name} at {partner.name}"),
        )


class Buy(_Exchange):
    """Buy at the partner's posted price."""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, port, ledger = self._open_trade(state, umpire)
        price = asking_price(port, self.good)
        if not price:
            raise RefusedError(f"{port.name} does not sell {self.good}.")
        state = ledger.pay(state, craft.side, sides.owner(state, port), price * self.amount)
        ports.require_room(craft, self.amount, umpire)
        state = make_up_stock(state, port.id, self.good, self.amount, umpire)
        return ledger.carry(state, port.id, craft.id, self.good, self.amount)


class Sell(_Exchange):
    """Sell at the partner's posted price, or alcohol on the black market."""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, port, ledger = self._open_trade(state, umpire)
        price = bid(state, port, self.good, craft.side)
        if is_black_market(port, self.good):
            lawless = "Alcohol is illegal: only a Pirate can sell it, on a spacedock's black market."
            umpire.require(price, lawless, "Alcohol")
            return self._sell_to_the_crew(state, craft, port, umpire)
        if not price:
            raise RefusedError(f"{port.name} does not buy {self.good}.")
        state = ledger.carry(state, craft.id, port.id, self.good, self.amount)
        ports.require_room(port, self.amount, umpire)
        return ledger.pay(state, sides.owner(state, port), craft.side, price * self.amount)

    def _sell_to_the_crew(self, state: Battle, craft: Craft, port: Craft, umpire: Umpire) -> Battle:
        ledger = Ledger(umpire, "black market", port.name)
        state = ledger.stow(state, craft.id, "alcohol", -self.amount)
        state = sides.with_aboard(state, port.id, bottles=min(MAX_AMOUNT, port.aboard.bottles + self.amount))
        return ledger.pay(state, BANK, craft.side, tables.BLACK_MARKET_PRICE * self.amount)


def is_open_to(state: Battle, holder: Craft, side: str) -> bool:
    """Whether a side may help itself to what is in a hold: its own, or that of a wreck."""
    return sides.owner(state, holder) == side or holder.is_wrecked


class Load(_Exchange):
    """Take goods from a vessel of one's own, or from a wreck."""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, holder = self._meet(state, umpire)
        if not is_open_to(state, holder, craft.side):
            raise RefusedError(f"The cargo of {holder.name} is not yours to take. Buy it, or capture it.")
        return _shift(state, holder, craft, self.good, self.amount, umpire)


class Unload(_Exchange):
    """Hand goods over for nothing."""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, taker = self._meet(state, umpire)
        return _shift(state, craft, taker, self.good, self.amount, umpire)


def _shift(state: Battle, giver: Craft, taker: Craft, good: Commodity, amount: int, umpire: Umpire) -> Battle:
    umpire.say(f"Cargo goes from {giver.name} to {taker.name}.")
    ledger = Ledger(umpire, "loading", f"{giver.name} to {taker.name}")
    state = ledger.carry(state, giver.id, taker.id, good, amount)
    ports.require_room(taker, amount, umpire)
    return state


class MakeGoods(Action[Battle]):
    """A spacedock turns its ore into food or alcohol."""

    unit: Name
    good: Commodity = "food"
    amount: Quantity = 1

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        dock = ports.own_vessel(state, self.unit)
        if not can_make(dock, self.good) or dock.is_wrecked:
            raise RefusedError(f"{dock.name} cannot make {self.good}: food takes a spacedock, alcohol a bar.")
        umpire.say(f"{dock.name} works some ore.")
        return make_up_stock(state, dock.id, self.good, dock.aboard.cargo.of(self.good) + self.amount, umpire)


class Pay(Action[Battle]):
    unit: Name
    partner: Name
    credits: Quantity = 1

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft, partner = ports.own_vessel(state, self.unit), ports.vessel(state, self.partner)
        ports.require_docked(state, craft, partner, umpire)
        ports.require_computers(state, craft, partner, umpire)
        payee = sides.owner(state, partner)
        umpire.say(f"{craft.side} pays {payee or partner.name}.")
        return Ledger(umpire, "trade", f"{craft.side} pays {payee}").pay(
            state, craft.side, payee, self.credits
        )


class SetPrices(Action[Battle]):
    unit: Name
    prices: Tariff = Field(Tariff(), title="Prices")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        craft = ports.own_vessel(state, self.unit)
        umpire.say(f"{craft.name} posts new prices.")
        return sides.with_aboard(state, craft.id, tariff=self.prices)


class Scan(Action[Battle]):
    """Look for alcohol with a customs scanner."""

    unit: Name
    target: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        scanner, ship = ports.vessel(state, self.unit), ports.vessel(state, self.target)
        if not scanner.has("customs-scanner"):
            raise RefusedError(f"{scanner.name} has no working customs scanner.")
        gap, error = ports.gap(state, scanner, ship), range_error(scanner, ship)
        gap = umpire.settle_range(gap, error, [tables.SCANNER_RANGE], state.length_unit)
        too_far = f"{ship.name} is not within {tables.SCANNER_RANGE} in of {scanner.name}."
        umpire.require(gap <= tables.SCANNER_RANGE, too_far, "Customs")
        deed = f"scan/{ship.id}"
        umpire.require(
            deed not in scanner.aboard.acted, f"{ship.name} has been scanned this turn.", "Customs"
        )
        scan(state, scanner, ship, umpire)
        return sides.with_aboard(state, scanner.id, acted=(*scanner.aboard.acted, deed))
