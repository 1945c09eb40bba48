"""One entry of a game's log. This shape is stored, so it only ever gains optional fields."""

from typing import Any, TypedDict

from pydantic import BaseModel, ConfigDict

from tablecam.play.changes import Change
from tablecam.play.outcomes import Outcome, outcome_of
from tablecam.rules.events import Event
from tablecam.rules.umpire import Line, RollRecord
from tablecam.rules.views import Viewer


class EntryView(TypedDict):
    revision: int
    time: str
    author: str
    type: str | None
    outcome: Outcome
    text: str
    rolls: tuple[RollRecord, ...]
    events: tuple[Event, ...]
    overruled: tuple[str, ...]


class Entry(BaseModel):
    """An action, its dice, the words to show and the changes it caused. It is never judged again."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    revision: int
    time: str
    request_id: str
    author: str
    action: dict[str, Any]
    sides: tuple[str, ...] = ()
    """The sides that acted. Undoing the entry takes the same rights."""
    host_only: bool = False
    lines: tuple[Line, ...] = ()
    rolls: tuple[RollRecord, ...] = ()
    events: tuple[Event, ...] = ()
    """What happened, as data. Entries of the first release have only their `lines`."""
    overruled: tuple[str, ...] = ()
    changes: list[Change] = []
    undoes: int | None = None
    redoes: int | None = None

    def lines_for(self, viewer: Viewer) -> list[str]:
        return [
            line.text for line in self.lines if not line.only_for or any(map(viewer.commands, line.only_for))
        ]

    def shown_to(self, viewer: Viewer) -> EntryView:
        """What a seat may read. The action and its changes may hold secrets, so they stay here."""
        lines = self.lines_for(viewer)
        return {
            "revision": self.revision,
            "time": self.time,
            "author": self.author,
            "type": self.action.get("type"),
            "outcome": outcome_of(self.events, lines, roll_count=len(self.rolls)),
            "text": "\n".join(lines),
            "rolls": self.rolls,
            "events": self.events,
            "overruled": self.overruled,
        }
