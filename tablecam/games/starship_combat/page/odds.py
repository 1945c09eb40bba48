"""The odds of a weapon's fire, combined or singly, for the page and the terminal."""

from collections.abc import Iterator
from dataclasses import replace

from tablecam.games.starship_combat.codes import NO_DICE, written
from tablecam.games.starship_combat.combat.firing import Aim, Fire
from tablecam.games.starship_combat.combat.shot import Volley, ways_to_fire
from tablecam.games.starship_combat.page.moves import arc_shape
from tablecam.games.starship_combat.ship import BANDS, Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS, Rule
from tablecam.games.starship_combat.turns import actions_paid_for
from tablecam.rules.forms import number
from tablecam.rules.legality import Verdict
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Chance, Histogram, Modifier, Odds, OddsQuery
from tablecam.rules.views import Offer, Stat
from tablecam.rules.wording import counted, known_word, same_name

_WORTH_A_MENTION = 0.005
"""A smaller chance would show as 0%."""
_WORTH_THE_HEADLINE = 0.25
"""A knock-out that is less likely would hide that the volley does harm all the same."""


def shots(state: Battle, attacker: Ship, target: Ship) -> list[Odds]:
    """Each way to fire each weapon. Guns that have fired show what they could do if they had not."""
    listed = []
    for index, weapon in enumerate(attacker.weapons):
        aim = Aim.of(state, attacker, target, index)
        gunners = aim.gunners_ready or max(1, attacker.gunners(weapon))
        ways = ways_to_fire(aim.volley(gunners, combined=True))
        if not (aim.verdict.allows and aim.gunners_ready):
            ways = (max(ways, key=lambda volley: volley.mean_damage),)
        listed += [replace(_odds(aim, volley, aim.verdict), fire=_offer(aim, volley)) for volley in ways]
    return listed


def odds(state: Battle, attacker: Ship, target: Ship, query: OddsQuery) -> Odds:
    """Of the weapons that the query names, the one that does best. All of the bonus goes to damage."""
    aims = [Aim.of(state, attacker, target, index) for index in _weapons_named(attacker, query)]
    bearing = [aim for aim in aims if aim.verdict.allows]
    answers = (_asked(aim, query.count) for aim in bearing or aims)
    return max(answers, key=lambda odds: (odds.verdict.allows, odds.facts["mean_damage"]))


def _weapons_named(ship: Ship, query: OddsQuery) -> list[int]:
    kind = known_word(query.weapon, (gun.kind for gun in ship.weapons), f"{ship.name} has no")
    named = {index: weapon for index, weapon in enumerate(ship.weapons) if same_name(weapon.kind, kind)}
    if query.mount is None:
        return list(named)
    arc = known_word(query.mount, (gun.arc for gun in named.values()), f"{ship.name} has none in the arc")
    return [index for index, weapon in named.items() if weapon.arc == arc]


def _asked(aim: Aim, count: int | None) -> Odds:
    aboard, verdict = aim.attacker.gunners(aim.weapon), aim.verdict
    gunners = count or max(1, aboard)
    verdict = replace(verdict, reason=verdict.reason or f"{BANDS[aim.band].capitalize()} range.")
    if verdict.allows and gunners > aboard:
        verdict = Verdict("no", f"It has only {counted(aboard, 'gunner')}.", Rule.FIRING)
    return _odds(aim, aim.volley(gunners, combined=True), verdict)


