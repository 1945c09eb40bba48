"""The one class that a game fills in. Its defaults make a game with free movement and no weapons."""

import math
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, Generic, Literal

import shapely

from tablecam.errors import InputError, suggestion
from tablecam.geometry.hulls import nearest_points
from tablecam.geometry.plane import Point, Pose
from tablecam.model import normalise_key
from tablecam.rules import shapes
from tablecam.rules.action import AnyAction
from tablecam.rules.common_actions import COMMON_ACTIONS, Place
from tablecam.rules.forms import Input, inputs_for
from tablecam.rules.parts import actions_in, functions_in, tactics_in
from tablecam.rules.shapes import Shape
from tablecam.rules.state import SET_UP, S, U, Unit, range_error
from tablecam.rules.tactics import Tactics
from tablecam.rules.turn_offers import turn_offers
from tablecam.rules.turns import Presence, Turns
from tablecam.rules.umpire import Umpire
from tablecam.rules.verdicts import Inspection, Measurement, MoveVerdict, Odds, OddsQuery, Placement, Verdict
from tablecam.rules.views import Card, Offer, Panel, Selection, Status, Token, Viewer
from tablecam.rules.wording import look_up

IN_PLACE_MM = 12.7
IN_PLACE_DEG = 8.0

ReadyKind = Literal["scenarios", "fleets"]


