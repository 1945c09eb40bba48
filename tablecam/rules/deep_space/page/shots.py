"""The shots that one craft has at another, each with its evidence and the button that fires it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tablecam.errors import InputError, suggestion
from tablecam.model import fold
from tablecam.rules import shapes
from tablecam.rules.deep_space import tables
from tablecam.rules.deep_space.combat import damage, firing, guns, ranging
from tablecam.rules.deep_space.combat.guns import Order, Shot
from tablecam.rules.deep_space.craft import Craft
from tablecam.rules.deep_space.missiles import flight, guidance, salvos
from tablecam.rules.deep_space.missiles.launching import Launch
from tablecam.rules.deep_space.page import odds, overlays
from tablecam.rules.deep_space.rulebook import Breach, Rule
from tablecam.rules.deep_space.state import Battle
from tablecam.rules.deep_space.timing import out_of_turn
from tablecam.rules.forms import Input, choice, inputs_for, number
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Measurement, Odds, OddsQuery
from tablecam.rules.views import Offer

_A_MISSILE_IS_WORTH = 0.5
"""Against a gun's shot of the same odds: it is used up, and its target may dodge it or shoot it down."""


def shots(state: Battle, attacker: Craft, target: Craft) -> list[Odds]:
    if attacker.is_missile:
        is_its_target = attacker.target == target.id and attacker.kind != "mine"
        return [_in_flight(state, attacker, target)] if is_its_target else []
    is_friend = attacker.side == target.side != "" and target.is_vessel and not target.is_wrecked
    if is_friend or target.kind == "asteroid":
        return []
    facing = _Facing(state, attacker, target, ranging.measure(state, attacker, target))
    volleys = {kind: facing.volley(kind) for kind in guns.gun_kinds(attacker)}
    stocked = (kind for kind in salvos.missile_kinds(attacker) if guns.unfired(state, attacker, kind))
    listed = [*volleys.values(), *map(facing.salvo, stocked)]
    if kinds := [kind for kind, volley in volleys.items() if volley.verdict.allows]:
        listed += [*facing.at_a_component(kinds), *facing.with_squadron()]
    return sorted(listed, key=lambda shot: (not shot.verdict.allows, -shot.worth))


def best_of(state: Battle, pairs: Sequence[tuple[Craft, Craft]]) -> tuple[Odds, Craft, Craft] | None:
    """The best volley of guns between any attacker and its target. Sight is dear, so it is tested last."""
    ranked = [(shot, *pair) for pair in pairs for shot in _if_in_sight(state, *pair)]
    sight: dict[tuple[str, str], Measurement] = {}
    for shot, attacker, target in sorted(ranked, key=lambda entry: -entry[0].volley.breach_chance):
        if (pair := (attacker.id, target.id)) not in sight:
            sight[pair] = ranging.measure(state, attacker, target)
        if not any(guns.blocked(sight[pair])):
            return odds.of_shot(shot), attacker, target
    return None


def answer(state: Battle, attacker: Craft, target: Craft, query: OddsQuery) -> Odds:
    """One weapon's odds, whoever's turn it is."""
    kind = _known(query.weapon, [*tables.GUNS, *tables.MISSILES], "weapon")
    mount = _known(query.mount, ["turret", "fixed", "hold"], "mount") if query.mount else None
    if kind == "mine":
        raise InputError("A mine is not aimed, so it has no odds. It goes off when a ship passes by.")
    if attacker.kind == kind:
        return _in_flight(state, attacker, target)
    measurement = ranging.measure(state, attacker, target)
    if not any(weapon.kind == kind and mount in (None, weapon.mount) for weapon in attacker.weapons):
        lacking = Breach(f"{attacker.name} carries no {kind}{f' ({mount})' if mount else ''}.", Rule.BUILDING)
        return Odds(kind, lacking.verdict, facts={"range": measurement.range, "hit": 0.0, "breach": 0.0})
    order = Order(kind, mount, query.count, query.component)
    if kind in tables.GUNS:
        return odds.of_shot(guns.aim(state, attacker, target, order, measurement))
    salvo = salvos.prepare(state, attacker, target, order, measurement)
    shown = odds.of_shot(salvo.shot)
    return odds.with_forecast(state, shown, salvo.forecast) if salvo.forecast else shown