def _odds(aim: Aim, volley: Volley, verdict: Verdict) -> Odds:
    label = f"{volley.gunners} × {aim.weapon.kind} ({aim.weapon.arc})"
    if not verdict.allows:
        facts = {"range": aim.range, "hit": 0.0, "mean_damage": 0.0}
        return Odds(label, verdict, shapes=_range_bands(aim, verdict), facts=facts)
    shot, mean, damage = volley.intended_shot, volley.mean_damage, volley.damage
    facts = {"range": aim.range, "hit": shot.hit_chance, "mean_damage": shot.mean_damage}
    chances, to_roll = [Chance("Hit", shot.hit_chance)], f"{shot.to_hit}; damage {shot.to_damage}"
    guns = f"It hits {shot.hit_chance:.0%} of the time"
    if volley.command:
        label += ", combined" + ("" if volley.to_attack == NO_DICE else " and aimed")
        facts["command"] = volley.command_chance
        chances.insert(0, Chance("Command", volley.command_chance))
        to_roll = f"Command {volley.command} against {volley.command_difficulty}; {to_roll}"
        guns = f"{volley.gunners} guns fire as one {volley.command_chance:.0%} of the time"
    elif volley.gunners > 1:
        label, to_roll = f"{label}, singly", f"{volley.gunners} × {to_roll}"
        chances = [Chance("Each hits", shot.hit_chance)]
        guns = f"{volley.gunners} guns, each hits {shot.hit_chance:.0%}"
    needed = aim.state.health(aim.target).to_knock_out(ion=aim.weapon.is_ion)
    outcomes, headline = _outcomes(aim, volley, needed)
    points = "system" if aim.weapon.is_ion else "hull"
    return Odds(
        label,
        verdict,
        chances=(*chances, *outcomes),
        worth=mean,
        to_roll=to_roll,
        stats=(Stat(f"Mean {points} damage", f"{mean:.1f}"),),
        modifiers=tuple(_modifiers(aim, volley)),
        histogram=Histogram.of("Damage", damage, needed if 0 < needed <= damage.highest else None),
        shapes=_range_bands(aim, verdict),
        facts=facts,
        is_minor=not volley.harm_chance,
        headline=headline,
        note=f"{guns}: about {mean:.0f} {points} damage",
    )


def _outcomes(aim: Aim, volley: Volley, needed: int) -> tuple[list[Chance], str]:
    """The chances of any damage and of a knock-out, with the one to show large last, and its headline."""
    harm, name = Chance("Damage", volley.harm_chance), aim.target.name
    deed, victim = "disable" if aim.weapon.is_ion else "cripple", name
    if aim.target.fighters_left > 1:
        deed, victim = "down a fighter", f"of {name}"
    knock_out = Chance(deed.capitalize(), volley.damage.chance_at_least(needed) if needed else 0)
    if knock_out.value >= _WORTH_THE_HEADLINE:
        return [harm, knock_out], f"to {deed} {victim}"
    return [knock_out, harm] if knock_out.value >= _WORTH_A_MENTION else [harm], f"to damage {name}"


def _modifiers(aim: Aim, volley: Volley) -> Iterator[Modifier]:
    for label, code, rule in aim.attack_terms():
        if code != NO_DICE:
            yield Modifier(label, f"+{written(code)}" if code.count >= 0 else f"−{-code.count}D", rule)
    yield Modifier(f"Difficulty, {BANDS[aim.band]} range", str(aim.shot.difficulty), Rule.FIRING)
    scale = f"{aim.state.house_rules.scale_dice}D"
    if aim.size_gap > 0:
        yield Modifier("Larger target, damage", f"−{scale}", Rule.SCALE)
    if aim.size_gap < 0:
        yield Modifier("Smaller target, difficulty and damage", f"+{scale}", Rule.SCALE)
    for roll, share in (("attack", volley.to_attack), ("damage", volley.to_damage)):
        if share != NO_DICE:
            yield Modifier(f"{volley.gunners} gunners, {roll}", f"+{written(share)}", Rule.COMBINED_FIRE)


def _range_bands(aim: Aim, verdict: Verdict) -> tuple[Shape, ...]:
    """All three, with the one that counts picked out."""
    state, ship, arc, limits = aim.state, aim.attacker, aim.weapon.arc, aim.weapon.range.limits
    others = (arc_shape(state, ship, arc, limits[band], "faint") for band in range(3) if band != aim.band)
    reach = limits[aim.band]
    return (*others, arc_shape(state, ship, arc, reach, verdict.tone, f"{BANDS[aim.band]} {reach:g}"))


def _offer(aim: Aim, volley: Volley) -> Offer:
    ship, house = aim.attacker, aim.state.house_rules
    inputs = [number("gunners", "Gunners", 1, volley.gunners)] if volley.gunners > 1 else []
    if volley.command:
        rest = "The rest of the bonus goes to damage."
        inputs.append(number("attack_dice", "Bonus dice to the attack", 0, volley.bonus.count, rest))
        inputs.append(number("attack_pips", "Bonus pips to the attack", 0, house.gunners_per_die - 1))
    declare, detail = 0, ""
    if house.declare_actions and not ship.this_round.has_rolled:
        declare = min(actions_paid_for(ship), MAX_ACTIONS)
        inputs.append(number("declare", "Actions this round, in all", declare, MAX_ACTIONS))
        if declare == ship.this_round.actions + 1:
            detail = "Its last action this round, unless you declare more."
    return Offer("Fire", Fire.of(aim, volley, declare), tuple(inputs), detail, "main", asks_first=False)
