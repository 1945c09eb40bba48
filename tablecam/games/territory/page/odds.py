"""The range, the sight and the odds of an attack, for the page and the terminal."""

from dataclasses import replace

from tablecam.games.territory import aiming
from tablecam.games.territory.aiming import Shot
from tablecam.games.territory.combat import Fire
from tablecam.games.territory.deployment import FireOnArrival
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import Rule
from tablecam.rules import shapes
from tablecam.rules.legality import Verdict
from tablecam.rules.verdicts import Measurement, Odds, OddsQuery
from tablecam.rules.views import Offer
from tablecam.rules.wording import look_up


def with_sight(state: Territory, unit: Piece, target: Piece, measured: Measurement) -> Measurement:
    seen, in_the_way = aiming.by_terrain(state, unit, target)
    source = "by the drawn terrain"
    if called := aiming.as_called(state, unit, target):
        seen, in_the_way, source = called, [], "as the players called it"
    verdict = Verdict("no" if seen == "blocked" else "yes", f"{seen.capitalize()}, {source}.", Rule.SIGHT)
    evidence = tuple(shapes.outline(area, "bad" if seen == "blocked" else "warn") for area in in_the_way)
    return replace(measured, sight=verdict, shapes=evidence)


def shots(state: Territory, attacker: Piece, target: Piece) -> list[Odds]:
    return [] if attacker.is_friend_of(target) else list(map(_odds_of, aiming.shots(state, attacker, target)))


def odds(state: Territory, attacker: Piece, target: Piece, query: OddsQuery) -> Odds:
    """Unlike the page, the terminal also gives the odds against a friend."""
    by_weapon = {shot.weapon.name: shot for shot in reversed(aiming.shots(state, attacker, target))}
    return _odds_of(look_up(query.weapon, by_weapon, f"{attacker.name} has no"))


def _odds_of(shot: Shot) -> Odds:
    odds = shot.attack.odds(shot.verdict, "Destroy" if shot.target.is_vehicle else "Kill", shot.target.name)
    ring = aiming.within(shot.state, shot.attacker, shot.weapon.reach_studs)
    fire = FireOnArrival.of(shot) if shot.state.is_deploying else Fire.of(shot)
    return replace(
        odds,
        shapes=(shapes.outline(ring, shot.verdict.tone, dashed=True),),
        fire=Offer("Fire" if shot.weapon.range_inches else "Strike", fire, rank="main"),
        facts={**odds.facts, "range": shot.range, "sight": shot.seen},
        note=f"{odds.note}, through cover" if shot.seen == "cover" and odds.note else odds.note,
    )
