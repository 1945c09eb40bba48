"""What the computer has people do: board, fight and repair."""

import math
from collections.abc import Iterator, Sequence

from tablecam.games.missile_bay.checks import free_hands
from tablecam.games.missile_bay.combat.launching import Steer
from tablecam.games.missile_bay.crew import Fight, Repair, Walk, fight_check
from tablecam.games.missile_bay.pieces import Character, Missile, Ship
from tablecam.games.missile_bay.scans import AnswerScan
from tablecam.games.missile_bay.state import Engagement
from tablecam.rules.tactics import Plan

_BOARDING_MARGIN = 1.3
"""Boarders must be this much stronger than the crew, as they are missed at home meanwhile."""


def duties(state: Engagement, side: str) -> Iterator[Plan]:
    """These concern the side's people wherever they are, on an enemy's ship or in a missile."""
    for ship in state.every(Ship):
        if ship.is_boarded:
            yield from _fights(ship, side)
    for missile in state.every(Missile):
        if missile.question and (answer := AnswerScan(unit=missile.id, yes=False)).acting_side(state) == side:
            yield Plan((answer,), reason="The computer cannot read a question, and always says no.")
        if missile.side == side and missile.kind == "boarding" and missile.pilots and not missile.target:
            havens = (ship for ship in state.manned_ships(side) if ship.at and ship.map == missile.map)
            if home := min(havens, key=lambda s: math.dist(s.position, missile.position), default=None):
                yield Plan((Steer(unit=missile.id, target=home.id),), reason="Its target is gone.")


def boarders(ship: Ship, side: str, missiles: Sequence[Missile]) -> list[Character]:
    """A side's people who are aboard an enemy ship, or in these missiles."""
    aboard = (person for person in ship.crew if person.is_fit and person.side == side)
    return [*aboard, *(person for missile in missiles for person in missile.pilots)]


def would_take(party: Sequence[Character], ship: Ship) -> bool:
    crew = [person for person in ship.own_crew.values() if person.is_fit]
    return ship.tracks_crew and _strength(party) > _BOARDING_MARGIN * _strength(crew)


def repairs(ship: Ship) -> Iterator[Plan]:
    """Of the broken modules, only a bay stops working."""
    for bay in ship.all_bays:
        if bay in ship.broken:
            repair, reason = Repair(unit=ship.id, module=bay), f"{ship.name}'s bay at {bay} is broken."
            yield Plan((repair,), worth=2, reason=reason)
            for place in free_hands(ship):
                yield Plan((Walk(unit=ship.id, who=place, module=bay), repair), worth=1, reason=reason)


def _strength(people: Sequence[Character]) -> float:
    """Lanchester's square law: how hard they hit, times how long they last."""
    return sum(fight_check(p).chance for p in people) * sum(p.hit_points_left for p in people)


def _fights(ship: Ship, side: str) -> Iterator[Plan]:
    """Everyone goes for the foe who does the most harm for the hit points left."""
    foes = ship.foes_of(side)
    ranked = sorted(foes, key=lambda at: foes[at].hit_points_left / fight_check(foes[at]).chance)
    for place, person in enumerate(ship.crew):
        for foe in ranked if person.can_act and ship.side_of(person) == side else []:
            module, reason = ship.module_of(foes[foe]), f"{person.name} fights for {ship.name}."
            if module == ship.module_of(person):
                yield Plan((Fight(unit=ship.id, who=place, foe=foe),), reason=reason)
            elif not person.moved:
                yield Plan((Walk(unit=ship.id, who=place, module=module),), reason=reason)
