"""Which shots a ship has at a target, which is the best, and the one that `tablecam odds` names."""

from collections.abc import Iterator

from tablecam.games.missile_bay.combat.launching import Launch, best_bay
from tablecam.games.missile_bay.combat.strikes import prospect
from tablecam.games.missile_bay.page.odds import counter_odds, launch_odds
from tablecam.games.missile_bay.pieces import Body, Missile, Piece, Ship, Spacewalker
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import DEFENCES, MISSILES, MissileKind
from tablecam.rules.verdicts import Odds, OddsQuery
from tablecam.rules.wording import look_up

_WEAPON_BY_WORD: dict[str, str] = {
    **{weapon: weapon for weapon in (*MISSILES, *DEFENCES)},
    **{word: kind for kind, spec in MISSILES.items() for word in (spec.name, f"{kind} missile")},
    "missile": "warhead",
}
_ARMED: tuple[MissileKind, ...] = ("warhead", "seeker", "heavy")


def every_shot(state: Engagement, attacker: Piece, target: Piece) -> list[Odds]:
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


def answer(state: Engagement, attacker: Piece, target: Piece, query: OddsQuery) -> Odds:
    ship = state.the(Ship, attacker.id)
    weapon = look_up(query.weapon, _WEAPON_BY_WORD, "There is no weapon called")
    if using := next((using for using in DEFENCES if using == weapon), None):
        return counter_odds(state, ship, state.the(Missile, target.id), using)
    bay = query.mount or best_bay(ship)
    launch = Launch.parse({"unit": ship.id, "kind": weapon, "target": target.id, "bay": bay})
    return launch_odds(state, ship, target, launch)


def _launches(ship: Ship, target: Piece) -> Iterator[Launch]:
    bay = best_bay(ship)
    for kind in _kinds_for(ship, target):
        yield Launch(unit=ship.id, kind=kind, target=target.id, bay=bay).with_usual_passengers(ship)


def _counters(state: Engagement, ship: Ship, target: Piece) -> Iterator[Odds]:
    if isinstance(target, Missile):
        yield from (counter_odds(state, ship, target, using) for using in DEFENCES)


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
