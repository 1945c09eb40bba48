"""A shot put into words and numbers, and the best shot among several attackers and targets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tablecam.games.deep_space.combat import damage, gunnery, guns
from tablecam.games.deep_space.combat.guns import Shot
from tablecam.games.deep_space.combat.volley import COMPONENT_SILHOUETTE, JOINS_ON, POOLS_ON, Volley
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import flight, fuses, launching
from tablecam.games.deep_space.missiles.guidance import Forecast
from tablecam.games.deep_space.missiles.launching import Salvo
from tablecam.games.deep_space.page import overlays
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.tables import Rule
from tablecam.rules import shapes
from tablecam.rules.legality import allow
from tablecam.rules.umpire import roll_instruction
from tablecam.rules.verdicts import Chance, Histogram, Modifier, Odds
from tablecam.rules.views import Stat, stats_of

A_MISSILE_IS_WORTH = 0.5
"""Against a gun's shot of the same odds: it is used up, and its target may dodge it or shoot it down."""
_FRIENDLY_FIRE_IS_WORTH = 0.25
Pairs = Sequence[tuple[Craft, Craft]]
"""Each attacker with its target, the nearest first."""
Threat = tuple[Odds, Craft, Craft]


def of_shot(shot: Shot) -> Odds:
    volley, verdict = shot.volley, shot.verdict
    hit, breach, need = volley.hit_chance, volley.breach_chance, volley.need(volley.batteries[0])
    stats = [Stat("Silhouette", str(volley.target.hull.silhouette))]
    if damage.dies_to_any_hit(volley.target):
        outcome, histogram = "Destroy", Histogram.of("Accuracy roll", volley.accuracy.distribution, need)
    else:
        damages = dict.fromkeys(str(battery.damage) for battery in volley.batteries)
        armor = damage.armor_of(volley.target, component=volley.at_component)
        stats += stats_of({"Damage a hit": " or ".join(damages), "Armor": armor})
        outcome, histogram = "Breach", Histogram.of("Damage vs armor", volley.total_damage, armor.mean)
    chances = {"hit": hit, "breach": breach} if verdict.allows else {"hit": 0.0, "breach": 0.0}
    return Odds(
        _label(volley),
        verdict,
        (Chance("Hit", hit), Chance(outcome, breach)),
        worth=breach,
        to_roll=roll_instruction(volley.count, volley.accuracy, need),
        stats=tuple(stats),
        modifiers=tuple(_modifiers(volley)),
        histogram=histogram,
        facts={"range": shot.gap.range, **chances},
        headline=_headline(volley),
        note=f"{'Each' if volley.count > 1 else 'It'} hits {hit:.0%} of the time.",
    )


def of_salvo(state: Battle, salvo: Salvo) -> Odds:
    odds = of_shot(salvo.shot)
    if salvo.forecast and odds.verdict.rule != Rule.LAUNCH:
        odds = with_forecast(state, odds, salvo.forecast)
    return replace(odds, worth=odds.worth * A_MISSILE_IS_WORTH)


def with_forecast(state: Battle, odds: Odds, forecast: Forecast) -> Odds:
    """Add a missile's path, its time to impact, and what may come between."""
    evidence, arrived = [overlays.flight_path(forecast)], forecast.arrived
    if arrived and fuses.will_blast(state, arrived):
        evidence.append(shapes.disc(arrived.position, arrived.warhead.blast_radius, "bad", "blast"))
    worth, note = odds.worth if arrived else 0, f"If the target drifts, it {forecast.impact}."
    if friends := flight.friends_endangered(state, forecast):
        worth, note = worth * _FRIENDLY_FIRE_IS_WORTH, f"It endangers your own {', '.join(friends)}! {note}"
    stats = (*_hazards(state, forecast), *odds.stats)
    return replace(odds, note=note, worth=worth, stats=stats, shapes=tuple(evidence))


def _headline(volley: Volley) -> str:
    target = volley.target
    if volley.at_component:
        return f"to break a part of {target.name}"
    if damage.dies_to_any_hit(target):
        return f"to destroy {target.name}"
    return f"to {'finish' if target.hp == 1 else 'damage'} {target.name}"


def _label(volley: Volley) -> str:
    weapons = f"{volley.count} × {volley.title.lower()}"
    if volley.is_joint:
        return f"Squadron: {weapons}"
    return f"{weapons} at a component" if volley.at_component else weapons


def _modifiers(volley: Volley) -> Iterator[Modifier]:
    yield from map(Modifier.of, volley.sighting.bonuses)
    for ship in {battery.shooter.id: battery.shooter for battery in volley.batteries}.values():
        whose = f"{ship.name}: " if volley.is_joint else ""
        yield from (Modifier.of(bonus, whose) for bonus in guns.crew_bonuses(ship))
    if volley.at_component:
        yield Modifier("A component's silhouette", f"{COMPONENT_SILHOUETTE:+d}", Rule.COMPONENTS)
    if volley.leader.kind == "rocket" and volley.count > 1:
        yield Modifier("Each further rocket", "-1", Rule.LAUNCH)
    if pooled := volley.sighting.pooled_bonus:
        yield Modifier(f"Pooled sensors, on a {POOLS_ON} or 6", f"{pooled:+d}", Rule.SQUADRONS)
    if volley.is_joint:
        yield Modifier("On a D6, for each ship to join", f"{JOINS_ON}", Rule.SQUADRONS)


def _hazards(state: Battle, forecast: Forecast) -> Iterator[Stat]:
    if forecast.target and (chainguns := guns.unfired(state, forecast.target, "chaingun")):
        yield Stat("Must first get past", f"{chainguns} × chaingun", "warn")
    if passed := flight.passers_foreseen(state, forecast):
        yield Stat("May be set off by", ", ".join(craft.name for craft in passed), "warn")


def has_a_shot(state: Battle, ship: Craft) -> bool:
    """With a gun that is meant for ships or, if it has fired nothing yet, with a missile."""
    orders = [] if ship.this_turn.fired else list(map(launching.usual_order, launching.missile_kinds(ship)))
    enemies = state.enemies_of(ship)[: gunnery.ENEMIES_WEIGHED]
    launches = (launching.launch_objections(state, ship, foe, order) for foe in enemies for order in orders)
    return any(map(allow, launches)) or any(gunnery.best_shot(state, ship, [foe]) for foe in enemies)


def best_of(state: Battle, pairs: Pairs) -> Threat | None:
    # Out of its turn, a ship is weighed with its guns ready.
    ready = ((ship if ship.side == state.turn.side else guns.reloaded(ship), foe) for ship, foe in pairs)
    threats = []
    if shot := next(gunnery.shots_in_sight(state, ready), None):
        threats.append((of_shot(shot), shot.volley.leader, shot.volley.target))
    if not shot or shot.volley.breach_chance < A_MISSILE_IS_WORTH:
        threats += _nearest_launches(state, pairs)
    return max(threats, key=lambda threat: threat[0].worth, default=None)


def _nearest_launches(state: Battle, pairs: Pairs) -> Iterator[Threat]:
    """A flight is slow to foresee, so each kind of missile is weighed for the nearest pair in its arc."""
    weighed: set[str] = set()
    for attacker, target in pairs:
        for order in map(launching.usual_order, launching.missile_kinds(attacker)):
            if order.weapon in weighed or not launching.bearing_rows(state, attacker, target, order):
                continue
            salvo = launching.prepare(state, attacker, target, order)
            if salvo.shot.verdict.allows:
                weighed.add(order.weapon)
                if (launch := of_salvo(state, salvo)).worth:
                    yield launch, attacker, target
