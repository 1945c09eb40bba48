"""The campaign's pages in the menu. A seat reads only the books of the sides that it commands."""

from collections.abc import Iterator

from tablecam.games.deep_space import figures
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import COMMODITIES, Commodity, LedgerLine, Mission
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import fights, ledger, market, missions, people, sides, systems
from tablecam.games.deep_space_campaign.page import offers, story_offers
from tablecam.rules.minifigs import weapon_sheet
from tablecam.rules.views import Offer, Panel, Sheet, Viewer

_GOODS = (ledger.CREDITS, *COMMODITIES)


def panels(state: Battle, viewer: Viewer) -> Iterator[Panel]:
    campaign = state.campaign
    if campaign.has_trade:
        yield _market(state, viewer)
        yield from (_ledger(state, side) for side in state.all_sides if viewer.commands(side))
    if campaign.has_minifigs:
        yield _boarding(state, viewer)
    if campaign.is_on:
        yield _campaign(state, viewer)
    if (campaign.has_trade or campaign.systems) and viewer.commands(sides.npc_side(state)):
        yield Panel("Game master", offers=tuple(story_offers.game_mastering(state)))


def _market(state: Battle, viewer: Viewer) -> Panel:
    seller = next(iter(viewer.sides)) if len(viewer.sides) == 1 else ""

    def prices(port: Craft, good: Commodity) -> str:
        both = (market.asking_price(port, good), market.bid(state, port, good, seller))
        return " / ".join(str(price or "–") for price in both)

    shops = [each for each in sides.vessels(state) if market.is_shop(each)]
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
    kinds = tuple(
        (kind.capitalize(), str(profile.skill), str(profile.armor), str(profile.cost))
        for kind, profile in figures.FIGURES.items()
    )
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
    buttons = [
        Offer(f"Put {system.planet} on the table", systems.LayOutSystem(system=system.name))
        for system in state.campaign.systems
        if system.name != state.map_on_table
    ]
    buttons += [*(story_offers.enlisting(state, side) for side in captains), story_offers.new_evening()]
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
