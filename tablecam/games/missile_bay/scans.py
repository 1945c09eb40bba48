"""A science probe asks yes-or-no questions. The game waits for no answer, but keeps asking for it."""

from pydantic import Field

from tablecam.games.missile_bay.pieces import Missile
from tablecam.games.missile_bay.state import Engagement
from tablecam.rules.action import Action
from tablecam.rules.state import Name
from tablecam.rules.umpire import RefusedError, Umpire


class Scan(Action[Engagement]):
    unit: Name
    question: str = Field("Is anyone aboard?", min_length=1, max_length=200, title="A yes-or-no question")

    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        probe = state.the(Missile, self.unit)
        if probe.kind != "probe":
            raise RefusedError(f"{probe.name} is not a science probe.")
        umpire.require(not probe.scanned, f"{probe.name} has scanned this round.", "Probes, beacons and pods")
        umpire.say(f"{probe.name} scans: {self.question}")
        return state.with_units(probe.but(question=self.question, scanned=True))


class AnswerScan(Action[Engagement]):
    unit: Name
    yes: bool

    def acting_side(self, state: Engagement) -> str:
        """The side whose unit is probed answers. For anything else, any player may."""
        target = state.target_of(state.the(Missile, self.unit))
        return target.side if target else ""

    def resolve(self, state: Engagement, umpire: Umpire) -> Engagement:
        probe = state.the(Missile, self.unit)
        if not probe.question:
            raise RefusedError(f"{probe.name} is not waiting for an answer.")
        umpire.say(f"{probe.name} asked: {probe.question} {'Yes' if self.yes else 'No'}.")
        return state.with_units(probe.but(question=""))
