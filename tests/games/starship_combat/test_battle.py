import pytest

from tablecam.games.starship_combat import RULES
from tablecam.games.starship_combat.combat.firing import Fire
from tablecam.games.starship_combat.orders import RollSkill, SetMarkers, TakeShip, skill_roll
from tablecam.games.starship_combat.turns import TURNS
from tablecam.rules.umpire import IllegalError, RefusedError, RollNeededError
from tablecam.rules.views import HOST, Selection
from tests.games.starship_combat.ships import BLUE, duel, facts
from tests.rules.playing import play

STOP = TURNS.CallTheBattle(side="red", also=("blue",))
FIRE = Fire(unit="A", target="T")
TAKE = TakeShip(unit="A", target="T")
DISABLED_ALONGSIDE = {"system_damage": 360, "at": [12, 0]}
ESCORT = {**BLUE, "name": "Escort", "at": [60, 60]}


@pytest.mark.parametrize(("rolls", "order"), [([9, 10], ("blue", "red")), ([10, 10], ("red", "blue"))])
def test_tactics_decide_the_order_and_a_tie_keeps_it(rolls, order):
    turn = play(duel(turn={}), TURNS.StartBattle(), rolls).turn
    assert (turn.round, turn.side, turn.order) == (1, order[0], order)


def test_a_side_rolls_its_best_commander_who_can_still_act():
    admiral = {**ESCORT, "side": "red", "tactics": "6D"}
    for damage, code in ((0, "6D6"), (290, "3D6")):
        with pytest.raises(RollNeededError, match=f"Tactics for red: roll {code}"):
            play(duel(others=[{**admiral, "hull_damage": damage}], turn={}), TURNS.StartBattle(), [])


def test_a_battle_starts_with_two_sides_on_the_table():
    with pytest.raises(IllegalError, match="Not on the table yet: T"):
        play(duel(target={"at": None}, turn={}), TURNS.StartBattle())
    with pytest.raises(IllegalError, match="two sides"):
        play(duel(target={"side": "red"}, turn={}), TURNS.StartBattle())


def test_a_new_round_clears_actions_and_keeps_markers():
    state = play(duel({"markers": {"moves": 1}}, house_rules={"tactics_for_order": False}), FIRE, [4])
    state = play(state, TURNS.EndTurn(side="red"), [])
    with pytest.raises(RefusedError, match="blue's turn"):
        play(state, TURNS.EndTurn(side="red"))
    state = play(state, TURNS.EndTurn(side="blue"), [])
    ship = state.unit("A")
    assert (state.turn.round, state.turn.side, ship.this_round.actions, ship.markers.moves) == (
        2,
        "red",
        0,
        1,
    )


def test_markers_are_shown_and_maneuverability_counts_on_piloting():
    state = duel({"piloting": "4D+1", "maneuverability": "2D"})
    state = play(state, SetMarkers(unit="A", markers={"ionized": 1, "maneuverability": 1, "moves": 2}))
    ship = state.unit("A")
    assert RULES.card(state, ship, HOST).notes[1:] == ("Ionized", "−1D maneuverability", "−2 moves")
    assert str(skill_roll(state, ship, "piloting")) == "5D+1"


def test_a_skill_roll_is_an_action():
    state = play(duel({"this_round": {"declared": 2}}), RollSkill(unit="A", skill="tactics"), [12])
    assert state.unit("A").this_round.actions == 1
    assert str(skill_roll(state, state.unit("A"), "command")) == "3D"


def test_troops_take_a_disabled_ship_alongside_and_it_stays_disabled():
    state = duel(target=DISABLED_ALONGSIDE, others=[ESCORT])
    (offer,) = RULES.offers(state, HOST, Selection("A", "T"))
    after = play(state, offer.action)
    assert (after.unit("T").side, after.unit("T").taken_from, facts(after)["condition"]) == (
        "red",
        "blue",
        "disabled",
    )
    assert RULES.panels(after, HOST)[0].sheets[0].rows == (
        ("red", "1", "0", "1", "100%"),
        ("blue", "1", "0", "0", "50%"),
    )


