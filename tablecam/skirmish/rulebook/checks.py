"""Mistakes that no single key shows: names that lead nowhere, and rolls that would be too much work."""

from collections.abc import Collection, Iterable, Iterator

from tablecam.errors import suggestion
from tablecam.model import FieldProblem
from tablecam.skirmish.rulebook.amounts import Amount, Throw
from tablecam.skirmish.rulebook.names import key_of
from tablecam.skirmish.rulebook.schema import (
    BUILT_IN_CONDITIONS,
    MAX_WOUNDS,
    Effect,
    Profile,
    Rulebook,
    Weapon,
)

MAX_DICE_A_ROLL = 100
MAX_SPREAD = 1000
MAX_SHOTS = 500
"""In one volley, from all of a squad."""
MAX_ROLLED_SHOTS = 60
"""Each number of shots that dice may give needs odds of its own."""

_Path = tuple[int | str, ...]
_Problems = Iterator[FieldProblem]


def problems_in(book: Rulebook) -> _Problems:
    for key, weapon in book.weapons.items():
        yield from _in_a_weapon(book, weapon, ("weapons", key))
    for key, profile in book.profiles.items():
        yield from _in_a_profile(book, profile, ("profiles", key))
    for key, template in book.templates.items():
        yield from _unknown([template.gives], book.conditions, "condition", ("templates", key, "gives"))
    for key, kind in book.terrain.items():
        if kind.cover:
            yield from _in_an_effect(book, kind.cover, ("terrain", key, "cover"))
    yield from _in_the_modifiers(book)
    yield from _in_the_forces(book)


def warnings_about(book: Rulebook, profile: Profile) -> Iterator[str]:
    """What may be meant, but is more often a slip."""
    for weapon in book.weapons.values():
        if stat := missing_stat(weapon, "target", profile):
            yield f"{profile.name} has no {stat}, so {weapon.name} cannot be used on it."


def missing_stat(weapon: Weapon, owner: str, profile: Profile) -> str:
    """A stat that the weapon asks of its attacker or its target, and that the profile lacks."""
    asked = (term.stat for amount in weapon.amounts for term in amount.stats if term.owner == owner)
    return next((stat for stat in asked if stat not in profile.stats), "")


def _unknown(names: Iterable[str], known: Collection[str], what: str, path: _Path) -> _Problems:
    for name in names:
        if name and name not in known:
            advice = suggestion(name, known) if known else f"The file has no {what}s yet."
            yield FieldProblem(path, f"there is no {what} called '{name}'. {advice}")


def _in_a_profile(book: Rulebook, profile: Profile, path: _Path) -> _Problems:
    yield from _unknown(profile.weapons, book.weapons, "weapon", (*path, "weapons"))
    yield from _unknown(profile.options, book.weapons, "weapon", (*path, "options"))
    yield from _unknown(profile.templates, book.templates, "template", (*path, "templates"))
    for name, stat in profile.stats.items():
        if stat.stats:
            yield FieldProblem((*path, "stats", name), "a stat is a number or dice, not another stat.")
        yield from _too_many_dice([stat.throw], (*path, "stats", name))
    if profile.total_wounds > MAX_WOUNDS:
        yield FieldProblem((*path, "wounds"), f"a whole squad has at most {MAX_WOUNDS} wounds.")
    if profile.min_move > profile.move:
        yield FieldProblem((*path, "min_move"), "should be no more than its move.")
    if profile.templates and (profile.move or profile.turn is not None):
        yield FieldProblem((*path, "templates"), "a profile has either templates, or a move and a turn.")
    yield from _in_its_weapons(book, profile, path)


def _in_its_weapons(book: Rulebook, profile: Profile, path: _Path) -> _Problems:
    carried = (*profile.weapons, *profile.options)
    for key in filter(book.weapons.__contains__, dict.fromkeys(carried)):
        weapon = book.weapons[key]
        stat = missing_stat(weapon, "attacker", profile)
        # A stat that no profile has is a slip in the weapon, and is named there.
        if stat and key_of(stat) in _every_stat(book):
            yield FieldProblem((*path, "stats"), f"it has no '{stat}', which its {weapon.name} needs.")
        if weapon.spends and weapon.spends not in profile.counters:
            cause = f"it has no counter '{weapon.spends}', which its {weapon.name} spends."
            yield FieldProblem((*path, "counters"), cause)
        firing = carried.count(key) * (1 if weapon.one_per_squad else profile.members)
        if firing > 1 and firing * _most_shots(book, weapon) > MAX_SHOTS:
            cause = f"all told, its {weapon.name} could fire more than {MAX_SHOTS} shots, which is the limit."
            yield FieldProblem((*path, "weapons"), cause)


