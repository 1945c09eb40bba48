"""Launching, and what can be done with what was launched: passengers steer, and a probe scans."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from tablecam.games.missile_bay import checks
from tablecam.games.missile_bay.checks import Attempt
from tablecam.games.missile_bay.combat.strikes import with_losses
from tablecam.games.missile_bay.pieces import MOST_ABOARD, Missile, ModuleName, Ship
from tablecam.games.missile_bay.state import Engagement, MissileAction, ShipAction
from tablecam.games.missile_bay.tables import LAUNCH_GUN_ENERGY, MISSILES, MissileKind
from tablecam.games.missile_bay.turns import TURNS
from tablecam.geometry.plane import bearing_deg
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name, Position
from tablecam.rules.umpire import Umpire

RULE = "Launching"
_SCAN_RULE = "Probes, beacons and pods"


def bay_objections(ship: Ship, bay: str) -> Iterator[Objection]:
    if bay not in ship.all_bays or bay not in ship.grid.cells:
        yield Objection(f"{ship.name} has no missile bay{f' at {bay}' if bay else ''}.", RULE)
    elif bay not in ship.grid.outer_facing:
        yield Objection(f"The bay at {bay} has no outer facing.", RULE)
    if bay in ship.broken:
        yield Objection(f"The bay at {bay} is broken.", RULE)
    if bay in ship.bays_used:
        yield Objection(f"The bay at {bay} has been used this round.", RULE)


def ready_bays(ship: Ship) -> list[str]:
    """Those with someone at hand come first."""
    ready = (bay for bay in ship.all_bays if not any(bay_objections(ship, bay)))
    return sorted(ready, key=lambda bay: not checks.free_hands(ship, bay))


def best_bay(ship: Ship) -> str:
    return next(iter([*ready_bays(ship), *ship.all_bays]), "")


def can_launch(ship: Ship) -> bool:
    return bool(ready_bays(ship)) and not any(checks.crew_objections(ship, LAUNCH_GUN_ENERGY))


class Launch(ShipAction):
    """Launch at a target or at a spot. With neither, the thing stays in the ship's hex."""

    kind: MissileKind
    target: Name = ""
    spot: Position | None = None
    bay: ModuleName = ""
    remote: bool = False
    """For a ship whose crew is not listed. Otherwise it is remote when no one in the bay is free."""
    passengers: tuple[int, ...] = Field((), max_length=MOST_ABOARD)
    """Their places in the ship's `crew`."""

    def with_usual_passengers(self, ship: Ship) -> Self:
        """The best fighter and the best pilot. Unless it is an escape pod, one of the crew stays behind."""
        fit = [place for place, person in ship.own_crew.items() if person.is_fit]
        fit.sort(key=lambda place: -ship.crew[place].combat)
        fit[1:] = sorted(fit[1:], key=lambda place: -ship.crew[place].piloting)
        spare = len(fit) - (self.kind == "boarding")
        return self.but(passengers=tuple(fit[: min(MISSILES[self.kind].seats, spare)]))

    def is_remote(self, ship: Ship) -> bool:
        return self.remote or (ship.tracks_crew and not checks.free_hands(ship, self.bay))

    def check(self, state: Engagement, ship: Ship) -> Attempt:
        penalty = state.remote_penalty if self.is_remote(ship) else 0
        return checks.skill_check(ship.combat, MISSILES[self.kind].launch_difficulty + penalty)

    def hindrances(self, ship: Ship) -> Iterator[Objection]:
        """The objections that hold whether or not the game is under way."""
        if (riders := len(set(self.passengers))) > (seats := MISSILES[self.kind].seats):
            yield impossible(f"{MISSILES[self.kind].name}: there is room for {seats}, not {riders}.", RULE)
        if self.target == ship.id:
            yield Objection("A ship cannot launch at itself.", RULE)
        yield from checks.crew_objections(ship, LAUNCH_GUN_ENERGY)
        yield from bay_objections(ship, self.bay)
        for place in self.passengers:
            if place not in ship.own_crew:
                yield Objection(f"{ship.person(place).name} is not of this crew.", RULE)

    def missile(self, state: Engagement, ship: Ship) -> Missile:
        """The missile as it leaves the bay, pointing at its goal."""
        start = state.centre(ship.position)
        goal = state.centre(state.unit(self.target).position if self.target else self.spot or start)
        return Missile(kind=self.kind, name=MISSILES[self.kind].name).but(
            side=ship.side,
            map=ship.map,
            at=start,
            heading=ship.heading if goal == start else bearing_deg(start, goal),
            launcher=ship.id,
            target=self.target and state.unit(self.target).id,
            destination=None if self.target else goal,
            passengers=tuple(ship.person(place).rested() for place in dict.fromkeys(self.passengers)),
        )

    def objections_for(self, state: Engagement, ship: Ship) -> Iterator[Objection]:
        yield from TURNS.out_of_turn(state, "")
        yield from self.hindrances(ship)

    def apply_to(self, state: Engagement, ship: Ship, umpire: Umpire) -> Engagement:
        name = state.free_name(MISSILES[self.kind].name)
        missile = self.missile(state, ship).but(id=name, name=name)
        how = f"{'remotely ' if self.is_remote(ship) else ''}from {self.bay}"
        launched = self.check(state, ship).passes("Combat, to launch", umpire)
        energy, bays_used = max(0, ship.gun_energy - LAUNCH_GUN_ENERGY), (*ship.bays_used, self.bay)
        ship = checks.with_action_spent(ship, self.bay).but(gun_energy=energy, bays_used=bays_used)
        if not launched:
            umpire.say(f"{ship.name} fails to launch {how}. The gun energy is spent.")
            return state.with_units(ship)
        at_a_spot = state.at_place("at", self.spot or ship.position)
        goal = f" at {state.unit(self.target).name}" if self.target else at_a_spot
        riders = " and ".join(person.name for person in missile.passengers)
        umpire.say(f"{ship.name} launches {missile.name} {how}{goal}{riders and f', with {riders}'}.")
        return with_losses(state.with_units(missile), ship, ship.without_people(*self.passengers), umpire)


