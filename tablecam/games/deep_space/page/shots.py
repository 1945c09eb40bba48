"""The shots that one craft has at another, each with its evidence and the button that fires it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tablecam.errors import InputError
from tablecam.games.deep_space import tables
from tablecam.games.deep_space.combat import damage, firing, guns, ranging
from tablecam.games.deep_space.combat.guns import Order, Shot
from tablecam.games.deep_space.combat.ranging import Gap
from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.missiles import flight, guidance, launching
from tablecam.games.deep_space.missiles.launching import Launch
from tablecam.games.deep_space.page import overlays
from tablecam.games.deep_space.page.odds import A_MISSILE_IS_WORTH, of_salvo, of_shot, with_forecast
from tablecam.games.deep_space.state import Battle, plays_later_this_round
from tablecam.games.deep_space.tables import Rule
from tablecam.rules import shapes
from tablecam.rules.forms import Input, choice, inputs_for, number
from tablecam.rules.shapes import Shape
from tablecam.rules.verdicts import Measurement, Odds, OddsQuery, Verdict
from tablecam.rules.views import Offer
from tablecam.rules.wording import known_word

POINTLESS_BELOW = 0.005


def with_sight(state: Battle, unit: Craft, target: Craft, measured: Measurement) -> Measurement:
    gap = ranging.measure(state, unit, target)
    evidence = [shapes.area(outline, "bad") for _, outline in gap.blockers]
    if gap.free_line and gap.free_line != gap.ends:
        evidence.append(shapes.line(gap.free_line, "good", "sight line", dashed=True))
    sight = Verdict.of(gap.sight_objections(), Rule.SIGHT)
    return replace(measured, range=gap.range, sight=sight, shapes=tuple(evidence))


def shots(state: Battle, attacker: Craft, target: Craft) -> list[Odds]:
    if attacker.is_missile:
        is_its_target = attacker.target == target.id and attacker.kind != "mine"
        return [_in_flight(state, attacker, target)] if is_its_target else []
    is_friend = attacker.side == target.side != "" and target.is_vessel and not target.is_wrecked
    if is_friend or target.kind == "asteroid":
        return []
    facing = _Facing(state, attacker, target, ranging.measure(state, attacker, target))
    volleys = {kind: facing.volley(kind) for kind in guns.gun_kinds(attacker)}
    stocked = (kind for kind in launching.missile_kinds(attacker) if guns.unfired(state, attacker, kind))
    listed = [*volleys.values(), *map(facing.salvo, stocked)]
    if kinds := [kind for kind, volley in volleys.items() if volley.verdict.allows]:
        listed += [*facing.at_a_component(kinds), *facing.with_squadron()]
    listed.sort(key=lambda shot: (not shot.verdict.allows, -shot.worth))
    if caution := _caution(state, attacker, target):
        listed = [replace(shot, note=f"{shot.note} {caution}") for shot in listed]
    return [replace(shot, is_minor=shot.verdict.allows and shot.worth < POINTLESS_BELOW) for shot in listed]


def leading_shots(state: Battle, attacker: Craft, target: Craft) -> list[Odds]:
    """The guns that beat any missile, whose flight is slow to foresee."""
    facing = _Facing(state, attacker, target, ranging.measure(state, attacker, target))
    volleys = [*map(facing.volley, guns.gun_kinds(attacker)), *facing.with_squadron()]
    return [volley for volley in volleys if volley.verdict.allows and volley.worth > A_MISSILE_IS_WORTH]


def odds(state: Battle, attacker: Craft, target: Craft, query: OddsQuery) -> Odds:
    """One weapon's odds, whoever's turn it is."""
    kind = known_word(query.weapon, [*tables.GUNS, *tables.MISSILES], "There is no weapon called")
    mount = query.mount and known_word(query.mount, ["turret", "fixed", "hold"], "There is no mount called")
    if kind == "mine":
        raise InputError("A mine is not aimed, so it has no odds. It goes off when a ship passes by.")
    if attacker.kind == kind:
        return _in_flight(state, attacker, target)
    gap = ranging.measure(state, attacker, target)
    if not any(weapon.kind == kind and mount in (None, "", weapon.mount) for weapon in attacker.weapons):
        wanted = f"{kind} ({mount})" if mount else kind
        lacking = Verdict("no", f"{attacker.name} carries no {wanted}.", Rule.BUILDING)
        return Odds(kind, lacking, facts={"range": gap.range, "hit": 0.0, "breach": 0.0})
    order = Order(kind, mount or None, query.count, query.component)
    if kind in tables.GUNS:
        return of_shot(guns.aim(state, attacker, target, order, gap))
    return of_salvo(state, launching.prepare(state, attacker, target, order))


@dataclass(frozen=True)
class _Facing:
    """An attacker and its target, measured once for all of its weapons."""

    state: Battle
    attacker: Craft
    target: Craft
    gap: Gap

    def volley(self, kind: str, parts: dict[str, str] | None = None) -> Odds:
        """At the hull, or at one of these components."""
        order = Order(kind, at_component=bool(parts))
        shot = guns.aim(self.state, self.attacker, self.target, order, self.gap)
        action = firing.Fire.parse(self._fields(kind, count=shot.volley.count))
        inputs = self._inputs(shot.volley.count)
        fire = Offer("Fire", action, inputs, rank="main", asks_first=False)
        if parts:
            which = choice("component", "Component", parts)
            fire = Offer("Aim", action.but(component=next(iter(parts))), (which, *inputs))
        evidence = tuple(self._evidence(shot, tables.GUNS[kind].range))
        return replace(of_shot(shot), fire=fire, shapes=evidence)

    def at_a_component(self, kinds: list[str]) -> Iterator[Odds]:
        """Each kind of gun that has a chance. They rank below every shot at the hull."""
        if parts := damage.components_of(self.target):
            aimed = sorted((self.volley(kind, parts) for kind in kinds), key=lambda shot: -shot.worth)
            yield from (replace(shot, worth=0) for shot in aimed if shot.worth)

    def with_squadron(self) -> Iterator[Odds]:
        for kind, volley in guns.joint_volleys(self.state, self.attacker, self.target).items():
            fire = Offer("Fire", firing.Fire.parse(self._fields(kind, with_squadron=True)))
            lines = [[battery.shooter.position, self.target.position] for battery in volley.batteries]
            shown = of_shot(Shot(volley, self.gap, objections=()))
            yield replace(shown, fire=fire, shapes=(shapes.lines(lines, "info"),))

    def salvo(self, kind: str) -> Odds:
        state, ship = self.state, self.attacker
        salvo = launching.prepare(state, ship, self.target, launching.usual_order(kind))
        action = Launch.parse(self._fields(kind, count=salvo.stores.count))
        inputs, shown = self._inputs(guns.unfired(state, ship, kind)), of_salvo(state, salvo)
        if shown.verdict.rule == Rule.LAUNCH:
            shown = replace(shown, shapes=tuple(overlays.launch_arcs(state, ship, kind, "bad")))
        return replace(shown, fire=Offer("Launch", action, inputs, rank="main", asks_first=False))

    def _fields(self, kind: str, **more: object) -> dict[str, object]:
        return {"unit": self.attacker.id, "target": self.target.id, "weapon": kind, **more}

    def _inputs(self, most: int) -> tuple[Input, ...]:
        count = (number("count", "How many", 1, most),) if most > 1 else ()
        has_free_sensors = self.attacker.has("sensors") and not self.attacker.this_turn.sensor_target
        return (*count, *(inputs_for(firing.Fire, ["use_sensors"]) if has_free_sensors else ()))

    def _evidence(self, shot: Shot, reach: float) -> Iterator[Shape]:
        verdict, first_row = shot.verdict, shot.volley.batteries[0].rows[0]
        if self.attacker.weapons[first_row].mount == "fixed":
            yield overlays.arc(self.state, self.attacker, reach, verdict.tone, way=(0, tables.FIXED_ARC_DEG))
        elif verdict.rule == Rule.RANGE and math.isfinite(reach):
            yield overlays.arc(self.state, self.attacker, reach, verdict.tone, f"{reach:g} in")


def _caution(state: Battle, attacker: Craft, target: Craft) -> str:
    """What the shot may cost its own side."""
    if plays_later_this_round(state, attacker.side):
        return "Guns fired now cannot fire on their own turn this round."
    answering = " and ".join(ship.name for ship in firing.who_fires_back(state, attacker, target))
    return f"{answering} may fire back." if answering else ""


def _in_flight(state: Battle, missile: Craft, target: Craft) -> Odds:
    forecast = guidance.forecast(state, missile.but(target=target.id))
    volley = flight.foreseen_attack(state, forecast, target)
    objections = tuple(ranging.meeting_objections(state, missile, target))
    shot = Shot(volley, ranging.measure_range(state, missile, target), objections)
    return with_forecast(state, of_shot(shot), forecast)
