"""Attacking, and ticking the modifiers for it."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.rules.action import Action
from tablecam.rules.events import Actor, Attacked, Damaged, Lost
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.tabletop.actions import with_count
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import counted
from tablecam.skirmish import routes
from tablecam.skirmish.combat.aiming import RULE, Aim, cover_for
from tablecam.skirmish.rulebook.names import in_words
from tablecam.skirmish.rulebook.schema import MAX_EXTRAS, Key, Keys
from tablecam.skirmish.state import Fighter, Skirmish
from tablecam.skirmish.turns import unready


class Attack(Action[Skirmish]):
    unit: Name
    target: Name
    weapon: Key

    def objections(self, state: Skirmish) -> Iterator[Objection]:
        attacker, target = state.unit(self.unit), state.unit(self.target)
        if self.weapon not in state.book.weapons or target.at is None:
            yield impossible(f"{attacker.name} cannot make that attack.", RULE)
            return
        yield from unready(state, attacker)
        if routes.owes_a_move(state, attacker):
            yield Objection(f"{attacker.name} must move first.", routes.RULE)
        yield from spent(state, attacker, self.weapon)
        yield from Aim(state, attacker, target, self.weapon).hindrances()

    def apply(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        attacker, target = state.unit(self.unit), state.unit(self.target)
        aim, gap = Aim(state, attacker, target, self.weapon), state.gap(attacker, target)
        weapon, limits = aim.weapon, [band.up_to for band in aim.weapon.bands]
        distance = umpire.settle_range(gap.length, gap.error, limits, state.length_unit)
        influences = aim.influences(weapon.band_at(distance), cover_for(state, attacker, target))
        volley = aim.volley(influences)
        umpire.record(
            Attacked(
                unit=Actor.of(attacker),
                target=Actor.of(target),
                weapon=weapon.name,
                chance=volley.harm,
                range=state.length_unit.show(distance),
                verb=weapon.verb,
            )
        )
        through, damage = volley.resolve(umpire)
        target = _wounded(state, target, damage, umpire)
        if through and weapon.inflicts and state.wounds_left(target):
            target = target.with_condition(weapon.inflicts)
            umpire.say(f"{target.name} is now {state.book.conditions[weapon.inflicts].name}.")
        for key in filter(None, [weapon.spends, *(influence.spends for influence in influences)]):
            attacker = with_count(attacker, in_words(key), max(0, state.count(attacker, key) - 1))
        fired = tuple(dict.fromkeys([*attacker.fired, self.weapon]))
        return state.with_units(target, attacker.but(fired=fired, ticked=(), activation="acting"))


class TickModifiers(Action[Skirmish]):
    """Say which modifiers hold for a unit's next attack, so that its odds show them."""

    unit: Name
    ticked: Keys = Field((), max_length=MAX_EXTRAS)

    def objections(self, state: Skirmish) -> Iterator[Objection]:
        modifiers = state.book.modifiers
        if any(key not in modifiers or modifiers[key].when for key in self.ticked):
            yield impossible("These rules have no such modifier to tick.", "Modifiers")

    def apply(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        unit, ticked = state.unit(self.unit), tuple(dict.fromkeys(self.ticked))
        names = ", ".join(state.book.modifiers[key].name for key in ticked)
        umpire.say(f"For {unit.name}'s next attack: {names or 'nothing ticked'}.")
        return state.with_units(unit.but(ticked=ticked))


def spent(state: Skirmish, unit: Fighter, key: str) -> Iterator[Objection]:
    most = state.profile(unit).attacks
    if key in unit.fired:
        yield Objection(f"{unit.name} has used its {state.book.weapons[key].name} this turn.", "Turns")
    elif most and len(unit.fired) >= most:
        yield Objection(f"{unit.name} has only {counted(most, 'attack')} a turn.", "Turns")


def _wounded(state: Skirmish, target: Fighter, damage: int, umpire: Umpire) -> Fighter:
    if not damage:
        return target
    hurt = target.but(damage=target.damage + min(damage, state.wounds_left(target)))
    left, is_a_squad = state.wounds_left(hurt), state.profile(target).members > 1
    umpire.record(Damaged(unit=Actor.of(target), amount=damage, left=left or None))
    if not left:
        umpire.record(
            Lost(unit=Actor.of(target), fate="is wiped out" if is_a_squad else "is out of the fight")
        )
    elif fallen := state.members_left(target) - state.members_left(hurt):
        umpire.say(f"Take {counted(fallen, 'member')} off {target.name}: {state.members_left(hurt)} left.")
    return hurt
