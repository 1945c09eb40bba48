"""No text that players read holds a field's name, Python's own words, or a parser's message."""

import json
import re
from contextlib import closing

import pytest

from tablecam.games import rules_for, rules_ids
from tablecam.model import FormError
from tablecam.play import forces
from tablecam.play.gamefile import ready_files, ready_game
from tablecam.play.saved_games import SavedGames
from tablecam.rules.common_actions import EditGame, EditUnit
from tablecam.rules.umpire import Umpire
from tablecam.rules.views import HOST
from tablecam.server.encoding import encode
from tests.games import test_every_game

DEVELOPERS_WORDS = re.compile(
    r"\b[a-z]+_[a-z_]+\b|\b(True|False|None|null|nan|inf)\b|unable to parse|valid (integer|number|string)"
    r"|\(found |#\d+ >|[{}]|\d\.\d{4}|\d\.\d%"
)
# These travel to the page, but are not shown.
NOT_SHOWN = {"action", "facts", "values", "recorded", "templates", "default", "name", "type", "time", "id"}


def texts_in(value):
    if isinstance(value, dict):
        is_option = value.keys() == {"value", "label"}
        value = (
            [value["label"]] if is_option else [item for key, item in value.items() if key not in NOT_SHOWN]
        )
    if isinstance(value, list):
        return [text for item in value for text in texts_in(item)]
    return [value] if isinstance(value, str) else []


def developers_texts(answers):
    texts = set(texts_in(json.loads(encode(answers)))) - {"None"}  # By itself, it is an English answer.
    return sorted(filter(DEVELOPERS_WORDS.search, texts))


def scenario_with_most_in_it(rules):
    return ready_game(
        rules, "scenarios", "campaign" if "campaign" in ready_files(rules, "scenarios") else "demo"
    )


@pytest.mark.parametrize(
    ("rules_id", "scenario"), [*((id_, "demo") for id_ in rules_ids()), ("deep-space", "campaign")]
)
def test_in_play(tmp_path, monkeypatch, rules_id, scenario):
    shown = []
    monkeypatch.setattr(test_every_game, "encode", shown.append)
    match = SavedGames(tmp_path).create(ready_game(rules_for(rules_id), "scenarios", scenario))
    with closing(match.store):
        player = test_every_game.RandomPlayer(match, seed=2)
        for _ in range(14):
            if match.now.state.result:
                player.send({"type": "undo"})
            player.play()
    assert match.now.revision > 3
    assert developers_texts(shown) == []


def edits_of(inputs, values):
    """For each field of a form: a value that it may take, and a slip of the thumb."""
    for field in inputs:
        value = values[field.name]
        if field.widget == "toggle":
            yield {field.name: not value}
        elif field.widget == "choice" and field.options:
            yield {field.name: field.options[-1].value}
        elif field.widget == "number":
            yield from ({field.name: typed} for typed in ((value or 0) + 1, "lots", "", -1e9, 1e9))
        elif field.widget == "group" and value:
            yield from ({field.name: value | edit} for edit in edits_of(field.parts, value))
        elif field.widget == "rows" and value:
            yield from ({field.name: [value[0] | edit]} for edit in edits_of(field.parts, value[0]))


@pytest.mark.parametrize("rules_id", rules_ids())
def test_in_forms_their_refusals_and_their_log_lines(rules_id):
    rules = rules_for(rules_id)
    state = scenario_with_most_in_it(rules)
    unit = state.units[0]
    state = state.but(units=(unit,))
    design, settings = forces.design(rules, state, HOST, "", unit.id, {}), forces.settings_view(rules, state)
    edits = [EditUnit(unit=unit.id, changes=edit) for edit in edits_of(design["inputs"], design["values"])]
    edits += [EditGame(changes=edit) for edit in edits_of(settings["inputs"], settings["values"])]
    umpire, causes = Umpire(), []
    for edit in edits:
        try:
            edit.resolve(state, umpire)
        except FormError as refusal:
            causes += [problem.cause for problem in refusal.problems]
    assert causes
    assert umpire.lines
    assert (
        developers_texts([design, settings, forces.forces_view(rules, state, HOST), umpire.lines, causes])
        == []
    )