def _in_a_weapon(book: Rulebook, weapon: Weapon, path: _Path) -> _Problems:
    amounts: dict[_Path, Amount] = {(*path, "shots"): weapon.shots, (*path, "damage"): weapon.damage}
    for index, step in enumerate(weapon.steps):
        amounts[*path, "steps", index, "roll"] = step.roll
        amounts[*path, "steps", index, step.comparison] = step.threshold
    for place, amount in amounts.items():
        yield from _unknown((term.stat for term in amount.stats), _every_stat(book), "stat", place)
        yield from _too_many_dice(_widest(book, amount), place)
    is_rolled = any(throw.dice for throw in _widest(book, weapon.shots))
    limit = MAX_ROLLED_SHOTS if is_rolled else MAX_SHOTS
    if not 1 <= _most_shots(book, weapon) <= limit:
        yield FieldProblem((*path, "shots"), f"should come to between 1 and {limit}.")
    yield from _unknown([weapon.inflicts], book.conditions, "condition", (*path, "inflicts"))


def _every_stat(book: Rulebook) -> list[str]:
    return list(dict.fromkeys(stat for profile in book.profiles.values() for stat in profile.stats))


def _values_of(book: Rulebook, stat: str) -> list[Throw]:
    values = [profile.stats[stat].throw for profile in book.profiles.values() if stat in profile.stats]
    return values or [Throw(bonus=1)]


def _widest(book: Rulebook, amount: Amount) -> list[Throw]:
    """The parts of an amount, with each stat as the profile that rolls the most for it has it."""
    stats = (max(_values_of(book, term.stat), key=lambda throw: throw.spread) for term in amount.stats)
    return [amount.throw, *stats]


def _most_shots(book: Rulebook, weapon: Weapon) -> int:
    return weapon.shots.throw.highest + sum(
        max((value if term.sign > 0 else -value).highest for value in _values_of(book, term.stat))
        for term in weapon.shots.stats
    )


def _too_many_dice(parts: list[Throw], path: _Path) -> _Problems:
    throw = sum(parts, Throw())
    if throw.dice_count > MAX_DICE_A_ROLL or throw.spread > MAX_SPREAD:
        limits = f"{MAX_DICE_A_ROLL} dice, and {MAX_SPREAD} from its lowest total to its highest"
        yield FieldProblem(path, f"{throw} is too much for one roll. The limits are {limits}.")


def _in_an_effect(book: Rulebook, effect: Effect, path: _Path) -> _Problems:
    steps = {key_of(step.name): None for weapon in book.weapons.values() for step in weapon.steps}
    yield from _unknown([effect.step], steps, "step", (*path, "step"))
    if not effect.add and not effect.reroll:
        yield FieldProblem(path, "it changes nothing. Give it an add or a reroll.")


def _in_the_modifiers(book: Rulebook) -> _Problems:
    conditions = (*BUILT_IN_CONDITIONS, *book.conditions)
    occasions = [f"{owner}.{condition}" for owner in ("attacker", "target") for condition in conditions]
    counters = {name: None for profile in book.profiles.values() for name in profile.counters}
    for key, modifier in book.modifiers.items():
        path = ("modifiers", key)
        yield from _in_an_effect(book, modifier, path)
        yield from _unknown([modifier.when], occasions, "condition", (*path, "when"))
        yield from _unknown(modifier.weapons, book.weapons, "weapon", (*path, "weapons"))
        yield from _unknown([modifier.spends], counters, "counter", (*path, "spends"))


def _in_the_forces(book: Rulebook) -> _Problems:
    for key, force in book.forces.items():
        for index, recruit in enumerate(force.units):
            path = ("forces", key, "units", index)
            if profile := book.profiles.get(recruit.profile):
                yield from _unknown(recruit.options, profile.options, "option", path)
            else:
                yield from _unknown([recruit.profile or " "], book.profiles, "profile", path)
    for index, area in enumerate(book.demo.terrain):
        place = ("demo", "terrain", index, "kind")
        yield from _unknown([key_of(area.kind) or " "], book.terrain, "terrain kind", place)
