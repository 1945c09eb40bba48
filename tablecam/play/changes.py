"""The difference between two JSON documents, with before and after values, so that it runs both ways.

A change is `{"path": [...], "before": ..., "after": ...}`. A missing `before` adds a key and a missing
`after` removes one. With `"at": n`, both are runs of a list's items that start at index n.
"""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

Change = dict[str, Any]
Document = dict[str, Any]
_Path = list[str | int]


class MismatchError(ValueError):
    """A change does not fit the document, so the two are not from one history."""


def changes_between(before: Document, after: Document) -> list[Change]:
    return list(_compare(before, after, []))


def reversed_changes(changes: list[Change]) -> list[Change]:
    opposite = {"before": "after", "after": "before"}
    return [{opposite.get(key, key): value for key, value in change.items()} for change in reversed(changes)]


def apply_changes(document: Document, changes: Iterable[Change]) -> None:
    """Change `document` in place, checking each `before` value on the way."""
    for change in changes:
        try:
            _apply(document, change)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise MismatchError(f"a recorded change does not fit: {error}") from None


def _compare(before: object, after: object, path: _Path) -> Iterator[Change]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            if key not in after:
                yield {"path": [*path, key], "before": before[key]}
            elif key not in before:
                yield {"path": [*path, key], "after": after[key]}
            else:
                yield from _compare(before[key], after[key], [*path, key])
    elif isinstance(before, list) and isinstance(after, list):
        yield from _compare_lists(before, after, path)
    else:
        yield {"path": path, "before": before, "after": after}


def _compare_lists(before: list[object], after: list[object], path: _Path) -> Iterator[Change]:
    """Pair items up from the front, past any common tail; the unpaired rest is one splice."""
    shorter = min(len(before), len(after))
    tail = next((count for count in range(shorter) if before[-1 - count] != after[-1 - count]), shorter)
    paired = shorter - tail
    for index in range(paired):
        yield from _compare(before[index], after[index], [*path, index])
    if len(before) != len(after):
        removed, added = before[paired : len(before) - tail], after[paired : len(after) - tail]
        yield {"path": path, "at": paired, "before": removed, "after": added}


def _apply(document: Document, change: Change) -> None:
    *steps, key = change["path"]
    holder: Any = document
    for step in steps:
        holder = holder[step]
    if "at" in change:
        holder, key = holder[key], slice(change["at"], change["at"] + len(change["before"]))
    adds_a_key = "before" not in change
    fits = key not in holder if adds_a_key else holder[key] == change["before"]
    if not fits:
        raise ValueError(f"{change['path']} holds another value")
    if "after" in change:
        holder[key] = deepcopy(change["after"])
    else:
        del holder[key]
