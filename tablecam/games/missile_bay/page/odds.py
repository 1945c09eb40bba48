"""The shots that a ship has, and the odds of a launch, of a missile in flight and of a countermeasure."""

from collections.abc import Iterator
from dataclasses import replace

from tablecam.games.missile_bay.checks import Attempt
from tablecam.games.missile_bay.combat import defence, flight, launching
from tablecam.games.missile_bay.combat.defence import Counter
from tablecam.games.missile_bay.combat.launching import Launch, best_bay
from tablecam.games.missile_bay.combat.strikes import Strike, face_attacked, picked_module, prospect, to_hit
from tablecam.games.missile_bay.pieces import Body, Missile, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import DEFENCES, MISSILES, Countermeasure, MissileKind
from tablecam.rules import shapes
from tablecam.rules.forms import Input, choice
from tablecam.rules.verdicts import Chance, Histogram, Modifier, Odds, OddsQuery, Verdict
from tablecam.rules.views import Offer, Stat
from tablecam.rules.wording import counted, look_up

_DEFENCE_NOTES: dict[Countermeasure, str] = {
    "cannon": "Takes 1 gun energy",
    "tractor": "It stands still for one phase",
    "ecm": "Jamming: it flies where you say for one phase",
}
_WEAPON_BY_WORD: dict[str, str] = {
    **{weapon: weapon for weapon in (*MISSILES, *DEFENCES)},
    **{word: kind for kind, spec in MISSILES.items() for word in (spec.name, f"{kind} missile")},
    "missile": "warhead",
}
_ARMED: tuple[MissileKind, ...] = ("warhead", "seeker", "heavy")


def launch_offer(label: str, launch: Launch, ship: Ship, detail: str = "") -> Offer:
    inputs = []
    desertion = f"{ship.name} will drift, and be out of the fight."
    if (seats := MISSILES[launch.kind].seats) and ship.own_crew:
        people = {place: person.name for place, person in ship.own_crew.items()}
        who = choice("passengers", f"Passengers, up to {seats}", people, many=True)
        inputs.append(replace(who, help=f"If everyone goes, {desertion}"))
    takes_passengers = bool(inputs)
    if len(bays := launching.ready_bays(ship)) > 1:
        inputs.append(choice("bay", "Bay", bays))
    if not ship.tracks_crew:
        inputs.append(Input("remote", "Launch remotely", "toggle"))
    is_deserted = launch.passengers and not ship.without_people(*launch.passengers).is_manned
    question = f"Leave no one aboard? {desertion}" if is_deserted else ""
    return Offer(label, launch, tuple(inputs), detail, asks_first=takes_passengers, question=question)


def launch_odds(state: Engagement, ship: Ship, target: Piece, launch: Launch) -> Odds:
    """The launch check, and then the first attack as if it came from the launcher's bearing."""
    missile, check = launch.missile(state, ship), launch.check(state, ship)
    attack = attack_odds(state, missile, target)
    difficulty = missile.type.launch_difficulty
    modifiers = [Modifier(f"Combat, to launch against {difficulty}", f"{ship.combat:+d}", "Launching")]
    if launch.is_remote(ship):
        penalty = f"{state.remote_penalty:+d}"
        modifiers.append(Modifier("Difficulty, for a remote launch", penalty, "Launching"))
    verdict, deed = Verdict.of(launch.hindrances(ship)), "board" if missile.passengers else "hit"
    overall = (Chance(f"Launch and {c.label.lower()}", check.chance * c.value) for c in attack.chances)
    chances = (Chance("Launch", check.chance), *attack.chances, *overall)
    offer = launch_offer("Launch anyway" if attack.verdict.reason else "Launch", launch, ship)
    return replace(
        attack,
        verdict=attack.verdict if verdict.allows else verdict,
        chances=chances if verdict.allows else (),
        headline=f"to launch and {deed} {target.name}" if attack.chances else "to launch",
        note=attack.verdict.reason or attack.note,
        worth=check.chance * attack.worth,
        to_roll=f"Launch: {check.instruction}" + (attack.to_roll and f". {attack.to_roll}"),
        modifiers=(*modifiers, *attack.modifiers, *_bent_route(state, missile, target)),
        fire=replace(offer, rank="main"),
        facts={"launch": check.chance, **attack.facts},
    )


