"""Sides take whole turns, or take it in turns to play one unit until all have acted."""

from collections.abc import Iterator, Sequence

from tablecam.rules.action import Action
from tablecam.rules.events import TurnBegan
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.turns import Presence, Turns, roll_for_order
from tablecam.rules.umpire import Umpire
from tablecam.skirmish import building, routes
from tablecam.skirmish.state import Fighter, Skirmish


class SkirmishTurns(Turns[Skirmish, Fighter]):
    rule = "Turns"
    most_quiet_rounds = 20
    """Someone else's game may have slow units and long odds."""

    def presence(self, state: Skirmish, unit: Fighter) -> Presence:
        if state.wounds_left(unit):
            return Presence()
        return Presence("out", on_map=False, whereabouts="out of the fight")

    def waits_for(self, state: Skirmish, side: str) -> bool:
        return super().waits_for(state, side) and (not _alternates(state) or bool(yet_to_act(state, side)))

    def points(self, state: Skirmish, side: str) -> float:
        return round(sum(worth_of(state, unit) * health(state, unit) for unit in state.units_of(side)), 1)

    def points_in_words(self, points: float) -> str:
        return f"{points:g} {'point' if points == 1 else 'points'} left"

    def why_last_round(self, state: Skirmish) -> str:
        last = state.last_round
        return f"the limit is round {last}" if last and state.turn.round >= last else ""

    def start_objections(self, state: Skirmish) -> Iterator[Objection]:
        yield from super().start_objections(state)
        for side in state.all_sides:
            yield from (Objection(problem, "Forces") for problem in building.force_problems(state, side))
        for unit in state.units:
            yield from (Objection(problem, "Forces") for problem in building.unit_problems(state, unit))

    def end_turn_objections(self, state: Skirmish, side: str) -> Iterator[Objection]:
        for unit in _finishing(state, side):
            if routes.owes_a_move(state, unit):
                yield Objection(f"{unit.name} must move.", routes.RULE)

    def end_turn_chores(self, state: Skirmish) -> Iterator[str]:
        if one_at_a_time(state, state.turn.side) and not acting_unit(state, state.turn.side):
            yield "gives up the rest of this round, as no unit has acted"

    def on_start(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        return _refreshed(state, state.units)

    def order(self, state: Skirmish, umpire: Umpire) -> Sequence[str]:
        dice = state.book.initiative
        return roll_for_order(self.sides_fighting(state), dice, umpire) if dice else state.turn_order

    def on_phase_start(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        return _refreshed(state, state.units if _alternates(state) else state.units_of(""))

    def on_turn_start(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        return state if _alternates(state) else _refreshed(state, state.units_of(state.turn.side))

    def on_turn_end(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        return state.with_units(*(_finished(state, unit) for unit in _finishing(state, state.turn.side)))

    def end_turn(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        """When units alternate, play goes round the sides again until no unit is left to act."""
        if _alternates(state) and (others := _others_to_act(state, state.turn.side)):
            state = self.on_turn_end(state, umpire)
            umpire.record(TurnBegan(round=state.turn.round, side=others[0]))
            return state.but(turn=state.turn.but(side=others[0], done=()))
        return super().end_turn(state, umpire)


TURNS = SkirmishTurns()


class Hold(Action[Skirmish]):
    """Spend a unit's turn where it stands. It may still attack."""

    unit: Name

    def objections(self, state: Skirmish) -> Iterator[Objection]:
        unit = state.unit(self.unit)
        yield from unready(state, unit)
        if routes.owes_a_move(state, unit):
            yield Objection(f"{unit.name} must move.", routes.RULE)

    def apply(self, state: Skirmish, umpire: Umpire) -> Skirmish:
        unit = state.unit(self.unit)
        umpire.say(f"{unit.name} holds its ground.")
        return state.with_units(unit.but(activation="acting"))


def health(state: Skirmish, unit: Fighter) -> float:
    return state.wounds_left(unit) / state.profile(unit).total_wounds


def worth_of(state: Skirmish, unit: Fighter) -> int:
    """Its cost or, where it has none, its wounds."""
    return state.cost(unit) or state.profile(unit).total_wounds


def unready(state: Skirmish, unit: Fighter) -> Iterator[Objection]:
    """Why a unit may not move or attack just now."""
    if unit.at is None:
        yield impossible(f"{unit.name} is not on the table yet.", TURNS.rule)
    yield from TURNS.out_of_turn(state, unit.side)
    if not state.wounds_left(unit):
        yield Objection(f"{unit.name} is out of the fight.", TURNS.rule)
    elif _alternates(state) and unit.activation == "done":
        yield Objection(f"{unit.name} has acted this round.", TURNS.rule)
    elif one_at_a_time(state, unit.side) and (other := acting_unit(state, unit.side)) and other.id != unit.id:
        yield Objection(f"One unit acts at a time, and this is {other.name}'s turn.", TURNS.rule)


def one_at_a_time(state: Skirmish, side: str) -> bool:
    """Once the other sides have no unit left to act, a side plays all the rest of its own."""
    return _alternates(state) and bool(side) and bool(_others_to_act(state, side))


def yet_to_act(state: Skirmish, side: str) -> list[Fighter]:
    units = state.units_of(side)
    return [unit for unit in units if unit.activation != "done" and unit.at and state.wounds_left(unit)]


def acting_unit(state: Skirmish, side: str) -> Fighter | None:
    return next((unit for unit in state.units_of(side) if unit.activation == "acting"), None)


def _alternates(state: Skirmish) -> bool:
    return state.book.turns == "alternating"


def _others_to_act(state: Skirmish, side: str) -> list[str]:
    """In the order of play, from the side after this one."""
    order = state.turn_order
    place = order.index(side) if side in order else 0
    others = (other for other in (*order[place:], *order[:place]) if other not in (side, *state.conceded))
    return [other for other in others if yet_to_act(state, other)]


def _finishing(state: Skirmish, side: str) -> list[Fighter]:
    """The units whose turn is over when the side's is."""
    acting = acting_unit(state, side) if one_at_a_time(state, side) else None
    return [acting] if acting else yet_to_act(state, side)


def _finished(state: Skirmish, unit: Fighter) -> Fighter:
    lasting = (key for key in unit.conditions if state.book.conditions[key].lasts == "until cleared")
    return unit.but(activation="done", ticked=(), conditions=tuple(lasting))


def _refreshed(state: Skirmish, units: Sequence[Fighter]) -> Skirmish:
    return state.with_units(*(unit.for_a_new_turn() for unit in units))
