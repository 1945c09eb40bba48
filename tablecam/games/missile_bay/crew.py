"""What people do aboard: repair, move about, fight boarders, take the ship, or leave it."""

from tablecam.games.missile_bay import checks
from tablecam.games.missile_bay.checks import Attempt
from tablecam.games.missile_bay.combat.damage import set_adrift, wound
from tablecam.games.missile_bay.pieces import ModuleName, Ship
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import CREW_DAMAGE, FIGHT_DIFFICULTY, REPAIR_DIFFICULTY
from tablecam.rules.action import Action
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Verdict, enforce

RULE = "Crew"


def repair_check(ship: Ship) -> Attempt:
    return checks.skill_check(ship.engineering, REPAIR_DIFFICULTY)


def repair_veto(ship: Ship, module: str) -> Verdict | None:
    if ship.tracks_crew and not checks.free_hands(ship, module):
        return Verdict("no", f"Repairs cannot be remote, and no one in {module} is free.", "Repairs")
    return checks.crew_veto(ship)


def foes_of(ship: Ship, place: int) -> list[int]:
    """The fit enemies in the same module."""
    person = ship.person(place)
    return [
        other_place
        for other_place, other in enumerate(ship.crew)
        if other.is_fit
        and ship.side_of(other) != ship.side_of(person)
        and ship.module_of(other) == ship.module_of(person)
    ]


def capture(ship: Ship, umpire: Umpire) -> Ship:
    """Boarders take a ship once they are the only ones standing."""
    standing = {ship.side_of(person) for person in ship.crew if person.is_fit}
    if ship.is_manned or ship.is_wreck or len(standing) != 1:
        return ship
    (side,) = standing
    umpire.say(f"{side} captures {ship.name}.")
    captors = tuple(person.but(side="") for person in ship.crew if person.side == side)
    return ship.but(side=side, crew=captors, abandoned=False, dodging=False)


class Repair(Action[Engagement]):
    unit: Name
    module: ModuleName

    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        ship = state.the(Ship, self.unit)
        if self.module not in ship.broken:
            raise RefusedError(f"Module {self.module} of {ship.name} is not broken.")
        enforce(umpire, checks.turn_veto(state), repair_veto(ship, self.module))
        mended = repair_check(ship).passes("Engineering, to repair", umpire)
        umpire.say(f"{ship.name} {'repairs' if mended else 'fails to repair'} {self.module}.")
        broken = tuple(module for module in ship.broken if not mended or module != self.module)
        return state.with_units(checks.with_action_spent(ship, self.module).but(broken=broken))


class _Personal(Action[Engagement]):
    """Done by one person aboard, who may be of another side than the ship."""

    unit: Name
    who: int
    """Their place in the ship's `crew`."""

    def acting_side(self, state: Engagement) -> str:
        ship = state.the(Ship, self.unit)
        return ship.side_of(ship.person(self.who))


class Walk(_Personal):
    module: ModuleName

    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        ship = state.the(Ship, self.unit)
        person = ship.person(self.who)
        if self.module not in ship.grid.cells:
            raise RefusedError(f"{ship.name} has no module {self.module}.")
        umpire.require(person.is_fit, f"{person.name} is down.", RULE)
        umpire.require(not person.moved, f"{person.name} has moved this phase.", RULE)
        umpire.say(f"{person.name} goes to {self.module} of {ship.name}.")
        return state.with_units(ship.with_person(self.who, person.but(module=self.module, moved=True)))


class Fight(_Personal):
    foe: int

    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        ship = state.the(Ship, self.unit)
        person, foe = ship.person(self.who), ship.person(self.foe)
        enforce(umpire, checks.turn_veto(state))
        umpire.require(person.can_act, f"{person.name} cannot act again this phase.", RULE)
        umpire.require(
            self.foe in foes_of(ship, self.who), f"{foe.name} is no enemy in that module.", "Boarding"
        )
        ship = ship.with_person(self.who, person.but(acted=True))
        if not checks.skill_check(person.combat, FIGHT_DIFFICULTY).passes(f"{person.name}'s Combat", umpire):
            umpire.say(f"{ship.name_of(person)} misses {ship.name_of(foe)}.")
            return state.with_units(ship)
        umpire.say(f"{ship.name_of(person)} hits {ship.name_of(foe)}.")
        return state.with_units(wound(ship, self.foe, umpire.roll("Damage", CREW_DAMAGE), umpire))


class StepOutside(_Personal):
    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        ship = state.the(Ship, self.unit)
        person = ship.person(self.who)
        if not person.is_fit:
            raise RefusedError(f"{person.name} is down.")
        umpire.require(not person.moved, f"{person.name} has moved this phase.", RULE)
        return set_adrift(state.with_units(ship.without_people(self.who)), ship, [person], umpire)
