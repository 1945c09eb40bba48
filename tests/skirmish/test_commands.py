"""Rules files through the commands, the manual's example among them."""

import json

import pytest
from click.testing import CliRunner

from tablecam.cli import tablecam
from tablecam.games import rules_for
from tablecam.play.gamefile import ready_game
from tablecam.skirmish.examples import example_texts
from tests.rules.playing import ask
from tests.skirmish.games import CORE, rules_text, trooper, tutorial

DUEL = {"rules": "rules/mine.toml", "units": [trooper("A", "red", [0, 0]), trooper("B", "blue", [6, 0])]}


def run(*args):
    return CliRunner().invoke(tablecam, list(map(str, args)), catch_exceptions=False)


def answer(*args):
    result = run(*args, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "mine.toml").write_text(CORE)
    return tmp_path


@pytest.mark.parametrize("path", ["rules/mine.toml", "rules\\mine.toml", "./rules/mine.toml"])
def test_a_game_file_names_its_rules_by_a_path_from_its_own_folder(folder, path):
    odds = ask(folder, {**DUEL, "rules": path}, "odds", "A", "B", "--weapon", "rifle")
    # 5/6 to hit; 2D6 beats 1D10 in 215 of 360 ways; 4/6 to get past the save; two shots of 2 on average.
    assert (odds["can_fire"], odds["range"], odds["hit"]) == (True, 6, pytest.approx(5 / 6))
    assert odds["mean_damage"] == pytest.approx(5 / 6 * 215 / 360 * 4 / 6 * 2 * 2)


def test_a_move_is_legal_up_to_the_profiles(folder):
    assert [ask(folder, DUEL, "move", "A", "--to", to)["legal"] for to in ("-3,4", "3,4.01")] == [True, False]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"rules": "gone.toml"}, "Cannot read"),
        ({"rules": "rules-file"}, "does not hold its rules"),
        ({"rules": "game.json"}, "not a rules file"),
        ({"units": [{"name": "A", "profile": "troper"}]}, "Did you mean 'trooper'?"),
    ],
)
def test_a_game_file_that_cannot_be_played_gets_one_message(folder, change, words):
    (folder / "game.json").write_text(json.dumps(DUEL | change))
    result = run("check", folder / "game.json")
    assert result.exit_code
    assert words in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        CORE,
        rules_text(weapon={"bands": [{"up_to": 0}]}),
        "[profiles.trooper]\nweapons = ['ray']\n[weapons.ray]",
        "[profiles.trooper]",
    ],
    ids=["core", "touching", "bare", "unarmed"],
)
def test_a_minimal_file_plays_to_a_result_at_every_level(folder, text):
    (folder / "rules" / "mine.toml").write_text(text)
    (folder / "game.json").write_text(json.dumps(DUEL))
    for level in ("random", "easy", "hard"):
        tally = answer("simulate", folder / "game.json", "--games", 2, "--player", f"blue={level}")
        assert tally["unfinished"] == 0
        assert tally["draws"] == (0 if "weapons" in text else 2)


def test_the_manuals_example_plays(tmp_path):
    for name, text in zip(("raid.toml", "ambush.toml"), tutorial(), strict=True):
        (tmp_path / name).write_text(text, encoding="utf-8")
    told = run("odds", tmp_path / "ambush.toml", "Wren", "Grub", "--weapon", "bow").stdout
    assert "66.7%" in told
    assert "1.1 on average" in told
    assert [side["cost"] for side in answer("check", tmp_path / "raid.toml")["sides"].values()] == [30, 30]
    assert sum(answer("simulate", tmp_path / "raid.toml", "--games", 2)["wins"].values()) == 2


@pytest.mark.parametrize("rules_id", example_texts())
def test_an_examples_demo_is_even_and_hard_beats_random_at_it(tmp_path, rules_id):
    rules = rules_for(rules_id)
    demo = ready_game(rules, "scenarios", "demo")
    assert rules.inspect_side(demo, "red").stats == rules.inspect_side(demo, "blue").stats
    assert not any(rules.turns.start_objections(demo))
    (tmp_path / "rules.toml").write_text(rules.rules_text, encoding="utf-8")
    tally = answer("simulate", tmp_path / "rules.toml", "--games", 3, "--player", "red=random")
    assert tally["wins"]["blue"] >= 2
