"""The odds of a weapon's fire, combined or singly, for the page and the terminal."""

from collections.abc import Iterator
from dataclasses import replace

from tablecam.errors import InputError, suggestion
from tablecam.games.starship_combat.action_budget import actions_paid_for
from tablecam.games.starship_combat.codes import NO_DICE, written
from tablecam.games.starship_combat.combat.aiming import Aim
from tablecam.games.starship_combat.combat.firing import Fire, aim_at, objection_in_play
from tablecam.games.starship_combat.combat.shot import Shot, best_split
from tablecam.games.starship_combat.ship import Ship
from tablecam.games.starship_combat.state import Battle
from tablecam.games.starship_combat.tables import MAX_ACTIONS
from tablecam.model import normalise_key
from tablecam.rules.dice import Dice, Distribution
from tablecam.rules.forms import Input, number
from tablecam.rules.verdicts import Chance, Histogram, Modifier, Odds, OddsQuery, Verdict
from tablecam.rules.views import Offer, Stat
from tablecam.rules.wording import counted

_RULE = "Combined fire"
_WORTH_A_ROW = 1.1
"""Another split of the bonus is shown if it does this many times the damage of the usual one."""
_WORTH_A_MENTION = 0.0005


def every_shot(state: Battle, attacker: Ship, target: Ship, *, in_play: bool) -> Iterator[Odds]:
    """Each way to fire each weapon. With `in_play`, one that may not fire now shows only its best way."""
    for index, weapon in enumerate(attacker.weapons):
        aim = aim_at(state, attacker, target, index)
        gunners = (in_play and aim.gunners_ready) or max(1, attacker.gunners(weapon))
        objection = objection_in_play(aim, gunners) if in_play and aim.verdict.allows else None
        if objection:
            yield replace(max(_ways_to_fire(aim, gunners), key=lambda odds: odds.worth), verdict=objection)
        else:
            yield from _ways_to_fire(aim, gunners)


def asked_odds(state: Battle, attacker: Ship, target: Ship, query: OddsQuery) -> Odds:
    """Of the weapons that the query names, the one that does best. All of the bonus goes to damage."""
    if query.component:
        raise InputError("Starship Combat has no component shots. Leave out --component.")
    aims = [aim_at(state, attacker, target, index) for index in _weapons_named(attacker, query)]
    bearing = [aim for aim in aims if aim.verdict.allows]
    choices = [_asked(aim, query.count) for aim in bearing or aims]
    return max(choices, key=lambda odds: (odds.verdict.allows, odds.facts["mean_damage"]))


def _weapons_named(ship: Ship, query: OddsQuery) -> list[int]:
    named = {
        i: weapon
        for i, weapon in enumerate(ship.weapons)
        if normalise_key(weapon.kind) == normalise_key(query.weapon)
    }
    if not named:
        kinds = dict.fromkeys(weapon.kind for weapon in ship.weapons)
        raise InputError(f"{ship.name} has no {query.weapon!r:.60}. {suggestion(query.weapon, kinds)}")
    if query.mount is None:
        return list(named)
    if in_arc := [index for index, weapon in named.items() if weapon.arc == normalise_key(query.mount)]:
        return in_arc
    arcs = dict.fromkeys(weapon.arc for weapon in named.values())
    raise InputError(f"{ship.name} has none in the arc {query.mount!r:.60}. {suggestion(query.mount, arcs)}")


def _asked(aim: Aim, count: int | None) -> Odds:
    aboard = aim.attacker.gunners(aim.weapon)
    gunners = count or max(1, aboard)
    if not aim.verdict.allows:
        return _refused(aim, gunners, aim.verdict)
    if gunners > aboard:
        return _refused(aim, gunners, Verdict("no", f"It has only {counted(aboard, 'gunner')}.", "Firing"))
    return _combined(aim, gunners, NO_DICE) if gunners > 1 else _singly(aim, 1)


def _ways_to_fire(aim: Aim, gunners: int) -> Iterator[Odds]:
    if not aim.verdict.allows:
        yield replace(_refused(aim, gunners, aim.verdict), fire=_offer(aim, gunners, combined=True))
        return
    if gunners > 1:
        yield _combined(aim, gunners, NO_DICE)
        bonus = aim.state.house_rules.combined_bonus(gunners)
        split = best_split(aim.shot, bonus)
        if aim.shot.combined(bonus, split).mean_damage > _WORTH_A_ROW * aim.shot.combined(bonus).mean_damage:
            yield _combined(aim, gunners, split)
    yield _singly(aim, gunners)


def _refused(aim: Aim, gunners: int, verdict: Verdict) -> Odds:
    facts = {"range": aim.range, "hit": 0.0, "mean_damage": 0.0}
    return Odds(_label(aim, gunners), verdict, shapes=aim.drawn("bad"), facts=facts)


