from tests.games.starship_combat.ships import BLUE, CANNON, duel
from tests.rules.playing import computers_turn

TABLE = {"layout": {"size_mm": [1000, 1000], "origin_mm": [500, 500]}}


def test_it_declares_and_fires_every_battery_that_is_worth_a_die():
    state = duel({"weapons": [CANNON, CANNON], "gunnery": "7D"}, **TABLE)
    assert computers_turn(state).unit("A").this_round.fired == (1, 1)


def test_it_turns_its_guns_on_an_enemy_astern():
    state = duel({"gunnery": "6D"}, {"at": [-18, 0]}, **TABLE)
    assert computers_turn(state).unit("A").this_round.fired == (1,)


def test_it_finishes_off_the_wounded_ship():
    wounded = {**BLUE, "name": "W", "at": [20, 6], "hull_damage": 268}
    after = computers_turn(duel({"gunnery": "9D"}, others=[wounded], **TABLE))
    assert not after.can_act(after.unit("W"))


def test_it_does_not_follow_an_enemy_off_the_table():
    after = computers_turn(duel({"at": [45, 0]}, {"at": [120, 0]}, **TABLE))
    assert after.unit("A").at[0] <= 50


def test_with_no_enemy_left_it_takes_the_prize_alongside_and_stops():
    far_prize = {**BLUE, "name": "Far", "at": [40, 40], "system_damage": 999}
    after = computers_turn(duel(target={"at": [12, 0], "system_damage": 999}, others=[far_prize], **TABLE))
    assert (after.unit("T").side, after.winners) == ("red", ("red",))
