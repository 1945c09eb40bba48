"""A missile's attack in its target's hex: to hit, where, and what follows. `Strike` serves odds and dice."""

from dataclasses import dataclass

from tablecam.rules.dice import Dice, Distribution
from tablecam.rules.missile_bay.checks import Attempt
from tablecam.rules.missile_bay.damage import detonate, hull_damage_distribution, shoot_down
from tablecam.rules.missile_bay.modules import Face
from tablecam.rules.missile_bay.pieces import Missile, Ship
from tablecam.rules.missile_bay.state import Engagement
from tablecam.rules.missile_bay.tables import CHECK_DICE
from tablecam.rules.umpire import Umpire


def face_attacked(state: Engagement, missile: Missile, ship: Ship) -> Face:
    # Seen from the ship, the missile lies back along its own heading.
    to_port_deg = round((missile.heading - ship.heading) % 360 - 180, 6)
    if abs(to_port_deg) <= state.end_arc_deg:
        return "bow"
    if abs(to_port_deg) >= 180 - state.end_arc_deg:
        return "stern"
    return "port" if to_port_deg > 0 else "starboard"


def picked_module(missile: Missile, ship: Ship) -> str | None:
    return missile.aim if missile.pilots and missile.aim in ship.grid.cells else None


def to_hit(missile: Missile, target: Ship | Missile) -> Attempt:
    dice = missile.hit_dice or Dice(0)
    if isinstance(target, Missile):
        return Attempt(dice, target.type.speed, target.piloting)
    # Picking a module takes one passenger's action, so it takes a second to go on piloting.
    pilots = missile.pilots[:-1] if picked_module(missile, target) else missile.pilots
    helm = target.piloting if target.dodging and target.is_manned and target.side != missile.side else None
    return Attempt(dice.plus(pilots[0].piloting if pilots else 0), target.speed, helm)


@dataclass(frozen=True)
class Strike:
    state: Engagement
    missile: Missile
    ship: Ship

    @property
    def face(self) -> Face:
        return face_attacked(self.state, self.missile, self.ship)

    def module_struck(self, roll: int) -> str | None:
        if picked := picked_module(self.missile, self.ship):
            return picked
        lane = next((row.lane for row in self.state.hit_location if row.roll == roll), None)
        return None if lane is None else self.ship.grid.first_in_lane(self.face, lane)

    @property
    def location_chance(self) -> float:
        return min(1.0, sum(chance for roll, chance in CHECK_DICE.distribution if self.module_struck(roll)))

    @property
    def hit_chance(self) -> float:
        return to_hit(self.missile, self.ship).chance * self.location_chance

    @property
    def hull_damage(self) -> Distribution:
        """Misses count as 0."""
        by_roll = ((chance, self._hull_damage(roll)) for roll, chance in CHECK_DICE.distribution)
        return Distribution.mixture(by_roll).or_zero(to_hit(self.missile, self.ship).chance)

    def resolve(self, umpire: Umpire) -> Engagement:
        state, missile, ship = self.state, self.missile, self.ship
        attempt = to_hit(missile, ship)
        outcome = attempt.roll(f"{missile.name} at {ship.name}", umpire)
        if attempt.dodger_piloting is not None and outcome != "failed":
            ship = ship.but(dodging=False)
            state = state.with_units(ship)
        if outcome != "passed":
            return _chase(
                state, missile, f"{'is dodged by' if outcome == 'dodged' else 'misses'} {ship.name}", umpire
            )
        struck = picked_module(missile, ship) or self.module_struck(
            umpire.roll(f"Hit location, {self.face}", CHECK_DICE)
        )
        if struck is None:
            return _chase(state, missile, f"finds no module of {ship.name} in its lane", umpire)
        umpire.say(f"{missile.name} hits {ship.name} in {struck}, from the {self.face}.")
        state = state.without_units(missile.id)
        if missile.type.damage_dice:
            return detonate(state, ship, struck, missile.type.damage_dice, umpire)
        return state.with_units(_board(missile, ship, struck, umpire))

    def _hull_damage(self, roll: int) -> Distribution:
        if (struck := self.module_struck(roll)) is None:
            return Distribution.constant(0)
        finds_a_module = tuple(bool(modules) for modules in self.ship.grid.blast(struck))
        return hull_damage_distribution(self.missile.type.damage_dice, finds_a_module)


def intercept(state: Engagement, missile: Missile, target: Missile, umpire: Umpire) -> Engagement:
    if not to_hit(missile, target).passes(f"{missile.name} at {target.name}", umpire):
        return _chase(state, missile, f"misses {target.name}", umpire)
    umpire.say(f"{missile.name} hits {target.name}.")
    return shoot_down(state.without_units(missile.id), target, umpire)


def _chase(state: Engagement, missile: Missile, what_happened: str, umpire: Umpire) -> Engagement:
    umpire.say(f"{missile.name} {what_happened}, and chases.")
    return state.with_units(missile.but(chasing=True))


def _board(missile: Missile, ship: Ship, module: str, umpire: Umpire) -> Ship:
    picker = missile.pilots[-1] if picked_module(missile, ship) else None
    for person in missile.passengers:
        side = person.side or missile.side
        if side != missile.side:
            umpire.say(f"{person.name} is taken prisoner.")
            continue
        umpire.say(f"{person.name} {'comes aboard' if side == ship.side else 'boards'}.")
        aboard = person.rested().but(
            module=module, side="" if side == ship.side else side, acted=person is picker
        )
        ship = ship.but(crew=(*ship.crew, aboard))
    return ship
