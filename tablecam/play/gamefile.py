"""Game files: fleets, scenarios, and the input of `odds`, `move` and `check`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

import tomlkit

from tablecam.errors import InputError, suggestion
from tablecam.files import FILE_FORMAT, parse_document, read_document
from tablecam.games import package_of, rules_for, rules_ids
from tablecam.model import normalise_key
from tablecam.play import rules_files
from tablecam.rules.protocol import AnyRules, ReadyKind
from tablecam.rules.state import MAIN_MAP, SET_UP, AnyState, Turn


def load_game(path: Path) -> tuple[AnyRules, AnyState]:
    """A game file, with the rules file that it may name. A rules file by itself gives its demo."""
    path = _moved_with_its_game(path)
    document = read_document(path)
    if rules_files.is_rules_file(document):
        rules = rules_files.load_rules(path)
        return rules, ready_game(rules, "scenarios", "demo")
    if named := rules_files.file_named_in(document, path.parent):
        document = rules_files.under_rules(document, rules_files.load_rules(named).rules_text)
    return parse_game(document, str(path))


def parse_upload(
    document: Mapping[str, Any], source: str, open_game: AnyState | None
) -> tuple[AnyRules, AnyState]:
    """A game file from a browser. It never reads the disk: a rules file that it names is the open game's."""
    if named := rules_files.file_named_in(document):
        if (text := rules_files.text_in(open_game)) is None:
            raise InputError(
                f"{source} needs the rules file {named.name:.60}. "
                "Start a game from that first, under Games > Your own rules, and then load this again."
            )
        document = rules_files.under_rules(document, text)
    return parse_game(document, source)


def _moved_with_its_game(path: Path) -> Path:
    """The first release's manual named the bundled files under `tablecam/rules/`, and scripts may too."""
    moved = Path(path.as_posix().replace("tablecam/rules/", "tablecam/games/"))
    return moved if moved.exists() and not path.exists() else path


def parse_game(document: Mapping[str, Any], source: str) -> tuple[AnyRules, AnyState]:
    """A game as a person typed it. Sides, phases and maps match in any letter case."""
    rules, state = parse_stored_game(document, source)
    with _naming(source):
        return rules, _with_maps_respelt(rules, state).but(turn=_checked_turn(rules, state))


def parse_stored_game(document: Mapping[str, Any], source: str) -> tuple[AnyRules, AnyState]:
    """A game exactly as it was saved. It opens even if its turn names a side or a phase that it lacks."""
    rules_key = next((key for key in document if normalise_key(key) == "rules"), None)
    if rules_key is None:
        raise InputError(f'{source} does not say which game it is for. Add `rules = "{rules_ids()[0]}"`.')
    with _naming(source):
        rules = rules_for(str(document[rules_key]))
    state = rules.state_type.parse({**document, rules_key: rules.id}, source)
    rules = rules.for_game(state)
    with _naming(source):
        return rules, rules.with_known_terrain(state)


def ready_files(rules: AnyRules, kind: ReadyKind) -> dict[str, dict[str, Any]]:
    """The game files that ship with a game, by file name without its ending."""
    if (made := rules.made_files(kind)) is not None:
        return dict(made)
    folder = resources.files(package_of(rules.id)) / kind
    files = sorted(folder.iterdir(), key=lambda file: file.name) if folder.is_dir() else []
    return {
        file.name.removesuffix(".toml"): parse_document(file.read_bytes(), file.name)
        for file in files
        if file.name.endswith(".toml")
    }


def ready_game(rules: AnyRules, kind: ReadyKind, name: str) -> AnyState:
    files = ready_files(rules, kind)
    if name not in files:
        raise InputError(f"{rules.title} has no ready file called {name!r:.60}. {suggestion(name, files)}")
    return parse_game(files[name], name)[1]


def fleet_file(rules: AnyRules, state: AnyState, side: str) -> str:
    """One side's units as TOML, as built and with their tags, to load into another game."""
    unplaced = {"at": None, "heading": 0, "map": MAIN_MAP, "side": "", "stand": None, "error": 0}
    unplaced["stand_bound_for"] = None
    fleet = [unit for unit in state.units_of(side) if not rules.presence(state, unit).is_ordnance]
    units = [
        _keeping_kinds(
            state.unit_document(unit, exclude_defaults=True, exclude_none=True), state.unit_document(unit)
        )
        for unit in (rules.as_built(unit).but(**unplaced) for unit in fleet)
    ]
    for unit in units:
        if unit["id"] == unit["name"]:
            del unit["id"]
    of_the_rules = {
        key: tomlkit.string(text, multiline="\n" in text) for key, text in state.rules_document().items()
    }
    return tomlkit.dumps({"format": FILE_FORMAT, **of_the_rules, "name": side, "units": units})


def _checked_turn(rules: AnyRules, state: AnyState) -> Turn:
    turn, sides = state.turn, state.all_sides
    order = tuple(_respelt(side, sides) for side in turn.order)
    # The order may name sides that have yet to join. If it also leaves one out, that is a slip.
    if not set(sides) <= set(order):
        for side in order:
            _require_known("order", side, sides)
    side, phase = _respelt(turn.side, (*order, *sides)), _respelt(turn.phase, (SET_UP, *rules.phases))
    if side and len(sides) > 1:  # With fewer, it may be the turn of an opponent who has yet to join.
        _require_known("side", side, (*order, *sides))
    if rules.phases:
        _require_known("phase", phase, rules.phases)
    return turn.but(side=side, phase=phase, order=order)


def _with_maps_respelt(rules: AnyRules, state: AnyState) -> AnyState:
    """Any name makes a map, so each keeps the spelling that it is first given."""
    names = list(dict.fromkeys([*rules.map_names(state), MAIN_MAP, *(unit.map for unit in state.units)]))

    def respelt(placed: Any) -> Any:
        name = _respelt(placed.map, names)
        return placed if name == placed.map else placed.but(map=name)

    return state.but(
        map_on_table=_respelt(state.map_on_table, names),
        units=tuple(map(respelt, state.units)),
        terrain=tuple(map(respelt, state.terrain)),
    )


def _respelt(word: str, known: Sequence[str]) -> str:
    return next((spelling for spelling in known if normalise_key(spelling) == normalise_key(word)), word)


def _require_known(key: str, word: str, known: Sequence[str]) -> None:
    if word not in known:
        raise InputError(f"turn > {key}: '{word}' is unknown. {suggestion(word, dict.fromkeys(known))}")


def _keeping_kinds(brief: Any, full: Any) -> Any:
    """`brief` with what each thing is, even where that is the default, so that a person can read it."""
    if isinstance(brief, list):
        return list(map(_keeping_kinds, brief, full))
    if not isinstance(brief, dict):
        return brief
    kept = [key for key in full if key in brief or (key in ("kind", "mount") and full[key])]
    return {key: _keeping_kinds(brief.get(key, full[key]), full[key]) for key in kept}


@contextmanager
def _naming(source: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
