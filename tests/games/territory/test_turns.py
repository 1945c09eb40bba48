import pytest

from tablecam.games.territory import RULES
from tablecam.games.territory.combat import Fire
from tablecam.games.territory.deployment import Reinforce
from tablecam.games.territory.turns import TURNS, CallTime
from tablecam.rules.umpire import IllegalError, RefusedError
from tablecam.rules.views import HOST
from tests.games.territory.pieces import RIFLE, battle, blue, offered, proposed, red
from tests.rules.playing import play

EndTurn = TURNS.EndTurn
UNITS = (red("o", (16, 80), "officer"), red("t", (48, 80), weapons=RIFLE), blue("e", (80, 80)))


def after_a_round(state, **umpire):
    return play(play(state, EndTurn(side="red"), **umpire), EndTurn(side="blue"), **umpire)


def test_a_side_scores_its_plates_at_the_end_of_its_own_turn():
    state = play(battle(*UNITS), EndTurn(side="red"))
    assert (state.scores, state.turn.side, state.turn.round) == ({"red": 2}, "blue", 1)
    with pytest.raises(RefusedError, match="blue's turn"):
        play(state, EndTurn(side="red"))
    state = play(state, EndTurn(side="blue"))
    assert (state.scores, state.turn.side, state.turn.round) == ({"red": 2, "blue": 1}, "red", 2)


def test_units_are_fresh_each_turn():
    state = after_a_round(play(battle(*UNITS), Fire(unit="t", target="e"), rolls=[0]))
    assert RULES.token(state, state.unit("t")).to_do == "move, attack"


@pytest.mark.parametrize(("ending", "why"), [({"rounds": 2}, "round 2"), ({"points": 4}, "the goal was 4")])
def test_a_limit_ends_the_game_once_the_round_is_played_out(ending, why):
    state = play(after_a_round(battle(*UNITS, ending=ending)), EndTurn(side="red"))
    assert not state.result
    result = play(state, EndTurn(side="blue")).result
    assert result.startswith("red wins: 4 points")
    assert why in result


def test_a_time_limit_counts_play_but_not_a_night_with_the_game_closed():
    state = after_a_round(battle(*UNITS, ending={"minutes": 45}, turn_began_s=1), now_s=90_000)
    assert (state.seconds_played, state.result) == (1800, "")
    assert "15 minutes" in RULES.status(state, HOST).reminders[0]
    assert "time is up" in after_a_round(state, now_s=90_900).result


def test_time_may_be_called_and_plates_break_a_tie():
    assert after_a_round(play(battle(*UNITS, scores={"blue": 1}), CallTime())).result.startswith("red wins")
    assert after_a_round(battle(*UNITS[1:], last_round=True)).result.startswith("A draw")


def test_only_the_host_calls_time():
    assert CallTime().needs_host()


@pytest.mark.parametrize(
    ("ending", "rounds"), [({"rounds": 0}, 11), ({"rounds": 13}, 13), ({"rounds": 0, "points": 26}, 13)]
)
def test_a_game_with_no_fighting_ends_on_its_own_limit_or_else_as_a_stalemate(ending, rounds):
    state = battle(*UNITS, ending=ending)
    while not state.result:
        state = after_a_round(state)
    assert (state.turn.round, state.winners) == (rounds, ("red",))


def test_a_side_that_concedes_leaves_the_field():
    state = battle(*UNITS, {"name": "g", "side": "green", "at": [50, 82]})
    state = play(play(state, TURNS.Concede(side="green")), EndTurn(side="red"))
    assert (state.score("red"), RULES.presence(state, state.unit("g")).whereabouts) == (2, "withdrawn")


def test_the_last_force_standing_wins_whatever_the_score():
    state = battle(*UNITS, blue("v", (170, 170), "vehicle"), scores={"blue": 99})
    state = play(state, Fire(unit="t", target="e"), rolls=[1, 12])
    assert state.result == "red wins: the last side fighting."
    assert not offered(state)


def test_a_side_with_no_figures_is_skipped():
    state = battle(*UNITS[:2], blue("e", dead=True), {"name": "g", "side": "green", "at": [170, 170]})
    assert play(state, EndTurn(side="red")).turn.side == "green"


def bereaved(points=11, kind="trooper"):
    return battle(*UNITS, red("lost", (9, 9), kind, dead=True, weapons=RIFLE, tag=10), scores={"red": points})


def test_a_point_buys_a_cp_of_troops_on_a_held_edge_plate():
    state = play(bereaved(), offered(bereaved())["Reinforce"].action)
    recruit = state.unit("lost")
    assert (state.score("red"), recruit.dead, recruit.tags[0].id) == (0, False, 10)
    assert recruit.at[0] < 32
    assert not proposed(state, "lost", (20, 80)).verdict.allows
    assert "Reinforce" not in offered(bereaved(points=10))


def test_a_replacement_may_have_another_role_and_other_gear():
    (offer,) = list(RULES.panels(bereaved(), HOST))[1].offers
    state = play(bereaved(), offer.action.but(kind="scout", radio=True, weapon="Example blade"))
    assert (state.score("red"), state.unit("lost").kind) == (0, "scout")


@pytest.mark.parametrize(
    ("state", "at", "reason"),
    [
        (bereaved(), (50, 82), "edge plate"),
        (bereaved(), (16, 16), "edge plate"),
        (bereaved(points=10), (10, 80), "costs 11"),
        (bereaved(99, "officer"), (10, 80), "never replaced"),
        (bereaved(99, "vehicle"), (10, 80), "never replaced"),
    ],
)
def test_a_reinforcement_is_refused(state, at, reason):
    with pytest.raises(IllegalError, match=reason):
        play(state, Reinforce(unit="lost", at=at))


def test_a_force_never_grows_past_its_starting_number():
    with pytest.raises(RefusedError, match="starting number"):
        play(bereaved(), Reinforce(unit="t", at=(10, 80)))
