"""What a campaign adds to cards, the status line, the map and the menu. A seat reads only its own books."""

from collections.abc import Iterator
from dataclasses import replace

from tablecam.games.deep_space import figures
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.page import cards, overlays, shipyard
from tablecam.games.deep_space.records import COMMODITIES, Commodity, LedgerLine, Mission
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import (
    boarding,
    deals,
    fights,
    ledger,
    market,
    missions,
    npcs,
    people,
    ports,
    sides,
    stations,
    systems,
    tables,
)
from tablecam.games.deep_space_campaign.page import offers
from tablecam.rules import shapes
from tablecam.rules.minifigs import weapon_sheet
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Inspection
from tablecam.rules.views import Card, Offer, Panel, Sheet, Stat, Status, Track, Viewer

_JUMP_LINE_DRAWN = 60
_BONUSES = {
    "military": "Military start: earns the base cost of each enemy military ship that it kills.",
    "pirate": "Pirate start: may sell alcohol on any spacedock's black market.",
    "businessman": (
        "Businessman start: NPC stations pay 3 for its ore. The source prices this start at 124 CP, "
        "but the sums that give its other three totals come to 127."
    ),
    "merchant": "Merchant start: its own spacedock works for ore alone. The dock starts with no crew.",
}
_GOODS = (ledger.CREDITS, *COMMODITIES)


def inspect_unit(state: Battle, unit: Craft) -> Inspection:
    inspection, notes = shipyard.inspect_unit(state, unit), []
    if unit.aboard.affiliation:
        notes.append(_BONUSES[unit.aboard.affiliation])
        if not state.campaign.role_playing:
            notes.append("That bonus counts once the host ticks Role-playing game in Game settings.")
    pistols = unit.marines * figures.GYRO_PISTOL.cost
    if state.campaign.has_minifigs and unit.extra_cp < pistols:
        notes.append(f"Its marines carry gyro pistols, which come to {pistols} CP of personal gear.")
    return replace(inspection, notes=(*inspection.notes, *notes))


def card(state: Battle, unit: Craft, viewer: Viewer) -> Card:
    plain = cards.card(state, unit, viewer)
    if not state.campaign.is_on or unit.destroyed or unit.is_missile or unit.kind == "asteroid":
        return plain
    stats, notes = [*plain.stats, *_public_stats(state, unit)], [*plain.notes, *_notes(state, unit)]
    if viewer.commands(sides.owner(state, unit)):
        stats += _private_stats(state, unit)
        notes += _private_notes(state, unit)
    tracks = (*plain.tracks, *_interior(state, unit))
    sheets = (*plain.sheets, *_roster(state, npcs.garrisoned(state, unit)))
    return Card(plain.subtitle, (*stats, *_purses(state, unit, viewer)), tracks, sheets, tuple(notes))


def status(state: Battle, viewer: Viewer) -> Status:
    mine = [side for side in sides.players(state) if viewer.commands(side)]
    # A seat that plays several sides sees the purse of the one whose turn it is.
    shown = [s for s in mine if state.campaign.has_trade and (len(mine) == 1 or s == state.turn.side)]
    purses = (Stat("Credits", str(sides.account(state, side).credits)) for side in shown)
    plain = cards.status(state, viewer)
    return Status(plain.headline, (*plain.reminders, *_reminders(state)), (*plain.stats, *purses))


def map_shapes(state: Battle, viewer: Viewer, map_name: str) -> Iterator[Shape]:
    if system := systems.system_at(state, map_name):
        line = systems.jump_line(system)
        ends = [line.to_world((0, way * _JUMP_LINE_DRAWN / 2)) for way in (1, -1)]
        yield shapes.disc(system.planet_at, tables.LANDING_RANGE, "info", system.planet)
        yield shapes.line(ends, "info", "jump line", dashed=True)
    yield from overlays.map_shapes(state, viewer, map_name)


def _reminders(state: Battle) -> Iterator[str]:
    for craft in filter(people.is_boarded, sides.vessels(state)):
        yield f"Boarders on {craft.name}: tap it for the fight."
    if state.campaign.systems and systems.system_at(state, state.map_on_table) is None:
        yield f"No ship can jump from this map. Name a star system {state.map_on_table} in Game settings."
    if state.books.deal:
        waited_for = ["the game master"] if state.campaign.game_master else deals.sides_to_answer(state)
        yield f"An offer waits for {', '.join(waited_for) or 'its seller to withdraw it'}."


