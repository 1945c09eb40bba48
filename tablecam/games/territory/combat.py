"""Making an attack, and what a kill does."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from tablecam.games.territory import command, vehicles
from tablecam.games.territory.shot import Shot
from tablecam.games.territory.state import MAX_WEAPONS, Territory
from tablecam.games.territory.tables import Rule
from tablecam.games.territory.turns import TURNS
from tablecam.rules.action import Action
from tablecam.rules.events import Actor, Attacked, Lost
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.state import Name
from tablecam.rules.umpire import Umpire


class Fire(Action[Territory]):
    unit: Name
    target: Name
    weapon: int = Field(0, ge=0, lt=MAX_WEAPONS)

    @classmethod
    def of(cls, shot: Shot) -> Self:
        return cls(unit=shot.attacker.id, target=shot.target.id, weapon=shot.weapon_index)

    def shot(self, state: Territory) -> Shot:
        return Shot(state, state.unit(self.unit), state.unit(self.target), self.weapon)

    def objections(self, state: Territory) -> Iterator[Objection]:
        shot = self.shot(state)
        if self.weapon >= len(shot.attacker.weapons):
            yield impossible(f"{shot.attacker.name} has no such weapon.", Rule.ATTACKING)
        for piece in (shot.attacker, shot.target):
            if not state.is_fielded(piece):
                yield impossible(f"{piece.name} is not standing on the field.", Rule.ATTACKING)
        if shot.attacker.id == shot.target.id:
            yield impossible("Choose another unit as the target.", Rule.ATTACKING)
        yield from self.untimely(shot)
        if shot.attacker.side and shot.attacker.side == shot.target.side:
            yield Objection(f"{shot.target.name} is on its own side.", Rule.ATTACKING)
        yield from shot.objections()

    def untimely(self, shot: Shot) -> Iterator[Objection]:
        yield from TURNS.out_of_turn(shot.state, shot.attacker.side)
        if self.weapon not in shot.attacker.weapons_left:
            used = "used its whole turn" if shot.attacker.spent else "attacked already"
            yield Objection(f"{shot.attacker.name} has {used}.", Rule.ATTACKING)

    def apply(self, state: Territory, umpire: Umpire) -> Territory:
        shot = self.shot(state)
        fired = tuple(sorted({*shot.attacker.fired, self.weapon}))[-MAX_WEAPONS:]
        return resolved(shot, umpire).with_units(shot.attacker.but(fired=fired))


def resolved(shot: Shot, umpire: Umpire) -> Territory:
    state, target = shot.state, shot.target
    attack = Attacked(
        unit=Actor.of(shot.attacker),
        target=Actor.of(target),
        weapon=shot.weapon.name,
        chance=shot.attack.kill_chance,
        range=state.length_unit.show(shot.range),
        verb="fires" if shot.weapon.range_inches else "swings",
    )
    umpire.record(attack)
    if not shot.attack.resolve(umpire, shot.attacker.name, target.name).kills:
        return state
    umpire.record(Lost(unit=Actor.of(target), fate="is destroyed" if target.is_vehicle else "is killed"))
    state = vehicles.emptied(state, target, umpire).with_units(target.raised_to(0).but(dead=True))
    if target.kind == "officer" and not command.officers(state, target.side):
        umpire.say(f"With no officer, {target.side} holds position.")
    return state
