"""Each weapon's odds against one target, with their evidence and the button that fires."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import shapely

from tablecam.errors import InputError, suggestion
from tablecam.geometry.hulls import EPSILON
from tablecam.model import fold
from tablecam.rules import shapes
from tablecam.rules.deep_space import tables
from tablecam.rules.deep_space.combat import accuracy, damage, firing, guns, ranging
from tablecam.rules.deep_space.combat.guns import Order, Shot
from tablecam.rules.deep_space.combat.volley import COMPONENT_SILHOUETTE, JOINS_ON, POOLS_ON, Volley
from tablecam.rules.deep_space.craft import Craft
from tablecam.rules.deep_space.missiles import flight, fuses, guidance, launching, salvos
from tablecam.rules.deep_space.page import overlays
from tablecam.rules.deep_space.rulebook import Breach, Rule
from tablecam.rules.deep_space.state import Battle
from tablecam.rules.deep_space.timing import out_of_turn
from tablecam.rules.forms import Input, choice, inputs_for, number
from tablecam.rules.shapes import Shape
from tablecam.rules.umpire import roll_instruction
from tablecam.rules.verdicts import Chance, Histogram, Measurement, Modifier, Odds, OddsQuery
from tablecam.rules.views import Offer, Stat

_A_MISSILE_IS_WORTH = 0.5
"""Against a gun's shot of the same odds: it is used up, and its target may dodge it or shoot it down."""


def shots(state: Battle, attacker: Craft, target: Craft) -> list[Odds]:
    if attacker.is_missile:
        return (
            [_in_flight(state, attacker, target)]
            if attacker.target == target.id and attacker.kind != "mine"
            else []
        )
    measurement = ranging.measure(state, attacker, target)
    volleys = {
        kind: _guns(state, attacker, target, Order(kind), measurement) for kind in guns.gun_kinds(attacker)
    }
    launches = [
        _missiles(state, attacker, target, Order(kind, count=None if kind == "rocket" else 1), measurement)
        for kind in salvos.missile_kinds(attacker)
        if guns.unfired(state, attacker, kind)
    ]
    listed = [*volleys.values(), *launches]
    if kinds := [kind for kind, odds in volleys.items() if odds.verdict.allows]:
        listed += _at_a_component(state, attacker, target, kinds, measurement)
        listed += _with_squadron(state, attacker, target, measurement)
    return sorted(listed, key=lambda odds: (not odds.verdict.allows, -odds.worth))


def best_of(state: Battle, pairs: Sequence[tuple[Craft, Craft]]) -> tuple[Odds, Craft, Craft] | None:
    """The best volley of guns between any attacker and its target. Sight is dear, so it is tested last."""
    ranked = [(shot, *pair) for pair in pairs if (shot := _best_if_in_sight(state, *pair))]
    for shot, attacker, target in sorted(ranked, key=lambda entry: -entry[0].volley.breach_chance):
        if not any(guns.blocked(ranging.measure(state, attacker, target))):
            return _odds(shot), attacker, target
    return None


def _best_if_in_sight(state: Battle, attacker: Craft, target: Craft) -> Shot | None:
    if attacker.side != state.turn.side:  # Its guns will be ready again on its own turn.
        attacker = attacker.but(weapons=tuple(weapon.but(used=0) for weapon in attacker.weapons))
    measured = ranging.measure_range(state, attacker, target)
    kinds = (
        k
        for k in guns.gun_kinds(attacker)
        if measured.range - measured.error <= tables.GUNS[k].range + EPSILON
    )
    aimed = (guns.aim(state, attacker, target, Order(kind), measured) for kind in kinds)
    return max(
        (shot for shot in aimed if shot.verdict.allows),
        key=lambda shot: shot.volley.breach_chance,
        default=None,
    )


def answer(state: Battle, attacker: Craft, target: Craft, query: OddsQuery) -> Odds:
    kind = _known(query.weapon, [*tables.GUNS, *tables.MISSILES], "weapon")
    mount = _known(query.mount, ["turret", "fixed", "hold"], "mount") if query.mount else None
    if kind == "mine":
        raise InputError("A mine is not aimed, so it has no odds. It goes off when a ship passes by.")
    if attacker.kind == kind:
        return _in_flight(state, attacker, target)
    measurement = ranging.measure(state, attacker, target)
    if not any(weapon.kind == kind and mount in (None, weapon.mount) for weapon in attacker.weapons):
        lacking = Breach(f"{attacker.name} carries no {kind}{f' ({mount})' if mount else ''}.", Rule.BUILDING)
        return Odds(kind, lacking.verdict, facts={"range": measurement.range, "hit": 0.0, "breach": 0.0})
    order = Order(kind, mount, query.count, query.component)
    if kind in tables.GUNS:
        return _odds(guns.aim(state, attacker, target, order, measurement))
    return _odds(salvos.prepare(state, attacker, target, order, measurement).shot)


