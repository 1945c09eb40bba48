"""How the computer flies and launches, and what it has people do aboard: board, fight and repair."""

import math
from collections.abc import Iterator, Sequence
from random import Random

from tablecam.games.missile_bay import movement
from tablecam.games.missile_bay.checks import free_hands
from tablecam.games.missile_bay.combat import flight
from tablecam.games.missile_bay.combat.defence import Counter, Dodge, best_spot_to_steer
from tablecam.games.missile_bay.combat.launching import AnswerScan, Launch, Steer, best_bay, can_launch
from tablecam.games.missile_bay.combat.strikes import prospect
from tablecam.games.missile_bay.crew import Fight, Repair, Walk, fight_check
from tablecam.games.missile_bay.movement import Move, SetSpeed
from tablecam.games.missile_bay.pieces import Character, Missile, Piece, Ship
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import PHASES, MissileKind
from tablecam.geometry.plane import Pose, advance
from tablecam.rules.hexes.tactics import HexTactics
from tablecam.rules.tactics import Plan

_KINDS: tuple[MissileKind, ...] = ("warhead", "seeker", "heavy", "boarding")
_CRUISING_SPEED = 8
"""Too fast for a heavy missile and for most warheads' rolls, yet slow enough to follow on a table."""
_STAND_OFF_HEXES = 6
"""Near enough for its missiles to arrive within half a round, with time to answer the enemy's."""
_CAPTURE_WORTH = 2
"""In ships, as the enemy loses one and its own side gains it."""
_CRASH_COST = 100
"""In hexes out of position."""
_BOARDING_MARGIN = 1.3
"""Boarders must be this much stronger than the crew, as they are missed at home meanwhile."""


class BayTactics(HexTactics[Engagement, Piece]):
    def duty(self, state: Engagement, side: str) -> Plan | None:
        return next(duties(state, side), None) if state.is_under_way else None

    def is_in_action(self, state: Engagement, unit: Piece) -> bool:
        return isinstance(unit, Ship) and super().is_in_action(state, unit)

    def moves(self, state: Engagement, unit: Piece, random: Random) -> Iterator[Plan]:
        """Drifting, or going straight along any row of hexes."""
        if not isinstance(unit, Ship) or not (steps := movement.hexes_left(state, unit)):
            return
        start, drift_end = state.centre(unit.position), movement.drift_path(state, unit)[-1]
        ends = {state.centre(advance(start, heading, steps)): heading for heading in range(0, 360, 60)}
        chased = next((f"{unit.name} runs from {missile.name}." for missile in _aimed_at(state, unit)), "")
        for end in self.free_spots(state, unit, ends):
            move = Move(unit=unit.id, to=end, heading=ends[end])
            if all(body.kind != "star" for body in movement.bodies_on_the_way(state, unit, move.path(state))):
                reason = f"{unit.name} can drift on as it is." if end == drift_end else chased
                yield Plan(() if end == drift_end else (move,), Pose(end, ends[end]), reason=reason)

    def move_worth(self, state: Engagement, unit: Piece, move: Plan) -> float:
        end, goal = (move.end or unit.pose).at, self.goal(state, unit)
        crashes = movement.bodies_on_the_way(state, unit, Move(unit=unit.id, to=end).path(state))
        out_of_position = abs(math.dist(end, goal) - _STAND_OFF_HEXES) if goal else 0
        # A hex of lead over a missile counts double, as it may put off a hit until a defence is ready.
        leads = [math.dist(end, missile.position) for missile in _aimed_at(state, unit)]
        # It lets a ship drift where that is nearly as good, which saves the players a step.
        steering = 0 if leads else len(move.actions)
        return 2 * min(leads, default=0) - out_of_position - _CRASH_COST * len(crashes) - steering

    def attacks(self, state: Engagement, unit: Piece) -> Iterator[Plan]:
        if not isinstance(unit, Ship) or not can_launch(unit):
            return
        for target in state.every(Ship):
            if target.side in ("", unit.side, *state.conceded) or target.is_wreck or target.map != unit.map:
                continue
            for kind in _KINDS if target.is_manned else ("boarding",):
                launch = Launch(unit=unit.id, kind=kind, target=target.id, bay=best_bay(unit))
                launch = launch.with_usual_passengers(unit)
                if kind != "boarding" or (launch.passengers and target.tracks_crew):
                    damage = prospect(state, launch.missile(state, unit), target).mean_damage
                    yield Plan((launch,), target=target.id, worth=launch.check(state, unit).chance * damage)

    def attack_worth(self, state: Engagement, unit: Piece, attack: Plan) -> float:
        """The share of the target that it finishes off, beyond what is on its way already."""
        (launch,), target = attack.actions, state.the(Ship, attack.target)
        assert isinstance(launch, Launch)
        ship = state.the(Ship, unit.id)
        if ship.gun_energy == 1 and "cannon" not in ship.used and _boarding_missiles(state, ship.side):
            return 0  # It is kept for the cannon.
        missile = launch.missile(state, ship)
        on_the_way = [other for other in _aimed_at(state, target) if other.side == ship.side]
        chance, damage = _outlook(state, missile, target)
        party = boarders(target, ship.side, on_the_way)
        if would_take(party, target):
            return 0
        if missile.passengers:
            left_behind = ship.without_people(*launch.passengers)
            threats = (m for m in _aimed_at(state, ship) if m.side != ship.side and m.passengers)
            is_safe = len(left_behind.own_crew) > 1 and not ship.is_boarded and not any(threats)
            is_enough = would_take([*party, *missile.passengers], target)
            return _CAPTURE_WORTH * chance if is_safe and is_enough else 0
        if target.hull_limit is None:
            return chance * damage / (damage + target.hull_damage + 1)
        needed = target.hull_left - sum(math.prod(_outlook(state, other, target)) for other in on_the_way)
        return chance * min(1, damage / needed) * len(target.all_bays) if needed > 0 else 0

    def orders(self, state: Engagement, unit: Piece) -> Iterator[Plan]:
        """Their worths only put them in order, for a crew that has too few hands for all."""
        ship = state.the(Ship, unit.id)
        if ship.speed < _CRUISING_SPEED and ship.next_speed is None:
            faster = SetSpeed(unit=ship.id, speed=ship.speed + 1)
            yield Plan((faster,), worth=1, reason="A faster ship is harder to hit.")
        yield from repairs(ship)
        for missile in _boarding_missiles(state, ship.side):
            cannon = Counter(unit=ship.id, target=missile.id, using="cannon")
            yield Plan((cannon,), worth=6, reason=f"{missile.name} carries boarders.")
        yield from _turns_to_meet(state, ship)
        for missile in _aimed_at(state, ship):
            if missile.side != ship.side and not missile.held and not missile.steered_to:
                yield from _defences(state, ship, missile)


