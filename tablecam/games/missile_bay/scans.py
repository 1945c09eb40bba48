"""A science probe asks yes-or-no questions. The game waits for no answer, but keeps asking for it."""

from collections.abc import Iterator

from pydantic import Field

from tablecam.games.missile_bay.pieces import Missile
from tablecam.games.missile_bay.state import Engagement, MissileAction
from tablecam.rules.legality import Objection, impossible
from tablecam.rules.umpire import Umpire

RULE = "Probes, beacons and pods"


class Scan(MissileAction):
    question: str = Field("Is anyone aboard?", min_length=1, max_length=200, title="A yes-or-no question")

    def objections_for(self, state: Engagement, probe: Missile) -> Iterator[Objection]:
        if probe.kind != "probe":
            yield impossible(f"{probe.name} is not a science probe.", RULE)
        if probe.scanned:
            yield Objection(f"{probe.name} has scanned this round.", RULE)

    def apply_to(self, state: Engagement, probe: Missile, umpire: Umpire) -> Engagement:
        umpire.say(f"{probe.name} scans: {self.question}")
        return state.with_units(probe.but(question=self.question, scanned=True))


class AnswerScan(MissileAction):
    yes: bool

    def acting_side(self, state: Engagement) -> str:
        """The side whose unit is probed answers. For anything else, any player may."""
        target = state.target_of(self.actor(state))
        return target.side if target else ""

    def objections_for(self, state: Engagement, probe: Missile) -> Iterator[Objection]:
        if not probe.question:
            yield impossible(f"{probe.name} is not waiting for an answer.", RULE)

    def apply_to(self, state: Engagement, probe: Missile, umpire: Umpire) -> Engagement:
        umpire.say(f"{probe.name} asked: {probe.question} {'Yes' if self.yes else 'No'}.")
        return state.with_units(probe.but(question=""))
