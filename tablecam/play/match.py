"""The one writer of a game. Readers take immutable snapshots and never wait for it."""

import secrets
import threading
import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random
from typing import Any

from tablecam.errors import InputError, TablecamError
from tablecam.play.album import Album
from tablecam.play.changes import Document, MismatchError, apply_changes, changes_between, reversed_changes
from tablecam.play.entries import Entry
from tablecam.play.gamefile import parse_stored_game
from tablecam.play.history import replay
from tablecam.play.requests import Request, holds_when_stale, require_rights, resolve
from tablecam.play.store import Store, damaged, from_a_newer_release
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState
from tablecam.rules.umpire import Line, RefusedError, RollNeededError
from tablecam.rules.views import Viewer

_MOST_REVISIONS_CAUGHT_UP = 200
_REHEARSALS = 4

Stamp = Callable[[AnyRules, AnyState, AnyState], AnyState]
"""Given the states before and after an action, adds what the camera sees to the second."""


class StaleError(TablecamError):
    """The game has moved on since the player looked."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    game_id: str
    rules: AnyRules
    state: AnyState
    revision: int
    last: Entry | None = None
    to_undo: Entry | None = None
    to_redo: Entry | None = None


class Match:
    def __init__(self, store: Store) -> None:
        """Open a saved game by applying its recorded changes."""
        self.store = store
        self.album = Album(store.path)
        self._writer = threading.Lock()
        self._dice_secret = secrets.randbits(128)
        store.check_integrity()
        self._document = store.start()
        try:
            self._history = replay(self._document, store.entries())
            self.rules, state = parse_stored_game(self._document, "its last state")
        except MismatchError as error:
            raise damaged(store.path, error) from None
        except InputError as error:
            raise from_a_newer_release(store.path, error) from None
        self.now = self._snapshot(state)

    def submit(
        self,
        request: Request,
        viewer: Viewer,
        author: str,
        *,
        stamp: Stamp | None = None,
        catch_up: bool = False,
    ) -> Entry:
        """Act once and store the entry. A repeated request gets its first entry again.

        With `catch_up`, a stale request still acts if it plays out just as it would have when it was made.
        """
        with self._writer:
            if (revision := self.store.revision_of(request.request_id)) is not None:
                return self.store.entry(revision)
            if request.revision != self.now.revision and not (catch_up and self._holds(request, viewer)):
                raise StaleError("The game changed while you were deciding. Look again, then repeat it.")
            if _is_time_travel(request):
                state, document, record = self._undo_or_redo(request, viewer)
            else:
                state, document, record = self._play(request, viewer, stamp)
            entry = Entry(
                revision=self.now.revision + 1,
                time=datetime.now(UTC).isoformat(timespec="seconds"),
                request_id=request.request_id,
                author=author,
                action=request.action,
                **record,
            )
            self.store.append(entry, state.name)
            self._history.follow(entry)
            self._document = document
            self.now = self._snapshot(state)
            return entry

    @property
    def undone(self) -> frozenset[int]:
        """The revisions of the entries that were undone, and not redone."""
        return frozenset(self._history.undone)

    def state_at(self, revision: int) -> AnyState:
        """The game as it was, for stepping back through it."""
        with self._writer:
            document, last = self._document, self.now.revision
        if not 0 <= revision <= last:
            raise InputError(f"This game has revisions 0 to {last}, not {revision}.")
        return self._rewound(document, last, revision)

    def _rewound(self, document: Document, last: int, revision: int) -> AnyState:
        """The state at `revision`, from the document at `last`."""
        document = deepcopy(document)
        for entry in self.store.entries(revision + 1, last, newest_first=True):
            apply_changes(document, reversed_changes(entry.changes))
        state: AnyState = self.rules.state_type.parse(document)
        return state

    def _play(
        self, request: Request, viewer: Viewer, stamp: Stamp | None
    ) -> tuple[AnyState, Document, dict[str, Any]]:
        before = self.now.state
        # A request comes again after each question, and the dice rolled so far must not change meanwhile.
        seed = Random(f"{self._dice_secret} {request.request_id}").getrandbits(64)
        played = resolve(self.rules, before, request, viewer, seed, time.time())
        state, document = before, self._document
        if played.state != before:
            stamped = stamp(self.rules, before, played.state) if stamp else played.state
            # Going on from the stored form proves that the game will reopen as it now is.
            state = self.rules.state_type.parse(stamped.document())
            document = state.document()
        record = {
            "sides": played.sides,
            "host_only": played.host_only,
            "lines": played.umpire.lines,
            "rolls": played.umpire.rolls,
            "events": played.umpire.events,
            "overruled": played.umpire.overruled,
            "changes": changes_between(self._document, document),
        }
        return state, document, record

    def _undo_or_redo(self, request: Request, viewer: Viewer) -> tuple[AnyState, Document, dict[str, Any]]:
        is_undo = request.action["type"] == "undo"
        original = self.now.to_undo if is_undo else self.now.to_redo
        if original is None:
            raise RefusedError(f"There is nothing to {request.action['type']}.")
        require_rights(viewer, *self.now.state.sides_of_people(original.sides), host_only=original.host_only)
        changes = reversed_changes(original.changes) if is_undo else original.changes
        document = deepcopy(self._document)
        apply_changes(document, changes)
        gist = next((line.text for line in original.lines if not line.only_for), f"entry {original.revision}")
        record = {
            "lines": [Line(f"{'Undone' if is_undo else 'Redone'}: {gist}")],
            "changes": changes,
            "undoes" if is_undo else "redoes": original.revision,
        }
        return self.rules.state_type.parse(document), document, record

    def _holds(self, request: Request, viewer: Viewer) -> bool:
        """Whether a stale request, given the same dice, reads the same now as it would have then.

        The dice are only for rehearsal. Were they kept, misses would get through more often than hits.
        """
        behind = self.now.revision - request.revision
        if _is_time_travel(request) or request.revision < 0 or not 0 < behind <= _MOST_REVISIONS_CAUGHT_UP:
            return False
        if holds_when_stale(self.rules, request):
            return True
        then, now_s = self._rewound(self._document, self.now.revision, request.revision), time.time()

        def outcome(state: AnyState, seed: int) -> object:
            try:
                umpire = resolve(self.rules, state, request, viewer, seed, now_s).umpire
            except RollNeededError as error:
                return error.request
            except TablecamError as error:
                return str(error)
            return umpire.lines, umpire.rolls, umpire.overruled

        first = outcome(then, 0)
        if first != outcome(self.now.state, 0):
            return False
        threw_dice = isinstance(first, tuple) and any(roll.shown for roll in first[1])
        seeds = range(1, _REHEARSALS) if threw_dice else ()
        return all(outcome(then, seed) == outcome(self.now.state, seed) for seed in seeds)

    def _snapshot(self, state: AnyState) -> Snapshot:
        history, self.rules = self._history, self.rules.for_game(state)
        last, to_undo, to_redo = (
            self.store.entry(revisions[-1]) if revisions and revisions[-1] else None
            for revisions in ([history.revision], history.undoable, history.redoable)
        )
        return Snapshot(self.store.path.stem, self.rules, state, history.revision, last, to_undo, to_redo)


def _is_time_travel(request: Request) -> bool:
    return request.action.get("type") in ("undo", "redo")
