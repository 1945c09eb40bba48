"""A missile's move and its attack, and the attack of a loaded drone."""

from dataclasses import replace

from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import accuracy, damage, firing, guns
from tablecam.games.deep_space.combat.accuracy import Sighting
from tablecam.games.deep_space.combat.volley import MAX_VOLLEY, Battery, Volley
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import fuses, guidance
from tablecam.games.deep_space.missiles.guidance import Forecast, Run
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import Rule
from tablecam.rules.dice import Bonus
from tablecam.rules.umpire import Umpire

_NEAR_MISS = 2
"""A detector goes off at silhouette - 1, which is two below the least total that hits."""


def waiting_to_fly(state: Battle, side: str) -> list[Craft]:
    due = (craft for craft in state.units_of(side) if craft.is_flown_by_program and not craft.this_turn.moved)
    return [craft for craft in due if state.is_in_space(craft) and not state.tug_of(craft)]


def has_missiles_to_fly(state: Battle, side: str) -> bool:
    """A mine at rest has nowhere to go."""
    return any(missile.speed or missile.target for missile in waiting_to_fly(state, side))


def fly_all(state: Battle, side: str, umpire: Umpire) -> Battle:
    for waiting in waiting_to_fly(state, side):
        # An earlier blast may have caught it.
        if (missile := state.find(waiting.id)) and not missile.is_wrecked:
            state = fly(state, guidance.next_run(state, missile, state.target_of(missile)), umpire)
    return state


def fly(state: Battle, run: Run, umpire: Umpire) -> Battle:
    """Make one move: past any passer-by, and then perhaps into the target."""
    missile, target = run.missile.noting(moved=True), state.target_of(run.missile)
    state = state.with_units(missile)
    if missile.is_missile:
        state = _pass_by(state, missile, run, umpire)
    else:
        state = fuses.run_past_fuses(state, missile.id, [missile.position, run.end], umpire)
    if not (flying := state.find(missile.id)) or flying.is_wrecked:
        return state
    if run.arrives and target:
        return _attack(state, flying, run, target.id, umpire)
    if guidance.is_spent(run, target):
        umpire.say(f"{missile.name} {'is out of fuel' if target else 'has no target left'}, and is lost.")
        return state.without_units(missile.id)
    flying = flying.but(at=run.end)
    if flying.speed:
        umpire.record_move(flying, (missile.position, run.end), f"flies {flying.speed:.0f} in")
    is_armed = flying.is_missile and fuses.is_clear_of_launcher(state, flying)
    return state.with_units(flying.but(launcher="") if is_armed else flying)


def salvo_volley(state: Battle, missile: Craft, target: Craft, sighting: Sighting) -> Volley:
    """A salvo attacks as combined fire does. Each rocket is one point worse than the one before."""
    warhead, count = missile.warhead, state.strength(missile)
    if warhead.fuse_range and fuses.is_clear_of_launcher(state, missile):
        sighting = sighting.plus(Bonus("A near miss sets it off", _NEAR_MISS, Rule.FUSE))
    batteries = [Battery(missile, count, warhead.damage)]
    if missile.kind == "rocket":
        batteries = [Battery(missile, 1, warhead.damage, -earlier) for earlier in range(count)]
    return Volley(warhead.title, target, warhead.accuracy, tuple(batteries), sighting)


def final_run(state: Battle, run: Run, target: Craft) -> Volley:
    """The attack that a run makes, seen from the missile as it begins that run."""
    missile = run.missile
    bonuses = [accuracy.movement(state, missile, target)]
    bonuses += accuracy.jamming(state, target, against_missile=True)
    if missile.aim:
        bonuses.append(Bonus("From the launch: sensors, crew, earlier rockets", missile.aim, Rule.LAUNCH))
    return salvo_volley(state, missile.but(at=run.end), target, Sighting(tuple(bonuses)))


def foreseen_attack(state: Battle, forecast: Forecast, target: Craft) -> Volley:
    """The attack at the end of a forecast; or, if it never arrives, as if it did so now."""
    if forecast.arrives and forecast.target:
        return final_run(state, forecast.runs[-1], forecast.target)
    return final_run(state, replace(forecast.runs[0], end=target.position), target)


