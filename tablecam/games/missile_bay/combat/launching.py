"""Launching: the bay, the check, the gun energy, and who rides along."""

from typing import Self

from pydantic import Field

from tablecam.games.missile_bay import checks
from tablecam.games.missile_bay.checks import Attempt
from tablecam.games.missile_bay.pieces import MOST_ABOARD, Missile, ModuleName, Ship
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import LAUNCH_GUN_ENERGY, MISSILES, MissileKind
from tablecam.geometry.plane import bearing_deg
from tablecam.rules.action import Action
from tablecam.rules.state import Name, Position
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.verdicts import Verdict, enforce

RULE = "Launching"


def bay_veto(ship: Ship, bay: str) -> Verdict | None:
    if bay not in ship.all_bays or bay not in ship.grid.cells:
        return Verdict("no", f"{ship.name} has no missile bay{f' at {bay}' if bay else ''}.", RULE)
    if bay not in ship.grid.outer_facing:
        return Verdict("no", f"The bay at {bay} has no outer facing.", RULE)
    if bay in ship.broken:
        return Verdict("no", f"The bay at {bay} is broken.", RULE)
    if bay in ship.bays_used:
        return Verdict("no", f"The bay at {bay} has been used this round.", RULE)
    return None


def ready_bays(ship: Ship) -> list[str]:
    """Those with someone at hand come first."""
    ready = (bay for bay in ship.all_bays if not bay_veto(ship, bay))
    return sorted(ready, key=lambda bay: not checks.free_hands(ship, bay))


def best_bay(ship: Ship) -> str:
    return next(iter([*ready_bays(ship), *ship.all_bays]), "")


def can_launch(ship: Ship) -> bool:
    return bool(ready_bays(ship)) and ship.gun_energy >= LAUNCH_GUN_ENERGY and not checks.crew_veto(ship)


class Launch(Action[Engagement]):
    """Launch at a target or at a spot. With neither, the thing stays in the ship's hex."""

    unit: Name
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

    def veto(self, ship: Ship) -> Verdict | None:
        if self.target == ship.id:
            return Verdict("no", "A ship cannot launch at itself.", RULE)
        return (
            checks.crew_veto(ship) or bay_veto(ship, self.bay) or checks.energy_veto(ship, LAUNCH_GUN_ENERGY)
        )

    def missile(self, state: Engagement, ship: Ship) -> Missile:
        """The missile as it leaves the bay, pointing at its goal."""
        start = state.centre(ship.position)
        goal = state.centre(state.unit(self.target).position if self.target else self.spot or start)
        places = dict.fromkeys(self.passengers)
        if len(places) > (seats := MISSILES[self.kind].seats):
            raise RefusedError(f"{MISSILES[self.kind].name}: there is room for {seats}, not {len(places)}.")
        return Missile(kind=self.kind, name=MISSILES[self.kind].name).but(
            side=ship.side,
            map=ship.map,
            at=start,
            heading=ship.heading if goal == start else bearing_deg(start, goal),
            launcher=ship.id,
            target=self.target and state.unit(self.target).id,
            destination=None if self.target else goal,
            passengers=tuple(ship.person(place).rested() for place in places),
        )

    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        ship = state.the(Ship, self.unit)
        name = state.free_name(MISSILES[self.kind].name)
        missile = self.missile(state, ship).but(id=name, name=name)
        enforce(umpire, checks.turn_veto(state), self.veto(ship))
        for place in self.passengers:
            umpire.require(place in ship.own_crew, f"{ship.person(place).name} is not of this crew.", RULE)
        how = f"{'remotely ' if self.is_remote(ship) else ''}from {self.bay}"
        launched = self.check(state, ship).passes("Combat, to launch", umpire)
        ship = checks.with_action_spent(ship, self.bay).but(
            gun_energy=max(0, ship.gun_energy - LAUNCH_GUN_ENERGY), bays_used=(*ship.bays_used, self.bay)
        )
        if not launched:
            umpire.say(f"{ship.name} fails to launch {how}. The gun energy is spent.")
            return state.with_units(ship)
        goal = state.unit(self.target).name if self.target else state.place_name(self.spot or ship.position)
        riders = " and ".join(person.name for person in missile.passengers)
        umpire.say(f"{ship.name} launches {missile.name} {how} at {goal}{riders and f', with {riders}'}.")
        return state.with_units(ship.without_people(*self.passengers), missile)


class Steer(Action[Engagement]):
    """Passengers give their missile or pod a new goal, or pick the module that they will board."""

    unit: Name
    target: Name = ""
    spot: Position | None = None
    module: ModuleName = ""

    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        missile = state.the(Missile, self.unit)
        umpire.require(missile.pilots, f"No one aboard {missile.name} can steer it.", "Boarding")
        if not self.target:
            spot = state.centre(self.spot or missile.position)
            umpire.say(f"{missile.name} makes for {state.place_name(spot)}.")
            return state.with_units(missile.but(target="", destination=spot, aim="", chasing=False))
        target = state.unit(self.target)
        if self.module and not (isinstance(target, Ship) and self.module in target.grid.cells):
            raise RefusedError(f"{target.name} has no module {self.module}.")
        umpire.say(f"{missile.name} makes for {target.name}{self.module and f', module {self.module}'}.")
        chasing = missile.chasing and missile.target == target.id
        return state.with_units(
            missile.but(target=target.id, destination=None, aim=self.module, chasing=chasing)
        )
