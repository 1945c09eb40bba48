"""The buttons of a side, a unit, and a unit with a target."""

from collections.abc import Iterator

from tablecam.rules.forms import choice
from tablecam.rules.tabletop import page as tabletop
from tablecam.rules.views import Offer, Viewer
from tablecam.skirmish import routes
from tablecam.skirmish.combat.aiming import Aim
from tablecam.skirmish.combat.firing import TickModifiers
from tablecam.skirmish.corrections import SetConditions
from tablecam.skirmish.page.moves import template_offer
from tablecam.skirmish.page.wording import effect_of
from tablecam.skirmish.state import Fighter, Skirmish
from tablecam.skirmish.turns import Hold, one_at_a_time, unready

_MOST_TICKS_AS_BUTTONS = 2
"""More would crowd the attack's own button, so they become one list."""


def side_offers(state: Skirmish, viewer: Viewer) -> Iterator[Offer]:
    yield tabletop.dice_roller(is_rare=True)


def unit_offers(state: Skirmish, unit: Fighter) -> Iterator[Offer]:
    if not any(unready(state, unit)):
        if routes.may_move(state, unit):
            for route in routes.open_routes(state, unit):
                yield Offer(route.label, template_offer(unit, route).action, rank="rare")
        if (
            one_at_a_time(state, unit.side)
            and unit.activation == "waiting"
            and not routes.owes_a_move(state, unit)
        ):
            yield Offer("Hold", Hold(unit=unit.id), detail="Use this turn for it, where it stands.")
    if conditions := {key: condition.name for key, condition in state.book.conditions.items()}:
        action = SetConditions(unit=unit.id, conditions=unit.conditions)
        yield Offer(
            "Conditions", action, (choice("conditions", "It is", conditions, many=True),), rank="rare"
        )
    yield from tabletop.counter_offers(state, unit, are_rare=True)


def target_offers(state: Skirmish, unit: Fighter, target: Fighter) -> Iterator[Offer]:
    if (unit.side and unit.side == target.side) or any(unready(state, unit)):
        return
    aims = [Aim(state, unit, target, key) for key in state.weapons_of(unit)]
    tickable = {
        key: modifier
        for key, modifier in state.book.modifiers.items()
        if not modifier.when and any(aim.may_use(modifier) for aim in aims)
    }
    ticked = tuple(key for key in unit.ticked if key in tickable)
    if len(tickable) > _MOST_TICKS_AS_BUTTONS:
        labels = {key: f"{modifier.name} ({effect_of(modifier)})" for key, modifier in tickable.items()}
        form = (choice("ticked", "For its next attack", labels, many=True),)
        yield Offer("Modifiers", TickModifiers(unit=unit.id, ticked=ticked), form)
        return
    for key, modifier in tickable.items():
        toggled = tuple(each for each in tickable if (each in ticked) != (each == key))
        label = f"{'☑' if key in ticked else '☐'} {modifier.name}"
        yield Offer(label, TickModifiers(unit=unit.id, ticked=toggled), detail=effect_of(modifier))
