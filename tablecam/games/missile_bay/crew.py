"""What people do aboard: repair, move about, fight boarders, or leave the ship."""

from collections.abc import Iterator

from tablecam.games.missile_bay import checks
from tablecam.games.missile_bay.checks import Attempt
from tablecam.games.missile_bay.combat.strikes import person_as_actor, set_adrift, with_losses, wound
from tablecam.games.missile_bay.pieces import Character, ModuleName, Ship
from tablecam.games.missile_bay.state import Engagement, ShipAction
from tablecam.games.missile_bay.tables import CREW_DAMAGE, FIGHT_DIFFICULTY, REPAIR_DIFFICULTY
from tablecam.games.missile_bay.turns import TURNS
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.umpire import Umpire

RULE = "Crew"


def repair_check(ship: Ship) -> Attempt:
    return checks.skill_check(ship.engineering, REPAIR_DIFFICULTY)


def fight_check(person: Character) -> Attempt:
    return checks.skill_check(person.combat, FIGHT_DIFFICULTY)


def foes_of(ship: Ship, place: int) -> list[int]:
    """The fit enemies in the same module."""
    person = ship.person(place)
    module, foes = ship.module_of(person), ship.foes_of(ship.side_of(person))
    return [at for at, foe in foes.items() if ship.module_of(foe) == module]


class Repair(ShipAction):
    module: ModuleName

    def objections_for(self, state: Engagement, ship: Ship) -> Iterator[Objection]:
        if self.module not in ship.broken:
            yield impossible(f"Module {self.module} of {ship.name} is not broken.", "Repairs")
        yield from TURNS.out_of_turn(state, ship.side)
        if ship.tracks_crew and not checks.free_hands(ship, self.module):
            yield Objection(f"Repairs cannot be remote, and no one in {self.module} is free.", "Repairs")
        else:
            yield from checks.crew_objections(ship)

    def apply_to(self, state: Engagement, ship: Ship, umpire: Umpire) -> Engagement:
        mended = repair_check(ship).passes("Engineering, to repair", umpire)
        umpire.say(f"{ship.name} {'repairs' if mended else 'fails to repair'} {self.module}.")
        broken = tuple(module for module in ship.broken if not mended or module != self.module)
        return state.with_units(checks.with_action_spent(ship, self.module).but(broken=broken))


class _Personal(ShipAction):
    """Done by one person aboard, who may be of another side than the ship."""

    who: int
    """Their place in the ship's `crew`."""

    def acting_side(self, state: Engagement) -> str:
        ship = self.actor(state)
        return ship.side_of(ship.person(self.who))


class Walk(_Personal):
    module: ModuleName

    def objections_for(self, state: Engagement, ship: Ship) -> Iterator[Objection]:
        if self.module not in ship.grid.cells:
            yield impossible(f"{ship.name} has no module {self.module}.", RULE)
        if not (person := ship.person(self.who)).is_fit:
            yield Objection(f"{person.name} is down.", RULE)
        if person.moved:
            yield Objection(f"{person.name} has moved this phase.", RULE)

    def apply_to(self, state: Engagement, ship: Ship, umpire: Umpire) -> Engagement:
        person = ship.person(self.who)
        umpire.say(f"{person.name} goes to {self.module} of {ship.name}.")
        return state.with_units(ship.with_person(self.who, person.but(module=self.module, moved=True)))


class Fight(_Personal):
    foe: int

    def objections_for(self, state: Engagement, ship: Ship) -> Iterator[Objection]:
        yield from TURNS.out_of_turn(state, "")
        if not (person := ship.person(self.who)).can_act:
            yield Objection(f"{person.name} cannot act again this phase.", RULE)
        if self.foe not in foes_of(ship, self.who):
            yield Objection(f"{ship.person(self.foe).name} is no enemy in that module.", "Boarding")

    def apply_to(self, state: Engagement, before: Ship, umpire: Umpire) -> Engagement:
        person, foe = before.person(self.who), before.person(self.foe)
        ship, check = before.with_person(self.who, person.but(acted=True)), fight_check(person)
        fighter, target = person_as_actor(ship, person), person_as_actor(ship, foe)
        umpire.record_attack(fighter, target, "a blow", check.chance, verb="aims")
        if check.passes(f"{person.name}'s Combat", umpire):
            ship = wound(ship, self.foe, umpire.roll("Damage", CREW_DAMAGE), umpire)
        else:
            umpire.say("It misses.")
        return with_losses(state, before, ship, umpire)


class StepOutside(_Personal):
    def objections_for(self, state: Engagement, ship: Ship) -> Iterator[Objection]:
        if not (person := ship.person(self.who)).is_fit:
            yield impossible(f"{person.name} is down.", RULE)
        if person.moved:
            yield Objection(f"{person.name} has moved this phase.", RULE)

    def apply_to(self, state: Engagement, ship: Ship, umpire: Umpire) -> Engagement:
        state = set_adrift(state, ship, [ship.person(self.who)], umpire)
        return with_losses(state, ship, ship.without_people(self.who), umpire)
