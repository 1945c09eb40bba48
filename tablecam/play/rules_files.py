"""Finding and reading rules files. From there on, a game holds their text."""

from collections.abc import Mapping
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tablecam.files import read_text
from tablecam.games import is_rules_id, rules_for
from tablecam.model import normalise_key
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState
from tablecam.skirmish.examples import OWN_RULES_ID

if TYPE_CHECKING:
    from tablecam.skirmish.rules import SkirmishRules


def rules_named(id_or_path: str) -> AnyRules:
    path = file_named_in({"rules": id_or_path}, Path())
    return load_rules(path) if path else rules_for(id_or_path)


def load_rules(path: Path) -> "SkirmishRules":
    return rules_from(read_text(path), str(path))


def rules_from(text: str, source: str) -> "SkirmishRules":
    # Imported here, so that a question about another game does not wait for it.
    from tablecam.skirmish.rulebook.reading import read_rulebook
    from tablecam.skirmish.rules import skirmish_rules

    read_rulebook(text, source)
    return skirmish_rules(OWN_RULES_ID, text)


def empty_game(rules: AnyRules) -> AnyState:
    text = text_in(rules)
    state: AnyState = rules.state_type.parse({"rules": rules.id, **({"rules_text": text} if text else {})})
    return state


def is_rules_file(document: Mapping[str, Any]) -> bool:
    keys = set(map(normalise_key, document))
    return "rules" not in keys and bool(keys & {"profiles", "weapons", "title"})


def file_named_in(game: Mapping[str, Any], folder: Path | None = None) -> Path | None:
    """A game file's `rules`, if that is a path and no game's id. With no folder, no disk is read."""
    named = next((value for key, value in game.items() if normalise_key(key) == "rules"), None)
    if not isinstance(named, str) or not named.isprintable() or is_rules_id(named):
        return None
    path = Path(named.strip().replace("\\", "/"))
    looks_like_a_file = bool(path.suffix) or len(path.parts) > 1
    if folder is None:
        return path if looks_like_a_file else None
    return folder / path if looks_like_a_file or isfile(folder / path) else None  # noqa: PTH113 (Path.is_file raises on an overlong name)


def under_rules(game: Mapping[str, Any], text: str) -> dict[str, Any]:
    """A game file that holds this text in place of the path that it named."""
    others = {key: value for key, value in game.items() if normalise_key(key) not in ("rules", "rules_text")}
    return {"rules": OWN_RULES_ID, "rules_text": text, **others}


def text_in(state_or_rules: AnyState | AnyRules | None) -> str | None:
    """The rules file that it holds. `None` for a game that is written in Python."""
    return getattr(state_or_rules, "rules_text", None)
