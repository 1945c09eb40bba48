import re
from pathlib import Path

import pytest

from tablecam.games.deep_space import deployment
from tablecam.games.deep_space.combat.firing import Fire
from tablecam.games.deep_space.deployment import Deploy
from tablecam.games.deep_space.movement.moves import Move
from tablecam.games.deep_space.tables import Rule
from tablecam.games.deep_space_campaign import RULES
from tablecam.geometry.plane import Pose
from tablecam.play.gamefile import ready_game
from tablecam.rules.common_actions import RemoveUnit
from tablecam.rules.umpire import IllegalError
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import HOST
from tests.games.deep_space.pieces import (
    CallTheBattle,
    Concede,
    StartBattle,
    armed,
    battle,
    blue,
    end_turn,
    next_round,
    offer,
    red,
)
from tests.rules.playing import game, play

GREEN = red("G", at=(0, 40)) | {"side": "green"}


def set_up(*units, **fields):
    return game("deep-space", *units, **fields)


def test_a_ship_deploys_along_its_bow_at_its_starting_speed():
    state = set_up(red(speed=6) | {"at": None}, blue())
    move = RULES.propose_move(state, state.unit("A"), Placement(Pose((1, 2), 90)))
    ship = play(state, move.confirm.action).unit("A")
    assert (ship.at, ship.course, ship.speed) == ((1, 2), 90, 6)


def test_a_course_chosen_off_the_bow_turns_with_the_stand():
    state = play(set_up(red(), blue()), Deploy(unit="A", at=(0, 0), speed=5, course=90))
    move = RULES.propose_move(state, state.unit("A"), Placement(Pose((1, 2), 30)))
    assert play(state, move.confirm.action).unit("A").course == 120


def test_deployment_keeps_to_the_agreed_speed_and_gap():
    state = set_up(red(), blue(at=(40, 0)), max_start_speed=10, deploy_gap=30)
    with pytest.raises(IllegalError, match="speed 10 at most"):
        play(state, Deploy(unit="A", at=(0, 0), speed=11))
    with pytest.raises(IllegalError, match="within 30 in"):
        play(state, Deploy(unit="A", at=(11, 0)))


@pytest.mark.parametrize(
    ("state", "refusal"),
    [
        (set_up(red(), blue(), budget=80), "over the budget"),
        (set_up(red(dp=30), blue()), "not legally built"),
        (set_up(red() | {"at": None}, blue()), "Not on the table yet: A"),
        (set_up(red()), "two sides"),
    ],
)
def test_what_holds_up_the_start(state, refusal):
    with pytest.raises(IllegalError, match=refusal):
        play(state, StartBattle())


def test_sides_roll_once_for_order_and_ties_roll_again():
    state = play(set_up(red(), blue(), GREEN), StartBattle(), [3, 3, 6, 1, 2])
    turns = []
    for _ in range(4):
        turns.append((state.turn.round, state.turn.side))
        state = end_turn(state, [])
    assert turns == [(1, "green"), (1, "blue"), (1, "red"), (2, "green")]


def test_guns_that_return_fire_before_their_first_turn_have_had_that_rounds_shot():
    lasers = {"weapons": [armed("laser")]}
    state = play(set_up(red(**lasers), blue(**lasers)), StartBattle(), [6, 1])
    state = play(state, Fire(unit="A", target="T", weapon="laser"), [0])
    state = end_turn(play(state, Fire(unit="T", target="A", weapon="laser"), [0]), [])
    with pytest.raises(IllegalError, match="all fired"):
        play(state, Fire(unit="T", target="A", weapon="laser"))


def test_the_page_says_what_each_ship_can_still_usefully_do():
    state = battle(red(speed=3, weapons=[armed("laser")]), blue(speed=3))
    assert [RULES.token(state, unit).to_do for unit in state.units] == ["move, fire", ""]
    state = play(state, Move(unit="A"))
    assert RULES.token(state, state.unit("A")).to_do == "fire"
    assert RULES.token(state.with_units(state.unit("T").but(at=(60, 0))), state.unit("A")).to_do == ""


