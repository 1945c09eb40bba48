"""The sides and units of a game, followed through renaming, capture and removal."""

from tablecam.play.entries import Entry
from tablecam.report.records import ONLOOKER, Side, UnitRecord
from tablecam.rules.colours import side_colours
from tablecam.rules.events import Actor
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState, Unit


class Roster:
    def __init__(self, rules: AnyRules) -> None:
        self.rules = rules
        self.sides: dict[str, Side] = {}
        """By every name that each has had."""
        self.units: dict[str, UnitRecord] = {}
        self._side_names: set[str] = set()
        self._launchers: dict[str, UnitRecord | None] = {}
        """By the id of a missile. A later missile may take the same id."""

    def follow_sides(self, state: AnyState) -> None:
        colours = side_colours(state)
        gone, new = self._side_names - colours.keys(), colours.keys() - self._side_names
        if len(gone) == len(new) == 1:
            self.sides[new.pop()] = self.sides[gone.pop()]
        for name, colour in colours.items():
            side = self.sides.setdefault(name, Side(name, colour))
            side.name, side.colour = name, colour
        self._side_names = set(colours)

    def enrol(self, state: AnyState) -> None:
        """The first call takes the forces as they begin. Later ones add reinforcements."""
        has_begun = bool(self.units)
        for unit in state.units:
            if record := self.units.get(unit.id):
                record.name = unit.name
            elif self._is_of_a_force(state, unit) and not (has_begun and self._is_crew(state, unit)):
                kind = self.rules.card(state, unit, ONLOOKER).subtitle
                self.units[unit.id] = UnitRecord(unit.id, unit.name, self.sides[unit.side], kind)

    def note_launches(self, entry: Entry, before: AnyState, after: AnyState) -> None:
        """Ordnance that appears in a unit's action is that unit's."""
        earlier = {unit.id for unit in before.units}
        for unit in after.units:
            if unit.id not in earlier and unit.id not in self.units:
                self._launchers[unit.id] = self.acting_in(entry)

    def acting_in(self, entry: Entry) -> UnitRecord | None:
        return self.units.get(str(entry.action.get("unit")))

    def credited_with(self, attacker: Actor, entry: Entry, before: AnyState) -> UnitRecord | None:
        """The attacker, or the unit that launched it, perhaps in this very entry."""
        if attacker.id in self.units:
            return self.units[attacker.id]
        launcher = self._launchers.get(attacker.id) if before.find(attacker.id) else self.acting_in(entry)
        return launcher if launcher and launcher.side is self.sides.get(attacker.side) else None

    def health(self, state: AnyState, unit: Unit) -> float:
        if self.rules.presence(state, unit).status == "out":
            return 0.0
        share = self.rules.token(state, unit).health
        return 1.0 if share is None else share

    def strength(self, state: AnyState) -> dict[Side, float]:
        sums = dict.fromkeys(self.sides.values(), 0.0)
        for unit in state.units:
            if unit.id in self.units and unit.side:
                sums[self.sides[unit.side]] += self.health(state, unit)
        return sums

    def closed(self, final: AnyState) -> list[UnitRecord]:
        """Every record, brought up to the end of the game."""
        records = []
        for record in self.units.values():
            if unit := final.find(record.id):
                record.health = self.rules.token(final, unit).health
                is_out = self.rules.presence(final, unit).status == "out"
                if not is_out and self.sides.get(unit.side) is record.side:
                    record.lost_in_round, record.fate = None, ""  # It was repaired, or taken back.
                elif is_out and not record.fate:
                    record.fate = self.fate_of(final, unit)
            elif not record.fate and (record.attacks or record.times_harmed or record.distance_mm):
                record.fate = "is taken out of the game"
            elif not record.fate:
                continue  # It was added by mistake.
            records.append(record)
        return records

    def fate_of(self, state: AnyState, unit: Unit) -> str:
        """For a unit that is out with no event to say how."""
        return f"is {self.rules.presence(state, unit).whereabouts or 'out of the fight'}"

    def _is_of_a_force(self, state: AnyState, unit: Unit) -> bool:
        return bool(unit.side) and not self.rules.presence(state, unit).is_ordnance

    def _is_crew(self, state: AnyState, unit: Unit) -> bool:
        """A figure that turns up in a battle of ships has come out of one."""
        models = (self.rules.token(state, each).model for each in state.units if each.id in self.units)
        return self.rules.token(state, unit).model == "figure" and "ship" in models
