"""The one sentence that leads a result: what changed, before how it came about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tablecam.rules.events import Attacked, Damaged, Ended, Event, Lost, Moved, TurnBegan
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
    cause: str = ""
    """How it came about. One action may hold many attacks, as when missiles fly."""
    rolls: tuple[int, ...] = ()
    """The entry's rolls that decided it, by index."""


def outcome_of(events: Sequence[Event], lines: Sequence[str], *, roll_count: int) -> Outcome:
    routine = {event.words() for event in events if isinstance(event, Moved | TurnBegan)}
    if roll_count:  # Then some other line tells what came of the dice.
        lines = sorted(lines, key=lambda line: line in routine)
    first_line = Outcome(next(iter(lines), ""), _DICE if roll_count else _NOTHING_MUCH)
    # Of equals the latest leads, as it tells how things now stand.
    candidates = [first_line, *_outcomes(events)]
    lead = max(reversed(candidates), key=lambda outcome: outcome.weight)
    attacks = [event for event in events if isinstance(event, Attacked) and event.target.id == lead.unit]
    if attack := max(reversed(attacks), key=lambda attack: attack.harmed, default=None):
        return replace(lead, cause=attack.words(), rolls=attack.rolls)
    cause = next((line for line in lines if line != lead.text and line not in routine), "")
    return replace(lead, cause=cause, rolls=tuple(range(roll_count)))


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
