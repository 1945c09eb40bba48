"""The names that verdicts give their rules. Each is a heading of the players' page."""

from enum import StrEnum
from typing import NamedTuple

from tablecam.rules.umpire import Umpire
from tablecam.rules.verdicts import Verdict


class Rule(StrEnum):
    BUILDING = "Building"
    DEPLOYMENT = "Deployment"
    TURN = "The turn"
    THRUST = "Thrust"
    COURSE = "Course changes"
    BOW = "Swinging the bow"
    BANKING = "Banking DP"
    SPEED = "Speed limits"
    DRIFT = "Drift"
    STAND = "Judging a stand"
    ALTITUDE = "Altitude"
    DOCKING = "Docking"
    TRACTOR = "Tractor beams"
    RANGE = "Range"
    SIGHT = "Line of sight"
    TO_HIT = "To hit"
    MOVEMENT = "Movement modifier"
    SENSORS = "Sensors and ECM"
    CREW = "Crew and pilots"
    FIXED = "Fixed guns"
    COMPONENTS = "Components"
    DAMAGE = "Damage"
    RETURN_FIRE = "Return fire"
    SQUADRONS = "Squadrons"
    LAUNCH = "Launching"
    FLIGHT = "Missile flight"
    FUSE = "Proximity detectors"
    MINES = "Mines"
    DRONES = "Loaded drones"
    MICROSCALE = "Microscale"


class Breach(NamedTuple):
    """A rule that something would break, and how."""

    reason: str
    rule: Rule

    @property
    def verdict(self) -> Verdict:
        return Verdict("no", self.reason, self.rule.value)


def enforce(umpire: Umpire, *breaches: Breach) -> None:
    """Refuse at the first breach, unless the players overrule."""
    for breach in breaches:
        umpire.require(False, breach.reason, breach.rule.value)
