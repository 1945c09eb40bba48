"""The buttons for doing business: goods, money, a station's yard and its bar."""

from collections.abc import Iterator
from dataclasses import replace

from tablecam.games.deep_space import figures
from tablecam.games.deep_space import tables as battle
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import COMMODITIES, MAX_AMOUNT, Commodity
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import bar, market, people, ports, repairs, sides, tables, yard
from tablecam.games.deep_space_campaign.yard import Work
from tablecam.rules.forms import Input, choice, inputs_for, number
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


def services(state: Battle, craft: Craft, station: Craft) -> Iterator[Offer]:
    """What a station does for a vessel that is docked with it, or for itself."""
    if craft.is_wrecked or station.is_wrecked or not station.is_station:
        return
    if faults := repairs.faults(craft):
        labels = {fault.label: f"{fault.label} × {fault.jobs}" for fault in faults}
        repair = yard.Repair(unit=craft.id, dock=station.id, faults=tuple(labels))
        quote = Work("repairs", jobs=sum(fault.jobs for fault in faults)).quote(state, craft, station)
        yield Offer(f"Repair {craft.name}", repair, (choice("faults", "Repair", labels, many=True),), quote)
    if station.kind == "spacedock":
        yield from _refits(state, craft, station)
        yield from _personal_gear(state, craft, station)
        # A side's own dock offers this once, for itself.
        if craft.id == station.id or craft.side != station.side:
            yield _new_hull(state, craft, station)
    if ports.has_bar(station):
        yield from _bar(state, craft, station)


def refurbishing(state: Battle, wreck: Craft) -> Iterator[Offer]:
    for dock in (each for each in sides.vessels(state) if each.kind == "spacedock" and not each.is_wrecked):
        if wreck.is_wrecked and yard.is_at_the_yard(state, wreck, dock):
            quote = yard.building_work(state, wreck, "").quote(state, wreck, dock)
            yield Offer(f"Refurbish at {dock.name}", yard.Refurbish(unit=wreck.id, dock=dock.id), (), quote)


def _refits(state: Battle, craft: Craft, dock: Craft) -> Iterator[Offer]:
    def menu(label: str, fittings: dict[str, battle.Fitting]) -> Input:
        jobs = {kind: Work(f.title, tables.ORE_BY_FITTING[kind], f.cost) for kind, f in fittings.items()}
        return choice("kind", label, {kind: _priced(state, job, craft, dock) for kind, job in jobs.items()})

    order = {"unit": craft.id, "dock": dock.id}
    where = f"For {craft.name}"
    if (missiles := yard.rearming(craft)).cp:
        yield Offer(f"Rearm {craft.name}", yard.Rearm.parse(order), detail=missiles.quote(state, craft, dock))
    form = inputs_for(yard.FitWeapon, [menu("Weapon", battle.WEAPONS), "mount", "count", "facing"])
    yield Offer("Fit a weapon", yard.FitWeapon.parse(order), form, where, "rare")
    form = (menu("Equipment", battle.EQUIPMENT),)
    yield Offer("Fit equipment", yard.FitEquipment.parse(order), form, where, "rare")
    odd_job = f"{where}: {Work('', jobs=1).quote(state, craft, dock)}"
    if craft.weapons:
        which = choice("row", "Weapon", {row: weapon.label for row, weapon in enumerate(craft.weapons)})
        form = inputs_for(yard.Remount, [which, "mount", "facing"])
        yield Offer("Move or remove a weapon", yard.Remount.parse(order), form, odd_job, "rare")
    if craft.equipment:
        fitted = choice("kind", "Equipment", {kind: battle.EQUIPMENT[kind].title for kind in craft.equipment})
        remove = yard.RemoveEquipment(unit=craft.id, dock=dock.id, kind=craft.equipment[0])
        yield Offer("Remove equipment", remove, (fitted,), odd_job, "rare")
    if craft.drive_points < craft.hull.max_dp or craft.armor_dice.count < craft.hull.max_armor_dice:
        step = {"more_dp" if craft.drive_points < craft.hull.max_dp else "more_armor": 1}
        upgrade = yard.Upgrade.parse(order | step)
        form = inputs_for(yard.Upgrade, ["more_dp", "more_armor"])
        yield Offer("Upgrade drive or armor", upgrade, form, where, "rare")


def _new_hull(state: Battle, craft: Craft, dock: Craft) -> Offer:
    jobs = (yard.building_work(state, hull, title) for title, hull in yard.bare_hulls().items())
    hulls = choice("hull", "Hull", {job.title: _priced(state, job, craft, dock) for job in jobs})
    form = inputs_for(yard.BuildVessel, ["name", hulls, "dp", "armor_dice"])
    build, detail = yard.BuildVessel(unit=craft.id, dock=dock.id), "With no crew or weapons"
    return Offer("Build a ship or station", build, form, detail, "usual" if craft.id == dock.id else "rare")


def _personal_gear(state: Battle, craft: Craft, dock: Craft) -> Iterator[Offer]:
    parties = {party.label: people.describe(party) for party in people.parties_of(craft, craft.side)}
    costs = {weapon.name: weapon.cost for weapon in state.campaign.personal_weapons}
    costs[bar.JETPACK] = figures.SPECIALTY_COST
    jobs = (Work(name, tables.ORE_FOR_SMALL_GOODS, cp) for name, cp in costs.items())
    items = {job.title: _priced(state, job, craft, dock) for job in jobs}
    if parties:
        equip = bar.Equip(unit=craft.id, dock=dock.id, party=next(iter(parties)), item=next(iter(items)))
        who, item = choice("party", "Who", parties), choice("item", "With", items)
        form = inputs_for(bar.Equip, [who, item, "count"])
        yield Offer("Equip minifigs", equip, form, f"For {craft.name}", "rare")


def _bar(state: Battle, craft: Craft, dock: Craft) -> Iterator[Offer]:
    for_hire = {kind: profile for kind, profile in figures.FIGURES.items() if kind != "pilot"}
    wages = {kind: f"{kind.capitalize()}: {profile.cost} credits" for kind, profile in for_hire.items()}
    form = (choice("kind", "As", wages), *inputs_for(bar.Hire, ["count", "hacker"]))
    hire = Offer("Hire", bar.Hire(unit=craft.id, dock=dock.id), form, f"For {craft.name}, in the bar", "rare")
    yield replace(hire, rank="usual") if craft.crew_missing else hire
    if bar.has_heard_the_story(state, craft):
        pilot = bar.Hire(unit=craft.id, dock=dock.id, kind="pilot")
        yield Offer("Hire the pilot", pilot, detail=f"{figures.FIGURES['pilot'].cost} credits")
    elif craft.aboard.drink_round is None:
        price = 0 if sides.owner(state, dock) == craft.side else market.asking_price(dock, "alcohol")
        detail = "A bottle from the hold" if craft.aboard.cargo.alcohol else f"{price} credits"
        drink = bar.BuyADrink(unit=craft.id, dock=dock.id)
        yield Offer("Buy a pilot a drink", drink, (), f"For {craft.name}. {detail}", "rare")


def _priced(state: Battle, job: Work, craft: Craft, dock: Craft) -> str:
    price = job.price(state, craft, dock)
    return f"{job.title}: {f'{price} credits, ' if price else ''}{job.ore} ore"