def _public_stats(state: Battle, craft: Craft) -> Iterator[Stat]:
    if state.campaign.has_trade and craft.is_station:
        output, most = stations.production(craft), craft.hull.production
        yield Stat("Production", f"{output}/{most}", "plain" if output == most else "warn")
        yield Stat("Airlocks in use", f"{len(ports.guests(state, craft))}/{ports.airlocks(craft)}")
    if state.campaign.boarding == "dice" and craft.is_vessel:
        troops = boarding.troops(state, craft)
        yield Stat("Troops", str(troops), "bad" if craft.aboard.troops_spent else "plain")


def _private_stats(state: Battle, craft: Craft) -> Iterator[Stat]:
    cargo = craft.aboard.cargo
    yield from (Stat(good.capitalize(), str(cargo.of(good))) for good in COMMODITIES if cargo.of(good))
    if state.campaign.has_trade and craft.hull.cargo:
        yield Stat("Room in hold", str(ports.room(craft)))
    if state.campaign.has_trade and craft.kind == "spacedock":
        yield Stat("Saved production", str(craft.aboard.saved_production))


def _purses(state: Battle, craft: Craft, viewer: Viewer) -> Iterator[Stat]:
    """What the viewer has to spend, wherever a vessel of theirs is docked."""
    partners = ports.alongside(state, craft) if state.campaign.has_trade else []
    present = {sides.owner(state, each) for each in (craft, *partners)} if partners else set()
    for side in sides.players(state):
        if side in present and viewer.commands(side):
            yield Stat(f"{side}'s credits", str(sides.account(state, side).credits))


def _interior(state: Battle, craft: Craft) -> Iterator[Track]:
    if state.campaign.has_minifigs and fights.has_interior(craft):
        yield Track("Consoles", max(0, craft.hull.crew - craft.consoles_lost), craft.hull.crew)
        if craft.is_ship:
            blocks = craft.aboard.engine_blocks
            yield Track("Engine blocks", max(0, blocks - craft.aboard.engine_blocks_lost), blocks)


def _roster(state: Battle, craft: Craft) -> Iterator[Sheet]:
    if (state.campaign.has_minifigs or craft.aboard.people) and (parties := people.roster(craft)):
        rows = ((people.describe(p), p.side, str(p.profile.skill), str(p.profile.armor)) for p in parties)
        yield Sheet("Aboard", ("Who", "Side", "Skill", "Armor"), tuple(rows))


def _notes(state: Battle, craft: Craft) -> Iterator[str]:
    if state.campaign.has_trade and ports.has_bar(craft):
        yield "It has a bar."
    if craft.aboard.lent:
        yield f"An NPC, defended by {craft.side}."
    if craft.aboard.barred:
        yield f"Closed to {', '.join(craft.aboard.barred)}."
    if craft.aboard.objects:
        yield f"It carries {', '.join(craft.aboard.objects)}."


def _private_notes(state: Battle, craft: Craft) -> Iterator[str]:
    is_a_mine = state.campaign.has_trade and craft.kind == "mining-platform"
    if is_a_mine and (why := stations.why_idle(state, craft)):
        yield f"It mines nothing: {why}."
    if craft.aboard.bottles:
        yield f"Its crew has been sold {craft.aboard.bottles} bottles this evening."
    if craft.aboard.computer_lost:
        yield "Its computer is cut off. A station can repair that."


def panels(state: Battle, viewer: Viewer) -> Iterator[Panel]:
    campaign = state.campaign
    yield from cards.panels(state, viewer)
    if campaign.has_trade:
        yield _market(state, viewer)
        yield from (_ledger(state, side) for side in state.all_sides if viewer.commands(side))
    if campaign.has_minifigs:
        yield _boarding(state, viewer)
    if campaign.is_on:
        yield _campaign(state, viewer)
    if (campaign.has_trade or campaign.systems) and viewer.commands(sides.npc_side(state)):
        yield Panel("Game master", offers=tuple(offers.game_mastering(state)))


def _market(state: Battle, viewer: Viewer) -> Panel:
    seller = next(iter(viewer.sides)) if len(viewer.sides) == 1 else ""

    def prices(port: Craft, good: Commodity) -> str:
        both = (market.asking_price(port, good), market.bid(state, port, good, seller))
        return " / ".join(str(price or "–") for price in both)

    shops = (c for c in sides.vessels(state) if not c.is_wrecked and (c.is_station or c.aboard.tariff))
    rows = tuple((port.name, *(prices(port, good) for good in COMMODITIES)) for port in shops)
    sheet = Sheet("You pay / you get", ("At", *map(str.capitalize, COMMODITIES)), rows)
    return Panel("Market", ("Dock, then tap the station or your ship to trade, refit and hire.",), (sheet,))