@pytest.mark.parametrize(
    ("attacker", "target", "message"),
    [
        ({}, {"system_damage": 359}, "not disabled"),
        ({}, {"at": [12.1, 0]}, "Too far to cross: 2.1 cm"),
        ({"troops": False}, {}, "no troops"),
    ],
)
def test_what_keeps_a_ship_from_being_taken(attacker, target, message):
    with pytest.raises(IllegalError, match=message):
        play(duel(attacker, {**DISABLED_ALONGSIDE, **target}), TAKE)


def test_the_last_side_fighting_wins_once_its_prizes_are_taken():
    assert play(duel(target={"hull_damage": 269}), FIRE, [10, 5]).result.startswith("red wins")
    state = duel(target={**DISABLED_ALONGSIDE, "system_damage": 359}, weapon={"kind": "ion"})
    state = play(state, FIRE.but(declare=2), [10, 5])
    assert not state.result
    assert play(state, TAKE).result.startswith("red wins")


@pytest.mark.parametrize(("hull_damage", "destroyed"), [(270, "0"), (271, "1")])
def test_below_a_tenth_at_the_end_counts_as_destroyed(hull_damage, destroyed):
    state = play(duel(target={"hull_damage": hull_damage}, others=[ESCORT]), STOP)
    assert RULES.panels(state, HOST)[0].sheets[0].rows[1][2] == destroyed
    assert state.result == "red wins: 100% of the fleet's hull is left, and the sides agreed to stop."


def test_stopping_level_is_a_draw():
    assert play(duel(), STOP).result.startswith("A draw")


def test_the_side_that_is_ahead_cannot_stop_the_battle_alone():
    state = play(duel(target={"hull_damage": 100}), TURNS.CallTheBattle(side="red"))
    assert not state.result
    assert play(state, TURNS.CallTheBattle(side="blue")).winners == ("red",)


def after_rounds(state, rounds):
    last_round = state.turn.round + rounds
    while not state.result and state.turn.round < last_round:
        state = play(state, TURNS.EndTurn.of(state, state.turn.side))
    return state


def test_a_ship_that_stays_off_the_table_withdraws():
    state = after_rounds(duel(target={"at": [-50, 0]}), 2)
    assert RULES.status(state, HOST).reminders == ("T is off the table, and withdraws in 1 round.",)
    back = after_rounds(state.with_units(state.unit("T").but(at=(20, 0))), 1)
    assert (back.result, back.unit("T").rounds_away) == ("", 0)
    gone = after_rounds(state, 1)
    assert (gone.winners, RULES.presence(gone, gone.unit("T")).whereabouts) == (("red",), "withdrawn")


def test_hull_decides_after_the_last_round():
    state = after_rounds(duel(target={"hull_damage": 1}, last_round=2), 5)
    assert (state.turn.round, state.winners) == (2, ("red",))


def test_a_victor_who_takes_no_prize_wins_all_the_same():
    assert after_rounds(duel(target=DISABLED_ALONGSIDE), 4).winners == ("red",)


def test_conceding_leaves_no_prizes_to_wait_for():
    state = duel(target=DISABLED_ALONGSIDE, others=[ESCORT])
    assert play(state, TURNS.Concede(side="blue")).winners == ("red",)


@pytest.mark.parametrize(("at", "to_do"), [([20, 0], "move, fire"), ([0, 20], "move"), ([90, 0], "move")])
def test_a_ship_is_told_to_fire_only_if_it_has_a_shot(at, to_do):
    state = duel(target={"at": at})
    assert [RULES.token(state, ship).to_do for ship in state.units] == [to_do, ""]


@pytest.mark.parametrize(("x", "is_offered"), [(12, True), (12.1, False)])
def test_a_prize_alongside_is_on_the_ships_own_card(x, is_offered):
    state = duel(target={"at": [x, 0], "system_damage": 999})
    assert (TAKE in [offer.action for offer in RULES.offers(state, HOST, Selection("A"))]) == is_offered
