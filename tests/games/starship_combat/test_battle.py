import pytest

from tablecam.games.starship_combat import RULES
from tablecam.games.starship_combat.combat.firing import Fire
from tablecam.games.starship_combat.orders import RollSkill, SetMarkers, TakeShip, skill_roll
from tablecam.games.starship_combat.turns import EndBattle, EndTurn, StartBattle
from tablecam.play.gamefile import ready_game
from tablecam.rules.umpire import IllegalError, RefusedError, RollNeededError
from tablecam.rules.views import HOST, Selection
from tests.games.starship_combat.ships import BLUE, duel, facts
from tests.rules.playing import play

FIRE = Fire(unit="A", target="T")
TAKE = TakeShip(unit="A", target="T")
DISABLED_ALONGSIDE = {"system_damage": 360, "at": [12, 0]}
ESCORT = {**BLUE, "name": "Escort", "at": [60, 60]}


@pytest.mark.parametrize(("rolls", "order"), [([9, 10], ("blue", "red")), ([10, 10], ("red", "blue"))])
def test_tactics_decide_the_order_and_a_tie_keeps_it(rolls, order):
    turn = play(duel(turn={}), StartBattle(), rolls).turn
    assert (turn.round, turn.side, turn.order) == (1, order[0], order)


def test_a_side_rolls_its_best_commander_who_can_still_act():
    admiral = {**ESCORT, "side": "red", "tactics": "6D"}
    for damage, code in ((0, "6D6"), (290, "3D6")):
        with pytest.raises(RollNeededError, match=f"Tactics for red: roll {code}"):
            play(duel(others=[{**admiral, "hull_damage": damage}], turn={}), StartBattle(), [])


def test_a_battle_starts_with_two_sides_on_the_table():
    with pytest.raises(IllegalError, match="Not on the table yet: T"):
        play(duel(target={"at": None}, turn={}), StartBattle())
    with pytest.raises(IllegalError, match="two sides"):
        play(duel(target={"side": "red"}, turn={}), StartBattle())


def test_a_new_round_clears_actions_and_keeps_markers():
    state = play(duel({"markers": {"moves": 1}}, house_rules={"tactics_for_order": False}), FIRE, [4])
    state = play(state, EndTurn(side="red"), [])
    with pytest.raises(RefusedError, match="not red's turn"):
        play(state, EndTurn(side="red"))
    state = play(state, EndTurn(side="blue"), [])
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
        ({}, {"at": [12.1, 0]}, "2.1 cm away"),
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
    state = play(duel(target={"hull_damage": hull_damage}, others=[ESCORT]), EndBattle())
    assert RULES.panels(state, HOST)[0].sheets[0].rows[1][2] == destroyed
    assert state.result == "red wins, with 100% of its hull points left."


def test_stopping_level_is_a_draw():
    assert play(duel(), EndBattle()).result == "The battle is a draw."


def test_the_demo_can_be_fought_to_a_result_by_its_own_offers():
    state = ready_game(RULES, "scenarios", "demo")
    for seed in range(150):
        if state.result:
            break
        mine = state.units_of(state.turn.side)
        enemies = [ship for ship in state.units if ship not in mine and not RULES.token(state, ship).is_out]
        ready = [ship for ship in mine if RULES.token(state, ship).to_do]
        legal = (
            o for a in ready for t in enemies for o in RULES.shots(state, a, t)[::-1] if o.verdict.allows
        )
        offer = next((odds.fire for odds in legal), RULES.offers(state, HOST, Selection())[0])
        state = play(state, offer.action, seed=seed)
    assert "wins" in (state.result or play(state, EndBattle()).result)
    assert any(RULES.token(state, ship).is_out for ship in state.units)


@pytest.mark.parametrize(("x", "is_offered"), [(12, True), (12.1, False)])
def test_a_prize_alongside_is_on_the_ships_own_card(x, is_offered):
    state = duel(target={"at": [x, 0], "system_damage": 999})
    assert (TAKE in [offer.action for offer in RULES.offers(state, HOST, Selection("A"))]) == is_offered
