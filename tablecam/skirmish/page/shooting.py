"""An attack's odds with their working, and the reach of each weapon."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tablecam.errors import InputError, suggestion
from tablecam.rules.legality import Verdict
from tablecam.rules.shapes import Shape
from tablecam.rules.tabletop.page import reach_shape
from tablecam.rules.verdicts import Chance, Histogram, Modifier, Odds, OddsQuery
from tablecam.rules.views import Offer, Stat
from tablecam.rules.wording import counted
from tablecam.skirmish.combat.aiming import RULE, Aim, Influence, cover_for
from tablecam.skirmish.combat.firing import Attack
from tablecam.skirmish.combat.volley import Check, Volley
from tablecam.skirmish.prospects import worth_of_volley
from tablecam.skirmish.rulebook.names import key_of
from tablecam.skirmish.rulebook.schema import Reroll, Weapon
from tablecam.skirmish.state import Fighter, Skirmish

_REROLL_WORDS = {"failed": "re-roll failures", "passed": "re-roll successes", "ones": "re-roll 1s"}


def shots(state: Skirmish, attacker: Fighter, target: Fighter) -> list[Odds]:
    if attacker.side and attacker.side == target.side:
        return []
    aims = (Aim(state, attacker, target, key) for key in state.weapons_of(attacker))
    return [replace(_odds_of(aim), shapes=tuple(_bands(state, attacker, aim.weapon))) for aim in aims]


def best_of(
    state: Skirmish, pairs: Sequence[tuple[Fighter, Fighter]]
) -> tuple[Odds, Fighter, Fighter] | None:
    """Only the best shot has its exact odds worked out."""
    worths = []
    for attacker, target in pairs:
        distance = state.gap(attacker, target).length
        for aim in (Aim(state, attacker, target, key) for key in state.weapons_of(attacker)):
            if not aim.lacking_stat and distance <= aim.weapon.reach + attacker.error + target.error:
                worths.append((worth_of_volley(aim, aim.volley(_influences(aim))), aim))
    for _, aim in sorted(worths, key=lambda pair: -pair[0]):
        if Verdict.of(aim.hindrances()).allows:
            return _odds_of(aim), aim.attacker, aim.target
    return None


def odds(state: Skirmish, attacker: Fighter, target: Fighter, query: OddsQuery) -> Odds:
    weapons = state.book.weapons
    keys = {key_of(weapon.name): key for key, weapon in weapons.items()} | {key: key for key in weapons}
    if (key := keys.get(key_of(query.weapon))) is None:
        raise InputError(
            f"There is no weapon called {query.weapon!r:.60}. {suggestion(query.weapon, weapons)}"
        )
    aim = Aim(state, attacker, target, key)
    if key in state.weapons_of(attacker) and aim.lacking_stat:
        raise InputError(f"{aim.lacking_stat} Add it to the profile's stats.")
    return _odds_of(aim, query.count)


def reach_shapes(state: Skirmish, unit: Fighter) -> Iterator[Shape]:
    for weapon in (state.book.weapons[key] for key in state.weapons_of(unit)):
        if weapon.has_a_range:
            shape = reach_shape(state, unit, weapon.reach, weapon.arc, weapon.facing, "warn", weapon.name)
            yield replace(shape, kind="outline")


def effect_in_words(step: str, add: int, reroll: Reroll | None) -> str:
    """`Hit +1`, or `Save: re-roll 1s`."""
    added = f"{step} {add:+d}".strip().replace("-", "−") if add else step
    return ": ".join(filter(None, [added, _REROLL_WORDS[reroll] if reroll else ""]))


def _influences(aim: Aim) -> list[Influence]:
    band = aim.weapon.band_at(aim.state.gap(aim.attacker, aim.target).length)
    return aim.influences(band, cover_for(aim.state, aim.attacker, aim.target))


def _odds_of(aim: Aim, weapons: int | None = None) -> Odds:
    state, attacker, target, key = aim
    verdict, distance = Verdict.of(aim.hindrances(), RULE), state.gap(attacker, target).length
    label = f"Fire {aim.weapon.name}" if aim.weapon.verb == "fires" else f"Attack with {aim.weapon.name}"
    fire = Offer(label, Attack(unit=attacker.id, target=target.id, weapon=key), rank="main")
    facts = {"range": distance, "hit": 0.0, "kill": 0.0, "mean_damage": 0.0}
    no_chance = Odds(aim.weapon.name, verdict, fire=fire, facts=facts)
    if not verdict.allows:
        return no_chance
    influences, wounds = _influences(aim), state.wounds_left(target)
    volley = aim.volley(influences, weapons)
    taken = volley.wounds_taken(wounds)
    kill, harm = taken.chance_at_least(wounds), taken.chance_at_least(1)
    is_all_or_nothing = kill >= harm
    chances = [Chance("Each shot hits", volley.hit), Chance("Taken out", kill)]
    return replace(
        no_chance,
        chances=tuple(chances if is_all_or_nothing else [*chances, Chance("Damaged", harm)]),
        headline=f"to take out {target.name}" if is_all_or_nothing else f"to damage {target.name}",
        note=_note(volley, None if is_all_or_nothing else kill),
        worth=worth_of_volley(aim, volley),
        to_roll=_to_roll(volley),
        stats=(
            *(Stat(f"Gets past {check.name}", f"{check.chance:.0%}") for check in volley.checks[1:]),
            Stat("Damage", f"{volley.mean_damage:.1f} on average"),
        ),
        modifiers=tuple(
            Modifier(
                each.label, effect_in_words(volley.checks[each.step].name, each.add, each.reroll), each.rule
            )
            for each in influences
        ),
        histogram=Histogram.of("Wounds taken", taken, wounds) if wounds > 1 else None,
        facts={**facts, "hit": volley.hit, "kill": kill, "mean_damage": volley.mean_damage},
    )


def _shot_count(volley: Volley) -> str:
    if not volley.shots.dice:
        return counted(round(volley.mean_shots), "shot")
    return f"{volley.weapons} × {volley.shots} shots" if volley.weapons > 1 else f"{volley.shots} shots"


def _note(volley: Volley, kill: float | None) -> str:
    hits = f"{_shot_count(volley)}, {volley.hit:.0%} to hit"
    return hits if kill is None else f"{hits}, {kill:.0%} to take it out"


def _to_roll(volley: Volley) -> str:
    return " ".join([f"{_shot_count(volley)}.", *map(_step, volley.checks), f"Damage {volley.damage} each."])


def _step(check: Check) -> str:
    again = f", {_REROLL_WORDS[check.reroll]}" if check.reroll in ("failed", "passed") else ""
    return f"{check.name}: {check.instruction}{again}."


def _bands(state: Skirmish, unit: Fighter, weapon: Weapon) -> Iterator[Shape]:
    for band in weapon.bands if weapon.has_a_range else ():
        label = f"{band.up_to:.4g} {state.length_unit.symbol}"
        shape = reach_shape(state, unit, band.up_to, weapon.arc, weapon.facing, "warn", label)
        yield replace(shape, kind="outline", dashed=band.up_to < weapon.reach)