def _aimed_at(state: Engagement, target: Piece) -> list[Missile]:
    return [missile for missile in state.every(Missile) if missile.target == target.id and missile.hit_dice]


def _boarding_missiles(state: Engagement, side: str) -> list[Missile]:
    """Those of other sides."""
    return [m for m in state.every(Missile) if m.kind == "boarding" and m.side != side and m.pilots]


def _turns_to_meet(state: Engagement, ship: Ship) -> Iterator[Plan]:
    """Once it has moved, it shows its narrowest face to the missiles that are about to strike."""
    near = (m for m in _aimed_at(state, ship) if flight.phases_to(state, m, ship.position) == 1)
    arriving = [flight.facing_on_arrival(state, m, ship.position) for m in near if m.side != ship.side]
    if not arriving or movement.hexes_left(state, ship):
        return

    def risk(heading: float) -> float:
        return round(sum(prospect(state, missile, ship.but(heading=heading)).hit for missile in arriving), 2)

    if (best := min(ship.heading, *range(0, 360, 60), key=risk)) != ship.heading:
        turn = Move(unit=ship.id, to=ship.position, heading=best)
        yield Plan((turn,), Pose(ship.position, best), worth=1, reason="That face is the hardest to hit.")


def _outlook(state: Engagement, missile: Missile, target: Ship) -> tuple[float, float]:
    """The chance that it arrives and hits within a round of chasing, and its hull damage if it does."""
    if flight.phases_to(state, missile, target.position) > 1:
        target = target.but(speed=(target.next_speed or target.speed) + 1)  # It has time to speed up.
    attack = prospect(state, missile, target)
    arrives = math.prod(chance for _, chance in flight.chances_to_get_past(state, missile))
    return arrives * (1 - (1 - attack.hit) ** PHASES), attack.mean_damage / attack.hit if attack.hit else 0


def _defences(state: Engagement, ship: Ship, missile: Missile) -> Iterator[Plan]:
    """Each works once a round, so all but a chance to crash the missile wait until it is about to strike."""
    spot = best_spot_to_steer(state, ship, missile)
    jam = Counter(unit=ship.id, target=missile.id, using="ecm", steer_to=spot)
    if bodies := flight.hazards(state, missile, missile.position, spot):
        yield Plan((jam,), worth=5, reason=f"It can steer {missile.name} into {bodies[0].name}.")
    if flight.phases_to(state, missile, ship.position) > 1:
        return
    chance, damage = _outlook(state, missile, ship)
    if not chance:
        return
    reason = f"{missile.name} is about to hit {ship.name}."
    if ship.hull_limit and damage >= ship.hull_left:  # Otherwise the gun energy does more as a launch.
        yield Plan((jam.but(using="cannon", steer_to=None),), worth=4, reason=reason)
    yield Plan((jam,), worth=3, reason=reason)
    yield Plan((jam.but(using="tractor", steer_to=None),), worth=2, reason=reason)
    yield Plan((Dodge(unit=ship.id),), worth=1, reason=reason)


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