def attack_odds(state: Engagement, missile: Missile, target: Piece) -> Odds:
    """A missile's next attack, from the side that it now points at. A "yes" with a reason is a warning."""
    phases = counted(flight.phases_to(state, missile, target.position), "phase")
    unsteered = missile.but(steered_to=None)
    hazards, rule = flight.chances_to_get_past(state, unsteered), "Asteroids, planets and stars"
    odds = Odds(
        missile.type.name,
        Verdict("yes", _pointless(missile, target), "Attacks"),
        note=f"Arrives in {phases}" + (", and chases if it misses" if missile.hit_dice else ""),
        stats=(Stat("Arrives in", phases),),
        modifiers=tuple(Modifier(f"Gets past {body.name}", f"{safe:.0%}", rule) for body, safe in hazards),
        shapes=(shapes.arrow(flight.forecast(state, unsteered), "warn", dashed=True),),
    )
    ahead = prospect(state, missile, target)
    if isinstance(target, Ship) and missile.hit_dice:
        odds = _with_hit_roll(odds, missile, target, ahead.hit)
        odds = _with_location(odds, Strike(state, missile, target))
    elif isinstance(target, Missile) and missile.type.damage_dice:
        odds = _with_hit_roll(odds, missile, target, ahead.hit)
    elif ahead.hit:
        odds = replace(odds, chances=(Chance("Destroy", ahead.hit),))
    distance = state.distance(missile.position, target.position)
    return replace(odds, worth=ahead.worth, facts={"range": distance, **ahead._asdict()})


def counter_odds(state: Engagement, ship: Ship, missile: Missile, using: Countermeasure) -> Odds:
    spec, counter = DEFENCES[using], Counter(unit=ship.id, target=missile.id, using=using)
    attempt = counter.attempt(ship, missile)
    distance = state.distance(ship.position, missile.position)
    verdict = Verdict.of(counter.hindrances(state, ship, missile), defence.RULE)
    skill = f"{spec.skill.capitalize()}, against {spec.difficulty}"
    evidence = [shapes.outline(state.region(ship.position, spec.range), "info", spec.name, dashed=True)]
    fire = Offer(spec.outcome, counter, rank="main", asks_first=False)
    if using == "ecm":
        spot = defence.best_spot_to_steer(state, ship, missile)
        evidence.append(shapes.arrow([missile.position, spot], "good", "steer"))
        where = Input("steer_to", "Steer it toward", "point")
        fire = replace(fire, action=counter.but(steer_to=spot), inputs=(where,))
    return Odds(
        spec.name,
        verdict,
        (Chance(spec.outcome, attempt.chance),) if verdict.allows else (),
        # Above any missile launched at it, which would take phases to get there. Only a cannon ends it.
        worth=(2 if using == "cannon" else 1) + attempt.chance,
        headline=f"to {spec.outcome.lower()} {missile.name}",
        note=_DEFENCE_NOTES[using],
        to_roll=attempt.instruction,
        modifiers=(Modifier(skill, f"{attempt.dice.bonus:+d}", defence.RULE), *_dodge(attempt)),
        shapes=tuple(evidence),
        fire=fire,
        facts={"range": distance, "hit": attempt.chance},
    )


def _bent_route(state: Engagement, missile: Missile, target: Piece) -> Iterator[Modifier]:
    """A route of hexes may end on another face than the one that the launcher sees."""
    if isinstance(target, Ship) and missile.hit_dice:
        arrival = Strike(state, flight.facing_on_arrival(state, missile, target.position), target)
        if arrival.face != face_attacked(state, missile, target):
            label = f"Hit, if nothing moves: its route ends at the {arrival.face}"
            yield Modifier(label, f"{arrival.prospect.hit:.0%}", "Attacks")


def _dodge(attempt: Attempt) -> Iterator[Modifier]:
    if attempt.dodger_piloting is not None:
        yield Modifier("Piloting, for the target to dodge", f"{attempt.dodger_piloting:+d}", defence.RULE)


def _pointless(missile: Missile, target: Piece) -> str:
    if isinstance(target, Ship) and target.is_wreck:
        return f"{target.name} is a wreck already."
    if missile.kind == "escape-pod" and isinstance(target, Ship):
        return "An escape pod may not dock with a ship."
    if missile.kind == "rescue-pod" and not missile.passengers and not isinstance(target, Spacewalker):
        return "A rescue pod picks up only spacewalkers."
    if missile.kind == "boarding" and not missile.passengers:
        return "A boarding missile does no damage, and no one is aboard."
    return ""


