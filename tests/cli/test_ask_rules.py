import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tablecam.cli import tablecam
from tests.rules.playing import ask

CANNON = {"kind": "cannon", "count": 3, "damage": "5D", "range": [10, 20, 30]}
GAME = {
    "rules": "starship-combat",
    "units": [
        {"name": "Vega [b]", "side": "red", "at": [0, 0], "heading": 0, "weapons": [CANNON]},
        {"name": "Near", "side": "blue", "at": [10, 0], "fighters": 2},
        {"name": "Far", "side": "blue", "at": [40, 0]},
        {"name": "Away", "side": "blue", "at": [5, 0], "map": "other"},
        {"name": "Reserve", "side": "blue"},
    ],
}
VEGA = "vega [b]"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(GAME))
    return str(tmp_path / "game.json")


def run(verb, *args):
    return CliRunner().invoke(tablecam, [verb, *args], catch_exceptions=False)


def test_odds_as_json(tmp_path):
    answer = ask(tmp_path, GAME, "odds", VEGA, "Near", "--weapon", "Cannon", "--count", "1")
    assert (answer["can_fire"], answer["range"], answer["hit"]) == (True, 10, pytest.approx(1170 / 1296))
    assert {"label": "Gunnery", "value": "+4D", "rule": "Firing"} in answer["modifiers"]


def test_odds_as_a_table_with_names_left_as_they_are(path):
    text = " ".join(run("odds", path, VEGA, "Near", "--weapon", "cannon").output.split())
    assert text.startswith("Vega [b] at Near: 3 × cannon")
    assert "Range 10.0 cm" in text
    assert "Hit 90.3%" in text


@pytest.mark.parametrize(
    ("heading", "bearing"), [(0, "dead ahead"), (30, "30° right"), (270, "90° left"), (180, "dead astern")]
)
def test_the_table_gives_bearing_and_line_of_sight(tmp_path, heading, bearing):
    units = [
        {"name": "A", "side": "red", "at": [0, 0], "heading": heading, "weapons": [{"kind": "laser"}]},
        {"name": "B", "side": "blue", "at": [30, 0]},
    ]
    rock = {"id": "Rock", "kind": "asteroid", "outline": [[14, -9], [16, -9], [16, 9], [14, 9]]}
    (tmp_path / "game.json").write_text(
        json.dumps({"rules": "deep-space", "units": units, "terrain": [rock]})
    )
    text = " ".join(run("odds", str(tmp_path / "game.json"), "A", "B", "--weapon", "laser").output.split())
    assert f"Bearing {bearing} In sight no" in text


def test_a_no_is_an_answer(tmp_path):
    shot = ask(tmp_path, GAME, "odds", VEGA, "Far", "--weapon", "cannon")
    move = ask(tmp_path, GAME, "move", VEGA, "--to", "-30,0", "--heading", "-180")
    assert (shot["can_fire"], shot["range"], move["legal"], move["rule"]) == (False, 40, False, "Moving")


def test_a_move_takes_lengths_with_units_and_keeps_its_heading(tmp_path, path):
    assert ask(tmp_path, GAME, "move", VEGA, "--to", "60 mm, 0")["actions"] == 1
    assert "1 action: 6.0 cm ahead" in run("move", path, VEGA, "--to", "6,0").output


def test_check_lists_units_and_sides(tmp_path, path):
    answer = ask(tmp_path, GAME, "check")
    assert (answer["units"]["Far"]["legal"], answer["units"]["Near"]["legal"]) == (True, False)
    assert list(answer["sides"]) == ["red", "blue"]
    assert "Near: NOT legal" in run("check", path).output


def test_check_lists_units_that_share_a_name(tmp_path):
    twins = {"rules": "measure-only", "units": [{"id": "a", "name": "Twin"}, {"id": "b", "name": "Twin"}]}
    assert list(ask(tmp_path, twins, "check")["units"]) == ["Twin", "Twin 2"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["odds", VEGA, "Naer", "--weapon", "cannon"], "Did you mean 'Near'"),
        (["odds", VEGA, "Reserve", "--weapon", "cannon"], "Reserve has no position"),
        (["odds", VEGA, "Away", "--weapon", "cannon"], "different maps"),
        (["odds", VEGA, "Near", "--weapon", "cannon", "--count", "0"], "--count"),
        (["move", VEGA, "--to", "1,5,2"], "two numbers and a comma"),
        (["move", VEGA, "--to", "here,there"], "is not a length"),
        (["move", VEGA, "--to", "1e9,0"], "up to 1000000"),
        (["move", VEGA, "--to", "1,0", "--heading", "nan"], "finite"),
    ],
)
def test_a_bad_question_fails_with_one_plain_message(path, args, message):
    result = run(args[0], path, *args[1:])
    assert result.exit_code != 0
    assert message in result.output


def test_asking_the_rules_loads_neither_opencv_nor_flask(path):
    script = (
        "import sys; from tablecam.cli import tablecam;"
        "tablecam(['check', sys.argv[1], '--json'], standalone_mode=False);"
        "sys.exit(bool({'cv2', 'flask'} & set(sys.modules)))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, path], capture_output=True, check=False).returncode == 0
    )


def test_the_manuals_example_file_answers_its_example_commands(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "game-files.md").read_text(encoding="utf-8")
    (tmp_path / "duel.toml").write_text(page.split("```toml")[1].split("```")[0], encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    odds, move, check = (
        run(*line.split()[1:]).output for line in re.findall(r"tablecam \w+ duel.toml.*", page)
    )
    assert "yes. Medium range." in odds
    assert "3 actions: 12.0 cm ahead, turn 90° left" in move
    assert json.loads(check)["units"]["Rigel"]["hull_hp"] == 300


def test_check_names_a_tag_that_is_an_anchor_or_beyond_the_sheets(tmp_path):
    units = [{"name": "A", "tag": 2}, {"name": "B", "tag": 110}]
    (tmp_path / "game.json").write_text(json.dumps({"rules": "measure-only", "units": units}))
    found = json.loads(CliRunner().invoke(tablecam, ["check", str(tmp_path / "game.json"), "--json"]).output)
    assert "tag 2, which is one of the table's anchors" in found["units"]["A"]["problems"][0]
    assert "tag 110, but the tags end at 99" in found["units"]["B"]["notes"][-1]
