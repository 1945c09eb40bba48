"""The actions that launch missiles, drop mines and send loaded drones."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import firing, guns, ranging
from tablecam.games.deep_space.combat.guns import Order
from tablecam.games.deep_space.combat.volley import MAX_VOLLEY, Battery
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import flight, salvos
from tablecam.games.deep_space.movement.plans import why_adrift
from tablecam.games.deep_space.rulebook import Rule
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import MissileKind
from tablecam.games.deep_space.timing import out_of_turn
from tablecam.rules.action import TargetAction, UnitAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import MAX_UNITS, Name
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted


class Launch(TargetAction[Battle, Craft]):
    weapon: MissileKind
    count: int = Field(1, ge=1, le=MAX_VOLLEY, title="How many")
    use_sensors: bool = Field(True, title="Use sensors on this target")

    def objections_for(self, state: Battle, ship: Craft, target: Craft) -> Iterator[Objection]:
        if self.weapon == "mine":
            yield impossible("A mine is dropped, not launched at a target. Use Drop a mine.")
        yield from _stock_objections(state, ship, self.weapon, self.count)
        yield from out_of_turn(state, ship.side)
        yield from salvos.launch_objections(state, ship, target, self._order)

    def apply_to(self, state: Battle, ship: Craft, target: Craft, umpire: Umpire) -> Battle:
        salvo = salvos.prepare(state, ship, target, self._order)
        noted = ship.noting(
            rockets_fired=ship.this_turn.rockets_fired + (self.count if self.weapon == "rocket" else 0),
            sensor_target=target.id if salvo.takes_sensors else ship.this_turn.sensor_target,
        )
        state = firing.spend(state.with_units(noted), [salvo.stores])
        if salvo.forecast:
            umpire.say(f"{ship.name} launches {salvo.shot.volley.weapons} at {target.name}.")
            umpire.say(f"{salvo.missile.name} flies when the turn ends.")
            state = state.with_units(salvo.missile)
        else:
            firing.record_attack(state, ship, salvo.shot.volley, "launches", umpire)
            state = flight.detonate(state, salvo.missile, salvo.shot.volley, umpire)
        return firing.draw_return_fire(state, ship, target, umpire)

    @property
    def _order(self) -> Order:
        return Order(self.weapon, count=self.count, use_sensors=self.use_sensors)


class DropMine(UnitAction[Battle, Craft]):
    def objections_for(self, state: Battle, ship: Craft) -> Iterator[Objection]:
        yield from _stock_objections(state, ship, "mine", 1)
        yield from out_of_turn(state, ship.side)
        yield from guns.crew_objections(ship)
        yield from ranging.absence_objections(state, ship)
        if not salvos.launch_arcs(ship, ship.weapons[salvos.stocked_rows(state, ship, Order("mine"))[0]]):
            yield Objection("A mine in the hold needs a large launcher.", Rule.LAUNCH)

    def apply_to(self, state: Battle, ship: Craft, umpire: Umpire) -> Battle:
        astern = ship.pose.to_world((-ranging.reach(state, ship) - 1, 0))
        # Dropped under way, it has had its move for this turn aboard the ship.
        mine = salvos.released(state, ship, "mine", 1, astern).noting(moved=ship.this_turn.flown > 0)
        umpire.say(f"{ship.name} drops {mine.name}.")
        stores = Battery(ship, 1, mine.warhead.damage, rows=salvos.stocked_rows(state, ship, Order("mine")))
        return firing.spend(state, [stores]).with_units(mine)


class SendDrone(UnitAction[Battle, Craft]):
    """Hand a loaded drone to the program, to be flown into a target. With no target, take it back."""

    target: Name = ""

    def objections_for(self, state: Battle, drone: Craft) -> Iterator[Objection]:
        if drone.kind != "drone":
            yield impossible(f"{drone.name} is not a drone.")
        yield from out_of_turn(state, drone.side)
        if not self.target:
            return
        yield from guns.attack_objections(state, drone, state.unit(self.target))
        if reason := why_adrift(drone):
            yield Objection(reason, Rule.DRIFT)
        if not flight.payload(state, drone):
            yield Objection(f"{drone.name} carries no missiles.", Rule.DRONES)

    def apply_to(self, state: Battle, drone: Craft, umpire: Umpire) -> Battle:
        if not self.target:
            umpire.say(f"{drone.name} is called back.")
            return state.with_units(drone.but(target=""))
        target = state.unit(self.target)
        umpire.say(f"{drone.name} is sent at {target.name}.")
        has_flown = drone.this_turn.moved or drone.this_turn.start_speed is not None
        return state.with_units(drone.but(target=target.id).noting(moved=has_flown))


def _stock_objections(state: Battle, ship: Craft, kind: str, count: int) -> Iterator[Objection]:
    if (left := guns.unfired(state, ship, kind)) < count:
        yield impossible(f"{ship.name} has {counted(left, tables.MISSILES[kind].title.lower())} left.")
    if len(state.units) >= MAX_UNITS:
        yield impossible(f"A game holds at most {MAX_UNITS} units. Remove some first.")