def _with_hit_roll(odds: Odds, missile: Missile, target: Ship | Missile, hit: float) -> Odds:
    attempt = to_hit(missile, target)
    undodged = attempt.dice.distribution.chance_at_least(attempt.difficulty)
    roll = Modifier(f"{attempt.dice} against speed {attempt.difficulty}", f"{undodged:.0%}", "Attacks")
    if not undodged:
        warning = f"It cannot hit: {attempt.dice} never reaches speed {attempt.difficulty}."
        odds = replace(odds, verdict=Verdict("yes", warning, "Attacks"))
    to_roll = f"Hit: {attempt.instruction}" if 0 < undodged < 1 else ""
    modifiers = (*odds.modifiers, roll, *_dodge(attempt))
    return replace(odds, chances=(Chance("Hit", hit),), to_roll=to_roll, modifiers=modifiers)


def _with_location(odds: Odds, strike: Strike) -> Odds:
    chance, picked = f"{strike.location_chance:.0%}", picked_module(strike.missile, strike.ship)
    by_the_dice = Modifier(f"Finds a module, from the {strike.face}", chance, "Attacks")
    location = Modifier("Module picked by a passenger", picked, "Boarding") if picked else by_the_dice
    odds = replace(odds, modifiers=(*odds.modifiers, location))
    if not strike.prospect.mean_damage:
        return odds
    damage = strike.hull_damage
    stats = (Stat("Hull damage", f"{damage.mean:.1f} on average"), *odds.stats)
    return replace(odds, stats=stats, histogram=Histogram.of("Hull damage", damage))


def shots(state: Engagement, attacker: Piece, target: Piece) -> list[Odds]:
    if not isinstance(attacker, Ship) or attacker.is_wreck:
        return []
    launches = (launch_odds(state, attacker, target, launch) for launch in _launches(attacker, target))
    return [*launches, *_counters(state, attacker, target)]


def greatest_worth(state: Engagement, ship: Piece, target: Piece) -> float:
    """The worth of the best allowed shot, without the routes, forms and wording that showing it takes."""
    if not isinstance(ship, Ship):
        return 0.0
    launches = (
        launch.check(state, ship).chance * prospect(state, launch.missile(state, ship), target).worth
        for launch in _launches(ship, target)
        if MISSILES[launch.kind].to_hit and not any(launch.hindrances(ship))
    )
    counters = (odds.worth for odds in _counters(state, ship, target) if odds.verdict.allows)
    return max([0.0, *launches, *counters])


def odds(state: Engagement, attacker: Piece, target: Piece, query: OddsQuery) -> Odds:
    ship = state.the(Ship, attacker.id)
    weapon = look_up(query.weapon, _WEAPON_BY_WORD, "There is no weapon called")
    if using := next((using for using in DEFENCES if using == weapon), None):
        return counter_odds(state, ship, state.the(Missile, target.id), using)
    bay = query.mount or best_bay(ship)
    launch = Launch.parse({"unit": ship.id, "kind": weapon, "target": target.id, "bay": bay})
    return launch_odds(state, ship, target, launch)


def _launches(ship: Ship, target: Piece) -> Iterator[Launch]:
    launch = Launch(unit=ship.id, kind="warhead", target=target.id, bay=best_bay(ship))
    return (launch.but(kind=kind).with_usual_passengers(ship) for kind in _kinds_for(ship, target))


def _counters(state: Engagement, ship: Ship, target: Piece) -> list[Odds]:
    return [counter_odds(state, ship, target, using) for using in DEFENCES if isinstance(target, Missile)]


def _kinds_for(ship: Ship, target: Piece) -> tuple[MissileKind, ...]:
    """What it makes sense to launch at a target."""
    is_friend = target.side == ship.side
    match target:
        case Ship(is_wreck=True):
            return ()
        case Ship():
            boarding: tuple[MissileKind, ...] = ("boarding",) if ship.own_crew else ()
            return boarding if is_friend else (*_ARMED, *boarding, "probe")
        case Missile():
            return () if is_friend or target.kind == "beacon" else ("warhead", "seeker")
        case Spacewalker():
            return ("rescue-pod",)
        case Body(kind="relay-station"):
            return ("probe",) if is_friend else ("warhead", "probe")
        case Body(kind="planet"):
            return ("escape-pod", "probe")
    return ("probe",)
