"""Building a force: each piece's stats and price, and the scenario's limits."""

from collections.abc import Iterator

from tablecam.games.territory import tables
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import Rule, Weapon
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection
from tablecam.rules.minifigs import HANDS, Profile

OWN_STATS = ("move_inches", "skill", "armor", "cost")


def house_profile(state: Territory, piece: Piece) -> Profile:
    if piece.is_vehicle:
        return state.house.vehicle(piece.vehicle_class)
    house: Profile = getattr(state.house, piece.kind)
    levels = piece.tech_level - tables.HOUSE_TECH_LEVEL
    return house.but(armor=house.armor.plus(levels), cost=max(0, house.cost + levels)) if levels else house


def profile(state: Territory, piece: Piece) -> Profile:
    """The house stats of its role, under any of its own."""
    own = {name: value for name in OWN_STATS if (value := getattr(piece, name)) is not None}
    return house_profile(state, piece).but(**own) if own else house_profile(state, piece)


def skill(state: Territory, piece: Piece) -> Dice:
    """A vehicle shoots with the Skill of a pilot aboard, if that is better than its own."""
    pilots = [rider for rider in state.passengers(piece) if rider.kind == "pilot"]
    skills = (profile(state, each).skill for each in (piece, *pilots))
    return max(skills, key=lambda dice: dice.mean)


def seats(state: Territory, vehicle: Piece) -> int:
    return state.house.vehicle(vehicle.vehicle_class).seats if vehicle.seats is None else vehicle.seats


def price(state: Territory, piece: Piece) -> int:
    gear = tables.RADIO_CP * piece.radio + tables.AERIAL_CP * piece.aerial
    return profile(state, piece).cost + gear + sum(weapon.cost for weapon in piece.weapons)


def force_price(state: Territory, side: str) -> int:
    return sum(price(state, piece) for piece in state.units_of(side))


def power(vehicle: Piece) -> int:
    """Whatever is mounted on a vehicle draws at least 1."""
    return sum(max(1, weapon.power) for weapon in vehicle.weapons)


def is_short_of_a_hand(piece: Piece, weapon: Weapon) -> bool:
    return not piece.is_vehicle and weapon.hands + piece.radio > HANDS


def problems(state: Territory, piece: Piece) -> Iterator[str]:
    if piece.tech_level > state.limits.tech_level:
        yield f"Tech level {piece.tech_level} is over the limit of {state.limits.tech_level}."
    yield from _vehicle_problems(state, piece) if piece.is_vehicle else _figure_problems(state, piece)


def _vehicle_problems(state: Territory, vehicle: Piece) -> Iterator[str]:
    limits = state.limits
    if vehicle.vehicle_class > limits.vehicle_class:
        yield f"Class {vehicle.vehicle_class} is over the limit of {limits.vehicle_class}."
    if vehicle.aerial and vehicle.weapons:
        yield "A vehicle has weapons or an aerial, never both."
    if power(vehicle) > limits.vehicle_power:
        yield f"Its weapons draw {power(vehicle)} power, over the limit of {limits.vehicle_power}."
    if vehicle.radio:
        yield "Only a figure carries a radio."
    if vehicle.aboard:
        yield "A vehicle cannot ride in another."
    if (riding := len(state.passengers(vehicle))) > seats(state, vehicle):
        yield f"It carries {riding} and has seats for {seats(state, vehicle)}."


def _figure_problems(state: Territory, figure: Piece) -> Iterator[str]:
    if figure.aerial:
        yield "Only a vehicle carries an aerial."
    for weapon in figure.weapons:
        if weapon.power:
            yield f"{weapon.name} needs a vehicle's power."
    held = [weapon.hands for weapon in figure.weapons if weapon.hands]
    if len(held) > 1 and sum(held) + figure.radio > HANDS:
        yield f"Its gear takes {sum(held) + figure.radio} hands, and it has {HANDS}."
    if figure.aboard and not figure.dead and state.carrier(figure) is None:
        yield f"Its side has no vehicle called {figure.aboard} to ride in."


def head_counts(state: Territory, side: str) -> list[tuple[str, int, int]]:
    """Each thing that is limited by number: its name, how many the side has, and the limit."""
    pieces, limits = state.units_of(side), state.limits
    return [
        ("troops", sum(piece.is_troop for piece in pieces), limits.troops),
        ("officers", sum(piece.kind == "officer" for piece in pieces), limits.officers),
        ("vehicles", sum(piece.is_vehicle for piece in pieces), limits.vehicles),
    ]


def force_problems(state: Territory, side: str) -> Iterator[str]:
    # Reinforcements are paid for in points, so the budget binds only at the start.
    if state.in_set_up and (total := force_price(state, side)) > state.limits.cp:
        yield f"{total} CP is over the limit of {state.limits.cp}."
    for name, count, limit in head_counts(state, side):
        if count > limit:
            yield f"Too many {name}: {count}, and the limit is {limit}."
    for piece in state.units_of(side):
        yield from (f"{piece.name}: {problem}" for problem in problems(state, piece))


def force_objections(state: Territory) -> Iterator[Objection]:
    for side in state.all_sides:
        yield from (Objection(f"{side}: {problem}", Rule.FORCES) for problem in force_problems(state, side))