def _ledger(state: Battle, side: str) -> Panel:
    account = sides.account(state, side)
    held, totals = ledger.holdings(state, side), ledger.totals(account)
    opening = [held[good] - sum(total for (of, _), total in totals.items() if of == good) for good in _GOODS]
    by_reason = {reason.capitalize(): [totals[good, reason] for good in _GOODS] for _, reason in totals}
    sums = {"Start and edits": opening, **by_reason}
    rows = [(name, *(f"{n:+d}" if n else "" for n in row)) for name, row in sums.items() if any(row)]
    now = ("Now", *(str(held[good]) for good in _GOODS))
    balance = Sheet("Balance", ("", *map(str.capitalize, _GOODS)), (*rows, now))
    lines = tuple(map(_ledger_row, reversed(account.ledger)))
    latest = Sheet("Latest first", ("Round", "Change", "Hold", "For"), lines)
    notes = ("Older lines are summed in the balance, and stand one by one in the log.",)
    return Panel(f"Ledger: {side}", notes if account.brought_forward else (), (balance, latest))


def _ledger_row(line: LedgerLine) -> tuple[str, ...]:
    reason = f"{line.reason}: {line.note}" if line.note else line.reason
    return str(line.round), f"{line.change:+d} {line.good}", line.hold, reason


def _boarding(state: Battle, viewer: Viewer) -> Panel:
    contested = [craft for craft in sides.vessels(state) if people.is_boarded(craft)]
    sheets = [_odds_aboard(state, craft) for craft in contested]
    stats = {kind.capitalize(): (each.skill, each.armor, each.cost) for kind, each in figures.FIGURES.items()}
    kinds = tuple((kind, *map(str, row)) for kind, row in stats.items())
    sheets.append(Sheet("Minifigs", ("Kind", "Skill", "Armor", "CP"), kinds))
    sheets.append(weapon_sheet((*state.campaign.personal_weapons, figures.BARE_HANDS)))
    hint = "To board, dock and tap the ship; or tap your ship, then one within a jetpack's reach."
    notes = () if contested else (hint,)
    buttons = tuple(offer for craft in contested for offer in offers.aboard(state, craft, viewer))
    return Panel("Boarding", notes, tuple(sheet for sheet in sheets if sheet.rows), buttons)


def _odds_aboard(state: Battle, craft: Craft) -> Sheet:
    rows = []
    for party in people.roster(craft):
        for target in fights.targets(craft, party.side):
            chance = fights.attack(state, party, target).kill_chance
            rows.append((f"{party.side}: {people.describe(party)}", target.label, f"{chance:.0%}"))
    return Sheet(f"Aboard {craft.name}", ("Each of", "Against", "Kill"), tuple(rows))


def _campaign(state: Battle, viewer: Viewer) -> Panel:
    captains = sides.players(state) if state.campaign.role_playing else []
    tasks = tuple(_mission_row(state, mission) for mission in state.books.missions)
    sheets = (
        Sheet("Players", ("Side", "Affiliation", "Employer"), tuple(_player_row(state, s) for s in captains)),
        Sheet("Missions", ("Mission", "Task", "Credits", "Taken by"), tasks),
        Sheet("Star systems", ("Planet", "Your vessels"), tuple(_system_rows(state, viewer))),
    )
    wars = (f"{one} is at war with {other}." for one, other in state.books.wars)
    notes = (f"Evening {state.books.evening}.", *wars)
    away = {each.name: each.planet for each in state.campaign.systems if each.name != state.map_on_table}
    buttons = [Offer(f"Put {away[name]} on the table", systems.LayOutSystem(system=name)) for name in away]
    buttons += [*(offers.enlisting(state, side) for side in captains), offers.new_evening()]
    return Panel("Campaign", notes, tuple(sheet for sheet in sheets if sheet.rows), tuple(buttons))


def _player_row(state: Battle, side: str) -> tuple[str, ...]:
    affiliation = sides.affiliation(state, side) or "–"
    return side, affiliation.capitalize(), sides.account(state, side).employer or "–"


def _mission_row(state: Battle, mission: Mission) -> tuple[str, ...]:
    giver = state.find(mission.giver)
    task = f"{missions.task(state, mission)}, for {giver.name if giver else mission.giver}"
    taker = f"{mission.taken_by} (done)" if mission.done else mission.taken_by or "–"
    return mission.title, task, str(mission.reward), taker


def _system_rows(state: Battle, viewer: Viewer) -> Iterator[tuple[str, ...]]:
    for system in state.campaign.systems:
        here = (each for each in sides.vessels(state) if each.map == system.name)
        names = ", ".join(each.name for each in here if viewer.commands(each.side)) or "–"
        yield system.planet + (" (on the table)" if system.name == state.map_on_table else ""), names
