"""The line that says what to do now, and the panel of the fleets."""

from collections.abc import Iterable, Iterator

from tablecam.games.deep_space import building, deployment, result, scale, tables, turns
from tablecam.games.deep_space.combat import guns
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import guidance
from tablecam.games.deep_space.movement.plans import must_drift
from tablecam.games.deep_space.page import cards
from tablecam.games.deep_space.state import Battle
from tablecam.rules.views import Offer, Panel, Sheet, Stat, Status, Viewer

_MOST_NAMED = 4


def status(state: Battle, viewer: Viewer) -> Status:
    if state.result:
        return Status(
            state.result,
            stats=tuple(Stat(side, f"{result.cp_afloat(state, side)} CP") for side in state.all_sides),
        )
    if state.in_set_up:
        return _set_up(state)
    return Status(f"Round {state.turn.round}: {state.turn.side}'s turn", tuple(_reminders(state, viewer)))


def fleets_panel(state: Battle) -> Panel:
    sheets = tuple(
        Sheet(
            f"{side}: {result.cp_afloat(state, side)} CP afloat",
            ("Ship", "HP", "Speed", "Now"),
            tuple(_row(state, craft) for craft in state.units_of(side) if craft.is_vessel),
        )
        for side in state.turn_order
    )
    if state.in_set_up:
        advice = scale.advice(state)
        return Panel("Fleets", (f"Recommended scale: {advice.label}. {advice.reason}",), sheets)
    endings = [
        Offer(f"{side} concedes", turns.Concede(side=side), rank="rare")
        for side in result.sides_afloat(state)
    ]
    endings.append(
        Offer("End the battle now", turns.CallTheBattle(), detail="The most CP afloat wins.", rank="rare")
    )
    notes = (f"Order of play: {', '.join(state.turn_order)}.",)
    return Panel("Fleets", notes, sheets, () if state.result else tuple(endings))


def _set_up(state: Battle) -> Status:
    if not state.units:
        return Status("Set-up: build or load a fleet for each side")
    spent = tuple(
        Stat(side, stat.value, stat.tone)
        for side in state.all_sides
        for stat in building.inspect_side(state, side).stats
    )
    if deployment.undeployed(state):
        return Status("Set-up: deploy the fleets", stats=spent)
    return Status("Set-up: set speeds, then start", stats=spent)


def _reminders(state: Battle, viewer: Viewer) -> Iterator[str]:
    if viewer.commands(state.turn.side):
        fleet = state.units_of(state.turn.side)
        lists = {
            "Must move or drift": [craft for craft in fleet if must_drift(state, craft)],
            "Yet to fire": [craft for craft in fleet if "fire" in cards.to_do(state, craft)],
            f"Above speed {tables.SAFE_SPEED}": [
                c for c in fleet if c.is_ship and c.speed > tables.SAFE_SPEED and c.hp
            ],
        }
        yield from (f"{label}: {_names(listed)}" for label, listed in lists.items() if listed)
    elif state.has_attacked and (
        answering := [c for c in state.units if viewer.commands(c.side) and _may_return_fire(state, c)]
    ):
        yield f"May return fire: {_names(answering)}"
    for missile in state.units:
        target = (
            state.target_of(missile) if state.is_in_space(missile) and missile.is_flown_by_program else None
        )
        if (
            target
            and viewer.commands(target.side)
            and (forecast := guidance.forecast(state, missile)).arrives
        ):
            yield f"{missile.name} at {target.name}: {forecast.impact}"


def _may_return_fire(state: Battle, craft: Craft) -> bool:
    is_fit = craft.side and state.is_in_space(craft) and not any(guns.unfit_to_fire(craft))
    return bool(is_fit) and not craft.this_turn.fired and guns.has_main_guns_ready(state, craft)


def _row(state: Battle, craft: Craft) -> tuple[str, ...]:
    if craft.is_wrecked:
        now = "destroyed" if craft.destroyed else "wrecked"
    elif craft.at is None:
        now = "to deploy"
    elif host := state.host_of(craft):
        now = f"docked to {host.name}"
    else:
        now = ", ".join([*cards.to_do(state, craft), *["off the table"] * cards.is_off_table(state, craft)])
    return (craft.name, f"{craft.hp}/{craft.hull.hp}", f"{craft.speed:g}", now)


def _names(craft: Iterable[Craft]) -> str:
    names = [one.name for one in craft]
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
