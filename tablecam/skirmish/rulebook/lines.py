"""The line on which each key of a TOML or JSON text stands. Neither parser keeps that."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tablecam.model import normalise_key

Path = tuple[int | str, ...]

_TOKEN = re.compile(
    r"""\#[^\n]*
    | \"\"\"(?:\\.|[^\\])*?\"{3,5} | '''.*?'{3,5} | "(?:\\.|[^"\\])*" | '[^']*'
    | [\[\]{}=:,.\n] | [^\s\[\]{}=:,.\#"']+""",
    re.VERBOSE | re.DOTALL,
)


@dataclass
class _Bracket:
    """An open table or list."""

    path: Path
    index: int | None = None
    """Of a list's present item. `None` in a table."""


def line_of(text: str, path: Path) -> int | None:
    """Where a value stands, or else the nearest thing that holds it. The text must parse."""
    lines: dict[Path, int] = {}
    for found, line in _places(text):
        for length in range(1, len(found) + 1):
            lines.setdefault(found[:length], line)
    folded = tuple(step if isinstance(step, int) else normalise_key(step) for step in path)
    return next((lines[folded[:n]] for n in range(len(folded), 0, -1) if folded[:n] in lines), None)


def _places(text: str) -> Iterator[tuple[Path, int]]:
    brackets, headers = [_Bracket(())], Counter[Path]()
    words: list[str] = []
    value_at: Path | None = None  # Where the value that comes next belongs. `None` while a key is read.
    for token, line in _tokens(text):
        inner = brackets[-1]
        if inner.index is not None and token not in ("]", ",", "\n"):
            value_at = (*inner.path, inner.index)
            yield value_at, line
        if token in ("=", ":") and value_at is None:
            value_at, words = (*inner.path, *words), []
            yield value_at, line
        elif token == "{" or (token == "[" and value_at is not None):
            brackets.append(_Bracket(value_at or (), 0 if token == "[" else None))
            value_at = None
        elif token in ("]", "}") and len(brackets) > 1:
            value_at = brackets.pop().path
        elif token == "]" and words:
            inner.path, words = _header(words, headers), []
            yield inner.path, line
        elif token in (",", "\n"):
            if token == "," and inner.index is not None:
                inner.index += 1
            value_at, words = None, []
        elif value_at is None and token not in (".", "]"):
            words.append(normalise_key(token.strip("\"'")))


def _header(words: list[str], items_so_far: Counter[Path]) -> Path:
    """The table that `[a.b]` opens, or the new item that `[[a.b]]` does. `words` has the opening brackets."""
    is_item, path = words[1] == "[", Path()
    keys = words[2:] if is_item else words[1:]
    for number, key in enumerate(keys, 1):
        path = (*path, key)
        items_so_far[path] += is_item and number == len(keys)
        if items_so_far[path]:
            path = (*path, items_so_far[path] - 1)
    return path


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for token in _TOKEN.findall(text):
        if not token.startswith("#"):
            yield token, line
        line += token.count("\n")
