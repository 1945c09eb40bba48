"""The actions that launch missiles, drop mines and send loaded drones."""

from pydantic import Field

from tablecam.errors import InputError
from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import firing, guns, ranging
from tablecam.games.deep_space.combat.guns import Order
from tablecam.games.deep_space.combat.volley import MAX_VOLLEY, Battery
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import flight, salvos
from tablecam.games.deep_space.movement.plans import why_adrift
from tablecam.games.deep_space.result import with_result
from tablecam.games.deep_space.rulebook import Rule, enforce
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import MissileKind
from tablecam.games.deep_space.timing import out_of_turn
from tablecam.rules.action import Action
from tablecam.rules.state import MAX_UNITS, Name
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.wording import counted


class Launch(Action[Battle]):
    unit: Name
    target: Name
    weapon: MissileKind
    count: int = Field(1, ge=1, le=MAX_VOLLEY, title="How many")
    use_sensors: bool = Field(True, title="Use sensors on this target")

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship, target = state.unit(self.unit), state.unit(self.target)
        if self.weapon == "mine":
            raise InputError("A mine is dropped, not launched at a target. Use Drop a mine.")
        _need_stock(state, ship, self.weapon, self.count)
        enforce(umpire, *out_of_turn(state, ship))
        order = Order(self.weapon, count=self.count, use_sensors=self.use_sensors)
        salvo = salvos.prepare(state, ship, target, order, ranging.measure(state, ship, target))
        firing.check(state, salvo.shot, umpire)
        umpire.say(
            f"{ship.name} launches {counted(self.count, salvo.shot.volley.title.lower())} at {target.name}."
        )
        state = firing.spend(state, [salvo.stores])
        state = state.with_units(
            state.unit(ship.id).noting(
                rockets_fired=ship.this_turn.rockets_fired + (self.count if self.weapon == "rocket" else 0),
                sensor_target=target.id if salvo.takes_sensors else ship.this_turn.sensor_target,
            )
        )
        if salvo.forecast:
            umpire.say(f"{salvo.missile.name} flies when the turn ends.")
            state = state.with_units(salvo.missile)
        else:
            state = flight.detonate(state, salvo.missile, salvo.shot.volley, umpire)
        return with_result(firing.draw_return_fire(state, ship, umpire), umpire)


class DropMine(Action[Battle]):
    unit: Name

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        ship = state.unit(self.unit)
        _need_stock(state, ship, "mine", 1)
        enforce(umpire, *out_of_turn(state, ship), *guns.unfit_to_fire(ship))
        umpire.require(state.is_in_space(ship), f"{ship.name} is not out in space.", Rule.MINES)
        stocked = salvos.stocked_rows(state, ship, Order("mine"))
        droppable = [row for row in stocked if salvos.launch_arcs(ship, ship.weapons[row])]
        umpire.require(droppable, "A mine in the hold needs a large launcher.", Rule.LAUNCH)
        astern = ship.pose.to_world((-ranging.reach(state, ship) - 1, 0))
        # Dropped under way, it has had its move for this turn aboard the ship.
        mine = salvos.released(state, ship, "mine", 1, astern).noting(moved=ship.this_turn.flown > 0)
        umpire.say(f"{ship.name} drops {mine.name}.")
        stores = Battery(ship, 1, mine.warhead.damage, rows=tuple(droppable or stocked))
        return firing.spend(state, [stores]).with_units(mine)


class SendDrone(Action[Battle]):
    """Hand a loaded drone to the program, to be flown into a target. With no target, take it back."""

    unit: Name
    target: Name = ""

    def resolve(self, state: Battle, umpire: Umpire) -> Battle:
        drone = state.unit(self.unit)
        if drone.kind != "drone":
            raise RefusedError(f"{drone.name} is not a drone.")
        enforce(umpire, *out_of_turn(state, drone))
        if not self.target:
            umpire.say(f"{drone.name} is called back.")
            return state.with_units(drone.but(target=""))
        target = state.unit(self.target)
        enforce(umpire, *guns.obstacles_to(state, drone, target))
        umpire.require(not why_adrift(drone), why_adrift(drone), Rule.DRIFT)
        umpire.require(flight.payload(state, drone), f"{drone.name} carries no missiles.", Rule.DRONES)
        umpire.say(f"{drone.name} is sent at {target.name}.")
        has_flown = drone.this_turn.moved or drone.this_turn.start_speed is not None
        return state.with_units(drone.but(target=target.id).noting(moved=has_flown))


def _need_stock(state: Battle, ship: Craft, kind: str, count: int) -> None:
    if (left := guns.unfired(state, ship, kind)) < count:
        raise RefusedError(f"{ship.name} has {counted(left, tables.MISSILES[kind].title.lower())} left.")
    if len(state.units) >= MAX_UNITS:
        raise RefusedError(f"A game holds at most {MAX_UNITS} units. Remove some first.")
