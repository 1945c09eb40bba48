"""What a screen draws over the game: the move or shot being weighed, and the models to carry."""

from dataclasses import dataclass
from functools import lru_cache

from tablecam.geometry.plane import Pose
from tablecam.play.match import Snapshot
from tablecam.play.preview import Errand, Preview, Weighing, errands, preview
from tablecam.play.stands import SightedStand, find_stands
from tablecam.rules.verdicts import Placement
from tablecam.vision.observation import TrackedTag

_PREVIEWS_KEPT = 4


@dataclass(frozen=True)
class Highlights:
    revision: int
    preview: Preview | None
    errands: list[Errand]


def highlights(now: Snapshot, weighing: Weighing | None, tags: tuple[TrackedTag, ...]) -> Highlights:
    stands = find_stands(now.rules, now.state, tags)
    # A moved stand is there for all to see, so it is shown even when no phone is looking at it.
    moved = {unit_id: stand for unit_id, stand in stands.items() if stand.standing == "moved"}
    if weighing is None and moved and not now.state.result:
        weighing = Weighing(max(moved, key=lambda unit_id: not moved[unit_id].resting))
    if weighing and weighing == Weighing(weighing.unit) and weighing.unit in moved:
        weighing = Weighing(weighing.unit, move=_placement(moved[weighing.unit]))
    shown = _preview(now, weighing) if weighing else None
    return Highlights(now.revision, shown, errands(now.state, stands))


def _placement(stand: SightedStand) -> Placement | None:
    """None while it is on its way: its legal region is then shown, and no verdict."""
    (x, y), heading_deg = stand.pose
    pose = Pose((round(x, 3), round(y, 3)), round(heading_deg, 1))
    return Placement(pose, round(stand.error, 3)) if stand.resting else None


@lru_cache(_PREVIEWS_KEPT)
def _preview(now: Snapshot, weighing: Weighing) -> Preview | None:
    return preview(now.rules, now.state, weighing)