def _known(word: str, known: Sequence[str], what: str) -> str:
    if found := next((choice for choice in known if fold(choice) == fold(word)), None):
        return found
    raise InputError(f"There is no {what} called {word!r:.40}. {suggestion(word, known)}")


def _guns(state: Battle, attacker: Craft, target: Craft, order: Order, measurement: Measurement) -> Odds:
    shot = guns.aim(state, attacker, target, order, measurement)
    shot = replace(
        shot, breaches=(*shot.breaches, *firing.not_its_moment(state, attacker, target, order.weapon))
    )
    action = firing.Fire.parse(
        {"unit": attacker.id, "target": target.id, "weapon": order.weapon, "count": shot.volley.count}
    )
    inputs = _choices(attacker, target, shot.volley.count)
    fire = Offer("Fire", action, inputs, rank="main", rolls_dice=True, asks_first=False)
    if order.at_component:
        parts = damage.components_of(target)
        aimed = action.but(component=next(iter(parts)))
        fire = replace(
            fire,
            label="Aim",
            action=aimed,
            inputs=(choice("component", "Component", parts), *inputs),
            asks_first=True,
        )
    return replace(_odds(shot), fire=fire, shapes=tuple(_gun_evidence(state, attacker, shot)))


def _at_a_component(
    state: Battle, attacker: Craft, target: Craft, kinds: list[str], measurement: Measurement
) -> list[Odds]:
    """One such shot is enough to list: that of the guns best for it."""
    if not damage.components_of(target):
        return []
    aimed = (_guns(state, attacker, target, Order(kind, at_component=True), measurement) for kind in kinds)
    best = max(aimed, key=lambda odds: odds.worth, default=None)
    return [replace(best, worth=0)] if best and best.worth else []


def _with_squadron(state: Battle, leader: Craft, target: Craft, measurement: Measurement) -> Iterator[Odds]:
    for kind, volley in guns.joint_volleys(state, leader, target).items():
        breaches = tuple(firing.not_its_moment(state, leader, target, kind))
        odds = _odds(Shot(volley, measurement, tables.GUNS[kind].range, breaches))
        action = firing.Fire.parse(
            {"unit": leader.id, "target": target.id, "weapon": kind, "with_squadron": True}
        )
        lines = (shapes.line([b.shooter.position, target.position], "info") for b in volley.batteries)
        yield replace(odds, fire=Offer("Fire", action, rolls_dice=True), shapes=tuple(lines))


def _missiles(state: Battle, ship: Craft, target: Craft, order: Order, measurement: Measurement) -> Odds:
    salvo = salvos.prepare(state, ship, target, order, measurement)
    shot = replace(salvo.shot, breaches=(*salvo.shot.breaches, *out_of_turn(state, ship)))
    action = launching.Launch.parse(
        {"unit": ship.id, "target": target.id, "weapon": order.weapon, "count": shot.volley.count}
    )
    inputs = _choices(ship, target, guns.unfired(state, ship, order.weapon))
    launch = Offer("Launch", action, inputs, rank="main", rolls_dice=state.microscale, asks_first=False)
    odds = replace(_odds(shot), fire=launch)
    if shot.verdict.rule == Rule.LAUNCH:
        return replace(odds, shapes=tuple(overlays.launch_arcs(state, ship, order.weapon, "bad")))
    odds = _with_forecast(state, odds, salvo.forecast) if salvo.forecast else odds
    return replace(odds, worth=odds.worth * _A_MISSILE_IS_WORTH)


def _in_flight(state: Battle, missile: Craft, target: Craft) -> Odds:
    forecast = guidance.forecast(state, missile.but(target=target.id))
    volley = flight.foreseen_attack(state, forecast, target)
    breaches = tuple(ranging.absences(state, missile, target))
    odds = _odds(Shot(volley, ranging.measure(state, missile, target), float("inf"), breaches))
    return _with_forecast(state, odds, forecast)