@dataclass(frozen=True)
class _Facing:
    """An attacker and its target, measured once for all of its weapons."""

    state: Battle
    attacker: Craft
    target: Craft
    measurement: Measurement

    def volley(self, kind: str, parts: dict[str, str] | None = None) -> Odds:
        """At the hull, or at one of these components."""
        order = Order(kind, at_component=bool(parts))
        shot = guns.aim(self.state, self.attacker, self.target, order, self.measurement)
        shot = shot.barred_by(*firing.not_its_moment(self.state, self.attacker, self.target, kind))
        action = firing.Fire.parse(self._fields(kind, count=shot.volley.count))
        inputs = self._choices(shot.volley.count)
        fire = Offer("Fire", action, inputs, rank="main", rolls_dice=True, asks_first=False)
        if parts:
            which = choice("component", "Component", parts)
            fire = Offer("Aim", action.but(component=next(iter(parts))), (which, *inputs), rolls_dice=True)
        return replace(odds.of_shot(shot), fire=fire, shapes=tuple(self._evidence(shot)))

    def at_a_component(self, kinds: list[str]) -> Iterator[Odds]:
        """One such shot is enough to list, and last: that of the guns best for it."""
        if parts := damage.components_of(self.target):
            best = max((self.volley(kind, parts) for kind in kinds), key=lambda shot: shot.worth)
            if best.worth:
                yield replace(best, worth=0)

    def with_squadron(self) -> Iterator[Odds]:
        for kind, volley in guns.joint_volleys(self.state, self.attacker, self.target).items():
            untimely = tuple(firing.not_its_moment(self.state, self.attacker, self.target, kind))
            shot = Shot(volley, self.measurement, tables.GUNS[kind].range, untimely)
            fire = Offer("Fire", firing.Fire.parse(self._fields(kind, with_squadron=True)), rolls_dice=True)
            lines = shapes.lines(
                ([b.shooter.position, self.target.position] for b in volley.batteries), "info"
            )
            yield replace(odds.of_shot(shot), fire=fire, shapes=(lines,))

    def salvo(self, kind: str) -> Odds:
        """Rockets go all at once, and other missiles singly, unless the player changes that."""
        state, ship = self.state, self.attacker
        order = Order(kind, count=None if kind == "rocket" else 1)
        salvo = salvos.prepare(state, ship, self.target, order, self.measurement)
        action = Launch.parse(self._fields(kind, count=salvo.stores.count))
        inputs = self._choices(guns.unfired(state, ship, kind))
        launch = Offer("Launch", action, inputs, rank="main", rolls_dice=state.microscale, asks_first=False)
        shown = odds.of_shot(salvo.shot.barred_by(*out_of_turn(state, ship)))
        if shown.verdict.rule == Rule.LAUNCH:
            shown = replace(shown, shapes=tuple(overlays.launch_arcs(state, ship, kind, "bad")))
        elif salvo.forecast:
            shown = odds.with_forecast(state, shown, salvo.forecast)
        return replace(shown, fire=launch, worth=shown.worth * _A_MISSILE_IS_WORTH)

    def _fields(self, kind: str, **more: object) -> dict[str, object]:
        return {"unit": self.attacker.id, "target": self.target.id, "weapon": kind, **more}

    def _choices(self, most: int) -> tuple[Input, ...]:
        count = (number("count", "How many", 1, most),) if most > 1 else ()
        has_free_sensors = self.attacker.has("sensors") and not self.attacker.this_turn.sensor_target
        return (*count, *(inputs_for(firing.Fire, ["use_sensors"]) if has_free_sensors else ()))

    def _evidence(self, shot: Shot) -> Iterator[Shape]:
        verdict, first_row = shot.verdict, shot.volley.batteries[0].rows[0]
        if self.attacker.weapons[first_row].mount == "fixed":
            yield overlays.arc(self.state, self.attacker, 0, tables.FIXED_ARC_DEG, shot.reach, verdict.tone)
        elif verdict.rule == Rule.RANGE and math.isfinite(shot.reach):
            yield overlays.range_ring(
                self.state, self.attacker, shot.reach, verdict.tone, f"{shot.reach:g} in"
            )


def _if_in_sight(state: Battle, attacker: Craft, target: Craft) -> Iterator[Shot]:
    """Each volley that range and arcs allow."""
    if attacker.side != state.turn.side:  # Its guns will be ready again on its own turn.
        attacker = attacker.but(weapons=tuple(weapon.but(used=0) for weapon in attacker.weapons))
    measured = ranging.measure_range(state, attacker, target)
    for kind in guns.gun_kinds(attacker):
        if math.floor(measured.range - measured.error) <= tables.GUNS[kind].range:
            shot = guns.aim(state, attacker, target, Order(kind), measured)
            if shot.verdict.allows:
                yield shot


def _in_flight(state: Battle, missile: Craft, target: Craft) -> Odds:
    forecast = guidance.forecast(state, missile.but(target=target.id))
    volley = flight.foreseen_attack(state, forecast, target)
    absences = tuple(ranging.absences(state, missile, target))
    shot = Shot(volley, ranging.measure_range(state, missile, target), math.inf, absences)
    return odds.with_forecast(state, odds.of_shot(shot), forecast)


def _known(word: str, known: Sequence[str], what: str) -> str:
    if found := next((choice for choice in known if fold(choice) == fold(word)), None):
        return found
    raise InputError(f"There is no {what} called {word!r:.40}. {suggestion(word, known)}")
