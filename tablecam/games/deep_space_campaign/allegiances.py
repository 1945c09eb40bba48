"""A side's affiliation, the planet that employs it, and the wars between planets."""

from pydantic import Field

from tablecam.errors import InputError, suggestion
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import sides
from tablecam.games.deep_space_campaign.npcs import GameMasterAction
from tablecam.games.deep_space_campaign.tables import Affiliation
from tablecam.rules.action import Action
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire


def are_at_war(state: Battle, first: str, second: str) -> bool:
    return any({first, second} == set(war) for war in state.books.wars)


def note_act_of_war(state: Battle, attacker: str, target: Craft, umpire: Umpire) -> None:
    """Whether it is one is for the game master to say."""
    planets = [sides.account(state, side).employer for side in (attacker, sides.owner(state, target))]
    if all(planets) and planets[0] != planets[1] and not are_at_war(state, *planets):
        umpire.say(f"{planets[0]} and {planets[1]} are at peace: this may be an act of war.")


def _check_planet(state: Battle, planet: str) -> None:
    if planet not in (known := [system.planet for system in state.campaign.systems]):
        raise InputError(f"There is no planet called {planet!r}. {suggestion(planet, known)}")


class Enlist(Action[Battle]):
    """Set a side's affiliation and, for the Military, the planet that employs it."""

    side: Name
    affiliation: Affiliation = "military"
    employer: Name = ""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        if self.side not in sides.players(state):
            raise RefusedError(f"{self.side} is not a player.")
        held = sides.affiliation(state, self.side)
        is_free = state.in_set_up or held in (None, self.affiliation)
        umpire.require(is_free, f"{self.side} began as {held}, and stays so.", "Affiliations")
        employer = self.employer if self.affiliation == "military" else ""
        if employer:
            _check_planet(state, employer)
        umpire.say(
            f"{self.side} is {self.affiliation}" + (f", in the pay of {employer}." if employer else ".")
        )
        account = sides.account(state, self.side).but(affiliation=self.affiliation, employer=employer)
        return sides.with_account(state, account)


class DeclareWar(GameMasterAction):
    planet: Name
    enemy: Name
    at_war: bool = Field(True, title="At war (off makes peace)")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        pair = (self.planet, self.enemy)
        for planet in pair:
            _check_planet(state, planet)
        if self.planet == self.enemy:
            raise RefusedError("Choose two different planets.")
        umpire.say(f"{self.planet} and {self.enemy} are at {'war' if self.at_war else 'peace'}.")
        others = [war for war in state.books.wars if set(war) != set(pair)]
        return sides.with_books(state, wars=(*others, *[pair] * self.at_war))