def _singly(aim: Aim, gunners: int) -> Odds:
    odds = _odds(aim, aim.shot, gunners, _label(aim, gunners) + (", singly" if gunners > 1 else ""))
    return replace(odds, fire=_offer(aim, gunners, combined=False))


def _combined(aim: Aim, gunners: int, to_attack: Dice) -> Odds:
    house = aim.state.house_rules
    bonus, difficulty = house.combined_bonus(gunners), house.command_difficulty(gunners)
    command = aim.command.distribution.chance_at_least(difficulty)
    shares = {"attack": to_attack, "damage": bonus.plus(-to_attack.bonus, dice=-to_attack.count)}
    aimed = "" if to_attack == NO_DICE else f", {written(to_attack)} to attack"
    odds = _odds(aim, aim.shot.combined(bonus, to_attack), 1, f"{_label(aim, gunners)}, combined{aimed}")
    return replace(
        odds,
        chances=(Chance("Command", command), *odds.chances),
        worth=command * odds.worth + (1 - command) * gunners * aim.shot.mean_damage,
        to_roll=f"Command {aim.command} against {difficulty}; {odds.to_roll}",
        modifiers=(
            *odds.modifiers,
            *(
                Modifier(f"{gunners} gunners, {roll}", f"+{written(share)}", _RULE)
                for roll, share in shares.items()
                if share != NO_DICE
            ),
        ),
        fire=_offer(aim, gunners, combined=True, to_attack=to_attack),
        facts={**odds.facts, "command": command},
    )


def _odds(aim: Aim, shot: Shot, shots: int, label: str) -> Odds:
    """The odds of `shots` like shots, with misses counted as no damage."""
    ion, mean = aim.weapon.is_ion, shots * shot.mean_damage
    damage = shot.damage_of_a_hit.or_zero(shot.hit_chance).times(shots, negligible=1e-15)
    needed = aim.state.health(aim.target).to_knock_out(ion=ion)
    mark = needed if damage.lowest <= needed <= damage.highest else None
    return Odds(
        label,
        aim.verdict,
        chances=(
            Chance("Each hits" if shots > 1 else "Hit", shot.hit_chance),
            *_knock_out(aim, damage, needed),
        ),
        worth=mean,
        to_roll=f"{f'{shots} × ' if shots > 1 else ''}{shot.to_hit}; damage {shot.to_damage}",
        stats=(Stat(f"Mean {'system' if ion else 'hull'} damage", f"{mean:.1f}"),),
        modifiers=tuple(aim.modifiers),
        histogram=Histogram.of(f"mean {mean:.0f}", damage, mark),
        shapes=aim.drawn(aim.verdict.tone),
        facts={"range": aim.range, "hit": shot.hit_chance, "mean_damage": mean},
    )


def _knock_out(aim: Aim, damage: Distribution, needed: int) -> Iterator[Chance]:
    if needed and (chance := damage.chance_at_least(needed)) >= _WORTH_A_MENTION:
        fate = "Disable" if aim.weapon.is_ion else "Cripple"
        yield Chance("Down a fighter" if aim.target.fighters_left > 1 else fate, chance)


def _label(aim: Aim, gunners: int) -> str:
    return f"{gunners} × {aim.weapon.kind} ({aim.weapon.arc})"


def _offer(aim: Aim, gunners: int, *, combined: bool, to_attack: Dice = NO_DICE) -> Offer:
    ship = aim.attacker
    actions = min(actions_paid_for(ship), MAX_ACTIONS)
    must_declare = aim.state.house_rules.declare_actions and not ship.this_round.has_rolled
    fire = Fire(
        unit=ship.id,
        target=aim.target.id,
        weapon=aim.weapon_index,
        gunners=gunners,
        combined=combined,
        attack_dice=to_attack.count,
        attack_pips=to_attack.bonus,
        declare=actions if must_declare else 0,
    )
    inputs = [number("gunners", "Gunners", 1, gunners)] if gunners > 1 else []
    if combined and gunners > 1:
        inputs += _split_inputs(aim, gunners)
    detail = ""
    if must_declare:
        inputs.append(number("declare", "Actions this round, in all", actions, MAX_ACTIONS))
        if actions == ship.this_round.actions + 1:
            detail = "Last action, unless you declare more."
    return Offer("Fire", fire, tuple(inputs), detail, "main", rolls_dice=True, asks_first=False)


def _split_inputs(aim: Aim, gunners: int) -> Iterator[Input]:
    house = aim.state.house_rules
    rest = "The rest of the bonus goes to damage."
    yield number("attack_dice", "Bonus dice to the attack", 0, house.combined_bonus(gunners).count, rest)
    yield number("attack_pips", "Bonus pips to the attack", 0, house.gunners_per_die - 1)