def _with_forecast(state: Battle, odds: Odds, forecast: guidance.Forecast) -> Odds:
    """Add a missile's path, its time to impact, and whom it endangers."""
    first, last = forecast.runs[0], forecast.runs[-1]
    stats = [Stat("If the target drifts, it", forecast.impact, "info" if forecast.arrives else "bad")]
    evidence, warhead = list(overlays.flight_path(forecast)), first.missile.warhead
    if forecast.target and (chainguns := guns.unfired(state, forecast.target, "chaingun")):
        stats.append(Stat("Must first get past", f"{chainguns} × chaingun", "warn"))
    stretch = fuses.armed_stretch(state, first.missile, first.end)
    passed = [craft for _, _, craft in fuses.passers_by(state, first.missile, stretch)] if stretch else []
    if others := [craft.name for craft in passed if craft.id != first.missile.target]:
        stats.append(Stat("May be set off by", ", ".join(others), "warn"))
    arrived = last.missile.but(at=last.end)
    if forecast.arrives and warhead.blast_radius and fuses.is_clear_of_launcher(state, arrived):
        evidence.append(shapes.area(shapely.Point(last.end).buffer(warhead.blast_radius), "bad", "blast"))
        if friends := [
            c.name for c in fuses.caught_in_blast(state, arrived) if c.side == arrived.side and c.is_vessel
        ]:
            stats.append(Stat("The blast would catch", ", ".join(friends), "bad"))
    return replace(
        odds, stats=(*stats, *odds.stats), shapes=tuple(evidence), worth=odds.worth * forecast.arrives
    )


def _choices(attacker: Craft, target: Craft, most: int) -> tuple[Input, ...]:
    count = (number("count", "How many", 1, most),) if most > 1 else ()
    is_open = attacker.has("sensors") and not attacker.this_turn.sensor_target
    return (*count, *(inputs_for(firing.Fire, ["use_sensors"]) if is_open else ()))


def _odds(shot: Shot) -> Odds:
    volley, hit, breach = shot.volley, shot.volley.hit_chance, shot.volley.breach_chance
    is_fragile, first = damage.dies_to_any_hit(volley.target), volley.batteries[0]
    label = (
        ("Squadron: " * volley.is_joint)
        + f"{volley.count} × {volley.title.lower()}"
        + " at a component" * volley.at_component
    )
    stats = [Stat("Silhouette", str(volley.target.hull.silhouette))]
    if is_fragile:
        histogram = Histogram.of("Accuracy roll", volley.accuracy.distribution, volley.need(first))
    else:
        stats += [
            Stat("Damage a hit", " or ".join(dict.fromkeys(str(b.damage) for b in volley.batteries))),
            Stat("Armor", str(volley.armor)),
        ]
        histogram = Histogram.of("Damage vs armor", volley.total_damage, volley.armor.distribution.mean)
    can_fire = shot.verdict.allows
    return Odds(
        label,
        shot.verdict,
        (Chance("Hit", hit), Chance("Destroy" if is_fragile else "Breach", breach)),
        worth=breach,
        to_roll=roll_instruction(volley.count, volley.accuracy, volley.need(first)),
        stats=tuple(stats),
        modifiers=tuple(_modifiers(volley)),
        histogram=histogram,
        facts={"range": shot.measurement.range, "hit": hit * can_fire, "breach": breach * can_fire},
    )


def _modifiers(volley: Volley) -> Iterator[Modifier]:
    bonuses = list(volley.sighting.bonuses)
    for ship in {b.shooter.id: b.shooter for b in volley.batteries if not b.shooter.is_missile}.values():
        own = guns.crew_bonuses(ship)
        bonuses += (
            [accuracy.Bonus(f"{ship.name}: {b.label}", b.value, b.rule) for b in own]
            if volley.is_joint
            else own
        )
    for bonus in bonuses:
        yield Modifier(bonus.label, f"{bonus.value:+d}", bonus.rule.value)
    if volley.at_component:
        yield Modifier("A component's silhouette", f"{COMPONENT_SILHOUETTE:+d}", Rule.COMPONENTS.value)
    if volley.batteries[0].shooter.kind == "rocket" and volley.count > 1:
        yield Modifier("Each further rocket", "-1", Rule.LAUNCH.value)
    if volley.sighting.pooled_bonus:
        yield Modifier(
            f"Pooled sensors, on a {POOLS_ON} or 6",
            f"{volley.sighting.pooled_bonus:+d}",
            Rule.SQUADRONS.value,
        )
    if volley.is_joint:
        yield Modifier("Each ship joins on a", str(JOINS_ON), Rule.SQUADRONS.value)


def _gun_evidence(state: Battle, attacker: Craft, shot: Shot) -> Iterator[Shape]:
    tone, battery = shot.verdict.tone, shot.volley.batteries[0]
    if attacker.weapons[battery.rows[0]].mount == "fixed":
        yield overlays.arc(state, attacker, 0, tables.FIXED_ARC_DEG, shot.reach, tone)
    elif shot.verdict.rule == Rule.RANGE and shot.reach < float("inf"):
        yield overlays.range_ring(state, attacker, shot.reach, tone, f"{shot.reach:g} in")
