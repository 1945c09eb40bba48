"""Playing a battle again, with the same forces in the same places."""

from tablecam.play.entries import Entry
from tablecam.play.match import Match
from tablecam.rules.state import SET_UP, AnyState


def state_before_battle(match: Match) -> AnyState:
    """The game as it was when its latest battle began. One that never had a set-up began at its start."""
    entries = match.store.entries(1, match.now.revision, newest_first=True)
    start = next(filter(_ends_the_set_up, entries), None)
    return match.state_at(start.revision - 1 if start else 0).but(computer=match.now.state.computer)


def _ends_the_set_up(entry: Entry) -> bool:
    return any(
        change["path"] == ["turn", "phase"] and change.get("before") == SET_UP for change in entry.changes
    )
