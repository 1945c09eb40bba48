"""A rulebook in players' words, for cards and for the rules at a glance."""

from collections.abc import Iterator

from tablecam.rules.tabletop.length_units import LENGTH_UNITS
from tablecam.rules.views import Sheet
from tablecam.skirmish.page.shooting import effect_in_words
from tablecam.skirmish.rulebook.amounts import Amount, Throw
from tablecam.skirmish.rulebook.names import in_words
from tablecam.skirmish.rulebook.schema import (
    Condition,
    Effect,
    Modifier,
    Profile,
    Rulebook,
    Step,
    Template,
    TerrainKind,
    Weapon,
)
from tablecam.skirmish.state import Skirmish

WEAPON_COLUMNS = ("Weapon", "Range", "Rolls", "Damage")


def course_of_play(state: Skirmish) -> Iterator[str]:
    book = state.book
    if book.turns == "alternating":
        yield "Sides take it in turns to play one unit, until all have acted. A unit may move and attack."
    else:
        yield "On a side's turn, each of its units may move and attack."
    if book.initiative:
        yield f"Each round, the side that rolls highest on {book.initiative} goes first."
    yield "Each shot makes its weapon's rolls in order. If it passes them all, it does its damage."
    limit = f" After round {state.last_round}, the most points left wins." if state.last_round else ""
    yield f"The last side fighting wins.{limit}"


def sheets(book: Rulebook) -> Iterator[Sheet]:
    every = (
        Sheet(
            "Profiles",
            ("Profile", "Cost", "Move", "Stats"),
            tuple(_profile_row(book, key) for key in book.profiles),
        ),
        Sheet("Weapons", WEAPON_COLUMNS, tuple(weapon_row(book, key) for key in book.weapons)),
        *explanations(book),
    )
    return (sheet for sheet in every if sheet.rows)


def explanations(book: Rulebook) -> tuple[Sheet, ...]:
    return (
        _explaining("Templates", {each.name: _template(book, each) for each in book.templates.values()}),
        _explaining("Modifiers", {each.name: _modifier(book, each) for each in book.modifiers.values()}),
        _explaining("Conditions", {each.name: _condition(each) for each in book.conditions.values()}),
        _explaining("Terrain", {each.name: _terrain(each) for each in book.terrain.values()}),
    )


def weapon_row(book: Rulebook, key: str, count: int = 1, carrier: Profile | None = None) -> tuple[str, ...]:
    """With a `carrier`, its own stats are filled in."""
    weapon = book.weapons[key]
    shots = _amount(weapon.shots, carrier)
    rolls = [] if shots == "1" else [f"{shots} shots"]
    rolls += [_step(step, carrier) for step in weapon.steps]
    effects = [_amount(weapon.damage, carrier)]
    effects += [book.conditions[weapon.inflicts].name] if weapon.inflicts else []
    name = f"{count} × {weapon.name}" if count > 1 else weapon.name
    spends = f" (spends {in_words(weapon.spends).lower()})" if weapon.spends else ""
    return name + spends, _reach(book, weapon), "; ".join(rolls), ", ".join(effects)


def move_in_words(book: Rulebook, profile: Profile) -> str:
    if profile.templates:
        return "by template"
    least = f"{profile.min_move:.4g} to " if profile.min_move else ""
    turn = "" if profile.turn is None else f", turns {profile.turn:g}°"
    return f"{least}{_length(book, profile.move)}{turn}"


def effect_of(effect: Effect) -> str:
    return effect_in_words(in_words(effect.step) or "First roll", effect.add, effect.reroll)


def condition_in_words(condition: Condition) -> str:
    return f"{condition.name}: {_condition(condition)}"


def _explaining(title: str, meanings: dict[str, str]) -> Sheet:
    return Sheet(title, ("Name", "What it does"), tuple(meanings.items()))


def _length(book: Rulebook, length: float) -> str:
    return f"{round(length, 2):g} {LENGTH_UNITS[book.measure_in].symbol}"


def _profile_row(book: Rulebook, key: str) -> tuple[str, ...]:
    profile = book.profiles[key]
    stats = [f"{profile.members} members"] if profile.members > 1 else []
    stats.append(f"wounds {profile.wounds}")
    stats += [f"{in_words(name).lower()} {stat.throw}" for name, stat in profile.stats.items()]
    return profile.name, str(book.cost_of(key)), move_in_words(book, profile), ", ".join(stats)


def _reach(book: Rulebook, weapon: Weapon) -> str:
    bands = [
        _length(book, band.up_to) + (f" ({band.modifier:+d})" if band.modifier else "")
        for band in weapon.bands
    ]
    facing = {0: "ahead", 90: "left", 180: "behind", 270: "right"}.get(
        round(weapon.facing) % 360, f"at {weapon.facing:g}°"
    )
    arc = [f"{weapon.arc:g}° {facing}"] if weapon.arc < 360 else []
    return ", ".join([*(bands if weapon.has_a_range else ["any"]), *arc])


def _step(step: Step, carrier: Profile | None) -> str:
    comparison = step.comparison.replace("_", " ")
    check = f"{step.name} {_amount(step.roll, carrier)} {comparison} {_amount(step.threshold, carrier)}"
    return effect_in_words(check.strip(), 0, step.reroll)


def _amount(amount: Amount, carrier: Profile | None) -> str:
    throw, words = amount.throw, ""
    for term in amount.stats:
        if carrier and term.owner == "attacker" and term.stat in carrier.stats:
            stat = carrier.stats[term.stat].throw
            throw += stat if term.sign > 0 else -stat
        else:
            whose = "own" if term.owner == "attacker" else "target's"
            words += f" {'+' if term.sign > 0 else '−'} {whose} {in_words(term.stat).lower()}"
    return words.removeprefix(" +").strip() if words and throw == Throw() else f"{throw}{words}"


def _template(book: Rulebook, template: Template) -> str:
    parts = [_length(book, template.length), f"curving {template.turn:g}°" if template.turn else "straight"]
    parts += ["then turns about"] if template.turns_about else []
    parts += [f"and is {book.conditions[template.gives].name}"] if template.gives else []
    return ", ".join(parts)


def _modifier(book: Rulebook, modifier: Modifier) -> str:
    owner, _, key = modifier.when.partition(".")
    built_in = {"moved": "has moved", "still": "has not moved", "wounded": "is wounded"}
    state = f"is {book.conditions[key].name}" if key in book.conditions else built_in.get(key)
    parts = [effect_of(modifier), f"when the {owner} {state}" if modifier.when else "when ticked"]
    parts += (
        [f"for {' or '.join(book.weapons[each].name for each in modifier.weapons)}"]
        if modifier.weapons
        else []
    )
    parts += [f"spending 1 {in_words(modifier.spends).lower()}"] if modifier.spends else []
    return ", ".join(parts)


def _condition(condition: Condition) -> str:
    parts = [condition.text] if condition.text else []
    parts += (
        []
        if condition.move == 1
        else [f"Move × {condition.move:g}." if condition.move else "It cannot move."]
    )
    parts += [] if condition.can_attack else ["It cannot attack."]
    parts.append(
        "It ends with the unit's turn." if condition.lasts == "one turn" else "It lasts until cleared."
    )
    return " ".join(parts)


def _terrain(kind: TerrainKind) -> str:
    parts = ["Blocks sight."] if kind.blocks_sight else []
    parts += ["Blocks movement."] if kind.blocks_movement else []
    parts += [f"Cover: {effect_of(kind.cover)}."] if kind.cover else []
    return " ".join(parts) or "Nothing."
