"""Territory behind the protocol that the page and the terminal speak."""

from collections.abc import Mapping, Sequence

from tablecam.errors import InputError, suggestion
from tablecam.games.territory import (
    building,
    combat,
    command,
    corrections,
    deployment,
    field,
    movement,
    sight,
    tables,
    turns,
    vehicles,
)
from tablecam.games.territory.page import cards, overlays, proposals, side_offers, unit_offers
from tablecam.games.territory.reinforcements import Reinforce
from tablecam.games.territory.state import Piece, Territory
from tablecam.geometry.plane import Point, Pose
from tablecam.model import normalise_key
from tablecam.rules.forms import Input
from tablecam.rules.protocol import Rules
from tablecam.rules.shapes import Shape
from tablecam.rules.state import MAIN_MAP
from tablecam.rules.verdicts import Inspection, Measurement, MoveVerdict, Odds, OddsQuery, Placement
from tablecam.rules.views import Card, Offer, Panel, Selection, Stat, Status, Token, Viewer


class TerritoryRules(Rules[Territory, Piece]):
    id = "territory"
    title = "Territory"
    credit = "A Brikwars scenario by Benjamin Whytcross (LUGNET, 2005). BrikWars is by Mike Rayhawk."
    state_type = Territory
    actions = (
        corrections.FitField,
        deployment.StartDeployment,
        deployment.RollPlate,
        deployment.Land,
        deployment.FireOnArrival,
        deployment.HoldFire,
        deployment.DeployTheRest,
        deployment.StartBattle,
        movement.SetWaypoints,
        movement.Move,
        vehicles.GetIn,
        vehicles.GetOut,
        sight.CallSight,
        combat.Fire,
        corrections.SetRoof,
        corrections.CorrectPlace,
        corrections.CallStraddle,
        Reinforce,
        turns.EndTurn,
        turns.CallTime,
    )
    surface = "plates"
    terrain_kinds = tables.TERRAIN_KINDS
    setting_names = (
        "ending",
        "criticals",
        "fire_out_of_command",
        "vehicles_need_crew",
        "cover_modifier",
        "one_hand_modifier",
        "limits",
        "house",
    )

    def templates(self, state: Territory) -> Mapping[str, Mapping[str, object]]:
        return building.templates()

    def design_inputs(self, state: Territory, unit: Piece) -> Sequence[Input]:
        return building.design_inputs(unit)

    def as_built(self, unit: Piece) -> Piece:
        return unit.rested().raised_to(0).but(dead=False, aboard="", straddles=None)

    def inspect_unit(self, state: Territory, unit: Piece) -> Inspection:
        cost, in_command = building.price(state, unit), command.in_command(state, unit)
        stats = [Stat("Cost", f"{cost} CP"), Stat("Armor", str(building.profile(state, unit).armor))]
        if unit.is_vehicle:
            stats.append(Stat("Power", f"{building.power(unit)} of {state.limits.vehicle_power}"))
        if state.where(unit):
            stats.append(Stat("In command", "yes" if in_command else "no"))
        facts = {"cost": cost, "in_command": in_command}
        return Inspection(
            tuple(stats), tuple(building.problems(state, unit)), cards.gear_notes(state, unit), facts
        )

    def inspect_side(self, state: Territory, side: str) -> Inspection:
        cost, plates = building.force_price(state, side), field.holdings(state).of(side)
        stats = [Stat("Cost", f"{cost} of {state.limits.cp} CP")]
        stats += [
            Stat(name.capitalize(), f"{has} of {most}")
            for name, has, most in building.head_counts(state, side)
        ]
        if plates:
            stats.append(Stat("Plates", field.plate_names(plates)))
        is_led = any(piece.kind == "officer" for piece in state.units_of(side))
        notes = () if is_led else ("With no officer, every unit will hold position.",)
        facts = {"cost": cost, "plates": plates, "score": state.score(side)}
        return Inspection(tuple(stats), tuple(building.force_problems(state, side)), notes, facts)

    def status(self, state: Territory, viewer: Viewer) -> Status:
        return cards.status(state, viewer)

    def token(self, state: Territory, unit: Piece) -> Token:
        return cards.token(state, unit)

    def card(self, state: Territory, unit: Piece, viewer: Viewer) -> Card:
        return cards.card(state, unit)

    def map_shapes(self, state: Territory, viewer: Viewer, map_name: str) -> Sequence[Shape]:
        return list(overlays.map_shapes(state)) if map_name == MAIN_MAP else ()

    def unit_shapes(self, state: Territory, unit: Piece) -> Sequence[Shape]:
        return list(overlays.unit_shapes(state, unit))

    def offers(self, state: Territory, viewer: Viewer, selection: Selection) -> Sequence[Offer]:
        piece, target = state.find(selection.unit), state.find(selection.target)
        if piece is None:
            return list(side_offers.for_sides(state))
        if target is not None:
            return list(unit_offers.for_target(state, piece, target))
        if selection.spot is not None:
            return list(unit_offers.for_spot(state, piece, selection.spot))
        return list(unit_offers.for_unit(state, piece))

    def panels(self, state: Territory, viewer: Viewer) -> Sequence[Panel]:
        return list(cards.panels(state, viewer))

    def is_in_place(self, state: Territory, unit: Piece, stand: Pose) -> bool:
        """A figure may face any way."""
        return super().is_in_place(state, unit, stand if unit.is_vehicle else Pose(stand.at, unit.heading))

    def judge_move(self, state: Territory, unit: Piece, placement: Placement) -> MoveVerdict:
        return proposals.judge(state, unit, placement)

    def propose_move(self, state: Territory, unit: Piece, placement: Placement) -> MoveVerdict:
        if state.in_set_up or unit.map != MAIN_MAP or (unit.at is None and not state.is_deploying):
            return self.free_move(state, unit, placement)
        return proposals.propose(state, unit, placement)

    def measure(self, state: Territory, unit: Piece, target: Piece | Point) -> Measurement:
        return sight.measure(state, unit, target)

    def shots(self, state: Territory, attacker: Piece, target: Piece) -> Sequence[Odds]:
        if attacker.side and attacker.side == target.side:
            return ()
        action, objection = (
            (deployment.FireOnArrival, deployment.objection)
            if state.is_deploying
            else (combat.Fire, combat.objection)
        )
        return [
            shot.odds(action(unit=attacker.id, target=target.id, weapon=shot.weapon_index), objection(shot))
            for shot in combat.shots(state, attacker, target, on_arrival=state.is_deploying)
        ]

    def best_shot(self, state: Territory, attacker: Piece, target: Piece) -> Odds | None:
        shot = combat.best_shot(state, attacker, target, on_arrival=state.is_deploying)
        return shot.odds() if shot else None

    def odds(self, state: Territory, attacker: Piece, target: Piece, query: OddsQuery) -> Odds:
        if query.mount or query.component or (query.count or 1) > 1:
            raise InputError(
                "In Territory one weapon fires at a time. Leave out --mount, --count and --component."
            )
        for shot in combat.shots(state, attacker, target):
            if normalise_key(shot.weapon.name) == normalise_key(query.weapon):
                return shot.odds()
        names = (weapon.name for weapon in attacker.weapons)
        raise InputError(f"{attacker.name} has no {query.weapon!r:.60}. {suggestion(query.weapon, names)}")