def passers_foreseen(state: Battle, forecast: Forecast) -> list[Craft]:
    """Those who may set it off on its next move."""
    run = forecast.runs[0]
    passers = (craft for _, _, craft in fuses.passers_by(state, run.missile, run.end))
    return [craft for craft in passers if craft.id != run.missile.target]


def friends_endangered(state: Battle, forecast: Forecast) -> list[str]:
    near = passers_foreseen(state, forecast)
    if forecast.arrived and fuses.will_blast(state, forecast.arrived):
        near += fuses.caught_in_blast(state, forecast.arrived)
    side = forecast.runs[0].missile.side
    return list(dict.fromkeys(craft.name for craft in near if craft.side == side and craft.is_afloat))


def detonate(state: Battle, missile: Craft, volley: Volley, umpire: Umpire) -> Battle:
    """Roll a salvo's attack, with the missile where it goes off. Hit or miss, it is gone."""
    state, hits, earned = firing.roll_volley(state.without_units(missile.id), volley, umpire)
    return fuses.blast(state, missile, earned, volley.target, umpire) if hits else state


def payload(state: Battle, drone: Craft) -> dict[str, int]:
    """How many of each missile a drone carries."""
    carried = {kind: guns.unfired(state, drone, kind) for kind in tables.MISSILES}
    return {kind: min(count, MAX_VOLLEY) for kind, count in carried.items() if count}


def _pass_by(state: Battle, missile: Craft, run: Run, umpire: Umpire) -> Battle:
    target = state.target_of(missile) if run.arrives else None
    for place, gap, passer in fuses.passers_by(state, missile, run.end):
        if target and passer.id == target.id:
            continue
        passing = state.unit(missile.id).but(at=place, launcher="")
        state = fuses.try_fuse(state, passing, passer, gap, umpire)
        if not (quiet := state.find(missile.id)):
            break
        state = state.with_units(quiet.but(at=missile.at))
    return state


def _attack(state: Battle, missile: Craft, run: Run, target_id: str, umpire: Umpire) -> Battle:
    state = _defend(state.but(has_attacked=True), state.unit(target_id), missile, umpire)
    survivor, target = state.find(missile.id), state.find(target_id)
    if not survivor or survivor.is_wrecked or not target:
        return state
    if survivor.is_missile:
        return _go_off(state, replace(run, missile=survivor), target, umpire)
    umpire.say(f"{survivor.name} reaches {target.name} and fires everything that it carries.")
    warheads = payload(state, survivor)
    state = damage.destroy(state, survivor.but(at=run.end), umpire)
    for kind, count in warheads.items():
        name = state.free_name(f"{survivor.name[:40]}'s load")
        salvo = survivor.but(id=name, name=name, kind=kind, count=count, ships_lost=0, length=0, width=0)
        if (target := state.find(target_id)) and not target.destroyed:
            state = _go_off(state, replace(run, missile=salvo), target, umpire)
    return state


def _go_off(state: Battle, run: Run, target: Craft, umpire: Umpire) -> Battle:
    arrived = run.missile.but(at=run.end, altitude=target.altitude)
    if arrived.kind == "mine":  # It has no accuracy: contact is as near as a detector can come.
        return fuses.go_off_beside(state, arrived, target, umpire)
    volley = final_run(state, run, target)
    firing.record_attack(state, run.missile, volley, "strikes", umpire)
    return detonate(state, arrived, volley, umpire)


def _defend(state: Battle, ship: Craft, missile: Craft, umpire: Umpire) -> Battle:
    """The target's unfired chainguns, by its standing order. It comes to them, so range is no bar."""
    if not ship.shoots_missiles or any(guns.crew_objections(ship)):
        return state
    order = guns.Order("chaingun")
    if batteries := guns.bearing_batteries(state, ship, missile, order):
        state = firing.fire(state, guns.volley_of(state, ship, missile, order, batteries), umpire)
    return state
