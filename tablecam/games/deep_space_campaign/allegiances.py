"""A side's affiliation, the planet that employs it, and the wars between planets."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.errors import suggestion
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import Affiliation
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space_campaign import sides
from tablecam.rules.action import Action
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire


def are_at_war(state: Battle, first: str, second: str) -> bool:
    return any({first, second} == set(war) for war in state.books.wars)


def are_allies(state: Battle, first: str, second: str) -> bool:
    """A side is its own ally, and that of any other in the pay of the same planet."""
    employer = sides.account(state, first).employer
    return first == second or (employer != "" and employer == sides.account(state, second).employer)


def note_act_of_war(state: Battle, attacker: str, target: Craft, umpire: Umpire) -> None:
    """Whether it is one is for the game master to say."""
    planets = [sides.account(state, side).employer for side in (attacker, sides.owner(state, target))]
    if all(planets) and planets[0] != planets[1] and not are_at_war(state, *planets):
        umpire.say(f"{planets[0]} and {planets[1]} are at peace: this may be an act of war.")


def _planet_objections(state: Battle, *planets: str) -> Iterator[Objection]:
    known = [system.planet for system in state.campaign.systems]
    for planet in planets:
        if planet not in known:
            yield impossible(f"There is no planet called {planet!r}. {suggestion(planet, known)}")


class Enlist(Action[Battle]):
    """Set a side's affiliation and, for the Military, the planet that employs it."""

    side: Name
    affiliation: Affiliation = "military"
    employer: Name = ""

    def objections(self, state: Battle) -> Iterator[Objection]:
        if self.side not in sides.players(state):
            yield impossible(f"{self.side} is not a player.")
        if self.employer and self.affiliation == "military":
            yield from _planet_objections(state, self.employer)
        held = sides.affiliation(state, self.side)
        if held not in (None, self.affiliation) and not state.in_set_up:
            yield Objection(f"{self.side} began as {held}, and stays so.", "Affiliations")

    def apply(self, state: Battle, umpire: Umpire) -> Battle:
        employer = self.employer if self.affiliation == "military" else ""
        umpire.say(f"{self.side} is {self.affiliation}{f', in the pay of {employer}' if employer else ''}.")
        account = sides.account(state, self.side).but(affiliation=self.affiliation, employer=employer)
        return sides.with_account(state, account)


class DeclareWar(sides.GameMasterAction):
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
        return sides.with_books(state, wars=(*others, pair) if self.at_war else others)
