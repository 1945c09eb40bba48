import json

import pytest
from click.testing import CliRunner

from tablecam.cli import tablecam
from tablecam.computer.simulation import share_interval
from tablecam.play.saved_games import SavedGames


@pytest.fixture
def simulate(snowballs, tmp_path):
    """Two a side, and no one is deployed."""
    units = [{"name": f"{side} {number}", "side": side} for side in ("red", "blue") for number in (1, 2)]
    (tmp_path / "yard.json").write_text(json.dumps({"rules": "snowballs", "units": units}))
    return lambda *args: CliRunner().invoke(tablecam, ["simulate", str(tmp_path / "yard.json"), *args])


def test_every_game_is_counted_and_a_seed_repeats_them(simulate):
    args = ("--player", "Blue=Random", "--games", "4", "--seed", "7", "--json")
    answer = json.loads(simulate(*args).stdout)
    assert answer == json.loads(simulate(*args).stdout)
    assert answer["wins"]["red"] > answer["wins"]["blue"]
    assert (sum(answer["wins"].values()) + answer["draws"], answer["unfinished"]) == (4, 0)


def test_a_saved_game_imports_with_its_log_and_its_winner(simulate, tmp_path):
    answer = json.loads(simulate("--games", "1", "--save", str(tmp_path / "out"), "--json").stdout)
    match = SavedGames(tmp_path / "games").import_file((tmp_path / "out/game-1.json").read_bytes(), "export")
    assert answer["wins"][match.now.state.winners[0]] == 1
    assert match.now.last.events[-1].type == "end"
    match.store.close()


def test_shares_come_with_their_margins(simulate):
    assert (
        "blue (random) wins 0: 0%, likely 0% to 79%" in simulate("--games=1", "--player=blue=random").stdout
    )
    assert share_interval(50, 100) == pytest.approx((0.404, 0.596), abs=0.001)


@pytest.mark.parametrize(
    ("player", "cause"), [("red", "as in red=easy"), ("bleu=easy", "'blue'"), ("red=hrad", "'hard'")]
)
def test_a_mistyped_player_is_named(simulate, player, cause):
    result = simulate("--player", player)
    assert (result.exit_code, cause in result.stderr) == (1, True)