class Steer(MissileAction):
    """Passengers give their missile or pod a new goal, or pick the module that they will board."""

    target: Name = ""
    spot: Position | None = None
    module: ModuleName = ""

    def objections_for(self, state: Engagement, missile: Missile) -> Iterator[Objection]:
        if not missile.pilots:
            yield Objection(f"No one aboard {missile.name} can steer it.", "Boarding")
        if self.target and self.module:
            target = state.unit(self.target)
            if not isinstance(target, Ship) or self.module not in target.grid.cells:
                yield impossible(f"{target.name} has no module {self.module}.", "Boarding")

    def apply_to(self, state: Engagement, missile: Missile, umpire: Umpire) -> Engagement:
        if not self.target:
            spot = state.centre(self.spot or missile.position)
            umpire.say(f"{missile.name} changes course{state.at_place('for', spot)}.")
            return state.with_units(missile.but(target="", destination=spot, aim="", chasing=False))
        target = state.unit(self.target)
        umpire.say(f"{missile.name} makes for {target.name}{self.module and f', module {self.module}'}.")
        chasing = missile.chasing and missile.target == target.id
        steered = missile.but(target=target.id, destination=None, aim=self.module, chasing=chasing)
        return state.with_units(steered)


class Scan(MissileAction):
    """A science probe asks a yes-or-no question. The game waits for no answer, but keeps asking for it."""

    question: str = Field("Is anyone aboard?", min_length=1, max_length=200, title="A yes-or-no question")

    def objections_for(self, state: Engagement, probe: Missile) -> Iterator[Objection]:
        if probe.kind != "probe":
            yield impossible(f"{probe.name} is not a science probe.", _SCAN_RULE)
        if probe.scanned:
            yield Objection(f"{probe.name} has scanned this round.", _SCAN_RULE)

    def apply_to(self, state: Engagement, probe: Missile, umpire: Umpire) -> Engagement:
        umpire.say(f"{probe.name} scans: {self.question}")
        return state.with_units(probe.but(question=self.question, scanned=True))


class AnswerScan(MissileAction):
    yes: bool

    def acting_side(self, state: Engagement) -> str:
        """The side whose unit is probed answers. For anything else, any player may."""
        target = state.target_of(self.actor(state))
        return target.side if target else ""

    def objections_for(self, state: Engagement, probe: Missile) -> Iterator[Objection]:
        if not probe.question:
            yield impossible(f"{probe.name} is not waiting for an answer.", _SCAN_RULE)

    def apply_to(self, state: Engagement, probe: Missile, umpire: Umpire) -> Engagement:
        umpire.say(f"{probe.name} asked: {probe.question} {'Yes' if self.yes else 'No'}.")
        return state.with_units(probe.but(question=""))