class Rules(Generic[S, U]):
    """A game system. Every method is a pure function of the state that it is given.

    Ready-made game files sit beside the code: `scenarios/*.toml` (with `demo.toml`) and `fleets/*.toml`.
    """

    id: str
    title: str
    credit: str
    state_type: type[S]
    actions: ClassVar[Sequence[type[AnyAction]]] = ()
    """This game's own actions. Those of `common_actions` come with every game."""
    turns: Turns[S, U] | None = None
    """Brings the actions and buttons that start, end a turn and concede. Without it, anyone acts at will."""
    tactics_type: type[Tactics[S, U]] | None = None
    """With this and `turns`, the computer can play the game."""
    surface: Literal["space", "hex", "plates", "wood"] = "wood"
    """What the demo's table looks like."""
    terrain_kinds: Mapping[str, str] = MappingProxyType({})
    """A label for each kind of area that players may draw."""
    odds_flags: ClassVar[Sequence[str]] = ("mount", "count", "component")
    """The flags of `tablecam odds` that mean something in this game. The others are refused for you."""
    setting_names: ClassVar[Sequence[str]] = ("scale",)
    """The state's fields that the Game settings form edits: house rules, budgets, limits."""
    designs: ClassVar[Mapping[str, Mapping[str, object]]] = {"Unit": {}}
    """Starting points for a new unit, by name, each as a game file would have it."""

    def __init_subclass__(cls, package: str | None = None) -> None:
        """A game of several files passes `package=__package__`, and its parts are found for it.

        Every action in that package joins `actions`, and its `Tactics` class becomes `tactics_type`.
        A function in its `page/` that has the name of a method below stands in for that method.
        """
        super().__init_subclass__()
        if package:
            cls.actions = (*cls.actions, *actions_in(package))
            cls.tactics_type = tactics_in(package) or cls.tactics_type
            for name, function in functions_in(f"{package}.page"):
                if name in vars(Rules):
                    setattr(cls, name, staticmethod(function))

    def for_game(self, state: S) -> "Rules[S, U]":
        """These rules as one game has them. That differs only where the state holds its own rules."""
        return self

    def made_files(self, kind: ReadyKind) -> Mapping[str, dict[str, Any]] | None:
        """Game files that the rules make up, by name, in place of those beside the code."""
        return None

    def with_known_terrain(self, state: S) -> S:
        """`state` with each area's kind spelt as this game spells it. Any other kind is refused."""
        spelling = {normalise_key(kind): kind for kind in self.terrain_kinds}
        for number, area in enumerate(state.terrain, 1):
            if normalise_key(area.kind) not in spelling:
                advice = suggestion(area.kind, self.terrain_kinds)
                raise InputError(
                    f"terrain #{number} > kind: '{area.kind}' is unknown in {self.title}. {advice}"
                )
        return state.but(
            terrain=tuple(area.but(kind=spelling[normalise_key(area.kind)]) for area in state.terrain)
        )

    # The course of a game

    @property
    def all_actions(self) -> Sequence[type[AnyAction]]:
        return (*COMMON_ACTIONS, *(self.turns.actions if self.turns else ()), *self.actions)

    def play(self, state: S, action: AnyAction, umpire: Umpire) -> S:
        """Resolve an action, and end the game if that decided it. A correction of the record never does."""
        after: S = action.resolve(state, umpire)
        if self.turns is None or isinstance(action, COMMON_ACTIONS):
            return after
        return self.turns.settled(after, umpire)

    @property
    def phases(self) -> Sequence[str]:
        """Every value that `turn.phase` may have. Empty if the game does not say."""
        if self.turns is None:
            return ()
        return (SET_UP, *(phase.name for phase in self.turns.phases), *self.turns.other_phases)

    def presence(self, state: S, unit: U) -> Presence:
        if self.turns:
            return self.turns.presence(state, unit)
        # A game without turns may say this only in how it draws the unit, as the first release had it.
        token = self.token(state, unit)
        return Presence("out" if token.is_out else "fighting", token.on_map, token.model == "missile")

    def for_an_empty_seat(self, state: S, side: str) -> AnyAction | None:
        """What to do when the game waits for a side that nobody plays. By default, it goes on waiting."""
        return None

    # Building forces

    def templates(self, state: S) -> Mapping[str, Mapping[str, object]]:
        """Starting points for a new unit, by label, each as a game file would have it."""
        return {name: {"name": name, **design} for name, design in self.designs.items()}

    def design_inputs(self, state: S, unit: U) -> Sequence[Input]:
        """The form that builds this unit. It is asked for again after each edit."""
        own_fields = [name for name in type(unit).model_fields if name not in Unit.model_fields]
        return inputs_for(type(unit), ["name", *own_fields, "length", "width"])

    def as_built(self, unit: U) -> U:
        """The unit as a fleet file keeps it: with no damage and no trace of a turn."""
        return unit.as_built()

    def inspect_unit(self, state: S, unit: U) -> Inspection:
        return Inspection()

    def inspect_side(self, state: S, side: str) -> Inspection:
        return Inspection()

    def settings(self, state: S) -> Sequence[str]:
        """The settings that apply to this game as it stands. `options.altitude` names one of a group."""
        return self.setting_names

    # What a seat sees

    def manual(self, state: S) -> str:
        """Its rules, terms and first turn, in Markdown. A game with a page in `docs/games/` needs none."""
        return ""

    def status(self, state: S, viewer: Viewer) -> Status:
        return Status(self.turns.headline(state) if self.turns else state.result or self.title)

    def token(self, state: S, unit: U) -> Token:
        return Token()

    def card(self, state: S, unit: U, viewer: Viewer) -> Card:
        return Card()

    def map_shapes(self, state: S, viewer: Viewer, map_name: str) -> Iterable[Shape]:
        """What is always drawn: a grid, drift ghosts, held ground. Terrain is drawn for you."""
        return ()

    def unit_shapes(self, state: S, unit: U) -> Iterable[Shape]:
        """What a tap on a placed unit draws: its arcs, and where it may end its move."""
        return ()

    def move_shapes(self, state: S, unit: U) -> Iterable[Shape]:
        """What stays drawn while a move is planned, or when a stand is put down illegally."""
        return self.unit_shapes(state, unit)

    def offers(self, state: S, viewer: Viewer, selection: Selection) -> Sequence[Offer]:
        """Buttons for the whole side (nothing selected), a unit, or a unit and a target or spot.

        Those that the viewer may not act on are dropped for you, and the rest get their verdicts.
        """
        if selection.unit is None:
            of_the_turn = turn_offers(self.turns, state, viewer) if self.turns else ()
            return [*self.side_offers(state, viewer), *of_the_turn]
        if (unit := state.find(selection.unit)) is None:
            return ()
        if target := state.find(selection.target):
            return list(self.target_offers(state, unit, target))
        if selection.spot is not None:
            return list(self.spot_offers(state, unit, selection.spot))
        return list(self.unit_offers(state, unit))

    def side_offers(self, state: S, viewer: Viewer) -> Iterable[Offer]:
        return ()

    def unit_offers(self, state: S, unit: U) -> Iterable[Offer]:
        return ()

    def target_offers(self, state: S, unit: U, target: U) -> Iterable[Offer]:
        return ()

    def spot_offers(self, state: S, unit: U, spot: Point) -> Iterable[Offer]:
        return ()

    def map_names(self, state: S) -> tuple[str, ...]:
        """Maps that the game's own records name. A game file may spell them in any letter case."""
        return ()

    def reserved_sides(self, state: S) -> tuple[str, ...]:
        """Sides that only the host hands out, such as a game master's."""
        return ()

    def panels(self, state: S, viewer: Viewer) -> Iterable[Panel]:
        return ()

    # Moving

    def is_in_place(self, state: S, unit: U, stand: Pose) -> bool:
        """Whether a stand at this pose shows the unit where it is on record."""
        return stand.is_near(unit.pose, IN_PLACE_MM / state.mm_per_unit, IN_PLACE_DEG)

    def judge_move(self, state: S, unit: U, placement: Placement) -> MoveVerdict:
        """Whether the unit can get there, whoever's turn it is. This answers `tablecam move`."""
        return self.free_move(state, unit, placement)

    def propose_move(self, state: S, unit: U, placement: Placement) -> MoveVerdict:
        """The move that a stand or a drag means. The page shows it `checked`, which adds whose turn it is."""
        if state.in_set_up or unit.at is None:
            return self.free_move(state, unit, placement)
        return self.judge_move(state, unit, placement)

    def free_move(self, state: S, unit: U, placement: Placement) -> MoveVerdict:
        end = placement.pose
        confirm = Offer("Confirm", Place(unit=unit.id, at=end.at, heading=end.heading_deg), rank="main")
        if unit.at is None:
            return MoveVerdict(Verdict("yes"), "Deploy here", end, confirm)
        distance = state.length_unit.show(math.dist(unit.at, end.at))
        path = shapes.arrow([unit.at, end.at], "good", distance)
        return MoveVerdict(Verdict("yes"), f"Moved {distance}", end, confirm, shapes=(path,))

    def after_move(self, state: S, unit: U, move: MoveVerdict) -> U:
        """The unit as that move would leave it, for weighing shots. Add whatever else the odds depend on."""
        return unit.but(at=move.end.at, heading=move.end.heading_deg)

    def point_from_coordinates(self, coordinates: Point) -> Point:
        """The point that `--to A,B` names. A hex game reads it as Q,R."""
        return coordinates

    # Shooting

    def measure(self, state: S, unit: U, target: U | Point) -> Measurement:
        """By default, between the nearest points of their outlines."""
        if isinstance(target, tuple):
            ends, error = nearest_points(state.outline(unit), shapely.Point(target)), unit.error
        else:
            ends, error = (
                nearest_points(state.outline(unit), state.outline(target)),
                range_error(unit, target),
            )
        plain = Measurement(math.dist(*ends), error, ends)
        return plain if isinstance(target, tuple) else self.with_sight(state, unit, target, plain)

    def with_sight(self, state: S, unit: U, target: U, measured: Measurement) -> Measurement:
        """A range between two units, with what else lies between them: line of sight, say."""
        return measured

    def shots(self, state: S, attacker: U, target: U) -> Sequence[Odds]:
        """The odds of each of the attacker's weapons, as the page shows them."""
        return ()

    def leading_shots(self, state: S, attacker: U, target: U) -> Iterable[Odds]:
        """The best few of the allowed `shots`. Override it only if they are quicker to find than all."""
        return ()

    def best_shot(self, state: S, attacker: U, target: U) -> Odds | None:
        """The best shot that range and arcs allow, for weighing a move. It ignores whose turn it is."""
        possible = [odds for odds in self.shots(state, attacker, target) if odds.verdict.allows]
        return max(possible, key=lambda odds: odds.worth, default=None)

    def best_of(self, state: S, pairs: Sequence[tuple[U, U]]) -> tuple[Odds, U, U] | None:
        """The best shot among several attackers and targets. Override it only to find that faster."""
        shots = [(odds, *pair) for pair in pairs if (odds := self.best_shot(state, *pair))]
        return max(shots, key=lambda shot: shot[0].worth, default=None)

    def odds(self, state: S, attacker: U, target: U, query: OddsQuery) -> Odds:
        """One weapon's odds, whoever's turn it is. This answers `tablecam odds`."""
        shots = {odds.label: odds for odds in self.shots(state, attacker, target)}
        if not shots:
            raise InputError(f"{attacker.name} has no weapons in {self.title}, so there are no odds to give.")
        return look_up(query.weapon, shots, f"{attacker.name} has no")


AnyRules = Rules[Any, Any]
