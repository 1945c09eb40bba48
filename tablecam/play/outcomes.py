"""The one sentence that leads a result: what changed, before how it came about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tablecam.rules.events import Attacked, Damaged, Ended, Event, Lost
from tablecam.rules.shapes import Tone

_NOTHING_MUCH, _DICE, _MISS, _DAMAGE, _LOSS, _END = range(6)


@dataclass(frozen=True)
class Outcome:
    text: str
    weight: int
    """Of several unread results the weightiest leads. At 0, it is not worth interrupting anyone for."""
    tone: Tone = "plain"
    unit: str = ""
    """The id of the unit that it befell."""


def outcome_of(events: Sequence[Event], lines: Sequence[str], *, rolled_dice: bool) -> Outcome:
    first_line = Outcome(next(iter(lines), ""), _DICE if rolled_dice else _NOTHING_MUCH)
    # Of equals the latest leads, as it tells how things now stand.
    candidates = [first_line, *_outcomes(events)]
    return max(reversed(candidates), key=lambda outcome: outcome.weight)


def _outcomes(events: Sequence[Event]) -> Iterator[Outcome]:
    damage_so_far: dict[tuple[str, str], int] = {}
    for event in events:
        match event:
            case Ended():
                yield Outcome(event.words(), _END)
            case Lost():
                yield Outcome(event.words(), _LOSS, "bad", event.unit.id)
            case Damaged():
                kind = (event.unit.id, event.what)
                damage_so_far[kind] = damage_so_far.get(kind, 0) + event.amount
                in_all = event.model_copy(update={"amount": damage_so_far[kind]})
                yield Outcome(in_all.words(), _DAMAGE, "warn", event.unit.id)
            case Attacked(harmed=False):
                yield Outcome(f"{event.target.name} is unharmed.", _MISS, "plain", event.target.id)