def test_a_ship_that_stays_away_has_withdrawn():
    state = battle(red(at=(60, 20), speed=60), blue(at=(5, 20)), last_fleet_wins=True)
    assert offer(state, "Drift", "A").question == "Let A drift off the table?"
    state = next_round(next_round(state))
    assert RULES.status(state, HOST).reminders == ("Come back to the table, or withdraw: A",)
    assert next_round(state.with_units(state.unit("A").but(at=(-30, 20)))).unit("A").turns_away == 0
    state = end_turn(state)
    assert (state.winners, RULES.presence(state, state.unit("A")).whereabouts) == (("blue",), "withdrawn")


def test_a_fight_that_has_drifted_off_the_table_goes_on():
    state = battle(red(at=(100, 20)), blue(at=(130, 20)), last_fleet_wins=True)
    assert [unit.turns_away for unit in next_round(state).units] == [0, 0]


def test_a_plain_skirmish_shows_few_settings():
    state = ready_game(RULES, "scenarios", "demo")
    assert [name for name in RULES.settings(state) if "campaign" in name] == [
        *("campaign.boarding", "campaign.trade", "campaign.role_playing")
    ]
    assert "budget" not in RULES.settings(state)
    assert "budget" in RULES.settings(set_up(red()))


def test_neutrals_and_beaten_fleets_drift_once_a_round():
    rock = {"name": "R", "kind": "asteroid", "at": [0, 9], "speed": 2}
    state = next_round(battle(red(), blue(), GREEN | {"speed": 5, "damage": 3}, rock))
    assert (state.turn.side, state.unit("R").at, state.unit("G").at) == ("red", (2, 9), (5, 40))


def test_the_last_fleet_wins():
    state = battle(red(weapons=[armed("laser")]), blue(damage=2), last_fleet_wins=True)
    state = play(state, Fire(unit="A", target="T", weapon="laser"), [1, 10, 9, 0])
    assert state.result.startswith("red wins")
    with pytest.raises(IllegalError, match="over"):
        play(state, Move(unit="A"))


def test_a_battle_also_ends_by_conceding_by_its_last_round_or_by_agreement():
    state = battle(red(), blue(kind="cruiser"), last_fleet_wins=True)
    assert play(state, Concede(side="blue")).result.startswith("red wins")
    assert (
        next_round(state.but(last_round=2)).result
        == "blue wins: 126 points afloat, and round 2 was the last."
    )
    assert not next_round(state.but(last_round=3)).result
    assert play(battle(red(), blue()), CallTheBattle(side="red", also=("blue",))).result.startswith(
        "A draw: 87"
    )


def test_with_three_sides_the_others_play_on_after_one_concedes():
    state = play(battle(red(), blue(), GREEN, last_fleet_wins=True), Concede(side="red"))
    assert (state.result, state.turn.side, next_round(state).turn.side) == ("", "blue", "blue")


def test_removing_a_unit_leaves_nothing_stuck_to_it():
    linked = red("B", docked_to="T"), red("C", towed_by="T"), red("M", "rocket", target="T", launcher="T")
    state = end_turn(play(battle(blue(), *linked), RemoveUnit(unit="T")), [])
    assert [unit.name for unit in state.in_space("main")] == ["B", "C"]


@pytest.mark.parametrize(
    ("size_mm", "length", "advice"),
    [
        ([2400, 1200], 12, ("1 in", "models")),
        ([1500, 900], 8, ("1/2 in", "models")),
        ([900, 600], 12, ("1 cm", "scaled-hulls")),
    ],
)
def test_the_recommended_scale_fits_the_fleets_to_the_table(size_mm, length, advice):
    found = deployment.scale_advice(
        set_up(red(length=length, weapons=[armed("laser")]), layout={"size_mm": size_mm})
    )
    assert (found.label, found.ranges) == advice


def test_taking_the_advice_leaves_models_where_they_stand():
    state = set_up(red(at=(10, 5)))
    scaled = play(state, offer(state, "Use a scale").action)
    assert scaled.scale == 0.5
    assert scaled.table_from_game(scaled.unit("A").pose) == state.table_from_game(state.unit("A").pose)


def test_every_rule_that_a_verdict_names_is_a_heading_of_the_manual():
    manual = (Path(__file__).parents[3] / "docs/games/deep-space.md").read_text(encoding="utf-8")
    assert set(Rule) <= set(re.findall(r"^#+ (.+)$", manual, re.MULTILINE))
