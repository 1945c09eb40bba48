import tomllib
from pathlib import Path

import pytest

from tablecam.games.deep_space.combat import damage
from tablecam.games.deep_space_campaign import sides, stations
from tablecam.games.deep_space_campaign.sides import Enlist
from tablecam.play.gamefile import fleet_file, parse_game, ready_files, ready_game
from tablecam.rules.common_actions import AddUnits, RemoveUnit
from tablecam.rules.umpire import IllegalError, Umpire
from tests.games.deep_space_campaign.voyages import RULES, StartBattle, campaign, end_turn, purse, ship
from tests.rules.playing import ask, play


@pytest.mark.parametrize(
    ("start", "total"), [("military", 127), ("pirate", 163), ("merchant", 97), ("businessman", 127)]
)
def test_check_prices_each_start(tmp_path, start, total):
    units = ask(tmp_path, ready_files(RULES, "fleets")[f"start-{start}"], "check")["units"].values()
    assert sum(unit["cost"] for unit in units) == total
    assert all(unit["legal"] for unit in units)


def test_the_businessman_says_why_he_is_not_124():
    state = ready_game(RULES, "fleets", "start-businessman")
    assert any("124" in note and "127" in note for note in RULES.inspect_unit(state, state.units[0]).notes)


def test_a_start_brings_its_affiliation_which_outlasts_the_flagship():
    state = play(
        campaign(), AddUnits(side="red", units=ready_files(RULES, "fleets")["start-pirate"]["units"])
    )
    assert sides.affiliation(state, "red") == "pirate"
    assert sides.affiliation(play(end_turn(state), RemoveUnit(unit="Magpie")), "red") == "pirate"
    with pytest.raises(IllegalError, match="began as pirate"):
        play(state, Enlist(side="red", affiliation="businessman"))


@pytest.mark.parametrize(
    ("affiliation", "kind", "bounty"),
    [("military", "destroyer", 45), ("military", "cutter", 0), ("pirate", "destroyer", 0)],
)
def test_the_military_earn_the_base_cost_of_a_warship_once(affiliation, kind, bounty):
    state = campaign(ship(aboard={"affiliation": affiliation}), ship("Foe", "blue", kind, armor="1d10"))
    while not state.unit("Foe").destroyed:
        state = damage.strike(state, "Foe", 11, Umpire(), "red")
    assert purse(state) == 100 + bounty


def test_the_campaign_scenario_can_be_started_as_it_stands():
    state = ready_game(RULES, "scenarios", "campaign")
    assert list(StartBattle().objections(state)) == []
    assert [stations.why_idle(state, state.unit(mine)) for mine in ("Lode", "Quill's Claim")] == ["", ""]
    assert {sides.affiliation(state, side) for side in sides.players(state)} == {
        "military",
        "pirate",
        "businessman",
        "merchant",
    }


def test_any_two_starts_can_open_the_frontier_while_the_other_sides_sit_out():
    state = ready_game(RULES, "scenarios", "campaign-frontier")
    for side, start, at in (("red", "pirate", [20, 20]), ("green", "military", [80, 60])):
        (flagship,) = ready_files(RULES, "fleets")[f"start-{start}"]["units"]
        state = play(state, AddUnits(side=side, units=[{**flagship, "at": at}]))
    state = play(state, StartBattle(), [6, 1])
    assert end_turn(state).turn.side == "green"
    state = end_turn(end_turn(state))
    assert (state.turn.round, state.turn.side) == (2, "red")
    assert state.unit("Deep Seam").aboard.cargo.ore == 60


def test_a_start_says_when_its_bonus_is_switched_off():
    state = campaign(ship(aboard={"affiliation": "pirate"}), settings={"role_playing": False})
    assert any("Game settings" in note for note in RULES.inspect_unit(state, state.units[0]).notes)


def test_a_fleet_file_keeps_people_but_not_cargo():
    state = campaign(
        ship(cargo={"ore": 5}, aboard={"people": [{"kind": "mechanik", "weapon": "Gyro Rifle"}]})
    )
    text = fleet_file(RULES, state, "red")
    assert "mechanik" in text
    assert "ore" not in text


def test_the_manuals_game_file_is_valid():
    manual = (Path(__file__).parents[3] / "docs/games/deep-space-campaign.md").read_text(encoding="utf-8")
    _, state = parse_game(tomllib.loads(manual.split("```toml")[1].split("```")[0]), "the manual")
    assert (purse(state), state.unit("Port").aboard.cost) == (20, 26)
