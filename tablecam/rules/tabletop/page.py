"""What the page shows of ranges, sight, counters and the dice roller."""

from collections.abc import Iterator

from tablecam.geometry.plane import Point
from tablecam.rules import shapes
from tablecam.rules.forms import inputs_for
from tablecam.rules.legality import Verdict
from tablecam.rules.shapes import Shape, Tone
from tablecam.rules.tabletop.actions import RollDice, SetCounter
from tablecam.rules.tabletop.state import MAX_COUNT, M, Tabletop
from tablecam.rules.verdicts import Measurement
from tablecam.rules.views import Offer, Stat

_SIGHT_REASONS = {"yes": "", "close": "The line grazes terrain.", "no": "Terrain blocks every line."}


def measure(state: Tabletop[M], unit: M, target: M | Point) -> Measurement:
    gap, sight = state.gap(unit, target), state.sight(unit, target)
    if sight is None:
        return Measurement(*gap)
    verdict = Verdict(sight.answer, _SIGHT_REASONS[sight.answer], "Line of sight")
    drawn = (shapes.line(sight.line, verdict.tone, dashed=True),) if sight.line else ()
    return Measurement(*gap, verdict, drawn)


def reach_shape(
    state: Tabletop[M], unit: M, reach: float, width_deg: float, facing_deg: float, tone: Tone, label: str
) -> Shape:
    """A full ring is only outlined, since it would tint the whole map."""
    draw = shapes.outline if width_deg == 360 else shapes.area
    return draw(state.reach_area(unit, reach, width_deg, facing_deg), tone, label)


def counter_stats(state: Tabletop[M], unit: M) -> list[Stat]:
    return [Stat(name, str(count)) for name, count in state.counts(unit).items()]


def counter_offers(state: Tabletop[M], unit: M, *, are_rare: bool = False) -> Iterator[Offer]:
    for name, count in state.counts(unit).items():
        for change, value in (("−1", count - 1), ("+1", count + 1)):
            if abs(value) <= MAX_COUNT:
                action = SetCounter(unit=unit.id, name=name, value=value)
                yield Offer(f"{name} {change}", action, rank="rare" if are_rare else "usual")
    inputs = inputs_for(SetCounter, ["name", "value"])
    yield Offer("Set a counter", SetCounter(unit=unit.id), inputs, "Wounds, ammunition, anything.", "rare")


def dice_roller(*, is_rare: bool = False) -> Offer:
    detail = "Everyone sees the result."
    return Offer("Roll dice", RollDice(), inputs_for(RollDice), detail, "rare" if is_rare else "usual")
