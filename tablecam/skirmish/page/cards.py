"""What the page says: the status line, tokens, stat cards and the rules at a glance."""

from collections.abc import Iterator

from tablecam.rules.tabletop.page import counter_stats
from tablecam.rules.views import Card, Panel, Sheet, Stat, Status, Token, Track, Viewer
from tablecam.rules.wording import counted
from tablecam.skirmish import routes
from tablecam.skirmish.combat.aiming import disarmed
from tablecam.skirmish.combat.firing import spent
from tablecam.skirmish.page import wording
from tablecam.skirmish.rulebook.names import in_words
from tablecam.skirmish.state import Fighter, Skirmish
from tablecam.skirmish.turns import TURNS, acting_unit, health, one_at_a_time, unready


def status(state: Skirmish, viewer: Viewer) -> Status:
    if state.in_set_up:
        return Status("Build your forces")
    headline, side = TURNS.headline(state), state.turn.side
    points = tuple(Stat(each, TURNS.points_in_words(TURNS.points(state, each))) for each in state.turn_order)
    if state.result:
        return Status(headline, stats=points)
    if state.last_round:
        headline = headline.replace(":", f" of {state.last_round}:", 1)
    reminders = ["Last round: the most points left wins."] if TURNS.why_last_round(state) else []
    if viewer.commands(side) and one_at_a_time(state, side) and not acting_unit(state, side):
        reminders.append("Play one unit, then end the turn.")
    return Status(headline, tuple(reminders), points)


def token(state: Skirmish, unit: Fighter) -> Token:
    profile, left = state.profile(unit), state.wounds_left(unit)
    members = [f"×{state.members_left(unit)}"] if profile.members > 1 and left else []
    return Token(
        profile.looks_like,
        " ".join([*members, *(condition.name.lower() for condition in state.conditions_of(unit))]),
        ", ".join(_to_do(state, unit)),
        health=health(state, unit) if profile.total_wounds > 1 else None,
        base="round" if state.is_round(unit) else "rectangle" if all(state.base_size(unit)) else None,
    )


def card(state: Skirmish, unit: Fighter, viewer: Viewer) -> Card:
    book, profile, cost = state.book, state.profile(unit), state.cost(unit)
    stats = [Stat(in_words(name), str(stat.throw)) for name, stat in profile.stats.items()]
    tracks = [Track("Wounds", state.wounds_left(unit), profile.total_wounds)]
    if profile.members > 1:
        members = Track("Members", state.members_left(unit), profile.members)
        tracks = [members] if profile.wounds == 1 else [members, *tracks]
    rows = tuple(
        wording.weapon_row(book, key, count, profile) for key, count in state.weapons_of(unit).items()
    )
    notes = [profile.text, *map(wording.condition_in_words, state.conditions_of(unit))]
    if profile.attacks and len(rows) > profile.attacks:
        notes.append(f"It makes {counted(profile.attacks, 'attack')} a turn.")
    if profile.templates:
        notes.append(f"Templates: {', '.join(book.templates[key].name for key in profile.templates)}.")
    return Card(
        f"{profile.name} · {counted(cost, 'point')}" if cost else profile.name,
        (Stat("Move", wording.move_in_words(book, profile)), *stats, *counter_stats(state, unit)),
        tuple(tracks),
        (Sheet("Weapons", wording.WEAPON_COLUMNS, rows),) if rows else (),
        tuple(filter(None, notes)),
    )


def rules_panel(state: Skirmish) -> Panel:
    return Panel("The rules", tuple(wording.course_of_play(state)), tuple(wording.sheets(state.book)))


def _to_do(state: Skirmish, unit: Fighter) -> Iterator[str]:
    if not unit.side or any(unready(state, unit)):
        return
    if not unit.has_moved and routes.may_move(state, unit):
        yield "move"
    weapons = state.book.weapons
    if any(
        not any(spent(state, unit, key)) and not any(disarmed(state, unit, weapons[key]))
        for key in state.weapons_of(unit)
    ):
        yield "attack"
