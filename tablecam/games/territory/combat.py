"""Making an attack, and what a kill does."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from tablecam.games.territory import command, vehicles
from tablecam.games.territory.aiming import Shot
from tablecam.games.territory.state import MAX_WEAPONS, Piece, Territory
from tablecam.games.territory.tables import Rule
from tablecam.games.territory.turns import TURNS
from tablecam.rules.action import TargetAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.umpire import Umpire


class Fire(TargetAction[Territory, Piece]):
    weapon: int = Field(0, ge=0, lt=MAX_WEAPONS)

    @classmethod
    def of(cls, shot: Shot) -> Self:
        return cls(unit=shot.attacker.id, target=shot.target.id, weapon=shot.weapon_index)

    def objections_for(self, state: Territory, attacker: Piece, target: Piece) -> Iterator[Objection]:
        if self.weapon >= len(attacker.weapons):
            yield impossible(f"{attacker.name} has no such weapon.", Rule.ATTACKING)
        for piece in (attacker, target):
            if not state.is_fielded(piece):
                yield impossible(f"{piece.name} is not standing on the field.", Rule.ATTACKING)
        if attacker.id == target.id:
            yield impossible("Choose another unit as the target.", Rule.ATTACKING)
        yield from self.untimely(state, attacker, target)
        if attacker.is_friend_of(target):
            yield Objection(f"{target.name} is on its own side.", Rule.ATTACKING)
        yield from Shot(state, attacker, target, self.weapon).objections()

    def untimely(self, state: Territory, attacker: Piece, target: Piece) -> Iterator[Objection]:
        yield from TURNS.out_of_turn(state, attacker.side)
        if self.weapon not in attacker.weapons_left:
            used = "used its whole turn" if attacker.spent else "attacked already"
            yield Objection(f"{attacker.name} has {used}.", Rule.ATTACKING)

    def apply_to(self, state: Territory, attacker: Piece, target: Piece, umpire: Umpire) -> Territory:
        state = resolved(Shot(state, attacker, target, self.weapon), umpire)
        fired = tuple(sorted({*attacker.fired, self.weapon}))[-MAX_WEAPONS:]
        return state.with_units(attacker.but(fired=fired))


def resolved(shot: Shot, umpire: Umpire) -> Territory:
    state, target = shot.state, shot.target
    distance, verb = state.length_unit.show(shot.range), "fires" if shot.weapon.range_inches else "swings"
    umpire.record_attack(shot.attacker, target, shot.weapon.name, shot.attack.kill_chance, distance, verb)
    if not shot.attack.resolve(umpire, shot.attacker.name, target.name).kills:
        return state
    umpire.record_loss(target, "is destroyed" if target.is_vehicle else "is killed")
    state = vehicles.emptied(state, target, umpire).with_units(target.raised_to(0).but(dead=True))
    if target.kind == "officer" and not command.officers(state, target.side):
        umpire.say(f"With no officer, {target.side} holds position.")
    return state
