"""Cannons, tractors, ECM and dodging: what a ship can do about a missile."""

from collections.abc import Iterator

from tablecam.games.missile_bay import checks
from tablecam.games.missile_bay.checks import Attempt
from tablecam.games.missile_bay.combat.strikes import shoot_down
from tablecam.games.missile_bay.pieces import Body, Missile, Ship
from tablecam.games.missile_bay.state import Engagement, ShipAction
from tablecam.games.missile_bay.tables import CHECK_DICE, DEFENCES, DODGE_CANNON_DIFFICULTY, Countermeasure
from tablecam.games.missile_bay.turns import TURNS
from tablecam.geometry.plane import Point, advance, bearing_deg
from tablecam.rules.legality import Objection
from tablecam.rules.state import Name, Position
from tablecam.rules.umpire import Umpire

RULE = "Defence"


def best_spot_to_steer(state: Engagement, ship: Ship, missile: Missile) -> Point:
    """Into a star if one is in reach, else into an asteroid or a planet, else straight away from the ship."""
    reach = missile.type.hexes_a_phase
    bodies = (body for body in state.every(Body) if body.is_in_the_way)
    crashes = [body for body in bodies if 0 < state.distance(missile.position, body.position) <= reach]
    if crashes:
        return min(crashes, key=lambda body: body.kind != "star").position
    is_alongside = state.in_one_hex(ship.position, missile.position)
    away_deg = missile.heading + 180 if is_alongside else bearing_deg(ship.position, missile.position)
    return state.centre(advance(missile.position, away_deg, reach))


class Counter(ShipAction):
    """Turn the cannon, the tractor or the ECM on a missile."""

    target: Name
    using: Countermeasure
    steer_to: Position | None = None

    def attempt(self, ship: Ship, missile: Missile) -> Attempt:
        defence = DEFENCES[self.using]
        piloting = missile.piloting if missile.side != ship.side else None
        to_dodge = DODGE_CANNON_DIFFICULTY if self.using == "cannon" else None
        return Attempt(CHECK_DICE.plus(getattr(ship, defence.skill)), defence.difficulty, piloting, to_dodge)

    def hindrances(self, state: Engagement, ship: Ship, missile: Missile) -> Iterator[Objection]:
        """The objections that hold whether or not the game is under way."""
        defence = DEFENCES[self.using]
        if self.using == "cannon" and missile.kind == "beacon":
            yield Objection("A beacon is as good as indestructible.", RULE)
        if self.using in ship.used:
            yield Objection(f"{ship.name} has used its {defence.name} this round.", RULE)
        yield from state.range_limit(ship, missile, defence.range, RULE).objections()
        yield from checks.crew_objections(ship, defence.gun_energy)

    def objections_for(self, state: Engagement, ship: Ship) -> Iterator[Objection]:
        yield from TURNS.out_of_turn(state, "")
        yield from self.hindrances(state, ship, state.the(Missile, self.target))

    def apply_to(self, state: Engagement, ship: Ship, umpire: Umpire) -> Engagement:
        missile, defence = state.the(Missile, self.target), DEFENCES[self.using]
        attempt = self.attempt(ship, missile)
        if self.using == "cannon":
            chance = 0 if missile.kind == "beacon" else attempt.chance
            umpire.record_attack(ship, missile, "its cannon", chance)
        outcome = attempt.roll(f"{defence.skill.capitalize()}, {defence.name}", umpire)
        energy = max(0, ship.gun_energy - defence.gun_energy)
        ship = checks.with_action_spent(ship).but(gun_energy=energy, used=(*ship.used, self.using))
        state = state.with_units(ship)
        success = {"cannon": "hits", "tractor": "holds", "ecm": "turns away"}[self.using]
        verb = {"failed": "misses", "dodged": "is dodged by", "passed": success}[outcome]
        umpire.say(f"{ship.name}'s {defence.name} {verb} {missile.name}.")
        if outcome != "passed":
            return state
        if self.using == "cannon":
            return shoot_down(state, missile, umpire)
        if self.using == "tractor":
            return state.with_units(missile.but(held=True))
        spot = state.centre(self.steer_to or best_spot_to_steer(state, ship, missile))
        return state.with_units(missile.but(steered_to=spot))


class Dodge(ShipAction):
    """The helm stands by to dodge the next missile whose to-hit roll succeeds."""

    def objections_for(self, state: Engagement, ship: Ship) -> Iterator[Objection]:
        yield from TURNS.out_of_turn(state, ship.side)
        if ship.dodging:
            yield Objection(f"{ship.name} is ready to dodge already.", RULE)
        elif "dodge" in ship.used:
            yield Objection(f"{ship.name} has dodged this round.", RULE)
        yield from checks.crew_objections(ship)

    def apply_to(self, state: Engagement, ship: Ship, umpire: Umpire) -> Engagement:
        umpire.say(f"{ship.name} stands by to dodge.")
        return state.with_units(checks.with_action_spent(ship).but(dodging=True, used=(*ship.used, "dodge")))
