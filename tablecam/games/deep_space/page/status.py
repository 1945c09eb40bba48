"""The line that says what to do now, and the panel of the fleets."""

from collections.abc import Iterable, Iterator

from tablecam.games.deep_space import building, deployment, scale, tables
from tablecam.games.deep_space.combat import guns
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import guidance
from tablecam.games.deep_space.movement import edges
from tablecam.games.deep_space.page import cards, shipyard
from tablecam.games.deep_space.state import Battle
from tablecam.games.deep_space.timing import headline
from tablecam.rules.views import Panel, Sheet, Stat, Status, Viewer

_MOST_NAMED = 4


def status(state: Battle, viewer: Viewer) -> Status:
    if state.result:
        afloat = (Stat(side, f"{building.cp_afloat(state, side)} points afloat") for side in state.all_sides)
        return Status(state.result, stats=tuple(afloat))
    if not state.in_set_up:
        return Status(headline(state), tuple(_reminders(state, viewer)))
    if not state.units:
        return Status("Set-up: choose the fleets")
    spent = tuple(shipyard.spending(state, side, side) for side in state.all_sides)
    next_step = "deploy the fleets" if deployment.undeployed(state) else "ready to start"
    return Status(f"Set-up: {next_step}", stats=spent)


def fleets_panel(state: Battle) -> Panel:
    sheets = []
    for side in state.turn_order:
        title = f"{side}: {building.cp_afloat(state, side)} points afloat"
        rows = tuple(_row(state, craft) for craft in state.units_of(side) if craft.is_vessel)
        sheets.append(Sheet(title, ("Ship", "Hit points", "Speed", "Now"), rows))
    if state.in_set_up:
        advice = scale.advice(state)
        return Panel("Fleets", (f"Recommended scale: {advice.label}. {advice.reason}",), tuple(sheets))
    return Panel("Fleets", (f"Order of play: {', '.join(state.turn_order)}.",), tuple(sheets))


def _reminders(state: Battle, viewer: Viewer) -> Iterator[str]:
    mine = [craft for craft in state.units if viewer.commands(craft.side) and state.is_in_space(craft)]
    ships = [ship for ship in mine if ship.side == state.turn.side and ship.is_ship and ship.is_afloat]
    lists = {
        "Brake or turn, to stay on the table": [ship for ship in ships if edges.is_drifting_off(state, ship)],
        "Come back to the table, or withdraw": [ship for ship in ships if ship.turns_away],
        f"Above speed {tables.SAFE_SPEED}": [ship for ship in ships if ship.speed > tables.SAFE_SPEED],
    }
    if state.has_attacked and not viewer.commands(state.turn.side):
        lists["May return fire"] = [craft for craft in mine if _may_return_fire(state, craft)]
    yield from (f"{label}: {_names(listed)}" for label, listed in lists.items() if listed)
    for missile in (craft for craft in state.units if craft.is_flown_by_program and state.is_in_space(craft)):
        target = state.target_of(missile)
        if target and viewer.commands(target.side) and (path := guidance.forecast(state, missile)).arrives:
            yield f"{missile.name} at {target.name}: {path.impact}"


def _may_return_fire(state: Battle, craft: Craft) -> bool:
    is_fit = bool(craft.side) and not any(guns.crew_objections(craft))
    return is_fit and not craft.this_turn.fired and guns.has_main_guns_ready(state, craft)


def _row(state: Battle, craft: Craft) -> tuple[str, ...]:
    now = cards.whereabouts(state, craft) or ("" if craft.at else "to deploy")
    if not now and edges.is_off_table(state, craft):
        now = "off the table"
    return (craft.name, f"{craft.hp}/{craft.hull.hp}", f"{craft.speed:g}", now)


def _names(craft: Iterable[Craft]) -> str:
    names = [one.name for one in craft]
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
