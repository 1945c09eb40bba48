"""The course of a game: its start, who must act, the passing of turns, and its end."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, Literal, NamedTuple

from tablecam.rules.dice import Dice
from tablecam.rules.events import Damaged, Ended, Lost, TurnBegan
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import S, Turn, U
from tablecam.rules.turn_actions import CallTheBattle, Concede, EndTurn, StartBattle
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import listed

_MOST_REROLLS = 10
"""Players who type the same roll every time must still get an order."""
_MOST_NAMES_LISTED = 6


@dataclass(frozen=True)
class Presence:
    """A unit's part in the game."""

    status: Literal["fighting", "out", "away"] = "fighting"
    """`out` is for good: wrecked, killed or withdrawn. A unit that is `away` may come back."""
    on_map: bool = True
    """False while docked, aboard or destroyed: it is not drawn, and its tags are ignored."""
    is_ordnance: bool = False
    """A missile, a mine or a castaway, which is no part of a force and cannot keep a side in the fight."""
    whereabouts: str = ""
    """What became of it, if it is out or off the map: `wrecked`, `docked to Vega`, `in hyperspace`."""


class Phase(NamedTuple):
    name: str
    together: bool = False
    """All sides act at once, until each has said that it is done. Otherwise they take turns."""
    ending: str = "End turn"
    """The button that ends a side's part in it."""


