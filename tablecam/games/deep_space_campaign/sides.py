"""Who owns what, and who is whose ally: the players, the NPCs, accounts, employers and wars."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.errors import suggestion
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import Account, Affiliation
from tablecam.games.deep_space.state import Battle
from tablecam.model import normalise_key
from tablecam.rules.action import Action, SideAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import same_name


def npc_side(state: Battle) -> str:
    """The side that holds the NPCs, as the game spells it."""
    named = state.campaign.npc_side
    return next((side for side in state.all_sides if same_name(side, named)), named)


class GameMasterAction(Action[Battle]):
    """For the seat that holds the NPCs' side, and for the host."""

    def acting_side(self, state: Battle) -> str:
        return npc_side(state)


def owner(state: Battle, craft: Craft) -> str:
    """An NPC stays an NPC while a player runs its defence."""
    return npc_side(state) if craft.aboard.lent else craft.side


def is_npc_side(state: Battle, side: str) -> bool:
    return normalise_key(side) in ("", normalise_key(state.campaign.npc_side))


def is_npc(state: Battle, craft: Craft) -> bool:
    return is_npc_side(state, owner(state, craft))


def is_on_autopilot(state: Battle, side: str) -> bool:
    campaign = state.campaign
    return campaign.has_trade and not campaign.game_master and bool(side) and is_npc_side(state, side)


def players(state: Battle) -> list[str]:
    return [side for side in state.all_sides if not is_npc_side(state, side)]


def sits_out(state: Battle, side: str) -> bool:
    """Whether a side has conceded this evening, or has nothing left to play with."""
    aboard = (party.side for craft in vessels(state) for party in craft.aboard.people)
    has_forces = side in aboard or any(not craft.destroyed for craft in state.units_of(side))
    return side in state.conceded or not has_forces


def players_present(state: Battle) -> list[str]:
    return [side for side in players(state) if not sits_out(state, side)]


def vessels(state: Battle) -> list[Craft]:
    """Every ship and station that still exists, wrecks included."""
    return [craft for craft in state.units if craft.is_vessel and not craft.is_gone]


def fleet(state: Battle, side: str) -> list[Craft]:
    return [craft for craft in vessels(state) if owner(state, craft) == side]


def account(state: Battle, side: str) -> Account:
    own = (each for each in state.books.accounts if same_name(each.side, side))
    return next(own, None) or Account(side=side)


def with_account(state: Battle, changed: Account) -> Battle:
    by_side = {normalise_key(each.side): each for each in (*state.books.accounts, changed)}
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
    return state.with_units(state.unit(unit_id).with_aboard(**changes))


def are_allies(state: Battle, first: str, second: str) -> bool:
    """A side is its own ally, and that of any other in the pay of the same planet."""
    employer = account(state, first).employer
    return first == second or (employer != "" and employer == account(state, second).employer)


def note_act_of_war(state: Battle, attacker: str, target: Craft, umpire: Umpire) -> None:
    """Whether it is one is for the game master to say."""
    planets = [account(state, side).employer for side in (attacker, owner(state, target))]
    is_war = any(set(planets) == set(war) for war in state.books.wars)
    if all(planets) and planets[0] != planets[1] and not is_war:
        umpire.say(f"{planets[0]} and {planets[1]} are at peace: this may be an act of war.")


def _planet_objections(state: Battle, *planets: str) -> Iterator[Objection]:
    known = [system.planet for system in state.campaign.systems]
    for planet in planets:
        if planet not in known:
            yield impossible(f"There is no planet called {planet!r}. {suggestion(planet, known)}")


class Enlist(SideAction[Battle]):
    """Set a side's affiliation and, for the Military, the planet that employs it."""

    affiliation: Affiliation = "military"
    employer: Name = ""

    def objections(self, state: Battle) -> Iterator[Objection]:
        if self.side not in players(state):
            yield impossible(f"{self.side} is not a player.")
        if self.employer and self.affiliation == "military":
            yield from _planet_objections(state, self.employer)
        held = affiliation(state, self.side)
        if held not in (None, self.affiliation) and not state.in_set_up:
            yield Objection(f"{self.side} began as {held}, and stays so.", "Affiliations")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        employer = self.employer if self.affiliation == "military" else ""
        umpire.say(f"{self.side} is {self.affiliation}{f', in the pay of {employer}' if employer else ''}.")
        enlisted = account(state, self.side).but(affiliation=self.affiliation, employer=employer)
        return with_account(state, enlisted)


class DeclareWar(GameMasterAction):
    planet: Name
    enemy: Name
    at_war: bool = Field(True, title="At war (off makes peace)")

    def objections(self, state: Battle) -> Iterator[Objection]:
        yield from _planet_objections(state, self.planet, self.enemy)
        if self.planet == self.enemy:
            yield impossible("Choose two different planets.")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        pair = (self.planet, self.enemy)
        umpire.say(f"{self.planet} and {self.enemy} are at {'war' if self.at_war else 'peace'}.")
        others = tuple(war for war in state.books.wars if set(war) != set(pair))
        return with_books(state, wars=(*others, pair) if self.at_war else others)
