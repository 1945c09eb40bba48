"""Who is aboard a vessel.

A craft counts its plain crewmen, its pilot and the marines that it was built with. Everyone else is in
`aboard.people`. Here they make one roster, in which each party carries the name of its side.
"""

from collections.abc import Iterator

from tablecam.games.deep_space import figures
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import MAX_FIGURES, MAX_PARTIES, Party
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.wording import look_up

CREWMAN = Party(kind="crewman")
PILOT = Party(kind="pilot")
MARINE = Party(kind="marine", weapon=figures.GYRO_PISTOL)


def roster(craft: Craft) -> list[Party]:
    crew = craft.crew_aboard - craft.aboard.stand_ins
    pilots = min(crew, int(craft.pilot_bonus > 0))
    counted = ((CREWMAN, crew - pilots), (PILOT, pilots), (MARINE, craft.marines_aboard))
    parties: dict[Party, int] = {}
    for party in (*(kind.but(count=count) for kind, count in counted if count), *craft.aboard.people):
        alike = party.but(side=party.side or craft.side, count=1)
        parties[alike] = parties.get(alike, 0) + party.count
    return [alike.but(count=count) for alike, count in parties.items()]


def parties_of(craft: Craft, side: str) -> list[Party]:
    return [party for party in roster(craft) if party.side == side]


def foes_of(craft: Craft, side: str) -> list[Party]:
    return [party for party in roster(craft) if party.side != side]


def is_boarded(craft: Craft) -> bool:
    return any(party.side not in ("", craft.side) for party in craft.aboard.people)


def find(craft: Craft, side: str, label: str) -> Party:
    parties = {party.label: party for party in reversed(parties_of(craft, side))}  # The first of a label.
    return look_up(label, parties, f"Aboard {craft.name}, {side} has no")


def pick(craft: Craft, side: str, label: str, count: int) -> Party:
    """So many figures of one party."""
    party = find(craft, side, label)
    if count > party.count:
        raise RefusedError(f"{craft.name} has only {describe(party)}.")
    return party.but(count=count)


def describe(party: Party) -> str:
    return party.label if party.count == 1 else f"{party.count} × {party.label}"


def joined_by(craft: Craft, party: Party) -> Craft:
    on_record = sum(each.count for each in roster(craft)) + craft.crew_lost + craft.marines_lost
    if on_record + party.count > MAX_FIGURES:
        raise RefusedError(f"No vessel takes more than {MAX_FIGURES} minifigs.")
    craft = craft.but(crew_lost=min(craft.crew_lost, craft.crew_hired))
    alike = _as_stored(craft, party)
    if craft.is_vessel and alike == CREWMAN:
        return craft.but(crew=craft.crew_hired + party.count, pilot=craft.pilot and craft.crew_aboard > 0)
    if alike == PILOT and craft.is_fighter and not craft.pilot_bonus:
        return _relisted(craft.but(crew=craft.crew_hired + 1, pilot=True), alike, party.count - 1)
    return _relisted(craft, alike, party.count)


def left_by(craft: Craft, party: Party, *, dead: bool = False) -> Craft:
    """The dead stay on the design as losses, which a fleet file makes good. Those who walk off do not."""
    alike = _as_stored(craft, party)
    listed = min(party.count, _listed(craft, alike))
    craft, rest = _relisted(craft, alike, -listed), party.count - listed
    if not rest:
        return craft
    if alike == MARINE and dead:
        return craft.but(marines_lost=craft.marines_lost + rest)
    if alike == MARINE:
        gear = max(0, craft.extra_cp - rest * figures.GYRO_PISTOL.cost)  # Their pistols go with them.
        return craft.but(marines=craft.marines - rest, extra_cp=gear)
    if alike == PILOT:
        craft = craft.but(pilot=False)
    return craft.but(crew_lost=craft.crew_lost + rest) if dead else craft.but(crew=craft.crew_hired - rest)


def deed(party: Party) -> str:
    """How `aboard.acted` notes that one of this party has acted."""
    return f"{party.side}/{party.label}"


def ready(craft: Craft, party: Party) -> int:
    """How many of the party have yet to act this turn."""
    return max(0, party.count - craft.aboard.acted.count(deed(party)))


def readiness_objections(craft: Craft, party: Party, count: int, rule: str) -> Iterator[Objection]:
    if count > (unspent := ready(craft, party)):
        yield Objection(f"Each figure acts once a turn, and {unspent} have yet to.", rule)


def having_acted(craft: Craft, party: Party, count: int) -> Craft:
    return craft.with_aboard(acted=(*craft.aboard.acted, *[deed(party)] * count))


def survivors(party: Party, damage: Dice, cause: str, umpire: Umpire) -> int:
    """Each figure takes the damage, and dies if that beats its armor."""
    dead = umpire.count_hits(f"{cause}: {party.label}", party.count, damage, party.profile.armor.bonus + 1)
    umpire.say(f"{cause} kills {dead} of {party.side}'s {describe(party)}.")
    return party.count - dead


def after_damage(craft: Craft, parties: list[Party], damage: Dice, cause: str, umpire: Umpire) -> Craft:
    for party in parties:
        if dead := party.count - survivors(party, damage, cause, umpire):
            craft = left_by(craft, party.but(count=dead), dead=True)
    return craft


def _as_stored(craft: Craft, party: Party) -> Party:
    return party.but(count=1, side="" if party.side == craft.side else party.side)


def _listed(craft: Craft, alike: Party) -> int:
    return sum(party.count for party in craft.aboard.people if _as_stored(craft, party) == alike)


def _relisted(craft: Craft, alike: Party, change: int) -> Craft:
    if not change:
        return craft
    count = _listed(craft, alike) + change
    others = tuple(party for party in craft.aboard.people if _as_stored(craft, party) != alike)
    if len(others) >= MAX_PARTIES:
        raise RefusedError(f"No vessel takes more than {MAX_PARTIES} different parties.")
    return craft.with_aboard(people=(*others, alike.but(count=count)) if count else others)
