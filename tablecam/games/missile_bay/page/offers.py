"""The buttons for the whole table, a ship, a missile, and either of those with a target or a spot."""

from collections.abc import Iterator

from tablecam.games.missile_bay import checks, crew, movement, scans, turns
from tablecam.games.missile_bay.combat import defence, launching
from tablecam.games.missile_bay.combat.launching import Launch, Steer
from tablecam.games.missile_bay.page import odds
from tablecam.games.missile_bay.pieces import FASTEST, Missile, Piece, Ship
from tablecam.games.missile_bay.state import Engagement
from tablecam.games.missile_bay.tables import FIGHT_DIFFICULTY, PHASES, MissileKind
from tablecam.geometry.plane import Point
from tablecam.rules.forms import Input, Option, choice, inputs_for
from tablecam.rules.views import Offer

_FOR_A_SPOT: dict[MissileKind, str] = {"probe": "Probe", "beacon": "Beacon", "escape-pod": "Escape pod"}


def table_offers(state: Engagement) -> Iterator[Offer]:
    for probe in state.every(Missile):
        for word, yes in (("Yes", True), ("No", False)) if probe.question else ():
            answer = scans.AnswerScan(unit=probe.id, yes=yes)
            yield Offer(f"{word}, to {probe.name}", answer, detail=probe.question, rank="urgent")
    if not state.phase_number:
        yield Offer("Start the game", turns.StartGame(), rank="main")
    elif state.is_under_way:
        label = "Next round" if state.phase_number == PHASES else "Next phase"
        yield Offer(
            label, turns.NextPhase(), detail="Ships drift, then missiles fly.", rank="main", rolls_dice=True
        )
        for side in state.fighting_sides:
            yield Offer(f"{side} concedes", turns.Concede(side=side), rank="rare")


def ship_offers(state: Engagement, ship: Ship) -> Iterator[Offer]:
    for module in ship.broken:
        if not crew.repair_veto(ship, module):
            chance = f"{crew.repair_check(ship).chance:.0%} to work."
            yield Offer(
                f"Repair {module}", crew.Repair(unit=ship.id, module=module), detail=chance, rolls_dice=True
            )
    if not defence.dodge_veto(ship):
        is_hunted = any(m.target == ship.id and m.side != ship.side for m in state.every(Missile))
        yield Offer(
            "Dodge the next missile", defence.Dodge(unit=ship.id), rank="usual" if is_hunted else "rare"
        )
    yield from _fights(ship)
    for side in dict.fromkeys(map(ship.side_of, ship.crew)):
        yield from _walks(ship, side)
    planned = ship.speed if ship.next_speed is None else ship.next_speed
    for speed in (ship.speed + 1, ship.speed, ship.speed - 1):
        if ship.is_manned and speed != planned and 0 <= speed <= FASTEST:
            yield Offer(
                f"Speed {speed} next round", movement.SetSpeed(unit=ship.id, speed=speed), rank="rare"
            )


def spot_offers(state: Engagement, ship: Ship, spot: Point) -> Iterator[Offer]:
    for kind, label in _FOR_A_SPOT.items() if launching.can_launch(ship) else ():
        launch = Launch(unit=ship.id, kind=kind, spot=state.centre(spot), bay=launching.best_bay(ship))
        chance = f"{launch.check(state, ship).chance:.0%} to launch."
        yield odds.launch_offer(f"{label} here", launch.with_usual_passengers(ship), ship, chance)


def missile_offers(state: Engagement, missile: Missile) -> Iterator[Offer]:
    if missile.kind == "probe" and not missile.scanned:
        yield Offer("Scan", scans.Scan(unit=missile.id), inputs_for(scans.Scan, ["question"]), rank="main")
    target = state.target_of(missile)
    if missile.pilots and missile.kind != "escape-pod" and isinstance(target, Ship):
        modules = choice(
            "module", "Module", {"": "Roll for it", **{name: name for name in target.grid.cells}}
        )
        steer = Steer(unit=missile.id, target=target.id, module=missile.aim)
        yield Offer("Pick the module", steer, (modules,), "It takes one passenger's action.")


def steering_offers(state: Engagement, missile: Missile, goal: Piece | Point) -> Iterator[Offer]:
    if not missile.pilots:
        return
    if isinstance(goal, tuple):
        yield Offer("Fly here", Steer(unit=missile.id, spot=state.centre(goal)))
    elif goal.kind == ("planet" if missile.kind == "escape-pod" else "ship") and goal.id != missile.target:
        yield Offer(f"Make for {goal.name}", Steer(unit=missile.id, target=goal.id), rank="main")


def _fights(ship: Ship) -> Iterator[Offer]:
    for place, person in enumerate(ship.crew):
        if person.can_act and (foes := crew.foes_of(ship, place)):
            chance = checks.skill_check(person.combat, FIGHT_DIFFICULTY).chance
            yield Offer(
                f"{ship.name_of(person)} attacks",
                crew.Fight(unit=ship.id, who=place, foe=foes[0]),
                (_who("foe", "Whom", ship, foes),) if len(foes) > 1 else (),
                f"{chance:.0%} to hit {ship.name_of(ship.crew[foes[0]])}.",
                rank="main",
                rolls_dice=True,
                asks_first=False,
            )


def _walks(ship: Ship, side: str) -> Iterator[Offer]:
    able = [
        p
        for p, person in enumerate(ship.crew)
        if ship.side_of(person) == side and person.is_fit and not person.moved
    ]
    if not able or not ship.grid.cells:
        return
    people = "crew" if side == ship.side else f"{side}'s boarders"
    modules = {name: f"{name}, broken" if name in ship.broken else name for name in ship.grid.cells}
    wanted = next((name for name in ship.broken if name in modules), next(iter(modules)))
    who = _who("who", "Who", ship, able)
    yield Offer(
        f"Move {people}",
        crew.Walk(unit=ship.id, who=able[0], module=wanted),
        (who, choice("module", "To", modules)),
    )
    yield Offer(f"Send {people} outside", crew.StepOutside(unit=ship.id, who=able[0]), (who,), rank="rare")


def _who(name: str, label: str, ship: Ship, places: list[int]) -> Input:
    people = (Option(p, f"{ship.crew[p].name}, in {ship.module_of(ship.crew[p])}") for p in places)
    return Input(name, label, "choice", options=tuple(people))
