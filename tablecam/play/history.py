"""Following a log: the document that it leads to, and what can be undone or redone."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tablecam.play.changes import Document, MismatchError, apply_changes
from tablecam.play.entries import Entry


@dataclass
class History:
    revision: int = 0
    undoable: list[int] = field(default_factory=list)
    """The revisions in force that changed something, oldest first."""
    redoable: list[int] = field(default_factory=list)
    undone: set[int] = field(default_factory=set)
    """Those that are not in force, whether or not they can still be redone."""

    def follow(self, entry: Entry) -> None:
        if entry.revision != self.revision + 1:
            raise MismatchError(f"entry {self.revision + 1} is missing")
        self.revision = entry.revision
        if entry.undoes is not None:
            _move_last(entry.undoes, self.undoable, self.redoable)
            self.undone.add(entry.undoes)
        elif entry.redoes is not None:
            _move_last(entry.redoes, self.redoable, self.undoable)
            self.undone.remove(entry.redoes)
        elif entry.changes:
            self.undoable.append(entry.revision)
            self.redoable.clear()


def replay(document: Document, entries: Iterable[Entry]) -> History:
    """Apply the recorded changes to `document`, in place. No rule is consulted."""
    history = History()
    for entry in entries:
        history.follow(entry)
        apply_changes(document, entry.changes)
    return history


def _move_last(revision: int, source: list[int], destination: list[int]) -> None:
    if source[-1:] != [revision]:
        raise MismatchError(f"entry {revision} is undone or redone out of order")
    destination.append(source.pop())
