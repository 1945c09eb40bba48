"""What a campaign adds to a unit's card, to the status line and to the map."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from tablecam.games.deep_space import figures
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import COMMODITIES
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import (
    deals,
    dice_boarding,
    fights,
    npcs,
    people,
    ports,
    sides,
    stations,
    systems,
    tables,
)
from tablecam.rules import shapes
from tablecam.rules.shapes import Shape
from tablecam.rules.views import Card, Sheet, Stat, Status, Track, Viewer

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


def building_notes(state: Battle, craft: Craft) -> Iterator[str]:
    if craft.aboard.affiliation:
        yield _BONUSES[craft.aboard.affiliation]
        if not state.campaign.role_playing:
            yield "That bonus counts once the host ticks Role-playing game in Game settings."
    pistols = craft.marines * figures.GYRO_PISTOL.cost
    if state.campaign.has_minifigs and craft.extra_cp < pistols:
        yield f"Its marines carry gyro pistols, which come to {pistols} CP of personal gear."


def with_campaign_rows(card: Card, state: Battle, craft: Craft, viewer: Viewer) -> Card:
    if not state.campaign.is_on or craft.destroyed or craft.is_missile or craft.kind == "asteroid":
        return card
    is_owner = viewer.commands(sides.owner(state, craft))
    stats = [*card.stats, *_public_stats(state, craft), *(_private_stats(state, craft) if is_owner else ())]
    return replace(
        card,
        stats=(*stats, *_purses(state, craft, viewer)),
        tracks=(*card.tracks, *_interior(state, craft)),
        sheets=(*card.sheets, *_roster(state, npcs.garrisoned(state, craft))),
        notes=(*card.notes, *_notes(state, craft), *(_private_notes(state, craft) if is_owner else ())),
    )


def with_campaign_status(status: Status, state: Battle, viewer: Viewer) -> Status:
    mine = [side for side in sides.players(state) if viewer.commands(side)]
    # A seat that plays several sides sees the purse of the one whose turn it is.
    shown = [s for s in mine if state.campaign.has_trade and (len(mine) == 1 or s == state.turn.side)]
    purses = (Stat("Credits", str(sides.account(state, side).credits)) for side in shown)
    reminders = (*status.reminders, *_reminders(state))
    return replace(status, stats=(*status.stats, *purses), reminders=reminders)


def system_shapes(state: Battle, map_name: str) -> list[Shape]:
    if (system := systems.system_at(state, map_name)) is None:
        return []
    line = systems.jump_line(system)
    ends = [line.to_world((0, way * _JUMP_LINE_DRAWN / 2)) for way in (1, -1)]
    orbit = shapely.Point(system.planet_at).buffer(tables.LANDING_RANGE)
    return [shapes.area(orbit, "info", system.planet), shapes.line(ends, "info", "jump line", dashed=True)]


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
        troops = dice_boarding.troops(state, craft)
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
