"""The buttons for the whole table, a ship, a missile, and either of those with a target or a spot."""

from collections.abc import Iterator

from tablecam.games.missile_bay import crew, movement
from tablecam.games.missile_bay.combat import defence, launching
from tablecam.games.missile_bay.combat.launching import Launch, Steer
from tablecam.games.missile_bay.page import odds
from tablecam.games.missile_bay.pieces import FASTEST, Missile, Piece, Ship
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import MissileKind
from tablecam.geometry.plane import Point
from tablecam.rules.forms import Input, choice, inputs_for
from tablecam.rules.views import Offer, Rank, Viewer

_FOR_A_SPOT: dict[MissileKind, str] = {"probe": "Probe", "beacon": "Beacon", "escape-pod": "Escape pod"}


def side_offers(state: Engagement, viewer: Viewer) -> Iterator[Offer]:
    for probe in state.every(Missile):
        if probe.question:
            for word, yes in (("Yes", True), ("No", False)):
                answer = launching.AnswerScan(unit=probe.id, yes=yes)
                yield Offer(f"{word}, to {probe.name}", answer, detail=probe.question, rank="urgent")


def unit_offers(state: Engagement, unit: Piece) -> Iterator[Offer]:
    if unit.at and state.is_under_way and isinstance(unit, Ship | Missile):
        yield from _ship_offers(state, unit) if isinstance(unit, Ship) else _missile_offers(state, unit)


def target_offers(state: Engagement, unit: Piece, target: Piece) -> Iterator[Offer]:
    is_piloted = state.is_under_way and isinstance(unit, Missile) and unit.pilots and unit.target != target.id
    if is_piloted and target.kind == ("planet" if unit.kind == "escape-pod" else "ship"):
        yield Offer(f"Make for {target.name}", Steer(unit=unit.id, target=target.id), rank="main")


def spot_offers(state: Engagement, unit: Piece, spot: Point) -> Iterator[Offer]:
    if unit.at is None or not state.is_under_way:
        return
    if isinstance(unit, Missile) and unit.pilots:
        yield Offer("Fly here", Steer(unit=unit.id, spot=state.centre(spot)))
    elif isinstance(unit, Ship) and launching.can_launch(unit):
        for kind, label in _FOR_A_SPOT.items():
            launch = Launch(unit=unit.id, kind=kind, spot=state.centre(spot), bay=launching.best_bay(unit))
            chance = f"{launch.check(state, unit).chance:.0%} to launch."
            yield odds.launch_offer(f"{label} here", launch.with_usual_passengers(unit), unit, chance)


def _ship_offers(state: Engagement, ship: Ship) -> Iterator[Offer]:
    yield from _fights(ship)
    for module in ship.broken:
        if (repair := crew.Repair(unit=ship.id, module=module)).verdict(state).allows:
            yield Offer(f"Repair {module}", repair, detail=f"{crew.repair_check(ship).chance:.0%} to work.")
    if (dodge := defence.Dodge(unit=ship.id)).verdict(state).allows:
        is_hunted = any(m.target == ship.id and m.side != ship.side for m in state.every(Missile))
        yield Offer("Dodge the next missile", dodge, rank="usual" if is_hunted else "rare")
    for side in dict.fromkeys(map(ship.side_of, ship.crew)):
        yield from _walks(ship, side)
    planned = ship.speed if ship.next_speed is None else ship.next_speed
    for speed in (ship.speed + 1, ship.speed, ship.speed - 1):
        if ship.is_manned and speed != planned and 0 <= speed <= FASTEST:
            change = movement.SetSpeed(unit=ship.id, speed=speed)
            rank: Rank = "usual" if speed > ship.speed else "rare"
            yield Offer(f"Speed {speed} next round", change, (), "A faster ship is harder to hit.", rank)


def _missile_offers(state: Engagement, missile: Missile) -> Iterator[Offer]:
    if (scan := launching.Scan(unit=missile.id)).verdict(state).allows:
        yield Offer("Scan", scan, inputs_for(launching.Scan, ["question"]), rank="main")
    target = state.target_of(missile)
    if missile.pilots and missile.kind != "escape-pod" and isinstance(target, Ship):
        modules = {"": "Roll for it", **{name: name for name in target.grid.cells}}
        steer = Steer(unit=missile.id, target=target.id, module=missile.aim if missile.aim in modules else "")
        which = choice("module", "Module", modules)
        yield Offer("Pick the module", steer, (which,), "It takes one passenger's action.")


def _fights(ship: Ship) -> Iterator[Offer]:
    for place, person in enumerate(ship.crew):
        if person.can_act and (foes := crew.foes_of(ship, place)):
            fight = crew.Fight(unit=ship.id, who=place, foe=foes[0])
            whom = (_who("foe", "Whom", ship, foes),) if len(foes) > 1 else ()
            chance = f"{crew.fight_check(person).chance:.0%} to hit {ship.name_of(ship.crew[foes[0]])}."
            yield Offer(f"{ship.name_of(person)} attacks", fight, whom, chance, asks_first=False)


def _walks(ship: Ship, side: str) -> Iterator[Offer]:
    own = {place: person for place, person in enumerate(ship.crew) if ship.side_of(person) == side}
    able = [place for place, person in own.items() if person.is_fit and not person.moved]
    if not able or not ship.grid.cells:
        return
    people = "crew" if side == ship.side else f"{side}'s boarders"
    modules = {name: f"{name}, broken" if name in ship.broken else name for name in ship.grid.cells}
    foes = map(ship.module_of, ship.foes_of(side).values())
    wanted = next(name for name in (*foes, *ship.broken, *modules) if name in modules)
    who, where = _who("who", "Who", ship, able), choice("module", "To", modules)
    walk, is_needed = crew.Walk(unit=ship.id, who=able[0], module=wanted), ship.broken or ship.is_boarded
    yield Offer(f"Move {people}", walk, (who, where), rank="usual" if is_needed else "rare")
    is_last = side == ship.side and not ship.without_people(able[0]).is_manned
    question = f"Leave no one aboard? {ship.name} will drift, and be out of the fight." if is_last else ""
    step_out = crew.StepOutside(unit=ship.id, who=able[0])
    yield Offer(f"Send {people} outside", step_out, (who,), rank="rare", question=question)


def _who(name: str, label: str, ship: Ship, places: list[int]) -> Input:
    return choice(name, label, {p: f"{ship.crew[p].name}, in {ship.module_of(ship.crew[p])}" for p in places})
