"""Who owns what: the players, the NPCs, and each side's account."""

from tablecam.rules.deep_space.campaign.records import Account
from tablecam.rules.deep_space.campaign.tables import Affiliation
from tablecam.rules.deep_space.craft import Craft
from tablecam.rules.deep_space.state import Battle


def owner(state: Battle, craft: Craft) -> str:
    """An NPC stays an NPC while a player runs its defence."""
    return state.campaign.npc_side if craft.aboard.lent else craft.side


def is_npc_side(state: Battle, side: str) -> bool:
    return side in ("", state.campaign.npc_side)


def is_npc(state: Battle, craft: Craft) -> bool:
    return is_npc_side(state, owner(state, craft))


def is_on_autopilot(state: Battle, side: str) -> bool:
    campaign = state.campaign
    return campaign.has_trade and side == campaign.npc_side and not campaign.game_master


def players(state: Battle) -> list[str]:
    return [side for side in state.all_sides if not is_npc_side(state, side)]


def vessels(state: Battle) -> list[Craft]:
    """Every ship and station that still exists, wrecks included."""
    return [craft for craft in state.units if craft.is_vessel and not craft.destroyed]


def fleet(state: Battle, side: str) -> list[Craft]:
    return [craft for craft in vessels(state) if owner(state, craft) == side]


def account(state: Battle, side: str) -> Account:
    return next((each for each in state.books.accounts if each.side == side), None) or Account(side=side)


def with_account(state: Battle, changed: Account) -> Battle:
    by_side = {each.side: each for each in (*state.books.accounts, changed)}
    return with_books(state, accounts=tuple(by_side.values()))


def affiliation(state: Battle, side: str) -> Affiliation | None:
    """The one on the side's account, or else the one that its ready start brought."""
    if not state.campaign.role_playing:
        return None
    brought = (craft.aboard.affiliation for craft in state.units_of(side))
    return account(state, side).affiliation or next(filter(None, brought), None)


def keep_affiliation(state: Battle, side: str) -> Battle:
    """Write it on the account, so that it outlasts the flagship."""
    held = affiliation(state, side)
    return with_account(state, account(state, side).but(affiliation=held)) if held else state


def with_books(state: Battle, **changes: object) -> Battle:
    return state.but(books=state.books.but(**changes))


def with_aboard(state: Battle, unit_id: str, **changes: object) -> Battle:
    craft = state.unit(unit_id)
    return state.with_units(craft.but(aboard=craft.aboard.but(**changes)))