class Turns(Generic[S, U]):
    """A game subclasses this and fills in the hooks that it needs. By default, sides simply take turns."""

    rule: ClassVar[str] = "The turn"
    """The heading of the game's manual that objections about timing cite."""
    phases: ClassVar[Sequence[Phase]] = (Phase("battle"),)
    """Those of one round, in order."""
    other_phases: ClassVar[Sequence[str]] = ()
    """The names of any that come before the first round or after the last."""
    most_quiet_rounds: ClassVar[int] = 10
    """After this many rounds in which no one is harmed, points decide, so that every game can end."""

    def __init__(self) -> None:
        self.StartBattle = StartBattle.under(self)
        self.EndTurn = EndTurn.under(self)
        self.Concede = Concede.under(self)
        self.CallTheBattle = CallTheBattle.under(self)
        self.actions = (self.StartBattle, self.EndTurn, self.Concede, self.CallTheBattle)

    # Hooks: facts

    def presence(self, state: S, unit: U) -> Presence:
        return Presence()

    def can_fight_on(self, state: S, side: str) -> bool:
        presences = (self.presence(state, unit) for unit in state.units_of(side))
        return any(presence.status != "out" and not presence.is_ordnance for presence in presences)

    def waits_for(self, state: S, side: str) -> bool:
        """Whether this side has a part in the present phase. If not, it is passed over."""
        return side in self.sides_fighting(state)

    def is_contest(self, state: S) -> bool:
        """Whether the game ends by itself once one side is left, or nothing happens any more."""
        return len(state.all_sides) > 1

    def points(self, state: S, side: str) -> float:
        """What decides a game that stops with several sides left."""
        return sum(self.presence(state, unit).status != "out" for unit in state.units_of(side))

    def points_in_words(self, points: float) -> str:
        return f"{points:g} left"

    def why_last_round(self, state: S) -> str:
        """Why the round that has just ended was the last, as in `the limit is round 8`. Empty if not."""
        return ""

    def needs_an_opponent(self, state: S) -> bool:
        return True

    def start_objections(self, state: S) -> Iterator[Objection]:
        if self.needs_an_opponent(state) and len(self.sides_fighting(state)) < 2:
            yield Objection("A battle needs two sides with a unit each. Add them under Forces.", self.rule)
        if unplaced := self._unplaced(state):
            yield Objection(f"Not on the table yet: {listed(unplaced, _MOST_NAMES_LISTED)}.", self.rule)

    def end_turn_objections(self, state: S, side: str) -> Iterator[Objection]:
        """What a side must do before it may end its turn."""
        return iter(())

    def end_turn_chores(self, state: S) -> Iterator[str]:
        """What else ending the turn will do, for its button to say: `flies the missiles`."""
        return iter(())

    # Hooks: what happens, in this order

    def on_start(self, state: S, umpire: Umpire) -> S:
        return state

    def order(self, state: S, umpire: Umpire) -> Sequence[str]:
        """The order of play in the round that begins. `state.turn.round` is its number already."""
        return state.turn_order

    def on_phase_start(self, state: S, umpire: Umpire) -> S:
        return state

    def on_turn_start(self, state: S, umpire: Umpire) -> S:
        """`state.turn.side` is the side, even one that is about to be passed over."""
        return state

    def on_turn_end(self, state: S, umpire: Umpire) -> S:
        """For each side in turn, or once for a phase in which all act together."""
        return state

    def on_turn_passed_over(self, state: S, umpire: Umpire) -> S:
        """In place of `on_turn_end`, when the game waits for no one in it."""
        return state

    def on_phase_end(self, state: S, umpire: Umpire) -> S:
        return state

    def on_round_end(self, state: S, umpire: Umpire) -> S:
        return state

    def on_concede(self, state: S, side: str, umpire: Umpire) -> S:
        return state

    def on_end(self, state: S, umpire: Umpire) -> S:
        return state

    # What follows from them

    def phase(self, state: S) -> Phase:
        """A phase that is none of the round's, as a hand-written file may have, counts as the first."""
        return next((phase for phase in self.phases if phase.name == state.turn.phase), self.phases[0])

    def has_begun(self, state: S) -> bool:
        return not state.in_set_up

    def sides_fighting(self, state: S) -> list[str]:
        return [
            side for side in state.turn_order if side not in state.conceded and self.can_fight_on(state, side)
        ]

    def sides_awaited(self, state: S) -> list[str]:
        """The sides that must end their turn before the game goes on."""
        sides = state.turn_order if self.phase(state).together else [state.turn.side]
        return [side for side in sides if side not in state.turn.done and self.waits_for(state, side)]

    def sides_to_act(self, state: S) -> list[str]:
        """Who the game is waiting for. Never no one, until it is over."""
        if state.result:
            return []
        if not self.has_begun(state):
            return list(state.all_sides)
        return self.sides_awaited(state) or self.sides_fighting(state) or list(state.all_sides)

    def out_of_turn(self, state: S, side: str, phase: str = "") -> Iterator[Objection]:
        """Why `side` may not act now, in `phase` if one is named. A neutral unit acts on anyone's turn."""
        if state.result:
            yield Objection("The battle is over.", self.rule)
        elif not self.has_begun(state):
            yield Objection("The battle has not started yet.", self.rule)
        elif phase and phase != self.phase(state).name:
            yield Objection(f"That is for the {phase} phase.", self.rule)
        elif side and state.turn.side not in ("", side) and not self.phase(state).together:
            yield Objection(f"It is {state.turn.side}'s turn.", self.rule)

    def not_under_way(self, state: S) -> Iterator[Objection]:
        return (impossible(objection.reason, objection.rule) for objection in self.out_of_turn(state, ""))

    def headline(self, state: S) -> str:
        """Whose turn it is, for the top of the page."""
        if state.result or not self.has_begun(state):
            return state.result or "Setting up"
        return self._turn_began(state).words().removesuffix(".")

    def reminders(self, state: S) -> Iterator[str]:
        """What the game is waiting for, to go under the headline."""
        if unplaced := self._unplaced(state):
            yield f"To put on the table: {', '.join(unplaced)}"
        if any(side not in state.computer_sides for side in state.turn.done):
            yield f"Waiting for {' and '.join(self.sides_to_act(state))}"

    def start(self, state: S, umpire: Umpire) -> S:
        umpire.say("The battle begins.")
        fresh = state.but(result="", winners=(), conceded=(), turn=Turn(order=state.turn.order))
        state = self._begin_round(self.on_start(fresh, umpire), umpire)
        return self._until_someone_acts(state, umpire)

    def end_turn(self, state: S, umpire: Umpire) -> S:
        state = self.settled(self.on_turn_end(state, umpire), umpire)
        return self._until_someone_acts(self._next_turn(state, umpire), umpire)

    def settled(self, state: S, umpire: Umpire) -> S:
        """The game, ended if it is decided. The engine asks after each of a game's own actions."""
        if state.result or not self.has_begun(state):
            return state
        if state.turn.quiet_rounds and _has_harmed(umpire):
            state = state.but(turn=state.turn.but(quiet_rounds=0))
        if not self.is_contest(state) or len(left := self.sides_fighting(state)) > 1:
            return state
        return self.ended(state, left, "the last side fighting" if left else "no side is left", umpire)

    def decided_on_points(self, state: S, why: str, umpire: Umpire) -> S:
        points = {side: self.points(state, side) for side in self.sides_fighting(state)}
        most = max(points.values(), default=0)
        leaders = [side for side in points if points[side] == most]
        how = f"{self.points_in_words(most)}, and {why}"
        return self.ended(state, leaders if len(leaders) == 1 else [], how, umpire)

    def ended(self, state: S, winners: Sequence[str], how: str, umpire: Umpire) -> S:
        ending = Ended(winners=tuple(winners), how=how)
        umpire.record(ending)
        return self.on_end(state.but(result=ending.words(), winners=ending.winners), umpire)

    def _until_someone_acts(self, state: S, umpire: Umpire) -> S:
        # If a whole round waits for no one, stop anyway, so that players can put the game right.
        for _ in range(len(self.phases) * len(state.all_sides)):
            state = self.settled(state, umpire)
            if state.result or self.sides_awaited(state):
                break
            state = self._next_turn(self.on_turn_passed_over(state, umpire), umpire)
        if not state.result:
            umpire.record(self._turn_began(state))
        return state

    def _next_turn(self, state: S, umpire: Umpire) -> S:
        if state.result:
            return state
        phase, order = self.phase(state), state.turn_order
        later_sides = order[order.index(state.turn.side) + 1 :] if state.turn.side in order else ()
        if later_sides and not phase.together:
            turn = state.turn.but(side=later_sides[0], order=order, done=())
            return self.on_turn_start(state.but(turn=turn), umpire)
        state = self.on_phase_end(state, umpire)
        if later_phases := self.phases[self.phases.index(phase) + 1 :]:
            return self._begin_phase(state, later_phases[0], umpire)
        return self._end_round(state, umpire)

    def _end_round(self, state: S, umpire: Umpire) -> S:
        state = self.settled(self.on_round_end(state, umpire), umpire)
        if state.result:
            return state
        quiet_rounds = state.turn.quiet_rounds + 1
        if why := self.why_last_round(state):
            return self.decided_on_points(state, why, umpire)
        if self.is_contest(state) and quiet_rounds > self.most_quiet_rounds:
            return self.decided_on_points(
                state, f"no one was harmed for {self.most_quiet_rounds} rounds", umpire
            )
        turn = state.turn.but(quiet_rounds=min(quiet_rounds, self.most_quiet_rounds), ready_to_stop=())
        return self._begin_round(state.but(turn=turn), umpire)

    def _begin_round(self, state: S, umpire: Umpire) -> S:
        state = state.but(turn=state.turn.but(round=state.turn.round + 1))
        state = state.but(turn=state.turn.but(order=tuple(self.order(state, umpire))))
        return self._begin_phase(state, self.phases[0], umpire)

    def _begin_phase(self, state: S, phase: Phase, umpire: Umpire) -> S:
        side = "" if phase.together else next(iter(state.turn_order), "")
        state = state.but(turn=state.turn.but(phase=phase.name, side=side, done=()))
        return self.on_turn_start(self.on_phase_start(state, umpire), umpire)

    def _turn_began(self, state: S) -> TurnBegan:
        phase = self.phase(state).name if len(self.phases) > 1 else ""
        return TurnBegan(round=state.turn.round, phase=phase, side=state.turn.side)

    def _unplaced(self, state: S) -> list[str]:
        return [unit.name for unit in state.units if not unit.at and self.presence(state, unit).on_map]


def roll_for_order(sides: Sequence[str], dice: Dice, umpire: Umpire) -> tuple[str, ...]:
    """Highest first. Sides that tie roll again among themselves."""
    order = _ranked(sides, lambda side: umpire.roll(f"{side}'s roll for order", dice), _MOST_REROLLS)
    umpire.say(f"Order of play: {', '.join(order)}.")
    return order


def _ranked(sides: Sequence[str], roll: Callable[[str], int], rerolls: int) -> tuple[str, ...]:
    if len(sides) < 2 or not rerolls:
        return tuple(sides)
    rolled = {side: roll(side) for side in sides}
    order: list[str] = []
    for total in sorted(set(rolled.values()), reverse=True):
        order += _ranked([side for side in sides if rolled[side] == total], roll, rerolls - 1)
    return tuple(order)


def _has_harmed(umpire: Umpire) -> bool:
    return any(isinstance(event, Damaged | Lost) for event in umpire.events)
