"""What can be broken on a vessel, and the Mechanix who mend it in the field."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from pydantic import Field

from tablecam.games.deep_space.craft import Craft
from tablecam.games.deep_space.records import Headcount, Party, Text
from tablecam.games.deep_space.state import Battle, out_of_turn
from tablecam.games.deep_space.tables import EQUIPMENT, MISSILES, EquipmentKind
from tablecam.games.deep_space_campaign import people, ports, tables
from tablecam.rules.dice import Dice
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.umpire import Umpire
from tablecam.rules.wording import look_up

COMPUTER, ENGINE_BLOCKS = "Computer", "Engine blocks"


@dataclass(frozen=True)
class Fault:
    label: str
    count: int
    mend_one: Callable[[Craft], Craft]
    is_inside: bool = False

    @property
    def jobs(self) -> int:
        """What a dock bills: the engine is one subsystem, however many blocks it has lost."""
        return 1 if self.label == ENGINE_BLOCKS else self.count

    def mended(self, craft: Craft, count: int) -> Craft:
        for _ in range(min(count, self.count)):
            craft = self.mend_one(craft)
        return craft


def faults(craft: Craft) -> list[Fault]:
    return [fault for fault in _possible_faults(craft) if fault.count]


def find_fault(craft: Craft, label: str) -> Fault:
    by_label = {fault.label: fault for fault in faults(craft)}
    return look_up(label, by_label, f"{craft.name} has no damage called")


def is_within_reach(fault: Fault, mechanik: Party) -> bool:
    """Work outside the hull takes a jetpack. Only the bank can reconnect a computer."""
    return fault.label != COMPUTER and (fault.is_inside or mechanik.can_fly)


def _possible_faults(craft: Craft) -> Iterator[Fault]:
    aboard = craft.aboard
    is_dismantled = aboard.engine_blocks_lost >= aboard.engine_blocks
    yield Fault("Hull", craft.damage, lambda each: each.but(damage=each.damage - 1))
    yield Fault("Drive", craft.engine_lost and not is_dismantled, lambda each: each.but(engine_lost=False))
    yield Fault(ENGINE_BLOCKS, aboard.engine_blocks_lost, _with_engine_block, is_inside=True)
    yield Fault("Consoles", craft.consoles_lost, _with_console, is_inside=True)
    reconnect = partial(Craft.with_aboard, computer_lost=False)
    yield Fault(COMPUTER, aboard.computer_lost, reconnect, is_inside=True)
    for row, weapon in enumerate(craft.weapons):
        if weapon.kind not in MISSILES:
            yield Fault(f"{weapon.title} (weapon {row + 1})", weapon.lost, partial(_with_weapon, row))
    for kind in dict.fromkeys(craft.equipment_lost):
        yield Fault(EQUIPMENT[kind].title, craft.equipment_lost.count(kind), partial(_with_equipment, kind))


def _with_engine_block(craft: Craft) -> Craft:
    lost = craft.aboard.engine_blocks_lost
    is_shot_away = craft.engine_lost and lost < craft.aboard.engine_blocks
    return craft.but(engine_lost=is_shot_away).with_aboard(engine_blocks_lost=lost - 1)


def _with_console(craft: Craft) -> Craft:
    return craft.but(consoles_lost=craft.consoles_lost - 1)


def _with_weapon(row: int, craft: Craft) -> Craft:
    return craft.with_weapon(row, craft.weapons[row].but(lost=craft.weapons[row].lost - 1))


def _with_equipment(kind: EquipmentKind, craft: Craft) -> Craft:
    return craft.but(equipment_lost=without_one(craft.equipment_lost, kind))


def without_one(kinds: tuple[EquipmentKind, ...], kind: EquipmentKind) -> tuple[EquipmentKind, ...]:
    place = kinds.index(kind) if kind in kinds else len(kinds)
    return (*kinds[:place], *kinds[place + 1 :])


class FieldRepair(ports.VesselAction):
    """Each Mechanik who is set to it mends one point, block or component on a roll of 4 or more."""

    party: Text
    fault: Text
    count: Headcount = Field(1, title="Mechanix")

    def objections_for(self, state: Battle, craft: Craft) -> Iterator[Objection]:
        mechanix = people.pick(craft, craft.side, self.party, self.count)
        fault = find_fault(craft, self.fault)
        if mechanix.kind != "mechanik":
            yield impossible("Only a Mechanik makes repairs.")
        yield from out_of_turn(state, craft.side)
        if craft.is_wrecked:
            yield Objection("A wreck can be repaired only at a spacedock.", "Repairs")
        if not is_within_reach(fault, mechanix):
            yield Objection(f"{fault.label}: that takes a jetpack or a dock.", "Repairs")
        whole_party = people.find(craft, craft.side, self.party)
        yield from people.readiness_objections(craft, whole_party, self.count, "Repairs")

    def apply_to(self, state: Battle, craft: Craft, umpire: Umpire) -> Battle:
        mechanix, fault = people.find(craft, craft.side, self.party), find_fault(craft, self.fault)
        mended = min(fault.count, umpire.count_hits("Repair", self.count, Dice(1), tables.MECHANIK_NEEDS))
        umpire.say(f"Mechanix work on {craft.name}. {fault.label}: {mended} of {fault.count} mended.")
        return state.with_units(people.having_acted(fault.mended(craft, mended), mechanix, self.count))
